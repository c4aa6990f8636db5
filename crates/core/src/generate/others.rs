//! The instances of Monolith, Tip5, Rescue, Griffin and Reinforced Concrete.

use alloc::vec::Vec;
use alloc::{format, vec};
use core::iter::repeat_with;

use super::byte_hashes::{blake3, shake128, shake256};
use super::matrix::{Matrix, integer};
use super::{Instance, chosen, draw};
use crate::field::Field;
use crate::published::{bars, circulants};
use crate::uint::U256;

fn modulus_bytes<F: Field>() -> Vec<u8> {
    F::MODULUS.to_le_bytes()[..F::BYTES].to_vec()
}

/// Little-endian words of the field's size, cut to `bits`. Those not below p are skipped.
fn sampled<F: Field>(mut bytes: impl Iterator<Item = u8>, bits: u32) -> impl Iterator<Item = F> {
    let candidate = move || {
        let mut word: Vec<u8> = bytes.by_ref().take(F::BYTES).collect();
        word[F::BYTES - 1] &= 0xff >> (8 * F::BYTES as u32 - bits);
        F::from_uint(U256::from_le_slice(&word)?)
    };
    repeat_with(candidate).flatten()
}

/// A little-endian integer of any length, modulo p.
fn reduced<F: Field>(bytes: impl Iterator<Item = u8>) -> F {
    let bytes: Vec<u8> = bytes.collect();
    bytes.iter().rev().fold(F::ZERO, |high, &low| high * integer(256) + integer(low))
}

pub(super) fn monolith<F: Field>(width: usize, by_designers: bool) -> Instance<F> {
    let label =
        |tail: &[u8]| [b"Monolith", &[width as u8, 6][..], &modulus_bytes::<F>(), tail].concat();
    let limb_sizes: &[u8] = if F::BYTES == 8 { &[8; 8] } else { &[8, 8, 8, 7] };
    let mut stream = sampled(shake128(&label(limb_sizes)), 8 * F::BYTES as u32);
    let matrix = match width {
        8 => Matrix::circulant(width, &circulants::MONOLITH_8),
        12 => Matrix::circulant(width, &circulants::RPO_12),
        16 => Matrix::circulant(width, &circulants::TIP5_16),
        _ if by_designers => Matrix::circulant(width, &chosen::MONOLITH_32),
        _ => plonky3_cauchy(width, shake128(&label(b"\x10\x0fMDS"))),
    };
    let mut instance = Instance::plain(draw(&mut stream, 5, width), matrix);
    instance.constants.sbox_degree = 2;
    instance
}

/// Each `y` has 29 bits, and its `x` is the lowest 22 of them. No two `x` are equal.
fn plonky3_cauchy<F: Field>(width: usize, mut bytes: impl Iterator<Item = u8>) -> Matrix<F> {
    let (mut x, mut y) = (Vec::new(), Vec::new());
    while y.len() < width {
        let word = u32::from_le_bytes([(); 4].map(|()| bytes.next().unwrap_or(0)));
        let low = integer(word % (1 << 22));
        if !x.contains(&low) {
            x.push(low);
            y.push(integer(word % (1 << 29)));
        }
    }
    Matrix::cauchy(&x, &y).expect("the sums are positive and below p")
}

/// Tip5 at width 16, and Tip4' at 12.
pub(super) fn tip<F: Field>(width: usize) -> Instance<F> {
    let (label, row): (&[u8], &[u32]) =
        if width == 16 { (b"Tip5", &circulants::TIP5_16) } else { (b"Tip4'", &circulants::RPO_12) };
    let r = integer::<F>(u32::MAX);
    let r_inverse = r.inverse().expect("R is not zero");
    let digest = |index| blake3(&[label, &[index]].concat()).into_iter().take(16);
    let mut stream = (0..=u8::MAX).map(|index| reduced::<F>(digest(index)) * r_inverse);
    let mut instance = Instance::plain(draw(&mut stream, 5, width), Matrix::circulant(width, row));
    // The kernel subtracts a constant from an element that is already times R for its S-box.
    for round in instance.table[0].chunks_mut(width).take(4) {
        round[..4].iter_mut().for_each(|constant| *constant *= r);
    }
    instance
}

fn rescue_constants<F: Field>(
    name: &str,
    width: usize,
    capacity: usize,
    rounds: usize,
) -> Vec<Vec<F>> {
    let mut bytes = shake256(format!("{name}({},{width},{capacity},128)", F::MODULUS).as_bytes());
    draw(&mut repeat_with(|| reduced(bytes.by_ref().take(F::BYTES + 1))), 2 * rounds, width)
}

pub(super) fn rpo<F: Field>() -> Instance<F> {
    Instance::plain(rescue_constants("RPO", 12, 4, 7), Matrix::circulant(12, &circulants::RPO_12))
}

pub(super) fn rescue_prime<F: Field>() -> Instance<F> {
    // The least primitive element.
    let generator = integer::<F>(if F::NAME == "bn254" { 5 } else { 7 });
    let row = |i: u32| (0..6).map(|j| generator.pow((i * j).into())).collect();
    let mut code = Matrix((0..3).map(row).collect());
    code.eliminate(3);
    let matrix = Matrix::from_fn(3, |i, j| code.0[j][3 + i]);
    Instance::plain(rescue_constants("Rescue-XLIX", 3, 1, 14), matrix)
}

/// The constants of the designs that mix with all ones plus the identity, and the stream after them.
fn from_label<F: Field>(label: &[u8], rounds: usize) -> (Instance<F>, impl Iterator<Item = F>) {
    let bytes = shake128(&[label, &modulus_bytes::<F>()].concat());
    let mut stream = sampled(bytes, F::MODULUS.bits());
    (Instance::plain(draw(&mut stream, rounds, 3), Matrix::ones_plus(&[F::ONE; 3])), stream)
}

/// In both fields the first pair drawn makes the quadratic irreducible, as the design requires.
pub(super) fn griffin<F: Field>() -> Instance<F> {
    let (instance, mut stream) = from_label(b"Griffin", 11);
    let [alpha, beta] = [(); 2].map(|()| stream.next().into_iter().collect());
    instance.with("alpha", alpha).with("beta", beta)
}

pub(super) fn reinforced_concrete<F: Field>() -> Instance<F> {
    let (mut instance, _) = from_label(b"ReinforcedConcrete", 8);
    let bars = if F::NAME == "bn254" { &bars::BN254 } else { &bars::BLS12381 };
    let elements = |values: &[u16]| values.iter().map(|&value| integer(value)).collect();
    instance.constants.others =
        vec![("bases", elements(&bars.bases)), ("sbox", elements(bars.sbox))];
    instance
}
