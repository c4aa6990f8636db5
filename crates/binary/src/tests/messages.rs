//! Each message changed in turn, and parameters that the planner never chooses.

use seastack_core::binary::{Gf128, Kernels};

use super::{verify, walk};
use crate::hashes::Step;
use crate::plan::{Level, Parameters, Shape};
use crate::protocol::Setting;
use crate::prover::stages;
use crate::prover::witness::Witness;
use crate::table::{InstanceWeights, Table};
use crate::transcript::{DEAF, element};
use crate::{Claim, Description, Hash, Prover, Verifier, Word};

/// A few gates of each kind, so that its proofs are short and quick.
struct Toy;

impl Description for Toy {
    const NAME: &str = "toy";
    const WORD_BITS: usize = 32;
    const INPUT_WORDS: usize = 1;

    fn compress<W: Word>(input: &[W]) -> impl AsRef<[W]> {
        input
    }

    fn hash<W: Word>(message: &[W]) -> impl AsRef<[W]> {
        let word = |i: usize| {
            (message[i] + W::constant(7u8)).rotate_right(5)
                ^ !message[(i + 1) % 8] & message[7 - i] >> 3
        };
        std::array::from_fn::<_, 8, _>(word)
    }
}

const TOY: Hash = Hash::of::<Toy>();

