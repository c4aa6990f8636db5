//! Generates a kernel's CUDA source from the files in `kernels/` and the permutation's constants.
//!
//! One thread hashes one row or node, with no shared memory. All PTX is in `ptx.cuh`, each piece beside
//! a C++ equivalent, so that an ordinary compiler can run the kernels in tests.

use seastack_core::field::{Field, Representation};
use seastack_core::mode::{Absorption, LengthTag, Padding, SpongeParameters};
use seastack_core::permutation::{Design, ExternalMatrix, PermutationInfo};
use seastack_core::{Mode, Permutation};

use crate::{BLOCK, DIGEST_BYTES};

/// Concatenates the named files, each after a `#line` directive for the compiler's messages.
macro_rules! files {
    ($($name:literal),*) => {
        concat!($("#line 1 \"", $name, "\"\n", include_str!(concat!("../kernels/", $name))),*)
    };
}
pub(crate) use files;

/// Constant memory has 64 KiB. Larger tables go to global memory.
const CONSTANT_BYTES: usize = 60 << 10;

pub(crate) fn prelude() -> String {
    format!("constexpr int BLOCK = {BLOCK};\n{}", files!("prelude.cuh", "ptx.cuh"))
}

fn two_to<F: Field>(exponent: u32) -> F {
    (F::ONE + F::ONE).pow(exponent.into())
}

fn list(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}

fn words(bytes: &[u8; 32]) -> String {
    list(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)))
}

/// An initialiser of the field's `Element`.
fn literal<F: Field>(element: F) -> String {
    match F::REPRESENTATION {
        Representation::Montgomery256 => {
            format!("{{{{{}}}}}", words(&(element * two_to(256)).to_uint().to_le_bytes()))
        }
        Representation::Montgomery31 => format!("{{{}u}}", element * two_to(32)),
        _ => format!("{{{element}u}}"),
    }
}

/// The prelude and the field.
pub(crate) fn field<F: Field>() -> String {
    let modulus = F::MODULUS;
    let word31 = || format!("constexpr u32 P = {modulus};\n{}", files!("field/word31.cuh"));
    let text = match F::REPRESENTATION {
        Representation::Goldilocks => files!("field/goldilocks.cuh").to_owned(),
        Representation::Mersenne31 => word31() + files!("field/mersenne31.cuh"),
        Representation::Montgomery31 => word31() + files!("field/monty31.cuh"),
        _ => {
            // Newton's iteration for `1 / p mod 2^32`: each step doubles the number of correct bits.
            let low = modulus.to_limbs()[0] as u32;
            let step = |inverse: u32, _| {
                inverse.wrapping_mul(2u32.wrapping_sub(low.wrapping_mul(inverse)))
            };
            format!(
                "constexpr u32 NEGATIVE_INVERSE = {}u;\n\
                 __constant__ const u32 MODULUS[] = {{{}}}, TWO_TO_512[] = {{{}}};\n{}",
                (0..5).fold(1, step).wrapping_neg(),
                words(&modulus.to_le_bytes()),
                words(&two_to::<F>(512).to_uint().to_le_bytes()),
                files!("field/fp256.cuh"),
            )
        }
    };
    prelude() + &text
}

fn tables<F: Field>(tables: &[(&str, &[F])]) -> String {
    let count: usize = tables.iter().map(|(_, table)| table.len()).sum();
    let space = if count * F::BYTES <= CONSTANT_BYTES { "__constant__" } else { "__device__" };
    let table = |(name, values): &(&str, &[F])| {
        let literals = list(values.iter().map(|&it| literal(it)));
        format!("{space} const Element {name}[] = {{{literals}}};\n")
    };
    tables.iter().map(table).collect()
}

/// The element as a signed integer, if its magnitude is at most `most`.
fn small<F: Field>(element: F, most: u64) -> Option<i64> {
    let size = |element: F| element.to_uint().to_u64().filter(|&it| it <= most).map(|it| it as i64);
    size(element).or_else(|| size(-element).map(|size| -size))
}

