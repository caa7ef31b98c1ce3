//! A guard for searches that ask a state for its moves more than once.

use super::{Reason, starts};
use crate::problem::SearchProblem;

/// Runs `search`, and refuses its "no solution" if the starts have lost moves meanwhile.
///
/// Filtering successors by a visited set of one's own is a common habit. It empties every pass but
/// the first, which would pass for a proof.
pub(crate) fn with_repeatable_moves<P: SearchProblem, T>(
    problem: &P,
    search: impl FnOnce() -> Result<Option<T>, Reason>,
) -> Result<Option<T>, Reason> {
    let before = count_first_moves(problem);
    match search()? {
        None if count_first_moves(problem) != before => Err(changed_moves()),
        found => Ok(found),
    }
}

#[cold]
pub(super) fn changed_moves() -> Reason {
    Reason::BrokenPromise(
        "`successors` gave other moves when asked again, as it does if it keeps a visited set of its own"
            .into(),
    )
}

fn count_first_moves<P: SearchProblem>(problem: &P) -> usize {
    let mut moves = 0;
    for start in starts(problem).filter(|start| !problem.is_goal(start) && !problem.is_dead_end(start)) {
        problem.successors(&start, &mut |_, _, _| moves += 1);
    }
    moves
}
