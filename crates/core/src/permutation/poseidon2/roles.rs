//! The plan for applying a diagonal of cheap factors, made at compile time.

use super::diagonals::Entry;
use crate::batch::MAX_WIDTH;
use crate::field::lanes::Factor;

/// How the partial rounds treat an element that bypasses the S-box.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Single(Entry),
    /// The element at `partner` has the negative of this one's entry, and is handled with it.
    Paired {
        partner: usize,
        factor: Factor,
        squared: Factor,
    },
    /// Nothing to do: element 0, the negative half of a pair, or an index beyond the width.
    None,
}

pub(super) const fn roles(diagonal: &[Entry]) -> [Role; MAX_WIDTH] {
    assert!(matches!(diagonal[0], Entry { factor: Factor::Small(2), negative: true }));
    let mut roles = [Role::None; MAX_WIDTH];
    let mut i = 1;
    while i < diagonal.len() {
        let Entry { factor, negative } = diagonal[i];
        roles[i] = match opposite(diagonal, diagonal[i]) {
            None => Role::Single(diagonal[i]),
            Some(_) if negative => Role::None,
            Some(partner) => Role::Paired { partner, factor, squared: square(factor) },
        };
        i += 1;
    }
    roles
}

pub(super) const fn has_pairs(roles: &[Role]) -> bool {
    match roles {
        [] => false,
        [first, others @ ..] => matches!(first, Role::Paired { .. }) || has_pairs(others),
    }
}

/// The index of the negative of `entry`, ignoring index 0.
const fn opposite(diagonal: &[Entry], entry: Entry) -> Option<usize> {
    let mut i = 1;
    while i < diagonal.len() {
        let same_size = match (diagonal[i].factor, entry.factor) {
            (Factor::Small(a), Factor::Small(b)) => a == b,
            (Factor::TwoTo(a), Factor::TwoTo(b)) => a == b,
            _ => false,
        };
        if same_size && diagonal[i].negative != entry.negative {
            return Some(i);
        }
        i += 1;
    }
    None
}

const fn square(factor: Factor) -> Factor {
    match factor {
        Factor::Small(value) => Factor::Small(value * value),
        Factor::TwoTo(exponent) => Factor::TwoTo(2 * exponent),
    }
}
