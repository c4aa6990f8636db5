//! The memory that this process can still get. Where Linux's files are missing, they limit nothing.

use std::error::Error;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::Result;
use crate::error::ensure;

/// Gives the text of a file, if it exists.
type Read<'a> = &'a dyn Fn(&Path) -> Option<String>;

/// The bytes that a proof may take: `limit`, or without one what is available. It fails if no thread can start.
pub fn usable(limit: Option<u64>) -> Result<u64> {
    ensure!(
        has_threads(),
        InvalidInput,
        "the limits on this process leave no room for its threads"
    );
    Ok(limit.or_else(available).unwrap_or(u64::MAX))
}

/// Refuses work that needs more bytes than are [`usable`].
pub(crate) fn check(needed: u128, limit: Option<u64>) -> Result<()> {
    let available = u128::from(usable(limit)?);
    let gibibytes = |bytes: u128| bytes as f64 / f64::from(1 << 30);
    let digits = if needed < 1 << 30 { 3 } else { 1 };
    ensure!(
        needed <= available,
        InvalidInput,
        "the proof needs about {:.digits$} GiB of memory, and {:.digits$} GiB is available",
        gibibytes(needed),
        gibibytes(available)
    );
    Ok(())
}

/// Starts rayon's global pool if the work will run on it, because rayon would panic if it could not.
fn has_threads() -> bool {
    static HAS_STARTED: LazyLock<bool> = LazyLock::new(|| {
        // An error without a cause means that the pool is running already.
        let error = rayon::ThreadPoolBuilder::new().build_global().err();
        error.is_none_or(|error| error.source().is_none())
    });
    rayon::current_thread_index().is_some() || *HAS_STARTED
}

/// The least that the machine, the control groups and the process's own limits leave, in bytes.
fn available() -> Option<u64> {
    let read = |path: &Path| std::fs::read_to_string(path).ok();
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let machine = Some(System::new_with_specifics(memory).available_memory()).filter(|&it| it > 0);
    [machine, left_by_control_groups(&read), left_by_limits(&read)].into_iter().flatten().min()
}

/// What `ulimit -v` and `ulimit -d` leave.
fn left_by_limits(read: Read<'_>) -> Option<u64> {
    let limits = read(Path::new("/proc/self/limits"))?;
    let left = |(limit, usage)| {
        let limit = number_after(&limits, limit)?;
        // A thread's stack, and the heap that its first allocation reserves, count against the limit.
        rayon::broadcast(|_| drop(black_box(Box::new(0u8))));
        let used = number_after(&read(Path::new("/proc/self/status"))?, usage)? << 10;
        // These limits also count the room that a growing list reserves and never touches, which the
        // estimates leave out. A third is kept for that.
        Some(limit.saturating_sub(used) / 3 * 2)
    };
    [("Max address space", "VmSize:"), ("Max data size", "VmData:")]
        .into_iter()
        .filter_map(left)
        .min()
}

/// The names that one version of control groups gives to its files and figures.
struct Version {
    limit: &'static str,
    usage: &'static str,
    cached_files: [&'static str; 2],
}

const VERSION_1: Version = Version {
    limit: "memory.limit_in_bytes",
    usage: "memory.usage_in_bytes",
    cached_files: ["total_active_file ", "total_inactive_file "],
};

const VERSION_2: Version = Version {
    limit: "memory.max",
    usage: "memory.current",
    cached_files: ["active_file ", "inactive_file "],
};

/// What the process's own group leaves, and each group above it that can be seen.
fn left_by_control_groups(read: Read<'_>) -> Option<u64> {
    let groups = read(Path::new("/proc/self/cgroup"))?;
    let mounts = read(Path::new("/proc/self/mountinfo"))?;
    let left_under = |mount| {
        let (version, top, own) = own_group(&groups, mount)?;
        let folders = own.ancestors().take_while(|folder| folder.starts_with(top));
        folders.filter_map(|folder| left_in_group(read, version, folder)).min()
    };
    mounts.lines().filter_map(left_under).min()
}

/// For a line of `mountinfo` that mounts groups with limits on memory: their version, the mount's
/// folder, and the folder of this process's group.
fn own_group<'a>(groups: &str, mount: &'a str) -> Option<(&'static Version, &'a Path, PathBuf)> {
    let has_memory = |list: &str| list.split(',').any(|it| it == "memory");
    let (place, kind) = mount.split_once(" - ")?;
    let (place, kind): (Vec<_>, Vec<_>) = (place.split(' ').collect(), kind.split(' ').collect());
    let (root, top) = (*place.get(3)?, Path::new(*place.get(4)?));
    // Each line is a number, the controllers and a path. Version 2 names no controllers.
    let mut groups = groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(':'));
    let (version, group) = match kind[..] {
        ["cgroup2", ..] => (&VERSION_2, groups.find(|it| it.0.is_empty())?),
        ["cgroup", _, options] if has_memory(options) => {
            (&VERSION_1, groups.find(|it| has_memory(it.0))?)
        }
        _ => return None,
    };
    // A container may mount only the part of the hierarchy that starts at its own group.
    Some((version, top, top.join(Path::new(group.1).strip_prefix(root).ok()?)))
}

