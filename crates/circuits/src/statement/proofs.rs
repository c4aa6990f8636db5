//! A statement's proof, and the proofs that verify it in turn. Here a statement gets its field, and a
//! file its extension.

use std::marker::PhantomData;
use std::slice;

use p3_air::symbolic::SymbolicExpressionExt;
use p3_field::{Algebra, BasedVectorSpace, ExtensionField};
use seastack::{Digest, Hash, Result};
use seastack::{ensure, error};
use seastack_plonky3::SmallField;
use tracing::info_span;

use super::header::{Header, MAX_LEVELS, Node};
use crate::any::{AnyKey, AnyProvingKey, AnySettings, OwnedProof};
use crate::catalogue::with_field;
use crate::claims::{Instance, solve};
use crate::recursion::level::{self, Level, Summary};
use crate::recursion::work::{Width, Work, check_security};
use crate::system::Method;
use crate::{Claim, MAX_PROOF_BYTES, ProofField, Proven, Statement, System, TableSize, Verifier};

/// The proofs over one field and extension.
struct Over<F, E>(PhantomData<(F, E)>);

type Small<F> = <F as SmallField>::Extension;
type Large<F> = <F as ProofField>::LargeExtension;

/// Evaluates `$body` with `$Proofs` for the statement's field and an extension of this degree.
macro_rules! with_extension {
    ($statement:expr, $degree:expr, |$Proofs:ident| $body:expr) => {
        with_field!($statement.commit_hash(), |F| match $degree {
            degree if degree == <Small<F> as BasedVectorSpace<F>>::DIMENSION => {
                type $Proofs = Over<F, Small<F>>;
                $body
            }
            degree if degree == <Large<F> as BasedVectorSpace<F>>::DIMENSION => {
                type $Proofs = Over<F, Large<F>>;
                $body
            }
            _ => Err(error!(InvalidProof, "it is not over the statement's field, {}", F::NAME)),
        })
    };
}

/// A proof file whose header has been read and fits its statement.
pub(crate) struct File<'a> {
    statement: &'a Statement,
    header: Header,
    body: &'a [u8],
    verifier: &'a Verifier,
}

impl<'a> File<'a> {
    pub fn read(statement: &'a Statement, file: &'a [u8], verifier: &'a Verifier) -> Result<Self> {
        let (header, body) = Header::read(file)?;
        let (levels, most) = (header.top.levels(), verifier.max_levels);
        ensure!(levels <= most, InvalidProof, "it has {levels} levels, more than {most}");
        let (proved, stated) = (header.top.of_claims().len(), statement.claim().parts().len());
        ensure!(
            proved == stated,
            InvalidProof,
            "it proves {proved} claims, and the statement has {stated}"
        );
        let has_tables = statement.claim().check_has_tables();
        has_tables.map_err(|cause| error!(InvalidProof, "it is a proof of tables, but {cause}"))?;
        Ok(Self { statement, header, body, verifier })
    }

    /// Derives the key and verifies. It returns the bits of security, and the key's file if that is wanted.
    pub fn check(&self, wants_key: bool) -> Result<(usize, Vec<u8>)> {
        with_extension!(self.statement, self.header.extension_degree, |Proofs| {
            let key = Proofs::verified(self)?.0.key;
            Ok((key.bits(), if wants_key { key.to_bytes()? } else { Vec::new() }))
        })
    }

    pub fn check_with_key(&self, key: &[u8]) -> Result<usize> {
        with_extension!(self.statement, self.header.extension_degree, |Proofs| {
            Proofs::check_with_key(self, key)
        })
    }

    fn claims(&self) -> slice::Iter<'a, Claim> {
        self.statement.claim().parts().iter()
    }

    /// Each claim's, with the heights of the system that has proved it.
    fn instances<F: ProofField>(&self) -> Result<Vec<Instance<F>>> {
        let claims = self.claims().zip(self.header.top.of_claims());
        claims.map(|(claim, node)| Instance::of(claim, System::of(&node.protocol))).collect()
    }
}

