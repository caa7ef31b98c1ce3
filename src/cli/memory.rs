//! How much memory a search may take when the user has not said.

use std::fs;
use std::path::Path;

/// The names of a `ulimit` and of what counts against it.
const ADDRESS_SPACE: [&str; 2] = ["Max address space", "VmSize:"];
const DATA: [&str; 2] = ["Max data size", "VmData:"];

/// Rust's default.
const THREAD_STACK_BYTES: u64 = 2 << 20;

/// Three quarters of what is available now, if the system tells.
pub(super) fn default_limit() -> Option<usize> {
    let available = available_under(Path::new("/"));
    #[cfg(not(target_os = "linux"))]
    let available = available.or_else(|| {
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        Some(system.available_memory()).filter(|&bytes| bytes > 0)
    });
    Some(usize::try_from(available? / 4 * 3).unwrap_or(usize::MAX))
}

/// The resident size at which a search stops although its own count is below `limit`.
pub(super) fn resident_limit(limit: usize, held_before: usize) -> usize {
    // The allocator's slack and the threads' stacks must not trip it.
    let slack = (limit / 16).max(16 << 20);
    held_before.saturating_add(limit).saturating_add(slack)
}

/// glibc reserves 64 MiB of address space for each thread's arena. Under `ulimit -v` they would take
/// what the search counts on, so they get half of the quarter that the default limit leaves.
pub(super) fn fit_allocator_to_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(room) = room_under_ulimit(Path::new("/"), ADDRESS_SPACE)
        && let Ok(arenas) = u8::try_from(1 + room / 8 / (64 << 20))
    {
        super::process::limit_allocator_arenas(arenas);
    }
}

/// The most threads whose stacks take a small share of what `ulimit -v` leaves.
pub(super) fn threads_that_fit() -> Option<usize> {
    let room = room_under_ulimit(Path::new("/"), ADDRESS_SPACE)?;
    usize::try_from(1 + room / 16 / THREAD_STACK_BYTES).ok()
}

/// The least room that the machine, any enclosing control group and `ulimit` leave.
fn available_under(root: &Path) -> Option<u64> {
    let read = |path: &str| fs::read_to_string(root.join(path)).unwrap_or_default();
    let machine = field(&read("proc/meminfo"), "MemAvailable:").map(|kib| kib.saturating_mul(1024));
    let address_space = room_under_ulimit(root, ADDRESS_SPACE);
    let groups = read("proc/self/cgroup");
    let groups = groups.lines().filter_map(|line| room_in_groups(&root.join("sys/fs/cgroup"), line));
    groups.chain(machine).chain(address_space).chain(room_under_ulimit(root, DATA)).min()
}

fn room_under_ulimit(root: &Path, [limit, usage]: [&str; 2]) -> Option<u64> {
    let number = |file, name| field(&fs::read_to_string(root.join("proc/self").join(file)).ok()?, name);
    Some(number("limits", limit)?.saturating_sub(number("status", usage).unwrap_or(0).saturating_mul(1024)))
}

/// The room in the group that a line of `/proc/self/cgroup` names, and in those above it.
fn room_in_groups(mount: &Path, line: &str) -> Option<u64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
    let (mount, limit, usage, cache) = if controllers.is_empty() {
        (mount.to_owned(), "memory.max", "memory.current", "inactive_file ")
    } else if controllers.split(',').any(|controller| controller == "memory") {
        (mount.join("memory"), "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file ")
    } else {
        return None;
    };
    let room = |group: &Path| {
        let number = |file, name| field(&fs::read_to_string(mount.join(group).join(file)).ok()?, name);
        // The kernel drops cached files before it kills.
        let used = number(usage, "").unwrap_or(0).saturating_sub(number("memory.stat", cache).unwrap_or(0));
        Some(number(limit, "")?.saturating_sub(used))
    };
    Path::new(group.trim_start_matches('/')).ancestors().filter_map(room).min()
}

/// The number after `name` at the start of a line. "max" and "unlimited" give `None`.
fn field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MACHINE: (&str, &str) = ("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:   8000 kB\n");

    fn available_with(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        available_under(root.path())
    }

    #[test]
    fn without_a_container_the_machine_decides() {
        assert_eq!(available_with(&[]), None);
        let unlimited = [
            MACHINE,
            ("proc/self/cgroup", "0::/\n"),
            ("sys/fs/cgroup/memory.max", "max\n"),
            ("proc/self/limits", "Max address space   unlimited   unlimited   bytes\n"),
        ];
        assert_eq!(available_with(&unlimited), Some(8000 * 1024));
    }

    #[test]
    fn the_tightest_enclosing_group_decides_and_cached_files_count_as_free() {
        let files = [
            MACHINE,
            ("proc/self/cgroup", "0::/outer/inner\n"),
            ("sys/fs/cgroup/outer/inner/memory.max", "900000\n"),
            ("sys/fs/cgroup/outer/memory.max", "500000\n"),
            ("sys/fs/cgroup/outer/memory.current", "300000\n"),
            ("sys/fs/cgroup/outer/memory.stat", "anon 1\ninactive_file 100000\n"),
        ];
        assert_eq!(available_with(&files), Some(300_000));
    }

    #[test]
    fn a_version_1_container_sees_its_own_group_at_the_mount() {
        let files = [
            MACHINE,
            ("proc/self/cgroup", "5:cpu,cpuacct:/docker/1f\n4:memory:/docker/1f\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "700000\n"),
            ("sys/fs/cgroup/memory/memory.usage_in_bytes", "100000\n"),
        ];
        assert_eq!(available_with(&files), Some(600_000));
    }

    #[test]
    fn a_limit_on_address_space_counts() {
        let files = [
            MACHINE,
            ("proc/self/limits", "Max address space   2048000   unlimited   bytes\n"),
            ("proc/self/status", "VmSize:\t 1000 kB\n"),
        ];
        assert_eq!(available_with(&files), Some(1_024_000));
    }
}
