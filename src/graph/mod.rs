//! The state graph: building, analysis and export.

mod analysis;
mod build;
mod count;
mod explore;
mod export;
mod frontier;
mod index;
mod problem;
mod routes;
mod solutions;
mod state_graph;
mod survey;
mod ties;

pub use analysis::{Analysis, AnalysisOf, analyze, analyze_with};
pub use build::{build, build_with};
pub use count::SolutionCount;
#[cfg(feature = "cli")]
pub(crate) use export::Destination;
pub use export::{Export, Format};
pub use problem::GraphProblem;
pub use solutions::{OptimalSolutions, optimal_solutions_with};
pub use state_graph::{Cut, Edge, Node, Scope, StateGraph, StateGraphOf};
