//! Roots of unity, and the twiddles of one tile.
//!
//! Think of a tile's `2^k` rows as a polynomial that is to be evaluated on `shift` times a subgroup.
//! The first layer splits it into its remainders modulo `X^(2^(k-1)) ∓ t`, the next splits each of those,
//! and so on. That makes a binary tree with one twiddle `t` at each node. The root is node 1, and node
//! `i` has the children `2 i` and `2 i + 1`.

use crate::arch::InstructionSet;
use crate::field::Field;
use crate::field::butterfly::Butterflies;
use crate::field::vector::{HasFactor, Vector};

/// No field has a subgroup of more than 2^32 elements.
const MAX_LOG_ORDER: u32 = 32;

/// Item `k` generates the subgroup of `2^k` elements, and is the square of the next.
pub(super) struct Roots<F>([F; MAX_LOG_ORDER as usize + 1]);

impl<F: Field> Roots<F> {
    /// The roots up to `generator`, whose order must be `2^log_order`, and above 1.
    pub fn new(generator: F, log_order: u32) -> Self {
        let mut roots = [generator; _];
        for k in (0..log_order as usize).rev() {
            roots[k] = roots[k + 1].square();
        }
        assert!(roots[1] == -F::ONE, "the generator's order is not the height");
        Self(roots)
    }

    /// The inverses of the roots up to order `2^log_order`.
    pub fn inverses(&self, log_order: u32) -> Self {
        let mut inverses = [F::ONE; _];
        for k in 1..=log_order as usize {
            inverses[k] = self.0[k] * inverses[k - 1];
        }
        Self(inverses)
    }

    pub fn of_order(&self, log_order: u32) -> F {
        self.0[log_order as usize]
    }

    /// The first point in the coset with this index, when any subgroup is in bit-reversed order and cut
    /// into cosets of `2^log_size` points.
    pub fn coset(&self, log_size: u32, mut index: usize) -> F {
        let mut point = F::ONE;
        while index != 0 {
            point *= self.of_order(log_size + 1 + index.trailing_zeros());
            index &= index - 1;
        }
        point
    }
}

/// The twiddle of each node: either one for all lanes, or one for each.
#[derive(Clone, Copy)]
pub(super) struct Twiddles<'a, W: Butterflies> {
    pub simd: W::Simd,
    /// The two halves of what [`Butterflies::prepare`] gives.
    halves: [&'a [W::Field]; 2],
    is_per_lane: bool,
}

impl<'a, W: Butterflies> Twiddles<'a, W> {
    /// The elements that the table takes up, for this many shifts.
    pub fn table_len(layers: u32, shifts: usize) -> usize {
        2 * (shifts << layers).max(W::LANES)
    }

    /// The twiddles for `2^layers` rows and one shift, or a shift for each lane.
    pub fn new(
        simd: W::Simd,
        table: &'a mut [W::Field],
        roots: &Roots<W::Field>,
        layers: u32,
        shifts: &[W::Field],
    ) -> Self {
        let size = shifts.len();
        let (first, second) = table.split_at_mut(table.len() / 2);
        simd.run(
            #[inline(always)]
            || {
                for depth in (0..layers).rev() {
                    let (layer, below) = first[size << depth..].split_at_mut(size << depth);
                    // A layer's first twiddle is the square of the next layer's.
                    if depth == layers - 1 {
                        layer[..size].copy_from_slice(shifts);
                    } else if size == 1 {
                        layer[0] = below[0].square();
                    } else {
                        let below = W::Vector::load(simd, below);
                        (below * below).store(layer);
                    }
                    // Each set bit of a node's index within its layer contributes one root.
                    for bit in 0..depth {
                        let (known, new) = layer.split_at_mut(size << bit);
                        multiply::<W>(simd, known, roots.of_order(bit + 2), new);
                    }
                }
                for (first, second) in
                    first.chunks_exact_mut(W::LANES).zip(second.chunks_exact_mut(W::LANES))
                {
                    let prepared = W::prepare(W::Vector::load(simd, first));
                    prepared[0].store(first);
                    prepared[1].store(second);
                }
            },
        );
        Self { simd, halves: [first, second], is_per_lane: size > 1 }
    }

    #[inline(always)]
    pub fn get(&self, node: usize) -> W::Twiddle {
        if !self.is_per_lane {
            return self.shared(node);
        }
        let (Self { simd, halves: [first, second], .. }, start) = (*self, node * W::LANES);
        W::twiddle([
            W::Vector::load(simd, &first[start..]),
            W::Vector::load(simd, &second[start..]),
        ])
    }

    /// As [`get`](Self::get), where there is known to be one shift.
    #[inline(always)]
    pub fn shared(&self, node: usize) -> W::Twiddle {
        let Self { simd, halves: [first, second], .. } = *self;
        W::twiddle([W::Vector::splat(simd, first[node]), W::Vector::splat(simd, second[node])])
    }
}

/// The number of inputs must be a power of two.
#[inline(always)]
fn multiply<W: Butterflies>(
    simd: W::Simd,
    inputs: &[W::Field],
    by: W::Field,
    products: &mut [W::Field],
) {
    if inputs.len() < W::LANES {
        for (product, &input) in products.iter_mut().zip(inputs) {
            *product = input * by;
        }
        return;
    }
    let by = by.factor();
    for (products, inputs) in products.chunks_exact_mut(W::LANES).zip(inputs.chunks_exact(W::LANES))
    {
        W::Vector::load(simd, inputs).scale(&by).store(products);
    }
}
