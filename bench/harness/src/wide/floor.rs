//! Counts the hashes that each feature cannot do without.

use bench_harness::{CATALOGUE, GRINDS, Hashes, WideCase};

/// A hash, with what the counts depend on.
#[derive(Clone, Copy)]
pub struct Function {
    pub name: &'static str,
    /// In elements. A byte hash has none.
    rate: Option<usize>,
    element_bytes: usize,
}

const fn function(name: &'static str, rate: Option<usize>, element_bytes: usize) -> Function {
    Function { name, rate, element_bytes }
}

pub const KOALABEAR: Function = function("poseidon2-koalabear-t16-plonky3", Some(8), 4);
pub const GOLDILOCKS: Function = function("poseidon2-goldilocks-t12-plonky3", Some(8), 8);
pub const XMSS: Function = function("leanmultisig", Some(8), 4);
pub const CIRCOM: Function = function("circom", Some(2), 32);
pub const CODEX: Function = function("codex", Some(2), 32);
pub const BLAKE3_31: Function = function("blake3-koalabear", None, 4);
pub const KECCAK_31: Function = function("keccak256-koalabear", None, 4);
pub const BLAKE3: Function = function("blake3", None, 1);
pub const SHA3: Function = function("sha3-256", None, 1);
pub const SHA256: Function = function("sha256", None, 1);
const CIRCOM_OF_THREE: Function = function("poseidon-bn254-t4-circom", Some(3), 32);

/// The default depth of a tree of fixed depth.
const IMT_DEPTH: usize = 20;

impl Function {
    /// `count` independent inputs of `width` elements.
    fn rows(self, count: usize, width: usize) -> Hashes {
        let (steps, len) = match self.rate {
            Some(rate) => (width.div_ceil(rate), rate),
            None => (1, width * self.element_bytes),
        };
        Hashes { hash: self.name.into(), count, steps, len }
    }

    /// `count` independent compressions of two digests, which take one call each.
    fn pairs(self, count: usize) -> Hashes {
        self.rows(count, self.rate.unwrap_or(64 / self.element_bytes))
    }

    /// `count` independent strings. A 31-bit element holds 30 of their bits.
    fn strings(self, count: usize, len: usize) -> Hashes {
        self.rows(count, if self.rate.is_some() { len * 8 / 30 + 1 } else { len })
    }

    /// `count` nodes of a membership tree, each the default mode's hash of `arity` children.
    fn nodes(self, count: usize, arity: usize) -> Hashes {
        let function = if self.name == CIRCOM.name && arity == 3 { CIRCOM_OF_THREE } else { self };
        function.rows(count, arity * 32 / self.element_bytes)
    }
}

/// The same hashes, `times` times, one after another.
fn repeated(hashes: Hashes, times: usize) -> Hashes {
    Hashes { steps: hashes.steps * times, ..hashes }
}

fn depth(leaves: usize) -> usize {
    leaves.next_power_of_two().ilog2() as usize
}

