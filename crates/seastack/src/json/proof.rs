use std::io::Read;

use serde::{Deserialize, Deserializer, Serialize};

use super::{DigestText, Version, parse_bytes, parse_elements, parse_list, print_elements};
use crate::error::{ensure, error};
use crate::merkle::Data;
use crate::{Error, Hash, Opening, Proof, Result};

const FORMAT: &str = "seastack-proof";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a JSON object")]
struct Document {
    #[serde(deserialize_with = "format")]
    format: String,
    version: Version<1>,
    hash: String,
    openings: Vec<OpeningText>,
    siblings: Vec<DigestText>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a JSON object")]
struct OpeningText {
    index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<Vec<Vec<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chunk: Option<String>,
}

fn format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    super::expect_format(deserializer, FORMAT)
}

impl Proof {
    /// One JSON object on one line.
    pub fn to_json(&self) -> String {
        let size = self.element_bytes;
        let openings = self.openings.iter().map(|opening| OpeningText {
            index: opening.index,
            rows: opening
                .rows()
                .map(|rows| rows.iter().map(|row| print_elements(row, size)).collect()),
            chunk: opening.chunk().map(|chunk| format!("0x{}", hex::encode(chunk))),
        });
        super::print(&Document {
            format: FORMAT.to_owned(),
            version: Version,
            hash: self.hash_name.clone(),
            openings: openings.collect(),
            siblings: self.siblings.iter().map(DigestText::new).collect(),
        })
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    ///
    /// A document in the form of a proof whose values no tree could give is an
    /// [`InvalidProof`](crate::ErrorKind::InvalidProof).
    pub fn from_json(input: impl Read) -> Result<Self> {
        super::parse::<Document>(input, "proof")?.proof().map_err(Error::in_proof)
    }
}

impl Document {
    fn proof(&self) -> Result<Proof> {
        let (hash_name, hash) = Hash::like(&self.hash)?;
        ensure!(
            hash_name == self.hash,
            InvalidProof,
            "the hash must have its full name, {hash_name}"
        );
        let openings =
            parse_list("openings", &self.openings, |OpeningText { index, rows, chunk }| {
                let data = match (rows, chunk) {
                    (Some(rows), None) => {
                        Data::Rows(parse_list("rows", rows, |row| parse_elements(row))?)
                    }
                    (None, Some(chunk)) => Data::Chunk(parse_bytes(chunk)?),
                    _ => {
                        return Err(error!(
                            InvalidProof,
                            "an opening has either \"rows\" or \"chunk\""
                        ));
                    }
                };
                Ok(Opening { index: *index, data })
            })?;
        let siblings = parse_list("siblings", &self.siblings, |digest| digest.digest(hash))?;
        Ok(Proof { hash_name, ..Proof::new(hash, openings, siblings) })
    }
}
