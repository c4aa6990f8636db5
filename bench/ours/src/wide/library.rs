//! Each feature through the Rust library.

use std::fs::File;
use std::hint::black_box;

use anyhow::{Result, bail};
use bench_harness::{GRINDS, Job, WideCase, bytes, job};
use seastack::identify::{Input, explain};
use seastack::membership::{Layout, LeafTree, NodeHash, SparseTree};
use seastack::{Challenger, Committer, Hash, Hasher, Matrix, MatrixReader, Proof, Sponge, Tree};
use seastack::{TreeFile, U256, Value, hazmat};
use seastack_xmss::Message;
use seastack_xmss::hazmat::SecretKey;

use super::{data, timed};

pub fn prepare(case: &WideCase) -> Result<Job> {
    let hash = Hash::named(&case.hash)?;
    let is_wide = hash.info().field.is_some_and(|field| field.element_bytes > 4);
    match (case.feature.as_str(), case.input.as_str()) {
        (_, "smt") => sparse_tree(case, NodeHash::new(hash)?),
        (_, "lean-imt") => leaf_tree(case, NodeHash::new(hash)?, Layout::Lean),
        (_, "codex") => leaf_tree(case, NodeHash::new(hash)?, Layout::Codex),
        (_, "imt") => {
            let layout = Layout::Fixed { depth: 20, arity: 2, zero: U256::ZERO };
            leaf_tree(case, NodeHash::new(hash)?, layout)
        }
        (feature, _) if feature.starts_with("XMSS") => xmss(case),
        (feature, _) if feature.starts_with("commit .") || feature == "open saved" => {
            files(case, hash)
        }
        (_, "") => without_matrices(case, hash),
        (feature, _) if is_wide || feature == "commit int64" => matrices(case, hash, |it| it),
        _ => matrices(case, hash, |it| it as u32),
    }
}

fn matrices<T: Value + Copy + Sync + Into<U256> + 'static>(
    case: &WideCase,
    hash: Hash,
    convert: fn(u64) -> T,
) -> Result<Job> {
    let (all, indices) = (data::matrices(case, convert)?, case.indices.clone());
    let ((values, height, width), is_by_column) = (all[0], case.feature == "commit columns");
    let view = move |&(values, height, width): &(&'static [T], usize, usize)| {
        if is_by_column { Matrix::from_columns(values, height) } else { Matrix::new(values, width) }
    };
    let first = view(&all[0])?;
    let commit = move || Tree::commit(hash, all.iter().map(view).collect::<Result<Vec<_>, _>>()?);
    let rows = move || values.chunks(width);
    match case.feature.as_str() {
        "commit" | "commit int64" | "commit columns" => timed(commit),
        "hash each" => {
            timed(move || rows().try_for_each(|row| hash.hash(row).map(|it| _ = black_box(it))))
        }
        "hash rows" => timed(move || hash.hash_rows("hash", &first)),
        "hash rows mmo" => {
            timed(move || hazmat::allow_weak(hash).hash_rows_to_le_bytes("mmo", &first, 0..height))
        }
        "permute many" => timed(move || hash.permute_many(values)),
        "sponge" => timed(move || {
            let mut sponge = Sponge::new(hash)?;
            rows().try_for_each(|row| sponge.update(row)).map(|()| sponge.finish())
        }),
        feature => openings(feature, commit()?, indices),
    }
}

fn openings(feature: &str, tree: Tree<'static>, indices: Vec<usize>) -> Result<Job> {
    let (commitment, proof) = (tree.commitment().clone(), tree.open(&indices)?);
    let each = indices.iter().map(|&index| tree.open(&[index])).collect::<Result<Vec<_>, _>>()?;
    let json = proof.to_json();
    match feature {
        "open" => timed(move || tree.open(&indices)),
        "verify" => timed(move || commitment.verify(&proof)),
        "verify JSON" => timed(move || commitment.verify(&Proof::from_json(json.as_bytes())?)),
        "verify each" => timed(move || each.iter().try_for_each(|proof| commitment.verify(proof))),
        _ => bail!("no feature is named {feature}"),
    }
}

