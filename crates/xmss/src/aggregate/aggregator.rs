//! Makes aggregates, and joins them.

use rayon::prelude::*;
use seastack::{Error, Hash, Result};
use seastack::{ensure, error};
use seastack_circuits::aggregation::{self, Choice, F, Key, Level, Proof, Version};
use seastack_circuits::{MAX_PROOF_BYTES, Prover, Table};
use tracing::info_span;

use super::air::{PERMUTATIONS, Programs, signers};
use super::header::{Covers, Header, MAX_PROOFS, Members, Node, commit_hashes};
use super::verifier::Admitted;
use super::witness::{self, Hashes};
use super::{Group, NAME, Statement, Verifier, poseidon, programs};
use crate::{Message, PublicKey, Signature};

/// The settings with which to aggregate. **The proofs are not zero-knowledge.**
///
/// It runs on the current rayon pool, and gives the same bytes on any. It reports its stages as
/// [`tracing`] spans.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Aggregator {
    pub(super) prover: Prover,
    /// Of the aggregates to join.
    inner: Verifier,
}

/// What an [`Aggregator`] made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Aggregate {
    /// Who signed what.
    pub statement: Statement,
    /// The contents of an aggregate's file.
    pub proof: Vec<u8>,
    /// The hash of its commitments.
    pub commit_hash: Hash,
    /// The proven bits of security.
    pub bits: usize,
}

impl Default for Aggregator {
    fn default() -> Self {
        Self::new()
    }
}

impl Aggregator {
    /// With the signatures' own Poseidon for commitments, a rate of 1/2 and
    /// [`DEFAULT_SECURITY`](seastack_circuits::DEFAULT_SECURITY).
    pub fn new() -> Self {
        let hash = commit_hashes().next().expect("there are several");
        Self { prover: Prover::new().commit_hash(hash), inner: Verifier::new() }
    }

    /// The hash of the proof's own commitments and challenges: Plonky3's Poseidon or Poseidon2 over
    /// KoalaBear, `sp1`, `blake3` or `keccak256`. The last two are quicker, but far dearer to join.
    pub fn commit_hash(self, commit_hash: Hash) -> Self {
        Self { prover: self.prover.commit_hash(commit_hash), ..self }
    }

    /// The proven bits of security to reach. A digest of eight elements allows up to 123.
    pub fn security(self, bits: usize) -> Self {
        Self { prover: self.prover.security(bits), ..self }
    }

    /// The logarithm of the code's inverse rate, from 1 to 4. A greater one makes a smaller proof, in more
    /// time and memory.
    pub fn log_blowup(self, log_blowup: usize) -> Self {
        Self { prover: self.prover.log_blowup(log_blowup), ..self }
    }

    /// As [`Prover::max_grinding`].
    pub fn max_grinding(self, bits: usize) -> Self {
        Self { prover: self.prover.max_grinding(bits), ..self }
    }

