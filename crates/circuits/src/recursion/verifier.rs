//! Plonky3's `verify_batch`, in gates, with the key as constants.

use p3_air::symbolic::SymbolicExpressionExt;
use p3_field::{Algebra, ExtensionField};
use p3_fri::PcsShape;
use p3_lookup::Kind;
use seastack_prover::erased::digest_values;

use super::constraints::{self, Evaluations};
use super::fri::{self, Matrix, Round};
use super::transcript::Transcript;
use super::{Proof, VerifyingKey, item};
use crate::ProofField;
use crate::gates::{Builder, Value};

/// Whatever the proof lacks is read as zero, so the gates are the same with any proof or none.
/// `public` has each table's public values, one after another.
pub(crate) fn verify<F: ProofField, E: ExtensionField<F>>(
    builder: &mut Builder<F, E>,
    key: &VerifyingKey<F, E>,
    public: &[Value<F>],
    proof: Option<&Proof<F, E>>,
) -> Transcript<F>
where
    SymbolicExpressionExt<F, E>: Algebra<E>,
{
    let (parameters, tables) = (key.parameters(), key.tables());
    let commitments = proof.map(|proof| &proof.commitments);
    let mut transcript = Transcript::new(builder);
    let shape = key.batch_shape();
    let known_root =
        key.known_root().map(|root| root.into_iter().map(Value::constant).collect::<Vec<_>>());
    transcript.observe_constants(builder, key.config().opening());
    transcript.separate(builder, &shape.domain_separator::<F, E>());
    for table in tables {
        transcript.observe_constants(
            builder,
            E::from_usize(table.log_height).as_basis_coefficients_slice(),
        );
    }
    let main_root = commitments.map(|it| digest_values(&it.main));
    let main_root = transcript.receive_digest(builder, main_root.unwrap_or_default());
    transcript.observe(builder, public);
    known_root.iter().for_each(|root| transcript.observe_digest(builder, root));

    let mut rest = public;
    let each = shape.public_value_counts.iter().filter_map(|&count| rest.split_off(..count));
    let mut at: Vec<_> = each.map(Evaluations::new).collect();
    let lookup_root = (shape.num_lookup_instances > 0).then(|| {
        let witness = proof.and_then(|it| it.lookup_pow_witness).unwrap_or_default();
        transcript.check_witness(builder, parameters.lookup_grinding, witness);
        let challenges = [(); 2].map(|()| transcript.sample(builder));
        deal_lookup_challenges(builder, key, challenges, &mut at);
        let root = commitments.and_then(|it| it.permutation.as_ref()).map(digest_values);
        let root = transcript.receive_digest(builder, root.unwrap_or_default());
        for (i, at) in at.iter_mut().enumerate().filter(|(i, _)| !tables[*i].lookups.is_empty()) {
            let total = proof.and_then(|it| Some(it.lookup_terminals.get(i)?.as_ref()?.0));
            at.total = transcript.receive(builder, total.unwrap_or_default());
        }
        let sum = builder.sum(at.iter().map(|at| at.total));
        builder.assert_eq(sum, Value::ZERO);
        root
    });
    let alpha = transcript.sample(builder);
    let quotient_root = commitments.map(|it| digest_values(&it.quotient_chunks));
    let quotient_root = transcript.receive_digest(builder, quotient_root.unwrap_or_default());
    let witness = proof.map_or(F::ZERO, |it| it.ood_pow_witness);
    transcript.check_witness(builder, parameters.point_grinding, witness);
    let zeta = transcript.sample(builder);

    let claims = receive_claims(builder, &mut transcript, key, proof);
    let mut rounds = Vec::new();
    let roots = [Some(main_root), Some(quotient_root), known_root, lookup_root];
    for (round, (root, claims)) in roots.into_iter().zip(claims).enumerate() {
        let mut matrices = Vec::new();
        for (table, claimed) in claims {
            at[table].opened[round].extend(claimed.clone());
            matrices.push(Matrix { log_height: tables[table].log_height, claimed });
        }
        rounds.extend(root.map(|root| Round { root, matrices }));
    }
    fri::verify(builder, &mut transcript, parameters, (&rounds, zeta), proof);
    for (table, at) in tables.iter().zip(&at) {
        constraints::check(builder, table, at, zeta, alpha);
    }
    transcript
}

