//! What can go wrong.

/// A `Result` with this crate's error.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in a sentence that can be shown to a user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A claim or a setting is not valid, or the bytes are some other kind of file.
    #[error("{0}")]
    InvalidInput(String),
    /// A proof does not verify.
    #[error("{0}")]
    InvalidProof(String),
    /// No proof of this claim over GF(2^128) has the security that was asked for.
    #[error(
        "over GF(2^128) this claim reaches {most} proven bits with up to {max_grinding} bits of proof of work, not {asked}"
    )]
    #[allow(missing_docs, reason = "the message names them")]
    SecurityOutOfReach { asked: usize, most: usize, max_grinding: usize },
}

macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::$kind(format!($($message)+))
    };
}

macro_rules! ensure {
    ($holds:expr, $($error:tt)+) => {
        if !$holds {
            return Err($crate::error::error!($($error)+));
        }
    };
}

pub(crate) use {ensure, error};
