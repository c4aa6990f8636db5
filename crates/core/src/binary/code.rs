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
    /// In fours, the *planes*. The bytes in one place of the four are a [symbol](symbol_basis) of GF(2^32).
    Planes,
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

    /// Takes block `block` through so many layers. The blocks that come out must have whole symbols, and
    /// numbers below 2^32.
    pub fn transform(&self, symbols: Symbols, lines: &mut [Line], block: usize, layers: usize) {
        let run = if symbols == Symbols::Planes { 4 } else { 1 };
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
        if symbols == Symbols::Elements {
            return self.kernels.add_scaled(low, high, point(index));
        }
        assert!(low.len() == high.len() && low.len().is_multiple_of(4));
        dispatch!(self.kernels, |unit| {
            let (low, high, twiddle) =
                (unit.view_mut(low), unit.view(high), self.tower(unit, index));
            match index {
                ..0x100 => add_products::<_, 1>(low, high, twiddle),
                _ => add_products::<_, 4>(low, high, twiddle),
            }
        })
    }

    #[inline(always)]
    fn pass<V: Carryless>(&self, unit: Unit<V>, pass: Pass, lines: &mut [Line]) {
        for (block, lines) in (pass.first..).zip(lines.chunks_exact_mut(pass.len)) {
            let (rows, is_double) = (unit.view_mut(lines), pass.is_double);
            // The numbers of the twiddles' points, for the block and for its lower half.
            let [own, low] = [2 * block as u32, if is_double { 4 * block as u32 } else { 0 }];
            if pass.symbols == Symbols::Elements {
                let twiddles =
                    [Element::at(unit, own), Element::at(unit, low), Element::at(unit, low + 2)];
                butterflies(rows, is_double, twiddles);
                continue;
            }
            let twiddles =
                [self.tower(unit, own), self.tower(unit, low), self.tower(unit, low + 2)];
            match own.max(low) {
                ..0x100 => butterflies::<V, 1>(rows, is_double, twiddles),
                0x100..0x1_0000 => butterflies::<V, 2>(rows, is_double, twiddles),
                _ => butterflies::<V, 4>(rows, is_double, twiddles),
            }
        }
    }

    #[inline(always)]
    fn tower<V: Carryless>(&self, _: Unit<V>, point: u32) -> Tower<'_, V> {
        let mut entries = 0;
        unroll!(byte < 4 => entries ^= self.twiddles[byte][usize::from(point.to_le_bytes()[byte])].0);
        Tower { multipliers: &cast::view(&self.multipliers)[0], entries: entries.to_le_bytes() }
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

/// An element of GF(2^32), as its matrix from each plane to each. One of a subfield of `N` bytes acts on so many planes.
struct Tower<'a, V: Carryless> {
    multipliers: &'a [V::Matrix; 256],
    entries: [u8; 16],
}

impl<V: Carryless, const N: usize> Twiddle<V, N> for Tower<'_, V> {
    #[inline(always)]
    fn add_product(&self, sum: &mut [V; N], value: &[V; N]) {
        unroll!(from < N => {
            let plane = value[from].operand();
            for to in 0..N {
                let matrix = &self.multipliers[usize::from(self.entries[4 * from + to])];
                sum[to] = sum[to] ^ V::apply(plane, matrix);
            }
        });
    }
}

/// One layer or two on a block, whose values each span `N` lines.
#[inline(always)]
fn butterflies<V: Carryless, const N: usize>(
    rows: &mut [V],
    is_double: bool,
    [own, lower, upper]: [impl Twiddle<V, N>; 3],
) {
    let ((low, high), len) = (rows.split_at_mut(rows.len() / 2), N * V::PARTS);
    if !is_double {
        for (low, high) in low.chunks_exact_mut(len).zip(high.chunks_exact_mut(len)) {
            for part in 0..V::PARTS {
                let (mut a, mut b) = (load(low, part), load(high, part));
                own.butterfly(&mut a, &mut b);
                store(low, part, a);
                store(high, part, b);
            }
        }
        return;
    }
    let quarter = low.len() / 2;
    let ((first, second), (third, fourth)) =
        (low.split_at_mut(quarter), high.split_at_mut(quarter));
    let low = first.chunks_exact_mut(len).zip(second.chunks_exact_mut(len));
    let high = third.chunks_exact_mut(len).zip(fourth.chunks_exact_mut(len));
    for ((first, second), (third, fourth)) in low.zip(high) {
        for part in 0..V::PARTS {
            let (mut a, mut b) = (load(first, part), load(second, part));
            let (mut c, mut d) = (load(third, part), load(fourth, part));
            own.butterfly(&mut a, &mut c);
            own.butterfly(&mut b, &mut d);
            lower.butterfly(&mut a, &mut b);
            upper.butterfly(&mut c, &mut d);
            store(first, part, a);
            store(second, part, b);
            store(third, part, c);
            store(fourth, part, d);
        }
    }
}

#[inline(always)]
fn add_products<V: Carryless, const N: usize>(low: &mut [V], high: &[V], twiddle: Tower<'_, V>) {
    for (low, high) in low.chunks_exact_mut(N * V::PARTS).zip(high.chunks_exact(N * V::PARTS)) {
        for part in 0..V::PARTS {
            let mut sum = load::<V, N>(low, part);
            twiddle.add_product(&mut sum, &load(high, part));
            store(low, part, sum);
        }
    }
}

/// One part of each of `N` lines.
#[inline(always)]
fn load<V: Carryless, const N: usize>(lines: &[V], part: usize) -> [V; N] {
    let mut value = [lines[part]; N];
    unroll!(line < N => value[line] = lines[line * V::PARTS + part]);
    value
}

#[inline(always)]
fn store<V: Carryless, const N: usize>(lines: &mut [V], part: usize, value: [V; N]) {
    unroll!(line < N => lines[line * V::PARTS + part] = value[line]);
}
