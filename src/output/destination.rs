//! A file that appears whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::Leftover;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// An output file. Unless it is [kept](Self::keep), what was there before stays.
#[derive(Debug)]
pub(crate) struct Destination {
    file: File,
    /// The temporary name and the final one, unless the file is written in place.
    rename: Option<(TempPath, Leftover, PathBuf)>,
}

impl Destination {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            other => Some(other?),
        };
        let is_special = existing.as_ref().is_some_and(|existing| !existing.is_file());
        let Some(target) = follow_links(path).filter(|_| !is_special) else {
            return Ok(Self { file: OpenOptions::new().append(true).open(path)?, rename: None });
        };
        if existing.is_some() {
            // A rename would go over a file that the user may not write.
            OpenOptions::new().append(true).open(&target)?;
        }
        let folder =
            target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // tempfile's own files can be read by their owner alone.
        let create = |path: &Path| Ok((Leftover::list(path), File::create_new(path)?));
        let temporary = tempfile::Builder::new().prefix(".statewalk-").make_in(folder, create)?;
        let ((listed, file), name) = temporary.into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { file, rename: Some((name, listed, target)) })
    }

    pub(crate) fn keep(self) -> io::Result<()> {
        let Some((temporary, _listed, target)) = self.rename else { return Ok(()) };
        self.file.sync_all()?;
        drop(self.file);
        temporary.persist(target).map_err(|failure| failure.error)
    }
}

/// The name to replace, so that links to it stay links. `None` for a name such as `/dev/stdout`,
/// which stands for a file that is already open.
fn follow_links(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if path.starts_with("/proc") || path.starts_with("/dev/fd") {
            return None;
        }
        match fs::read_link(&path) {
            Ok(target) => path = path.parent()?.join(target),
            Err(_) => return Some(path),
        }
    }
    None
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
