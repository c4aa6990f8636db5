//! The verifier, which reads as the protocol. `docs/binary.md` says why it is sound.

use seastack_core::binary::{Gf128, Kernels, Line, symbol_basis};
use seastack_core::{Backend, Blake3};

use crate::error::{ensure, error};
use crate::merkle;
use crate::plan::{Parameters, Shape};
use crate::protocol::{Challenges, ColumnFold, Mixture, SYMBOL_BITS, Setting, query_factors};
use crate::table::{InstanceWeights, Table, variables};
use crate::transcript::{Reader, element};
use crate::{Claim, DEFAULT_SECURITY, Digest, Hash, Result};

/// What a verifier demands of a proof. It needs no key, and works on one thread.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Verifier {
    security: usize,
    context: Digest,
    kernels: Kernels,
}

impl Default for Verifier {
    fn default() -> Self {
        Self::new()
    }
}

impl Verifier {
    /// With [`DEFAULT_SECURITY`], and an empty context.
    pub fn new() -> Self {
        Self {
            security: DEFAULT_SECURITY,
            context: Blake3::PLAIN.hash(&[]),
            kernels: Kernels::best(),
        }
    }

    /// Refuses a proof with fewer proven bits.
    pub fn security(self, security: usize) -> Self {
        Self { security, ..self }
    }

    /// Refuses a proof that was made with another [context](crate::Prover::context).
    pub fn context(self, context: &[u8]) -> Self {
        Self { context: Blake3::PLAIN.hash(context), ..self }
    }

    /// As [`Prover::backend`](crate::Prover::backend).
    pub fn backend(self, backend: Backend) -> Self {
        Self { kernels: Kernels::of(backend), ..self }
    }

    /// Verifies a proof, and returns the bits of security that its parameters prove.
    pub fn check(&self, hash: Hash, claim: Claim<'_>, mut proof: &[u8]) -> Result<usize> {
        let parameters = Parameters::read(&mut proof)?;
        let circuit = &hash.circuit(claim.step());
        let size = claim.size(circuit)?;
        let shape = Shape::new(size, &parameters.levels);
        let shape =
            shape.ok_or_else(|| error!(InvalidProof, "its levels do not fit this claim"))?;
        let (bits, least) = (parameters.proven_bits(size, &shape), self.security);
        ensure!(
            bits >= least,
            InvalidProof,
            "it has {bits} proven bits of security, fewer than {least}"
        );

        let Self { kernels, context, .. } = *self;
        let setting = Setting { kernels, context, circuit, claim, parameters, shape };
        verify(&setting, Reader { transcript: setting.transcript(), rest: proof })?;
        Ok(bits)
    }
}

pub(crate) fn verify(setting: &Setting<'_>, mut reader: Reader<'_>) -> Result<()> {
    let root = reader.read_bytes(32)?;
    reader.check_work(setting.parameters.grinding)?;
    let challenges = setting.draw_challenges(&mut reader.transcript);
    let reduced = reduce(setting, &challenges, &mut reader)?;
    open(setting, root, reduced, &mut reader)?;
    let extra = reader.rest.len();
    ensure!(extra == 0, InvalidProof, "{extra} bytes follow the end of the proof");
    Ok(())
}

/// One claim on the committed bits: `value` is their sum, with a weight for each wire times one for each instance.
struct Reduced {
    wires: Table,
    /// The instances' weights are those that evaluate at this point.
    point: Vec<Gf128>,
    value: Gf128,
}

/// Turns every gate and every link into one claim.
fn reduce(
    setting: &Setting<'_>,
    challenges: &Challenges,
    reader: &mut Reader<'_>,
) -> Result<Reduced> {
    let Setting { kernels, circuit, claim, ref shape, .. } = *setting;

    // The zerocheck. The weighted sum of the gates' products, as wires, must be that of their factors multiplied.
    let products = reader.read(1)?[0];
    let mut sum = products;
    let mut rounds = |weights: &[Gf128]| -> Result<Vec<_>> {
        weights.iter().map(|&weight| reader.round(&mut sum, weight, 0)).collect()
    };
    let (gate_point, instance_point) = (rounds(&challenges.gates)?, rounds(&challenges.instances)?);
    let factors = reader.read(2)?;
    ensure!(sum == factors[0] * factors[1], InvalidProof, "the zerocheck fails");

    // The merge. The two factors, the products and the links are each a weighted sum over the instances, of a linear
    // function of one instance's wires. One sumcheck takes them all to one point.
    let merge = reader.transcript.challenge();
    let sums = [factors[0], factors[1], products, claim.total(kernels, circuit, challenges.link)];
    let mut sum = evaluate(&sums, merge);
    let point = (0..shape.instance_variables).map(|_| reader.round(&mut sum, Gf128::ONE, 0));
    let point = point.collect::<Result<Vec<_>>>()?;
    let weights = setting.merged_weights(challenges, instance_point, merge);
    let values = reader.read(weights.len())?;
    let terms = weights
        .iter()
        .zip(&values)
        .map(|((it, scale), &value)| it.at(&point, shape.count) * *scale * value);
    ensure!(sum == terms.sum(), InvalidProof, "the merge fails");

    // The constant 1 is no wire, so no witness can make it 0. Its share is computed here.
    let last = reader.transcript.challenge();
    let mixture = Mixture::new(&gate_point, merge, last, circuit.ports.len());
    let (wires, constant) = setting.wire_weights(challenges, &mixture);
    let active = InstanceWeights::Tensor(vec![Gf128::ONE; point.len()]).at(&point, shape.count);
    Ok(Reduced { wires, point, value: evaluate(&values, last) + constant * active })
}

