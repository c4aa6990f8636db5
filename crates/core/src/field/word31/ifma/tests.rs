//! Each operation on the integers at its bounds, and on those whose products have no low bits. A
//! permutation's inputs cannot be steered to these, because a value has many forms in the lanes.

extern crate std;

use core::marker::PhantomData;
use std::io::Write;
use std::vec::Vec;

use super::Unreduced;
use crate::arch::{Avx512, Bits, Ifma, Longs, Zmm};
use crate::field::lanes::Factor;
use crate::field::prepared::{factor, scale_bits, subtrahend};
use crate::field::sbox_lanes::{SboxLanes, WordSboxLanes};
use crate::field::{BabyBear, Field, KoalaBear, Mersenne31};

struct Checker<F>(Ifma, PhantomData<F>);

impl<F: Field> Checker<F> {
    const P: i64 = F::MODULUS.to_limbs()[0] as i64;

    fn two_to(exponent: i32) -> F {
        let power = (F::ONE + F::ONE).pow(exponent.unsigned_abs().into());
        if exponent < 0 { power.inverse().unwrap() } else { power }
    }

    /// The element that an integer stands for.
    fn element(integer: i64) -> F {
        F::new(integer.rem_euclid(Self::P) as u64).unwrap()
            * Self::two_to(-(scale_bits::<F>() as i32))
    }

    /// Integers above `least * p` and up to `most * p`.
    fn integers(least: i64, most: i64) -> Vec<i64> {
        let multiples =
            [least, least + 1, -1, 0, 1, most - 1, most].map(|multiple| multiple * Self::P);
        let centres = (0..52).flat_map(|bits| [1 << bits, 3 << bits, -1 << bits]).chain(multiples);
        let near = centres.flat_map(|centre| centre - 3..=centre + 3);
        near.filter(|&integer| least * Self::P < integer && integer <= most * Self::P).collect()
    }

    /// Checks that `operation` takes `input` to `expected`, and returns the integer that it gives.
    fn apply(
        &self,
        input: i64,
        expected: F,
        operation: impl Fn(Unreduced<Zmm, F>) -> Unreduced<Zmm, F>,
    ) -> i64 {
        let mut bytes = [0; 64];
        let lanes = Unreduced(Zmm::splat64(self.0.avx512(), input as u64), self.0, PhantomData);
        operation(lanes).0.store(&mut bytes);
        let output = i64::from_le_bytes(bytes.as_chunks().0[0]);
        assert_eq!(Self::element(output), expected, "{}: {input}", F::NAME);
        output
    }

    fn assert_small(output: i64) {
        assert!(0 < output && output <= 2 * Self::P, "{}: {output}", F::NAME);
    }

    fn check(&self, factors: &[Factor]) {
        for constant in [F::ZERO, F::ONE, -F::ONE, Self::two_to(-7), Self::two_to(-52)] {
            let prepared = subtrahend(constant);
            // The second list is of the inputs that become those integers once the constant is added.
            let sums = Self::integers(0, 1030)
                .into_iter()
                .flat_map(|sum| prepared.map(|added| sum - added as i64));
            let sums = sums.filter(|input| (-256 * Self::P + 1..=768 * Self::P).contains(input));
            for input in Self::integers(-256, 768).into_iter().chain(sums) {
                let expected = (Self::element(input) - constant).pow(F::SBOX_DEGREE.into());
                Self::assert_small(self.apply(input, expected, |x| {
                    Unreduced::finish(Unreduced::advance(x.start(&prepared)))
                }));
            }
            for input in Self::integers(0, 1 << 18) {
                Self::assert_small(self.apply(input, Self::element(input) * constant, |x| {
                    x.rescale(&factor(constant))
                }));
            }
        }
        let limit = (1 << 20) - 2;
        for input in Self::integers(-limit, limit) {
            Self::assert_small(self.apply(
                input,
                Self::element(input),
                Unreduced::partially_reduce,
            ));
        }
        for &factor in factors {
            let (value, inputs) = match factor {
                Factor::Small(small) => {
                    (F::new(small.into()).unwrap(), Self::integers(-limit, limit))
                }
                Factor::TwoTo(bits @ 0..) => (Self::two_to(bits), Self::integers(0, 1 << 8)),
                Factor::TwoTo(bits) => (Self::two_to(bits), Self::integers(-limit, limit)),
            };
            for input in inputs {
                self.apply(input, Self::element(input) * value, |x| x.times(factor));
            }
        }
    }
}

#[test]
fn operations_are_right_at_their_bounds() {
    let Some(ifma) = Avx512::detect().and_then(Avx512::ifma) else {
        // Unlike `eprintln`, this is shown even though the test passes.
        return writeln!(std::io::stderr(), "NOT CHECKED: this CPU has no IFMA").unwrap();
    };
    let common =
        [1, 2, 3, 4, 9, 16].map(Factor::Small).into_iter().chain((-16..0).map(Factor::TwoTo));
    let with = |large: [i32; 2]| common.clone().chain(large.map(Factor::TwoTo)).collect::<Vec<_>>();
    Checker::<KoalaBear>(ifma, PhantomData).check(&with([-24, -48]));
    Checker::<BabyBear>(ifma, PhantomData).check(&with([-27, -54]));
    Checker::<Mersenne31>(ifma, PhantomData)
        .check(&(2..=22).map(Factor::TwoTo).collect::<Vec<_>>());
}
