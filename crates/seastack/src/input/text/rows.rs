//! Collects rows, checking that each has the layout of the first.

use std::io;

use rayon::prelude::*;

use super::cells::Separator;
use super::excerpt::excerpt;
use super::lines::Line;
use super::{Options, heading, invalid, value};
use crate::matrix::push_value;
use crate::{FieldInfo, Result};

/// The shape of a row.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The line that has this shape.
    pub(super) line: u64,
    pub(super) separator: Separator,
    pub(super) width: usize,
    pub(super) ends_in_separator: bool,
}

pub(super) struct Rows<'a> {
    options: &'a Options,
    pub(super) first: Layout,
    pub(super) height: usize,
    pub(super) values: Vec<u8>,
}

impl<'a> Rows<'a> {
    pub(super) fn starting_with(
        line: &Line,
        separator: Separator,
        options: &'a Options,
    ) -> Result<Self> {
        let mut values = Vec::new();
        match append(line, separator, options, &mut values) {
            Ok(first) => Ok(Self { options, first, height: 1, values }),
            Err((column, reason)) => Err(invalid(line.number, column, reason)),
        }
    }

    pub(super) fn push(&mut self, line: &Line) -> Result<()> {
        let first = self.first;
        let row_bytes = first.width * self.options.field.element_bytes;
        self.values.try_reserve(row_bytes).map_err(io::Error::from)?;
        let start = self.values.len();
        let text = line.text.as_bytes();
        if append_plain(text, first, &self.options.field, &mut self.values)
            .is_some_and(<[u8]>::is_empty)
        {
            self.height += 1;
            return Ok(());
        }
        self.values.truncate(start);
        match append(line, first.separator, self.options, &mut self.values) {
            Ok(row) => check_shape(row, first, line.is_terminated)?,
            Err((column, reason)) => {
                line.check_is_text()?;
                let reason = diagnose_line(line.text, first).unwrap_or(reason);
                return Err(invalid(line.number, column, reason));
            }
        }
        self.height += 1;
        Ok(())
    }

    /// Appends whole lines on all threads, and returns their number. If any is not a
    /// [plain row](append_plain), it appends none.
    pub(super) fn push_plain_block(&mut self, mut block: &[u8]) -> Result<Option<usize>> {
        const TASK_BYTES: usize = 16 << 10;
        let (first, field) = (self.first, &self.options.field);
        let mut pieces = Vec::new();
        while !block.is_empty() {
            let line_end = block.get(TASK_BYTES..).and_then(|rest| memchr::memchr(b'\n', rest));
            pieces
                .extend(block.split_off(..line_end.map_or(block.len(), |at| TASK_BYTES + at + 1)));
        }
        let read = |mut text: &[u8]| {
            let mut values = Vec::with_capacity(text.len());
            while !text.is_empty() {
                let rest = append_plain(text, first, field, &mut values)?;
                text = rest.strip_prefix(b"\r").unwrap_or(rest).strip_prefix(b"\n")?;
            }
            Some(values)
        };
        // A short file should not start the threads.
        let parts: Option<Vec<_>> = match pieces.len() {
            0 | 1 => pieces.into_iter().map(read).collect(),
            _ => pieces.into_par_iter().map(read).collect(),
        };
        let Some(parts) = parts else { return Ok(None) };
        let bytes = parts.iter().map(Vec::len).sum();
        self.values.try_reserve(bytes).map_err(io::Error::from)?;
        parts.iter().for_each(|part| self.values.extend_from_slice(part));
        let count = bytes / (first.width * field.element_bytes);
        self.height += count;
        Ok(Some(count))
    }
}

/// A shortcut for the usual row: exactly the first row's number of decimals below 2^64, without
/// leading zeros, and one separator between each two. It returns the text after them, which must end
/// the line. For any other row it returns `None`, perhaps after appending some values, and [`append`]
/// decides.
fn append_plain<'t>(
    text: &'t [u8],
    first: Layout,
    field: &FieldInfo,
    values: &mut Vec<u8>,
) -> Option<&'t [u8]> {
    if first.ends_in_separator {
        return None;
    }
    // A larger modulus, unlike this bound, allows 2^64 - 1; `append` reads that.
    let bound = field.modulus.to_u64().unwrap_or(u64::MAX);
    match field.element_bytes {
        4 => append_below::<4>(text, first, bound, values),
        8 => append_below::<8>(text, first, bound, values),
        _ => append_below::<32>(text, first, bound, values),
    }
}

/// [`append_plain`] for values below `bound`, each stored in `SIZE` bytes.
fn append_below<'t, const SIZE: usize>(
    mut text: &'t [u8],
    first: Layout,
    bound: u64,
    values: &mut Vec<u8>,
) -> Option<&'t [u8]> {
    for column in 0..first.width {
        if column > 0 {
            text = text.strip_prefix(&[first.separator as u8])?;
        }
        let (value, digits) = value::leading_decimal(text)?;
        if (text[0] == b'0' && digits > 1) || value >= bound {
            return None;
        }
        push_value(values, value.into(), SIZE);
        text = &text[digits..];
    }
    Some(text)
}

