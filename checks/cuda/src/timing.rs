//! Times whole calls of the library on the card, on each back end of the CPU, and SP1's kernels.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use seastack::cuda::{Card, Device, Word};
use seastack::field::{Bn254, Field, Goldilocks, KoalaBear};
use seastack::{Backend, Digest, Hash, Matrix, Tree, Value};

use crate::{on_card, same};

const SAMPLES: usize = 11;

/// `SEASTACK_SHRINK=N` divides every size by `2^N`, to try this program under the emulator.
pub fn shrunk(log_size: u32) -> u32 {
    let by = std::env::var("SEASTACK_SHRINK").ok().and_then(|it| it.parse().ok());
    log_size.saturating_sub(by.unwrap_or(0))
}

/// Element `index` of the matrix, counted down its columns. `bench/sp1.cu` has the same.
pub fn value(index: usize) -> u32 {
    (index as u32).wrapping_mul(0x9e37_79b9) >> 2
}

/// The median, after one run that is not timed.
pub fn seconds<T>(samples: usize, mut work: impl FnMut() -> Result<T>) -> Result<(f64, T)> {
    let (result, mut times) = (work()?, Vec::new());
    for _ in 0..samples {
        let start = Instant::now();
        work()?;
        times.push(start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    Ok((times[samples / 2], result))
}

pub fn root(hash: Hash, matrix: seastack::Result<Matrix<'_>>) -> Result<Digest> {
    Ok(Tree::commit(hash, [matrix?])?.root().clone())
}

/// Prints every way to commit. Returns the time by columns on the card, and the root.
fn commit<F: Field + Value + Word>(
    card: Card,
    name: &str,
    log_height: u32,
    width: usize,
) -> Result<(f64, Digest)> {
    let (hash, height) = (Hash::named(name)?, 1 << shrunk(log_height));
    let gpu = hash.with_device(Device::Cuda(card));
    let values = |place: &(dyn Fn(usize) -> usize + Sync)| -> Vec<F> {
        (0..height * width)
            .into_par_iter()
            .map(|index| F::reduce(value(place(index)).into()))
            .collect()
    };
    let rows = values(&|index| index % width * height + index / width);
    let (card_rows, card_columns) = (card.upload(&rows)?, card.upload(&values(&|index| index))?);

    let by_columns = || root(gpu, Matrix::from_columns_on_card(card_columns.as_slice(), height));
    let (time, digest) = on_card(card, || seconds(SAMPLES, by_columns))?;
    let mut others = vec![
        ("by rows", seconds(SAMPLES, || root(gpu, Matrix::on_card(card_rows.as_slice(), width)))?),
        ("from the host", seconds(SAMPLES, || root(gpu, Matrix::new(&rows, width)))?),
    ];
    for backend in Backend::available() {
        others.push((
            backend.name(),
            seconds(1, || root(hash.with_backend(backend), Matrix::new(&rows, width)))?,
        ));
    }
    print!("{} 2^{} x {width}: {:.3} ms by columns on the card", hash, height.ilog2(), 1e3 * time);
    for (way, (time, other)) in others {
        print!(", {:.3} {way}", 1e3 * time);
        same(&digest, &other).context(way)?;
    }
    println!();
    Ok((time, digest))
}

/// The program prints its seconds and then its root.
fn sp1(program: &Path, log_height: u32, ours: &Digest) -> Result<f64> {
    let output = Command::new(program).args([shrunk(log_height).to_string(), "64".into()]).output();
    let output = output.with_context(|| program.display().to_string())?;
    ensure!(
        output.status.success(),
        "SP1's kernels failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    let text = String::from_utf8(output.stdout)?;
    let (seconds, root) = text.trim().split_once(' ').context("SP1's program printed no root")?;
    ensure!(root == ours.to_string(), "SP1's root is {root}, but ours is {ours}");
    Ok(seconds.parse()?)
}

/// The part of the link's rate that a commitment from pinned memory reaches.
fn pinned(card: Card) -> Result<f64> {
    let mut words = card.pinned::<u32>(1 << shrunk(30))?;
    words.par_iter_mut().enumerate().for_each(|(index, word)| *word = value(index));
    // Pieces that the card's pool keeps, so that only the copies are timed.
    let copy = || Ok(words.chunks(1 << 26).try_for_each(|piece| card.upload(piece).map(drop))?);
    let (link, ()) = seconds(5, copy)?;
    let hash = Hash::default();
    let (time, digest) =
        seconds(5, || root(hash.with_device(Device::Cuda(card)), Matrix::new(&words, 64)))?;
    same(digest, root(hash, Matrix::new(&words, 64))?)?;
    let gigabytes = size_of_val(&*words) as f64 / 1e9;
    println!(
        "from pinned memory: {:.1} GB/s, where the link gives {:.1}",
        gigabytes / time,
        gigabytes / link
    );
    Ok(link / time)
}

pub fn run(card: Card, peer: Option<&Path>) -> Result<()> {
    println!("{}, and {} threads of the CPU", card.name(), rayon::current_num_threads());
    let mut results = Vec::new();
    for (log_height, target) in [(22, 1.25), (16, 1.5)] {
        let (time, root) = commit::<KoalaBear>(card, "sp1", log_height, 64)?;
        if let Some(program) = peer {
            let theirs = sp1(program, log_height, &root)?;
            results.push((
                format!("SP1's {:.3} ms over ours, 2^{log_height} x 64", 1e3 * theirs),
                theirs / time,
                target,
            ));
        }
    }
    let rows = |log_height| (1u64 << shrunk(log_height)) as f64;
    let plonky3 = commit::<KoalaBear>(card, "poseidon2-koalabear-t16-plonky3", 22, 64)?.0;
    let blake3 = commit::<KoalaBear>(card, "blake3-koalabear", 22, 64)?.0;
    let monolith = commit::<Goldilocks>(card, "monolith-goldilocks-t8-plonky3", 22, 32)?.0;
    let poseidon2 = commit::<Goldilocks>(card, "poseidon2-goldilocks-t8-plonky3", 22, 32)?.0;
    // A row of two is one permutation, and so is each node.
    let circom = commit::<Bn254>(card, "poseidon-bn254-t3-circom", 21, 2)?.0;
    let others = [
        ("10 ms over Plonky3's Poseidon2, 2^22 x 64", 0.01 / plonky3, 1.0),
        ("BLAKE3, GB/s of input", 256.0 * rows(22) / blake3 / 1e9, 800.0),
        ("Poseidon2's time over Monolith's, Goldilocks at width 8", poseidon2 / monolith, 2.0),
        (
            "BN254 Poseidon at width 3, millions a second",
            (2.0 * rows(21) - 1.0) / circom / 1e6,
            100.0,
        ),
        ("4 GiB from pinned memory, part of the link's rate", pinned(card)?, 0.8),
    ];
    results.extend(others.map(|(what, found, target)| (what.to_owned(), found, target)));
    println!("\n| Work | Measured | Target |\n| --- | ---: | ---: |");
    for (what, found, target) in results {
        println!(
            "| {what} | {found:.2}{} | {target} |",
            if found < target { " (missed)" } else { "" }
        );
    }
    Ok(())
}
