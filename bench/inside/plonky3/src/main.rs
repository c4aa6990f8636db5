//! Plonky3's trees with constants of their own and over BN254, beside Seastack's.

use std::fmt::Debug;

use p3_bn254::{Bn254, Poseidon2Bn254};
use p3_challenger::{GrindingChallenger, MultiField32Challenger};
use p3_field::Field;
use p3_koala_bear::{KoalaBear as F, Poseidon2KoalaBear};
use p3_matrix::dense::RowMajorMatrix;
use p3_merkle_tree::MerkleTreeMmcs;
use p3_symmetric::{MultiField32PaddingFreeSponge, PaddingFreeSponge, TruncatedPermutation};
use rand::SeedableRng;
use rand::rngs::SmallRng;
use seastack_plonky3::{Challenger, Hash, Mmcs, hash};

type Packing = <F as Field>::Packing;

fn root(mmcs: &impl p3_commit::Mmcs<F, Commitment: Debug>, matrix: &RowMajorMatrix<F>) -> String {
    format!("{:?}", mmcs.commit_matrix(matrix.as_view()).0)
}

fn trees<A, B>(title: &str, matrix: &RowMajorMatrix<F>, stock: A, ours: B)
where
    A: p3_commit::Mmcs<F, Commitment: Debug>,
    B: p3_commit::Mmcs<F, Commitment: Debug>,
{
    assert_eq!(root(&stock, matrix), root(&ours, matrix));
    stages::race(title, [&|| drop(root(&stock, matrix)), &|| drop(root(&ours, matrix))]);
}

/// The expected work of 32 proofs of 10 bits varies little.
fn grind(mut challenger: impl GrindingChallenger<Witness = F>) {
    (0..32).for_each(|_| _ = challenger.grind(10));
}

fn main() {
    let generator = &mut SmallRng::seed_from_u64(1);
    let [large, small] = [18, 14].map(|log| RowMajorMatrix::rand(generator, 1 << log, 64));
    println!("| Work | The first, ms | The second, ms | Ratio |\n| --- | ---: | ---: | ---: |");

    for (title, rounds) in [("random constants", 20), ("a permutation that Seastack lacks", 21)] {
        let permutation = Poseidon2KoalaBear::<16>::new_from_rng(8, rounds, generator);
        let sponge = PaddingFreeSponge::<_, 16, 8, 8>::new(permutation.clone());
        let compression = TruncatedPermutation::<_, 2, 8, 16>::new(permutation);
        let ours = Mmcs::<F>::new(sponge.clone(), compression.clone(), 0);
        let stock = MerkleTreeMmcs::<Packing, Packing, _, _, 2, 8>::new(sponge, compression, 0);
        trees(&format!("Stock and ours: {title}, 2^18 x 64"), &large, stock, ours);
    }

    let permutation = Poseidon2KoalaBear::<16>::new_from_rng_128(generator);
    let sponge = PaddingFreeSponge::<_, 16, 11, 8>::new(permutation.clone());
    let compression = TruncatedPermutation::<_, 2, 8, 16>::new(permutation);
    let ours = Mmcs::<F>::new(sponge.clone(), compression.clone(), 0);
    let packed = Mmcs::<F>::new_packed(sponge.clone(), compression.clone(), 0);
    let stock = MerkleTreeMmcs::<Packing, Packing, _, _, 2, 8>::new(sponge, compression, 0);
    trees("Stock and ours: a hasher of an unknown type, 2^14 x 64", &small, stock.clone(), ours);
    trees("The same with `new_packed`", &small, stock, packed);

    for hash in [hash::POSEIDON2_KOALABEAR_T16_PLONKY3, hash::POSEIDON_KOALABEAR_T16_PLONKY3] {
        let count = if hash.name().starts_with("poseidon2") { 8 * 16 + 20 } else { 28 * 16 };
        let own = hash.with_round_constants(&large.values[..count]).unwrap();
        let [known, own] = [hash, own].map(|it| Mmcs::with_hash(it, 0));
        let title = format!("The catalogue's constants and others: `{hash}`, 2^18 x 64");
        stages::race(&title, [&|| drop(root(&known, &large)), &|| drop(root(&own, &large))]);
    }

    let permutation = Poseidon2Bn254::<3>::new_from_rng(8, 56, generator);
    let sponge =
        MultiField32PaddingFreeSponge::<F, Bn254, _, 3, 2, 1>::new(permutation.clone()).unwrap();
    let compression = TruncatedPermutation::<_, 2, 1, 3>::new(permutation.clone());
    let hash = Hash::<F, [Bn254; 1]>::like_hasher(&sponge).unwrap();
    let stock = MerkleTreeMmcs::<F, Bn254, _, _, 2, 1>::new(sponge, compression, 0);
    trees("Stock and ours: over BN254, 2^14 x 64", &small, stock, Mmcs::with_hash(hash, 0));

    let stock = MultiField32Challenger::<F, Bn254, _, 3, 2>::new(permutation).unwrap();
    let sides: [&dyn Fn(); 2] = [&|| grind(stock.clone()), &|| grind(Challenger::new(hash))];
    stages::race("Stock and ours: 32 proofs of work of 10 bits over BN254", sides);
}
