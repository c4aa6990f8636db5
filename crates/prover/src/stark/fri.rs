//! FRI: commits to a codeword, folds it, and at the end answers the queries.

use p3_commit::Mmcs as _;
use p3_field::ExtensionField;
use p3_fri::{BatchMultiOpening, CommitPhaseMultiStep, FriShape, ProverTranscript};
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;
use p3_util::reverse_bits_len;
use seastack_plonky3::zeroed;

use super::{Context, Tree, reversed_powers};
use crate::erased::Challenger;
use crate::machine::{Assembler, Element, Input};
use crate::{Config, ProofField};

pub(super) type Proof<F, E> = p3_batch_stark::PcsProof<Config<F, E>>;

/// `inputs` are the codewords from the longest down, with a row for each element.
pub(super) fn prove<F: ProofField, E: ExtensionField<F>>(
    config: &Config<F, E>,
    context: &Context<F>,
    inputs: Vec<RowMajorMatrix<F>>,
    trees: &[&Tree<F>],
    batch_pow_witness: F,
    challenger: &mut Challenger<F>,
) -> Proof<F, E> {
    let _span = tracing::debug_span!("FRI").entered();
    let mmcs = config.mmcs();
    let log_heights: Vec<_> = inputs.iter().map(|input| input.height().ilog2() as usize).collect();
    let shape = FriShape::new(&config.fri(), &log_heights, log_heights[0]);
    let log_arities = shape.log_arities.clone();
    let mut transcript = ProverTranscript::<_, F, E>::new(challenger, shape);

    let mut inputs = inputs.into_iter().peekable();
    let mut codeword = inputs.next().expect("a proof has tables").values;
    let (mut commit_phase_commits, mut commit_pow_witnesses, mut folds) =
        (Vec::new(), Vec::new(), Vec::new());
    for &log_arity in &log_arities {
        let (root, tree) =
            mmcs.commit(vec![RowMajorMatrix::new(codeword, E::DIMENSION << log_arity)]);
        let (challenge, witness) = transcript.commit_round(root.clone());
        let rows = mmcs.get_matrices(&tree)[0];
        let entering = inputs.next_if(|input| input.height() == rows.height());
        codeword = fold(context, rows, Element::constant(challenge), entering.as_ref());
        commit_phase_commits.push(root);
        commit_pow_witnesses.push(witness.unwrap_or(F::ZERO));
        folds.push(tree);
    }
    // What is left is a constant.
    let final_poly = vec![E::from_basis_coefficients_fn(|part| codeword[part])];
    let (mut indices, witness) = transcript.query_phase(&final_poly);
    transcript.finish();

    let open = |tree: &Tree<F>, indices: &[usize], shift: usize| {
        mmcs.open_multi_batch(&indices.iter().map(|index| index >> shift).collect::<Vec<_>>(), tree)
    };
    let mut input_openings = Vec::new();
    for &tree in trees {
        let shift = log_heights[0] - mmcs.get_max_height(tree).ilog2() as usize;
        let (opened_values, opening_proof) = open(tree, &indices, shift);
        input_openings.push(BatchMultiOpening { opened_values, opening_proof });
    }
    let mut commit_phase_openings = Vec::new();
    for (tree, &log_arity) in folds.iter().zip(&log_arities) {
        let ((rows, opening_proof), mut sibling_values) =
            (open(tree, &indices, log_arity), Vec::new());
        for (row, index) in rows.into_iter().flatten().zip(&mut indices) {
            // The verifier has the query's own value.
            let mut values = E::reconstitute_from_base(row);
            values.remove(*index % (1 << log_arity));
            sibling_values.push(values);
            *index >>= log_arity;
        }
        commit_phase_openings.push(CommitPhaseMultiStep { sibling_values, opening_proof });
    }
    Proof::<F, E> {
        batch_pow_witness,
        commit_phase_commits,
        commit_pow_witnesses,
        input_openings,
        commit_phase_openings,
        final_poly,
        query_pow_witness: witness.unwrap_or(F::ZERO),
    }
}

/// Folds each row into one element, a pair at a time, and adds a shorter codeword times the challenge's next power.
fn fold<F: ProofField>(
    context: &Context<F>,
    rows: &RowMajorMatrix<F>,
    mut challenge: Element<F>,
    entering: Option<&RowMajorMatrix<F>>,
) -> Vec<F> {
    const ROW: usize = 0;
    const INVERSE_POINT: usize = 1;
    const ENTERING: usize = 2;
    let (degree, mut assembler) = (context.extension.degree, Assembler::new(&context.extension));
    let log_arity = (rows.width / degree).ilog2() as usize;
    let mut values: Vec<_> =
        (0..1 << log_arity).map(|index| assembler.element(ROW, index)).collect();
    let mut inverse = Element::base(assembler.cell(INVERSE_POINT, 0));
    for log_length in (1..=log_arity).rev() {
        // A pair lies at some x and -x. Twice its line, at the challenge, is its sum plus its difference times this over x.
        let (ratio, root) =
            (assembler.times(inverse, challenge), F::two_adic_generator(log_length).inverse());
        let line = |(index, &[a, b]): (usize, &[Element<F>; 2])| {
            let (sum, difference) = (assembler.plus(a, b), assembler.minus(a, b));
            let twiddle = root.exp_u64(reverse_bits_len(2 * index, log_length) as u64);
            let difference = assembler.times(Element::scalar(twiddle), difference);
            assembler.sum_of_products(sum, &[[difference, ratio]])
        };
        values = values.as_chunks().0.iter().enumerate().map(line).collect();
        (inverse, challenge) =
            (assembler.times(inverse, inverse), assembler.times(challenge, challenge));
    }
    let mut terms = vec![[Element::scalar(F::ONE.div_2exp_u64(log_arity as u64)), values[0]]];
    terms.extend(entering.map(|_| [assembler.element(ENTERING, 0), challenge]));
    let folded = assembler.sum_of_products(Element::ZERO, &terms);

    // Of each row's first element.
    let points = reversed_powers(F::ONE, rows.height(), &|log| {
        F::two_adic_generator(log + log_arity).inverse()
    });
    let (inputs, mut cells) = (
        [Input::of(Some(rows)), Input::new(&points, 1), Input::of(entering)],
        zeroed(degree * rows.height()),
    );
    assembler.finish(&context.extension.flatten(&[folded])).run(
        context.backend,
        &inputs,
        0,
        &mut cells,
    );
    cells
}
