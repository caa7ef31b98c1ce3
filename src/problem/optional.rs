//! What only some engines need from a problem.

use std::sync::Arc;

use super::{PackedKey, SearchProblem};

/// A problem that can be searched from its goals towards its starts.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be searched backward",
    label = "this needs the problem's goals and predecessors",
    note = "with `statewalk::Adapt` in scope, call `.undirected(goals)` if every move can be undone at the same cost, or else `.with_predecessors(goals, |state| ...)`; call it after `with_key` and `with_goal`, which drop it",
    note = "a type of your own can implement `statewalk::Backward`; engines that only search forward, such as `AStar`, need none of this"
)]
pub trait Backward: SearchProblem {
    /// Calls `emit` for every goal state (one for each key is enough), and for no other state.
    fn goals(&self, emit: &mut impl FnMut(Self::State));

    /// Calls `emit(previous_state, cost)` for every move that leads to `state`.
    ///
    /// These must mirror [`successors`](SearchProblem::successors) exactly, by key and by cost.
    fn predecessors(&self, state: &Self::State, emit: &mut impl FnMut(Self::State, Self::Cost));
}

/// A problem whose states can be rebuilt from their `u64` keys, so that keys alone go to disk or
/// across a network.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot rebuild a state from its key",
    label = "this stores keys alone",
    note = "with `statewalk::Adapt` in scope, call `.packed()` if the state derives `Pack`; or call `.with_key(|state| ...)` to pack a state into a `u64`, and then `.with_decode(|key| ...)` to unpack it",
    note = "a type of your own with a `u64` key can implement `statewalk::Decode`; in-memory engines, such as `Bfs`, need none of this"
)]
pub trait Decode: SearchProblem<Key = u64> {
    /// A state whose key is `key`. Only keys that the problem has produced are passed in.
    fn decode(&self, key: u64) -> Self::State;
}

/// As [`Decode`], for a key of `u128` or `[u64; N]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot rebuild a state from its wide key",
    label = "this stores keys alone",
    note = "with `statewalk::Adapt` in scope, call `.packed()` if the state derives `Pack`, or `.with_decode_wide(|key| ...)` after `.with_key`",
    note = "a type of your own with a key of `u128` or `[u64; N]` can implement `statewalk::DecodeWide`; in-memory engines, such as `Bfs`, need none of this"
)]
pub trait DecodeWide: SearchProblem<Key: PackedKey> {
    /// A state whose key is `key`. Only keys that the problem has produced are passed in.
    fn decode_wide(&self, key: Self::Key) -> Self::State;
}

/// A problem with [`Decode`] for a `u64` key, or [`DecodeWide`] for a wider one.
///
/// Implement one of those, and this follows. It is the bound for code that takes keys of any width:
///
/// ```
/// use statewalk::Decodable;
/// use statewalk::census::{CensusEngine, Disk};
///
/// fn size(problem: &impl Decodable) -> Option<u64> {
///     Disk::new().census(problem).ok().map(|census| census.states())
/// }
///
/// assert_eq!(size(&statewalk::from_fn(0_u64, |&n| [(n + 1) % 12], |_| false)), Some(12));
///
/// fn start_again<P: Decodable>(problem: &P) -> P::State {
///     problem.decode_key(problem.memo_key(&problem.start()))
/// }
///
/// assert_eq!(start_again(&statewalk::from_fn(5_u64, |&n| [n], |_| false)), 5);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot rebuild a state from its key",
    label = "this stores keys alone",
    note = "with `statewalk::Adapt` in scope, call `.packed()` if the state derives `Pack`; or call `.with_key(|state| ...)` to pack a state into a `u64`, and then `.with_decode(|key| ...)` to unpack it",
    note = "a type of your own can implement `statewalk::Decode` for a `u64` key, or `statewalk::DecodeWide` for a `u128` or `[u64; N]`; in-memory engines, such as `Bfs`, need none of this"
)]
pub trait Decodable: DecodeFor<<Self as SearchProblem>::Key> {
    /// Calls whichever of [`Decode::decode`] and [`DecodeWide::decode_wide`] the key's width asks for.
    #[inline(always)]
    fn decode_key(&self, key: Self::Key) -> Self::State {
        Self::state_of_key(self, key)
    }
}

impl<P: SearchProblem + DecodeFor<<P as SearchProblem>::Key> + ?Sized> Decodable for P {}

/// The decoding that the key type `K` calls for. It has no public name, which seals [`Decodable`].
///
/// `Decode` cannot imply `DecodeWide`, as a pointer to a problem would then have that twice.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot rebuild a state from its key",
    label = "this stores keys alone, which must be `u64`, `u128` or `[u64; N]` and not `{K}`",
    note = "with `statewalk::Adapt` in scope, call `.packed()` if the state derives `Pack`; or call `.with_key(|state| ...)` to pack a state into a `u64`, and then `.with_decode(|key| ...)` to unpack it",
    note = "a type of your own can implement `statewalk::Decode` or `statewalk::DecodeWide`, and generic code can ask for `statewalk::Decodable`; in-memory engines, such as `Bfs`, need none of this"
)]
pub trait DecodeFor<K>: SearchProblem<Key: PackedKey> {
    fn state_of_key(problem: &Self, key: Self::Key) -> Self::State;
}

impl<P: Decode + ?Sized> DecodeFor<u64> for P {
    #[inline(always)]
    fn state_of_key(problem: &P, key: u64) -> P::State {
        problem.decode(key)
    }
}

impl<P: DecodeWide + ?Sized> DecodeFor<u128> for P {
    #[inline(always)]
    fn state_of_key(problem: &P, key: P::Key) -> P::State {
        problem.decode_wide(key)
    }
}

impl<P: DecodeWide + ?Sized, const N: usize> DecodeFor<[u64; N]> for P {
    #[inline(always)]
    fn state_of_key(problem: &P, key: P::Key) -> P::State {
        problem.decode_wide(key)
    }
}

/// A promise that every move can be undone in one move.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not declare its moves reversible",
    label = "this forgets old layers, which is only right if every move can be undone",
    note = "if every move can be undone in one move, call `.assume_reversible()` or `.undirected(goals)` with `statewalk::Adapt` in scope; call it after `with_key`, which drops it",
    note = "a type of your own can implement `statewalk::Reversible`, which has no methods; `Disk::new()` needs none of this"
)]
pub trait Reversible: SearchProblem {}

macro_rules! forward_through {
    ($($pointer:ty),*) => {$(
        impl<P: Backward + ?Sized> Backward for $pointer {
            fn goals(&self, emit: &mut impl FnMut(P::State)) {
                (**self).goals(emit);
            }
            #[inline]
            fn predecessors(&self, state: &P::State, emit: &mut impl FnMut(P::State, P::Cost)) {
                (**self).predecessors(state, emit);
            }
        }

        impl<P: Decode + ?Sized> Decode for $pointer {
            #[inline]
            fn decode(&self, key: u64) -> P::State {
                (**self).decode(key)
            }
        }

        impl<P: DecodeWide + ?Sized> DecodeWide for $pointer {
            #[inline]
            fn decode_wide(&self, key: P::Key) -> P::State {
                (**self).decode_wide(key)
            }
        }

        impl<P: Reversible + ?Sized> Reversible for $pointer {}
    )*};
}

forward_through!(&P, Box<P>, Arc<P>);
