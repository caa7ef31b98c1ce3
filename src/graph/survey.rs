//! An A* search that keeps its table, to tell which moves can lie on an optimal solution.

use super::ties::{Optimum, Total, may_tie};
use crate::problem::{Cost, SearchProblem, is_wall, least_total};
use crate::search::{Reason, Run};
use crate::store::{Budget, KeyMap, MeteredVec, OpenList};

/// How far a survey goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Until {
    /// The optimal cost is known. With floats that takes the last tie, as rounding may hide a cheaper one.
    FirstGoal,
    /// Every state on an optimal solution has its cheapest cost too.
    LastTie,
}

/// The cheapest known cost from a start to each state that was met.
pub(super) struct Survey<P: SearchProblem> {
    index: KeyMap<P::Key, u32>,
    /// By the states' numbers.
    pub(super) costs: MeteredVec<P::Cost>,
    /// One for each key.
    pub(super) starts: Vec<P::State>,
    pub(super) optimum: Option<P::Cost>,
}

impl<P: SearchProblem> Survey<P> {
    pub(super) fn new(problem: &P, budget: &Budget) -> Self {
        Self {
            index: KeyMap::new(budget, problem.key_bound()),
            costs: MeteredVec::new(budget),
            starts: Vec::new(),
            optimum: None,
        }
    }

    pub(super) fn search(
        &mut self,
        problem: &P,
        run: &mut Run<'_, P::Cost>,
        until: Until,
    ) -> Result<(), Reason> {
        let mut open = OpenList::new(run.budget());
        let mut moves = Vec::new();
        problem.starts(&mut |state| moves.push((state, P::Cost::ZERO)));
        let mut path = None;
        loop {
            for (state, step) in moves.drain(..) {
                let cost = path.map_or(Ok(Some(step)), |path| advance(run, path, step))?;
                let Some(cost) = cost else { continue };
                let Some(estimate) = estimate(problem, run, &state, cost) else { continue };
                let (number, is_new) = self.number(problem, run, &state, cost)?;
                if is_new && path.is_none() {
                    self.starts.push(state.clone());
                }
                if is_new || cost < self.costs[number] {
                    self.costs[number] = cost;
                    open.push(estimate, (number, cost, state))?;
                }
            }

            let Some((estimate, (number, cost, state))) = open.pop()? else { return Ok(()) };
            if self.optimum.is_some_and(|optimum| !may_tie(estimate, optimum, optimum)) {
                return Ok(());
            }
            if cost > self.costs[number] {
                continue;
            }
            run.raise_lower_bound(self.optimum.unwrap_or(estimate));
            if problem.is_goal(&state) {
                self.optimum.get_or_insert(cost);
                if until == Until::FirstGoal && !Optimum::new(Total::of(cost)).is_rounded() {
                    return Ok(());
                }
            } else {
                run.expand()?;
                problem.successors(&state, &mut |_, next, step| moves.push((next, step)));
                path = Some(cost);
            }
        }
    }

    /// The state's number, and whether it is new. A new state is recorded at `cost`.
    pub(super) fn number(
        &mut self,
        problem: &P,
        run: &mut Run<'_, P::Cost>,
        state: &P::State,
        cost: P::Cost,
    ) -> Result<(usize, bool), Reason> {
        let key = problem.borrow_key(state);
        if let Some(number) = self.index.get(&key) {
            return Ok((number as usize, false));
        }
        let number = self.costs.next_index()?;
        self.costs.push(cost)?;
        self.index.insert(key, number)?;
        run.store();
        Ok((number as usize, true))
    }

    /// The cheapest known cost of `state`, unless that rules it out of every optimal solution.
    pub(super) fn promising_cost(&self, problem: &P, state: &P::State) -> Option<P::Cost> {
        let cost = self.costs[self.index.get(&problem.borrow_key(state))? as usize];
        self.is_promising(problem, state, cost).then_some(cost)
    }

    /// Whether an optimal solution may take this `step` to `state`, from a state that costs `from`.
    pub(super) fn may_follow(&self, problem: &P, from: P::Cost, step: P::Cost, state: &P::State) -> bool {
        let costs = from.checked_add(step).zip(self.promising_cost(problem, state)).zip(self.optimum);
        costs.is_some_and(|((cost, known), optimum)| may_tie(cost, known, optimum))
    }

    /// Whether an optimal solution may pass through `state` at this cost.
    pub(super) fn is_promising(&self, problem: &P, state: &P::State, cost: P::Cost) -> bool {
        let rest = (!problem.is_dead_end(state)).then(|| problem.heuristic(state));
        let total = rest.and_then(|rest| least_total(cost, rest)).zip(self.optimum);
        total.is_some_and(|(total, optimum)| may_tie(total, optimum, optimum))
    }
}

/// The cost of a path one move longer, unless the run has to drop it.
pub(super) fn advance<C: Cost>(run: &mut Run<'_, C>, path: C, step: C) -> Result<Option<C>, Reason> {
    match run.generate(path, step)? {
        // This path may be the cheapest, so nothing that follows could be called optimal.
        None if !C::OVERFLOW_IS_DEAREST && !is_wall(step) && path.checked_add(step).is_none() => {
            Err(Reason::Overflow)
        }
        cost => Ok(cost),
    }
}

/// The least that a solution through `state` can cost, if it is worth searching.
fn estimate<P: SearchProblem>(
    problem: &P,
    run: &mut Run<'_, P::Cost>,
    state: &P::State,
    cost: P::Cost,
) -> Option<P::Cost> {
    if problem.is_dead_end(state) { None } else { run.estimate(cost, problem.heuristic(state)) }
}

pub(super) fn lost_optimum() -> Reason {
    Reason::BrokenPromise("the optimal solution could not be walked again".into())
}