pub fn of(case: &WideCase, hash: Function) -> Vec<Hashes> {
    let (size, calls) = (case.size, case.indices.len());
    let width = case.matrices.first().map_or(0, |matrix| matrix.1);
    let levels = |leaves: usize| (1..=depth(leaves)).map(move |level| leaves.div_ceil(1 << level));
    match (case.feature.as_str(), case.input.as_str()) {
        ("commit bytes", _) => {
            let nodes = levels(size.div_ceil(1024)).map(|count| hash.pairs(count));
            let ends = [hash.strings(1, size % 1024), hash.strings(1, 40)];
            nodes.chain([hash.strings(size / 1024, 1024)]).chain(ends).collect()
        }
        ("open" | "open saved" | "verify" | "verify JSON", _) => paths(case, hash, &case.indices),
        ("verify each", _) => {
            paths(case, hash, &[0]).into_iter().map(|it| repeated(it, calls)).collect()
        }
        ("hash each", _) => vec![repeated(hash.rows(1, width), size)],
        ("hash rows", _) => vec![hash.rows(size, width)],
        ("hash rows mmo", _) => vec![repeated(hash.pairs(size), width.div_ceil(12))],
        ("permute many", _) => vec![hash.pairs(size)],
        ("sponge", _) => vec![hash.rows(1, size * width)],
        ("hash bytes", _) => vec![hash.strings(1, size)],
        // A byte hash takes the last digest, 8 words, with the 11 new elements.
        ("challenges", _) if hash.rate.is_none() => vec![repeated(hash.rows(1, 19), size)],
        ("challenges", _) => vec![repeated(hash.rows(1, 11), size)],
        ("grind", _) => {
            vec![repeated(hash.pairs(1 << size), GRINDS), repeated(hash.pairs(1), GRINDS)]
        }
        // Random keys make 1 / ln 2 branches each.
        ("build", "smt") => vec![hash.nodes(size, 3), hash.nodes(size * 1000 / 693, 2)],
        ("build", kind) => {
            // A tree of fixed depth also hashes its empty subtrees, and climbs on to its root.
            let more = if kind == "imt" { 2 * IMT_DEPTH - depth(size) } else { 0 };
            let nodes = levels(size).map(|count| hash.nodes(count, 2));
            nodes.chain([repeated(hash.nodes(1, 2), more)]).collect()
        }
        ("prove saved", _) => vec![repeated(hash.nodes(1, 2), depth(size))],
        ("update" | "prove, verify", kind) => {
            let path = if kind == "imt" { IMT_DEPTH } else { depth(size) };
            let entries = if kind == "smt" { calls } else { 0 };
            vec![repeated(hash.nodes(1, 2), path * calls), repeated(hash.nodes(1, 3), entries)]
        }
        // The search tries ten readings of the input.
        ("identify", _) => vec![Hashes { hash: CATALOGUE.into(), count: 1, steps: 10, len: size }],
        ("XMSS keygen", _) => xmss_leaves(size),
        // 834 tries of two hashes each encode the message. The signer then verifies its signature.
        ("XMSS sign", _) => {
            let rest = [repeated(XMSS.pairs(834), 2), repeated(XMSS.pairs(42), 7)];
            [xmss_leaves(16), rest.into(), xmss_verification()].concat()
        }
        ("XMSS verify", _) => xmss_verification(),
        _ => paths(case, hash, &Vec::from_iter(0..size)),
    }
}

/// The hashes of the rows and nodes on the paths from these leaves of a commitment.
fn paths(case: &WideCase, hash: Function, leaves: &[usize]) -> Vec<Hashes> {
    let mut all = Vec::new();
    for level in 0..=depth(case.size) {
        let count = leaves.chunk_by(|left, right| left >> level == right >> level).count();
        let entering = case.matrices.iter().filter(|it| it.0 == case.size.div_ceil(1 << level));
        let width: usize = entering.map(|matrix| matrix.1).sum();
        all.extend((width > 0).then(|| hash.rows(count, width)));
        all.extend((level > 0).then(|| repeated(hash.pairs(count), 1 + usize::from(width > 0))));
    }
    all
}

/// A leaf has 42 chains of 7 steps, whose starts come from BLAKE3, and 22 hashes that join their ends.
/// The tree has 32 levels.
fn xmss_leaves(slots: usize) -> Vec<Hashes> {
    let (chains, joins) = (repeated(XMSS.pairs(42 * slots), 7), repeated(XMSS.pairs(slots), 23));
    vec![BLAKE3.strings(42 * slots, 52), chains, joins, repeated(XMSS.pairs(1), 32)]
}

/// 110 steps of chains, and 56 hashes that each wait for the last.
fn xmss_verification() -> Vec<Hashes> {
    vec![XMSS.pairs(110), repeated(XMSS.pairs(1), 56)]
}
