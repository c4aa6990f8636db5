//! The tables of a circuit of gates.
//!
//! Each use of a wire is a *slot*, which puts the wire's address and value on one bus. The first slot
//! of an address counts against all its others, so the bus balances only if they agree. Addresses,
//! counts and coefficients are preprocessed: the prover chooses nothing but values.

use p3_field::{ExtensionField, PrimeCharacteristicRing};

use crate::{Hasher, Lookup, ProofField, Row, RowWires};

const BUS: &str = "seastack/wires";

/// With fewer, the Merkle trees over a tall and narrow table would outweigh its cells.
pub(super) const GATES_IN_A_ROW: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// So many values.
    Public(usize),
    Arithmetic,
    Calls,
    Steps,
    Xors,
}

pub(crate) struct GateRow<F: ProofField> {
    kind: Kind,
    hasher: Hasher<F>,
    /// The coordinates of each power of the basis from the extension's degree up.
    high_powers: Vec<Vec<F>>,
}

impl<F: ProofField> GateRow<F> {
    pub(super) fn new<E: ExtensionField<F>>(kind: Kind, hasher: Hasher<F>) -> Self {
        let powers = E::ith_basis_element(1).expect("the extension is proper").powers();
        let powers = powers.take(2 * E::DIMENSION - 1).skip(E::DIMENSION);
        Self {
            kind,
            hasher,
            high_powers: powers.map(|it| it.as_basis_coefficients_slice().to_vec()).collect(),
        }
    }

    pub fn name(&self) -> &'static str {
        match self.kind {
            Kind::Public(_) => "public values",
            Kind::Arithmetic => "arithmetic",
            Kind::Calls => "calls",
            Kind::Steps => "path steps",
            Kind::Xors => "bytes",
        }
    }

    fn degree(&self) -> usize {
        self.high_powers.len() + 1
    }

    /// Coordinates that are left out are zero.
    fn slot<W: RowWires<F>>(&self, wires: &mut W, value: &[W::Value]) {
        let (address, count) = (wires.known(), wires.known());
        let mut message = [&[address], value].concat();
        message.resize(1 + self.degree(), W::Value::ZERO);
        wires.send(BUS, &message, count);
    }

    fn base_slots<W: RowWires<F>>(&self, wires: &mut W, values: &[W::Value]) {
        values.chunks(1).for_each(|value| self.slot(wires, value));
    }

    fn arithmetic<W: RowWires<F>>(&self, wires: &mut W) {
        let degree = self.degree();
        let [both, qa, qb, qc, constant] = [(); 5].map(|()| wires.known());
        let [a, b, c] = [(); 3].map(|()| wires.inputs(degree));
        let mut product = vec![W::Value::ZERO; 2 * degree - 1];
        for (i, a) in a.iter().enumerate() {
            product[i..].iter_mut().zip(&b).for_each(|(sum, b)| *sum += a.clone() * b.clone());
        }
        let (product, high) = product.split_at_mut(degree);
        for (high, power) in high.iter().zip(&self.high_powers) {
            let terms = product.iter_mut().zip(power).filter(|(_, weight)| **weight != F::ZERO);
            terms.for_each(|(sum, &weight)| *sum += high.clone() * weight);
        }
        let terms = [(both, &*product), (qa, &a), (qb, &b), (qc, &c)];
        let coordinate = |i: usize| terms.iter().map(|(q, x)| q.clone() * x[i].clone()).sum();
        let mut d: Vec<W::Value> = (0..degree).map(coordinate).collect();
        d[0] += constant;
        wires.commit_all(&mut d);
        [a, b, c, d].iter().for_each(|value| self.slot(wires, value));
    }
}

impl<F: ProofField> Row<F> for GateRow<F> {
    fn describe<W: RowWires<F>>(&self, wires: &mut W) {
        let size = self.hasher.digest_len();
        if matches!(self.kind, Kind::Calls | Kind::Steps) {
            let is_active = wires.known();
            wires.call_only_if(is_active);
        }
        match self.kind {
            Kind::Public(count) => {
                let mut values: Vec<_> = (0..count).map(|_| wires.public()).collect();
                wires.commit_all(&mut values);
                self.base_slots(wires, &values);
                self.slot(wires, &[W::Value::ZERO, W::Value::ONE]);
            }
            Kind::Arithmetic => (0..GATES_IN_A_ROW).for_each(|_| self.arithmetic(wires)),
            Kind::Calls => {
                let input = wires.inputs(self.hasher.table().inputs());
                let output = wires.call(self.hasher.table(), &input);
                self.base_slots(wires, &[input, output].concat());
            }
            Kind::Steps => {
                let (bit, node, sibling) =
                    (wires.inputs(1), wires.inputs(size), wires.inputs(size));
                let parent = self.hasher.parent(wires, node.clone(), sibling, &bit[0]);
                self.base_slots(wires, &[bit, node, parent].concat());
            }
            Kind::Xors => {
                for _ in 0..GATES_IN_A_ROW {
                    let bytes = wires.inputs(3);
                    wires.look_up(Lookup::Xor, &bytes);
                    self.base_slots(wires, &bytes);
                }
            }
        }
    }
}
