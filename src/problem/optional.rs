//! What only some engines need from a problem.

use std::sync::Arc;

use super::SearchProblem;

/// A problem that can be searched from its goals towards its starts.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be searched backward",
    label = "this needs the problem's goals and predecessors",
    note = "implement `statewalk::Backward` for `{Self}`, or choose an engine that only searches forward, such as `AStar`"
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
    note = "give `{Self}` a `u64` key and implement `statewalk::Decode`, or choose an in-memory engine such as `Bfs`"
)]
pub trait Decode: SearchProblem<Key = u64> {
    /// A state whose key is `key`. Only keys that the problem has produced are passed in.
    fn decode(&self, key: u64) -> Self::State;
}

/// A promise that every move can be undone in one move.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not declare its moves reversible",
    label = "this forgets old layers, which is only right if every move can be undone",
    note = "if every move can be undone in one move, write `impl statewalk::Reversible for {Self} {{}}`; otherwise choose the `Disk` engine"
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

        impl<P: Reversible + ?Sized> Reversible for $pointer {}
    )*};
}

forward_through!(&P, Box<P>, Arc<P>);
