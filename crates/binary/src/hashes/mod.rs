//! Each hash, described once over words. The description hashes natively, and gives the witness, the constraints and
//! the verifier's matrices.

mod blake2s;
mod blake3;
mod keccak;
mod sha256;

use std::fmt;
use std::num::Wrapping;

use crate::circuit::Circuit;
use crate::word::Integer;
use crate::{Digest, Word};

/// A hash, as operations on [`Word`]s. [`Hash::of`] makes it provable.
///
/// Its functions must do the same operations on every call, whatever the type of word.
///
/// ```
/// use seastack_binary::{Claim, Description, Hash, Prover, Verifier, Word};
///
/// /// It shows the interface, and is no safe hash.
/// struct Stir;
///
/// impl Description for Stir {
///     const NAME: &str = "Stir";
///     const WORD_BITS: usize = 64;
///     const INPUT_WORDS: usize = 4;
///
///     fn compress<W: Word>(input: &[W]) -> impl AsRef<[W]> {
///         [0, 1, 2, 3].map(|i| (input[i] + W::constant(7u8)).rotate_right(13) ^ input[(i + 1) % input.len()])
///     }
///
///     fn hash<W: Word>(message: &[W]) -> impl AsRef<[W]> {
///         Self::compress(message)
///     }
/// }
///
/// let (hash, start) = (Hash::of::<Stir>(), [1; 32]);
/// let (end, proof) = Prover::new().chain(hash, start, 100)?;
/// Verifier::new().check(hash, Claim::Chain { start, count: 100, end }, &proof.bytes)?;
/// # Ok::<(), seastack_binary::Error>(())
/// ```
pub trait Description {
    /// What errors call it.
    const NAME: &str;
    /// The bits of a word: 32 or 64.
    const WORD_BITS: usize;
    /// The order of a word's bytes.
    const IS_BIG_ENDIAN: bool = false;
    /// The words that [`compress`](Self::compress) takes.
    const INPUT_WORDS: usize;

    /// Its compression function or permutation.
    fn compress<W: Word>(input: &[W]) -> impl AsRef<[W]>;

    /// Hashes a message of 32 or 64 bytes. The digest is the first 32 bytes of what it returns, filled up with zeros.
    fn hash<W: Word>(message: &[W]) -> impl AsRef<[W]>;
}

/// A hash that can be proved.
#[derive(Clone, Copy)]
pub struct Hash(&'static Compiled);

/// A description's instantiations.
struct Compiled {
    name: &'static str,
    circuit: fn(Step) -> Circuit,
    of_digest: fn(&Digest) -> Digest,
    of_pair: fn(&[u8; 64]) -> Digest,
}

/// Through a static its code is compiled here, once, and not with the settings of each crate that names it.
macro_rules! built_in {
    ($description:ty) => {{
        static COMPILED: Compiled = Compiled::of::<$description>();
        Hash(&COMPILED)
    }};
}

/// What one instance of a circuit does.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    /// Hashes a digest. One port has that and then the result.
    Chain,
    /// Hashes two digests. They and the result have a port each.
    Node,
    /// Compresses. One port has the input and then the output.
    Compression,
}

impl Hash {
    /// A compression takes the chaining value, the block, the counter, the block's length and the flags, in 112 bytes.
    /// It gives the next chaining value.
    pub const BLAKE3: Self = built_in!(blake3::Blake3);
    /// BLAKE2s-256. A compression takes the state, the block, the counter and the two flags, in 112 bytes.
    pub const BLAKE2S: Self = built_in!(blake2s::Blake2s);
    /// A compression takes the state and the block, in 96 bytes.
    pub const SHA256: Self = built_in!(sha256::Sha256);
    /// Its compression is Keccak-f, on 200 bytes.
    pub const KECCAK256: Self = built_in!(keccak::Keccak<0x01>);
    /// Its compression is Keccak-f too.
    pub const SHA3_256: Self = built_in!(keccak::Keccak<0x06>);
    /// Plonky3's sponge over Keccak-f, which does not pad.
    pub const KECCAK_F: Self = built_in!(keccak::Keccak<0>);

    /// Any other hash.
    pub const fn of<D: Description>() -> Self {
        Self(const { &Compiled::of::<D>() })
    }

    pub(crate) fn circuit(self, step: Step) -> Circuit {
        (self.0.circuit)(step)
    }

    pub(crate) fn of_digest(self, digest: &Digest) -> Digest {
        (self.0.of_digest)(digest)
    }

    pub(crate) fn of_pair(self, pair: &[u8; 64]) -> Digest {
        (self.0.of_pair)(pair)
    }
}

impl Compiled {
    const fn of<D: Description>() -> Self {
        const { assert!((D::WORD_BITS == 32 || D::WORD_BITS == 64) && D::INPUT_WORDS > 0) };
        if D::WORD_BITS == 32 {
            Self::over::<D, Wrapping<u32>, 32>()
        } else {
            Self::over::<D, Wrapping<u64>, 64>()
        }
    }

    const fn over<D: Description, I: Integer, const BITS: usize>() -> Self {
        Self {
            name: D::NAME,
            circuit: circuit::<D, BITS>,
            of_digest: digest::<D, I, 32>,
            of_pair: digest::<D, I, 64>,
        }
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name)
    }
}

impl fmt::Debug for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name)
    }
}

fn circuit<D: Description, const BITS: usize>(step: Step) -> Circuit {
    let size = 256 / BITS;
    match step {
        Step::Chain => Circuit::new::<BITS>(size, D::IS_BIG_ENDIAN, |digest| {
            vec![[digest, &padded::<_, 8>(D::hash(digest).as_ref())[..size]].concat()]
        }),
        Step::Node => Circuit::new::<BITS>(2 * size, D::IS_BIG_ENDIAN, |pair| {
            [&pair[..size], &pair[size..], &padded::<_, 8>(D::hash(pair).as_ref())[..size]]
                .map(Vec::from)
                .into()
        }),
        Step::Compression => Circuit::new::<BITS>(D::INPUT_WORDS, D::IS_BIG_ENDIAN, |input| {
            vec![[input, D::compress(input).as_ref()].concat()]
        }),
    }
}

fn digest<D: Description, I: Integer, const LEN: usize>(message: &[u8; LEN]) -> Digest {
    let (mut words, mut digest) = ([I::constant(0u8); 16], [0; 32]);
    for (word, bytes) in words.iter_mut().zip(message.chunks(I::BYTES)) {
        *word = I::read(bytes, D::IS_BIG_ENDIAN);
    }
    let state = D::hash(&words[..LEN / I::BYTES]);
    for (word, bytes) in state.as_ref().iter().zip(digest.chunks_mut(I::BYTES)) {
        word.write(bytes, D::IS_BIG_ENDIAN);
    }
    digest
}

/// The start of `words`, and then zeros.
#[inline(always)]
fn padded<W: Word, const N: usize>(words: &[W]) -> [W; N] {
    std::array::from_fn(|i| words.get(i).copied().unwrap_or(W::constant(0u8)))
}

/// Repeats `$body` with `$i` as each of the numbers. Natively, a state stays in registers only if its indices are
/// constants, and the compiler unrolls only small loops.
macro_rules! for_each {
    ($i:ident in [$($number:literal)*] $body:block) => {$({
        let $i: usize = $number;
        $body
    })*};
}

use for_each;
