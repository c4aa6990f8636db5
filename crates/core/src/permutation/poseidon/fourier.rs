//! Poseidon over KoalaBear at widths 16 and 24, for the lanes in which a product with a constant is cheap.
//!
//! A Fourier transform makes a circulant matrix diagonal. A partial round changes one element, which adds
//! the same amount to every frequency, and the next round reads one element, which is the frequencies' sum.
//! So the state stays transformed through all those rounds, and each takes about one product per element.
//!
//! KoalaBear has no cube roots of 1. So at width 24 the state is three rows of eight, with element `i` in row
//! `i mod 3` and column `i mod 8`, and only the rows are transformed. Each column `(a, b, c)` becomes
//! `(a + b + c, 2a - b - c, 3b - 3c)`, and the matrix still mixes the last two of those.
//!
//! `constants/fourier.rs` derives the table.

use crate::arch::unroll;
use crate::batch::Phases;
use crate::field::KoalaBear;
use crate::field::circulant::Fixed;
use crate::field::lanes::Factor;
use crate::field::sbox_lanes::{Prepared, SboxLanes, Terms, WordSboxLanes};
use crate::permutation::circulants::Plonky16;
use crate::permutation::{CLOSING, OPENING, PARTIAL, PreparedTable};

// The indices of the table's lists after the round constants.
/// The powers of a root of 1, whose order is the length of a row.
const ROOTS: usize = 3;
/// The matrix, from what [`forward`] gives to what [`inverse`] takes.
const AFTER_FORWARD: usize = 4;
/// The matrix, from what [`inverse`] takes to the same.
const BETWEEN_ROUNDS: usize = 5;
/// `-1 / T`: minus the share of a change in element 0 that each frequency gets.
const MINUS_SHARE: usize = 6;

/// The length of a row.
const fn columns(width: usize) -> usize {
    1 << width.trailing_zeros()
}

/// Runs `$body` on one part of the state, which nearly fills the registers.
macro_rules! with_part {
    ($state:ident, $index:ident, |$x:ident| $body:expr) => {{
        let mut $x = [$state[0].part($index); T];
        unroll!(i < T => $x[i] = $state[i].part($index));
        $body;
        unroll!(i < T => $state[i].set_part($index, $x[i]));
    }};
}

#[inline(always)]
pub(super) fn rounds<L, const T: usize>(
    table: PreparedTable<'_>,
    state: &mut [L; T],
    phases: Phases,
) where
    L: WordSboxLanes<Field = KoalaBear, Constant = Prepared>,
{
    let roots = table[ROOTS];
    for round in 0..8 {
        let half = if round < 4 { OPENING } else { CLOSING };
        let has_partial = round == 3 && phases.has(PARTIAL);
        if phases.has(half) {
            L::sboxes(state, &table[half][round % 4 * T..][..T]);
        } else if !has_partial {
            continue;
        }
        // This matrix has small entries, which beat the transforms' products.
        if T == 16 && !has_partial {
            L::circulant(state, Plonky16::MATRIX);
            continue;
        }
        for index in 0..L::PARTS {
            with_part!(state, index, |x| {
                forward(&mut x, roots);
                unroll!(k < columns(T) => {
                    let [sum, v, w] = column(&x, k);
                    let positive = [sum.made_positive(), v.made_positive(), w.made_positive()];
                    set_column(&mut x, k, multiply::<_, T>(positive, table[AFTER_FORWARD], k));
                });
            });
        }
        if has_partial {
            partial_rounds(table, state);
        }
        for index in 0..L::PARTS {
            with_part!(state, index, |x| inverse(&mut x, roots));
        }
        unroll!(i < T => if T == 16 { state[i] = state[i].times(Factor::Small(4)) });
    }
}

/// The parts take turns, so that one's S-box overlaps with the other's products.
#[inline(always)]
fn partial_rounds<L: SboxLanes<Constant = Prepared>, const T: usize>(
    table: PreparedTable<'_>,
    state: &mut [L; T],
) {
    let (constants, minus_share) = (table[PARTIAL], &table[MINUS_SHARE][0]);
    let mut terms = Terms::new();
    unroll!(k < columns(T) => terms.push(first_term::<L, T>(column(state, k))));
    let mut changes = change::<L, T>(terms.total(), &constants[0], minus_share);
    for round in 1..=constants.len() {
        // After the last round, the changes are not used.
        let constant = constants.get(round).unwrap_or(&constants[0]);
        unroll!(index < L::PARTS => {
            let (added, mut terms) = (changes.part(index), Terms::new());
            unroll!(k < columns(T) => {
                let [mut sum, mut v, mut w] = column(state, k);
                // The third row has no term in `a`.
                let products = multiply::<_, T>([sum.part(index) + added, v.part(index) + added, w.part(index)], table[BETWEEN_ROUNDS], k);
                for row in 0..T / columns(T) {
                    state[row * columns(T) + k].set_part(index, products[row]);
                }
                terms.push(first_term::<_, T>(products));
            });
            changes.set_part(index, change::<_, T>(terms.total(), constant, minus_share));
        });
    }
}

