//! The states that an engine has seen, each with a value, and the handles that wait in its queue.

use std::borrow::Cow;

use super::arena::Arena;
use super::threshold::HUGE_STATE;
use super::{Array, Bits, Budget, Exhausted, KeyMap, Offer, Tag, hash_key, integer_key};
use crate::problem::SearchProblem;

type StateOf<T> = <<T as Visited>::Problem as SearchProblem>::State;

/// A state that is ready to be looked up.
pub(crate) struct Probe<S, K> {
    pub(crate) state: S,
    pub(crate) key: K,
    pub(crate) hash: u64,
}

impl<S, K: std::hash::Hash> Probe<S, K> {
    #[inline(always)]
    pub(crate) fn with_key<P: SearchProblem<State = S, Key = K>>(problem: &P, state: S) -> Self {
        let key = problem.memo_key(&state);
        Self { hash: hash_key(&key), state, key }
    }
}

/// The two layouts, [`ByKey`] and [`ByState`]. [`lends_keys`] says which one suits a problem.
pub(crate) trait Visited {
    type Problem: SearchProblem;
    type Value: Copy;
    /// What a [`Probe`] carries beside its state.
    type Key;
    /// What stands for a state in a queue.
    type Handle;

    fn probe(&self, state: StateOf<Self>) -> Probe<StateOf<Self>, Self::Key>;
    fn misses_cache(&self) -> bool;
    fn prefetch(&self, probe: &Probe<StateOf<Self>, Self::Key>);
    /// Prefetches well ahead of a probe, where working out the key twice is cheap.
    fn prefetch_early(&self, _state: &StateOf<Self>) {}
    /// The value of a state so large that it pays to look it up before moving it anywhere.
    fn value_if_large(&self, _state: &StateOf<Self>) -> Option<Self::Value> {
        None
    }
    fn array(&self) -> Option<Array<'_, Self::Value>> {
        None
    }

    /// Stores `value` if the state is new, or if it `replaces` the value that is there.
    fn offer(
        &mut self,
        probe: Probe<StateOf<Self>, Self::Key>,
        value: Self::Value,
        replaces: impl FnOnce(Self::Value) -> bool,
    ) -> Result<(Offer<Self::Value>, Self::Handle), Exhausted>;

    /// As [`offer`](Self::offer), for a state that has been offered before. Gives its tag too.
    fn offer_again(
        &mut self,
        handle: &Self::Handle,
        value: Self::Value,
        replaces: impl FnOnce(Self::Value) -> bool,
    ) -> Result<(Offer<Self::Value>, Tag), Exhausted>;

    fn state<'a>(&'a self, handle: &'a Self::Handle) -> &'a StateOf<Self>;
}

/// Whether the problem's states hold their keys, so that [`ByState`] suits it.
#[inline(always)]
pub(crate) fn lends_keys<P: SearchProblem>(problem: &P) -> bool {
    let mut lends = false;
    problem.starts(&mut |state| {
        let key = problem.borrow_key(&state);
        // A queue of small plain states is quicker than one of indices.
        let is_large = std::mem::needs_drop::<P::State>() || size_of::<P::State>() > 16;
        lends = is_large && integer_key(&*key).is_none() && matches!(key, Cow::Borrowed(_));
    });
    lends
}

/// Remembers keys. A state lives only while it waits in the queue.
pub(crate) struct ByKey<'p, P: SearchProblem, V> {
    problem: &'p P,
    map: KeyMap<P::Key, V>,
}

impl<'p, P: SearchProblem, V: Copy> ByKey<'p, P, V> {
    pub(crate) fn new(problem: &'p P, budget: &Budget) -> Self {
        Self { problem, map: KeyMap::new(budget, problem.key_bound()) }
    }
}

impl<P: SearchProblem> ByKey<'_, P, ()> {
    pub(crate) fn bits(&mut self) -> Option<Bits<'_>> {
        self.map.bits()
    }
}

