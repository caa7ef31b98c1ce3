//! The `list` command, the one that takes no input.

use std::io::{self, Write};

use clap::{Arg, ArgMatches};

use super::failure::{Failure, Status};
use super::puzzle::Puzzle;
use crate::abilities::Roster;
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

/// Picks the engines of one command out of a puzzle.
type Family = for<'p> fn(&'p dyn Puzzle) -> &'p Roster;
type Puzzles<'a> = [Box<dyn Puzzle + 'a>];

pub(super) fn run(puzzles: &Puzzles<'_>) -> Result<Status, Failure> {
    let mut table = Table::new();
    for puzzle in puzzles {
        let mut about = format!("{}; default engine {}", puzzle.about(), puzzle.default_engine());
        let flags: Vec<_> = puzzle.flags().iter().map(|flag| format!("--{}", flag.name)).collect();
        if !flags.is_empty() {
            about += &format!("; {}", flags.join(", "));
        }
        table.row(["", puzzle.name(), about.trim_start_matches("; ")]);
    }
    let mut text = format!("Puzzles\n{table}");

    let families: [(&str, Family); 2] =
        [("solve and compare", |puzzle| puzzle.solvers()), ("census", |puzzle| puzzle.counters())];
    let mut misses = Vec::new();
    for (commands, family) in families {
        let mut table = Table::new();
        let mut names = Vec::new();
        for engine in puzzles.iter().flat_map(|puzzle| &family(&**puzzle).entries) {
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
fn fitting(engine: &str, puzzles: &Puzzles<'_>, family: Family) -> String {
    let fits = |puzzle: &dyn Puzzle| family(puzzle).maker(engine).is_ok();
    let names: Vec<&str> =
        puzzles.iter().filter(|puzzle| fits(puzzle.as_ref())).map(|puzzle| puzzle.name()).collect();
    match names.len() {
        0 => "none".into(),
        count if count == puzzles.len() && count > 1 => "all".into(),
        _ => names.join(" "),
    }
}

/// A line for each reason why `engine` misses some of the puzzles.
fn reasons(engine: &str, puzzles: &Puzzles<'_>, family: Family) -> impl Iterator<Item = String> {
    let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
    for puzzle in puzzles {
        let Some(lack) = family(&**puzzle).find(engine).and_then(|own| own.maker.err()) else {
            continue;
        };
        match groups.iter_mut().find(|(known, _)| *known == lack) {
            Some((_, names)) => names.push(puzzle.name()),
            None => groups.push((lack, vec![puzzle.name()])),
        }
    }
    groups.into_iter().map(move |(lack, names)| format!("  {engine} ({}) {lack}\n", names.join(", ")))
}
