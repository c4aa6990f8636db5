//! Reads the round constants out of Plonky3's Poseidon2, which shows them only in its `Debug` text.
//!
//! Those over Goldilocks and Mersenne31, and those of SP1's fork, have no such text. So callers cannot be asked for `Debug`, and the
//! types that have it are recognised by their ids.
#![allow(unsafe_code)]

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use p3_symmetric::{PaddingFreeSponge as Sponge, TruncatedPermutation as Truncated};
use seastack_core::U256;

/// Returns the text of `$value`, if it has one of the types. They must have no lifetimes.
macro_rules! describe {
    ($value:ident: $generic:ty, $($known:ty),*) => {$(
        if typeid::of::<$generic>() == typeid::of::<$known>() {
            // SAFETY: the types are equal.
            return Some(format!("{:?}", unsafe { &*core::ptr::from_ref($value).cast::<$known>() }));
        }
    )*};
}

fn text<T>(function: &T) -> Option<String> {
    use p3_baby_bear::Poseidon2BabyBear as Baby;
    use p3_koala_bear::Poseidon2KoalaBear as Koala;
    describe!(function: T, Sponge<Koala<16>, 16, 8, 8>, Truncated<Koala<16>, 2, 8, 16>);
    describe!(function: T, Sponge<Koala<24>, 24, 16, 8>, Truncated<Koala<24>, 2, 8, 24>);
    describe!(function: T, Sponge<Baby<16>, 16, 8, 8>, Truncated<Baby<16>, 2, 8, 16>);
    describe!(function: T, Sponge<Baby<24>, 24, 16, 8>, Truncated<Baby<24>, 2, 8, 24>);
    #[cfg(feature = "bn254")]
    {
        type Wide = p3_bn254::Poseidon2Bn254<3>;
        type Packing<F> =
            p3_symmetric::MultiField32PaddingFreeSponge<F, p3_bn254::Bn254, Wide, 3, 2, 1>;
        describe!(function: T, Packing<p3_koala_bear::KoalaBear>, Packing<p3_baby_bear::BabyBear>);
        describe!(function: T, Truncated<Wide, 2, 1, 3>);
    }
    None
}

/// In the order of their use. The text is no promise of Plonky3's, so the caller must check what it builds.
pub fn round_constants<T>(function: &T) -> Option<Vec<U256>> {
    let text = text(function)?;
    let list = |label| {
        let words = text.split_once(label)?.1.split(|it: char| !it.is_ascii_alphanumeric());
        Some(
            words
                .filter(|it| !it.is_empty())
                .map_while(|it| it.parse().ok())
                .collect::<Vec<U256>>(),
        )
    };
    let (opening, partial, closing) =
        (list(" initial: ")?, list(" internal_constants: ")?, list(" terminal: ")?);
    Some([opening, partial, closing].concat())
}
