//! The large fields, in `N` limbs narrow enough that their products add up without carrying.
//!
//! An element is held as `x * 2^(N BITS)`: its stored form, shifted by a few bits. The spare bits
//! mean that no product needs a final subtraction.

use core::marker::PhantomData;
use core::ops::{Add, Sub};
use core::slice;

use super::Register;
use crate::field::fp256::Prime256;
use crate::field::{Field, Fp256, limbs};
use crate::lanes::vector::{Bits, Longs, unroll};
use crate::lanes::{GROUP, Kernel, Lanes, Load, Multiplicand, Simd, cast, max_weight};

/// An instruction set's way to multiply limbs. A value of the type proves that the CPU has it.
pub(crate) trait Multiplier: Copy {
    type Register: Register;
    const BITS: u32;
    /// How many products of elements the limbs can gather before one reduction.
    const TERMS: usize;

    fn simd(self) -> <Self::Register as Bits>::Simd;

    /// Adds `a * b` to two neighbouring limbs, divided between them in any way.
    fn accumulate(
        self,
        sum: [Self::Register; 2],
        a: Self::Register,
        b: Self::Register,
    ) -> [Self::Register; 2];

    /// Runs a kernel out of line: these are hundreds of instructions each.
    fn apart<K: Kernel>(self, kernel: K) -> K::Output;
}

/// A value of magnitude at most `weight * 64p`, in signed limbs that stay within 2^60.
#[derive(Clone, Copy)]
pub(crate) struct PackedFp256<M: Multiplier, P, const N: usize> {
    limbs: [M::Register; N],
    multiplier: M,
    prime: PhantomData<P>,
}

/// A value below 2p, in limbs below `2^BITS`.
#[derive(Clone, Copy)]
pub(crate) struct Residue<M: Multiplier, P, const N: usize>(PackedFp256<M, P, N>);

/// The `N` limbs of `value * 2^shift`. The last holds all that is left.
const fn split<const N: usize>(value: [u64; 4], shift: u32, bits: u32) -> [u64; N] {
    let (mut limbs, mut bit) = ([0; N], 0);
    while bit < 256 {
        let position = bit + shift;
        let limb = if position / bits < N as u32 { position / bits } else { N as u32 - 1 };
        limbs[limb as usize] |=
            (value[bit as usize / 64] >> (bit % 64) & 1) << (position - limb * bits);
        bit += 1;
    }
    limbs
}

impl<M: Multiplier, P: Prime256, const N: usize> PackedFp256<M, P, N> {
    const MASK: u64 = (1 << M::BITS) - 1;
    const SHIFT: u32 = N as u32 * M::BITS - 256;
    const P: [u64; N] = split(P::P, 0, M::BITS);

    /// `2^(N BITS) - p`.
    const MINUS_P: [u64; N] = {
        let (mut limbs, mut i) = (Self::P, 0);
        while i < N {
            limbs[i] = (limbs[i] ^ Self::MASK) + (i == 0) as u64;
            i += 1;
        }
        limbs
    };

    /// `2^15 p`, with each limb larger than any weight allows.
    const BIAS: [u64; N] = {
        assert!(max_weight::<Fp256<P>>() <= 1 << 8);
        let (mut limbs, mut i) = (split(P::P, 15, M::BITS), 1);
        while i < N {
            limbs[i - 1] = limbs[i - 1].wrapping_add(1 << 61);
            limbs[i] = limbs[i].wrapping_sub(1 << (61 - M::BITS));
            i += 1;
        }
        limbs
    };

    #[inline(always)]
    fn splat(&self, value: u64) -> M::Register {
        Longs::splat64(self.multiplier.simd(), value)
    }

    /// Limb `i` of an element's stored form times `2^shift`.
    #[inline(always)]
    fn limb(element: &Fp256<P>, i: usize, shift: u32) -> u64 {
        let bytes = cast::bytes(slice::from_ref(element));
        let window = |byte: usize| u64::from_le_bytes(bytes[byte..].as_chunks().0[0]);
        match (i as u32 * M::BITS).checked_sub(shift) {
            None => window(0) << shift & Self::MASK,
            Some(start) => {
                let byte = (start / 8).min(24);
                window(byte as usize) >> (start - 8 * byte) & Self::MASK
            }
        }
    }

    /// Adds `factor` times the limbs from `first` on to the same limbs of `sum`.
    #[inline(always)]
    fn gather(&self, sum: &mut Sum<M, N>, first: usize, factor: M::Register) {
        for j in first..N {
            sum.accumulate(self.multiplier, j, self.limbs[j], factor);
        }
    }

