//! Hashes with a user's own round constants.

use alloc::vec::Vec;
use alloc::{format, string::String};

use seastack_core::catalogue::Algebraic;
use seastack_core::field::{Field, stored_bytes};
use seastack_core::{Blake3, U256};

use crate::Error;
use crate::intern::intern;

/// Its name ends with a digest of the constants, because a name must stand for one function.
pub fn with_round_constants<F: Field>(
    hash: &Algebraic<F>,
    constants: &[F],
) -> Result<&'static Algebraic<F>, Error> {
    let count = hash.permutation.round_constant_count().ok_or(Error::FixedConstants(hash.name))?;
    Error::check_count("round constants", constants.len(), count)?;
    let key =
        Blake3::keyed(&Blake3::PLAIN.hash(hash.name.as_bytes())).hash(stored_bytes(constants));
    let own = intern(key, || {
        let mut own = hash.outline().over(hash.permutation.with_round_constants(constants)?);
        let digits: String = key[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        own.name = format!("{}-with-{digits}", hash.name).leak();
        Some(own)
    });
    own.as_ref().ok_or(Error::FixedConstants(hash.name))
}

/// `None` if one is not below p.
pub fn elements<F: Field>(values: &[U256]) -> Option<Vec<F>> {
    values.iter().map(|&it| F::from_uint(it)).collect()
}
