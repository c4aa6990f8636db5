//! Checks the openings that the host's `seastack compact` wrote, and refuses altered ones.
//!
//! It prints a line for each: its hash, its bytes, its instructions and its stack.

#![no_std]
#![no_main]

use board::fs::File;
use board::io::Read;
use board::{print, println};
use seastack_core::compact::{Commitment, Error, Modes, RowHash};
use seastack_core::field::{Field, Goldilocks};
use seastack_core::mode::Domain;
use seastack_core::permutation::*;
use seastack_core::{Blake3, Mode};

board::entry!(main);

/// What the host was asked to open.
const INDEX: u32 = 5;

fn main() {
    let [mut trusted, mut opening] = [[0; 2048]; 2];
    let (trusted, opening) =
        (read(c"commitment.bin", &mut trusted), read(c"opening.bin", &mut opening));
    let commitment = &Commitment::from_bytes(trusted).expect("the commitment is whole");
    let plonky3 = |permutation| Modes {
        leaf: Mode::padding_free(permutation),
        node: Mode::truncated(permutation),
    };
    let bn254 =
        |permutation, node| Modes { leaf: Mode::sponge(permutation, Domain::Elements), node };
    match commitment.hash_name() {
        "blake3" | "blake3-goldilocks" => check::<Goldilocks>(commitment, &Blake3::PLAIN, opening),
        "poseidon2-koalabear-t16-plonky3" => {
            let it = POSEIDON2_KOALABEAR_T16_PLONKY3;
            check(
                commitment,
                &Modes { leaf: Mode::padding_free(it), node: Mode::truncated(it) },
                opening,
            );
        }
        "poseidon2-goldilocks-t8-plonky3" => {
            check(commitment, &plonky3(POSEIDON2_GOLDILOCKS_T8_PLONKY3), opening)
        }
        "monolith-goldilocks-t8-plonky3" => {
            check(commitment, &plonky3(MONOLITH_GOLDILOCKS_T8_PLONKY3), opening)
        }
        "poseidon-bn254-t3-circom" => {
            let it = POSEIDON_BN254_T3_CIRCOM;
            check(commitment, &bn254(it, Mode::circom(it)), opening);
        }
        "poseidon2-bn254-t3-horizen-new" => {
            let it = POSEIDON2_BN254_T3_HORIZEN_NEW;
            check(commitment, &bn254(it, Mode::horizen_compress(it)), opening);
        }
        name => panic!("this firmware lacks {name}"),
    }
}

fn read<'a>(name: &core::ffi::CStr, buffer: &'a mut [u8]) -> &'a mut [u8] {
    let mut file = File::open(name).expect("the host has written the file");
    let contents = &mut buffer[..file.metadata().expect("it is a file").len() as usize];
    file.read_exact(contents).expect("the file is whole");
    contents
}

fn verify<F: Field>(
    commitment: &Commitment<'_>,
    hash: &impl RowHash<F>,
    opening: &[u8],
) -> Result<u32, Error> {
    match commitment.matrices().map(|(_, width)| width as usize).sum() {
        0 => commitment.verify_chunk(hash, opening).map(|(index, _)| index),
        width => commitment.verify_rows(hash, opening, &mut [F::ZERO; 8][..width]),
    }
}

fn check<F: Field>(commitment: &Commitment<'_>, hash: &impl RowHash<F>, opening: &mut [u8]) {
    let mut accept = || assert_eq!(verify(commitment, hash, opening), Ok(INDEX));
    let (instructions, stack) = (board::instructions(&mut accept), board::stack(&mut accept));
    print!("{} {}", commitment.hash_name(), opening.len());
    println!(" {instructions} {stack}");

    for place in (0..9).chain((9..opening.len()).step_by(31)) {
        opening[place] ^= 1;
        assert!(
            verify(commitment, hash, opening).is_err(),
            "it verifies with byte {place} altered"
        );
        opening[place] ^= 1;
    }
    assert_eq!(verify(commitment, hash, &opening[..opening.len() - 1]), Err(Error::Length));
}
