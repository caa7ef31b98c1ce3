use std::fmt;
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, FromArgMatches, Subcommand};

use super::commands::Command;
use super::failure::{Failure, Status, tell};
use super::flags::{Flag, Flags};
use super::job::Job;
use super::plugin::Plugin;

/// A command-line program with every command for the puzzles registered in it.
pub struct App {
    name: &'static str,
    puzzles: Vec<Box<dyn Registered>>,
}

/// A plugin with its problem's type erased.
trait Registered {
    fn name(&self) -> &str;
    fn flags(&self) -> Vec<Flag>;
    fn run(&self, command: &Command, flags: Flags) -> Result<Status, Failure>;
}

impl<T: Plugin> Registered for T {
    fn name(&self) -> &str {
        Plugin::name(self)
    }
    fn flags(&self) -> Vec<Flag> {
        Plugin::flags(self)
    }
    fn run(&self, command: &Command, flags: Flags) -> Result<Status, Failure> {
        command.run(&Job::new(self, command.shared(), flags))
    }
}

impl App {
    /// A program called `name`, with no puzzles yet.
    pub fn new(name: &'static str) -> Self {
        Self { name, puzzles: Vec::new() }
    }

    /// Registers a puzzle.
    #[must_use]
    pub fn puzzle(mut self, plugin: impl Plugin + 'static) -> Self {
        self.puzzles.push(Box::new(plugin));
        self
    }

    /// Runs the command in the process's arguments. Return the result from `main`.
    pub fn run(self) -> ExitCode {
        let status = match self.dispatch(&self.parser().get_matches()) {
            Ok(status) => status,
            Err(Failure::ClosedPipe) => Status::Answered,
            Err(Failure::Message(status, message)) => {
                tell(format_args!("error: {message}"));
                status
            }
        };
        ExitCode::from(status.code())
    }

    fn parser(&self) -> clap::Command {
        let flags: Vec<Flag> = self.puzzles.iter().flat_map(|puzzle| puzzle.flags()).collect();
        let argument = |flag: &Flag| {
            let argument = Arg::new(flag.name).long(flag.name).help(flag.help).action(ArgAction::Append);
            match flag.value_name {
                Some(value_name) => argument.value_name(value_name),
                None => argument.num_args(0).default_missing_value(""),
            }
        };
        Command::augment_subcommands(clap::Command::new(self.name).subcommand_required(true))
            .mut_subcommands(|command| command.args(flags.iter().map(argument)))
    }

    fn dispatch(&self, matches: &ArgMatches) -> Result<Status, Failure> {
        let command =
            Command::from_arg_matches(matches).map_err(|error| Failure::usage(error.to_string()))?;
        let name = &command.shared().puzzle;
        let Some(puzzle) = self.puzzles.iter().find(|puzzle| puzzle.name() == name) else {
            return Err(Failure::usage(format!("no puzzle is called {name:?}")));
        };
        let mut flags = Flags::new();
        for flag in puzzle.flags() {
            let given = matches.subcommand().and_then(|(_, matches)| matches.get_many::<String>(flag.name));
            flags = given.into_iter().flatten().fold(flags, |flags, value| flags.with(flag.name, value));
        }
        puzzle.run(&command, flags)
    }
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let puzzles: Vec<_> = self.puzzles.iter().map(|puzzle| puzzle.name()).collect();
        f.debug_struct("App").field("name", &self.name).field("puzzles", &puzzles).finish()
    }
}