/// Column `k`. At width 16 it has one element, and what is computed from the other two is never used.
#[inline(always)]
fn column<L: Copy, const T: usize>(x: &[L; T], k: usize) -> [L; 3] {
    [x[k], x[(columns(T) + k) % T], x[(2 * columns(T) + k) % T]]
}

#[inline(always)]
fn set_column<L: Copy, const T: usize>(x: &mut [L; T], k: usize, column: [L; 3]) {
    for row in 0..T / columns(T) {
        x[row * columns(T) + k] = column[row];
    }
}

/// What a transformed column adds to element 0.
#[inline(always)]
fn first_term<L: SboxLanes, const T: usize>([sum, v, _]: [L; 3]) -> L {
    if T == 16 { sum } else { sum + (v + v) }
}

/// A frequency's share of what the S-box adds to element 0.
///
/// At width 16 the partial rounds hold a quarter of the state. Its cube is then a sixteenth of a quarter of
/// the S-box's output, so no product has to wait for the S-box.
#[inline(always)]
fn change<L: SboxLanes, const T: usize>(
    first: L,
    constant: &L::Constant,
    minus_share: &L::Constant,
) -> L {
    let power = L::finish(L::advance(first.start(constant)));
    if T == 16 {
        power + first.rescale(minus_share)
    } else {
        (first - power).made_positive().rescale(minus_share)
    }
}

/// Multiplies the transformed column `k` by the matrix: one product for the sum, and three for the mixed pair.
#[inline(always)]
fn multiply<L: SboxLanes, const T: usize>(
    [sum, v, w]: [L; 3],
    factors: &[L::Constant],
    k: usize,
) -> [L; 3] {
    if T == 16 {
        return [sum.rescale(&factors[..16][k]); 3];
    }
    let [for_sum, for_both, for_v, for_w] = &factors.as_chunks().0[..8][k];
    let shared = (v + w).rescale(for_both);
    [sum.rescale(for_sum), shared + w.rescale(for_w), shared + v.rescale(for_v)]
}

/// Calls `$butterfly` with the indices and the root's exponent for each butterfly of one layer, in every row.
macro_rules! for_each_butterfly {
    ($span:expr, |$low:ident, $high:ident, $exponent:ident| $butterfly:expr) => {
        unroll!($low < T => if $span < columns(T) && $low & $span == 0 {
            let ($high, $exponent) = (($low + $span) % T, $low % $span * (columns(T) / 2 / $span));
            $butterfly;
        })
    };
}

/// Leaves the frequencies of each row in bit-reversed order.
#[inline(always)]
fn forward<L: SboxLanes, const T: usize>(x: &mut [L; T], roots: &[L::Constant]) {
    let (n, natural, roots) = (columns(T), *x, &roots[..columns(T)]);
    unroll!(i < T => x[i % (T / n) * n + i % n] = natural[i]);
    unroll!(layer < 4 => for_each_butterfly!(8 >> layer, |low, high, exponent| {
        (x[low], x[high]) = (x[low] + x[high], turned(x[low] - x[high], roots, exponent));
    }));
    unroll!(k < columns(T) => if T > n {
        let [a, b, c] = column(x, k);
        set_column(x, k, [a + (b + c), (a + a) - (b + c), (b - c) + (b - c) + (b - c)]);
    });
}

/// The inverse of [`forward`], but for a factor on each row, which the table has instead.
#[inline(always)]
fn inverse<L: SboxLanes, const T: usize>(x: &mut [L; T], roots: &[L::Constant]) {
    let (n, roots) = (columns(T), &roots[..columns(T)]);
    unroll!(k < columns(T) => if T > n {
        let [sum, v, w] = column(x, k);
        set_column(x, k, [sum + (v + v), (sum - v) + w, (sum - v) - w]);
    });
    unroll!(layer < 4 => for_each_butterfly!(1 << layer, |low, high, exponent| {
        let turned = turned(x[high], roots, (n - exponent) % n);
        (x[low], x[high]) = (x[low] + turned, x[low] - turned);
    }));
    let rows = *x;
    unroll!(i < T => x[i] = rows[i % (T / n) * n + i % n]);
}

#[inline(always)]
fn turned<L: SboxLanes>(x: L, roots: &[L::Constant], exponent: usize) -> L {
    if exponent == 0 { x } else { x.made_positive().rescale(&roots[exponent]) }
}
