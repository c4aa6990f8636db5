//! The catalogue. A name, once here, means the same function for ever.

use std::marker::PhantomData;

use seastack_core::field::{BabyBear, Goldilocks, KoalaBear, Mersenne31};
use seastack_core::permutation::*;

use super::algebraic::Algebraic;
use super::bytewise::{ByteHash, Bytewise};
use super::engine::Engine;
use super::origins::{self, Origin};
use super::styles::Style;

pub(super) struct Entry {
    pub name: &'static str,
    pub origin: &'static Origin,
    pub engine: &'static dyn Engine,
}

/// A short name, and the entry that it stands for.
pub(super) static ALIASES: &[(&str, &str)] = &[
    (FOLLOWS_INPUTS, "poseidon-bn254-t3-circom"),
    ("solana", "poseidon-bn254-bytes-solana"),
    ("iden3", "poseidon-bn254-sponge-iden3"),
    ("noir", "poseidon2-bn254-t4-barretenberg"),
    ("barretenberg", "poseidon2-bn254-t4-barretenberg"),
    ("starknet", "poseidon-stark252-t3-starknet"),
    ("gnark", "poseidon2-bn254-t2-gnark"),
    ("codex", "poseidon2-bn254-t3-codex"),
    ("plonky2", "poseidon-goldilocks-t12-plonky2"),
    ("leanmultisig", "poseidon-koalabear-t16-leanmultisig"),
    ("sp1", "poseidon2-koalabear-t16-sp1"),
    ("risc0", "poseidon2-babybear-t24-risc0"),
    ("miden", "poseidon2-goldilocks-t12-miden"),
    ("rpo", "rpo-goldilocks-t12-miden"),
    ("tip5", "tip5-goldilocks-t16-twentyfirst"),
];

/// Under this name, the number of inputs chooses among the entries of the same origin.
pub(super) const FOLLOWS_INPUTS: &str = "circom";

macro_rules! entry {
    ($name:literal, $origin:ident, $permutation:ident, $style:ident) => {
        Entry {
            name: $name,
            origin: &origins::$origin,
            engine: &Algebraic { permutation: &$permutation, style: Style::$style },
        }
    };
}

macro_rules! bytewise {
    ($name:literal, $origin:ident, $hash:ident, $elements:expr) => {
        Entry {
            name: $name,
            origin: &origins::$origin,
            engine: &Bytewise { hash: ByteHash::$hash, elements: $elements },
        }
    };
}

