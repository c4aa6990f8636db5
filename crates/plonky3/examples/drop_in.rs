//! An ordinary Plonky3 prover, in which one type alias has changed.

use p3_challenger::DuplexChallenger;
use p3_commit::ExtensionMmcs;
use p3_dft::Radix2DitParallel;
use p3_field::extension::BinomialExtensionField;
use p3_fri::{FriParameters, TwoAdicFriPcs};
use p3_keccak_air::KeccakAir;
use p3_koala_bear::{KoalaBear, default_koalabear_poseidon2_16};
use p3_symmetric::{PaddingFreeSponge, TruncatedPermutation};
use p3_uni_stark::{StarkConfig, prove, verify};

type Val = KoalaBear;
type Challenge = BinomialExtensionField<Val, 4>;

// type ValMmcs = MerkleTreeMmcs<Packing, Packing, Sponge, Compression, 2, 8>;
type ValMmcs = seastack_plonky3::Mmcs<Val>;

/// Proves and verifies a few Keccak permutations.
pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let permutation = default_koalabear_poseidon2_16();
    let sponge = PaddingFreeSponge::<_, 16, 8, 8>::new(permutation.clone());
    let compression = TruncatedPermutation::<_, 2, 8, 16>::new(permutation.clone());
    let mmcs = ValMmcs::new(sponge, compression, 0);

    let fri = FriParameters::new_benchmark(ExtensionMmcs::<Val, Challenge, _>::new(mmcs));
    let pcs = TwoAdicFriPcs::new(Radix2DitParallel::default(), mmcs, fri);
    let challenger = DuplexChallenger::<Val, _, 16, 8>::new(permutation);
    let config = StarkConfig::<_, Challenge, _>::new(pcs, challenger);

    let air = KeccakAir {};
    let proof = prove(&config, &air, air.generate_random_trace_rows::<Val>(10, 1), &[])?;
    verify(&config, &air, &proof, &[])?;
    println!("proved and verified 10 Keccak permutations");
    Ok(())
}
