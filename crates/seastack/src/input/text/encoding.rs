//! Finds a file's encoding from its first bytes.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

const SAMPLE_BYTES: u64 = 4096;

/// Drops a byte-order mark and turns UTF-16 into UTF-8; other bytes pass unchanged.
///
/// The flag tells whether the input is UTF-16, in which case broken units come out as U+FFFD.
pub(in crate::input) fn transcode(mut input: impl Read) -> io::Result<(impl Read, bool)> {
    let mut sample = Vec::new();
    input.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample)?;
    let (encoding, mark_bytes) = Encoding::for_bom(&sample).unwrap_or_else(|| (guess(&sample), 0));
    sample.drain(..mark_bytes);

    let utf16 = (encoding != UTF_8).then_some(encoding);
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(utf16).bom_sniffing(false);
    Ok((decoder.build(Cursor::new(sample).chain(input)), utf16.is_some()))
}

/// A matrix is mostly ASCII, so UTF-16 shows as a zero in every other byte.
fn guess(sample: &[u8]) -> &'static Encoding {
    let units = sample.as_chunks::<2>().0;
    let is_often_ascii = |value: fn([u8; 2]) -> u16| {
        let ascii = units.iter().filter(|&&unit| (1..0x80).contains(&value(unit))).count();
        // One such unit proves nothing: it may be where 8-bit text meets a tail of zeros.
        ascii > (units.len() / 4).max(1)
    };
    if is_often_ascii(u16::from_le_bytes) {
        UTF_16LE
    } else if is_often_ascii(u16::from_be_bytes) {
        UTF_16BE
    } else {
        UTF_8
    }
}

/// Reads a line as UTF-8 or, failing that, as Windows-1252. Digits are the same in both.
pub(super) fn decode(line: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(line) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => WINDOWS_1252.decode_without_bom_handling(line).0,
    }
}
