//! Poseidon: a column for each S-box, and one more where that has degree 7.

use p3_field::Algebra;
use seastack::permutation::Constants;

use super::circulant::Circulant;
use super::power::{full_rounds, phases, power};
use crate::{ProofField, Wires};

/// The partial rounds never form their states. All that they compute is affine in the state that
/// enters them and the outputs of their S-boxes, which saves a matrix product a round.
#[derive(Debug)]
pub(super) struct Poseidon<F> {
    opening: Vec<Vec<F>>,
    closing: Vec<Vec<F>>,
    matrix: Circulant<F>,
    sbox_inputs: Vec<Affine<F>>,
    after_partial_rounds: Vec<Affine<F>>,
}

#[derive(Clone, Debug)]
struct Affine<F> {
    coefficients: Vec<F>,
    constant: F,
}

impl<F: ProofField> Affine<F> {
    fn variable(index: usize, count: usize) -> Self {
        let coefficients = (0..count).map(|i| F::from_bool(i == index)).collect();
        Self { coefficients, constant: F::ZERO }
    }

    fn combination(forms: &[Self], weights: &[F]) -> Self {
        let sum = |part: &dyn Fn(&Self) -> F| {
            forms.iter().zip(weights).map(|(form, &weight)| part(form) * weight).sum()
        };
        let coefficient = |i| sum(&|form| form.coefficients[i]);
        let coefficients = (0..forms[0].coefficients.len()).map(coefficient).collect();
        Self { coefficients, constant: sum(&|form| form.constant) }
    }

    /// The variables may stop where the coefficients become zero.
    fn at<V: Algebra<F>>(&self, variables: &[V]) -> V {
        // Six is the most products that share a reduction in every vector of Plonky3's.
        let (sixes, rest) = variables.as_chunks::<6>();
        let (factors, rest_factors) = self.coefficients[..variables.len()].as_chunks::<6>();
        let (pairs, last) = rest.as_chunks::<2>();
        let (pair_factors, last_factor) = rest_factors.as_chunks::<2>();
        let mut sum = V::from(self.constant);
        sixes.iter().zip(factors).for_each(|(x, factors)| sum += V::mixed_dot_product(x, factors));
        pairs
            .iter()
            .zip(pair_factors)
            .for_each(|(x, factors)| sum += V::mixed_dot_product(x, factors));
        last.iter().zip(last_factor).for_each(|(x, &factor)| sum += x.clone() * factor);
        sum
    }
}

impl<F: ProofField> Poseidon<F> {
    pub fn new(constants: &Constants<F>, full_rounds: usize) -> Self {
        let [opening, partial, closing] = phases(&constants.round_constants, full_rounds);
        let width = constants.matrix.len();
        let variable = |index| Affine::variable(index, width + partial.len());
        let mut state: Vec<_> = (0..width).map(variable).collect();
        let mut sbox_inputs = Vec::new();
        for (round, added) in partial.iter().enumerate() {
            state.iter_mut().zip(added).for_each(|(x, &added)| x.constant += added);
            sbox_inputs.push(std::mem::replace(&mut state[0], variable(width + round)));
            state = constants.matrix.iter().map(|row| Affine::combination(&state, row)).collect();
        }
        let matrix = Circulant::new(&constants.matrix);
        Self { opening, closing, matrix, sbox_inputs, after_partial_rounds: state }
    }

    pub fn use_dense_matrix(&mut self, matrix: &[Vec<F>]) {
        self.matrix = Circulant::dense(matrix);
    }

    pub fn permute<W: Wires<F>>(&self, wires: &mut W, state: &mut [W::Value]) {
        full_rounds(wires, state, &self.opening, |state| self.matrix.apply(state));
        wires.commit_all(state);

        let mut variables = Vec::with_capacity(state.len() + self.sbox_inputs.len());
        variables.extend_from_slice(state);
        for input in &self.sbox_inputs {
            let output = power(wires, input.at(&variables));
            variables.push(wires.commit(output));
        }
        let forms = state.iter_mut().zip(&self.after_partial_rounds);
        forms.for_each(|(x, form)| *x = form.at(&variables));

        full_rounds(wires, state, &self.closing, |state| self.matrix.apply(state));
    }
}
