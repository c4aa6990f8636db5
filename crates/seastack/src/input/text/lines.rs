//! Cuts a stream into numbered lines of bounded length.

use std::io::{self, Read};

use super::cells::{Separator, is_padding};
use super::excerpt::excerpt;
use super::{MAX_LINE_BYTES, encoding, invalid};
use crate::Result;
use crate::error::NUL_BYTE;

/// The end-of-file mark of DOS, which `copy` still appends.
const CTRL_Z: u8 = 0x1a;

/// How much text is read at a time: enough for several threads to share.
const BLOCK_BYTES: usize = 256 << 10;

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
    input: Box<dyn Read + 'a>,
    /// The text last read. Unlike the buffer of a `BufReader`, it stays small for a small file.
    block: Vec<u8>,
    /// How much of `block` has been used.
    used: usize,
    /// The outcome of reading `block`. A failure counts only after the lines before it.
    outcome: io::Result<usize>,
    line: Vec<u8>,
    /// How many lines have been read.
    pub(super) count: u64,
    after_cr: bool,
    /// Whether [`Lines::offer_block`] has seen this block.
    was_offered: bool,
}

impl<'a> Lines<'a> {
    pub(super) fn new(input: impl Read + 'a) -> Self {
        Self {
            input: Box::new(encoding::decode(input)),
            block: Vec::new(),
            used: 0,
            outcome: Ok(BLOCK_BYTES),
            line: Vec::new(),
            count: 0,
            after_cr: false,
            was_offered: false,
        }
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

    /// Offers `take` the unused text up to its last LF, once for each block. It
    /// returns the number of lines if it has read them all, and `None` if it has read none.
    pub(super) fn offer_block(
        &mut self,
        take: impl FnOnce(&[u8]) -> Result<Option<usize>>,
    ) -> Result<()> {
        if std::mem::replace(&mut self.was_offered, true) {
            return Ok(());
        }
        let buffer = &self.block[self.used..];
        let start = usize::from(self.after_cr && buffer.starts_with(b"\n"));
        let end = memchr::memrchr(b'\n', buffer).map_or(0, |last| last + 1);
        if let Some(count) = take(&buffer[start..end])?.filter(|&count| count > 0) {
            self.used += end;
            (self.count, self.after_cr) = (self.count + count as u64, false);
        }
        Ok(())
    }

    /// Returns false if the block before was the last.
    fn read_block(&mut self) -> Result<bool> {
        if std::mem::replace(&mut self.outcome, Ok(0))? < BLOCK_BYTES {
            return Ok(false);
        }
        self.block.clear();
        self.outcome = (&mut self.input).take(BLOCK_BYTES as u64).read_to_end(&mut self.block);
        (self.used, self.was_offered) = (0, false);
        Ok(true)
    }

    /// Fills `self.line`, and tells whether a line end came before the end of the input.
    fn read_line(&mut self) -> Result<bool> {
        self.line.clear();
        loop {
            while self.used == self.block.len() {
                if !self.read_block()? {
                    return Ok(false);
                }
            }
            let chunk = &self.block[self.used..];
            if std::mem::take(&mut self.after_cr) && chunk[0] == b'\n' {
                self.used += 1;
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
                self.used += end + 1;
                return Ok(true);
            }
            self.used += length;
        }
    }
}
