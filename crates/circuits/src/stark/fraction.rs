//! One column of LogUp: the sum of each message's count over its fingerprint.

use p3_field::{BasedVectorSpace, ExtensionField, PrimeCharacteristicRing};
use p3_lookup::Lookup;

use super::frame::{Frame, Seen, Slot};
use super::lanes::{Extended, Vector, extended, weigh};
use crate::ProofField;

#[derive(Clone)]
pub(super) struct Fraction<E> {
    messages: Vec<Message<E>>,
    /// If it has them, a row has only the message whose flag is set.
    flags: Option<Vec<Slot>>,
    /// What its constraint is multiplied by.
    weight: E,
}

#[derive(Clone)]
struct Message<E> {
    /// `None` is 1.
    count: Option<Slot>,
    /// The fingerprint is this, plus the weighted parts, less any part that has no weight.
    offset: E,
    parts: Vec<Slot>,
    weights: Vec<E>,
}

impl<E: Copy> Message<E> {
    #[inline(always)]
    fn fingerprint<F: ProofField>(&self, slots: &[Vector<F>]) -> Extended<F, E>
    where
        E: ExtensionField<F>,
    {
        let sum = weigh(|part| slots[self.parts[part]], &self.weights) + self.offset;
        let Some(&plain) = self.parts.get(self.weights.len()) else { return sum };
        let parts: &[Vector<F>] = sum.as_basis_coefficients_slice();
        extended::<F, E>(|part| if part == 0 { parts[0] - slots[plain] } else { parts[part] })
    }

    #[inline(always)]
    fn counted<F: ProofField>(&self, value: Extended<F, E>, slots: &[Vector<F>]) -> Extended<F, E>
    where
        E: ExtensionField<F>,
    {
        match self.count {
            Some(count) => value * slots[count],
            None => value,
        }
    }
}

impl<E: p3_field::Field> Fraction<E> {
    /// Each lookup has two challenges: its bus's offset, and the base of its weights.
    pub fn compile<F: ProofField>(
        frame: &mut Frame<F>,
        lookups: &[Lookup<F>],
        challenges: &[E],
    ) -> Vec<Self> {
        let (one, mut seen) = (frame.constant(F::ONE), Seen::new());
        let mut compile = |values: &[_]| -> Vec<Slot> {
            values.iter().map(|value| frame.compile(value, &mut seen)).collect()
        };
        let mut fractions = Vec::new();
        for (lookup, &[offset, base]) in lookups.iter().zip(challenges.as_chunks().0) {
            let counts = compile(&lookup.multiplicities);
            let messages = lookup.elements.iter().zip(counts).map(|(parts, count)| {
                let powers = base.shifted_powers(-base).take(parts.len().saturating_sub(1));
                let mut weights: Vec<E> = Iterator::collect(powers);
                weights.reverse();
                let count = (count != one).then_some(count);
                Message { count, offset, parts: compile(parts), weights }
            });
            let messages = messages.collect();
            let flags = lookup.flags.as_deref().filter(|flags| !flags.is_empty()).map(&mut compile);
            fractions.push(Self { messages, flags, weight: E::ONE });
        }
        fractions
    }

    /// For [`Self::residue`] alone. Scaling the first fingerprint saves a product in each row.
    pub fn weighted(&self, weight: E) -> Self {
        let mut weighted = Self { weight, ..self.clone() };
        if let (Some(first), None) = (weighted.messages.first_mut(), &self.flags) {
            first.weights.resize(first.parts.len(), E::NEG_ONE);
            first.weights.iter_mut().chain([&mut first.offset]).for_each(|it| *it *= weight);
        }
        weighted
    }

    /// The numerator and the denominator.
    pub fn terms<F: ProofField>(&self, slots: &[Vector<F>]) -> [Extended<F, E>; 2]
    where
        E: ExtensionField<F>,
    {
        let (zero, one) = (Extended::<F, E>::ZERO, Extended::<F, E>::ONE);
        match (&self.messages[..], &self.flags) {
            ([only], None) => [only.counted(one, slots), only.fingerprint(slots)],
            ([first, second], None) => {
                let [x, y] = [first.fingerprint(slots), second.fingerprint(slots)];
                [first.counted(y, slots) + second.counted(x, slots), x * y]
            }
            (messages, None) => messages.iter().fold([zero, one], |[above, below], message| {
                let fingerprint = message.fingerprint(slots);
                [above * fingerprint + message.counted(below, slots), below * fingerprint]
            }),
            (messages, Some(flags)) => {
                messages.iter().zip(flags).fold([zero, one], |[above, below], (message, &flag)| {
                    let (count, flag) = (message.counted(one, slots), slots[flag]);
                    [above + count * flag, below + (message.fingerprint(slots) - one) * flag]
                })
            }
        }
    }

    /// The weight times the constraint: `column` times the denominator, less the numerator.
    pub fn residue<F: ProofField>(
        &self,
        column: Extended<F, E>,
        slots: &[Vector<F>],
    ) -> Extended<F, E>
    where
        E: ExtensionField<F>,
    {
        let ([first, rest @ ..], None) = (&self.messages[..], &self.flags) else {
            let [above, below] = self.terms(slots);
            return (column * below - above) * self.weight;
        };
        let mut below = first.fingerprint(slots);
        let mut residue = column * below - first.counted(self.weight.into(), slots);
        for (done, message) in (1..).zip(rest) {
            let fingerprint = message.fingerprint(slots);
            residue = residue * fingerprint - message.counted(below, slots);
            if done < rest.len() {
                below *= fingerprint;
            }
        }
        residue
    }
}
