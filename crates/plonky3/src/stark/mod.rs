//! Whole STARK configurations, in which one hash serves leaves, nodes and the challenger.

mod bound;
mod parameters;
mod pcs;
mod plan;
mod planner;

use core::fmt;

use p3_commit::ExtensionMmcs;
use p3_field::ExtensionField;
use p3_uni_stark::StarkGenericConfig;

pub use self::parameters::Parameters;
pub(crate) use self::pcs::HasPcs;
pub use self::plan::Plan;
pub use self::planner::Planner;

use crate::{Challenger, Digest, Error, Hash, Mmcs, SmallField};

/// A configuration for `p3-uni-stark` and `p3-batch-stark`: FRI over the extension `E`, and circle
/// FRI for Mersenne31. Its proofs are not zero-knowledge.
///
/// ```
/// use p3_keccak_air::KeccakAir;
/// use p3_koala_bear::KoalaBear;
/// use seastack_plonky3::{Config, hash};
///
/// // A table of 2^10 rows, at the default of 100 proven bits.
/// let config: Config<KoalaBear> =
///     Config::plan(hash::POSEIDON2_KOALABEAR_T16_PLONKY3).table(&KeccakAir {}, 10).build()?;
/// assert!(config.parameters().queries > 100);
/// # Ok::<(), seastack_plonky3::Error>(())
/// ```
#[derive(Clone)]
pub struct Config<
    F: SmallField,
    D: Digest<F> = <F as SmallField>::Digest,
    E: ExtensionField<F> = <F as SmallField>::Extension,
> {
    hash: Hash<F, D>,
    parameters: Parameters,
    pcs: F::Pcs<D, E>,
}

impl<F: SmallField, D: Digest<F>, E: ExtensionField<F>> Config<F, D, E> {
    /// Starts to plan a configuration for a level of security.
    pub fn plan(hash: Hash<F, D>) -> Plan<F, D, E> {
        Plan::new(hash)
    }

    /// Uses the parameters as given, and **promises no security**. It is meant for a small verifier
    /// that cannot run the planner, and receives the parameters that a [`Plan`] chose.
    pub fn with_parameters(hash: Hash<F, D>, parameters: Parameters) -> Result<Self, Error> {
        Self::for_heights(hash, parameters, usize::MAX)
    }

    /// Bit `i` of `heights` lets the verifier accept tables of `2^i` rows after the blow-up.
    fn for_heights(
        hash: Hash<F, D>,
        parameters: Parameters,
        heights: usize,
    ) -> Result<Self, Error> {
        parameters.check::<F>()?;
        let mut mmcs = Mmcs::with_hash(hash, 0);
        let fri = parameters.fri(ExtensionMmcs::new(mmcs));
        mmcs.planned_heights = heights;
        Ok(Self { hash, parameters, pcs: F::pcs(mmcs, fri) })
    }

    /// The hash of leaves, nodes and challenger.
    pub fn hash(&self) -> Hash<F, D> {
        self.hash
    }

    /// The FRI and grinding parameters.
    pub fn parameters(&self) -> Parameters {
        self.parameters
    }
}

impl<F: SmallField, D: Digest<F>, E: ExtensionField<F>> StarkGenericConfig for Config<F, D, E> {
    type Pcs = F::Pcs<D, E>;
    type Challenge = E;
    type Challenger = Challenger<F, D>;

    fn pcs(&self) -> &Self::Pcs {
        &self.pcs
    }

    fn initialise_challenger(&self) -> Challenger<F, D> {
        Challenger::new(self.hash)
    }

    fn lookup_proof_of_work_bits(&self) -> usize {
        self.parameters.lookup_grinding
    }

    fn ood_proof_of_work_bits(&self) -> usize {
        self.parameters.point_grinding
    }
}

impl<F: SmallField, D: Digest<F>, E: ExtensionField<F>> fmt::Debug for Config<F, D, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut config = f.debug_struct("Config");
        config.field("hash", &self.hash).field("parameters", &self.parameters).finish()
    }
}
