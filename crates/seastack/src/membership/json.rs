//! Proofs in the JSON shapes of zk-kit and circomlibjs. `docs/trees.md` lists them.

use std::fmt::Write as _;
use std::io::Read;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{LeafProof, Lookup, Operation, Position, SparseChange, SparseProof};
use crate::error::{At, bail, ensure, error, require};
use crate::json::{Number, parse, print};
use crate::matrix::read_up_to;
use crate::{Result, U256};

/// Several times the longest proof, however it is indented.
const MAX_PROOF_BYTES: u64 = 4 << 20;

fn parse_proof<T: serde::de::DeserializeOwned>(input: impl Read) -> Result<T> {
    let bytes = read_up_to(MAX_PROOF_BYTES + 1, input)?;
    require!(bytes.len() as u64 <= MAX_PROOF_BYTES, "a proof has at most 4 MiB");
    parse(&bytes[..], "proof")
}

pub(super) fn numbers(values: &[U256]) -> Vec<Number> {
    values.iter().copied().map(Number).collect()
}

pub(super) fn values(numbers: Vec<Number>) -> Vec<U256> {
    numbers.into_iter().map(|number| number.0).collect()
}

fn count(Number(value): Number, name: &str) -> Result<u64> {
    value.to_u64().ok_or_else(|| error!(InvalidProof, "{name} {value} is beyond any tree"))
}

/// The union of the members of the lean, fixed and Codex proof formats.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a JSON object")]
struct LeafDocument {
    root: Number,
    leaf: Number,
    index: Option<Number>,
    siblings: Option<Box<RawValue>>,
    path_indices: Option<Vec<Number>>,
    leaf_index: Option<Number>,
    nleaves: Option<Number>,
    path: Option<Vec<Number>>,
}

impl LeafProof {
    /// One JSON object on one line, with nodes as decimal strings.
    pub fn to_json(&self) -> String {
        let (root, leaf, siblings) =
            (Number(self.root), Number(self.leaf), numbers(&self.siblings));
        let rest = match self.position {
            Position::Lean { index } => {
                vec![("index", json!(index)), ("siblings", json!(siblings))]
            }
            Position::Fixed { index, .. } => {
                let levels: Vec<_> = siblings.chunks(self.position.arity() - 1).collect();
                let places: Vec<_> = self.position.places().take(levels.len()).collect();
                vec![
                    ("pathIndices", json!(places)),
                    ("siblings", json!(levels)),
                    ("leafIndex", json!(index)),
                ]
            }
            Position::Codex { index, size } => {
                vec![("index", json!(index)), ("nleaves", json!(size)), ("path", json!(siblings))]
            }
        };
        object([("root", json!(root)), ("leaf", json!(leaf))].into_iter().chain(rest))
    }

    /// Reads a proof of any layout. A number may be written plainly, or as a decimal or `0x` string.
    pub fn from_json(input: impl Read) -> Result<Self> {
        let LeafDocument { root, leaf, index, siblings, path_indices, leaf_index, nleaves, path } =
            parse_proof(input)?;
        let (position, siblings) = match (index, siblings, path_indices, leaf_index, nleaves, path)
        {
            (Some(index), Some(siblings), None, None, None, None) => {
                (Position::Lean { index: count(index, "index")? }, member(&siblings)?)
            }
            (None, Some(siblings), Some(places), Some(index), None, None) => {
                fixed(count(index, "leafIndex")?, &places, member(&siblings)?)?
            }
            (Some(index), None, None, None, Some(size), Some(path)) => (
                Position::Codex { index: count(index, "index")?, size: count(size, "nleaves")? },
                path,
            ),
            _ => bail!(InvalidInput, "{LEAF_SHAPES}"),
        };
        Ok(Self { root: root.0, leaf: leaf.0, position, siblings: values(siblings) })
    }
}

const LEAF_SHAPES: &str = "beside root and leaf, a proof has index and siblings (lean-imt); pathIndices, \
    siblings and leafIndex (imt); or index, nleaves and path (codex)";

