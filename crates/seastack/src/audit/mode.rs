//! The modes that can be audited, and their names.

use std::fmt;
use std::str::FromStr;

use crate::error::{error, quoted};
use crate::{Error, Result};

/// How a hash uses its permutation `P`. The state `s` starts as zeros, a block `M` covers the
/// rate, and the digest is the start of the last state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// `s = P(s + M)`. Overwriting the rate with `M` has the same security.
    Sponge,
    /// `s = P(s + M) + s`: a sponge with Matyas-Meyer-Oseas feed-forward.
    Mmo,
    /// `s = P(s + M) + s + M`: a sponge that feeds forward the permutation's whole input.
    MmoInput,
    /// `s = P(M)`: compression of a single block.
    Truncated,
    /// `s = P(M) + M`: compression of a single block.
    FeedForward,
}

/// Other names, in lower case and without separators.
const ALIASES: [(&str, Mode); 10] = [
    ("plain", Mode::Sponge),
    ("plainsponge", Mode::Sponge),
    ("overwrite", Mode::Sponge),
    ("mmosponge", Mode::Mmo),
    ("matyasmeyeroseas", Mode::Mmo),
    ("mmomessage", Mode::MmoInput),
    ("miyaguchipreneel", Mode::MmoInput),
    ("truncate", Mode::Truncated),
    ("truncatedpermutation", Mode::Truncated),
    ("daviesmeyer", Mode::FeedForward),
];

impl Mode {
    const ALL: [Self; 5] =
        [Self::Sponge, Self::Mmo, Self::MmoInput, Self::Truncated, Self::FeedForward];

    /// The name, such as `mmo-input`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sponge => "sponge",
            Self::Mmo => "mmo",
            Self::MmoInput => "mmo-input",
            Self::Truncated => "truncated",
            Self::FeedForward => "feed-forward",
        }
    }

    /// What a block does to the state.
    pub fn formula(self) -> &'static str {
        match self {
            Self::Sponge => "s = P(s + M)",
            Self::Mmo => "s = P(s + M) + s",
            Self::MmoInput => "s = P(s + M) + s + M",
            Self::Truncated => "s = P(M)",
            Self::FeedForward => "s = P(M) + M",
        }
    }

    /// Whether the mode takes more than one block.
    pub(super) fn chains(self) -> bool {
        matches!(self, Self::Sponge | Self::Mmo | Self::MmoInput)
    }
}

impl FromStr for Mode {
    type Err = Error;

    /// Takes a name in any letter case, with or without its hyphens.
    fn from_str(name: &str) -> Result<Self> {
        let squeeze = |name: &str| name.to_ascii_lowercase().replace(['-', '_', ' '], "");
        let spelling = squeeze(name);
        let mut names = Self::ALL.map(|mode| (mode.name(), mode)).into_iter().chain(ALIASES);
        names.find(|(known, _)| squeeze(known) == spelling).map(|(_, mode)| mode).ok_or_else(|| {
            let known = Self::ALL.map(Self::name).join(", ");
            error!(InvalidInput, "no mode is named {}; choose from {known}", quoted(name))
        })
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
