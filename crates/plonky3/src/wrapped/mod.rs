//! Trees and transcripts over BN254 for a 31-bit field, as in a proof that a SNARK will wrap.
//!
//! Eight elements make a *word* of BN254, as its digits of 31 bits. A digest is one word.

mod transcript;

use alloc::vec::Vec;
use alloc::{format, vec};

#[cfg(since = "0.4")]
pub use p3_bn254::Bn254;
#[cfg(not(since = "0.4"))]
pub use p3_bn254::Bn254Fr as Bn254;
use seastack_core::catalogue::{self, Algebraic};
use seastack_core::field::{Bn254 as Word, Field};
use seastack_core::{Backend, Blake3, U256, decode_le, encode_le};

pub use self::transcript::Transcript;

use crate::digest::Output;
use crate::hash::own;
use crate::intern::intern;
use crate::{Error, Hash, SmallField, line};

const DIGITS: usize = 8;
const DIGIT_BITS: usize = 31;

/// Enough states to fill every back end's vectors, and few enough to stay in the cache.
const BATCH: usize = 64;

const WHOLE: &str = "the lengths agree, and a word has fewer bits than p";

/// The Poseidon2 that outer provers use.
const PERMUTATIONS: [&Algebraic<Word>; 7] = [
    &catalogue::POSEIDON2_BN254_T3_HORIZEN_NEW,
    &catalogue::POSEIDON2_BN254_T2_GNARK,
    &catalogue::POSEIDON2_BN254_T3_HORIZEN_OLD,
    &catalogue::POSEIDON2_BN254_T3_GNARK,
    &catalogue::POSEIDON2_BN254_T3_GNARK_RF6_RP50,
    &catalogue::POSEIDON2_BN254_T2_HORIZEN_NEW,
    &catalogue::POSEIDON2_BN254_T2_GNARK_RF8_RP56,
];

/// A sponge that overwrites its rate and has no padding.
#[derive(Clone, Copy)]
pub struct Sponge {
    hash: &'static Algebraic<Word>,
    /// In words.
    rate: usize,
    /// What is added to each digit. With 1, trailing zeros change the word.
    offset: u32,
}

#[allow(unsafe_code)]
fn to_word(element: Bn254) -> Word {
    // SAFETY: both are 32 bytes of an integer, for which any bits are safe. That both hold
    // `x * 2^256 mod p`, reduced, is tested for each line.
    unsafe { core::mem::transmute(element) }
}

#[allow(unsafe_code)]
fn from_word(word: Word) -> Bn254 {
    // SAFETY: as above.
    unsafe { core::mem::transmute(word) }
}

/// Up to eight digits, lowest first, as a little-endian integer.
fn pack(digits: impl Iterator<Item = u32>) -> [u8; 32] {
    // Four digits take 124 bits.
    let mut halves = [0u128; 2];
    for (i, digit) in digits.enumerate() {
        halves[i / 4] |= u128::from(digit) << (DIGIT_BITS * (i % 4));
    }
    bytemuck::cast([halves[0] | halves[1] << 124, halves[1] >> 4])
}

impl Sponge {
    fn width(&self) -> usize {
        self.hash.permutation.width()
    }

    /// Hashes one sequence of `len` words for each digest.
    fn absorb(
        &self,
        backend: Backend,
        words: &[Word],
        len: usize,
        rate: usize,
        digests: &mut [[Bn254; 1]],
    ) {
        let width = self.width();
        let mut states = vec![Word::ZERO; digests.len() * width];
        for first in (0..len).step_by(rate) {
            let count = rate.min(len - first);
            for (state, words) in states.chunks_mut(width).zip(words.chunks(len)) {
                state[..count].copy_from_slice(&words[first..][..count]);
            }
            self.hash.permutation.permute_many(backend, &mut states).expect(WHOLE);
        }
        for (digest, state) in digests.iter_mut().zip(states.chunks(width)) {
            *digest = [from_word(state[0])];
        }
    }

    /// The words of each row.
    fn words<F: Field>(&self, backend: Backend, rows: &[F], width: usize) -> Vec<Word> {
        const { assert!(F::BYTES == 4, "only a 31-bit field is packed into BN254") };
        let mut values = vec![0u32; rows.len()];
        encode_le(backend, rows, bytemuck::cast_slice_mut(&mut values)).expect(WHOLE);
        let groups = values.chunks(width.max(1)).flat_map(|row| row.chunks(DIGITS));
        let bytes: Vec<_> = groups.map(|it| pack(it.iter().map(|it| it + self.offset))).collect();
        let mut words = vec![Word::ZERO; bytes.len()];
        decode_le(backend, bytes.as_flattened(), &mut words).expect(WHOLE);
        words
    }
}

