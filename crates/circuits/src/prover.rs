//! Makes proofs of claims.

use seastack::ensure;
use seastack::{Commitment, Digest, ErrorKind, Hash, Opening, Result};
use seastack_binary::Error::SecurityOutOfReach;
use seastack_prover::file::{MAX_LOG_BLOWUP, MAX_QUERIES};
use seastack_prover::key::{Choice, Version};

use crate::catalogue::{binary_hash, has_layers};
use crate::statement::binary::{self, Supplied};
use crate::statement::proofs::{self, File};
use crate::system::Method;
use crate::{
    Claim, DEFAULT_MAX_WORK, DEFAULT_SECURITY, OpenedChunk, OpenedRows, Statement, System,
    TableSize, Verifier,
};

/// The settings with which to prove.
///
/// Proving runs on the current rayon pool, and gives the same bytes on any. It reports its stages as
/// [`tracing`] spans, whose targets start with `seastack_`.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Prover {
    commit_hash: Hash,
    security: usize,
    system: System,
    log_blowup: Option<usize>,
    max_grinding: usize,
    queries: Option<usize>,
    max_work: usize,
    memory_limit: Option<u64>,
}

/// What a [`Prover`] made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proven {
    /// What was proved.
    pub statement: Statement,
    /// The contents of a proof file.
    pub proof: Vec<u8>,
    /// The proven bits of security.
    pub bits: usize,
    /// The system of the proof, which is never [`System::Auto`].
    pub system: System,
    /// The tables that were proved.
    pub tables: Vec<TableSize>,
}

impl Default for Prover {
    fn default() -> Self {
        Self::new()
    }
}

impl Prover {
    /// With BLAKE3 commitments, [`System::Auto`] and [`DEFAULT_SECURITY`].
    pub fn new() -> Self {
        let commit_hash = Hash::named("blake3").expect("it is in the catalogue");
        Self {
            commit_hash,
            security: DEFAULT_SECURITY,
            system: System::Auto,
            log_blowup: None,
            max_grinding: 16,
            queries: None,
            max_work: DEFAULT_MAX_WORK,
            memory_limit: None,
        }
    }

    /// The hash of the proof's own commitments and challenges, as in [`Statement::new`]. [`System::Auto`] takes the
    /// binary system only with the default, `blake3`. Name a field, as in `blake3-goldilocks`, to stay in it.
    pub fn commit_hash(self, commit_hash: Hash) -> Self {
        Self { commit_hash, ..self }
    }

    /// The proven bits of security to reach. The prover takes a larger extension field if it must.
    pub fn security(self, security: usize) -> Self {
        Self { security, ..self }
    }

    /// The system for claims, recursion and joins. Keys of your own AIRs have their system in their type.
    pub fn system(self, system: System) -> Self {
        Self { system, ..self }
    }

    /// From 1 to 4. A greater blow-up makes a smaller proof, in more time and memory. The default is 1, and 2 for a
    /// recursion or a join by WHIR.
    pub fn log_blowup(self, log_blowup: usize) -> Self {
        Self { log_blowup: Some(log_blowup), ..self }
    }

    /// The most bits of proof of work at any one place, up to 24. The default is 16. Each further bit
    /// saves a query or two, and doubles the time that the proof of work takes.
    pub fn max_grinding(self, max_grinding: usize) -> Self {
        Self { max_grinding, ..self }
    }

    /// Exactly so many queries, up to 512, and no proof of work, **whatever the security**. It is for
    /// tests and comparisons. [`System::Auto`] then takes FRI if it can, and the others make so many in each round.
    pub fn queries(self, queries: usize) -> Self {
        Self { queries: Some(queries), ..self }
    }

    /// A proof that is estimated to need more bytes is refused before it starts. The default is what
    /// the system has available.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// As [`Verifier::max_work`], for the proofs that [`recurse`](Self::recurse) and [`join`](Self::join) are given.
    pub fn max_work(self, max_work: usize) -> Self {
        Self { max_work, ..self }
    }