    /// A proof that is estimated to need more bytes is refused before it starts. The default is what the
    /// system has available.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { prover: self.prover.memory_limit(bytes), ..self }
    }

    /// What [`join`](Self::join) demands of the aggregates that it is given. The default is
    /// [`Verifier::new`].
    pub fn joining(self, verifier: Verifier) -> Self {
        Self { inner: verifier, ..self }
    }

    /// Fails as [`aggregate`](Self::aggregate) would for so many good signatures, but at once.
    pub fn check_count(&self, count: usize) -> Result<()> {
        self.key(Some(self.settings()?.0), programs(), count).map(drop)
    }

    /// Proves that each key has signed the message in the slot. A bad signature or a repeated key is named,
    /// by its place from 1, before the proving starts.
    pub fn aggregate(
        &self,
        slot: u32,
        message: &Message,
        signatures: &[(PublicKey, Signature)],
    ) -> Result<Aggregate> {
        let hash = self.settings()?.0;
        let (level, group, proof) =
            self.prove(Some(hash), (poseidon(), programs()), slot, message, signatures)?;
        let members = Members::new(0..signatures.len(), signatures.len());
        let covers = Covers::Signers { group: 0, members };
        finish(group.into(), hash, covers, &level, &proof)
    }

    /// Proves that two aggregates verify, and so all that either states. Their signers may overlap, and
    /// their messages and slots may differ.
    ///
    /// They must have one commit hash, which serves the join too. [`Aggregate::bits`] is the least of
    /// the three proofs'.
    pub fn join(&self, aggregates: [(&Statement, &[u8]); 2]) -> Result<Aggregate> {
        let choice = self.settings()?.1;
        let place = |side: usize| {
            move |error: Error| error.at(["the first aggregate", "the second aggregate"][side])
        };
        // Both files are read whole before either costs a key.
        let admit = |side: usize| {
            self.inner.admit(aggregates[side].0, aggregates[side].1).map_err(place(side))
        };
        let (first, second) = (admit(0)?, admit(1)?);
        let (hash, other) = (first.header.hash, second.header.hash);
        ensure!(hash == other, InvalidInput, "one commits with {hash} and the other with {other}");
        let proofs = 1 + first.header.top.proofs() + second.header.top.proofs();
        ensure!(
            proofs <= MAX_PROOFS,
            InvalidInput,
            "the join would be of {proofs} proofs, and a file takes up to {MAX_PROOFS}"
        );

        let statement = Statement::union(aggregates.map(|it| it.0));
        let verify = |side: usize, mut file: Admitted| -> Result<_> {
            let top = self.inner.verified(aggregates[side].0, &file).map_err(place(side))?;
            file.header.top.widen(aggregates[side].0, &statement);
            Ok((file.header, top, file.proof))
        };
        let (first, second) = (verify(0, first)?, verify(1, second)?);
        let (join, proof) = Level::join(choice, [first.1, second.1], &[first.2, second.2])?;
        let covers = Covers::Proofs(Box::new([first.0.top, second.0.top]));
        finish(statement, hash, covers, &join, &proof)
    }

    pub(super) fn settings(&self) -> Result<(Hash, Choice)> {
        let (hash, choice) = aggregation::settings(self.prover)?;
        if commit_hashes().all(|allowed| allowed.name() != hash.name()) {
            let names = commit_hashes().map(|hash| hash.name()).collect::<Vec<_>>().join(", ");
            return Err(error!(
                InvalidInput,
                "an aggregate cannot commit with {hash}; choose from {names}"
            ));
        }
        Ok((hash, choice))
    }

    fn key(&self, hash: Option<Hash>, programs: &Programs, count: usize) -> Result<Key> {
        ensure!(count > 0, InvalidInput, "there must be at least one signer");
        let (choice, tables) = (self.settings()?.1, programs.tables(count));
        let too_many = |cause: &dyn std::fmt::Display| {
            error!(
                InvalidInput,
                "{count} signatures are too many: {cause}; aggregate them in parts, and join those"
            )
        };
        aggregation::check_memory(choice, &tables).map_err(|cause| too_many(&cause))?;
        let most = aggregation::max_rows(choice) / PERMUTATIONS;
        if count > most {
            return Err(too_many(&format_args!("at this rate one proof takes up to {most}")));
        }
        Key::new(hash, NAME, choice, tables)
    }

    pub(super) fn prove(
        &self,
        hash: Option<Hash>,
        (poseidon, programs): (&Table<F>, &Programs),
        slot: u32,
        message: &Message,
        signatures: &[(PublicKey, Signature)],
    ) -> Result<(Level, Group, Proof)> {
        let group =
            Group::new(slot, *message, &signatures.iter().map(|it| it.0).collect::<Vec<_>>())?;
        let key = self.key(hash, programs, signatures.len())?;

        let span = info_span!("traces").entered();
        let verify = |(index, (key, signature)): (usize, &(PublicKey, Signature))| {
            let place =
                |rejection| Error::from(rejection).at(format_args!("signer {}, {key}", index + 1));
            Hashes::of(key, slot, message, signature).map_err(place)
        };
        let verified: Vec<_> = signatures.par_iter().enumerate().map(verify).collect();
        let mut hashes = verified.into_iter().collect::<Result<Vec<_>>>()?;
        hashes.sort_by_cached_key(|it| it.key);
        let traces = witness::traces(poseidon, &hashes);
        drop((hashes, span));

        let (level, proof) =
            key.prove(traces.into(), signers::public_values(slot, message, group.keys_hash()))?;
        Ok((level, group, proof))
    }
}

fn finish(
    statement: Statement,
    hash: Hash,
    covers: Covers,
    level: &Level,
    proof: &Proof,
) -> Result<Aggregate> {
    let header = Header {
        hash,
        top: Node { version: Version::Two, parameters: level.parameters(), covers },
    };
    let proof = aggregation::write_proof(proof, header.to_bytes(&statement));
    let bytes = proof.len();
    ensure!(
        bytes <= MAX_PROOF_BYTES,
        InvalidInput,
        "the proof has {bytes} bytes, more than a verifier takes"
    );
    Ok(Aggregate { statement, proof, commit_hash: hash, bits: level.bits() })
}
