use std::io::{self, Read};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use seastack_core::U256;

use super::skipped::MAX_SKIPPED;
use super::{MAX_LINE_BYTES, Options, Table, read};
use crate::field::BabyBear;
use crate::matrix::WORD;
use crate::{ErrorKind, FieldInfo, Result, SkippedLine};

const BABY_BEAR: Options =
    Options { field: FieldInfo::of::<BabyBear>(), max_width: 1 << 20, skip_lines: 0 };

fn le_bytes(values: impl IntoIterator<Item = u32>) -> Vec<u8> {
    values.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// Checks that `file` holds 1 to 6 in two rows, and returns the numbers of the skipped lines.
#[track_caller]
fn assert_one_to_six(file: impl AsRef<[u8]>) -> Vec<u64> {
    let shown = file.as_ref().escape_ascii();
    let table = read(file.as_ref(), &BABY_BEAR).unwrap_or_else(|error| panic!("{shown}: {error}"));
    assert_eq!((table.width, table.height, table.values), (3, 2, le_bytes(1..=6)), "{shown}");
    table.skipped.iter().map(|it| it.line).collect()
}

#[track_caller]
fn assert_error(result: Result<Table>, (line, column): (u64, usize), words: &str) {
    let error = result.expect_err(words);
    let (message, place) = (error.to_string(), format!("line {line}, column {column}: "));
    assert_eq!(error.kind(), ErrorKind::InvalidInput, "{error}");
    assert!(message.strip_prefix(&place).is_some_and(|it| it.contains(words)), "{error}");
}

fn skipped(line: u64, text: &str) -> SkippedLine {
    SkippedLine { line, text: text.to_owned() }
}

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, place: (u64, usize), words: &str) {
    assert_error(read(file.as_ref(), &BABY_BEAR), place, words);
}

/// Gives one byte at a time, with an interruption before each.
struct Trickle<'a>(&'a [u8], bool);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1 = !self.1;
        if self.1 {
            return Err(io::ErrorKind::Interrupted.into());
        }
        self.0.by_ref().take(1).read(buffer)
    }
}

#[test]
fn spellings_of_one_matrix_agree() {
    for file in [
        "1,2,3\n4,5,6",
        "1;2;3\r\n4;5;6\r\n",
        "1\t2\t3\r4\t5\t6\r",
        "  1   2 3 \n4 5    6\t\n",
        "\n \n1,2,3\n\t\n\n4,5,6\n\n",
        "\u{feff}1,2,3\n\u{feff}4,5,6\n",
        "\"1\",\" 2 \", \"3\" \n'4','5','6'\n",
        "\"1\" \"2\" \"3\"\n4 5 6\n",
        "1 ,\u{a0}2\u{202f},\t3\n4,\t5, 6\n",
        "1,2,3,\n4,5,6, \n",
        "1\t2\t3\t\n4\t5\t6\t\n",
        "0x1,0X02,3\n004,005,006\n",
        "1,2,3\r\n4,5,6\r\n\x1a",
    ] {
        assert!(assert_one_to_six(file).is_empty(), "{file:?}");
    }
}

#[test]
fn utf16_is_read_with_a_mark_and_named_without() {
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let text = "Données 🌊\r\n1\t2\t3\r\n4\t5\t6";
        let file = utf16(&format!("\u{feff}{text}"), bytes);
        assert_eq!(assert_one_to_six(&file), [1]);
        assert_refused(&file[..file.len() - 1], (3, 3), "the file is cut short");
        for text in [text, "1\n2\n"] {
            assert_refused(utf16(text, bytes), (1, 1), "UTF-16 without a byte-order mark");
        }
    }
}

