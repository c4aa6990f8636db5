//! The butterflies of Lin, Chung and Han's additive transform, on Cantor's [points](super::point).
//!
//! A *block* of rows holds a polynomial's coefficients in their basis. One layer turns it into two blocks of half the
//! height, and block `j` becomes blocks `2j` and `2j + 1`. A block of one row is the value at the point of its number.

use core::array;
use std::boxed::Box;
use std::vec::Vec;

use super::bits::push_matrices;
use super::cantor::{point, spanned, symbol, symbol_basis};
use super::field::multiply;
use super::{Gf128, Kernels, Line, dispatch};
use crate::arch::carryless::{Carryless, Unit};
use crate::arch::{cast, unroll};

/// How lines hold the symbols of a code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbols {
    /// As elements of GF(2^128).
    Elements,
    /// In runs of four planes of so many lines each. The bytes in one place of the four are a [symbol](symbol_basis)
    /// of GF(2^32).
    Planes(usize),
}

/// The twiddles of the transform, prepared for one set of kernels.
#[derive(Debug)]
pub struct Code {
    kernels: Kernels,
    /// The matrix that multiplies by each element of GF(2^8).
    multipliers: Vec<u64>,
    /// A twiddle acts on a symbol's four bytes as 4 x 4 elements of GF(2^8), here column by column. They are linear
    /// in its point's number, so each byte of that has a table.
    twiddles: Box<[[Gf128; 256]; 4]>,
}

impl Code {
    /// It takes some microseconds.
    pub fn new(kernels: Kernels) -> Self {
        // The symbols of `factor` times every `step`-th element of the basis, in `bits` each.
        let images = |factor: Gf128, step: usize, bits: usize| {
            let basis = symbol_basis().iter().step_by(step).zip((0..128).step_by(bits).take(8));
            basis.map(|(&it, place)| Gf128(u128::from(symbol(factor * it)) << place)).sum()
        };
        let columns = spanned(&array::from_fn::<_, 8, _>(|bit| images(point(1 << bit), 1, 8)));
        let (columns, mut multipliers) = (columns.map(|it| it.0 as u64), Vec::new());
        dispatch!(kernels, |unit| push_matrices(unit, &columns, &mut multipliers));
        let twiddles: [_; 32] = array::from_fn(|bit| images(point(1 << bit), 8, 32));
        let twiddles = Box::new(array::from_fn(|byte| spanned(&twiddles[8 * byte..][..8])));
        Self { kernels, multipliers, twiddles }
    }

    /// Takes block `block` through so many layers. The blocks that come out must have whole runs of planes, and
    /// numbers below 2^32.
    pub fn transform(&self, symbols: Symbols, lines: &mut [Line], block: usize, layers: usize) {
        let run = if let Symbols::Planes(width) = symbols { 4 * width } else { 1 };
        assert!(lines.len().is_multiple_of(run << layers) && (block as u64) << layers < 1 << 32);
        let mut done = 0;
        while done < layers {
            // An odd layer goes first, where its twiddle is the cheapest.
            let is_double = (layers - done).is_multiple_of(2);
            let pass = Pass { symbols, first: block << done, len: lines.len() >> done, is_double };
            dispatch!(self.kernels, |unit| self.pass(unit, pass, lines));
            done += 1 + usize::from(is_double);
        }
    }

    /// Half a layer: adds to `low` the product of `high` with a point. With `low` and `high` as the halves of a block,
    /// and the number of one of its two children, that gives the child.
    pub fn add_twiddled(&self, symbols: Symbols, low: &mut [Line], high: &[Line], index: usize) {
        let index = u32::try_from(index).expect("there are 2^32 points");
        let Symbols::Planes(width) = symbols else {
            return self.kernels.add_scaled(low, high, point(index));
        };
        assert!(low.len() == high.len() && low.len().is_multiple_of(4 * width));
        dispatch!(self.kernels, |unit| {
            let (all, entries) = (self.multipliers(unit), self.entries(index));
            let (low, high, width) = (unit.view_mut(low), unit.view(high), width * unit.parts());
            match index {
                ..0x100 => add_products::<_, 1>(low, high, width, Tower::new(all, entries)),
                _ => add_products::<_, 4>(low, high, width, Tower::new(all, entries)),
            }
        })
    }

    #[inline(always)]
    fn multipliers<V: Carryless>(&self, _: Unit<V>) -> &[V::Matrix; 256] {
        &cast::view(&self.multipliers)[0]
    }

    #[inline(always)]
    fn pass<V: Carryless>(&self, unit: Unit<V>, pass: Pass, lines: &mut [Line]) {
        let all = self.multipliers(unit);
        for (block, lines) in (pass.first..).zip(lines.chunks_exact_mut(pass.len)) {
            let (rows, is_double) = (unit.view_mut(lines), pass.is_double);
            // The numbers of the twiddles' points, for the block and for its two halves.
            let [own, low] = [2 * block as u32, if is_double { 4 * block as u32 } else { 0 }];
            let Symbols::Planes(width) = pass.symbols else {
                let twiddles =
                    [Element::at(unit, own), Element::at(unit, low), Element::at(unit, low + 2)];
                butterflies(rows, rows.len() >> (1 + usize::from(is_double)), is_double, twiddles);
                continue;
            };
            let width = width * V::PARTS;
            let entries = [self.entries(own), self.entries(low), self.entries(low + 2)];
            match own.max(low) {
                ..0x100 => butterflies::<V, 1>(rows, width, is_double, Tower::three(all, entries)),
                ..0x1_0000 => {
                    butterflies::<V, 2>(rows, width, is_double, Tower::three(all, entries))
                }
                _ => butterflies::<V, 4>(rows, width, is_double, Tower::three(all, entries)),
            }
        }
    }

