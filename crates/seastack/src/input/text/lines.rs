//! Cuts a stream into numbered lines of bounded length.

use std::io::{BufRead, BufReader, ErrorKind, Read};

use super::cells::{Separator, is_padding};
use super::excerpt::excerpt;
use super::{BUFFER_BYTES, MAX_LINE_BYTES, encoding, invalid};
use crate::Result;
use crate::error::NUL_BYTE;

/// The end-of-file mark of DOS, which `copy` still appends.
const CTRL_Z: u8 = 0x1a;

/// A physical line, without its line end.
pub(super) struct Line<'a> {
    pub(super) number: u64,
    pub(super) text: &'a str,
    /// False if the file stops without ending this line.
    pub(super) is_terminated: bool,
}

impl Line<'_> {
    pub(super) fn is_blank(&self) -> bool {
        self.text.chars().all(is_padding)
    }

    /// Rejects control characters. They suggest a binary or damaged file, in which rows may be missing.
    pub(super) fn check_is_text(&self) -> Result<()> {
        let is_foreign = |c: char| match c {
            '\t' => false,
            // Some editors show these as line ends, so what follows would look like a row.
            '\u{85}' | '\u{2028}' | '\u{2029}' => true,
            _ => c.is_ascii_control(),
        };
        let Some((offset, found)) = self.text.match_indices(is_foreign).next() else {
            return Ok(());
        };
        let reason = match found {
            "\0" => NUL_BYTE.to_owned(),
            _ => format!("found the control character {}: this is not plain text", excerpt(found)),
        };
        let column = Separator::of(self.text).split(&self.text[..offset + found.len()]).count();
        Err(invalid(self.number, column.max(1), reason))
    }
}

/// Lines that end in LF, CRLF or a lone CR.
pub(super) struct Lines<'a> {
    input: BufReader<Box<dyn Read + 'a>>,
    line: Vec<u8>,
    /// How many lines have been read.
    pub(super) count: u64,
    after_cr: bool,
}

impl<'a> Lines<'a> {
    pub(super) fn new(input: impl Read + 'a) -> Self {
        let text: Box<dyn Read> = Box::new(encoding::decode(input));
        let input = BufReader::with_capacity(BUFFER_BYTES, text);
        Self { input, line: Vec::new(), count: 0, after_cr: false }
    }

    pub(super) fn next(&mut self) -> Result<Option<Line<'_>>> {
        let is_terminated = self.read_line()?;
        if !is_terminated {
            while self.line.pop_if(|byte| *byte == CTRL_Z).is_some() {}
            if self.line.is_empty() {
                return Ok(None);
            }
        }
        self.count += 1;
        let text = str::from_utf8(&self.line).expect("valid UTF-8 was cut at ASCII bytes");
        Ok(Some(Line { number: self.count, text, is_terminated }))
    }

    /// Fills `self.line`, and tells whether a line end came before the end of the input.
    fn read_line(&mut self) -> Result<bool> {
        self.line.clear();
        loop {
            let chunk = match self.input.fill_buf() {
                Ok([]) => return Ok(false),
                Ok(chunk) => chunk,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(error.into()),
            };
            if std::mem::take(&mut self.after_cr) && chunk[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', chunk);
            let length = end.unwrap_or(chunk.len());
            if self.line.len() + length > MAX_LINE_BYTES {
                let reason = format!("the line is longer than {} MiB", MAX_LINE_BYTES >> 20);
                return Err(invalid(self.count + 1, 1, reason));
            }
            self.line.extend_from_slice(&chunk[..length]);
            if let Some(end) = end {
                self.after_cr = chunk[end] == b'\r';
                self.input.consume(end + 1);
                return Ok(true);
            }
            self.input.consume(length);
        }
    }
}
