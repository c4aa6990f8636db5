//! Everything that a key derives from its seed. `docs/formats.md` defines it, for stored keys depend on it.

use std::hint::black_box;
use std::ops::{Deref, DerefMut, RangeInclusive};

use seastack::Result;
use seastack_core::field::{Field, KoalaBear};
use seastack_core::{Backend, Blake3};
use zeroize::Zeroizing;

use crate::Message;
use crate::scheme::Digest;
use crate::values::encode;

#[derive(Clone, Copy)]
pub enum Purpose {
    Parameter = 0,
    ChainStart = 1,
    Filler = 2,
    Randomness = 3,
}

/// On the heap, so that moving it leaves no copy.
pub struct Seed {
    bytes: Box<Zeroizing<[u8; 32]>>,
    pub slots: RangeInclusive<u32>,
}

impl Seed {
    /// `fill` writes the secret in place.
    pub fn new(
        slots: RangeInclusive<u32>,
        fill: impl FnOnce(&mut [u8; 32]) -> Result<()>,
    ) -> Result<Self> {
        let mut seed = Self { bytes: Box::default(), slots };
        fill(&mut seed.bytes).map(|()| seed)
    }

    pub fn random(slots: RangeInclusive<u32>) -> Result<Self> {
        Self::new(slots, |bytes| {
            let failed =
                |cause| std::io::Error::other(format!("the system has no randomness: {cause}"));
            Ok(getrandom::fill(bytes).map_err(failed)?)
        })
    }

    pub fn bytes(&self) -> &[u8; 32] {
        &self.bytes
    }

    /// One digest for each pair of numbers. The range of slots goes into each, so keys from one seed with
    /// other ranges share nothing.
    pub fn derive(
        &self,
        purpose: Purpose,
        message: Option<&Message>,
        numbers: impl Iterator<Item = [u32; 2]>,
    ) -> Wiped<Digest> {
        let message: [u8; 32] = encode(message.into_iter().flat_map(|message| &message.0));
        let mut inputs = Vec::new();
        for [major, minor] in numbers {
            let words = [purpose as u32, *self.slots.start(), *self.slots.end(), major, minor];
            inputs.extend(words.map(u32::to_le_bytes).as_flattened().iter().chain(&message));
        }
        const LENGTH: usize = 5 * 4 + 32;
        let mut hashes = Wiped::<[u8; 32]>::zeros(inputs.len() / LENGTH);
        let hashed =
            Blake3::keyed(&self.bytes).hash_many(Backend::best(), &inputs, LENGTH, &mut hashes);
        hashed.expect("each input has a digest");

        // From 64 bits, no element is likelier than 1 + 2^-33 times its share.
        const MODULUS: u64 = KoalaBear::MODULUS.to_limbs()[0];
        let mut digests = Wiped::<Digest>::zeros(hashes.len());
        for (element, &word) in
            digests.iter_mut().flatten().zip(hashes.as_flattened().as_chunks().0)
        {
            *element = KoalaBear::new(u64::from_le_bytes(word) % MODULUS).expect("it is reduced");
        }
        digests
    }

    pub fn derive_one(&self, purpose: Purpose, numbers: [u32; 2]) -> Digest {
        self.derive(purpose, None, [numbers].into_iter())[0]
    }
}

/// A list of a fixed length that is zeroed when dropped.
pub struct Wiped<T: Copy + Default>(Box<[T]>);

impl<T: Copy + Default> Wiped<T> {
    pub fn zeros(length: usize) -> Self {
        Self(vec![T::default(); length].into())
    }
}

impl<T: Copy + Default> Drop for Wiped<T> {
    fn drop(&mut self) {
        self.0.fill(T::default());
        zeroize::optimization_barrier(&*self.0);
    }
}

impl<T: Copy + Default> Deref for Wiped<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Copy + Default> DerefMut for Wiped<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// Runs `work`, and then zeroes the stack where the hashes' kernels left their states.
pub fn scrubbed<T>(work: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn below<T>(work: impl FnOnce() -> T) -> T {
        black_box(work())
    }
    let result = below(work);
    zeroize::zeroize_stack::<{ 64 << 10 }>();
    result
}
