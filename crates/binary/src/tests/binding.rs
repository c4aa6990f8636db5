//! The first challenge depends on all that the verifier is given. The algebra would refuse a proof of another claim even
//! if it did not, so only this shows that a prover cannot choose its claim afterwards.

use std::collections::HashSet;

use crate::{Claim, Description, Hash, Node, Prover, Tree, Word};

/// One variant for each thing that a description can change, and 0 for none.
struct Variant<const CHANGE: u8>;

impl<const CHANGE: u8> Description for Variant<CHANGE> {
    const NAME: &str = "variant";
    const WORD_BITS: usize = 32;
    const IS_BIG_ENDIAN: bool = CHANGE == 1;
    const INPUT_WORDS: usize = 1;

    fn compress<W: Word>(input: &[W]) -> impl AsRef<[W]> {
        input
    }

    fn hash<W: Word>(message: &[W]) -> impl AsRef<[W]> {
        let one_if = |change: u8| u8::from(CHANGE == change);
        let x = message[usize::from(one_if(2))].rotate_right(one_if(3).into()) >> one_if(4).into();
        let y = message[2] ^ W::constant(6 + one_if(5));
        [if CHANGE == 6 { x & y } else { x + y }.rotate_right(one_if(7).into())]
    }
}

fn first_challenge(prover: Prover, hash: Hash, claim: Claim<'_>) -> u128 {
    prover.plan(&hash.circuit(claim.step()), claim).unwrap().transcript().challenge().bits()
}

fn assert_all_differ(challenges: &[u128]) {
    assert_eq!(challenges.iter().collect::<HashSet<_>>().len(), challenges.len());
}

const CHAIN: Claim<'_> = Claim::Chain { start: [1; 32], count: 5, end: [2; 32] };

#[test]
fn the_description_and_the_settings() {
    let hashes = [
        Hash::of::<Variant<0>>(),
        Hash::of::<Variant<1>>(),
        Hash::of::<Variant<2>>(),
        Hash::of::<Variant<3>>(),
        Hash::of::<Variant<4>>(),
        Hash::of::<Variant<5>>(),
        Hash::of::<Variant<6>>(),
        Hash::of::<Variant<7>>(),
    ];
    let prover = Prover::new().queries(9);
    assert_all_differ(&hashes.map(|hash| first_challenge(prover, hash, CHAIN)));
    let provers = [prover, prover.queries(10), prover.log_blowup(2), prover.context(b"other")];
    assert_all_differ(&provers.map(|prover| first_challenge(prover, Hash::BLAKE3, CHAIN)));
}

#[test]
fn the_claim() {
    let tree = |first: [Node; 2], is_left: bool, root: u8| {
        let mut tree = Tree::new();
        let (node, sibling) = (tree.parent(first[0], first[1]), Node::Supplied);
        let top = if is_left { tree.parent(node, sibling) } else { tree.parent(sibling, node) };
        tree.root(top, [root; 32]);
        tree
    };
    let [one, two, supplied] = [Node::Known([1; 32]), Node::Known([2; 32]), Node::Supplied];
    let trees = [
        tree([one, supplied], true, 0),
        tree([two, supplied], true, 0),
        tree([supplied, one], true, 0),
        tree([one, two], true, 0),
        tree([one, supplied], false, 0),
        tree([one, supplied], true, 1),
    ];
    let last_set = |len: usize| [vec![0; len - 1], vec![1]].concat();
    let claims = [
        CHAIN,
        Claim::Chain { start: [2; 32], count: 5, end: [2; 32] },
        Claim::Chain { start: [1; 32], count: 6, end: [2; 32] },
        Claim::Chain { start: [1; 32], count: 5, end: [1; 32] },
        Claim::Batch { inputs: &[0; 224], outputs: &[0; 64] },
        Claim::Batch { inputs: &last_set(224), outputs: &[0; 64] },
        Claim::Batch { inputs: &[0; 224], outputs: &last_set(64) },
    ];
    let claims = claims.into_iter().chain(trees.iter().map(Claim::Tree));
    assert_all_differ(
        &claims
            .map(|it| first_challenge(Prover::new().queries(9), Hash::BLAKE3, it))
            .collect::<Vec<_>>(),
    );
}
