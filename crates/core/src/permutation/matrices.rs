//! The circulant matrices, as types.

use crate::lanes::circulant::{Circulant, Fixed};
use crate::published::circulants;

macro_rules! matrices {
    ($($name:ident = $row:ident;)*) => {$(
        pub(super) struct $name;

        impl Fixed<{ circulants::$row.len() / 4 }> for $name {
            const MATRIX: &Circulant<{ circulants::$row.len() / 4 }> = &Circulant::new(&circulants::$row);
        }
    )*};
}

matrices! {
    Monolith8 = MONOLITH_8;
    Rpo12 = RPO_12;
    Tip16 = TIP5_16;
    Plonky8 = PLONKY3_8;
    Plonky12 = PLONKY3_12;
    Plonky16 = PLONKY3_16;
    Plonky2 = PLONKY2_12;
}
