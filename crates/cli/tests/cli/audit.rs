//! `audit`.

use serde_json::json;

use crate::Shell;

const RATE_12: &str = "audit --field koalabear --width 16 --rate 12 --output 8";

#[test]
fn the_example_in_the_docs_is_what_the_command_prints() {
    let line = format!("{RATE_12} --mode mmo --blocks 11");
    let transcript = format!("$ seastack {line}\n{}```", Shell::new().ok(&line));
    let page = include_str!("../../../../docs/sponges.md").replace("\r\n", "\n");
    assert!(page.contains(&transcript), "{transcript}");
}

#[test]
fn json_keeps_bounds_apart_from_attacks() {
    let report = Shell::new().json(&format!("{RATE_12} --mode mmo --json"));
    assert_eq!(
        report["generic"],
        json!({"collision_bits": 124.0, "preimage_bits": 248.0, "second_preimage_bits": 248.0})
    );
    assert_eq!(
        report["proven"],
        json!({"collision_bits": 62.0, "preimage_bits": 62.0, "second_preimage_bits": 62.0})
    );
    assert_eq!(
        report["cheapest_attack"],
        json!({
            "method": "multicollision",
            "standing": "reconstructed",
            "cost_bits": 120.02,
            "blocks": 2,
            "k": 19,
        })
    );
    assert_eq!(report["attacks"][0], report["cheapest_attack"]);
    assert_eq!(report["attack_on_longer_leaves"]["standing"], "unreviewed");
    assert_eq!(report["permutations_per_leaf"], 2);
}

#[test]
fn only_attacks_that_lack_review_say_so() {
    let shell = Shell::new();
    let attack = "cheapest     2^62: capacity-collision, 2 blocks";
    assert!(shell.ok(&format!("{RATE_12} --mode sponge")).contains(&format!("{attack}\n")));
    let variant = shell.ok(&format!("{RATE_12} --mode mmo-input"));
    assert!(variant.contains(&format!("{attack} (unreviewed)\n")), "{variant}");
}

#[test]
fn names_may_be_spelled_freely() {
    let shell = Shell::new();
    for (field, bits, spelling, mode) in [
        ("KoalaBear", 31, "MMO", "mmo"),
        ("baby-bear", 31, "plain", "sponge"),
        ("Mersenne_31", 31, "mmo_input", "mmo-input"),
        ("BLS12-381", 255, "feedforward", "feed-forward"),
        ("40", 40, "truncate", "truncated"),
    ] {
        let line = format!("audit --field {field} --width 3 --rate 2 --output 1 --mode {spelling}");
        let report = shell.json(&format!("{line} --json"));
        assert_eq!((&report["element_bits"], &report["mode"]), (&json!(bits), &json!(mode)));
    }
}

#[test]
fn impossible_parameters_are_explained() {
    let shell = Shell::new();
    for (values, complaint) in [
        ("panda 16 8 8 sponge 2", "choose from koalabear, babybear"),
        ("0 16 8 8 sponge 2", "from 1 to 1024"),
        ("NaN 16 8 8 sponge 2", "from 1 to 1024"),
        ("2130706433 16 8 8 sponge 2", "from 1 to 1024"),
        ("31 16 8 8 duplex 2", "choose from sponge, mmo, mmo-input, truncated, feed-forward"),
        ("31 0 8 8 sponge 2", "the width must be from 2 to 2048, not 0"),
        ("31 -1 8 8 sponge 2", "invalid value '-1' for '--width"),
        ("31 16 0 8 sponge 2", "the rate must be from 1 to 16, not 0"),
        ("31 16 17 8 truncated 1", "the rate must be from 1 to 16, not 17"),
        ("31 16 16 8 mmo 2", "leaves no capacity"),
        ("31 16 8 17 mmo 2", "the output must be from 1 to 16, not 17"),
        ("31 16 8 8 sponge 0", "at least 1 block"),
        ("31 16 16 8 feed-forward 2", "compresses 1 block, not 2"),
        ("31 16 8 8 truncated 1", "so 16 for two digests"),
    ] {
        let flags = ["field", "width", "rate", "output", "mode", "blocks"];
        let pairs = flags.iter().zip(values.split(' '));
        let line: String = pairs.map(|(flag, value)| format!(" --{flag} {value}")).collect();
        shell.fails(&format!("audit{line}"), 2, complaint);
    }
}
