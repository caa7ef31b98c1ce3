//! Best-first search. Dijkstra, A* and weighted A* differ in how they rank a state.

use std::cmp::Ordering;

use super::{Found, live_starts, try_successors};
use crate::problem::{Cost, SearchProblem, is_wall};
use crate::search::{Claim, Reason, Run, check_step, trace_tags};
use crate::store::threshold::WAITING_CHILDREN;
use crate::store::{
    ByKey, ByState, Exhausted, Links, MeteredVec, Offer, OpenList, Probe, Visited, lends_keys,
};

/// The order in which states are expanded.
pub(crate) trait Ranking<P: SearchProblem> {
    type Rank: Cost;
    /// Whether the first goal is the cheapest, so that a cheaper walk to one shows a broken promise.
    const IS_EXACT: bool;

    /// The rank of a state reached at `cost`, or `None` if the run drops it.
    fn rank(
        &self,
        run: &mut Run<'_, P::Cost>,
        problem: &P,
        state: &P::State,
        cost: P::Cost,
    ) -> Option<Self::Rank>;

    /// Takes note that nothing of a lower rank is left to expand.
    fn reached(&self, run: &mut Run<'_, P::Cost>, rank: Self::Rank);

    /// Takes note of a goal at `cost`. `open` holds the states still to expand, with their costs.
    fn found<'a>(
        &self,
        run: &mut Run<'_, P::Cost>,
        problem: &P,
        cost: P::Cost,
        open: impl Iterator<Item = (&'a P::State, P::Cost)>,
    ) where
        P::State: 'a;
}

/// The cheapest known cost of a state. Packed, as there is one in each slot of the table.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Best<C> {
    cost: C,
    is_expanded: bool,
}

struct Open<H, C> {
    handle: H,
    cost: C,
    parent: u32,
}

struct Child<P: SearchProblem> {
    state: P::State,
    cost: P::Cost,
    parent: u32,
}

/// A child whose slot is being fetched, with its cost and its parent.
type Probed<P, V> =
    (Probe<<P as SearchProblem>::State, <V as Visited>::Key>, <P as SearchProblem>::Cost, u32);

struct Search<'a, P: SearchProblem, V: Visited, R: Ranking<P>> {
    problem: &'a P,
    ranking: &'a R,
    visited: V,
    open: OpenList<R::Rank, Open<V::Handle, P::Cost>>,
    /// Holds expanded states only.
    links: Links,
    probes: Vec<Probed<P, V>>,
}

pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    run: &mut Run<'_, P::Cost>,
    ranking: &impl Ranking<P>,
) -> Found<P> {
    let budget = run.budget();
    let links = Links::new(budget);
    if lends_keys(problem) {
        Search {
            problem,
            ranking,
            visited: ByState::new(problem, budget),
            open: OpenList::new(budget),
            links,
            probes: Vec::new(),
        }
        .run(run)
    } else {
        Search {
            problem,
            ranking,
            visited: ByKey::new(problem, budget),
            open: OpenList::new(budget),
            links,
            probes: Vec::new(),
        }
        .run(run)
    }
}

