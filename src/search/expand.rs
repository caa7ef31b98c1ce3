//! Asking a problem for states, when dealing with one of them can fail.

use super::Reason;
use crate::problem::SearchProblem;

/// Visits the successors of `state` until a visit fails.
#[inline(always)]
pub(crate) fn try_successors<P: SearchProblem>(
    problem: &P,
    state: &P::State,
    mut visit: impl FnMut(P::Action, P::State, P::Cost) -> Result<(), Reason>,
) -> Result<(), Reason> {
    let mut failure = None;
    // An attribute can stand on a closure only where that is an argument, hence `identity`.
    let mut emit = std::convert::identity(
        #[inline(always)]
        |action, next, step| {
            if failure.is_none()
                && let Err(reason) = visit(action, next, step)
            {
                failure = Some(reason);
            }
        },
    );
    problem.successors(state, &mut emit);
    failure.map_or(Ok(()), Err)
}

/// The starts. There is nearly always one, and that takes no allocation.
pub(crate) fn starts<P: SearchProblem>(problem: &P) -> impl Iterator<Item = P::State> + use<P> {
    let (mut first, mut others) = (None, Vec::new());
    problem.starts(&mut |start| match first {
        None => first = Some(start),
        Some(_) => others.push(start),
    });
    first.into_iter().chain(others)
}
