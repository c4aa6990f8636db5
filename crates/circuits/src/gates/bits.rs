//! Elements as bits, bytes and limbs, each in one way only.
//!
//! Each modulus is `2^a - 2^b + 1`. So a number of `a` bits is p or more exactly when its bits from
//! `b` up are all ones and those below are not all zeros.

use p3_field::ExtensionField;

use super::{Builder, Value};
use crate::ProofField;

impl<F: ProofField, E: ExtensionField<F>> Builder<F, E> {
    /// The digits, lowest first, of `bits` bits each.
    pub fn join(&mut self, digits: &[Value<F>], bits: usize) -> Value<F> {
        let weights = F::from_u64(1 << bits).powers();
        self.sum(digits.iter().zip(weights).map(|(&digit, weight)| digit * weight))
    }

    /// The bits of a value below `2^count`, which must be less than p.
    pub fn bits(&mut self, x: Value<F>, count: usize) -> Vec<Value<F>> {
        let bits = self.hint_bits(x, count);
        let joined = self.join(&bits, 1);
        self.assert_eq(joined, x);
        bits
    }

    /// All the bits of an element of the base field.
    pub fn canonical_bits(&mut self, x: Value<F>) -> Vec<Value<F>> {
        let bits = self.hint_bits(x, F::bits());
        let (low, high) = bits.split_at(F::TWO_ADICITY);
        let [low, high] = [low, high].map(|bits| self.join(bits, 1));
        let joined = self.join(&[low, high], F::TWO_ADICITY);
        self.assert_eq(joined, x);
        self.assert_zero_if_zero(-high + F::from_u64(F::ORDER_U64 >> F::TWO_ADICITY), low);
        bits
    }

    /// The two bytes of a limb, lowest first. They prove it in range.
    pub fn bytes(&mut self, limb: Value<F>) -> [Value<F>; 2] {
        let bytes = (self.get_base(limb).as_canonical_u64() as u16).to_le_bytes();
        if limb.as_constant().is_some() {
            return bytes.map(|byte| Value::constant(F::from_u8(byte)));
        }
        let bytes = bytes.map(|byte| self.hint(F::from_u8(byte)));
        let joined = self.join(&bytes, 8);
        self.assert_eq(joined, limb);
        self.xor(bytes);
        bytes
    }

    /// The limbs of an element as Plonky3 serialises it. **They must go on into a hash of bytes**,
    /// which alone proves them in range.
    pub fn serialise(&mut self, x: Value<F>) -> Vec<Value<F>> {
        let limbs = self.hasher.serialise(self.get_base(x));
        if x.as_constant().is_some() {
            return limbs.into_iter().map(Value::constant).collect();
        }
        let limbs: Vec<_> = limbs.into_iter().map(|limb| self.hint(limb)).collect();
        let joined = self.join(&limbs, 16);
        match limbs[..] {
            // A field of 31 bits, in Montgomery form. The upper limb may be up to p's, and then the lower is zero.
            [low, high] => {
                self.assert_eq(joined, x * F::from_u64(1 << 32));
                let gap = -high + F::from_u64(F::ORDER_U64 >> 16);
                self.bytes(gap);
                self.assert_zero_if_zero(gap, low);
            }
            _ => {
                self.assert_eq(joined, x);
                let [low, high] = [&limbs[..2], &limbs[2..]].map(|half| self.sum(half.to_vec()));
                self.assert_zero_if_zero(-high + F::from_u32(2 * 0xffff), low);
            }
        }
        limbs
    }

    /// Proves that the two values are bytes.
    pub(super) fn xor(&mut self, [a, b]: [Value<F>; 2]) -> Value<F> {
        let [x, y] = [a, b].map(|byte| self.get_base(byte).as_canonical_u64());
        let xor = self.hint(F::from_u64(x ^ y));
        self.assert_xor([a, b, xor]);
        xor
    }

    pub(super) fn assert_xor(&mut self, bytes: [Value<F>; 3]) {
        let [a, b, xor] = bytes.map(|byte| self.get_base(byte).as_canonical_u64());
        self.is_satisfied &= a | b <= 0xff && a ^ b == xor;
        let wires = bytes.map(|byte| self.wire(byte));
        self.xors.extend(wires);
    }

    fn hint_bits(&mut self, x: Value<F>, count: usize) -> Vec<Value<F>> {
        let value = self.get_base(x).as_canonical_u64();
        let bit = |place: usize| {
            let bit = self.hint(F::from_u64(value >> place & 1));
            // In any field, only 0 and 1 are their own squares.
            let square = self.mul(bit, bit);
            self.assert_eq(square, bit);
            bit
        };
        (0..count).map(bit).collect()
    }

    /// Where both are zero the ratio is free, and nothing reads it.
    fn assert_zero_if_zero(&mut self, condition: Value<F>, x: Value<F>) {
        let inverse = self.get_base(condition).try_inverse().unwrap_or(F::ZERO);
        let ratio = self.hint(self.get_base(x) * inverse);
        let product = self.mul(condition, ratio);
        self.assert_eq(product, x);
    }
}
