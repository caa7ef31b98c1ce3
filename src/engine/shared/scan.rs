//! Breadth-first expansion of a block of states, on one thread.
//!
//! The work goes in batches through three short loops: gather the successors, sift out those seen
//! before, and queue the rest. Each loop keeps its data in registers and overlaps its cache misses.

use std::vec::Drain;

use super::keep_first;
use super::wave::{Steps, Wave};
use crate::problem::{Cost, SearchProblem, is_wall};
use crate::search::{Reason, Run};
use crate::store::threshold::BATCH;
use crate::store::{Budget, Exhausted, Fifo, NodeId, Probe, ShortTag};

/// A state that has just been seen for the first time.
pub(crate) struct Fresh<H> {
    pub(crate) handle: H,
    pub(crate) parent: NodeId,
    pub(crate) tag: ShortTag,
}

/// States still to be looked up, each with its parent.
pub(crate) type Unsifted<S, K> = Vec<(Probe<S, K>, NodeId)>;

/// Successors on their way into the queue.
pub(crate) struct Batch<P: SearchProblem, K, H> {
    pub(crate) unsifted: Unsifted<P::State, K>,
    pub(crate) fresh: Vec<Fresh<H>>,
}

pub(crate) fn is_full<T>(batch: &[T]) -> bool {
    BATCH.is_passed_by(size_of_val(batch))
}

/// The set of states seen, private to one thread or shared by several.
pub(crate) trait Seen<P: SearchProblem>: Sized {
    type Key;
    type Handle;

    fn probe(&self, state: P::State) -> Probe<P::State, Self::Key>;
    fn state<'a>(&'a self, handle: &'a Self::Handle) -> &'a P::State;

    /// True only for a state that was seen before, and only where a look-up is cheaper than a move.
    fn rules_out(&self, _state: &P::State) -> bool {
        false
    }

    /// Marks every unsifted state, and moves those that were new to `fresh`.
    fn sift(&mut self, batch: &mut Batch<P, Self::Key, Self::Handle>) -> Result<(), Exhausted>;

    /// Fills `batch` from `sweep`.
    fn gather(
        &mut self,
        sweep: &mut Sweep<'_, P>,
        handles: &[Self::Handle],
        batch: &mut Batch<P, Self::Key, Self::Handle>,
    ) {
        gather_unsifted(self, sweep, handles, &mut batch.unsifted);
    }
}

#[inline(never)]
pub(crate) fn gather_unsifted<P: SearchProblem, S: Seen<P>>(
    seen: &S,
    sweep: &mut Sweep<'_, P>,
    handles: &[S::Handle],
    unsifted: &mut Unsifted<P::State, S::Key>,
) {
    let states = handles.iter().map(|handle| seen.state(handle));
    sweep.fill(
        states,
        unsifted,
        #[inline(always)]
        |unsifted, next, parent| {
            if !seen.rules_out(&next) {
                unsifted.push((seen.probe(next), parent));
            }
        },
    );
}

/// The expansion of consecutive nodes, which deals with the costs of their steps.
pub(crate) struct Sweep<'a, P: SearchProblem> {
    pub(crate) problem: &'a P,
    steps: &'a mut Steps<P::Cost>,
    paid: &'a mut Fifo<(P::State, NodeId)>,
    /// The node to expand next.
    node: NodeId,
    generated: u64,
    failure: Option<Reason>,
}

impl<'a, P: SearchProblem> Sweep<'a, P> {
    /// Expands `states` until `batch` is full, and passes each successor and its parent to `add`.
    #[inline(always)]
    pub(crate) fn fill<'s, T>(
        &mut self,
        states: impl Iterator<Item = &'s P::State>,
        batch: &mut Vec<T>,
        mut add: impl FnMut(&mut Vec<T>, P::State, NodeId),
    ) where
        P::State: 's,
    {
        let expected = if self.steps.zero_one { Some(P::Cost::ZERO) } else { self.steps.unit };
        let (problem, mut node, mut generated) = (self.problem, self.node, 0);
        for state in states {
            // An attribute can stand on a closure only where that is an argument, hence `identity`.
            let mut emit = std::convert::identity(
                #[inline(always)]
                |_, next, step| {
                    generated += 1;
                    if is_wall(step) {
                        return;
                    }
                    if Some(step) != expected && self.must_wait(step) {
                        self.put_off(next, node);
                    } else {
                        add(batch, next, node);
                    }
                },
            );
            problem.successors(state, &mut emit);
            node += 1;
            if is_full(batch) {
                break;
            }
        }
        self.node = node;
        self.generated += generated;
    }

    #[cold]
    #[inline(never)]
    fn must_wait(&mut self, odd_step: P::Cost) -> bool {
        if let Err(reason) = self.steps.observe(odd_step) {
            keep_first(&mut self.failure, reason);
        }
        self.steps.zero_one
    }

    #[inline(never)]
    fn put_off(&mut self, next: P::State, parent: NodeId) {
        if let Err(exhausted) = self.paid.push((next, parent)) {
            keep_first(&mut self.failure, exhausted.into());
        }
    }
}

