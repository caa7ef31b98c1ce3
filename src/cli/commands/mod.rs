//! One command a file. Each file's `Args` carries the command's help and an example.

mod analyze;
mod census;
mod check;
mod compare;
mod export;
mod solve;

use super::failure::{Failure, Status};
use super::job::{Job, Shared};

/// The commands that take a puzzle.
#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    Solve(solve::Args),
    Compare(compare::Args),
    Export(export::Args),
    Analyze(analyze::Args),
    Census(census::Args),
    Check(check::Args),
}

impl Command {
    pub(super) fn shared(&self) -> &Shared {
        match self {
            Self::Solve(args) => &args.shared,
            Self::Compare(args) => &args.shared,
            Self::Export(args) => &args.shared,
            Self::Analyze(args) => &args.shared,
            Self::Census(args) => &args.shared,
            Self::Check(args) => &args.shared,
        }
    }

    pub(super) fn run(&self, job: &Job<'_>) -> Result<Status, Failure> {
        match self {
            Self::Solve(args) => solve::run(args, job),
            Self::Compare(args) => compare::run(args, job),
            Self::Export(args) => export::run(args, job),
            Self::Analyze(args) => analyze::run(args, job),
            Self::Census(args) => census::run(args, job),
            Self::Check(args) => check::run(args, job),
        }
    }
}
