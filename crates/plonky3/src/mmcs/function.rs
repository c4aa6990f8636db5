//! A tree's two functions: each is a hash of Seastack's, or else the stock one that it was given.

use alloc::boxed::Box;
use alloc::format;
use core::any::{Any, type_name};
use core::fmt;

use p3_symmetric::{CryptographicHasher, PseudoCompressionFunction};
use seastack_core::{Backend, Blake3};

use crate::intern::intern;
use crate::{Digest, Hash, SmallField};

pub(super) type HashRows<F, D> = dyn Fn(&[F], usize, &mut [D]) + Sync;
pub(super) type HashPairs<D> = dyn Fn(&[[D; 2]], &mut [D]) + Sync;

pub(super) enum Function<F: SmallField, D: Digest<F>, Stock: ?Sized + 'static> {
    Own(Hash<F, D>),
    Stock(&'static Stock),
}

pub(super) type Leaves<F, D> = Function<F, D, HashRows<F, D>>;
pub(super) type Nodes<F, D> = Function<F, D, HashPairs<D>>;

pub(super) fn rows_singly<F: Clone, D>(
    hasher: impl CryptographicHasher<F, D> + Sync + 'static,
) -> Box<HashRows<F, D>> {
    Box::new(move |rows, width, digests| {
        for (index, digest) in digests.iter_mut().enumerate() {
            *digest = hasher.hash_slice(&rows[index * width..][..width]);
        }
    })
}

pub(super) fn pairs_singly<D: Copy>(
    compression: impl PseudoCompressionFunction<D, 2> + Sync + 'static,
) -> Box<HashPairs<D>> {
    Box::new(move |pairs, parents| {
        parents.iter_mut().zip(pairs).for_each(|(it, &pair)| *it = compression.compress(pair));
    })
}

impl<F: SmallField, D: Digest<F>, Stock: ?Sized + Sync> Function<F, D, Stock> {
    /// Keeps one batched form of a function, which the types and its results on probes identify. The
    /// first time, it warns.
    pub fn stock<T: Any, B: FnOnce(T) -> Box<Stock>>(function: T, probes: &[D], batch: B) -> Self {
        let name = type_name::<T>();
        let key = format!("{name} {} {probes:?}", type_name::<B>());
        let kept = intern(Blake3::PLAIN.hash(key.as_bytes()), || {
            tracing::warn!(
                "Seastack has no hash like this {name}, so a tree calls it and gains nothing"
            );
            #[cfg(since = "0.4")]
            if let Some(packed) =
                super::packed::batched(&function).and_then(|it| it.downcast().ok())
            {
                return *packed;
            }
            batch(function)
        });
        Self::Stock(kept.as_ref())
    }
}

impl<F: SmallField, D: Digest<F>> Leaves<F, D> {
    pub fn hash(&self, rows: &[F], width: usize, digests: &mut [D]) {
        match self {
            Self::Own(hash) => hash.hash_rows(rows, width, digests),
            Self::Stock(function) => function(rows, width, digests),
        }
    }
}

impl<F: SmallField, D: Digest<F>> Nodes<F, D> {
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
