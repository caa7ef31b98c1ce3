//! The `census` command, and the disk and cluster engines, as real processes.

mod census;
#[cfg(all(unix, feature = "timely"))]
mod cluster;
#[cfg(unix)]
mod disk;
mod process;
#[cfg(unix)]
mod signals;
#[cfg(target_os = "linux")]
mod ulimit;