impl<P: SearchProblem, V: Copy> Visited for ByKey<'_, P, V> {
    type Problem = P;
    type Value = V;
    type Key = P::Key;
    type Handle = P::State;

    #[inline(always)]
    fn probe(&self, state: P::State) -> Probe<P::State, P::Key> {
        Probe::with_key(self.problem, state)
    }
    #[inline]
    fn misses_cache(&self) -> bool {
        self.map.misses_cache()
    }
    #[inline(always)]
    fn prefetch(&self, probe: &Probe<P::State, P::Key>) {
        self.map.prefetch(&probe.key, probe.hash);
    }
    #[inline(always)]
    fn prefetch_early(&self, state: &P::State) {
        if size_of::<P::State>() <= 16 && size_of::<P::Key>() <= 16 {
            let key = self.problem.borrow_key(state);
            self.map.prefetch(&key, hash_key(&*key));
        }
    }
    #[inline(always)]
    fn array(&self) -> Option<Array<'_, V>> {
        self.map.array()
    }
    #[inline(always)]
    fn offer(
        &mut self,
        probe: Probe<P::State, P::Key>,
        value: V,
        replaces: impl FnOnce(V) -> bool,
    ) -> Result<(Offer<V>, P::State), Exhausted> {
        Ok((self.map.offer_hashed(Cow::Owned(probe.key), probe.hash, value, replaces)?, probe.state))
    }
    #[inline(always)]
    fn offer_again(
        &mut self,
        state: &P::State,
        value: V,
        replaces: impl FnOnce(V) -> bool,
    ) -> Result<(Offer<V>, Tag), Exhausted> {
        let key = self.problem.borrow_key(state);
        let hash = hash_key(&*key);
        Ok((self.map.offer_hashed(key, hash, value, replaces)?, Tag::of(hash)))
    }
    #[inline(always)]
    fn state<'a>(&'a self, state: &'a P::State) -> &'a P::State {
        state
    }
}

/// Remembers states that hold their own keys, once each. The queue holds their indices.
pub(crate) struct ByState<'p, P: SearchProblem, V> {
    problem: &'p P,
    arena: Arena<Kept<P::State, V>>,
}

struct Kept<S, V> {
    state: S,
    value: V,
}

/// An index into the arena, with the tag so that the key is not hashed again.
pub(crate) struct Ticket {
    index: u32,
    tag: Tag,
}

impl<'p, P: SearchProblem, V> ByState<'p, P, V> {
    pub(crate) fn new(problem: &'p P, budget: &Budget) -> Self {
        Self { problem, arena: Arena::new(budget) }
    }
}

impl<P: SearchProblem, V: Copy> Visited for ByState<'_, P, V> {
    type Problem = P;
    type Value = V;
    type Key = ();
    type Handle = Ticket;

    #[inline]
    fn probe(&self, state: P::State) -> Probe<P::State, ()> {
        Probe { hash: hash_key(&*self.problem.borrow_key(&state)), state, key: () }
    }
    #[inline]
    fn misses_cache(&self) -> bool {
        self.arena.misses_cache()
    }
    #[inline]
    fn prefetch(&self, probe: &Probe<P::State, ()>) {
        self.arena.prefetch(probe.hash);
    }
    #[inline(always)]
    fn value_if_large(&self, state: &P::State) -> Option<V> {
        let key = HUGE_STATE.is_passed_by(size_of::<P::State>()).then(|| self.problem.borrow_key(state))?;
        let index =
            self.arena.find(hash_key(&*key), |kept| self.problem.borrow_key(&kept.state) == key).ok()?;
        Some(self.arena.items[index].value)
    }
    #[inline(always)]
    fn offer(
        &mut self,
        probe: Probe<P::State, ()>,
        value: V,
        replaces: impl FnOnce(V) -> bool,
    ) -> Result<(Offer<V>, Ticket), Exhausted> {
        let found = {
            let key = self.problem.borrow_key(&probe.state);
            self.arena.find(probe.hash, |kept| self.problem.borrow_key(&kept.state) == key)
        };
        let (offer, index) = match found {
            Ok(index) => (Offer::over(&mut self.arena.items[index].value, value, replaces), index as u32),
            Err(vacancy) => (Offer::New, self.arena.push(vacancy, Kept { state: probe.state, value })?),
        };
        Ok((offer, Ticket { index, tag: Tag::of(probe.hash) }))
    }
    #[inline]
    fn offer_again(
        &mut self,
        ticket: &Ticket,
        value: V,
        replaces: impl FnOnce(V) -> bool,
    ) -> Result<(Offer<V>, Tag), Exhausted> {
        Ok((Offer::over(&mut self.arena.items[ticket.index as usize].value, value, replaces), ticket.tag))
    }
    #[inline]
    fn state<'a>(&'a self, ticket: &'a Ticket) -> &'a P::State {
        &self.arena.items[ticket.index as usize].state
    }
}
