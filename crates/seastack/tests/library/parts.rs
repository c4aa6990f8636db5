//! Commitments made in parts, against those made whole.

use std::sync::atomic::{AtomicBool, Ordering};

use seastack::{
    Committer, Dimensions, ErrorKind, Hash, Matrix, Part, PartData, Partition, Tree, TreeFile,
};
use seastack_reference::Sampler;

use crate::{Folder, Tables, assert_refused, commit_bytes, named};

fn sizes(tables: &Tables) -> Vec<Dimensions> {
    tables.matrices().iter().map(Matrix::dimensions).collect()
}

fn rows_of<'a>(partition: &Partition, part: usize, tables: &'a Tables) -> Vec<Matrix<'a>> {
    let slices = partition.rows(part).unwrap().into_iter().zip(&tables.0);
    let view = |(rows, (values, width)): (std::ops::Range<usize>, &'a (Vec<u32>, usize))| {
        Matrix::new(&values[rows.start * width..rows.end * width], *width).unwrap()
    };
    slices.map(view).collect()
}

/// Last first, and by way of JSON.
fn parts_of(partition: &Partition, tables: &Tables) -> Vec<Part> {
    let commit =
        |part| partition.commit(part, PartData::Rows(&rows_of(partition, part, tables))).unwrap();
    let travel = |part: Part| Part::from_json(part.to_json().as_bytes()).unwrap();
    (0..partition.parts()).rev().map(commit).map(travel).collect()
}

#[test]
fn parts_of_matrices_give_the_whole_commitment_and_its_proofs() {
    let shapes: [&[_]; 5] =
        [&[(1, 3)], &[(64, 2)], &[(65, 2)], &[(37, 1), (10, 5), (37, 9), (19, 2)], &[(100, 3)]];
    for hash in [Hash::default(), named("blake3-goldilocks"), named("tip5")] {
        for (shape, part_rows, cap_height) in
            shapes.iter().flat_map(|it| [(it, 4, 0), (it, 16, 1), (it, 32, 4), (it, 1024, 2)])
        {
            let tables = Tables::new(shape);
            let whole =
                Committer::new(hash).cap_height(cap_height).build_tree(tables.matrices()).unwrap();
            let partition =
                Partition::of_matrices(hash, &sizes(&tables), cap_height, part_rows).unwrap();
            let merged = partition.merge(parts_of(&partition, &tables)).unwrap();
            assert_eq!(
                merged.commitment(),
                whole.commitment(),
                "{shape:?} in parts of {part_rows}"
            );

            let last = shape[0].0 - 1;
            for indices in [vec![last], vec![0, last / 3, last / 2, last.min(1), last]] {
                let open = |&index: &usize| {
                    let rows = rows_of(&partition, index / part_rows, &tables);
                    partition.open(index / part_rows, PartData::Rows(&rows), &[index]).unwrap()
                };
                let pieces: Vec<_> = indices.iter().map(open).collect();
                assert_eq!(merged.open(&pieces).unwrap(), whole.open(&indices).unwrap());
            }
        }
    }
}

#[test]
fn parts_of_a_file_give_the_whole_commitment_and_its_proofs() {
    let folder = Folder::new();
    for hash in [Hash::default(), named("blake3")] {
        for (length, part_chunks) in
            [(0, 1), (1, 4), (4096, 4), (4097, 4), (21_000, 1), (21_000, 8)]
        {
            let file = Sampler::new(2).bytes(length);
            let (whole, tree) = commit_bytes(hash, &file[..]);
            let partition = Partition::of_bytes(hash, length as u64, part_chunks).unwrap();
            let data = |part| {
                let range = partition.bytes(part).unwrap();
                PartData::Bytes(&file[range.start as usize..range.end as usize])
            };
            let parts =
                (0..partition.parts()).map(|part| partition.commit(part, data(part)).unwrap());
            let merged = partition.merge(parts).unwrap();
            assert_eq!(merged.commitment(), &whole);

            let open = |part| {
                let all: Vec<usize> = partition.leaves(part).unwrap().step_by(3).collect();
                (partition.open(part, data(part), &all).unwrap(), all)
            };
            let (pieces, indices): (Vec<_>, Vec<_>) =
                (0..partition.parts()).step_by(2).map(open).unzip();
            let tree = TreeFile::load(folder.write("tree", tree)).unwrap();
            let expected = tree.open_bytes(std::io::Cursor::new(&file), &indices.concat());
            assert_eq!(merged.open(&pieces).unwrap(), expected.unwrap());
        }
    }
}

