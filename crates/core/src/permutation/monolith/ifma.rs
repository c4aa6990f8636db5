//! A single state of Monolith-64 at width 8, in one AVX-512 register with IFMA.
//!
//! Each step of a round waits for the one before, so this is arranged for the shortest chain of
//! instructions. Write B for 2^32. Then `B^2 = B - 1` and `B^3 = -1`.

use super::bar64;
use crate::arch::{Bits, Ifma, Longs, Register, Words, Zmm, cast, unroll};
use crate::field::Goldilocks;
use crate::field::goldilocks::EPSILON;
use crate::permutation::circulants::Monolith8;

/// The elements `low + high B`, with unsigned limbs.
#[derive(Clone, Copy)]
struct Limbs {
    low: Zmm,
    high: Zmm,
}

impl Limbs {
    #[inline(always)]
    fn of(x: Zmm) -> Self {
        Self { low: x.and(x.constant64(EPSILON)), high: x.shift_right64(32) }
    }

    /// `4p = (4B + 4) + (4B - 8) B`. Adding it keeps a limb positive.
    #[inline(always)]
    fn bias(any: Zmm) -> Self {
        Self { low: any.constant64(4 * (EPSILON + 2)), high: any.constant64(4 * (EPSILON - 1)) }
    }
}

#[inline(always)]
pub(super) fn permute(ifma: Ifma, constants: &[Goldilocks], elements: &mut [Goldilocks]) {
    let input = Zmm::load(ifma.avx512(), cast::bytes(elements));
    let zeros = input.constant64(0);
    let mut state = concrete(ifma, Limbs::of(input), zeros);
    let mut rounds = constants.as_chunks::<8>().0.iter();
    for _ in 0..super::ROUNDS {
        // The last round has no constants.
        let constants = match rounds.next() {
            Some(constants) => Zmm::load(ifma.avx512(), cast::bytes(constants)),
            None => zeros,
        };
        state = concrete(ifma, bars_and_bricks(ifma, state), constants);
    }
    state.store(cast::bytes_mut(elements));
}

/// Takes canonical elements, and returns limbs below 2^36.
#[inline(always)]
fn bars_and_bricks(ifma: Ifma, x: Zmm) -> Limbs {
    let first_four = Zmm::load(x.simd(), cast::bytes(&[!0, !0, !0, !0, 0, 0, 0, 0u64]));
    let last = Zmm::load(x.simd(), cast::bytes(&[0, 0, 0, 0, 0, 0, 0, !0u64]));
    let (bars, rest) = (bar64(x).and(first_four), first_four.not_and(x));

    // Each lane squares the element before, `a + b B`. Lane 0 gets the last, which is cleared.
    let squared = bars.xor(last.not_and(rest).opaque());
    let a = ifma.permute_bytes(squared, const { &rotation(56) });
    let b = ifma.permute_bytes(squared, const { &rotation(60) });
    let (aa, ab, bb) = (Limbs::of(a.mul64(a)), a.mul64(b), Limbs::of(b.mul64(b)));
    let cross = Limbs { low: Limbs::of(ab.add64(ab)).low, high: ab.shift_right64(31) };

    // The three terms that are subtracted sum to less than 4B.
    let (own, bias) = (Limbs::of(bars.xor(rest)), Limbs::bias(x));
    let (low, high) = (add(own.low, bias.low), add(own.high, bias.high));
    Limbs {
        low: add(low, aa.low).sub64(add(bb.low, bb.high)).opaque().sub64(cross.high),
        high: add(add(add(high, aa.high), cross.low), add(bb.low, cross.high)),
    }
}

/// Multiplies by the matrix and subtracts `constants`. Returns canonical elements.
#[inline(always)]
fn concrete(ifma: Ifma, x: Limbs, constants: Zmm) -> Zmm {
    let (constants, bias) = (Limbs::of(constants), Limbs::bias(constants));
    // A row sums to 96, so both limbs are below 2^43.
    let high = circulant(ifma, x.high, bias.high.sub64(constants.high));
    let low = circulant(ifma, x.low, bias.low.sub64(constants.low));

    // The value is `large + small`, which is below 2p. It is at least p if adding `2^64 - p` carries.
    let (large, epsilon) = (high.shift_left64(32), high.constant64(EPSILON));
    let [small, _] = ifma.multiply_add52([low; 2], high.shift_right64(32), epsilon);
    let (kept, reduced) = (large.add64(small), add(large, epsilon).add64(small));
    let carried = high.constant64(0).greater_signed64(reduced.not_and(large)).opaque();
    carried.and(reduced).xor(carried.not_and(kept))
}

/// Adds the product of the matrix and one limb of each element to `addend`.
#[inline(always)]
fn circulant(ifma: Ifma, limbs: Zmm, addend: Zmm) -> Zmm {
    const ROTATIONS: [[u8; 64]; 8] = {
        let (mut rotations, mut j) = ([[0; 64]; 8], 0);
        while j < 8 {
            (rotations[j], j) = (rotation(8 * j), j + 1);
        }
        rotations
    };
    let zero = limbs.constant64(0);
    let mut sums = [addend, zero, zero, zero];
    unroll!(j < 8 => {
        let rotated = if j == 0 { limbs } else { ifma.permute_bytes(limbs, &ROTATIONS[j]) };
        let entry = zero.constant64(Monolith8::ROW[j].into());
        sums[j % 4] = ifma.multiply_add52([sums[j % 4]; 2], rotated, entry)[0].opaque();
    });
    add(add(sums[0], sums[1]), add(sums[2], sums[3]))
}

/// The sources that rotate a register down by some bytes.
const fn rotation(bytes: usize) -> [u8; 64] {
    let (mut sources, mut i) = ([0; 64], 0);
    while i < 64 {
        (sources[i], i) = (((i + bytes) % 64) as u8, i + 1);
    }
    sources
}

/// Adds in the order written. The compiler would turn a tree of sums into one long chain.
#[inline(always)]
fn add(a: Zmm, b: Zmm) -> Zmm {
    a.add64(b).opaque()
}
