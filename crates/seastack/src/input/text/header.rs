//! Checks the header line against the rows, to catch index columns and thousands separators.

use seastack_core::U256;

use super::cells::{Separator, trim};
use super::rows::Layout;
use super::{Table, heading, invalid};
use crate::Result;

pub(super) const INDEX_COLUMN: &str = "the first column has no name, so it seems to number the \
    rows and not to be data; export without it (in pandas, index=False), or name it to keep it";

/// The last title or header above the rows.
pub(super) struct Header {
    line: u64,
    text: String,
    first: Layout,
    /// How many columns the line spans.
    cells: usize,
    /// Whether every row so far could be `cells` numbers with thousands separators.
    could_be_grouped: bool,
}

impl Header {
    pub(super) fn new(line: u64, text: String, first: Layout) -> Self {
        let has_trailing_separator =
            first.ends_in_separator && first.separator.split(&text).last() == Some("");
        let cells = match first.separator.split(&text).count() - usize::from(has_trailing_separator)
        {
            // Spaces may also separate the words of a single title.
            words if first.separator == Separator::Spaces && words > first.width => 1,
            cells => cells,
        };
        let may_group_digits = matches!(first.separator, Separator::Comma | Separator::Spaces);
        Self { line, text, first, cells, could_be_grouped: may_group_digits && cells < first.width }
    }

    /// Whether the line has a cell for each column, so that the rows need no other header.
    pub(super) fn names_every_column(&self) -> bool {
        self.cells >= self.first.width
    }

    /// Records whether this row, too, could be numbers with thousands separators.
    #[inline]
    pub(super) fn see_row(&mut self, text: &str) {
        if self.could_be_grouped {
            let groups = groups_of_three(text, self.first.separator);
            self.could_be_grouped = self.cells + groups >= self.first.width;
        }
    }

    /// Whether [`see_row`](Self::see_row) could still learn anything.
    pub(super) fn needs_rows(&self) -> bool {
        self.could_be_grouped
    }

    /// Refuses a line that names fewer columns than the rows have, once all rows are seen.
    pub(super) fn check(&self, table: &Table) -> Result<()> {
        let Self { line, cells, first: Layout { width, .. }, .. } = *self;
        let fix = heading::how_to_skip(line, "title");
        if self.is_above_row_numbers(table) {
            return Err(invalid(line, 1, format!("{INDEX_COLUMN} ({fix})")));
        }
        if self.could_be_grouped || self.is_short_header() {
            let names = crate::error::counted(cells, "cell");
            let reason = format!(
                "the header has {names}, but the rows have {width} values, so the numbers may hold \
                 thousands separators or decimal commas; remove those, or name every column ({fix})"
            );
            return Err(invalid(line, cells + 1, reason));
        }
        Ok(())
    }

    /// Detects the output of R and of pandas' `print`: a header one name short, over numbered rows.
    fn is_above_row_numbers(&self, table: &Table) -> bool {
        let is_one_short = count_names(&self.text, self.first.separator) + 1 == table.width;
        let is_title = table.width == 2 || self.text.split_whitespace().any(heading::is_integer);
        let is_numbered = || counts_up(table, table.width, 0) || counts_up(table, table.width, 1);
        is_one_short && !is_title && table.height > 1 && is_numbered()
    }

    /// Whether the line is a header with too few names, like `a,b`, not a title like `Report, March 2024`.
    fn is_short_header(&self) -> bool {
        let Layout { separator, width, .. } = self.first;
        let names = || separator.split(&self.text).filter(|cell| !cell.is_empty());
        let is_single_words = names().all(|name| heading::words(name).count() == 1);
        let is_prose = !is_single_words && (self.text.contains(", ") || self.text.contains("; "));
        let is_header = match names().count() {
            _ if separator == Separator::Spaces => false,
            // A single name may be a title, unless each row could be one decimal fraction, like `1,5`.
            1 => is_single_words && separator == Separator::Comma && width == 2,
            _ => !is_prose,
        };
        is_header && self.cells < width
    }
}

/// Whether the values that lie `step` apart count up from `start`.
fn counts_up(table: &Table, step: usize, start: u64) -> bool {
    let values = table.values.chunks(table.values.len() / (table.width * table.height));
    let mut counted = values.step_by(step).zip(start..);
    counted.all(|(value, count)| U256::from_le_slice(value) == Some(count.into()))
}

pub(super) fn count_names(header: &str, separator: Separator) -> usize {
    separator.split(header).filter(|cell| !cell.is_empty()).count()
}

/// How many cells of a row could continue the number before them, as `234` does in `1,234`.
fn groups_of_three(row: &str, separator: Separator) -> usize {
    let is_digits = |cell: &str| cell.bytes().all(|byte| byte.is_ascii_digit());
    let cells = trim(row).split(char::from(separator as u8));
    let continues = |&(before, cell): &(&str, &str)| {
        let before = before.trim_start();
        (1..=3).contains(&before.len()) && cell.len() == 3 && is_digits(before) && is_digits(cell)
    };
    cells.clone().zip(cells.skip(1)).filter(continues).count()
}

/// Whether a row is spelled as the header that pandas gives to columns without names: `0,1,2`.
pub(super) fn is_column_numbers(row: &str, first: Layout) -> bool {
    let cells = first.separator.split(row).take(first.width);
    cells.enumerate().all(|(index, cell)| cell == index.to_string())
}

/// The warning for a first row of `0,1,2`, or `None` if the whole table continues that sequence.
pub(super) fn column_numbers_warning(line: u64, table: &Table) -> Option<String> {
    (!counts_up(table, 1, 0)).then(|| {
        format!(
            "line {line} is read as a row, but it counts up from 0 as the header that pandas writes \
             does; if it is a header, pass --skip-lines {line}"
        )
    })
}
