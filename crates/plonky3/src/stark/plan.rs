//! The public face of the planner, which ends in a configuration.

use core::marker::PhantomData;
use core::ops::RangeInclusive;

use p3_air::Air;
use p3_air::symbolic::SymbolicExpressionExt;
use p3_field::{Algebra, ExtensionField};
use p3_lookup::InteractionSymbolicBuilder;

use super::{Config, Parameters, Planner};
use crate::{Digest, Error, Hash, SmallField};

/// The tables that a [`Config`] is for, and the security that it must prove for them.
///
/// The bound is the error of the protocol's weakest round, in the better of the unique and the list
/// decoding regimes, with the lookups and with the openings of all tables together. It is capped at half
/// the digest's size, and is never above Plonky3's own estimate. The same plan always gives the same
/// parameters.
#[derive(Clone, Debug)]
#[must_use]
pub struct Plan<F: SmallField, D: Digest<F>, E> {
    hash: Hash<F, D>,
    planner: Planner<F>,
    extension: PhantomData<E>,
}

impl<F: SmallField, D: Digest<F>, E: ExtensionField<F>> Plan<F, D, E> {
    pub(super) fn new(hash: Hash<F, D>) -> Self {
        Self { hash, planner: Planner::new(hash, E::DIMENSION), extension: PhantomData }
    }

    /// Adds a table of `2^log_height` rows.
    ///
    /// Security depends on the height, which the prover states in the proof. So the resulting
    /// verifier rejects any height that no table was planned with.
    pub fn table<A>(self, air: &A, log_height: usize) -> Self
    where
        A: Air<InteractionSymbolicBuilder<F, E>>,
        SymbolicExpressionExt<F, E>: Algebra<E>,
    {
        self.table_within(air, log_height..=log_height)
    }

    /// Adds a table whose height's logarithm may be anywhere in `log_heights`.
    pub fn table_within<A>(mut self, air: &A, log_heights: RangeInclusive<usize>) -> Self
    where
        A: Air<InteractionSymbolicBuilder<F, E>>,
        SymbolicExpressionExt<F, E>: Algebra<E>,
    {
        self.planner.add_table::<E, A>(air, log_heights);
        self
    }

    /// Promises that the tables are proved together, and that the caller checks a proof's
    /// `degree_bits` against each table's planned heights.
    ///
    /// Otherwise a prover could give every table the smallest planned height, and the plan must be
    /// secure for that too. With a very short table, this takes more queries or is impossible.
    pub fn heights_checked_by_caller(mut self) -> Self {
        self.planner.heights_are_checked = true;
        self
    }

    /// The proven bits of security to reach. The default is 100.
    pub fn security(mut self, bits: usize) -> Self {
        self.planner.bits = bits;
        self
    }

    /// Sets the blow-up's logarithm. A larger one gives smaller proofs but a slower prover. The
    /// default is the smallest that the constraints' degree allows.
    pub fn log_blowup(mut self, log_blowup: usize) -> Self {
        self.planner.log_blowup = Some(log_blowup);
        self
    }

    /// Sets the most bits of proof of work before any one challenge, up to 24. The default is 16.
    pub fn max_grinding(mut self, bits: usize) -> Self {
        self.planner.max_grinding = bits;
        self
    }

    /// The configuration with the fewest queries that reach the security, and then the least proof
    /// of work.
    pub fn build(&self) -> Result<Config<F, D, E>, Error> {
        let parameters = self.planner.parameters()?;
        Config::for_heights(self.hash, parameters, self.planner.heights() << parameters.log_blowup)
    }

    /// The bits of security that these parameters prove for the tables.
    pub fn proven_bits(&self, parameters: Parameters) -> Result<usize, Error> {
        self.planner.proven_bits(parameters)
    }
}
