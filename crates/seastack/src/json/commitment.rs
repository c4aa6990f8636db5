use std::io::Read;

use serde::{Deserialize, Deserializer, Serialize};

use super::digest::PendingDigests;
use super::{DigestText, List, Version};
use crate::error::{At, bail, require};
use crate::merkle::Shape;
use crate::{Commitment, Dimensions, Hash, Result};

const FORMAT: &str = "seastack-commitment";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a JSON object")]
struct Document<Cap> {
    #[serde(deserialize_with = "format")]
    format: String,
    version: Version<1>,
    hash: String,
    root: DigestText,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    matrices: Option<Vec<Dimensions>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cap_height: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cap: Option<Cap>,
}

fn format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    super::expect_format(deserializer, FORMAT)
}

impl Commitment {
    /// One JSON object on one line.
    pub fn to_json(&self) -> String {
        let text = DigestText::new;
        let of_matrices = self.byte_length().is_none();
        super::print(&Document {
            format: FORMAT.to_owned(),
            version: Version,
            hash: self.hash().name().to_owned(),
            root: text(self.root()),
            length: self.byte_length(),
            matrices: of_matrices.then(|| self.matrices().to_vec()),
            cap_height: of_matrices.then_some(self.cap_height()),
            cap: (self.cap_height() > 0).then(|| self.cap().iter().map(text).collect::<Vec<_>>()),
        })
    }

    /// Reads what [`to_json`](Self::to_json) wrote, and checks that its parts agree.
    pub fn from_json(input: impl Read) -> Result<Self> {
        let document: Document<List<PendingDigests>> = super::parse(input, "commitment")?;
        let hash = Hash::named(&document.hash)?;
        let root = document.root.digest(hash).at("root")?;
        let Document { length, matrices, cap_height, cap, .. } = document;
        let shape = shape("commitment", length, matrices, cap_height)?;
        if let Some(stated) = cap_height {
            hash.field()?;
            let fits = shape.cap_height() == stated;
            require!(fits, "the cap height {stated} is more than the tree's depth");
        }
        require!(length.is_none() || cap.is_none(), "a commitment to a file has no \"cap\"");
        let mut cap = match cap {
            Some(cap) => cap.into_bytes("cap", hash)?,
            None => root.as_le_bytes().to_vec(),
        };
        let size = hash.entry().digest_bytes();
        let (found, expected) = (cap.len() / size, shape.cap_len());
        require!(found == expected, "the cap must have {expected} digests, not {found}");
        let ends_in_zeros = cap.drain(shape.nodes(shape.cap_level()) * size..).all(|it| it == 0);
        let commitment = Self::new(hash, shape, cap)?;
        require!(*commitment.root() == root && ends_in_zeros, "the cap does not lead to the root");
        Ok(commitment)
    }
}

/// The shape that the members of a commitment or a part describe.
pub(super) fn shape(
    what: &str,
    length: Option<u64>,
    matrices: Option<Vec<Dimensions>>,
    cap_height: Option<usize>,
) -> Result<Shape> {
    match (length, matrices, cap_height) {
        (Some(length), None, None) => Shape::of_bytes(length),
        (None, Some(matrices), Some(cap_height)) => Shape::new(matrices, cap_height),
        _ => bail!(InvalidInput, r#"a {what} has either "length", or "matrices" and "cap_height""#),
    }
}
