//! The challenger of any hash in the catalogue.

use std::fmt;
use std::ops::Range;

use rayon::prelude::*;
use seastack_core::challenger::{ByteChallenger, Challenge, DuplexChallenger, find_lowest};
use seastack_core::field::Field;

use crate::error::{error, require};
use crate::matrix::decode;
use crate::{Backend, Digest, Hash, Result, U256};
#[cfg(feature = "cuda")]
use crate::{cuda::Device, hash::offload::Kernel};

/// A Fiat-Shamir challenger that gives the same challenges as Plonky3's: `DuplexChallenger` for a
/// permutation, and the serialising challenger for `blake3-FIELD`, `keccak256-FIELD` and
/// `keccakf-FIELD` (with Keccak-256).
///
/// Every `bits` argument must be below 64 and below the bit length of p. The
/// [`challenger`](crate::challenger) module has the same challengers with the field as a type parameter.
///
/// ```
/// use seastack::{Challenger, Hash};
///
/// let mut prover = Challenger::new(Hash::default())?;
/// prover.observe(&[5u32, 7])?;
/// let mut verifier = prover.clone();
/// let witness = prover.grind(12)?;
/// assert!(verifier.check_witness(12, witness)?);
/// assert_eq!(prover.sample(), verifier.sample());
/// # Ok::<(), seastack::Error>(())
/// ```
pub struct Challenger {
    hash: Hash,
    transcript: Box<dyn Transcript>,
}

impl Challenger {
    /// Starts with an empty transcript.
    pub fn new(hash: Hash) -> Result<Self> {
        hash.field()?;
        Ok(Self { hash, transcript: hash.operations.transcript(hash.backend())? })
    }

    /// Observes elements. If one is not below p, it fails and observes none.
    pub fn observe<T: Copy + Into<U256>>(&mut self, elements: &[T]) -> Result<()> {
        self.transcript.observe(&self.hash.encode(elements)?)
    }

    /// Appends one of the hash's digests, such as a root.
    pub fn observe_digest(&mut self, digest: &Digest) -> Result<()> {
        let bytes = self.hash.digest_bytes(digest)?;
        match digest.elements() {
            Some(elements) => self.observe(&elements),
            None => self.observe_bytes(bytes),
        }
    }

    /// Observes bytes; only for a byte-oriented hash. Call it first to set Plonky3's `initial_state`.
    pub fn observe_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        let taken = self.transcript.observe_bytes(bytes);
        require!(taken, "the challenger of {} takes elements, not bytes", self.hash);
        Ok(())
    }

    /// The next challenge: a field element.
    pub fn sample(&mut self) -> U256 {
        self.transcript.sample()
    }

    /// The next challenge, of `bits` bits.
    pub fn sample_bits(&mut self, bits: usize) -> Result<u64> {
        self.transcript.sample_bits(bits)
    }

    /// Observes a proof-of-work witness, and returns whether it is valid for `bits` bits. If `bits`
    /// is 0, every witness is valid and nothing is observed.
    pub fn check_witness(&mut self, bits: usize, witness: impl Into<U256>) -> Result<bool> {
        let witness = witness.into();
        crate::matrix::check_element(self.hash.field()?, witness)?;
        self.transcript.check_witness(bits, witness)
    }

    /// Finds a proof of work on all threads, and appends it. It is always the lowest witness, so a
    /// proof does not depend on the machine.
    pub fn grind(&mut self, bits: usize) -> Result<U256> {
        #[cfg(feature = "cuda")]
        if self.hash.device != Device::Cpu
            && let Some(witness) = self.transcript.grind_on_card(self.hash, bits)?
        {
            return self.check_witness(bits, witness).map(|_| witness);
        }
        let limit = self.hash.field()?.modulus.to_u64().unwrap_or(u64::MAX);
        let threads = rayon::current_num_threads();
        let find = |range| self.transcript.find_witness(bits, range).transpose();
        let found = find_lowest(bits, limit, threads, find, |search| {
            let found = (0..threads).into_par_iter().filter_map(|_| search());
            found.min_by_key(|witness| witness.as_ref().ok().copied())
        });
        let witness = found
            .ok_or_else(|| error!(InvalidInput, "the field holds no witness of {bits} bits"))??;
        self.check_witness(bits, witness)?;
        Ok(witness)
    }
}

impl Clone for Challenger {
    fn clone(&self) -> Self {
        Self { hash: self.hash, transcript: self.transcript.boxed_clone() }
    }
}

impl fmt::Debug for Challenger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Challenger({})", self.hash)
    }
}

/// [`Challenge`] with its field type erased. Callers check that values are below p.
pub(crate) trait Transcript: Send + Sync {
    /// Takes the elements' canonical bytes.
    fn observe(&mut self, elements: &[u8]) -> Result<()>;
    /// Returns false if this challenger does not accept bytes.
    fn observe_bytes(&mut self, bytes: &[u8]) -> bool;
    fn sample(&mut self) -> U256;
    fn sample_bits(&mut self, bits: usize) -> Result<u64>;
    fn check_witness(&mut self, bits: usize, witness: U256) -> Result<bool>;
    fn find_witness(&self, bits: usize, candidates: Range<u64>) -> Result<Option<U256>>;
    fn boxed_clone(&self) -> Box<dyn Transcript>;
    #[cfg(feature = "cuda")]
    fn kernel(&self, hash: Hash) -> Kernel;
    #[cfg(feature = "cuda")]
    fn grind_on_card(&self, hash: Hash, bits: usize) -> Result<Option<U256>>;
}

macro_rules! transcript {
    ($challenger:ty, $observe_bytes:expr, $kernel:ident) => {
        impl<F: Field> Transcript for $challenger {
            fn observe(&mut self, elements: &[u8]) -> Result<()> {
                Challenge::observe(self, decode(Backend::PORTABLE, elements, &mut Vec::new())?);
                Ok(())
            }

            fn observe_bytes(&mut self, bytes: &[u8]) -> bool {
                $observe_bytes.map(|observe: fn(&mut Self, &[u8])| observe(self, bytes)).is_some()
            }

            fn sample(&mut self) -> U256 {
                Challenge::sample(self).to_uint()
            }

            fn sample_bits(&mut self, bits: usize) -> Result<u64> {
                Ok(Challenge::sample_bits(self, bits)?)
            }

            fn check_witness(&mut self, bits: usize, witness: U256) -> Result<bool> {
                Ok(Challenge::check_witness(self, bits, F::reduce(witness))?)
            }

            fn find_witness(&self, bits: usize, candidates: Range<u64>) -> Result<Option<U256>> {
                Ok(Challenge::find_witness(self, bits, candidates)?.map(F::to_uint))
            }

            fn boxed_clone(&self) -> Box<dyn Transcript> {
                Box::new(self.clone())
            }

            #[cfg(feature = "cuda")]
            fn kernel(&self, hash: Hash) -> Kernel {
                Kernel::$kernel(format!("the proofs of work of {hash}"), self)
            }

            #[cfg(feature = "cuda")]
            fn grind_on_card(&self, hash: Hash, bits: usize) -> Result<Option<U256>> {
                Ok(hash.device.grind(&self.kernel(hash), self, bits)?.map(F::to_uint))
            }
        }
    };
}

transcript!(DuplexChallenger<'static, F>, None, duplex_search);
transcript!(ByteChallenger<F>, Some(ByteChallenger::observe_bytes as _), byte_search);
