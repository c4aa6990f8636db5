//! The proof systems, and how a key gets its parameters.

use std::fmt;
use std::str::FromStr;

use seastack::{Error, Result, error, quoted};
use seastack_prover::file::Protocol;
use seastack_prover::key::{Choice, Version};
use seastack_prover::sumcheck;

/// How a claim is proved. A verifier needs no such setting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum System {
    /// Whichever is better for the claim. `docs/sumcheck.md` has the rule.
    #[default]
    Auto,
    /// Plonky3's batch STARK, which commits to every column and opens them by FRI.
    Fri,
    /// Sumchecks and WHIR, which commit to little more than each hash's input.
    Whir,
    /// The prover over binary fields, for claims about BLAKE3, SHA-256 and Keccak. It has no keys and no recursion.
    Binary,
}

impl System {
    /// `auto`, `fri`, `whir` or `binary`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Fri => "fri",
            Self::Whir => "whir",
            Self::Binary => "binary",
        }
    }

    /// That of a proof whose header says this.
    #[doc(hidden)]
    pub fn of(protocol: &Protocol) -> Self {
        if let Protocol::Whir(_) = protocol { Self::Whir } else { Self::Fri }
    }

    /// The least height that it takes for so many rows.
    #[doc(hidden)]
    pub fn height(self, rows: usize) -> usize {
        if self == Self::Whir { sumcheck::height_for(rows) } else { rows.next_power_of_two() }
    }
}

impl fmt::Display for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for System {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = [Self::Auto, Self::Fri, Self::Whir, Self::Binary]
            .into_iter()
            .find(|it| it.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            error!(
                InvalidInput,
                "{} is not a proof system; choose auto, fri, whir or binary",
                quoted(name)
            )
        })
    }
}

/// A system, and how its key gets its parameters.
#[derive(Clone, Copy)]
#[allow(clippy::large_enum_variant, missing_docs, reason = "a file has few")]
pub enum Method {
    Fri(Version, Choice),
    Whir(Choice<sumcheck::Parameters>),
}

impl Method {
    /// For a verifier, which has so much memory or else what the system has.
    pub fn claimed(protocol: Protocol, memory: Option<u64>, max_work: usize) -> Self {
        match protocol {
            Protocol::Fri(version, parameters) => {
                Self::Fri(version, Choice::Claimed { parameters, memory, max_work })
            }
            Protocol::Whir(parameters) => {
                Self::Whir(Choice::Claimed { parameters, memory, max_work })
            }
        }
    }

    /// It is never [`System::Auto`].
    pub fn system(self) -> System {
        if let Self::Whir(_) = self { System::Whir } else { System::Fri }
    }

    /// The version of its proofs.
    pub fn version(self) -> usize {
        if let Self::Fri(version, _) = self {
            version as usize
        } else {
            seastack_prover::file::SUMCHECK_VERSION
        }
    }

    /// The logarithm of the factor by which the tables are extended.
    pub fn log_blowup(self) -> usize {
        match self {
            Self::Fri(_, choice) => choice.log_blowup(),
            Self::Whir(choice) => choice.log_blowup(),
        }
    }

    pub(crate) fn check_memory(self, bytes: u128) -> Result<()> {
        Ok(match self {
            Self::Fri(_, choice) => choice.check_memory(bytes),
            Self::Whir(choice) => choice.check_memory(bytes),
        }?)
    }
}
