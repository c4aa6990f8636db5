//! Core.
#![no_std]
mod uint;
pub use uint::{ParseUintError, U256};
