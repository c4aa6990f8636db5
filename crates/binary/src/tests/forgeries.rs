//! False claims, each proved from a witness with one fault. Every test names the check that must catch it.

use std::collections::HashSet;

use seastack_core::binary::{Gf128, Operation};

use super::{verify, walk};
use crate::circuit::Circuit;
use crate::hashes::Step;
use crate::prover::stages;
use crate::prover::witness::Witness;
use crate::table::Table;
use crate::{Claim, Description, Digest, Hash, Node, Prover, Tree, Word};

const HASHES: [Hash; 4] = [Hash::BLAKE3, Hash::BLAKE2S, Hash::SHA256, Hash::KECCAK256];

fn witness<'a>(circuit: &'a Circuit, inputs: &[u8]) -> Witness<'a> {
    Witness::new(seastack_core::binary::Kernels::best(), circuit, inputs).unwrap()
}

/// What the verifier says of an honest prover's proof from this witness.
fn verdict(circuit: &Circuit, claim: Claim<'_>, witness: &Witness<'_>) -> String {
    let setting = Prover::new().queries(30).plan(circuit, claim).unwrap();
    verify(&setting, &stages::prove(&setting, witness).unwrap())
        .map_or_else(|it| it.to_string(), |()| "valid".into())
}

fn chain(digests: &[Digest]) -> Claim<'static> {
    Claim::Chain {
        start: digests[0],
        count: digests.len() as u64 - 1,
        end: digests[digests.len() - 1],
    }
}

/// Zeros satisfy every gate and link, if only the constant is zero too.
#[test]
fn the_zero_witness() {
    for (hash, count) in HASHES.into_iter().zip([1, 512, 513, 3]) {
        let (circuit, zeros) = (&hash.circuit(Step::Chain), vec![[0; 32]; count + 1]);
        let mut witness = witness(circuit, zeros[1..].as_flattened());
        witness.active = 0;
        assert_eq!(verdict(circuit, chain(&zeros), &witness), "the opening fails", "{hash}");
    }
}

/// The prover runs a circuit with one bit of one constant changed: of the initial value, the length, the flags, the
/// padding or a round.
#[test]
fn a_free_constant() {
    for hash in HASHES {
        let circuit = &hash.circuit(Step::Chain);
        let mut seen = HashSet::new();
        let constants =
            circuit.program.iter().enumerate().filter_map(|(index, it)| match it.operation {
                Operation::Constant(value) => seen.insert(value).then_some((index, value)),
                _ => None,
            });
        let mut forgeries = 0;
        for (index, value) in constants.take(12) {
            let mut forged = circuit.clone();
            forged.program[index].operation = Operation::Constant(value ^ 1 << (index % 32));
            let witness = witness(&forged, &[7; 32]);
            let ends = [[7; 32], witness.outputs(forged.input_words).try_into().unwrap()];
            // A factor's bit changes nothing where the other factor's is zero.
            if ends[1] != hash.of_digest(&ends[0]) {
                assert_eq!(
                    verdict(circuit, chain(&ends), &witness),
                    "the opening fails",
                    "{hash}, {value:x}"
                );
                forgeries += 1;
            }
        }
        assert!(forgeries >= 8, "{hash}");
    }
}

/// The true compressions of another counter, length or flags, under the claim of the usual ones.
#[test]
fn a_free_counter_or_flag() {
    let circuit = &Hash::BLAKE3.circuit(Step::Compression);
    let inputs =
        &[[5; 96].as_slice(), &[0, 0, 64, 11].map(u32::to_le_bytes).concat()].concat().repeat(3);
    for (byte, expected) in
        [(96, "fails"), (103, "fails"), (104, "fails"), (108, "fails"), (0, "valid")]
    {
        let mut other = inputs.clone();
        other[112 + byte] ^= u8::from(byte > 0);
        let witness = witness(circuit, &other);
        let claim = Claim::Batch { inputs, outputs: &witness.outputs(28) };
        assert_eq!(verdict(circuit, claim, &witness).trim_start_matches("the merge "), expected);
    }
}

/// Every hash is true, but one input is not the output before it. The breaks are at both ends, and at the edges of a lane,
/// a tile and a block.
#[test]
fn a_broken_link() {
    let (hash, count) = (Hash::BLAKE3, 2100);
    let circuit = &hash.circuit(Step::Chain);
    for (place, byte) in
        [(0, 0), (1, 31), (4, 15), (512, 16), (2048, 3), (count - 1, 9), (count, 31)]
    {
        let mut digests = walk(hash, [1; 32], count);
        digests[place][byte] ^= 0x80;
        digests.splice(place.., walk(hash, digests[place], count - place));
        let claim = Claim::Chain { start: [1; 32], count: count as u64, end: digests[count] };
        let witness = witness(circuit, digests[..count].as_flattened());
        assert_eq!(verdict(circuit, claim, &witness), "the merge fails", "link {place}");
    }
}

