//! A prover for Plonky3's batch STARK. Its proofs are those of `prove_batch`, byte for byte, and
//! Plonky3's own verifier checks them. It takes a vector of rows at a time in every stage, lookups too.

mod blowup;
mod butterflies;
mod fraction;
mod frame;
mod lanes;
mod lookups;
mod opening;
mod quotient;
#[cfg(test)]
mod tests;

use p3_air::symbolic::ConstraintLayout;
use p3_air::{Air, BaseAir};
use p3_batch_stark::folder::ProverConstraintFolderWithLookups;
use p3_batch_stark::proof::OpenedValuesWithLookups;
use p3_batch_stark::{
    BatchCommitments, BatchOpenedValues, BatchProverTranscript, BatchShape, Commitment,
    OpenedValues, ProverData, StarkGenericConfig,
};
use p3_commit::{Mmcs as _, OpeningRequest, Pcs, PolynomialSpace, UnivariateStarkPcs};
use p3_field::ExtensionField;
use p3_lookup::{LogUpGadget, LookupTerminal};
use p3_matrix::dense::RowMajorMatrix;
use p3_uni_stark::PreprocessedOpenedValues;
use seastack::Result;

pub(crate) use self::lanes::scatter;

use self::blowup::blow_up;
use self::fraction::Fraction;
use self::frame::Frame;
use self::lookups::Columns;
use self::quotient::Quotient;
use crate::ProofField;
use crate::recursion::Proof;
use crate::system::Config;
use crate::system::erased::{Challenger, Mmcs};

pub(crate) type Folder<'a, F, E> = ProverConstraintFolderWithLookups<'a, Config<F, E>>;
type Tree<F> = <Mmcs<F> as p3_commit::Mmcs<F>>::ProverData<RowMajorMatrix<F>>;
type Constrain<'a, F, E> = dyn Fn(&mut Folder<'_, F, E>) + Sync + 'a;

/// An AIR and its trace. The AIR's type is erased, so that the prover is compiled once for all.
pub(crate) struct Table<'a, F: ProofField, E: ExtensionField<F>> {
    air: &'a dyn BaseAir<F>,
    constrain: Box<Constrain<'a, F, E>>,
    /// Of the AIR's own constraints.
    layout: &'a ConstraintLayout,
    trace: &'a RowMajorMatrix<F>,
    public: &'a [F],
    log_height: usize,
    log_chunks: usize,
    has_next: bool,
    has_known_next: bool,
}

impl<'a, F: ProofField, E: ExtensionField<F>> Table<'a, F, E> {
    pub fn new<A>(
        air: &'a A,
        trace: &'a RowMajorMatrix<F>,
        public: &'a [F],
        layout: &'a ConstraintLayout,
        log_chunks: usize,
    ) -> Self
    where
        A: for<'b> Air<Folder<'b, F, E>>,
    {
        Self {
            air,
            constrain: Box::new(|folder| air.eval(folder)),
            layout,
            trace,
            public,
            log_height: (trace.values.len() / trace.width).ilog2() as usize,
            log_chunks,
            has_next: !air.main_next_row_columns().is_empty(),
            has_known_next: !air.preprocessed_next_row_columns().is_empty(),
        }
    }

    /// The point, and if wanted that of the row after it.
    fn points(&self, point: E, has_next: bool) -> Vec<E> {
        let next = has_next.then(|| point * F::two_adic_generator(self.log_height));
        [point].into_iter().chain(next).collect()
    }
}

