//! Cuts a transform into passes.

use super::pass::{Pass, Points};
use super::twiddles::Roots;
use super::{Input, Job, reverse_bits};
use crate::arch::Portable;
use crate::field::Field;
use crate::field::butterfly::{Butterflies, MAX_LAYERS};

/// The bottom pass reads memory fastest if its tiles have whole rows, so they may be this large.
const BOTTOM_TILE_BYTES: usize = 400 << 10;

/// How many layers each pass has. The bottom pass joins neighbouring rows, and the top one the farthest.
struct Plan {
    /// Whether the bottom pass is transposed.
    is_transposed: bool,
    /// Zero if the top pass is the only one.
    bottom: u32,
    /// Zero unless the top pass would have more than [`MAX_LAYERS`].
    middle: u32,
    top: u32,
}

impl Plan {
    /// `None` if the matrix has too few rows and too few columns to fill `W`'s lanes.
    fn new<W: Butterflies>(log_height: u32, width: usize) -> Option<Self> {
        let (log_lanes, vectors) = (W::LANES.ilog2(), width.div_ceil(W::LANES));
        // Transposing costs about as much as a fifth of the lanes left idle. It needs a block for each
        // lane, and as many rows in a block.
        let is_transposed =
            log_height >= 2 * log_lanes && (width < W::LANES || 4 * vectors * W::LANES > 5 * width);
        let row_bytes = size_of::<W>() * if is_transposed { width } else { vectors };
        let fitting = (BOTTOM_TILE_BYTES / row_bytes).max(1).ilog2();
        // Two passes of about equal depth have the smallest tiles.
        let half = log_height / 2;
        let bottom = if is_transposed {
            fitting.min(half + 1).clamp(log_lanes, log_height - log_lanes)
        } else if width < W::LANES {
            return None;
        } else if log_height <= fitting.clamp(3, 6) {
            // A few rows need only one pass.
            0
        } else {
            fitting.clamp(half, half + 1)
        };
        let bottom = bottom.min(MAX_LAYERS);
        let rest = log_height - bottom;
        let top = if rest <= MAX_LAYERS { rest } else { rest / 2 };
        assert!(rest - top <= MAX_LAYERS, "the matrix is too large");
        Some(Self { is_transposed, bottom, middle: rest - top, top })
    }
}

/// Runs the job on `W`, or on the single lane of `Scalar` if the matrix is too small for that.
pub(super) fn run<W, Scalar>(simd: W::Simd, job: Job<W::Field>)
where
    W: Butterflies,
    Scalar: Butterflies<Field = W::Field, Simd = Portable>,
{
    match Plan::new::<W>(job.log_height, job.width) {
        Some(plan) => follow::<W>(simd, plan, job),
        None => run::<Scalar, Scalar>(Portable, job),
    }
}

/// It is not inlined, as only the loops below it need the instruction set's features.
#[inline(never)]
fn follow<W: Butterflies>(simd: W::Simd, plan: Plan, job: Job<W::Field>) {
    let Job { ntt, values, width, log_height, log_blowup, inverse, forward } = job;
    let Plan { is_transposed, bottom, middle, top } = plan;
    let (len, cosets) = (width << log_height, 1 << log_blowup);
    let roots = Roots::new(ntt.generator, log_height + log_blowup);
    let inverse_roots = roots.inverses(log_height);

    // The pass above `below` layers, which does nothing until it is given a direction.
    let pass = |below: u32, layers: u32| Pass::<W> {
        simd,
        layers,
        run: width << below,
        is_transposed: is_transposed && below == 0,
        reversed_input: None,
        inverse: None,
        scale: None,
        forward: None,
        cosets: 1,
        source_coset: 0,
    };
    let points = |roots, shift: W::Field, below: u32| {
        Some(Points { roots, shift: (0..below).fold(shift, |power, _| power.square()) })
    };
    let lower_passes =
        [(0, bottom), (bottom, middle)].into_iter().filter(|&(_, layers)| layers > 0);
    let mut top_pass = Pass { cosets, ..pass(bottom + middle, top) };

    if let Some((input, shift)) = inverse {
        let (first, rest) = values.split_at_mut(len);
        let (mut reversed_input, coset) = match input {
            Input::Natural(input) if bottom == 0 => {
                top_pass.reversed_input = Some(input);
                (None, first)
            }
            Input::Natural(input) => (Some(input), first),
            // The bottom pass cannot reverse rows in place, but the next coset is still free.
            Input::NaturalInPlace if cosets > 1 && bottom > 0 => {
                top_pass.source_coset = 1;
                (Some(&*first), &mut rest[..len])
            }
            Input::NaturalInPlace => {
                reverse_rows(first, width, log_height);
                (None, first)
            }
            Input::BitReversedInPlace => (None, first),
        };
        for (below, layers) in lower_passes.clone() {
            let (inverse, reversed_input) =
                (points(&inverse_roots, shift, below), reversed_input.take());
            Pass { inverse, reversed_input, ..pass(below, layers) }.run(coset, ntt.threads);
        }
        top_pass.inverse = points(&inverse_roots, shift, bottom + middle);
        top_pass.scale = Some(inverse_of_power_of_two(log_height));
    }

    let Some(shift) = forward else { return top_pass.run(values, ntt.threads) };
    Pass { forward: points(&roots, shift, bottom + middle), ..top_pass }.run(values, ntt.threads);
    for (below, layers) in lower_passes.rev() {
        Pass { forward: points(&roots, shift, below), ..pass(below, layers) }
            .run(values, ntt.threads);
    }
}

/// `2^-exponent`, which is `-(p - 1) / 2^exponent` if that power divides `p - 1`.
fn inverse_of_power_of_two<F: Field>(exponent: u32) -> F {
    let p = F::MODULUS.to_limbs()[0];
    -F::new((p - 1) >> exponent).expect("it is below p")
}

fn reverse_rows<F>(values: &mut [F], width: usize, log_height: u32) {
    for row in 0..1 << log_height {
        let other = reverse_bits(row, log_height);
        if row < other {
            let (before, after) = values.split_at_mut(other * width);
            before[row * width..][..width].swap_with_slice(&mut after[..width]);
        }
    }
}
