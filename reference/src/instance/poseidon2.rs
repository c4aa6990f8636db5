//! The deployed instances of Poseidon2.

use std::sync::Arc;

use num_bigint::BigUint;
use sha3::{Digest, Keccak256};

use super::{small_field_shape, stored};
use crate::field::Field;
use crate::matrix::{self, Matrix};
use crate::primitive::grain::{Grain, SboxTag};
use crate::primitive::poseidon2::Poseidon2;
use crate::primitive::{AnyPermutation, Shape};

const PLONKY3_M4: [[u8; 4]; 4] = [[2, 3, 1, 1], [1, 2, 3, 1], [1, 1, 2, 3], [3, 1, 1, 2]];
const HORIZEN_M4: [[u8; 4]; 4] = [[5, 7, 1, 3], [4, 6, 1, 1], [1, 3, 5, 7], [1, 1, 4, 6]];

/// `2 m4` on the diagonal blocks and `m4` elsewhere.
fn block_matrix(m4: [[u8; 4]; 4], width: usize) -> Matrix {
    matrix::square(width, |i, j| m4[i % 4][j % 4] * if i / 4 == j / 4 { 2 } else { 1 })
}

/// The instance with HorizenLabs' external matrix. `wide_diagonal` is called from width 4 up.
pub fn with_horizen_matrices(
    shape: Shape,
    constants: Vec<BigUint>,
    wide_diagonal: impl FnOnce() -> Vec<BigUint>,
) -> Poseidon2 {
    let width = shape.width;
    let external = match width {
        2 | 3 => matrix::ones_plus_identity(width),
        4 => matrix::square(4, |i, j| HORIZEN_M4[i][j]),
        _ => block_matrix(HORIZEN_M4, width),
    };
    let diagonal = match width {
        2 => [1u8, 2].map(BigUint::from).into(),
        3 => [1u8, 1, 2].map(BigUint::from).into(),
        _ => wide_diagonal(),
    };
    Poseidon2 { shape, constants, external, diagonal, internal_scale: 1u8.into() }
}

/// Grain draws the diagonal of the whole internal matrix, of which the ones are a part.
pub fn draw_diagonal(field: &Field, grain: &mut Grain, width: usize) -> Vec<BigUint> {
    grain.reduced(width).iter().map(|mu| field.subtract(mu, &1u8.into())).collect()
}

fn over_small_field(field: &Field, m4: [[u8; 4]; 4], diagonal: Vec<BigUint>) -> Poseidon2 {
    let shape = small_field_shape(field, diagonal.len());
    let constants = Grain::new(&shape, SboxTag::Zero).checked(Poseidon2::constant_count(&shape));
    let external = block_matrix(m4, shape.width);
    Poseidon2 { shape, constants, external, diagonal, internal_scale: 1u8.into() }
}

pub fn plonky3(field: &Field, width: usize) -> AnyPermutation {
    let diagonal = match (field.name, width) {
        ("goldilocks", 8) => {
            vec![(-2, 1), (1, 1), (2, 1), (1, 2), (3, 1), (-1, 2), (-3, 1), (-4, 1)]
        }
        ("goldilocks", 12) => halvings(&[2, -2, 3]),
        ("goldilocks", 16) => halvings(&[3, 4, 5, -3, -4, -5, 32]),
        ("babybear", 16) => halvings(&[8, 2, 3, 27, -8, -4, -27]),
        ("babybear", 24) => halvings(&[8, 2, 3, 4, 7, 9, 27, -8, -2, -3, -4, -5, -6, -7, -27]),
        ("koalabear", 16) => halvings(&[8, 3, 24, -8, -3, -4, -24]),
        ("koalabear", 24) => halvings(&[8, 2, 3, 4, 5, 6, 24, -8, -3, -4, -5, -6, -7, -9, -24]),
        ("mersenne31", 16) => doublings((0..=8).chain([10, 12, 13, 14, 15, 16])),
        ("mersenne31", 24) => doublings(0..=22),
        _ => panic!("no diagonal for {} at width {width}", field.name),
    };
    Arc::new(over_small_field(field, PLONKY3_M4, evaluate(field, diagonal)))
}

