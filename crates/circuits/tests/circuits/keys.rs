//! Keys as files, and what they bind.

use std::borrow::Cow;

use p3_air::{Air, AirBuilder, BaseAir, WindowAccess};
use p3_challenger::CanSample;
use p3_field::PrimeCharacteristicRing;
use p3_goldilocks::Goldilocks as F;
use p3_lookup::{IndexedLookupBuilder, InteractionBuilder};
use p3_matrix::dense::RowMajorMatrix;
use p3_uni_stark::StarkGenericConfig;
use seastack_circuits::recursion::{Key, VerifyingKey};
use seastack_circuits::{ProofField, Prover};
use seastack_plonky3::SmallField;
use seastack_prover::Error;

use crate::samples::Samples;

pub type E = <F as SmallField>::Extension;

/// The files of a key and of a proof, and the public values.
fn files() -> (Vec<u8>, Vec<u8>, Vec<F>) {
    let samples = Samples::<F>::new(3);
    let (key, public) =
        (samples.key::<E>(Prover::new().queries(2).log_blowup(2)), samples.public.concat());
    let proof = key.prove(&samples.airs, &samples.traces, &public).unwrap();
    let file = key.verifying_key().to_bytes().unwrap();
    assert_eq!(key.verifying_key().digest(), *blake3::hash(&file).as_bytes());
    (file, postcard::to_allocvec(&proof).unwrap(), public)
}

fn verify(key: &[u8], proof: &[u8], public: &[F]) -> Result<(), Error> {
    let key = VerifyingKey::<F, E>::from_bytes(key)?;
    key.verify(&key.read_proof(proof)?, public)
}

#[test]
fn a_stored_key_verifies_without_the_airs() {
    let (file, proof, mut public) = files();
    verify(&file, &proof, &public).unwrap();
    assert_eq!(VerifyingKey::<F, E>::from_bytes(&file).unwrap().to_bytes().unwrap(), file);
    public[1] += F::ONE;
    assert!(matches!(verify(&file, &proof, &public), Err(Error::InvalidProof(_))));
}

/// The two bytes that hold the bits of security are the key's word alone. Its digest covers them.
#[test]
fn a_proof_fails_under_a_key_with_any_other_byte() {
    const BITS: std::ops::Range<usize> = 18..20;
    let (file, proof, public) = files();
    for place in 0..file.len() {
        for flip in [1, 0x84] {
            let mut changed = file.clone();
            changed[place] ^= flip;
            let verdict = verify(&changed, &proof, &public).map_err(|error| error.to_string());
            assert_eq!(verdict.is_ok(), BITS.contains(&place), "byte {place}");
            assert_ne!(verdict, Err("it is malformed".to_owned()), "byte {place}");
        }
        assert!(matches!(verify(&file[..place], &proof, &public), Err(Error::InvalidInput(_))));
    }
}

