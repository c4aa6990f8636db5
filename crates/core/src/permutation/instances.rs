//! Every deployed permutation. The build script reads the names of the tables from this file.

use super::griffin::Griffin;
use super::matrices::*;
use super::monolith::{Dense, Monolith, Small};
use super::poseidon::{Circulating, KoalaBear16, Poseidon, Starknet};
use super::poseidon2::{External, Plonky3, Poseidon2};
use super::reinforced_concrete::ReinforcedConcrete;
use super::rescue::{RescuePrime, Rpo};
use super::tip5::Tip;
use super::{AnyWidth, Layout, Permutation, Table, Width};
use crate::field::{BabyBear, Bls12381, Bn254, Goldilocks, KoalaBear, Mersenne31, Stark252};
use crate::published::{bars, circulants::PLONKY2_CORNER};

#[cfg(narrow_cpu)]
macro_rules! slim {
    (circom) => {
        super::slim::Slim::<T, { 6 * T }, _>(Poseidon(TABLE))
    };
    (poseidon2) => {{
        use super::poseidon2::slim::{Factor, Slim, addends};
        const FULL: usize = TABLE[0].len();
        Slim::<T> {
            constants: const {
                [
                    &addends::<FULL>(TABLE[0]),
                    &addends::<{ TABLE[1].len() }>(TABLE[1]),
                    &addends::<FULL>(TABLE[2]),
                ]
            },
            diagonal: const { &Factor::all::<{ if T == 4 { T } else { 0 } }>(TABLE[3]) },
        }
    }};
}

#[cfg(not(narrow_cpu))]
macro_rules! slim {
    (circom) => {
        AnyWidth(Poseidon(TABLE))
    };
    (poseidon2) => {
        AnyWidth(Poseidon2(TABLE, External::Paper))
    };
}

/// Each design's kernel, its numbers of rounds, and its layout given the usual one.
#[rustfmt::skip]
macro_rules! design {
    (@hades $rounds:expr, $layout:expr) => { (&$rounds, (2 * TABLE[0].len() / T, TABLE[1].len()), $layout) };

    (hades($kernel:ident)) => { design!(@hades AnyWidth($kernel(TABLE)), USUAL) };
    (circom()) => { design!(@hades AnyWidth(Poseidon(TABLE)), USUAL.capacity_first()) };
    (slim_circom()) => { design!(@hades slim!(circom), USUAL.capacity_first()) };
    (koalabear16()) => { design!(@hades Width::<T, _>(KoalaBear16(TABLE)), USUAL) };
    (circulating($matrix:ident, $corner:tt)) => { design!(@hades Width::<T, _>(Circulating::<_, { T / 4 }, $corner>(TABLE, $matrix)), USUAL) };
    (poseidon2($external:ident)) => { design!(@hades AnyWidth(Poseidon2(TABLE, External::$external)), USUAL) };
    (slim_poseidon2()) => { design!(@hades slim!(poseidon2), USUAL) };
    (plonky3()) => { design!(@hades Width::<T, _>(Plonky3(TABLE)), USUAL) };
    (monolith()) => { (&Width::<T, _>(Monolith(TABLE, Dense)), (6, 0), USUAL) };
    (monolith($matrix:ident)) => { (&Width::<T, _>(Monolith(TABLE, Small::<_, { T / 4 }>($matrix))), (6, 0), USUAL) };
    (tip5()) => {
        (&Width::<T, _>(Tip::<_, 4>(TABLE, Tip16)), (5, 0), Layout { rate: 10, capacity_start: 10, digest_len: 5, ..USUAL })
    };
    (tip4prime()) => { (&Width::<T, _>(Tip::<_, 3>(TABLE, Rpo12)), (5, 0), USUAL) };
    (rpo()) => { (&Width::<T, _>(Rpo(TABLE)), (7, 0), USUAL) };
    (large($kernel:ident, $rounds:literal)) => { (&AnyWidth($kernel(TABLE)), ($rounds, 0), USUAL) };
    (concrete($bars:ident)) => { (&ReinforcedConcrete(TABLE, &bars::$bars), (7, 0), USUAL) };
}

