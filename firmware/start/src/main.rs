//! A whole program that uses one hash. Copy it to start your own.

#![no_std]
#![no_main]

use seastack_core::U256;
use seastack_core::field::{Bn254, Field};
use seastack_core::permutation::POSEIDON2_BN254_T3_HORIZEN_NEW as POSEIDON2;

#[cfg(not(feature = "measure"))]
board::entry!(main);

#[cfg(feature = "measure")]
board::entry!(measure);

#[cfg(feature = "measure")]
fn measure() {
    board::println!("{} {}", board::stack(&mut main), board::instructions(&mut main));
}

fn main() {
    // What `seastack permute --hash poseidon2-bn254-t3-horizen-new 0 1 2` prints first.
    const EXPECTED: U256 = U256::from_limbs([
        0x47f760054f4a3033,
        0x8134334da98ea4f8,
        0xbcb1929a82650f32,
        0x0bb61d24daca55ee,
    ]);
    let mut state = [Bn254::ZERO; 3];
    for (element, &value) in state.iter_mut().zip(core::hint::black_box(&[0, 1, 2][..])) {
        *element = Bn254::new(value).unwrap_or_default();
    }
    if POSEIDON2.permute(&mut state).is_err() || state[0].to_uint() != EXPECTED {
        board::exit(1);
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    board::exit(101)
}