/// Each bus has its own constant term, above the powers of beta that its messages take.
fn deal_lookup_challenges<F: ProofField, E: ExtensionField<F>>(
    builder: &mut Builder<F, E>,
    key: &VerifyingKey<F, E>,
    [alpha, beta]: [Value<F>; 2],
    tables: &mut [Evaluations<F>],
) {
    let lookups = key.tables().iter().map(|table| &table.lookups);
    let messages = lookups.clone().flat_map(|lookups| lookups.iter()).flat_map(|it| &it.elements);
    let step = builder.power(beta, messages.map(Vec::len).fold(1, usize::max));
    let mut buses: Vec<(&Kind, Value<F>)> = Vec::new();
    for (table, lookups) in tables.iter_mut().zip(lookups) {
        for kind in lookups.iter().map(|lookup| &lookup.kind) {
            let shared = buses.iter().find(|bus| bus.0 == kind && *kind != Kind::Local).copied();
            let (_, term) = shared.unwrap_or_else(|| {
                buses.push((kind, builder.add(alpha, step * F::from_usize(buses.len() + 1))));
                buses[buses.len() - 1]
            });
            table.challenges.extend([term, beta]);
        }
    }
}

/// A table, and one of its matrices' rows at each point.
type Claim<T> = (usize, Vec<Vec<T>>);

/// The claims about the main, quotient, preprocessed and lookup commitments.
fn receive_claims<F: ProofField, E: ExtensionField<F>>(
    builder: &mut Builder<F, E>,
    transcript: &mut Transcript<F>,
    key: &VerifyingKey<F, E>,
    proof: Option<&Proof<F, E>>,
) -> [Vec<Claim<Value<F>>>; 4] {
    let mut rounds: [Vec<Claim<E>>; 4] = Default::default();
    for (i, table) in key.tables().iter().enumerate() {
        let (shape, size) = (&table.program.shape, table.size(E::DIMENSION));
        let opened = proof.and_then(|proof| proof.opened_values.instances.get(i));
        let base = opened.map(|opened| &opened.base_opened_values);
        let known = base.and_then(|base| base.preprocessed.as_ref());
        let mut claim = |round: usize, width, has_next, rows: [Option<&Vec<E>>; 2]| {
            let rows = rows.into_iter().take(1 + usize::from(has_next));
            let rows = rows.map(|row| (0..width).map(|column| item(row, column)).collect());
            rounds[round].extend((width > 0).then(|| (i, rows.collect())));
        };
        claim(
            0,
            size.main,
            shape.has_next,
            [base.map(|it| &it.trace_local), base.and_then(|it| it.trace_next.as_ref())],
        );
        for chunk in 0..1 << table.log_chunks {
            claim(
                1,
                E::DIMENSION,
                false,
                [base.and_then(|it| it.quotient_chunks.get(chunk)), None],
            );
        }
        claim(
            2,
            size.known,
            shape.has_known_next,
            [known.map(|it| &it.local), known.and_then(|it| it.next.as_ref())],
        );
        claim(
            3,
            size.lookup,
            true,
            [opened.map(|it| &it.permutation_local), opened.map(|it| &it.permutation_next)],
        );
    }

    let widths = |round: &Vec<Claim<E>>| {
        round.iter().map(|(_, rows)| rows.iter().map(Vec::len).collect()).collect()
    };
    let shape = PcsShape {
        claimed_evaluation_counts: rounds.iter().filter(|it| !it.is_empty()).map(widths).collect(),
        batch_pow_bits: key.parameters().batch_grinding,
    };
    transcript.separate(builder, &shape.domain_separator::<F, E>());
    let mut receive =
        |row: Vec<E>| row.into_iter().map(|it| transcript.receive(builder, it)).collect();
    rounds.map(|round| {
        let claims = round.into_iter();
        claims.map(|(table, rows)| (table, rows.into_iter().map(&mut receive).collect())).collect()
    })
}