/// `paths` has the siblings of each opening. The statement's claimed result is ignored, and the returned
/// statement holds the computed one.
pub(crate) fn prove(
    statement: &Statement,
    paths: &[Vec<Digest>],
    method: Method,
) -> Result<Proven> {
    with_field!(statement.commit_hash(), |F| {
        let instance = Instance::<F>::of(statement.claim(), method.system())?;
        let (name, tables) = (instance.name(method.version()), instance.circuit.compiled()?);
        let settings = AnySettings::new(statement.commit_hash(), &name, method)?;
        // Try the small extension first. If the large one fails too, report its error.
        match settings.proving_key::<Small<F>>(tables.clone()) {
            Ok(key) => Over::prove(&key, instance, statement, paths),
            Err(_) => {
                Over::prove(&settings.proving_key::<Large<F>>(tables)?, instance, statement, paths)
            }
        }
    })
}

/// Proves that one file verifies, or two.
pub(crate) fn recurse(files: Vec<File<'_>>, method: Method) -> Result<Proven> {
    let (hash, degree) = (files[0].statement.commit_hash(), files[0].header.extension_degree);
    for File { statement, header, .. } in &files {
        let (other, other_degree, levels) =
            (statement.commit_hash(), header.extension_degree, header.top.levels());
        ensure!(
            levels < MAX_LEVELS,
            InvalidInput,
            "the proof has {levels} levels, the most that a file takes"
        );
        ensure!(
            other.name() == hash.name(),
            InvalidInput,
            "one commits with {hash} and the other with {other}"
        );
        ensure!(
            other_degree == degree,
            InvalidInput,
            "one is over an extension of degree {degree} and the other of degree {other_degree}; prove both at one security"
        );
    }
    let claims: Vec<_> = files.iter().flat_map(File::claims).cloned().collect();
    let statement = if let [file] = &files[..] {
        file.statement.clone()
    } else {
        Statement::new(Claim::All(claims), hash)?
    };
    with_extension!(statement, degree, |Proofs| Proofs::recurse(statement, files, method))
}

pub(crate) fn size_recursion(file: &File<'_>, method: Method) -> Result<Vec<TableSize>> {
    with_extension!(file.statement, file.header.extension_degree, |Proofs| {
        let (level, proof) = Proofs::verified(file)?;
        level::execute(method, &[level], &[proof])?
            .0
            .table_sizes(method.system(), file.header.extension_degree)
    })
}

/// Which of two proofs a fault lies in.
pub(crate) fn place(index: usize) -> impl Fn(seastack::Error) -> seastack::Error {
    move |error| error.at(["the first proof", "the second proof"][index])
}

const ENOUGH_CLAIMS: &str = "the header has a proof for each claim";

