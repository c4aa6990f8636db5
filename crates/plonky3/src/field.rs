//! Zero-copy conversion between Plonky3's small fields and the same fields in `seastack-core`.
#![allow(unsafe_code)]

use alloc::borrow::Cow;
use core::slice;

use p3_baby_bear::BabyBear;
use p3_field::PrimeField64;
#[cfg(line = "0.8")]
use p3_field::extension::BinomialExtensionField;
#[cfg(since = "0.4")]
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
#[cfg(since = "0.4")]
use p3_mersenne_31::Mersenne31;
use seastack_core::catalogue::Algebraic;
use seastack_core::field as core_field;

use crate::Digest;
use crate::line::UniformSampling;
#[cfg(line = "0.8")]
use crate::stark::HasPcs;

/// Only the line that has a `Config` needs a polynomial commitment.
#[cfg(not(line = "0.8"))]
use core::marker::Copy as HasPcs;

/// Plonky3's `KoalaBear`, `BabyBear`, `Mersenne31` or `Goldilocks`.
pub trait SmallField: PrimeField64 + UniformSampling + HasCoreField + Catalogued + HasPcs {
    /// The usual digest of a permutation: as many elements as fill 32 bytes.
    type Digest: Digest<Self>;

    /// The smallest extension over which a STARK reaches 100 bits of security.
    #[cfg(line = "0.8")]
    type Extension: p3_field::ExtensionField<Self>;
}

/// The catalogue's hashes over one field, so that a lookup does not link those of other fields.
pub trait Catalogued: HasCoreField {
    /// One slot for each hash in the catalogue, which is `None` if the hash is over another field.
    const HASHES: &[Option<&Algebraic<Self::Core>>];
}

/// A Plonky3 field whose elements have the same representation as a `seastack-core` field.
///
/// # Safety
///
/// Both types must be transparent wrappers of one unsigned integer type, and a reduced element
/// must have the same bits in both.
pub unsafe trait HasCoreField: Copy + Send + Sync + 'static {
    type Core: core_field::Field;

    /// The logarithm of the modulus, in thousandths of a bit.
    const MILLIBITS: usize;

    /// The same element, fully reduced as `seastack-core` requires.
    fn reduced(self) -> Self {
        self
    }

    /// Whether every element is known to be fully reduced.
    fn all_reduced(_: &[Self]) -> bool {
        true
    }

    fn to_core(self) -> Self::Core {
        Self::as_core_mut(&mut [self])[0]
    }

    fn from_core(element: Self::Core) -> Self {
        // SAFETY: the trait's contract. The core's elements are always reduced.
        unsafe { core::mem::transmute_copy(&element) }
    }

    /// Copies the elements only if one of them needs reducing.
    fn to_core_slice(elements: &[Self]) -> Cow<'_, [Self::Core]> {
        if !Self::all_reduced(elements) {
            return elements.iter().map(|element| element.to_core()).collect();
        }
        Cow::Borrowed(Self::as_residues(elements))
    }

    /// Casts the slice without reducing it, for the transform and the prover, which take any residues of Goldilocks.
    fn as_residues(elements: &[Self]) -> &[Self::Core] {
        // SAFETY: the trait's contract.
        unsafe { slice::from_raw_parts(elements.as_ptr().cast(), elements.len()) }
    }

    /// As [`as_residues`](Self::as_residues).
    fn as_residues_mut(elements: &mut [Self]) -> &mut [Self::Core] {
        const { assert!(size_of::<Self>() == size_of::<Self::Core>()) };
        // SAFETY: the trait's contract. Whatever the core writes back is reduced, and so valid.
        unsafe { slice::from_raw_parts_mut(elements.as_mut_ptr().cast(), elements.len()) }
    }

    /// Reduces the elements in place, and casts the slice.
    fn as_core_mut(elements: &mut [Self]) -> &mut [Self::Core] {
        if !Self::all_reduced(elements) {
            elements.iter_mut().for_each(|element| *element = element.reduced());
        }
        Self::as_residues_mut(elements)
    }
}

