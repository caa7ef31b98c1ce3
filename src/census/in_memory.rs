//! The census of [`Bfs`] and [`ParallelBfs`], which remember every key in a table.

use std::borrow::Cow;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use super::{Census, CensusEngine, CensusOutcome, Plan};
use crate::engine::{Bfs, ParallelBfs};
use crate::problem::SearchProblem;
use crate::search::{Options, Reason, Run};
use crate::store::threshold::{BATCH, WORK_FOR_A_THREAD};
use crate::store::{Budget, Exhausted, Fifo, KeyMap, MeteredVec, Offer, PREFETCH_DISTANCE, Probe, SharedSet};

type Batch<S, K> = Vec<(Probe<S, K>, ())>;

/// The keys that have been counted.
trait Seen<S, K> {
    /// Empties `batch`, and queues the states whose keys are new.
    fn admit(&mut self, batch: &mut Batch<S, K>, queue: &mut Fifo<S>) -> Result<(), Exhausted>;
}

impl<S, K: Hash + Eq + Clone> Seen<S, K> for KeyMap<K, ()> {
    fn admit(&mut self, batch: &mut Batch<S, K>, queue: &mut Fifo<S>) -> Result<(), Exhausted> {
        let mut waiting = batch.drain(..);
        while let Some((probe, ())) = waiting.next() {
            if let Some((ahead, ())) = waiting.as_slice().get(PREFETCH_DISTANCE) {
                self.prefetch(&ahead.key, ahead.hash);
            }
            if let Offer::New = self.offer_hashed(Cow::Owned(probe.key), probe.hash, (), |()| false)? {
                queue.push(probe.state)?;
            }
        }
        Ok(())
    }
}

impl<S, K: Hash + Eq> Seen<S, K> for &SharedSet<K> {
    fn admit(&mut self, batch: &mut Batch<S, K>, queue: &mut Fifo<S>) -> Result<(), Exhausted> {
        self.insert_all(batch, |state, _, ()| queue.push(state))
    }
}

/// One thread's part in building a layer.
struct Builder<'p, P: SearchProblem, T> {
    problem: &'p P,
    seen: T,
    batch: Batch<P::State, P::Key>,
    next: Fifo<P::State>,
    /// The first failure inside `successors`, which cannot return one.
    status: Result<(), Exhausted>,
    uncounted: usize,
}

impl<'p, P: SearchProblem, T: Seen<P::State, P::Key>> Builder<'p, P, T> {
    fn new(problem: &'p P, seen: T, budget: &Budget) -> Self {
        Self { problem, seen, batch: Vec::new(), next: Fifo::new(budget), status: Ok(()), uncounted: 0 }
    }

    #[inline(always)]
    fn offer(&mut self, state: P::State) {
        self.batch.push((Probe::with_key(self.problem, state), ()));
        if BATCH.is_passed_by(size_of_val(&self.batch[..])) {
            self.flush();
        }
    }

    #[inline(never)]
    fn flush(&mut self) {
        let before = self.next.len();
        self.status = self.status.and_then(|()| self.seen.admit(&mut self.batch, &mut self.next));
        self.batch.clear();
        self.uncounted += self.next.len() - before;
    }

    fn settle(&mut self, run: &mut Run<'_, P::Cost>) -> Result<(), Reason> {
        run.stats.stored += std::mem::take(&mut self.uncounted) as u64;
        Ok(self.status?)
    }

    /// Expands the blocks that `claim` hands out.
    fn expand(
        &mut self,
        run: &mut Run<'_, P::Cost>,
        claim: &mut dyn FnMut(&mut Vec<P::State>) -> bool,
    ) -> Result<(), Reason> {
        let (problem, mut block) = (self.problem, Vec::new());
        while claim(&mut block) {
            for state in &block {
                run.expand()?;
                problem.successors(state, &mut |_, next, _| {
                    run.stats.generated += 1;
                    self.offer(next);
                });
                self.settle(run)?;
            }
        }
        self.flush();
        self.settle(run)
    }

