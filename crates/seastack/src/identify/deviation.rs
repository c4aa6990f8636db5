//! The mistakes and conventions that the search tries.

use std::fmt;

/// A conversion before or after the hash. It prints as a clause, such as "the inputs were reversed".
///
/// Montgomery form is `x * R mod p`, where R is 2^32, 2^64 or 2^256 by the size of an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Deviation {
    /// Each input's bytes were in the other order.
    InputByteOrder,
    /// Inputs that are not below p were reduced.
    InputReduced,
    /// Each input was multiplied by R.
    InputToMontgomery,
    /// Each input was divided by R, as happens when it is stored without conversion.
    InputFromMontgomery,
    /// Each number became a 32-byte big-endian word, as in Solidity.
    InputWords,
    /// The last input came first.
    InputsReversed,
    /// A newline followed the bytes, as `echo` writes it.
    InputNewline,
    /// The state held a zero capacity first, then the inputs, then zero padding.
    CapacityFirst,
    /// The state was the inputs and then zeros.
    CapacityLast,
    /// The digest is not the start of the output.
    OtherElement,
    /// Each element of the output was multiplied by R.
    OutputToMontgomery,
    /// Each element of the output was divided by R.
    OutputFromMontgomery,
    /// The bytes of the output were read big-endian, and reduced modulo the prime of BN254.
    OutputReduced,
    /// The elements were joined as little-endian bytes.
    OutputJoinedLittleEndian,
    /// The elements were joined as big-endian bytes.
    OutputJoinedBigEndian,
    /// The output was cut into little-endian words of 32 or 64 bits.
    OutputLimbs,
    /// The bytes of each number of the output were in the other order.
    OutputByteOrder,
}

impl fmt::Display for Deviation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::InputByteOrder => "each input was read in the other byte order",
            Self::InputReduced => "the inputs were reduced modulo p",
            Self::InputToMontgomery => "the inputs were put into Montgomery form",
            Self::InputFromMontgomery => "the inputs were taken to be in Montgomery form already",
            Self::InputWords => "the inputs were written as 32-byte big-endian words",
            Self::InputsReversed => "the inputs were reversed",
            Self::InputNewline => "a newline was appended to the input",
            Self::CapacityFirst => "the capacity of zeros came first",
            Self::CapacityLast => "the capacity of zeros came last",
            Self::OtherElement => "the digest was taken from another output element than the first",
            Self::OutputToMontgomery => "the output was left in Montgomery form",
            Self::OutputFromMontgomery => "the output was taken out of Montgomery form twice",
            Self::OutputReduced => "the output was reduced modulo the prime of BN254",
            Self::OutputJoinedLittleEndian => "the output was written as little-endian bytes",
            Self::OutputJoinedBigEndian => "the output was written as big-endian bytes",
            Self::OutputLimbs => "the output was cut into little-endian limbs",
            Self::OutputByteOrder => "the output was read in the other byte order",
        })
    }
}

/// A value, with the deviations that derive it from the user's input or digest.
#[derive(Clone)]
pub(super) struct Deviated<T> {
    pub value: T,
    pub deviations: Vec<Deviation>,
}

impl<T> Deviated<T> {
    pub fn new(value: T, deviations: &[Deviation]) -> Self {
        Self { value, deviations: deviations.to_vec() }
    }

    /// Appends one more deviation, which produced `value`.
    pub fn then<U>(&self, deviation: Deviation, value: U) -> Deviated<U> {
        Deviated { value, deviations: [&self.deviations[..], &[deviation]].concat() }
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Deviated<U> {
        Deviated { value: convert(self.value), deviations: self.deviations }
    }
}

/// Keeps only the shortest list of deviations for each value, so no explanation names a step without effect.
pub(super) fn distinct<T: PartialEq>(mut all: Vec<Deviated<T>>) -> Vec<Deviated<T>> {
    all.sort_by_cached_key(|one| one.deviations.len());
    let mut kept: Vec<Deviated<T>> = Vec::new();
    for one in all {
        if kept.iter().all(|other| other.value != one.value) {
            kept.push(one);
        }
    }
    kept
}
