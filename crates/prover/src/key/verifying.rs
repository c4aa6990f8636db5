//! A key, and Plonky3's verifier under it.

use alloc::string::String;
use alloc::vec::Vec;

use p3_air::symbolic::SymbolicExpressionExt;
use p3_batch_stark::common::{GlobalPreprocessed, PreprocessedInstanceMeta};
use p3_batch_stark::{BatchShape, CommonData, verify_batch};
use p3_field::{Algebra, ExtensionField};
use p3_lookup::{check_bus_widths, check_multiplicity_height_bound};
use seastack_core::Backend;
use seastack_plonky3::Parameters;

use super::TableKey;
use crate::erased::{self, Cap};
use crate::error::{ensure, error};
use crate::outline::Outline;
use crate::{Config, Proof, ProofField, Result};

/// What a proof's transcript starts with. `docs/formats.md` defines both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    /// The parameters and a name. Such proofs are verified, but no longer made.
    One = 1,
    /// A digest of the whole key.
    Two = 2,
}

/// What a key says. It is the same whatever type stands for the extension.
#[derive(Clone)]
pub(super) struct Contents<F: ProofField> {
    pub version: Version,
    pub hash: erased::Hash<F>,
    pub extension_degree: usize,
    pub parameters: Parameters,
    pub bits: usize,
    pub name: String,
    pub known_root: Option<Cap<F>>,
    pub tables: Vec<TableKey<F>>,
}

/// All that a verifier trusts: the tables' programs and heights, the commitment to their preprocessed columns,
/// a hash, and the parameters. The challenges are in the extension `E`.
///
/// A proof's transcript starts with a digest of all that, so a proof is bound to every constant of every
/// constraint.
#[derive(Clone)]
pub struct VerifyingKey<F: ProofField, E: ExtensionField<F>> {
    pub(super) contents: Contents<F>,
    config: Config<F, E>,
}

impl<F: ProofField> Contents<F> {
    /// What Plonky3's verifier checks of the tables together. A recursive verifier takes that on trust.
    fn check(&self) -> Result<()> {
        let lookups: Vec<_> = self.tables.iter().map(|table| table.lookups.clone()).collect();
        let heights: Vec<_> = self.tables.iter().map(|table| 1 << table.log_height).collect();
        let checked =
            check_bus_widths(&lookups).and(check_multiplicity_height_bound(&lookups, &heights));
        checked.map_err(|cause| error!(InvalidInput, "{cause}"))?;
        let most =
            self.tables.iter().flat_map(|it| &it.program.constraints.list).map(Vec::len).max();
        ensure!(
            most <= Some(self.extension_degree),
            InvalidInput,
            "a constraint is over a larger extension"
        );
        Ok(())
    }

    /// Splits the public values of all tables.
    pub fn deal(&self, mut public: &[F]) -> Result<Vec<Vec<F>>> {
        let counts = self.tables.iter().map(|table| table.program.shape.public);
        let (found, expected) = (public.len(), counts.clone().sum::<usize>());
        ensure!(
            found == expected,
            InvalidInput,
            "the tables have {expected} public values, not {found}"
        );
        Ok(counts.filter_map(|count| public.split_off(..count)).map(<[F]>::to_vec).collect())
    }
}

impl<F: ProofField, E: ExtensionField<F>> VerifyingKey<F, E> {
    pub(super) fn new(contents: Contents<F>) -> Result<Self> {
        contents.check()?;
        Ok(Self {
            config: Config::new(contents.hash, contents.parameters, contents.opening()),
            contents,
        })
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. **A key says what its proofs mean**, so it must come from
    /// someone whom you trust, or have a [`digest`](Self::digest) that does.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::new(Contents::from_bytes(bytes, E::DIMENSION)?)
    }