impl<P, V, R> Search<'_, P, V, R>
where
    P: SearchProblem,
    V: Visited<Problem = P, Value = Best<P::Cost>>,
    R: Ranking<P>,
{
    fn run(mut self, run: &mut Run<'_, P::Cost>) -> Found<P> {
        let (mut children, mut last_rank, mut top_rank) = (MeteredVec::new(run.budget()), None, None);
        let mut too_far = MeteredVec::new(run.budget());
        for start in live_starts(self.problem) {
            children.push(Child { state: start, cost: P::Cost::ZERO, parent: Links::ROOT })?;
        }
        loop {
            // In a large table, the children of several equal states wait while their slots are fetched.
            let is_large = self.is_large();
            if !is_large
                || WAITING_CHILDREN.is_passed_by(size_of_val(&children[..]))
                || self.open.lowest_priority()? != last_rank
            {
                self.relax_all(run, &mut children)?;
            }
            if self.open.upcoming().len() > 1 && self.open.lowest_priority()? > top_rank {
                // Of equal rank, the deepest states are nearest to a goal. Their children are deeper still.
                self.open.sort_upcoming(|a, b| a.cost.partial_cmp(&b.cost).unwrap_or(Ordering::Equal));
                top_rank = self.open.lowest_priority()?;
            }
            let Some((rank, Open { handle, cost, parent })) = self.open.pop()? else {
                self.weigh_overflows(run, &mut too_far)?;
                return Ok(None);
            };
            last_rank = Some(rank);
            if is_large && let Some(ahead) = self.open.upcoming().iter().nth_back(6) {
                self.visited.prefetch_early(self.visited.state(&ahead.handle));
            }

            // An entry is stale if a cheaper path to its state turned up after it was queued.
            let expanded = Best { cost, is_expanded: true };
            let (Offer::Replaced(_), tag) =
                self.visited.offer_again(&handle, expanded, |best| { best.cost } == cost)?
            else {
                continue;
            };
            self.ranking.reached(run, rank);
            let node = self.links.push(tag, parent)?;
            if self.problem.is_goal(self.visited.state(&handle)) {
                self.weigh_overflows(run, &mut too_far)?;
                return self.finish(run, node, cost, &children);
            }
            run.expand()?;
            self.gather(run, &handle, cost, node, &mut children, &mut too_far)?;
        }
    }

    /// A move whose sum overflowed leaves no doubt if its state was reached a cheaper way.
    fn weigh_overflows(
        &mut self,
        run: &mut Run<'_, P::Cost>,
        too_far: &mut MeteredVec<(P::State, P::Cost)>,
    ) -> Result<(), Exhausted> {
        for (state, from) in too_far.drain_from(0).filter(|(state, _)| !self.problem.is_dead_end(state)) {
            let unreached = Best { cost: from, is_expanded: true };
            match self.visited.offer(self.visited.probe(state), unreached, |_| false)?.0 {
                Offer::Refused(best) if P::Cost::OVERFLOW_IS_DEAREST || { best.cost } <= from => {}
                _ => run.note_overflow(),
            }
        }
        Ok(())
    }

    /// Adds the successors of `node` to `children`, less those that can be ruled out at once.
    #[inline(always)]
    fn gather(
        &self,
        run: &mut Run<'_, P::Cost>,
        handle: &V::Handle,
        cost: P::Cost,
        node: u32,
        children: &mut MeteredVec<Child<P>>,
        too_far: &mut MeteredVec<(P::State, P::Cost)>,
    ) -> Result<(), Reason> {
        let (problem, visited) = (self.problem, &self.visited);
        match visited.array() {
            Some(array) => for_each_child(
                problem,
                run,
                visited.state(handle),
                cost,
                too_far,
                #[inline(always)]
                |state, cost| {
                    let is_beaten = array.holds(&*problem.borrow_key(&state), |best| cost >= { best.cost });
                    if is_beaten { Ok(()) } else { children.push(Child { state, cost, parent: node }) }
                },
            ),
            None => for_each_child(
                problem,
                run,
                visited.state(handle),
                cost,
                too_far,
                #[inline(always)]
                |state, cost| match visited.value_if_large(&state) {
                    Some(best) if cost >= { best.cost } => Ok(()),
                    _ => {
                        visited.prefetch_early(&state);
                        children.push(Child { state, cost, parent: node })
                    }
                },
            ),
        }
    }

    #[inline(always)]
    fn relax_all(
        &mut self,
        run: &mut Run<'_, P::Cost>,
        children: &mut MeteredVec<Child<P>>,
    ) -> Result<(), Exhausted> {
        if !self.is_large() {
            return children.drain_from(0).try_for_each(|child| {
                self.relax(run, self.visited.probe(child.state), child.cost, child.parent)
            });
        }
        let mut probes = std::mem::take(&mut self.probes);
        probes.extend(
            children.drain_from(0).map(|child| (self.visited.probe(child.state), child.cost, child.parent)),
        );
        probes.iter().for_each(|(probe, ..)| self.visited.prefetch(probe));
        probes.drain(..).try_for_each(|(probe, cost, parent)| self.relax(run, probe, cost, parent))?;
        self.probes = probes;
        Ok(())
    }

    /// Whether look-ups miss the cache, and are worth making in batches.
    #[inline(always)]
    fn is_large(&self) -> bool {
        size_of::<P::State>() <= 256 && self.visited.misses_cache()
    }

    /// Queues a state unless a path as cheap is known. With an inconsistent heuristic, that may be
    /// one that was expanded before.
    #[inline(always)]
    fn relax(
        &mut self,
        run: &mut Run<'_, P::Cost>,
        probe: Probe<P::State, V::Key>,
        cost: P::Cost,
        parent: u32,
    ) -> Result<(), Exhausted> {
        let (offer, handle) =
            self.visited.offer(probe, Best { cost, is_expanded: false }, |best| cost < { best.cost })?;
        match offer {
            Offer::Refused(_) => return Ok(()),
            Offer::New => run.store(),
            Offer::Replaced(best) if best.is_expanded => run.reopen(),
            Offer::Replaced(_) => {}
        }
        let state = self.visited.state(&handle);
        if !self.problem.is_dead_end(state)
            && run.is_within_bound(cost)
            && let Some(rank) = self.ranking.rank(run, self.problem, state, cost)
        {
            self.open.push(rank, Open { handle, cost, parent })?;
        }
        Ok(())
    }

    fn finish(self, run: &mut Run<'_, P::Cost>, goal: u32, cost: P::Cost, children: &[Child<P>]) -> Found<P> {
        let claim = if R::IS_EXACT { Claim::Exactly(cost) } else { Claim::AtMost(cost) };
        let solution = trace_tags(self.problem, run.budget(), &self.links.tags_to(goal), claim)?;
        let open = self.open.items().map(|entry| (self.visited.state(&entry.handle), entry.cost));
        let open = open.chain(children.iter().map(|child| (&child.state, child.cost)));
        self.ranking.found(run, self.problem, solution.cost, open);
        Ok(Some(solution))
    }
}

