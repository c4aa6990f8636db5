//! What prover and verifier both compute. [`verifier`](crate::verifier) reads as the protocol.

use seastack_core::binary::{self, Gf128, Kernels, Line, Weights, symbol_basis};

use crate::circuit::{CHUNK, Circuit, Seeds, by_gate_bit};
use crate::plan::{Parameters, Shape};
use crate::table::{InstanceWeights, Table, variables};
use crate::transcript::Transcript;
use crate::{Claim, Digest};

/// The bits of a symbol, and so the conjugates that fix it.
pub(crate) const SYMBOL_BITS: usize = 32;

/// All that is fixed before the first message.
pub(crate) struct Setting<'a> {
    pub kernels: Kernels,
    pub context: Digest,
    pub circuit: &'a Circuit,
    pub claim: Claim<'a>,
    pub parameters: Parameters,
    pub shape: Shape,
}

/// The challenges that follow the commitment.
pub(crate) struct Challenges {
    /// Its powers weigh the links.
    pub link: Gf128,
    /// The factors of a gate's weight, in the order of the rounds.
    pub gates: Vec<Gf128>,
    /// The factors of an instance's weight.
    pub instances: Vec<Gf128>,
}

/// A linear function of one instance's wires: the weight of its first factors at `gate_point`, of its second ones, of
/// its weighted products, and of each port.
pub(crate) struct Mixture<'a> {
    pub gate_point: &'a [Gf128],
    pub weights: Vec<Gf128>,
}

impl<'a> Mixture<'a> {
    /// The powers of `last` mix the merge's tables, in the first of which `merge` has mixed the two factors.
    pub fn new(gate_point: &'a [Gf128], merge: Gf128, last: Gf128, ports: usize) -> Self {
        let weights = [Gf128::ONE, merge].into_iter().chain(last.powers().skip(1).take(1 + ports));
        Self { gate_point, weights: weights.collect() }
    }
}

impl Setting<'_> {
    pub fn transcript(&self) -> Transcript {
        let mut transcript = Transcript::new(self.kernels.backend());
        for part in [&self.context[..], &self.parameters.to_bytes(), &self.circuit.digest] {
            transcript.absorb(part);
        }
        self.claim.absorb(&mut transcript);
        transcript
    }

    /// The 128 instances of a lane need no challenge: with the weights `x^0` to `x^127`, their bits are an element that
    /// is zero only if all of them are.
    pub fn draw_challenges(&self, transcript: &mut Transcript) -> Challenges {
        let (link, gates) =
            (transcript.challenge(), transcript.challenges(self.circuit.gate_variables()));
        let mut instances = transcript.challenges(self.shape.instance_variables - 7);
        instances.splice(2..2, Gf128::new(2).squares().take(7));
        Challenges { link, gates, instances }
    }

    /// The weights of the merge's tables in each instance, and the factor on each.
    pub fn merged_weights(
        &self,
        challenges: &Challenges,
        instance_point: Vec<Gf128>,
        merge: Gf128,
    ) -> Vec<(InstanceWeights, Gf128)> {
        let (square, links) =
            (merge * merge, self.claim.link_weights(self.kernels, self.circuit, challenges.link));
        let zerocheck = [
            (InstanceWeights::Eq(instance_point), Gf128::ONE),
            (InstanceWeights::Tensor(challenges.instances.clone()), square),
        ];
        zerocheck.into_iter().chain(links.into_iter().map(|it| (it, square * merge))).collect()
    }

    /// The mixture as a weight for each wire, and a constant term.
    pub fn wire_weights(&self, challenges: &Challenges, mixture: &Mixture<'_>) -> (Table, Gf128) {
        let Self { kernels, circuit, .. } = *self;
        let (gates, point) = (CHUNK * circuit.chunks.len(), by_gate_bit(mixture.gate_point));
        let [a, b] =
            [0, 1].map(|factor| Table::eq(kernels, mixture.weights[factor], &point, gates));
        let products =
            Table::tensor(kernels, mixture.weights[2], &by_gate_bit(&challenges.gates), gates);
        let port = |(port, &scale): (usize, &Gf128)| {
            circuit.port_weights(port, challenges.link).into_iter().map(|it| it * scale).collect()
        };
        let ports: Vec<_> = mixture.weights[3..].iter().enumerate().map(port).collect();
        let mut wires = Table::zeros(kernels, self.shape.wires);
        let constant = circuit
            .adjoint(&Seeds { a: &a, b: &b, products: &products, ports: &ports }, &mut wires);
        (wires, constant)
    }

    /// The linear map `x -> sum of g_j x^(2^j)`, as the images of the powers of `x`. The factor `g_j` is `switch^j` times
    /// the weight of `folds` under the `j`-th conjugate of `point`.
    pub fn switch_map(&self, switch: Gf128, point: &[Gf128], folds: &[Gf128]) -> Table {
        let powers: Vec<_> = (0..128).map(|bit| Gf128::new(1 << bit)).collect();
        let (mut powers, mut point) =
            (Table::new(self.kernels, &powers), Table::new(self.kernels, point));
        let mut images = Table::zeros(self.kernels, 128);
        for scale in switch.powers().take(SYMBOL_BITS) {
            let weight: Gf128 =
                point.iter().zip(folds).map(|(&x, &y)| Gf128::ONE + x + y).product();
            images.add_scaled(&powers, scale * weight);
            powers.square();
            point.square();
        }
        images
    }
}

/// Folds the columns of first leaves, straight from the bits of their symbols.
pub(crate) struct ColumnFold<'a> {
    kernels: Kernels,
    lane_point: &'a [Gf128],
    /// For each line of a leaf, the weights of a lane's bits.
    lines: Vec<Weights>,
}

impl<'a> ColumnFold<'a> {
    pub fn new(kernels: Kernels, shape: &Shape, point: &'a [Gf128]) -> Self {
        let (lane_point, rest) = point.split_at(2);
        let bytes = Table::eq(kernels, Gf128::ONE, rest, 16 * shape.groups);
        let line = |line: usize| {
            let (plane, group) = (line % 4, line / 4);
            let weight =
                |bit: usize| bytes[16 * group + bit / 8] * symbol_basis()[8 * plane + bit % 8];
            Weights::new(kernels, &(0..128).map(weight).collect::<Vec<_>>())
        };
        Self { kernels, lane_point, lines: (0..shape.leaf_lines()).map(line).collect() }
    }

    /// Sums for so many leaves, with a line for each.
    pub fn start(&self, leaves: usize) -> Table {
        Table::zeros(self.kernels, 4 * leaves)
    }

    /// Adds the line in this place of some leaves.
    pub fn add(&self, place: usize, lines: &[Line], sums: &mut [Line]) {
        self.lines[place].add_mapped(lines, sums);
    }

    pub fn finish(&self, sums: Table) -> Table {
        sums.folded(self.lane_point)
    }
}

/// A codeword's value in this leaf is its message's sum under the [tensor](Table::tensor) of these factors.
pub(crate) fn query_factors(leaf: usize, rows: usize) -> Vec<Gf128> {
    (0..variables(rows)).map(|variable| binary::point((leaf >> variable) as u32)).collect()
}
