//! A permutation of the catalogue with other round constants.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::custom::Source;
use super::generate::matrix::Matrix;
use super::generate::{Instance, negated};
use super::{Constants, Design, Permutation, poseidon};
use crate::field::{Bn254, Field};

impl<F: Field> Permutation<'static, F> {
    /// The same matrices, rounds and kernels, with these round constants in the order of their use.
    /// Needs the feature `constants`. **Its tables, of a few kilobytes, are never freed.**
    ///
    /// Returns `None` unless there are as many as [`round_constant_count`](Self::round_constant_count) says.
    pub fn with_round_constants(&self, mut values: &[F]) -> Option<Self> {
        if self.round_constant_count() != Some(values.len()) {
            return None;
        }
        let mut constants = self.constants();
        for round in &mut constants.round_constants {
            *round = values.split_off(..round.len())?.to_vec();
        }
        let instance = match self.info.design {
            Design::Poseidon => {
                poseidon::constants::circulant(constants.round_constants, Matrix(constants.matrix))
            }
            _ => self.poseidon2_instance(constants),
        };
        let (prepared, table) = (leak(instance.prepared()), leak(instance.table));
        let rounds = Box::leak(self.rounds.with_tables(table, prepared)?);
        let source = Source::Held(Box::leak(Box::new(instance.constants)));
        Some(Self { rounds, info: self.info, source })
    }

    /// How many round constants it has, if they can be replaced: in Poseidon2, and in Poseidon over a
    /// field of 31 or 64 bits. On a 32-bit CPU, not in BN254's narrow Poseidon2.
    pub fn round_constant_count(&self) -> Option<usize> {
        let (info, Source::Row(_)) = (self.info, self.source) else { return None };
        let partial_width = match info.design {
            // There its kernel has the constants compiled in.
            Design::Poseidon2(_) if cfg!(cpu32) && F::NAME == Bn254::NAME && info.width <= 4 => {
                return None;
            }
            Design::Poseidon2(_) => 1,
            Design::Poseidon if F::BYTES <= 8 => info.width,
            _ => return None,
        };
        Some(info.full_rounds * info.width + info.partial_rounds * partial_width)
    }

    fn poseidon2_instance(&self, constants: Constants<F>) -> Instance<F> {
        let (opening, rest) = constants.round_constants.split_at(self.info.full_rounds / 2);
        let (partial, closing) = rest.split_at(self.info.partial_rounds);
        let others = constants.others.iter().map(|(_, list)| list.clone());
        let table = [opening, partial, closing].map(negated).into_iter().chain(others).collect();
        Instance {
            info: self.info,
            constants,
            table,
            avx512_table: Vec::new(),
            x86_lists: Vec::new(),
        }
    }
}

fn leak<T>(lists: Vec<Vec<T>>) -> &'static [&'static [T]] {
    lists.into_iter().map(|list| &*list.leak()).collect::<Vec<_>>().leak()
}