/// Proves a chain with these folds, and hands over the setting and the proof.
fn with_proof(
    count: usize,
    folds: &[usize],
    context: [u8; 32],
    check: impl FnOnce(&Setting<'_>, Vec<u8>),
) {
    let (circuit, digests) = (&TOY.circuit(Step::Chain), walk(TOY, [3; 32], count));
    let claim = Claim::Chain { start: digests[0], count: count as u64, end: digests[count] };
    let level = |(index, &fold): (usize, &usize)| Level {
        fold,
        log_blowup: 1 + index % 3,
        samples: index.min(2),
        queries: 3,
        ..Level::default()
    };
    let parameters =
        Parameters { grinding: 0, levels: folds.iter().enumerate().map(level).collect() };
    let shape = Shape::new(claim.size(circuit).unwrap(), &parameters.levels).unwrap();
    let setting = Setting { kernels: Kernels::best(), context, circuit, claim, parameters, shape };
    let witness = Witness::new(setting.kernels, circuit, digests[..count].as_flattened()).unwrap();
    let proof = stages::prove(&setting, &witness).unwrap();
    assert_eq!(verify(&setting, &proof), Ok(()), "{count} by {folds:?}");
    check(&setting, proof);
}

#[test]
fn any_folds_that_fit_verify() {
    let cases: [(usize, &[usize]); 6] = [
        (1, &[6]),
        (4097, &[8]),
        (5000, &[6, 2]),
        (9000, &[7, 3, 5]),
        (20_000, &[6, 5, 2, 2]),
        (40_000, &[8, 3]),
    ];
    for (count, folds) in cases {
        with_proof(count, folds, seastack_core::Blake3::PLAIN.hash(b""), |setting, proof| {
            assert!(
                Verifier::new()
                    .security(0)
                    .check(TOY, setting.claim, &proof)
                    .is_ok_and(|bits| bits < 2)
            );
        });
    }
}

/// With the challenges held, only an equation can catch a change. Every message is a multiple of 16 bytes.
#[test]
fn every_message_is_checked() {
    with_proof(9000, &[7, 3, 2], DEAF, |setting, proof| {
        let mut complaints = std::collections::BTreeSet::new();
        for place in (setting.parameters.to_bytes().len()..proof.len()).step_by(16) {
            let mut changed = proof.clone();
            changed[place + place / 16 % 16] ^= 1;
            complaints.insert(
                verify(setting, &changed).expect_err("every change is refused").to_string(),
            );
        }
        let checks =
            ["merge", "opening", "switch", "zerocheck"].map(|it| format!("the {it} fails"));
        assert!(
            complaints
                .iter()
                .eq(["a Merkle path does not lead to its root".to_owned()].iter().chain(&checks))
        );
    });
}

/// Two true proofs with the same challenges, but of other witnesses. One level's root and opening, taken from the second,
/// pass its Merkle check, so only the sum that its queries join can refuse them.
#[test]
fn the_queries_of_every_level_are_tied_to_the_next_polynomial() {
    for folds in [&[6][..], &[6, 3], &[6, 2, 2]] {
        with_proof(100, folds, DEAF, |setting, proof| {
            let digests = walk(TOY, [4; 32], 100);
            let witness =
                Witness::new(setting.kernels, setting.circuit, digests[..100].as_flattened())
                    .unwrap();
            let other = stages::prove(setting, &witness).unwrap();
            // A change to a root, a leaf or a sibling fails a Merkle check, and nothing else does.
            let is_merkle = |place: usize| {
                let mut changed = proof.clone();
                changed[place] ^= 1;
                verify(setting, &changed).unwrap_err().to_string().contains("Merkle")
            };
            let places: Vec<_> = (setting.parameters.to_bytes().len()..proof.len())
                .step_by(16)
                .filter(|&it| is_merkle(it))
                .collect();
            let mut parts: Vec<_> = places
                .chunk_by(|a, b| a + 16 == *b)
                .map(|it| it[0]..it[0] + 16 * it.len())
                .collect();
            // Each root comes before the opening of the level before its own.
            let roots: Vec<_> = parts.extract_if(.., |it| it.len() == 32).collect();
            assert_eq!((roots.len(), parts.len()), (folds.len(), folds.len()));
            for (root, opening) in roots.into_iter().zip(parts) {
                let mut spliced = proof.clone();
                [root, opening]
                    .into_iter()
                    .for_each(|part| spliced[part.clone()].copy_from_slice(&other[part]));
                assert_eq!(
                    verify(setting, &spliced).unwrap_err().to_string(),
                    "the opening fails",
                    "{folds:?}"
                );
            }
        });
    }
}

/// Shares of the symbol's bits that are false, but add up to the true claim.
#[test]
fn false_shares_fail_under_some_conjugate() {
    with_proof(100, &[6, 2], DEAF, |setting, mut proof| {
        let (gates, instances) =
            (setting.circuit.gate_variables(), setting.shape.instance_variables);
        // The challenges up to the merge's last: the challenges, the zerocheck's, and one to mix.
        let skipped = 1 + 2 * (gates + instances) - 7 + 1;
        let point = &setting.transcript().challenges(skipped + instances)[skipped..];
        let weights = Table::eq(setting.kernels, Gf128::ONE, &setting.shape.split(point)[0], 32);
        let shares =
            setting.parameters.to_bytes().len() + 32 + 16 * (1 + 2 * gates + 4 * instances + 2 + 3);
        for (bit, other) in [(3, 20), (20, 3)] {
            let share = &mut proof[shares + 16 * bit..][..16];
            share.copy_from_slice(&(element(share) + weights[other]).bits().to_le_bytes());
        }
        assert_eq!(verify(setting, &proof).unwrap_err().to_string(), "the opening fails");
    });
}

#[test]
fn a_proof_of_work_is_checked_wherever_there_is_one() {
    let (circuit, digests) = (&TOY.circuit(Step::Chain), walk(TOY, [3; 32], 1));
    let claim = Claim::Chain { start: digests[0], count: 1, end: digests[1] };
    let mut setting = Prover::new().queries(2).plan(circuit, claim).unwrap();
    let level = &mut setting.parameters.levels[0];
    (setting.parameters.grinding, level.fold_grinding, level.query_grinding, setting.context) =
        (12, 12, 12, DEAF);
    let proof =
        stages::prove(&setting, &Witness::new(setting.kernels, circuit, &digests[0]).unwrap())
            .unwrap();
    assert_eq!(verify(&setting, &proof), Ok(()));
    let is_work = |&place: &usize| {
        let mut changed = proof.clone();
        changed[place] ^= 1;
        verify(&setting, &changed).unwrap_err().to_string() == "a proof of work is wrong"
    };
    let places = (setting.parameters.to_bytes().len()..proof.len()).step_by(8);
    assert_eq!(places.filter(is_work).count(), 1 + 6 + 1);
}

#[test]
fn instance_weights_are_evaluated_without_their_tables() {
    let kernels = Kernels::best();
    let values: Vec<_> =
        Gf128::new(0x1234_5678_9abc_def0_0fed_cba9).powers().skip(2).take(14).collect();
    let (factors, point) = values.split_at(7);
    for count in 1..=128 {
        for weights in
            [InstanceWeights::Eq(factors.to_vec()), InstanceWeights::Tensor(factors.to_vec())]
        {
            assert_eq!(
                weights.at(point, count),
                weights.table(kernels, Gf128::ONE, count).folded(point)[0]
            );
        }
    }
}
