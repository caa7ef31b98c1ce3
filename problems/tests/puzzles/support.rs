use std::fmt::Debug;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use statewalk::cli::{InputError, Source};

pub(crate) struct Output {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

fn package() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub(crate) fn sample_path(name: &str) -> PathBuf {
    package().join("../samples").join(name)
}

pub(crate) fn sample(name: &str) -> String {
    std::fs::read_to_string(sample_path(name)).unwrap()
}

pub(crate) fn case(name: &str) -> String {
    std::fs::read_to_string(package().join("tests/puzzles/cases").join(name)).unwrap()
}

pub(crate) fn source(text: &str) -> Source {
    Source::new("in", text)
}

/// The binary, to be run in the repository's root.
pub(crate) fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_statewalk"));
    command.args(arguments.split_whitespace()).current_dir(package().join(".."));
    command
}

pub(crate) fn run_command(command: &mut Command, input: impl AsRef<[u8]>) -> Output {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command that fails early closes the pipe.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub(crate) fn run(arguments: &str, input: impl AsRef<[u8]>) -> Output {
    run_command(&mut command(arguments), input)
}

/// What a command that must succeed prints.
#[track_caller]
pub(crate) fn printed(arguments: &str, input: impl AsRef<[u8]>) -> String {
    let output = run(arguments, input);
    assert_eq!(output.status, Some(0), "{arguments}: {}", output.stderr);
    output.stdout
}

/// The answers of `solve`, with spaces between.
#[track_caller]
pub(crate) fn solve(arguments: &str, input: impl AsRef<[u8]>) -> String {
    on_one_line(&printed(&format!("solve {arguments}"), input))
}

pub(crate) fn on_one_line(answers: &str) -> String {
    answers.lines().collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub(crate) fn assert_engines_answer(puzzle: &str, engines: &str, input: &str, answers: &str) {
    for engine in engines.split(' ') {
        assert_eq!(solve(&format!("{puzzle} --engine {engine}"), input), on_one_line(answers), "{engine}");
    }
}

/// Each input is refused at `line:column`, with a message that holds the phrase.
#[track_caller]
pub(crate) fn assert_refused<T: Debug>(
    read: impl Fn(&Source) -> Result<T, InputError>,
    cases: &[(&str, &str, &str)],
) {
    let wrong = |&(input, place, phrase): &(&str, &str, &str)| match read(&source(input)) {
        Ok(_) => Some(format!("{input:.80?} was read")),
        Err(error)
            if error.to_string().starts_with(&format!("in:{place}: "))
                && error.to_string().contains(phrase) =>
        {
            None
        }
        Err(error) => Some(format!("wanted {place} and {phrase:?}, got {error}")),
    };
    let faults: Vec<_> = cases.iter().filter_map(wrong).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Each input reads as `clean` does.
#[track_caller]
pub(crate) fn assert_read_alike<T: Debug + PartialEq>(
    read: impl Fn(&Source) -> Result<T, InputError>,
    clean: &str,
    forms: &[&str],
) {
    let expected = read(&source(clean)).unwrap();
    for form in forms {
        let found = read(&source(form)).unwrap_or_else(|error| panic!("{form:?}: {error}"));
        assert_eq!(found, expected, "{form:?}");
    }
}
