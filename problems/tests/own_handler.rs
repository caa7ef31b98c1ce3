//! A program with a Ctrl-C handler of its own. Handlers belong to the process, so this test has one
//! to itself.

#![cfg(unix)]

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use signal_hook::consts::SIGINT;
use statewalk::cli::{App, Flags, InputError, Plugin, Source};
use statewalk_problems::snake::SnakePlugin;

/// `snake`, with Ctrl-C pressed while it reads.
struct Interrupted;

impl Plugin for Interrupted {
    type Problem = <SnakePlugin as Plugin>::Problem;

    fn name(&self) -> &str {
        "interrupted"
    }
    fn read(&self, source: &Source, flags: &Flags) -> Result<Vec<Self::Problem>, InputError> {
        signal_hook::low_level::raise(SIGINT).unwrap();
        SnakePlugin.read(source, flags)
    }
}

#[test]
fn the_users_handler_stays_during_a_command_and_after_it() {
    let heard = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(SIGINT, Arc::clone(&heard)).unwrap();
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/snake.txt");
    let status = App::new("mine").puzzle(Interrupted).run_with_args(["solve", "interrupted", file]);
    assert!(status == ExitCode::SUCCESS && heard.swap(false, SeqCst));
    signal_hook::low_level::raise(SIGINT).unwrap();
    assert!(heard.load(SeqCst));
}
