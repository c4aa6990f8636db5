//! The fields that proofs are over.

use p3_field::extension::{CubicTrinomialExtensionField, QuinticTrinomialExtensionField};
use p3_field::{ExtensionField, PackedFieldPow2, TwoAdicField};
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use seastack::U256;
use seastack_plonky3::SmallField;

/// Plonky3's `Goldilocks` or `KoalaBear`.
pub trait ProofField: SmallField + TwoAdicField + Sealed {
    /// The name in the catalogue.
    const NAME: &'static str;

    /// The extension for more security than [`SmallField::Extension`] can give.
    type LargeExtension: ExtensionField<Self>;
}

type Siblings<F> = <seastack_plonky3::Mmcs<F> as p3_commit::Mmcs<F>>::MultiProof;

/// Takes apart what [`SmallField`] leaves opaque.
pub trait Sealed: SmallField<Packing: PackedFieldPow2> {
    fn flatten(digests: &[Self::Digest]) -> &[Self];

    fn siblings(pruned: &Siblings<Self>) -> &[Self::Digest];
}

macro_rules! sealed {
    ($($field:ty),*) => {$(
        impl Sealed for $field {
            fn flatten(digests: &[Self::Digest]) -> &[Self] {
                digests.as_flattened()
            }

            fn siblings(pruned: &Siblings<Self>) -> &[Self::Digest] {
                &pruned.sibling_hashes
            }
        }
    )*};
}

sealed!(Goldilocks, KoalaBear);

impl ProofField for Goldilocks {
    const NAME: &'static str = "goldilocks";
    type LargeExtension = CubicTrinomialExtensionField<Self>;
}

impl ProofField for KoalaBear {
    const NAME: &'static str = "koalabear";
    type LargeExtension = QuinticTrinomialExtensionField<Self>;
}

/// The value must have been checked to be an element of the field.
pub(crate) fn element<F: ProofField>(value: U256) -> F {
    F::from_u64(value.to_u64().expect("the value is an element"))
}

/// Whether Plonky3's arithmetic was compiled for vectors, which on x86-64 takes
/// `-Ctarget-cpu=native`. Without them, proving is several times slower.
pub const fn has_vector_arithmetic() -> bool {
    <<KoalaBear as p3_field::Field>::Packing as p3_field::PackedValue>::WIDTH > 1
}
