//! Every hash, by name.

use seastack::membership::NodeHash;
use seastack::{Commitment, Digest, ErrorKind, Hash, Matrix, Proof};
use wasm_bindgen::prelude::*;

use crate::{Result, decode, encode};

pub fn tree_hash(name: &str, mode: Option<String>) -> Result<NodeHash> {
    Ok(NodeHash::named(name, mode.as_deref())?)
}

/// The elements as integers, or the bytes as they are.
fn encoded(digest: &Digest) -> Vec<u8> {
    digest.elements().map_or_else(|| digest.as_le_bytes().to_vec(), |elements| encode(&elements))
}

#[wasm_bindgen]
pub fn names() -> Vec<String> {
    Hash::all().map(|hash| hash.name().to_owned()).collect()
}

#[wasm_bindgen(js_name = givesBytes)]
pub fn gives_bytes(name: &str) -> Result<bool> {
    Ok(Hash::named(name)?.entry().digest_field().is_none())
}

/// Hashes `count` rows of one length.
#[wasm_bindgen(js_name = hashRows)]
pub fn hash_rows(name: &str, mode: Option<String>, rows: &[u8], count: usize) -> Result<Vec<u8>> {
    let (hash, mode, rows) = (Hash::named(name)?, mode.as_deref().unwrap_or("hash"), decode(rows));
    // A matrix has no empty rows.
    if count <= 1 || rows.is_empty() {
        return Ok(encoded(&hash.hash_in_mode(mode, &rows)?).repeat(count));
    }
    let digests = hash.hash_rows(mode, &Matrix::new(&rows, rows.len() / count)?)?;
    Ok(Vec::from_iter(digests.iter().map(encoded)).concat())
}

/// Hashes strings that lie one after another, and have these lengths.
#[wasm_bindgen(js_name = hashBytes)]
pub fn hash_bytes(
    name: &str,
    mode: Option<String>,
    mut bytes: &[u8],
    lengths: &[u32],
) -> Result<Vec<u8>> {
    let strings: Vec<&[u8]> =
        lengths.iter().filter_map(|&length| bytes.split_off(..length as usize)).collect();
    Ok(encoded(
        &Hash::named(name)?
            .hash_bytes_in_mode(mode.as_deref().unwrap_or("hash_bytes"), &strings)?,
    ))
}

#[wasm_bindgen]
pub fn permute(name: &str, state: &[u8]) -> Result<Vec<u8>> {
    Ok(encode(&Hash::named(name)?.permute(&decode(state))?))
}

/// The proof in its own spelling if it verifies, so that the caller reads just what was checked.
#[wasm_bindgen(js_name = verifyOpening)]
pub fn verify_opening(commitment: &str, proof: &str) -> Result<Option<String>> {
    let commitment = Commitment::from_json(commitment.as_bytes())?;
    match Proof::from_json(proof.as_bytes())
        .and_then(|proof| commitment.verify(&proof).map(|()| proof))
    {
        Ok(proof) => Ok(Some(proof.to_json())),
        Err(error) if error.kind() == ErrorKind::InvalidProof => Ok(None),
        Err(error) => Err(error.into()),
    }
}
