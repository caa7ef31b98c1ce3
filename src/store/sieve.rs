//! Sets of keys that let only new states through: one for a single thread, and one that threads share.

use std::sync::Arc;

use super::pipeline::Pipeline;
use super::shared_set::{Keyed, SharedSet};
use super::threshold::BATCH;
use super::{Budget, Exhausted, KeyMap, NodeId, Offer, Probe, hash_key};
use crate::problem::SearchProblem;

/// Where the new states go, each with the hash of its key and its parent.
pub(crate) trait Sink<S> {
    fn add(&mut self, state: S, hash: u64, parent: NodeId) -> Result<(), Exhausted>;
}

pub(crate) trait Sieve<P: SearchProblem> {
    /// Passes `state` on if its key is new: now or during a later call, but in order.
    fn offer(
        &mut self,
        problem: &P,
        state: P::State,
        parent: NodeId,
        sink: &mut impl Sink<P::State>,
    ) -> Result<(), Exhausted>;
    /// Deals with every offer that waits.
    fn flush(&mut self, problem: &P, sink: &mut impl Sink<P::State>) -> Result<(), Exhausted>;
    /// Called now and then, for the set to change its ways as it grows.
    fn adapt(&mut self) {}
}

pub(crate) struct OwnKeys<P: SearchProblem> {
    keys: KeyMap<P::Key, ()>,
    waiting: Pipeline<(Probe<P>, NodeId)>,
    offers_wait: bool,
}

impl<P: SearchProblem> OwnKeys<P> {
    #[inline]
    pub(crate) fn new(problem: &P, budget: &Budget) -> Self {
        Self { keys: KeyMap::new(budget, problem.key_bound()), waiting: Pipeline::new(), offers_wait: false }
    }

    #[inline(always)]
    fn admit(
        &mut self,
        problem: &P,
        (mut probe, parent): (Probe<P>, NodeId),
        sink: &mut impl Sink<P::State>,
    ) -> Result<(), Exhausted> {
        let hash = probe.hash;
        match self.keys.offer_hashed(probe.take_key(problem), hash, (), |()| false)? {
            Offer::New => sink.add(probe.state, hash, parent),
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn admit_late(
        &mut self,
        problem: &P,
        offered: (Probe<P>, NodeId),
        sink: &mut impl Sink<P::State>,
    ) -> Result<(), Exhausted> {
        self.admit(problem, offered, sink)
    }
}

impl<P: SearchProblem> Sieve<P> for OwnKeys<P> {
    #[inline(always)]
    fn offer(
        &mut self,
        problem: &P,
        state: P::State,
        parent: NodeId,
        sink: &mut impl Sink<P::State>,
    ) -> Result<(), Exhausted> {
        if const { Pipeline::<(Probe<P>, NodeId)>::SUITS_ITEMS } && self.offers_wait {
            let probe = Probe::new(problem, state);
            self.keys.prefetch(&probe.key(problem), probe.hash);
            return self
                .waiting
                .push((probe, parent))
                .map_or(Ok(()), |oldest| self.admit_late(problem, oldest, sink));
        }
        self.admit(problem, (Probe::new(problem, state), parent), sink)
    }
    #[inline]
    fn flush(&mut self, problem: &P, sink: &mut impl Sink<P::State>) -> Result<(), Exhausted> {
        while let Some(offered) = self.waiting.pop() {
            self.admit_late(problem, offered, sink)?;
        }
        self.offers_wait = false;
        Ok(())
    }
    #[inline(always)]
    fn adapt(&mut self) {
        self.offers_wait |= self.keys.misses_cache();
    }
}

/// One thread's way into a set that all share.
pub(crate) struct SharedKeys<P: SearchProblem> {
    set: Arc<SharedSet<P::Key>>,
    batch: Vec<Keyed<P::Key, (P::State, NodeId)>>,
}

impl<P: SearchProblem> SharedKeys<P> {
    pub(crate) fn new(problem: &P, budget: &Budget, threads: usize) -> Self {
        Self { set: Arc::new(SharedSet::new(budget, problem.key_bound(), threads)), batch: Vec::new() }
    }

    pub(super) fn share(&self) -> Self {
        Self { set: Arc::clone(&self.set), batch: Vec::with_capacity(self.batch.capacity()) }
    }
}

impl<P: SearchProblem> Sieve<P> for SharedKeys<P> {
    #[inline(always)]
    fn offer(
        &mut self,
        problem: &P,
        state: P::State,
        parent: NodeId,
        sink: &mut impl Sink<P::State>,
    ) -> Result<(), Exhausted> {
        let key = problem.memo_key(&state);
        self.batch.push(Keyed { hash: hash_key(&key), key, item: (state, parent) });
        if BATCH.is_passed_by(size_of_val(&self.batch[..])) { self.flush(problem, sink) } else { Ok(()) }
    }
    #[inline(never)]
    fn flush(&mut self, _: &P, sink: &mut impl Sink<P::State>) -> Result<(), Exhausted> {
        self.set.insert_all(&mut self.batch, |hash, (state, parent)| sink.add(state, hash, parent))
    }
}
