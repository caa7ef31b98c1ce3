//! Breadth-first expansion, a layer at a time, on one thread or several.

use std::sync::{Mutex, PoisonError};

use crate::problem::SearchProblem;
use crate::search::{Reason, Run, starts, try_successors};
use crate::store::threshold::WORK_FOR_A_THREAD;
use crate::store::{Budget, Discover, Exhausted, NodeId, ROOT, Seen, SeenByKey, SharedKeys};

/// What a breadth-first search is after.
pub(crate) trait Visitor<P: SearchProblem>: Sized {
    /// Gives `next` back if the move to it leads into the next layer.
    fn follow(&mut self, next: P::State, step: P::Cost, parent: NodeId) -> Result<Option<P::State>, Reason>;
    /// Hears of a state that is seen for the first time, and says whether to expand it.
    fn discover(&mut self, problem: &P, state: &P::State, parent: NodeId) -> Result<bool, Exhausted>;
    /// Whether the rest of the layer can be left unexpanded, which ends the search.
    fn is_done(&self) -> bool;
    /// A visitor for a part of the layer, which knows what this one does.
    fn fork(&self, budget: &Budget) -> Self;
    /// Takes in what a fork has learnt.
    fn join(&mut self, fork: Self) -> Result<(), Reason>;
}

/// A breadth-first search between two layers. The one to expand next is in the queue of `seen`.
pub(crate) struct Layers<'p, P: SearchProblem, S, V> {
    pub(crate) problem: &'p P,
    pub(crate) seen: S,
    pub(crate) visitor: V,
    /// The moves of a state that cannot be taken out of `seen`, which must not change meanwhile.
    moves: Vec<(P::State, P::Cost)>,
}

/// Counts new states on their way to the visitor.
struct Counter<'a, P, V> {
    problem: &'a P,
    visitor: &'a mut V,
    stored: &'a mut u64,
}

impl<P: SearchProblem, V: Visitor<P>> Discover<P::State> for Counter<'_, P, V> {
    #[inline(always)]
    fn discover(&mut self, state: &P::State, parent: NodeId) -> Result<bool, Exhausted> {
        *self.stored += 1;
        self.visitor.discover(self.problem, state, parent)
    }
}

impl<'p, P: SearchProblem, S: Seen<P>, V: Visitor<P>> Layers<'p, P, S, V> {
    #[inline]
    pub(crate) fn new(problem: &'p P, seen: S, visitor: V) -> Self {
        Self { problem, seen, visitor, moves: Vec::new() }
    }

    /// The number of states in the next layer.
    #[inline]
    pub(crate) fn width(&self) -> usize {
        self.seen.queued()
    }

    /// Makes the starts the next layer.
    pub(crate) fn seed(&mut self, run: &mut Run<'_, P::Cost>) -> Result<(), Exhausted> {
        self.admit(run, starts(self.problem).map(|start| (start, ROOT)))
    }

    /// Adds the new ones among `states`, which come with their parents, to the next layer.
    pub(crate) fn admit(
        &mut self,
        run: &mut Run<'_, P::Cost>,
        states: impl Iterator<Item = (P::State, NodeId)>,
    ) -> Result<(), Exhausted> {
        for (state, parent) in states {
            self.offer(run, state, parent)?;
        }
        self.flush(run)
    }

    /// Expands the next layer. The new states among its successors take its place.
    pub(crate) fn expand(&mut self, run: &mut Run<'_, P::Cost>) -> Result<(), Reason> {
        for _ in 0..self.width() {
            let Some((node, handle)) = self.seen.pop() else { break };
            run.expand()?;
            if const { S::IS_CHEAP_TO_TAKE } {
                try_successors(
                    self.problem,
                    &self.seen.take(handle),
                    #[inline(always)]
                    |_, next, step| self.follow(run, next, step, node),
                )?;
            } else {
                let mut moves = std::mem::take(&mut self.moves);
                self.problem
                    .successors(self.seen.state(&handle), &mut |_, next, step| moves.push((next, step)));
                moves.drain(..).try_for_each(|(next, step)| self.follow(run, next, step, node))?;
                self.moves = moves;
            }
            if self.visitor.is_done() {
                break;
            }
        }
        Ok(self.flush(run)?)
    }

    #[inline(always)]
    fn follow(
        &mut self,
        run: &mut Run<'_, P::Cost>,
        next: P::State,
        step: P::Cost,
        parent: NodeId,
    ) -> Result<(), Reason> {
        run.stats.generated += 1;
        if let Some(next) = self.visitor.follow(next, step, parent)? {
            self.offer(run, next, parent)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn offer(
        &mut self,
        run: &mut Run<'_, P::Cost>,
        state: P::State,
        parent: NodeId,
    ) -> Result<(), Exhausted> {
        let Self { problem, seen, visitor, .. } = self;
        seen.offer(
            problem,
            state,
            parent,
            &mut Counter { problem: *problem, visitor, stored: &mut run.stats.stored },
        )
    }

    #[inline]
    fn flush(&mut self, run: &mut Run<'_, P::Cost>) -> Result<(), Exhausted> {
        let Self { problem, seen, visitor, .. } = self;
        seen.flush(problem, &mut Counter { problem: *problem, visitor, stored: &mut run.stats.stored })
    }
}

impl<P, V> Layers<'_, P, SeenByKey<P, SharedKeys<P>>, V>
where
    P: SearchProblem<State: Send + Sync, Key: Send + Sync> + Sync,
    V: Visitor<P> + Send,
{
    /// As [`expand`](Self::expand). If the layer is wide, threads take its blocks in turn.
    pub(crate) fn expand_in_parallel(&mut self, run: &mut Run<'_, P::Cost>) -> Result<(), Reason> {
        let bytes = self.width() * size_of::<P::State>();
        let threads = run.options.thread_count().min(bytes / WORK_FOR_A_THREAD.size());
        if !WORK_FOR_A_THREAD.is_passed_by(bytes) || threads < 2 {
            return self.expand(run);
        }
        let shared = Mutex::new(&mut *self);
        let whole = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let found = run.in_parallel(threads, |run| {
            let mut found = Vec::new();
            while let Some(mut part) = { whole().split_off_block(run.budget()) } {
                part.expand(run)?;
                whole().visitor.join(part.visitor)?;
                found.push(part.seen.into_found());
            }
            Ok(found)
        })?;
        // Keeping the order of one thread keeps its work too: a goal turns up as far into its layer.
        let mut found: Vec<_> = found.into_iter().flatten().collect();
        found.sort_unstable_by_key(|&(place, _)| place);
        Ok(found.into_iter().try_for_each(|(_, found)| self.seen.append(found))?)
    }

    fn split_off_block(&mut self, budget: &Budget) -> Option<Self> {
        let seen = if self.visitor.is_done() { None } else { self.seen.split_off_block(budget) };
        seen.map(|seen| Self::new(self.problem, seen, self.visitor.fork(budget)))
    }
}
