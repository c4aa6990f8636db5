//! What list decoding costs the lookups, which `p3-security` leaves out.
//!
//! Beyond the unique decoding radius a commitment is close to a list of traces. The lookups' challenges
//! come before anything singles one out, so a prover has a try with each.

use alloc::vec::Vec;

use p3_security::fri::FriRegime;
use p3_security::proximity::list_size_ldr_m;
use p3_security::{ErrorBits, InstanceShape, LowDegreeTest, SecurityTerm, StarkAirParams};

/// FRI, whose error at each radius is at least that of the lookups over its whole list. So the choice of
/// a radius weighs both. That error has FRI's label, whichever of the two it is.
pub(super) struct WithLookups(pub FriRegime, pub Option<SecurityTerm>);

impl WithLookups {
    fn charge(&self, (m, error): (usize, ErrorBits)) -> (usize, ErrorBits) {
        let Some(lookups) = self.1 else { return (m, error) };
        let tries = ErrorBits::from_prob(1.0 / list_size_ldr_m(self.log_blowup(), m));
        let bits = (lookups.bits.bits() - tries.bits()).max(0.0);
        (m, ErrorBits::from_log2(bits.min(error.bits())))
    }
}

impl LowDegreeTest for WithLookups {
    fn log_blowup(&self) -> usize {
        self.0.log_blowup
    }

    fn proven_error_udr(&self, air: &StarkAirParams, shape: &InstanceShape) -> ErrorBits {
        self.0.proven_error_udr(air, shape)
    }

    fn best_ldr(&self, air: &StarkAirParams, shape: &InstanceShape) -> Option<(usize, ErrorBits)> {
        self.0.best_ldr(air, shape).map(|radius| self.charge(radius))
    }

    fn ldr_candidates(
        &self,
        air: &StarkAirParams,
        shape: &InstanceShape,
    ) -> Vec<(usize, ErrorBits)> {
        self.0.ldr_candidates(air, shape).into_iter().map(|radius| self.charge(radius)).collect()
    }

    fn conjectured_error(&self, shape: &InstanceShape) -> ErrorBits {
        self.0.conjectured_error(shape)
    }
}
