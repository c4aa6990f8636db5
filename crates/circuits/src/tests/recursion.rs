//! The recursive verifier, on AIRs of a user's own. A forged proof goes straight into the circuit, and
//! must break the outer tables' constraints or buses.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};

use p3_air::symbolic::SymbolicExpressionExt;
use p3_field::{Algebra, ExtensionField, PrimeCharacteristicRing};
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use seastack_plonky3::{Parameters, SmallField};
use serde_json::Value as Json;

use super::audit::Audit;
use super::named;
use super::own_airs::{LOG_HEIGHTS, Own};
use crate::claims::OwnCircuit;
use crate::gates::{Builder, Value};
use crate::recursion::{Key, Proof, Recursion, build, verifier};
use crate::system::Choice;
use crate::{Hasher, Output, ProofField, Prover};

type Quadratic = <Goldilocks as SmallField>::Extension;
type Quintic = <KoalaBear as ProofField>::LargeExtension;

const AIRS: [Own; 2] = [Own::Counter, Own::Range(0)];
const POSEIDON2: &str = "poseidon2-goldilocks-t12-plonky3";

thread_local! {
    /// What the native challenger has given this thread.
    pub static CHALLENGES: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// Changes one hint of a circuit. All that follows is computed from the lie.
#[derive(Default)]
pub struct Forgery {
    hints: usize,
    target: Option<usize>,
    is_in_extension: bool,
    /// Replaces the next hints.
    script: VecDeque<u64>,
}

impl Forgery {
    pub fn apply<T: PrimeCharacteristicRing>(&mut self, hint: T, basis: T) -> T {
        self.hints += 1;
        let hint = self.script.pop_front().map_or(hint, T::from_u64);
        match self.target == Some(self.hints - 1) {
            true if self.is_in_extension => hint + basis,
            true => hint + T::ONE,
            false => hint,
        }
    }
}

struct Case<F: ProofField, E: ExtensionField<F>> {
    key: Key<F, E>,
    proof: Proof<F, E>,
    circuit: OwnCircuit<F>,
}

impl<F: ProofField, E: ExtensionField<F>> Case<F, E>
where
    SymbolicExpressionExt<F, E>: Algebra<E>,
{
    const PUBLIC: [F; 1] = [F::TWO];

    fn key(name: &str, airs: &[Own], change: impl Fn(&mut Parameters)) -> Key<F, E> {
        let mut it = Parameters::new(2, 2);
        (it.max_log_arity, it.lookup_grinding, it.point_grinding) = (3, 1, 2);
        (it.batch_grinding, it.fold_grinding, it.query_grinding) = (3, 2, 9);
        change(&mut it);
        let choice = Choice::Given { parameters: it, memory: None };
        Key::derive(named(name), "", choice, airs, &LOG_HEIGHTS).unwrap().described(airs)
    }

    fn with(key: Key<F, E>, proof: Proof<F, E>) -> Self {
        Self {
            circuit: build(Self::builder(&key, false), &[&key], &[]).circuit().unwrap(),
            key,
            proof,
        }
    }

    fn new(name: &str) -> Self {
        Self::with_queries(name, 2)
    }

    fn with_queries(name: &str, queries: usize) -> Self {
        let key = Self::key(name, &AIRS, |parameters| parameters.queries = queries);
        let proof = key.prove(&AIRS, &Own::traces(2), &Self::PUBLIC).unwrap();
        Self::with(key, proof)
    }

    fn builder(key: &Key<F, E>, computes: bool) -> Builder<F, E> {
        Builder::new(Hasher::with_output(key.hash(), Output::State).unwrap(), computes)
    }

    fn run(&self, proof: &Proof<F, E>, public: &[F], forgery: Forgery) -> Builder<F, E> {
        let mut builder = Self::builder(&self.key, true);
        builder.forgery = forgery;
        build(builder, &[&self.key], &[(proof, public)])
    }

    fn honest(&self) -> Builder<F, E> {
        self.run(&self.proof, &Self::PUBLIC, Forgery::default())
    }

    /// By the outer AIRs alone.
    fn holds(&self, builder: &Builder<F, E>) -> bool {
        let (public, inputs) = builder.assignment();
        let traces = self.circuit.traces_of_tables(&public, inputs).unwrap();
        Audit::of(&self.circuit, &public, &traces).passes()
    }

    fn follows_the_native_verifier(name: &str) {
        let case = Self::new(name);
        CHALLENGES.take();
        case.key.verify(&AIRS, &case.proof, &Self::PUBLIC).unwrap();
        let native = CHALLENGES.take();
        let (mut builder, public) =
            (Self::builder(&case.key, true), [vec![Value::constant(F::TWO)], vec![]]);
        let transcript = verifier::verify(&mut builder, &case.key, &public, Some(&case.proof));
        assert!(native.len() > 6 * E::DIMENSION);
        assert_eq!(
            transcript.challenges.iter().map(F::as_canonical_u64).collect::<Vec<_>>(),
            native,
            "{name}"
        );
        assert!(case.honest().is_satisfied() && case.holds(&case.honest()), "{name}");
    }

    /// Each lie breaks an equality or a lookup, and every `stride`th is also put to the AIRs, in two coordinates.
    fn pins_every_hint(name: &str, stride: usize) {
        let case = Self::with_queries(name, 1);
        let (honest, hints) = (case.honest().assignment(), case.honest().forgery.hints);
        assert!(hints > 500);
        let in_extension = (0..hints).step_by(stride).map(|hint| (hint, true));
        for (hint, is_in_extension) in (0..hints).map(|hint| (hint, false)).chain(in_extension) {
            let forgery = Forgery { target: Some(hint), is_in_extension, ..Forgery::default() };
            let forged = case.run(&case.proof, &Self::PUBLIC, forgery);
            // A wire that only the hash reads has no other coordinates to lie in.
            if is_in_extension && forged.assignment() == honest {
                continue;
            }
            if forged.is_satisfied() || hint % stride == 0 {
                assert!(!case.holds(&forged), "{name}: hint {hint} of {hints} is free");
            }
        }
    }

    fn binds_every_kind_of_field(name: &str) {
        let case = Self::new(name);
        let (json, mut kinds) = (serde_json::to_value(&case.proof).unwrap(), BTreeMap::new());
        numbers(&json, "", "", &mut kinds);
        // The circuit takes the heights from the key.
        assert!(kinds.remove("/degree_bits").is_some() && kinds.len() == 22, "{:?}", kinds.keys());
        for pointer in
            kinds.values().flat_map(|pointers| [&pointers[0], &pointers[pointers.len() - 1]])
        {
            let mut json = json.clone();
            let number = json.pointer_mut(pointer).unwrap();
            *number = (number.as_u64().unwrap() ^ 1).into();
            let forged = serde_json::from_value(json).unwrap();
            assert!(
                !case.holds(&case.run(&forged, &Self::PUBLIC, Forgery::default())),
                "{name}: {pointer}"
            );
        }
        assert!(!case.holds(&case.run(&case.proof, &[F::ONE], Forgery::default())));
    }
}

/// The pointers to a document's numbers, by their paths without the indices.
fn numbers(json: &Json, pointer: &str, kind: &str, found: &mut BTreeMap<String, Vec<String>>) {
    match json {
        Json::Number(_) => found.entry(kind.to_owned()).or_default().push(pointer.to_owned()),
        Json::Array(items) => {
            (0..)
                .zip(items)
                .for_each(|(i, item)| numbers(item, &format!("{pointer}/{i}"), kind, found));
        }
        Json::Object(members) => members.iter().for_each(|(name, member)| {
            numbers(member, &format!("{pointer}/{name}"), &format!("{kind}/{name}"), found);
        }),
        _ => {}
    }
}

type OverGoldilocks = Case<Goldilocks, Quadratic>;
type OverKoalaBear = Case<KoalaBear, Quintic>;

#[test]
fn the_transcript_is_the_native_one_with_every_design_and_mode() {
    for name in [
        POSEIDON2,
        "miden",
        "plonky2",
        "monolith-goldilocks-t8-zoo",
        "monolith-goldilocks-t12-zoo",
        "tip5",
        "blake3-goldilocks",
        "keccak256-goldilocks",
    ] {
        OverGoldilocks::follows_the_native_verifier(name);
    }
    for name in
        ["poseidon2-koalabear-t24-plonky3", "leanmultisig", "blake3-koalabear", "keccakf-koalabear"]
    {
        OverKoalaBear::follows_the_native_verifier(name);
    }
}

#[test]
fn every_hint_is_pinned_with_a_permutation() {
    OverGoldilocks::pins_every_hint(POSEIDON2, 1);
    OverKoalaBear::pins_every_hint("sp1", 29);
}

#[test]
fn every_hint_is_pinned_with_a_hash_of_bytes() {
    OverGoldilocks::pins_every_hint("blake3-goldilocks", 211);
    OverKoalaBear::pins_every_hint("blake3-koalabear", 701);
}

#[test]
fn every_kind_of_field_in_the_proof_is_bound_and_so_is_the_claim() {
    OverGoldilocks::binds_every_kind_of_field(POSEIDON2);
    OverKoalaBear::binds_every_kind_of_field("blake3-koalabear");
}

#[test]
fn a_proof_under_a_swapped_or_a_weaker_key() {
    type Change = fn(&mut Parameters);
    let keys: [(u32, Change); 3] =
        [(1, |_| ()), (0, |it| it.queries += 1), (0, |it| it.query_grinding += 7)];
    for (first, change) in keys {
        let key = OverGoldilocks::key(POSEIDON2, &[Own::Counter, Own::Range(first)], change);
        let case = Case::with(key, OverGoldilocks::new(POSEIDON2).proof);
        assert!(!case.holds(&case.honest()));
    }
}

/// These proofs have a true transcript and true openings, of traces that are wrong.
#[test]
fn a_faithful_proof_of_a_broken_constraint_or_an_unbalanced_bus() {
    let case = OverGoldilocks::new(POSEIDON2);
    for (table, cell) in [(0, 5), (1, 0), (1, 1)] {
        let mut traces = Own::traces(2);
        traces[table].values[cell] += Goldilocks::ONE;
        let proof = case.key.prove(&AIRS, &traces, &OverGoldilocks::PUBLIC).unwrap();
        assert!(!case.holds(&case.run(&proof, &OverGoldilocks::PUBLIC, Forgery::default())));
    }
}

#[test]
fn the_outer_public_values_are_the_digest_and_nothing_else() {
    let case = OverGoldilocks::new(POSEIDON2);
    let (mut public, inputs) = case.honest().assignment();
    let recursion = Recursion::new(Prover::new(), &[&case.key]).unwrap();
    assert_eq!(recursion.digest(&[&OverGoldilocks::PUBLIC]).unwrap(), public);
    public[3] += Goldilocks::ONE;
    let traces = case.circuit.traces_of_tables(&public, inputs).unwrap();
    assert!(!Audit::of(&case.circuit, &public, &traces).passes());
}

/// The two spellings differ in several hints at once, which no single change would find.
#[test]
fn bits_and_limbs_that_spell_x_plus_p() {
    fn test<F: ProofField, E: ExtensionField<F>>(name: &str, digit_bits: usize) {
        let run = |value: u64| {
            let mut builder = Builder::<F, E>::new(Hasher::new(named(name)).unwrap(), true);
            let zero = builder.hint(F::ZERO);
            let digits = (0..F::bits())
                .step_by(digit_bits)
                .map(|shift| value >> shift & ((1 << digit_bits) - 1));
            builder.forgery.script = digits.collect();
            match digit_bits {
                1 => builder.canonical_bits(zero),
                _ => builder.serialise(zero),
            };
            builder.is_satisfied()
        };
        assert!(run(0) && !run(F::ORDER_U64));
    }
    for digit_bits in [1, 16] {
        test::<Goldilocks, Quadratic>("blake3-goldilocks", digit_bits);
        test::<KoalaBear, Quintic>("blake3-koalabear", digit_bits);
    }
}

/// The native verifier refuses these, and the circuit would not.
#[test]
fn airs_that_are_unsound_get_no_key() {
    let key = |airs: &[Own], log_heights: &[usize]| {
        Key::<KoalaBear, Quintic>::new(Prover::new(), airs, log_heights)
    };
    assert!(key(&[Own::Range(0), Own::Sender(1, 1 << 14)], &[5, 16]).is_ok());
    for (airs, log_heights, cause) in [
        ([Own::Range(0), Own::Sender(1, 1 << 15)], &[5, 16][..], "multiplicit"),
        ([Own::Range(0), Own::Sender(2, 1)], &[5, 5], "range"),
        (AIRS, &[3, 6], "table 2: its preprocessed trace must have 1 columns of 64 rows"),
        (AIRS, &[3], "2 tables need as many heights"),
        (AIRS, &[0, 5], "not 2^0"),
    ] {
        let error = key(&airs, log_heights).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_users_proof_over_koalabear_recurses_at_100_bits() {
    let prover = Prover::new().commit_hash(named("leanmultisig")).log_blowup(3);
    let key = Key::<KoalaBear, Quintic>::new(prover, &AIRS, &LOG_HEIGHTS).unwrap();
    let (claim, other) = ([KoalaBear::TWO], [KoalaBear::ONE]);
    let inner = key.prove(&AIRS, &Own::traces(2), &claim).unwrap();

    let recursion = Recursion::new(prover.log_blowup(1), &[&key]).unwrap();
    let outer = recursion.prove(&[(&inner, &claim)]).unwrap();
    recursion.verify(&outer, &[&claim]).unwrap();
    assert_eq!(recursion.key().unwrap().bits(), 100);
    assert!(
        recursion.verify(&outer, &[&other]).is_err() && recursion.verify(&outer, &[&[]]).is_err()
    );
    assert!(recursion.prove(&[(&inner, &other)]).is_err());

    let swapped = Key::new(prover, &[Own::Counter, Own::Range(1)], &LOG_HEIGHTS).unwrap();
    let recursion = Recursion::new(prover.log_blowup(1), &[&swapped]).unwrap();
    assert!(recursion.verify(&outer, &[&claim]).is_err());
}
