//! The `census` command.

use crate::cli::failure::{Failure, Status};
use crate::cli::job::{Job, Shared};
use crate::cli::plugin::Plugin;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    pub(crate) shared: Shared,
}

pub(crate) fn run<T: Plugin>(_args: &Args, _job: &Job<'_, T>) -> Result<Status, Failure> {
    Err(Failure::usage("census is not written yet"))
}
