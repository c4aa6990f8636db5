//! The lines above the first row. They are checked again once the rows' separator and width are known.

use super::cells::{Separator, trim};
use super::excerpt::excerpt;
use super::header::{Header, INDEX_COLUMN, count_names};
use super::lines::Line;
use super::rows::Layout;
use super::{MAX_LINE_BYTES, heading, invalid, typo, value};
use crate::Result;

/// How a CSV writer spells an empty line, and also a missing value, in a single column.
const EMPTY_CELL: &str = "\"\"";

const MEND: &str =
    "write the value alone, in decimal or 0x hex, or start the line with `# ` if it holds none";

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

    /// Consumes a heading or a `sep=` line. Returns false if the line must be parsed as the first row.
    pub(super) fn absorb(&mut self, line: &Line) -> Result<bool> {
        if let Some(separator) = declaration(line.text) {
            self.declared = Some(separator);
            return Ok(true);
        }
        let separator = self.separator_of(line.text);
        let is_heading = heading::is_heading(line.text, separator) || trim(line.text) == EMPTY_CELL;
        if has_unnamed_index(line.text, separator, is_heading) {
            return Err(invalid(line.number, 1, INDEX_COLUMN));
        }
        if is_heading {
            self.heading_bytes += line.text.len();
            if self.heading_bytes > MAX_LINE_BYTES {
                let reason = format!("over {} MiB of text and no numbers", MAX_LINE_BYTES >> 20);
                return Err(invalid(line.number, 1, reason));
            }
            self.headings.push((line.number, line.text.to_string()));
        }
        Ok(is_heading)
    }

    /// Checks the headings again with the rows' separator, and returns the last one as the header.
    pub(super) fn into_header(self, first: Layout) -> Result<Option<Header>> {
        if let Some((number, header)) = self.headings.last()
            && first.ends_in_separator
            && count_names(header, first.separator) == first.width + 1
        {
            let reason = format!("the cell is empty, but line {number} names its column");
            return Err(invalid(first.line, first.width + 1, reason));
        }
        for (number, text) in &self.headings {
            if let Some((index, cell)) = value_among_names(text, first) {
                let mut reason =
                    format!("the line mixes text with values such as `{}`", excerpt(cell));
                if heading::Suspect::new(text, first.separator).is_mostly_names() {
                    reason += &format!(" ({})", heading::how_to_skip(*number, "title or header"));
                }
                return Err(invalid(*number, index + 1, reason));
            }
            if is_mistyped_row(text, first) {
                let reason =
                    format!("`{}` looks like a value with a typo; {MEND}", excerpt(trim(text)));
                return Err(invalid(*number, 1, reason));
            }
        }
        self.check_last_heading(first)?;
        let last = self.headings.into_iter().rfind(|(_, text)| !heading::is_underline(text));
        Ok(last.map(|(number, text)| Header::new(number, text, first)))
    }

    /// With one column, the last heading could be the first row: an empty cell, or a value with a remark.
    fn check_last_heading(&self, first: Layout) -> Result<()> {
        let Some(((number, text), above)) = self.headings.split_last() else { return Ok(()) };
        if trim(text) == EMPTY_CELL {
            return Err(invalid(*number, 1, value::EMPTY));
        }
        let is_name = |(_, line): &(u64, String)| heading::words(line).count() == 1;
        let is_below_header =
            above.last().is_some_and(|line| line.0 + 1 == *number && is_name(line));
        if first.width == 1 && typo::has_value_among_words(text, is_below_header) {
            let reason = format!("`{}` has text beside a value; {MEND}", excerpt(trim(text)));
            return Err(invalid(*number, 1, reason));
        }
        Ok(())
    }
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

/// Whether this heading could be a row in which every value has a typo.
fn is_mistyped_row(text: &str, first: Layout) -> bool {
    if first.width == 1 {
        return typo::could_be_one_value(text);
    }
    let cells = || first.separator.split(text).filter(|cell| !cell.is_empty());
    // Headers such as `x10,x11` are mostly digits too, so this test is stricter than for one column.
    let is_spoiled = |cell| typo::has_look_alikes(cell) || typo::has_long_run(cell);
    cells().count() == first.width && cells().all(is_spoiled)
}
