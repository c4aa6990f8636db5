//! Matrices as text: one row a line, values in decimal or `0x` hex.
//!
//! A misread file commits to other data than its owner thinks, so nothing here guesses. Every line
//! is blank, a row, listed in [`Table::skipped`], or an error. `docs/input.md` states the rules.

mod cells;
mod encoding;
mod excerpt;
mod heading;
mod lines;
mod preamble;
mod rows;
mod skipped;
#[cfg(test)]
mod tests;
mod value;

use std::io::{self, Read};

use seastack_core::U256;

pub(super) use self::encoding::transcode;
use self::lines::Lines;
use self::preamble::Preamble;
use self::rows::Rows;
use self::skipped::Skipped;

/// The longest line, as UTF-8: room for 2^20 quoted values of 78 digits.
pub(crate) const MAX_LINE_BYTES: usize = 128 << 20;

/// What to expect of a file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    /// Every value must be below this.
    pub(crate) modulus: U256,
    /// The field's name, for messages.
    pub(crate) field: &'static str,
    /// The size of a value in [`Table::values`]: 4, 8 or 32, and enough for the modulus.
    pub(crate) element_bytes: usize,
    /// The most values in a row.
    pub(crate) max_width: usize,
    /// How many lines to pass over at the start, whatever they hold.
    pub(crate) skip_lines: u64,
}

/// A matrix of at least one row and one column.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Table {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// Row after row, each value as [`Options::element_bytes`] little-endian bytes.
    pub(crate) values: Vec<u8>,
    /// The number and a printable excerpt of each line that is neither a row nor blank.
    pub(crate) skipped: Vec<(u64, String)>,
}

/// Why a text is not a matrix.
#[derive(Debug, thiserror::Error)]
pub(crate) enum TextError {
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Lines and columns count from 1, and a column is a cell.
    #[error("line {line}, column {column}: {reason}")]
    Invalid { line: u64, column: usize, reason: String },
}

impl TextError {
    fn at(line: u64, column: usize, reason: impl Into<String>) -> Self {
        Self::Invalid { line, column, reason: reason.into() }
    }
}

/// Reads a matrix to the end of `input`, which need not be buffered.
pub(crate) fn read(input: impl Read, options: &Options) -> Result<Table, TextError> {
    let mut lines = Lines::new(input)?;
    let mut skipped = Skipped::default();
    let mut preamble = Preamble::default();

    let mut rows = loop {
        let Some(line) = lines.next()? else {
            return Err(no_rows(lines.count(), options));
        };
        if line.number <= options.skip_lines {
            skipped.push_requested(&line, options.skip_lines);
        } else if line.is_blank() {
            continue;
        } else if skipped::is_filler(&line.text) || preamble.absorb(&line)? {
            skipped.push(&line)?;
        } else {
            break Rows::starting_with(&line, preamble.separator_of(&line.text), options)?;
        }
    };
    preamble.check_against(rows.layout())?;

    while let Some(line) = lines.next()? {
        if line.is_blank() && !line.text.contains(rows.layout().separator.explicit()) {
            continue;
        } else if skipped::is_filler(&line.text) {
            skipped.push(&line)?;
        } else {
            rows.push(&line)?;
        }
    }

    let layout = rows.layout();
    let table = rows.into_table(skipped.into_list());
    preamble.check_for_row_numbers(layout, &table, options.element_bytes)?;
    Ok(table)
}

fn no_rows(lines: u64, options: &Options) -> TextError {
    let reason = match (lines, options.skip_lines) {
        (0, _) => "the file is empty".to_owned(),
        (_, 0) => "the file has no rows of numbers".to_owned(),
        (_, skip) => format!("the file has no rows of numbers after --skip-lines {skip}"),
    };
    TextError::at(lines.max(1), 1, reason)
}
