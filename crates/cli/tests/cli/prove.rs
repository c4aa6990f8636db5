//! `prove` and `check`.

use crate::Shell;

const FILES: &str = "--out p --statement s";

/// The output. The stages go to standard error.
fn prove(shell: &Shell, arguments: &str) -> String {
    let (status, output, errors) = shell.run(&format!("prove {arguments} {FILES}"));
    assert_eq!(status, Some(0), "{errors}");
    for stage in ["key ", "traces ", "proof "] {
        assert!(errors.lines().any(|line| line.starts_with(stage)), "{errors}");
    }
    assert!(!errors.contains("target-cpu"), "{errors}");
    output
}

#[test]
fn a_chain_is_what_the_hash_command_gives() {
    let shell = Shell::new();
    let proved =
        prove(&shell, "hashes --hash miden --count 2 --start 1 2 3 4 --commit-hash plonky2");
    let once = shell.ok("hash --hash miden 1 2 3 4");
    let end = format!("end          {}", shell.ok(&format!("hash --hash miden {once}")));
    let checked = shell.ok("check - --statement s < p");
    assert!(proved.contains(&end) && checked.starts_with("valid\n") && checked.contains(&end));

    let statement = String::from_utf8(shell.read("s")).unwrap();
    shell.write("longer", statement.replace("\"count\":2", "\"count\":3"));
    shell.fails(
        "check p --statement longer",
        1,
        "invalid proof: p: it does not prove this statement",
    );
    shell.fails("check s --statement s", 2, "not a proof from `seastack prove`");
    shell.fails("check p --statement p", 2, "not a valid statement");
}

#[test]
fn the_verifier_asks_for_100_bits_unless_told_otherwise() {
    let shell = Shell::new();
    let figures = prove(&shell, "hashes --count 50 --security 70 --json");
    let figures: serde_json::Value = serde_json::from_str(&figures).unwrap();
    assert_eq!(figures["security_bits"], 70);
    assert_eq!(figures["proof_bytes"], shell.read("p").len());
    let stages = figures["stages"].as_array().unwrap().iter().map(|stage| &stage["name"]);
    assert!(stages.eq(["key", "traces", "proof", "checking"]));
    shell.fails("check p --statement s", 1, "it has 70 bits of security, fewer than 100");
    assert!(shell.ok("check p --statement s --security 70").contains("70 proven bits"));
}

#[test]
fn the_system_is_chosen_for_the_hash_or_named() {
    let shell = Shell::new();
    for (arguments, system) in [
        ("--hash sp1", "whir"),
        ("--hash sp1 --system fri", "fri"),
        ("--hash tip5", "fri"),
        ("--hash tip5 --system whir", "whir"),
    ] {
        let figures = prove(&shell, &format!("hashes --count 20 --json {arguments}"));
        assert_eq!(serde_json::from_str::<serde_json::Value>(&figures).unwrap()["system"], system);
        shell.ok("check p --statement s");
    }
    shell.fails(
        &format!("prove hashes --count 1 --system stir {FILES}"),
        2,
        "choose auto, fri, whir or binary",
    );
}

#[test]
fn membership_is_against_the_root_that_commit_printed() {
    let shell = Shell::new();
    let commitment = shell.json("commit --matrix m.csv --tree t --json");
    prove(&shell, "membership --matrix m.csv --tree t --index 4 1");
    let statement: serde_json::Value = serde_json::from_slice(&shell.read("s")).unwrap();
    assert_eq!(statement["membership"]["commitment"], commitment);
    assert!(
        shell
            .ok("check p --statement s")
            .contains("5 x 3\nrow 1        4 5 6\nrow 4        13 14 15\n")
    );
    shell.write("c", commitment.to_string());
    shell.write("taller", commitment.to_string().replace("\"height\":5", "\"height\":6"));
    shell.ok("check p --statement s --commitment c");
    shell.fails("check p --statement s --commitment taller", 1, "not about that commitment");

    shell.write("other", statement.to_string().replace("0x0000000d", "0x0000000c"));
    shell.fails("check p --statement other", 1, "does not prove this statement");
}

