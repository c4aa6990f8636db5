//! Checks an aggregate, with keys derived from the statement alone.

use seastack::internal::ensure;
use seastack::{Hash, Result};
use seastack_circuits::internal::{self, Choice, F, Join, Key, Proof};
use seastack_circuits::{DEFAULT_SECURITY, Prover};

use super::air::{Part, log_heights, signers};
use super::header::{Covers, Header, MAX_PROOFS, Node};
use super::statement::keys_hash;
use super::{NAME, Statement, poseidon};

/// What a verifier demands of an aggregate, and how much it will do for one.
///
/// It derives a key for each join that an aggregate claims, before it can know the aggregate to be false.
/// That takes a second or so with Poseidon, and far longer with a hash of bytes. For aggregates from
/// strangers, fix the commit hash and limit the proofs and the memory.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Verifier {
    security: usize,
    commit_hash: Option<Hash>,
    max_proofs: usize,
    memory_limit: Option<u64>,
}

impl Default for Verifier {
    fn default() -> Self {
        Self::new()
    }
}

/// An aggregate that has verified.
pub(super) struct Verified {
    pub header: Header,
    pub top: Level,
    pub proof: Proof,
}

/// One of an aggregate's proofs, as its verifier sees it.
pub(super) enum Level {
    Signers { key: Key, airs: [Part; 2], public: Vec<F> },
    Join(Join),
}

impl Level {
    /// Its key and its public values, to go into a join.
    pub fn into_inner(self) -> (Key, Vec<F>) {
        match self {
            Self::Signers { key, airs, public } => (internal::described(key, &airs), public),
            Self::Join(join) => (join.key, join.public),
        }
    }
}

impl Verifier {
    /// With [`DEFAULT_SECURITY`], any commit hash that an [`Aggregator`](crate::Aggregator) takes, any
    /// joins, and the memory that the system has available.
    pub fn new() -> Self {
        Self {
            security: DEFAULT_SECURITY,
            commit_hash: None,
            max_proofs: MAX_PROOFS,
            memory_limit: None,
        }
    }

    /// Refuses an aggregate with fewer proven bits.
    pub fn security(self, security: usize) -> Self {
        Self { security, ..self }
    }

    /// Refuses an aggregate that commits with another hash.
    pub fn commit_hash(self, commit_hash: Hash) -> Self {
        Self { commit_hash: Some(commit_hash), ..self }
    }

    /// Refuses an aggregate that is made of more proofs, joins included. With 1 it takes no join.
    pub fn max_proofs(self, max_proofs: usize) -> Self {
        Self { max_proofs, ..self }
    }

    /// Refuses an aggregate with a key that is estimated to need more bytes.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// Verifies that every key of the statement has signed, and returns the bits of security that the
    /// weakest of the aggregate's proofs has.
    ///
    /// The error's kind is [`InvalidProof`](seastack::ErrorKind::InvalidProof), unless the bytes are
    /// some other kind of file or a key is too large.
    pub fn check(&self, statement: &Statement, proof: &[u8]) -> Result<usize> {
        Ok(match self.verified(statement, self.header(statement, proof)?)?.top {
            Level::Signers { key, .. } => key.bits(),
            Level::Join(join) => join.key.bits(),
        })
    }

    /// Returns the rest of the file too.
    pub(super) fn header<'a>(
        &self,
        statement: &Statement,
        file: &'a [u8],
    ) -> Result<(Header, &'a [u8])> {
        let (mut header, body) = Header::read(file, statement, self.max_proofs)?;
        if let Some(wanted) = self.commit_hash {
            let (wanted, found) =
                (internal::settings(Prover::new().commit_hash(wanted))?.0, header.hash);
            ensure!(
                wanted.name() == found.name(),
                InvalidProof,
                "it commits with {found}, not {wanted}"
            );
            header.hash = wanted;
        }
        Ok((header, body))
    }

    pub(super) fn verified(
        &self,
        statement: &Statement,
        (header, body): (Header, &[u8]),
    ) -> Result<Verified> {
        let top = self.level(&header.top, header.hash, statement)?;
        let proof = match &top {
            Level::Signers { key, airs, public } => internal::read_proof(key, body)
                .and_then(|it| key.verify(airs, &it, public).map(|()| it)),
            Level::Join(join) => {
                internal::read_proof(&join.key, body).and_then(|it| join.verify(&it).map(|()| it))
            }
        };
        Ok(Verified { header, top, proof: proof? })
    }

    fn level(&self, node: &Node, hash: Hash, statement: &Statement) -> Result<Level> {
        let (parameters, least_bits, memory) = (node.parameters, self.security, self.memory_limit);
        let choice = Choice::Claimed { parameters, least_bits, memory };
        match &node.covers {
            Covers::Signers { group, members } => {
                let (group, airs) = (&statement.groups()[*group], Part::both(poseidon()));
                let key =
                    internal::key(Some(hash), NAME, choice, &airs, &log_heights(members.len()))?;
                let keys = keys_hash(members.iter().map(|&member| &group.keys()[member]));
                let public = signers::public_values(group.slot(), group.message(), keys);
                Ok(Level::Signers { key, airs, public })
            }
            Covers::Proofs(inner) => {
                // With the larger side first, no more than a few keys are held at a time.
                let larger = usize::from(inner[1].proofs() > inner[0].proofs());
                let side =
                    |side: usize| self.level(&inner[side], hash, statement).map(Level::into_inner);
                let mut inner = [side(larger)?, side(1 - larger)?];
                inner.swap(0, larger);
                Ok(Level::Join(Join::new(choice, &inner, None)?.0))
            }
        }
    }
}
