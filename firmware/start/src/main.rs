//! A whole program that uses one hash. Copy it to start your own.

#![no_std]
#![no_main]

use seastack_core::field::{Bn254, Field};
use seastack_core::permutation::POSEIDON2_BN254_T3_HORIZEN_NEW as POSEIDON2;
use seastack_core::{Mode, U256};

#[cfg(not(feature = "measure"))]
board::entry!(main);

#[cfg(feature = "measure")]
board::entry!(measure);

#[cfg(feature = "measure")]
fn measure() {
    board::println!("{}", board::stack(&mut main));
}

fn main() {
    // What `seastack hash --hash poseidon2-bn254-t3-horizen-new --mode compress 1 2` prints.
    const EXPECTED: U256 = U256::from_limbs([
        0x05ed6bfb065bffd2,
        0xba7dd7a169a7757c,
        0xeefeecdf21b147d0,
        0x2afac3bdc3663b71,
    ]);
    let inputs = core::hint::black_box([1, 2]).map(Bn254::new).map(Option::unwrap_or_default);
    let mut digest = [Bn254::ZERO];
    let hashed = Mode::horizen_compress(POSEIDON2).hash(&inputs, &mut digest);
    if hashed.is_err() || digest[0].to_uint() != EXPECTED {
        board::exit(1);
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    board::exit(101)
}
