//! What a run was measured on.

use std::{env, fmt, fs};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(expecting = "a JSON object")]
pub(crate) struct Machine {
    pub cpu: String,
    pub threads: usize,
    pub seastack: String,
    pub debug_build: bool,
}

impl Machine {
    pub fn current() -> Self {
        Self {
            cpu: cpu_name().unwrap_or_else(|| env::consts::ARCH.to_owned()),
            threads: rayon::current_num_threads(),
            seastack: env!("CARGO_PKG_VERSION").to_owned(),
            debug_build: cfg!(debug_assertions),
        }
    }
}

fn cpu_name() -> Option<String> {
    let facts = fs::read_to_string("/proc/cpuinfo").ok()?;
    let (_, name) = facts.lines().find(|line| line.starts_with("model name"))?.split_once(':')?;
    Some(name.split_whitespace().collect::<Vec<_>>().join(" "))
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cpu, threads, seastack, debug_build } = self;
        let plural = if *threads == 1 { "" } else { "s" };
        let build = if *debug_build { " (a debug build, which is slower)" } else { "" };
        write!(f, "{cpu}, {threads} thread{plural}, Seastack {seastack}{build}")
    }
}
