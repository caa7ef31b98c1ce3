//! Cheapest paths in a finished graph.
//!
//! petgraph's `dijkstra` takes one source, adds without a check and cannot be stopped.

use std::iter;

use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;

use super::clock::Clock;
use super::state_graph::Graph;
use crate::problem::{Cost, cheaper, is_wall};
use crate::search::Reason;
use crate::store::{Budget, Exhausted, MeteredVec, OpenList};

/// The cheapest cost between each node and a set of sources.
pub(super) struct Routes<C> {
    pub(super) costs: MeteredVec<Option<C>>,
    /// Each node's first edge towards its source.
    via: MeteredVec<EdgeIndex>,
    /// Whether an overflow left some cost missing or in doubt.
    pub(super) overflowed: bool,
}

impl<C: Cost> Routes<C> {
    /// About what finding routes takes for each node.
    pub(super) const BYTES_PER_NODE: usize =
        size_of::<(Option<C>, EdgeIndex)>() + size_of::<(C, NodeIndex)>();

    /// From the starts, never going on through a goal. `price` turns an edge's cost into a `C`.
    pub(super) fn from_starts<S, A, E: Copy>(
        graph: &Graph<S, A, E>,
        price: fn(E) -> C,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        Self::find(graph, Outgoing, price, budget)
    }

    pub(super) fn to_goals<S, A, E: Copy>(
        graph: &Graph<S, A, E>,
        price: fn(E) -> C,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        Self::find(graph, Incoming, price, budget)
    }

    /// For routes from the starts: the cost of the nearest goal.
    pub(super) fn optimum<S, A, E>(&self, graph: &Graph<S, A, E>) -> Result<Option<C>, Reason> {
        let goals = || graph.node_indices().filter(|&node| graph[node].goal);
        let optimum = goals().filter_map(|node| self.costs[node.index()]).reduce(|a, b| cheaper(Some(a), b));
        let is_in_doubt = self.overflowed && !(optimum.is_some() && C::OVERFLOW_IS_DEAREST);
        if is_in_doubt && goals().next().is_some() { Err(Reason::Overflow) } else { Ok(optimum) }
    }

    fn find<S, A, E: Copy>(
        graph: &Graph<S, A, E>,
        direction: Direction,
        price: fn(E) -> C,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let forward = direction == Outgoing;
        let (mut costs, mut via) = (MeteredVec::new(budget), MeteredVec::new(budget));
        costs.resize(graph.node_count(), None)?;
        via.resize(graph.node_count(), EdgeIndex::end())?;
        let mut open = OpenList::new(budget);
        for node in
            graph.node_indices().filter(|&node| if forward { graph[node].start } else { graph[node].goal })
        {
            costs[node.index()] = Some(C::ZERO);
            open.push(C::ZERO, node)?;
        }

        let mut out_of_range = MeteredVec::new(budget);
        let clock = Clock::new(budget);
        while let Some((cost, node)) = open.pop()? {
            clock.tick()?;
            if costs[node.index()] != Some(cost) || (forward && graph[node].goal) {
                continue;
            }
            for edge in graph.edges_directed(node, direction) {
                let next = if forward { edge.target() } else { edge.source() };
                let step = price(edge.weight().cost);
                match cost.checked_add(step) {
                    Some(sum) if costs[next.index()].is_none_or(|known| sum < known) => {
                        (costs[next.index()], via[next.index()]) = (Some(sum), edge.id());
                        open.push(sum, next)?;
                    }
                    Some(_) => {}
                    None if is_wall(step) || costs[next.index()].is_some_and(|known| known <= cost) => {}
                    None => out_of_range.push(next)?,
                }
            }
        }
        let overflowed =
            out_of_range.iter().any(|node| !C::OVERFLOW_IS_DEAREST || costs[node.index()].is_none());
        Ok(Self { costs, via, overflowed })
    }

    /// For routes to the goals: the start that is nearest to one, and the edges from there.
    pub(super) fn best_path<S, A>(&self, graph: &Graph<S, A, C>) -> Option<(NodeIndex, Vec<EdgeIndex>)> {
        let starts = graph.node_indices().take_while(|&node| graph[node].start);
        let (start, _) = starts
            .filter_map(|node| Some((node, self.costs[node.index()]?)))
            .reduce(|best, other| if other.1 < best.1 { other } else { best })?;
        let leave = |node: NodeIndex| Some(self.via[node.index()]).filter(|&edge| edge != EdgeIndex::end());
        let edges = iter::successors(leave(start), |edge| leave(graph.raw_edges()[edge.index()].target()));
        Some((start, edges.collect()))
    }
}
