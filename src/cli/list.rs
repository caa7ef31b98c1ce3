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
    solvers: Vec<ListedEngine>,
    counters: Vec<ListedEngine>,
}

struct ListedEngine {
    name: &'static str,
    about: &'static str,
    lack: Option<&'static str>,
}

/// Picks the engines of one command out of a listing.
type Family = for<'l> fn(&'l Listing<'l>) -> &'l [ListedEngine];

impl<'a> Listing<'a> {
    pub(super) fn of(plugin: &'a impl Plugin) -> Self {
        let abilities = plugin.abilities();
        let solvers = abilities.engines.iter().map(|entry| (entry.name, entry.about, entry.make.map(drop)));
        let listed =
            |(name, about, fit): (_, _, Result<(), _>)| ListedEngine { name, about, lack: fit.err() };
        Self {
            name: plugin.name(),
            about: plugin.about(),
            default_engine: plugin.default_engine(),
            flags: plugin.flags().iter().map(|flag| format!("--{}", flag.name)).collect(),
            solvers: solvers.map(listed).collect(),
            counters: abilities.census_engines().map(listed).collect(),
        }
    }
}

pub(super) fn run(puzzles: &[Listing<'_>]) -> Result<Status, Failure> {
    let mut table = Table::new();
    for puzzle in puzzles {
        let mut about = format!("{}; default engine {}", puzzle.about, puzzle.default_engine);
        if !puzzle.flags.is_empty() {
            about += &format!("; {}", puzzle.flags.join(", "));
        }
        table.row(["", puzzle.name, about.trim_start_matches("; ")]);
    }
    let mut text = format!("Puzzles\n{table}");

    let families: [(&str, Family); 2] =
        [("solve and compare", |puzzle| &puzzle.solvers), ("census", |puzzle| &puzzle.counters)];
    let mut misses = Vec::new();
    for (commands, family) in families {
        let mut table = Table::new();
        let mut names = Vec::new();
        for engine in puzzles.iter().flat_map(family) {
            if !names.contains(&engine.name) {
                names.push(engine.name);
                table.row(["", engine.name, engine.about, &fitting(engine.name, puzzles, family)]);
                misses.extend(reasons(engine.name, puzzles, family));
            }
        }
        text += &format!("\nEngines for {commands}, and the puzzles that they fit\n{table}");
    }
    // Some engines belong to both families.
    misses.sort();
    misses.dedup();
    if !misses.is_empty() {
        text += &format!("\nWhy not the others\n{}", misses.concat());
    }
    io::stdout().write_all(text.as_bytes())?;
    Ok(Status::Answered)
}

/// The puzzles that `engine` fits.
fn fitting(engine: &str, puzzles: &[Listing<'_>], family: Family) -> String {
    let fits =
        |puzzle: &&Listing<'_>| family(puzzle).iter().any(|own| own.name == engine && own.lack.is_none());
    let names: Vec<&str> = puzzles.iter().filter(fits).map(|puzzle| puzzle.name).collect();
    match names.len() {
        0 => "none".into(),
        count if count == puzzles.len() && count > 1 => "all".into(),
        _ => names.join(" "),
    }
}

/// A line for each reason why `engine` misses some of the puzzles.
fn reasons(engine: &str, puzzles: &[Listing<'_>], family: Family) -> impl Iterator<Item = String> {
    let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
    for puzzle in puzzles {
        let Some(lack) = family(puzzle).iter().find(|own| own.name == engine).and_then(|own| own.lack) else {
            continue;
        };
        match groups.iter_mut().find(|(known, _)| *known == lack) {
            Some((_, names)) => names.push(puzzle.name),
            None => groups.push((lack, vec![puzzle.name])),
        }
    }
    groups.into_iter().map(move |(lack, names)| format!("  {engine} ({}) {lack}\n", names.join(", ")))
}
