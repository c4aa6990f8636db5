//! The core against big integers, the reference model and the `blake3`, `sha2` and `sha3` crates.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

use seastack_core::field::Field;
use seastack_core::{Backend, BackendError, U256};
use seastack_reference::BigUint;

use self::common::{BATCH, uint};

/// Calls a generic function for each field.
macro_rules! for_each_field {
    ($check:ident) => {{
        use seastack_core::field::*;
        $check::<KoalaBear>();
        $check::<BabyBear>();
        $check::<Mersenne31>();
        $check::<Goldilocks>();
        $check::<Bn254>();
        $check::<Bls12381>();
        $check::<Stark252>();
        $check::<Pallas>();
    }};
}

/// One permutation for each field and each way to divide a state, which is all that a mode sees.
macro_rules! for_each_layout {
    ($check:ident) => {
        for_each_of!([$check]
            POSEIDON2_KOALABEAR_T16_PLONKY3 POSEIDON2_BABYBEAR_T24_PLONKY3 MONOLITH_MERSENNE31_T16_ZOO
            MONOLITH_GOLDILOCKS_T8_ZOO TIP5_GOLDILOCKS_T16_TWENTYFIRST RPO_GOLDILOCKS_T12_MIDEN019
            POSEIDON_BN254_T4_CIRCOM POSEIDON2_BLS12381_T2_HORIZEN_NEW POSEIDON_STARK252_T3_STARKNET
        )
    };
}

mod blake3;
mod chains;
mod custom;
mod fields;
mod keccak;
mod lengths;
mod merkle;
mod modes;
mod own_constants;
mod permutations;
mod phases;
mod rounding;
mod sha256;
mod sponges;
mod uint;
mod vectors;

fn big(value: U256) -> BigUint {
    BigUint::from_bytes_le(&value.to_le_bytes())
}

fn elements<F: Field>(values: &[BigUint]) -> Vec<F> {
    values.iter().map(|value| F::from_uint(uint(value)).unwrap()).collect()
}

/// Were a back end missing from the list, the other tests would pass without running it.
#[test]
fn the_available_back_ends_are_those_of_the_cpu() {
    let names: Vec<_> = Backend::available().map(Backend::name).collect();
    assert_eq!(names[0], "portable");
    assert_eq!(names.last(), Some(&Backend::best().name()));
    #[cfg(target_arch = "x86_64")]
    {
        assert_eq!(names.contains(&"avx2"), is_x86_feature_detected!("avx2"));
        assert_eq!(names.contains(&"avx512"), is_x86_feature_detected!("avx512f"));
        let multiplier = Backend::best().large_field_multiplier();
        assert_eq!(multiplier == "ifma", is_x86_feature_detected!("avx512ifma"));
    }
    assert_eq!(
        names.contains(&"neon"),
        cfg!(all(target_arch = "aarch64", target_feature = "neon"))
    );
}

#[test]
fn a_name_gives_its_back_end_or_an_error() {
    for name in ["portable", "avx2", "avx512", "neon", "simd128", "cuda"] {
        let expected = Backend::available().find(|backend| backend.name() == name);
        assert_eq!(name.to_uppercase().parse(), expected.ok_or(BackendError::Unavailable(name)));
    }
    assert_eq!("auto".parse(), Ok(Backend::best()));
    assert_eq!("sse9".parse::<Backend>(), Err(BackendError::Unknown));
}
