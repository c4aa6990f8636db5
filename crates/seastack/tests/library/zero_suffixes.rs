//! leanMultisig's leaves, which take a short cut through the zeros that end every row of a batch.

use seastack_reference::{BigUint, Sampler};

use crate::kernels::check_leaves;
use crate::*;

/// One row for each of `used`: that many values, the last of them not zero, and then zeros.
fn check(width: usize, used: &[usize]) {
    let mut sampler = Sampler::new(17);
    let mut values = vec![BigUint::ZERO; used.len() * width];
    for (row, &used) in values.chunks_mut(width).zip(used) {
        row[..used].fill_with(|| (sampler.below(2) * sampler.below(1 << 30)).into());
        row[..used].iter_mut().rev().take(1).for_each(|last| *last += 1u8);
    }
    check_leaves(named("leanmultisig"), &values, width, [used.len()].into_iter());
}

#[test]
fn any_width_with_no_zeros_or_nothing_else() {
    for width in 1..=41 {
        check(width, &[width]);
        check(width, &[0]);
    }
}

#[test]
fn a_suffix_of_any_length() {
    for width in [16, 29, 40] {
        (0..=width).for_each(|used| check(width, &[used]));
    }
}

#[test]
fn the_longest_row_decides_wherever_it_stands() {
    for position in [0, 7, 16] {
        let mut used: Vec<_> = (0..17).map(|row| row % 9).collect();
        used[position] = 17;
        check(45, &used);
    }
}

/// Rows this wide go 16 to a batch, so the batches find different suffixes, short after long.
#[test]
fn batches_may_differ_in_their_suffixes() {
    let (hash, width) = (named("leanmultisig"), 1024);
    let mut tables = Tables::new(&[(70, width)]);
    for (index, row) in tables.0[0].0.chunks_mut(width).enumerate() {
        row[[9, 1000, 0, 1024, 500][index / 16]..].fill(0);
    }
    // The mode, which is checked against the reference, takes no short cut.
    let expected: Vec<_> = tables.0[0].0.chunks(width).map(|row| hash.hash(row).unwrap()).collect();
    for hash in on_every_backend(hash) {
        for threads in [1, 5] {
            let (commitment, _) = on_threads(threads, || commit_tables(hash, &tables, 7));
            assert_eq!(commitment.cap(), expected, "{threads} threads on {}", hash.backend());
        }
    }
}
