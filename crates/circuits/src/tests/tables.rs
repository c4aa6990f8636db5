//! Honest traces satisfy their AIRs, and put the reference's outputs on the bus.

use p3_air::BaseAir;
use p3_field::PrimeCharacteristicRing;
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use seastack::Hash;
use seastack_auditor::Audit;
use seastack_reference::{BigUint, model};

use super::{bound, for_every_hash, named, random, tables, trace_of};
use crate::{Output, ProofField, Table};

/// The messages that the table offers, each once, when all else holds.
fn offered<F: ProofField>(table: &Table<F>, inputs: &[F]) -> Vec<Vec<u64>> {
    let (traces, mut audit) = (table.traces(inputs).unwrap(), Audit::default());
    audit.table(table, &traces[0], &[]);
    table.fixed_table().iter().for_each(|fixed| audit.table(fixed, &traces[1], &[]));
    assert_eq!(audit.broken_constraints(), 0, "{table:?}");
    let message = |((bus, message), count): ((String, _), F)| {
        assert_eq!((&bus[..], count), (table.bus(), F::NEG_ONE));
        message
    };
    audit.unmatched.into_iter().map(message).collect()
}

/// Zeros, the greatest values, and more than a vector's worth of others.
fn inputs<F: ProofField>(table: &Table<F>, bound: u64, count: usize) -> Vec<F> {
    let edges = [0, bound - 1].map(|value| vec![F::from_u64(value); table.inputs()]);
    [edges.concat(), random(count * table.inputs(), bound, 1)].concat()
}

#[test]
fn permutations_equal_the_reference() {
    fn test<F: ProofField>(hash: Hash) {
        if hash.info().permutation.is_none() {
            return;
        }
        let reference = model(hash.name()).unwrap();
        for (kind, table) in tables::<F>(hash) {
            let messages = offered(&table, &inputs(&table, bound::<F>(hash), 17));
            assert_eq!(messages.len(), 19);
            for message in messages {
                let message: Vec<BigUint> = message.into_iter().map(Into::into).collect();
                let (input, output) = message.split_at(table.inputs());
                let mut expected = reference.permute(input);
                if kind == Output::FeedForward {
                    expected.iter_mut().zip(input).for_each(|(x, y)| *x = (&*x + y) % F::ORDER_U64);
                }
                let length = if kind == Output::State {
                    input.len()
                } else {
                    hash.info().digest_elements.unwrap()
                };
                assert_eq!(output, &expected[..length], "{table:?}");
            }
        }
    }
    for_every_hash!(test);
}

/// Elements whose limbs are at the edges of the check against `x + p`.
#[test]
fn split_sboxes_take_edge_values() {
    let hash = named("tip5");
    let table = Table::<Goldilocks>::new(hash, Output::State).unwrap();
    let edges = [0xffff_ffff_0000_0000, 0xffff_fffe_ffff_ffff, 0xfffe_ffff_0000_0001, 0xffff_ffff];
    let from_montgomery = |x| Goldilocks::new(x) * Goldilocks::TWO.exp_u64(128);
    let [message] = &offered(&table, &edges.map(from_montgomery).repeat(4))[..] else { panic!() };
    let output: Vec<_> = message[16..].iter().map(|&x| x.into()).collect();
    assert_eq!(hash.permute(&message[..16]).unwrap(), output);
}

/// A keyed hash's extended output has any chaining value, length and counter.
#[test]
fn blake3_takes_any_counter_and_length() {
    fn test<F: ProofField>() {
        const KEYED_ROOT_OF_ONE_BLOCK: u32 = 16 | 8 | 2 | 1;
        let table = Table::<F>::new(named("blake3"), Output::State).unwrap();
        for (byte, length, counter) in [(0, 0, 0), (0xff, 64, (1 << 58) - 2), (0x5a, 33, 1 << 32)] {
            let (key, mut block) = ([byte; 32], vec![byte ^ (length as u8 & 1); length]);
            let mut reader = blake3::Hasher::new_keyed(&key).update(&block).finalize_xof();
            let mut expected = [0; 64];
            reader.set_position(64 * counter);
            reader.fill(&mut expected);

            block.resize(64, 0);
            let words = [length as u32, KEYED_ROOT_OF_ONE_BLOCK].map(u32::to_le_bytes);
            let bytes = [&key, &block[..], &counter.to_le_bytes(), words.as_flattened(), &expected]
                .concat();
            let limbs: Vec<u64> =
                bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair).into()).collect();
            let input: Vec<F> =
                limbs[..table.inputs()].iter().map(|&limb| F::from_u64(limb)).collect();
            assert_eq!(offered(&table, &input), [limbs]);
        }
        assert_eq!(offered(&table, &inputs(&table, 1 << 16, 17)).len(), 19);
    }
    test::<KoalaBear>();
    test::<Goldilocks>();
}

#[test]
fn a_table_without_calls_offers_nothing() {
    for name in ["sp1", "blake3", "keccak256"] {
        let table = Table::<KoalaBear>::new(named(name), Output::Digest).unwrap();
        assert!(offered(&table, &[]).is_empty());
    }
}

#[test]
fn bad_requests_are_errors() {
    let refusal =
        |name, output| Table::<Goldilocks>::new(named(name), output).unwrap_err().to_string();
    assert!(refusal("circom", Output::State).contains("has no circuit"));
    assert!(refusal("sp1", Output::State).contains("not over the field goldilocks"));
    assert!(refusal("blake3", Output::FeedForward).contains("no feed-forward"));

    let table = Table::<Goldilocks>::new(named("blake3"), Output::State).unwrap();
    let mut input = vec![Goldilocks::ZERO; table.inputs()];
    assert!(table.traces(&input[1..]).unwrap_err().to_string().contains("not whole inputs"));
    input[3] = Goldilocks::new(1 << 16);
    assert_eq!(table.traces(&input).unwrap_err().to_string(), "value 4 is not a limb of 16 bits");
}

#[test]
fn tables_share_a_bus_only_if_they_are_the_same_function() {
    let mut buses = std::collections::HashMap::new();
    for hash in
        crate::hashes().filter(|it| it.info().field.is_none_or(|it| it.name == "goldilocks"))
    {
        for (_, table) in tables::<Goldilocks>(hash) {
            let zeros = vec![Goldilocks::ZERO; table.inputs()];
            let trace = trace_of(&table, &zeros);
            assert_eq!(trace.width, table.width());
            assert!(*buses.entry(table.bus().to_owned()).or_insert(trace.clone()) == trace);
        }
    }
}
