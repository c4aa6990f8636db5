//! The figures for real parameters, and what must hold for any.

use seastack::audit::{Bounds, Design, Method, Mode, Standing, element_bits};
use seastack::{ErrorKind, Hash};

const MODES: [Mode; 5] =
    [Mode::Sponge, Mode::Mmo, Mode::MmoInput, Mode::Truncated, Mode::FeedForward];

fn width_16(mode: Mode, rate: u32) -> Design {
    Design::new(mode, 31, 16, rate, 8)
}

/// The method, cost and ways of the cheapest attack.
fn cheapest(design: Design) -> (Method, f64, Option<u32>) {
    let attack = *design.audit().unwrap().cheapest_attack();
    (attack.method, (attack.cost_bits * 100.0).round() / 100.0, attack.ways)
}

fn levels(bounds: Bounds) -> [f64; 3] {
    [bounds.collision, bounds.preimage, bounds.second_preimage]
}

#[test]
fn two_blocks_of_mmo_cost_what_was_published() {
    for (capacity, expected) in [
        (4, (Method::Multicollision, 120.02, Some(19))),
        (5, (Method::Multicollision, 122.03, Some(4))),
        (6, (Method::Multicollision, 123.0, Some(2))),
        (7, (Method::Multicollision, 123.0, Some(2))),
        (8, (Method::Birthday, 124.0, None)),
    ] {
        assert_eq!(cheapest(width_16(Mode::Mmo, 16 - capacity)), expected);
    }
}

#[test]
fn mmo_weakens_with_the_length_of_a_leaf() {
    let design = width_16(Mode::Mmo, 12);
    assert_eq!(cheapest(design.with_blocks(1)), (Method::Birthday, 124.0, None));
    assert_eq!(cheapest(design.with_blocks(11)), (Method::ChainedMulticollisions, 104.25, Some(5)));

    let limit = design.audit().unwrap().attack_on_longer_leaves.unwrap();
    assert_eq!((limit.standing, limit.ways), (Standing::Unreviewed, Some(2)));
    let report = design.with_blocks(limit.blocks).audit().unwrap();
    assert_eq!((report.cheapest_attack(), report.attack_on_longer_leaves), (&limit, None));
}

#[test]
fn the_chained_attack_has_the_best_parameters() {
    for blocks in 3..120 {
        let costs = (2..30).flat_map(|ways| {
            let (k, factorial) = (f64::from(ways), (1..=ways).map(f64::from).product::<f64>());
            let collect = factorial.powf(1.0 / k) * (124.0 * (k - 1.0) / k).exp2();
            (2..blocks)
                .map(f64::from)
                .map(move |m| m * collect + 124f64.exp2() / (k * k - k + 1.0).powf(m / 2.0))
        });
        let best = costs.fold(f64::INFINITY, f64::min).log2();
        let report = width_16(Mode::Mmo, 12).with_blocks(blocks).audit().unwrap();
        assert!((report.cheapest_attack().cost_bits - best).abs() < 1e-9, "{blocks} blocks");
    }
}

#[test]
fn other_modes_have_their_textbook_figures() {
    for (design, proven, method, cost) in [
        (width_16(Mode::Sponge, 8), [124.0; 3], Method::Birthday, 124.0),
        (width_16(Mode::Sponge, 12), [62.0; 3], Method::CapacityCollision, 62.0),
        (width_16(Mode::MmoInput, 12), [62.0; 3], Method::CapacityCollision, 62.0),
        (Design::new(Mode::Sponge, 31, 24, 16, 8), [124.0; 3], Method::Birthday, 124.0),
        (width_16(Mode::Truncated, 16), [0.0; 3], Method::Inversion, 0.0),
        (Design::new(Mode::Truncated, 31, 24, 16, 8), [124., 248., 248.], Method::Birthday, 124.),
        (width_16(Mode::FeedForward, 16), [124.0, 248.0, 248.0], Method::Birthday, 124.0),
        // SHA3-256 and Ascon-Hash.
        (Design::new(Mode::Sponge, 1, 1600, 1088, 256), [128., 256., 256.], Method::Birthday, 128.),
        (Design::new(Mode::Sponge, 64, 5, 1, 4), [128.0, 192.0, 128.0], Method::Birthday, 128.0),
    ] {
        assert_eq!(levels(design.audit().unwrap().proven), proven, "{design:?}");
        assert_eq!(cheapest(design), (method, cost, None), "{design:?}");
    }
}

#[test]
fn a_digest_longer_than_the_rate_costs_squeezes() {
    for (rate, permutations) in [(8, 11), (7, 12), (4, 12), (3, 13)] {
        let report = width_16(Mode::Sponge, rate).with_blocks(11).audit().unwrap();
        assert_eq!(report.permutations_per_leaf, permutations);
    }
}

#[test]
fn every_field_in_the_catalogue_has_its_size() {
    for field in Hash::all().filter_map(|hash| hash.info().field) {
        let modulus: f64 = field.modulus.to_string().parse().unwrap();
        assert_eq!(f64::from(element_bits(field.name).unwrap()), modulus.log2().round());
    }
}

#[test]
fn any_parameters_give_an_error_or_attacks_between_the_bounds() {
    let sizes = [0, 1, 2, 3, 4, 8, 12, 15, 16, u32::MAX];
    let states = sizes.into_iter().flat_map(|width| sizes.map(|rate| (width, rate)));
    let mut audited = 0;
    for (width, rate) in states {
        for (output, mode) in sizes.into_iter().flat_map(|output| MODES.map(|mode| (output, mode)))
        {
            for (bits, blocks) in [0, 1, 2, 31, 64, u32::MAX]
                .into_iter()
                .flat_map(|bits| [0, 1, 2, 3, 11, u32::MAX].map(|blocks| (bits, blocks)))
            {
                let design = Design::new(mode, bits, width, rate, output).with_blocks(blocks);
                audited += usize::from(check(design));
            }
        }
    }
    assert!(audited > 10_000, "{audited}");
    assert!(check(Design::new(Mode::Mmo, 1024, 2048, 1024, 2048).with_blocks(u32::MAX)));
}

/// Returns whether the design was accepted.
fn check(design: Design) -> bool {
    let Ok(report) = design.audit().map_err(|e| assert_eq!(e.kind(), ErrorKind::InvalidInput))
    else {
        return false;
    };
    for (proven, generic) in levels(report.proven).into_iter().zip(levels(report.generic)) {
        assert!((0.0..=generic).contains(&proven), "{design:?}");
    }
    for attack in report.attacks.iter().chain(&report.attack_on_longer_leaves) {
        let possible = report.proven.collision..=report.generic.collision;
        assert!(possible.contains(&attack.cost_bits), "{design:?}: {attack:?}");
    }
    let (birthday, shortcuts) = report.attacks.split_last().unwrap();
    assert_eq!(birthday.method, Method::Birthday);
    assert!(shortcuts.iter().all(|attack| attack.blocks <= design.blocks), "{design:?}");
    assert!(report.attacks.is_sorted_by_key(|attack| attack.cost_bits), "{design:?}");
    true
}
