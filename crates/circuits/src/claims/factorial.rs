//! A factorial by long multiplication: a small proof with lookups and a fixed table.

use p3_field::PrimeCharacteristicRing;
use seastack::{Result, U256};

use super::{AnyRow, Instance, is_zero};
use crate::{Circuit, Lookup, ProofField, Row, RowWires};

/// The greatest whose factorial has 256 bits.
pub(crate) const MAX_FACTORIAL: u64 = 57;

/// More than the result needs. They make the proof as wide as a small virtual machine's.
const DIGITS: usize = 64;

/// A row holds a factor, and the bytes of the product of those before it.
pub(super) struct Factorial;

impl<F: ProofField> Row<F> for Factorial {
    fn describe<W: RowWires<F>>(&self, wires: &mut W) {
        let (n, mut result) = (wires.public(), (0..32).map(|_| wires.public()).collect::<Vec<_>>());
        result.resize(DIGITS, W::Value::ZERO);
        let mut first = vec![W::Value::ONE; 2];
        first.resize(1 + DIGITS, W::Value::ZERO);
        wires.carry(&first, |wires, state| {
            let (factor, mut carry) = (&state[0], W::Value::ZERO);
            let is_last = is_zero(wires, factor.clone() - n);
            let mut next = vec![factor.clone() + F::ONE];
            for (digit, expected) in state[1..].iter().zip(result) {
                // The factor is at most 64, so this is below 2^16.
                let product = digit.clone() * factor.clone() + carry;
                let bytes = wires.hint([&product], |[product]| [product & 0xff, product >> 8]);
                wires.look_up(Lookup::Bytes, &bytes);
                let [low, high] = bytes;
                wires.assert_zero(high.clone() * F::from_u16(256) + low.clone() - product);
                wires.assert_zero(is_last.clone() * (low.clone() - expected));
                next.push(low);
                carry = high;
            }
            next
        });
    }
}

fn height(n: u64) -> u64 {
    n.next_power_of_two().max(2)
}

pub(super) fn instance<F: ProofField>(n: u64, result: U256) -> Result<Instance<F>> {
    let public = [F::from_u64(n)].into_iter().chain(result.to_le_bytes().map(F::from_u8)).collect();
    let circuit = Circuit::new(AnyRow::Factorial, height(n).ilog2() as usize, Vec::new())?;
    Ok(Instance { circuit, public, title: "factorial".to_owned() })
}

/// The result, and the inputs of the table.
pub(crate) fn multiply<F: ProofField>(n: u64) -> (U256, Vec<F>) {
    let (mut digits, mut result, mut inputs) = ([0; DIGITS], [0; 32], Vec::new());
    digits[0] = 1;
    for factor in 1..=height(n) {
        inputs.extend([F::from_u64(factor)].into_iter().chain(digits.map(F::from_u8)));
        let mut carry = 0;
        for digit in &mut digits {
            [*digit, carry] = (u16::from(*digit) * factor as u16 + u16::from(carry)).to_le_bytes();
        }
        if factor == n {
            result.copy_from_slice(&digits[..32]);
        }
    }
    (U256::from_le_bytes(result), inputs)
}
