//! What the Python package's bulk calls are measured against.

use bench_harness::{Job, Task, job, values};
use seastack::membership::{Layout, LeafTree, NodeHash};
use seastack::{Hash, Matrix, Tree, U256};

pub fn prepare(hash: Hash, task: Task) -> Option<Job> {
    let modulus = hash.info().field?.modulus.to_u64().unwrap_or(u64::MAX);
    let words = |count| values(count, modulus).map(|value| value as u32).collect::<Vec<_>>();
    Some(match task {
        Task::Tree { log_leaves } => {
            let limbs: Vec<u64> = values(4 << log_leaves, 1 << 61).collect();
            let leaves: Vec<_> =
                limbs.as_chunks().0.iter().map(|&it| U256::from_limbs(it)).collect();
            let hash = NodeHash::new(hash).ok()?;
            let work =
                move || LeafTree::with_leaves(Layout::Lean, hash.clone(), &leaves).ok()?.root();
            job(work, |root| root.expect("the leaves are elements").to_le_bytes().to_vec())
        }
        Task::Commit { log_rows, width } => {
            let words = words(width << log_rows);
            let work = move || {
                let matrix = Matrix::new(&words, width).expect("the rows are whole");
                Tree::commit(hash, [matrix]).expect("the matrix fits the hash").root().clone()
            };
            job(work, |root| root.as_le_bytes().to_vec())
        }
        Task::Rows { log_rows, width } => {
            let words = words(width << log_rows);
            let work = move || {
                let matrix = Matrix::new(&words, width).expect("the rows are whole");
                hash.hash_rows_to_le_bytes("hash", &matrix, 0..1 << log_rows)
                    .expect("they fit the hash")
            };
            job(work, |digests| digests[digests.len() - 32..].to_vec())
        }
        Task::Start | Task::Hash => return None,
    })
}
