//! The STARK configuration of this crate's proofs.

use alloc::vec::Vec;

use p3_challenger::CanObserve;
use p3_commit::ExtensionMmcs;
use p3_field::ExtensionField;
use p3_fri::TwoAdicFriPcs;
use p3_uni_stark::StarkGenericConfig;
use seastack_core::Backend;
use seastack_plonky3::{Dft, Parameters};

use crate::ProofField;
use crate::erased::{self, Challenger, Mmcs};

type Fri<F, E> = TwoAdicFriPcs<F, Dft<F>, Mmcs<F>, ExtensionMmcs<F, E, Mmcs<F>>>;

/// The configuration of a [`VerifyingKey`](crate::VerifyingKey), over the extension `E`.
///
/// It differs from `seastack_plonky3::Config` in three ways. The type of its digests is chosen at run
/// time. Its transcript starts with a digest of the key. And with a hash of bytes, a challenge always takes the
/// same number of them.
#[derive(Clone)]
pub struct Config<F: ProofField, E: ExtensionField<F>> {
    parameters: Parameters,
    hash: erased::Hash<F>,
    pcs: Fri<F, E>,
    opening: Vec<F>,
}

impl<F: ProofField, E: ExtensionField<F>> Config<F, E> {
    /// The parameters must have passed a plan's checks.
    pub(crate) fn new(hash: erased::Hash<F>, parameters: Parameters, opening: Vec<F>) -> Self {
        let (mmcs, dft) = (Mmcs::new(hash), Dft::default().with_backend(erased::backend(hash)));
        let pcs = TwoAdicFriPcs::new(dft, mmcs, parameters.fri(ExtensionMmcs::new(mmcs)));
        Self { parameters, hash, pcs, opening }
    }

    /// What the transcript starts with.
    #[doc(hidden)]
    pub fn opening(&self) -> &[F] {
        &self.opening
    }

    pub(crate) fn backend(&self) -> Backend {
        erased::backend(self.hash)
    }
}

#[cfg(feature = "prove")]
impl<F: ProofField, E: ExtensionField<F>> Config<F, E> {
    pub(crate) fn mmcs(&self) -> Mmcs<F> {
        Mmcs::new(self.hash)
    }

    pub(crate) fn fri(&self) -> p3_fri::FriParameters<ExtensionMmcs<F, E, Mmcs<F>>> {
        self.parameters.fri(ExtensionMmcs::new(self.mmcs()))
    }

    pub(crate) fn parameters(&self) -> Parameters {
        self.parameters
    }
}

impl<F: ProofField, E: ExtensionField<F>> StarkGenericConfig for Config<F, E> {
    type Pcs = Fri<F, E>;
    type Challenge = E;
    type Challenger = Challenger<F>;

    fn pcs(&self) -> &Self::Pcs {
        &self.pcs
    }

    fn initialise_challenger(&self) -> Challenger<F> {
        let mut challenger = Challenger::new(self.hash);
        challenger.observe_slice(&self.opening);
        challenger
    }

    fn lookup_proof_of_work_bits(&self) -> usize {
        self.parameters.lookup_grinding
    }

    fn ood_proof_of_work_bits(&self) -> usize {
        self.parameters.point_grinding
    }
}