/// Appends a line's values, or returns the column and error message of the first bad cell.
fn append(
    line: &Line,
    separator: Separator,
    options: &Options,
    values: &mut Vec<u8>,
) -> Result<Layout, (usize, String)> {
    let mut row = Layout { line: line.number, separator, width: 0, ends_in_separator: false };
    let may_group_digits = matches!(separator, Separator::Comma | Separator::Spaces);
    let mut shortest = usize::MAX;
    let mut cells = separator.split(line.text);
    while let Some(cell) = cells.next() {
        let column = row.width + 1;
        if cell.is_empty() && cells.is_finished() && column > 1 && separator != Separator::Spaces {
            row.ends_in_separator = true;
            break;
        }
        if column > options.max_width {
            return Err((column, format!("a row may have at most {} values", options.max_width)));
        }
        let Some(value) = value::parse(cell, &options.field) else {
            return Err((column, value::diagnose(cell, &options.field)));
        };
        // Zero-padded data pads every value, so `1,024` is more likely one number than two.
        if may_group_digits && shortest < 3 && matches!(cell.as_bytes(), [b'0', b'0'..=b'9', _]) {
            let fix = "remove the thousands separators, or else the leading zeros";
            return Err((column, format!("`{cell}` looks like part of a larger number; {fix}")));
        }
        shortest = shortest.min(cell.len());
        push_value(values, value, options.field.element_bytes);
        row.width = column;
    }
    Ok(row)
}

fn check_shape(row: Layout, first: Layout, is_terminated: bool) -> Result<()> {
    if (row.width, row.ends_in_separator) == (first.width, first.ends_in_separator) {
        return Ok(());
    }
    let column = row.width.min(first.width) + 1;
    for (short, other) in [(row, first), (first, row)] {
        if short.ends_in_separator && !other.ends_in_separator && short.width + 1 == other.width {
            let reason = format!("the cell is empty, but line {} has a value there", other.line);
            return Err(invalid(short.line, column, reason));
        }
    }
    let mut reason = if row.width != first.width {
        let values = if row.width == 1 { "value" } else { "values" };
        format!("the row has {} {values}, but line {} has {}", row.width, first.line, first.width)
    } else if row.ends_in_separator {
        format!("the row ends in an empty cell, but line {} does not", first.line)
    } else {
        format!("the row does not end in a separator, but line {} does", first.line)
    };
    if !is_terminated && row.width < first.width {
        reason.push_str("; the file seems to be truncated");
    }
    Err(invalid(row.line, column, reason))
}

/// An error about the whole line, if that is more helpful than the one about its first bad cell.
fn diagnose_line(text: &str, first: Layout) -> Option<String> {
    let own = Separator::of(text);
    let is_row_in = |separator: Separator| separator.split(text).all(is_integer_or_empty);
    if first.width > 1 && is_row_in(own) && !is_row_in(first.separator) {
        let (own, expected) = (own.name(), first.separator.name());
        Some(format!("the row is separated by {own}, but line {} by {expected}", first.line))
    } else if heading::is_heading(text, own) {
        let fix = "remove it, or start the line with `# ` if it is a comment";
        Some(format!("`{}` is text below the first row of numbers; {fix}", excerpt(text)))
    } else {
        None
    }
}

fn is_integer_or_empty(cell: &str) -> bool {
    cell.is_empty() || heading::is_integer(cell)
}

/// Whatever the shortcut takes, [`append`] must take with the same values and shape.
#[test]
fn the_shortcut_agrees_with_the_full_rules() {
    let mut cells = Vec::from(
        ["", " ", "00", "007", "024", "0x1", "1.", "-1", "/", ":", "1é", "\"1\""].map(String::from),
    );
    let powers = (0..22).map(|digits| 10u128.pow(digits)).chain([1 << 64]);
    let moduli = FieldInfo::ALL.iter().filter_map(|field| field.modulus.to_u64()).map(u128::from);
    cells.extend(powers.chain(moduli).flat_map(|edge| [edge - 1, edge]).map(|it| it.to_string()));
    let mut taken = 0;
    for &field in FieldInfo::ALL.iter() {
        let options = Options { field, max_width: 9, skip_lines: 0 };
        for separator in [Separator::Comma, Separator::Semicolon, Separator::Tab, Separator::Spaces]
        {
            let first = Layout { line: 1, separator, width: 2, ends_in_separator: false };
            let between = char::from(separator as u8);
            let pairs = cells.iter().flat_map(|left| cells.iter().map(move |right| (left, right)));
            for (left, right) in pairs {
                for text in [format!("{left}{between}{right}"), format!("{left},{right}{between}")]
                {
                    let (mut short, mut full) = (Vec::new(), Vec::new());
                    if append_plain(text.as_bytes(), first, &field, &mut short)
                        .is_some_and(<[u8]>::is_empty)
                    {
                        let line = Line { number: 2, text: &text, is_terminated: true };
                        let row = append(&line, separator, &options, &mut full).expect(&text);
                        assert!(check_shape(row, first, true).is_ok() && short == full, "{text}");
                        let parsed = [left, right].map(|cell| cell.parse().expect(&text));
                        let values =
                            short.chunks(field.element_bytes).map(crate::digest::read_value);
                        assert!(values.eq::<[crate::U256; 2]>(parsed), "{text}");
                        taken += 1;
                    }
                }
            }
        }
    }
    assert!(taken > 10_000, "the shortcut took only {taken} rows");
}
