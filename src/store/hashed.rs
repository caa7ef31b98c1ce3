//! A state's key and hash, worked out once for all the look-ups and prefetches that need them.

use std::borrow::Cow;

use super::table::{hash_integer, hash_key, integer_key, may_be_integer};
use crate::problem::SearchProblem;

/// It is apart from its state, so that a large state need not be moved.
pub(crate) struct HashedKey<P: SearchProblem> {
    /// `None` if the state holds its key.
    owned: Option<P::Key>,
    /// Left at zero for an integer key, which an array finds without it.
    hash: u64,
}

impl<P: SearchProblem> HashedKey<P> {
    const IS_NEVER_OWNED: bool = matches!(P::LENDS_KEY, Some(true));
    const IS_ALWAYS_OWNED: bool = matches!(P::LENDS_KEY, Some(false)) && !std::mem::needs_drop::<P::Key>();

    #[inline(always)]
    pub(crate) fn new(problem: &P, state: &P::State) -> Self {
        let key = problem.borrow_key(state);
        let hash = if integer_key(&*key).is_some() { 0 } else { hash_key(&*key) };
        Self { owned: if let Cow::Owned(key) = key { Some(key) } else { None }, hash }
    }

    /// For a table of dominance groups, which asks for nothing but the [`group_hash`](Self::group_hash).
    #[inline]
    pub(super) fn of_group(hash: u64) -> Self {
        Self { owned: None, hash }
    }

    #[inline]
    pub(super) fn group_hash(&self) -> u64 {
        self.hash
    }

    #[inline(always)]
    pub(super) fn hash(&self, problem: &P, state: &P::State) -> u64 {
        if const { may_be_integer::<P::Key>() }
            && let Some(key) = integer_key(&*self.get(problem, state))
        {
            return hash_integer(key);
        }
        self.hash
    }

    #[inline(always)]
    pub(super) fn get<'a>(&'a self, problem: &P, state: &'a P::State) -> Cow<'a, P::Key> {
        match &self.owned {
            Some(key) if const { !Self::IS_NEVER_OWNED } => Cow::Borrowed(key),
            // Code that works the key out again would keep this from being inlined.
            None if const { Self::IS_ALWAYS_OWNED } => unreachable!("a key that owns no heap is never taken"),
            _ => problem.borrow_key(state),
        }
    }

    /// As [`get`](Self::get), for a table that may keep the key. One that owns no heap stays, for later use.
    #[inline(always)]
    pub(super) fn take<'a>(&'a mut self, problem: &P, state: &'a P::State) -> Cow<'a, P::Key> {
        if const { Self::IS_NEVER_OWNED || !std::mem::needs_drop::<P::Key>() } {
            return self.get(problem, state);
        }
        self.owned.take().map_or_else(|| problem.borrow_key(state), Cow::Owned)
    }
}

/// A state with its key, as it waits in a batch.
pub(crate) struct HashedState<P: SearchProblem> {
    pub(crate) state: P::State,
    pub(crate) key: HashedKey<P>,
}

impl<P: SearchProblem> HashedState<P> {
    #[inline(always)]
    pub(crate) fn new(problem: &P, state: P::State) -> Self {
        Self { key: HashedKey::new(problem, &state), state }
    }

    #[inline(always)]
    pub(crate) fn hash(&self, problem: &P) -> u64 {
        self.key.hash(problem, &self.state)
    }

    #[inline(always)]
    pub(crate) fn key(&self, problem: &P) -> Cow<'_, P::Key> {
        self.key.get(problem, &self.state)
    }

    #[inline(always)]
    pub(super) fn take_key(&mut self, problem: &P) -> Cow<'_, P::Key> {
        self.key.take(problem, &self.state)
    }
}
