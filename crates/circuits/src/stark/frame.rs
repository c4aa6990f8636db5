//! A vector of rows in one list of slots, and the lookups of a table as a program over that list.

use std::collections::HashMap;
use std::ops::Range;

use p3_air::BaseAir;
use p3_air::symbolic::{BaseEntry, BaseLeaf, SymbolicExpr, SymbolicExpression};
use p3_field::PrimeCharacteristicRing;

use super::lanes::Vector;
use crate::ProofField;

pub(super) type Slot = usize;

/// Where everything that a table's expressions read or compute has its place.
pub(super) struct Frame<F> {
    /// The row, and then the next.
    pub main: Range<Slot>,
    /// Likewise.
    pub known: Range<Slot>,
    pub periodic: Range<Slot>,
    /// Of the first row, the last row and transitions.
    pub selectors: Range<Slot>,
    public: Vec<F>,
    constants: HashMap<F, Slot>,
    steps: Vec<(Slot, Step)>,
    known_steps: HashMap<Step, Slot>,
    /// One for each slot.
    is_read: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Add(Slot, Slot),
    Subtract(Slot, Slot),
    Multiply(Slot, Slot),
}

/// The slots of the expressions met so far, by their addresses. They share their parts.
pub(super) type Seen<F> = HashMap<*const SymbolicExpression<F>, Slot>;

impl<F: ProofField> Frame<F> {
    pub fn new(air: &dyn BaseAir<F>, public: &[F]) -> Self {
        let after = |range: &Range<Slot>, count: usize| range.end..range.end + count;
        let main = 0..2 * air.width();
        let known = after(&main, 2 * air.preprocessed_width());
        let periodic = after(&known, air.num_periodic_columns());
        let selectors = after(&periodic, 3);
        Self {
            is_read: vec![false; selectors.end],
            main,
            known,
            periodic,
            selectors,
            public: public.to_vec(),
            constants: HashMap::new(),
            steps: Vec::new(),
            known_steps: HashMap::new(),
        }
    }

    /// The slot that will hold the expression's value.
    pub fn compile(&mut self, value: &SymbolicExpression<F>, seen: &mut Seen<F>) -> Slot {
        if let Some(&slot) = seen.get(&std::ptr::from_ref(value)) {
            return slot;
        }
        let step = match value {
            SymbolicExpr::Leaf(leaf) => return self.leaf(leaf),
            SymbolicExpr::Add { x, y, .. } => {
                Step::Add(self.compile(x, seen), self.compile(y, seen))
            }
            SymbolicExpr::Sub { x, y, .. } => {
                Step::Subtract(self.compile(x, seen), self.compile(y, seen))
            }
            SymbolicExpr::Mul { x, y, .. } => {
                Step::Multiply(self.compile(x, seen), self.compile(y, seen))
            }
            SymbolicExpr::Neg { x, .. } => {
                Step::Subtract(self.constant(F::ZERO), self.compile(x, seen))
            }
        };
        let slot = *self.known_steps.entry(step).or_insert_with(|| {
            self.steps.push((self.is_read.len(), step));
            self.is_read.push(true);
            self.is_read.len() - 1
        });
        seen.insert(value, slot);
        slot
    }

    fn leaf(&mut self, leaf: &BaseLeaf<F>) -> Slot {
        let in_row = |rows: &Range<Slot>, offset| rows.start + offset * rows.len() / 2;
        let slot = match *leaf {
            BaseLeaf::Constant(value) => self.constant(value),
            BaseLeaf::IsFirstRow => self.selectors.start,
            BaseLeaf::IsLastRow => self.selectors.start + 1,
            BaseLeaf::IsTransition => self.selectors.start + 2,
            BaseLeaf::Variable(variable) => match variable.entry {
                BaseEntry::Main { offset } => in_row(&self.main, offset) + variable.index,
                BaseEntry::Preprocessed { offset } => in_row(&self.known, offset) + variable.index,
                BaseEntry::Periodic => self.periodic.start + variable.index,
                BaseEntry::Public => self.constant(self.public[variable.index]),
            },
        };
        self.is_read[slot] = true;
        slot
    }

    pub fn constant(&mut self, value: F) -> Slot {
        *self.constants.entry(value).or_insert_with(|| {
            self.is_read.push(true);
            self.is_read.len() - 1
        })
    }

    /// Whether the compiled expressions read any of these.
    pub fn reads(&self, slots: Range<Slot>) -> bool {
        self.is_read[slots].contains(&true)
    }

    /// With the constants in place.
    pub fn slots(&self) -> Vec<Vector<F>> {
        let mut slots = Vector::<F>::zero_vec(self.is_read.len());
        self.constants.iter().for_each(|(&value, &slot)| slots[slot] = value.into());
        slots
    }

    /// Computes the expressions, once what they read is in place.
    pub fn run(&self, slots: &mut [Vector<F>]) {
        for &(slot, step) in &self.steps {
            slots[slot] = match step {
                Step::Add(x, y) => slots[x] + slots[y],
                Step::Subtract(x, y) => slots[x] - slots[y],
                Step::Multiply(x, y) => slots[x] * slots[y],
            };
        }
    }
}
