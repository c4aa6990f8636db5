//! `bench/run --wide`: every feature through every interface, beside its peer or its hashes alone.

mod floor;
mod table;

use anyhow::{Result, ensure};
use bench_harness::WideCase;
use serde::Serialize;

use crate::sides::{self, Interface, Side};
use crate::{Options, duration};

#[derive(Serialize)]
struct Comparison {
    feature: String,
    hash: String,
    input: String,
    interface: Interface,
    beside: &'static str,
    floor_seconds: f64,
    seastack_seconds: f64,
    /// Seastack's time over the floor.
    gap: f64,
}

pub fn run(options: &Options) -> Result<()> {
    let mut cases = table::all(options.threads.first().copied().unwrap_or(1));
    cases.retain(|(case, interface)| {
        options.selects(&format!("{} {} {} {interface:?}", case.feature, case.hash, case.input))
    });
    ensure!(!cases.is_empty(), "no case matches");
    sides::build(cases.iter().flat_map(|(case, it)| sides::wide_programs(*it, peer(case, *it))))?;

    if !options.json {
        print_row(["feature", "hash", "input", "through", "beside", "floor", "ours", "gap"]);
    }
    let mut all = Vec::new();
    for (case, interface) in cases {
        let comparison = compare(options, case, interface)?;
        if !options.json {
            comparison.print();
        }
        all.push(comparison);
    }
    if options.json {
        println!("{}", serde_json::to_string_pretty(&all)?);
    }
    Ok(())
}

/// The crate whose time is the floor, if one does the same work.
fn peer(case: &WideCase, interface: Interface) -> Option<&'static str> {
    match (interface, case.feature.as_str(), case.hash.as_str()) {
        (Interface::Traits, ..) => Some("Plonky3"),
        (_, "hash bytes", "blake3") => Some("blake3"),
        (_, "hash bytes", "sha3-256") => Some("sha3"),
        (_, "hash bytes", "sha256") => Some("sha2"),
        _ => None,
    }
}

fn compare(options: &Options, case: WideCase, interface: Interface) -> Result<Comparison> {
    let peer = peer(&case, interface);
    let programs = sides::wide_programs(interface, peer).into_iter();
    let mut sides = programs.map(|it| Side::start(it, case.threads)).collect::<Result<Vec<_>>>()?;
    let best = sides::take_turns(&mut sides, &case, options.turns)?;
    let is_compared = peer.is_some() && !best[1].output.is_empty();
    ensure!(!is_compared || best[0].output == best[1].output, "the sides disagree on {case:?}");
    let floor_seconds = best[0].seconds + best.get(2).map_or(0.0, |start| start.seconds);
    Ok(Comparison {
        input: format!("{} {}", case.size, case.input),
        feature: case.feature,
        hash: case.hash,
        interface,
        beside: peer.unwrap_or("hashes"),
        floor_seconds,
        seastack_seconds: best[1].seconds,
        gap: best[1].seconds / floor_seconds,
    })
}

impl Comparison {
    fn print(&self) {
        let (floor, ours) = (duration(self.floor_seconds), duration(self.seastack_seconds));
        let (through, gap) = (format!("{:?}", self.interface), format!("{:.2}", self.gap));
        let Self { feature, hash, input, beside, .. } = self;
        print_row([feature, hash, input, &through, beside, &floor, &ours, &gap]);
    }
}

fn print_row([feature, hash, input, through, beside, floor, ours, gap]: [&str; 8]) {
    println!(
        "{feature:14} {hash:32} {input:15} {through:10} {beside:7} {floor:>10} {ours:>10} {gap:>6}"
    );
}
