//! For a proof system over KoalaBear with tables and a file format of its own, whose proofs can be joined.
//!
//! `seastack-xmss` is built from these. A verifier reads a file's proof, counts its [`Work`], and only then derives a
//! [`Level`]. Nothing here is generic, so a user of this module compiles no prover of its own.

use p3_field::{BasedVectorSpace, TwoAdicField};
use p3_koala_bear::KoalaBear;
use p3_matrix::dense::RowMajorMatrix;
use seastack::catalogue::{self, Algebraic};
use seastack::{Hash, Result};
use seastack_air::Compiled;
use seastack_plonky3::Parameters;
use seastack_prover::ProvingKey;
use seastack_prover::erased::ByDigest;
pub use seastack_prover::file::{read_bytes, read_number, read_parameters, write_parameters};
use seastack_prover::key::Settings;
pub use seastack_prover::key::{Choice, Version};

use crate::catalogue::over_field;
use crate::recursion::level;
pub use crate::recursion::work::{Width, Work, check_security};
use crate::{Output, ProofField, Prover, Table, key};

/// The field.
pub type F = KoalaBear;
/// The field of the challenges.
pub type E = <F as ProofField>::LargeExtension;
/// A proof of some tables.
pub type Proof = seastack_prover::Proof<F, E>;

const DEGREE: usize = <E as BasedVectorSpace<F>>::DIMENSION;

/// The prover's commit hash over KoalaBear, and its other settings.
pub fn settings(prover: Prover) -> Result<(Hash, Choice)> {
    Ok((over_field(Some(F::NAME), prover.hash())?, prover.choice()?))
}

/// Refuses tables that would not fit in memory, however tall they are.
pub fn check_memory(choice: Choice, tables: &[Compiled<F>]) -> Result<()> {
    Ok(seastack_prover::key::check_memory(choice, tables, DEGREE)?)
}

/// The most rows that the field has room for, once they are blown up.
pub fn max_rows(choice: Choice) -> usize {
    1 << (F::TWO_ADICITY - choice.log_blowup())
}

static WEAK_POSEIDON: Algebraic<seastack::field::KoalaBear> = {
    let mut hash = catalogue::POSEIDON_KOALABEAR_T16_PLONKY3;
    (hash.name, hash.leaf) =
        ("poseidon-koalabear-t16-mmo", seastack::hazmat::mmo(hash.permutation));
    hash
};

/// What proves some tables.
pub struct Key(ProvingKey<F, E>);

impl Key {
    /// `name` goes into the transcript.
    ///
    /// Without a hash it commits with the **weak** rate-12 sponge over Poseidon, which serves only to time that.
    pub fn new(
        hash: Option<Hash>,
        name: &str,
        choice: Choice,
        tables: Vec<Compiled<F>>,
    ) -> Result<Self> {
        let weak =
            seastack_plonky3::Hash::from_algebraic(&WEAK_POSEIDON).expect("it has 8 elements");
        let weak = Settings { hash: ByDigest::Elements(weak), name, choice, inner_bits: None };
        let settings = hash.map_or(Ok(weak), |hash| key::settings(hash, name, choice))?;
        Ok(Self(settings.proving_key(tables)?))
    }

    /// Fails if the traces are not valid.
    pub fn prove(&self, traces: Vec<RowMajorMatrix<F>>, public: Vec<F>) -> Result<(Level, Proof)> {
        let proof = self.0.prove_in_place(traces, &public)?;
        Ok((self.level(public), proof))
    }

    /// Proves even invalid traces, to test a verifier with.
    #[doc(hidden)]
    pub fn forge(&self, traces: &[RowMajorMatrix<F>], public: Vec<F>) -> Result<(Level, Proof)> {
        let proof = self.0.forge(traces, &public)?;
        Ok((self.level(public), proof))
    }

    fn level(&self, public: Vec<F>) -> Level {
        Level(level::Level { key: self.0.verifying_key().clone(), public })
    }
}

/// One of a file's proofs as its verifier sees it: a key, and public values.
pub struct Level(level::Level<F, E>);

impl Level {
    /// For a proof of these tables.
    pub fn of_tables(
        version: Version,
        (hash, name, choice): (Hash, &str, Choice),
        tables: &[Compiled<F>],
        public: Vec<F>,
    ) -> Result<Self> {
        Ok(Self(level::Level {
            key: key::settings(hash, name, choice)?.verifying_key(version, tables)?,
            public,
        }))
    }

    /// For a proof that two others verify.
    pub fn of_join(version: Version, choice: Choice, inner: [Self; 2]) -> Result<Self> {
        level::Level::of_recursion(version, choice, &inner.map(|it| it.0)).map(Self)
    }

    /// Proves that two proofs verify.
    pub fn join(choice: Choice, inner: [Self; 2], proofs: &[Proof; 2]) -> Result<(Self, Proof)> {
        let (level, proof, _) =
            level::Level::prove_recursion(choice, &inner.map(|it| it.0), proofs)?;
        Ok((Self(level), proof))
    }

    /// Checks a proof.
    pub fn verify(&self, proof: &Proof) -> Result<()> {
        Ok(self.0.key.verify(proof, &self.0.public)?)
    }

    /// The proven bits of security of the weakest proof at or beneath it.
    pub fn bits(&self) -> usize {
        self.0.key.bits()
    }

    /// Those of its own proof.
    pub fn parameters(&self) -> Parameters {
        self.0.key.parameters()
    }
}

/// Reads a proof of these tables. It costs no key, and checks each length before it allocates.
pub fn read_proof(
    body: &[u8],
    hash: Hash,
    parameters: Parameters,
    tables: &[Compiled<F>],
) -> Result<Proof> {
    level::read_proof(body, hash, parameters, tables)
}

/// The same for a join's. The width is what the work of verifying such a proof in a circuit depends on.
pub fn read_join(body: &[u8], hash: Hash, parameters: Parameters) -> Result<(Proof, Width)> {
    level::read_recursive_proof(body, hash, parameters)
}

/// [`Work::of_tables`] in this field and extension.
pub fn work_of_tables(hash: Hash, tables: &[Compiled<F>], parameters: Parameters) -> Work {
    Work::of_tables(hash, tables, DEGREE, parameters)
}

/// Appends the proof to the header.
pub fn write_proof(proof: &Proof, header: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(proof, header).expect("a proof serialises")
}

/// A table with the same columns and constraints, which multiplies by Poseidon's matrix entry by entry.
pub fn table_with_dense_matrix(hash: Hash, output: Output) -> Result<Table<F>> {
    Table::with_dense_matrix(hash, output)
}

/// A permutation's trace in the first columns of a wider one, with every count zero.
pub fn wide_trace(
    table: &Table<F>,
    inputs: &[F],
    width: usize,
    height: usize,
) -> RowMajorMatrix<F> {
    table.fill(inputs, width, height).0
}
