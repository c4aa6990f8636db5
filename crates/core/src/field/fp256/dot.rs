//! Dot products for a single state, with the limbs of one element across the lanes of an IFMA register.
//!
//! An S-box is a chain of products, which scalar code finishes soonest. It leaves the vector unit idle,
//! so a dot product costs little there if it runs at the same time.
//!
//! Write B for 2^52. A term is shifted up by four bits, so that dividing by `B^5 = 2^260` gives the
//! Montgomery product. *Column* `k` is a 64-bit sum whose unit is `B^k`.

use core::slice;

use super::limbs::{self, Limbs, Wide};
use super::multiplier::Multiplier;
use super::packed::split;
use super::scalar::Residue;
use super::{Fp256, Prime256, halved};
use crate::arch::{Adx, Bits, Ifma, Longs, Words, Zmm, cast, unroll};

/// Multiplies with ADX, but takes dot products with IFMA.
#[derive(Clone, Copy)]
pub(crate) struct AdxAndIfma(pub Adx, pub Ifma);

impl Multiplier for AdxAndIfma {
    const IS_LATENCY_BOUND: bool = true;

    #[inline(always)]
    fn product(self, a: &Limbs, b: &Limbs) -> Wide {
        self.0.product(a, b)
    }

    #[inline(always)]
    fn square(self, a: &Limbs) -> Wide {
        self.0.square(a)
    }

    #[inline(always)]
    fn reduce<P: Prime256>(self, wide: Wide) -> (Limbs, bool) {
        Multiplier::reduce::<P>(self.0, wide)
    }

    #[inline(always)]
    fn add_multiple(self, sum: Limbs, a: &Limbs, factor: u64) -> Limbs {
        self.0.add_multiple(sum, a, factor)
    }

    /// Each term adds less than 2^254 to the result, and the reduction 5p. There may be 48 terms.
    #[inline(always)]
    fn reduced_dot<P: Prime256>(
        self,
        terms: &[Residue<Self, P>],
        coefficients: &[Fp256<P>],
    ) -> [u64; 5] {
        let ifma = self.1;
        let Addends([first, second]) = ifma.run(
            #[inline(always)]
            move || {
                let columns = reduce::<P>(ifma, rows(ifma, terms, coefficients));
                // A column sums up to nine halves of products for each term, and eleven more values
                // in the reduction, each below B. So it is below 2^60 for 24 terms, and 2^61 for 48.
                addends(ifma, if terms.len() > 24 { carry(ifma, columns) } else { columns })
            },
        );
        limbs::add(first.as_chunks().0[0], second.as_chunks().0[0]).0
    }
}

/// The unreduced sum. Lane `j` of row `i` belongs to column `i + j`, and lanes 5 to 7 are zero.
#[inline(always)]
fn rows<P: Prime256>(
    ifma: Ifma,
    terms: &[Residue<AdxAndIfma, P>],
    coefficients: &[Fp256<P>],
) -> [Zmm; 6] {
    /// Limb `j` of 16 times a term starts at the term's bit `52 j - 4`.
    const LIMB_BYTES: ByteMap =
        ByteMap::ZEROS.copy(0, 1, 7).copy(6, 8, 8).copy(12, 16, 8).copy(19, 24, 8).copy(25, 32, 7);
    let zero = Zmm::splat64(ifma.avx512(), 0);
    let (mut lows, mut highs) = ([zero; 6], [zero; 6]);
    for (term, coefficient) in terms.iter().zip(coefficients) {
        // IFMA ignores the bits above a limb's 52, so neither factor needs a mask.
        let term = ifma.permute_bytes(ifma.load_half(&term.0), &LIMB_BYTES.0);
        let term = term.shift_each_right64(load(ifma, &[4, 0, 4, 0, 4, 0, 0, 0]));
        let bytes = cast::bytes(slice::from_ref(coefficient));
        unroll!(i < 5 => {
            let byte = (52 * i / 8).min(24);
            let window = u64::from_le_bytes(bytes[byte..].as_chunks().0[0]);
            let window = zero.constant64(window).opaque();
            let limb = window.shift_right64((52 * i - 8 * byte) as u32);
            [lows[i], highs[i + 1]] = ifma.multiply_add52([lows[i], highs[i + 1]], term, limb);
        });
    }
    unroll!(i < 6 => lows[i] = lows[i].add64(highs[i]));
    lows
}

