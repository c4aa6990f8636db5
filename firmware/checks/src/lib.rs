//! The hashes that the firmware checks and measures.

#![no_std]

use board::fs::File;
use board::io::Read;
use seastack_core::field::Field;
use seastack_core::mode::Domain;
use seastack_core::permutation::*;
use seastack_core::{Backend, Blake3, Mode, catalogue, decode_le, encode_le};

/// Takes canonical little-endian elements, or bytes, and fills the output likewise.
pub type Function = fn(&[u8], &mut [u8]) -> Option<()>;

pub struct Hash {
    pub name: &'static str,
    /// The bytes in a state. BLAKE3 has one block instead.
    pub bytes: usize,
    pub permute: Function,
    pub modes: &'static [(&'static str, Function)],
}

/// No input or output of a mode has more.
const MOST_ELEMENTS: usize = 40;

#[inline(always)]
fn permute<F: Field, const T: usize>(
    permutation: &Permutation<'_, F>,
    input: &[u8],
    output: &mut [u8],
) -> Option<()> {
    let mut state = [F::ZERO; T];
    decode_le(Backend::PORTABLE, input, &mut state).ok()?;
    permutation.permute(&mut state).ok()?;
    encode_le(Backend::PORTABLE, &state, output).ok()
}

fn hash<F: Field>(mode: Mode<'_, F>, input: &[u8], output: &mut [u8]) -> Option<()> {
    let [mut elements, mut digest] = [[F::ZERO; MOST_ELEMENTS]; 2];
    let (elements, digest) =
        (elements.get_mut(..input.len() / F::BYTES)?, &mut digest[..mode.digest_len()]);
    decode_le(Backend::PORTABLE, input, elements).ok()?;
    mode.hash(elements, digest).ok()?;
    encode_le(Backend::PORTABLE, digest, output).ok()
}

fn blake3(input: &[u8], output: &mut [u8]) -> Option<()> {
    *<&mut [u8; 32]>::try_from(output.get_mut(..32)?).ok()? = Blake3::PLAIN.hash(input);
    Some(())
}

/// Every permutation has Seastack's sponge, and these further modes.
macro_rules! hashes {
    ($($name:literal: $permutation:ident, $width:literal x $bytes:literal $(, $mode:literal $make:expr)*;)*) => {
        pub const HASHES: &[Hash] = &[
            $(Hash {
                name: $name,
                bytes: $width * $bytes,
                permute: |input, output| permute::<_, $width>(&$permutation, input, output),
                modes: &[
                    ("sponge", |input, output| hash(Mode::sponge($permutation, Domain::Elements), input, output)),
                    ("feed_forward", |input, output| hash(Mode::feed_forward($permutation), input, output)),
                    $(($mode, |input, output| hash($make($permutation), input, output)),)*
                ],
            },)*
            Hash { name: "blake3", bytes: 64, permute: blake3, modes: &[] },
        ];
    };
}