/// The chain goes on into the padding, or stops short with zeros.
#[test]
fn a_wrong_count() {
    let (circuit, digests) = (&Hash::SHA256.circuit(Step::Chain), walk(Hash::SHA256, [1; 32], 10));
    let witness = witness(circuit, digests[..10].as_flattened());
    for (count, expected) in [(9, "the zerocheck fails"), (11, "the merge fails"), (10, "valid")] {
        let claim = Claim::Chain { start: digests[0], count, end: digests[10] };
        assert_eq!(verdict(circuit, claim, &witness), expected);
    }
}

/// A path of three levels, to the root that it has with these directions.
fn path(hash: Hash, directions: usize, root: Option<Digest>) -> (Tree, Digest) {
    let (mut tree, mut node, mut digest) = (Tree::new(), Node::Known([9; 32]), [9; 32]);
    for level in 0..3 {
        let (mut nodes, mut digests) = ([node, Node::Supplied], [digest, [level; 32]]);
        if directions >> level & 1 == 1 {
            nodes.reverse();
            digests.reverse();
        }
        (node, digest) = (
            tree.parent(nodes[0], nodes[1]),
            hash.of_pair(digests.as_flattened().try_into().unwrap()),
        );
    }
    tree.root(node, root.unwrap_or(digest));
    (tree, digest)
}

#[test]
fn a_wrong_direction() {
    for hash in HASHES {
        let (circuit, (true_path, root)) = (&hash.circuit(Step::Node), path(hash, 0b101, None));
        let witness =
            witness(circuit, &true_path.inputs(hash, &[[0; 32], [1; 32], [2; 32]]).unwrap());
        for directions in [0b100, 0b111, 0b001, 0b101] {
            let expected = if directions == 0b101 { "valid" } else { "the merge fails" };
            assert_eq!(
                verdict(circuit, Claim::Tree(&path(hash, directions, Some(root)).0), &witness),
                expected
            );
        }
        let other_root = path(hash, 0b101, Some([0; 32])).0;
        assert_eq!(verdict(circuit, Claim::Tree(&other_root), &witness), "the merge fails");
    }
}

/// A root that is itself known takes no hash, but must still be right.
#[test]
fn a_known_root_that_differs() {
    let (mut tree, circuit) = (Tree::new(), &Hash::BLAKE3.circuit(Step::Node));
    tree.root(Node::Known([1; 32]), [2; 32]);
    assert_eq!(
        verdict(circuit, Claim::Tree(&tree), &witness(circuit, &[0; 64])),
        "the merge fails"
    );
}

/// Its lowest gates feed nothing, so a false one breaks no other gate and no link.
struct DeadEnds;

impl Description for DeadEnds {
    const NAME: &str = "dead ends";
    const WORD_BITS: usize = 32;
    const INPUT_WORDS: usize = 2;

    fn compress<W: Word>(input: &[W]) -> impl AsRef<[W]> {
        [(input[0] & input[1]) >> 2, (input[0] + input[1]).rotate_right(31) >> 1]
    }

    fn hash<W: Word>(message: &[W]) -> impl AsRef<[W]> {
        message
    }
}

#[test]
fn false_gates() {
    let (circuit, inputs) = (&Hash::of::<DeadEnds>().circuit(Step::Compression), &[0x35; 8 * 2600]);
    let (and, last_carry) = (64, 64 + 32 + 30);
    let mut witness = witness(circuit, inputs);
    let outputs = &witness.outputs(2);
    let singles = [0, 1, 4, 127, 511, 512, 2599].map(|instance| vec![(and, instance)]);
    // Pairs would cancel if their weights were equal.
    let pairs = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048]
        .map(|other| vec![(and, 0), (and, other)]);
    for flips in singles
        .into_iter()
        .chain(pairs)
        .chain([vec![(and, 5), (and + 1, 5)], vec![(last_carry, 77)]])
    {
        witness.flips.clone_from(&flips);
        assert_eq!(
            verdict(circuit, Claim::Batch { inputs, outputs }, &witness),
            "the merge fails",
            "{flips:?}"
        );
    }
    witness.flips.clear();
    assert_eq!(verdict(circuit, Claim::Batch { inputs, outputs }, &witness), "valid");
}

#[test]
fn the_fixed_weights_are_independent() {
    let circuit = &Hash::BLAKE3.circuit(Step::Chain);
    let setting = Prover::new().plan(circuit, chain(&[[0; 32]; 2])).unwrap();
    let (mut transcript, kernels) = (setting.transcript(), setting.kernels);
    let pinned = Table::tensor(
        kernels,
        Gf128::ONE,
        &setting.draw_challenges(&mut transcript).instances[2..],
        128,
    );
    assert!(pinned.iter().enumerate().all(|(bit, weight)| weight.bits() == 1 << bit));
}
