//! Challenges and proofs of work without modulo bias.

use p3_challenger::{
    CanSample, CanSampleBits, CanSampleUniformBits, DuplexChallenger, ResamplingError,
    UniformGrindingChallenger,
};
use p3_symmetric::{CryptographicPermutation, Permutation};

use super::{Challenger, FEWER_BITS};
use crate::{Digest, SmallField};

impl<F: SmallField, D: Digest<F>> CanSampleUniformBits<F> for Challenger<F, D> {
    fn sample_uniform_bits<const RESAMPLE: bool>(
        &mut self,
        bits: usize,
    ) -> Result<usize, ResamplingError> {
        if D::UNIFORM_BITS {
            return Ok(self.sample_bits(bits));
        }
        assert!(bits < F::bits().min(usize::BITS as usize), "{FEWER_BITS}");
        if bits == 0 {
            return Ok(0);
        }
        if bits <= F::MAX_SINGLE_SAMPLE_BITS {
            return self.sample_unbiased::<RESAMPLE>(bits);
        }
        let low = self.sample_unbiased::<RESAMPLE>(bits / 2)?;
        Ok(low | self.sample_unbiased::<RESAMPLE>(bits - bits / 2)? << (bits / 2))
    }
}

impl<F: SmallField, const N: usize> UniformGrindingChallenger for Challenger<F, [F; N]>
where
    [F; N]: Digest<F>,
{
    fn grind_uniform(&mut self, bits: usize) -> F {
        self.grind_checked(bits, Self::check_witness_uniform)
    }

    fn grind_uniform_may_error(&mut self, bits: usize) -> F {
        self.grind_checked(bits, Self::check_witness_uniform_may_error)
    }
}

impl<F: SmallField, D: Digest<F>> Challenger<F, D> {
    /// Finds witnesses in batches by the low bits of the first sample, until one also passes `check`.
    fn grind_checked(&mut self, bits: usize, check: fn(&mut Self, usize, F) -> bool) -> F {
        assert!(bits < F::bits().min(usize::BITS as usize), "{FEWER_BITS}");
        let first_bits = if bits <= F::MAX_SINGLE_SAMPLE_BITS { bits } else { bits / 2 };
        let witness = self.search(first_bits, &|witness| check(&mut self.clone(), bits, witness));
        assert!(check(self, bits, witness));
        witness
    }

    /// Rejection sampling: the low bits of the first element below the largest multiple of `2^bits` under p.
    fn sample_unbiased<const RESAMPLE: bool>(
        &mut self,
        bits: usize,
    ) -> Result<usize, ResamplingError> {
        loop {
            let element: F = self.sample();
            let value = element.as_canonical_u64();
            if value < F::SAMPLING_BITS_M[bits] {
                return Ok(value as usize & ((1 << bits) - 1));
            }
            if !RESAMPLE {
                // Only Plonky3 can construct a `ResamplingError`, so let its challenger reject the element.
                let mut stock = DuplexChallenger::<F, Unused, 2, 1>::new(Unused);
                stock.output_buffer.push(element);
                return stock.sample_uniform_bits::<false>(bits);
            }
        }
    }
}

#[derive(Clone)]
struct Unused;

impl<T: Clone> Permutation<T> for Unused {
    fn permute_mut(&self, _: &mut T) {}
}

impl<T: Clone> CryptographicPermutation<T> for Unused {}
