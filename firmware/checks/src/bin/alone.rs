//! A program with only the permutation that `HASH` numbers when it is compiled, for its size.

#![no_std]
#![no_main]

use core::hint::black_box;

board::entry!(main);

const PERMUTE: checks::Function = match option_env!("HASH") {
    Some(digits) => match usize::from_str_radix(digits, 10) {
        Ok(index) => checks::HASHES[index].permute,
        Err(_) => panic!("HASH is not a number"),
    },
    None => |_, _| None,
};

fn main() {
    black_box(PERMUTE(black_box(&[]), black_box(&mut [])));
}

#[cfg(not(feature = "messages"))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    board::exit(101)
}