#[test]
fn recursion_alone_proves_a_factorial_and_calls_it_insecure() {
    let shell = Shell::new();
    let output = prove(&shell, "recursion --hash plonky2 --security 10");
    assert!(
        output.contains("5! = 120") && output.contains("INSECURE") && output.contains("path steps")
    );
    shell.fails("check p --statement s", 1, "fewer than 100");
    assert!(shell.ok("check p --statement s --security 1").contains("5! = 120"));
}

#[test]
fn recursion_takes_a_proof_and_its_statement_stays_good() {
    let shell = Shell::new();
    prove(&shell, "hashes --count 9 --commit-hash sp1 --security 20 --log-blowup 3");
    let figures = |line: &str| {
        let (status, output, errors) =
            shell.run(&format!("prove recursion --proof p --statement s --json {line}"));
        assert_eq!(status, Some(0), "{errors}");
        serde_json::from_str::<serde_json::Value>(&output).unwrap()
    };
    let (sized, proved) = (figures("--execute-only"), figures("--out q --security 20"));
    assert!(sized["cost"].as_u64().unwrap() > 0 && sized["tables"] == proved["tables"]);
    assert_eq!(proved["proof_bytes"], shell.read("q").len());
    assert!(shell.ok("check q --statement s --security 20").contains("count        9"));
    shell.fails("prove recursion --proof p --statement s --out s", 2, "is also an input");
    shell.fails("prove recursion --proof p --out q", 2, "--statement");
    shell.fails("prove recursion", 2, "--out");
}

#[test]
fn two_proofs_join_and_a_saved_key_checks_the_join() {
    let (shell, quick) = (Shell::new(), "--security 10 --log-blowup 2");
    let make = |line: &str| {
        let (status, output, errors) = shell.run(&format!("prove {line} {quick}"));
        assert_eq!(status, Some(0), "{errors}");
        output
    };
    make("hashes --hash risc0 --count 9 --commit-hash risc0 --out a --statement a.json");
    make("hashes --hash risc0 --count 20 --commit-hash risc0 --out b --statement b.json");
    let joined = make("join a a.json b b.json --out both --statement both.json");
    assert!(
        joined.contains(
            "claim        2 of 2\nhash         poseidon2-babybear-t24-risc0\ncount        20\n"
        ),
        "{joined}"
    );

    let check = "check both --statement both.json --security 10";
    let (plain, saving) = (shell.ok(check), shell.ok(&format!("{check} --save-key key")));
    assert_eq!(
        saving,
        format!("{plain}key          {}", shell.ok("hash --hash blake3 --file key"))
    );
    assert_eq!(shell.ok(&format!("{check} --key key --max-work 0")), saving);
    shell.ok(&format!("{check} --save-key key"));

    shell.write(
        "false.json",
        String::from_utf8(shell.read("both.json")).unwrap().replace(":20,", ":21,"),
    );
    shell.write("cut", &shell.read("key")[..100]);
    let before = shell.snapshot();
    for (line, status, complaint) in [
        (
            "check both --statement false.json --security 10 --key key",
            1,
            "the key is for another statement",
        ),
        ("check both --statement false.json --security 10 --save-key new", 1, "does not prove"),
        ("check both --statement both.json --key key", 1, "fewer than 100"),
        (
            "check a --statement a.json --security 10 --key key",
            1,
            "the key is for another statement",
        ),
        ("check both --statement a.json", 1, "it proves 2 claims, and the statement has 1"),
        ("check both --statement both.json --key cut", 2, "the key: the file is truncated"),
        ("check both --statement both.json --key a", 2, "not a verifying key"),
        ("check both --statement both.json --save-key a", 2, "--force"),
        ("prove join a a.json b a.json --out new --statement new.json", 1, "the second proof"),
        ("prove join a a.json b b.json --out new --statement b.json", 2, "is also an input"),
    ] {
        shell.fails(line, status, complaint);
    }
    assert!(shell.snapshot() == before);
}

