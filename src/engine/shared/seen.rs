//! How breadth-first search uses each kind of store.

use super::scan::{Batch, Fresh, Seen, Sweep, Unsifted, gather_unsifted};
use crate::problem::SearchProblem;
use crate::store::{
    ByKey, ByState, Exhausted, Offer, PREFETCH_DISTANCE, Probe, SharedSet, ShortTag, Visited, hash_integer,
    integer_key,
};

#[inline(never)]
fn sift<P, V>(visited: &mut V, batch: &mut Batch<P, V::Key, V::Handle>) -> Result<(), Exhausted>
where
    P: SearchProblem,
    V: Visited<Problem = P, Value = ()>,
{
    let distance = if visited.misses_cache() { PREFETCH_DISTANCE } else { usize::MAX };
    if distance < usize::MAX {
        batch.unsifted.iter().take(distance).for_each(|(probe, _)| visited.prefetch(probe));
    }
    let mut waiting = batch.unsifted.drain(..);
    while let Some((probe, parent)) = waiting.next() {
        if let Some((ahead, _)) = waiting.as_slice().get(distance - 1) {
            visited.prefetch(ahead);
        }
        let tag = ShortTag::of(probe.hash);
        if let (Offer::New, handle) = visited.offer(probe, (), |()| false)? {
            batch.fresh.push(Fresh { handle, parent, tag });
        }
    }
    Ok(())
}

impl<P: SearchProblem> Seen<P> for ByKey<'_, P, ()> {
    type Key = P::Key;
    type Handle = P::State;

    #[inline(always)]
    fn probe(&self, state: P::State) -> Probe<P::State, P::Key> {
        Visited::probe(self, state)
    }
    #[inline(always)]
    fn state<'a>(&'a self, state: &'a P::State) -> &'a P::State {
        state
    }
    fn sift(&mut self, batch: &mut Batch<P, P::Key, P::State>) -> Result<(), Exhausted> {
        sift(self, batch)
    }

    /// Testing a bit is cheaper than putting a state aside, so a bitset sifts as it gathers.
    #[inline(never)]
    fn gather(
        &mut self,
        sweep: &mut Sweep<'_, P>,
        states: &[P::State],
        batch: &mut Batch<P, P::Key, P::State>,
    ) {
        let (problem, Some(mut bits)) = (sweep.problem, self.bits()) else {
            return gather_unsifted(self, sweep, states, &mut batch.unsifted);
        };
        #[cold]
        #[inline(never)]
        fn put_aside<P: SearchProblem>(
            problem: &P,
            state: P::State,
            parent: usize,
            unsifted: &mut Unsifted<P::State, P::Key>,
        ) {
            unsifted.push((Probe::with_key(problem, state), parent));
        }
        let Batch { unsifted, fresh } = batch;
        sweep.fill(
            states.iter(),
            fresh,
            #[inline(always)]
            |fresh, state, parent| {
                let key = integer_key(&*problem.borrow_key(&state)).unwrap_or(u64::MAX);
                match bits.insert(key) {
                    Some(true) => {
                        fresh.push(Fresh { handle: state, parent, tag: ShortTag::of(hash_integer(key)) })
                    }
                    Some(false) => {}
                    None => put_aside(problem, state, parent, unsifted),
                }
            },
        );
    }
}

impl<P: SearchProblem> Seen<P> for ByState<'_, P, ()> {
    type Key = ();
    type Handle = <Self as Visited>::Handle;

    #[inline(always)]
    fn probe(&self, state: P::State) -> Probe<P::State, ()> {
        Visited::probe(self, state)
    }
    #[inline(always)]
    fn state<'a>(&'a self, handle: &'a <Self as Visited>::Handle) -> &'a P::State {
        Visited::state(self, handle)
    }
    #[inline(always)]
    fn rules_out(&self, state: &P::State) -> bool {
        self.value_if_large(state).is_some()
    }
    fn sift(&mut self, batch: &mut Batch<P, (), <Self as Visited>::Handle>) -> Result<(), Exhausted> {
        sift(self, batch)
    }
}

/// One thread's way into a set that all share.
pub(crate) struct Shared<'a, P: SearchProblem>(pub(crate) &'a P, pub(crate) &'a SharedSet<P::Key>);

impl<P: SearchProblem> Seen<P> for Shared<'_, P> {
    type Key = P::Key;
    type Handle = P::State;

    #[inline(always)]
    fn probe(&self, state: P::State) -> Probe<P::State, P::Key> {
        Probe::with_key(self.0, state)
    }
    #[inline(always)]
    fn state<'a>(&'a self, state: &'a P::State) -> &'a P::State {
        state
    }
    fn sift(&mut self, batch: &mut Batch<P, P::Key, P::State>) -> Result<(), Exhausted> {
        self.1.insert_all(&mut batch.unsifted, |handle, hash, parent| {
            batch.fresh.push(Fresh { handle, parent, tag: ShortTag::of(hash) });
            Ok(())
        })
    }
}