/// Defines `T`, `TABLE` and `USUAL` for `design!`.
macro_rules! parameters {
    ($field:ident, $width:literal, $table:literal) => {
        type Element = $field;
        const T: usize = $width;
        const TABLE: Table<'static, $field> =
            &include!(concat!(env!("OUT_DIR"), "/", $table, ".rs"));
        const USUAL: Layout = Layout::usual::<$field>(T);
    };
}

/// A static has its kernels compiled once, here. Unit tests need none, so they get a constant.
macro_rules! compiled {
    ($(#[$doc:meta])* $name:ident: $field:ident = $value:expr) => {
        $(#[$doc])*
        #[cfg(not(test))]
        pub static $name: Permutation<'static, $field> = $value;

        $(#[$doc])*
        #[cfg(test)]
        pub const $name: Permutation<'static, $field> = $value;
    };
}

macro_rules! instances {
    ($($name:ident: $field:ident, $width:literal = $table:literal => $design:ident $arguments:tt;)*) => {
        $(compiled!(
            #[doc = concat!("The permutation `", $table, "`.")]
            $name: $field = {
                parameters!($field, $width, $table);
                const DESIGN: (&dyn super::Rounds<$field>, (usize, usize), Layout) = design!($design $arguments);
                Permutation {
                    rounds: DESIGN.0,
                    counts: DESIGN.1,
                    layout: DESIGN.2,
                    #[cfg(feature = "generate")]
                    source: super::custom::Source::Named($table),
                }
            }
        );)*

        #[test]
        fn no_value_outgrows_its_lanes() {
            $({
                parameters!($field, $width, $table);
                let (rounds, _, layout) = design!($design $arguments);
                super::weights::Weigh::<$field>::weigh(rounds, layout.width);
            })*
        }
    };
}

instances! {
    POSEIDON_BN254_T2_CIRCOM: Bn254, 2 = "poseidon-bn254-t2-circom" => slim_circom();
    POSEIDON_BN254_T3_CIRCOM: Bn254, 3 = "poseidon-bn254-t3-circom" => slim_circom();
    POSEIDON_BN254_T4_CIRCOM: Bn254, 4 = "poseidon-bn254-t4-circom" => slim_circom();
    POSEIDON_BN254_T5_CIRCOM: Bn254, 5 = "poseidon-bn254-t5-circom" => slim_circom();
    POSEIDON_BN254_T6_CIRCOM: Bn254, 6 = "poseidon-bn254-t6-circom" => circom();
    POSEIDON_BN254_T7_CIRCOM: Bn254, 7 = "poseidon-bn254-t7-circom" => circom();
    POSEIDON_BN254_T8_CIRCOM: Bn254, 8 = "poseidon-bn254-t8-circom" => circom();
    POSEIDON_BN254_T9_CIRCOM: Bn254, 9 = "poseidon-bn254-t9-circom" => circom();
    POSEIDON_BN254_T10_CIRCOM: Bn254, 10 = "poseidon-bn254-t10-circom" => circom();
    POSEIDON_BN254_T11_CIRCOM: Bn254, 11 = "poseidon-bn254-t11-circom" => circom();
    POSEIDON_BN254_T12_CIRCOM: Bn254, 12 = "poseidon-bn254-t12-circom" => circom();
    POSEIDON_BN254_T13_CIRCOM: Bn254, 13 = "poseidon-bn254-t13-circom" => circom();
    POSEIDON_BN254_T14_CIRCOM: Bn254, 14 = "poseidon-bn254-t14-circom" => circom();
    POSEIDON_BN254_T15_CIRCOM: Bn254, 15 = "poseidon-bn254-t15-circom" => circom();
    POSEIDON_BN254_T16_CIRCOM: Bn254, 16 = "poseidon-bn254-t16-circom" => circom();
    POSEIDON_BN254_T17_CIRCOM: Bn254, 17 = "poseidon-bn254-t17-circom" => circom();
    POSEIDON_STARK252_T3_STARKNET: Stark252, 3 = "poseidon-stark252-t3-starknet" => hades(Starknet);
    POSEIDON_KOALABEAR_T16_PLONKY3: KoalaBear, 16 = "poseidon-koalabear-t16-plonky3" => koalabear16();
    POSEIDON_KOALABEAR_T24_PLONKY3: KoalaBear, 24 = "poseidon-koalabear-t24-plonky3" => hades(Poseidon);
    POSEIDON_GOLDILOCKS_T8_PLONKY3: Goldilocks, 8 = "poseidon-goldilocks-t8-plonky3" => circulating(Plonky8, 0);
    POSEIDON_GOLDILOCKS_T12_PLONKY3: Goldilocks, 12 = "poseidon-goldilocks-t12-plonky3" => circulating(Plonky12, 0);
    POSEIDON_GOLDILOCKS_T12_PLONKY2: Goldilocks, 12 = "poseidon-goldilocks-t12-plonky2" => circulating(Plonky2, PLONKY2_CORNER);

    POSEIDON2_KOALABEAR_T16_PLONKY3: KoalaBear, 16 = "poseidon2-koalabear-t16-plonky3" => plonky3();
    POSEIDON2_KOALABEAR_T24_PLONKY3: KoalaBear, 24 = "poseidon2-koalabear-t24-plonky3" => plonky3();
    POSEIDON2_BABYBEAR_T16_PLONKY3: BabyBear, 16 = "poseidon2-babybear-t16-plonky3" => plonky3();
    POSEIDON2_BABYBEAR_T24_PLONKY3: BabyBear, 24 = "poseidon2-babybear-t24-plonky3" => plonky3();
    POSEIDON2_MERSENNE31_T16_PLONKY3: Mersenne31, 16 = "poseidon2-mersenne31-t16-plonky3" => plonky3();
    POSEIDON2_MERSENNE31_T24_PLONKY3: Mersenne31, 24 = "poseidon2-mersenne31-t24-plonky3" => plonky3();
    POSEIDON2_GOLDILOCKS_T8_PLONKY3: Goldilocks, 8 = "poseidon2-goldilocks-t8-plonky3" => plonky3();
    POSEIDON2_GOLDILOCKS_T12_PLONKY3: Goldilocks, 12 = "poseidon2-goldilocks-t12-plonky3" => plonky3();
    POSEIDON2_GOLDILOCKS_T16_PLONKY3: Goldilocks, 16 = "poseidon2-goldilocks-t16-plonky3" => plonky3();
    POSEIDON2_KOALABEAR_T16_SP1: KoalaBear, 16 = "poseidon2-koalabear-t16-sp1" => poseidon2(Plonky3);
    POSEIDON2_BABYBEAR_T16_HORIZEN: BabyBear, 16 = "poseidon2-babybear-t16-horizen" => poseidon2(Paper);
    POSEIDON2_BABYBEAR_T24_HORIZEN: BabyBear, 24 = "poseidon2-babybear-t24-horizen" => poseidon2(Paper);
    POSEIDON2_GOLDILOCKS_T8_HORIZEN: Goldilocks, 8 = "poseidon2-goldilocks-t8-horizen" => poseidon2(Paper);
    POSEIDON2_GOLDILOCKS_T12_HORIZEN: Goldilocks, 12 = "poseidon2-goldilocks-t12-horizen" => poseidon2(Paper);
    POSEIDON2_GOLDILOCKS_T16_HORIZEN: Goldilocks, 16 = "poseidon2-goldilocks-t16-horizen" => poseidon2(Paper);
    POSEIDON2_BN254_T2_HORIZEN_OLD: Bn254, 2 = "poseidon2-bn254-t2-horizen-old" => slim_poseidon2();
    POSEIDON2_BN254_T3_HORIZEN_OLD: Bn254, 3 = "poseidon2-bn254-t3-horizen-old" => slim_poseidon2();
    POSEIDON2_BN254_T4_HORIZEN_OLD: Bn254, 4 = "poseidon2-bn254-t4-horizen-old" => slim_poseidon2();
    POSEIDON2_BN254_T2_HORIZEN_NEW: Bn254, 2 = "poseidon2-bn254-t2-horizen-new" => slim_poseidon2();
    POSEIDON2_BN254_T3_HORIZEN_NEW: Bn254, 3 = "poseidon2-bn254-t3-horizen-new" => slim_poseidon2();
    POSEIDON2_BN254_T4_HORIZEN_NEW: Bn254, 4 = "poseidon2-bn254-t4-horizen-new" => slim_poseidon2();
    POSEIDON2_BLS12381_T2_HORIZEN_OLD: Bls12381, 2 = "poseidon2-bls12381-t2-horizen-old" => poseidon2(Paper);
    POSEIDON2_BLS12381_T3_HORIZEN_OLD: Bls12381, 3 = "poseidon2-bls12381-t3-horizen-old" => poseidon2(Paper);
    POSEIDON2_BLS12381_T4_HORIZEN_OLD: Bls12381, 4 = "poseidon2-bls12381-t4-horizen-old" => poseidon2(AlwaysDoubled);
    POSEIDON2_BLS12381_T8_HORIZEN_OLD: Bls12381, 8 = "poseidon2-bls12381-t8-horizen-old" => poseidon2(Paper);
    POSEIDON2_BLS12381_T2_HORIZEN_NEW: Bls12381, 2 = "poseidon2-bls12381-t2-horizen-new" => poseidon2(Paper);
    POSEIDON2_BLS12381_T3_HORIZEN_NEW: Bls12381, 3 = "poseidon2-bls12381-t3-horizen-new" => poseidon2(Paper);
    POSEIDON2_BLS12381_T4_HORIZEN_NEW: Bls12381, 4 = "poseidon2-bls12381-t4-horizen-new" => poseidon2(Paper);
    POSEIDON2_BLS12381_T8_HORIZEN_NEW: Bls12381, 8 = "poseidon2-bls12381-t8-horizen-new" => poseidon2(Paper);
    POSEIDON2_BN254_T8_GNARK: Bn254, 8 = "poseidon2-bn254-t8-horizen-new" => poseidon2(Paper);
    POSEIDON2_BN254_T12_GNARK: Bn254, 12 = "poseidon2-bn254-t12-horizen-new" => poseidon2(Paper);
    POSEIDON2_BN254_T16_GNARK: Bn254, 16 = "poseidon2-bn254-t16-horizen-new" => poseidon2(Paper);
    POSEIDON2_BN254_T2_GNARK: Bn254, 2 = "poseidon2-bn254-t2-gnark-rf6-rp50" => slim_poseidon2();
    POSEIDON2_BN254_T2_GNARK_RF8_RP56: Bn254, 2 = "poseidon2-bn254-t2-gnark-rf8-rp56" => slim_poseidon2();
    POSEIDON2_BN254_T3_GNARK: Bn254, 3 = "poseidon2-bn254-t3-gnark-rf8-rp56" => slim_poseidon2();
    POSEIDON2_BN254_T3_GNARK_RF6_RP50: Bn254, 3 = "poseidon2-bn254-t3-gnark-rf6-rp50" => slim_poseidon2();
    POSEIDON2_BLS12381_T2_GNARK: Bls12381, 2 = "poseidon2-bls12381-t2-gnark-rf6-rp50" => poseidon2(Paper);
    POSEIDON2_BLS12381_T2_GNARK_RF8_RP56: Bls12381, 2 = "poseidon2-bls12381-t2-gnark-rf8-rp56" => poseidon2(Paper);
    POSEIDON2_BLS12381_T3_GNARK: Bls12381, 3 = "poseidon2-bls12381-t3-gnark-rf8-rp56" => poseidon2(Paper);
    POSEIDON2_BLS12381_T3_GNARK_RF6_RP50: Bls12381, 3 = "poseidon2-bls12381-t3-gnark-rf6-rp50" => poseidon2(Paper);

    MONOLITH_GOLDILOCKS_T8_ZOO: Goldilocks, 8 = "monolith-goldilocks-t8-zoo" => monolith(Monolith8);
    MONOLITH_GOLDILOCKS_T12_ZOO: Goldilocks, 12 = "monolith-goldilocks-t12-zoo" => monolith(Rpo12);
    MONOLITH_MERSENNE31_T16_ZOO: Mersenne31, 16 = "monolith-mersenne31-t16-zoo" => monolith(Tip16);
    MONOLITH_MERSENNE31_T24_ZOO: Mersenne31, 24 = "monolith-mersenne31-t24-zoo" => monolith();
    MONOLITH_MERSENNE31_T24_PLONKY3: Mersenne31, 24 = "monolith-mersenne31-t24-plonky3" => monolith();
    TIP5_GOLDILOCKS_T16_TWENTYFIRST: Goldilocks, 16 = "tip5-goldilocks-t16-twentyfirst" => tip5();
    TIP4PRIME_GOLDILOCKS_T12_TOPOSWARE: Goldilocks, 12 = "tip4prime-goldilocks-t12-toposware" => tip4prime();
    RPO_GOLDILOCKS_T12_MIDEN: Goldilocks, 12 = "rpo-goldilocks-t12-miden" => rpo();
    RESCUEPRIME_BN254_T3_ZOO: Bn254, 3 = "rescueprime-bn254-t3-zoo" => large(RescuePrime, 14);
    GRIFFIN_BN254_T3_ZOO: Bn254, 3 = "griffin-bn254-t3-zoo" => large(Griffin, 12);
    REINFORCEDCONCRETE_BN254_T3_ZOO: Bn254, 3 = "reinforcedconcrete-bn254-t3-zoo" => concrete(BN254);
    RESCUEPRIME_BLS12381_T3_ZOO: Bls12381, 3 = "rescueprime-bls12381-t3-zoo" => large(RescuePrime, 14);
    GRIFFIN_BLS12381_T3_ZOO: Bls12381, 3 = "griffin-bls12381-t3-zoo" => large(Griffin, 12);
    REINFORCEDCONCRETE_BLS12381_T3_ZOO: Bls12381, 3 = "reinforcedconcrete-bls12381-t3-zoo" => concrete(BLS12381);
}

compiled!(
    /// RPO as Miden had it up to its release 0.19, with the capacity first.
    RPO_GOLDILOCKS_T12_MIDEN019: Goldilocks = Permutation {
        layout: RPO_GOLDILOCKS_T12_MIDEN.layout.capacity_first(),
        ..RPO_GOLDILOCKS_T12_MIDEN
    }
);

// Origins that share a permutation and differ in their modes.
#[rustfmt::skip]
pub use {
    POSEIDON_KOALABEAR_T16_PLONKY3 as POSEIDON_KOALABEAR_T16_LEANMULTISIG,
    POSEIDON2_BABYBEAR_T24_HORIZEN as POSEIDON2_BABYBEAR_T24_RISC0,
    POSEIDON2_GOLDILOCKS_T12_PLONKY3 as POSEIDON2_GOLDILOCKS_T12_MIDEN,
    POSEIDON2_BN254_T3_HORIZEN_OLD as POSEIDON2_BN254_T3_CODEX,
    POSEIDON2_BN254_T4_HORIZEN_NEW as POSEIDON2_BN254_T4_BARRETENBERG,
    POSEIDON2_BN254_T4_HORIZEN_NEW as POSEIDON2_BN254_T4_GNARK,
    MONOLITH_GOLDILOCKS_T8_ZOO as MONOLITH_GOLDILOCKS_T8_PLONKY3,
    MONOLITH_GOLDILOCKS_T12_ZOO as MONOLITH_GOLDILOCKS_T12_PLONKY3,
    MONOLITH_GOLDILOCKS_T12_ZOO as MONOLITH_GOLDILOCKS_T12_HORIZEN,
    MONOLITH_MERSENNE31_T16_ZOO as MONOLITH_MERSENNE31_T16_PLONKY3,
};