    /// Hashes `start`, and each digest again, `count` times in all, and proves where that ends.
    pub fn chain(&self, hash: Hash, start: &Digest, count: u64) -> Result<Proven> {
        // The end is filled in once the proof is known to fit.
        self.prove(Claim::Chain { hash, count, start: start.clone(), end: start.clone() }, None)
    }

    /// The [`chain`](Self::chain) that starts from a digest of zeros.
    pub fn chain_from_zeros(&self, hash: Hash, count: u64) -> Result<Proven> {
        self.chain(hash, &hash.digest_from_le_bytes(&vec![0; hash.info().digest_bytes])?, count)
    }

    /// Proves what a Merkle proof shows, without its siblings. That of a file needs BLAKE3, SHA-256 or Keccak.
    pub fn membership(&self, commitment: &Commitment, proof: &seastack::Proof) -> Result<Proven> {
        let (openings, commitment) = (proof.openings().iter(), commitment.clone());
        let top = commitment.verify_to_top(proof)?;
        let claim = if top.is_some() {
            let bytes = |it: &Opening| it.chunk().unwrap_or_default().to_vec();
            let chunks = openings.map(|it| OpenedChunk { index: it.index(), bytes: bytes(it) });
            Claim::Chunks { commitment, chunks: chunks.collect() }
        } else {
            let rows = |it: &Opening| it.rows().unwrap_or_default().to_vec();
            let openings = openings.map(|it| OpenedRows { index: it.index(), rows: rows(it) });
            Claim::Membership { commitment, openings: openings.collect() }
        };
        self.prove(claim, Some((proof, top)))
    }

    /// Proves the value of `n!`, for `n` up to 57.
    pub fn factorial(&self, n: u64) -> Result<Proven> {
        self.prove(Claim::Factorial { n, result: 0u64.into() }, None)
    }

    /// Proves that a proof of the statement verifies, which proves the statement again. The statement's
    /// commit hash serves both, and must have a table.
    ///
    /// It takes a proof of any security, and [`Proven::bits`] is the lower of the two.
    pub fn recurse(&self, statement: &Statement, proof: &[u8]) -> Result<Proven> {
        let verifier = self.inner_verifier();
        self.by_either(|method| {
            proofs::recurse(vec![File::read(statement, proof, &verifier)?], method)
        })
    }

    /// Proves that two proofs verify, and so [all](Claim::All) the claims of the first and then of the second. Either
    /// may be a join itself.
    ///
    /// They must have one commit hash, which serves the join too, and one extension. As with
    /// [`recurse`](Self::recurse), [`Proven::bits`] is the lowest of the three.
    pub fn join(&self, proofs: [(&Statement, &[u8]); 2]) -> Result<Proven> {
        let verifier = self.inner_verifier();
        let read =
            |i: usize| File::read(proofs[i].0, proofs[i].1, &verifier).map_err(proofs::place(i));
        self.by_either(|method| proofs::recurse(vec![read(0)?, read(1)?], method))
    }

    /// Runs the circuit of [`recurse`](Self::recurse) and gives its size, but does not prove it.
    pub fn size_recursion(&self, statement: &Statement, proof: &[u8]) -> Result<Vec<TableSize>> {
        let method = self.recursion_method()?;
        proofs::size_recursion(&File::read(statement, proof, &self.inner_verifier())?, method)
    }

    /// A recursion inherits its extension, and in a small one FRI reaches a few more bits: it can grind before every
    /// challenge. So [`System::Auto`] tries that where WHIR is refused.
    fn by_either(&self, recurse: impl Fn(Method) -> Result<Proven>) -> Result<Proven> {
        let method = self.recursion_method()?;
        recurse(method).or_else(|error| {
            let was_free = self.system == System::Auto && method.system() == System::Whir;
            if was_free && error.kind() == ErrorKind::InvalidInput {
                return recurse(self.method(false)?).map_err(|_| error);
            }
            Err(error)
        })
    }

    fn inner_verifier(&self) -> Verifier {
        let Self { max_work, memory_limit, .. } = *self;
        Verifier { security: 0, max_work, memory_limit, ..Verifier::new() }
    }

