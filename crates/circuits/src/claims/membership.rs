//! Openings of a commitment to matrices, one in each row.

use seastack::ensure;
use seastack::{Commitment, Digest, Dimensions, Result};

use super::{AnyRow, Instance};
use crate::catalogue::element;
use crate::{Circuit, Hasher, OpenedRows, ProofField, Row, RowWires, System, index_bits};

/// The most that the rows of one opening may hold. A table's width grows with them.
const MAX_ROW_BYTES: usize = 16 << 10;

pub(crate) fn check_row_bytes(commitment: &Commitment) -> Result<()> {
    let elements = commitment.matrices().iter().map(|it| it.width).fold(0, usize::saturating_add);
    let bytes =
        elements.saturating_mul(commitment.hash().info().field.map_or(0, |it| it.element_bytes));
    ensure!(
        bytes <= MAX_ROW_BYTES,
        InvalidInput,
        "the rows of one opening have {bytes} bytes, and a circuit takes up to {MAX_ROW_BYTES}"
    );
    Ok(())
}

/// The index, the opened rows and the digest of the cap are preprocessed. The prover gives the path.
pub(crate) struct Membership<F: ProofField> {
    hasher: Hasher<F>,
    /// For each level up to the cap's, the number of values that its matrices' rows come to.
    entering: Vec<usize>,
}

impl<F: ProofField> Row<F> for Membership<F> {
    fn describe<W: RowWires<F>>(&self, wires: &mut W) {
        let Self { hasher, entering } = self;
        let leaf = |wires: &mut W, count| {
            let values: Vec<_> = (0..count).map(|_| wires.known()).collect();
            hasher.hash(wires, &values)
        };
        let index = wires.known();
        let bits = index_bits(wires, &index, entering.len() - 1);
        let mut node = leaf(wires, entering[0]);
        for (bit, &count) in bits.iter().zip(&entering[1..]) {
            let (is_past_the_end, sibling) = (wires.known(), wires.inputs(hasher.digest_len()));
            sibling.iter().for_each(|it| wires.assert_zero(is_past_the_end.clone() * it.clone()));
            node = hasher.parent(wires, node, sibling, &bit.0);
            if count > 0 {
                let rows = leaf(wires, count);
                node = hasher.compress(wires, &node, &rows);
            }
        }
        for found in node {
            let expected = wires.known();
            wires.assert_zero(found - expected);
        }
    }
}

pub(super) fn instance<F: ProofField>(
    commitment: &Commitment,
    openings: &[OpenedRows],
    system: System,
) -> Result<Instance<F>> {
    let hasher = Hasher::<F>::new(commitment.hash())?;
    let depth = |height: usize| height.next_power_of_two().ilog2() as usize;
    let top = depth(commitment.leaves()) - commitment.cap_height();
    ensure!(
        top < F::bits(),
        InvalidInput,
        "a path of {top} levels has indices beyond the field {}",
        F::NAME
    );

    let encode_level = |rows: &[Vec<_>], level| {
        let enters =
            |matrix: &Dimensions| depth(commitment.leaves()) - depth(matrix.height) == level;
        let rows = rows.iter().zip(commitment.matrices()).filter(|(_, matrix)| enters(matrix));
        hasher.encode_row(&rows.flat_map(|(row, _)| row).copied().map(element).collect::<Vec<_>>())
    };
    let (mut known, height) = (Vec::new(), system.height(openings.len()).max(2));
    for OpenedRows { index, rows } in filled(openings, height) {
        known.push(F::from_usize(index % (1 << top)));
        known.extend(encode_level(rows, 0));
        for level in 0..top {
            known
                .push(F::from_bool(index >> level ^ 1 == commitment.leaves().div_ceil(1 << level)));
            known.extend(encode_level(rows, level + 1));
        }
        known.extend(hasher.encode_digest(&commitment.cap()[index >> top]));
    }
    let entering = (0..=top).map(|level| encode_level(&openings[0].rows, level).len()).collect();

    let sizes = commitment.matrices().iter().map(|it| format!(" {}x{}", it.height, it.width));
    let title = format!("membership {} {top}{}", commitment.hash(), sizes.collect::<String>());
    let row = AnyRow::Membership(Membership { hasher, entering });
    let circuit = Circuit::of_rows(row, height, known, system)?;
    Ok(Instance { circuit, public: Vec::new(), title })
}

/// The inputs of the table, from each opening's siblings.
pub(crate) fn inputs<F: ProofField>(
    commitment: &Commitment,
    paths: &[Vec<Digest>],
    height: usize,
) -> Result<Vec<F>> {
    let hasher = Hasher::<F>::new(commitment.hash())?;
    Ok(filled(paths, height).flatten().flat_map(|sibling| hasher.encode_digest(sibling)).collect())
}

/// The last opening fills the table, so no row is inactive.
fn filled<T>(openings: &[T], height: usize) -> impl Iterator<Item = &T> {
    (0..height).map(|row| &openings[row.min(openings.len() - 1)])
}
