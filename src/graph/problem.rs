//! Searching a graph that already exists.

use std::fmt;

use petgraph::Direction::Incoming;
use petgraph::visit::{EdgeRef, IntoEdges, IntoEdgesDirected, NodeIndexable};

use crate::problem::{Backward, Cost, Decode, SearchProblem};

/// Any petgraph graph as a [`SearchProblem`]: states are its node ids, and actions its edge ids.
///
/// It takes a reference to a `Graph`, `StableGraph`, `GraphMap`, `MatrixGraph` or `Csr`, directed or
/// not, or an adapter such as `Reversed` or `EdgeFiltered`. Where the graph gives incoming edges, the
/// problem is [`Backward`], so the bidirectional engine fits.
///
/// ```
/// use statewalk::{graph::GraphProblem, petgraph::graph::UnGraph};
///
/// let roads = UnGraph::<(), u32>::from_edges([(0, 1, 7), (1, 2, 2), (0, 2, 12)]);
/// let trip = GraphProblem::new(&roads, 2.into(), [0.into()], |road| *road.weight());
/// assert_eq!(statewalk::graph::analyze(&trip)?.optimal_cost, Some(9));
/// # Ok::<(), statewalk::Error<u32>>(())
/// ```
#[derive(Clone)]
pub struct GraphProblem<G: IntoEdges, F, H> {
    graph: G,
    start: G::NodeId,
    /// Sorted by index.
    goals: Vec<(usize, G::NodeId)>,
    cost: F,
    heuristic: H,
}

impl<G, F, C> GraphProblem<G, F, fn(G::NodeId) -> C>
where
    G: IntoEdges + NodeIndexable,
    F: Fn(G::EdgeRef) -> C,
    C: Cost,
{
    /// The search from `start` to any of `goals`, where `cost` prices an edge.
    ///
    /// # Panics
    ///
    /// If the graph does when asked for a node that it lacks, as `GraphMap` does.
    pub fn new(graph: G, start: G::NodeId, goals: impl IntoIterator<Item = G::NodeId>, cost: F) -> Self {
        let mut goals: Vec<_> = goals.into_iter().map(|goal| (graph.to_index(goal), goal)).collect();
        goals.sort_unstable_by_key(|&(index, _)| index);
        Self { graph, start, goals, cost, heuristic: |_| C::ZERO }
    }

    /// Adds an estimate that is never more than the cheapest cost from a node to a goal.
    pub fn with_heuristic<H: Fn(G::NodeId) -> C>(self, heuristic: H) -> GraphProblem<G, F, H> {
        GraphProblem { graph: self.graph, start: self.start, goals: self.goals, cost: self.cost, heuristic }
    }
}

/// Graph types differ on which way round they give an undirected or incoming edge.
fn other_end<E: EdgeRef<NodeId: PartialEq>>(edge: E, node: E::NodeId) -> E::NodeId {
    if edge.source() == node { edge.target() } else { edge.source() }
}

impl<G, F, H, C> SearchProblem for GraphProblem<G, F, H>
where
    G: IntoEdges + NodeIndexable,
    F: Fn(G::EdgeRef) -> C,
    H: Fn(G::NodeId) -> C,
    C: Cost,
{
    type State = G::NodeId;
    type Action = G::EdgeId;
    type Key = u64;
    type Cost = C;

    fn start(&self) -> G::NodeId {
        self.start
    }
    fn successors(&self, &node: &G::NodeId, emit: &mut impl FnMut(G::EdgeId, G::NodeId, C)) {
        for edge in self.graph.edges(node) {
            emit(edge.id(), other_end(edge, node), (self.cost)(edge));
        }
    }
    fn is_goal(&self, &node: &G::NodeId) -> bool {
        self.goals.binary_search_by_key(&self.graph.to_index(node), |&(index, _)| index).is_ok()
    }
    fn memo_key(&self, &node: &G::NodeId) -> u64 {
        self.graph.to_index(node) as u64
    }
    fn heuristic(&self, &node: &G::NodeId) -> C {
        (self.heuristic)(node)
    }
    fn key_bound(&self) -> Option<u64> {
        // A start or goal that the graph lacks is a node with no edges.
        let named = self.goals.last().map_or(0, |&(index, _)| index).max(self.graph.to_index(self.start));
        Some(self.graph.node_bound().max(named.checked_add(1)?) as u64)
    }
}

impl<G, F, H, C> Backward for GraphProblem<G, F, H>
where
    G: IntoEdgesDirected + NodeIndexable,
    F: Fn(G::EdgeRef) -> C,
    H: Fn(G::NodeId) -> C,
    C: Cost,
{
    fn goals(&self, emit: &mut impl FnMut(G::NodeId)) {
        self.goals.iter().for_each(|&(_, goal)| emit(goal));
    }
    fn predecessors(&self, &node: &G::NodeId, emit: &mut impl FnMut(G::NodeId, C)) {
        for edge in self.graph.edges_directed(node, Incoming) {
            emit(other_end(edge, node), (self.cost)(edge));
        }
    }
}

impl<G, F, H, C> Decode for GraphProblem<G, F, H>
where
    G: IntoEdges + NodeIndexable,
    F: Fn(G::EdgeRef) -> C,
    H: Fn(G::NodeId) -> C,
    C: Cost,
{
    fn decode(&self, key: u64) -> G::NodeId {
        self.graph.from_index(key as usize)
    }
}

impl<G: IntoEdges<NodeId: fmt::Debug>, F, H> fmt::Debug for GraphProblem<G, F, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let goals: Vec<_> = self.goals.iter().map(|(_, goal)| goal).collect();
        f.debug_struct("GraphProblem")
            .field("start", &self.start)
            .field("goals", &goals)
            .finish_non_exhaustive()
    }
}
