//! How much memory the process holds, and how much the system lets it have.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

/// For every thread that runs a stage: long formulas and chains of names recurse. Pages are committed only when used.
pub const STACK_SIZE: usize = 64 << 20;

/// 0 where the system does not say.
pub(super) fn resident() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// Huge pages spare a large job most of its page faults, but would add half to a small build's memory.
pub fn allow_huge_pages(_are_allowed: bool) {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(!_are_allowed);
}

/// The largest budget that is refused before the system would end the process.
pub(super) fn most_allowed() -> u64 {
    static MOST: LazyLock<u64> = LazyLock::new(|| {
        let in_group = group_limit().map(|limit| limit / 5 * 4);
        // Addresses also go to the program, the stacks, and vectors that have room to grow.
        let taken = ((rayon::current_num_threads() + 4) * STACK_SIZE) as u64;
        let addressable = address_limit().map(|limit| limit.saturating_sub(taken).max(limit / 4) / 5 * 2);
        in_group.into_iter().chain(addressable).min().unwrap_or(u64::MAX)
    });
    *MOST
}

/// The environment in which a process lives within a limit on its addresses. The allocators read it before `main`, and
/// would otherwise reserve a gigabyte at a time, and more for each thread. Empty if there is no limit, or all is set.
pub fn frugal_environment() -> Vec<(&'static str, String)> {
    let Some(limit) = address_limit() else { return Vec::new() };
    let cores = std::thread::available_parallelism().map_or(1, usize::from) as u64;
    let threads = cores.min((limit / (8 * STACK_SIZE as u64)).max(2)).to_string();
    let settings = [("MIMALLOC_ARENA_RESERVE", "64MiB"), ("MALLOC_ARENA_MAX", "1"), ("RAYON_NUM_THREADS", &threads)];
    let unset = settings.into_iter().filter(|(name, _)| std::env::var_os(name).is_none());
    unset.map(|(name, value)| (name, value.to_owned())).collect()
}

/// A container's or a cluster job's: the least of those of its control group and the groups above.
fn group_limit() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    let places = groups.lines().filter_map(|line| match line.split_once(':')?.1.split_once(":/")? {
        ("", group) => Some(("/sys/fs/cgroup", group, "memory.max")),
        ("memory", group) => Some(("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes")),
        _ => None,
    });
    let files = places.flat_map(|(root, group, file)| {
        Path::new(group).ancestors().map(move |group| Path::new(root).join(group).join(file))
    });
    files.filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok()).min()
}

/// That of `ulimit -v` or `ulimit -d`.
fn address_limit() -> Option<u64> {
    let limits = fs::read_to_string("/proc/self/limits").ok()?;
    let rows =
        limits.lines().filter_map(|row| row.strip_prefix("Max address space").or(row.strip_prefix("Max data size")));
    rows.filter_map(|row| row.split_whitespace().next()?.parse().ok()).min()
}

pub(super) fn describe_bytes(bytes: f64) -> String {
    let units = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB")];
    let (size, unit) = units.into_iter().find(|(size, _)| bytes >= *size).unwrap_or((1e3, "kB"));
    format!("{} {unit}", (bytes / size * 10.0).round() / 10.0)
}

/// What to do about a budget that is too small.
pub(super) fn advice(budget: u64) -> &'static str {
    match budget < most_allowed() {
        true => "if it really is this large, raise the budget with `--memory 16GB` or `memory` in repgen.toml",
        false => "the budget cannot be raised, since the system limits the memory of this process",
    }
}
