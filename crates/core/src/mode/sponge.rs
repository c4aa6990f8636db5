//! Seastack's own sponge, which binds the length of its input and the purpose of its digest.
//!
//! The first element of the capacity starts as the domain's tag. Blocks overwrite the rate. A last
//! block that is short gets a 1 and then zeros; one that is full adds 1 to the capacity instead,
//! which saves a permutation. Tags are even, so that this 1 cannot turn one into another.

use super::absorber::Absorber;
use super::packing::Packer;
use super::{Mode, Rule};
use crate::Backend;
use crate::field::Field;
use crate::lanes::columns::{Columns, Rows};
use crate::lanes::drive::MAX_WIDTH;
use crate::permutation::Permutation;

/// The tags of elements and of bytes that follow a user's separator.
const SEPARATED_ELEMENTS: u32 = 12;
const SEPARATED_BYTES: u32 = 14;

/// The purpose of a digest. Digests of different domains are unrelated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Domain {
    /// A list of field elements.
    Elements = 2,
    /// A string of bytes.
    Bytes = 4,
    /// A chunk of a committed file.
    FileLeaf = 6,
    /// A committed file's length and the top of its tree.
    FileRoot = 8,
    /// Two digests in a tree.
    Node = 10,
}

impl<'a, F: Field> Mode<'a, F> {
    /// Seastack's sponge, for inputs of any length.
    pub const fn sponge(permutation: Permutation<'a, F>, domain: Domain) -> Self {
        Self::new(permutation, absorb_padded).following(Rule::Sponge).with_tag(domain as u32)
    }
}

pub(super) fn absorb_padded<F: Field>(
    mode: &Mode<'_, F>,
    states: &mut Columns<'_, F>,
    input: Rows<'_, F>,
) {
    let mut absorber = Absorber::overwriting(mode.permutation, states, mode.tag.into());
    absorber.absorb(states, input);
    pad(absorber, states);
}

fn pad<F: Field>(mut absorber: Absorber<'_, F>, states: &mut Columns<'_, F>) {
    if absorber.filled == absorber.rate {
        let first = states.element(absorber.permutation.layout.capacity_start);
        first.iter_mut().for_each(|element| *element += F::ONE);
    } else {
        absorber.push(states, F::ONE);
    }
    absorber.finish(states);
}

/// [`Mode::sponge`] for elements that arrive in pieces, with as much output as you take.
///
/// ```
/// use seastack_core::field::{Field, KoalaBear};
/// use seastack_core::mode::Sponge;
/// use seastack_core::permutation::POSEIDON2_KOALABEAR_T16_PLONKY3 as POSEIDON2;
///
/// let mut sponge = Sponge::with_separator(POSEIDON2, b"my protocol v1");
/// sponge.update(&[KoalaBear::ONE; 5]);
/// let outputs: Vec<KoalaBear> = sponge.finish().take(20).collect();
/// ```
#[derive(Clone, Debug)]
pub struct Sponge<'a, F: Field> {
    absorber: Absorber<'a, F>,
    state: State<F>,
}

#[derive(Clone)]
struct State<F> {
    elements: [F; MAX_WIDTH],
    width: usize,
    backend: Backend,
}

impl<F: Field> State<F> {
    fn columns(&mut self) -> Columns<'_, F> {
        Columns::single(self.backend, &mut self.elements[..self.width])
    }
}

/// The state may hold secrets.
impl<F> core::fmt::Debug for State<F> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("State").finish_non_exhaustive()
    }
}

impl<'a, F: Field> Sponge<'a, F> {
    /// Starts with no input.
    pub fn new(permutation: Permutation<'a, F>, domain: Domain) -> Self {
        Self::tagged(permutation, domain as u32)
    }

    /// Starts in a domain of your own. Outputs under different separators are unrelated.
    pub fn with_separator(permutation: Permutation<'a, F>, separator: &[u8]) -> Self {
        Self::separated(permutation, SEPARATED_ELEMENTS, separator)
    }

    fn tagged(permutation: Permutation<'a, F>, tag: u32) -> Self {
        let (width, backend) = (permutation.width(), Backend::best());
        let mut state = State { elements: [F::ZERO; MAX_WIDTH], width, backend };
        Self {
            absorber: Absorber::overwriting(permutation, &mut state.columns(), tag.into()),
            state,
        }
    }

    /// The separator's length comes first, and so says where its digits end.
    fn separated(permutation: Permutation<'a, F>, tag: u32, separator: &[u8]) -> Self {
        let mut bytes = ByteSponge::over(Self::tagged(permutation, tag));
        bytes.update(&(separator.len() as u64).to_le_bytes());
        bytes.update(separator);
        bytes.close()
    }

    /// The same sponge, going on on another back end.
    #[must_use]
    pub fn with_backend(mut self, backend: Backend) -> Self {
        self.state.backend = backend;
        self
    }

    /// Appends elements. How the input is cut into pieces makes no difference.
    pub fn update(&mut self, elements: &[F]) {
        let input = Rows { values: elements, stride: 0, width: elements.len() };
        self.absorber.absorb(&mut self.state.columns(), input);
    }

    /// Ends the input. The first [`Permutation::digest_len`] outputs are the digest.
    pub fn finish(mut self) -> Squeezer<'a, F> {
        pad(self.absorber, &mut self.state.columns());
        Squeezer { permutation: self.absorber.permutation, state: self.state, taken: 0 }
    }
}

/// The endless output of a [`Sponge`]: the rate, after each permutation.
#[derive(Clone, Debug)]
pub struct Squeezer<'a, F: Field> {
    permutation: Permutation<'a, F>,
    state: State<F>,
    taken: usize,
}

impl<F: Field> Iterator for Squeezer<'_, F> {
    type Item = F;

    fn next(&mut self) -> Option<F> {
        if self.taken == self.permutation.rate() {
            self.permutation.apply(&mut self.state.columns());
            self.taken = 0;
        }
        self.taken += 1;
        Some(self.state.elements[self.permutation.layout.rate_start + self.taken - 1])
    }
}

/// A [`Sponge`] over [`pack_bytes`](super::pack_bytes), for bytes that arrive in pieces.
#[derive(Clone, Debug)]
pub struct ByteSponge<'a, F: Field> {
    sponge: Sponge<'a, F>,
    packer: Packer<F>,
}

impl<'a, F: Field> ByteSponge<'a, F> {
    /// Starts with no input.
    pub fn new(permutation: Permutation<'a, F>, domain: Domain) -> Self {
        Self::over(Sponge::new(permutation, domain))
    }

    /// Starts in a domain of your own, unrelated to that of a [`Sponge`] with the same separator.
    pub fn with_separator(permutation: Permutation<'a, F>, separator: &[u8]) -> Self {
        Self::over(Sponge::separated(permutation, SEPARATED_BYTES, separator))
    }

    fn over(sponge: Sponge<'a, F>) -> Self {
        Self { sponge, packer: Packer::new() }
    }

    /// The same sponge, going on on another back end.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { sponge: self.sponge.with_backend(backend), ..self }
    }

    /// Appends bytes. How the input is cut into pieces makes no difference.
    pub fn update(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if let Some(element) = self.packer.push(byte) {
                self.sponge.update(&[element]);
            }
        }
    }

    /// Ends the input. The first [`Permutation::digest_len`] outputs are the digest.
    pub fn finish(self) -> Squeezer<'a, F> {
        self.close().finish()
    }

    fn close(mut self) -> Sponge<'a, F> {
        self.sponge.update(&[self.packer.last()]);
        self.sponge
    }
}
