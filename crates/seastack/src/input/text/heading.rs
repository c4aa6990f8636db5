//! Tells a title or header from a row of damaged values.
//!
//! The two mistakes are not equal. A title taken for a row is refused, and costs the user an
//! option; a row taken for a title changes the root. So any doubt makes a line a row.

use seastack_core::{ParseUintError, U256};

use super::cells::{Separator, has_unclosed_quote, is_padding};

/// What programs write where a number is missing.
const PLACEHOLDERS: &[&str] = &[
    "false",
    "inf",
    "infinity",
    "missing",
    "n.a",
    "n/a",
    "na",
    "nan",
    "nat",
    "nil",
    "none",
    "null",
    "true",
    "undefined",
];

/// From this length on, a word of hex digits is no accident of spelling like `face`.
const LONG_HEX: usize = 8;

pub(super) fn how_to_skip(line: u64) -> String {
    format!("if this line is a title or header, delete it or pass --skip-lines {line}")
}

/// Whether nothing in a line could have been meant as a value.
pub(super) fn is_heading(text: &str, separator: Separator) -> bool {
    if is_underline(text) {
        return true;
    }
    if is_bare_hex(text) || separator.split(text).any(has_unclosed_quote) {
        return false;
    }
    match separator {
        // Until the rows show that spaces separate cells, they only separate words.
        Separator::Spaces => words(text).next().is_some() && !resembles_value(text),
        _ => !separator.split(text).any(resembles_value),
    }
}

/// Whether a cell could be a value, however badly written.
pub(super) fn resembles_value(cell: &str) -> bool {
    // `#` names a column of row numbers.
    if cell.is_empty() || cell == "#" {
        return false;
    }
    starts_with_number(cell)
        || words(cell).all(is_value_word)
        || 2 * words(cell).filter(|word| is_integer(word)).count() > words(cell).count()
}

/// Whether a line opens with words and is mostly words, as `Trace export 2024` is.
pub(super) fn is_phrase(text: &str) -> bool {
    let is_word = |word: &str| word.chars().filter(|c| c.is_alphabetic()).count() > 1;
    words(text).take(2).all(|word| is_word(word) && !is_value_word(word))
        && 2 * words(text).filter(|word| is_value_word(word)).count() < words(text).count()
}

pub(super) fn is_integer(word: &str) -> bool {
    matches!(word.parse::<U256>(), Ok(_) | Err(ParseUintError::TooLarge))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| is_padding(c) || matches!(c, ',' | ';' | '"')).filter(|word| !word.is_empty())
}

fn is_value_word(word: &str) -> bool {
    let bare = word.trim_matches(|c: char| !c.is_alphanumeric());
    let is_spreadsheet_error = word.starts_with('#') && !word.contains(char::is_lowercase);
    let is_formula = word.starts_with('=');
    let is_wrapped_number = word.split_once('(').is_some_and(|(_, rest)| starts_with_number(rest));
    bare.is_empty()
        || starts_with_number(bare)
        || PLACEHOLDERS.iter().any(|placeholder| bare.eq_ignore_ascii_case(placeholder))
        || (bare.len() >= LONG_HEX && is_hex(bare) && !is_label(bare))
        || is_spreadsheet_error
        || is_formula
        || is_wrapped_number
}

/// Looks past signs, brackets and currency symbols, and knows the digits of every script.
fn starts_with_number(text: &str) -> bool {
    text.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_numeric)
}

/// Whether a line is hex without `0x`, like `ff,1e`, rather than names like `a,b` or `c0,c1`.
fn is_bare_hex(text: &str) -> bool {
    let starts_short = words(text).next().is_some_and(|word| word.len() <= 3);
    words(text).all(is_hex) && !(starts_short && words(text).all(is_label))
}

fn is_hex(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A letter, and perhaps the number of a column.
fn is_label(word: &str) -> bool {
    let number = word.strip_prefix(|c: char| c.is_ascii_alphabetic());
    number.is_some_and(|digits| digits.len() <= 7 && digits.bytes().all(|b| b.is_ascii_digit()))
}

/// A rule under a title. One dash or two may stand for a missing value.
pub(super) fn is_underline(text: &str) -> bool {
    let is_rule = |word: &str| word.len() >= 3 && word.chars().all(|c| matches!(c, '-' | '='));
    !text.contains([',', ';']) && words(text).next().is_some() && words(text).all(is_rule)
}
