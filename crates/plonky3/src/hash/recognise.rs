//! Finds the hash that one of Plonky3's functions computes, by running both on probes.

use core::array;

use p3_symmetric::{CryptographicHasher, PseudoCompressionFunction};
use seastack_core::field::Field;

use crate::{Digest, Error, Hash, SmallField};

/// 240 elements fill the last block at every rate, and 37 at none, so both kinds of padding are probed.
/// Some hashers pass a short row through, so there is also one of a single element.
pub(crate) fn probe<F: SmallField, D>(mut hash: impl FnMut(&[F]) -> D) -> [D; 3] {
    let row: [F; 240] = array::from_fn(|i| F::from_core(Field::reduce((i as u64 + 1).into())));
    [&row[..37], &row, &row[..1]].map(&mut hash)
}

impl<F: SmallField, D: Digest<F>> Hash<F, D> {
    /// The hash whose leaves are those of `hasher`: one of the catalogue, or one of its Poseidon2 with the
    /// round constants that `hasher` holds, as from `new_from_rng_128`. Those can be read over KoalaBear,
    /// BabyBear and BN254.
    pub fn like_hasher(hasher: &impl CryptographicHasher<F, D>) -> Result<Self, Error> {
        let expected = probe(|row| hasher.hash_slice(row));
        let agrees = |hash: &Self| hash.probes() == expected;
        Self::all()
            .flat_map(D::variants)
            .find(agrees)
            .or_else(|| Self::read(hasher, agrees))
            .ok_or(Error::UnknownFunction("hasher"))
    }

    /// The same for nodes, from a pair of digests to try.
    pub(crate) fn like_compression(
        function: &impl PseudoCompressionFunction<D, 2>,
        likeliest: Option<Self>,
        pair: [D; 2],
    ) -> Result<Self, Error> {
        let expected = [function.compress(pair)];
        let agrees = |hash: &Self| {
            let mut parent = [D::default()];
            hash.hash_pairs(&[pair], &mut parent);
            parent == expected
        };
        let known = likeliest.into_iter().chain(Self::all()).find(agrees);
        known
            .or_else(|| Self::read(function, agrees))
            .ok_or(Error::UnknownFunction("compression function"))
    }

    pub(crate) fn probes(&self) -> [D; 3] {
        probe(|row| {
            let mut digest = [D::default()];
            self.hash_rows(row, row.len(), &mut digest);
            digest[0]
        })
    }

    #[cfg(not(all(since = "0.4", feature = "own-constants")))]
    fn read<T>(_: &T, _: impl Fn(&Self) -> bool) -> Option<Self> {
        None
    }

    #[cfg(all(since = "0.4", feature = "own-constants"))]
    fn read<T>(function: &T, agrees: impl Fn(&Self) -> bool) -> Option<Self> {
        let constants = super::read::round_constants(function)?;
        Self::all()
            .filter_map(|hash| D::with_constants(&hash, &constants))
            .flat_map(D::variants)
            .find(agrees)
    }
}
