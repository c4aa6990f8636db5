//! Integers of 256 bits, in limbs as wide as the target's multiplier. Nothing here branches on them.
//!
//! Building with `--cfg seastack_limb32` tests the narrow limbs on a 64-bit machine.

use core::hint::black_box;

#[cfg(all(target_pointer_width = "64", not(seastack_limb32)))]
pub(crate) type Limb = u64;
#[cfg(not(all(target_pointer_width = "64", not(seastack_limb32))))]
pub(crate) type Limb = u32;

pub(crate) const COUNT: usize = 256 / Limb::BITS as usize;

/// Least significant first.
pub(crate) type Limbs = [Limb; COUNT];

/// A 512-bit product.
pub(crate) type Wide = [Limb; 2 * COUNT];

pub(crate) const fn from_longs(longs: [u64; 4]) -> Limbs {
    let mut limbs = [0; COUNT];
    let mut i = 0;
    while i < COUNT {
        let bit = i * Limb::BITS as usize;
        limbs[i] = (longs[bit / 64] >> (bit % 64)) as Limb;
        i += 1;
    }
    limbs
}

#[inline(always)]
pub(crate) const fn to_longs(limbs: Limbs) -> [u64; 4] {
    let mut longs = [0; 4];
    let mut i = 0;
    while i < COUNT {
        let bit = i * Limb::BITS as usize;
        longs[bit / 64] |= ((limbs[i] as u128) << (bit % 64)) as u64;
        i += 1;
    }
    longs
}

#[inline(always)]
pub(crate) fn with_top(low: Limbs, top: Limb) -> [Limb; COUNT + 1] {
    let mut all = [top; COUNT + 1];
    all[..COUNT].copy_from_slice(&low);
    all
}

#[cfg(adx)]
use crate::arch::{borrowing_sub, carrying_add};

#[cfg(not(adx))]
#[inline(always)]
fn carrying_add(a: Limb, b: Limb, carry: bool) -> (Limb, bool) {
    a.carrying_add(b, carry)
}

#[cfg(not(adx))]
#[inline(always)]
fn borrowing_sub(a: Limb, b: Limb, borrow: bool) -> (Limb, bool) {
    a.borrowing_sub(b, borrow)
}

#[cfg(has_umaal)]
use crate::arch::umaal::multiply_add;

#[cfg(not(has_umaal))]
#[inline(always)]
fn multiply_add(a: Limb, b: Limb, c: Limb, d: Limb) -> (Limb, Limb) {
    a.carrying_mul_add(b, c, d)
}

/// Adds with one UMAAL per limb. The compiler's code takes five instructions, to save and restore the carry.
#[inline(always)]
fn add_by_umaal<const N: usize>(
    mut a: [Limb; N],
    b: [Limb; N],
    mut carry: Limb,
) -> ([Limb; N], bool) {
    for i in 0..N {
        (a[i], carry) = multiply_add(b[i], 1, a[i], carry);
    }
    (a, carry & 1 == 1)
}

#[inline(always)]
pub(crate) fn add<const N: usize>(mut a: [Limb; N], b: [Limb; N]) -> ([Limb; N], bool) {
    if cfg!(has_umaal) {
        return add_by_umaal(a, b, 0);
    }
    let mut carry = false;
    for i in 0..N {
        (a[i], carry) = carrying_add(a[i], b[i], carry);
    }
    (a, carry)
}

#[inline(always)]
pub(crate) fn subtract<const N: usize>(a: [Limb; N], b: [Limb; N]) -> ([Limb; N], bool) {
    subtract_by(borrowing_sub, a, b)
}

/// As [`subtract`], but never with an intrinsic. The compiler can then drop the comparison of a value
/// that it knows to be short, and with it the caller's branch.
#[inline(always)]
pub(crate) fn compare(a: Limbs, b: Limbs) -> (Limbs, bool) {
    subtract_by(Limb::borrowing_sub, a, b)
}

#[inline(always)]
fn subtract_by<const N: usize>(
    step: impl Fn(Limb, Limb, bool) -> (Limb, bool),
    mut a: [Limb; N],
    b: [Limb; N],
) -> ([Limb; N], bool) {
    if cfg!(has_umaal) {
        let (difference, carry) = add_by_umaal(a, b.map(|limb| !limb), 1);
        return (difference, !carry);
    }
    let mut borrow = false;
    for i in 0..N {
        (a[i], borrow) = step(a[i], b[i], borrow);
    }
    (a, borrow)
}

#[inline(always)]
pub(crate) fn select(condition: bool, mut if_true: Limbs, if_false: Limbs) -> Limbs {
    // Hide the mask, or the compiler turns a selection of so many limbs into a branch.
    let mask = black_box(Limb::from(condition).wrapping_neg());
    for i in 0..COUNT {
        if_true[i] = if_false[i] ^ (mask & (if_true[i] ^ if_false[i]));
    }
    if_true
}

/// Adds `a * factor` to as many limbs of `sum`, and returns the limb that is carried out.
#[inline(always)]
pub(crate) fn add_multiple(sum: &mut [Limb], a: &[Limb], factor: Limb) -> Limb {
    let mut carry = 0;
    for i in 0..a.len() {
        (sum[i], carry) = multiply_add(a[i], factor, sum[i], carry);
    }
    carry
}

/// A loop over the limbs. With UMAAL the body is short enough to need unrolling, which the compiler skips.
macro_rules! each_row {
    (|$i:ident| $body:block) => {
        #[cfg(not(has_umaal))]
        for $i in 0..COUNT $body
        #[cfg(has_umaal)]
        each_row!(@unrolled $i $body 0 1 2 3 4 5 6 7);
    };
    (@unrolled $i:ident $body:block $($row:literal)*) => {{
        $(let $i: usize = $row; $body)*
    }};
}

#[inline(always)]
pub(crate) fn product(a: &Limbs, b: &Limbs) -> Wide {
    let mut wide = [0; 2 * COUNT];
    each_row!(|i| {
        wide[i + COUNT] = add_multiple(&mut wide[i..], a, b[i]);
    });
    wide
}

/// Computes each cross term once.
#[inline(always)]
pub(crate) fn square(a: &Limbs) -> Wide {
    let (mut cross, mut diagonal) = ([0; 2 * COUNT], [0; 2 * COUNT]);
    each_row!(|i| {
        cross[i + COUNT] = add_multiple(&mut cross[2 * i + 1..], &a[i + 1..], a[i]);
        (diagonal[2 * i], diagonal[2 * i + 1]) = a[i].carrying_mul(a[i], 0);
    });
    add(add(cross, cross).0, diagonal).0
}

/// `(wide + q p) / 2^256` for the `q < 2^256` that makes the division exact, and its 257th bit.
/// `negative_inverse` is `-1 / p` in one limb.
#[inline(always)]
pub(crate) fn montgomery_reduce(
    mut wide: Wide,
    p: &Limbs,
    negative_inverse: Limb,
) -> (Limbs, bool) {
    let (mut lower, mut upper) = ([0; COUNT], [0; COUNT]);
    upper.copy_from_slice(&wide[COUNT..]);
    each_row!(|i| {
        let quotient = wide[i].wrapping_mul(negative_inverse);
        wide[i + COUNT] = add_multiple(&mut wide[i..], p, quotient);
    });
    lower.copy_from_slice(&wide[COUNT..]);
    add(upper, lower)
}