    /// A claim of membership comes with its Merkle proof, and with the top node if it is of a file.
    fn prove(
        &self,
        claim: Claim,
        opened: Option<(&seastack::Proof, Option<Digest>)>,
    ) -> Result<Proven> {
        let (tables, is_of_bits) =
            (claim.check_has_tables(), claim.hash().and_then(binary_hash).is_some());
        let has_tables = tables.is_ok();
        // A commit hash with a field asks for a proof in that field, and `queries` for one by FRI.
        let binary_wins = is_of_bits
            && self.commit_hash.name() == "blake3"
            && (self.queries.is_none() || !has_tables);
        let is_binary = self.system == System::Binary || self.system == System::Auto && binary_wins;
        if is_of_bits && !is_binary {
            tables?;
        }
        let statement = Statement::new(claim, self.commit_hash)?;
        let (claim, proof) = (statement.claim(), opened.as_ref().map(|it| it.0));
        if is_binary {
            let supplied = opened.map(|(proof, top)| Supplied { siblings: proof.siblings(), top });
            match binary::prove(&statement, &supplied.unwrap_or_default(), self.binary_prover()?)? {
                Err(SecurityOutOfReach { .. }) if self.system == System::Auto && has_tables => {}
                proven => return proven.map_err(binary::prover_error),
            }
        }
        let paths = claim.commitment().zip(proof).map(|(it, proof)| it.paths(proof)).transpose()?;
        let method = self.method(claim.hash().is_some_and(has_layers))?;
        proofs::prove(&statement, &paths.unwrap_or_default(), method)
    }

    fn binary_prover(&self) -> Result<seastack_binary::Prover> {
        let prover = seastack_binary::Prover::new()
            .security(self.security)
            .log_blowup(self.log_blowup.unwrap_or(1))
            .max_grinding(self.max_grinding)
            .memory_limit(seastack_prover::memory::usable(self.memory_limit)?);
        Ok(self.queries.map_or(prover, |queries| prover.queries(queries)))
    }

    pub(crate) fn hash(&self) -> Hash {
        self.commit_hash
    }

    /// `whir_wins` says what [`System::Auto`] stands for.
    pub(crate) fn method(&self, whir_wins: bool) -> Result<Method> {
        if self.system == System::Binary {
            return Err(binary::unsupported_claim());
        }
        let is_auto = self.system == System::Auto && self.queries.is_none();
        if self.system == System::Whir || is_auto && whir_wins {
            return self.choice().map(Method::Whir);
        }
        Ok(Method::Fri(Version::Two, self.choice()?))
    }

    pub(crate) fn recursion_method(&self) -> Result<Method> {
        match self.method(true)? {
            Method::Whir(_) => self.recursion_by_whir(),
            by_fri => Ok(by_fri),
        }
    }

    /// A circuit's leaves span two trees, and only with fewer queries is its proof smaller than those that it verifies.
    pub(crate) fn recursion_by_whir(&self) -> Result<Method> {
        self.log_blowup(self.log_blowup.unwrap_or(2)).choice().map(Method::Whir)
    }

    pub(crate) fn choice<P>(&self) -> Result<Choice<P>> {
        let Self { security, max_grinding, queries, memory_limit: memory, .. } = *self;
        let log_blowup = self.log_blowup.unwrap_or(1);
        ensure!(
            (1..=MAX_LOG_BLOWUP).contains(&log_blowup),
            InvalidInput,
            "the blow-up's logarithm is {log_blowup}, but must be from 1 to {MAX_LOG_BLOWUP}"
        );
        ensure!(security > 0, InvalidInput, "the security must be at least 1 bit");
        let Some(queries) = queries else {
            return Ok(Choice::Plan { security, log_blowup, max_grinding, memory });
        };
        ensure!(
            queries <= MAX_QUERIES,
            InvalidInput,
            "a proof has up to {MAX_QUERIES} queries, not {queries}"
        );
        Ok(Choice::Queries { log_blowup, queries, memory })
    }
}
