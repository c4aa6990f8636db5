//! Chooses parameters that are proven secure for a set of tables.

#![allow(missing_docs, reason = "it is hidden, and the plan describes it")]

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::RangeInclusive;

use p3_air::Air;
use p3_air::symbolic::{AirLayout, SymbolicExpressionExt};
use p3_batch_stark::num_batched_openings;
use p3_batch_stark::symbolic::{get_log_num_quotient_chunks_for_domain, get_symbolic_constraints};
use p3_field::{Algebra, ExtensionField};
use p3_lookup::{InteractionSymbolicBuilder, LogUpGadget, Lookups};
use p3_security::logup::LogUpAir;
use p3_security::{InstanceShape, StarkAirParams};
use p3_uni_stark::OpeningShape;

use super::Parameters;
use super::bound::{Tables, Term};
use super::parameters::MAX_QUERIES;
use crate::{Digest, Error, SmallField};

/// A [`Plan`](super::Plan) whose digest and extension are numbers, so that it is compiled once for a field.
#[derive(Clone, Debug)]
pub struct Planner<F> {
    pub bits: usize,
    pub log_blowup: Option<usize>,
    pub max_grinding: usize,
    pub heights_are_checked: bool,
    collision_bits: usize,
    extension_degree: usize,
    tables: Vec<Table>,
    field: PhantomData<F>,
}

/// Upper bounds on a table's sizes. Each lookup counts as its own column, though the prover packs some.
#[derive(Clone, Debug)]
struct Table {
    log_heights: RangeInclusive<usize>,
    constraints: usize,
    log_quotient_chunks: usize,
    openings: usize,
    messages: usize,
    message_width: usize,
}

impl<F: SmallField> Planner<F> {
    pub fn new<D: Digest<F>>(_: crate::Hash<F, D>, extension_degree: usize) -> Self {
        Self {
            bits: 100,
            log_blowup: None,
            max_grinding: 16,
            heights_are_checked: false,
            collision_bits: D::COLLISION_BITS,
            extension_degree,
            tables: Vec::new(),
            field: PhantomData,
        }
    }

    /// Returns the logarithm of the number of chunks in the table's quotient.
    pub fn add_table<E, A>(&mut self, air: &A, log_heights: RangeInclusive<usize>) -> usize
    where
        E: ExtensionField<F>,
        A: Air<InteractionSymbolicBuilder<F, E>>,
        SymbolicExpressionExt<F, E>: Algebra<E>,
    {
        let (layout, gadget) = (AirLayout::from_air(air), LogUpGadget::new());
        let lookups = Lookups::from_air::<E, A>(air);
        let (base, extension) = get_symbolic_constraints(air, layout, &lookups, &gadget);
        // A height out of bounds is refused when the plan is built.
        let most = F::MAX_LOG_HEIGHT.min(usize::BITS as usize - 2);
        let domain = F::domain((*log_heights.end()).clamp(F::MIN_LOG_HEIGHT, most));
        let log_quotient_chunks =
            get_log_num_quotient_chunks_for_domain(air, layout, domain, &lookups, 0, &gadget);
        let messages = lookups.iter().flat_map(|lookup| &lookup.elements);
        self.tables.push(Table {
            log_heights,
            constraints: base.len() + extension.len(),
            log_quotient_chunks,
            openings: num_batched_openings(
                layout.main_width,
                !air.main_next_row_columns().is_empty(),
                layout.preprocessed_width,
                !air.preprocessed_next_row_columns().is_empty(),
                1 << log_quotient_chunks,
                lookups.len(),
                self.extension_degree,
                F::OPENINGS,
            ),
            messages: messages.clone().count(),
            message_width: messages.map(Vec::len).max().unwrap_or(0),
        });
        log_quotient_chunks
    }

    /// The fewest queries that reach the security, and then the least proof of work.
    pub fn parameters(&self) -> Result<Parameters, Error> {
        let log_blowup = self.log_blowup.unwrap_or(self.least_log_blowup());
        let mut parameters = Parameters::new(log_blowup, MAX_QUERIES);
        parameters.max_log_arity = F::MAX_LOG_ARITY;
        parameters.grinding().into_iter().for_each(|bits| *bits = self.max_grinding);
        self.check(parameters)?;
        let Term { bits, limit } = self.weakest_term(parameters);
        let reached = bits as usize;
        if reached < self.bits {
            return Err(Error::Unreachable { asked: self.bits, reached, limit });
        }

        self.lower(&mut parameters, 1, |parameters| &mut parameters.queries);
        for site in 0..parameters.grinding().len() {
            self.lower(&mut parameters, 0, |parameters| {
                parameters.grinding().into_iter().nth(site).expect("the site is in range")
            });
        }
        Ok(parameters)
    }