#[test]
fn missing_repeated_and_foreign_parts_are_refused() {
    let tables = Tables::new(&[(20, 2)]);
    let of =
        |hash, tables, cap, rows| Partition::of_matrices(hash, &sizes(tables), cap, rows).unwrap();
    let partition = of(Hash::default(), &tables, 0, 4);
    let parts = parts_of(&partition, &tables);
    let refused = |parts: Vec<Part>, complaint: &str| {
        assert_refused(partition.merge(parts), ErrorKind::InvalidInput, complaint);
    };
    refused(Vec::new(), "part 0 of 0 to 4 is missing");
    for place in 0..parts.len() {
        let (mut changed, index) = (parts.clone(), parts[place].index());
        changed.remove(place);
        refused(changed, &format!("part {index} of 0 to 4 is missing"));
        refused(
            [&parts[..], &parts[place..=place]].concat(),
            &format!("part {index} is given twice"),
        );
    }
    let (wider, taller) = (Tables::new(&[(20, 3)]), Tables::new(&[(21, 2)]));
    for (other, tables, complaint) in [
        (of(named("sp1"), &tables, 0, 4), &tables, "another hash"),
        (of(Hash::default(), &tables, 1, 4), &tables, "another shape or cap height"),
        (of(Hash::default(), &wider, 0, 4), &wider, "another shape"),
        (of(Hash::default(), &taller, 0, 4), &taller, "another shape"),
        (of(Hash::default(), &tables, 0, 8), &tables, "another size of part"),
    ] {
        refused([&parts[..4], &[parts_of(&other, tables).pop().unwrap()]].concat(), complaint);
    }
    let of_bytes = Partition::of_bytes(Hash::default(), 1, 4).unwrap();
    refused(vec![of_bytes.commit(0, PartData::Bytes(&[0])).unwrap()], "kind of data");
    for (old, new, complaint) in [
        ("\"index\":4", "\"index\":5", "there is no part 5"),
        ("\"cap_height\":0", "\"cap_height\":4", "must have 2 nodes, not 1"),
        ("\"version\":1", "\"version\":2", "format version 2"),
    ] {
        let altered = parts[0].to_json().replace(old, new);
        assert_refused(Part::from_json(altered.as_bytes()), ErrorKind::InvalidInput, complaint);
    }
}

#[test]
fn data_that_is_not_the_part_is_refused() {
    let (hash, mut tables) = (Hash::default(), Tables::new(&[(20, 2), (5, 1)]));
    let invalid =
        |result, complaint| assert_refused::<Part>(result, ErrorKind::InvalidInput, complaint);
    for (rows, complaint) in
        [(0, "a power of two"), (6, "a power of two"), (2, "lies above 4 rows")]
    {
        assert_refused(
            Partition::of_matrices(hash, &sizes(&tables), 0, rows),
            ErrorKind::InvalidInput,
            complaint,
        );
    }
    let partition = Partition::of_matrices(hash, &sizes(&tables), 0, 8).unwrap();
    let merged = partition.merge(parts_of(&partition, &tables)).unwrap();
    let rows = rows_of(&partition, 0, &tables);
    invalid(partition.commit(2, PartData::Rows(&rows)), "part 2 of matrix 1 is 4 x 2, not 8 x 2");
    invalid(partition.commit(0, PartData::Rows(&rows[..1])), "has 2 matrices, not 1");
    invalid(partition.commit(0, PartData::Bytes(&[])), "parts of matrices");
    invalid(
        Partition::of_bytes(hash, 9, 1).unwrap().commit(0, PartData::Bytes(&[0; 8])),
        "9 bytes, not 8",
    );
    let outside = partition.open(0, PartData::Rows(&rows), &[8]);
    assert_refused(outside, ErrorKind::InvalidInput, "index 8 is not in part 0");

    tables.0[0].0[17] ^= 1;
    let piece = partition.open(1, PartData::Rows(&rows_of(&partition, 1, &tables)), &[15]).unwrap();
    assert_refused(merged.open(&[piece]), ErrorKind::ChangedData, "has changed");
    tables.0[0].0[18] = u32::MAX;
    invalid(
        partition.commit(1, PartData::Rows(&rows_of(&partition, 1, &tables))),
        "in part 1, which starts after 8 rows: row 2, column 1",
    );
}

#[test]
fn a_stored_part_of_version_1_still_merges() {
    let part = Part::from_json(&include_bytes!("../stored/part-v1.json")[..]).unwrap();
    let merged = Partition::of_bytes(named("blake3"), 3, 2).unwrap().merge([part]).unwrap();
    assert_eq!(merged.commitment(), &commit_bytes(named("blake3"), &b"abc"[..]).0);
}

#[test]
fn columns_commit_as_their_rows_do() {
    let root = |matrix| Tree::commit(Hash::default(), [matrix]).unwrap().root().clone();
    let columns = Matrix::from_columns(&[1u16, 3, 5, 2, 4, 6], 3).unwrap();
    assert_eq!(root(columns), root(Matrix::new(&[1u16, 2, 3, 4, 5, 6], 2).unwrap()));
    assert_refused(
        Matrix::from_columns(&[1u8; 5], 3),
        ErrorKind::InvalidInput,
        "whole columns of 3",
    );
}

#[test]
fn a_commitment_stops_soon_after_it_is_told_to() {
    let (tables, stop) = (Tables::new(&[(1 << 16, 8)]), AtomicBool::new(false));
    let hashed = std::sync::atomic::AtomicU64::new(0);
    let progress = |bytes| {
        hashed.fetch_add(bytes, Ordering::Relaxed);
        stop.store(true, Ordering::Relaxed);
    };
    let committer = || {
        stop.store(false, Ordering::Relaxed);
        Committer::new(Hash::default()).on_progress(&progress).stop_when(&stop)
    };
    crate::on_threads(2, || {
        assert_refused(committer().build_tree(tables.matrices()), ErrorKind::Stopped, "stopped");
        assert_refused(
            committer().commit_matrices(&tables.matrices()),
            ErrorKind::Stopped,
            "stopped",
        );
        assert_refused(
            committer().commit_bytes(&vec![0; 17 << 20][..]),
            ErrorKind::Stopped,
            "stopped",
        );
    });
    assert!(hashed.into_inner() < 1 << 20);
}
