//! Tip5 where AVX-512 has VBMI: the table of bytes is four registers, and all the rest is in doubles.

use core::hint::black_box;

use super::SPLIT;
use crate::field::Goldilocks;
use crate::lanes::circulant::Fixed;
use crate::lanes::columns::Columns;
use crate::lanes::vector::{Bits, Longs};
use crate::lanes::{Avx512, Fused, GROUP, Ifma, Kernel, Pair, Simd, Spilled, Zmm, cast};
use crate::permutation::matrices::Tip16;

const WIDTH: usize = 16;
const ROUNDS: usize = 5;

type Elements = [Fused<Zmm>; WIDTH];

const CUBES: [u8; 256] = {
    let (mut cubes, mut byte) = ([0; 256], 0);
    while byte < 256 {
        cubes[byte] = ((byte + 1).pow(3) % 257 - 1) as u8;
        byte += 1;
    }
    cubes
};

/// Returns whether the back end suits. If not, nothing is done.
pub(super) fn permute(table: &[Goldilocks], states: &mut Columns<'_, Goldilocks>) -> bool {
    let Some(ifma) = states.backend.ifma() else { return false };
    let alone = |_, state: &mut [Goldilocks]| {
        ifma.run(Alone { ifma, table, state });
        true
    };
    if states.stride == 1 {
        alone(states.backend, states.values);
    } else if !states.each_alone(alone) {
        ifma.run(Group { ifma, table, states });
    }
    true
}

/// From the bytes of a Montgomery form, to the S-box's result.
#[inline(always)]
fn substitute(ifma: Ifma, bytes: Zmm) -> Fused<Zmm> {
    Fused::from_stored(ifma.look_up(&CUBES, bytes)).leave_montgomery()
}

#[inline(always)]
fn load_sixteen(simd: Avx512, elements: &[Goldilocks]) -> Fused<Pair<Zmm>> {
    Fused::from_stored(Pair::load(simd, cast::bytes(elements)))
}

/// One state, across two registers.
struct Alone<'a> {
    ifma: Ifma,
    table: &'a [Goldilocks],
    state: &'a mut [Goldilocks],
}

impl Kernel for Alone<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        let (ifma, simd) = (self.ifma, self.ifma.avx512());
        let (mut state, mut scratch) = (load_sixteen(simd, self.state), Spilled::ZEROS);
        let mut constants = Spilled::ZEROS.spread(simd, 0);
        for next in self.table.as_chunks::<WIDTH>().0 {
            let x = (state - constants).lighten();
            let square = x.square();
            let bytes = (state.halves().0.to_montgomery() - constants.halves().0).to_stored();
            let (cube, fourth) = (square * x, square.square());
            let substituted = substitute(ifma, bytes);
            state = (cube * fourth).with_first_four(substituted).lighten();
            state = state.circulant_across(Tip16::MATRIX, &mut scratch);
            constants = load_sixteen(simd, next);
        }
        (state - constants).to_stored().store(cast::bytes_mut(self.state));
    }
}

/// A state in each lane.
struct Group<'a, 'b> {
    ifma: Ifma,
    table: &'a [Goldilocks],
    states: &'a mut Columns<'b, Goldilocks>,
}

impl Kernel for Group<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        let Self { ifma, table, states } = self;
        let simd = ifma.avx512();
        let mut constants = [Spilled::ZEROS; ROUNDS + 1];
        for (spilled, round) in constants[1..].iter_mut().zip(table.as_chunks::<WIDTH>().0) {
            spilled.store(load_sixteen(simd, round));
        }
        let columns = &mut states.values.as_chunks_mut::<GROUP>().0[..WIDTH];
        let [mut state, mut scratch] = [[Spilled::ZEROS.spread(simd, 0); WIDTH]; 2];
        for lane in (0..states.count.min(GROUP)).step_by(Zmm::BYTES / 8) {
            for i in 0..WIDTH {
                state[i] = Fused::from_stored(Zmm::load(simd, cast::bytes(&columns[i][lane..])));
            }
            for constants in &constants[..ROUNDS] {
                round(ifma, &mut state, &mut scratch, constants);
            }
            for i in 0..WIDTH {
                let element = state[i] - constants[ROUNDS].spread(simd, i);
                element.to_stored().store(cast::bytes_mut(&mut columns[i][lane..]));
            }
        }
    }
}

/// Takes off the previous round's constants, then applies the S-boxes and the matrix.
///
/// A whole S-box is a longer chain than the CPU can see past, so all go a stage at a time.
#[inline(always)]
fn round(ifma: Ifma, state: &mut Elements, even_powers: &mut Elements, constants: &Spilled) {
    let (simd, mut bytes) = (ifma.avx512(), [Zmm::splat64(ifma.avx512(), 0); SPLIT]);
    for i in 0..SPLIT {
        bytes[i] = (state[i].to_montgomery() - constants.spread(simd, i)).to_stored();
    }
    for i in SPLIT..WIDTH {
        state[i] = (state[i] - constants.spread(simd, i)).lighten();
        even_powers[i] = state[i].square();
    }
    for i in 0..SPLIT {
        state[i] = substitute(ifma, bytes[i]);
    }
    // This keeps the stages apart.
    black_box((&mut *state, &mut *even_powers));
    for i in SPLIT..WIDTH {
        (state[i], even_powers[i]) = (state[i] * even_powers[i], even_powers[i].square());
    }
    for element in &mut state[..SPLIT] {
        *element = element.lighten();
    }
    black_box((&mut *state, &mut *even_powers));
    for i in SPLIT..WIDTH {
        state[i] = (state[i] * even_powers[i]).lighten();
    }
    Fused::circulant(state, Tip16::MATRIX);
}
