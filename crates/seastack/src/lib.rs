//! Seastack.