/// Checks the claim against the commitment.
fn open(setting: &Setting<'_>, root: &[u8], claim: Reduced, reader: &mut Reader<'_>) -> Result<()> {
    let Setting { kernels, ref parameters, ref shape, .. } = *setting;
    let [symbol_point, column_point, step_point] = shape.split(&claim.point);

    // The switch, from bits to symbols. Squaring fixes every bit, so the sums for each bit of a symbol give the
    // symbols' sum under each conjugate of the weights. Those 32 sums in turn fix the bits' sums.
    let mut by_bit = Table::new(kernels, &reader.read(SYMBOL_BITS)?);
    ensure!(
        by_bit.clone().folded(&symbol_point)[0] == claim.value,
        InvalidProof,
        "the switch fails"
    );
    let (switch, basis) = (reader.transcript.challenge(), Table::new(kernels, symbol_basis()));
    let mut sum = Gf128::ZERO;
    for scale in switch.powers().take(SYMBOL_BITS) {
        sum += scale * by_bit.dot(&basis);
        by_bit.square();
    }

    // Each level folds its columns, and commits to the result or else sends it. Queries then tie the two together.
    // Like a sample, each is a sum of that result under a tensor, and joins the sumcheck.
    let (mut root, mut folds, mut last) = (root, Vec::new(), Table::zeros(kernels, 0));
    let mut tensors: Vec<Tensor> = Vec::new();
    for (index, level) in parameters.levels.iter().enumerate() {
        for _ in 0..level.fold {
            folds.push(reader.round(&mut sum, Gf128::ONE, level.fold_grinding)?);
        }
        let (rows, mut claims, mut next_root) = (shape.rows[index], Vec::new(), root);
        if let Some(next) = parameters.levels.get(index + 1) {
            next_root = reader.read_bytes(32)?;
            let points: Vec<_> =
                (0..next.samples).map(|_| reader.transcript.challenges(variables(rows))).collect();
            claims.extend(points.into_iter().zip(reader.read(next.samples)?));
        } else {
            last = Table::new(kernels, &reader.read(rows)?);
        }

        reader.check_work(level.query_grinding)?;
        let height = rows << level.log_blowup;
        let queries = reader.transcript.queries(level.queries, height);
        let leaf_len = if index == 0 { 64 * shape.leaf_lines() } else { 16 << level.fold };
        let leaves =
            merkle::read_leaves(kernels.backend(), root, (height, leaf_len), &queries, reader)?;
        let own = &folds[folds.len() - level.fold..];
        let values = if index == 0 {
            fold_first_leaves(setting, leaves, own)
        } else {
            Table::new(kernels, &leaves.chunks(16).map(element).collect::<Vec<_>>()).folded(own)
        };
        claims.extend(
            queries.iter().map(|&leaf| query_factors(leaf, rows)).zip(values.iter().copied()),
        );

        for ((factors, value), scale) in
            claims.into_iter().zip(reader.transcript.challenge().powers().skip(1))
        {
            sum += scale * value;
            tensors.push(Tensor { scale, factors, first_fold: folds.len() });
        }
        root = next_root;
    }

    // The sum is now over the last polynomial, whose weights are all the earlier ones, folded.
    let point = [column_point, step_point].concat();
    let (own, wire_folds) = folds.split_at(point.len());
    let mut weights =
        claim.wires.mapped(&setting.switch_map(switch, &point, own)).folded(wire_folds);
    for Tensor { scale, factors, first_fold } in tensors {
        let (folded, rest) = factors.split_at(folds.len() - first_fold);
        let at_folds =
            folded.iter().zip(&folds[first_fold..]).map(|(&it, &at)| Gf128::ONE + at + at * it);
        weights =
            weights.plus(Table::tensor(kernels, scale * at_folds.product(), rest, last.len()));
    }
    ensure!(sum == weights.dot(&last), InvalidProof, "the opening fails");
    Ok(())
}

/// Weights that joined the sum after so many folds.
struct Tensor {
    scale: Gf128,
    factors: Vec<Gf128>,
    first_fold: usize,
}

fn fold_first_leaves(setting: &Setting<'_>, leaves: &[u8], point: &[Gf128]) -> Table {
    let (lines, width) = (leaves.as_chunks::<64>().0, setting.shape.leaf_lines());
    let fold = ColumnFold::new(setting.kernels, &setting.shape, point);
    let mut sums = fold.start(lines.len() / width);
    for place in 0..width {
        let mut column = fold.start(lines.len() / width);
        let slots = Line::bytes_mut(column.lines_mut()).as_chunks_mut().0;
        slots
            .iter_mut()
            .zip(lines[place..].iter().step_by(width))
            .for_each(|(slot, line)| *slot = *line);
        fold.add(place, column.lines(), sums.lines_mut());
    }
    fold.finish(sums)
}

fn evaluate(coefficients: &[Gf128], at: Gf128) -> Gf128 {
    coefficients.iter().rfold(Gf128::ZERO, |sum, &coefficient| sum * at + coefficient)
}
