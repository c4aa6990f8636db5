//! OpenVM's transcript over BN254, with its proofs of work searched in batches.

use openvm_stark_backend::FiatShamirTranscript;
use openvm_stark_sdk::config::baby_bear_bn254_poseidon2::{
    self as outer, BabyBearBn254Poseidon2Config as Config, Bn254Scalar as Bn254,
};
use p3_baby_bear::BabyBear;
use p3_field::{PrimeCharacteristicRing, PrimeField, PrimeField32};
use rayon::prelude::*;
use seastack_plonky3::Hash;

const BATCH: u32 = 256;

#[derive(Clone)]
pub struct Transcript {
    pub stock: outer::Transcript,
    pub hash: Hash<BabyBear, [Bn254; 1]>,
}

impl FiatShamirTranscript<Config> for Transcript {
    fn observe(&mut self, value: BabyBear) {
        self.stock.observe(value);
    }

    fn sample(&mut self) -> BabyBear {
        self.stock.sample()
    }

    fn observe_commit(&mut self, digest: [Bn254; 1]) {
        FiatShamirTranscript::<Config>::observe_commit(&mut self.stock, digest);
    }

    /// The witness is the next digit of a word. After one permutation, the sample is the rate's last word modulo p.
    fn grind(&mut self, bits: usize) -> BabyBear {
        let (radix, waiting) = (Bn254::from_u32(1 << 31), self.stock.observe_buf());
        let digits = waiting.iter().rev().map(|it| Bn254::from_u32(it.as_canonical_u32()));
        let low = digits.fold(Bn254::ZERO, |high, digit| high * radix + digit);
        let weight = radix.exp_u64(waiting.len() as u64);
        let search = |first: u32| {
            let (mut states, mut word) = (
                [*self.stock.sponge_state(); BATCH as usize],
                low + weight * Bn254::from_u32(first),
            );
            for state in &mut states {
                (state[self.stock.absorb_idx()], word) = (word, word + weight);
            }
            self.hash.permute_many(&mut states).expect("the sponge has width 3");
            let passes = |state: &[Bn254; 3]| {
                let sample = state[1].as_canonical_biguint() % BabyBear::ORDER_U32;
                sample.trailing_zeros().is_none_or(|zeros| zeros >= bits as u64)
            };
            Some(first + states.iter().position(passes)? as u32)
        };
        let batches = (0..BabyBear::ORDER_U32 / BATCH).into_par_iter();
        let found = if bits == 0 { Some(0) } else { batches.find_map_any(|it| search(it * BATCH)) };
        let witness = BabyBear::from_u32(found.expect("the field holds a witness"));
        assert!(self.check_witness(bits, witness));
        witness
    }
}
