//! The `compare` command.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroUsize;
use std::time::Duration;

use crate::abilities::Roster;
use crate::cli::engine_flags::EngineFlags;
use crate::cli::failure::{Failure, Status, tell};
use crate::cli::job::{Input, Job, Shared, parse_positive};
use crate::cli::puzzle::Stop;
use crate::cli::refused::Refused;
use crate::compare::{self, Comparison, DEFAULT_TIME_LIMIT, Row, Timing, Totals, Verdict, Writer};
use crate::output::Figure;
use crate::search::Reason;

const SHORTEST_DEFAULT_LIMIT: Duration = Duration::from_millis(100);

/// Run every engine that fits, check that their answers agree, and show what each one cost
#[derive(Debug, clap::Args)]
#[command(after_help = "\
With neither --time-limit nor --max-states, an engine gets 5s for an instance, and half as
long after each instance on which it runs out. That default does not bound a puzzle's
preparation, such as building tables.

Examples:
  statewalk compare tiles samples/tiles.txt --case 1
  statewalk compare snake samples/snake.txt --engine bfs,memo-dfs --repeat 9 --format csv")]
pub(crate) struct Args {
    #[command(flatten)]
    pub(crate) shared: Shared,
    /// The engines, as `list` names them [default: all]
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    engine: Vec<String>,
    /// Run each engine this many times, and give the median time and the spread
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_positive)]
    repeat: NonZeroUsize,
    /// Print only the totals over all instances
    #[arg(long)]
    totals: bool,
    /// With json or csv, one record for each engine on each instance
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    engine_flags: EngineFlags,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
}

pub(crate) fn run(args: &Args, job: &Job<'_>) -> Result<Status, Failure> {
    let is_chosen = !args.engine.is_empty();
    // Bad usage is refused before any wait for standard input.
    let engines = choose(args, job.puzzle.solvers())?;
    args.engine_flags.check_used_by(&engines)?;
    args.engine_flags.bound_cost(job.puzzle)?;

    let Input { instances, source } = job.read()?;
    let has_totals = args.totals || instances.len() > 1;
    let _progress = job.keep_progress();
    let mut writer = Writer::new(args.engine_flags.results(), args.format.into());
    let mut patience = Patience::new(&args.shared);
    let mut totals = Totals::new();
    let mut status = Status::Answered;
    for instance in instances {
        if job.is_interrupted() {
            break;
        }
        let mut instance = match instance {
            Ok(instance) => instance,
            Err(refused) => {
                totals.add_figures(&unanswered(&refused, &engines));
                if !args.totals {
                    // A table would give the same reason once for each engine.
                    let names = if let Format::Text = args.format { &["every engine"] } else { &engines[..] };
                    job.above_progress(|| writer.write_figures(refused.case, &unanswered(&refused, names)))?;
                }
                status = status.max(job.above_progress(|| refused.tell()));
                continue;
            }
        };
        let case = instance.case;
        let settings = args.engine_flags.settings(job, &source, case)?;
        let prepares = engines.iter().any(|engine| job.needs_preparation(engine));
        let prepared =
            if prepares { job.prepare(&mut instance, args.shared.max_states) } else { Ok(Duration::ZERO) };
        if let Err(error) = &prepared {
            job.above_progress(|| tell(format_args!("note: case {case}: {error}")));
            // A limit stops only the engines that were waiting for the preparation.
            if Status::of(&error.reason) != Status::Stopped {
                status = status.max(Status::of(&error.reason));
                continue;
            }
        }
        let prepared = prepared.map_err(|error| error.reason);
        let comparison = instance.problem.compare(&engines, &settings, args.repeat.get(), &|engine| {
            let spent = if job.needs_preparation(engine) { prepared.clone()? } else { Duration::ZERO };
            let mut limits = job.limits_after(spent, &format!("case {case}, {engine}"));
            limits.time = limits.time.or(patience.limit(engine));
            Ok(limits)
        });
        totals.add_figures(&comparison);
        job.above_progress(|| {
            if !args.totals {
                writer.write_figures(case, &comparison)?;
            }
            patience.learn(&comparison);
            status = status.max(judge(case, &comparison, is_chosen));
            io::Result::Ok(())
        })?;
    }
    if has_totals {
        job.above_progress(|| writer.write_totals(&totals))?;
    }
    Ok(if job.is_interrupted() { Status::Interrupted } else { status })
}

/// The engines that `--engine` names, once each, or else all of them.
fn choose<'a>(args: &'a Args, roster: &Roster) -> Result<Vec<&'a str>, Reason> {
    let mut engines = if args.engine.is_empty() { roster.names() } else { Vec::new() };
    for name in args.engine.iter().map(|name| name.trim()) {
        if !engines.contains(&name) {
            engines.push(roster.entry(name)?.name);
        }
    }
    Ok(engines)
}

/// A refused instance, as one that none of `engines` fits.
fn unanswered(refused: &Refused, engines: &[&str]) -> Comparison<Figure> {
    let Stop { reason, stats, lower_bound, .. } = *refused.stop();
    let verdict = Verdict::NoAnswer { reason, lower_bound };
    let row = |&engine: &&str| Row {
        engine: engine.into(),
        verdict: verdict.clone(),
        stats,
        timing: Timing::default(),
    };
    Comparison { rows: engines.iter().map(row).collect(), faults: Vec::new() }
}

/// The exit status for one instance, with its cause on standard error.
fn judge(case: usize, comparison: &Comparison<Figure>, is_chosen: bool) -> Status {
    if !comparison.faults.is_empty() {
        comparison.faults.iter().for_each(|fault| tell(format_args!("error: case {case}: {fault}")));
        tell("note: if an engine is not to blame, `check` finds the promise that the puzzle breaks");
        return Status::Fault;
    }
    let is_answered = comparison.rows.iter().any(|row| row.verdict.is_answer());
    let mut status = if is_answered { Status::Answered } else { Status::Stopped };
    for row in &comparison.rows {
        let Some(reason) = row.verdict.reason() else { continue };
        let is_error = match reason {
            Reason::Unfit(_) => is_chosen,
            Reason::Overflow => !is_answered,
            _ => Status::of(reason) == Status::BadUsage,
        };
        if is_error {
            tell(format_args!("error: case {case}: {}: {reason}", row.engine));
            status = Status::BadUsage;
        }
    }
    status
}

/// The default time limits. They shrink, so that an engine that is hopeless on a file of hundreds
/// of instances costs seconds and not hours.
struct Patience {
    applies: bool,
    shortened: BTreeMap<String, Duration>,
}

impl Patience {
    fn new(shared: &Shared) -> Self {
        Self {
            applies: shared.time_limit.is_none() && shared.max_states.is_none(),
            shortened: BTreeMap::new(),
        }
    }

    fn limit(&self, engine: &str) -> Option<Duration> {
        self.applies.then(|| self.shortened.get(engine).copied().unwrap_or(DEFAULT_TIME_LIMIT))
    }

    fn learn(&mut self, comparison: &Comparison<Figure>) {
        for row in &comparison.rows {
            let Some(limit) = self.limit(&row.engine) else { return };
            if !row.verdict.is_out_of_time(&row.stats, Some(limit)) {
                continue;
            }
            if self.shortened.is_empty() {
                tell("note: the default time limit stopped an engine; --time-limit gives it longer");
            }
            self.shortened.insert(row.engine.clone(), (limit / 2).max(SHORTEST_DEFAULT_LIMIT));
        }
    }
}

impl From<Format> for compare::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Json => Self::Json,
            Format::Csv => Self::Csv,
        }
    }
}
