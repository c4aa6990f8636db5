//! The polynomial commitment that suits each field.

use core::fmt::Debug;

use p3_baby_bear::BabyBear;
use p3_circle::{CircleDomain, CirclePcs};
use p3_commit::{ExtensionMmcs, PolynomialSpace, UnivariateStarkPcs};
use p3_field::coset::TwoAdicMultiplicativeCoset;
use p3_field::extension::ComplexExtendable;
use p3_field::{ExtensionField, Field, TwoAdicField};
use p3_fri::{FriParameters, TwoAdicFriPcs};
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use p3_mersenne_31::Mersenne31;
use p3_symmetric::MerkleCap;
use p3_uni_stark::OpeningShape;

use crate::{Challenger, Dft, Digest, Mmcs, SmallField};

type FriMmcs<F, D, E> = ExtensionMmcs<F, E, Mmcs<F, D>>;

pub trait HasPcs: Field {
    type Domain: PolynomialSpace<Val = Self> + Send + Sync;

    type Pcs<D: Digest<Self>, E: ExtensionField<Self>>: UnivariateStarkPcs<
            E,
            Challenger<Self, D>,
            Domain = Self::Domain,
            Commitment = MerkleCap<Self, D>,
            ProverData: Send + Sync,
            Error: Debug,
            ProverError: Send,
        > + Clone
        + Send
        + Sync
    where
        Self: SmallField;

    const OPENINGS: OpeningShape = OpeningShape::TwoAdic;

    /// The logarithm of FRI's maximum folding arity. Above 8, proofs grow again: wider leaves outweigh
    /// fewer layers.
    const MAX_LOG_ARITY: usize = 3;

    const MIN_LOG_HEIGHT: usize = 1;

    /// The logarithm of a table's maximum height after the blow-up.
    const MAX_LOG_HEIGHT: usize;

    /// `log_height` must be from `MIN_LOG_HEIGHT` to `MAX_LOG_HEIGHT`.
    fn domain(log_height: usize) -> Self::Domain;

    fn pcs<D: Digest<Self>, E: ExtensionField<Self>>(
        mmcs: Mmcs<Self, D>,
        fri: FriParameters<FriMmcs<Self, D, E>>,
    ) -> Self::Pcs<D, E>
    where
        Self: SmallField;
}

macro_rules! two_adic {
    ($($field:ty),*) => {$(
        impl HasPcs for $field {
            type Domain = TwoAdicMultiplicativeCoset<Self>;

            type Pcs<D: Digest<Self>, E: ExtensionField<Self>> =
                TwoAdicFriPcs<Self, Dft<Self>, Mmcs<Self, D>, FriMmcs<Self, D, E>>;

            const MAX_LOG_HEIGHT: usize = Self::TWO_ADICITY;

            fn domain(log_height: usize) -> Self::Domain {
                let one = <Self as p3_field::PrimeCharacteristicRing>::ONE;
                TwoAdicMultiplicativeCoset::new(one, log_height).expect("the height is in bounds")
            }

            fn pcs<D: Digest<Self>, E: ExtensionField<Self>>(
                mmcs: Mmcs<Self, D>,
                fri: FriParameters<FriMmcs<Self, D, E>>,
            ) -> Self::Pcs<D, E> {
                TwoAdicFriPcs::new(Dft::default(), mmcs, fri)
            }
        }
    )*};
}

two_adic!(KoalaBear, BabyBear, Goldilocks);

impl HasPcs for Mersenne31 {
    type Domain = CircleDomain<Self>;

    type Pcs<D: Digest<Self>, E: ExtensionField<Self>> =
        CirclePcs<Self, Mmcs<Self, D>, FriMmcs<Self, D, E>>;

    const OPENINGS: OpeningShape = OpeningShape::Circle;
    const MAX_LOG_ARITY: usize = 1;
    const MIN_LOG_HEIGHT: usize = 2;
    const MAX_LOG_HEIGHT: usize = Self::CIRCLE_TWO_ADICITY - 1;

    fn domain(log_height: usize) -> Self::Domain {
        CircleDomain::standard(log_height)
    }

    fn pcs<D: Digest<Self>, E: ExtensionField<Self>>(
        mmcs: Mmcs<Self, D>,
        fri: FriParameters<FriMmcs<Self, D, E>>,
    ) -> Self::Pcs<D, E> {
        CirclePcs::new(mmcs, fri)
    }
}
