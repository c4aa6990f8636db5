//! The small fields' part of the catalogue. A test holds it equal to the `seastack` crate's.

use crate::digest::Algebraic;
use crate::field::Twinned;

/// A field's hashes.
pub trait Catalogued: Twinned {
    const ALGEBRAIC: &'static [(&'static str, Algebraic<Self::Twin>)];

    /// The names of BLAKE3, Keccak-256 and the sponge over Keccak-f.
    const BYTEWISE: [&'static str; 3];
}

macro_rules! mode {
    (sponge) => {
        |permutation| Mode::sponge(permutation, Domain::Elements)
    };
    (node_sponge) => {
        |permutation| Mode::sponge(permutation, Domain::Node)
    };
    ($name:ident) => {
        Mode::$name
    };
}

/// Each line has a name, the elements in a digest, and the modes of leaves and of nodes.
macro_rules! entries {
    ($($field:ident $suffix:literal {
        $($constant:ident = $name:literal, $digest:literal, $leaf:ident, $node:ident;)*
    })*) => {$(
        $(
            #[doc = concat!("`", $name, "`.")]
            pub const $constant: Hash<$field, [$field; $digest]> = Hash::define(
                $name,
                Algebraic { permutation: &permutation::$constant, leaf: mode!($leaf), node: mode!($node) },
            );
        )*

        impl Catalogued for $field {
            const ALGEBRAIC: &'static [(&'static str, Algebraic<Self::Twin>)] =
                &[$(($name, $constant.function)),*];
            const BYTEWISE: [&'static str; 3] =
                [concat!("blake3-", $suffix), concat!("keccak256-", $suffix), concat!("keccakf-", $suffix)];
        }
    )*};
}

pub(super) mod entries {
    use p3_baby_bear::BabyBear;
    use p3_goldilocks::Goldilocks;
    use p3_koala_bear::KoalaBear;
    use p3_mersenne_31::Mersenne31;
    use seastack_core::mode::{Domain, Mode};
    use seastack_core::permutation;

    use super::{Algebraic, Catalogued};
    use crate::Hash;