#[test]
fn a_refusal_leaves_every_file_as_it_was() {
    let shell = Shell::new();
    shell.ok("commit --matrix m.csv --tree t");
    shell.ok("commit data --tree of-bytes");
    shell.write("p", "seastack-stark\x01\0\0\0, an older proof");
    let before = shell.snapshot();
    for (arguments, complaint) in [
        (
            &format!("hashes --hash blake3 --count 0x80000000 --system fri {FILES}")[..],
            "GiB of memory",
        ),
        (&format!("hashes --hash sha256 --count 1 --security 128 {FILES}"), "this claim reaches"),
        (&format!("hashes --hash circom --count 1 {FILES}"), "has no circuit"),
        (&format!("hashes --count 1 --start 1 2 {FILES}"), "--start: a digest of"),
        (&format!("hashes --hash blake3 --count 1 --start 0x00 0x00 {FILES}"), "one 0x string"),
        (&format!("hashes --count 1 --security 200 {FILES}"), "cannot be reached"),
        (&format!("membership data --tree of-bytes --index 0 {FILES}"), "is to a file"),
        ("hashes --count 1 --out p --statement ./p", "must be two files"),
        ("hashes --count 1 --out new --statement ./new", "must be two files"),
        ("hashes --count 1 --out p --statement missing/s", "cannot write missing/s"),
        ("membership --matrix m.csv --tree t --index 0 --out p --statement t", "is also an input"),
    ] {
        shell.fails(&format!("prove {arguments}"), 2, complaint);
    }
    assert!(shell.snapshot() == before);
}

#[test]
fn bench_puts_the_costs_inside_and_outside_a_proof_in_one_table() {
    let shell = Shell::new();
    let line =
        "bench --circuit --hash sp1,sha256 --calls 16 --log-leaves 2 --seeds 1 --repeats 2 --json";
    let (status, run, errors) = shell.run(line);
    assert_eq!(status, Some(0), "{errors}");
    shell.write("run", run);
    let report = shell.ok("bench run");
    let table = report.split("Inside a proof").nth(1).unwrap();
    let cells = |name| {
        table.lines().find(|it| it.contains(name)).unwrap().split_whitespace().collect::<Vec<_>>()
    };
    // After the name and the native time: system, columns, lookups, constraints, degree, area, calls.
    assert_eq!(cells("-sp1")[3..10], ["whir", "173", "0", "152", "3", "519", "16"]);
    assert_eq!(cells("sha256")[3..10], ["binary", "22020", "0", "22020", "2", "44040", "16"]);
    shell.fails("bench --circuit --hash rpo", 2, "has no circuit");
}

#[test]
fn hashes_of_bits_go_to_the_binary_system() {
    let shell = Shell::new();
    let figures = |arguments: &str| {
        let (status, output, errors) = shell.run(&format!("prove {arguments} --json {FILES}"));
        assert_eq!(status, Some(0), "{errors}");
        serde_json::from_str::<serde_json::Value>(&output).unwrap()
    };
    // Each proof replaces one of another system.
    for (arguments, system) in
        [("--commit-hash sp1", "fri"), ("", "binary"), ("--system whir", "whir")]
    {
        assert_eq!(
            figures(&format!("hashes --hash blake3 --count 2 {arguments}"))["system"],
            system
        );
        shell.ok("check p --statement s");
    }

    let proved = figures("hashes --hash sha256 --count 1");
    let stages = proved["stages"].as_array().unwrap().iter().map(|stage| &stage["name"]);
    assert!(stages.eq(["inputs", "commit", "zerocheck", "merge", "opening"]));
    assert_eq!(
        (&proved["security_bits"], &proved["proof_bytes"]),
        (&100.into(), &shell.read("p").len().into())
    );
    // SHA-256 of 32 zeros.
    let end = "0x66687aadf862bd776c8fc18b8e9f8e20089714856ee233b3902a591d0d5f2925";
    assert!(shell.ok("check p --statement s").contains(end));
    shell.fails("check p --statement s --security 101", 1, "fewer than 101");
    shell.fails("check p --statement s --save-key k", 2, "has no key");
    shell.fails("prove recursion --proof p --statement s --out q", 2, "no recursion takes it");

    shell.write("text", "ab".repeat(1025));
    shell.write("c", shell.ok("commit text --hash sha256 --tree t --json"));
    assert_eq!(figures("membership text --tree t --index 2")["system"], "binary");
    assert!(
        shell
            .ok("check p --statement s --commitment c")
            .contains("length       2050\nchunk 2      0x6162\n")
    );
    shell.write(
        "other",
        String::from_utf8(shell.read("s")).unwrap().replace("0x6162\"", "0x6163\""),
    );
    shell.fails("check p --statement other", 1, "invalid proof");
}
