//! A constant for each hash of the catalogue over Plonky3's fields.

use p3_baby_bear::BabyBear;
#[cfg(since = "0.4")]
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
#[cfg(since = "0.4")]
use p3_mersenne_31::Mersenne31;
#[allow(unused_imports, reason = "with no family of hashes there are none")]
use seastack_core::catalogue::{self, Algebraic};

#[allow(unused_imports, reason = "as above")]
use crate::Hash;
use crate::field::Catalogued;

/// Expands to the first block if both names are the same Plonky3 field, otherwise to the second.
#[allow(unused_macros, reason = "as above")]
macro_rules! if_same {
    (KoalaBear KoalaBear { $($same:tt)* } $_:tt) => { $($same)* };
    (BabyBear BabyBear { $($same:tt)* } $_:tt) => { $($same)* };
    (Mersenne31 Mersenne31 { $($same:tt)* } $_:tt) => { $($same)* };
    (Goldilocks Goldilocks { $($same:tt)* } $_:tt) => { $($same)* };
    ($one:tt $other:tt $_:tt { $($different:tt)* }) => { $($different)* };
}

/// SP1's fork does not promise how it stores the elements of these two.
macro_rules! if_supported {
    (Mersenne31 $item:item) => {
        #[cfg(since = "0.4")]
        $item
    };
    (Goldilocks $item:item) => {
        #[cfg(since = "0.4")]
        $item
    };
    ($_:tt $item:item) => {
        $item
    };
}

macro_rules! constants {
    ($($feature:literal { $($name:ident: $field:ident $_:tt;)* })*) => {
        $($(
            #[cfg(feature = $feature)]
            if_same!($field $field { if_supported! { $field
                #[doc = concat!("[`catalogue::", stringify!($name), "`].")]
                pub const $name: Hash<$field, [$field; catalogue::$name.permutation.digest_len()]> =
                    Hash::from_algebraic(&catalogue::$name).unwrap();
            }} {});
        )*)*
        constants!(@lists [KoalaBear BabyBear Mersenne31 Goldilocks] [$($($feature $name $field)*)*]);
    };
    (@lists [$($own:ident)*] $rows:tt) => {
        $(constants!(@list $own $rows);)*
    };
    (@list $own:ident [$($feature:literal $name:ident $field:ident)*]) => {
        if_supported! { $own impl Catalogued for $own {
            const HASHES: &[Option<&Algebraic<Self::Core>>] = &[$(
                #[cfg(feature = $feature)]
                { if_same!($own $field { Some(&catalogue::$name) } { None }) },
            )*];
        }}
    };
}

seastack_core::for_each_hash!(constants);
