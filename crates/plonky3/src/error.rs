use alloc::string::String;

/// Why an opening, a shape or a configuration was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum Error {
    #[error("this build has no hash named {0:?} with this field and type of digest")]
    UnknownName(String),

    #[error(
        "the {0} computes no hash of the catalogue: its matrices, rounds, rate or padding are its \
         own, or its family's Cargo feature is off"
    )]
    UnknownFunction(&'static str),

    #[error("the round constants of {0} cannot be replaced")]
    FixedConstants(&'static str),

    #[error("{hash} has no permutation of width {width}")]
    NoPermutation { hash: &'static str, width: usize },

    #[error("there is no matrix with any rows")]
    NoRows,

    #[error(
        "matrix {matrix} has {height} rows, which is not the greatest height, {tallest}, halved \
         some number of times, rounding up"
    )]
    Height { matrix: usize, height: usize, tallest: usize },

    #[error("under SP1's fork of Plonky3 a height must be a power of two, not {0}")]
    UnevenHeight(usize),

    #[error("matrix {matrix} has {height} rows, so a cap of {cap} digests would not bind it")]
    ShorterThanCap { matrix: usize, height: usize, cap: usize },

    #[error("matrix {matrix} has {height} rows, for which the security was not planned")]
    UnplannedHeight { matrix: usize, height: usize },

    #[error("index {index} is not below the height, {height}")]
    Index { index: usize, height: usize },

    #[error("expected {expected} {what}, but found {found}")]
    Count { what: &'static str, expected: usize, found: usize },

    #[error("the row of matrix {matrix} has {found} elements, but its width is {expected}")]
    Width { matrix: usize, expected: usize, found: usize },

    #[error("row {row} of matrix {matrix} is opened twice, with different values")]
    Conflict { matrix: usize, row: usize },

    #[error("the opening does not lead to digest {0} of the commitment")]
    WrongDigest(usize),

    #[error("{what} is {value}, but must be from {least} to {most}")]
    Parameter { what: &'static str, value: usize, least: usize, most: usize },

    #[error("over Mersenne31 no security is proven for tables of different heights; give them one")]
    MixedHeights,

    #[error("{asked} bits of security cannot be reached: {limit} allows {reached}")]
    Unreachable { asked: usize, reached: usize, limit: &'static str },

    #[cfg(feature = "cuda")]
    #[error(transparent)]
    Device(#[from] crate::cuda::Error),
}

impl Error {
    pub(crate) fn check_count(
        what: &'static str,
        found: usize,
        expected: usize,
    ) -> Result<(), Self> {
        if found == expected { Ok(()) } else { Err(Self::Count { what, expected, found }) }
    }

    pub(crate) fn check_parameter(
        what: &'static str,
        value: usize,
        least: usize,
        most: usize,
    ) -> Result<(), Self> {
        let within = (least..=most).contains(&value);
        if within { Ok(()) } else { Err(Self::Parameter { what, value, least, most }) }
    }
}