    /// The contents of a key file, which `docs/formats.md` defines. It fails if the key is past that format's limits.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.contents.to_bytes()
    }

    /// The BLAKE3 digest of the key's file. Two keys that differ in anything have different digests.
    pub fn digest(&self) -> [u8; 32] {
        self.contents.digest()
    }

    /// The proven bits of security. For a recursion, those of the weakest proof beneath it.
    pub fn bits(&self) -> usize {
        self.contents.bits
    }

    /// The FRI parameters chosen to reach the requested security.
    pub fn parameters(&self) -> Parameters {
        self.contents.parameters
    }

    /// The full name of the hash of its trees and challenger.
    pub fn hash_name(&self) -> &'static str {
        erased::name(self.contents.hash)
    }

    /// The number of public values, over all tables.
    pub fn public_values(&self) -> usize {
        self.tables().iter().map(|table| table.program.shape.public).sum()
    }

    /// For Plonky3's `prove_batch` and `verify_batch`.
    pub fn config(&self) -> &Config<F, E> {
        &self.config
    }

    /// Reads a proof that postcard has written. It checks each length before it allocates, so a false proof takes no
    /// more memory than a true one of its size.
    pub fn read_proof(&self, bytes: &[u8]) -> Result<Proof<F, E>> {
        let Contents { hash, parameters, tables, .. } = &self.contents;
        let outline = Outline::read(bytes, *hash, *parameters, tables.len())?;
        outline.check_heights(&self.log_heights())?;
        outline.decode(&tables.iter().map(|table| table.size(E::DIMENSION)).collect::<Vec<_>>())
    }

    /// Verifies a proof. `public` has each table's values, one after another. No proof is known to make it panic,
    /// and with the feature `prove` a panic becomes an error.
    pub fn verify(&self, proof: &Proof<F, E>, public: &[F]) -> Result<()>
    where
        SymbolicExpressionExt<F, E>: Algebra<E>,
    {
        let _span = tracing::info_span!("checking").entered();
        let public = self.contents.deal(public)?;
        let is_same = proof.degree_bits == self.log_heights();
        ensure!(is_same, InvalidProof, "its tables do not have the statement's heights");
        let airs: Vec<_> = self.tables().iter().map(TableKey::air).collect();
        let verify = || verify_batch(&self.config, &airs, proof, &public, &self.common_data());
        #[cfg(feature = "prove")]
        let verdict = std::panic::catch_unwind(std::panic::AssertUnwindSafe(verify))
            .map_err(|_| error!(InvalidProof, "it is malformed"))?;
        #[cfg(not(feature = "prove"))]
        let verdict = verify();
        verdict.map_err(|cause| error!(InvalidProof, "it does not prove this statement ({cause})"))
    }

    fn log_heights(&self) -> Vec<usize> {
        self.tables().iter().map(|table| table.log_height).collect()
    }

    pub(super) fn common_data(&self) -> CommonData<Config<F, E>> {
        let (mut instances, mut matrix_to_instance) = (Vec::new(), Vec::new());
        for (index, table) in self.tables().iter().enumerate() {
            let (width, matrix_index) = (table.program.shape.known_width, matrix_to_instance.len());
            let meta =
                PreprocessedInstanceMeta { matrix_index, width, degree_bits: table.log_height };
            instances.push((width > 0).then_some(meta));
            matrix_to_instance.extend((width > 0).then_some(index));
        }
        let known = self.contents.known_root.clone();
        let known = known.map(|commitment| GlobalPreprocessed {
            commitment,
            instances,
            matrix_to_instance,
        });
        CommonData::new(known, self.tables().iter().map(|table| table.lookups.clone()).collect())
    }
}

/// What statements and a recursive verifier read.
#[doc(hidden)]
impl<F: ProofField, E: ExtensionField<F>> VerifyingKey<F, E> {
    pub fn version(&self) -> Version {
        self.contents.version
    }

    /// What its maker calls the claims that it is for.
    pub fn name(&self) -> &str {
        &self.contents.name
    }

    /// Whether the two accept the same proofs, whatever security they state.
    pub fn means_the_same(&self, other: &Self) -> bool {
        (self.version(), self.contents.body()) == (other.version(), other.contents.body())
    }

    pub fn backend(&self) -> Backend {
        self.config.backend()
    }

    pub fn tables(&self) -> &[TableKey<F>] {
        &self.contents.tables
    }

    pub fn known_root(&self) -> Option<Vec<F>> {
        self.contents.known_root.as_ref().map(erased::digest_values)
    }

    pub fn batch_shape(&self) -> BatchShape {
        let shapes = self.tables().iter().map(|table| &table.program.shape);
        BatchShape {
            trace_widths: shapes.clone().map(|shape| shape.width).collect(),
            public_value_counts: shapes.clone().map(|shape| shape.public).collect(),
            preprocessed_widths: shapes.map(|shape| shape.known_width).collect(),
            has_preprocessed_commitment: self.contents.known_root.is_some(),
            num_lookup_instances: self.tables().iter().filter(|it| !it.lookups.is_empty()).count(),
            lookup_pow_bits: self.parameters().lookup_grinding,
            has_randomization_commitment: false,
            ood_pow_bits: self.parameters().point_grinding,
        }
    }
}
