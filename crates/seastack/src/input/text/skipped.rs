//! The lines that hold no values, and the bounded list of them.

use super::cells::{Separator, is_padding};
use super::excerpt::excerpt;
use super::invalid;
use super::lines::Line;
use crate::{Result, SkippedLine};

/// The most headings, comments and empty rows in a file.
pub(super) const MAX_SKIPPED: usize = 10_000;

/// Whether a line may be skipped wherever it stands: a comment, or a spreadsheet's empty row.
pub(super) fn is_filler(text: &str) -> bool {
    let starts_with_digit = text.as_bytes().first().is_some_and(u8::is_ascii_digit);
    !starts_with_digit && (is_comment(text) || is_empty_row(text))
}

/// The space is required because spreadsheets write `#N/A` or `####` in place of a value.
fn is_comment(text: &str) -> bool {
    let Some(rest) = text.trim_start_matches(is_padding).strip_prefix('#') else {
        return false;
    };
    rest.is_empty() || rest.strip_prefix('#').unwrap_or(rest).starts_with(' ')
}

/// A lone `""` is not an empty row: it is a missing value in a file of one column.
fn is_empty_row(text: &str) -> bool {
    if !text.chars().all(|c| is_padding(c) || matches!(c, ',' | ';' | '"')) {
        return false;
    }
    let separator = Separator::of(text);
    text.contains(separator.explicit()) && separator.split(text).all(str::is_empty)
}

#[derive(Default)]
pub(super) struct Skipped {
    pub(super) list: Vec<SkippedLine>,
    /// How many entries the user asked for; the limit does not apply to them.
    requested: usize,
}

impl Skipped {
    /// Lists a line that was found to hold no values.
    pub(super) fn push(&mut self, line: &Line) -> Result<()> {
        line.check_is_text()?;
        if self.list.len() - self.requested == MAX_SKIPPED {
            let reason = format!(
                "more than {MAX_SKIPPED} lines are titles, comments or empty rows; remove them"
            );
            return Err(invalid(line.number, 1, reason));
        }
        self.list.push(SkippedLine { line: line.number, text: excerpt(line.text) });
        Ok(())
    }

    /// Lists one of the lines up to `last` that the user asked to skip.
    pub(super) fn push_requested(&mut self, line: &Line, last: u64) {
        if line.is_blank() || self.requested > MAX_SKIPPED {
            return;
        }
        let text = match self.requested {
            MAX_SKIPPED => format!("(and every line up to {last})"),
            _ => excerpt(line.text),
        };
        self.list.push(SkippedLine { line: line.number, text });
        self.requested += 1;
    }
}