impl<F: SmallField> Hash<F, [Bn254; 1]> {
    /// HorizenLabs' Poseidon2 of width 3, as `MultiField32PaddingFreeSponge` at its full rate,
    /// `TruncatedPermutation` and `MultiField32Challenger` use it. Needs the feature `bn254`.
    pub const POSEIDON2_BN254: Self = Self::wrapping(PERMUTATIONS[0]);

    const fn wrapping(hash: &'static Algebraic<Word>) -> Self {
        let (rate, offset) = (hash.permutation.width() - 1, !line::IS_SP1 as u32);
        Self::define(hash.name, Sponge { hash, rate, offset })
    }

    /// The same with other round constants, in the order of their use.
    pub fn with_round_constants(self, constants: &[Bn254]) -> Result<Self, Error> {
        self.with_words(&constants.iter().copied().map(to_word).collect::<Vec<_>>())
    }

    /// Applies the bare permutation to each state, in SIMD batches, if it has this width.
    pub fn permute_many<const WIDTH: usize>(
        &self,
        states: &mut [[Bn254; WIDTH]],
    ) -> Result<(), Error> {
        if self.function.width() != WIDTH {
            return Err(Error::NoPermutation { hash: self.name(), width: WIDTH });
        }
        let mut words: Vec<_> = states.as_flattened().iter().copied().map(to_word).collect();
        self.function.hash.permutation.permute_many(self.backend(), &mut words).expect(WHOLE);
        states
            .as_flattened_mut()
            .iter_mut()
            .zip(words)
            .for_each(|(it, word)| *it = from_word(word));
        Ok(())
    }

    fn with_words(self, constants: &[Word]) -> Result<Self, Error> {
        let hash = own::with_round_constants(self.function.hash, constants)?;
        let is_alike = |it: &Self| {
            (it.function.rate, it.function.offset) == (self.function.rate, self.function.offset)
        };
        let own = Output::variants(Self::wrapping(hash))
            .find(is_alike)
            .expect("every sponge is a variant");
        Ok(self.redefine(own.name(), own.function))
    }
}

impl<F: SmallField> Output<F> for [Bn254; 1] {
    type Function = Sponge;
    type Transcript = Transcript<F::Core>;
    type Finished = Vec<Bn254>;

    const COLLISION_BITS: usize = 126;
    const UNIFORM_BITS: bool = false;

    fn bytes_per_microsecond(hash: &Hash<F, Self>) -> usize {
        hash.function.hash.bytes_per_microsecond()
    }

    fn catalogue() -> impl Iterator<Item = Hash<F, Self>> {
        PERMUTATIONS.into_iter().map(Hash::wrapping)
    }

    /// A narrower rate, and the digits of the other lines: SP1 and OpenVM add no offset, and Plonky3 does.
    fn variants(hash: Hash<F, Self>) -> impl Iterator<Item = Hash<F, Self>> {
        let Sponge { hash: base, rate: full, offset: usual } = hash.function;
        let others = (1..=full).flat_map(|rate| [(rate, 0), (rate, 1)]);
        let others = others.filter(move |&it| it != (full, usual)).map(move |(rate, offset)| {
            let name = format!("{}-rate{rate}-offset{offset}", base.name);
            let name = intern(Blake3::PLAIN.hash(name.as_bytes()), || name);
            hash.redefine(name, Sponge { hash: base, rate, offset })
        });
        [hash].into_iter().chain(others)
    }

    fn with_constants(hash: &Hash<F, Self>, constants: &[U256]) -> Option<Hash<F, Self>> {
        hash.with_words(&own::elements(constants)?).ok()
    }

    fn hash_rows(hash: &Hash<F, Self>, rows: &[F::Core], width: usize, digests: &mut [Self]) {
        let (sponge, backend) = (&hash.function, hash.backend());
        for (first, digests) in (0..).step_by(BATCH).zip(digests.chunks_mut(BATCH)) {
            let words =
                sponge.words(backend, &rows[first * width..][..digests.len() * width], width);
            sponge.absorb(backend, &words, width.div_ceil(DIGITS), sponge.rate, digests);
        }
    }

    fn hash_groups(hash: &Hash<F, Self>, children: &[Self], arity: usize, parents: &mut [Self]) {
        let sponge = &hash.function;
        let rate = if arity <= sponge.width() { arity } else { sponge.rate };
        for (children, parents) in children.chunks(arity * BATCH).zip(parents.chunks_mut(BATCH)) {
            let words: Vec<_> = children.iter().map(|it| to_word(it[0])).collect();
            sponge.absorb(hash.backend(), &words, arity, rate, parents);
        }
    }

    fn transcript(hash: &Hash<F, Self>) -> Self::Transcript {
        Transcript::new(&hash.function.hash.permutation, hash.function.rate, hash.backend())
    }

    fn append_to(&self, transcript: &mut Self::Transcript) {
        transcript.observe_digest(to_word(self[0]));
    }

    fn finish(transcript: Self::Transcript) -> Vec<Bn254> {
        transcript.finish().map(from_word).collect()
    }
}
