//! A sample that holds `predecessors` against `successors` while a table is built.
//!
//! The table comes from `predecessors` alone, so nothing else would show that it is wrong.

use std::panic::{self, AssertUnwindSafe};

use crate::problem::{Backward, Cost, cost_text};
use crate::search::Reason;

/// The calls of the problem that the sample may make at once: enough for all of a small table.
const FREE_CALLS: u64 = 4096;
/// After those, it makes one call for this many expansions.
const EXPANSIONS_PER_CALL: u64 = 128;
/// How many of a state's moves are tested in each direction.
const MOST_MOVES: usize = 32;

#[derive(Default)]
pub(super) struct MirrorSample {
    /// The number of expansions at which the next state is tested.
    due: u64,
    calls: u64,
    /// Until `successors` has given a move, it may be a stub, and a mismatch proves nothing.
    has_successors: bool,
    mismatch: Option<String>,
}

impl MirrorSample {
    /// Tests the moves into and out of `state`, if it is time for another.
    #[inline]
    pub(super) fn offer<P: Backward<Key = u64>>(
        &mut self,
        problem: &P,
        state: &P::State,
        expanded: u64,
    ) -> Result<(), Reason> {
        if expanded < self.due { Ok(()) } else { self.test(problem, state) }
    }

    #[cold]
    fn test<P: Backward<Key = u64>>(&mut self, problem: &P, state: &P::State) -> Result<(), Reason> {
        // A stub may also be `unimplemented!()`.
        self.due = match panic::catch_unwind(AssertUnwindSafe(|| self.compare_moves(problem, state))) {
            Ok(()) => self.calls.saturating_sub(FREE_CALLS) * EXPANSIONS_PER_CALL,
            Err(_) => u64::MAX,
        };
        self.mismatch.take_if(|_| self.has_successors).map_or(Ok(()), |how| Err(Reason::BrokenPromise(how)))
    }

    fn compare_moves<P: Backward<Key = u64>>(&mut self, problem: &P, state: &P::State) {
        let (before, after) = (self.predecessors(problem, state), self.successors(problem, state));
        let key = problem.memo_key(state);
        let lacks = |moves: Vec<(P::State, P::Cost)>, cost: P::Cost| {
            !moves.iter().any(|(other, step)| step.is_close(cost) && problem.memo_key(other) == key)
        };
        // No distance depends on a move out of a goal, so a problem may list those on one side only.
        for (previous, cost) in spread(&before).filter(|(previous, _)| !problem.is_goal(previous)) {
            if lacks(self.successors(problem, previous), *cost) {
                self.record("predecessors", "successors", [problem.memo_key(previous), key], *cost);
            }
        }
        for (next, cost) in spread(&after).filter(|_| !problem.is_goal(state)) {
            if lacks(self.predecessors(problem, next), *cost) {
                self.record("successors", "predecessors", [key, problem.memo_key(next)], *cost);
            }
        }
    }

    fn successors<P: Backward>(&mut self, problem: &P, state: &P::State) -> Vec<(P::State, P::Cost)> {
        let mut moves = Vec::new();
        problem.successors(state, &mut |_, next, cost| moves.push((next, cost)));
        self.keep_real(problem, state, &mut moves);
        self.has_successors |= !moves.is_empty();
        moves
    }

    fn predecessors<P: Backward>(&mut self, problem: &P, state: &P::State) -> Vec<(P::State, P::Cost)> {
        let mut moves = Vec::new();
        problem.predecessors(state, &mut |previous, cost| moves.push((previous, cost)));
        self.keep_real(problem, state, &mut moves);
        moves
    }

    /// Counts the call, and drops the moves that no table holds: loops, and costs that are not whole.
    fn keep_real<P: Backward>(
        &mut self,
        problem: &P,
        state: &P::State,
        moves: &mut Vec<(P::State, P::Cost)>,
    ) {
        self.calls += 1;
        let key = problem.memo_key(state);
        moves.retain(|(other, cost)| cost.to_index().is_some() && problem.memo_key(other) != key);
    }

    fn record<C: Cost>(&mut self, giver: &str, other: &str, [from, to]: [u64; 2], cost: C) {
        self.mismatch.get_or_insert_with(|| {
            let cost = cost_text(cost);
            format!(
                "`{giver}` gives a move of cost {cost} from key {from} to key {to}, but `{other}` does not"
            )
        });
    }
}

fn spread<T>(moves: &[T]) -> impl Iterator<Item = &T> {
    moves.iter().step_by(moves.len().div_ceil(MOST_MOVES).max(1))
}
