//! Derives every table of constants by its published procedure, with the crate's own arithmetic.
//!
//! Each table becomes a file in `OUT_DIR` that holds one array expression; the library's `table!`
//! macro includes it by name.

#[allow(dead_code, unused_imports, reason = "the library uses the rest")]
#[path = "../src/field/mod.rs"]
mod field;
#[path = "../src/grain.rs"]
mod grain;
#[allow(dead_code, reason = "the library uses the rest")]
#[path = "../src/uint.rs"]
mod uint;

mod matrix;
mod poseidon;
mod table;

use field::{BabyBear, Bn254, Goldilocks, KoalaBear, Mersenne31};
use grain::Grain;
use table::Literal;

const FULL_ROUNDS: usize = 8;

/// circomlib's partial rounds at widths 2 to 17.
const CIRCOM_PARTIAL_ROUNDS: [usize; 16] =
    [56, 57, 56, 60, 60, 63, 64, 63, 60, 66, 60, 65, 70, 60, 64, 68];

fn main() {
    println!("cargo::rerun-if-changed=build");

    poseidon2::<KoalaBear>(&[(16, 20), (24, 23)]);
    poseidon2::<BabyBear>(&[(16, 13), (24, 21)]);
    poseidon2::<Mersenne31>(&[(16, 14), (24, 22)]);
    poseidon2::<Goldilocks>(&[(8, 22), (12, 22), (16, 22)]);

    for (width, partial_rounds) in (2..).zip(CIRCOM_PARTIAL_ROUNDS) {
        let mut grain = grain::<Bn254>(width, partial_rounds);
        let constants = grain.by_ref().take((FULL_ROUNDS + partial_rounds) * width).collect();
        let matrix = poseidon::cauchy(&mut grain, width);
        table::write(&format!("poseidon-bn254-t{width}"), &poseidon::schedule(constants, &matrix));
    }
}

fn grain<F: Literal>(width: usize, partial_rounds: usize) -> Grain<F> {
    Grain::new(width, FULL_ROUNDS, partial_rounds).expect("the parameters fit the seed")
}

/// The negated round constants in order of use, for each width with its number of partial rounds.
fn poseidon2<F: Literal>(instances: &[(usize, usize)]) {
    for &(width, partial_rounds) in instances {
        let constants =
            grain::<F>(width, partial_rounds).take(FULL_ROUNDS * width + partial_rounds);
        table::write(
            &format!("poseidon2-{}-t{width}", F::NAME),
            &constants.map(F::neg).collect::<Vec<_>>(),
        );
    }
}