/// The first is the default.
#[rustfmt::skip]
pub(super) static ENTRIES: &[Entry] = &[
    entry!("poseidon2-koalabear-t16-plonky3", POSEIDON2_PLONKY3, POSEIDON2_KOALABEAR_T16_PLONKY3, PLONKY3),
    entry!("poseidon2-koalabear-t24-plonky3", POSEIDON2_PLONKY3, POSEIDON2_KOALABEAR_T24_PLONKY3, PLONKY3),
    entry!("poseidon2-babybear-t16-plonky3", POSEIDON2_PLONKY3, POSEIDON2_BABYBEAR_T16_PLONKY3, PLONKY3),
    entry!("poseidon2-babybear-t24-plonky3", POSEIDON2_PLONKY3, POSEIDON2_BABYBEAR_T24_PLONKY3, PLONKY3),
    entry!("poseidon2-mersenne31-t16-plonky3", POSEIDON2_PLONKY3, POSEIDON2_MERSENNE31_T16_PLONKY3, PLONKY3),
    entry!("poseidon2-mersenne31-t24-plonky3", POSEIDON2_PLONKY3, POSEIDON2_MERSENNE31_T24_PLONKY3, PLONKY3),
    entry!("poseidon2-goldilocks-t8-plonky3", POSEIDON2_PLONKY3, POSEIDON2_GOLDILOCKS_T8_PLONKY3, PLONKY3),
    entry!("poseidon2-goldilocks-t12-plonky3", POSEIDON2_PLONKY3, POSEIDON2_GOLDILOCKS_T12_PLONKY3, PLONKY3),
    entry!("poseidon2-goldilocks-t16-plonky3", POSEIDON2_PLONKY3, POSEIDON2_GOLDILOCKS_T16_PLONKY3, PLONKY3),
    entry!("poseidon2-koalabear-t16-sp1", POSEIDON2_SP1, POSEIDON2_KOALABEAR_T16_SP1, PLONKY3),
    entry!("poseidon2-babybear-t24-risc0", POSEIDON2_RISC0, POSEIDON2_BABYBEAR_T24_RISC0, RISC0),
    entry!("poseidon2-goldilocks-t12-miden", POSEIDON2_MIDEN, POSEIDON2_GOLDILOCKS_T12_MIDEN, MIDEN),
    entry!("poseidon2-babybear-t16-horizen", POSEIDON2_HORIZEN, POSEIDON2_BABYBEAR_T16_HORIZEN, BARE),
    entry!("poseidon2-babybear-t24-horizen", POSEIDON2_HORIZEN, POSEIDON2_BABYBEAR_T24_HORIZEN, BARE),
    entry!("poseidon2-goldilocks-t8-horizen", POSEIDON2_HORIZEN, POSEIDON2_GOLDILOCKS_T8_HORIZEN, BARE),
    entry!("poseidon2-goldilocks-t12-horizen", POSEIDON2_HORIZEN, POSEIDON2_GOLDILOCKS_T12_HORIZEN, BARE),
    entry!("poseidon2-goldilocks-t16-horizen", POSEIDON2_HORIZEN, POSEIDON2_GOLDILOCKS_T16_HORIZEN, BARE),
    entry!("poseidon2-bn254-t4-barretenberg", POSEIDON2_BARRETENBERG, POSEIDON2_BN254_T4_BARRETENBERG, NOIR),
    entry!("poseidon2-bn254-t3-codex", POSEIDON2_CODEX, POSEIDON2_BN254_T3_CODEX, CODEX),
    entry!("poseidon2-bn254-t3-logos2026", POSEIDON2_LOGOS, POSEIDON2_BN254_T3_HORIZEN_OLD, LOGOS),
    entry!("poseidon2-bn254-t3-logos2026-new", POSEIDON2_LOGOS, POSEIDON2_BN254_T3_HORIZEN_NEW, LOGOS_NEW),
    entry!("poseidon2-bn254-t2-horizen-new", POSEIDON2_HORIZEN, POSEIDON2_BN254_T2_HORIZEN_NEW, COMPRESSING),
    entry!("poseidon2-bn254-t3-horizen-new", POSEIDON2_HORIZEN, POSEIDON2_BN254_T3_HORIZEN_NEW, COMPRESSING_PAIRS),
    entry!("poseidon2-bn254-t4-horizen-new", POSEIDON2_HORIZEN, POSEIDON2_BN254_T4_HORIZEN_NEW, COMPRESSING),
    entry!("poseidon2-bn254-t2-horizen-old", POSEIDON2_HORIZEN_OLD, POSEIDON2_BN254_T2_HORIZEN_OLD, COMPRESSING),
    entry!("poseidon2-bn254-t3-horizen-old", POSEIDON2_HORIZEN_OLD, POSEIDON2_BN254_T3_HORIZEN_OLD, COMPRESSING_PAIRS),
    entry!("poseidon2-bn254-t4-horizen-old", POSEIDON2_HORIZEN_OLD, POSEIDON2_BN254_T4_HORIZEN_OLD, COMPRESSING),
    entry!("poseidon2-bls12381-t2-horizen-new", POSEIDON2_HORIZEN, POSEIDON2_BLS12381_T2_HORIZEN_NEW, COMPRESSING),
    entry!("poseidon2-bls12381-t3-horizen-new", POSEIDON2_HORIZEN, POSEIDON2_BLS12381_T3_HORIZEN_NEW, COMPRESSING_PAIRS),
    entry!("poseidon2-bls12381-t4-horizen-new", POSEIDON2_HORIZEN, POSEIDON2_BLS12381_T4_HORIZEN_NEW, COMPRESSING),
    entry!("poseidon2-bls12381-t8-horizen-new", POSEIDON2_HORIZEN, POSEIDON2_BLS12381_T8_HORIZEN_NEW, COMPRESSING),
    entry!("poseidon2-bls12381-t2-horizen-old", POSEIDON2_HORIZEN_OLD, POSEIDON2_BLS12381_T2_HORIZEN_OLD, COMPRESSING),
    entry!("poseidon2-bls12381-t3-horizen-old", POSEIDON2_HORIZEN_OLD, POSEIDON2_BLS12381_T3_HORIZEN_OLD, COMPRESSING_PAIRS),
    entry!("poseidon2-bls12381-t4-horizen-old", POSEIDON2_HORIZEN_OLD, POSEIDON2_BLS12381_T4_HORIZEN_OLD, COMPRESSING),
    entry!("poseidon2-bls12381-t8-horizen-old", POSEIDON2_HORIZEN_OLD, POSEIDON2_BLS12381_T8_HORIZEN_OLD, COMPRESSING),
    entry!("poseidon2-bn254-t2-gnark", POSEIDON2_GNARK, POSEIDON2_BN254_T2_GNARK, GNARK),
    entry!("poseidon2-bn254-t2-gnark-rf8-rp56", POSEIDON2_GNARK_LONG, POSEIDON2_BN254_T2_GNARK_RF8_RP56, GNARK),
    entry!("poseidon2-bn254-t3-gnark", POSEIDON2_GNARK_WIDE, POSEIDON2_BN254_T3_GNARK, BARE),
    entry!("poseidon2-bn254-t3-gnark-rf6-rp50", POSEIDON2_GNARK_SHORT, POSEIDON2_BN254_T3_GNARK_RF6_RP50, BARE),
    entry!("poseidon2-bls12381-t2-gnark", POSEIDON2_GNARK, POSEIDON2_BLS12381_T2_GNARK, GNARK),
    entry!("poseidon2-bls12381-t2-gnark-rf8-rp56", POSEIDON2_GNARK_LONG, POSEIDON2_BLS12381_T2_GNARK_RF8_RP56, GNARK),
    entry!("poseidon2-bls12381-t3-gnark", POSEIDON2_GNARK_WIDE, POSEIDON2_BLS12381_T3_GNARK, BARE),
    entry!("poseidon2-bls12381-t3-gnark-rf6-rp50", POSEIDON2_GNARK_SHORT, POSEIDON2_BLS12381_T3_GNARK_RF6_RP50, BARE),
    entry!("poseidon2-bn254-t4-gnark", POSEIDON2_GNARK_WIDE, POSEIDON2_BN254_T4_GNARK, BARE),
    entry!("poseidon2-bn254-t8-gnark", POSEIDON2_GNARK_WIDE, POSEIDON2_BN254_T8_GNARK, BARE),
    entry!("poseidon2-bn254-t12-gnark", POSEIDON2_GNARK_WIDE, POSEIDON2_BN254_T12_GNARK, BARE),
    entry!("poseidon2-bn254-t16-gnark", POSEIDON2_GNARK_WIDE, POSEIDON2_BN254_T16_GNARK, BARE),

    entry!("poseidon-bn254-t2-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T2_CIRCOM, CIRCOM_NARROW),
    entry!("poseidon-bn254-t3-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T3_CIRCOM, CIRCOM_PAIRS),
    entry!("poseidon-bn254-t4-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T4_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t5-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T5_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t6-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T6_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t7-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T7_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t8-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T8_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t9-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T9_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t10-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T10_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t11-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T11_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t12-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T12_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t13-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T13_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t14-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T14_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t15-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T15_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t16-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T16_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t17-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T17_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-bytes-solana", POSEIDON_SOLANA, POSEIDON_BN254_T3_CIRCOM, SOLANA),
    entry!("poseidon-bn254-sponge-iden3", POSEIDON_IDEN3, POSEIDON_BN254_T17_CIRCOM, IDEN3),
    entry!("poseidon-stark252-t3-starknet", POSEIDON_STARKNET, POSEIDON_STARK252_T3_STARKNET, STARKNET),
    entry!("poseidon-goldilocks-t12-plonky2", POSEIDON_PLONKY2, POSEIDON_GOLDILOCKS_T12_PLONKY2, PLONKY2),
    entry!("poseidon-koalabear-t16-plonky3", POSEIDON_PLONKY3, POSEIDON_KOALABEAR_T16_PLONKY3, PLONKY3),
    entry!("poseidon-koalabear-t24-plonky3", POSEIDON_PLONKY3, POSEIDON_KOALABEAR_T24_PLONKY3, PLONKY3),
    entry!("poseidon-goldilocks-t8-plonky3", POSEIDON_PLONKY3, POSEIDON_GOLDILOCKS_T8_PLONKY3, PLONKY3),
    entry!("poseidon-goldilocks-t12-plonky3", POSEIDON_PLONKY3, POSEIDON_GOLDILOCKS_T12_PLONKY3, PLONKY3),
    entry!("poseidon-koalabear-t16-leanmultisig", POSEIDON_LEANMULTISIG, POSEIDON_KOALABEAR_T16_LEANMULTISIG, LEANMULTISIG),

    entry!("monolith-goldilocks-t8-plonky3", MONOLITH_PLONKY3, MONOLITH_GOLDILOCKS_T8_PLONKY3, PLONKY3),
    entry!("monolith-goldilocks-t12-plonky3", MONOLITH_PLONKY3, MONOLITH_GOLDILOCKS_T12_PLONKY3, PLONKY3),
    entry!("monolith-mersenne31-t16-plonky3", MONOLITH_PLONKY3, MONOLITH_MERSENNE31_T16_PLONKY3, PLONKY3),
    entry!("monolith-mersenne31-t24-plonky3", MONOLITH_PLONKY3, MONOLITH_MERSENNE31_T24_PLONKY3, PLONKY3),
    entry!("monolith-goldilocks-t8-zoo", MONOLITH_ZOO, MONOLITH_GOLDILOCKS_T8_ZOO, FEED_FORWARD),
    entry!("monolith-goldilocks-t12-zoo", MONOLITH_ZOO, MONOLITH_GOLDILOCKS_T12_ZOO, BARE),
    entry!("monolith-mersenne31-t16-zoo", MONOLITH_ZOO, MONOLITH_MERSENNE31_T16_ZOO, FEED_FORWARD),
    entry!("monolith-mersenne31-t24-zoo", MONOLITH_ZOO, MONOLITH_MERSENNE31_T24_ZOO, BARE),
    entry!("monolith-goldilocks-t12-horizen", MONOLITH_HORIZEN, MONOLITH_GOLDILOCKS_T12_HORIZEN, PLONKY3),
    entry!("tip5-goldilocks-t16-twentyfirst", TIP5_TWENTYFIRST, TIP5_GOLDILOCKS_T16_TWENTYFIRST, TIP5),
    entry!("tip4prime-goldilocks-t12-toposware", TIP4PRIME, TIP4PRIME_GOLDILOCKS_T12_TOPOSWARE, TIP4PRIME),
    entry!("rpo-goldilocks-t12-miden", RPO_MIDEN, RPO_GOLDILOCKS_T12_MIDEN, MIDEN),
    entry!("rpo-goldilocks-t12-miden019", RPO_MIDEN019, RPO_GOLDILOCKS_T12_MIDEN019, MIDEN),
    entry!("rescueprime-bn254-t3-zoo", RESCUE_ZOO, RESCUEPRIME_BN254_T3_ZOO, COMPRESSING_PAIRS),
    entry!("rescueprime-bls12381-t3-zoo", RESCUE_ZOO, RESCUEPRIME_BLS12381_T3_ZOO, COMPRESSING_PAIRS),
    entry!("reinforcedconcrete-bn254-t3-zoo", CONCRETE_ZOO, REINFORCEDCONCRETE_BN254_T3_ZOO, COMPRESSING_PAIRS),
    entry!("reinforcedconcrete-bls12381-t3-zoo", CONCRETE_ZOO, REINFORCEDCONCRETE_BLS12381_T3_ZOO, COMPRESSING_PAIRS),
    entry!("griffin-bn254-t3-zoo", GRIFFIN_ZOO, GRIFFIN_BN254_T3_ZOO, COMPRESSING_PAIRS),
    entry!("griffin-bls12381-t3-zoo", GRIFFIN_ZOO, GRIFFIN_BLS12381_T3_ZOO, COMPRESSING_PAIRS),

    bytewise!("blake3-koalabear", BLAKE3_PLONKY3, Blake3, Some(&PhantomData::<KoalaBear>)),
    bytewise!("blake3-babybear", BLAKE3_PLONKY3, Blake3, Some(&PhantomData::<BabyBear>)),
    bytewise!("blake3-mersenne31", BLAKE3_PLONKY3, Blake3, Some(&PhantomData::<Mersenne31>)),
    bytewise!("blake3-goldilocks", BLAKE3_PLONKY3, Blake3, Some(&PhantomData::<Goldilocks>)),
    bytewise!("keccak256-koalabear", KECCAK256_PLONKY3, Keccak256, Some(&PhantomData::<KoalaBear>)),
    bytewise!("keccak256-babybear", KECCAK256_PLONKY3, Keccak256, Some(&PhantomData::<BabyBear>)),
    bytewise!("keccak256-mersenne31", KECCAK256_PLONKY3, Keccak256, Some(&PhantomData::<Mersenne31>)),
    bytewise!("keccak256-goldilocks", KECCAK256_PLONKY3, Keccak256, Some(&PhantomData::<Goldilocks>)),
    bytewise!("keccakf-koalabear", KECCAKF_PLONKY3, KeccakF, Some(&PhantomData::<KoalaBear>)),
    bytewise!("keccakf-babybear", KECCAKF_PLONKY3, KeccakF, Some(&PhantomData::<BabyBear>)),
    bytewise!("keccakf-mersenne31", KECCAKF_PLONKY3, KeccakF, Some(&PhantomData::<Mersenne31>)),
    bytewise!("keccakf-goldilocks", KECCAKF_PLONKY3, KeccakF, Some(&PhantomData::<Goldilocks>)),
    bytewise!("blake3", BLAKE3_PLAIN, Blake3, None),
    bytewise!("keccak256", KECCAK256, Keccak256, None),
    bytewise!("sha3-256", SHA3, Sha3, None),
    bytewise!("sha256", SHA256, Sha256, None),
];
