//! The challenger of a [`Config`](super::Config), in gates.

use p3_challenger::CanObserve;
use p3_challenger::fs::{DomainSeparator, FieldUnit};
use p3_field::ExtensionField;
use seastack_prover::erased::sample_bytes;

use crate::ProofField;
use crate::gates::{Builder, Value};

pub(crate) struct Transcript<F> {
    /// A permutation's state. For a hash of bytes, the last digest and all the limbs since.
    state: Vec<Value<F>>,
    /// The inputs that wait at the start of a permutation's rate.
    queued: usize,
    /// What is left to sample, from its end: elements, or bytes.
    outputs: Vec<Value<F>>,
    /// Every challenge, as an element of the base field.
    #[cfg(test)]
    pub challenges: Vec<F>,
}

impl<F: ProofField> Transcript<F> {
    pub fn new<E: ExtensionField<F>>(builder: &Builder<F, E>) -> Self {
        let hasher = builder.hasher();
        Self {
            state: vec![
                Value::ZERO;
                if hasher.takes_limbs() { 0 } else { hasher.table().inputs() }
            ],
            queued: 0,
            outputs: Vec::new(),
            #[cfg(test)]
            challenges: Vec::new(),
        }
    }

    pub fn observe<E: ExtensionField<F>>(
        &mut self,
        builder: &mut Builder<F, E>,
        elements: &[Value<F>],
    ) {
        let encoded = builder.encode(elements);
        self.observe_digest(builder, &encoded);
    }

    pub fn observe_constants<E: ExtensionField<F>>(
        &mut self,
        builder: &mut Builder<F, E>,
        constants: &[F],
    ) {
        self.observe(builder, &constants.iter().copied().map(Value::constant).collect::<Vec<_>>());
    }

    pub fn separate<E: ExtensionField<F>>(
        &mut self,
        builder: &mut Builder<F, E>,
        separator: &DomainSeparator<FieldUnit<F>>,
    ) {
        struct Seed<F>(Vec<F>);

        impl<F> CanObserve<F> for Seed<F> {
            fn observe(&mut self, element: F) {
                self.0.push(element);
            }
        }

        let mut seed = Seed(Vec::new());
        separator.seed(&mut seed);
        self.observe_constants(builder, &seed.0);
    }

    pub fn observe_digest<E: ExtensionField<F>>(
        &mut self,
        builder: &mut Builder<F, E>,
        values: &[Value<F>],
    ) {
        for &value in values {
            self.outputs.clear();
            if builder.hasher().takes_limbs() {
                self.state.push(value);
                continue;
            }
            self.state[self.queued] = value;
            self.queued += 1;
            if self.queued == builder.hasher().rate() {
                self.refill(builder);
            }
        }
    }

    /// Hints an element's coordinates and observes them, which proves them to be in the base field.
    pub fn receive<E: ExtensionField<F>>(
        &mut self,
        builder: &mut Builder<F, E>,
        element: E,
    ) -> Value<F> {
        let coordinates = element.as_basis_coefficients_slice().iter();
        let coordinates: Vec<_> = coordinates.map(|&coordinate| builder.hint(coordinate)).collect();
        self.observe(builder, &coordinates);
        builder.compose(&coordinates)
    }

    pub fn receive_digest<E: ExtensionField<F>>(
        &mut self,
        builder: &mut Builder<F, E>,
        mut digest: Vec<F>,
    ) -> Vec<Value<F>> {
        digest.resize(builder.hasher().digest_len(), F::ZERO);
        let digest: Vec<_> = digest.into_iter().map(|value| builder.hint(value)).collect();
        self.observe_digest(builder, &digest);
        digest
    }

    pub fn sample<E: ExtensionField<F>>(&mut self, builder: &mut Builder<F, E>) -> Value<F> {
        let coordinates: Vec<_> = (0..E::DIMENSION).map(|_| self.sample_base(builder)).collect();
        #[cfg(test)]
        self.challenges.extend(coordinates.iter().map(|&it| builder.get_base(it)));
        builder.compose(&coordinates)
    }

    /// Lowest first.
    pub fn sample_bits<E: ExtensionField<F>>(
        &mut self,
        builder: &mut Builder<F, E>,
        count: usize,
    ) -> Vec<Value<F>> {
        let mut bits = if builder.hasher().takes_limbs() {
            let bytes = self.next_word(builder).into_iter().take(count.div_ceil(8));
            bytes.flat_map(|byte| builder.bits(byte, 8)).collect()
        } else {
            let element = self.next(builder);
            builder.canonical_bits(element)
        };
        bits.truncate(count);
        #[cfg(test)]
        self.challenges
            .push(bits.iter().rfold(F::ZERO, |sum, &bit| sum.double() + builder.get_base(bit)));
        bits
    }

    /// A proof of work of no bits is not in the transcript.
    pub fn check_witness<E: ExtensionField<F>>(
        &mut self,
        builder: &mut Builder<F, E>,
        bits: usize,
        witness: F,
    ) {
        if bits == 0 {
            return;
        }
        if builder.hasher().takes_limbs() {
            self.next(builder);
        }
        let witness = builder.hint(witness);
        self.observe(builder, &[witness]);
        for bit in self.sample_bits(builder, bits) {
            builder.assert_eq(bit, Value::ZERO);
        }
        #[cfg(test)]
        self.challenges.pop();
    }

    fn sample_base<E: ExtensionField<F>>(&mut self, builder: &mut Builder<F, E>) -> Value<F> {
        if !builder.hasher().takes_limbs() {
            return self.next(builder);
        }
        let words = [(); 2].map(|()| self.next_word(builder));
        builder.join(&words.each_ref().map(|word| &word[..sample_bytes::<F>()]).concat(), 8)
    }

    fn next_word<E: ExtensionField<F>>(&mut self, builder: &mut Builder<F, E>) -> Vec<Value<F>> {
        (0..size_of::<F>()).map(|_| self.next(builder)).collect()
    }

    fn next<E: ExtensionField<F>>(&mut self, builder: &mut Builder<F, E>) -> Value<F> {
        if self.outputs.is_empty() {
            self.refill(builder);
        }
        self.outputs.pop().expect("a hash has an output")
    }

    fn refill<E: ExtensionField<F>>(&mut self, builder: &mut Builder<F, E>) {
        if builder.hasher().takes_limbs() {
            self.state = builder.hash_transcript(&self.state);
            self.outputs = self.state.iter().flat_map(|&limb| builder.bytes(limb)).collect();
            return;
        }
        let (rate, queued) = (builder.hasher().rate(), std::mem::take(&mut self.queued));
        if queued > 0 {
            self.state[queued..rate].fill(Value::ZERO);
            self.state[rate] = self.state[rate] + F::from_usize(queued);
        }
        self.state = builder.permute(&self.state);
        self.outputs = self.state[..rate].to_vec();
    }
}
