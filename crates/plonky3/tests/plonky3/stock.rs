//! Plonky3's own parts, set up as its examples do.

use p3_challenger::{DuplexChallenger, HashChallenger};
use p3_field::Field;
use p3_keccak::KeccakF;
use p3_koala_bear::{KoalaBear, Poseidon2KoalaBear, default_koalabear_poseidon2_16};
use p3_merkle_tree::MerkleTreeMmcs;
use p3_symmetric::{
    CompressionFunctionFromHasher, CryptographicHasher, PaddingFreeSponge, SerializingHasher,
    TruncatedPermutation,
};

pub type Sponge = PaddingFreeSponge<Poseidon2KoalaBear<16>, 16, 8, 8>;
pub type Compression = TruncatedPermutation<Poseidon2KoalaBear<16>, 2, 8, 16>;
pub type Packing = <KoalaBear as Field>::Packing;
pub type Poseidon2Mmcs = MerkleTreeMmcs<Packing, Packing, Sponge, Compression, 2, 8>;
pub type Poseidon2Challenger = DuplexChallenger<KoalaBear, Poseidon2KoalaBear<16>, 16, 8>;

pub type ByteMmcs<F, H> =
    MerkleTreeMmcs<F, u8, SerializingHasher<H>, CompressionFunctionFromHasher<H, 2, 32>, 2, 32>;

pub type KeccakSponge = PaddingFreeSponge<KeccakF, 25, 17, 4>;

pub fn sponge() -> Sponge {
    Sponge::new(default_koalabear_poseidon2_16())
}

pub fn compression() -> Compression {
    Compression::new(default_koalabear_poseidon2_16())
}

pub fn poseidon2_mmcs(cap_height: usize) -> Poseidon2Mmcs {
    Poseidon2Mmcs::new(sponge(), compression(), cap_height)
}

pub fn poseidon2_challenger() -> Poseidon2Challenger {
    DuplexChallenger::new(default_koalabear_poseidon2_16())
}

pub fn byte_mmcs<F, H: Clone>(hash: H) -> ByteMmcs<F, H> {
    MerkleTreeMmcs::new(
        SerializingHasher::new(hash.clone()),
        CompressionFunctionFromHasher::new(hash),
        0,
    )
}

pub fn byte_transcript<H: CryptographicHasher<u8, [u8; 32]>>(hash: H) -> HashChallenger<u8, H, 32> {
    HashChallenger::new(Vec::new(), hash)
}
