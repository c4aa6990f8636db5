//! Hashes of bytes, and commitments to them.

use std::collections::HashSet;
use std::io::{self, Cursor, Read};

use seastack::{CHUNK_BYTES, Commitment, Committer, ErrorKind, Hash, Proof, TreeFile};
use seastack_reference::Sampler;

use crate::*;

/// Gives its bytes in short reads of any length and is often interrupted, as a pipe may be.
struct Trickle<'a>(&'a [u8], Sampler);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.1.below(4) {
            0 => Err(io::ErrorKind::Interrupted.into()),
            _ => (&mut self.0).take(1 + self.1.below(3000) as u64).read(buffer),
        }
    }
}

fn trickle(bytes: &[u8]) -> Trickle<'_> {
    Trickle(bytes, Sampler::new(7))
}

/// Commits, and opens the first and last chunks and those around the first window's end.
fn commit_and_open(hash: Hash, data: &[u8]) -> Commitment {
    let (commitment, tree) = commit_bytes(hash, trickle(data));
    assert_eq!(commitment.byte_length(), Some(data.len() as u64));
    assert_eq!(Commitment::from_json(commitment.to_json().as_bytes()).unwrap(), commitment);

    let folder = Folder::new();
    let file = TreeFile::load(folder.write("tree", tree)).unwrap().with_backend(hash.backend());
    let indices =
        [0, WINDOW - 1, WINDOW, usize::MAX].map(|index| index.min(commitment.leaves() - 1));
    let proof = file.open_bytes(Cursor::new(data), &indices).unwrap();
    for opening in proof.openings() {
        assert_eq!(opening.chunk(), data.chunks(CHUNK_BYTES).nth(opening.index()).or(Some(&[])));
    }
    commitment.verify(&Proof::from_json(proof.to_json().as_bytes()).unwrap()).unwrap();
    commitment
}

#[test]
fn a_long_stream_is_hashed_whole() {
    let data = Sampler::new(9).bytes(300_001);
    let digest = named("blake3").hash_reader_in_mode("hash_bytes", trickle(&data)).unwrap();
    assert_eq!(digest.as_le_bytes(), blake3::hash(&data).as_bytes());
}

#[test]
fn small_files_match_the_reference() {
    let (data, kinds) = (Sampler::new(10).bytes(3000), one_of_each_kind());
    for hash in hashes_and_customs() {
        let all = [0, 1025, 1, 1023, 1024, 3000];
        for &len in if kinds.contains(&hash) { &all[..] } else { &all[..2] } {
            let expected = model(hash).commit_file(&data[..len]);
            for hash in on_every_backend(hash) {
                let found = commit_and_open(hash, &data[..len]);
                assert_eq!(found.root().as_le_bytes(), expected, "{len} bytes with {hash}");
            }
        }
    }
}

#[test]
fn back_ends_agree_on_every_remainder_of_chunks() {
    let data = Sampler::new(11).bytes(33 * CHUNK_BYTES);
    for hash in one_of_each_kind() {
        let is_large = hash.info().field.is_some_and(|field| field.element_bytes > 8);
        // A large field is slow, and has fewer lanes.
        for data in (1..=if is_large { 5 } else { 33 }).map(|chunks| &data[..chunks * CHUNK_BYTES])
        {
            let roots =
                on_every_backend(hash).map(|hash| commit_bytes(hash, data).0.root().clone());
            assert_eq!(roots.collect::<HashSet<_>>().len(), 1, "{} bytes with {hash}", data.len());
        }
    }
}

#[test]
fn files_around_whole_windows_match_the_reference() {
    const BYTES: usize = WINDOW * CHUNK_BYTES;
    let (hash, data) = (named("blake3"), Sampler::new(12).bytes(2 * BYTES + 2500));
    for len in [BYTES - 1, BYTES, BYTES + 1, 2 * BYTES, data.len()] {
        let expected = model(hash).commit_file(&data[..len]);
        for threads in [1, 5] {
            let found = on_threads(threads, || commit_and_open(hash, &data[..len]));
            assert_eq!(found.root().as_le_bytes(), expected, "{len} bytes on {threads} threads");
        }
    }
}

#[test]
fn trailing_zero_bytes_change_the_root() {
    let data = [&[1][..], &[0; 3 * CHUNK_BYTES]].concat();
    for hash in one_of_each_kind() {
        let mut seen = HashSet::new();
        for len in (0..70).chain([1023, 1024, 1025, 2048, 2049, 3072]) {
            let root = commit_bytes(hash, &data[..len]).0.root().clone();
            assert!(seen.insert(root), "{len} bytes with {hash}");
        }
    }
}

#[test]
fn a_failure_to_read_or_write_is_not_taken_for_the_end() {
    struct Failing;
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("unplugged"))
        }
    }
    let (hash, kind) = (named("blake3"), ErrorKind::Io(io::ErrorKind::Other));
    for len in [0, 5000, WINDOW * CHUNK_BYTES] {
        let input = || io::repeat(1).take(len as u64).chain(Failing);
        assert_refused(hash.hash_reader_in_mode("hash_bytes", input()), kind, "unplugged");
        assert_refused(Committer::new(hash).commit_bytes(input()), kind, "unplugged");
    }
    let full = Committer::new(hash).write_tree(&mut &mut [0; 50][..]).commit_bytes(&b"data"[..]);
    assert_refused(full, ErrorKind::Io(io::ErrorKind::WriteZero), "cannot write the tree");
}