    #[inline(always)]
    fn entries(&self, point: u32) -> [u8; 16] {
        let mut sum = 0;
        unroll!(byte < 4 => sum ^= self.twiddles[byte][usize::from(point.to_le_bytes()[byte])].0);
        sum.to_le_bytes()
    }
}

/// One layer or two, on consecutive blocks of `len` lines.
#[derive(Clone, Copy)]
struct Pass {
    symbols: Symbols,
    first: usize,
    len: usize,
    is_double: bool,
}

/// A factor for values that span `N` vectors.
trait Twiddle<V: Carryless, const N: usize> {
    fn add_product(&self, sum: &mut [V; N], value: &[V; N]);

    #[inline(always)]
    fn butterfly(&self, low: &mut [V; N], high: &mut [V; N]) {
        self.add_product(low, high);
        unroll!(i < N => high[i] = high[i] ^ low[i]);
    }
}

struct Element<V>(Unit<V>, V);

impl<V: Carryless> Element<V> {
    #[inline(always)]
    fn at(unit: Unit<V>, index: u32) -> Self {
        Self(unit, unit.splat(point(index).0))
    }
}

impl<V: Carryless> Twiddle<V, 1> for Element<V> {
    #[inline(always)]
    fn add_product(&self, sum: &mut [V; 1], value: &[V; 1]) {
        sum[0] = sum[0] ^ multiply(self.0, value[0], self.1);
    }
}

/// An element of the subfield of `N` bytes, as its matrices from each plane to each.
struct Tower<V: Carryless, const N: usize>([[V::Matrix; N]; N]);

impl<V: Carryless, const N: usize> Tower<V, N> {
    #[inline(always)]
    fn three(multipliers: &[V::Matrix; 256], [a, b, c]: [[u8; 16]; 3]) -> [Self; 3] {
        [Self::new(multipliers, a), Self::new(multipliers, b), Self::new(multipliers, c)]
    }

    #[inline(always)]
    fn new(multipliers: &[V::Matrix; 256], entries: [u8; 16]) -> Self {
        let mut matrices = [[multipliers[0]; N]; N];
        for from in 0..N {
            for to in 0..N {
                matrices[from][to] = multipliers[usize::from(entries[4 * from + to])];
            }
        }
        Self(matrices)
    }
}

impl<V: Carryless, const N: usize> Twiddle<V, N> for Tower<V, N> {
    #[inline(always)]
    fn add_product(&self, sum: &mut [V; N], value: &[V; N]) {
        unroll!(from < N => {
                    let plane = value[from].operand();
                    for to in 0..N {
         sum[to] = sum[to] ^ V::apply(plane, &self.0[from][to]);
        }
                });
    }
}

/// One layer or two on a block, whose values each span `N` vectors that lie `width` apart.
#[inline(always)]
fn butterflies<V: Carryless, const N: usize>(
    rows: &mut [V],
    width: usize,
    is_double: bool,
    [own, lower, upper]: [impl Twiddle<V, N>; 3],
) {
    let (low, high) = rows.split_at_mut(rows.len() / 2);
    if !is_double {
        for (low, high) in low.chunks_exact_mut(N * width).zip(high.chunks_exact_mut(N * width)) {
            for i in 0..width {
                let (mut a, mut b) = (load(low, width, i), load(high, width, i));
                own.butterfly(&mut a, &mut b);
                store(low, width, i, a);
                store(high, width, i, b);
            }
        }
        return;
    }
    let quarter = low.len() / 2;
    let ((first, second), (third, fourth)) =
        (low.split_at_mut(quarter), high.split_at_mut(quarter));
    let low = first.chunks_exact_mut(N * width).zip(second.chunks_exact_mut(N * width));
    let high = third.chunks_exact_mut(N * width).zip(fourth.chunks_exact_mut(N * width));
    for ((first, second), (third, fourth)) in low.zip(high) {
        for i in 0..width {
            let (mut a, mut b) = (load(first, width, i), load(second, width, i));
            let (mut c, mut d) = (load(third, width, i), load(fourth, width, i));
            own.butterfly(&mut a, &mut c);
            own.butterfly(&mut b, &mut d);
            lower.butterfly(&mut a, &mut b);
            upper.butterfly(&mut c, &mut d);
            store(first, width, i, a);
            store(second, width, i, b);
            store(third, width, i, c);
            store(fourth, width, i, d);
        }
    }
}

#[inline(always)]
fn add_products<V: Carryless, const N: usize>(
    low: &mut [V],
    high: &[V],
    width: usize,
    twiddle: Tower<V, N>,
) {
    for (low, high) in low.chunks_exact_mut(N * width).zip(high.chunks_exact(N * width)) {
        for i in 0..width {
            let mut sum = load(low, width, i);
            twiddle.add_product(&mut sum, &load(high, width, i));
            store(low, width, i, sum);
        }
    }
}

#[inline(always)]
fn load<V: Copy, const N: usize>(planes: &[V], width: usize, index: usize) -> [V; N] {
    let mut value = [planes[index]; N];
    unroll!(plane < N => value[plane] = planes[plane * width + index]);
    value
}

#[inline(always)]
fn store<V: Copy, const N: usize>(planes: &mut [V], width: usize, index: usize, value: [V; N]) {
    unroll!(plane < N => planes[plane * width + index] = value[plane]);
}
