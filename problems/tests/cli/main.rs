//! The `statewalk` binary, run as a user runs it.

mod check;
mod compare;
mod ending;
#[path = "../support/signals.rs"]
mod inherited_signals;
mod preparation;
mod refused;
mod solve;
mod usage;

use std::io::Write;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

/// LeetCode's two examples, whose answers are 11 and 9, and a grid with no solution.
const SNAKES: &str = "\
[[0,0,0,0,0,1],[1,1,0,0,1,0],[0,0,0,0,1,1],[0,0,1,0,1,0],[0,1,1,0,0,0],[0,1,1,0,0,0]]
[[0,0,1,1,1,1],[0,0,0,0,1,1],[1,1,0,0,0,1],[1,1,1,0,0,1],[1,1,1,0,0,1],[1,1,1,0,0,0]]
[[0,0],[1,0]]
";
/// One of the two hardest 8-puzzles: 31 moves.
const HARD_EIGHT: &str = "8 6 7 2 5 4 3 0 1\n";
/// A 15-puzzle that breadth-first search never finishes.
const HOPELESS: &str = "0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1\n";
/// For that board: by default it would have distance tables built in the user's cache folder.
const TILES: &str = "tiles --heuristic manhattan";

#[derive(Debug)]
struct Ended {
    status: Option<i32>,
    out: String,
    errors: String,
}

impl Ended {
    fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), errors: text(output.stderr) }
    }

    #[track_caller]
    fn with_status(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    #[track_caller]
    fn with_error(self, text: &str) -> Self {
        assert!(self.errors.contains(text), "no {text:?} in {self:#?}");
        self
    }

    fn records(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Starts the binary in the repository's root, with `input` on standard input.
fn start(arguments: &str, input: &str) -> Child {
    inherited_signals::stop_ignoring();
    let mut child = Command::new(env!("CARGO_BIN_EXE_statewalk"))
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
        .env("XDG_CACHE_HOME", concat!(env!("CARGO_TARGET_TMPDIR"), "/cli-cache"))
        .args(arguments.split_whitespace())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // Bad usage is refused without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child
}

fn run(arguments: &str, input: &str) -> Ended {
    Ended::of(start(arguments, input))
}
