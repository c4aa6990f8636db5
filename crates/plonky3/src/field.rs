//! Plonky3's small fields, seen as the core's without a copy.
#![allow(unsafe_code)]

use alloc::borrow::Cow;
use core::slice;

use p3_baby_bear::BabyBear;
use p3_field::extension::BinomialExtensionField;
use p3_field::{ExtensionField, PrimeField32, PrimeField64, UniformSamplingField};
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use p3_mersenne_31::{Mersenne31, QM31};
use seastack_core::field as core_field;

use crate::Digest;
use crate::hash::Catalogued;
use crate::stark::HasPcs;

/// Plonky3's `KoalaBear`, `BabyBear`, `Mersenne31` or `Goldilocks`.
pub trait SmallField: PrimeField64 + UniformSamplingField + Twinned + Catalogued + HasPcs {
    /// The usual digest of a permutation: the elements of 32 bytes.
    type Digest: Digest<Self>;

    /// The smallest extension over which a STARK reaches 100 bits of security.
    type Extension: ExtensionField<Self>;
}

/// A field whose elements are stored as those of one in the core are.
///
/// # Safety
///
/// Both types must be transparent wrappers of one unsigned integer type, and a reduced element
/// must have the same bits in both.
pub unsafe trait Twinned: Copy + Send + Sync + 'static {
    type Twin: core_field::Field;

    /// The logarithm of the modulus, in thousandths of a bit.
    const MILLIBITS: usize;

    /// The same element, in the one form that the core knows.
    fn reduced(self) -> Self {
        self
    }

    /// Whether every element is surely in that form.
    fn all_reduced(_: &[Self]) -> bool {
        true
    }

    fn twin(self) -> Self::Twin {
        Self::as_twins(&mut [self])[0]
    }

    fn from_twin(twin: Self::Twin) -> Self {
        // SAFETY: the trait's contract. The core's elements are always reduced.
        unsafe { core::mem::transmute_copy(&twin) }
    }

    /// Copies the elements only if one of them needs reducing.
    fn twins(elements: &[Self]) -> Cow<'_, [Self::Twin]> {
        if !Self::all_reduced(elements) {
            return elements.iter().map(|element| element.twin()).collect();
        }
        // SAFETY: the trait's contract.
        Cow::Borrowed(unsafe { slice::from_raw_parts(elements.as_ptr().cast(), elements.len()) })
    }

    /// Reduces the elements where they lie.
    fn as_twins(elements: &mut [Self]) -> &mut [Self::Twin] {
        const { assert!(size_of::<Self>() == size_of::<Self::Twin>()) };
        if !Self::all_reduced(elements) {
            elements.iter_mut().for_each(|element| *element = element.reduced());
        }
        // SAFETY: the trait's contract. Whatever the core writes back is reduced, and so valid.
        unsafe { slice::from_raw_parts_mut(elements.as_mut_ptr().cast(), elements.len()) }
    }
}

// SAFETY: both hold `x * 2^32 mod p` in a transparent `u32`.
unsafe impl Twinned for KoalaBear {
    type Twin = core_field::KoalaBear;
    const MILLIBITS: usize = 30_989;
}

// SAFETY: as for KoalaBear.
unsafe impl Twinned for BabyBear {
    type Twin = core_field::BabyBear;
    const MILLIBITS: usize = 30_907;
}

// SAFETY: both hold the value in a transparent `u32`. Plonky3 may also hold zero as p.
unsafe impl Twinned for Mersenne31 {
    type Twin = core_field::Mersenne31;
    const MILLIBITS: usize = 31_000;

    #[inline]
    fn reduced(self) -> Self {
        // SAFETY: a canonical value is valid.
        unsafe { core::mem::transmute(self.as_canonical_u32()) }
    }

    #[inline]
    fn all_reduced(elements: &[Self]) -> bool {
        // SAFETY: see above.
        let words: &[u32] =
            unsafe { slice::from_raw_parts(elements.as_ptr().cast(), elements.len()) };
        // Only p carries into the top bit.
        words.iter().fold(0, |bits, word| bits | word.wrapping_add(1)) >> 31 == 0
    }
}

// SAFETY: both hold the value in a transparent `u64`. Plonky3 may hold any residue.
unsafe impl Twinned for Goldilocks {
    type Twin = core_field::Goldilocks;
    const MILLIBITS: usize = 64_000;

    #[inline]
    fn reduced(self) -> Self {
        Self::new(self.as_canonical_u64())
    }

    #[inline]
    fn all_reduced(elements: &[Self]) -> bool {
        // SAFETY: see above.
        let words: &[u64] =
            unsafe { slice::from_raw_parts(elements.as_ptr().cast(), elements.len()) };
        // From p up, adding 2^64 - p wraps and clears the top bit. Any vectors can test that, though
        // not all can compare longs.
        let wrapped = |word: u64| word & !word.wrapping_sub(Self::ORDER_U64);
        words.iter().fold(0, |bits, &word| bits | wrapped(word)) >> 63 == 0
    }
}

// Plonky3 does not promise how it stores an element, so a release that changes that must not compile.
// SAFETY: any bits are a valid integer.
const _: () = unsafe {
    use core::mem::transmute;
    assert!(
        transmute::<KoalaBear, u32>(KoalaBear::new(3)) as u64 == (3 << 32) % KoalaBear::ORDER_U64
    );
    assert!(transmute::<BabyBear, u32>(BabyBear::new(3)) as u64 == (3 << 32) % BabyBear::ORDER_U64);
    assert!(transmute::<Mersenne31, u32>(Mersenne31::new(3)) == 3);
    assert!(transmute::<Goldilocks, u64>(Goldilocks::new(3)) == 3);
};

impl SmallField for KoalaBear {
    type Digest = [Self; 8];
    type Extension = BinomialExtensionField<Self, 4>;
}

impl SmallField for BabyBear {
    type Digest = [Self; 8];
    type Extension = BinomialExtensionField<Self, 4>;
}

impl SmallField for Mersenne31 {
    type Digest = [Self; 8];
    type Extension = QM31;
}

impl SmallField for Goldilocks {
    type Digest = [Self; 4];
    type Extension = BinomialExtensionField<Self, 2>;
}
