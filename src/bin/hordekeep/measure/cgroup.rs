//! The memory that Linux's control groups leave to this process.

use std::fs;
use std::path::{Path, PathBuf};

/// The names that differ between the two versions of control groups.
struct Version {
    limit: &'static str,
    usage: &'static str,
    /// The line of `memory.stat` with the cached files that the kernel would give up.
    cache: &'static str,
}

const V1: Version = Version {
    limit: "memory.limit_in_bytes",
    usage: "memory.usage_in_bytes",
    cache: "total_inactive_file",
};
const V2: Version = Version {
    limit: "memory.max",
    usage: "memory.current",
    cache: "inactive_file",
};

/// The least that is left under the limit of this process's group or of any group above it, on the
/// file system at `root`. None if there is no limit.
pub fn available_memory(root: &Path) -> Option<u64> {
    let read = |file: &str| fs::read_to_string(root.join(file)).ok();
    let (groups, mounts) = (read("proc/self/cgroup")?, read("proc/self/mountinfo")?);
    let left = mounts.lines().filter_map(|mount| {
        let (version, top, own) = locate(mount, &groups)?;
        let top = root.join(top);
        own.ancestors()
            .filter_map(|group| left_in(&top.join(group), version))
            .min()
    });
    left.min()
}

/// For a mount of the memory controller: where it is, and this process's group within it.
fn locate(mount: &str, groups: &str) -> Option<(&'static Version, PathBuf, PathBuf)> {
    let has_memory = |list: &str| list.split(',').any(|name| name == "memory");
    let (place, kind) = mount.split_once(" - ")?;
    let (version, is_ours): (_, fn(&str) -> bool) = match kind.split(' ').collect::<Vec<_>>()[..] {
        ["cgroup2", ..] => (&V2, str::is_empty),
        ["cgroup", _, options] if has_memory(options) => (&V1, has_memory),
        _ => return None,
    };
    let own = groups.lines().find_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        is_ours(controllers).then_some(Path::new(group))
    })?;
    // A container mounts only its own part of the tree.
    let mut fields = place.split(' ').skip(3);
    let (part, top) = (fields.next()?, fields.next()?);
    let own = own.strip_prefix(part).unwrap_or(Path::new(""));
    Some((version, top.trim_start_matches('/').into(), own.into()))
}

fn left_in(group: &Path, version: &Version) -> Option<u64> {
    let read = |file: &str| fs::read_to_string(group.join(file)).unwrap_or_default();
    let number = |text: &str| text.trim().parse::<u64>().ok();
    let limit = number(&read(version.limit))?;
    let usage = number(&read(version.usage)).unwrap_or(0);
    let stat = read("memory.stat");
    let cache = (stat.lines()).find_map(|line| number(line.strip_prefix(version.cache)?));
    Some(limit.saturating_sub(usage.saturating_sub(cache.unwrap_or(0))))
}