fn left_in_group(read: Read<'_>, version: &Version, folder: &Path) -> Option<u64> {
    let number = |file| read(&folder.join(file))?.trim().parse::<u64>().ok();
    let (limit, usage) = (number(version.limit)?, number(version.usage).unwrap_or(0));
    // A group counts its cache of files as used, though that gives way.
    let figures = read(&folder.join("memory.stat")).unwrap_or_default();
    let cached = version.cached_files.iter().filter_map(|name| number_after(&figures, name)).sum();
    Some(limit.saturating_sub(usage.saturating_sub(cached)))
}

/// The number that follows `label` at the start of a line. A word such as `unlimited` is none.
fn number_after(text: &str, label: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
    rest.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_files(files: &[(&str, &str)], left: fn(Read<'_>) -> Option<u64>) -> Option<u64> {
        left(&|path| files.iter().find(|it| Path::new(it.0) == path).map(|it| it.1.to_owned()))
    }

    #[test]
    fn the_tightest_of_nested_groups_counts() {
        let files = [
            ("/proc/self/cgroup", "0::/jobs/one/step\n"),
            (
                "/proc/self/mountinfo",
                "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n",
            ),
            ("/sys/fs/cgroup/jobs/one/step/memory.max", "max\n"),
            ("/sys/fs/cgroup/jobs/one/memory.max", "5000\n"),
            ("/sys/fs/cgroup/jobs/one/memory.current", "1000\n"),
            ("/sys/fs/cgroup/jobs/memory.max", "9000\n"),
            ("/sys/fs/cgroup/jobs/memory.current", "8000\n"),
            ("/sys/fs/cgroup/jobs/memory.stat", "anon 7500\ninactive_file 300\nactive_file 200\n"),
        ];
        assert_eq!(with_files(&files, left_by_control_groups), Some(1500));
        assert_eq!(with_files(&files[..5], left_by_control_groups), Some(4000));
        assert_eq!(with_files(&files[..3], left_by_control_groups), None);
    }

    #[test]
    fn a_container_may_mount_a_part_of_version_1() {
        let mounts = "36 27 0:33 /box /groups/cpu rw - cgroup cgroup rw,cpu\n\
                      37 27 0:34 /box /groups/memory rw - cgroup cgroup rw,memory\n";
        let files = [
            ("/proc/self/cgroup", "5:cpu:/box\n4:memory:/box/job\n0::/\n"),
            ("/proc/self/mountinfo", mounts),
            ("/groups/memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("/groups/memory/job/memory.limit_in_bytes", "4000\n"),
            ("/groups/memory/job/memory.usage_in_bytes", "3000\n"),
            ("/groups/memory/job/memory.stat", "inactive_file 1\ntotal_inactive_file 500\n"),
        ];
        assert_eq!(with_files(&files, left_by_control_groups), Some(1500));
    }

    #[test]
    fn a_soft_limit_counts_less_what_is_mapped() {
        let left = |limits| {
            let status = ("/proc/self/status", "VmSize:\t    4 kB\nVmData:\t    1 kB\n");
            with_files(&[("/proc/self/limits", limits), status], left_by_limits)
        };
        assert_eq!(left("Max address space   7096   unlimited   bytes\n"), Some(2000));
        assert_eq!(
            left("Max data size 1324 9000 bytes\nMax address space 7096 7096 bytes"),
            Some(200)
        );
        assert_eq!(left("Max address space   unlimited   unlimited   bytes\n"), None);
    }
}
