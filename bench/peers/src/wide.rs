//! The peers of `bench/run --wide`.

use bench_harness::{Job, WideCase, bytes, job};
use bench_traits::{challenger, tree};
use p3_blake3::Blake3;
use p3_challenger::{DuplexChallenger, SerializingChallenger32};
use p3_field::Field;
use p3_goldilocks::{Goldilocks, default_goldilocks_poseidon2_12};
use p3_koala_bear::{KoalaBear, default_koalabear_poseidon2_16};
use sha2::{Digest as _, Sha256};
use sha3::Sha3_256;

use crate::plonky3::{byte_mmcs, sponge_mmcs};

pub fn prepare(case: &WideCase) -> Option<Job> {
    let hash_bytes: fn(&[u8]) -> [u8; 32] = match case.hash.as_str() {
        "blake3" => |bytes| blake3::hash(bytes).into(),
        "sha3-256" => |bytes| Sha3_256::digest(bytes).into(),
        "sha256" => |bytes| Sha256::digest(bytes).into(),
        _ => return plonky3(case),
    };
    let bytes = bytes(case.size);
    Some(job(move || hash_bytes(&bytes), Vec::from))
}

#[rustfmt::skip]
fn plonky3(case: &WideCase) -> Option<Job> {
    let (koalabear, goldilocks) = (default_koalabear_poseidon2_16(), default_goldilocks_poseidon2_12());
    match (case.hash.as_str(), !case.matrices.is_empty()) {
        ("poseidon2-koalabear-t16-plonky3", true) => tree::<KoalaBear, _>(case, sponge_mmcs!(KoalaBear, 16, koalabear, <KoalaBear as Field>::Packing)),
        ("poseidon2-goldilocks-t12-plonky3", true) => tree::<Goldilocks, _>(case, sponge_mmcs!(Goldilocks, 12, goldilocks, <Goldilocks as Field>::Packing)),
        ("blake3-koalabear", true) => tree::<KoalaBear, _>(case, byte_mmcs!(KoalaBear, Blake3)),
        ("poseidon2-koalabear-t16-plonky3", false) => challenger(case, DuplexChallenger::<KoalaBear, _, 16, 8>::new(koalabear)),
        ("blake3-koalabear", false) => challenger(case, SerializingChallenger32::<KoalaBear, _>::from_hasher(Vec::new(), Blake3)),
        _ => None,
    }
}
