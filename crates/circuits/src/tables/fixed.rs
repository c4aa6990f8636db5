//! The table of functions of two bytes, which the verifier computes for itself.

use p3_air::{Air, BaseAir, WindowAccess};
use p3_field::{Algebra, PrimeCharacteristicRing};
use p3_lookup::{Count, InteractionBuilder};
use p3_matrix::dense::RowMajorMatrix;

use super::{monolith, tip5};
use crate::ProofField;
use crate::row::Demand;

/// One for each pair of bytes.
pub(crate) const FIXED_ROWS: usize = 1 << 16;

/// A set of messages. Looking one up also proves that each of its parts is in range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Lookup {
    /// Two bytes.
    Bytes,
    /// Two bytes, and their XOR.
    Xor,
    /// Two bytes, the low 4 bits of their XOR, and the high 4.
    XorSplit4,
    /// Two bytes, the low 7 bits of their XOR, and the high one.
    XorSplit7,
    /// A limb of 16 bits, and the same with Monolith's S-box applied to both bytes.
    MonolithSbox,
    /// The same with Tip5's.
    Tip5Sbox,
}

impl Lookup {
    pub(crate) fn bus(self) -> &'static str {
        match self {
            Self::Bytes => "seastack/bytes",
            Self::Xor => "seastack/xor",
            Self::XorSplit4 => "seastack/xor-split-4",
            Self::XorSplit7 => "seastack/xor-split-7",
            Self::MonolithSbox => "seastack/monolith-sbox",
            Self::Tip5Sbox => "seastack/tip5-sbox",
        }
    }

    fn takes_limb(self) -> bool {
        matches!(self, Self::MonolithSbox | Self::Tip5Sbox)
    }

    /// The row that holds a message with these parts, if any does.
    #[inline]
    pub(crate) fn row<F: ProofField, V: Algebra<F>>(self, message: &[V]) -> V {
        let first = message[0].clone();
        if self.takes_limb() { first } else { first + message[1].clone() * F::from_u16(256) }
    }

    /// Whether the table has this message.
    #[cfg(test)]
    pub(crate) fn holds(self, message: &[u64]) -> bool {
        let limb = if self.takes_limb() { message[0] } else { message[0] | message[1] << 8 } as u16;
        let bytes = limb.to_le_bytes();
        let question = if self.takes_limb() { &[limb][..] } else { &bytes.map(u16::from) };
        let expected = [question, &self.answer(bytes)[..self.answers()]].concat();
        expected.into_iter().map(u64::from).eq(message.iter().copied())
    }

    /// The number of a message's parts that follow its bytes or limb.
    fn answers(self) -> usize {
        match self {
            Self::Bytes => 0,
            Self::Xor | Self::MonolithSbox | Self::Tip5Sbox => 1,
            Self::XorSplit4 | Self::XorSplit7 => 2,
        }
    }

    /// Those parts, and zeros after them.
    #[inline]
    pub(super) fn answer(self, [a, b]: [u8; 2]) -> [u16; 2] {
        let xor = u16::from(a ^ b);
        match self {
            Self::Bytes => [0, 0],
            Self::Xor => [xor, 0],
            Self::XorSplit4 => [xor & 0xf, xor >> 4],
            Self::XorSplit7 => [xor & 0x7f, xor >> 7],
            Self::MonolithSbox => [u16::from_le_bytes([monolith::sbox(a), monolith::sbox(b)]), 0],
            Self::Tip5Sbox => [u16::from_le_bytes([tip5::sbox(a), tip5::sbox(b)]), 0],
        }
    }
}

/// The AIR that answers some kinds of [`Lookup`], in 2^16 rows.
///
/// The messages are preprocessed. The prover gives only how often each is used.
#[derive(Clone, Debug)]
pub struct FixedTable {
    lookups: Vec<Lookup>,
}

impl FixedTable {
    pub(crate) fn answering(mut lookups: Vec<Lookup>) -> Option<Self> {
        lookups.sort_unstable();
        lookups.dedup();
        (!lookups.is_empty()).then_some(Self { lookups })
    }

    pub(crate) fn trace<F: ProofField>(&self, demand: &Demand<F>) -> RowMajorMatrix<F> {
        let tallies: Vec<_> = self.lookups.iter().map(|lookup| &demand.tally[lookup]).collect();
        let row = |row| tallies.iter().map(move |counts: &&Vec<u64>| F::from_u64(counts[row]));
        RowMajorMatrix::new((0..FIXED_ROWS).flat_map(row).collect(), tallies.len())
    }
}

impl<F: ProofField> BaseAir<F> for FixedTable {
    fn width(&self) -> usize {
        self.lookups.len()
    }

    fn preprocessed_width(&self) -> usize {
        2 + self.lookups.iter().map(|lookup| lookup.answers()).sum::<usize>()
    }

    fn preprocessed_trace(&self) -> Option<RowMajorMatrix<F>> {
        let width = BaseAir::<F>::preprocessed_width(self);
        let mut values = Vec::with_capacity(width * FIXED_ROWS);
        for bytes in (0..=u16::MAX).map(u16::to_le_bytes) {
            values.extend(bytes.map(F::from_u8));
            for lookup in &self.lookups {
                values.extend(&lookup.answer(bytes).map(F::from_u16)[..lookup.answers()]);
            }
        }
        Some(RowMajorMatrix::new(values, width))
    }

    fn main_next_row_columns(&self) -> Vec<usize> {
        Vec::new()
    }

    fn preprocessed_next_row_columns(&self) -> Vec<usize> {
        Vec::new()
    }
}

impl<B: InteractionBuilder<F: ProofField>> Air<B> for FixedTable {
    fn eval(&self, builder: &mut B) {
        let (main, known) = (builder.main(), builder.preprocessed().clone());
        let (&[low, high], answers) =
            known.current_slice().split_first_chunk().expect("the bytes come first");
        let mut answers = answers.iter().map(|&answer| answer.into());
        for (lookup, &count) in self.lookups.iter().zip(main.current_slice()) {
            let question: &[B::Expr] = if lookup.takes_limb() {
                &[high * B::F::from_u16(256) + low]
            } else {
                &[low.into(), high.into()]
            };
            let message: Vec<B::Expr> =
                question.iter().cloned().chain(answers.by_ref().take(lookup.answers())).collect();
            builder.push_interaction(lookup.bus(), message, Count::provided(-count.into()));
        }
    }
}
