//! Plonky3's own AIRs, and a pair with lookups, as one type for a batch.

use p3_air::{Air, BaseAir, WindowAccess};
use p3_field::PrimeField64;
use p3_keccak_air::KeccakAir;
use p3_koala_bear::{GenericPoseidon2LinearLayersKoalaBear, KoalaBear};
use p3_lookup::InteractionBuilder;
use p3_matrix::dense::RowMajorMatrix;
use p3_poseidon2_air::{Poseidon2Air, RoundConstants};
use rand::SeedableRng;
use rand::rngs::SmallRng;

pub type Poseidon2 =
    Poseidon2Air<KoalaBear, GenericPoseidon2LinearLayersKoalaBear, 16, 3, 0, 4, 20>;

pub fn poseidon2() -> Poseidon2 {
    Poseidon2::new(RoundConstants::from_rng(&mut SmallRng::seed_from_u64(1)))
}

/// Each row sends its one value `messages` times, or receives it as often.
#[derive(Clone)]
pub struct Bus {
    pub messages: usize,
    pub sign: i32,
}

impl Bus {
    pub fn trace<F: PrimeField64>(log_height: usize) -> RowMajorMatrix<F> {
        RowMajorMatrix::new_col((0..1 << log_height).map(F::from_u32).collect())
    }
}

impl<F> BaseAir<F> for Bus {
    fn width(&self) -> usize {
        1
    }
}

impl<B: InteractionBuilder> Air<B> for Bus {
    fn eval(&self, builder: &mut B) {
        let value = builder.main().current_slice()[0];
        (0..self.messages).for_each(|_| builder.push_interaction("bus", [value], self.sign));
    }
}

#[derive(Clone)]
pub enum Table {
    Keccak,
    Poseidon2(Box<Poseidon2>),
    Bus(Bus),
}

impl Table {
    /// With their traces.
    pub fn all() -> (Vec<Self>, Vec<RowMajorMatrix<KoalaBear>>) {
        let bus = |sign| (Self::Bus(Bus { messages: 3, sign }), Bus::trace(4));
        let keccak = (Self::Keccak, KeccakAir {}.generate_random_trace_rows(1, 1));
        let poseidon2 =
            (Self::Poseidon2(poseidon2().into()), poseidon2().generate_random_trace_rows(128, 1));
        [keccak, poseidon2, bus(1), bus(-1)].into_iter().unzip()
    }
}

impl BaseAir<KoalaBear> for Table {
    fn width(&self) -> usize {
        match self {
            Self::Keccak => p3_keccak_air::NUM_KECCAK_COLS,
            Self::Poseidon2(air) => air.width(),
            Self::Bus(_) => 1,
        }
    }
}

impl<B: InteractionBuilder<F = KoalaBear>> Air<B> for Table {
    fn eval(&self, builder: &mut B) {
        match self {
            Self::Keccak => KeccakAir {}.eval(builder),
            Self::Poseidon2(air) => air.eval(builder),
            Self::Bus(air) => air.eval(builder),
        }
    }
}
