//! `Plugin::prepare` in a program of the user's own, which here runs in the test's process.

use std::process::ExitCode;
use std::time::Duration;

use statewalk::cli::{App, Flags, InputError, Plugin, Source};
use statewalk::{Error, Options, Reason, Run};
use statewalk_problems::snake::SnakePlugin;

const LIMIT: Duration = Duration::from_millis(50);

/// `snake`, with this for its preparation.
struct Prepared(fn(&Options<Cost>));

type Problem = <SnakePlugin as Plugin>::Problem;
type Cost = <Problem as statewalk::SearchProblem>::Cost;

impl Plugin for Prepared {
    type Problem = Problem;

    fn name(&self) -> &str {
        "prepared"
    }
    fn read(&self, source: &Source, flags: &Flags) -> Result<Vec<Problem>, InputError> {
        SnakePlugin.read(source, flags)
    }
    fn prepare(&self, _: &mut Problem, options: &Options<Cost>) -> Result<(), Error<Cost>> {
        self.0(options);
        Ok(())
    }
}

fn run(words: &str, prepare: fn(&Options<Cost>)) -> ExitCode {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/snake.txt");
    let arguments = words.split(' ').chain(["prepared", file, "--case", "1"]);
    App::new("mine").puzzle(Prepared(prepare)).run_with_args(arguments)
}

#[test]
fn the_time_limit_does_not_start_again_after_the_preparation_or_inside_it() {
    for command in ["solve --engine bfs", "compare --engine bfs,astar", "check"] {
        let status = run(&format!("{command} --time-limit {}ms", LIMIT.as_millis()), |options| {
            std::thread::sleep(LIMIT);
            assert_eq!(Run::new(options).poll(), Err(Reason::TimeLimit));
        });
        assert_eq!(status, ExitCode::from(3), "{command}");
    }
}

#[test]
fn the_runs_of_a_preparation_share_the_memory_limit_unless_one_sets_its_own() {
    let status = run("solve --memory-limit 10MB", |options| {
        let mut first = Run::new(options);
        assert_eq!(first.reserve(6_000_000), Ok(()));
        assert_eq!(Run::new(options).reserve(6_000_000), Err(Reason::MemoryLimit));
        assert_eq!(Run::new(&options.clone().memory_limit(10)).reserve(11), Err(Reason::MemoryLimit));
    });
    assert_eq!(status, ExitCode::SUCCESS);
}