/// One thread's part in a breadth-first search.
pub(crate) struct Scan<'p, P: SearchProblem, S: Seen<P>> {
    pub(crate) problem: &'p P,
    pub(crate) seen: S,
    pub(crate) next: Wave<P, S::Handle>,
    pub(crate) steps: Steps<P::Cost>,
    /// The next layer is past the cost bound: all that matters is whether it is empty.
    pub(crate) is_last_layer: bool,
    batch: Batch<P, S::Key, S::Handle>,
}

impl<'p, P: SearchProblem, S: Seen<P>> Scan<'p, P, S> {
    pub(crate) fn new(problem: &'p P, seen: S, steps: Steps<P::Cost>, budget: &Budget) -> Self {
        let batch = Batch { unsifted: Vec::new(), fresh: Vec::new() };
        Self { problem, seen, next: Wave::new(budget), steps, is_last_layer: false, batch }
    }

    /// Whether more new states would change nothing.
    pub(crate) fn has_enough(&self) -> bool {
        self.next.goal.is_some() || (self.is_last_layer && !self.next.queue.is_empty())
    }

    /// Queues the new ones among `states`, which come with their parents.
    pub(crate) fn admit(
        &mut self,
        run: &mut Run<'_, P::Cost>,
        states: Drain<'_, (P::State, NodeId)>,
    ) -> Result<(), Exhausted> {
        self.batch.unsifted.extend(states.map(|(state, parent)| (self.seen.probe(state), parent)));
        self.queue_batch(run)
    }

    /// Expands the states of `block`, of which the first is node `first`. Once there are enough new
    /// states, here or `elsewhere`, it only looks for steps that are free or do not fit.
    pub(crate) fn expand(
        &mut self,
        run: &mut Run<'_, P::Cost>,
        block: &[S::Handle],
        first: NodeId,
        elsewhere: bool,
    ) -> Result<(), Reason> {
        let mut done = 0;
        while done < block.len() {
            let handles = &block[done..block.len().min(done + run.allowance()? as usize)];
            let has_enough = elsewhere || self.has_enough();
            let (problem, steps, paid) = (self.problem, &mut self.steps, &mut self.next.paid);
            let mut sweep = Sweep { problem, steps, paid, node: first + done, generated: 0, failure: None };
            if has_enough {
                sweep.fill(
                    handles.iter().map(|handle| self.seen.state(handle)),
                    &mut Vec::<()>::new(),
                    |_, _, _| {},
                );
            } else {
                self.seen.gather(&mut sweep, handles, &mut self.batch);
            }
            run.stats.expanded += (sweep.node - first - done) as u64;
            run.stats.generated += sweep.generated;
            done = sweep.node - first;
            sweep.failure.map_or(Ok(()), Err)?;
            self.queue_batch(run)?;
        }
        Ok(())
    }

    fn queue_batch(&mut self, run: &mut Run<'_, P::Cost>) -> Result<(), Exhausted> {
        if !self.batch.unsifted.is_empty() {
            self.seen.sift(&mut self.batch)?;
        }
        let (problem, seen, fresh, next) = (self.problem, &self.seen, &mut self.batch.fresh, &mut self.next);
        run.stats.stored += fresh.len() as u64;
        fresh.retain(|fresh| !problem.is_dead_end(seen.state(&fresh.handle)));
        if let Some(goal) = fresh.iter().position(|fresh| problem.is_goal(seen.state(&fresh.handle))) {
            next.goal.get_or_insert(next.trail.last() + 1 + goal);
        }
        next.trail.extend(fresh.iter().map(|fresh| (fresh.tag, fresh.parent)))?;
        next.queue.extend(fresh.drain(..).map(|fresh| fresh.handle))
    }
}
