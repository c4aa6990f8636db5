//! Inputs for tests: the values at which arithmetic goes wrong, and seeded random ones.

use std::collections::BTreeSet;

use num_bigint::BigUint;

/// The values below `p` that lie next to 0, p, p / 2, a word boundary or 2^64 - 2^32, and those
/// whose Montgomery form does. Uniform sampling would never find them.
pub fn edge_values(p: &BigUint) -> Vec<BigUint> {
    let two_to = |exponent: u64| BigUint::from(1u8) << exponent;
    let powers = [0, 30, 31, 32, 63, 64, 128, 192].map(two_to);
    let centres = powers.into_iter().chain([p - 1u8, p / 2u8, two_to(64) - two_to(32)]);
    let near = centres.flat_map(|x| [&x - 1u8, &x + 1u8, x]).filter(|x| x < p);
    let r_inverse = two_to(p.bits().next_multiple_of(32)).modinv(p).expect("p is odd");
    near.flat_map(|x| [&x * &r_inverse % p, x]).collect::<BTreeSet<_>>().into_iter().collect()
}

/// States that push a linear layer to its bounds: one extreme value throughout, or two opposite
/// ones in runs, which make the butterflies of a fast convolution add up or cancel.
///
/// The values are extreme as they stand, and in each Montgomery form that a kernel may hold.
pub fn extreme_states(p: &BigUint, width: usize) -> Vec<Vec<BigUint>> {
    let ones = |bits: u64| (BigUint::from(1u8) << bits) - 1u8;
    let (bits, half) = (p.bits(), p / 2u8);
    let opposites = [
        [BigUint::ZERO, p - 1u8],
        [half.clone(), half + 1u8],
        [ones(bits / 2), p - 1u8 - (ones(bits / 2) & (p - 1u8))],
        // All limbs but the top one are full, whatever their size.
        [BigUint::from(1u8), (p >> (bits - 8) << (bits - 8)) - 1u8],
    ];
    let radix_bits: &[u32] = match bits {
        0..=32 => &[0, 32],
        33..=64 => &[0, 64],
        _ => &[0, 256, 261],
    };
    let runs = BTreeSet::from([1, width.div_ceil(4), width / 2, width]);
    let mut states = BTreeSet::new();
    for &radix_bits in radix_bits {
        let r_inverse = (BigUint::from(1u8) << radix_bits).modinv(p).expect("p is odd");
        for pair in &opposites {
            for (run, first) in runs.iter().flat_map(|run| [(run, 0), (run, 1)]) {
                let value = |i: usize| &pair[(first + i / run) % 2] * &r_inverse % p;
                states.insert((0..width).map(value).collect());
            }
        }
    }
    states.into_iter().collect()
}

/// SplitMix64. One seed gives the same samples on every machine.
pub struct Sampler(u64);

impl Sampler {
    /// Starts from `seed`.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    /// A number from 0 to `bound - 1`.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.word() % bound as u64) as usize
    }

    /// `len` random bytes.
    pub fn bytes(&mut self, len: usize) -> Vec<u8> {
        std::iter::repeat_with(|| self.word().to_le_bytes()).flatten().take(len).collect()
    }

    /// `count` values below `p`: a quarter of them [`edge_values`], the others uniform.
    pub fn elements(&mut self, p: &BigUint, count: usize) -> Vec<BigUint> {
        let edges = edge_values(p);
        let element = |_| match self.below(4) {
            0 => edges[self.below(edges.len())].clone(),
            _ => BigUint::from_bytes_le(&self.bytes(40)) % p,
        };
        (0..count).map(element).collect()
    }

    /// Cuts `bytes` into consecutive pieces of up to `longest` bytes, some of them empty.
    pub fn pieces<'a>(&mut self, mut bytes: &'a [u8], longest: usize) -> Vec<&'a [u8]> {
        let mut pieces = Vec::new();
        while !bytes.is_empty() {
            pieces.extend(bytes.split_off(..self.below(longest + 1).min(bytes.len())));
        }
        pieces
    }
}
