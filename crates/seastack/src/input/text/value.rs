//! Reads a cell as a field element, or says why it is not one.

use seastack_core::{ParseUintError, U256};

use super::cells::{has_unclosed_quote, is_padding};
use super::excerpt::excerpt;
use crate::FieldInfo;
use crate::matrix::{WORD, is_element};

pub(super) const EMPTY: &str = "the cell is empty; write 0 if it is zero";

#[inline]
pub(super) fn parse(cell: &str, field: &FieldInfo) -> Option<U256> {
    let value = short_decimal(cell).map(U256::from_u64).or_else(|| cell.parse().ok())?;
    is_element(field, value).then_some(value)
}

/// The common case, without wide arithmetic: 19 digits always fit in 64 bits.
#[inline]
fn short_decimal(cell: &str) -> Option<u64> {
    if !(1..=19).contains(&cell.len()) {
        return None;
    }
    let (eights, rest) = cell.as_bytes().as_chunks();
    let value = eights
        .iter()
        .try_fold(0, |value, &eight| Some(100_000_000 * value + eight_digits(eight)?))?;
    rest.iter().try_fold(value, |value, byte| {
        byte.is_ascii_digit().then(|| 10 * value + u64::from(byte - b'0'))
    })
}

/// Reads eight decimal digits at once, in the bytes of one integer.
#[inline]
fn eight_digits(text: [u8; 8]) -> Option<u64> {
    const ONES: u64 = u64::MAX / 0xff;
    let digits = u64::from_le_bytes(text) ^ (ONES * u64::from(b'0'));
    // A byte of 10 or more has its top bit set, or gets it by adding 118.
    if (digits | digits.wrapping_add(ONES * 118)) & (ONES * 0x80) != 0 {
        return None;
    }
    // Each step joins neighbours, of which the one in the lower bits is the more significant.
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff)
}

/// Explains why [`parse`] rejected a cell, and how to fix it.
#[cold]
pub(super) fn diagnose(cell: &str, field: &FieldInfo) -> String {
    let fault = match cell.parse::<U256>() {
        _ if cell.is_empty() => return EMPTY.to_owned(),
        Err(ParseUintError::TooLarge) if *field == WORD => "does not fit in 256 bits",
        Ok(_) | Err(ParseUintError::TooLarge) => {
            &format!("is not below the {} modulus {}", field.name, field.modulus)
        }
        Err(ParseUintError::Negative) => "is negative; write -x as the modulus minus x",
        Err(_) => misspelling(cell),
    };
    format!("`{}` {fault}", excerpt(cell))
}

fn misspelling(cell: &str) -> &'static str {
    let is_mark = |c: char| is_padding(c) || ".,;'’_".contains(c);
    if cell.contains(char::REPLACEMENT_CHARACTER) {
        "has bytes that make no character: the file is cut short, or must be saved as UTF-8"
    } else if has_unclosed_quote(cell) {
        "opens a quote that is not closed on its line"
    } else if cell.contains(['e', 'E']) && cell.replace(',', ".").parse::<f64>().is_ok() {
        "is in scientific notation, which drops digits; \
         export the values again, with the cells formatted as text"
    } else if cell.chars().all(|c| c.is_ascii_digit() || is_mark(c)) {
        "has a decimal mark, a thousands separator or a second kind of separator; \
         write whole numbers in plain digits, with one kind of separator between them"
    } else if cell.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        "is not a decimal number; write 0x before hex"
    } else {
        "is not a whole number in decimal or 0x hex"
    }
}
