//! The verifier with no allocator, against the trees.

use seastack::compact::{ChunkHash, Commitment, Error, Modes, RowHash};
use seastack::field::{Bn254, Field, Goldilocks, KoalaBear};
use seastack::mode::{Domain, Mode};
use seastack::permutation::*;
use seastack::{Committer, Hash, Matrix, Tree, TreeFile, U256};
use seastack_core::Blake3;

const POSEIDON2: Modes<'static, KoalaBear> = Modes {
    leaf: Mode::padding_free(POSEIDON2_KOALABEAR_T16_PLONKY3),
    node: Mode::truncated(POSEIDON2_KOALABEAR_T16_PLONKY3),
};

const CIRCOM: Modes<'static, Bn254> = Modes {
    leaf: Mode::sponge(POSEIDON_BN254_T3_CIRCOM, Domain::Elements),
    node: Mode::circom(POSEIDON_BN254_T3_CIRCOM),
};

/// Each byte changed, each length short of the whole, and one beyond it.
fn alterations(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let changed =
        |place: usize| [&bytes[..place], &[bytes[place] ^ 1], &bytes[place + 1..]].concat();
    let places = (0..bytes.len()).filter(|place| bytes.len() < 400 || place % 16 == 5);
    places
        .flat_map(move |place| [changed(place), bytes[..place].to_vec()])
        .chain([[bytes, &[0]].concat()])
}

fn check_matrices<F: Field>(name: &str, hash: &impl RowHash<F>) {
    let cases: [(&[_], _); 5] = [
        (&[(1, 3)], 0),
        (&[(8, 1)], 3),
        (&[(3, 2), (11, 9), (1, 1), (11, 1), (6, 2)], 0),
        (&[(21, 2), (3, 1)], 2),
        (&[(5, 4)], 1),
    ];
    for (sizes, cap_height) in cases {
        let values: Vec<Vec<u32>> = (1..)
            .zip(sizes)
            .map(|(m, &(h, w))| (0..h * w).map(|i| 1000 * m + i).collect())
            .collect();
        let matrices = values
            .iter()
            .zip(sizes)
            .map(|(values, size)| Matrix::new(values, size.1 as usize).unwrap());
        let tree = Committer::new(Hash::named(name).unwrap())
            .cap_height(cap_height)
            .build_tree(matrices.collect::<Vec<_>>())
            .unwrap();
        let (trusted, leaves) =
            (tree.commitment().to_compact().unwrap(), tree.commitment().leaves());
        let commitment = Commitment::from_bytes(&trusted).unwrap();
        assert!(commitment.hash_name() == name && commitment.matrices().eq(sizes.iter().copied()));

        let proof = tree.open(&(0..leaves).collect::<Vec<_>>()).unwrap();
        let mut rows = vec![F::ZERO; sizes.iter().map(|size| size.1 as usize).sum()];
        for (opening, bytes) in
            proof.openings().iter().zip(tree.commitment().compact_openings(&proof).unwrap())
        {
            assert_eq!(commitment.verify_rows(hash, &bytes, &mut rows), Ok(opening.index() as u32));
            let mut expected: Vec<_> = sizes.iter().zip(opening.rows().unwrap()).collect();
            expected.sort_by_key(|(size, _)| u32::MAX - size.0);
            let expected: Vec<U256> =
                expected.into_iter().flat_map(|(_, row)| row.clone()).collect();
            assert_eq!(rows.iter().map(|it| it.to_uint()).collect::<Vec<_>>(), expected);
            assert_eq!(commitment.verify_rows(hash, &bytes, &mut rows[1..]), Err(Error::Shape));
            assert_eq!(commitment.verify_chunk(hash, &bytes), Err(Error::Shape));
            if opening.index() + 1 == leaves {
                assert!(
                    alterations(&bytes)
                        .all(|it| commitment.verify_rows(hash, &it, &mut rows).is_err())
                );
                // A commitment is trusted, but no bytes may make the check panic.
                for other in alterations(&trusted) {
                    let _ = Commitment::from_bytes(&other)
                        .map(|it| it.verify_rows(hash, &bytes, &mut rows));
                }
            }
        }
    }
}

