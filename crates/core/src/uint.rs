//! The integer type through which values of every field come in and go out.

use core::cmp::Ordering;
use core::fmt;
use core::str::FromStr;

/// An unsigned 256-bit integer, read from decimal or `0x` hex.
///
/// This is a type for input and output: parsing, printing and ordering take time that depends on
/// the value.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct U256([u64; 4]);

impl U256 {
    /// Zero.
    pub const ZERO: Self = Self([0; 4]);

    /// The integer with these 64-bit limbs, least significant first.
    #[inline]
    pub const fn from_limbs(limbs: [u64; 4]) -> Self {
        Self(limbs)
    }

    /// The 64-bit limbs, least significant first.
    #[inline]
    pub const fn to_limbs(self) -> [u64; 4] {
        self.0
    }

    /// Widens a `u64`.
    #[inline]
    pub const fn from_u64(value: u64) -> Self {
        Self([value, 0, 0, 0])
    }

    /// The value as a `u64`, if it fits.
    #[inline]
    pub const fn to_u64(self) -> Option<u64> {
        if self.0[1] | self.0[2] | self.0[3] == 0 { Some(self.0[0]) } else { None }
    }

    /// Reads 32 bytes, least significant first.
    #[inline]
    pub fn from_le_bytes(bytes: [u8; 32]) -> Self {
        let mut limbs = [0; 4];
        for (limb, bytes) in limbs.iter_mut().zip(bytes.as_chunks().0) {
            *limb = u64::from_le_bytes(*bytes);
        }
        Self(limbs)
    }

    /// Reads up to 32 bytes, least significant first.
    #[inline]
    pub fn from_le_slice(bytes: &[u8]) -> Option<Self> {
        let mut padded = [0; 32];
        padded.get_mut(..bytes.len())?.copy_from_slice(bytes);
        Some(Self::from_le_bytes(padded))
    }

    /// Reads 32 bytes, most significant first.
    #[inline]
    pub fn from_be_bytes(bytes: [u8; 32]) -> Self {
        Self::from_le_bytes(bytes).swap_bytes()
    }

    /// The bytes, least significant first.
    #[inline]
    pub fn to_le_bytes(self) -> [u8; 32] {
        let mut bytes = [0; 32];
        for (bytes, limb) in bytes.as_chunks_mut().0.iter_mut().zip(self.0) {
            *bytes = limb.to_le_bytes();
        }
        bytes
    }

    /// The bytes, most significant first.
    #[inline]
    pub fn to_be_bytes(self) -> [u8; 32] {
        self.swap_bytes().to_le_bytes()
    }

    #[inline]
    fn swap_bytes(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([d.swap_bytes(), c.swap_bytes(), b.swap_bytes(), a.swap_bytes()])
    }

    /// The position of the highest set bit, counted from 1; zero for zero.
    #[inline]
    pub const fn bits(self) -> u32 {
        let mut top = 3;
        while top > 0 && self.0[top] == 0 {
            top -= 1;
        }
        64 * (top as u32 + 1) - self.0[top].leading_zeros()
    }

    /// `self * factor + addend`, unless that overflows.
    #[inline]
    pub(crate) fn checked_mul_add(mut self, factor: u64, addend: u64) -> Option<Self> {
        let mut carry = addend;
        for limb in &mut self.0 {
            (*limb, carry) = limb.carrying_mul(factor, carry);
        }
        (carry == 0).then_some(self)
    }

    /// Divides in place, and returns the remainder.
    #[inline]
    pub(crate) fn divide(&mut self, divisor: u64) -> u64 {
        let mut remainder = 0;
        for limb in self.0.iter_mut().rev() {
            let dividend = u128::from(remainder) << 64 | u128::from(*limb);
            *limb = (dividend / u128::from(divisor)) as u64;
            remainder = (dividend as u64).wrapping_sub(limb.wrapping_mul(divisor));
        }
        remainder
    }