#[test]
fn a_title_in_another_encoding_is_skipped() {
    // Windows-1252, Windows-1251 twice, Shift JIS and GBK.
    for title in [
        &b"Donn\xe9es \x80"[..],
        b"\xce\xf2\xf7\xb8\xf2 \xe7\xe0 2024",
        b"\xe8\xec\xff;\xe3\xee\xe4;\xf1\xf3\xec\xec\xe0",
        b"\x83f\x81[\x83^",
        b"\xca\xfd\xbe\xdd\xb1\xed",
    ] {
        for rows in ["1;2;3\n4;5;6", "1 2 3\n4 5 6"] {
            assert_eq!(assert_one_to_six([title, b"\n", rows.as_bytes()].concat()), [1]);
        }
        assert_eq!(
            read(&[title, b"\n7\n"].concat()[..], &BABY_BEAR).unwrap().values,
            le_bytes([7])
        );
    }
}

#[test]
fn a_value_in_another_encoding_is_never_a_title() {
    // A no-break space, a currency symbol and a dash in Windows-1252.
    for cell in [&b"\xa01"[..], b"\xa0\xa01", b"\x805", b"\x97"] {
        assert_refused([cell, b"\n2\n"].concat(), (1, 1), "must be saved as UTF-8");
        assert_refused([b"2\n", cell].concat(), (2, 1), "must be saved as UTF-8");
    }
}

#[test]
fn headings_are_skipped_and_listed() {
    for heading in [
        "Trace export 2024",
        "Trace export 2024,,",
        "Report, March 2024",
        "\"Report, March 5, 2024\"",
        "Exported on 2024-03-01 12:00",
        "Table 1",
        "=== Trace export ===",
        "--- --- ---",
        "a,b,c",
        "c0,c1,c2",
        "col 1;col 2;col 3",
        "x[0] x[1] x[2]",
        "id\tface\t\"say \"\"hi\"\"\"",
        "# 7,8,9",
        "#a,b,c",
        ",,",
    ] {
        for rows in ["1,2,3\n4,5,6", "1;2;3\n4;5;6", "1\t2\t3\n4\t5\t6", "1 2 3\n4 5 6"] {
            assert_eq!(assert_one_to_six(format!("{heading}\n\n{rows}")), [1], "{heading}");
        }
    }
}

#[test]
fn comments_and_empty_rows_are_listed_anywhere() {
    assert_eq!(assert_one_to_six("sep=;\n1;2;3\n;;\n# note\n4;5;6\n\"\";\"\"\n"), [1, 3, 4, 6]);
    assert_eq!(assert_one_to_six("1\t2\t3\n\t\t\n4\t5\t6\n"), [2]);
}

/// Checks that a file is refused at this place, with no advice that would lose its first row.
#[track_caller]
fn assert_refused_as_data(file: impl AsRef<str>, place: (u64, usize)) {
    let file = file.as_ref();
    let result = read(file.as_bytes(), &BABY_BEAR);
    assert!(!format!("{result:?}").contains("--skip-lines"), "{file:?}: {result:?}");
    assert!(result.is_err(), "{file:?}");
    assert_error(result, place, "");
}

#[test]
fn a_damaged_first_row_is_never_a_heading() {
    let cells = "-1 −1 +1 1.5 .5 1.2E+18 NaN -inf N/A <NA> null TRUE 0xZZ 0x 12a4 deadbeef ff \
                 a1234567 $5 (5) [5] １ - ? #N/A #REF! #### =A1 Fr(5) \
                 l01 I01 O7 lO1 Oxff oxFF О12 Oxd8da6bf26964af9d xd8da6bf26964af9d7e";
    for cell in cells.split(' ') {
        assert_refused_as_data(format!("{cell}\n1\n"), (1, 1));
        for separator in [",", ";", "\t", " "] {
            assert_refused_as_data(format!("{cell}{separator}{cell}\n1{separator}2\n"), (1, 1));
        }
    }
}

