//! What every command starts from: the instances that were read, and the shared flags.

use std::cell::{Cell, RefCell};
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use super::failure::{Failure, tell};
use super::flags::Flags;
use super::memory;
use super::plugin::{CostOf, Plugin};
use super::process;
use super::progress::{Horizon, Meter};
use super::text::Source;
use crate::abilities::Abilities;
use crate::problem::{Cost, cost_text};
use crate::search::{CancelToken, Error, Options, Run, resident_memory};

pub(super) const LIMITS: &str = "Limits, for each instance";

/// The arguments of every command that takes a puzzle.
#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Shared {
    /// The puzzle, as `list` names it
    pub(crate) puzzle: String,
    /// The input file, or - for standard input
    #[arg(default_value = "-")]
    pub(crate) file: PathBuf,
    /// Take only the Nth instance in the file, from 1
    #[arg(long, value_name = "N", value_parser = parse_positive)]
    pub(crate) case: Option<NonZeroUsize>,
    /// Stop each search after this long, such as 30s or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_time, help_heading = LIMITS)]
    pub(crate) time_limit: Option<Duration>,
    /// Stop each search at this much memory, such as 512MiB [default: 3/4 of what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = LIMITS)]
    pub(crate) memory_limit: Option<ByteSize>,
    /// Stop each search after this many states
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    pub(crate) max_states: Option<u64>,
    /// Threads for the parallel engines [default: all cores]
    #[arg(long, value_name = "N", value_parser = parse_positive, help_heading = LIMITS)]
    pub(crate) threads: Option<NonZeroUsize>,
}

/// One instance of the input.
pub(crate) struct Instance<P> {
    /// Its place in the file, from 1.
    pub(crate) case: usize,
    pub(crate) problem: P,
}

pub(crate) struct Job<'a, T: Plugin> {
    pub(crate) plugin: &'a T,
    pub(crate) shared: &'a Shared,
    flags: Flags,
    interrupt: CancelToken,
    memory_limit: Cell<Option<usize>>,
    /// Resident bytes that belong to no search.
    held: Cell<usize>,
    most_threads: Option<usize>,
    on_terminal: bool,
    meter: RefCell<Weak<Meter>>,
}

/// The input, read and checked whole.
pub(crate) struct Input<P> {
    pub(crate) instances: Vec<Instance<P>>,
    pub(crate) source: Source,
}

impl<'a, T: Plugin> Job<'a, T> {
    pub(super) fn new(plugin: &'a T, shared: &'a Shared, flags: Flags) -> Self {
        Self {
            plugin,
            shared,
            flags,
            interrupt: process::interrupt(),
            memory_limit: Cell::new(None),
            held: Cell::new(0),
            most_threads: memory::threads_that_fit(),
            on_terminal: io::stderr().is_terminal(),
            meter: RefCell::default(),
        }
    }

    /// Reads the instances that `--case` selects. From then on, Ctrl-C cancels the search, and a
    /// second one ends the program.
    pub(crate) fn read(&self) -> Result<Input<T::Problem>, Failure> {
        if self.shared.file.as_os_str() == "-" && io::stdin().is_terminal() {
            tell("note: reading standard input; end it with Ctrl-D");
        }
        let source = Source::open(&self.shared.file)?;
        let problems = self.plugin.read(&source, &self.flags)?;
        source.take_notes().iter().for_each(|note| tell(format_args!("note: {note}")));
        let count = problems.len();
        if count == 0 {
            return Err(Failure::usage("the input holds no instance"));
        }
        let wanted = self.shared.case.map(usize::from);
        if let Some(case) = wanted.filter(|&case| case > count) {
            return Err(Failure::usage(format!("there is no case {case}: the input holds {count}")));
        }
        let instances = (1..)
            .zip(problems)
            .filter(|&(case, _)| wanted.is_none_or(|wanted| wanted == case))
            .map(|(case, problem)| Instance { case, problem })
            .collect();
        self.measure_memory();
        process::listen_for_ctrl_c();
        Ok(Input { instances, source })
    }

    /// Reads the input of a command that takes one instance.
    pub(crate) fn read_one(&self) -> Result<(Instance<T::Problem>, Source), Failure> {
        let Input { mut instances, source } = self.read()?;
        match (instances.len(), instances.pop()) {
            (1, Some(instance)) => Ok((instance, source)),
            (count, _) => {
                Err(Failure::usage(format!("the input holds {count} instances; choose one with --case N")))
            }
        }
    }

