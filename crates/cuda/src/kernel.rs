//! Descriptions of kernels, each paired with CPU code that computes the same function.
//!
//! Making a description is cheap: nothing is compiled. Within a process, a `name` must identify one function.

use std::ffi::CStr;

use seastack_core::field::{Field, stored_bytes};
use seastack_core::mode::{pack_bytes, packed_len};
use seastack_core::{Backend, Blake3, Mode, Permutation, decode_le, encode_le};

use crate::source::{self, files};
use crate::{DIGEST_BYTES, Error, Result};

/// The representation of field elements in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// As integers, which the card checks to be below p.
    Canonical,
    /// As `seastack-core` and Plonky3 store them, which for some fields is Montgomery form.
    Stored,
}

pub(crate) enum Entry {
    HashRows,
    Climb,
    PermuteStates,
    /// Holds the serialised proof-of-work problem.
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

/// The CPU version of a kernel, from rows, pairs or states of canonical values to results. `None` is a bug.
type OnCpu = Box<dyn Fn(&[u8]) -> Option<Vec<u8>> + Send + Sync>;

/// A function that a GPU may be able to compute: its CUDA source, if any, and a CPU version to test against.
pub struct Kernel {
    pub(crate) name: String,
    pub(crate) entry: Entry,
    /// The size of the values that it reads.
    pub(crate) element_bytes: usize,
    /// The number of values in each row, pair or state of the self-test.
    pub(crate) item_len: usize,
    /// Generates the source that precedes the entry point, or `None` if the function has no kernel.
    pub(crate) definitions: Box<dyn Fn() -> Option<String> + Send + Sync>,
    pub(crate) on_cpu: OnCpu,
}

/// The self-test's row width: several blocks at any rate, and then a partial one.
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

fn blake3_many(hash: Blake3, inputs: &[u8], len: usize) -> Option<Vec<u8>> {
    let mut digests = vec![[0; DIGEST_BYTES]; inputs.len() / len];
    hash.hash_many(Backend::best(), inputs, len, &mut digests).ok()?;
    Some(digests.into_flattened())
}

impl Kernel {
    pub(crate) fn new(
        name: String,
        entry: Entry,
        element_bytes: usize,
        item_len: usize,
        definitions: impl Fn() -> Option<String> + Send + Sync + 'static,
        on_cpu: impl Fn(&[u8]) -> Option<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        let (definitions, on_cpu) = (Box::new(definitions), Box::new(on_cpu));
        Self { name, entry, element_bytes, item_len, definitions, on_cpu }
    }

    /// The name, which errors show.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The complete CUDA source, or an error if the function has no kernel.
    pub fn source(&self) -> Result<String> {
        let definitions = (self.definitions)().ok_or_else(|| Error::NoKernel(self.name.clone()))?;
        Ok(definitions + self.entry.text())
    }

    /// A placeholder for a function that has no GPU kernel.
    pub fn missing(name: String) -> Self {
        Self { name, definitions: Box::new(|| None), on_cpu: Box::new(|_| None), ..Self::gather() }
    }

    /// Gathers scattered pieces of GPU memory. Its self-test reverses their order.
    pub fn gather() -> Self {
        let on_cpu = |bytes: &[u8]| Some(bytes.rchunks(12).flatten().copied().collect());
        Self::new("openings".to_owned(), Entry::Gather, 4, 3, || Some(source::prelude()), on_cpu)
    }

    /// Hashes rows, of any width that the mode accepts. For `right_to_left`, rows are zero-padded.
    pub fn rows<F: Field>(name: String, mode: Mode<'static, F>) -> Self {
        let (least, most) = mode.inputs().into_inner();
        let width = TRIAL_WIDTH.next_multiple_of(mode.input_step()).clamp(least, most);
        let definitions = move || Some(source::mode(&mode)? + ROW_INPUT);
        let on_cpu = move |rows: &[u8]| hash_rows(&mode, &decode(rows)?, width);
        Self::new(name, Entry::HashRows, F::BYTES, width, definitions, on_cpu)
    }

    /// Hashes byte strings of whole 32-bit words, packing each into elements as `pack_bytes` does.
    pub fn packed_rows<F: Field>(name: String, mode: Mode<'static, F>) -> Self {
        let definitions = move || {
            let (bits, input) =
                (F::MODULUS.bits() - 1, files!("input/part.cuh", "input/digits.cuh"));
            Some(format!("{}constexpr int DIGIT_BITS = {bits};\n{input}", source::mode(&mode)?))
        };
        let on_cpu = move |bytes: &[u8]| {
            let (strings, width) =
                (bytes.chunks(4 * TRIAL_WIDTH), packed_len::<F>(4 * TRIAL_WIDTH));
            let mut rows = vec![F::ZERO; strings.len() * width];
            for (string, row) in strings.zip(rows.chunks_mut(width)) {
                pack_bytes(Backend::best(), string, row).ok()?;
            }
            hash_rows(&mode, &rows, width)
        };
        Self::new(name, Entry::HashRows, 4, TRIAL_WIDTH, definitions, on_cpu)
    }

    /// Compresses pairs of digests into their parents.
    pub fn nodes<F: Field>(name: String, mode: Mode<'static, F>) -> Self {
        let width = 2 * mode.digest_len();
        let on_cpu = move |pairs: &[u8]| hash_rows(&mode, &decode(pairs)?, width);
        Self::new(name, Entry::Climb, F::BYTES, width, move || source::mode(&mode), on_cpu)
    }

    /// Permutes states of canonical values.
    pub fn states<F: Field>(name: String, permutation: Permutation<'static, F>) -> Self {
        let on_cpu = move |bytes: &[u8]| {
            let mut states = decode(bytes)?;
            permutation.permute_many(Backend::best(), &mut states).ok()?;
            encode(&states)
        };
        let definitions = move || source::permutation(permutation);
        Self::new(name, Entry::PermuteStates, F::BYTES, permutation.width(), definitions, on_cpu)
    }

    /// BLAKE3 of rows of a small field's elements, as the CPU stores them.
    pub fn blake3_rows<F: Field>(name: String) -> Self {
        let on_cpu = |bytes: &[u8]| {
            blake3_many(Blake3::PLAIN, stored_bytes(&decode::<F>(bytes)?), TRIAL_WIDTH * F::BYTES)
        };
        let definitions = || Some(source::field::<F>() + &source::blake3(None) + ROW_INPUT);
        Self::new(name, Entry::HashRows, F::BYTES, TRIAL_WIDTH, definitions, on_cpu)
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
        let hash = key.map_or(Blake3::PLAIN, Blake3::keyed);
        let on_cpu = move |bytes: &[u8]| blake3_many(hash, bytes, 4 * item_len);
        Self::new(name, entry, 4, item_len, definitions, on_cpu)
    }
}