#[test]
fn a_typo_at_the_top_of_one_column_is_refused() {
    let address = "d8da6bf26964af9d7eed9e03e53415d37aa96045";
    let long = [format!("Ox{address}"), format!("O x{address}"), format!("alice 0x{address}")];
    let short = ["l01", "q101", "xff", "l 01", "\"l01\"", "l01,", "abz12345"];
    for line in long.iter().map(String::as_str).chain(short) {
        assert_refused(format!("{line}\n102\n"), (1, 1), "a value with a typo");
        assert_refused_as_data(format!("members\n\n{line}\n102\n"), (3, 1));
    }
    for name in ["leaf", "c0", "x", "I", "lo", "sha256", "bytes32", "Members 2024", "List no. 1"] {
        let table = read(format!("{name}\n102\n").as_bytes(), &BABY_BEAR).expect(name);
        assert_eq!(table.values, le_bytes([102]));
    }
    for header in ["l0,r0,o0", "x10,x11,x12", "FY2024"] {
        assert_eq!(assert_one_to_six(format!("{header}\n1,2,3\n4,5,6")), [1]);
    }
}

#[test]
fn a_first_value_with_a_remark_or_missing_is_refused() {
    assert_refused_as_data("about 101\n102\n", (1, 1));
    assert_refused_as_data("leaf\nabout 2024\n102\n", (2, 1));
    assert_refused_as_data("leaf\nAlice Smith 101\n102\n", (2, 1));
    assert_refused("leaf\n\"\"\n102\n", (2, 1), "the cell is empty");
    assert_refused("c0\tc1\n1\t\n2\t\n", (2, 2), "line 1 names its column");
    for titles in ["Table 1\n\"\"\nleaf", "Members\n\nExported in 2024"] {
        let table = read(format!("{titles}\n102\n").as_bytes(), &BABY_BEAR).expect(titles);
        assert_eq!(table.values, le_bytes([102]));
    }
}

#[test]
fn a_first_row_that_is_partly_numbers_is_refused() {
    assert_refused_as_data("title\n1,2,x\n4,5,6\n", (2, 3));
    assert_refused_as_data("x 2 3\n4 5 6\n", (1, 1));
    assert_refused_as_data("oops,2\n4,5\n", (1, 1));
    assert_refused_as_data("1,-2,3\n4,5\n", (1, 2));
    assert_refused_as_data("oops 2\n4 5\n", (1, 2));
    assert_refused("x y 3\n4 5 6\n", (1, 3), "mixes text with values");
    assert_refused("oops 2\n4 5\n", (1, 2), "mixes text with values");
    assert_refused("x;y,2\n4,5\n", (1, 2), "mixes text with values");
}

#[test]
fn skipping_is_advised_for_a_line_that_is_plainly_text() {
    for (line, column) in
        [("x,y,3", 1), ("2024 report", 2), ("Report,2024", 1), ("2024 annual report", 2)]
    {
        let file = format!("title\n{line}\n\n1,2,3\n4,5,6\n");
        assert_refused(&file, (2, column), "--skip-lines 2");
        let table = read(file.as_bytes(), &Options { skip_lines: 2, ..BABY_BEAR }).unwrap();
        assert_eq!(table.values, le_bytes(1..=6));
    }
}

#[test]
fn a_header_with_fewer_cells_than_the_rows_is_refused() {
    for (file, place) in [
        ("amount\n1,234\n5,678\n", (1, 2)),
        ("Total amount paid\n------\n1,234,567\n12,345,678\n", (1, 2)),
        ("amount,\n1,234,\n5,678,\n", (1, 2)),
        ("amount\n1 234\n5 678\n", (1, 2)),
        ("Total amount paid\n1 234\n5 678\n", (1, 2)),
        ("Report\nid, amount paid\n7,1,234\n9,5,678\n", (2, 3)),
        ("price\n1,5\n2,75\n", (1, 2)),
        ("item no,unit price\n7,1,5\n9,2,75\n", (1, 3)),
        ("a;b\n7;8;9\n", (1, 3)),
    ] {
        assert_refused(file, place, "thousands separators");
    }
    for file in [
        "a,b\n1,234\n5,678\n",
        "amount\n1;234\n5;678\n",
        "# amount\n1,234\n5,678\n",
        "Trace export,\n1,234\n5,678\n",
        "Trace export\n1,234\n5000,678\n",
        "Trace export\n1, 234\n5, 678\n",
    ] {
        assert_eq!(read(file.as_bytes(), &BABY_BEAR).expect(file).width, 2);
    }
    assert_eq!(assert_one_to_six("Results\n1,2,3\n4,5,6"), [1]);
}