impl<F: ProofField, E: ExtensionField<F>> Over<F, E>
where
    SymbolicExpressionExt<F, E>: Algebra<E>,
{
    /// The key does not depend on a claim's result, so it has refused what is too large before any
    /// time goes into that.
    fn prove(
        key: &AnyProvingKey<F, E>,
        instance: Instance<F>,
        statement: &Statement,
        paths: &[Vec<Digest>],
    ) -> Result<Proven> {
        let span = info_span!("traces").entered();
        let (claim, public, inputs) = solve(statement.claim().clone(), &instance, paths)?;
        let traces = instance.circuit.traces(&public, &inputs)?;
        drop((inputs, span));
        let proof = key.prove_in_place(traces, &public)?;
        let (statement, key) =
            (Statement::new(claim, statement.commit_hash())?, key.verifying_key());
        let tables = instance.circuit.table_sizes(System::of(&key.protocol()), E::DIMENSION)?;
        Self::proven(statement, &key, Vec::new(), &proof, tables)
    }

    fn recurse(statement: Statement, files: Vec<File<'_>>, method: Method) -> Result<Proven> {
        let (mut levels, mut proofs) = (Vec::new(), Vec::new());
        for (index, file) in files.iter().enumerate() {
            let (level, proof) = Self::verified(file)
                .map_err(|it| if files.len() > 1 { place(index)(it) } else { it })?;
            levels.push(level);
            proofs.push(proof);
        }
        let (level, proof, tables) = Level::prove_recursion(method, &levels, &proofs)?;
        let inner = files.into_iter().map(|file| file.header.top).collect();
        Self::proven(statement, &level.key, inner, &proof, tables)
    }

    fn proven(
        statement: Statement,
        key: &AnyKey<F, E>,
        inner: Vec<Node>,
        proof: &OwnedProof<F, E>,
        tables: Vec<TableSize>,
    ) -> Result<Proven> {
        let protocol = key.protocol();
        let header = Header { extension_degree: E::DIMENSION, top: Node { protocol, inner } };
        let proof = proof.append_to(header.to_bytes());
        let bytes = proof.len();
        ensure!(
            bytes <= MAX_PROOF_BYTES,
            InvalidInput,
            "the proof has {bytes} bytes, more than a verifier takes"
        );
        Ok(Proven { statement, proof, bits: key.bits(), system: System::of(&protocol), tables })
    }

    /// The outermost level, and its proof. The file passes every check that needs no key before one is derived.
    fn verified(file: &File<'_>) -> Result<(Level<F, E>, OwnedProof<F, E>)> {
        let (level, proof) = Self::derived(file)?;
        level.verify(&proof)?;
        check_security(level.key.bits(), file.verifier.security)?;
        Ok((level, proof))
    }

    fn derived(file: &File<'_>) -> Result<(Level<F, E>, OwnedProof<F, E>)> {
        let (hash, top, verifier) = (file.statement.commit_hash(), &file.header.top, file.verifier);
        let (instances, body) = (file.instances::<F>()?, (file.body, hash, &top.protocol));
        let proof = if top.inner.is_empty() {
            level::read_proof(body, &instances[0].circuit.compiled()?)?
        } else {
            let (proof, width) = level::read_recursive_proof(body)?;
            work(top, &mut instances.iter(), hash, (width, E::DIMENSION))?
                .check(verifier.max_work, verifier.security)?;
            proof
        };
        Ok((Self::level(top, &mut instances.into_iter(), file)?, proof))
    }

    fn level(
        node: &Node,
        instances: &mut std::vec::IntoIter<Instance<F>>,
        file: &File<'_>,
    ) -> Result<Level<F, E>> {
        let method =
            Method::claimed(node.protocol, file.verifier.memory_limit, file.verifier.max_work);
        if node.inner.is_empty() {
            let instance = instances.next().expect(ENOUGH_CLAIMS);
            let (name, tables) = (instance.name(method.version()), instance.circuit.compiled()?);
            let key = AnySettings::new(file.statement.commit_hash(), &name, method)?
                .verifying_key(tables)?;
            return Ok(Level { key, public: instance.public });
        }
        let inner = node.inner.iter().map(|inner| Self::level(inner, instances, file));
        Level::of_recursion(method, &inner.collect::<Result<Vec<_>>>()?)
    }

    fn check_with_key(file: &File<'_>, key: &[u8]) -> Result<usize> {
        let hash = file.statement.commit_hash();
        let summary = summary(&file.header.top, &mut file.instances()?.into_iter(), hash)?;
        let level = Level::<F, E>::with_key((hash, summary), key, || Ok(Self::derived(file)?.0))?;
        level.verify(&level.key.read_proof(file.body)?)?;
        check_security(level.key.bits(), file.verifier.security)?;
        Ok(level.key.bits())
    }
}

/// `recursive` has the width of the recursive circuit, and the extension's degree.
fn work<F: ProofField>(
    node: &Node,
    instances: &mut slice::Iter<'_, Instance<F>>,
    hash: Hash,
    recursive: (Width, usize),
) -> Result<Work> {
    if node.inner.is_empty() {
        let tables = instances.next().expect(ENOUGH_CLAIMS).circuit.compiled()?;
        return Ok(Work::of_tables(hash, &tables, recursive.1, &node.protocol));
    }
    let inner = node.inner.iter().map(|inner| work(inner, instances, hash, recursive));
    Ok(Work::of_recursion(recursive.0, &inner.collect::<Result<Vec<_>>>()?, &node.protocol))
}

fn summary<F: ProofField>(
    node: &Node,
    instances: &mut std::vec::IntoIter<Instance<F>>,
    hash: Hash,
) -> Result<Summary<F>> {
    if node.inner.is_empty() {
        let instance = instances.next().expect(ENOUGH_CLAIMS);
        return Ok(Summary::of_tables(
            node.protocol,
            instance.name(node.protocol.version()),
            instance.public,
        ));
    }
    let inner = node.inner.iter().map(|inner| summary(inner, instances, hash));
    Summary::of_recursion(node.protocol, hash, &inner.collect::<Result<Vec<_>>>()?)
}
