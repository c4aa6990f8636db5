//! Implements Plonky3's challenger traits with the challengers of `seastack-core`.

#[cfg(since = "0.4")]
mod uniform;

use alloc::vec::Vec;
use core::ops::Range;

use p3_challenger::{CanObserve, CanSample, CanSampleBits, FieldChallenger, GrindingChallenger};
use p3_maybe_rayon::prelude::*;
#[cfg(since = "0.5")]
use p3_symmetric::MerkleCap;
use seastack_core::challenger::{ByteChallenger, Challenge, DuplexChallenger, find_lowest};

use crate::digest::Output;
use crate::line::{self, VectorSpace};
use crate::{Digest, Error, Hash, SmallField};

const FEWER_BITS: &str = "a challenge must have fewer bits than the field and than usize";

/// A Fiat-Shamir transcript over a [`Hash`](struct@Hash).
///
/// For a permutation it gives the same challenges as Plonky3's `DuplexChallenger` at the hash's rate. For a
/// byte-oriented hash it matches `SerializingChallenger32` or `64` over a `HashChallenger`, and over BN254
/// `MultiField32Challenger`. Each is that of the line of Plonky3 that the crate is for.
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

    /// The lowest witness of `bits` bits that `accepts` takes.
    fn search(&self, bits: usize, accepts: &(dyn Fn(F) -> bool + Sync)) -> F {
        let find = |mut range: Range<u64>| loop {
            let found = self.transcript.find_witness(bits, range.clone()).expect(FEWER_BITS);
            let witness = F::from_core(found?);
            if accepts(witness) {
                return Some(witness);
            }
            range.start = witness.as_canonical_u64() + 1;
        };
        let threads = line::threads();
        let witness = find_lowest(bits, F::ORDER_U64, threads, find, |search| {
            let found = (0..threads).into_par_iter().filter_map(|_| search());
            found.min_by_key(F::as_canonical_u64)
        });
        witness.expect("the field holds no witness of so many bits")
    }
}

impl<F: SmallField, D: Digest<F, Transcript = DuplexChallenger<'static, F::Core>>>
    Challenger<F, D>
{
    /// Starts from this state, as Plonky3's `sponge_state`; only for a permutation over `F`.
    pub fn with_state(hash: Hash<F, D>, state: &[F]) -> Result<Self, Error> {
        let mut challenger = Self::new(hash);
        let width = challenger.transcript.puzzle().permutation.width();
        Error::check_count("elements in the state", state.len(), width)?;
        challenger.transcript.restart_from(&F::to_core_slice(state)).expect("it has the width");
        Ok(challenger)
    }
}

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

impl<F: SmallField, D: Digest<F>> CanObserve<Vec<Vec<F>>> for Challenger<F, D> {
    fn observe(&mut self, lists: Vec<Vec<F>>) {
        lists.iter().for_each(|values| self.observe_slice(values));
    }
}

impl<F: SmallField, W, const N: usize> CanObserve<p3_symmetric::Hash<F, W, N>>
    for Challenger<F, [W; N]>
where
    [W; N]: Digest<F>,
{
    fn observe(&mut self, digest: p3_symmetric::Hash<F, W, N>) {
        <[W; N]>::from(digest).append_to(&mut self.transcript);
    }
}

#[cfg(since = "0.5")]
impl<F: SmallField, D: Digest<F>> CanObserve<&MerkleCap<F, D>> for Challenger<F, D> {
    fn observe(&mut self, cap: &MerkleCap<F, D>) {
        cap.roots().iter().for_each(|digest| digest.append_to(&mut self.transcript));
    }
}

#[cfg(since = "0.5")]
impl<F: SmallField, D: Digest<F>> CanObserve<MerkleCap<F, D>> for Challenger<F, D> {
    fn observe(&mut self, cap: MerkleCap<F, D>) {
        self.observe(&cap);
    }
}

impl<F: SmallField, D: Digest<F>, E: VectorSpace<F>> CanSample<E> for Challenger<F, D> {
    fn sample(&mut self) -> E {
        line::vector(|_| F::from_core(self.transcript.sample()))
    }
}

impl<F: SmallField, D: Digest<F>> CanSampleBits<usize> for Challenger<F, D> {
    fn sample_bits(&mut self, bits: usize) -> usize {
        assert!(bits < usize::BITS as usize, "{FEWER_BITS}");
        self.sample_u64(bits) as usize
    }
}

/// A permutation gives its rate as a `Vec`, as the rate is not in the type. A byte-oriented hash gives 32 bytes.
#[cfg(since = "0.5")]
impl<F: SmallField, D: Digest<F>> p3_challenger::CanFinalizeDigest for Challenger<F, D> {
    type Digest = D::Finished;

    fn finalize(self) -> D::Finished {
        D::finish(self.transcript)
    }
}

impl<F: SmallField, D: Digest<F>> GrindingChallenger for Challenger<F, D> {
    type Witness = F;

    fn grind(&mut self, bits: usize) -> F {
        let _span = tracing::debug_span!("grind for proof-of-work witness").entered();
        let found = (bits == 0).then(F::default);
        #[cfg(feature = "cuda")]
        let found = found.or_else(|| crate::cuda::grind(&self.hash, &self.transcript, bits));
        let witness = found.unwrap_or_else(|| self.search(bits, &|_| true));
        assert!(self.check_witness(bits, witness));
        witness
    }

    fn check_witness(&mut self, bits: usize, witness: F) -> bool {
        if line::IS_SP1 && bits == 0 {
            self.observe(witness);
            return self.sample_bits(0) == 0;
        }
        self.transcript.check_witness(bits, witness.to_core()).unwrap_or(false)
    }
}
