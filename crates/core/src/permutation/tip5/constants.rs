//! The instances of Tip5 and Tip4'.

use crate::field::Field;
use crate::permutation::circulants::{Rpo12, Tip16};
use crate::permutation::generate::byte_hashes::blake3;
use crate::permutation::generate::matrix::{Matrix, integer, list};
use crate::permutation::generate::{Instance, draw, reduced};
use crate::permutation::info::Design;

pub(crate) fn tip5<F: Field>() -> Instance<F> {
    let mut instance = labelled::<F>(Design::Tip5, b"Tip5", &Tip16::ROW);
    (instance.info.rate, instance.info.digest_len) = (10, 5);

    // For `fused.rs`, whose state is in Montgomery form and whose lookups each come out `2^31 (2^32 + 1)` short.
    let (r, shortfall) =
        (integer::<F>(u32::MAX), integer::<F>(1u32 << 31) * integer((1i64 << 32) + 1));
    let lookups = list(16, &mut |i| if i < 4 { shortfall } else { F::ZERO });
    let (missing, constants) = (
        Matrix::circulant(16, &Tip16::ROW).apply(&lookups),
        instance.constants.round_constants.concat(),
    );
    instance
        .avx512_table
        .push(list(constants.len(), &mut |i| -(constants[i] * r + missing[i % 16])));
    instance
}

pub(crate) fn tip4prime<F: Field>() -> Instance<F> {
    labelled(Design::Tip4Prime, b"Tip4'", &Rpo12::ROW)
}

fn labelled<F: Field>(design: Design, label: &[u8], row: &[u32]) -> Instance<F> {
    let width = row.len();
    let r = integer::<F>(u32::MAX);
    let r_inverse = r.inverse().expect("R is not zero");
    let digest = |index| blake3(&[label, &[index]].concat()).into_iter().take(16);
    let mut stream = (0..=u8::MAX).map(|index| reduced::<F>(digest(index)) * r_inverse);
    let mut instance =
        Instance::new(design, (5, 0), draw(&mut stream, 5, width), Matrix::circulant(width, row));
    // The first four elements enter their S-box in Montgomery form, so their constants do too.
    for round in instance.table[0].chunks_mut(width).take(4) {
        round[..4].iter_mut().for_each(|constant| *constant *= r);
    }
    instance
}