#[test]
fn a_first_row_that_could_be_the_header_of_pandas_is_pointed_out() {
    let warning = |file: &str, skip_lines| {
        read(file.as_bytes(), &Options { skip_lines, ..BABY_BEAR }).expect(file).warning
    };
    for (file, line) in [
        ("0,1,2\n7,8,9\n", 1),
        ("0\n101\n102\n", 1),
        ("0\t1\n2\t3\n9\t9\n", 1),
        ("Trace export\n\n\"0\";\"1\";\"2\"\n7;8;9\n", 3),
    ] {
        let warning = warning(file, 0).expect(file);
        assert!(warning.ends_with(&format!("--skip-lines {line}")), "{warning}");
    }
    for file in ["0,1,2\n3,4,5\n", "0\n1\n2\n", "0,1,2\n", "a,b\n0,1\n7,8\n", "0x0,0x1\n7,8\n"] {
        assert_eq!(warning(file, 0), None, "{file:?}");
    }
    assert_eq!(warning("0,1\n0,1\n7,8\n", 1), None);
}

#[test]
fn row_numbers_are_not_taken_for_data() {
    for header in [",a,b", ",0,1", "\"\",\"a\",\"b\"", "Unnamed: 0,a,b", "a,b"] {
        assert_refused(format!("{header}\n0,5,6\n1,7,8\n"), (1, 1), "index=False");
    }
    assert_refused("\"a\" \"b\"\n\"1\" 5 6\n\"2\" 7 8\n", (1, 1), "index=False");
    assert_eq!(read(&b"Report, March 2024\n0,5,6\n1,7,8\n"[..], &BABY_BEAR).unwrap().height, 2);
    assert_refused(",5,6\n1,7,8\n", (1, 1), "empty");
}

#[test]
fn bad_cells_are_placed_and_explained() {
    for (cell, words) in [
        ("2013265921", "not below the babybear modulus 2013265921"),
        ("4294967297", "not below"),
        ("18446744073709551617", "not below"),
        (&"9".repeat(100), "not below"),
        ("-1", "negative"),
        ("1.2E+18", "scientific"),
        ("1,2E+18", "scientific"),
        ("1,5", "decimal mark"),
        ("\"1,234\"", "thousands"),
        ("1\u{a0}234", "thousands"),
        ("ff", "0x before hex"),
        ("", "empty"),
        ("\"5", "not closed"),
        ("\"5\"5", "not a whole number"),
        ("5\x1b[2J", "control character \\u{1b}"),
    ] {
        assert_refused(format!("1;2;3\r\n\r\n4;{cell};6\r\n"), (3, 2), words);
    }
}

#[test]
fn marks_within_numbers_are_not_separators() {
    assert_refused("1,5;2,5\n", (1, 1), "decimal mark");
    assert_refused("1,234\t5,678\n", (1, 1), "thousands");
    assert_refused("1,234,056\n", (1, 3), "thousands");
    assert_refused("12 000\n", (1, 2), "thousands");
    assert_refused("sep=;\n1,5\n", (2, 1), "decimal mark");
}

#[test]
fn rows_must_match_the_first() {
    assert_refused("1,2\n3,4,5\n", (2, 3), "3 values, but line 1 has 2");
    assert_refused("1,2,3\n4,5", (2, 3), "truncated");
    assert_refused("1,2,3\n4,5,", (2, 3), "empty");
    assert_refused("1,2,\n4,5,6\n", (1, 3), "empty");
    assert_refused("a,b,c\n1,2,\n4,5,\n", (2, 3), "line 1 names its column");
    assert_refused("1,2\n3,4,\n", (2, 3), "ends in an empty cell");
    assert_refused("1,2,\n3,4", (2, 3), "does not end in a separator");
    assert_refused("1\t\t3\n", (1, 2), "empty");
    assert_refused("1\n\"\"\n", (2, 1), "empty");
    assert_refused("1,2\n3;4\n", (2, 1), "semicolons, but line 1 by commas");
    assert_refused("1,2\nEnd of report\n", (2, 1), "text below");
    assert_refused("1,2\n#N/A,4\n", (2, 1), "#N/A");
}

