//! What every run shares: options, limits, progress, results and errors.

mod clock;
mod error;
mod expand;
mod listing;
mod options;
mod path;
mod paused;
mod repeatable;
mod report;
mod resident;
mod run;
mod team;

pub(crate) use clock::Clock;
pub use error::{Error, Reason};
pub(crate) use error::{reason_name, status_name};
pub(crate) use expand::{starts, try_successors, try_successors_within};
pub(crate) use listing::Listing;
pub use options::{CancelToken, Options, Progress};
pub(crate) use path::{Claim, Role, along, trace_tags, trace_to};
pub(crate) use paused::Paused;
pub(crate) use repeatable::with_repeatable_moves;
pub use report::{Outcome, Report, Solution, SolutionOf, Stats};
pub(crate) use resident::resident_memory;
pub use run::Run;
pub(crate) use run::check_step;
