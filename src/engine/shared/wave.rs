//! What a breadth-first search has found, and what it has learnt about costs.

use crate::problem::{Cost, SearchProblem, cost_text};
use crate::search::{Reason, check_step};
use crate::store::{Budget, Exhausted, Fifo, NodeId, Trail};

/// The states to expand next, and the links that lead to them.
pub(crate) struct Wave<P: SearchProblem, H> {
    /// The newest nodes of `trail`, in its order.
    pub(crate) queue: Fifo<H>,
    pub(crate) trail: Trail,
    pub(crate) goal: Option<NodeId>,
    /// States behind a paid step, with their parents. They wait unmarked, as a free step may still
    /// reach them at the current cost.
    pub(crate) paid: Fifo<(P::State, NodeId)>,
}

impl<P: SearchProblem, H> Wave<P, H> {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self { queue: Fifo::new(budget), trail: Trail::new(budget), goal: None, paid: Fifo::new(budget) }
    }

    /// Adds what another thread found.
    pub(crate) fn append(&mut self, other: Self) -> Result<(), Exhausted> {
        self.goal = self.goal.or(other.goal.map(|goal| self.trail.last() + goal));
        self.queue.append(other.queue)?;
        self.paid.append(other.paid)?;
        self.trail.append(other.trail)
    }
}

/// What is known of the costs of steps, and so how they are treated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Steps<C> {
    /// The one cost above zero.
    pub(crate) unit: Option<C>,
    /// Every step counts as one, whatever it costs.
    pub(crate) ignore_costs: bool,
    /// Free steps are expected, so paid ones wait.
    pub(crate) zero_one: bool,
    /// A step did not cost `unit`, and was taken as if it did.
    pub(crate) miscounted: bool,
}

impl<C: Cost> Steps<C> {
    pub(crate) fn new(ignore_costs: bool) -> Self {
        Self { unit: None, ignore_costs, zero_one: false, miscounted: false }
    }

    /// Takes note of a step that does not cost `unit`.
    #[cold]
    #[inline(never)]
    pub(crate) fn observe(&mut self, step: C) -> Result<(), Reason> {
        check_step(step)?;
        match self.unit {
            None if step > C::ZERO => self.unit = Some(step),
            Some(unit) if step == unit => {}
            Some(unit) if step > C::ZERO && !self.ignore_costs => {
                return Err(Reason::Unfit(format!(
                    "breadth-first search needs every move to cost 0 or one same amount, but found {} and {}; \
                     use dijkstra, astar, idastar or memo-dfs",
                    cost_text(unit),
                    cost_text(step)
                )));
            }
            _ => self.miscounted = true,
        }
        Ok(())
    }
}
