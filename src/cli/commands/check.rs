//! The `check` command.

use std::io::{self, Write};

use crate::check::{DEFAULT_STATES, Report};
use crate::cli::failure::{Failure, Status, tell};
use crate::cli::job::{Input, Job, Shared};

/// What the samples of all instances add up to by default, unless that leaves each too few.
const STATES_IN_ALL: u64 = 4 * DEFAULT_STATES;
const SMALLEST_SAMPLE: u64 = 2000;

/// Look for broken promises in the puzzle's code, such as a heuristic that overestimates
#[derive(Debug, clap::Args)]
#[command(after_help = "\
A large space is sampled. --max-states is the size of the sample: by default 400000, and less
in a file of more than four instances.

Examples:
  statewalk check snake samples/snake.txt
  statewalk check tiles samples/tiles.txt --case 1 --max-states 50000 --seed 7")]
pub(crate) struct Args {
    #[command(flatten)]
    pub(crate) shared: Shared,
    /// Choose another sample
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub(crate) fn run(args: &Args, job: &Job<'_>) -> Result<Status, Failure> {
    let Input { instances, .. } = job.read()?;
    let sample = (STATES_IN_ALL / instances.len() as u64).clamp(SMALLEST_SAMPLE, DEFAULT_STATES);
    let _progress = job.keep_progress();
    let mut told = Vec::new();
    let mut status = Status::Answered;
    for instance in instances {
        let mut instance = match instance {
            Ok(instance) => instance,
            Err(refused) => {
                job.above_progress(|| writeln!(io::stdout(), "case {}: ?", refused.case))?;
                status = status.max(job.above_progress(|| refused.tell()));
                continue;
            }
        };
        let case = instance.case;
        // Here --max-states is the size of the sample, and no limit.
        match job.prepare(&mut instance, None) {
            Err(error) => {
                job.above_progress(|| tell(format_args!("note: case {case}: {error}")));
                status = status.max(Status::of(&error.reason));
            }
            Ok(spent) => {
                let mut limits = job.limits_after(spent, &format!("case {case}, checking"));
                limits.states.get_or_insert(sample);
                let report = instance.problem.check(args.seed, limits);
                job.above_progress(|| write_report(case, &report, &mut told))?;
                status = status.max(judge(&report));
            }
        }
        if status == Status::Interrupted {
            break;
        }
    }
    Ok(status)
}

/// `told` holds what has been called skipped, which is mostly the same for every instance.
fn write_report(case: usize, report: &Report, told: &mut Vec<String>) -> io::Result<()> {
    write!(io::stdout(), "case {case}: {}\n{}", report.summary(), report.findings())?;
    for skipped in &report.skipped {
        if !told.contains(skipped) {
            tell(format_args!("note: skipped (first in case {case}): {skipped}"));
            told.push(skipped.clone());
        }
    }
    Ok(())
}

fn judge(report: &Report) -> Status {
    let verdict = if report.faults.is_empty() { Status::Answered } else { Status::Fault };
    report.stopped.as_ref().map_or(verdict, |reason| verdict.max(Status::of(reason)))
}
