//! Plonky3's instances, as of its release 0.8.0.

use core::marker::PhantomData;

use super::diagonal::{Entry, int, minus_two_to, two_to};
use super::{Instance, Poseidon2};
use crate::field::{BabyBear, Field, Goldilocks, KoalaBear, Mersenne31};
use crate::permutation::{Layout, Permutation};

pub(super) struct Plonky3<F>(PhantomData<F>);

macro_rules! plonky3 {
    ($($name:ident: $field:ident, $width:literal, $table:literal, $diagonal:expr;)*) => {$(
        impl Instance<$width> for Plonky3<$field> {
            type Field = $field;
            const CONSTANTS: &'static [$field] = table!($field, $table);
            const DIAGONAL: [Entry; $width] = $diagonal;
        }

        #[doc = concat!("Plonky3's Poseidon2 over ", stringify!($field), " at width ", $width, ".")]
        pub static $name: Permutation<'static, $field> = Permutation {
            rounds: &Poseidon2::<Plonky3<$field>, $width>(PhantomData),
            layout: Layout::capacity_last($width, 32 / $field::BYTES),
        };
    )*};
}

plonky3! {
    POSEIDON2_KOALABEAR_T16_PLONKY3: KoalaBear, 16, "poseidon2-koalabear-t16", [
        int(-2), int(1), int(2), two_to(-1), int(3), int(4), minus_two_to(-1), int(-3), int(-4),
        two_to(-8), two_to(-3), two_to(-24), minus_two_to(-8), minus_two_to(-3),
        minus_two_to(-4), minus_two_to(-24),
    ];
    POSEIDON2_KOALABEAR_T24_PLONKY3: KoalaBear, 24, "poseidon2-koalabear-t24", [
        int(-2), int(1), int(2), two_to(-1), int(3), int(4), minus_two_to(-1), int(-3), int(-4),
        two_to(-8), two_to(-2), two_to(-3), two_to(-4), two_to(-5), two_to(-6), two_to(-24),
        minus_two_to(-8), minus_two_to(-3), minus_two_to(-4), minus_two_to(-5), minus_two_to(-6),
        minus_two_to(-7), minus_two_to(-9), minus_two_to(-24),
    ];
    POSEIDON2_BABYBEAR_T16_PLONKY3: BabyBear, 16, "poseidon2-babybear-t16", [
        int(-2), int(1), int(2), two_to(-1), int(3), int(4), minus_two_to(-1), int(-3), int(-4),
        two_to(-8), two_to(-2), two_to(-3), two_to(-27), minus_two_to(-8), minus_two_to(-4),
        minus_two_to(-27),
    ];
    POSEIDON2_BABYBEAR_T24_PLONKY3: BabyBear, 24, "poseidon2-babybear-t24", [
        int(-2), int(1), int(2), two_to(-1), int(3), int(4), minus_two_to(-1), int(-3), int(-4),
        two_to(-8), two_to(-2), two_to(-3), two_to(-4), two_to(-7), two_to(-9), two_to(-27),
        minus_two_to(-8), minus_two_to(-2), minus_two_to(-3), minus_two_to(-4), minus_two_to(-5),
        minus_two_to(-6), minus_two_to(-7), minus_two_to(-27),
    ];
    POSEIDON2_MERSENNE31_T16_PLONKY3: Mersenne31, 16, "poseidon2-mersenne31-t16", [
        int(-2), int(1), int(2), two_to(2), two_to(3), two_to(4), two_to(5), two_to(6),
        two_to(7), two_to(8), two_to(10), two_to(12), two_to(13), two_to(14), two_to(15),
        two_to(16),
    ];
    POSEIDON2_MERSENNE31_T24_PLONKY3: Mersenne31, 24, "poseidon2-mersenne31-t24", [
        int(-2), int(1), int(2), two_to(2), two_to(3), two_to(4), two_to(5), two_to(6),
        two_to(7), two_to(8), two_to(9), two_to(10), two_to(11), two_to(12), two_to(13),
        two_to(14), two_to(15), two_to(16), two_to(17), two_to(18), two_to(19), two_to(20),
        two_to(21), two_to(22),
    ];
    POSEIDON2_GOLDILOCKS_T8_PLONKY3: Goldilocks, 8, "poseidon2-goldilocks-t8", [
        int(-2), int(1), int(2), two_to(-1), int(3), minus_two_to(-1), int(-3), int(-4),
    ];
    POSEIDON2_GOLDILOCKS_T12_PLONKY3: Goldilocks, 12, "poseidon2-goldilocks-t12", [
        int(-2), int(1), int(2), two_to(-1), int(3), int(4), minus_two_to(-1), int(-3), int(-4),
        two_to(-2), minus_two_to(-2), two_to(-3),
    ];
    POSEIDON2_GOLDILOCKS_T16_PLONKY3: Goldilocks, 16, "poseidon2-goldilocks-t16", [
        int(-2), int(1), int(2), two_to(-1), int(3), int(4), minus_two_to(-1), int(-3), int(-4),
        two_to(-3), two_to(-4), two_to(-5), minus_two_to(-3), minus_two_to(-4), minus_two_to(-5),
        two_to(-32),
    ];
}
