//! SHA-256 of many inputs of one length, one in each lane.

pub(crate) mod compress;

use self::compress::{IV, SharedBlock, compress};
use crate::arch::{Words, cast};
use crate::batch::blocks::{BLOCK_LEN, load_block, prefetch_next_group, store_digests};
use crate::batch::{Backend, Kernel, Simd};
use crate::error::LengthError;
use crate::uint::U256;

/// SHA-256 in batches.
///
/// It does not use the CPU's SHA instructions, which are faster for a few inputs. The `seastack`
/// crate chooses between the two.
///
/// ```
/// use seastack_core::{Backend, Sha256};
///
/// let mut digests = [[0; 32]; 2];
/// Sha256.hash_many(Backend::best(), b"oneabc", 3, &mut digests)?;
/// assert_eq!(digests[1][..4], [0xba, 0x78, 0x16, 0xbf]);
/// # Ok::<(), seastack_core::LengthError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sha256;

impl Sha256 {
    /// Hashes `digests.len()` consecutive inputs of `len` bytes each.
    pub fn hash_many(
        &self,
        backend: Backend,
        inputs: &[u8],
        len: usize,
        digests: &mut [[u8; 32]],
    ) -> Result<(), LengthError> {
        LengthError::check("input bytes", inputs.len(), digests.len().saturating_mul(len))?;
        hash(backend, Form::Bytes, inputs, len, digests);
        Ok(())
    }

    /// Hashes `digests.len()` consecutive groups of `group_len` integers. Each integer stands for its 32
    /// big-endian bytes, as in Solidity, and so does each digest.
    pub fn hash_integers(
        &self,
        backend: Backend,
        inputs: &[U256],
        group_len: usize,
        digests: &mut [U256],
    ) -> Result<(), LengthError> {
        LengthError::check("integers", inputs.len(), digests.len().saturating_mul(group_len))?;
        let (len, digests) =
            (group_len.saturating_mul(32), cast::bytes_mut(digests).as_chunks_mut().0);
        hash(backend, Form::Integers, cast::bytes(inputs), len, digests);
        Ok(())
    }
}

fn hash(backend: Backend, form: Form, inputs: &[u8], len: usize, digests: &mut [[u8; 32]]) {
    let padding = &Padding::new(len);
    backend.for_count(digests.len()).run(HashMany { form, inputs, len, padding, digests });
}

/// What the memory of inputs and digests holds.
#[derive(Clone, Copy)]
enum Form {
    Bytes,
    /// [`U256`]s, whose words lie least significant first.
    Integers,
}

impl Form {
    /// Converts between memory's little-endian words and SHA-256's big-endian ones, in either direction.
    #[inline(always)]
    fn convert<W: Words, const N: usize>(self, words: &mut [W; N]) {
        let given = *words;
        if let Self::Integers = self {
            for i in 0..N {
                words[i] = given[i ^ 7];
            }
            return;
        }
        // AVX-512F cannot shuffle bytes. The mask is opaque, or the compiler would shuffle in halves.
        let odd_bytes = W::splat(given[0].simd(), 0xff00_ff00).opaque();
        for i in 0..N {
            let (odd, even) = (given[i].rotate_right(8), given[i].rotate_right(24));
            words[i] = odd_bytes.and(odd).xor(odd_bytes.not_and(even));
        }
    }
}

/// What follows an input: a set bit, zeros, and the input's length in bits, to end a block.
struct Padding {
    /// The part that shares a block with the input, with zeros in the input's place.
    after_input: [u32; 16],
    /// The last block, if it has no input in it.
    own_block: Option<SharedBlock>,
}

impl Padding {
    fn new(len: usize) -> Self {
        let (mut words, tail) = ([[0; 16]; 2], len % BLOCK_LEN);
        words[0][tail / 4] = 0x8000_0000 >> (8 * (tail % 4));
        let length_fits = tail + 9 <= BLOCK_LEN;
        let (last, bits) = (usize::from(!length_fits), (len as u64).wrapping_mul(8));
        (words[last][14], words[last][15]) = ((bits >> 32) as u32, bits as u32);
        let own_block = (tail == 0 || !length_fits).then(|| SharedBlock::new(words[last]));
        Self { after_input: words[0], own_block }
    }
}

struct HashMany<'a> {
    form: Form,
    inputs: &'a [u8],
    len: usize,
    padding: &'a Padding,
    digests: &'a mut [[u8; 32]],
}

impl Kernel for HashMany<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { form, inputs, len, padding, digests } = self;
        let lanes = S::Words::COUNT;
        for (group, digests) in digests.chunks_mut(lanes).enumerate() {
            let inputs = &inputs[group * lanes * len..];
            let mut chain = [S::Words::splat(simd, 0); 8];
            for i in 0..8 {
                chain[i] = Words::splat(simd, IV[i]);
            }
            for index in 0..len.div_ceil(BLOCK_LEN) {
                prefetch_next_group(simd, inputs, len, index);
                let start = index * BLOCK_LEN;
                let present = (len - start).min(BLOCK_LEN);
                let mut block = load_block(simd, &inputs[start..], len, present, digests.len());
                form.convert(&mut block);
                if present < BLOCK_LEN {
                    for i in 0..16 {
                        block[i] = Words::add(block[i], Words::splat(simd, padding.after_input[i]));
                    }
                }
                compress(&mut chain, block);
            }
            if let Some(block) = &padding.own_block {
                block.compress(&mut chain);
            }
            form.convert(&mut chain);
            store_digests(chain, digests);
        }
    }
}
