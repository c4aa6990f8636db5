//! Statements as JSON. `docs/formats.md` defines them.

use std::io::Read;

use seastack::json::{self, DigestText, Version, parse_elements, parse_list};
use seastack::{Commitment, Hash, Result};
use seastack::{error, quoted};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::{Claim, OpenedChunk, OpenedRows, Statement};

pub(crate) const FORMAT: &str = "seastack-statement";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a JSON object")]
struct Document {
    #[serde(deserialize_with = "format")]
    format: String,
    version: Version<1>,
    commit_hash: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    chain: Option<Chain>,
    #[serde(skip_serializing_if = "Option::is_none")]
    membership: Option<Membership>,
    #[serde(skip_serializing_if = "Option::is_none")]
    factorial: Option<Factorial>,
    #[serde(skip_serializing_if = "Option::is_none")]
    all: Option<Vec<Part>>,
}

/// A claim other than a join's. It has exactly one member.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a JSON object")]
struct Part {
    #[serde(skip_serializing_if = "Option::is_none")]
    chain: Option<Chain>,
    #[serde(skip_serializing_if = "Option::is_none")]
    membership: Option<Membership>,
    #[serde(skip_serializing_if = "Option::is_none")]
    factorial: Option<Factorial>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a JSON object")]
struct Factorial {
    n: u64,
    result: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a JSON object")]
struct Chain {
    hash: String,
    count: u64,
    start: DigestText,
    end: DigestText,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a JSON object")]
struct Membership {
    commitment: Box<RawValue>,
    openings: Vec<Opening>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a JSON object")]
struct Opening {
    index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<Vec<Vec<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chunk: Option<String>,
}

fn format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    json::expect_format(deserializer, FORMAT)
}

impl Statement {
    /// One JSON object on one line.
    pub fn to_json(&self) -> String {
        let (format, commit_hash) = (FORMAT.to_owned(), self.commit_hash.name().to_owned());
        let Part { chain, membership, factorial } = Part::of(&self.claim);
        let all = if let Claim::All(claims) = &self.claim {
            Some(claims.iter().map(Part::of).collect())
        } else {
            None
        };
        json::print(&Document {
            format,
            version: Version,
            commit_hash,
            chain,
            membership,
            factorial,
            all,
        })
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(input: impl Read) -> Result<Self> {
        let Document { commit_hash, chain, membership, factorial, all, .. } =
            json::parse(input, "statement")?;
        let claim = match (Part { chain, membership, factorial }, all) {
            (Part { chain: None, membership: None, factorial: None }, Some(all)) => {
                Claim::All(parse_list("all", &all, Part::claim)?)
            }
            (part, None) => part.claim()?,
            _ => return Err(error!(InvalidInput, r#"a statement with "all" has no other claim"#)),
        };
        Self::new(claim, listed(&commit_hash).map_err(|error| error.at("commit_hash"))?)
    }
}

impl Part {
    /// It is empty for a join's claim.
    fn of(claim: &Claim) -> Self {
        let mut part = Self::default();
        match claim {
            Claim::Chain { hash, count, start, end } => {
                let [start, end] = [start, end].map(DigestText::new);
                part.chain =
                    Some(Chain { hash: hash.name().to_owned(), count: *count, start, end });
            }
            Claim::Membership { commitment, openings } => {
                let size = commitment.hash().info().field.map_or(0, |field| field.element_bytes);
                let openings = openings.iter().map(|OpenedRows { index, rows }| Opening {
                    index: *index,
                    rows: Some(rows.iter().map(|row| json::print_elements(row, size)).collect()),
                    chunk: None,
                });
                part.membership = Some(Membership::new(commitment, openings));
            }
            Claim::Chunks { commitment, chunks } => {
                let openings = chunks.iter().map(|OpenedChunk { index, bytes }| Opening {
                    index: *index,
                    rows: None,
                    chunk: Some(json::print_bytes(bytes)),
                });
                part.membership = Some(Membership::new(commitment, openings));
            }
            Claim::Factorial { n, result } => {
                part.factorial = Some(Factorial { n: *n, result: result.to_string() });
            }
            Claim::All(_) => {}
        }
        part
    }

    fn claim(&self) -> Result<Claim> {
        match (&self.chain, &self.membership, &self.factorial) {
            (Some(chain), None, None) => chain.claim(),
            (None, Some(membership), None) => membership.claim(),
            (None, None, Some(Factorial { n, result })) => Ok(Claim::Factorial {
                n: *n,
                result: parse_elements(std::slice::from_ref(result))?[0],
            }),
            _ => {
                let members = r#""chain", "membership" and "factorial""#;
                Err(error!(InvalidInput, "a statement has exactly one of {members}"))
            }
        }
    }
}

impl Chain {
    fn claim(&self) -> Result<Claim> {
        let hash = listed(&self.hash)?;
        let start = self.start.digest(hash).map_err(|error| error.at("start"))?;
        let end = self.end.digest(hash).map_err(|error| error.at("end"))?;
        Ok(Claim::Chain { hash, count: self.count, start, end })
    }
}

impl Membership {
    fn new(commitment: &Commitment, openings: impl Iterator<Item = Opening>) -> Self {
        let commitment = RawValue::from_string(commitment.to_json()).expect("it is JSON");
        Self { commitment, openings: openings.collect() }
    }

    fn claim(&self) -> Result<Claim> {
        let commitment = Commitment::from_json(self.commitment.get().as_bytes())
            .map_err(|error| error.at("commitment"))?;
        if commitment.byte_length().is_some() {
            let chunks = parse_list("openings", &self.openings, |opening| match opening {
                Opening { index, rows: None, chunk: Some(chunk) } => {
                    Ok(OpenedChunk { index: *index, bytes: json::parse_bytes(chunk)? })
                }
                _ => Err(error!(
                    InvalidInput,
                    r#"the commitment is to a file, so it needs "chunk" and no "rows""#
                )),
            })?;
            return Ok(Claim::Chunks { commitment, chunks });
        }
        let openings = parse_list("openings", &self.openings, |opening| match opening {
            Opening { index, rows: Some(rows), chunk: None } => Ok(OpenedRows {
                index: *index,
                rows: parse_list("rows", rows, |row| parse_elements(row))?,
            }),
            _ => Err(error!(
                InvalidInput,
                r#"the commitment is to matrices, so it needs "rows" and no "chunk""#
            )),
        })?;
        Ok(Claim::Membership { commitment, openings })
    }
}

/// A custom instance has no circuit, so none is derived.
fn listed(name: &str) -> Result<Hash> {
    let found = Hash::all().find(|hash| hash.name() == name);
    found.ok_or_else(|| error!(InvalidInput, "{} is not the full name of a hash", quoted(name)))
}
