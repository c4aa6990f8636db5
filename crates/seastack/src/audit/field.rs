//! Fields, of which an audit needs only the size.

use std::ops::RangeInclusive;

use crate::Result;
use crate::error::{error, quoted};

pub(super) const ELEMENT_BITS: RangeInclusive<u32> = 1..=1024;

/// log2 p to the nearest bit, as published figures count it. Stark's prime is barely above 2^251.
const FIELDS: [(&str, u32); 7] = [
    ("koalabear", 31),
    ("babybear", 31),
    ("mersenne31", 31),
    ("goldilocks", 64),
    ("bn254", 254),
    ("bls12381", 255),
    ("stark252", 251),
];

/// The bits in an element of the named field, to the nearest one. A number stands for itself.
pub fn element_bits(field: &str) -> Result<u32> {
    let spelling = field.to_ascii_lowercase().replace(['-', '_', ' '], "");
    let named = FIELDS.iter().find(|(name, _)| *name == spelling).map(|&(_, bits)| bits);
    let bits = named.or_else(|| field.parse().ok().filter(|bits| ELEMENT_BITS.contains(bits)));
    bits.ok_or_else(|| {
        error!(
            InvalidInput,
            "no field is named {}; choose from {}, or give an element's bits, from {} to {}",
            quoted(field),
            FIELDS.map(|(name, _)| name).join(", "),
            ELEMENT_BITS.start(),
            ELEMENT_BITS.end(),
        )
    })
}
