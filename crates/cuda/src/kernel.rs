//! The kernels, each with the CPU's code for the same function.
//!
//! Making one costs next to nothing. A `name` must stand for one function in the whole process.

use std::ffi::CStr;

use seastack_core::field::Field;
use seastack_core::mode::{pack_bytes, packed_len};
use seastack_core::{Backend, Blake3, Mode, Permutation, decode_le, encode_le};

use crate::source::{self, files};
use crate::{DIGEST_BYTES, Error, Result};

/// How field elements lie in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// As integers, which the card checks to be below p.
    Canonical,
    /// As the core and Plonky3 keep them.
    Stored,
}

pub(crate) enum Entry {
    HashRows,
    Climb,
    PermuteStates,
    /// With the puzzle that its trial solves.
    Grind(Vec<u8>),
    Gather,
}

impl Entry {
    pub fn name(&self) -> &'static CStr {
        match self {
            Self::HashRows => c"hash_rows",
            Self::Climb => c"climb",
            Self::PermuteStates => c"permute_states",
            Self::Grind(_) => c"grind",
            Self::Gather => c"gather",
        }
    }

    fn text(&self) -> &'static str {
        match self {
            Self::HashRows => files!("entry/hash_rows.cu"),
            Self::Climb => files!("entry/climb.cu"),
            Self::PermuteStates => files!("entry/permute_states.cu"),
            Self::Grind(_) => files!("entry/grind.cu"),
            Self::Gather => files!("entry/gather.cu"),
        }
    }
}

/// From whole items of canonical values to their results. `None` is a fault of this crate.
type Twin = Box<dyn Fn(&[u8]) -> Option<Vec<u8>> + Send + Sync>;

/// A function that a card may be able to compute.
pub struct Kernel {
    pub(crate) name: String,
    pub(crate) entry: Entry,
    /// The size of the values that it reads.
    pub(crate) element_bytes: usize,
    /// The values in each row, pair or state of its trial.
    pub(crate) item_len: usize,
    /// What comes before the entry point, if the function has a kernel.
    pub(crate) definitions: Box<dyn Fn() -> Option<String> + Send + Sync>,
    pub(crate) twin: Twin,
}

/// Several blocks at any rate, and a short one.
const TRIAL_WIDTH: usize = 37;

const ROW_INPUT: &str = files!("input/part.cuh", "input/row.cuh");

fn decode<F: Field>(bytes: &[u8]) -> Option<Vec<F>> {
    let mut elements = vec![F::ZERO; bytes.len() / F::BYTES];
    decode_le(Backend::best(), bytes, &mut elements).ok().map(|()| elements)
}

fn encode<F: Field>(elements: &[F]) -> Option<Vec<u8>> {
    let mut bytes = vec![0; size_of_val(elements)];
    encode_le(Backend::best(), elements, &mut bytes).ok().map(|()| bytes)
}

fn hash_rows<F: Field>(mode: &Mode<'_, F>, rows: &[F], width: usize) -> Option<Vec<u8>> {
    let mut digests = vec![F::ZERO; rows.len() / width * mode.digest_len()];
    mode.hash_rows(Backend::best(), rows, width, &mut digests).ok()?;
    encode(&digests)
}

impl Kernel {
    /// The name, which errors show.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text, for the compiler.
    pub fn source(&self) -> Result<String> {
        let definitions = (self.definitions)().ok_or_else(|| Error::NoKernel(self.name.clone()))?;
        Ok(definitions + self.entry.text())
    }

    /// A function that no card computes.
    pub fn missing(name: String) -> Self {
        Self { name, definitions: Box::new(|| None), twin: Box::new(|_| None), ..Self::gather() }
    }

    /// Copies pieces of memory. Its trial reverses their order.
    pub fn gather() -> Self {
        Self {
            name: "openings".to_owned(),
            entry: Entry::Gather,
            element_bytes: 4,
            item_len: 3,
            definitions: Box::new(|| Some(source::prelude())),
            twin: Box::new(|bytes| Some(bytes.rchunks(12).flatten().copied().collect())),
        }
    }

    /// Hashes rows, of widths that the mode takes. Zeros fill those of `right_to_left`.
    pub fn rows<F: Field>(name: String, mode: Mode<'static, F>) -> Self {
        let (least, most) = mode.inputs().into_inner();
        let width = TRIAL_WIDTH.next_multiple_of(mode.input_step()).clamp(least, most);
        Self {
            name,
            entry: Entry::HashRows,
            element_bytes: F::BYTES,
            item_len: width,
            definitions: Box::new(move || Some(source::mode(&mode)? + ROW_INPUT)),
            twin: Box::new(move |rows| hash_rows(&mode, &decode(rows)?, width)),
        }
    }