/// The prelude, the field and `permute`, if the design is Poseidon2, Poseidon or Monolith.
pub(crate) fn permutation<F: Field>(permutation: Permutation<'_, F>) -> Option<String> {
    let (info, constants) = (permutation.info(), permutation.constants());
    let PermutationInfo { design, width, full_rounds: full, partial_rounds: partial, .. } = info;
    let (rounds, matrix) = (&constants.round_constants, constants.matrix.concat());
    let other = |name| constants.others.iter().find(|it| it.0 == name).map(|it| &it.1[..]);

    let (tables, design) = if let Design::Poseidon2(external) = design {
        let diagonal = other("internal_diagonal")?;
        let negated = |rounds: Vec<F>| rounds.into_iter().map(|it| -it).collect::<Vec<_>>();
        let (opening, rest) = rounds.split_at(full / 2);
        let (middle, closing) = rest.split_at(partial);
        let factor = other("internal_sum_factor");
        let is_montgomery31 = F::REPRESENTATION == Representation::Montgomery31;
        if factor.is_some_and(|it| !is_montgomery31 || it[0] * two_to(32) != F::ONE) {
            return None;
        }
        let entries = diagonal.iter().map(|&it| small(it, 4));
        let text = tables(&[
            ("FULL_CONSTANTS", &negated([opening, closing].concat().concat())),
            ("PARTIAL_CONSTANTS", &negated(middle.concat())),
            ("DIAGONAL", diagonal),
        ]) + &format!(
            "constexpr bool HAS_PLONKY3_M4 = {}, ADDS_BLOCKS = {};\nconstexpr bool SHIFTS_SUM = {}, DIAGONAL_IS_SMALL = {};\n\
             __constant__ const int SMALL_DIAGONAL[] = {{{}}};\n",
            external == ExternalMatrix::Plonky3,
            external != ExternalMatrix::Paper || width != 4,
            factor.is_some(),
            entries.clone().all(|entry| entry.is_some()),
            list(entries.map(|entry| entry.unwrap_or(0))),
        );
        (text, files!("hash/layers.cuh", "hash/poseidon2.cuh"))
    } else if design == Design::Poseidon && constants.partial_sbox_index == 0 {
        let table = constants.recurrence(full);
        let text = tables(&[
            ("FULL_CONSTANTS", &[&table[0][..], &table[2]].concat()),
            ("PARTIAL_CONSTANTS", &table[1]),
            ("RECURRENCE", &table[3]),
            ("EXIT", &table[4]),
            ("MATRIX", &matrix),
        ]);
        (text, files!("hash/layers.cuh", "hash/poseidon.cuh"))
    } else if design == Design::Monolith {
        let zeros = vec![F::ZERO; width];
        let padded = [&zeros[..], &rounds.concat(), &zeros].concat();
        let text = tables(&[("FULL_CONSTANTS", &padded), ("MATRIX", &matrix)]);
        (text, files!("hash/layers.cuh", "hash/monolith.cuh"))
    } else {
        return None;
    };
    Some(format!(
        "{}constexpr int WIDTH = {width}, DEGREE = {}, FULL_ROUNDS = {full}, PARTIAL_ROUNDS = {partial};\n\
         constexpr bool MATRIX_IS_SMALL = {};\n{tables}{design}",
        field::<F>(),
        constants.sbox_degree,
        matrix.iter().all(|&entry| small(entry, 0xffff).is_some_and(|it| it >= 0)),
    ))
}

/// The permutation's source followed by `Hasher`, or `None` if the mode has no kernel.
pub(crate) fn mode<F: Field>(mode: &Mode<'_, F>) -> Option<String> {
    let (info, inputs) = (mode.permutation().info(), *mode.inputs().start());
    let (rule, tag) = match mode.absorption() {
        _ if mode.digest_len() * F::BYTES != DIGEST_BYTES => return None,
        Absorption::Sponge(it) => {
            // The kernels know these variants under the same names.
            if it.padding == Padding::OneZerosOne
                || matches!(it.length, LengthTag::Count | LengthTag::RatePlusRemainder)
            {
                return None;
            }
            let (rate, start, capacity) =
                (it.rate.unwrap_or(info.rate), info.rate_start, info.capacity_start());
            let SpongeParameters { adds, padding, length, skips_empty, tag, .. } = it;
            let options =
                format!("{adds}, Padding::{padding:?}, LengthTag::{length:?}, {skips_empty}");
            (format!("Sponge<{rate}, {start}, {capacity}, {options}>"), tag)
        }
        Absorption::Truncated => (format!("Compression<{inputs}, false>"), 0),
        Absorption::FeedForward => (format!("Compression<{inputs}, true>"), 0),
        Absorption::Gnark { starts_from_input } => (format!("Gnark<{starts_from_input}>"), 0),
        Absorption::RightToLeft => ("RightToLeft".to_owned(), 0),
        Absorption::Iden3 => ("Iden3".to_owned(), 0),
        _ => return None,
    };
    let tag = F::reduce(tag.into());
    Some(format!(
        "{}{}{}using Hasher = Algebraic<{rule}, {}>;\n",
        permutation(mode.permutation())?,
        tables(&[("TAG", &[tag]), ("ONE", &[F::ONE]), ("TWO_TO_64", &[two_to(64)])]),
        files!("hash/modes.cuh"),
        mode.digest_start(),
    ))
}

/// The source of BLAKE3's `Hasher`. A field's source must precede it.
pub(crate) fn blake3(key: Option<&[u8; 32]>) -> String {
    let keying = key.map_or("#define KEY IV\nconstexpr u32 KEY_FLAGS = 0;".to_owned(), |key| {
        format!("__constant__ const u32 KEY[] = {{{}}};\nconstexpr u32 KEY_FLAGS = 16;", words(key))
    });
    format!("{keying}\n{}", files!("hash/blake3.cuh"))
}
