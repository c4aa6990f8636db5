//! What the host proves and the firmware verifies: 2^10 permutations in a row take one state to another.

use core::borrow::Borrow;

use p3_air::{Air, AirBuilder, BaseAir, WindowAccess};
use p3_goldilocks::{
    GOLDILOCKS_POSEIDON2_RC_8_EXTERNAL_FINAL, GOLDILOCKS_POSEIDON2_RC_8_EXTERNAL_INITIAL,
    GOLDILOCKS_POSEIDON2_RC_8_INTERNAL, GenericPoseidon2LinearLayersGoldilocks, Goldilocks,
};
use p3_poseidon2_air::{Poseidon2Air, Poseidon2Cols, RoundConstants};
use seastack_plonky3::hash::POSEIDON2_GOLDILOCKS_T12_PLONKY3;
use seastack_plonky3::{Hash, Parameters};

pub const WIDTH: usize = 8;
pub const LOG_COUNT: usize = 10;

pub const HASH: Hash<Goldilocks> = POSEIDON2_GOLDILOCKS_T12_PLONKY3;

/// The verifier's own, and never a proof's. The host checks that they prove the default security.
pub const PARAMETERS: Parameters = {
    let mut parameters = Parameters::new(6, 29);
    parameters.max_log_arity = 3;
    parameters.query_grinding = 16;
    (parameters.batch_grinding, parameters.fold_grinding) = (13, 7);
    parameters
};

pub const CONSTANTS: RoundConstants<Goldilocks, WIDTH, 4, 22> = RoundConstants::new(
    GOLDILOCKS_POSEIDON2_RC_8_EXTERNAL_INITIAL,
    GOLDILOCKS_POSEIDON2_RC_8_INTERNAL,
    GOLDILOCKS_POSEIDON2_RC_8_EXTERNAL_FINAL,
);

pub type Layers = GenericPoseidon2LinearLayersGoldilocks;
pub type Config = seastack_plonky3::Config<Goldilocks>;

const PERMUTATION: Poseidon2Air<Goldilocks, Layers, WIDTH, 7, 1, 4, 22> =
    Poseidon2Air::new(CONSTANTS);

/// Plonky3's AIR, with each row's output as the next one's input. The public values are the start and the end.
pub struct Chain;

impl BaseAir<Goldilocks> for Chain {
    fn width(&self) -> usize {
        PERMUTATION.width()
    }

    fn num_public_values(&self) -> usize {
        2 * WIDTH
    }

    fn max_constraint_degree(&self) -> Option<usize> {
        Some(3)
    }
}

impl<B: AirBuilder<F = Goldilocks>> Air<B> for Chain {
    fn eval(&self, builder: &mut B) {
        PERMUTATION.eval(builder);
        let main = builder.main();
        let [row, next]: [&Poseidon2Cols<_, WIDTH, 7, 1, 4, 22>; 2] =
            [main.current_slice().borrow(), main.next_slice().borrow()];
        for (lane, &output) in row.ending_full_rounds[3].post.iter().enumerate() {
            let [start, end] = [lane, WIDTH + lane].map(|index| builder.public_values()[index]);
            builder.when_first_row().assert_eq(row.inputs[lane], start);
            builder.when_transition().assert_eq(output, next.inputs[lane]);
            builder.when_last_row().assert_eq(output, end);
        }
    }
}

pub fn config() -> Config {
    Config::with_parameters(HASH, PARAMETERS).expect("the parameters are in range")
}
