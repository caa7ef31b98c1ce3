//! How much memory a search may take when the user has not said.

use std::fs;
use std::path::Path;

/// The names of a `ulimit` and of what counts against it.
const ADDRESS_SPACE: [&str; 2] = ["Max address space", "VmSize:"];
const DATA: [&str; 2] = ["Max data size", "VmData:"];

/// Where a control group keeps its figures.
struct GroupFiles {
    limits: &'static [&'static str],
    usage: &'static str,
    /// Fields of `memory.stat`.
    cached: [&'static str; 2],
}

const VERSION_1: GroupFiles = GroupFiles {
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    cached: ["total_active_file ", "total_inactive_file "],
};
/// Past `memory.high` a process is not killed, but slowed almost to a halt.
const VERSION_2: GroupFiles = GroupFiles {
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    cached: ["active_file ", "inactive_file "],
};

/// Rust's default.
const THREAD_STACK_BYTES: u64 = 2 << 20;

/// Three quarters of what is available now, if the system tells.
pub(super) fn default_limit() -> Option<usize> {
    let available = available_under(Path::new("/"));
    #[cfg(not(target_os = "linux"))]
    let available = available.or_else(|| {
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        believable(system.available_memory(), system.used_memory(), system.total_memory())
    });
    Some(usize::try_from(available? / 4 * 3).unwrap_or(usize::MAX))
}

/// On macOS, sysinfo takes compressed memory off what is available, which can leave little or nothing
/// on a machine that would make room. Only a total of zero means that the system does not tell.
#[cfg(any(test, not(target_os = "linux")))]
fn believable(available: u64, used: u64, total: u64) -> Option<u64> {
    (total > 0).then(|| available.max(total.saturating_sub(used)).max(total / 16))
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
    let (mount, files) = if controllers.is_empty() {
        (mount.to_owned(), VERSION_2)
    } else if controllers.split(',').any(|controller| controller == "memory") {
        (mount.join("memory"), VERSION_1)
    } else {
        return None;
    };
    let room = |group: &Path| {
        let number = |file, name| field(&fs::read_to_string(mount.join(group).join(file)).ok()?, name);
        let limit = files.limits.iter().filter_map(|&file| number(file, "")).min()?;
        // The kernel drops cached files, active or not, before it kills.
        let cached = files.cached.into_iter().filter_map(|name| number("memory.stat", name));
        Some(limit.saturating_sub(cached.fold(number(files.usage, "").unwrap_or(0), u64::saturating_sub)))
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
    fn active_files_count_as_free_in_both_versions() {
        let version_2 = [
            MACHINE,
            ("proc/self/cgroup", "0::/\n"),
            ("sys/fs/cgroup/memory.max", "500000\n"),
            ("sys/fs/cgroup/memory.current", "490000\n"),
            ("sys/fs/cgroup/memory.stat", "active_anon 7\ninactive_file 40000\nactive_file 400000\n"),
        ];
        assert_eq!(available_with(&version_2), Some(450_000));
        let version_1 = [
            MACHINE,
            ("proc/self/cgroup", "4:memory:/\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "500000\n"),
            ("sys/fs/cgroup/memory/memory.usage_in_bytes", "490000\n"),
            ("sys/fs/cgroup/memory/memory.stat", "total_inactive_file 40000\ntotal_active_file 400000\n"),
        ];
        assert_eq!(available_with(&version_1), Some(450_000));
    }

    #[test]
    fn the_lower_of_high_and_max_decides() {
        for (high, max) in [("300000", "max"), ("300000", "500000"), ("max", "300000"), ("500000", "300000")]
        {
            let files = [
                MACHINE,
                ("proc/self/cgroup", "0::/\n"),
                ("sys/fs/cgroup/memory.high", high),
                ("sys/fs/cgroup/memory.max", max),
                ("sys/fs/cgroup/memory.current", "100000\n"),
            ];
            assert_eq!(available_with(&files), Some(200_000), "{high} {max}");
        }
    }

    #[test]
    fn a_report_of_nothing_available_still_gives_a_limit() {
        assert_eq!(believable(900, 1000, 1600), Some(900));
        assert_eq!(believable(0, 1000, 1600), Some(600));
        assert_eq!(believable(0, 1600, 1600), Some(100));
        assert_eq!(believable(0, 0, 0), None);
    }

    #[test]
    fn a_limit_on_data_counts() {
        let files = [
            MACHINE,
            ("proc/self/limits", "Max data size   2048000   unlimited   bytes\n"),
            ("proc/self/status", "VmSize:\t 1500 kB\nVmData:\t 1000 kB\n"),
        ];
        assert_eq!(available_with(&files), Some(1_024_000));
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
