//! What the files of proofs and of keys have in common. `docs/formats.md` defines them.

use alloc::vec::Vec;

use p3_koala_bear::KoalaBear;
use seastack_plonky3::Parameters;

use crate::Result;
use crate::error::{ensure, error};

/// A verifier's work grows with these, and no useful proof needs more.
pub const MAX_LOG_BLOWUP: usize = 4;
pub const MAX_QUERIES: usize = 512;

pub(crate) fn numbers(parameters: &mut Parameters) -> [&mut usize; 8] {
    [
        &mut parameters.log_blowup,
        &mut parameters.queries,
        &mut parameters.max_log_arity,
        &mut parameters.lookup_grinding,
        &mut parameters.point_grinding,
        &mut parameters.batch_grinding,
        &mut parameters.fold_grinding,
        &mut parameters.query_grinding,
    ]
}

/// Appends each number in two bytes.
pub fn write_parameters(mut parameters: Parameters, file: &mut Vec<u8>) {
    file.extend(numbers(&mut parameters).into_iter().flat_map(|it| (*it as u16).to_le_bytes()));
}

/// Takes what [`write_parameters`] wrote off the front of `file`.
pub fn read_parameters(file: &mut &[u8]) -> Result<Parameters> {
    let mut parameters = Parameters::new(0, 0);
    for setting in numbers(&mut parameters) {
        *setting = read_number(file, 2)?;
    }
    let Parameters { log_blowup, queries, .. } = parameters;
    ensure!(log_blowup <= MAX_LOG_BLOWUP, InvalidProof, "a blow-up of 2^{log_blowup} is too large");
    ensure!(queries <= MAX_QUERIES, InvalidProof, "{queries} queries are too many");
    // Within those two limits, the other fields take the same parameters.
    parameters.check::<KoalaBear>().map_err(|cause| error!(InvalidProof, "{cause}"))?;
    Ok(parameters)
}

/// Takes so many bytes off the front of `file`.
pub fn read_bytes<'a>(file: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
    file.split_off(..count).ok_or_else(|| error!(InvalidProof, "the file is truncated"))
}

/// Takes a little-endian number of up to four bytes off the front of `file`.
pub fn read_number(file: &mut &[u8], bytes: usize) -> Result<usize> {
    Ok(read_bytes(file, bytes)?.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)))
}
