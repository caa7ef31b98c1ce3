//! The `solve` command.

use std::io::{self, BufWriter, IsTerminal, Write};

use serde_json::{Map, Value};

use crate::cli::engine_flags::EngineFlags;
use crate::cli::failure::{Failure, Status, tell};
use crate::cli::job::{Input, Instance, Job, Shared};
use crate::cli::output::{cost_json, object, stats_json};
use crate::cli::plugin::Plugin;
use crate::compare::{reason_name, status_name};
use crate::problem::{Cost, cost_text};
use crate::search::{Error, Outcome, Reason, Report};

/// Print each instance's cheapest cost: -1 if there is no solution, ? if the search was stopped
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  statewalk solve snake samples/snake.txt
  statewalk solve snake samples/snake.txt --case 1 --engine memo-dfs --show")]
pub(crate) struct Args {
    #[command(flatten)]
    pub(crate) shared: Shared,
    /// The engine, as `list` names it [default: the puzzle's best exact engine]
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
    /// Draw each solution step by step, below its cost
    #[arg(long)]
    show: bool,
    /// With json, one object a line, with the moves and the statistics
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    engine_flags: EngineFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub(crate) fn run<T: Plugin>(args: &Args, job: &Job<'_, T>) -> Result<Status, Failure> {
    let abilities = job.plugin.abilities();
    let name = args.engine.as_deref().unwrap_or(job.plugin.default_engine());
    // Bad usage is refused before any wait for standard input.
    abilities.engine(name)?;
    args.engine_flags.check_used_by(&[name])?;
    let max_cost = args.engine_flags.max_cost(job.plugin)?;

    let Input { instances, source } = job.read()?;
    // On a terminal the answers themselves show how far a long file has got.
    let _progress = (!io::stdout().is_terminal()).then(|| job.keep_progress());
    let mut out = BufWriter::new(io::stdout());
    let mut status = Status::Answered;
    for mut instance in instances {
        let case = instance.case;
        let engine = abilities.engine_with(name, &args.engine_flags.settings(job, &source, case)?)?;
        let outcome = job.prepare(&mut instance).and_then(|()| {
            let mut options = job.options(&format!("case {case}, {name}"));
            options.max_cost = max_cost;
            engine.solve_with(&instance.problem, &options)
        });
        job.above_progress(|| {
            match args.format {
                Format::Text => write_text(&mut out, job.plugin, &instance.problem, &outcome, args.show)?,
                Format::Json => writeln!(out, "{}", json(job.plugin, &instance, name, &outcome, args.show))?,
            }
            out.flush()?;
            remark(case, &outcome);
            io::Result::Ok(())
        })?;
        if let Err(error) = outcome {
            status = status.max(Status::of(&error.reason));
            // These would end every later instance in the same way.
            if matches!(error.reason, Reason::Cancelled | Reason::Storage(_) | Reason::Cluster(_)) {
                break;
            }
        }
    }
    Ok(status)
}

fn write_text<T: Plugin>(
    out: &mut dyn Write,
    plugin: &T,
    problem: &T::Problem,
    outcome: &Outcome<T::Problem>,
    show: bool,
) -> io::Result<()> {
    match outcome.as_ref().map(|report| &report.solution) {
        Ok(Some(solution)) => {
            writeln!(out, "{}", cost_text(solution.cost))?;
            if show { plugin.show(problem, solution, out) } else { Ok(()) }
        }
        Ok(None) => writeln!(out, "-1"),
        Err(_) => writeln!(out, "?"),
    }
}

/// Says on standard error what a bare cost or `?` leaves out.
fn remark<S, A, C: Cost>(case: usize, outcome: &Result<Report<S, A, C>, Error<C>>) {
    match outcome {
        Ok(Report { solution: Some(solution), .. }) if !solution.optimal => {
            tell(format_args!("note: case {case}: {}", doubt(solution.cost, solution.lower_bound)));
        }
        Ok(_) => {}
        Err(error) if Status::of(&error.reason) == Status::BadUsage => {
            tell(format_args!("error: case {case}: {error}"));
        }
        Err(error) => tell(format_args!("note: case {case}: {error}")),
    }
}

/// How far from the optimum a cost can be.
fn doubt<C: Cost>(cost: C, lower_bound: C) -> String {
    let mut text = format!("{} is not proven optimal", cost_text(cost));
    if lower_bound > C::ZERO {
        text += &format!("; the optimum is at least {}", cost_text(lower_bound));
        if let Some((cost, bound)) = cost.to_f64().zip(lower_bound.to_f64()) {
            text += &format!(", so this is at most {}% above it", ((cost - bound) * 100.0 / bound).ceil());
        }
    }
    text
}

fn json<T: Plugin>(
    plugin: &T,
    Instance { case, problem }: &Instance<T::Problem>,
    engine: &str,
    outcome: &Outcome<T::Problem>,
    show: bool,
) -> Value {
    let mut fields = object([("case", (*case).into()), ("engine", engine.into())]);
    fields.extend(answer_json(outcome));
    let solution = outcome.as_ref().ok().and_then(|report| report.solution.as_ref());
    let actions =
        solution.map(|found| found.actions.iter().map(|action| plugin.action_label(problem, action)));
    fields.insert("actions".into(), actions.map_or(Value::Null, Iterator::collect));
    if show {
        let states =
            solution.map(|found| found.states.iter().map(|state| plugin.state_label(problem, state)));
        fields.insert("states".into(), states.map_or(Value::Null, Iterator::collect));
    }
    fields.into()
}

fn answer_json<S, A, C: Cost>(outcome: &Result<Report<S, A, C>, Error<C>>) -> Map<String, Value> {
    let (status, solution, error, stats) = match outcome {
        Ok(Report { solution: Some(solution), stats }) => ("solved", Some(solution), None, stats),
        Ok(Report { solution: None, stats }) => ("unsolvable", None, None, stats),
        Err(error) => (status_name(&error.reason), None, Some(error), &error.stats),
    };
    let lower_bound = solution.map(|found| found.lower_bound).or(error.map(|error| error.lower_bound));
    let mut fields = object([
        ("status", status.into()),
        ("cost", solution.map(|found| cost_json(found.cost)).into()),
        ("optimal", solution.map(|found| found.optimal).into()),
        ("lower_bound", lower_bound.map(cost_json).into()),
        ("reason", error.map(|error| reason_name(&error.reason)).into()),
        ("message", error.map(|error| error.reason.to_string()).into()),
    ]);
    fields.extend(stats_json(stats));
    fields
}