fn member<T: serde::de::DeserializeOwned>(siblings: &RawValue) -> Result<T> {
    parse(siblings.get().as_bytes(), "list").at("in siblings")
}

/// A proof of a fixed tree states its position twice, and the two must agree.
fn fixed(
    index: u64,
    places: &[Number],
    levels: Vec<Vec<Number>>,
) -> Result<(Position, Vec<Number>)> {
    let others = levels.first().map_or(0, Vec::len);
    ensure!(
        others > 0 && levels.iter().all(|level| level.len() == others),
        InvalidProof,
        "every level must have the same number of siblings, and at least one"
    );
    let position = Position::Fixed { index, arity: others + 1 };
    let expected = position.places().take(levels.len()).map(|place| U256::from(place as u64));
    ensure!(
        places.iter().map(|place| place.0).eq(expected),
        InvalidProof,
        "pathIndices are not the digits of leafIndex {index}, one for each level"
    );
    Ok((position, levels.concat()))
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a JSON object")]
struct SparseDocument {
    found: bool,
    siblings: Vec<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    found_value: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_found_key: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_found_value: Option<Number>,
    is_old0: bool,
}

impl SparseProof {
    /// What circomlibjs's `find` returns, with nodes as decimal strings.
    pub fn to_json(&self) -> String {
        let found_value = self.lookup.value().map(Number);
        let other = found_value.is_none().then(|| self.lookup.entry(U256::ZERO));
        print(&SparseDocument {
            found: found_value.is_some(),
            siblings: numbers(&self.siblings),
            found_value,
            not_found_key: other.map(|(key, _)| Number(key)),
            not_found_value: other.map(|(_, value)| Number(value)),
            is_old0: self.lookup.is_empty(),
        })
    }

    /// Reads what `to_json` wrote. A number may be written plainly, or as a decimal or `0x` string.
    pub fn from_json(input: impl Read) -> Result<Self> {
        let it: SparseDocument = parse_proof(input)?;
        let lookup =
            match (it.found, it.is_old0, it.found_value, it.not_found_key, it.not_found_value) {
                (true, false, Some(Number(value)), None, None) => Lookup::Found { value },
                (false, false, None, Some(Number(key)), Some(Number(value))) => {
                    Lookup::Other { key, value }
                }
                (false, true, None, Some(Number(key)), Some(Number(U256::ZERO))) => {
                    Lookup::Empty { key }
                }
                _ => bail!(InvalidProof, "{SPARSE_SHAPES}"),
            };
        Ok(Self { lookup, siblings: values(it.siblings) })
    }
}

const SPARSE_SHAPES: &str = "a key that is found has foundValue alone, and one that is not has notFoundKey \
    and notFoundValue; isOld0 needs a notFoundValue of 0";

impl SparseChange {
    /// What circomlibjs's `insert`, `update` or `delete` returns, with nodes as decimal strings.
    pub fn to_json(&self) -> String {
        let node = |value| json!(Number(value));
        let (old_key, old_value) = self.proof.lookup.entry(self.key);
        let is_old0 = ("isOld0", json!(self.proof.lookup.is_empty()));
        let mut members = vec![
            ("oldRoot", node(self.old_root)),
            ("newRoot", node(self.new_root)),
            ("siblings", json!(numbers(&self.proof.siblings))),
            ("oldKey", node(old_key)),
            ("oldValue", node(old_value)),
        ];
        members.extend(match self.operation {
            Operation::Insert => vec![is_old0],
            Operation::Update => vec![("newKey", node(self.key)), ("newValue", node(self.value))],
            Operation::Remove => {
                vec![is_old0, ("delKey", node(self.key)), ("delValue", node(self.value))]
            }
        });
        object(members)
    }
}

/// An object that keeps the order of its members. Their names need no escapes.
pub(super) fn object<'a>(members: impl IntoIterator<Item = (&'a str, Value)>) -> String {
    let mut text = String::from("{");
    for (name, value) in members {
        let _ = write!(text, "{}\"{name}\":{value}", if text.len() > 1 { "," } else { "" });
    }
    text + "}"
}