/// Montgomery's reduction. Returns columns 4 to 9 in lanes 0 to 5, where they sum to B times the result, and two
/// lanes of zeros.
///
/// Columns 0 to 3 are folded into column 4 by multiplying with negative powers of B modulo p, and a
/// Montgomery step makes that one a multiple of B. Each of the five adds less than p to the result.
#[inline(always)]
fn reduce<P: Prime256>(ifma: Ifma, rows: [Zmm; 6]) -> Zmm {
    /// Moves each row's part of columns 4 to 9 into lanes 0 to 5.
    const ALIGNMENTS: [ByteMap; 6] = [
        ByteMap::ZEROS.copy(32, 0, 8),
        ByteMap::ZEROS.copy(24, 0, 16),
        ByteMap::ZEROS.copy(16, 0, 24),
        ByteMap::ZEROS.copy(8, 0, 32),
        ByteMap::ZEROS.copy(0, 0, 40),
        ByteMap::ZEROS.copy(0, 8, 40),
    ];
    let zero = rows[0].constant64(0);
    let mut aligned = rows;
    unroll!(i < 6 => aligned[i] = ifma.permute_bytes(rows[i], &ALIGNMENTS[i].0));
    let [a, b, c, d, e, f] = aligned;
    let upper = add(add(add(a, b), add(c, d)), add(e, f));

    // One column at a time, in every lane. Its low 52 bits are folded, and the others carried.
    let (mut sums, mut carried) = ([zero; 2], zero);
    unroll!(k < 4 => {
        let mut column = rows[0].spread_lane(k);
        for i in 1..=k {
            column = add(column, rows[i].spread_lane(k - i));
        }
        if k > 0 {
            column = add(column, carried);
        }
        carried = column.shift_right64(52);
        let factors = const { &[power::<P>(4), power::<P>(3), power::<P>(2), power::<P>(1)] };
        sums = multiply_add(ifma, sums, column, &factors[k]);
    });

    // High halves of the folds never reach lane 0, so the quotient need not wait for them.
    let inverse = zero.constant64(P::NEGATIVE_INVERSE);
    let lowest = add(add(upper.spread_lane(0), carried), sums[0].spread_lane(0));
    let [quotient, _] = ifma.multiply_add52([zero; 2], lowest, inverse);
    sums[0] = add(sums[0], upper);
    sums[1] = add(sums[1], carried.and(load(ifma, &[u64::MAX, 0, 0, 0, 0, 0, 0, 0])));
    let [low, high] = multiply_add(ifma, sums, quotient, const { &Factor::new(P::P) });
    low.add64(high)
}

/// Adds in the order written. The compiler would turn a tree of sums into one long chain.
#[inline(always)]
fn add(a: Zmm, b: Zmm) -> Zmm {
    a.add64(b).opaque()
}

/// Moves the bits above 52 of lanes 0 to 4 into the next.
#[inline(always)]
fn carry(ifma: Ifma, columns: Zmm) -> Zmm {
    const NEXT_LANE: ByteMap = ByteMap::ZEROS.copy(0, 8, 40);
    const LOW: u64 = (1 << 52) - 1;
    let kept = columns.and(load(ifma, &[LOW, LOW, LOW, LOW, LOW, u64::MAX, 0, 0]));
    kept.add64(ifma.permute_bytes(columns.shift_right64(52), &NEXT_LANE.0))
}

/// Two integers of five 64-bit limbs, as two registers store them.
#[repr(align(64))]
struct Addends([[u64; 8]; 2]);

/// Packs the lanes that [`reduce`] returns, which must be below 2^60. Odd lanes do not overlap one
/// another, nor do even ones.
#[inline(always)]
fn addends(ifma: Ifma, columns: Zmm) -> Addends {
    // Lane `k` starts at the result's bit `52 k - 52`. For an even `k` that is in the middle of a byte.
    const ODD: ByteMap = ByteMap::ZEROS.copy(8, 0, 8).copy(24, 13, 8).copy(40, 26, 8);
    const EVEN: ByteMap = ByteMap::ZEROS.copy(7, 0, 1).copy(16, 6, 8).copy(32, 19, 8);
    let mut addends = Addends([[0; 8]; 2]);
    ifma.permute_bytes(columns, &ODD.0).store(cast::bytes_mut(&mut addends.0[0]));
    ifma.permute_bytes(columns.shift_left64(4), &EVEN.0).store(cast::bytes_mut(&mut addends.0[1]));
    addends
}

/// The limbs of a constant, in lanes 0 to 4 for the low halves of products and in lanes 1 to 5 for the high.
struct Factor([[u64; 8]; 2]);

impl Factor {
    const fn new(value: [u64; 4]) -> Self {
        let [a, b, c, d, e] = split(value, 0, 52);
        Self([[a, b, c, d, e, 0, 0, 0], [0, a, b, c, d, e, 0, 0]])
    }
}

/// `B^-exponent` modulo p.
const fn power<P: Prime256>(exponent: u32) -> Factor {
    Factor::new(halved([1, 0, 0, 0], 52 * exponent, P::P))
}

/// Adds `factor` times a limb that fills every lane to the sums of low and of high halves.
#[inline(always)]
fn multiply_add(ifma: Ifma, sums: [Zmm; 2], limb: Zmm, factor: &Factor) -> [Zmm; 2] {
    let [low, _] = ifma.multiply_add52(sums, limb, load(ifma, &factor.0[0]));
    let [_, high] = ifma.multiply_add52(sums, limb, load(ifma, &factor.0[1]));
    [low, high]
}

#[inline(always)]
fn load(ifma: Ifma, lanes: &[u64; 8]) -> Zmm {
    Zmm::load(ifma.avx512(), cast::bytes(lanes))
}

/// The source of each byte, for [`Ifma::permute_bytes`] on a register whose last byte is zero.
struct ByteMap([u8; 64]);

impl ByteMap {
    const ZEROS: Self = Self([63; 64]);

    const fn copy(mut self, from: u8, to: u8, mut count: u8) -> Self {
        while count > 0 {
            count -= 1;
            self.0[(to + count) as usize] = from + count;
        }
        self
    }
}
