//! The start of a proof file. `docs/formats.md` defines it.

use seastack::Result;
use seastack::internal::{ensure, error};
use seastack_plonky3::Parameters;

const MAGIC: &[u8] = b"seastack-stark";
const VERSION: u32 = 1;

/// A verifier's work grows with these, and no useful proof needs more.
pub(crate) const MAX_LOG_BLOWUP: usize = 4;
pub(crate) const MAX_QUERIES: usize = 512;
pub(crate) const MAX_LEVELS: usize = 8;

/// The provers' choices. They only tell the verifier what to check, and it works out their security.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub extension_degree: usize,
    /// Of the statement's own proof, and then of each proof that verified the one before.
    pub levels: Vec<Parameters>,
}

pub(super) fn numbers(parameters: &mut Parameters) -> [&mut usize; 8] {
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

impl Header {
    pub fn to_bytes(&self) -> Vec<u8> {
        let levels = self.levels.iter().flat_map(|&(mut level)| numbers(&mut level).map(|it| *it));
        let numbers = [self.extension_degree, self.levels.len()].into_iter().chain(levels);
        let numbers: Vec<u8> = numbers.flat_map(|number| (number as u16).to_le_bytes()).collect();
        [MAGIC, &VERSION.to_le_bytes(), &numbers].concat()
    }

    /// Returns the rest of the file too.
    pub fn read(file: &[u8]) -> Result<(Self, &[u8])> {
        ensure!(
            !file.is_empty(),
            InvalidInput,
            "not a proof from `seastack prove`: the file is empty"
        );
        let rest = file.strip_prefix(MAGIC);
        let mut rest =
            rest.ok_or_else(|| error!(InvalidInput, "not a proof from `seastack prove`"))?;
        let mut number = |bytes: usize| {
            let bytes = rest
                .split_off(..bytes)
                .ok_or_else(|| error!(InvalidProof, "the file is truncated"))?;
            Result::<usize>::Ok(
                bytes.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)),
            )
        };
        let version = number(4)?;
        ensure!(
            version == VERSION as usize,
            InvalidInput,
            "the proof has format version {version}, and this release reads only version {VERSION}"
        );

        let (extension_degree, count) = (number(2)?, number(2)?);
        ensure!(
            (1..=MAX_LEVELS).contains(&count),
            InvalidProof,
            "it has {count} levels, not 1 to {MAX_LEVELS}"
        );
        let mut levels = vec![Parameters::new(0, 0); count];
        for level in &mut levels {
            for setting in numbers(level) {
                *setting = number(2)?;
            }
            let Parameters { log_blowup, queries, .. } = *level;
            ensure!(
                log_blowup <= MAX_LOG_BLOWUP,
                InvalidProof,
                "a blow-up of 2^{log_blowup} is too large"
            );
            ensure!(queries <= MAX_QUERIES, InvalidProof, "{queries} queries are too many");
        }
        Ok((Self { extension_degree, levels }, rest))
    }
}
