use std::io::Read;

use serde::{Deserialize, Deserializer, Serialize};

use super::commitment::shape;
use super::digest::PendingDigests;
use super::{DigestText, List, Version};
use crate::error::require;
use crate::{Dimensions, Hash, Part, Partition, Result};

const FORMAT: &str = "seastack-part";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a JSON object")]
struct Document<Nodes> {
    #[serde(deserialize_with = "format")]
    format: String,
    version: Version<1>,
    hash: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    matrices: Option<Vec<Dimensions>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cap_height: Option<usize>,
    part_leaves: usize,
    index: usize,
    nodes: Nodes,
}

fn format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    super::expect_format(deserializer, FORMAT)
}

impl Part {
    /// One JSON object on one line.
    pub fn to_json(&self) -> String {
        let Partition { hash, shape, part_leaves } = &self.partition;
        let length = shape.byte_length;
        let nodes = self.nodes.chunks(hash.entry().digest_bytes());
        super::print(&Document {
            format: FORMAT.to_owned(),
            version: Version,
            hash: hash.name().to_owned(),
            length,
            matrices: length.is_none().then(|| shape.matrices.clone()),
            cap_height: length.is_none().then_some(shape.cap_height()),
            part_leaves: *part_leaves,
            index: self.index,
            nodes: nodes.map(|node| DigestText::new(&hash.digest(node))).collect::<Vec<_>>(),
        })
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(input: impl Read) -> Result<Self> {
        let it: Document<List<PendingDigests>> = super::parse(input, "part")?;
        let hash = Hash::named(&it.hash)?;
        let shape = shape("part", it.length, it.matrices, it.cap_height)?;
        let partition = Partition::new(hash, shape, it.part_leaves)?;
        let nodes = it.nodes.into_bytes("nodes", hash)?;
        let (index, found) = (it.index, nodes.len() / hash.entry().digest_bytes());
        let expected = partition.leaves(index)?.len().div_ceil(1 << partition.top());
        require!(found == expected, "part {index} must have {expected} nodes, not {found}");
        Ok(Self { partition, index, nodes })
    }
}
