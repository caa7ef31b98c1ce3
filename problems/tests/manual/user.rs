//! The binary, in a folder and with a cache of its own.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_statewalk");

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

#[derive(Debug)]
pub(crate) struct Ended {
    pub(crate) status: Option<i32>,
    pub(crate) out: String,
    pub(crate) errors: String,
}

impl Ended {
    /// The output of a run that succeeded and had nothing to remark.
    #[track_caller]
    pub(crate) fn answer(self) -> String {
        assert_eq!((self.status, &*self.errors), (Some(0), ""), "{self:#?}");
        self.out
    }
}

/// A temporary folder with a copy of `samples`.
pub(crate) struct User(TempDir);

impl User {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let samples = folder.path().join("samples");
        fs::create_dir(&samples).unwrap();
        for sample in root().join("samples").read_dir().unwrap().map(Result::unwrap) {
            fs::copy(sample.path(), samples.join(sample.file_name())).unwrap();
        }
        Self(folder)
    }

    pub(crate) fn cache_home(&self) -> PathBuf {
        self.0.path().join("cache")
    }

    pub(crate) fn run(&self, command: &mut Command, input: impl AsRef<[u8]>) -> Ended {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).and_then(|()| stdin.rewind()).unwrap();
        let output = command
            .current_dir(self.0.path())
            .env("XDG_CACHE_HOME", self.cache_home())
            .stdin(stdin)
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ended { status: output.status.code(), out: text(output.stdout), errors: text(output.stderr) }
    }

    pub(crate) fn solve_tiles(&self, flags: &str, input: impl AsRef<[u8]>) -> Ended {
        self.run(Command::new(BINARY).args(["solve", "tiles"]).args(flags.split_whitespace()), input)
    }
}
