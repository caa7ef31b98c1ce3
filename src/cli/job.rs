//! What every command starts from: the instances that were read, and the shared flags.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;

use super::failure::{Failure, tell};
use super::flags::Flags;
use super::plugin::{CostOf, Plugin};
use super::text::Source;
use crate::search::{CancelToken, Options};

/// The arguments of every command that takes a puzzle.
#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Shared {
    /// The puzzle, as `list` names it
    pub(crate) puzzle: String,
    /// The input file, or - for standard input
    #[arg(default_value = "-")]
    pub(crate) file: PathBuf,
    /// Take only the Nth instance in the file, from 1
    #[arg(long, value_name = "N")]
    pub(crate) case: Option<NonZeroUsize>,
    /// Stop each search after this long, such as 30s or 2h
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    pub(crate) time_limit: Option<Duration>,
    /// Stop each search at this much memory, such as 512MiB
    #[arg(long, value_name = "SIZE")]
    pub(crate) memory_limit: Option<ByteSize>,
    /// Stop each search after this many states
    #[arg(long, value_name = "N")]
    pub(crate) max_states: Option<u64>,
    /// Threads for the parallel engines [default: all cores]
    #[arg(long, value_name = "N")]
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
}

/// The input, read and checked whole.
pub(crate) struct Input<P> {
    pub(crate) instances: Vec<Instance<P>>,
    pub(crate) source: Source,
}

impl<'a, T: Plugin> Job<'a, T> {
    pub(super) fn new(plugin: &'a T, shared: &'a Shared, flags: Flags) -> Self {
        Self { plugin, shared, flags, interrupt: CancelToken::new() }
    }

    /// Reads the instances that `--case` selects. From then on, Ctrl-C cancels the search.
    pub(crate) fn read(&self) -> Result<Input<T::Problem>, Failure> {
        let source = Source::open(&self.shared.file)?;
        let problems = self.plugin.read(&source, &self.flags)?;
        source.take_notes().iter().for_each(|note| tell(format_args!("note: {note}")));
        let count = problems.len();
        let wanted = self.shared.case.map(usize::from);
        if let Some(case) = wanted.filter(|&case| case > count) {
            return Err(Failure::usage(format!("there is no case {case}: the input holds {count}")));
        }
        let instances = (1..)
            .zip(problems)
            .filter(|&(case, _)| wanted.is_none_or(|wanted| wanted == case))
            .map(|(case, problem)| Instance { case, problem })
            .collect();
        let interrupt = self.interrupt.clone();
        // This fails only if the user's `main` has a handler of its own, which then stays.
        let _ = ctrlc::set_handler(move || interrupt.cancel());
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
    pub(crate) fn options(&self, _title: &str) -> Options<CostOf<T>> {
        let mut options = Options::new().cancel_token(self.interrupt.clone());
        options.time_limit = self.shared.time_limit;
        options.memory_limit =
            self.shared.memory_limit.map(|size| usize::try_from(size.0).unwrap_or(usize::MAX));
        options.max_states = self.shared.max_states;
        options.threads(self.shared.threads.map_or(0, usize::from))
    }

    /// Runs `print` with the progress bar out of its way.
    pub(crate) fn above_progress<R>(&self, print: impl FnOnce() -> R) -> R {
        print()
    }
}
