use std::fmt;
use std::io::Read;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::digest::PendingDigests;
use super::element::ParsedElement;
use super::list::Items;
use super::{DigestText, Gather, List, Version, parse_bytes};
use crate::digest::FixedHex;
use crate::error::{bail, ensure};
use crate::merkle::{Data, Digests, PackedRow, PackedRows, Rows};
use crate::{Error, Hash, Opening, Proof, Result};

const FORMAT: &str = "seastack-proof";

/// Generic over its lists, which are serialised from iterators but deserialised straight into packed forms.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a JSON object")]
struct Document<Openings, Siblings> {
    #[serde(deserialize_with = "format")]
    format: String,
    version: Version<1>,
    hash: String,
    openings: Openings,
    siblings: Siblings,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a JSON object")]
struct OpeningText<Rows> {
    index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<Rows>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chunk: Option<String>,
}

fn format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    super::expect_format(deserializer, FORMAT)
}

impl Proof {
    /// One JSON object on one line.
    pub fn to_json(&self) -> String {
        let Digests { hash, ref bytes, .. } = self.siblings;
        let size = hash.entry().field.map_or(0, |field| field.element_bytes);
        let openings = self.openings.iter().map(|opening| OpeningText {
            index: opening.index,
            rows: match &opening.data {
                Data::Rows(rows) => Some(Items(rows.packed.iter().map(move |row| {
                    Items(row.values().map(move |value| FixedHex { value, size }))
                }))),
                Data::Chunk(_) => None,
            },
            chunk: opening.chunk().map(super::print_bytes),
        });
        let siblings = bytes.chunks(hash.entry().digest_bytes());
        super::print(&Document {
            format: FORMAT.to_owned(),
            version: Version,
            hash: self.hash_name.clone(),
            openings: Items(openings),
            siblings: Items(siblings.map(|bytes| DigestText::of_bytes(hash, bytes))),
        })
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    ///
    /// A well-formed document with values that no tree could produce gives an
    /// [`InvalidProof`](crate::ErrorKind::InvalidProof) error.
    pub fn from_json(input: impl Read) -> Result<Self> {
        super::parse_in_memory::<Document<_, _>>(input, "proof")?.proof().map_err(Error::in_proof)
    }
}

impl Document<List<Vec<Opening>>, List<PendingDigests>> {
    fn proof(self) -> Result<Proof> {
        let (hash_name, hash) = Hash::stand_in_for(&self.hash)?;
        ensure!(
            hash_name == self.hash,
            InvalidProof,
            "the hash must have its full name, {hash_name}"
        );
        let mut openings = self.openings.named("openings")?;
        openings.shrink_to_fit();
        let siblings = self.siblings.into_bytes("siblings", hash)?;
        Ok(Proof { hash_name, ..Proof::new(hash, openings, siblings) })
    }
}

impl Gather for Vec<Opening> {
    type Item = OpeningObject;

    fn push(&mut self, OpeningObject(opening): OpeningObject) -> Result<()> {
        let data = match (opening.rows, opening.chunk) {
            (Some(rows), None) => Data::Rows(Rows::new(&rows.named("rows")?)),
            (None, Some(chunk)) => Data::Chunk(parse_bytes(&chunk)?),
            _ => bail!(InvalidProof, "an opening has either \"rows\" or \"chunk\""),
        };
        Vec::push(self, Opening { index: opening.index, data });
        Ok(())
    }
}

impl Gather for PackedRows {
    type Item = List<PackedRow>;

    fn push(&mut self, row: List<PackedRow>) -> Result<()> {
        self.push_row(&row.unnamed()?);
        Ok(())
    }
}

impl Gather for PackedRow {
    type Item = ParsedElement;

    #[inline]
    fn push(&mut self, element: ParsedElement) -> Result<()> {
        PackedRow::push(self, element.0?);
        Ok(())
    }
}

/// An opening that must be a JSON object. A derived reader would also accept a list of the members'
/// values, which would let 12 bytes of input allocate a whole [`Opening`].
pub(crate) struct OpeningObject(OpeningText<List<PackedRows>>);

impl<'de> Deserialize<'de> for OpeningObject {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(OpeningVisitor)
    }
}

struct OpeningVisitor;

impl<'de> Visitor<'de> for OpeningVisitor {
    type Value = OpeningObject;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<OpeningObject, A::Error> {
        OpeningText::deserialize(MapAccessDeserializer::new(members)).map(OpeningObject)
    }
}