fn check_files(name: &str, hash: &impl ChunkHash) {
    for length in [0, 1, 1024, 1025, 5000] {
        let data = seastack_reference::Sampler::new(3).bytes(length);
        let mut file = tempfile::NamedTempFile::new().unwrap();
        Committer::new(Hash::named(name).unwrap())
            .write_tree(&mut file)
            .commit_bytes(&data[..])
            .unwrap();
        let tree = TreeFile::load(file.path()).unwrap();
        let trusted = tree.commitment().to_compact().unwrap();
        let commitment = Commitment::from_bytes(&trusted).unwrap();
        assert_eq!(commitment.byte_length(), Some(length as u64));
        let indices: Vec<_> = (0..tree.commitment().leaves()).collect();
        let proof = tree.open_bytes(std::io::Cursor::new(&data), &indices).unwrap();
        let openings = tree.commitment().compact_openings(&proof).unwrap();
        for (index, bytes) in (0..).zip(&openings) {
            let chunk = data.chunks(1024).nth(index as usize).unwrap_or_default();
            assert_eq!(commitment.verify_chunk(hash, bytes), Ok((index, chunk)));
        }
        assert!(
            alterations(openings.last().unwrap())
                .all(|it| commitment.verify_chunk(hash, &it).is_err())
        );
    }
}

#[test]
fn every_row_opens_and_no_altered_one() {
    check_matrices("poseidon2-koalabear-t16-plonky3", &POSEIDON2);
    check_matrices("poseidon-bn254-t3-circom", &CIRCOM);
    check_matrices::<KoalaBear>("blake3-koalabear", &Blake3::PLAIN);
    check_matrices::<Goldilocks>("blake3-goldilocks", &Blake3::PLAIN);
}

#[test]
fn every_chunk_opens_and_no_altered_one() {
    check_files("poseidon2-koalabear-t16-plonky3", &POSEIDON2);
    check_files("poseidon-bn254-t3-circom", &CIRCOM);
    check_files("blake3", &Blake3::PLAIN);
}

#[test]
fn what_is_wrong_is_named() {
    let tree = Tree::commit(Hash::default(), [Matrix::new(&[1u32, 2, 3], 1).unwrap()]).unwrap();
    let trusted = tree.commitment().to_compact().unwrap();
    let opening = tree.commitment().compact_openings(&tree.open(&[0]).unwrap()).unwrap().remove(0);
    let with = |place: usize, bytes: &[u8]| {
        let altered = [&opening[..place], bytes, &opening[place + bytes.len()..]].concat();
        Commitment::from_bytes(&trusted).unwrap().verify_rows(
            &POSEIDON2,
            &altered,
            &mut [KoalaBear::ZERO],
        )
    };
    // The last two are the row and a sibling's first element, each plus p.
    let plus_p = |place: usize| {
        (u32::from_le_bytes(*opening[place..].first_chunk().unwrap()) + 0x7f00_0001).to_le_bytes()
    };
    let errors = [
        with(0, b"x"),
        with(4, &[2]),
        with(5, &[3]),
        with(5, &[1]),
        with(9, &plus_p(9)),
        with(13, &plus_p(13)),
    ];
    assert_eq!(
        errors,
        [
            Error::Format,
            Error::Version,
            Error::Index,
            Error::Mismatch,
            Error::Element,
            Error::Element
        ]
        .map(Err)
    );

    // Heights that no tree has, a matrix above the cap, and the greatest tree.
    let shaped = |cap_height: u8, heights: [u32; 2], cap: usize| {
        let sizes = heights.map(|height| (u64::from(height) | 1 << 32).to_le_bytes());
        let bytes = [b"sscm\x01\0", &[cap_height, 2][..], sizes.as_flattened(), &vec![0; 32 * cap]]
            .concat();
        Commitment::from_bytes(&bytes).map(drop)
    };
    for (cap_height, heights, cap) in
        [(0, [5, 4], 1), (0, [5, 0], 1), (2, [8, 2], 4), (4, [8, 8], 8)]
    {
        assert_eq!(shaped(cap_height, heights, cap), Err(Error::Shape));
    }
    assert_eq!(shaped(0, [u32::MAX, 1], 1), Ok(()));
}

