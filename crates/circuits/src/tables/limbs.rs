//! An S-box on every byte of a Goldilocks element, in nine columns and four lookups.

use std::sync::LazyLock;

use p3_field::{Algebra, PrimeCharacteristicRing, PrimeField64, batch_multiplicative_inverse};
use p3_goldilocks::Goldilocks;

use crate::{Lookup, ProofField, Wires};

/// The sum of two limbs that are all ones.
const FULL: u32 = 2 * 0xffff;

/// Of 1 to `FULL`.
static INVERSES: LazyLock<Vec<Goldilocks>> = LazyLock::new(|| {
    batch_multiplicative_inverse(&(1..=FULL).map(Goldilocks::from_u32).collect::<Vec<_>>())
});

/// `x` may have degree 3. `F` must be Goldilocks.
///
/// The lookups put the limbs in range, so they spell `x` or `x + p`. As p is 2^64 - 2^32 + 1, the
/// second has an upper half of all ones and a lower half that is not zero, and then no ratio exists.
/// The image needs no such check, because the S-boxes fix 0x00 and 0xff.
pub(super) fn substitute<F: ProofField, W: Wires<F>>(
    wires: &mut W,
    sbox: Lookup,
    x: W::Value,
) -> W::Value {
    let limbs = wires.hint([&x], |[x]| [x & 0xffff, x >> 16 & 0xffff, x >> 32 & 0xffff, x >> 48]);
    wires.assert_zero(join(&limbs) - x);

    let low = limbs[0].clone() + limbs[1].clone();
    let gap = -(limbs[2].clone() + limbs[3].clone()) + F::from_u32(FULL);
    let [ratio] = wires.hint([&low, &gap], |[low, gap]| {
        let inverse = INVERSES.get((gap as usize).wrapping_sub(1)).copied().unwrap_or_default();
        [(Goldilocks::new(low) * inverse).as_canonical_u64()]
    });
    wires.assert_zero(gap * ratio - low);

    join(&limbs.map(|limb| {
        let [image] =
            wires.hint([&limb], |[limb]| [sbox.answer((limb as u16).to_le_bytes())[0].into()]);
        wires.look_up(sbox, &[limb, image.clone()]);
        image
    }))
}

fn join<F: ProofField, V: Algebra<F>>([lowest, higher @ ..]: &[V; 4]) -> V {
    let weights = [16, 32, 48].map(|shift| F::from_u64(1 << shift));
    V::mixed_dot_product(higher, &weights) + lowest.clone()
}
