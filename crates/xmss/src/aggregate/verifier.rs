//! Checks an aggregate, with keys derived from the statement alone.

use seastack::ensure;
use seastack::{Hash, Result};
use seastack_circuits::aggregation::{self, Choice, Level, Proof, Width, Work};
use seastack_circuits::{DEFAULT_MAX_WORK, DEFAULT_SECURITY, Prover};

use super::air::signers;
use super::header::{Covers, Header, MAX_PROOFS, Node};
use super::statement::keys_hash;
use super::{NAME, Statement, programs};

/// What a verifier demands of an aggregate, and how much it will do for one.
///
/// It parses the whole file, and checks its sizes and the work that it asks for, before it derives any key.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Verifier {
    security: usize,
    commit_hash: Option<Hash>,
    max_proofs: usize,
    max_work: usize,
    memory_limit: Option<u64>,
}

impl Default for Verifier {
    fn default() -> Self {
        Self::new()
    }
}

/// What an aggregate that has verified rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Accepted {
    /// The hash of its commitments, which the file chose unless the verifier named one.
    pub commit_hash: Hash,
    /// The proven bits of security of the weakest of its proofs.
    pub bits: usize,
}

/// An aggregate that has passed every check that needs no key.
pub(super) struct Admitted {
    pub header: Header,
    pub proof: Proof,
}

impl Verifier {
    /// With [`DEFAULT_SECURITY`], [`DEFAULT_MAX_WORK`], any commit hash that an
    /// [`Aggregator`](crate::Aggregator) takes, and the memory that the system has available.
    pub fn new() -> Self {
        Self {
            security: DEFAULT_SECURITY,
            commit_hash: None,
            max_proofs: MAX_PROOFS,
            max_work: DEFAULT_MAX_WORK,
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

    /// Refuses an aggregate whose joins have keys that are estimated to take more units of work. The
    /// refusal says how many they take.
    pub fn max_work(self, max_work: usize) -> Self {
        Self { max_work, ..self }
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
        Ok(self.accept(statement, proof)?.bits)
    }

    /// The same as [`check`](Self::check), but it returns the commit hash too.
    pub fn accept(&self, statement: &Statement, proof: &[u8]) -> Result<Accepted> {
        let file = self.admit(statement, proof)?;
        Ok(Accepted {
            commit_hash: file.header.hash,
            bits: self.verified(statement, &file)?.bits(),
        })
    }

    pub(super) fn admit(&self, statement: &Statement, file: &[u8]) -> Result<Admitted> {
        let (mut header, body) = Header::read(file, statement, self.max_proofs)?;
        if let Some(wanted) = self.commit_hash {
            let (wanted, found) =
                (aggregation::settings(Prover::new().commit_hash(wanted))?.0, header.hash);
            ensure!(
                wanted.name() == found.name(),
                InvalidProof,
                "it commits with {found}, not {wanted}"
            );
            header.hash = wanted;
        }

        let (hash, parameters) = (header.hash, header.top.parameters);
        if let Covers::Signers { members, .. } = &header.top.covers {
            let proof = aggregation::read_proof(
                body,
                hash,
                parameters,
                &programs().tables(members.count()),
            )?;
            return Ok(Admitted { header, proof });
        }
        let (proof, width) = aggregation::read_join(body, hash, parameters)?;
        work(&header.top, hash, width).check(self.max_work, self.security)?;
        Ok(Admitted { header, proof })
    }

    /// The level of the outermost proof, if that verifies.
    pub(super) fn verified(&self, statement: &Statement, file: &Admitted) -> Result<Level> {
        let top = self.level(&file.header.top, file.header.hash, statement)?;
        top.verify(&file.proof)?;
        aggregation::check_security(top.bits(), self.security)?;
        Ok(top)
    }

    fn level(&self, node: &Node, hash: Hash, statement: &Statement) -> Result<Level> {
        let choice = Choice::Claimed { parameters: node.parameters, memory: self.memory_limit };
        match &node.covers {
            Covers::Signers { group, members } => {
                let group = &statement.groups()[*group];
                let keys = keys_hash(members.places().map(|place| &group.keys()[place]));
                let public = signers::public_values(group.slot(), group.message(), keys);
                Level::of_tables(
                    node.version,
                    (hash, NAME, choice),
                    &programs().tables(members.count()),
                    public,
                )
            }
            Covers::Proofs(inner) => {
                // With the larger side first, no more than a few keys are held at a time.
                let larger = usize::from(inner[1].proofs() > inner[0].proofs());
                let side = |side: usize| self.level(&inner[side], hash, statement);
                let mut inner = [side(larger)?, side(1 - larger)?];
                inner.swap(0, larger);
                Level::of_join(node.version, choice, inner)
            }
        }
    }
}

/// The work that a node claims, given the commit hash and the width of a join.
fn work(node: &Node, hash: Hash, join: Width) -> Work {
    match &node.covers {
        Covers::Signers { members, .. } => {
            // The hash of the keys takes a permutation for each.
            let count = members.count();
            aggregation::work_of_tables(hash, &programs().tables(count), node.parameters)
                .with_permutations(count)
        }
        Covers::Proofs(inner) => {
            let inner = inner.each_ref().map(|node| work(node, hash, join));
            Work::of_recursion(join, &inner, node.parameters)
        }
    }
}
