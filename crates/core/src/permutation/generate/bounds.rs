//! The fewest rounds that the Poseidon and Poseidon2 papers allow for 128-bit security.

use core::fmt;

use crate::field::Field;
use crate::uint::U256;

const SECURITY: f64 = 128.0;
const MAX_WIDTH: usize = 24;

/// Grain's seed has ten bits for each count.
const MAX_ROUNDS: usize = 1023;

/// Why a custom width and numbers of rounds were rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterError {
    /// The state must have room for two digests, and at most 24 elements.
    Width {
        /// The minimum width for the field.
        least: usize,
    },
    /// Poseidon2 is defined for widths 2, 3 and the multiples of 4.
    Poseidon2Width,
    /// The number of full rounds is odd, or too small for any number of partial rounds.
    FullRounds {
        /// The minimum number of full rounds.
        least: usize,
    },
    /// There are too few partial rounds.
    PartialRounds {
        /// The minimum number, for this width and this many full rounds.
        least: usize,
    },
    /// There are more than 1,023 rounds of one kind.
    TooManyRounds,
}

impl fmt::Display for ParameterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const WHY: &str = "the papers' bound for 128-bit security, with their margin";
        match self {
            Self::Width { least } => write!(f, "the width must be {least} to {MAX_WIDTH}"),
            Self::Poseidon2Width => f.write_str("the width must be 2, 3 or a multiple of 4"),
            Self::FullRounds { least } => {
                write!(f, "the full rounds must be even, and at least {least}: {WHY}")
            }
            Self::PartialRounds { least } => {
                write!(f, "there must be at least {least} partial rounds: {WHY}")
            }
            Self::TooManyRounds => write!(f, "there can be at most {MAX_ROUNDS} rounds of a kind"),
        }
    }
}

impl core::error::Error for ParameterError {}

pub(crate) fn check<F: Field>(
    width: usize,
    full: usize,
    partial: usize,
) -> Result<(), ParameterError> {
    let least = 2 * (32 / F::BYTES);
    if !(least..=MAX_WIDTH).contains(&width) {
        return Err(ParameterError::Width { least });
    }
    if full.max(partial) > MAX_ROUNDS {
        return Err(ParameterError::TooManyRounds);
    }
    // At these widths six full rounds resist statistical attacks, and the security margin adds two.
    if full < 8 || full % 2 == 1 {
        return Err(ParameterError::FullRounds { least: 8 });
    }
    let least = least_partial_rounds::<F>(width, full);
    if partial < least { Err(ParameterError::PartialRounds { least }) } else { Ok(()) }
}

/// With the margin: two of the full rounds do not count, and 7.5% more partial rounds are needed.
pub(crate) fn least_partial_rounds<F: Field>(width: usize, full: usize) -> usize {
    let degree = F::SBOX_DEGREE as usize;
    let enough =
        (1..).find(|&partial| resists_algebra(F::MODULUS, degree, width, full - 2, partial));
    (enough.expect("the search has no end") * 1075).div_ceil(1000)
}

/// The inequalities for interpolation and Gröbner bases, with that of ePrint 2023/537.
fn resists_algebra(p: U256, degree: usize, width: usize, full: usize, partial: usize) -> bool {
    let (t, rounds) = (width as f64, (full + partial) as f64);
    let limbs = p.to_limbs();
    let bits =
        log2(limbs.iter().rev().fold(0.0, |high, &low| high * (1u128 << 64) as f64 + low as f64));
    let degree_bits = log2(degree as f64);

    let spreading = (width - 1).ilog(degree) + 1;
    let interpolation = 1.0 + SECURITY.min(p.bits().into()) / degree_bits + f64::from(spreading);
    let skipping = t - 1.0 + (SECURITY / (t + 1.0)).min(bits / 2.0) / degree_bits;
    let subspaces = t - 2.0 + SECURITY / (2.0 * degree_bits);

    let third = width / 3;
    let chosen = third * (full / 2) + partial + degree;
    let others = (full - 1) * width + partial + third;
    let binomial_bits: f64 = (1..=chosen).map(|i| log2((others + i) as f64 / i as f64)).sum();

    rounds >= interpolation.max(skipping)
        && (t - 1.0) * full as f64 + partial as f64 >= subspaces
        && 2.0 * binomial_bits >= SECURITY
}

/// The base-2 logarithm of `x >= 1`, which `core` lacks. Each squaring yields one more fractional bit.
fn log2(x: f64) -> f64 {
    let exponent = (x.to_bits() >> 52) - 1023;
    let (mut rest, mut log) = (f64::from_bits(x.to_bits() - (exponent << 52)), exponent as f64);
    for bit in 1..=40 {
        rest *= rest;
        if rest >= 2.0 {
            (rest, log) = (rest / 2.0, log + 1.0 / (1u64 << bit) as f64);
        }
    }
    log
}
