//! The proofs within a file, each as its verifier sees it. Proofs of statements and aggregates share this.

use p3_air::symbolic::SymbolicExpressionExt;
use p3_field::{Algebra, ExtensionField};
use seastack::{Hash, Result};
use seastack_air::Compiled;
use seastack_plonky3::Parameters;
use seastack_prover::file::write_parameters;
use seastack_prover::key::{Choice, Size, Version};
use seastack_prover::outline::Outline;
use seastack_prover::{Proof, VerifyingKey, erased};
use tracing::info_span;

use super::circuit::Blueprint;
use super::work::Width;
use crate::claims::OwnCircuit;
use crate::gates::{Assignment, empty_circuit};
use crate::{Hasher, Output, ProofField, TableSize};

/// No file's proof has as many tables.
const MAX_TABLES: usize = 16;

/// A key, and the public values that a proof under it must have.
pub(crate) struct Level<F: ProofField, E: ExtensionField<F>> {
    pub key: VerifyingKey<F, E>,
    pub public: Vec<F>,
}

impl<F: ProofField, E: ExtensionField<F>> Level<F, E>
where
    SymbolicExpressionExt<F, E>: Algebra<E>,
{
    /// The level whose proofs say that proofs of these verify.
    pub fn of_recursion(version: Version, choice: Choice, inner: &[Self]) -> Result<Self> {
        let blueprint = Self::blueprint(version, choice, inner)?;
        let public =
            blueprint.public_values(&inner.iter().map(|it| &it.public[..]).collect::<Vec<_>>())?;
        let key =
            blueprint.settings()?.verifying_key(version, &blueprint.circuit()?.compiled()?)?;
        Ok(Self { key, public })
    }

    /// The same with its proof. One run of the circuit gives both its key and its traces.
    pub fn prove_recursion(
        choice: Choice,
        inner: &[Self],
        proofs: &[Proof<F, E>],
    ) -> Result<(Self, Proof<F, E>, Vec<TableSize>)> {
        let (circuit, Assignment { public, inputs }) = execute(choice, inner, proofs)?;
        let key = Self::blueprint(Version::Two, choice, inner)?
            .settings()?
            .proving_key(circuit.compiled()?)?;
        let traces = info_span!("traces").in_scope(|| circuit.traces_of_tables(&public, inputs))?;
        let proof = key.prove_in_place(traces, &public)?;
        Ok((
            Self { key: key.verifying_key().clone(), public },
            proof,
            circuit.table_sizes(E::DIMENSION)?,
        ))
    }

    fn blueprint(version: Version, choice: Choice, inner: &[Self]) -> Result<Blueprint<'_, F, E>> {
        Blueprint::with_digest(version, choice, inner.iter().map(|level| &level.key).collect())
    }
}

/// The circuit that verifies these proofs, and its values for them.
pub(crate) fn execute<F: ProofField, E: ExtensionField<F>>(
    choice: Choice,
    inner: &[Level<F, E>],
    proofs: &[Proof<F, E>],
) -> Result<(OwnCircuit<F>, Assignment<F>)>
where
    SymbolicExpressionExt<F, E>: Algebra<E>,
{
    let claimed: Vec<_> =
        proofs.iter().zip(inner).map(|(proof, level)| (proof, &level.public[..])).collect();
    let builder = Level::blueprint(Version::Two, choice, inner)?.run(&claimed)?;
    let _span = info_span!("circuit").entered();
    let assignment = builder.assignment();
    Ok((builder.circuit()?, assignment))
}

/// What the key of a recursion is called: in version 2, after the version, parameters and name of each inner key.
pub(crate) fn name(version: Version, inner: &[(Version, Parameters, &str)]) -> String {
    if version == Version::One {
        return "recursion".to_owned();
    }
    let mut bytes = Vec::new();
    for &(version, parameters, name) in inner {
        bytes.push(version as u8);
        write_parameters(parameters, &mut bytes);
        bytes.extend((name.len() as u64).to_le_bytes().into_iter().chain(name.bytes()));
    }
    format!("recursion {}", crate::catalogue::blake3_hex(&bytes))
}

fn outline<F: ProofField, E: ExtensionField<F>>(
    body: &[u8],
    hash: Hash,
    parameters: Parameters,
) -> Result<Outline<'_, F, E>> {
    Ok(Outline::read(body, erased::named(hash.name())?, parameters, MAX_TABLES)?)
}

fn sizes<F: ProofField>(tables: &[Compiled<F>], extension_degree: usize) -> Vec<Size> {
    tables.iter().map(|table| Size::of(&table.program, extension_degree)).collect()
}

/// Reads a proof of these tables, before their key is derived.
pub(crate) fn read_proof<F: ProofField, E: ExtensionField<F>>(
    body: &[u8],
    hash: Hash,
    parameters: Parameters,
    tables: &[Compiled<F>],
) -> Result<Proof<F, E>> {
    let outline = outline(body, hash, parameters)?;
    outline.check_heights(&tables.iter().map(|table| table.log_height).collect::<Vec<_>>())?;
    Ok(outline.decode(&sizes(tables, E::DIMENSION))?)
}

/// The same for a recursion's, and its width. The widths of its tables depend only on the hash.
pub(crate) fn read_recursive_proof<F: ProofField, E: ExtensionField<F>>(
    body: &[u8],
    hash: Hash,
    parameters: Parameters,
) -> Result<(Proof<F, E>, Width)> {
    let outline = outline(body, hash, parameters)?;
    let sizes = sizes(
        &empty_circuit::<F, E>(&Hasher::with_output(hash, Output::State)?)?.compiled()?,
        E::DIMENSION,
    );
    Ok((
        outline.decode(&sizes)?,
        Width::new::<F>(hash, sizes.iter().map(Size::width).sum(), E::DIMENSION),
    ))
}
