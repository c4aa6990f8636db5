//! Digests as JSON: a list of elements, or one string of bytes.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::element::ParsedElement;
use super::list::{Gather, List};
use super::{parse_bytes, parse_elements};
use crate::digest::{FixedHex, read_value};
use crate::error::{At, error};
use crate::matrix::encode_elements;
use crate::merkle::{PackedRow, PackedRows, Row};
use crate::{Digest, Hash, Result, U256};

/// Far more elements than any digest has.
const MAX_ELEMENTS: usize = 256;

/// A digest whose hash is not yet known. `Element` is the form of one element's text.
#[derive(Serialize)]
#[serde(untagged)]
pub enum DigestText<Element = String> {
    /// A digest of field elements.
    Elements(Vec<Element>),
    /// A digest of bytes, as one `0x` string.
    Bytes(String),
}

impl DigestText {
    /// The text of a digest.
    pub fn new(digest: &Digest) -> Self {
        let text = format!("{digest:x}");
        match digest.elements() {
            Some(_) => Self::Elements(text.split(' ').map(str::to_owned).collect()),
            None => Self::Bytes(text),
        }
    }

    /// The digest, if the text is one of this hash.
    pub fn digest(&self, hash: Hash) -> Result<Digest> {
        match self {
            Self::Bytes(text) => digest_of_bytes(hash, &parse_bytes(text)?),
            Self::Elements(texts) => hash.digest_from_elements(&parse_elements(texts)?),
        }
    }
}

impl DigestText<FixedHex> {
    /// The text of the bytes of one of this hash's digests, for writing only.
    pub(super) fn of_bytes(hash: Hash, bytes: &[u8]) -> Self {
        let Some(size) = hash.entry().digest_field().map(|field| field.element_bytes) else {
            return Self::Bytes(hash.digest(bytes).to_string());
        };
        Self::Elements(
            bytes.chunks(size).map(|it| FixedHex { value: read_value(it), size }).collect(),
        )
    }
}

fn digest_of_bytes(hash: Hash, bytes: &[u8]) -> Result<Digest> {
    match hash.entry().digest_field() {
        None => hash.digest_from_le_bytes(bytes),
        Some(_) => Err(error!(InvalidInput, "a digest of {hash} is a list of field elements")),
    }
}

/// Not derived: for an untagged enum, serde first buffers the whole value, at 32 bytes per item.
impl<'de, Element: Deserialize<'de>> Deserialize<'de> for DigestText<Element> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DigestVisitor(PhantomData))
    }
}

struct DigestVisitor<Element>(PhantomData<Element>);

impl<'de, Element: Deserialize<'de>> Visitor<'de> for DigestVisitor<Element> {
    type Value = DigestText<Element>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a digest, which is a 0x string or a list of them")
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(DigestText::Bytes(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut texts = Vec::with_capacity(8);
        while let Some(text) = items.next_element()? {
            if texts.len() == MAX_ELEMENTS {
                return Err(A::Error::custom(format!("a digest has over {MAX_ELEMENTS} elements")));
            }
            texts.push(text);
        }
        Ok(DigestText::Elements(texts))
    }
}

/// A list of digests that cannot be checked yet, because the hash's name may come later in the document.
#[derive(Default)]
pub(super) struct PendingDigests {
    /// A row for each digest: its elements, or its bytes.
    rows: PackedRows,
    is_bytes: Vec<bool>,
}

impl Gather for PendingDigests {
    type Item = DigestText<ParsedElement>;

    fn push(&mut self, digest: Self::Item) -> Result<()> {
        let is_bytes = matches!(digest, DigestText::Bytes(_));
        let mut row = PackedRow::default();
        match digest {
            DigestText::Elements(elements) => {
                elements.into_iter().try_for_each(|element| element.0.map(|it| row.push(it)))?
            }
            DigestText::Bytes(text) => {
                parse_bytes(&text)?.into_iter().for_each(|byte| row.push(byte.into()))
            }
        }
        self.rows.push_row(&row);
        self.is_bytes.push(is_bytes);
        Ok(())
    }
}

impl List<PendingDigests> {
    /// Checks each digest of the list called `name`, and joins their canonical bytes.
    pub fn into_bytes(self, name: &str, hash: Hash) -> Result<Vec<u8>> {
        let PendingDigests { rows, is_bytes } = self.named(name)?;
        let digest = |row: Row<'_>, is_bytes| {
            if is_bytes {
                let bytes: Vec<u8> = row.values().map(|value| value.to_le_bytes()[0]).collect();
                digest_of_bytes(hash, &bytes)
            } else {
                hash.digest_from_elements(&row.values().collect::<Vec<U256>>())
            }
        };
        // Reserve only for entries of a digest's length, so that `[],[],[]` cannot force a large allocation.
        let entry = hash.entry();
        let width = entry.digest_bytes() / entry.digest_field().map_or(1, |it| it.element_bytes);
        let whole = rows.iter().take_while(|row| row.width == width).count();
        let mut bytes = Vec::with_capacity(whole * entry.digest_bytes());
        for (index, (row, is_bytes)) in rows.iter().zip(is_bytes).enumerate() {
            match entry.digest_field() {
                Some(field) if !is_bytes && row.width == width => {
                    encode_elements(field, row.values(), &mut bytes)
                }
                _ => digest(row, is_bytes).map(|it| bytes.extend_from_slice(it.as_le_bytes())),
            }
            .at(format_args!("{name}[{index}]"))?;
        }
        Ok(bytes)
    }
}
