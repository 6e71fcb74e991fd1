//! How many runs fit on this machine at once.

use std::num::NonZeroUsize;

use super::limits::Limits;
use super::sandbox::FILES_MIB;
use crate::limits::MIB;

/// One per core, but so few that all can reach their limits: the kernel would otherwise end a run
/// that has done nothing wrong.
pub(super) fn most_runs(limits: Limits) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let each = (limits.memory_mib.max(Limits::BUILD.memory_mib) + FILES_MIB) * MIB as u64;
    free_bytes().map_or(cores, |free| (free / each).clamp(1, cores as u64) as usize)
}

/// The least of the machine's free memory and the limits of our container.
#[cfg(target_os = "linux")]
fn free_bytes() -> Option<u64> {
    use std::fs::read_to_string;
    use std::path::Path;

    use procfs::{Current, Meminfo};

    let (root, groups) = (Path::new("/sys/fs/cgroup"), read_to_string("/proc/self/cgroup"));
    let groups = groups.unwrap_or_default();
    let own = Path::new(groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or(""));
    let files = (own.ancestors().map(|group| root.join(group).join("memory.max")))
        .chain([root.join("memory/memory.limit_in_bytes")]);
    let limits = files.filter_map(|file| read_to_string(file).ok()?.trim().parse().ok());
    limits.chain(Meminfo::current().ok().and_then(|memory| memory.mem_available)).min()
}

#[cfg(not(target_os = "linux"))]
fn free_bytes() -> Option<u64> {
    None
}