    /// Bit `i` is set if a table may have `2^i` rows. The heights must have passed a check.
    pub(super) fn heights(&self) -> usize {
        self.tables
            .iter()
            .flat_map(|table| table.log_heights.clone())
            .fold(0, |set, log| set | 1 << log)
    }

    /// The bits of security that these parameters prove for the tables.
    pub fn proven_bits(&self, parameters: Parameters) -> Result<usize, Error> {
        self.check(parameters)?;
        Ok(self.weakest_term(parameters).bits as usize)
    }

    fn least_log_blowup(&self) -> usize {
        self.tables.iter().map(|table| table.log_quotient_chunks).fold(1, usize::max)
    }

    fn check(&self, parameters: Parameters) -> Result<(), Error> {
        parameters.check::<F>()?;
        Error::check_parameter("the number of tables", self.tables.len(), 1, usize::MAX)?;
        let most = F::MAX_LOG_HEIGHT.min(usize::BITS as usize - 2);
        let what = "for constraints of this degree, the blow-up's logarithm";
        Error::check_parameter(what, parameters.log_blowup, self.least_log_blowup(), most)?;
        self.tables.iter().try_for_each(|table| {
            let (start, end) = table.log_heights.clone().into_inner();
            let what = "the logarithm of a table's height";
            Error::check_parameter(what, end, F::MIN_LOG_HEIGHT, most - parameters.log_blowup)?;
            Error::check_parameter(what, start, F::MIN_LOG_HEIGHT, end)
        })?;
        // `p3-circle` adds a shorter table into a fold with no random factor, which no soundness proof
        // covers. Even equal height ranges are unsafe, because the prover chooses each table's height.
        let height = *self.tables[0].log_heights.start();
        let has_one_height = self.tables.iter().all(|table| table.log_heights == (height..=height));
        if matches!(F::OPENINGS, OpeningShape::Circle) && self.tables.len() > 1 && !has_one_height {
            return Err(Error::MixedHeights);
        }
        Ok(())
    }

    /// Binary-searches for the smallest value of one setting, at least `least`, that keeps the security.
    fn lower(
        &self,
        parameters: &mut Parameters,
        mut least: usize,
        setting: impl Fn(&mut Parameters) -> &mut usize,
    ) {
        while least < *setting(parameters) {
            let (mut trial, middle) = (*parameters, least.midpoint(*setting(parameters)));
            *setting(&mut trial) = middle;
            if self.weakest_term(trial).bits >= self.bits as f64 {
                *parameters = trial;
            } else {
                least = middle + 1;
            }
        }
    }

    /// The weakest term over every height that the tallest table may have. Tall tables weaken the
    /// algebraic terms, and very short ones the query term.
    fn weakest_term(&self, parameters: Parameters) -> Term {
        let most = |of: fn(&Table) -> usize| self.tables.iter().map(of).max().unwrap_or(0);
        let sum = |of: fn(&Table) -> usize| self.tables.iter().map(of).sum();
        // Packing lookups may raise the constraints' degree as far as the blow-up allows.
        let num_quotient_chunks = match sum(|table| table.messages) {
            0 => 1 << most(|table| table.log_quotient_chunks),
            _ => 1 << parameters.log_blowup,
        };
        let air = StarkAirParams {
            num_constraints: sum(|table| table.constraints.max(1)),
            max_constraint_degree: num_quotient_chunks + 1,
            num_quotient_chunks,
            max_combo: 2,
        };
        let lookups = LogUpAir {
            num_interactions: sum(|table| table.messages),
            max_message_width: most(|table| table.message_width),
        };
        // The circle's first fold, which is the weakest, has no proof of work before it.
        let is_circle = matches!(F::OPENINGS, OpeningShape::Circle);
        let fold_grinding = if is_circle { 0 } else { parameters.fold_grinding };
        let parameters = Parameters { fold_grinding, ..parameters };
        let weighs_shorter = !is_circle && self.tables.len() > 1;
        let term_at = |log_trace_length| {
            let shape = InstanceShape {
                log_trace_length,
                modulus_bits: self.extension_degree * F::MILLIBITS / 1000,
                collision_resistance: self.collision_bits,
                num_batched_functions: sum(|table| table.openings),
            };
            Tables { air, shape, lookups, weighs_shorter }.weakest_term(parameters)
        };
        let least = if self.heights_are_checked { most(|it| *it.log_heights.start()) } else { 0 };
        let is_planned = |log: &usize| self.tables.iter().any(|it| it.log_heights.contains(log));
        let tallest = (least..=most(|it| *it.log_heights.end())).filter(is_planned);
        let weakest = tallest.map(term_at).min_by(|a, b| a.bits.total_cmp(&b.bits));
        weakest.expect("the plan has been checked")
    }
}
