//! The temporary files and folders that exist now, for a process that must end without unwinding.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A path as the system takes it, so that a signal handler need not convert it.
#[cfg(unix)]
type SystemPath = std::ffi::CString;
#[cfg(not(unix))]
type SystemPath = std::path::PathBuf;

static LISTED: Mutex<Vec<SystemPath>> = Mutex::new(Vec::new());

/// Lists a path until it is dropped. In the normal course, the path's owner removes it before that.
#[derive(Debug)]
pub(crate) struct Leftover(SystemPath);

impl Leftover {
    /// A folder must be listed before its files.
    pub(crate) fn list(path: &Path) -> Self {
        // No file has a NUL in its name, nor an empty name.
        #[cfg(unix)]
        let path = SystemPath::new(path.as_os_str().as_encoded_bytes()).unwrap_or_default();
        #[cfg(not(unix))]
        let path = path.to_owned();
        let entry = path.clone();
        let mut listed = lock();
        // To run out of memory with the lock held would leave every path behind.
        if listed.try_reserve(1).is_ok() {
            listed.push(entry);
        }
        Self(path)
    }

    /// Calls `remove` on each listed path, files before their folders. It neither allocates nor
    /// waits for ever, so a signal handler may call it.
    ///
    /// The list stays locked, which halts any thread that goes on to make a temporary file.
    #[cfg(feature = "cli")]
    pub(crate) fn remove_all_before_exit(remove: impl FnMut(&SystemPath)) {
        // The signal may have interrupted the very thread that holds the lock.
        for _ in 0..1000 {
            if let Ok(listed) = LISTED.try_lock() {
                listed.iter().rev().for_each(remove);
                return std::mem::forget(listed);
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    }
}

impl Drop for Leftover {
    fn drop(&mut self) {
        let mut listed = lock();
        let entry = listed.iter().rposition(|path| *path == self.0).map(|place| listed.remove(place));
        drop(listed);
        drop(entry);
    }
}

fn lock() -> MutexGuard<'static, Vec<SystemPath>> {
    LISTED.lock().unwrap_or_else(PoisonError::into_inner)
}