#[test]
fn what_is_not_a_matrix_is_refused() {
    assert_refused("", (1, 1), "empty");
    assert_refused("a,b\n\n", (2, 1), "no rows");
    assert_refused("\"a,b\n1,2\n", (1, 1), "not closed");
    assert_refused(b"PK\x03\x04\n1,2\n", (1, 1), "control character");
    assert_refused("1,2\n\0\0\0\0", (2, 1), "NUL");
    assert_refused("1,2\n# cut\0\0", (2, 2), "NUL");
    assert_refused("1,2\n\x1a\n3,4\n", (2, 1), "control character");
    assert_refused("# note\u{2028}1\n2\n", (1, 2), "control character");
}

#[test]
fn requested_lines_are_skipped_whatever_they_hold() {
    let options = Options { skip_lines: 3, ..BABY_BEAR };
    let table = read(&b"0,1\n\n\"\0\x1b\nx,y\n5,6\n"[..], &options).unwrap();
    assert_eq!(table.skipped, [skipped(1, "0,1"), skipped(3, "\"\\0\\u{1b}"), skipped(4, "x,y")]);
    assert_eq!(table.values, le_bytes([5, 6]));
    assert_error(read(&b"1\n2\n"[..], &options), (2, 1), "after --skip-lines 3");
}

#[test]
fn values_take_the_size_of_the_field() {
    for (element_bytes, digits) in [(8, 16), (32, 64)] {
        let modulus: U256 = format!("0x{}", "f".repeat(digits)).parse().unwrap();
        let mut options = BABY_BEAR;
        (options.field.modulus, options.field.element_bytes) = (modulus, element_bytes);
        let file = format!("0x{}E", "f".repeat(digits - 1));
        let mut expected = vec![0xff; element_bytes];
        expected[0] = 0xfe;
        assert_eq!(read(file.as_bytes(), &options).unwrap().values, expected);
        assert_error(read(modulus.to_string().as_bytes(), &options), (1, 1), "not below");
    }
}

#[test]
fn decimals_of_every_length_are_read_digit_for_digit() {
    for digits in ["98765432109876543210", "99999999999999999999"] {
        for length in 1..=digits.len() {
            for (place, c) in (0..length).flat_map(|at| ('\0'..='ÿ').map(move |c| (at, c))) {
                let cell = format!("{}{c}{}", &digits[..place], &digits[place + 1..length]);
                assert_eq!(super::value::parse(&cell, &WORD), cell.parse().ok(), "{cell:?}");
            }
        }
    }
}

#[test]
fn width_and_line_length_are_bounded() {
    let narrow = Options { max_width: 2, ..BABY_BEAR };
    assert_eq!(read(&b"1,2,\n"[..], &narrow).unwrap().width, 2);
    assert_error(read(&b"1,2,3\n"[..], &narrow), (1, 3), "at most 2");
    assert_error(read(io::repeat(0), &BABY_BEAR), (1, 1), &format!("{} MiB", MAX_LINE_BYTES >> 20));
}

#[test]
fn the_list_of_skipped_lines_is_bounded() {
    let file = "title\n".repeat(MAX_SKIPPED) + "1\n";
    assert_eq!(read(file.as_bytes(), &BABY_BEAR).unwrap().skipped.len(), MAX_SKIPPED);
    assert_refused(file + "# more\n", (MAX_SKIPPED as u64 + 2, 1), "more than");

    let options = Options { skip_lines: 20_000, ..BABY_BEAR };
    let table = read("1\n".repeat(20_001).as_bytes(), &options).unwrap();
    assert_eq!(table.skipped[MAX_SKIPPED..], [skipped(10_001, "(and every line up to 20000)")]);

    let table = read(("x".repeat(1000) + "\n1").as_bytes(), &BABY_BEAR).unwrap();
    assert_eq!(table.skipped, [skipped(1, &("x".repeat(80) + "..."))]);
}

