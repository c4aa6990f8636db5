//! Field arithmetic for provers, in the SIMD registers that the CPU turns out to have.
//!
//! ```
//! use seastack_core::Backend;
//! use seastack_core::field::{Field, KoalaBear};
//! use seastack_core::vector::{Vector, VectorField, VectorKernel};
//!
//! struct Cube<'a>(&'a mut [KoalaBear; 64]);
//!
//! impl VectorKernel<KoalaBear> for Cube<'_> {
//!     type Output = ();
//!
//!     #[inline(always)]
//!     fn run<V: Vector<Field = KoalaBear>>(self, token: V::Token) {
//!         for elements in self.0.chunks_exact_mut(V::LANES) {
//!             let x = V::load(token, elements);
//!             (x * x * x).store(elements);
//!         }
//!     }
//! }
//!
//! let mut elements = [-KoalaBear::ONE; 64];
//! KoalaBear::run(Backend::best(), Cube(&mut elements));
//! assert_eq!(elements, [-KoalaBear::ONE; 64]);
//! ```

pub use crate::batch::{VectorField, VectorKernel};
pub use crate::field::vector::{Accumulator, COLUMNS, Factor, HasFactor, MAX_TERMS, Vector};
