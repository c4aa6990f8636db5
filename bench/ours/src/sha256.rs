//! SHA-256 of pairs of digests, in a batch and in a membership tree.

use bench_harness::{Job, PERMUTATIONS, Work, bytes, job};
use seastack::membership::{Layout, LeafTree, NodeHash};
use seastack::{Hash, U256};

pub fn prepare(hash: Hash, work: Work) -> Option<Job> {
    Some(match work {
        Work::Batch => {
            let pairs = bytes(64 * PERMUTATIONS);
            let work = move || {
                let mut parents = vec![0; 32 * PERMUTATIONS];
                hash.compress_many(&pairs, &mut parents).expect("the pairs are whole");
                parents
            };
            job(work, |parents| parents)
        }
        Work::Tree { log_leaves } => {
            let leaves = bytes(32 << log_leaves);
            let leaves: Vec<_> =
                leaves.as_chunks().0.iter().copied().map(U256::from_be_bytes).collect();
            let hash = NodeHash::new(hash).ok()?;
            let work = move || LeafTree::with_leaves(Layout::Lean, hash.clone(), &leaves).ok();
            job(work, |tree| {
                tree.and_then(|it| it.root()).expect("it has leaves").to_be_bytes().into()
            })
        }
        _ => return None,
    })
}
