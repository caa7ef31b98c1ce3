//! What every run shares: options, limits, progress, results and errors.

mod error;
mod options;
mod path;
mod repeatable;
mod report;
mod resident;
mod run;
mod team;

pub use error::{Error, Reason};
pub(crate) use error::{reason_name, status_name};
pub use options::{CancelToken, Options, Progress};
pub(crate) use path::{Claim, Role, trace_tags, trace_to};
pub(crate) use repeatable::with_repeatable_moves;
pub use report::{Outcome, Report, Solution, SolutionOf, Stats};
pub(crate) use resident::resident_memory;
pub use run::Run;
pub(crate) use run::check_step;
