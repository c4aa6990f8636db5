//! Plonky3's own parts, whose names and arguments differ between lines.

use p3_field::Field;
use p3_koala_bear::KoalaBear;
use p3_symmetric::{PaddingFreeSponge, TruncatedPermutation};

pub type Packing<F> = <F as Field>::Packing;
pub type Sponge = PaddingFreeSponge<Poseidon2, 16, 8, 8>;
pub type Compression = TruncatedPermutation<Poseidon2, 2, 8, 16>;

#[cfg(since = "0.5")]
pub type Tree<P, W, H, C, const N: usize> = p3_merkle_tree::MerkleTreeMmcs<P, W, H, C, 2, N>;
#[cfg(line = "succinct")]
pub use p3_merkle_tree::FieldMerkleTreeMmcs as Tree;
#[cfg(line = "0.4")]
pub use p3_merkle_tree::MerkleTreeMmcs as Tree;

/// Calls a tree's constructor, with a cap of height 1 where there are caps.
macro_rules! tree {
    ($new:expr, $($function:expr),* $(; $generator:expr)?) => {{
        #[cfg(since = "0.5")]
        let tree = $new($($function.clone(),)* 1 $(, $generator)?);
        #[cfg(not(since = "0.5"))]
        let tree = $new($($function.clone()),* $(, $generator)?);
        tree
    }};
}
pub(crate) use tree;

#[cfg(since = "0.4")]
mod permutations {
    pub use p3_bn254::{Bn254, Poseidon2Bn254};

    use crate::generator;

    pub type Poseidon2 = p3_koala_bear::Poseidon2KoalaBear<16>;
    pub type Wide = Poseidon2Bn254<3>;

    /// The sponge's rate counts words of BN254.
    pub const WIDE_RATE: usize = 2;

    pub fn poseidon2(partial_rounds: usize) -> Poseidon2 {
        Poseidon2::new_from_rng(8, partial_rounds, &mut generator(1))
    }

    pub fn wide() -> Wide {
        Wide::new_from_rng(8, 56, &mut generator(2))
    }
}

#[cfg(not(since = "0.4"))]
mod permutations {
    pub use p3_bn254::{Bn254Fr as Bn254, DiffusionMatrixBN254};
    use p3_koala_bear::DiffusionMatrixKoalaBear;
    use p3_poseidon2::{Poseidon2 as Any, Poseidon2ExternalMatrixGeneral as External};
    use seastack_core::catalogue::{self, Algebraic};

    use super::*;

    pub type Poseidon2 = Any<KoalaBear, External, DiffusionMatrixKoalaBear, 16, 3>;
    pub type Wide = Any<Bn254, External, DiffusionMatrixBN254, 3, 5>;

    /// The sponge's rate counts elements.
    pub const WIDE_RATE: usize = 16;

    /// This fork's constants cannot be read, so these are the catalogue's, which SP1 uses.
    fn constants<F: Field, C: seastack_core::field::Field, const T: usize>(
        hash: &Algebraic<C>,
    ) -> (Vec<[F; T]>, Vec<F>) {
        let element = |value: C| {
            let bytes = value.to_uint().to_be_bytes().map(F::from_canonical_u8);
            bytes.into_iter().fold(F::zero(), |high, low| high * F::from_canonical_u32(256) + low)
        };
        let rounds = hash.permutation.constants().map(element).round_constants;
        let (full, partial): (Vec<_>, Vec<_>) = rounds.into_iter().partition(|it| it.len() == T);
        (full.into_iter().map(|it| it.try_into().unwrap()).collect(), partial.concat())
    }

    pub fn poseidon2(partial_rounds: usize) -> Poseidon2 {
        let (full, mut partial) = constants(&catalogue::POSEIDON2_KOALABEAR_T16_SP1);
        partial.resize(partial_rounds, KoalaBear::default());
        Any::new(8, full, External, partial_rounds, partial, DiffusionMatrixKoalaBear)
    }

    pub fn wide() -> Wide {
        let (full, partial) = constants(&catalogue::POSEIDON2_BN254_T3_HORIZEN_NEW);
        Any::new(8, full, External, 56, partial, DiffusionMatrixBN254)
    }
}

pub use permutations::*;

pub fn wide_sponge<const RATE: usize>()
-> p3_symmetric::MultiField32PaddingFreeSponge<KoalaBear, Bn254, Wide, 3, RATE, 1> {
    p3_symmetric::MultiField32PaddingFreeSponge::new(wide()).unwrap()
}

#[cfg(any(line = "0.4", since = "0.7"))]
pub(crate) use crate::generator as salts;

/// These lines' hiding trees want a generator that is `Clone`, which their `StdRng` is not.
#[cfg(any(line = "0.5", line = "0.6"))]
pub fn salts(seed: u64) -> impl rand::Rng + Clone + Send {
    use std::convert::Infallible;
    use std::sync::{Arc, Mutex};

    #[derive(Clone)]
    struct Shared(Arc<Mutex<rand::rngs::StdRng>>);

    impl rand::TryRng for Shared {
        type Error = Infallible;

        fn try_next_u32(&mut self) -> Result<u32, Infallible> {
            self.0.lock().unwrap().try_next_u32()
        }

        fn try_next_u64(&mut self) -> Result<u64, Infallible> {
            self.0.lock().unwrap().try_next_u64()
        }

        fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
            self.0.lock().unwrap().try_fill_bytes(bytes)
        }
    }
    Shared(Arc::new(Mutex::new(crate::generator(seed))))
}
