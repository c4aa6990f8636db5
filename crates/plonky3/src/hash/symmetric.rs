//! Lets a [`Hash`] serve as the hasher and compression function of Plonky3's own tree, of any arity.

use alloc::vec;
use alloc::vec::Vec;

use p3_field::PackedValue;
use p3_symmetric::{CryptographicHasher, PseudoCompressionFunction};

use crate::digest::Output;
use crate::line::{pack, unpack};
use crate::{Digest, Hash, SmallField};

impl<F, P, W, const N: usize> CryptographicHasher<P, [W; N]> for Hash<F, [W::Value; N]>
where
    F: SmallField,
    P: PackedValue<Value = F>,
    W: PackedValue,
    [W::Value; N]: Digest<F>,
{
    /// If this is above 1, Plonky3's tree passes batches of unpacked rows to `hash_many`.
    #[cfg(since = "0.8")]
    const LANES: usize = if P::WIDTH == 1 { super::LANES } else { 1 };

    fn hash_iter<I: IntoIterator<Item = P>>(&self, input: I) -> [W; N] {
        let mut digest = [[W::from_fn(|_| W::Value::default()); N]];
        hash_packed(self, &input.into_iter().collect::<Vec<_>>(), &mut digest);
        digest[0]
    }

    #[cfg(since = "0.8")]
    fn hash_many(&self, input: &[P], out: &mut [[W; N]]) {
        hash_packed(self, input, out);
    }
}

/// With more than two children, this is `TruncatedPermutation` if they fit the state, and otherwise
/// `CompressionFunctionFromHasher`.
impl<F, W, const N: usize, const ARITY: usize> PseudoCompressionFunction<[W; N], ARITY>
    for Hash<F, [W::Value; N]>
where
    F: SmallField,
    W: PackedValue,
    [W::Value; N]: Digest<F>,
{
    #[cfg(since = "0.8")]
    const LANES: usize = if W::WIDTH == 1 { super::LANES } else { 1 };

    fn compress(&self, input: [[W; N]; ARITY]) -> [W; N] {
        let mut parent = [input[0]];
        compress_packed(self, &[input], &mut parent);
        parent[0]
    }

    #[cfg(since = "0.8")]
    fn compress_many(&self, inputs: &[[[W; N]; ARITY]], out: &mut [[W; N]]) {
        compress_packed(self, inputs, out);
    }
}

fn hash_packed<F, P, W, const N: usize>(
    hash: &Hash<F, [W::Value; N]>,
    input: &[P],
    out: &mut [[W; N]],
) where
    F: SmallField,
    P: PackedValue<Value = F>,
    W: PackedValue,
    [W::Value; N]: Digest<F>,
{
    const { assert!(P::WIDTH == W::WIDTH, "rows and digests must be packed alike") };
    let Some(width) = input.len().checked_div(out.len()) else { return };
    assert_eq!(width * out.len(), input.len(), "the rows must be of one width");
    through_lanes(out, |digests| {
        if P::WIDTH == 1 {
            return hash.hash_rows(P::unpack_slice(input), width, digests);
        }
        let row = |row: usize| {
            let packed = &input[row / P::WIDTH * width..][..width];
            packed.iter().map(move |element| element.as_slice()[row % P::WIDTH])
        };
        hash.hash_rows(&(0..digests.len()).flat_map(row).collect::<Vec<_>>(), width, digests);
    });
}

fn compress_packed<F, W, const N: usize, const ARITY: usize>(
    hash: &Hash<F, [W::Value; N]>,
    groups: &[[[W; N]; ARITY]],
    out: &mut [[W; N]],
) where
    F: SmallField,
    W: PackedValue,
    [W::Value; N]: Digest<F>,
{
    const { assert!(ARITY >= 2, "a node has at least two children") };
    assert_eq!(groups.len(), out.len(), "there must be an output for each group");
    let group =
        |index: usize| groups[index / W::WIDTH].each_ref().map(|it| unpack(it, index % W::WIDTH));
    through_lanes(out, |parents| {
        let children: Vec<_> = (0..parents.len()).map(group).collect();
        Output::hash_groups(hash, children.as_flattened(), ARITY, parents);
    });
}

/// Calls `hash` to compute one unpacked digest per lane, and packs the digests into `out`.
fn through_lanes<W: PackedValue, const N: usize>(
    out: &mut [[W; N]],
    hash: impl FnOnce(&mut [[W::Value; N]]),
) {
    let mut digests = vec![[W::Value::default(); N]; out.len() * W::WIDTH];
    hash(&mut digests);
    for (packed, lanes) in out.iter_mut().zip(digests.chunks_exact(W::WIDTH)) {
        *packed = pack(lanes);
    }
}
