//! The `census` command, and the disk and cluster engines, as real processes.

mod census;
#[cfg(all(unix, feature = "timely"))]
mod cluster;
#[cfg(unix)]
mod disk;
#[path = "../support/signals.rs"]
mod inherited_signals;
mod process;
#[cfg(unix)]
mod signals;
#[cfg(target_os = "linux")]
mod ulimit;
