//! Sets of keys that let only new states through: one for a single thread, and one that threads share.

use std::sync::Arc;

use super::batch::look_up_all;
use super::shared_set::SharedSet;
use super::{Budget, Exhausted, KeyMap, NodeId, Offer, Probe};
use crate::problem::SearchProblem;

pub(crate) trait Sieve<P: SearchProblem> {
    /// Empties `batch`, and passes on each state whose key is new, in order.
    fn sift(
        &mut self,
        problem: &P,
        batch: &mut Vec<(Probe<P>, NodeId)>,
        on_new: impl FnMut(Probe<P>, NodeId) -> Result<(), Exhausted>,
    ) -> Result<(), Exhausted>;

    /// As [`Seen::plainly_has`](super::Seen::plainly_has).
    fn plainly_has(&self, _problem: &P, _state: &P::State) -> bool {
        false
    }
}

pub(crate) struct OwnKeys<P: SearchProblem> {
    keys: KeyMap<P::Key, ()>,
    has_cached_array: bool,
}

impl<P: SearchProblem> OwnKeys<P> {
    #[inline]
    pub(crate) fn new(problem: &P, budget: &Budget) -> Self {
        Self { keys: KeyMap::new(budget, problem.key_bound()), has_cached_array: false }
    }
}

impl<P: SearchProblem> Sieve<P> for OwnKeys<P> {
    #[inline(always)]
    fn sift(
        &mut self,
        problem: &P,
        batch: &mut Vec<(Probe<P>, NodeId)>,
        mut on_new: impl FnMut(Probe<P>, NodeId) -> Result<(), Exhausted>,
    ) -> Result<(), Exhausted> {
        self.has_cached_array = self.keys.has_array() && !self.keys.misses_cache();
        look_up_all(
            &mut self.keys,
            problem,
            batch,
            #[inline(always)]
            |keys, mut probe, parent| {
                let hash = probe.hash;
                match keys.offer_hashed(probe.take_key(problem), hash, (), |()| false)? {
                    Offer::New => on_new(probe, parent),
                    _ => Ok(()),
                }
            },
        )
    }

    #[inline(always)]
    fn plainly_has(&self, problem: &P, state: &P::State) -> bool {
        self.has_cached_array && self.keys.plainly_has(&problem.borrow_key(state))
    }
}

/// One thread's way into a set that all share.
pub(crate) struct SharedKeys<P: SearchProblem>(Arc<SharedSet<P::Key>>);

impl<P: SearchProblem> SharedKeys<P> {
    pub(crate) fn new(problem: &P, budget: &Budget, threads: usize) -> Self {
        Self(Arc::new(SharedSet::new(budget, problem.key_bound(), threads)))
    }

    pub(super) fn share(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<P: SearchProblem> Sieve<P> for SharedKeys<P> {
    #[inline(always)]
    fn sift(
        &mut self,
        problem: &P,
        batch: &mut Vec<(Probe<P>, NodeId)>,
        on_new: impl FnMut(Probe<P>, NodeId) -> Result<(), Exhausted>,
    ) -> Result<(), Exhausted> {
        self.0.insert_all(problem, batch, on_new)
    }
}
