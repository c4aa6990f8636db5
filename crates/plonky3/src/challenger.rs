//! Implements Plonky3's challenger traits with the challengers of `seastack-core`.

use p3_challenger::{
    CanObserve, CanSample, CanSampleBits, CanSampleUniformBits, DuplexChallenger, FieldChallenger,
    GrindingChallenger, ResamplingError,
};
use p3_field::BasedVectorSpace;
use p3_maybe_rayon::prelude::*;
use p3_symmetric::{CryptographicPermutation, MerkleCap, Permutation};
use seastack_core::challenger::{ByteChallenger, Challenge, find_lowest};

use crate::{Digest, Hash, SmallField};

const FEWER_BITS: &str = "a challenge must have fewer bits than the field and than usize";

/// A Fiat-Shamir transcript over a [`Hash`](struct@Hash).
///
/// For a permutation it gives the same challenges as Plonky3's `DuplexChallenger` at the hash's rate. For a
/// byte-oriented hash it matches `SerializingChallenger32` or `64` over a `HashChallenger`.
///
/// Unlike Plonky3's, it always grinds to the lowest witness, so a proof does not depend on thread
/// timing. Like Plonky3's, it panics if asked for as many bits as the field has.
#[derive(Clone, Debug)]
pub struct Challenger<F: SmallField, D: Digest<F> = <F as SmallField>::Digest> {
    transcript: D::Transcript,
    #[cfg(feature = "cuda")]
    hash: Hash<F, D>,
}

impl<F: SmallField, D: Digest<F>> Challenger<F, D> {
    /// Starts with an empty transcript.
    pub fn new(hash: Hash<F, D>) -> Self {
        Self {
            transcript: D::transcript(&hash),
            #[cfg(feature = "cuda")]
            hash,
        }
    }

    /// As `sample_bits`, but for more bits than a `usize` may have.
    ///
    /// # Panics
    ///
    /// Unless the field has more bits.
    pub fn sample_u64(&mut self, bits: usize) -> u64 {
        self.transcript.sample_bits(bits).expect(FEWER_BITS)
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

impl<F: SmallField, D: Digest<F, Transcript = ByteChallenger<F::Core>>> Challenger<F, D> {
    /// Observes bytes; only for a byte-oriented hash. Call it first to set Plonky3's `initial_state`.
    pub fn observe_bytes(&mut self, bytes: &[u8]) {
        self.transcript.observe_bytes(bytes);
    }
}

impl<F: SmallField, D: Digest<F>> FieldChallenger<F> for Challenger<F, D> {}

impl<F: SmallField, D: Digest<F>> CanObserve<F> for Challenger<F, D> {
    fn observe(&mut self, value: F) {
        self.transcript.observe(&[value.to_core()]);
    }

    fn observe_slice(&mut self, values: &[F]) {
        self.transcript.observe(&F::to_core_slice(values));
    }
}

impl<F: SmallField, D: Digest<F>, const N: usize> CanObserve<[F; N]> for Challenger<F, D> {
    fn observe(&mut self, values: [F; N]) {
        self.observe_slice(&values);
    }
}

impl<F: SmallField, W, const N: usize> CanObserve<p3_symmetric::Hash<F, W, N>>
    for Challenger<F, [W; N]>
where
    [W; N]: Digest<F>,
{
    fn observe(&mut self, digest: p3_symmetric::Hash<F, W, N>) {
        self.observe(MerkleCap::from(digest));
    }
}

impl<F: SmallField, D: Digest<F>> CanObserve<&MerkleCap<F, D>> for Challenger<F, D> {
    fn observe(&mut self, cap: &MerkleCap<F, D>) {
        cap.roots().iter().for_each(|digest| digest.append_to(&mut self.transcript));
    }
}

impl<F: SmallField, D: Digest<F>> CanObserve<MerkleCap<F, D>> for Challenger<F, D> {
    fn observe(&mut self, cap: MerkleCap<F, D>) {
        self.observe(&cap);
    }
}

impl<F: SmallField, D: Digest<F>, E: BasedVectorSpace<F>> CanSample<E> for Challenger<F, D> {
    fn sample(&mut self) -> E {
        E::from_basis_coefficients_fn(|_| F::from_core(self.transcript.sample()))
    }
}

impl<F: SmallField, D: Digest<F>> CanSampleBits<usize> for Challenger<F, D> {
    fn sample_bits(&mut self, bits: usize) -> usize {
        assert!(bits < usize::BITS as usize, "{FEWER_BITS}");
        self.sample_u64(bits) as usize
    }
}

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

impl<F: SmallField, D: Digest<F>> GrindingChallenger for Challenger<F, D> {
    type Witness = F;

    fn grind(&mut self, bits: usize) -> F {
        if bits == 0 {
            return F::ZERO;
        }
        let _span = tracing::debug_span!("grind for proof-of-work witness").entered();
        #[cfg(feature = "cuda")]
        if let Some(witness) = crate::cuda::grind(&self.hash, &self.transcript, bits) {
            assert!(self.check_witness(bits, witness));
            return witness;
        }
        let find =
            |range| self.transcript.find_witness(bits, range).expect(FEWER_BITS).map(F::from_core);
        let threads = current_num_threads();
        let witness = find_lowest(bits, F::ORDER_U64, threads, find, |search| {
            let found = (0..threads).into_par_iter().filter_map(|_| search());
            found.min_by_key(F::as_canonical_u64)
        });
        let witness = witness.expect("the field holds no witness of so many bits");
        assert!(self.check_witness(bits, witness));
        witness
    }

    fn check_witness(&mut self, bits: usize, witness: F) -> bool {
        self.transcript.check_witness(bits, witness.to_core()).unwrap_or(false)
    }
}
