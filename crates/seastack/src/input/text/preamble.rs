//! The lines above the numbers, kept until the numbers show what they mean.

use seastack_core::U256;

use super::cells::{Separator, trim};
use super::excerpt::excerpt;
use super::lines::Line;
use super::rows::Layout;
use super::{MAX_LINE_BYTES, Table, TextError, heading};

const INDEX_COLUMN: &str = "the first column has no name, so it seems to number the rows and \
    not to be data; export without it (in pandas, index=False), or name it to keep it";

#[derive(Default)]
pub(super) struct Preamble {
    /// From Excel's `sep=;` line.
    declared: Option<Separator>,
    headings: Vec<(u64, String)>,
    heading_bytes: usize,
}

impl Preamble {
    pub(super) fn separator_of(&self, text: &str) -> Separator {
        self.declared.unwrap_or_else(|| Separator::of(text))
    }

    /// Takes in a line, unless it has to be read as the first row.
    pub(super) fn absorb(&mut self, line: &Line) -> Result<bool, TextError> {
        if let Some(separator) = declaration(&line.text) {
            self.declared = Some(separator);
            return Ok(true);
        }
        let separator = self.separator_of(&line.text);
        let is_heading = heading::is_heading(&line.text, separator);
        if has_unnamed_index(&line.text, separator, is_heading) {
            return Err(TextError::at(line.number, 1, INDEX_COLUMN));
        }
        if is_heading {
            self.heading_bytes += line.text.len();
            if self.heading_bytes > MAX_LINE_BYTES {
                let reason = format!("over {} MiB of text and no numbers", MAX_LINE_BYTES >> 20);
                return Err(TextError::at(line.number, 1, reason));
            }
            self.headings.push((line.number, line.text.to_string()));
        }
        Ok(is_heading)
    }

    /// Looks at the headings again, cut the way the rows are.
    pub(super) fn check_against(&self, first: Layout) -> Result<(), TextError> {
        for (number, text) in &self.headings {
            if let Some((index, cell)) = value_among_names(text, first) {
                let (cell, fix) = (excerpt(cell), heading::how_to_skip(*number));
                let reason = format!("the line mixes text with values such as `{cell}` ({fix})");
                return Err(TextError::at(*number, index + 1, reason));
            }
        }
        if let Some((number, header)) = self.headings.last()
            && first.ends_in_separator
            && count_names(header, first.separator) == first.width + 1
        {
            let reason = format!("the cell is empty, but line {number} names its column");
            return Err(TextError::at(first.line, first.width + 1, reason));
        }
        Ok(())
    }

    /// Refuses what R writes and pandas prints: a header one name short, over numbered rows.
    pub(super) fn check_for_row_numbers(
        &self,
        first: Layout,
        table: &Table,
        element_bytes: usize,
    ) -> Result<(), TextError> {
        let counts_from = |start: u64| {
            let rows = table.values.chunks(table.width * element_bytes);
            let column = rows.map(|row| U256::from_le_slice(&row[..element_bytes]));
            column.zip(start..).all(|(value, count)| value == Some(count.into()))
        };
        let Some((number, header)) = self.headings.last() else { return Ok(()) };
        let is_one_short = count_names(header, first.separator) + 1 == table.width;
        let is_title = table.width == 2 || header.split_whitespace().any(heading::is_integer);
        if is_one_short && !is_title && table.height > 1 && (counts_from(0) || counts_from(1)) {
            let reason = format!("{INDEX_COLUMN} (if this is a title, pass --skip-lines {number})");
            return Err(TextError::at(*number, 1, reason));
        }
        Ok(())
    }
}

fn count_names(header: &str, separator: Separator) -> usize {
    separator.split(header).filter(|cell| !cell.is_empty()).count()
}

fn declaration(text: &str) -> Option<Separator> {
    let (key, value) = text.trim_matches('"').split_once('=')?;
    let is_declaration =
        trim(key).eq_ignore_ascii_case("sep") && value.starts_with([',', ';', '\t']);
    (is_declaration && !value.contains(char::is_alphanumeric)).then(|| Separator::of(&value[..1]))
}

/// Whether a line is a header as pandas writes it: `,a,b`, `,0,1` or `Unnamed: 0,a,b`.
fn has_unnamed_index(text: &str, separator: Separator, is_heading: bool) -> bool {
    let mut cells = separator.split(text);
    match (cells.next(), cells.next()) {
        (Some("" | "Unnamed: 0"), Some("0")) => cells.next().is_none_or(|cell| cell == "1"),
        (Some("" | "Unnamed: 0"), Some(name)) => is_heading && !name.is_empty(),
        _ => false,
    }
}

/// A cell, with its index, that makes a heading look like a damaged row after all.
fn value_among_names(text: &str, first: Layout) -> Option<(usize, &str)> {
    let cells = || first.separator.split(text);
    let fits = cells().count() == first.width;
    let is_title = first.separator == Separator::Spaces && heading::is_phrase(text);
    if !fits || is_title || heading::is_underline(text) {
        return None;
    }
    cells().enumerate().find(|(_, cell)| heading::resembles_value(cell))
}