    /// One step of Montgomery's reduction: clears the lowest limb of `sum` and drops it.
    #[inline(always)]
    fn shift_out(&self, sum: &mut Sum<M, N>) {
        let (zero, inverse) = (self.splat(0), self.splat(P::NEGATIVE_INVERSE & Self::MASK));
        let [quotient, _] = self.multiplier.accumulate([zero; 2], sum.limbs[0], inverse);
        let quotient = quotient.and(self.splat(Self::MASK));
        for j in 0..N {
            if Self::P[j] != 0 {
                sum.accumulate(self.multiplier, j, quotient, self.splat(Self::P[j]));
            }
        }
        let carry = sum.limbs[0].shift_right64(M::BITS);
        for j in 1..N {
            sum.limbs[j - 1] = sum.limbs[j];
        }
        (sum.limbs[N - 1], sum.top) = (sum.top, zero);
        sum.limbs[0] = sum.limbs[0].add64(carry);
    }

    /// Brings positive limbs below `2^BITS`, modulo `2^(N BITS)`.
    #[inline(always)]
    fn carry(&self, mut limbs: [M::Register; N]) -> Self {
        for j in 1..N {
            limbs[j] = limbs[j].add64(limbs[j - 1].shift_right64(M::BITS));
        }
        for limb in &mut limbs {
            *limb = limb.and(self.splat(Self::MASK));
        }
        Self { limbs, ..*self }
    }

    #[inline(always)]
    fn zero(&self) -> Sum<M, N> {
        Sum { limbs: [self.splat(0); N], top: self.splat(0) }
    }
}

/// A product on its way.
struct Sum<M: Multiplier, const N: usize> {
    limbs: [M::Register; N],
    top: M::Register,
}

impl<M: Multiplier, const N: usize> Sum<M, N> {
    #[inline(always)]
    fn accumulate(&mut self, multiplier: M, j: usize, a: M::Register, b: M::Register) {
        if j + 1 < N {
            [self.limbs[j], self.limbs[j + 1]] =
                multiplier.accumulate([self.limbs[j], self.limbs[j + 1]], a, b);
        } else {
            [self.limbs[j], self.top] = multiplier.accumulate([self.limbs[j], self.top], a, b);
        }
    }
}

/// Defines an operation that runs [apart](Multiplier::apart), as a structure of its arguments.
macro_rules! operation {
    ($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),*) $body:block) => {
        $(#[$doc])*
        struct $name<'a, M: Multiplier, P, const N: usize>($($type),*);

        impl<M: Multiplier, P: Prime256, const N: usize> Kernel for $name<'_, M, P, N> {
            type Output = PackedFp256<M, P, N>;

            #[inline(always)]
            fn run<S: Simd>(self, _: S) -> Self::Output {
                let Self($($argument),*) = self;
                $body
            }
        }
    };
}

operation!(Multiply(a: &'a PackedFp256<M, P, N>, b: &'a PackedFp256<M, P, N>) {
    let mut sum = a.zero();
    for &limb in &b.limbs {
        a.gather(&mut sum, 0, limb);
        a.shift_out(&mut sum);
    }
    a.carry(sum.limbs)
});

operation!(Square(a: &'a PackedFp256<M, P, N>) {
    // A doubled limb would not fit a multiplier that takes exactly `BITS`.
    let can_double = M::BITS < 32;
    let mut sum = a.zero();
    unroll!(i < N => {
        let limb = a.limbs[i];
        if can_double {
            sum.accumulate(a.multiplier, i, limb, limb);
            a.gather(&mut sum, i + 1, limb.add64(limb));
        } else {
            a.gather(&mut sum, 0, limb);
        }
        a.shift_out(&mut sum);
    });
    a.carry(sum.limbs)
});

operation!(
    /// Coefficients are shifted by `shift`. The result must be below `2^(N BITS)`.
    Dot(terms: &'a [Residue<M, P, N>], coefficients: &'a [Fp256<P>], shift: u32) {
        let first = &terms[0].0;
        let mut sum = first.zero();
        for i in 0..N {
            for (term, coefficient) in terms.iter().zip(coefficients) {
                let limb = PackedFp256::<M, P, N>::limb(coefficient, i, shift);
                term.0.gather(&mut sum, 0, first.splat(limb));
            }
            first.shift_out(&mut sum);
        }
        first.carry(sum.limbs)
    }
);

