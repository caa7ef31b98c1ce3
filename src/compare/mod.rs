//! Runs several engines on one problem, checks their answers against each other, and shows what
//! each one cost. A [`Study`] does so for variants of a problem, over many instances.
//!
//! ```
//! use statewalk::{Abilities, compare::Contest, engine::Beam};
//!
//! let problem = statewalk::from_fn(1_u64, |&n| [n + 1, n * 2], |&n| n == 100);
//! let comparison = Contest::new(Abilities::new().parallel())
//!     .only(["bfs", "parallel-bfs", "astar"])?
//!     .with_engine("narrow-beam", Beam::new(50))
//!     .repeat(3)
//!     .run(&problem);
//! assert!(comparison.faults.is_empty());
//! println!("{comparison}");
//! # Ok::<(), statewalk::Reason>(())
//! ```

mod comparison;
mod contest;
mod faults;
mod plot;
mod records;
mod replay;
mod study;
mod table;
mod text;
mod totals;

#[cfg(feature = "cli")]
pub(crate) use comparison::row_name;
pub use comparison::{Comparison, Row, Timing, Verdict};
pub use contest::Contest;
#[cfg(feature = "cli")]
pub(crate) use contest::DEFAULT_TIME_LIMIT;
pub use records::{Format, Writer};
#[cfg(feature = "cli")]
pub(crate) use replay::follow;
pub use study::Study;
#[cfg(feature = "cli")]
pub(crate) use table::Table;
pub use totals::{Means, Total, Totals};
