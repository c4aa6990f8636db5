//! `commit`, `open` and `verify`.

use std::io::Write;
use std::process::Stdio;

use seastack_reference::{BigUint, model};
use serde_json::json;

use crate::{CSV, Shell};

/// Commits to `m.csv` and opens two rows, into the files `t`, `c` and `p`.
fn with_proof() -> Shell {
    let shell = Shell::new();
    shell.write("c", shell.ok("commit --matrix m.csv --tree t --json"));
    shell.write("p", shell.ok("open --matrix m.csv --tree t --index 4 1"));
    shell
}

fn words(values: std::ops::RangeInclusive<u32>) -> Vec<u8> {
    values.flat_map(u32::to_le_bytes).collect()
}

#[test]
fn a_file_has_the_root_of_the_reference() {
    let shell = Shell::new();
    let root =
        format!("0x{}", hex::encode(model("blake3").unwrap().commit_file(&shell.read("data"))));
    let found = shell.json("commit data --hash blake3 --json");
    assert_eq!(
        [&found["hash"], &found["root"], &found["length"]],
        [&json!("blake3"), &json!(root), &json!(3000)]
    );
    assert!(shell.ok("commit data --hash blake3").contains(&root));
}

#[test]
fn a_pipe_has_the_root_of_the_file() {
    let (shell, data) = (Shell::new(), vec![7; 300_000]);
    shell.write("data", &data);
    let mut child =
        shell.command("commit -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&data).unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, shell.ok("commit data").as_bytes());
}

#[test]
fn a_matrix_has_the_root_of_the_reference_in_every_format() {
    let shell = Shell::new();
    let rows = (0..5u32).map(|row| (1..=3).map(|column| BigUint::from(3 * row + column)).collect());
    let root =
        model("poseidon2-koalabear-t16-plonky3").unwrap().tree(&[rows.collect()]).cap(0).remove(0);
    let root = root.as_chunks().0.iter().map(|&word| format!("{:#010x}", u32::from_le_bytes(word)));
    let expected = [root.collect(), json!([{"height": 5, "width": 3}])];

    let header = b"{'descr': '<u4', 'fortran_order': False, 'shape': (5, 3), }\n";
    shell.write(
        "m.npy",
        [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header, &words(1..=15)].concat(),
    );
    shell.write("m.bin", words(1..=15));
    shell.write("m.tsv", format!("\u{feff}{}", CSV.replace(',', "\t").replace('\n', "\r\n")));
    for source in ["m.csv", "m.tsv", "m.npy", "m.bin --width 3", "- < m.csv"] {
        let found = shell.json(&format!("commit --json --matrix {source}"));
        assert_eq!([&found["root"], &found["matrices"]], expected.each_ref(), "{source}");
    }
}

#[test]
fn skipped_lines_go_to_standard_error() {
    let shell = Shell::new();
    shell.write("titled.csv", format!("a,b,c\n\n{CSV}"));
    shell.write("numbered.csv", format!("0,1,2\n{CSV}"));
    for (source, report) in [
        ("titled.csv", "titled.csv: skipped line 1: a,b,c\n"),
        ("- < titled.csv", "standard input: skipped line 1: a,b,c\n"),
        ("numbered.csv --skip-lines 1", "numbered.csv: skipped line 1: 0,1,2\n"),
    ] {
        let expected = (Some(0), shell.ok("commit --matrix m.csv"), report.to_owned());
        assert_eq!(shell.run(&format!("commit --matrix {source}")), expected);
    }
}

#[test]
fn what_is_opened_verifies() {
    let shell = Shell::new();
    shell.write("a.bin", words(1..=6));
    shell.write("b.bin", words(1..=20));
    shell.write("empty", "");
    for (data, options, indices, verdict) in [
        ("data", "", "2 0", "valid: chunks 0, 2\n"),
        ("empty", "--hash blake3", "0", "valid: chunk 0\n"),
        ("--matrix m.csv", "--hash circom", "0x4", "valid: row 4\n"),
        ("--matrix m.csv", "--hash poseidon-bn254-t5-rf8-rp60", "1", "valid: row 1\n"),
        ("data", "--hash tip5", "1", "valid: chunk 1\n"),
        ("--matrix a.bin m.csv", "--width 2 --cap-height 1", "3,1 3", "valid: rows 1, 3\n"),
        ("--matrix a.bin m.csv b.bin", "--width 3,4", "4", "valid: row 4\n"),
    ] {
        shell.write("c", shell.ok(&format!("commit {data} {options} --tree t --json")));
        let open = format!("open {data} --tree t --index {indices}");
        assert_eq!(shell.ok(&format!("{open} --out p")), "");
        assert_eq!(shell.ok(&open).as_bytes(), shell.read("p"));
        assert_eq!(shell.ok("verify p --commitment c"), verdict);
    }
}

#[test]
fn verify_takes_its_documents_from_anywhere() {
    let shell = with_proof();
    let commitment = String::from_utf8(shell.read("c")).unwrap();
    let utf16 = format!("\u{feff}{commitment}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>();
    shell.write("c16", utf16);
    for line in [
        "- --commitment c < p",
        "p --commitment - < c",
        "p --commitment c16",
        &format!("p --commitment {commitment}"),
    ] {
        assert_eq!(shell.ok(&format!("verify {line}")), "valid: rows 1, 4\n");
    }
}

#[test]
fn a_proof_that_does_not_verify_exits_with_1() {
    let shell = with_proof();
    let proof = String::from_utf8(shell.read("p")).unwrap();
    for (honest, forged, complaint) in [
        ("0x00000005", "0x00000006", "do not lead to the commitment"),
        ("0x00000005", "0x7f000006", "is not below"),
        ("0x00000005", "five", "is not an element"),
        ("\"index\":4", "\"index\":5", "beyond the tree"),
        ("koalabear-t16", "koalabear-t24", "but the commitment for"),
    ] {
        shell.write("forged", proof.replace(honest, forged));
        shell.fails("verify forged --commitment c", 1, complaint);
    }
    shell.write("data", [0; 5000]);
    shell.write("other", shell.ok("commit data --json"));
    shell.fails("verify p --commitment other", 1, "invalid proof: the proof opens rows");
}

#[test]
fn bad_input_exits_with_2() {
    let shell = with_proof();
    shell.ok("commit data --hash blake3 --tree data.tree");
    shell.write("ragged.csv", "1,2\n3\n");
    shell.write("large.csv", "1,2\n3,2130706433\n");
    shell.write("changed.csv", CSV.replace("14", "41"));
    shell.write("narrow.csv", "1\n2\n3\n4\n5\n");
    shell.write("m.bin", words(1..=15));
    shell.write("cut", &shell.read("t")[..100]);
    for (line, complaint) in [
        ("commit absent", "absent"),
        ("commit .", "is a folder"),
        ("commit --matrix absent.npy", "absent.npy"),
        ("commit --matrix ragged.csv", "ragged.csv, line 2, column 2"),
        ("commit --matrix - < large.csv", "standard input, line 2, column 2"),
        ("commit --matrix - - < m.csv", "standard input can be read only once"),
        ("commit --matrix m.bin", "give --width"),
        ("commit --matrix m.bin --width 4", "m.bin: row 4, column 4"),
        ("commit --matrix m.bin --width 3,5", "--width has 2 values"),
        ("commit --matrix m.bin m.csv --width 5 --cap-height 3", "would not bind it"),
        ("commit --matrix m.csv --hash blake3", "blake3-koalabear"),
        ("open --matrix m.csv --tree t --index 5", "whose leaves are 0 to 4"),
        ("open --matrix m.csv --tree t --index -1", "negative"),
        ("open --matrix m.csv --tree t --index 0 --hash circom", "t was made with poseidon2"),
        ("open --matrix m.csv --tree absent --index 0", "absent"),
        ("open --matrix m.csv --tree cut --index 0", "cut: the tree file is damaged"),
        ("open --matrix m.csv --tree c --index 0", "not a Seastack tree file"),
        ("open --matrix changed.csv --tree t --index 4", "the row at index 4 has changed"),
        (
            "open --matrix narrow.csv --tree t --index 4",
            "made from matrices of 5 x 3, but these are 5 x 1",
        ),
        ("open --matrix m.csv --tree data.tree --index 0", "leave out --matrix"),
        ("open m.csv --tree t --index 0", "give them with --matrix"),
        ("open m.csv --tree data.tree --index 0", "made from 3000 bytes"),
        ("open - --tree data.tree --index 0 < data", "cannot take standard input"),
        ("verify absent --commitment c", "absent"),
        ("verify m.csv --commitment c", "expected a JSON object"),
        ("verify c --commitment p", "its format is \"seastack-proof\""),
        ("verify - --commitment - < c", "standard input can be read only once"),
    ] {
        shell.fails(line, 2, complaint);
    }
}

#[test]
fn a_compact_opening_is_chosen_by_its_index() {
    let shell = Shell::new();
    shell.write("c", shell.ok("commit data --hash blake3 --tree t --json"));
    shell.write("p", shell.ok("open data --tree t --index 0 2"));
    shell.ok("compact --commitment c --out c.bin");
    shell.ok("compact p --commitment c --index 2 --out p.bin");
    let (commitment, opening) = (shell.read("c.bin"), shell.read("p.bin"));
    assert!(commitment.starts_with(b"sscm\x01") && opening.starts_with(b"ssop\x01\x02\0\0\0"));
    assert_eq!(opening[9..][..952], shell.read("data")[2048..]);

    shell.fails("compact p --commitment c --out x", 2, "choose one with --index");
    shell.fails("compact p --commitment c --index 1 --out x", 2, "does not open that index");
    shell.fails("compact --commitment c --out c", 2, "also an input");
    shell.write("other", shell.ok("commit m.csv --hash blake3 --json"));
    shell.fails("compact p --commitment other --index 0 --out x", 1, "invalid proof");
    shell.write("other", shell.ok("commit data --hash sha256 --json"));
    shell.fails("compact --commitment other --out x", 2, "not sha256");
}
