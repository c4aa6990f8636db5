//! The numbers that prover and verifier must agree on, the security that they prove, and how they are chosen.

pub(crate) mod bound;
mod planner;
mod shape;

use std::ops::RangeInclusive;

pub(crate) use self::planner::Goal;
pub(crate) use self::shape::{BLOCK, LINE_VARIABLES, Shape, Size, TILE};
use crate::Result;
use crate::error::{ensure, error};
use crate::transcript::take;

const MAGIC: &str = "seastack-binary";
const VERSION: u32 = 1;

// A verifier's work grows with these, and no useful proof needs more.
const MAX_LEVELS: usize = 8;
pub(crate) const MAX_GRINDING: usize = 24;
pub(crate) const MAX_LOG_BLOWUP: usize = 4;
pub(crate) const MAX_QUERIES: usize = 512;
const MAX_SAMPLES: usize = 2;

/// One codeword of a proof.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Level {
    /// The variables that a leaf spans, and that are folded before it is queried.
    pub fold: usize,
    /// The logarithm of the code's inverse rate.
    pub log_blowup: usize,
    /// The values at random points that single out one polynomial. The first level has none.
    pub samples: usize,
    pub queries: usize,
    /// Bits of proof of work before each variable is folded.
    pub fold_grinding: usize,
    pub query_grinding: usize,
}

impl Level {
    fn numbers(&mut self) -> [&mut usize; 6] {
        let Self { fold, log_blowup, samples, queries, fold_grinding, query_grinding } = self;
        [fold, log_blowup, samples, queries, fold_grinding, query_grinding]
    }
}

/// The prover's choices. They only tell the verifier what to check, and it works out their security.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Parameters {
    /// Bits of proof of work before the first challenges.
    pub grinding: usize,
    pub levels: Vec<Level>,
}

impl Parameters {
    /// The start of a proof. `docs/formats.md` defines it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let levels = self.levels.iter().flat_map(|&(mut level)| level.numbers().map(|it| *it));
        let numbers = [self.grinding, self.levels.len()].into_iter().chain(levels);
        let numbers = numbers.flat_map(|number| (number as u16).to_le_bytes());
        MAGIC.bytes().chain(VERSION.to_le_bytes()).chain(numbers).collect()
    }

    /// Takes what [`to_bytes`](Self::to_bytes) wrote off the front of `file`.
    pub fn read(file: &mut &[u8]) -> Result<Self> {
        let rest = file.strip_prefix(MAGIC.as_bytes());
        *file = rest.ok_or_else(|| error!(InvalidInput, "not a proof over binary fields"))?;
        let version = read_number(file, 4)?;
        ensure!(
            version == VERSION as usize,
            InvalidInput,
            "the binary proof has format version {version}, and this release reads version {VERSION}"
        );
        let mut read = |what: &str, range: RangeInclusive<usize>| {
            let (found, least, most) = (read_number(file, 2)?, range.start(), range.end());
            ensure!(
                range.contains(&found),
                InvalidProof,
                "{what} is {found}, not from {least} to {most}"
            );
            Ok(found)
        };
        let grinding = read("the number of bits to grind", 0..=MAX_GRINDING)?;
        let count = read("the number of levels", 1..=MAX_LEVELS)?;
        let level = |index| {
            let (folds, blowups, samples) = match index {
                0 => (LINE_VARIABLES..=LINE_VARIABLES + 2, 1..=MAX_LOG_BLOWUP, 0..=0),
                _ => (2..=5, 1..=12, 1..=MAX_SAMPLES),
            };
            Ok(Level {
                fold: read("a fold", folds)?,
                log_blowup: read("a blow-up's logarithm", blowups)?,
                samples: read("the number of samples", samples)?,
                queries: read("the number of queries", 1..=MAX_QUERIES)?,
                fold_grinding: read("the number of bits to grind", 0..=MAX_GRINDING)?,
                query_grinding: read("the number of bits to grind", 0..=MAX_GRINDING)?,
            })
        };
        Ok(Self { grinding, levels: (0..count).map(level).collect::<Result<_>>()? })
    }
}

fn read_number(file: &mut &[u8], bytes: usize) -> Result<usize> {
    Ok(take(file, bytes)?.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)))
}
