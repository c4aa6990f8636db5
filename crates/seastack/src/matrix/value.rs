//! Erases the type of a matrix's values, and recovers it inside a hash.

use std::borrow::Cow;
use std::ops::Range;

use seastack_core::U256;
use seastack_core::field::*;

use super::{IntegerFormat, Integers, Storage};

/// A type that a [`Matrix`](crate::Matrix) can hold: a primitive integer of up to 64 bits, a
/// [`U256`], or a [field element](crate::field). Only field elements are hashed with no conversion.
pub trait Value: Erase {}

pub trait Erase: Sized {
    fn erase(values: &[Self]) -> Values<'_>;
}

pub enum Values<'a> {
    Elements(Elements<'a>),
    Integers(Integers<'a>),
    #[cfg(feature = "cuda")]
    Card(super::card::OnCard<'a>),
}

pub(crate) trait Element: Field {
    fn recover(elements: Elements<'_>) -> Option<&[Self]>;
}

macro_rules! fields {
    ($($field:ident)*) => {
        #[derive(Clone, Copy)]
        pub enum Elements<'a> {
            $($field(&'a [$field])),*
        }

        impl Elements<'_> {
            pub(super) fn field_name(self) -> &'static str {
                match self {
                    $(Self::$field(_) => $field::NAME),*
                }
            }

            #[cfg(feature = "cuda")]
            pub(super) fn stored(&self) -> &[u8] {
                match self {
                    $(Self::$field(all) => seastack_core::field::stored_bytes(all)),*
                }
            }

            pub(super) fn canonical(self, range: Range<usize>) -> Vec<U256> {
                match self {
                    $(Self::$field(all) => all[range].iter().map(|element| element.to_uint()).collect()),*
                }
            }
        }

        $(
            impl Value for $field {}

            impl Erase for $field {
                fn erase(values: &[Self]) -> Values<'_> {
                    Values::Elements(Elements::$field(values))
                }
            }

            impl Element for $field {
                fn recover(elements: Elements<'_>) -> Option<&[Self]> {
                    if let Elements::$field(elements) = elements { Some(elements) } else { None }
                }
            }
        )*
    };
}
seastack_core::for_each_field!(fields! {});

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Value for $integer {}

        impl Erase for $integer {
            fn erase(values: &[Self]) -> Values<'_> {
                let format = IntegerFormat { signed: Self::MIN != 0, ..IntegerFormat::unsigned(size_of::<Self>()) };
                Values::in_memory(format, bytemuck::cast_slice(values))
            }
        }
    )*};
}
integers!(u8, u16, u32, u64, i8, i16, i32, i64);

impl Value for U256 {}

impl Erase for U256 {
    fn erase(values: &[Self]) -> Values<'_> {
        let bytes = Vec::from_iter(values.iter().map(|value| value.to_le_bytes())).into_flattened();
        Values::in_memory(IntegerFormat::unsigned(32), bytes)
    }
}

impl<'a> Values<'a> {
    pub(crate) fn in_memory(format: IntegerFormat, bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        let storage = Storage::Memory(bytes.into());
        Self::Integers(Integers { storage, offset: 0, format, column_major: false })
    }
}