#[test]
fn a_key_of_another_kind_is_named() {
    let (file, ..) = files();
    let cubic = VerifyingKey::<F, <F as ProofField>::LargeExtension>::from_bytes(&file).map(drop);
    type Other = p3_koala_bear::KoalaBear;
    let other =
        VerifyingKey::<Other, <Other as SmallField>::Extension>::from_bytes(&file).map(drop);
    let read = |file: &[u8]| VerifyingKey::<F, E>::from_bytes(file).map(drop);
    for (result, cause) in [
        (cubic, "an extension of degree 2, not 3"),
        (other, "blake3-goldilocks, which does not commit to koalabear"),
        (read(&[&file[..12], &[2], &file[13..]].concat()), "format version 2"),
        (read(&[&file[..], &[0]].concat()), "shortest form"),
        (read(&[file, vec![0; 16 << 20]].concat()), "up to 16777216 bytes"),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// A trace of zeros satisfies it whatever its constants: of a constraint, a message, a periodic column and a
/// preprocessed one. The last number is how often a message doubles its cell.
struct Constants([u64; 5]);

impl BaseAir<F> for Constants {
    fn width(&self) -> usize {
        1
    }

    fn num_periodic_columns(&self) -> usize {
        1
    }

    fn periodic_columns(&self) -> Cow<'_, [Vec<F>]> {
        vec![vec![F::ONE, F::new(self.0[2])]].into()
    }

    fn preprocessed_width(&self) -> usize {
        1
    }

    fn preprocessed_trace(&self) -> Option<RowMajorMatrix<F>> {
        Some(RowMajorMatrix::new_col(vec![F::new(self.0[3]); 8]))
    }
}

impl<B: InteractionBuilder + AirBuilder<F = F>> Air<B> for Constants {
    fn eval(&self, builder: &mut B) {
        let x: B::Expr = builder.main().current_slice()[0].into();
        builder.assert_zero(x.clone() * F::new(self.0[0]));
        let part = (0..self.0[4]).fold(x.clone(), |sum, _| sum + x.clone());
        builder.push_interaction("bus", [part + F::new(self.0[1])], 0);
    }
}

fn key_of(constants: [u64; 5]) -> Key<F, E> {
    Key::new(Prover::new().queries(8), &[Constants(constants)], &[3]).unwrap()
}

#[test]
fn the_first_challenge_depends_on_every_constant() {
    let challenge = |key: &Key<F, E>| -> F { key.config().initialise_challenger().sample() };
    let (key, trace) = (key_of([2; 5]), RowMajorMatrix::new_col(vec![F::ZERO; 8]));
    let proof = key.prove(&[Constants([2; 5])], &[trace], &[]).unwrap();
    key.verifying_key().verify(&proof, &[]).unwrap();
    for changed in 0..5 {
        let other = key_of(std::array::from_fn(|i| 2 + u64::from(i == changed)));
        assert_ne!(challenge(&key), challenge(&other));
        assert_ne!(key.verifying_key().digest(), other.verifying_key().digest());
    }
}

#[test]
fn a_key_that_could_not_be_read_is_not_written() {
    let error = key_of([2, 2, 2, 2, 1024]).verifying_key().to_bytes().unwrap_err();
    assert!(error.to_string().contains("up to 1024 nested operations in a message"), "{error}");
    let deepest = key_of([2, 2, 2, 2, 1022]).verifying_key().to_bytes().unwrap();
    VerifyingKey::<F, E>::from_bytes(&deepest).unwrap();
}

/// Sends so many messages of so many parts, on a bus whose name is so long.
struct Talker(usize, usize, usize);

impl BaseAir<F> for Talker {
    fn width(&self) -> usize {
        1
    }
}

impl<B: InteractionBuilder + AirBuilder<F = F>> Air<B> for Talker {
    fn eval(&self, builder: &mut B) {
        let x = builder.main().current_slice()[0];
        (0..self.0).for_each(|_| builder.push_interaction(&"b".repeat(self.2), vec![x; self.1], 0));
    }
}

#[test]
fn keys_at_the_limits_verify_on_a_small_stack_and_larger_ones_have_no_file() {
    let key = |air: &[Talker; 1]| Key::<F, E>::new(Prover::new().queries(2), air, &[1]).unwrap();
    for air in [[Talker(1 << 12, 1, 256)], [Talker(2, 1 << 10, 1)]] {
        let key = key(&air);
        let proof = key.prove(&air, &[RowMajorMatrix::new_col(vec![F::ZERO; 2])], &[]).unwrap();
        let file = key.verifying_key().to_bytes().unwrap();
        verify(&file, &postcard::to_allocvec(&proof).unwrap(), &[]).unwrap();
    }
    for (air, limit) in [
        (Talker(4097, 1, 1), "4096 messages in a row"),
        (Talker(1, 1025, 1), "1024 parts in a message"),
        (Talker(1, 1, 257), "256 bytes in the name of a bus"),
        (Talker(2048, 32, 1), "messages times their operations"),
    ] {
        let error = key(&[air]).verifying_key().to_bytes().unwrap_err();
        assert!(error.to_string().contains(limit), "{error}");
    }
}

struct Indexed;

impl BaseAir<F> for Indexed {
    fn width(&self) -> usize {
        2
    }
}

impl<B: IndexedLookupBuilder + AirBuilder<F = F>> Air<B> for Indexed {
    fn eval(&self, builder: &mut B) {
        builder.push_indexed_read("table", 0, [1]);
    }
}

#[test]
fn lookups_that_a_proof_would_leave_out_are_refused() {
    let error = Key::<F, E>::new(Prover::new(), &[Indexed], &[3]).err().unwrap();
    assert_eq!(error.to_string(), "table 1: nothing here proves its indexed lookups");
}
