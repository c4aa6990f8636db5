//! The conventions of Seastack's JSON files, for formats that are built on them.
//!
//! A document is an object that starts with its `format` and its `version`. Elements are strings of `0x` hex.

mod commitment;
mod digest;
mod element;
mod list;
mod number;
mod part;
mod proof;
mod screen;
mod write;

use std::io::{self, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use self::digest::DigestText;
pub(crate) use self::list::{Gather, List};
pub(crate) use self::number::Number;
use self::screen::Screened;
pub(crate) use self::write::{into_text, push_hex, push_list};
use crate::digest::FixedHex;
use crate::error::{At, error, quoted};
use crate::{Error, Result, U256};

/// Reads a document as UTF-8, or as its byte-order mark says: some shells redirect to UTF-16.
pub fn parse<T: DeserializeOwned>(mut input: impl Read, what: &str) -> Result<T> {
    // With the reader's type erased, the parser is compiled once for each document.
    let input: &mut dyn Read = &mut input;
    let text = DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(input);
    serde_json::from_reader(BufReader::new(Screened::new(text))).map_err(|it| explain(it, what))
}

/// [`parse`] for documents that are often long. serde reads text in memory twice as fast as a stream.
///
/// A document that is too long for that, or has any fault, goes to [`parse`] from its start.
fn parse_in_memory<T: DeserializeOwned>(mut input: impl Read, what: &str) -> Result<T> {
    const MOST_BYTES: usize = 4 << 20;
    let (input, mut start): (&mut dyn Read, _) = (&mut input, Vec::new());
    let outcome = input.take(MOST_BYTES as u64).read_to_end(&mut start);
    start.shrink_to_fit();
    match outcome {
        Err(cause) => parse(start.as_slice().chain(Failing(Some(cause))), what),
        Ok(MOST_BYTES) => parse(start.as_slice().chain(input), what),
        Ok(_) => {
            let text = str::from_utf8(&start).ok().filter(|_| screen::surely_passes(&start));
            let document = text.and_then(|text| serde_json::from_str(text).ok());
            document.map_or_else(|| parse(&start[..], what), Ok)
        }
    }
}

/// All the text of a document whose strings may have any length, for [`parse_text`].
pub(crate) fn read_text(mut input: impl Read) -> Result<String> {
    let input: &mut dyn Read = &mut input;
    let mut text = String::new();
    DecodeReaderBytesBuilder::new()
        .strip_bom(true)
        .utf8_passthru(true)
        .build(input)
        .read_to_string(&mut text)?;
    Ok(text)
}

/// [`parse`] for a document that borrows from its text.
pub(crate) fn parse_text<'a, T: Deserialize<'a>>(text: &'a str, what: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|it| explain(it, what))
}

/// A reader that repeats another's failure.
struct Failing(Option<io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(self.0.take().unwrap_or_else(|| io::ErrorKind::Other.into()))
    }
}

fn explain(cause: serde_json::Error, what: &str) -> Error {
    let (line, column) = (cause.line(), cause.column());
    match cause.io_error_kind() {
        Some(io::ErrorKind::InvalidData) => {
            error!(InvalidInput, "not a valid {what}: {}", io::Error::from(cause))
        }
        Some(_) => io::Error::from(cause).into(),
        // A failed command whose output was redirected leaves an empty file, so name that case.
        None if cause.is_eof() && (line, column) == (1, 0) => {
            error!(InvalidInput, "not a valid {what}: the file is empty")
        }
        None => {
            let reason = reason(&cause);
            error!(InvalidInput, "line {line}, column {column}: not a valid {what}: {reason}")
        }
    }
}

/// serde's message without its position or Rust type names. It is truncated, since it may quote long input.
fn reason(cause: &serde_json::Error) -> String {
    if cause.is_eof() {
        return "the file is truncated".to_owned();
    }
    let message = cause.to_string();
    let reason = message.rsplit_once(" at line ").map_or(&message[..], |(reason, _)| reason);
    let reason = match reason.rsplit_once(", expected ") {
        Some((found, "u32" | "u64" | "usize")) => &format!("{found}, expected a whole number"),
        _ => reason,
    };
    reason.chars().take(200).map(|c| if c.is_control() { '?' } else { c }).collect()
}