fn files(case: &WideCase, hash: Hash) -> Result<Job> {
    let (folder, sizes, indices) =
        (tempfile::tempdir()?, case.matrices.clone(), case.indices.clone());
    let extension = case.feature.strip_prefix("commit ").unwrap_or(".bin");
    let (paths, tree) =
        (data::write_matrices(case, folder.path(), extension)?, folder.path().join("tree"));
    let matrices = move || {
        let _kept = &folder;
        let open = |(path, size): (_, &(_, _))| MatrixReader::new(hash).width(size.1).open(path);
        paths.iter().zip(&sizes).map(open).collect::<Result<Vec<_>, _>>()
    };
    if case.feature != "open saved" {
        return timed(move || Committer::new(hash).commit_matrices(&matrices()?));
    }
    Committer::new(hash).write_tree(&mut File::create(&tree)?).commit_matrices(&matrices()?)?;
    timed(move || Ok(TreeFile::load(&tree)?.open_matrices(&matrices()?, &indices)?.to_json()))
}

fn without_matrices(case: &WideCase, hash: Hash) -> Result<Job> {
    let (size, bytes) = (case.size, bytes(case.size));
    match case.feature.as_str() {
        "commit bytes" => timed(move || Committer::new(hash).commit_bytes(&bytes[..])),
        "hash bytes" => {
            let work = move || {
                let mut hasher = Hasher::new(hash);
                hasher.update(&bytes);
                hasher.finish()
            };
            Ok(job(work, |digest| digest.as_le_bytes().into()))
        }
        "challenges" => timed(move || {
            let mut challenger = Challenger::new(hash)?;
            (0..size).try_for_each(|_| {
                challenger
                    .observe(&[2u32; 11])
                    .map(|()| _ = black_box([(); 4].map(|()| challenger.sample())))
            })
        }),
        "grind" => timed(move || {
            let mut challenger = Challenger::new(hash)?;
            (0..GRINDS).try_for_each(|_| challenger.grind(size).map(drop))
        }),
        "identify" => {
            let input = Input::Elements((1..=size as u64).map(U256::from).collect());
            let digest = hash.hash(&[1u8, 2, 3])?.to_string();
            timed(move || explain(&digest, &input))
        }
        feature => bail!("no feature is named {feature}"),
    }
}

fn leaf_tree(case: &WideCase, hash: NodeHash, layout: Layout) -> Result<Job> {
    let (leaves, indices) = (data::leaves(case.size), case.indices.clone());
    let (leaf, mut tree) = (leaves[0], LeafTree::with_leaves(layout, hash.clone(), &leaves)?);
    match case.feature.as_str() {
        "build" => timed(move || LeafTree::with_leaves(layout, hash.clone(), &leaves)),
        "update" => timed(move || indices.iter().try_for_each(|&index| tree.update(index, leaf))),
        _ => timed(move || indices.iter().try_for_each(|&index| tree.verify(&tree.prove(index)?))),
    }
}

fn sparse_tree(case: &WideCase, hash: NodeHash) -> Result<Job> {
    let entries: Vec<_> = data::leaves(case.size).into_iter().map(|key| (key, key)).collect();
    let keys: Vec<_> = case.indices.iter().map(|&index| entries[index].0).collect();
    let mut tree = SparseTree::with_entries(hash.clone(), &entries)?;
    match case.feature.as_str() {
        "build" => timed(move || SparseTree::with_entries(hash.clone(), &entries)),
        "update" => {
            timed(move || keys.iter().try_for_each(|&key| tree.update(key, keys[0]).map(drop)))
        }
        _ => timed(move || {
            keys.iter().try_for_each(|&key| tree.verify(key, &tree.prove(key)?).map(drop))
        }),
    }
}

fn xmss(case: &WideCase) -> Result<Job> {
    let last = case.size as u32 - 1;
    let generate = move || SecretKey::from_seed(&[1; 32], 0..=last);
    let (key, message, mut slots) = (generate()?, Message::new([1; 8])?, (0..=last).cycle());
    let signature = key.sign(7, &message)?;
    match case.feature.as_str() {
        "XMSS keygen" => timed(generate),
        "XMSS sign" => timed(move || key.sign(slots.next().unwrap_or(0), &message)),
        _ => timed(move || Ok(key.public_key().verify(7, &message, &signature)?)),
    }
}