operation!(
    /// The quotient comes from the bits above the 240th, and falls short by less than 1.01.
    Narrow(a: &'a PackedFp256<M, P, N>, constant: &'a Fp256<P>) {
        let mut sum = a.zero();
        for j in 0..N {
            let constant = PackedFp256::<M, P, N>::limb(constant, j, PackedFp256::<M, P, N>::SHIFT);
            let addend = PackedFp256::<M, P, N>::BIAS[j].wrapping_sub(constant);
            sum.limbs[j] = a.limbs[j].add64(a.splat(addend));
        }
        let top = sum.limbs[N - 1].add64(sum.limbs[N - 2].shift_right64(M::BITS));
        let top = top.shift_right64(240 - (N as u32 - 1) * M::BITS);
        let quotient = top.mul64(a.splat(P::RECIPROCAL)).shift_right64(43);
        for j in 0..N {
            sum.accumulate(a.multiplier, j, quotient, a.splat(PackedFp256::<M, P, N>::MINUS_P[j]));
        }
        a.carry(sum.limbs)
    }
);

impl<M: Multiplier, P: Prime256, const N: usize> Multiplicand for Residue<M, P, N> {
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(self.0.multiplier.apart(Multiply(&self.0, &other.0)))
    }

    #[inline(always)]
    fn square(self) -> Self {
        Self(self.0.multiplier.apart(Square(&self.0)))
    }
}

impl<M: Multiplier, P: Prime256, const N: usize> Add for PackedFp256<M, P, N> {
    type Output = Self;
    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for j in 0..N {
            self.limbs[j] = self.limbs[j].add64(other.limbs[j]);
        }
        self
    }
}

impl<M: Multiplier, P: Prime256, const N: usize> Sub for PackedFp256<M, P, N> {
    type Output = Self;
    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        for j in 0..N {
            self.limbs[j] = self.limbs[j].sub64(other.limbs[j]);
        }
        self
    }
}

impl<M: Multiplier, P: Prime256, const N: usize> Lanes for PackedFp256<M, P, N> {
    type Field = Fp256<P>;
    type Multiplicand = Residue<M, P, N>;

    #[inline(always)]
    fn narrow(self, constant: Fp256<P>) -> Self::Multiplicand {
        Residue(self.multiplier.apart(Narrow(&self, &constant)))
    }

    #[inline(always)]
    fn widen(a: Self::Multiplicand) -> Self {
        a.0
    }

    #[inline(always)]
    fn product(a: Self::Multiplicand, b: Self::Multiplicand) -> Self {
        a.mul(b).0
    }

    #[inline(always)]
    fn scale(a: Self::Multiplicand, factor: Fp256<P>) -> Self {
        Self::dot(&[a], &[factor])
    }

    /// Each term adds less than p to the result, as does each reduction.
    #[inline(always)]
    fn dot(terms: &[Self::Multiplicand], coefficients: &[Fp256<P>]) -> Self {
        let multiplier = terms[0].0.multiplier;
        let (first, rest) = terms.split_at(terms.len().min(M::TERMS));
        let mut sum = multiplier.apart(Dot(first, coefficients, Self::SHIFT));
        for (terms, coefficients) in
            rest.chunks(M::TERMS).zip(coefficients[first.len()..].chunks(M::TERMS))
        {
            sum = sum + multiplier.apart(Dot(terms, coefficients, Self::SHIFT));
        }
        sum
    }
}

impl<M: Multiplier, P: Prime256, const N: usize> Load<M> for PackedFp256<M, P, N> {
    const COUNT: usize = M::Register::BYTES / 8;

    #[inline(always)]
    fn load(multiplier: M, elements: &[Fp256<P>]) -> Self {
        let mut limbs = [Longs::splat64(multiplier.simd(), 0); N];
        for j in 0..N {
            let mut lanes = [[0; 8]; GROUP];
            for (lane, element) in lanes.iter_mut().zip(&elements[..Self::COUNT]) {
                *lane = Self::limb(element, j, Self::SHIFT).to_le_bytes();
            }
            limbs[j] = Bits::load(multiplier.simd(), lanes.as_flattened());
        }
        Self { limbs, multiplier, prime: PhantomData }
    }

    #[inline(always)]
    fn store(self, elements: &mut [Fp256<P>]) {
        // Multiplying by an unshifted 1 takes the shift off.
        let stored = self.multiplier.apart(Dot(&[self.narrow(Field::ZERO)], &[Field::ONE], 0));
        let mut lanes = [[[0; 8]; GROUP]; N];
        for j in 0..N {
            stored.limbs[j].store(lanes[j].as_flattened_mut());
        }
        for (lane, element) in elements[..Self::COUNT].iter_mut().enumerate() {
            let mut longs = [0; 5];
            for j in 0..N {
                let start = j * M::BITS as usize;
                let limb = u128::from(u64::from_le_bytes(lanes[j][lane])) << (start % 64);
                longs[start / 64] |= limb as u64;
                longs[start / 64 + 1] |= (limb >> 64) as u64;
            }
            *element = Fp256::from_sum(limbs::from_longs(longs.as_chunks().0[0]));
        }
    }
}
