//! Counting optimal solutions without listing them.

use std::collections::HashMap;
use std::fmt;

use num_bigint::BigUint;
use petgraph::Direction::Incoming;
use petgraph::algo::toposort;
use petgraph::graph::{EdgeReference, NodeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef, NodeFiltered};

use super::clock::Clock;
use super::routes::Routes;
use super::state_graph::{Edge, Graph};
use super::ties::{is_dearer, is_tight};
use crate::problem::Cost;
use crate::search::Reason;
use crate::store::{Budget, KeyHasher, MeteredVec};

/// An exact number of solutions, of any size.
///
/// It displays in decimal, or as `unbounded` if a free cycle lies on an optimal route.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SolutionCount(Option<BigUint>);

impl SolutionCount {
    /// Whether a free cycle lies on an optimal route, so that there is no end to the solutions.
    pub fn is_unbounded(&self) -> bool {
        self.0.is_none()
    }

    /// The count, unless it is unbounded or too large for a `u128`.
    pub fn to_u128(&self) -> Option<u128> {
        self.0.as_ref()?.try_into().ok()
    }
}

impl fmt::Display for SolutionCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(count) => count.fmt(f),
            None => f.pad("unbounded"),
        }
    }
}

impl fmt::Debug for SolutionCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The optimal cost, and the number of sequences of moves that meet it.
pub(super) fn count_optimal<S, A, C: Cost>(
    graph: &Graph<S, A, C>,
    budget: &Budget,
) -> Result<(Option<C>, SolutionCount), Reason> {
    let Routes { costs, overflowed, .. } = Routes::from_starts(graph, budget)?;
    let goals = || {
        let goals = graph.node_indices().filter(|&node| graph[node].goal);
        goals.filter_map(|node| Some((node, costs[node.index()]?)))
    };
    let optimum = goals().map(|(_, cost)| cost).reduce(|best, cost| if cost < best { cost } else { best });
    let Some(optimum) = optimum.filter(|_| C::OVERFLOW_IS_DEAREST || !overflowed) else {
        let is_solvable = graph.node_weights().any(|node| node.goal);
        return if is_solvable {
            Err(Reason::Overflow)
        } else {
            Ok((None, SolutionCount(Some(BigUint::ZERO))))
        };
    };

    // Walk back from the optimal goals, along the moves of cheapest paths.
    let (mut is_optimal, mut is_seen) = (MeteredVec::new(budget), MeteredVec::new(budget));
    is_optimal.resize(graph.edge_count(), false)?;
    is_seen.resize(graph.node_count(), false)?;
    let mut pending = MeteredVec::new(budget);
    for (goal, _) in goals().filter(|&(_, cost)| !is_dearer(cost, optimum)) {
        is_seen[goal.index()] = true;
        pending.push(goal)?;
    }
    let clock = Clock::new(budget);
    while let Some(node) = pending.pop() {
        clock.tick()?;
        for edge in graph.edges_directed(node, Incoming).filter(|edge| !graph[edge.source()].goal) {
            let ends = costs[edge.source().index()].zip(costs[node.index()]);
            if ends.is_some_and(|(from, to)| is_tight(from, edge.weight().cost, to)) {
                is_optimal[edge.id().index()] = true;
                if !std::mem::replace(&mut is_seen[edge.source().index()], true) {
                    pending.push(edge.source())?;
                }
            }
        }
    }
    drop(costs);
    Ok((Some(optimum), SolutionCount(count_paths(graph, &is_seen, &is_optimal, budget)?)))
}

/// The paths from starts to goals over the chosen nodes and edges, or `None` if those hold a cycle.
fn count_paths<S, A, C>(
    graph: &Graph<S, A, C>,
    nodes: &[bool],
    edges: &[bool],
    budget: &Budget,
) -> Result<Option<BigUint>, Reason> {
    let is_chosen = |edge: EdgeReference<'_, Edge<A, C>>| edges[edge.id().index()];
    let mut charge = budget.charge();
    // The order and the stack of `toposort`.
    charge.add((graph.node_count() + graph.edge_count()) * size_of::<NodeIndex>())?;
    let (clock, chosen) = (Clock::new(budget), EdgeFiltered::from_fn(graph, is_chosen));
    let order = toposort(
        &NodeFiltered::from_fn(&chosen, |node: NodeIndex| nodes[node.index()] && clock.tick().is_ok()),
        None,
    );
    clock.tick()?;
    let Ok(order) = order else { return Ok(None) };

    // A count can run to kilobytes, so only those still to be passed on are kept.
    let mut waiting: HashMap<NodeIndex, BigUint, _> = HashMap::with_hasher(KeyHasher);
    let bytes = |count: &BigUint| if count.bits() == 0 { 0 } else { 96 + count.bits() as usize / 8 };
    let mut total = BigUint::ZERO;
    for node in order {
        clock.tick()?;
        let arrived = waiting.remove(&node).unwrap_or_default();
        charge.release(bytes(&arrived));
        let count = arrived + u32::from(graph[node].start);
        for edge in graph.edges(node).filter(|&edge| is_chosen(edge)) {
            let sum = waiting.entry(edge.target()).or_default();
            let before = bytes(sum);
            *sum += &count;
            charge.add(bytes(sum) - before)?;
        }
        if graph[node].goal {
            total += count;
        }
    }
    Ok(Some(total))
}