    /// Counts layer after layer. `expand_layer` must leave the successors of a layer in `self.next`.
    fn count(
        mut self,
        mut plan: Plan<'_>,
        mut run: Run<'_, P::Cost>,
        expand_layer: impl Fn(&mut Self, Fifo<P::State>, &mut Run<'_, P::Cost>) -> Result<(), Reason>,
    ) -> CensusOutcome<P> {
        let (mut layers, mut deepest) = (MeteredVec::new(run.budget()), MeteredVec::new(run.budget()));
        let mut count = || {
            self.problem.starts(&mut |state| self.offer(state));
            self.flush();
            self.settle(&mut run)?;
            while !self.next.is_empty() {
                let depth = layers.len();
                layers.push(self.next.len() as u64)?;
                plan.report(depth, layers[depth]);
                let layer = std::mem::replace(&mut self.next, Fifo::new(run.budget()));
                let layer = sample(layer, plan.deepest, &mut deepest, run.budget())?;
                if plan.max_depth == Some(depth) {
                    return Ok(false);
                }
                expand_layer(&mut self, layer, &mut run)?;
            }
            Ok(true)
        };
        let exhausted = count();
        let (exhausted, stats) = run.conclude(exhausted)?;
        Ok(Census { layers: layers.into_vec(), exhausted, deepest: deepest.into_vec(), stats })
    }
}

/// Replaces `kept` with copies of the first `wanted` states of a layer.
fn sample<S: Clone>(
    mut layer: Fifo<S>,
    wanted: usize,
    kept: &mut MeteredVec<S>,
    budget: &Budget,
) -> Result<Fifo<S>, Exhausted> {
    if wanted == 0 {
        return Ok(layer);
    }
    kept.truncate(0);
    let (mut front, mut block) = (Fifo::new(budget), Vec::new());
    while kept.len() < wanted && layer.pop_block(&mut block) {
        kept.extend_from_slice(&block[..block.len().min(wanted - kept.len())])?;
        block.drain(..).try_for_each(|state| front.push(state))?;
    }
    front.append(layer).map(|()| front)
}

impl<P: SearchProblem> CensusEngine<P> for Bfs {
    fn census_with(&self, problem: &P, plan: Plan<'_>, options: &Options<P::Cost>) -> CensusOutcome<P> {
        let run = Run::new(options);
        let builder = Builder::new(problem, KeyMap::new(run.budget(), problem.key_bound()), run.budget());
        builder.count(plan, run, |builder, mut layer, run| {
            builder.expand(run, &mut |block| layer.pop_block(block))
        })
    }
}

impl<P> CensusEngine<P> for ParallelBfs
where
    P: SearchProblem + Sync,
    P::State: Send + Sync,
    P::Key: Send + Sync,
{
    fn census_with(&self, problem: &P, plan: Plan<'_>, options: &Options<P::Cost>) -> CensusOutcome<P> {
        let run = Run::new(options);
        let seen = SharedSet::new(run.budget(), problem.key_bound(), options.thread_count());
        Builder::new(problem, &seen, run.budget()).count(plan, run, |builder, mut layer, run| {
            let threads =
                options.thread_count().min(layer.len() * size_of::<P::State>() / WORK_FOR_A_THREAD.size());
            if threads < 2 {
                return builder.expand(run, &mut |block| layer.pop_block(block));
            }
            let layer = Mutex::new(layer);
            let parts = run.in_parallel(threads, |run| {
                let mut part = Builder::new(problem, &seen, run.budget());
                part.expand(run, &mut |block| {
                    layer.lock().unwrap_or_else(PoisonError::into_inner).pop_block(block)
                })?;
                Ok(part.next)
            })?;
            Ok(parts.into_iter().try_for_each(|part| builder.next.append(part))?)
        })
    }
}
