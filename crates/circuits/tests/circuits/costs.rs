//! The sizes of the tables, and the page that lists them.

use seastack_circuits::{Cost, Output};

use crate::named;

fn cost(name: &str, output: Output) -> Cost {
    Cost::of(named(name), output).unwrap()
}

#[test]
fn a_poseidon_has_plonky3s_columns_and_one_more() {
    for (instance, stock) in [
        ("koalabear-t16", 164),
        ("koalabear-t24", 239),
        ("goldilocks-t8", 180),
        ("goldilocks-t12", 248),
    ] {
        for family in ["poseidon", "poseidon2"] {
            let name = format!("{family}-{instance}-plonky3");
            assert_eq!(cost(&name, Output::State).columns, stock + 1);
            assert!(cost(&name, Output::FeedForward).columns < stock);
        }
    }
}

#[test]
fn lookups_keep_monolith_and_blake3_small() {
    assert!(cost("monolith-goldilocks-t8-plonky3", Output::State).cells() <= 750);
    assert!(cost("monolith-goldilocks-t12-plonky3", Output::State).cells() <= 750);
    assert!(cost("blake3", Output::State).cells() <= 4700);
    assert!(
        seastack_circuits::hashes().all(|hash| Cost::of(hash, Output::State).unwrap().degree == 3)
    );
}

#[test]
fn the_manual_has_the_true_sizes() {
    let page = include_str!("../../../../docs/circuits.md");
    let rows = page.lines().skip_while(|line| !line.starts_with("| Hash | Main")).skip(2);
    let rows: Vec<_> = rows.take_while(|line| line.starts_with('|')).collect();
    let row = |line: &&str| {
        let name = line.split('`').nth(1).unwrap();
        let (state, digest) = (cost(name, Output::State), cost(name, Output::Digest).cells());
        let Cost { columns, lookup_columns, lookups, constraints, .. } = state;
        format!(
            "| `{name}` | {columns} | {lookup_columns} | {lookups} | {constraints} | {} | {digest} |",
            state.cells()
        )
    };
    assert!(rows.len() > 5);
    assert_eq!(rows.join("\n"), rows.iter().map(row).collect::<Vec<_>>().join("\n"));
}
