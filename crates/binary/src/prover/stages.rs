//! The prover's side of the protocol, in the order of the [verifier](crate::verifier)'s.

use std::borrow::Cow;
use std::iter;

use rayon::prelude::*;
use seastack_core::binary::{Code, Gf128};
use tracing::info_span;

use super::commit::Commitment;
use super::opening::{self, Reduced};
use super::pages::Pages;
use super::strips::Strips;
use super::sumcheck;
use super::witness::Witness;
use super::zerocheck::{self, Folded};
use crate::Result;
use crate::protocol::{Challenges, Mixture, Setting};
use crate::table::Table;
use crate::transcript::Writer;

pub(crate) fn prove(setting: &Setting<'_>, witness: &Witness<'_>) -> Result<Vec<u8>> {
    let code = &Code::new(setting.kernels);
    let mut strips = Strips::new(code, setting, witness)?;
    // Fresh memory is dear, so the stages take turns with one stretch of it.
    let workspace =
        &mut Pages::zeros(strips.workspace_len().max(zerocheck::workspace_len(setting)))?;
    let (tree, transcript) = info_span!("commit")
        .in_scope(|| rayon::join(|| strips.commit(workspace), || setting.transcript()));
    let writer = &mut Writer { transcript, proof: setting.parameters.to_bytes() };
    writer.send_bytes(tree.root());
    writer.grind(setting.parameters.grinding);
    let challenges = &setting.draw_challenges(&mut writer.transcript);

    let folded = info_span!("zerocheck")
        .in_scope(|| zerocheck::prove(setting, witness, challenges, workspace, writer));
    let reduced = info_span!("merge").in_scope(|| reduce(setting, challenges, folded, writer));
    let commitment = Commitment::First(tree, strips, workspace);
    info_span!("opening")
        .in_scope(|| opening::prove(setting, witness, (code, commitment), reduced, writer))?;
    Ok(std::mem::take(&mut writer.proof))
}

/// The rest of the zerocheck, and the merge. Their tables have only an element for each instance.
fn reduce(
    setting: &Setting<'_>,
    challenges: &Challenges,
    folded: Folded,
    writer: &mut Writer,
) -> Reduced {
    let Folded { gate_point, factors, linear } = folded;
    let Setting { kernels, ref shape, .. } = *setting;
    let (instance_point, values) =
        sumcheck::prove_weighted(&factors, &challenges.instances, writer);
    writer.send(&values);

    let (merge, [mut both, second]) = (writer.transcript.challenge(), factors);
    both.add_scaled(&second, merge);
    let tables: Vec<_> = iter::once(both).chain(linear).collect();
    let weights = setting.merged_weights(challenges, instance_point, merge);
    let pairs = weights.par_iter().zip(&tables);
    let mut pairs: Vec<_> = pairs
        .map(|((it, scale), table)| {
            [Cow::Borrowed(table), Cow::Owned(it.table(kernels, *scale, shape.count))]
        })
        .collect();
    let point = sumcheck::prove(&mut pairs, (shape.instance_variables, 0), writer);
    writer.send(&pairs.iter().map(|[table, _]| table[0]).collect::<Vec<_>>());

    let (last, ports) = (writer.transcript.challenge(), setting.circuit.ports.len());
    let ((wires, constant), mut sums) = rayon::join(
        || setting.wire_weights(challenges, &Mixture::new(&gate_point, merge, last, ports)),
        || mix(tables, last),
    );
    sums.iter_mut().for_each(|sum| *sum += constant);
    Reduced { wires, sums, point }
}

/// The sum of the tables, under the powers of `at`.
fn mix(mut tables: Vec<Table>, at: Gf128) -> Table {
    let mut sum = tables.remove(0);
    tables.iter().zip(at.powers().skip(1)).for_each(|(table, scale)| sum.add_scaled(table, scale));
    sum
}
