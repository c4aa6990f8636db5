use std::fmt;

use seastack_core::U256;

/// The output of a hash: a few field elements, or a string of bytes.
///
/// It prints as its elements in decimal, separated by spaces, or with `{:x}` as fixed-width `0x`
/// hex. A digest of bytes prints as `0x` and the bytes in order, either way.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Digest {
    bytes: Vec<u8>,
    /// `None` for a digest of bytes.
    element_bytes: Option<usize>,
}

impl Digest {
    pub(crate) fn new(bytes: impl Into<Vec<u8>>, element_bytes: Option<usize>) -> Self {
        Self { bytes: bytes.into(), element_bytes }
    }

    /// The digest as bytes. Field elements are concatenated, each canonical and little-endian.
    pub fn as_le_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The canonical values of the elements, or `None` for the digest of a byte-oriented hash.
    pub fn elements(&self) -> Option<Vec<U256>> {
        // With `map`, the compiler may leave `read_value` out of line, which is several times slower.
        let each = self.bytes.chunks_exact(self.element_bytes?);
        let mut elements = Vec::with_capacity(each.len());
        for bytes in each {
            elements.push(read_value(bytes));
        }
        Some(elements)
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, in_hex: bool) -> fmt::Result {
        let (Some(elements), Some(size)) = (self.elements(), self.element_bytes) else {
            return write!(f, "0x{}", hex::encode(&self.bytes));
        };
        let show = |value| {
            if in_hex {
                FixedHex { value, size }.with_text(str::to_owned)
            } else {
                U256::to_string(&value)
            }
        };
        f.write_str(&elements.into_iter().map(show).collect::<Vec<_>>().join(" "))
    }
}

/// Reads up to 32 little-endian bytes.
#[inline(always)]
pub(crate) fn read_value(bytes: &[u8]) -> U256 {
    // Copies of a constant size compile to plain loads.
    match bytes.len() {
        4 => U256::from_le_slice(&bytes[..4]),
        8 => U256::from_le_slice(&bytes[..8]),
        32 => U256::from_le_slice(&bytes[..32]),
        _ => U256::from_le_slice(bytes),
    }
    .expect("a value has at most 32 bytes")
}

/// A value as `0x` and two digits for each of `size` bytes, or more digits if it needs them.
pub(crate) struct FixedHex {
    pub value: U256,
    pub size: usize,
}

impl FixedHex {
    /// Lends the text to `take`. `size` must be at most 32.
    pub fn with_text<T>(&self, take: impl FnOnce(&str) -> T) -> T {
        let digits = (self.value.bits().div_ceil(4) as usize).max(2 * self.size).max(1);
        let (mut text, len) = ([b'0'; 66], digits.div_ceil(2));
        hex::encode_to_slice(&self.value.to_be_bytes()[32 - len..], &mut text[66 - 2 * len..])
            .expect("each byte has room for two digits");
        let text = &mut text[64 - digits..];
        text[1] = b'x';
        take(str::from_utf8(text).expect("digits are ASCII"))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, false)
    }
}

impl fmt::LowerHex for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, true)
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Digest({self:x})")
    }
}

#[test]
fn fixed_hex_is_that_of_the_standard_formatter() {
    for bits in 0..=256 {
        let limb = |i: u32| !u64::MAX.unbounded_shl(u32::saturating_sub(bits, 64 * i));
        let value = U256::from_limbs([0, 1, 2, 3].map(limb));
        for size in [0, 4, 8, 32] {
            let expected = format!("{value:#0width$x}", width = 2 + 2 * size);
            assert_eq!(FixedHex { value, size }.with_text(str::to_owned), expected);
        }
    }
}
