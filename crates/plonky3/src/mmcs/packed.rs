//! Calls stock functions on packed elements, as Plonky3's tree would.
//!
//! Not every stock function takes packed elements, so `Mmcs::new` cannot ask for that. It recognises the
//! usual ones that do by their types, and `Mmcs::new_packed` takes the rest.

use alloc::boxed::Box;
use core::any::Any;

use p3_baby_bear::{BabyBear, Poseidon2BabyBear};
use p3_field::{Field, PackedValue};
use p3_goldilocks::{Goldilocks, Poseidon2Goldilocks};
use p3_koala_bear::{KoalaBear, Poseidon2KoalaBear};
use p3_mersenne_31::{Mersenne31, Poseidon2Mersenne31};
use p3_symmetric::{
    CryptographicHasher, PaddingFreeSponge, PseudoCompressionFunction, TruncatedPermutation,
};

use super::function::{HashPairs, HashRows};
use crate::line::unpack;
use crate::{Digest, Mmcs, SmallField};

impl<F: SmallField, const N: usize> Mmcs<F, [F; N]>
where
    [F; N]: Digest<F>,
{
    /// As [`new`](Self::new), for functions that also take `F::Packing`. One that is not recognised
    /// then runs as fast as in Plonky3's tree, whatever its type.
    pub fn new_packed<H, C>(
        hasher: H,
        compression: C,
        #[cfg(since = "0.5")] cap_height: usize,
    ) -> Self
    where
        H: CryptographicHasher<F, [F; N]> + CryptographicHasher<F::Packing, [F::Packing; N]>,
        C: PseudoCompressionFunction<[F; N], 2> + PseudoCompressionFunction<[F::Packing; N], 2>,
        H: Sync + 'static,
        C: Sync + 'static,
    {
        Self {
            #[cfg(since = "0.5")]
            cap_height,
            ..Self::recognising((hasher, rows::<F, N>), (compression, pairs::<F, N>))
        }
    }
}

/// Lanes past the last row repeat it.
fn rows<F: Field, const N: usize>(
    hasher: impl CryptographicHasher<F::Packing, [F::Packing; N]> + Sync + 'static,
) -> Box<HashRows<F, [F; N]>> {
    Box::new(move |rows, width, digests| {
        let lanes = F::Packing::WIDTH;
        for (first, digests) in (0..).step_by(lanes).zip(digests.chunks_mut(lanes)) {
            let (rows, last) = (&rows[first * width..], digests.len() - 1);
            let column = |i| F::Packing::from_fn(|lane| rows[lane.min(last) * width + i]);
            let packed = hasher.hash_iter((0..width).map(column));
            digests.iter_mut().enumerate().for_each(|(lane, it)| *it = unpack(&packed, lane));
        }
    })
}

fn pairs<F: Field, const N: usize>(
    compression: impl PseudoCompressionFunction<[F::Packing; N], 2> + Sync + 'static,
) -> Box<HashPairs<[F; N]>> {
    Box::new(move |pairs, parents| {
        let lanes = F::Packing::WIDTH;
        for (pairs, parents) in pairs.chunks(lanes).zip(parents.chunks_mut(lanes)) {
            let element = |side: usize, i: usize| {
                F::Packing::from_fn(|lane| pairs[lane.min(pairs.len() - 1)][side][i])
            };
            let packed =
                compression.compress([0, 1].map(|side| core::array::from_fn(|i| element(side, i))));
            parents.iter_mut().enumerate().for_each(|(lane, it)| *it = unpack(&packed, lane));
        }
    })
}

/// The boxed [`HashRows`] or [`HashPairs`] for a function of one of the usual types.
pub fn batched(function: &dyn Any) -> Option<Box<dyn Any>> {
    macro_rules! recognise {
        ($field:ty, $permutation:ident, $n:literal: $($width:literal),*) => {$(
            type_check!(rows::<$field, $n>, PaddingFreeSponge<$permutation<$width>, $width, { $width - $n }, $n>);
            type_check!(pairs::<$field, $n>, TruncatedPermutation<$permutation<$width>, 2, $n, $width>);
        )*};
    }
    macro_rules! type_check {
        ($batch:expr, $known:ty) => {
            if let Some(known) = function.downcast_ref::<$known>() {
                return Some(Box::new($batch(known.clone())));
            }
        };
    }
    recognise!(KoalaBear, Poseidon2KoalaBear, 8: 16, 24);
    recognise!(BabyBear, Poseidon2BabyBear, 8: 16, 24);
    recognise!(Mersenne31, Poseidon2Mersenne31, 8: 16, 24);
    recognise!(Goldilocks, Poseidon2Goldilocks, 4: 8, 12, 16);
    None
}
