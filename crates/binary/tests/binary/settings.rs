//! Security, memory, and what must not change a proof.

use seastack_binary::{Error, Hash, Prover, Verifier};
use seastack_core::binary::Kernels;

use crate::{START, accept, chain, refusal};

#[test]
fn every_set_of_kernels_makes_and_takes_the_same_proof() {
    for hash in [Hash::BLAKE3, Hash::KECCAK256] {
        let (claim, proof) = chain(Prover::new(), hash, 70);
        for kernels in Kernels::available() {
            assert!(
                chain(Prover::new().kernels(kernels), hash, 70).1 == proof,
                "{hash} on {kernels:?}"
            );
            assert!(
                Verifier::new().backend(kernels.backend()).check(hash, claim, &proof.bytes).is_ok()
            );
        }
    }
}

/// With many threads the first codeword is kept, and with few it is encoded twice.
#[test]
fn threads_change_nothing() {
    let proofs = [1, 3, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| chain(Prover::new(), Hash::BLAKE3, 19_000).1)
    });
    assert!(proofs[0] == proofs[1] && proofs[0] == proofs[2]);
}

#[test]
fn the_verifier_sets_the_security() {
    let (claim, weak) = chain(Prover::new().security(60), Hash::BLAKE3, 100);
    assert_eq!(
        refusal(Hash::BLAKE3, claim, &weak.bytes),
        "it has 60 proven bits of security, fewer than 100"
    );
    assert_eq!(Verifier::new().security(60).check(Hash::BLAKE3, claim, &weak.bytes), Ok(60));
    assert!(chain(Prover::new().queries(10), Hash::BLAKE3, 100).1.bits < 5);
}

#[test]
fn a_level_out_of_reach_names_the_limit() {
    let prover = Prover::new().max_grinding(8);
    let error = prover.security(128).chain(Hash::BLAKE3, START, 100).unwrap_err();
    let Error::SecurityOutOfReach { asked: 128, most, max_grinding: 8 } = error else {
        panic!("{error}")
    };
    assert!(error.to_string().contains(&format!("reaches {most} proven bits")) && most > 110);
    assert!(prover.security(most + 1).chain(Hash::BLAKE3, START, 100).is_err());
    let (claim, proof) = chain(prover.security(most), Hash::BLAKE3, 100);
    assert_eq!(Verifier::new().security(most).check(Hash::BLAKE3, claim, &proof.bytes), Ok(most));
}

#[test]
fn a_greater_blow_up_makes_a_smaller_proof() {
    let sizes = [1, 2, 4].map(|log_blowup| {
        let (claim, proof) = chain(Prover::new().log_blowup(log_blowup), Hash::BLAKE3, 8200);
        accept(Hash::BLAKE3, claim, &proof);
        proof.bytes.len()
    });
    assert!(sizes[0] > sizes[1] && sizes[1] > sizes[2], "{sizes:?}");
}

#[test]
fn bad_settings_are_refused_before_any_work() {
    let new = Prover::new;
    for (prover, cause) in [
        (new().security(0), "at least 1 bit"),
        (new().security(usize::MAX), "proven bits with up to 16 bits of proof of work"),
        (new().log_blowup(0), "is 0, but must be from 1 to 4"),
        (new().log_blowup(5), "is 5, but must be from 1 to 4"),
        (new().max_grinding(25), "is 25, but must be from 0 to 24"),
        (new().queries(513), "is 513, but must be from 1 to 512"),
        (new().memory_limit(1 << 30), "GiB of memory, and 1.0 GiB is available"),
    ] {
        let error = prover.chain(Hash::KECCAK256, START, 1 << 25).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let error = new().log_blowup(4).chain(Hash::KECCAK256, START, 1 << 26).unwrap_err();
    assert!(error.to_string().contains("need a code of over 2^32 leaves"), "{error}");
}
