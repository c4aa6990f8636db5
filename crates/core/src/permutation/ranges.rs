//! Follows each value's range through the permutations that run in AVX-512's own lanes.
//!
//! The rules are those that `word31/ifma` and `goldilocks/fused.rs` state.

use core::marker::PhantomData;
use core::ops::{Add, Sub};

use crate::field::Field;
use crate::field::circulant::Circulant;
use crate::field::lanes::Factor;
use crate::field::sbox_lanes::{Prepared, SboxLanes, WordSboxLanes};

/// Lanes that hold nothing but their least and greatest value: in multiples of p for a 31-bit field,
/// and of a light limb for Goldilocks.
#[derive(Clone, Copy)]
pub(super) struct Range<F>(i64, i64, PhantomData<F>);

impl<F: Field> Range<F> {
    const IS_IFMA: bool = F::BYTES == 4;

    fn new(least: i64, greatest: i64) -> Self {
        let limit = if Self::IS_IFMA { (1 << 20) - 2 } else { (1 << 21) - (1 << 13) };
        Self(least, greatest, PhantomData).within(-limit, limit)
    }

    fn within(self, least: i64, greatest: i64) -> Self {
        let Self(low, high, _) = self;
        assert!(least <= low && high <= greatest, "{low} to {high} exceeds {least} to {greatest}");
        self
    }

    /// What an operation gives: a positive value below `2p`, or limbs of this size.
    fn result(limbs: i64) -> Self {
        if Self::IS_IFMA { Self::new(0, 2) } else { Self::new(-limbs, limbs) }
    }

    pub fn loaded() -> Self {
        Self::result(2)
    }

    pub fn store(self) {
        self.within(-(1 << 20) + (1 << 12), (1 << 20) - (1 << 12)).made_positive().rescale(&[0; 2]);
    }
}

impl<F: Field> Add for Range<F> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.0 + other.0, self.1 + other.1)
    }
}

impl<F: Field> Sub for Range<F> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.0 - other.1, self.1 - other.0)
    }
}

impl<F: Field> SboxLanes for Range<F> {
    type Field = F;
    type Constant = Prepared;
    type Power = ();
    type Part = Self;
    // Both parts take the same steps, so one stands for both.
    const PARTS: usize = 1;

    fn part(&mut self, _: usize) -> Self {
        *self
    }

    fn set_part(&mut self, _: usize, part: Self) {
        *self = part;
    }

    fn start(self, _: &Prepared) {
        if Self::IS_IFMA {
            self.within(-256, 768);
        } else {
            let _ = self + Self::result(1);
        }
    }

    fn advance((): ()) {}

    fn finish((): ()) -> Self {
        Self::result(1 << 13)
    }

    fn partially_reduce(self) -> Self {
        Self::result(1)
    }

    fn rescale(self, _: &Prepared) -> Self {
        if Self::IS_IFMA {
            self.within(0, 1 << 18);
        }
        Self::result(5)
    }

    fn made_positive(self) -> Self {
        if Self::IS_IFMA { self + Self::new(1 << 12, 1 << 12) } else { self }
    }
}

impl<F: Field> WordSboxLanes for Range<F> {
    fn times(self, factor: Factor) -> Self {
        let shifted = |bits: i32| Self::new(self.0 >> bits, (self.1 >> bits) + 1);
        match factor {
            Factor::Small(factor) => {
                Self::new(self.0 * i64::from(factor), self.1 * i64::from(factor))
            }
            Factor::TwoTo(exponent) if !Self::IS_IFMA => shifted(-exponent) + Self::result(2),
            Factor::TwoTo(1..=22) => {
                self.within(0, 1 << 8);
                Self::new(0, 2)
            }
            Factor::TwoTo(exponent @ -16..=-1) => shifted(-exponent) + Self::new(0, 1 << -exponent),
            Factor::TwoTo(exponent @ -27..=-17) => shifted(-exponent) + Self::new(-1, 0),
            Factor::TwoTo(-48 | -54) => Self::new(0, 1 << 15),
            Factor::TwoTo(exponent) => panic!("the lanes cannot multiply by 2^{exponent}"),
        }
    }

    fn circulant<const Q: usize>(state: &mut [Self], matrix: &Circulant<Q>) {
        assert!(Self::IS_IFMA, "only Tip5's own kernel has a circulant matrix in doubles");
        let greatest = state.iter().map(|element| element.within(0, i64::MAX).1).max().unwrap();
        // Four times the result must fit 52 bits.
        state.fill(Self::new(0, greatest * matrix.row_sum as i64).within(0, 1 << 19));
    }
}

#[test]
#[should_panic(expected = "-2 to 2 exceeds 0 to")]
fn a_factor_that_may_be_negative_is_noticed() {
    let x = Range::<crate::field::KoalaBear>::loaded();
    (x - x).rescale(&[0; 2]);
}

/// Users may choose a wider state than any in the catalogue has.
#[test]
fn the_widest_poseidon2_stays_in_range() {
    use super::poseidon2::{Poseidon2, constants};
    use super::weights::Weigh;
    use super::{AnyWidth, ExternalMatrix};
    use crate::field::{BabyBear, Goldilocks, KoalaBear, Mersenne31};

    fn check<F: crate::batch::RunRounds>() {
        let instance = constants::custom::<F>(24, 8, 40).unwrap();
        let prepared = instance.prepared();
        let table: [&[F]; 4] = core::array::from_fn(|i| &instance.table[i][..]);
        let prepared: [&[Prepared]; 4] = core::array::from_fn(|i| &prepared[i][..]);
        AnyWidth(Poseidon2(&table, ExternalMatrix::Paper, &prepared)).weigh(24);
    }
    check::<KoalaBear>();
    check::<BabyBear>();
    check::<Mersenne31>();
    check::<Goldilocks>();
}
