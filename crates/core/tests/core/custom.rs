use seastack_core::field::{
    BabyBear, Bls12381, Bn254, Field, Goldilocks, KoalaBear, Mersenne31, Stark252,
};
use seastack_core::permutation::{self, Custom, ParameterError};
use seastack_reference::{Sampler, extreme_states, model};

use crate::permutations::check_states;

/// A width, and the numbers of full and of partial rounds.
type Shape = [usize; 3];

type Make<F> = fn(usize, usize, usize) -> Result<Custom<F>, ParameterError>;

fn check_shapes<F: Field>(design: &str, make: Make<F>, shapes: &[Shape]) {
    for &[width, full, partial] in shapes {
        let name = format!("{design}-{}-t{width}-rf{full}-rp{partial}", F::NAME);
        let (custom, model) = (make(width, full, partial).expect(&name), model(&name).unwrap());
        let (p, rewinder) = (model.modulus().unwrap(), model.rewinder());
        let extremes = extreme_states(p, width).into_iter().step_by(5).enumerate();
        let mut states: Vec<_> =
            extremes.map(|(index, state)| rewinder.input_reaching(index % 4, &state)).collect();
        states.push(Sampler::new(17).elements(p, width));
        check_states(&name, custom.permutation(), &model, &states);
    }
}

/// The partial rounds take another path once there are as many of them as the state has elements.
/// Many full rounds make so few of them acceptable.
#[test]
fn poseidon_matches_the_reference() {
    let name = "poseidon";
    check_shapes::<BabyBear>(name, Custom::poseidon, &[[16, 8, 15], [16, 8, 16], [16, 8, 17]]);
    check_shapes::<KoalaBear>(name, Custom::poseidon, &[[17, 10, 60]]);
    check_shapes::<Mersenne31>(name, Custom::poseidon, &[[24, 8, 25]]);
    check_shapes::<Goldilocks>(name, Custom::poseidon, &[[9, 8, 150], [8, 30, 2], [8, 24, 8]]);
    check_shapes::<Bn254>(name, Custom::poseidon, &[[3, 60, 2], [3, 60, 3], [3, 60, 4]]);
    check_shapes::<Stark252>(name, Custom::poseidon, &[[2, 8, 90], [7, 8, 90]]);
    // The field with the least room above p.
    check_shapes::<Bls12381>(name, Custom::poseidon, &[[24, 8, 57]]);
}

#[test]
fn poseidon2_matches_the_reference() {
    let name = "poseidon2";
    check_shapes::<BabyBear>(name, Custom::poseidon2, &[[16, 8, 15], [16, 8, 16]]);
    check_shapes::<KoalaBear>(name, Custom::poseidon2, &[[20, 10, 21]]);
    check_shapes::<Mersenne31>(name, Custom::poseidon2, &[[24, 8, 22]]);
    check_shapes::<Goldilocks>(name, Custom::poseidon2, &[[8, 8, 300], [8, 30, 2], [24, 8, 30]]);
    // Narrow states are reduced every third round, so each remainder is a case.
    check_shapes::<Bn254>(name, Custom::poseidon2, &[[3, 8, 57], [3, 8, 58], [3, 60, 2]]);
    check_shapes::<Stark252>(name, Custom::poseidon2, &[[2, 8, 90], [4, 8, 90]]);
    check_shapes::<Bls12381>(name, Custom::poseidon2, &[[3, 8, 200], [24, 8, 57]]);
}

/// The least number of partial rounds beside eight full ones, as the refusal of none tells it.
fn least_partial_rounds<F: Field>(make: Make<F>, width: usize) -> usize {
    match make(width, 8, 0) {
        Err(ParameterError::PartialRounds { least }) => least,
        other => panic!("{} at width {width}: {other:?}", F::NAME),
    }
}

#[test]
fn the_bounds_are_the_rounds_of_plonky3_and_horizenlabs() {
    fn check<F: Field>(makers: [Make<F>; 2], deployed: &[(usize, usize)]) {
        for make in makers {
            for &(width, least) in deployed {
                let case = format!("{} at width {width}", F::NAME);
                let permutation = make(width, 8, least).expect(&case);
                assert_eq!(permutation.permutation().info().partial_rounds, least, "{case}");
                let refusal = |full, partial| make(width, full, partial).expect_err(&case);
                assert_eq!(
                    refusal(8, least - 1),
                    ParameterError::PartialRounds { least },
                    "{case}"
                );
                for full in [0, 6, 7, 9] {
                    assert_eq!(
                        refusal(full, 500),
                        ParameterError::FullRounds { least: 8 },
                        "{case}"
                    );
                }
            }
        }
    }
    macro_rules! check {
        ($field:ty: $($deployed:expr),*) => {
            check::<$field>([Custom::poseidon, Custom::poseidon2], &[$($deployed),*])
        };
    }
    check!(KoalaBear: (16, 20), (24, 23));
    check!(BabyBear: (16, 13), (24, 21));
    check!(Mersenne31: (16, 14), (24, 22));
    check!(Goldilocks: (8, 22), (12, 22), (16, 22));
    check!(Bn254: (2, 56), (3, 56), (4, 56), (8, 57), (12, 57), (16, 57));
    check!(Bls12381: (2, 56), (3, 56), (4, 56), (8, 57));
}

#[test]
fn circom_has_the_bound_rounded_up_to_a_multiple_of_the_width() {
    let deployed = [56, 57, 56, 60, 60, 63, 64, 63, 60, 66, 60, 65, 70, 60, 64, 68];
    for (width, partial) in (2..).zip(deployed) {
        let least = least_partial_rounds::<Bn254>(Custom::poseidon, width);
        assert_eq!(least.next_multiple_of(width), partial, "width {width}");
    }
    let custom = Custom::<Bn254>::poseidon(3, 8, 57).unwrap();
    assert_eq!(custom.permutation().constants(), permutation::POSEIDON_BN254_T3_CIRCOM.constants());
}

#[test]
fn other_parameters_are_refused_with_what_is_accepted() {
    let large = |width, full, partial| Custom::<Bn254>::poseidon2(width, full, partial).map(drop);
    for (result, complaint) in [
        (large(0, 8, 60), "width must be 2 to 24"),
        (large(1, 8, 60), "width must be 2 to 24"),
        (large(28, 8, 60), "width must be 2 to 24"),
        (large(usize::MAX, 8, 60), "width must be 2 to 24"),
        (large(5, 8, 60), "2, 3 or a multiple of 4"),
        (large(3, 1024, 60), "at most 1023 rounds"),
        (large(3, 8, usize::MAX), "at most 1023 rounds"),
        // gnark's default.
        (large(2, 6, 50), "even, and at least 8"),
        (large(2, 8, 50), "at least 56 partial rounds"),
        (Custom::<Goldilocks>::poseidon(7, 8, 60).map(drop), "width must be 8 to 24"),
        (Custom::<KoalaBear>::poseidon(15, 8, 60).map(drop), "width must be 16 to 24"),
    ] {
        let error = result.expect_err(complaint).to_string();
        assert!(error.contains(complaint), "{error}");
    }
}