    /// Hashes rows of 32-bit words, as the elements that `pack_bytes` makes of each.
    pub fn packed_rows<F: Field>(name: String, mode: Mode<'static, F>) -> Self {
        let definitions = move || {
            let (bits, input) =
                (F::MODULUS.bits() - 1, files!("input/part.cuh", "input/digits.cuh"));
            Some(format!("{}constexpr int DIGIT_BITS = {bits};\n{input}", source::mode(&mode)?))
        };
        let twin = move |bytes: &[u8]| {
            let (strings, width) =
                (bytes.chunks(4 * TRIAL_WIDTH), packed_len::<F>(4 * TRIAL_WIDTH));
            let mut rows = vec![F::ZERO; strings.len() * width];
            for (string, row) in strings.zip(rows.chunks_mut(width)) {
                pack_bytes(Backend::best(), string, row).ok()?;
            }
            hash_rows(&mode, &rows, width)
        };
        Self {
            definitions: Box::new(definitions),
            twin: Box::new(twin),
            ..Self::blake3_words(name, None)
        }
    }

    /// Joins pairs of digests.
    pub fn nodes<F: Field>(name: String, mode: Mode<'static, F>) -> Self {
        let width = 2 * mode.digest_len();
        Self {
            name,
            entry: Entry::Climb,
            element_bytes: F::BYTES,
            item_len: width,
            definitions: Box::new(move || source::mode(&mode)),
            twin: Box::new(move |pairs| hash_rows(&mode, &decode(pairs)?, width)),
        }
    }

    /// Permutes states of canonical values.
    pub fn states<F: Field>(name: String, permutation: Permutation<'static, F>) -> Self {
        let twin = move |bytes: &[u8]| {
            let mut states = decode(bytes)?;
            permutation.permute_many(Backend::best(), &mut states).ok()?;
            encode(&states)
        };
        Self {
            name,
            entry: Entry::PermuteStates,
            element_bytes: F::BYTES,
            item_len: permutation.width(),
            definitions: Box::new(move || source::permutation(permutation)),
            twin: Box::new(twin),
        }
    }

    /// BLAKE3 of rows of a small field's elements, as the CPU stores them.
    pub fn blake3_rows<F: Field>(name: String) -> Self {
        let twin = |bytes: &[u8]| {
            let rows = decode::<F>(bytes)?;
            let mut digests = vec![[0; DIGEST_BYTES]; rows.len() / TRIAL_WIDTH];
            Blake3::PLAIN.hash_rows(Backend::best(), &rows, TRIAL_WIDTH, &mut digests).ok()?;
            Some(digests.into_flattened())
        };
        Self {
            element_bytes: F::BYTES,
            definitions: Box::new(|| {
                Some(source::field::<F>() + &source::blake3(None) + ROW_INPUT)
            }),
            twin: Box::new(twin),
            ..Self::blake3_words(name, None)
        }
    }

    /// BLAKE3 of rows of 32-bit words.
    pub fn blake3_words(name: String, key: Option<&'static [u8; 32]>) -> Self {
        Self::blake3(name, key, Entry::HashRows, TRIAL_WIDTH)
    }

    /// BLAKE3 of pairs of digests.
    pub fn blake3_nodes() -> Self {
        Self::blake3("the nodes of BLAKE3".to_owned(), None, Entry::Climb, 2 * DIGEST_BYTES / 4)
    }

    fn blake3(name: String, key: Option<&'static [u8; 32]>, entry: Entry, item_len: usize) -> Self {
        let input = if matches!(entry, Entry::HashRows) { ROW_INPUT } else { "" };
        let definitions = move || {
            Some(source::prelude() + files!("field/words.cuh") + &source::blake3(key) + input)
        };
        let twin = move |bytes: &[u8]| {
            let mut digests = vec![[0; DIGEST_BYTES]; bytes.len() / (4 * item_len)];
            let hash = key.map_or(Blake3::PLAIN, Blake3::keyed);
            hash.hash_many(Backend::best(), bytes, 4 * item_len, &mut digests).ok()?;
            Some(digests.into_flattened())
        };
        let (definitions, twin) = (Box::new(definitions), Box::new(twin));
        Self { name, entry, element_bytes: 4, item_len, definitions, twin }
    }
}
