//! State-space search: describe a puzzle once, then swap engines to compare them and export the
//! state graph.

mod abilities;
pub mod census;
pub mod check;
#[cfg(feature = "cli")]
pub mod cli;
pub mod compare;
pub mod dp;
pub mod engine;
pub mod graph;
pub mod heuristic;
mod problem;
mod search;
mod store;

pub use abilities::Abilities;
pub use engine::{Engine, distances, solve, solve_with};
pub use petgraph;
pub use problem::*;
pub use search::{
    CancelToken, Error, Options, Outcome, Progress, Reason, Report, Run, Solution, SolutionOf, Stats,
};
