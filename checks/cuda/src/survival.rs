//! Whatever the driver does, a result is right or is an error, and what cannot fail does not.

use anyhow::{Result, ensure};
use p3_commit::Mmcs as _;
use p3_field::PrimeCharacteristicRing;
use p3_koala_bear::KoalaBear;
use seastack::cuda::{Card, Device};
use seastack::{Challenger, Committer, ErrorKind, Hash, Matrix, Tree};
use seastack_plonky3::Mmcs;

use crate::{data, neighbour, plonky3, same};

pub fn check() -> Result<()> {
    let card = match Card::open(0) {
        Ok(card) => card,
        Err(error) => {
            println!("{error}");
            return Ok(());
        }
    };
    let (hash, words) = (Hash::named("blake3-koalabear")?, data::words(600 * 20));
    let tolerate = |work: &dyn Fn(Hash) -> seastack::Result<String>, device| match work(
        hash.with_device(device),
    ) {
        Ok(found) => same(found, work(hash)?),
        Err(error) => {
            println!("{error}");
            ensure!(error.kind() == ErrorKind::Device, "that is not an error of the device");
            Ok(())
        }
    };
    let opened = |hash, matrix: Matrix<'_>| {
        let tree = Tree::commit(hash, [matrix])?;
        Ok(tree.commitment().to_json() + &tree.open(&[3, 599])?.to_json())
    };
    let cuda = Device::Cuda(card);
    tolerate(&|hash| opened(hash, Matrix::new(&words, 20)?), cuda)?;
    tolerate(
        &|hash| Ok(Committer::new(hash).commit_bytes(&data::bytes(9000)[..])?.to_json()),
        cuda,
    )?;
    tolerate(&|hash| Ok(Challenger::new(hash)?.grind(8)?.to_string()), cuda)?;
    // The second upload is refused at first, and goes through a copy.
    let half_pinned = neighbour::half_pinned().ok();
    for (words, width) in [(&words[..], 20)].into_iter().chain(half_pinned.map(|it| (it, 32))) {
        let Ok(buffer) = card.upload(words) else { continue };
        // `Auto` goes where the data is. The CPU's side reads the host's copy.
        let matrix = |hash: Hash| match hash.device() {
            Device::Cpu => Matrix::new(words, width),
            _ => Matrix::on_card(buffer.as_slice(), width),
        };
        tolerate(&|hash| opened(hash, matrix(hash)?), Device::Auto)?;
    }

    let proved = |device| {
        let hash = seastack_plonky3::Hash::BLAKE3.with_device(device);
        let mmcs = Mmcs::with_hash(hash, 1);
        let (cap, tree) = mmcs.commit_matrix(plonky3::matrix(300, 20, KoalaBear::ONE));
        (cap, mmcs.open_batch(7, &tree).unpack(), plonky3::witness(hash))
    };
    same(proved(cuda), proved(Device::Cpu))
}
