//! The constants that their designers chose, which no procedure regenerates.

pub(crate) mod bars;
pub(crate) mod circulants;
pub(crate) mod diagonals;