/// Visits each successor of a state that was reached at `cost`, with the cost of the path to it.
#[inline(always)]
fn for_each_child<P: SearchProblem>(
    problem: &P,
    run: &mut Run<'_, P::Cost>,
    state: &P::State,
    cost: P::Cost,
    too_far: &mut MeteredVec<(P::State, P::Cost)>,
    mut visit: impl FnMut(P::State, P::Cost) -> Result<(), Exhausted>,
) -> Result<(), Reason> {
    let mut generated = 0;
    try_successors(
        problem,
        state,
        #[inline(always)]
        |next, step| {
            generated += 1;
            check_step(step)?;
            match cost.checked_add(step) {
                Some(cost) => visit(next, cost)?,
                None if is_wall(step) => {}
                None => too_far.push((next, cost))?,
            }
            Ok(())
        },
    )?;
    run.stats.generated += generated;
    Ok(())
}

/// Ranks by the least that a solution through the state can cost, so the first goal is the cheapest.
pub(crate) struct Cheapest {
    pub(crate) uses_heuristic: bool,
}

impl<P: SearchProblem> Ranking<P> for Cheapest {
    type Rank = P::Cost;
    const IS_EXACT: bool = true;

    #[inline(always)]
    fn rank(
        &self,
        run: &mut Run<'_, P::Cost>,
        problem: &P,
        state: &P::State,
        cost: P::Cost,
    ) -> Option<P::Cost> {
        if self.uses_heuristic { run.estimate(cost, problem.heuristic(state)) } else { Some(cost) }
    }
    #[inline(always)]
    fn reached(&self, run: &mut Run<'_, P::Cost>, rank: P::Cost) {
        run.raise_lower_bound(rank);
    }
    fn found<'a>(
        &self,
        run: &mut Run<'_, P::Cost>,
        _: &P,
        cost: P::Cost,
        _: impl Iterator<Item = (&'a P::State, P::Cost)>,
    ) where
        P::State: 'a,
    {
        run.raise_lower_bound(cost);
    }
}

/// A heuristic at the top of its type makes estimates overflow, which proves neither that a goal is
/// out of range nor that there is none. If a search found nothing for that reason, one without the
/// heuristic settles it.
pub(crate) fn settle_overflow<P: SearchProblem>(
    problem: &P,
    run: &mut Run<'_, P::Cost>,
    found: Found<P>,
) -> Found<P> {
    if matches!(found, Ok(None)) && run.retract_overflow() {
        run.stats.stored = 0;
        return search(problem, run, &Cheapest { uses_heuristic: false });
    }
    found
}
