//! Runs the host's known answers through each hash, and measures it.
//!
//! It prints a line for each: its name, its instructions and its stack.

#![no_std]
#![no_main]

use board::println;
use checks::{HASHES, Hash, Tape};

board::entry!(main);

/// What one function has been given so far.
#[derive(Clone, Copy, Default)]
struct Runs {
    count: usize,
    /// The length and the instructions of the last. Inputs of one length come together.
    last: Option<(usize, u32)>,
    /// How many have had the instructions of the one before.
    compared: usize,
}

fn main() {
    let mut runs = [[Runs::default(); 5]; HASHES.len()];
    let mut tape = Tape::open(c"answers.tape");
    let [mut name, mut mode, mut input, mut expected, mut output] = [[0; 5000]; 5];
    while let Some(name) = tape.next(&mut name) {
        let [mode, input, expected] =
            [&mut mode, &mut input, &mut expected].map(|it| &*tape.next(it).unwrap());
        let index = HASHES
            .iter()
            .position(|hash| hash.name.as_bytes() == name)
            .expect("the hash is listed");
        let found = functions(&HASHES[index]).enumerate().find(|(_, it)| it.0.as_bytes() == mode);
        let (place, (mode, function)) = found.expect("the mode is listed");
        let (name, runs, output) =
            (HASHES[index].name, &mut runs[index][place], &mut output[..expected.len()]);

        output.fill(0);
        let instructions =
            board::instructions(&mut || function(input, output).expect("it takes the input"));
        assert!(output == expected, "{name}, {mode}: answer {} is wrong", runs.count);
        if let Some((_, before)) = runs.last.filter(|last| last.0 == input.len()) {
            assert!(
                before == instructions,
                "{name}, {mode}: {before} instructions, and then {instructions}"
            );
            runs.compared += 1;
        }
        (runs.count, runs.last) = (runs.count + 1, Some((input.len(), instructions)));
    }

    for (hash, runs) in HASHES.iter().zip(runs) {
        for ((mode, _), runs) in functions(hash).zip(runs) {
            assert!(runs.compared >= 3, "{}, {mode}: too few answers", hash.name);
        }
        let mut permute =
            || (hash.permute)(&[0; 256][..hash.bytes], &mut output[..hash.bytes]).unwrap();
        println!(
            "{} {} {}",
            hash.name,
            board::instructions(&mut permute),
            board::stack(&mut permute)
        );
    }
}

fn functions(hash: &Hash) -> impl Iterator<Item = (&'static str, checks::Function)> {
    [("permutation", hash.permute)].into_iter().chain(hash.modes.iter().copied())
}