#[test]
fn short_reads_change_nothing() {
    let text = "1,2\r\n".repeat(2000) + "3,x\r\n";
    for file in [utf16(&format!("\u{feff}{text}"), u16::to_be_bytes), text.into_bytes()] {
        assert_error(read(Trickle(&file, false), &BABY_BEAR), (2001, 2), "`x`");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn written_matrices_are_read_back(
        rows in (1..6usize).prop_flat_map(|width| vec(vec(0..2013265921u32, width), 1..6)),
        separator in select(&[",", ", ", ";", "\t", " ", "   "][..]),
        end in select(&["\n", "\r\n", "\r", "\n\n"][..]),
        (hex, quoted, wide) in any::<(bool, bool, bool)>(),
    ) {
        let quote = if quoted { "\"" } else { "" };
        let digits = |value: &u32| if hex { format!("{value:#X}") } else { value.to_string() };
        let cell = |value: &u32| format!("{quote}{}{quote}", digits(value));
        let line = |row: &Vec<u32>| row.iter().map(cell).collect::<Vec<_>>().join(separator) + end;
        let text: String = rows.iter().map(line).collect();
        let file = if wide { utf16(&format!("\u{feff}{text}"), u16::to_le_bytes) } else { text.into_bytes() };

        let (width, height, values) = (rows[0].len(), rows.len(), le_bytes(rows.concat()));
        let expected = Table { width, height, values, skipped: vec![], warning: None };
        prop_assert_eq!(read(&file[..], &BABY_BEAR)?, expected);
    }

    /// Whatever is accepted holds exactly the runs of digits on the lines it does not list.
    #[test]
    fn no_digits_are_lost_or_invented(
        text in "([1-9]{1,2}[,; \t]?|[\r\n]|[,;\t \u{a0}\"'#é.=-]){0,10}",
    ) {
        if let Ok(table) = read(text.as_bytes(), &BABY_BEAR) {
            let text = text.replace("\r\n", "\n");
            let is_row = |number| table.skipped.iter().all(|it| it.line != number);
            let rows = text.split(['\r', '\n']).zip(1..).filter(|&(_, number)| is_row(number));
            let runs = rows.flat_map(|(row, _)| row.split(|c: char| !c.is_ascii_digit()));
            prop_assert_eq!(&table.values, &le_bytes(runs.filter_map(|run| run.parse().ok())));
            prop_assert_eq!(table.values.len(), 4 * table.width * table.height);
        }
    }
}

/// Lines that end in a lone CR are never read as a block.
#[test]
fn blocks_of_lines_read_as_single_lines_do() {
    let shown = |text: &str| read(text.as_bytes(), &BABY_BEAR).map_err(|error| error.to_string());
    let rows =
        |count| (0..count).map(|it: u32| format!("{it},{}\n", it * 50_021)).collect::<String>();
    let odd_lines =
        ["0,2013265920", "1,2013265921", "", "# note", "1,0x2", "1,024", "1", "1,2,", "1,2\r3,4"];
    for (before, after) in [(rows(2), rows(3)), (rows(20_000), rows(2_000))] {
        for (header, odd) in
            ["", "a,b\n", "a\n"].iter().flat_map(|it| odd_lines.map(|odd| (it, odd)))
        {
            let text = format!("{header}{before}{odd}\n{after}7,8");
            let by_line = shown(&text.replace('\n', "\r"));
            assert!(shown(&text) == by_line, "{header:?} {odd:?}");
            assert!(shown(&text.replace('\n', "\r\n")) == by_line, "{header:?} {odd:?}");
        }
    }
}