    entries! {
        KoalaBear "koalabear" {
            POSEIDON2_KOALABEAR_T16_PLONKY3 = "poseidon2-koalabear-t16-plonky3", 8, padding_free, truncated;
            POSEIDON2_KOALABEAR_T24_PLONKY3 = "poseidon2-koalabear-t24-plonky3", 8, padding_free, truncated;
            POSEIDON2_KOALABEAR_T16_SP1 = "poseidon2-koalabear-t16-sp1", 8, padding_free, truncated;
            POSEIDON_KOALABEAR_T16_PLONKY3 = "poseidon-koalabear-t16-plonky3", 8, padding_free, truncated;
            POSEIDON_KOALABEAR_T24_PLONKY3 = "poseidon-koalabear-t24-plonky3", 8, padding_free, truncated;
            POSEIDON_KOALABEAR_T16_LEANMULTISIG = "poseidon-koalabear-t16-leanmultisig", 8, right_to_left, feed_forward;
        }
        BabyBear "babybear" {
            POSEIDON2_BABYBEAR_T16_PLONKY3 = "poseidon2-babybear-t16-plonky3", 8, padding_free, truncated;
            POSEIDON2_BABYBEAR_T24_PLONKY3 = "poseidon2-babybear-t24-plonky3", 8, padding_free, truncated;
            POSEIDON2_BABYBEAR_T24_RISC0 = "poseidon2-babybear-t24-risc0", 8, risc0, risc0;
            POSEIDON2_BABYBEAR_T16_HORIZEN = "poseidon2-babybear-t16-horizen", 8, sponge, node_sponge;
            POSEIDON2_BABYBEAR_T24_HORIZEN = "poseidon2-babybear-t24-horizen", 8, sponge, node_sponge;
        }
        Mersenne31 "mersenne31" {
            POSEIDON2_MERSENNE31_T16_PLONKY3 = "poseidon2-mersenne31-t16-plonky3", 8, padding_free, truncated;
            POSEIDON2_MERSENNE31_T24_PLONKY3 = "poseidon2-mersenne31-t24-plonky3", 8, padding_free, truncated;
            MONOLITH_MERSENNE31_T16_PLONKY3 = "monolith-mersenne31-t16-plonky3", 8, padding_free, truncated;
            MONOLITH_MERSENNE31_T24_PLONKY3 = "monolith-mersenne31-t24-plonky3", 8, padding_free, truncated;
            MONOLITH_MERSENNE31_T16_ZOO = "monolith-mersenne31-t16-zoo", 8, sponge, feed_forward;
            MONOLITH_MERSENNE31_T24_ZOO = "monolith-mersenne31-t24-zoo", 8, sponge, node_sponge;
        }
        Goldilocks "goldilocks" {
            POSEIDON2_GOLDILOCKS_T8_PLONKY3 = "poseidon2-goldilocks-t8-plonky3", 4, padding_free, truncated;
            POSEIDON2_GOLDILOCKS_T12_PLONKY3 = "poseidon2-goldilocks-t12-plonky3", 4, padding_free, truncated;
            POSEIDON2_GOLDILOCKS_T16_PLONKY3 = "poseidon2-goldilocks-t16-plonky3", 4, padding_free, truncated;
            POSEIDON2_GOLDILOCKS_T12_MIDEN = "poseidon2-goldilocks-t12-miden", 4, miden, miden;
            POSEIDON2_GOLDILOCKS_T8_HORIZEN = "poseidon2-goldilocks-t8-horizen", 4, sponge, node_sponge;
            POSEIDON2_GOLDILOCKS_T12_HORIZEN = "poseidon2-goldilocks-t12-horizen", 4, sponge, node_sponge;
            POSEIDON2_GOLDILOCKS_T16_HORIZEN = "poseidon2-goldilocks-t16-horizen", 4, sponge, node_sponge;
            POSEIDON_GOLDILOCKS_T12_PLONKY2 = "poseidon-goldilocks-t12-plonky2", 4, padding_free, truncated;
            POSEIDON_GOLDILOCKS_T8_PLONKY3 = "poseidon-goldilocks-t8-plonky3", 4, padding_free, truncated;
            POSEIDON_GOLDILOCKS_T12_PLONKY3 = "poseidon-goldilocks-t12-plonky3", 4, padding_free, truncated;
            MONOLITH_GOLDILOCKS_T8_PLONKY3 = "monolith-goldilocks-t8-plonky3", 4, padding_free, truncated;
            MONOLITH_GOLDILOCKS_T12_PLONKY3 = "monolith-goldilocks-t12-plonky3", 4, padding_free, truncated;
            MONOLITH_GOLDILOCKS_T8_ZOO = "monolith-goldilocks-t8-zoo", 4, sponge, feed_forward;
            MONOLITH_GOLDILOCKS_T12_ZOO = "monolith-goldilocks-t12-zoo", 4, sponge, node_sponge;
            MONOLITH_GOLDILOCKS_T12_HORIZEN = "monolith-goldilocks-t12-horizen", 4, padding_free, truncated;
            TIP5_GOLDILOCKS_T16_TWENTYFIRST = "tip5-goldilocks-t16-twentyfirst", 5, tip5, tip5_fixed;
            TIP4PRIME_GOLDILOCKS_T12_TOPOSWARE = "tip4prime-goldilocks-t12-toposware", 4, tip4prime, tip4prime;
            RPO_GOLDILOCKS_T12_MIDEN = "rpo-goldilocks-t12-miden", 4, miden, miden;
            RPO_GOLDILOCKS_T12_MIDEN019 = "rpo-goldilocks-t12-miden019", 4, miden, miden;
        }
    }
}
