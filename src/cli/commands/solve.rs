//! The `solve` command.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::time::Duration;

use serde_json::{Map, Value};

use crate::cli::engine_flags::EngineFlags;
use crate::cli::failure::{Failure, Status, tell};
use crate::cli::job::{Input, Instance, Job, Shared, parse_positive};
use crate::cli::output::{cost_json, object, printable, stats_json};
use crate::cli::plugin::{CostOf, Plugin};
use crate::graph::optimal_solutions;
use crate::problem::{Cost, cost_text};
use crate::search::{Error, Options, Outcome, Reason, Report};
use crate::search::{reason_name, status_name};

/// The search that `--all` begins with.
const LISTING_ENGINE: &str = "astar";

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
    /// List every optimal solution, one a line, below the cost
    #[arg(long, conflicts_with = "engine")]
    all: bool,
    /// With --all, list at most this many for each instance
    #[arg(long, value_name = "N", default_value = "100", value_parser = parse_positive, requires = "all")]
    max_solutions: NonZeroUsize,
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
    let name =
        if args.all { LISTING_ENGINE } else { args.engine.as_deref().unwrap_or(job.plugin.default_engine()) };
    // Bad usage is refused before any wait for standard input.
    abilities.engine(name)?;
    args.engine_flags.check_used_by(&[name])?;
    let max_cost = args.engine_flags.max_cost(job.plugin)?;
    let prepares = job.needs_preparation(&abilities, name);

    let Input { instances, source } = job.read()?;
    // On a terminal the answers themselves show how far a long file has got.
    let _progress = (!io::stdout().is_terminal()).then(|| job.keep_progress());
    let mut printer = Printer { args, job, engine: name, out: BufWriter::new(args.engine_flags.results()) };
    let mut status = Status::Answered;
    for mut instance in instances {
        let case = instance.case;
        let engine = abilities.engine_with(name, &args.engine_flags.settings(job, &source, case)?)?;
        let spent =
            if prepares { job.prepare(&mut instance, args.shared.max_states) } else { Ok(Duration::ZERO) };
        let options = spent.map(|spent| {
            let mut options = job.options_after(spent, &format!("case {case}, {name}"));
            options.max_cost = max_cost;
            options
        });
        let stop = match options {
            Ok(options) if args.all => printer.print_all(&instance, &options)?,
            options => {
                let outcome = options.and_then(|options| engine.solve_with(&instance.problem, &options));
                printer.print(&instance, outcome, 1)?
            }
        };
        if let Some(reason) = stop {
            status = status.max(Status::of(&reason));
            // These would end every later instance in the same way.
            if matches!(reason, Reason::Cancelled | Reason::Storage(_) | Reason::Cluster(_)) {
                break;
            }
        }
    }
    Ok(status)
}

struct Printer<'a, T: Plugin> {
    args: &'a Args,
    job: &'a Job<'a, T>,
    engine: &'a str,
    out: BufWriter<Box<dyn Write>>,
}

impl<T: Plugin> Printer<'_, T> {
    /// Prints each optimal solution as it is found. Gives the reason if the search was stopped.
    fn print_all(
        &mut self,
        instance: &Instance<T::Problem>,
        options: &Options<CostOf<T>>,
    ) -> io::Result<Option<Reason>> {
        let cap = self.args.max_solutions.get();
        let mut solutions = optimal_solutions(&instance.problem, options);
        for number in 1.. {
            let found = solutions.next().transpose();
            match found {
                Ok(None) if number > 1 => break,
                Ok(Some(_)) if number > cap => {
                    let case = instance.case;
                    let note = format!("note: case {case}: there are more than {cap}; see --max-solutions");
                    self.job.above_progress(|| tell(note));
                    break;
                }
                _ => {}
            }
            let outcome = found.map(|solution| Report { solution, stats: solutions.stats() });
            if let Some(reason) = self.print(instance, outcome, number)? {
                return Ok(Some(reason));
            }
        }
        Ok(None)
    }

    /// Prints the `number`th result for an instance. Gives the reason if it is no answer.
    fn print(
        &mut self,
        instance: &Instance<T::Problem>,
        outcome: Outcome<T::Problem>,
        number: usize,
    ) -> io::Result<Option<Reason>> {
        self.job.above_progress(|| {
            match self.args.format {
                Format::Text => self.write_text(&instance.problem, &outcome, number)?,
                Format::Json => self.write_json(instance, &outcome, number)?,
            }
            self.out.flush()?;
            remark(instance.case, &outcome);
            Ok(outcome.err().map(|error| error.reason))
        })
    }

    fn write_text(
        &mut self,
        problem: &T::Problem,
        outcome: &Outcome<T::Problem>,
        number: usize,
    ) -> io::Result<()> {
        let (plugin, out) = (self.job.plugin, &mut self.out);
        let solution = match outcome.as_ref().map(|report| &report.solution) {
            Ok(Some(solution)) => solution,
            _ if number > 1 => return Ok(()),
            Ok(None) => return writeln!(out, "-1"),
            Err(_) => return writeln!(out, "?"),
        };
        if number == 1 {
            // Among floats that tie, the first to be listed need not be the least.
            let cost = if self.args.all { solution.lower_bound } else { solution.cost };
            writeln!(out, "{}", cost_text(cost))?;
        }
        if self.args.all {
            let mut steps: Vec<_> =
                solution.actions.iter().map(|action| plugin.action_label(problem, action)).collect();
            let mut separator = ", ";
            if steps.iter().all(|step| step == "()") {
                steps = solution.states.iter().map(|state| plugin.state_label(problem, state)).collect();
                separator = " -> ";
            }
            writeln!(out, "  {number}: {}", printable(&steps.join(separator)))?;
        }
        if self.args.show { plugin.show(problem, solution, out) } else { Ok(()) }
    }

    fn write_json(
        &mut self,
        instance: &Instance<T::Problem>,
        outcome: &Outcome<T::Problem>,
        number: usize,
    ) -> io::Result<()> {
        let (plugin, problem) = (self.job.plugin, &instance.problem);
        let mut fields = object([("case", instance.case.into()), ("engine", self.engine.into())]);
        fields.extend(answer_json(outcome));
        let solution = outcome.as_ref().ok().and_then(|report| report.solution.as_ref());
        if self.args.all {
            fields.insert("solution".into(), solution.map(|_| number).into());
        }
        let actions =
            solution.map(|found| found.actions.iter().map(|action| plugin.action_label(problem, action)));
        fields.insert("actions".into(), actions.map_or(Value::Null, Iterator::collect));
        if self.args.show {
            let states =
                solution.map(|found| found.states.iter().map(|state| plugin.state_label(problem, state)));
            fields.insert("states".into(), states.map_or(Value::Null, Iterator::collect));
        }
        writeln!(self.out, "{}", Value::Object(fields))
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