hashes! {
    "poseidon-bn254-t2-circom": POSEIDON_BN254_T2_CIRCOM, 2 x 32, "hash" Mode::circom;
    "poseidon-bn254-t3-circom": POSEIDON_BN254_T3_CIRCOM, 3 x 32, "hash" Mode::circom, "iden3" Mode::iden3;
    "poseidon-bn254-t4-circom": POSEIDON_BN254_T4_CIRCOM, 4 x 32, "hash" Mode::circom;
    "poseidon-bn254-t5-circom": POSEIDON_BN254_T5_CIRCOM, 5 x 32, "hash" Mode::circom;
    "poseidon2-bn254-t2-horizen-old": POSEIDON2_BN254_T2_HORIZEN_OLD, 2 x 32, "compress" Mode::horizen_compress;
    "poseidon2-bn254-t3-horizen-old": POSEIDON2_BN254_T3_HORIZEN_OLD, 3 x 32, "compress" Mode::horizen_compress;
    "poseidon2-bn254-t4-horizen-old": POSEIDON2_BN254_T4_HORIZEN_OLD, 4 x 32, "compress" Mode::horizen_compress;
    "poseidon2-bn254-t2-horizen-new": POSEIDON2_BN254_T2_HORIZEN_NEW, 2 x 32, "compress" Mode::horizen_compress;
    "poseidon2-bn254-t3-horizen-new": POSEIDON2_BN254_T3_HORIZEN_NEW, 3 x 32, "compress" Mode::horizen_compress;
    "poseidon2-bn254-t4-horizen-new": POSEIDON2_BN254_T4_HORIZEN_NEW, 4 x 32, "compress" Mode::horizen_compress;
    "poseidon2-bn254-t3-codex": POSEIDON2_BN254_T3_CODEX, 3 x 32, "hash" |_| const { catalogue::POSEIDON2_BN254_T3_CODEX.leaf };
    "poseidon2-bn254-t4-barretenberg": POSEIDON2_BN254_T4_BARRETENBERG, 4 x 32, "hash" Mode::noir;
    "poseidon2-koalabear-t16-plonky3": POSEIDON2_KOALABEAR_T16_PLONKY3, 16 x 4, "hash" Mode::padding_free, "truncated" Mode::truncated;
    "poseidon2-koalabear-t24-plonky3": POSEIDON2_KOALABEAR_T24_PLONKY3, 24 x 4, "hash" Mode::padding_free;
    "poseidon2-koalabear-t16-sp1": POSEIDON2_KOALABEAR_T16_SP1, 16 x 4, "hash" Mode::padding_free;
    "poseidon2-babybear-t16-plonky3": POSEIDON2_BABYBEAR_T16_PLONKY3, 16 x 4, "hash" Mode::padding_free;
    "poseidon2-babybear-t24-risc0": POSEIDON2_BABYBEAR_T24_RISC0, 24 x 4, "hash" Mode::risc0;
    "poseidon2-mersenne31-t16-plonky3": POSEIDON2_MERSENNE31_T16_PLONKY3, 16 x 4, "hash" Mode::padding_free;
    "poseidon2-goldilocks-t8-plonky3": POSEIDON2_GOLDILOCKS_T8_PLONKY3, 8 x 8, "hash" Mode::padding_free, "truncated" Mode::truncated;
    "poseidon2-goldilocks-t12-plonky3": POSEIDON2_GOLDILOCKS_T12_PLONKY3, 12 x 8, "hash" Mode::padding_free;
    "poseidon-koalabear-t16-plonky3": POSEIDON_KOALABEAR_T16_PLONKY3, 16 x 4, "hash" Mode::padding_free;
    "monolith-goldilocks-t8-plonky3": MONOLITH_GOLDILOCKS_T8_PLONKY3, 8 x 8, "hash" Mode::padding_free;
    "monolith-goldilocks-t12-plonky3": MONOLITH_GOLDILOCKS_T12_PLONKY3, 12 x 8, "hash" Mode::padding_free;
    "monolith-mersenne31-t16-plonky3": MONOLITH_MERSENNE31_T16_PLONKY3, 16 x 4, "hash" Mode::padding_free;
    "monolith-mersenne31-t24-plonky3": MONOLITH_MERSENNE31_T24_PLONKY3, 24 x 4, "hash" Mode::padding_free;
}

/// A file of the host's with fields, each after its length in four bytes.
pub struct Tape(File);

impl Tape {
    pub fn open(name: &core::ffi::CStr) -> Self {
        Self(File::open(name).expect("the host has written the file"))
    }

    /// The next field, unless the file has ended.
    pub fn next<'a>(&mut self, buffer: &'a mut [u8]) -> Option<&'a mut [u8]> {
        let mut length = [0; 4];
        self.0.read_exact(&mut length).ok()?;
        let field = &mut buffer[..u32::from_le_bytes(length) as usize];
        self.0.read_exact(field).expect("the field is whole");
        Some(field)
    }
}
