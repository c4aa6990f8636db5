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

#[cfg(unix)]
#[test]
fn an_interrupted_command_leaves_the_folder_as_it_was() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    let shell = Shell::new();
    shell.ok("commit data --tree t");
    let before = shell.snapshot();
    for signal in [2, 15] {
        let mut child = shell.command("commit - --tree t").stdin(Stdio::piped()).spawn().unwrap();
        let _endless_input = child.stdin.take();
        while shell.snapshot() == before {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::yield_now();
        }
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert!(shell.snapshot() == before);
    }
}

/// A limit on the size of files stands in for the disk's.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_folder_as_it_was() {
    let shell = Shell::new();
    shell.write("leaves", "1\n2\n");
    shell.write("output", "");
    shell.ok("commit data --tree t");
    shell.ok("tree root --kind lean-imt leaves --tree group");
    let before = shell.snapshot();
    for (line, file) in [
        ("list > output", "standard output"),
        ("commit data --tree t", "tree"),
        ("open data --tree t --index 0 --out p", "write p"),
        ("tree insert --tree group 3", "group"),
        ("prove hashes --hash sp1 --count 1 --security 8 --out p --statement s", "write p"),
        ("xmss keygen --slots 1 --out secret --public-key public", "secret"),
    ] {
        let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {line}");
        let mut command = std::process::Command::new("sh");
        command.current_dir(shell.path(".")).args(["-c", &script, env!("CARGO_BIN_EXE_seastack")]);
        let output = command.output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(errors.contains(file) && errors.contains("File too large"), "{line}: {errors}");
        assert!(output.status.code() == Some(2) && shell.snapshot() == before, "{line}");
    }
}
