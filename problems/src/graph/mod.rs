//! An explicit graph, from NetworkX's node-link JSON or a CSV edge list.
//!
//! ```
//! use statewalk::{Engine, engine::Dijkstra};
//! use statewalk_problems::graph::{GraphBuilder, Weight};
//!
//! let edges = GraphBuilder::directed().edge("a", "b", 2).edge("b", "c", 3).edge("a", "c", 9);
//! let graph = edges.start("a").goal("c").build()?;
//! assert_eq!(Dijkstra::default().solve(&graph)?.solution.unwrap().cost, Weight::from(5));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod reader;
mod rules;
mod weight;

use statewalk::Abilities;
use statewalk::cli::{Flag, Flags, InputError, Plugin, Source};

pub use builder::{GraphBuilder, GraphError};
pub use reader::read;
pub use rules::{Edge, Graph};
pub use weight::Weight;

/// `graph` on the command line.
#[derive(Clone, Copy, Debug, Default)]
pub struct GraphPlugin;

impl Plugin for GraphPlugin {
    type Problem = Graph;

    fn name(&self) -> &str {
        "graph"
    }
    fn about(&self) -> &str {
        "the cheapest path in a graph (node-link JSON, or a CSV edge list)"
    }
    fn flags(&self) -> Vec<Flag> {
        vec![
            Flag::value("from", "NODE", "A start, in place of the file's; may be repeated"),
            Flag::value("to", "NODE", "A goal, in place of the file's; may be repeated"),
        ]
    }
    fn read(&self, source: &Source, flags: &Flags) -> Result<Vec<Graph>, InputError> {
        read(source, &flags.all("from").collect::<Vec<_>>(), &flags.all("to").collect::<Vec<_>>())
    }
    #[inline]
    fn abilities(&self) -> Abilities<Graph> {
        Abilities::new().parallel().backward()
    }
    // A file's heuristic may overestimate, so the default engine must not rely on it.
    fn default_engine(&self) -> &str {
        "dijkstra"
    }
    fn parse_cost(&self, text: &str) -> Option<Weight> {
        text.parse().ok()
    }
    fn state_label(&self, graph: &Graph, &node: &usize) -> String {
        on_one_line(graph.label(node))
    }
    fn action_label(&self, graph: &Graph, edge: &Edge) -> String {
        match graph.action(edge.index) {
            Some(action) => on_one_line(action),
            None => on_one_line(&format!("{} to {}", graph.id(edge.source), graph.id(edge.target))),
        }
    }
}

/// Names come from the file and go to a terminal, so control characters are spelt out.
fn on_one_line(text: &str) -> String {
    text.chars()
        .map(|found| if found.is_control() { found.escape_default().collect() } else { String::from(found) })
        .collect()
}