#[test]
fn a_commitment_that_no_tree_has_is_refused() {
    // After the header come a file's length or a matrix's height and width, and then the cap.
    let read = |cap_height: u8, matrices: u8, size: u64, cap_bytes: usize| {
        let head = [b"sscm\x01\0", &[cap_height, matrices][..], &size.to_le_bytes()].concat();
        Commitment::from_bytes(&[head, vec![0; cap_bytes]].concat()).map(drop)
    };
    assert_eq!([read(0, 0, 2048, 32), read(0, 1, 1 << 32 | 2, 32)], [Ok(()); 2]);
    assert_eq!(read(0, 0, 2048, 33), Err(Error::Length));
    // A file with a cap, one of 2^32 + 1 chunks, and a matrix with no columns.
    let errors = [read(1, 0, 2048, 64), read(0, 0, (1 << 42) + 1, 32), read(0, 1, 2, 32)];
    assert_eq!(errors, [Err(Error::Shape); 3]);
}

#[test]
fn an_opening_must_reach_all_of_its_own_digest() {
    let matrix = Matrix::new(&[1u32, 2, 3, 4], 1).unwrap();
    let tree = Committer::new(Hash::default()).cap_height(1).build_tree([matrix]).unwrap();
    let opening = tree.commitment().compact_openings(&tree.open(&[3]).unwrap()).unwrap().remove(0);
    let with_cap = |change: fn(&mut [u8; 64])| {
        let mut trusted = tree.commitment().to_compact().unwrap();
        change(trusted.last_chunk_mut().unwrap());
        let commitment = Commitment::from_bytes(&trusted).unwrap();
        commitment.verify_rows(&POSEIDON2, &opening, &mut [KoalaBear::ZERO])
    };
    assert_eq!(with_cap(|_| ()), Ok(3));
    assert_eq!(with_cap(|cap| cap.rotate_left(32)), Err(Error::Mismatch));
    assert_eq!(with_cap(|cap| cap[63] ^= 1), Err(Error::Mismatch));

    let file = Committer::new(Hash::default()).commit_bytes(&b"aa"[..]).unwrap();
    let (mut trusted, opening) = (file.to_compact().unwrap(), b"ssop\x01\0\0\0\0aa");
    for expected in [Ok((0, &b"aa"[..])), Err(Error::Mismatch)] {
        let commitment = Commitment::from_bytes(&trusted).unwrap();
        assert_eq!(commitment.verify_chunk(&POSEIDON2, opening), expected);
        *trusted.last_mut().unwrap() ^= 1;
    }
}

#[test]
fn an_opening_cannot_fill_a_longer_buffer() {
    let tree = Tree::commit(Hash::default(), [Matrix::new(&[7u32], 1).unwrap()]).unwrap();
    let (trusted, opening) =
        (tree.commitment().to_compact().unwrap(), b"ssop\x01\0\0\0\0\x07\0\0\0\x08\0\0\0");
    let (commitment, rows) = (Commitment::from_bytes(&trusted).unwrap(), &mut [KoalaBear::ZERO; 2]);
    assert_eq!(commitment.verify_rows(&POSEIDON2, &opening[..13], &mut rows[..1]), Ok(0));
    assert_eq!(commitment.verify_rows(&POSEIDON2, opening, rows), Err(Error::Shape));
}

#[test]
fn a_hash_that_the_verifier_lacks_has_no_compact_form() {
    let file = Committer::new(Hash::named("keccak256").unwrap()).commit_bytes(&b""[..]).unwrap();
    assert!(file.to_compact().unwrap_err().to_string().contains("not keccak256"));
}

/// Version 1, which every later release must read.
#[test]
fn stored_bytes_verify() {
    let root = "73404d866fd27abc5885ef79bc6dcd4699656db3010c0e05fbe633f46256358d";
    let trusted =
        [b"sscm\x01\x06\0\0blake3\x02\x08\0\0\0\0\0\0", &hex::decode(root).unwrap()[..]].concat();
    let sibling = "6cd95d5a74e141639f008495ab32d573a552bd6d3b8ba44ecff18e19b3719bb7";
    let opening = [b"ssop\x01\x02\0\0\0aa", &hex::decode(sibling).unwrap()[..]].concat();
    let commitment = Commitment::from_bytes(&trusted).unwrap();
    assert_eq!(commitment.verify_chunk(&Blake3::PLAIN, &opening), Ok((2, &b"aa"[..])));
}
