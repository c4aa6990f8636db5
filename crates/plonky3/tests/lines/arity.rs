//! A hash as both functions of Plonky3's trees of higher arity.
#![cfg(since = "0.5")]

use p3_commit::Mmcs;
use p3_field::PrimeField64;
use p3_goldilocks::{Goldilocks, Poseidon2Goldilocks};
use p3_koala_bear::KoalaBear;
use p3_merkle_tree::MerkleTreeMmcs as Tree;
use p3_symmetric::{
    CompressionFunctionFromHasher, PaddingFreeSponge, SerializingHasher, TruncatedPermutation,
};
use rand::RngExt;
use seastack_plonky3::{Hash, hash};

use crate::stock::{self, Sponge};
use crate::{bytes, generator, matrix};

fn compare<F: PrimeField64>(ours: impl Mmcs<F>, theirs: impl Mmcs<F>) {
    let matrices =
        || [(512, 9), (256, 3), (8, 20)].map(|(height, width)| matrix(height, width)).into();
    let (found, expected) = (ours.commit(matrices()), theirs.commit(matrices()));
    assert_eq!(bytes!(found.0), bytes!(expected.0));
    assert_eq!(
        bytes!(ours.open_batch(301, &found.1).unpack()),
        bytes!(theirs.open_batch(301, &expected.1).unpack())
    );
}

#[test]
fn children_that_fit_the_state_take_one_permutation() {
    type G = Goldilocks;
    let permutation = Poseidon2Goldilocks::<16>::new_from_rng(8, 22, &mut generator(5));
    let sponge = PaddingFreeSponge::<_, 16, 12, 4>::new(permutation.clone());
    let (hash, mut generator) = (hash::POSEIDON2_GOLDILOCKS_T16_PLONKY3, generator(5));
    let hash = hash.with_drawn_constants(|| generator.random()).unwrap();
    let compression = TruncatedPermutation::<_, 4, 4, 16>::new(permutation);
    let theirs = Tree::<G, G, _, _, 4, 4>::new(sponge, compression, 0);
    compare(Tree::<[G; 16], [G; 16], _, _, 4, 4>::new(hash, hash, 0), theirs);
}

#[test]
fn more_children_are_hashed_as_a_row() {
    type K = KoalaBear;
    let sponge = Sponge::new(stock::poseidon2(20));
    let hash = Hash::<K>::like_hasher(&sponge).unwrap();
    let compression = CompressionFunctionFromHasher::<_, 4, 8>::new(sponge.clone());
    let theirs = Tree::<K, K, _, _, 4, 8>::new(sponge, compression, 1);
    compare(Tree::<[K; 16], [K; 16], _, _, 4, 8>::new(hash, hash, 1), theirs);

    let (hash, blake3) = (Hash::<K, _>::BLAKE3, p3_blake3::Blake3);
    let compression = CompressionFunctionFromHasher::<_, 8, 32>::new(blake3);
    let theirs = Tree::<K, u8, _, _, 8, 32>::new(SerializingHasher::new(blake3), compression, 0);
    compare(Tree::<K, u8, _, _, 8, 32>::new(hash, hash, 0), theirs);
}
