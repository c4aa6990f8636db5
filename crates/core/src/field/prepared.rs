//! Puts constants into the forms that AVX-512's [`SboxLanes`](super::sbox_lanes::SboxLanes) read.

use super::Field;
use super::sbox_lanes::Prepared;

/// The IFMA lanes hold `x` as `x 2^scale_bits`. Each S-box there divides by a power of two, and this
/// scale is the one that it preserves: `scale_bits * (degree - 1)` is that power's exponent.
pub(crate) const fn scale_bits<F: Field>() -> u32 {
    match F::SBOX_DEGREE {
        3 => 52,
        // For Mersenne31, where exponents count modulo 31.
        5 => 8,
        _ => 47,
    }
}

/// A round constant to subtract.
///
/// For a 31-bit field: two numbers from `256p` to `262p` to add instead, which are 1 and 3 modulo 4.
pub(crate) fn subtrahend<F: Field>(constant: F) -> Prepared {
    if F::BYTES == 8 {
        return limbs(constant);
    }
    let p = F::MODULUS.to_limbs()[0];
    let scaled =
        (-constant * F::reduce((1u64 << scale_bits::<F>()).into())).to_uint().to_limbs()[0];
    // `p` is its own inverse modulo 4.
    let first = scaled + (256 + (5 - scaled % 4) * p % 4) * p;
    [first, first + 2 * p]
}

/// A factor for [`rescale`](super::sbox_lanes::SboxLanes::rescale).
pub(crate) fn factor<F: Field>(factor: F) -> Prepared {
    let [p, value] = [F::MODULUS, factor.to_uint()].map(|it| it.to_limbs()[0]);
    if F::BYTES == 8 { limbs(factor) } else { factor31(value, p) }
}

/// An odd number below `2p` that equals `factor * 2^52`, and its product with [`minus_inverse`].
pub(super) const fn factor31(factor: u64, p: u64) -> Prepared {
    let scaled = (((factor as u128) << 52) % p as u128) as u64;
    let odd = scaled + (1 - scaled % 2) * p;
    [odd, odd.wrapping_mul(minus_inverse(p))]
}

/// `-1 / p` modulo 2^64, by Newton's iteration from the three bits of `1 / p = p`.
pub(super) const fn minus_inverse(p: u64) -> u64 {
    let (mut inverse, mut bits) = (p, 3);
    while bits < 64 {
        (inverse, bits) =
            (inverse.wrapping_mul(2u64.wrapping_sub(p.wrapping_mul(inverse))), 2 * bits);
    }
    inverse.wrapping_neg()
}

/// A Goldilocks element as `low + 2^32 high`, in two doubles of magnitude at most `2^31 + 1`.
fn limbs<F: Field>(element: F) -> Prepared {
    let value = element.to_uint().to_limbs()[0];
    let centred = i128::from(value) - i128::from(value >> 63) * i128::from(super::goldilocks::P);
    let low = centred as i32;
    [f64::from(low), ((centred - i128::from(low)) >> 32) as i64 as f64].map(f64::to_bits)
}
