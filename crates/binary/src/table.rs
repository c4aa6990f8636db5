//! Multilinear polynomials, as their values. Variable 0 is the lowest bit of an index.

use std::ops::{Deref, DerefMut};

use seastack_core::binary::{Gf128, Kernels, Line, Weights};

/// Elements, and after them zeros up to a multiple of 16 lines, which every kernel takes.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    kernels: Kernels,
    lines: Vec<Line>,
    len: usize,
}

impl Table {
    pub fn zeros(kernels: Kernels, len: usize) -> Self {
        Self { kernels, lines: vec![Line::ZERO; 16 * len.div_ceil(64)], len }
    }

    pub fn new(kernels: Kernels, elements: &[Gf128]) -> Self {
        let mut table = Self::zeros(kernels, elements.len());
        table.copy_from_slice(elements);
        table
    }

    /// At each index, `scale` times those factors that its bits choose.
    pub fn tensor(kernels: Kernels, scale: Gf128, factors: &[Gf128], len: usize) -> Self {
        Self::doubled(kernels, scale, factors, len, false)
    }

    /// The weights that evaluate a table at `point`, times `scale`.
    pub fn eq(kernels: Kernels, scale: Gf128, point: &[Gf128], len: usize) -> Self {
        let unused = point[variables(len)..].iter().map(|&it| it + Gf128::ONE).product();
        Self::doubled(kernels, scale * unused, point, len, true)
    }

    /// For each variable the upper half is the lower times its factor. With `is_eq` the lower loses as much.
    fn doubled(kernels: Kernels, first: Gf128, factors: &[Gf128], len: usize, is_eq: bool) -> Self {
        let mut table = Self::zeros(kernels, len.next_power_of_two());
        table[0] = first;
        for (variable, &factor) in factors[..variables(len)].iter().enumerate() {
            let half = 1 << variable;
            if half < 4 {
                for i in 0..half {
                    table[half + i] = table[i] * factor;
                    table[i] = if is_eq { table[i] + table[half + i] } else { table[i] };
                }
                continue;
            }
            let (low, high) = table.lines[..half / 2].split_at_mut(half / 4);
            kernels.add_scaled(high, low, factor);
            if is_eq {
                kernels.add(low, high);
            }
        }
        table.truncated(len)
    }

    pub fn truncated(mut self, len: usize) -> Self {
        self.lines.truncate(16 * len.div_ceil(64));
        Line::elements_mut(&mut self.lines)[len..].fill(Gf128::ZERO);
        Self { len, ..self }
    }

    pub fn kernels(&self) -> Kernels {
        self.kernels
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The zeros after the elements must stay.
    pub fn lines_mut(&mut self) -> &mut [Line] {
        &mut self.lines
    }

    pub fn plus(mut self, terms: Self) -> Self {
        self.kernels.add(&mut self.lines, &terms.lines);
        self
    }

    pub fn add_scaled(&mut self, terms: &Self, factor: Gf128) {
        self.kernels.add_scaled(&mut self.lines, &terms.lines, factor);
    }

    pub fn square(&mut self) {
        let factors = self.lines.clone();
        self.kernels.multiply(&mut self.lines, &factors);
    }

    pub fn dot(&self, other: &Self) -> Gf128 {
        self.kernels.dot(&self.lines, &other.lines)
    }

    /// Each element's image under the linear map that takes `x^i` to `images[i]`.
    pub fn mapped(&self, images: &[Gf128]) -> Self {
        let mut mapped = Self::zeros(self.kernels, self.len);
        Weights::new(self.kernels, images).add_mapped(&self.lines, &mut mapped.lines);
        mapped
    }

    /// Fixes its first variable.
    pub fn folded_once(&self, at: Gf128) -> Self {
        let mut folded = Self::zeros(self.kernels, self.len.div_ceil(2));
        self.kernels.fold_neighbours(&self.lines, &mut folded.lines[..self.lines.len() / 2], at);
        folded
    }

    /// Fixes its first variables.
    pub fn folded(self, point: &[Gf128]) -> Self {
        point.iter().fold(self, |table, &at| table.folded_once(at))
    }
}

impl Deref for Table {
    type Target = [Gf128];

    fn deref(&self) -> &[Gf128] {
        &Line::elements(&self.lines)[..self.len]
    }
}

impl DerefMut for Table {
    fn deref_mut(&mut self) -> &mut [Gf128] {
        &mut Line::elements_mut(&mut self.lines)[..self.len]
    }
}

/// The variables that index so many values.
pub(crate) fn variables(len: usize) -> usize {
    len.next_power_of_two().ilog2() as usize
}

/// A weight for each of a claim's instances. Every other instance has the weight 0.
#[derive(Clone, Debug)]
pub(crate) enum InstanceWeights {
    /// As [`Table::eq`].
    Eq(Vec<Gf128>),
    /// As [`Table::tensor`].
    Tensor(Vec<Gf128>),
    Listed(Table),
}

impl InstanceWeights {
    pub fn table(&self, kernels: Kernels, scale: Gf128, count: usize) -> Table {
        match self {
            Self::Eq(point) => Table::eq(kernels, scale, point, count),
            Self::Tensor(factors) => Table::tensor(kernels, scale, factors, count),
            Self::Listed(weights) => {
                let mut table = Table::zeros(kernels, count);
                table.add_scaled(weights, scale);
                table
            }
        }
    }

    /// The table's value at `point`. Unless it is listed, that takes a few products for each variable.
    pub fn at(&self, point: &[Gf128], count: usize) -> Gf128 {
        let (factors, is_eq) = match self {
            Self::Eq(factors) => (factors, true),
            Self::Tensor(factors) => (factors, false),
            Self::Listed(weights) => return weights.clone().folded(point)[0],
        };
        // The sums over the variables so far: of all indices, and of those below the same bits of `count`.
        let (mut all, mut below) = (Gf128::ONE, Gf128::ZERO);
        for (variable, (&factor, &at)) in factors.iter().zip(point).enumerate() {
            let at_zero = (Gf128::ONE + at) * if is_eq { Gf128::ONE + factor } else { Gf128::ONE };
            let at_one = at * factor;
            below = if count >> variable & 1 == 1 {
                at_zero * all + at_one * below
            } else {
                at_zero * below
            };
            all *= at_zero + at_one;
        }
        if count >> point.len() == 1 { all } else { below }
    }
}