/// Whether the file starts with the ASCII `text`. Only visible ASCII characters are compared, which
/// passes over white space, a byte-order mark and the zeros of UTF-16.
pub(crate) fn starts_with(file: &[u8], text: &str) -> bool {
    let mut found = file.iter().copied().filter(u8::is_ascii_graphic);
    text.bytes().filter(u8::is_ascii_graphic).all(|byte| found.next() == Some(byte))
}

/// Writes a document on one line.
///
/// # Panics
///
/// If it holds more than strings, numbers, lists and structs.
pub fn print<T: Serialize>(document: &T) -> String {
    serde_json::to_string(document).expect("documents hold only strings, numbers and lists")
}

/// Deserialises the `format` member. Checking it at once reports the wrong kind of file as such,
/// before any other member fails.
pub fn expect_format<'de, D: Deserializer<'de>>(
    deserializer: D,
    expected: &str,
) -> Result<String, D::Error> {
    let found = String::deserialize(deserializer)?;
    if found == expected {
        Ok(found)
    } else {
        Err(D::Error::custom(format!("its format is {}, not \"{expected}\"", quoted(&found))))
    }
}

/// The `version` member of a document. Deserialising rejects any version but `LATEST`.
#[derive(Default)]
pub struct Version<const LATEST: u32>;

impl<const LATEST: u32> Serialize for Version<LATEST> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(LATEST)
    }
}

impl<'de, const LATEST: u32> Deserialize<'de> for Version<LATEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            version if version == LATEST => Ok(Self),
            version => Err(D::Error::custom(format!(
                "it has format version {version}, and this release reads only version {LATEST}"
            ))),
        }
    }
}

/// Each element as `0x` and two digits for each of `size` bytes, which is at most 32.
pub fn print_elements(elements: &[U256], size: usize) -> Vec<String> {
    elements.iter().map(|&value| FixedHex { value, size }.with_text(str::to_owned)).collect()
}

/// Reads integers in decimal or hex. They are not compared with any modulus.
pub fn parse_elements(texts: &[String]) -> Result<Vec<U256>> {
    texts.iter().map(|text| parse_element(text)).collect()
}

#[inline]
fn parse_element(text: &str) -> Result<U256> {
    text.parse()
        .map_err(|cause| error!(InvalidInput, "{} is not an element: {cause}", quoted(text)))
}

/// `0x`, and two hex digits for each byte.
pub fn print_bytes(bytes: &[u8]) -> String {
    format!("0x{}", hex::encode(bytes))
}

/// Reads what [`print_bytes`] wrote.
pub fn parse_bytes(text: &str) -> Result<Vec<u8>> {
    let bytes = text.strip_prefix("0x").and_then(|digits| hex::decode(digits).ok());
    bytes.ok_or_else(|| {
        error!(InvalidInput, "{} is not 0x and two hex digits for each byte", quoted(text))
    })
}

/// Converts each item of the list called `name`, and says which one failed.
pub fn parse_list<T, U>(
    name: &str,
    items: &[T],
    parse: impl Fn(&T) -> Result<U>,
) -> Result<Vec<U>> {
    let parse = |(index, item)| parse(item).at(format_args!("{name}[{index}]"));
    items.iter().enumerate().map(parse).collect()
}

#[test]
fn parsing_in_memory_agrees_with_streaming() {
    let string = |len| format!("[\"{}\"]", "a".repeat(len)).into_bytes();
    let padded = |len: usize| [" ".repeat(len - 2), "[]".into()].concat().into_bytes();
    let mut texts = Vec::from([(16 << 10) - 1, 16 << 10, 8 << 10].map(string));
    texts.extend([(4 << 20) - 1, 4 << 20, (4 << 20) + 1].map(padded));
    texts.push(format!("[\"{}\"]", "\\\"".repeat(9 << 10)).into());
    let short: [&[u8]; 9] = [
        b"",
        b"[]",
        b"[\"a\"",
        b"[1]",
        b"[]x",
        b"[]\0",
        b"[\"\xff\"]",
        b"\xef\xbb\xbf[]",
        b"\xff\xfe[\0]\0",
    ];
    texts.extend(short.map(Vec::from));
    let shown = |result: Result<Vec<String>>| result.map_err(|it| (it.kind(), it.to_string()));
    for text in &texts {
        assert_eq!(shown(parse_in_memory(&text[..], "list")), shown(parse(&text[..], "list")));
        let cut = || text.as_slice().chain(Failing(Some(io::ErrorKind::TimedOut.into())));
        assert_eq!(shown(parse_in_memory(cut(), "list")), shown(parse(cut(), "list")));
    }
}
