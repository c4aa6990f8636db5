use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, io};

use seastack_core::LengthError;

/// A result whose error is Seastack's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong and where, in a sentence that can be shown to a user.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The cases of [`Error`] that a program may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A name, value, shape or file is not one that the operation takes.
    InvalidInput,
    /// A proof does not verify.
    InvalidProof,
    /// A tree file is cut short or altered.
    DamagedTree,
    /// The data is no longer what a tree file was made from.
    ChangedData,
    /// The caller asked for the work to stop.
    Stopped,
    /// A GPU that was asked for cannot do the work.
    Device,
    /// Reading or writing failed.
    Io(io::ErrorKind),
}

impl Error {
    /// The kind of error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// An error with this message.
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    /// Names the place in front of the message.
    #[must_use]
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self::new(self.kind, format_args!("{place}: {self}"))
    }

    /// The same complaint, made about a proof.
    pub(crate) fn in_proof(self) -> Self {
        Self { kind: ErrorKind::InvalidProof, ..self }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io(error.kind()), error)
    }
}

impl From<LengthError> for Error {
    fn from(error: LengthError) -> Self {
        Self::new(ErrorKind::InvalidInput, error)
    }
}

/// Makes an [`Error`] of the named kind from a format string.
#[doc(hidden)]
#[macro_export]
macro_rules! internal_error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format_args!($($message)+))
    };
}

/// Returns such an error unless the condition holds.
#[doc(hidden)]
#[macro_export]
macro_rules! internal_ensure {
    ($condition:expr, $($error:tt)+) => {
        if !$condition {
            return Err($crate::internal_error!($($error)+));
        }
    };
}

pub use {internal_ensure as ensure, internal_error as error};

pub(crate) fn check_stop(flag: &AtomicBool) -> Result<()> {
    ensure!(!flag.load(Ordering::Relaxed), Stopped, "the work was stopped");
    Ok(())
}

/// A number and its noun, such as `1 byte` or `2 bytes`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Quotes a user's text for a message: short, and with control characters escaped.
pub fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 100;
    let shown: String = text.chars().take(MOST_CHARACTERS).collect();
    format!("{shown:?}{}", if shown.len() < text.len() { "..." } else { "" })
}
