//! Marks inputs as undefined, so that Valgrind's Memcheck reports each branch and each address that
//! depends on them. `.ci/constant-time` runs it.
//!
//! It speaks for this compiler and this target only, and does not see an instruction whose own time
//! varies, such as a division.

mod cases;
mod valgrind;
mod watch;

use std::process::ExitCode;

use seastack_core::Backend;

use crate::watch::Watch;

fn main() -> ExitCode {
    match check() {
        Ok(()) => ExitCode::SUCCESS,
        Err(complaint) => {
            eprintln!("error: {complaint}");
            ExitCode::FAILURE
        }
    }
}

fn check() -> Result<(), String> {
    let expects_leaks = match std::env::args().nth(1).as_deref() {
        None => false,
        Some("--known-leaks") => true,
        Some(_) => return Err("the only option is --known-leaks".into()),
    };
    if !valgrind::is_running() {
        return Err("this needs Valgrind on x86-64: run .ci/constant-time".into());
    }
    let backends: Vec<_> = Backend::available().map(Backend::name).collect();
    if cfg!(target_arch = "x86_64") && !backends.contains(&"avx2") {
        return Err("AVX2 was not selected, so its kernels would go unchecked".into());
    }
    let mut watch = Watch { expects_leaks, cases: 0, failures: 0 };
    if expects_leaks {
        cases::known_leaks(&mut watch)
    } else {
        cases::constant_time(&mut watch)
    }
    let Watch { cases, failures, .. } = watch;
    if failures > 0 {
        return Err(format!("{failures} of {cases} cases failed"));
    }
    let verdict = if expects_leaks { "known leaks were caught" } else { "cases are constant-time" };
    println!("all {cases} {verdict} on {}", backends.join(" and "));
    Ok(())
}