    /// Writes the digits of a non-zero value at the end of `buffer`.
    fn digits<const RADIX: u64>(mut self, buffer: &mut [u8; MAX_DIGITS]) -> &str {
        // A 256-bit division is slow, so each one extracts as many digits as fit in a `u64`.
        let run = const { u64::MAX.ilog(RADIX) };
        let mut start = buffer.len();
        while self != Self::ZERO {
            let (mut part, end) = (self.divide(RADIX.pow(run)), start);
            while part > 0 || (self != Self::ZERO && end - start < run as usize) {
                start -= 1;
                buffer[start] = b"0123456789abcdef"[(part % RADIX) as usize];
                part /= RADIX;
            }
        }
        str::from_utf8(&buffer[start..]).expect("digits are ASCII")
    }
}

/// Decimal digits of 2^256 - 1.
const MAX_DIGITS: usize = 78;

impl Ord for U256 {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.iter().rev().cmp(other.0.iter().rev())
    }
}

impl PartialOrd for U256 {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

macro_rules! widen_from {
    ($($integer:ty),*) => {$(
        impl From<$integer> for U256 {
            #[inline]
            fn from(value: $integer) -> Self {
                let value = u128::from(value);
                Self([value as u64, (value >> 64) as u64, 0, 0])
            }
        }
    )*};
}
widen_from!(u8, u16, u32, u64, u128);

/// Why a text is not a [`U256`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseUintError {
    /// There are no digits.
    Empty,
    /// It starts with a minus sign.
    Negative,
    /// A character is not a digit of the number's base.
    InvalidDigit,
    /// The value is 2^256 or more.
    TooLarge,
}

impl fmt::Display for ParseUintError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "it has no digits",
            Self::Negative => "it is negative",
            Self::InvalidDigit => "it is not a whole number in decimal or 0x hex",
            Self::TooLarge => "it does not fit in 256 bits",
        })
    }
}

impl core::error::Error for ParseUintError {}

impl FromStr for U256 {
    type Err = ParseUintError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, ParseUintError> {
        match text.as_bytes() {
            [b'-', b'0'..=b'9', ..] => Err(ParseUintError::Negative),
            [b'0', b'x' | b'X', digits @ ..] => parse_digits::<16>(digits),
            digits => parse_digits::<10>(digits),
        }
    }
}

/// The value of each byte as a hex digit, or 16 if it is none. A branch between figures and letters
/// would often be mispredicted.
static DIGIT_VALUES: [u8; 256] = {
    let (mut values, mut byte) = ([16; 256], 0);
    while byte < 256 {
        if let Some(value) = (byte as u8 as char).to_digit(16) {
            values[byte] = value as u8;
        }
        byte += 1;
    }
    values
};

#[inline]
fn parse_digits<const RADIX: u64>(digits: &[u8]) -> Result<U256, ParseUintError> {
    let parse_run = |run: &[u8]| {
        run.iter().try_fold(0, |value, &byte| match u64::from(DIGIT_VALUES[usize::from(byte)]) {
            digit if digit < RADIX => Ok(value * RADIX + digit),
            _ => Err(ParseUintError::InvalidDigit),
        })
    };
    // A run is as many digits as always fit in a limb.
    let mut runs = digits.chunks(const { u64::MAX.ilog(RADIX) as usize });
    let first = parse_run(runs.next().ok_or(ParseUintError::Empty)?)?;
    runs.try_fold(U256::from_u64(first), |value, run| {
        value
            .checked_mul_add(RADIX.pow(run.len() as u32), parse_run(run)?)
            .ok_or(ParseUintError::TooLarge)
    })
}

impl fmt::Display for U256 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_u64() {
            Some(small) => fmt::Display::fmt(&small, f),
            None => f.pad_integral(true, "", self.digits::<10>(&mut [0; MAX_DIGITS])),
        }
    }
}

impl fmt::LowerHex for U256 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_u64() {
            Some(small) => fmt::LowerHex::fmt(&small, f),
            None => f.pad_integral(true, "0x", self.digits::<16>(&mut [0; MAX_DIGITS])),
        }
    }
}

impl fmt::Debug for U256 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
