//! The comparison with the reference, in two steps, for instruction sets that the machine lacks.
//!
//! Big integers are too slow for an emulator. So `record` runs natively and writes down inputs with
//! their expected outputs, and `replay` runs only the kernels. The scripts in `.ci` call both.

#[macro_use]
#[cfg_attr(target_arch = "wasm32", allow(dead_code, reason = "it only replays"))]
#[path = "../common/mod.rs"]
mod common;
mod host;
#[cfg_attr(target_arch = "wasm32", allow(dead_code, reason = "it only replays"))]
mod record;
mod replay;
mod tape;

/// Lengths on both sides of BLAKE3's blocks and chunks, of Keccak's blocks, and of SHA-256's room for
/// its padding.
const LENGTHS: [usize; 14] = [0, 1, 32, 55, 56, 63, 64, 65, 135, 136, 137, 1024, 1025, 2049];

/// Enough chunks to fill the widest group of lanes twice, and leave some.
const LONG: usize = 37 * 1024 + 1;

#[test]
#[cfg(not(target_arch = "wasm32"))]
#[ignore = "the first step of an emulated check"]
fn record() {
    let path = std::env::var_os("SEASTACK_TAPE").expect("SEASTACK_TAPE names the file to write");
    std::fs::write(path, record::everything()).unwrap();
}

/// The input is a line of the names of back ends, then the tape.
#[test]
#[cfg_attr(not(target_arch = "wasm32"), ignore = "the second step of an emulated check")]
fn replay() {
    let input = host::input();
    let (names, tape) = input.split_at(input.iter().position(|&byte| byte == b'\n').unwrap());
    for name in str::from_utf8(names).unwrap().split(' ') {
        let backend: seastack_core::Backend = name.parse().expect(name);
        replay::everything(backend, &tape[1..]);
        let multiplier = backend.large_field_multiplier();
        host::print(&format!("\n{backend} with {multiplier} matches the reference\n"));
    }
}
