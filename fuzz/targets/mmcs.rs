//! Edits to an opening of Plonky3's `Mmcs`. Whatever verifies for the true shape must be the true rows.

#![no_main]

use p3_commit::{BatchOpeningRef, Mmcs as _};
use p3_koala_bear::KoalaBear as F;
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;
use seastack_plonky3::{Hash, Mmcs};

/// Its kind, two small arguments and a large one.
type Edit = (u8, u8, u8, usize);

libfuzzer_sys::fuzz_target!(|input: (Vec<u8>, Vec<Edit>)| {
    seastack_fuzz::limit_allocations(&[]);
    let matrix = |(height, width): (u32, u32)| {
        RowMajorMatrix::new((0..height * width).map(F::new).collect(), width as usize)
    };
    let matrices = [(6, 2), (22, 3), (22, 1), (3, 4)].map(matrix);
    let shape = matrices.each_ref().map(Matrix::dimensions).to_vec();
    let mmcs = Mmcs::<F, [u8; 32]>::with_hash(Hash::BLAKE3, 1);
    let (cap, tree) = mmcs.commit(matrices.into());

    let mut indices: Vec<usize> = input.0.iter().take(8).map(|&it| usize::from(it % 22)).collect();
    let ((mut rows, mut proof), mut sizes) =
        (mmcs.open_multi_batch(&indices, &tree), shape.clone());
    for (kind, first, second, number) in input.1 {
        let (first, second) = (usize::from(first), usize::from(second));
        let row = rows.get_mut(first).and_then(|rows| rows.get_mut(second));
        match (kind % 10, row) {
            (0, Some(row)) => row.resize(number % 8, F::new(1)),
            (1, Some(row)) => row.iter_mut().skip(number % 4).for_each(|it| *it += F::new(1)),
            (2, Some(_)) => rows[first].resize(number % 8, Vec::new()),
            (3, _) => rows.resize(first % 8, rows.first().cloned().unwrap_or_default()),
            (4, _) => indices.resize(first % 8, number),
            (5, _) => proof.sibling_hashes.resize(first, [second as u8; 32]),
            (6, _) => proof.sibling_hashes.reverse(),
            (7, _) => sizes.iter_mut().skip(first).take(second).for_each(|it| it.height = number),
            (8, _) => sizes.iter_mut().skip(first).take(second).for_each(|it| it.width = number),
            _ => sizes.resize(first % 8, shape[second % 4]),
        }
    }
    let result = mmcs.verify_multi_batch(&cap, &sizes, &indices, &rows, &proof);
    if let ([index], [rows]) = (&indices[..], &rows[..]) {
        let opening = BatchOpeningRef::new(rows, &proof.sibling_hashes);
        assert_eq!(mmcs.verify_batch(&cap, &sizes, *index, opening), result);
    }
    if result.is_ok() && sizes == shape {
        assert_eq!((rows, proof.sibling_hashes), {
            let (rows, proof) = mmcs.open_multi_batch(&indices, &tree);
            (rows, proof.sibling_hashes)
        });
    }
});
