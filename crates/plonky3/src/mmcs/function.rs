//! A tree's two functions: each is a hash of Seastack's, or else the one that Plonky3's tree would call.

use alloc::format;
use core::any::type_name;
use core::fmt;

use p3_field::PackedValue;
use p3_symmetric::{CryptographicHasher, PseudoCompressionFunction};
use seastack_core::{Backend, Blake3};

use crate::intern::intern;
use crate::{Digest, Hash, SmallField};

/// A hasher that Plonky3's tree would take, with `F::Packing` where the digest is of `F`.
pub trait StockHasher<F: SmallField, D: Digest<F>>:
    CryptographicHasher<F, D> + Send + Sync + 'static
{
    #[doc(hidden)]
    fn hash_lanes(&self, row: impl Iterator<Item = D::Lanes>) -> D::Packed;
}

impl<F: SmallField, D: Digest<F>, H> StockHasher<F, D> for H
where
    H: CryptographicHasher<F, D> + CryptographicHasher<D::Lanes, D::Packed>,
    H: Send + Sync + 'static,
{
    fn hash_lanes(&self, row: impl Iterator<Item = D::Lanes>) -> D::Packed {
        self.hash_iter(row)
    }
}

/// A compression function that Plonky3's tree would take, with `F::Packing` where the digest is of `F`.
pub trait StockCompression<F: SmallField, D: Digest<F>>:
    PseudoCompressionFunction<D, 2> + Send + Sync + 'static
{
    #[doc(hidden)]
    fn compress_lanes(&self, pair: [D::Packed; 2]) -> D::Packed;
}

impl<F: SmallField, D: Digest<F>, C> StockCompression<F, D> for C
where
    C: PseudoCompressionFunction<D, 2> + PseudoCompressionFunction<D::Packed, 2>,
    C: Send + Sync + 'static,
{
    fn compress_lanes(&self, pair: [D::Packed; 2]) -> D::Packed {
        self.compress(pair)
    }
}

pub(super) enum Function<F: SmallField, D: Digest<F>, Stock: ?Sized + 'static> {
    Own(Hash<F, D>),
    Stock(&'static Stock),
}

pub(super) type Leaves<F, D> = Function<F, D, dyn Fn(&[F], usize, &mut [D]) + Sync>;
pub(super) type Nodes<F, D> = Function<F, D, dyn Fn(&[[D; 2]], &mut [D]) + Sync>;

/// Keeps one copy of a function, which its results on `probes` identify. The first time, it warns.
fn keep<T: Sync + 'static>(name: &str, probes: &dyn fmt::Debug, function: T) -> &'static T {
    intern(Blake3::PLAIN.hash(format!("{probes:?}").as_bytes()), || {
        tracing::warn!(
            "Seastack has no hash like this {name}, so a tree calls it at its own speed"
        );
        function
    })
}

impl<F: SmallField, D: Digest<F>> Leaves<F, D> {
    pub fn stock<H: StockHasher<F, D>>(hasher: H, probes: [D; 2]) -> Self {
        Self::Stock(keep(
            type_name::<H>(),
            &probes,
            move |rows: &[F], width: usize, digests: &mut [D]| {
                let lanes = D::Lanes::WIDTH;
                for (first, digests) in (0..).step_by(lanes).zip(digests.chunks_mut(lanes)) {
                    let (rows, last) = (&rows[first * width..], digests.len() - 1);
                    let column = |i| D::Lanes::from_fn(|lane| rows[lane.min(last) * width + i]);
                    D::unpack(&hasher.hash_lanes((0..width).map(column)), digests);
                }
            },
        ))
    }

    pub fn hash(&self, rows: &[F], width: usize, digests: &mut [D]) {
        match self {
            Self::Own(hash) => hash.hash_rows(rows, width, digests),
            Self::Stock(function) => function(rows, width, digests),
        }
    }
}

impl<F: SmallField, D: Digest<F>> Nodes<F, D> {
    pub fn stock<C: StockCompression<F, D>>(compression: C, pair: [D; 2]) -> Self {
        let probe = (pair, compression.compress(pair));
        Self::Stock(keep(type_name::<C>(), &probe, move |pairs: &[[D; 2]], parents: &mut [D]| {
            let lanes = D::Lanes::WIDTH;
            for (pairs, parents) in pairs.chunks(lanes).zip(parents.chunks_mut(lanes)) {
                let side = |side: usize| D::pack(|lane| &pairs[lane.min(pairs.len() - 1)][side]);
                D::unpack(&compression.compress_lanes([side(0), side(1)]), parents);
            }
        }))
    }

    pub fn hash(&self, pairs: &[[D; 2]], parents: &mut [D]) {
        match self {
            Self::Own(hash) => hash.hash_pairs(pairs, parents),
            Self::Stock(function) => function(pairs, parents),
        }
    }
}

impl<F: SmallField, D: Digest<F>, Stock: ?Sized> Function<F, D, Stock> {
    pub const fn own(&self) -> Option<Hash<F, D>> {
        if let Self::Own(hash) = self { Some(*hash) } else { None }
    }

    pub const fn with_backend(self, backend: Backend) -> Self {
        if let Self::Own(hash) = self { Self::Own(hash.with_backend(backend)) } else { self }
    }
}

impl<F: SmallField, D: Digest<F>, Stock: ?Sized> Clone for Function<F, D, Stock> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F: SmallField, D: Digest<F>, Stock: ?Sized> Copy for Function<F, D, Stock> {}

impl<F: SmallField, D: Digest<F>, Stock: ?Sized> fmt::Debug for Function<F, D, Stock> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.own().map_or("a stock function", |hash| hash.name()))
    }
}
