//! circomlib's instances.

use super::Poseidon;
use crate::field::Bn254;
use crate::permutation::{Layout, Permutation};

macro_rules! circom {
    ($($name:ident = $width:literal;)*) => {$(
        #[doc = concat!("circomlib's Poseidon over BN254 at width ", $width, ".")]
        pub static $name: Permutation<'static, Bn254> = Permutation {
            rounds: &Poseidon::new($width, table!(Bn254, concat!("poseidon-bn254-t", $width))),
            layout: Layout::capacity_first($width, 1),
        };
    )*};
}

circom! {
    POSEIDON_BN254_T2_CIRCOM = 2;
    POSEIDON_BN254_T3_CIRCOM = 3;
    POSEIDON_BN254_T4_CIRCOM = 4;
    POSEIDON_BN254_T5_CIRCOM = 5;
    POSEIDON_BN254_T6_CIRCOM = 6;
    POSEIDON_BN254_T7_CIRCOM = 7;
    POSEIDON_BN254_T8_CIRCOM = 8;
    POSEIDON_BN254_T9_CIRCOM = 9;
    POSEIDON_BN254_T10_CIRCOM = 10;
    POSEIDON_BN254_T11_CIRCOM = 11;
    POSEIDON_BN254_T12_CIRCOM = 12;
    POSEIDON_BN254_T13_CIRCOM = 13;
    POSEIDON_BN254_T14_CIRCOM = 14;
    POSEIDON_BN254_T15_CIRCOM = 15;
    POSEIDON_BN254_T16_CIRCOM = 16;
    POSEIDON_BN254_T17_CIRCOM = 17;
}
