//! Files are replaced whole or not at all, and never at the cost of an input.

use std::fs;

use crate::Shell;

#[test]
fn a_failed_command_leaves_the_folder_as_it_was() {
    let shell = Shell::new();
    shell.ok("commit data --tree t");
    shell.write("p", "an earlier proof");
    // The bad value comes so late that much of the new tree has been written.
    shell.write("late.bin", [vec![0; 4 * 40_000], vec![0xff; 4]].concat());
    fs::hard_link(shell.path("data"), shell.path("link")).unwrap();
    let before = shell.snapshot();
    for (line, complaint) in [
        ("commit --matrix late.bin --width 1 --tree t", "row 40001"),
        ("commit --matrix late.bin --width 1 --tree new", "row 40001"),
        ("commit absent --tree t", "absent"),
        ("commit data --tree absent/t", "cannot write absent/t"),
        ("commit data --tree .", "cannot write ."),
        ("commit data --tree -", "not an output file"),
        ("open data --tree t --index 3 --out p", "beyond the tree"),
        ("commit data --tree data", "is also an input"),
        ("commit data --tree ./link", "is also an input"),
        ("commit - --tree data < data", "is also an input"),
        ("commit --matrix late.bin m.csv --tree m.csv", "is also an input"),
        ("open data --tree t --index 0 --out data", "is also an input"),
        ("open data --tree t --index 0 --out t", "is also an input"),
    ] {
        shell.fails(line, 2, complaint);
        assert!(shell.snapshot() == before, "seastack {line}");
    }
}

#[test]
fn a_commit_replaces_its_tree_and_nothing_else() {
    let shell = Shell::new();
    shell.ok("commit data --tree t");
    let expected = shell.snapshot();
    shell.write("t", [7; 100_000]);
    shell.ok("commit data --tree t");
    assert!(shell.snapshot() == expected);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let shell = Shell::new();
    shell.write("t", "old");
    fs::set_permissions(shell.path("t"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("t", shell.path("link")).unwrap();
    shell.ok("commit data --tree link");
    shell.ok("open data --tree t --index 0");
    assert!(shell.path("link").is_symlink());
    assert_eq!(shell.path("t").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    shell.fails("commit t --tree link", 2, "is also an input");
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let (shell, (reader, writer)) = (Shell::new(), std::io::pipe().unwrap());
    drop(reader);
    let output = shell.command("list").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}
