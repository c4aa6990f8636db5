//! Words of 32 bits as four bytes, and limbs of 16 as two.
//!
//! Only a lookup puts a byte in range. Each function says which of its bytes it leaves unchecked.

use p3_field::{Algebra, PrimeCharacteristicRing};

use crate::{Lookup, ProofField, Wires};

/// Lowest byte first.
pub(super) type Word<V> = [V; 4];

/// The integer whose limbs these are, lowest first. Bits past a limb's 16 are dropped.
pub(super) fn join_limbs<F: ProofField>(limbs: &[F]) -> u64 {
    limbs.iter().rfold(0, |integer, limb| integer << 16 | limb.as_canonical_u64() & 0xffff)
}

/// The bytes of a limb, in one more column. They are unchecked.
pub(crate) fn split<F: ProofField, W: Wires<F>>(wires: &mut W, limb: &W::Value) -> [W::Value; 2] {
    let [high] = wires.hint([limb], |[limb]| [limb >> 8]);
    [limb.clone() - high.clone() * F::from_u16(256), high]
}

#[inline]
pub(crate) fn limb<F: ProofField, V: Algebra<F>>([low, high]: &[V; 2]) -> V {
    high.clone() * F::from_u16(256) + low.clone()
}

#[inline]
pub(super) fn limbs<F: ProofField, V: Algebra<F>>(word: &Word<V>) -> [V; 2] {
    let pairs = word.as_chunks().0;
    [limb(&pairs[0]), limb(&pairs[1])]
}

/// Checks all three bytes.
#[inline]
pub(crate) fn xor_bytes<F: ProofField, W: Wires<F>>(
    wires: &mut W,
    a: &W::Value,
    b: &W::Value,
) -> W::Value {
    let [xor] = wires.hint([a, b], |[a, b]| [a ^ b]);
    wires.look_up(Lookup::Xor, &[a.clone(), b.clone(), xor.clone()]);
    xor
}

/// `(a ^ b).rotate_right(BITS)`, for a rotation of 0, 4 or 7 bits beyond whole bytes. Checks all
/// three words.
pub(super) fn xor_rotate<const BITS: usize, F: ProofField, W: Wires<F>>(
    wires: &mut W,
    a: &Word<W::Value>,
    b: &Word<W::Value>,
) -> Word<W::Value> {
    let (from, cut) = (|i: usize| (i + BITS / 8) % 4, BITS % 8);
    if cut == 0 {
        return std::array::from_fn(|i| xor_bytes(wires, &a[from(i)], &b[from(i)]));
    }
    const { assert!(matches!(BITS % 8, 0 | 4 | 7)) };
    let lookup = if cut == 4 { Lookup::XorSplit4 } else { Lookup::XorSplit7 };
    let parts: [_; 4] = std::array::from_fn(|i| {
        let (a, b) = (&a[from(i)], &b[from(i)]);
        let [low, high] = wires.hint([a, b], |[a, b]| [(a ^ b) % (1 << cut), (a ^ b) >> cut]);
        wires.look_up(lookup, &[a.clone(), b.clone(), low.clone(), high.clone()]);
        (low, high)
    });
    let weight = F::from_u16(256 >> cut);
    std::array::from_fn(|i| parts[(i + 1) % 4].0.clone() * weight + parts[i].1.clone())
}

/// The sum of two or three words, modulo 2^32. **Its bytes are unchecked**, and those of the terms
/// must be checked too.
///
/// The carries get no columns. With every byte in range a limb's equation cannot wrap around even a
/// 31-bit modulus, so it is enough that what it leaves over is a small multiple of 2^16.
pub(super) fn add<const TERMS: usize, F: ProofField, W: Wires<F>>(
    wires: &mut W,
    terms: [&Word<W::Value>; TERMS],
) -> Word<W::Value> {
    const { assert!(TERMS == 2 || TERMS == 3) };
    let [mut low, mut high] = limbs(terms[0]);
    for term in &terms[1..] {
        let [next_low, next_high] = limbs(term);
        (low, high) = (low + next_low, high + next_high);
    }
    let sum = wires.hint([&low, &high], |[low, high]| {
        let sum = low.wrapping_add(high << 16);
        [sum & 0xff, sum >> 8 & 0xff, sum >> 16 & 0xff, sum >> 24 & 0xff]
    });
    let [sum_low, sum_high] = limbs(&sum);
    // 2^16 divides p - 1, so this is its inverse.
    let shift = F::from_u64(F::ORDER_U64 - (F::ORDER_U64 >> 16));
    let carry = (low - sum_low) * shift;
    let overflow = (high + carry.clone() - sum_high) * shift;
    for carry in [carry, overflow] {
        let unless_bit = carry.bool_check();
        wires.assert_zero(if TERMS == 2 { unless_bit } else { unless_bit * (carry - F::TWO) });
    }
    sum
}
