//! Dijkstra's algorithm on nodes that are already numbered.
//!
//! petgraph's takes one source, adds without a check and cannot be stopped.

use crate::problem::{Cost, is_wall};
use crate::search::Clock;
use crate::store::{Budget, Exhausted, MeteredVec, OpenList};

/// An edge, or the way into a source. `via` is whatever tells the caller which.
pub(crate) struct Step<C, V> {
    pub(crate) to: usize,
    pub(crate) cost: C,
    pub(crate) via: V,
}

/// The cheapest cost between each node and a set of sources.
pub(crate) struct Routes<C, V> {
    pub(crate) costs: MeteredVec<Option<C>>,
    /// The last step to each node that has a cost.
    pub(crate) via: MeteredVec<V>,
    /// Whether an overflow left some cost missing or in doubt.
    pub(crate) overflowed: bool,
}

impl<C: Cost, V: Copy + Default> Routes<C, V> {
    /// About what finding routes takes for each node.
    pub(crate) const BYTES_PER_NODE: usize = size_of::<(Option<C>, V)>() + size_of::<(C, usize)>();

    /// `settle(node, cost, via)` gives the edges from a node. It is called once for each node that is reached,
    /// cheapest first. No cost may be negative or NaN.
    pub(crate) fn find<E: IntoIterator<Item = Step<C, V>>>(
        nodes: usize,
        sources: impl IntoIterator<Item = Step<C, V>>,
        budget: &Budget,
        mut settle: impl FnMut(usize, C, V) -> Result<E, Exhausted>,
    ) -> Result<Self, Exhausted> {
        let mut routes =
            Self { costs: MeteredVec::new(budget), via: MeteredVec::new(budget), overflowed: false };
        routes.costs.resize(nodes, None)?;
        routes.via.resize(nodes, V::default())?;
        let (mut open, mut too_far, clock) =
            (OpenList::new(budget), MeteredVec::new(budget), Clock::new(budget));
        sources.into_iter().try_for_each(|source| routes.relax(&mut open, source))?;

        while let Some((cost, node)) = open.pop()? {
            clock.tick()?;
            if routes.costs[node] != Some(cost) {
                continue;
            }
            for step in settle(node, cost, routes.via[node])? {
                match cost.checked_add(step.cost) {
                    Some(cost) => routes.relax(&mut open, Step { cost, ..step })?,
                    None if is_wall(step.cost)
                        || routes.costs[step.to].is_some_and(|known| known <= cost) => {}
                    None => too_far.push(step.to)?,
                }
            }
        }
        routes.overflowed =
            too_far.iter().any(|&node| !C::OVERFLOW_IS_DEAREST || routes.costs[node].is_none());
        Ok(routes)
    }

    #[inline(always)]
    fn relax(
        &mut self,
        open: &mut OpenList<C, usize>,
        Step { to, cost, via }: Step<C, V>,
    ) -> Result<(), Exhausted> {
        if self.costs[to].is_none_or(|known| cost < known) {
            (self.costs[to], self.via[to]) = (Some(cost), via);
            open.push(cost, to)?;
        }
        Ok(())
    }
}