/// The tables must be those of the key, whose blow-up must suit their degrees.
pub(crate) fn prove<F: ProofField, E: ExtensionField<F>>(
    config: &Config<F, E>,
    key: &ProverData<Config<F, E>>,
    tables: &[Table<'_, F, E>],
) -> Result<Proof<F, E>> {
    let (mmcs, log_blowup) = (config.mmcs(), config.fri().log_blowup);
    let (all_lookups, known_tree) =
        (&key.common.lookups, &key.prover_only.preprocessed_prover_data);
    let degree_bits: Vec<_> = tables.iter().map(|table| table.log_height).collect();
    let mut challenger = config.initialise_challenger();
    let shape = shape(config, key, tables);
    let mut transcript =
        BatchProverTranscript::<_, F, E, Commitment<Config<F, E>>>::new(&mut challenger, shape);
    transcript.instance_bindings(&degree_bits);

    let (main, main_tree) =
        mmcs.commit(tables.iter().map(|table| blow_up(table.trace, log_blowup)).collect());
    transcript.main_phase(main.clone(), &tables.iter().map(|it| it.public).collect::<Vec<_>>());
    transcript.preprocessed_phase(key.common.preprocessed.as_ref().map(|it| it.commitment.clone()));

    let (challenges, lookup_pow_witness) = transcript.lookup_phase(all_lookups, &LogUpGadget);
    let (mut programs, mut matrices, mut totals) = (Vec::new(), Vec::new(), Vec::new());
    for ((table, lookups), challenges) in tables.iter().zip(all_lookups).zip(&challenges) {
        let mut frame = Frame::new(table.air, table.public);
        let fractions = Fraction::compile(&mut frame, lookups, challenges);
        totals.push((!fractions.is_empty()).then(|| {
            let (known, periodic) = (table.air.preprocessed_trace(), &table.air.periodic_columns());
            let columns = Columns { main: table.trace, known, periodic };
            let (trace, total) = lookups::trace(&columns, &frame, &fractions, log_blowup);
            matrices.push(trace);
            total
        }));
        programs.push((frame, fractions));
    }
    let (permutation, lookup_tree) = (!matrices.is_empty()).then(|| mmcs.commit(matrices)).unzip();
    let terminals: Vec<E> = totals.iter().flatten().copied().collect();
    let challenge = transcript.permutation_phase(permutation.clone(), &terminals);

    let points = blowup::points(1 << (degree_bits.iter().max().unwrap_or(&0) + log_blowup));
    let [mut mains, mut knowns, mut lookups] =
        [Some(&main_tree), known_tree.as_ref(), lookup_tree.as_ref()]
            .map(|tree| tree.into_iter().flat_map(|tree| mmcs.get_matrices(tree)));
    let mut chunks = Vec::new();
    for ((table, (frame, fractions)), total) in tables.iter().zip(&programs).zip(&totals) {
        let quotient = Quotient {
            main: mains.next().expect("each table has its matrix"),
            known: (!frame.known.is_empty()).then(|| knowns.next()).flatten(),
            lookups: total.and_then(|total| Some((lookups.next()?, total))),
            periodic: periodic_columns(config, table),
            frame,
            fractions,
            points: &points,
        };
        chunks.extend(quotient.chunks(table, challenge, log_blowup));
    }
    let chunk_count = chunks.len();
    let (quotient_chunks, quotient_tree) = mmcs.commit(chunks);
    transcript.quotient_phase(quotient_chunks.clone(), None);

    let (point, ood_pow_witness) = transcript.ood_phase();
    let with_known = tables.iter().filter(|table| table.air.preprocessed_width() > 0);
    let with_lookups = tables.iter().zip(&totals).filter(|(_, total)| total.is_some());
    let requests = [
        (Some(&main_tree), tables.iter().map(|it| it.points(point, it.has_next)).collect()),
        (Some(&quotient_tree), vec![vec![point]; chunk_count]),
        (known_tree.as_ref(), with_known.map(|it| it.points(point, it.has_known_next)).collect()),
        (lookup_tree.as_ref(), with_lookups.map(|(it, _)| it.points(point, true)).collect()),
    ];
    let requests: Vec<_> = (requests.into_iter())
        .filter_map(|(tree, points)| Some(OpeningRequest { prover_data: tree?, points }))
        .collect();
    let opened =
        transcript.delegate(|challenger| opening::open(config, &requests, &points, challenger));
    let (values, opening_proof) = opened.inspect_err(|_| transcript.abort())?;
    transcript.finish();

    Ok(Proof {
        commitments: BatchCommitments { main, permutation, quotient_chunks, random: None },
        opened_values: by_table(values, tables, &totals),
        opening_proof,
        lookup_terminals: totals.into_iter().map(|total| total.map(LookupTerminal)).collect(),
        degree_bits,
        lookup_pow_witness,
        ood_pow_witness,
    })
}

fn shape<F: ProofField, E: ExtensionField<F>>(
    config: &Config<F, E>,
    key: &ProverData<Config<F, E>>,
    tables: &[Table<'_, F, E>],
) -> BatchShape {
    BatchShape {
        trace_widths: tables.iter().map(|table| table.trace.width).collect(),
        public_value_counts: tables.iter().map(|table| table.public.len()).collect(),
        preprocessed_widths: tables.iter().map(|table| table.air.preprocessed_width()).collect(),
        has_preprocessed_commitment: key.common.preprocessed.is_some(),
        num_lookup_instances: key.common.lookups.iter().filter(|it| !it.is_empty()).count(),
        lookup_pow_bits: config.lookup_proof_of_work_bits(),
        has_randomization_commitment: false,
        ood_pow_bits: config.ood_proof_of_work_bits(),
    }
}

fn periodic_columns<F: ProofField, E: ExtensionField<F>>(
    config: &Config<F, E>,
    table: &Table<'_, F, E>,
) -> p3_commit::PeriodicLdeTable<F> {
    let pcs = config.pcs();
    let rows = Pcs::<E, Challenger<F>>::natural_domain_for_degree(pcs, 1 << table.log_height);
    let wider = rows.create_disjoint_domain(rows.size() << table.log_chunks);
    let columns = table.air.periodic_columns();
    UnivariateStarkPcs::<E, Challenger<F>>::build_periodic_lde_table(pcs, &columns, rows, wider)
}

/// The values come by tree, then by matrix, then by point.
fn by_table<F: ProofField, E: ExtensionField<F>>(
    values: p3_commit::OpenedValues<E>,
    tables: &[Table<'_, F, E>],
    totals: &[Option<E>],
) -> BatchOpenedValues<E> {
    let has_known = |table: &Table<'_, F, E>| table.air.preprocessed_width() > 0;
    let mut trees = values.into_iter();
    let [mut main, mut chunks, mut known, mut lookups] =
        [true, true, tables.iter().any(has_known), true]
            .map(|exists| exists.then(|| trees.next()).flatten().unwrap_or_default().into_iter());
    let rows = |matrix: Option<Vec<Vec<E>>>| {
        let mut rows = matrix.unwrap_or_default().into_iter();
        (rows.next().unwrap_or_default(), rows.next())
    };
    let table = |(table, total): (&Table<'_, F, E>, &Option<E>)| {
        let (trace_local, trace_next) = rows(main.next());
        let known = has_known(table).then(|| rows(known.next()));
        let (permutation_local, next) = rows(total.and_then(|_| lookups.next()));
        let base_opened_values = OpenedValues {
            trace_local,
            trace_next,
            preprocessed: known.map(|(local, next)| PreprocessedOpenedValues { local, next }),
            quotient_chunks: (0..1 << table.log_chunks).map(|_| rows(chunks.next()).0).collect(),
            random: None,
        };
        let permutation_next = next.unwrap_or_default();
        OpenedValuesWithLookups { base_opened_values, permutation_local, permutation_next }
    };
    BatchOpenedValues { instances: tables.iter().zip(totals).map(table).collect() }
}
