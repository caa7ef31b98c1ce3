//! What an engine loses by being written outside the crate.

#[path = "../../examples/custom_engine.rs"]
#[expect(dead_code, reason = "the example's `main`")]
mod example;

use example::CustomAStar;
use statewalk::engine::AStar;

use super::generic::ours;
use super::others::pancakes;
use super::{Row, work};

pub(crate) fn rows() -> Vec<Row> {
    vec![Row::new(
        "custom A* against the built-in",
        ("examples/custom_engine.rs", || work([pancakes(14, 3)], |stacks| ours(CustomAStar, stacks))),
        ("astar", || work([pancakes(14, 3)], |stacks| ours(AStar::default(), stacks))),
    )]
}