// SAFETY: both hold `x * 2^32 mod p` in a transparent `u32`.
unsafe impl HasCoreField for KoalaBear {
    type Core = core_field::KoalaBear;
    const MILLIBITS: usize = 30_989;
}

// SAFETY: as for KoalaBear.
unsafe impl HasCoreField for BabyBear {
    type Core = core_field::BabyBear;
    const MILLIBITS: usize = 30_907;
}

// SAFETY: both hold the value in a transparent `u32`. Plonky3 may also hold zero as p.
#[cfg(since = "0.4")]
unsafe impl HasCoreField for Mersenne31 {
    type Core = core_field::Mersenne31;
    const MILLIBITS: usize = 31_000;

    #[inline]
    fn reduced(self) -> Self {
        // SAFETY: a canonical value is valid.
        unsafe { core::mem::transmute(self.as_canonical_u64() as u32) }
    }

    #[inline]
    fn all_reduced(elements: &[Self]) -> bool {
        // SAFETY: see above.
        let words: &[u32] =
            unsafe { slice::from_raw_parts(elements.as_ptr().cast(), elements.len()) };
        // Adding 1 sets the top bit only for the value p.
        words.iter().fold(0, |bits, word| bits | word.wrapping_add(1)) >> 31 == 0
    }
}

// SAFETY: both hold the value in a transparent `u64`. Plonky3 may hold any residue.
#[cfg(since = "0.4")]
unsafe impl HasCoreField for Goldilocks {
    type Core = core_field::Goldilocks;
    const MILLIBITS: usize = 64_000;

    #[inline]
    fn reduced(self) -> Self {
        // SAFETY: a canonical value is valid.
        unsafe { core::mem::transmute(self.as_canonical_u64()) }
    }

    #[inline]
    fn all_reduced(elements: &[Self]) -> bool {
        // SAFETY: see above.
        let words: &[u64] =
            unsafe { slice::from_raw_parts(elements.as_ptr().cast(), elements.len()) };
        // Subtracting p clears a set top bit exactly when the value is at least p. This vectorises
        // on every instruction set, whereas a 64-bit comparison does not.
        let wrapped = |word: u64| word & !word.wrapping_sub(Self::ORDER_U64);
        words.iter().fold(0, |bits, &word| bits | wrapped(word)) >> 63 == 0
    }
}

// Plonky3 does not promise how it stores an element, so a release that changes that must not compile.
// SP1's fork has no constants to check, and so is pinned to one version.
// SAFETY: any bits are a valid integer.
#[cfg(since = "0.4")]
const _: () = unsafe {
    use core::mem::transmute;
    use p3_field::PrimeCharacteristicRing;
    assert!(transmute::<KoalaBear, u32>(KoalaBear::TWO) as u64 == (2 << 32) % KoalaBear::ORDER_U64);
    assert!(transmute::<BabyBear, u32>(BabyBear::TWO) as u64 == (2 << 32) % BabyBear::ORDER_U64);
    assert!(transmute::<Mersenne31, u32>(Mersenne31::TWO) == 2);
    assert!(transmute::<Goldilocks, u64>(Goldilocks::TWO) == 2);
};

impl SmallField for KoalaBear {
    type Digest = [Self; 8];
    #[cfg(line = "0.8")]
    type Extension = BinomialExtensionField<Self, 4>;
}

impl SmallField for BabyBear {
    type Digest = [Self; 8];
    #[cfg(line = "0.8")]
    type Extension = BinomialExtensionField<Self, 4>;
}

#[cfg(since = "0.4")]
impl SmallField for Mersenne31 {
    type Digest = [Self; 8];
    #[cfg(line = "0.8")]
    type Extension = p3_mersenne_31::QM31;
}

#[cfg(since = "0.4")]
impl SmallField for Goldilocks {
    type Digest = [Self; 4];
    #[cfg(line = "0.8")]
    type Extension = BinomialExtensionField<Self, 2>;
}
