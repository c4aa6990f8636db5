//! The designs' circulant MDS matrices, given by their first rows: `M[i][j] = row[(j - i) mod t]`.
//!
//! Each is a type, so that its entries are constants in a kernel.

use crate::field::circulant::{Circulant, Fixed};

macro_rules! matrices {
    ($($(#[$doc:meta])* $name:ident: $width:literal = $row:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(super) struct $name;

        impl $name {
            pub const ROW: [u32; $width] = $row;
        }

        impl Fixed<{ $width / 4 }> for $name {
            const MATRIX: &Circulant<{ $width / 4 }> = &Circulant::new(&Self::ROW);
        }
    )*};
}

matrices! {
    Monolith8: 8 = [23, 8, 13, 10, 7, 6, 21, 8];
    /// Also the matrix of Tip4' and of Monolith at width 12.
    Rpo12: 12 = [7, 23, 8, 26, 13, 10, 9, 7, 6, 22, 21, 8];
    /// Also the matrix of Monolith at width 16.
    Tip16: 16 = [
        61402, 17845, 26798, 59689, 12021, 40901, 41351, 27521, 56951, 12034, 53865, 43244, 7454,
        33823, 28750, 1108,
    ];
    Plonky8: 8 = [7, 1, 3, 8, 8, 3, 4, 9];
    Plonky12: 12 = [1, 1, 2, 1, 8, 9, 10, 7, 5, 9, 4, 10];
    Plonky16: 16 = [1, 1, 51, 1, 11, 17, 2, 1, 101, 63, 15, 2, 67, 22, 13, 3];
    Plonky2: 12 = [17, 15, 41, 16, 2, 28, 13, 13, 39, 18, 34, 20];
}

/// What Plonky2 adds to `M[0][0]`.
pub(super) const PLONKY2_CORNER: u32 = 8;
