//! A description, read as the constraints of an AIR.

use p3_air::{AirBuilder, WindowAccess};
use p3_field::PrimeCharacteristicRing;
use p3_lookup::{Count, InteractionBuilder};

use super::{RowWires, Sealed, Wires};
use crate::{Lookup, ProofField, Table};

pub(crate) struct Constraints<'a, B: AirBuilder> {
    builder: &'a mut B,
    main: B::MainWindow,
    columns: usize,
    known: usize,
    public: usize,
    is_active: B::Expr,
}

impl<'a, B: AirBuilder> Constraints<'a, B> {
    pub fn new(builder: &'a mut B) -> Self {
        Self {
            main: builder.main(),
            builder,
            columns: 0,
            known: 0,
            public: 0,
            is_active: B::Expr::ONE,
        }
    }

    #[inline]
    fn column(&mut self) -> B::Expr {
        self.columns += 1;
        self.main.current_slice()[self.columns - 1].into()
    }
}

impl<B: AirBuilder> Sealed for Constraints<'_, B> {}

impl<F: ProofField, B: InteractionBuilder<F = F>> Wires<F> for Constraints<'_, B> {
    type Value = B::Expr;

    #[inline]
    fn hint<const I: usize, const N: usize>(
        &mut self,
        _: [&B::Expr; I],
        _: impl Fn([u64; I]) -> [u64; N],
    ) -> [B::Expr; N] {
        std::array::from_fn(|_| self.column())
    }

    #[inline]
    fn commit(&mut self, value: B::Expr) -> B::Expr {
        let column = self.column();
        self.builder.assert_eq(value, column.clone());
        column
    }

    #[inline]
    fn assert_zero(&mut self, value: B::Expr) {
        self.builder.assert_zero(value);
    }

    #[inline]
    fn look_up(&mut self, lookup: Lookup, message: &[B::Expr]) {
        self.builder.push_interaction(lookup.bus(), message.iter().cloned(), 1);
    }

    fn call(&mut self, table: &Table<F>, input: &[B::Expr]) -> Vec<B::Expr> {
        let output = self.inputs(table.outputs());
        table.call(self.builder, input, &output, self.is_active.clone());
        output
    }
}

impl<F: ProofField, B: InteractionBuilder<F = F>> RowWires<F> for Constraints<'_, B> {
    fn public(&mut self) -> B::Expr {
        self.public += 1;
        self.builder.public_values()[self.public - 1].into()
    }

    fn known(&mut self) -> B::Expr {
        self.known += 1;
        self.builder.preprocessed().current_slice()[self.known - 1].into()
    }

    #[inline]
    fn input(&mut self) -> B::Expr {
        self.column()
    }

    fn carry(
        &mut self,
        first: &[B::Expr],
        step: impl FnOnce(&mut Self, Vec<B::Expr>) -> Vec<B::Expr>,
    ) {
        let (start, state) = (self.columns, self.inputs(first.len()));
        let next = step(self, state);
        assert_eq!(first.len(), next.len(), "a step must keep the state's length");
        for (column, (first, next)) in (start..).zip(first.iter().zip(next)) {
            let (here, below) = (self.main.current_slice()[column], self.main.next_slice()[column]);
            self.builder.when_first_row().assert_eq(here, first.clone());
            self.builder.when_transition().assert_eq(below, next);
        }
    }

    fn call_only_if(&mut self, flag: B::Expr) {
        self.builder.assert_bool(flag.clone());
        self.is_active = flag;
    }

    #[inline]
    fn send(&mut self, bus: &str, message: &[B::Expr], count: B::Expr) {
        self.builder.push_interaction(bus, message.iter().cloned(), Count::bounded(count, 1));
    }
}
