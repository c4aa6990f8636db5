//! The STARK configuration of this crate's proofs.

use p3_challenger::CanObserve;
use p3_commit::ExtensionMmcs;
use p3_dft::Radix2DitParallel;
use p3_field::ExtensionField;
use p3_fri::{FriParameters, TwoAdicFriPcs};
use p3_uni_stark::StarkGenericConfig;
use seastack_plonky3::Parameters;

use super::erased::{self, Challenger, Mmcs};
use super::header::numbers;
use crate::ProofField;

type Fri<F, E> = TwoAdicFriPcs<F, Radix2DitParallel<F>, Mmcs<F>, ExtensionMmcs<F, E, Mmcs<F>>>;

/// The configuration of a [`Key`](super::Key), over the extension `E`.
///
/// It differs from `seastack_plonky3::Config` in three ways. The type of its digests is chosen at run
/// time. Its transcript starts with its parameters. And with a hash of bytes, a challenge always takes the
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
    pub(super) fn new(hash: erased::Hash<F>, mut parameters: Parameters, name: &str) -> Self {
        let mmcs = Mmcs::new(hash);
        let fri = parameters.fri(ExtensionMmcs::new(mmcs));
        let settings = numbers(&mut parameters).map(|number| *number);
        let opening = settings.into_iter().chain([name.len()]).chain(name.bytes().map(usize::from));
        let opening = opening.map(F::from_usize).collect();
        Self {
            parameters,
            hash,
            pcs: TwoAdicFriPcs::new(Radix2DitParallel::default(), mmcs, fri),
            opening,
        }
    }

    /// What the transcript starts with.
    pub(crate) fn opening(&self) -> &[F] {
        &self.opening
    }

    pub(crate) fn mmcs(&self) -> Mmcs<F> {
        Mmcs::new(self.hash)
    }

    pub(crate) fn fri(&self) -> FriParameters<ExtensionMmcs<F, E, Mmcs<F>>> {
        self.parameters.fri(ExtensionMmcs::new(self.mmcs()))
    }

    pub(super) fn parameters(&self) -> Parameters {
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
