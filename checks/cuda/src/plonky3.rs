//! The `Mmcs` and the challenger.

use anyhow::{Context, Result, ensure};
use p3_challenger::{CanObserve, GrindingChallenger};
use p3_commit::Mmcs as _;
use p3_field::PrimeCharacteristicRing;
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use p3_matrix::bitrev::BitReversibleMatrix;
use p3_matrix::dense::RowMajorMatrix;
use p3_matrix::horizontally_truncated::HorizontallyTruncated;
use p3_mersenne_31::Mersenne31;
use rand::SeedableRng;
use rand::rngs::StdRng;
use seastack_plonky3::cuda::{Card, Device};
use seastack_plonky3::{Challenger, Digest, Error, Hash, HidingMmcs, Mmcs, SmallField, hash};

use crate::{data, on_card, same};

pub fn check(card: Card) -> Result<()> {
    let koalabear = hash::POSEIDON2_KOALABEAR_T16_PLONKY3;
    let mixed = Mmcs::with_hashes(hash::POSEIDON2_KOALABEAR_T16_SP1, koalabear, 2);
    trees(card, mixed, KoalaBear::ONE, 1 << 9).context("two hashes")?;
    trees(card, Mmcs::with_hash(hash::POSEIDON_KOALABEAR_T16_LEANMULTISIG, 0), KoalaBear::ONE, 64)?;
    trees(card, Mmcs::with_hash(Hash::BLAKE3, 3), KoalaBear::ONE, 1 << 17)
        .context("a large tree")?;
    // Plonky3 may hold these without reducing them.
    let (above_p, zero) = (Goldilocks::new(u64::MAX), Mersenne31::ONE + Mersenne31::NEG_ONE);
    trees(card, Mmcs::with_hash(Hash::BLAKE3, 0), above_p, 64).context("BLAKE3 of Goldilocks")?;
    trees(card, Mmcs::with_hash(hash::MONOLITH_GOLDILOCKS_T8_ZOO, 0), above_p, 64)
        .context("Monolith")?;
    trees(card, Mmcs::with_hash(hash::POSEIDON2_MERSENNE31_T16_PLONKY3, 0), zero, 64)
        .context("Mersenne31")?;

    let hidden = |device| {
        let mmcs =
            HidingMmcs::<_, _, 4>::with_mmcs(mixed.with_device(device), StdRng::seed_from_u64(1));
        let (cap, tree) =
            mmcs.commit(vec![matrix(64, 5, KoalaBear::ONE), matrix(16, 9, KoalaBear::ONE)]);
        anyhow::Ok((cap, mmcs.open_batch(33, &tree).unpack()))
    };
    same(on_card(card, || hidden(Device::Cuda(card)))?, hidden(Device::Cpu)?)?;

    same(
        on_card(card, || anyhow::Ok(witness(koalabear.with_device(Device::Cuda(card)))))?,
        witness(koalabear),
    )?;
    let blake3 = Hash::<Goldilocks, _>::BLAKE3;
    same(
        on_card(card, || anyhow::Ok(witness(blake3.with_device(Device::Cuda(card)))))?,
        witness(blake3),
    )?;

    let keccak = |device| Mmcs::with_hash(Hash::KECCAK256.with_device(device), 0);
    let rows = || vec![matrix(8, 3, KoalaBear::ONE)];
    ensure!(matches!(keccak(Device::Cuda(card)).try_commit(rows()), Err(Error::Device(_))));
    same(keccak(Device::Cuda(card)).commit(rows()).0, keccak(Device::Cpu).commit(rows()).0)?;
    println!("Plonky3's trees and proofs of work on {} match the CPU", card.name());
    Ok(())
}

pub fn matrix<F: SmallField>(height: usize, width: usize, odd_one: F) -> RowMajorMatrix<F> {
    let element = |word: u32| if word.is_multiple_of(5) { odd_one } else { F::from_u32(word) };
    RowMajorMatrix::new(data::words(height * width).into_iter().map(element).collect(), width)
}

pub fn witness<F: SmallField, D: Digest<F>>(hash: Hash<F, D>) -> F {
    let mut challenger = Challenger::new(hash);
    challenger.observe(F::TWO);
    challenger.grind(9)
}

/// Dense matrices, and views that are read a row at a time.
fn trees<F: SmallField, D: Digest<F>>(
    card: Card,
    mmcs: Mmcs<F, D>,
    odd_one: F,
    height: usize,
) -> Result<()> {
    let matrices = [(height, 19), (height / 4, 3), (height, 2)]
        .map(|(height, width)| matrix(height, width, odd_one));
    let outcome = |device| {
        let (mmcs, indices) = (mmcs.with_device(device), [height - 1, 0, 5]);
        let (dense_cap, dense) =
            mmcs.try_commit(matrices.iter().map(|it| it.as_view()).collect())?;
        let (view_cap, view) =
            mmcs.try_commit(matrices.iter().map(|it| it.as_view().bit_reverse_rows()).collect())?;
        let several = format!("{:?}", mmcs.open_multi_batch(&indices, &view));
        anyhow::Ok((dense_cap, view_cap, mmcs.open_batch(height - 1, &dense).unpack(), several))
    };
    same(on_card(card, || outcome(Device::Cuda(card)))?, outcome(Device::Cpu)?)?;

    // Only a view can have rows without columns.
    let with_empty_rows = |device| {
        let view = |index: usize, width| {
            HorizontallyTruncated::new(matrices[index].as_view(), width)
                .context("it is wide enough")
        };
        anyhow::Ok(mmcs.with_device(device).try_commit(vec![view(0, 8)?, view(1, 0)?])?.0)
    };
    same(on_card(card, || with_empty_rows(Device::Cuda(card)))?, with_empty_rows(Device::Cpu)?)
}
