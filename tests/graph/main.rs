//! The state graph through the public API.

mod analysis;
mod build;
mod cheapest;
mod deep;
mod formats;
mod maze;
mod petgraph_problems;
mod save;
mod solutions;
mod ties;
