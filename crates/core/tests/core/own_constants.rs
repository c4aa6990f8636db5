//! Permutations with other round constants, against the papers' rounds written out.

use seastack_core::catalogue::{self, Function};
use seastack_core::field::Field;
use seastack_core::permutation::{Constants, Design};
use seastack_core::{Backend, Permutation, with_field};

fn plain<F: Field>(
    permutation: Permutation<'_, F>,
    constants: &Constants<F>,
    mut state: Vec<F>,
) -> Vec<F> {
    let info = permutation.info();
    let dot =
        |row: &[F], state: &[F]| row.iter().zip(state).fold(F::ZERO, |sum, (&a, &b)| sum + a * b);
    let mix = |state: &[F]| constants.matrix.iter().map(|row| dot(row, state)).collect::<Vec<_>>();
    let is_poseidon2 = info.design != Design::Poseidon;
    if is_poseidon2 {
        state = mix(&state);
    }
    for (round, added) in constants.round_constants.iter().enumerate() {
        let is_partial = (info.full_rounds / 2..).take(info.partial_rounds).any(|it| it == round);
        state.iter_mut().zip(added).for_each(|(x, &constant)| *x += constant);
        for x in &mut state[..if is_partial { 1 } else { info.width }] {
            *x = x.pow(u64::from(constants.sbox_degree).into());
        }
        state = if is_partial && is_poseidon2 {
            let factor = constants.others.get(1).map_or(F::ONE, |it| it.1[0]);
            let sum = dot(&vec![factor; info.width], &state);
            state.iter().zip(&constants.others[0].1).map(|(&x, &entry)| x * entry + sum).collect()
        } else {
            mix(&state)
        };
    }
    state
}

/// Returns whether its constants can be replaced.
fn check<F: Field>(name: &str, base: Permutation<'static, F>) -> bool {
    let Some(count) = base.round_constant_count() else {
        assert!(base.with_round_constants(&[]).is_none());
        return false;
    };
    let random = |seed, count| {
        std::iter::successors(F::new(seed), |it| Some(it.square() + F::ONE))
            .skip(9)
            .take(count)
            .collect()
    };
    assert!(base.with_round_constants(&vec![F::ONE; count + 1]).is_none());
    let own = base.constants().round_constants.concat();
    for values in
        [own, random(3, count), vec![F::ZERO; count], vec![F::ONE; count], vec![-F::ONE; count]]
    {
        let permutation = base.with_round_constants(&values).expect(name);
        let (constants, width) = (permutation.constants(), base.width());
        assert_eq!(constants.round_constants.concat(), values);
        let states = [vec![F::ZERO; width], vec![-F::ONE; width], random(5, width)];
        let expected = states.clone().map(|state| plain(base, &constants, state)).concat();
        for backend in Backend::available() {
            let (mut many, mut one) = (states.concat().repeat(6), states[2].clone());
            permutation.permute_many(backend, &mut many).unwrap();
            permutation.permute_many(backend, &mut one).unwrap();
            assert_eq!(many, expected.repeat(6), "{name} on {backend:?}");
            assert_eq!(one, expected[2 * width..], "{name} on {backend:?}");
        }
    }
    true
}

#[test]
fn every_kernel_takes_any_round_constants() {
    for entry in catalogue::all() {
        let (Function::Algebraic(_), Some(field)) = (entry.function, entry.field) else { continue };
        let takes =
            with_field!(field, F => check(entry.name, entry.algebraic::<F>().unwrap().permutation));
        let should = entry.name.starts_with("poseidon2-")
            || entry.name.starts_with("poseidon-") && field.element_bytes <= 8;
        assert_eq!(takes, should, "{}", entry.name);
    }
}
