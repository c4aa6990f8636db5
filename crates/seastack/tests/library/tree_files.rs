//! A damaged tree file, or data that has changed since, gives an error and never a proof.

use std::io::Cursor;

use seastack::ErrorKind::{ChangedData, DamagedTree, InvalidInput};
use seastack::field::{Field, Goldilocks};
use seastack::{Hash, Matrix, Tree, TreeFile};
use seastack_reference::Sampler;

use crate::*;

/// A page's content and its checksum.
const PAGE: usize = (16 << 10) + 32;
const HEADER: usize = 16;

fn saved_tree(height: usize) -> Vec<u8> {
    commit_tables(named("blake3-koalabear"), &Tables::new(&[(height, 1)]), 0).1
}

fn flipped(bytes: &[u8], at: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[at] ^= 1;
    bytes
}

#[test]
fn damage_anywhere_in_a_small_file_is_found_on_loading() {
    let folder = Folder::new();
    let (tiny, small) = (saved_tree(3), saved_tree(2000));
    let in_each_page =
        (0..small.len()).step_by(PAGE).flat_map(|page| [page + HEADER, page + PAGE - 1]);
    let places = (0..12).chain(HEADER..tiny.len()).map(|at| (&tiny, at));
    for (tree, at) in places.chain(in_each_page.map(|at| (&small, at.min(small.len() - 1)))) {
        assert_refused(
            TreeFile::load(folder.write("tree", flipped(tree, at))),
            DamagedTree,
            "damaged",
        );
    }
}

#[test]
fn damage_in_a_large_file_is_found_by_the_proofs_that_need_the_page() {
    let (hash, tables) = (named("blake3-koalabear"), Tables::new(&[(WINDOW + 700, 1)]));
    let (folder, (_, saved)) = (Folder::new(), commit_tables(hash, &tables, 0));
    let (matrices, tree) = (tables.matrices(), Tree::commit(hash, tables.matrices()).unwrap());
    let through_every_page: Vec<usize> = (0..WINDOW + 700).step_by(100).collect();
    let mut unread = 0;
    for page in (0..saved.len()).step_by(PAGE) {
        let path = folder.write("tree", flipped(&saved, page + HEADER));
        let open = |indices| TreeFile::load(&path)?.open_matrices(&matrices, indices);
        assert_refused(open(&through_every_page), DamagedTree, &format!("bytes {page} to"));
        if let Ok(proof) = open(&[0]) {
            assert_eq!(proof, tree.open(&[0]).unwrap());
            unread += 1;
        }
    }
    assert!(unread > 50, "one proof should leave most pages unread, not {unread}");
}

#[test]
fn a_file_that_is_cut_extended_or_rearranged_is_refused() {
    let (folder, tiny, small) = (Folder::new(), saved_tree(3), saved_tree(2000));
    let mut files: Vec<Vec<u8>> = (0..tiny.len()).map(|len| tiny[..len].to_vec()).collect();
    for end in (PAGE..small.len()).step_by(PAGE) {
        files.extend([end - 1, end, end + 1, end + 32, end + 33].map(|len| small[..len].to_vec()));
    }
    let pages: Vec<&[u8]> = small.chunks(PAGE).collect();
    files.push([&pages[..1], &[pages[2], pages[1]], &pages[3..]].concat().concat());
    files.push([&pages[..1], &pages[2..]].concat().concat());
    files.extend([[&small[..], &[0]].concat(), tiny.repeat(2)]);
    for file in files {
        assert_refused(TreeFile::load(folder.write("tree", file)), DamagedTree, "damaged");
    }
}

#[test]
fn another_version_is_named() {
    let (folder, mut tree) = (Folder::new(), saved_tree(3));
    tree[12] = 2;
    assert_refused(TreeFile::load(folder.write("tree", tree)), InvalidInput, "format version 2");
}

#[test]
fn changed_rows_are_named() {
    let (folder, tables) = (Folder::new(), Tables::new(&[(8, 2), (2, 1)]));
    let file =
        TreeFile::load(folder.write("tree", commit_tables(Hash::default(), &tables, 0).1)).unwrap();
    for (matrix, at, complaint) in [
        (0, 11, "the row at index 5 of a matrix with 8 rows has changed"),
        (1, 1, "the row at index 1 of a matrix with 2 rows has changed"),
    ] {
        let mut changed = tables.clone();
        changed.0[matrix].0[at] ^= 1;
        assert_refused(file.open_matrices(&changed.matrices(), &[0, 5]), ChangedData, complaint);
        file.commitment().verify(&file.open_matrices(&changed.matrices(), &[0]).unwrap()).unwrap();
    }
    for shape in [&[(8, 2)][..], &[(7, 2), (2, 1)], &[(8, 3), (2, 1)], &[(2, 1), (8, 2)]] {
        let proof = file.open_matrices(&Tables::new(shape).matrices(), &[0]);
        assert_refused(proof, ChangedData, "was made from matrices of 8 x 2, 2 x 1");
    }
    assert_refused(file.open_bytes(Cursor::new([0]), &[0]), InvalidInput, "the tree of matrices");
}

#[test]
fn elements_of_another_field_are_refused() {
    let folder = Folder::new();
    let file = TreeFile::load(folder.write("tree", saved_tree(3))).unwrap();
    let proof = file.open_matrices(&[Matrix::new(&[-Goldilocks::ONE; 3], 1).unwrap()], &[0]);
    assert_refused(proof, InvalidInput, "holds goldilocks elements, but the hash takes koalabear");
}

#[test]
fn changed_bytes_are_named() {
    let (folder, data) = (Folder::new(), Sampler::new(15).bytes(5000));
    let file =
        TreeFile::load(folder.write("tree", commit_bytes(Hash::default(), &data[..]).1)).unwrap();
    for (changed, complaint) in [
        (flipped(&data, 2047), "chunk 1, from byte 1024, has changed"),
        (flipped(&data, 4999), "chunk 4, from byte 4096, has changed"),
        (data[..4999].to_vec(), "made from 5000 bytes, but the file has 4999"),
        ([&data[..], &[0]].concat(), "made from 5000 bytes, but the file has 5001"),
    ] {
        assert_refused(file.open_bytes(Cursor::new(changed), &[1, 4]), ChangedData, complaint);
    }
    assert_refused(file.open_bytes(Cursor::new(&data), &[5]), InvalidInput, "beyond the tree");
    assert_refused(file.open_matrices(&[], &[0]), InvalidInput, "the tree of a file of bytes");
}
