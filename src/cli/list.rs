//! The `list` command, the one that takes no input.

use std::io::{self, Write};

use clap::{Arg, ArgMatches};

use super::failure::{Failure, Status};
use super::plugin::Plugin;
use crate::compare::Table;

pub(super) const NAME: &str = "list";

pub(super) fn command() -> clap::Command {
    clap::Command::new(NAME)
        .about("Show the puzzles, the engines, and which fit which")
        .arg(Arg::new("puzzle").value_name("PUZZLE").help("Show this puzzle alone"))
        .after_help("Examples:\n  statewalk list\n  statewalk list snake")
}

pub(super) fn wanted_puzzle(matches: &ArgMatches) -> Option<&String> {
    matches.get_one("puzzle")
}

/// What `list` says of one puzzle.
pub(super) struct Listing<'a> {
    name: &'a str,
    about: &'a str,
    default_engine: &'a str,
    flags: Vec<String>,
    engines: Vec<ListedEngine>,
}

struct ListedEngine {
    name: &'static str,
    about: &'static str,
    lack: Option<&'static str>,
}

impl<'a> Listing<'a> {
    pub(super) fn of(plugin: &'a impl Plugin) -> Self {
        let engines = plugin.abilities().engines.into_iter();
        Self {
            name: plugin.name(),
            about: plugin.about(),
            default_engine: plugin.default_engine(),
            flags: plugin.flags().iter().map(|flag| format!("--{}", flag.name)).collect(),
            engines: engines
                .map(|entry| ListedEngine { name: entry.name, about: entry.about, lack: entry.make.err() })
                .collect(),
        }
    }

    fn engine(&self, name: &str) -> Option<&ListedEngine> {
        self.engines.iter().find(|engine| engine.name == name)
    }

    fn fit(&self, engine: &str) -> &'static str {
        match self.engine(engine) {
            Some(ListedEngine { lack: None, .. }) if engine == self.default_engine => "default",
            Some(ListedEngine { lack: None, .. }) => "yes",
            _ => "-",
        }
    }
}

pub(super) fn run(puzzles: &[Listing<'_>]) -> Result<Status, Failure> {
    let mut engines: Vec<&ListedEngine> = Vec::new();
    for engine in puzzles.iter().flat_map(|puzzle| &puzzle.engines) {
        if engines.iter().all(|listed| listed.name != engine.name) {
            engines.push(engine);
        }
    }

    let mut about_puzzles = Table::new();
    for puzzle in puzzles {
        let flags =
            if puzzle.flags.is_empty() { String::new() } else { format!("[{}]", puzzle.flags.join(", ")) };
        about_puzzles.row(["", puzzle.name, format!("{} {flags}", puzzle.about).trim()]);
    }
    let (mut about_engines, mut fits) = (Table::new(), Table::new());
    fits.row(["", ""].into_iter().chain(puzzles.iter().map(|puzzle| puzzle.name)));
    for engine in &engines {
        about_engines.row(["", engine.name, engine.about]);
        fits.row(["", engine.name].into_iter().chain(puzzles.iter().map(|puzzle| puzzle.fit(engine.name))));
    }

    let mut out = io::stdout().lock();
    write!(out, "Puzzles\n{about_puzzles}\nEngines\n{about_engines}\nWhich fit which\n{fits}")?;
    let misses: String = engines.iter().map(|engine| misses(engine.name, puzzles)).collect();
    if !misses.is_empty() {
        write!(out, "\nWhy not\n{misses}")?;
    }
    Ok(Status::Answered)
}

/// A line for each reason why `engine` misses some of the puzzles.
fn misses(engine: &str, puzzles: &[Listing<'_>]) -> String {
    let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
    for puzzle in puzzles {
        let Some(lack) = puzzle.engine(engine).and_then(|engine| engine.lack) else { continue };
        match groups.iter_mut().find(|(known, _)| *known == lack) {
            Some((_, names)) => names.push(puzzle.name),
            None => groups.push((lack, vec![puzzle.name])),
        }
    }
    groups.iter().map(|(lack, names)| format!("  {engine} ({}) {lack}\n", names.join(", "))).collect()
}
