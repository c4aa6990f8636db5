//! First rows of circulant matrices: `M[i][j] = row[(j - i) mod t]`.

pub(crate) const MONOLITH_8: [u32; 8] = [23, 8, 13, 10, 7, 6, 21, 8];

/// Also the matrix of Tip4' and of Monolith at width 12.
pub(crate) const RPO_12: [u32; 12] = [7, 23, 8, 26, 13, 10, 9, 7, 6, 22, 21, 8];

/// Also the matrix of Monolith at width 16.
pub(crate) const TIP5_16: [u32; 16] = [
    61402, 17845, 26798, 59689, 12021, 40901, 41351, 27521, 56951, 12034, 53865, 43244, 7454,
    33823, 28750, 1108,
];

pub(crate) const PLONKY3_8: [u32; 8] = [7, 1, 3, 8, 8, 3, 4, 9];
pub(crate) const PLONKY3_12: [u32; 12] = [1, 1, 2, 1, 8, 9, 10, 7, 5, 9, 4, 10];
pub(crate) const PLONKY3_16: [u32; 16] = [1, 1, 51, 1, 11, 17, 2, 1, 101, 63, 15, 2, 67, 22, 13, 3];

pub(crate) const PLONKY2_12: [u32; 12] = [17, 15, 41, 16, 2, 28, 13, 13, 39, 18, 34, 20];

/// What Plonky2 adds to `M[0][0]`.
pub(crate) const PLONKY2_CORNER: u32 = 8;
