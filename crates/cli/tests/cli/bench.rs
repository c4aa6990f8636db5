//! `bench`, at tiny sizes. Nothing here depends on timing.

use crate::Shell;

const QUICK: &str = "bench --seeds 1 --repeats 2";

#[test]
fn the_usual_hashes_end_with_advice_for_each_field() {
    let output = Shell::new().ok(&format!("{QUICK} --log-leaves 2 --threads 1"));
    let (_, advice) = output.split_once("Which hash should I use on this machine?").unwrap();
    for field in ["koalabear", "babybear", "mersenne31", "goldilocks", "bn254"] {
        assert!(advice.contains(&format!("\n{field}, by 2^2 leaves")), "{output}");
    }
}

#[test]
fn a_saved_run_gives_the_same_page_and_does_not_differ_from_itself() {
    let shell = Shell::new();
    let line = format!("{QUICK} --hash sp1,blake3 --log-leaves 3 --json --html first.html");
    shell.write("run.json", shell.ok(&line));
    shell.ok("bench - --html second.html < run.json");
    assert_eq!(shell.read("first.html"), shell.read("second.html"));
    let comparison = shell.ok("bench --compare run.json run.json");
    assert_eq!(comparison.matches("No difference found.").count(), 2);

    shell.write("cut.json", &shell.read("run.json")[..300]);
    let before = shell.snapshot();
    let complaint = "cut.json: not a valid benchmark run: the file is truncated";
    shell.fails("bench run.json cut.json --html first.html", 2, complaint);
    shell.fails("bench run.json --html run.json", 2, "is also an input");
    assert_eq!(shell.snapshot(), before);
}

#[test]
fn back_ends_are_compared_for_each_hash() {
    let line =
        format!("{QUICK} --compare --phases --hash sp1,gnark --backend portable,auto --json");
    let pairs = &Shell::new().json(&line)["comparison"]["pairs"];
    assert_eq!(pairs[1]["a"], "poseidon2-bn254-t2-gnark on portable");
    assert_eq!(pairs[1]["tests"].as_array().unwrap().len(), 5);
}

#[test]
fn wide_leaves_are_hashed_three_ways() {
    let output = Shell::new().ok(&format!("{QUICK} --leaves"));
    let rows = output.lines().skip_while(|line| *line != "rows of 48 elements").skip(1).take(6);
    let facts = |row: &str| {
        (row.contains("(weak)"), row.split_whitespace().nth_back(2).unwrap().to_owned())
    };
    let expected = [(false, 5), (true, 4), (false, 3), (false, 6), (true, 4), (false, 3)];
    assert_eq!(
        rows.map(facts).collect::<Vec<_>>(),
        expected.map(|(weak, count)| (weak, count.to_string()))
    );
}

#[test]
fn bad_requests_are_refused() {
    let shell = Shell::new();
    for (line, complaint) in [
        ("--backend portable,cuda", "the cuda back end is not available here"),
        ("--hash cirkom", "the nearest are circom"),
        ("--compare", "needs two hashes, two back ends or two saved runs"),
        ("--phases --hash tip5", "has no phases"),
        ("--leaves --hash sp1", "cannot be used with"),
        ("--seeds 1 --repeats 1", "must be 2 to 10000, not 1"),
        ("--log-leaves 64", "up to 2^26 leaves"),
        ("--log-leaves 26", "the limit of 4 GiB"),
        ("--row-bytes 0", "a positive multiple of 4"),
        ("--hash circom --row-bytes 48", "a positive multiple of 32"),
        ("--compare --least-difference nan", "0 to 1000"),
        ("--html nowhere/page.html", "cannot write"),
        ("data --hash sp1", "cannot be used with"),
        ("m.csv", "m.csv: not a valid benchmark run"),
    ] {
        shell.fails(&format!("bench {line}"), 2, complaint);
    }
}
