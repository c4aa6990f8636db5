//! What can go wrong.

use alloc::string::{String, ToString};
use core::fmt;

/// A `Result` with this crate's error.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// What went wrong and where, in a sentence that can be shown to a user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A key, a table, a trace or a setting is not valid.
    #[error("{0}")]
    InvalidInput(String),
    /// A proof does not verify.
    #[error("{0}")]
    InvalidProof(String),
}

impl Error {
    /// A fault of the table at this index.
    pub(crate) fn in_table(index: usize, cause: impl fmt::Display) -> Self {
        error!(InvalidInput, "table {}: {cause}", index + 1)
    }
}

impl From<seastack_air::Error> for Error {
    fn from(error: seastack_air::Error) -> Self {
        Self::InvalidInput(error.to_string())
    }
}

#[cfg(feature = "seastack")]
impl From<Error> for seastack::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::InvalidInput(message) => Self::new(seastack::ErrorKind::InvalidInput, message),
            Error::InvalidProof(message) => Self::new(seastack::ErrorKind::InvalidProof, message),
        }
    }
}

macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::$kind(alloc::format!($($message)+))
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