    /// The puzzle's own flags.
    pub(crate) fn flags(&self) -> &Flags {
        &self.flags
    }

    /// The limits for one search, with a progress bar under `title` that goes when they are dropped.
    pub(crate) fn options(&self, title: &str) -> Options<CostOf<T>> {
        self.options_after(Duration::ZERO, title)
    }

    /// As [`options`](Self::options), for a search whose preparation has `spent` some of its time.
    pub(crate) fn options_after(&self, spent: Duration, title: &str) -> Options<CostOf<T>> {
        let mut options = Options::new().cancel_token(self.interrupt.clone());
        options.time_limit = self.shared.time_limit.map(|limit| limit.saturating_sub(spent));
        options.max_states = self.shared.max_states;
        options.memory_limit = self.memory_limit.get();
        options.resident_limit =
            options.memory_limit.map(|limit| memory::resident_limit(limit, self.held.get()));
        if let Some(meter) = self.keep_progress() {
            let title = title.to_owned();
            let horizon = Horizon { time: options.time_limit, states: options.max_states };
            options = options.on_progress(move |progress| {
                if meter.is_due() {
                    let bound = Some(progress.lower_bound).filter(|&bound| bound > Cost::ZERO);
                    meter.draw(&title, horizon, &progress.stats, bound.map(cost_text));
                }
            });
        }
        options = options.threads(self.shared.threads.map_or(0, usize::from));
        match self.most_threads {
            Some(most) if most < options.thread_count() => options.threads(most),
            _ => options,
        }
    }

    /// Whether the engine called `name` has any use for [`Plugin::prepare`].
    pub(crate) fn needs_preparation(&self, abilities: &Abilities<T::Problem>, name: &str) -> bool {
        !self.plugin.prepares_only_heuristic() || abilities.reads_heuristic(name)
    }

    /// Calls [`Plugin::prepare`] under the limits, and gives the time that it took.
    pub(crate) fn prepare(
        &self,
        instance: &mut Instance<T::Problem>,
        max_states: Option<u64>,
    ) -> Result<Duration, Error<CostOf<T>>> {
        let started = Instant::now();
        let mut options = self.options(&format!("case {}, preparing", instance.case));
        options.max_states = max_states;
        options.shared_budget = Some(Run::new(&options).budget().clone());
        let prepared = self.plugin.prepare(&mut instance.problem, &options);
        let spent = started.elapsed();
        // What it loaded belongs to the problem, not to the search. Quick work loads little, and
        // asking the system takes longer than most searches.
        if spent > Duration::from_millis(2) {
            self.measure_memory();
        }
        prepared.map(|()| spent)
    }

    /// Whether Ctrl-C has been pressed.
    pub(crate) fn is_interrupted(&self) -> bool {
        self.interrupt.is_cancelled()
    }

    /// Call when the problems have grown, so that the default limit leaves out what they take.
    fn measure_memory(&self) {
        self.memory_limit.set(match self.shared.memory_limit {
            Some(size) => Some(usize::try_from(size.0).unwrap_or(usize::MAX)),
            None => memory::default_limit(),
        });
        self.held.set(resident_memory().unwrap_or(0));
    }

    /// While the result is held, searches share one bar, so that many short ones show progress too.
    pub(crate) fn keep_progress(&self) -> Option<Arc<Meter>> {
        self.on_terminal.then(|| {
            let meter = self.meter.borrow().upgrade().unwrap_or_else(Meter::new);
            self.meter.replace(Arc::downgrade(&meter));
            meter
        })
    }

    /// Runs `print` with the progress bar out of its way.
    pub(crate) fn above_progress<R>(&self, print: impl FnOnce() -> R) -> R {
        let meter = self.meter.borrow().upgrade();
        match meter {
            Some(meter) => meter.above(print),
            None => print(),
        }
    }
}

fn parse_size(text: &str) -> Result<ByteSize, &'static str> {
    text.parse().map_err(|_| "expected a size such as 512MiB or 2GB")
}

/// A bare number is seconds.
pub(super) fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    time.ok_or("expected a time such as 500ms, 30s or 2h")
}

pub(crate) fn parse_positive(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "expected a whole number, 1 or more")
}
