//! The gadgets give the digests of the `seastack` crate's trees.

use p3_field::PrimeCharacteristicRing;
use p3_koala_bear::KoalaBear;
use seastack::{Hash, Matrix, Tree};
use seastack_auditor::Audit;

use super::audit::audit_of;
use super::{for_every_hash, random};
use crate::{Circuit, Hasher, Output, ProofField, Row, RowWires};

/// The root over two rows must be the public one.
struct TwoLeaves<F: ProofField> {
    hasher: Hasher<F>,
    length: usize,
}

impl<F: ProofField> Row<F> for TwoLeaves<F> {
    fn describe<W: RowWires<F>>(&self, wires: &mut W) {
        let [left, right] = [(); 2].map(|()| {
            let row = wires.inputs(self.length);
            self.hasher.hash(wires, &row)
        });
        for found in self.hasher.compress(wires, &left, &right) {
            let expected = wires.public();
            wires.assert_zero(found - expected);
        }
    }
}

fn test_width<F: ProofField>(hash: Hash, width: usize) {
    let (hasher, values) =
        (Hasher::<F>::new(hash).unwrap(), random::<F>(2 * width, F::ORDER_U64, 3));
    let integers: Vec<u64> = values.iter().map(F::as_canonical_u64).collect();
    let tree = Tree::commit(hash, [Matrix::new(&integers, width).unwrap()]).unwrap();
    let mut root = hasher.encode_digest(tree.root());
    let inputs: Vec<F> = values.chunks(width).flat_map(|row| hasher.encode_row(row)).collect();

    let circuit =
        Circuit::new(TwoLeaves { hasher, length: inputs.len() / 2 }, 1, Vec::new()).unwrap();
    let traces = circuit.traces(&root, &inputs.repeat(2)).unwrap();
    assert!(audit_of(&circuit, &root, &traces).passes(), "{hash}, width {width}");
    root[0] += F::ONE;
    let mut audit = Audit::default();
    audit.table(&circuit.airs()[0], &traces[0], &root);
    assert_eq!(audit.broken_constraints(), 2);
}

#[test]
fn rows_end_before_at_and_after_the_end_of_a_block() {
    fn test<F: ProofField>(hash: Hash) {
        let info = hash.info();
        let Some(field) = info.field else { return };
        let block_bytes = if hash.name().starts_with("blake3") { 64 } else { 136 };
        let rate = info.permutation.map_or(block_bytes / field.element_bytes, |it| it.rate);
        for width in [1, rate - 1, rate, rate + 1, 2 * rate, 3 * rate + 2] {
            test_width::<F>(hash, width);
        }
    }
    for_every_hash!(test);
}

#[test]
fn blake3_builds_its_tree_of_chunks() {
    for width in [128, 129, 3 * 128, 4 * 128 + 9] {
        test_width::<p3_goldilocks::Goldilocks>(super::named("blake3-goldilocks"), width);
    }
}

/// Each row hashes its input and its known value, if its flag is set.
struct Flagged<F: ProofField>(Hasher<F>);

impl<F: ProofField> Row<F> for Flagged<F> {
    fn describe<W: RowWires<F>>(&self, wires: &mut W) {
        let flag = wires.known();
        wires.call_only_if(flag);
        let row = [wires.input(), wires.known()];
        self.0.hash(wires, &row);
    }
}

/// The rows all differ and fill several blocks, so a lane that took another's input or flag would show.
#[test]
fn each_lane_fills_a_row_of_its_own() {
    fn test<F: ProofField>(name: &str) {
        const ROWS: usize = 512;
        let (hash, values) = (super::named(name), random::<F>(2 * ROWS, F::ORDER_U64, 5));
        let (hasher, (inputs, others)) = (Hasher::<F>::new(hash).unwrap(), values.split_at(ROWS));
        let is_active = |row: usize| row % 3 != 1;
        let known = (0..ROWS).flat_map(|row| [F::from_bool(is_active(row)), others[row]]).collect();
        let circuit = Circuit::new(Flagged(hasher.clone()), ROWS.ilog2() as usize, known).unwrap();
        let traces = circuit.traces(&[], inputs).unwrap();
        assert!(audit_of(&circuit, &[], &traces).passes(), "{name}");

        for (row, cells) in traces[0].row_slices().enumerate().filter(|it| is_active(it.0)) {
            let pair = [inputs[row], others[row]].map(|it| it.as_canonical_u64());
            let tree = Tree::commit(hash, [Matrix::new(&pair, 2).unwrap()]).unwrap();
            let digest = hasher.encode_digest(tree.root());
            assert!(cells.windows(digest.len()).any(|it| it == digest), "{name}, row {row}");
        }
    }
    test::<KoalaBear>("sp1");
    test::<p3_goldilocks::Goldilocks>("monolith-goldilocks-t12-plonky3");
}

/// A flag, two digests, and their parent if the flag is set.
struct Parent(Hasher<KoalaBear>);

impl Row<KoalaBear> for Parent {
    fn describe<W: RowWires<KoalaBear>>(&self, wires: &mut W) {
        let flag = wires.input();
        wires.call_only_if(flag);
        let [left, right] = [(); 2].map(|()| wires.inputs(self.0.digest_len()));
        self.0.compress(wires, &left, &right);
    }
}

#[test]
fn a_flag_is_a_bit_and_a_callers_feed_forward_is_the_sum() {
    let hasher = Hasher::with_output(super::named("leanmultisig"), Output::State).unwrap();
    let circuit = Circuit::new(Parent(hasher), 1, Vec::new()).unwrap();
    let honest = circuit.traces(&[], &[KoalaBear::ONE; 2 * (1 + 16)]).unwrap();
    assert!(audit_of(&circuit, &[], &honest).passes());
    for column in [0, honest[0].width - 1] {
        let mut traces = honest.clone();
        traces[0].values[column] += KoalaBear::ONE;
        assert_eq!(audit_of(&circuit, &[], &traces).broken_constraints(), 1, "column {column}");
    }
}
