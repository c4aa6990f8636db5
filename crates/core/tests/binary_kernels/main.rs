//! Every set of kernels for binary fields, against definitions that work a bit at a time.
//!
//! It needs no big integers, so an emulator can run it as it is.

mod code;
mod sums;
mod tables;
mod words;

use seastack_core::Backend;
use seastack_core::binary::{Gf128, Kernels, Line};

/// Shift and add, modulo `x^128 + x^7 + x^2 + x + 1`.
fn times(a: Gf128, b: Gf128) -> Gf128 {
    let step = |sum: u128, bit: u32| {
        (sum << 1) ^ ((sum >> 127) * 0x87) ^ ((b.bits() >> bit & 1) * a.bits())
    };
    Gf128::new((0..128).rev().fold(0, step))
}

/// Seeded values, of which about one in four is at an edge of a half or of the reduction.
struct Values(u64);

impl Values {
    fn half(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        (self.0 ^ self.0 >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    }

    fn element(&mut self) -> Gf128 {
        const EDGES: [u128; 8] =
            [0, 1, u128::MAX, 1 << 63, 1 << 64, 1 << 127, u128::MAX << 64, u128::MAX >> 64];
        let bits = u128::from(self.half()) << 64 | u128::from(self.half());
        Gf128::new(*EDGES.get(self.half() as usize % 32).unwrap_or(&bits))
    }

    fn elements(&mut self, count: usize) -> Vec<Gf128> {
        (0..count).map(|_| self.element()).collect()
    }

    fn lines(&mut self, count: usize) -> Vec<Line> {
        (0..count).map(|_| Line([0; 4].map(|_| self.element().bits()))).collect()
    }
}

fn bit(line: &Line, instance: usize) -> bool {
    line.0[instance % 4] >> (instance / 4) & 1 == 1
}

/// The scripts that run this under an emulator look for its last line.
#[test]
fn each_back_end_has_its_kernels() {
    for backend in Backend::available().filter(|it| it.name() != "simd128") {
        let own = Kernels::available().filter(|it| it.backend() == backend).last();
        assert!(own.is_none_or(|own| own.name() == Kernels::of(backend).name()), "{backend}");
    }
    assert_eq!(Kernels::of(Backend::PORTABLE).name(), "portable");
    assert_eq!(Kernels::available().last().unwrap().name(), Kernels::best().name());
    println!("\nthe best binary kernels are {:?}", Kernels::best());
}