pub fn sp1(field: &Field, _width: usize) -> AnyPermutation {
    let diagonal = evaluate(field, doublings((0..=13).chain([15])));
    let internal_scale = field.fraction(1, 1 << 32);
    Arc::new(Poseidon2 { internal_scale, ..over_small_field(field, PLONKY3_M4, diagonal) })
}

/// A diagonal as fractions: nine common entries, then `sign(k) / 2^|k|` for each k.
fn halvings(ks: &[i64]) -> Vec<(i64, u64)> {
    let common = [(-2, 1), (1, 1), (2, 1), (1, 2), (3, 1), (4, 1), (-1, 2), (-3, 1), (-4, 1)];
    common.into_iter().chain(ks.iter().map(|k| (k.signum(), 1 << k.abs()))).collect()
}

/// A diagonal as fractions: -2, then `2^k` for each k.
fn doublings(ks: impl Iterator<Item = u32>) -> Vec<(i64, u64)> {
    [(-2, 1)].into_iter().chain(ks.map(|k| (1 << k, 1))).collect()
}

fn evaluate(field: &Field, fractions: Vec<(i64, u64)>) -> Vec<BigUint> {
    fractions.into_iter().map(|(n, d)| field.fraction(n, d)).collect()
}

pub fn horizen_small(field: &Field, width: usize) -> AnyPermutation {
    let file = format!("poseidon2-{}-horizen", field.name);
    let diagonal = stored::table(&file, &format!("/internal_v/t{width}"));
    Arc::new(over_small_field(field, HORIZEN_M4, diagonal))
}

pub fn horizen_old(field: &Field, width: usize) -> AnyPermutation {
    let mut permutation = horizen_large(field, width, SboxTag::One);
    if (field.name, width) == ("bls12381", 4) {
        // The code of that time doubled the block even where there is only one.
        permutation.external = block_matrix(HORIZEN_M4, width);
    }
    Arc::new(permutation)
}

pub fn horizen_new(field: &Field, width: usize) -> AnyPermutation {
    Arc::new(horizen_large(field, width, SboxTag::Zero))
}

fn horizen_large(field: &Field, width: usize, tag: SboxTag) -> Poseidon2 {
    let shape = Shape::new(field, width, 8, if width <= 4 { 56 } else { 57 });
    let mut grain = Grain::new(&shape, tag);
    let constants = grain.checked(Poseidon2::constant_count(&shape));
    with_horizen_matrices(shape, constants, || {
        let rejected_candidates = match (field.name, tag, width) {
            ("bn254", SboxTag::One, 4) => 2,
            ("bn254", SboxTag::Zero, 4) => 4,
            ("bn254", SboxTag::Zero, 8) => 30,
            ("bn254", SboxTag::Zero, 12 | 16) => 6,
            ("bls12381", _, 4) => 0,
            ("bls12381", SboxTag::One, 8) => 4,
            ("bls12381", SboxTag::Zero, 8) => 8,
            _ => panic!("no diagonal for {} at width {width}", field.name),
        };
        grain.reduced(rejected_candidates * width);
        draw_diagonal(field, &mut grain, width)
    })
}

pub fn gnark<const FULL: usize, const PARTIAL: usize>(
    field: &Field,
    width: usize,
) -> AnyPermutation {
    let curve = if field.name == "bn254" { "BN254" } else { "BLS12_381" };
    let seed = format!("Poseidon2-{curve}[t={width},rF={FULL},rP={PARTIAL},d=5]");
    let chain =
        std::iter::successors(Some(Keccak256::digest(seed)), |h| Some(Keccak256::digest(h)));
    let shape = Shape::new(field, width, FULL, PARTIAL);
    let links = chain.skip(1).take(Poseidon2::constant_count(&shape));
    let constants = links.map(|link| BigUint::from_bytes_be(&link) % &field.p).collect();
    Arc::new(with_horizen_matrices(shape, constants, || panic!("only widths 2 and 3 use Keccak")))
}
