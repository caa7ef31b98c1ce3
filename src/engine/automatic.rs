//! The one-line entry.

use super::shared::{live_starts, run_search};
use super::{AStar, Bfs};
use crate::problem::{Cost, SearchProblem};
use crate::search::{Options, Outcome, Reason, with_repeatable_moves};

/// Finds a cheapest solution, for any costs.
///
/// It runs [`AStar`] if the heuristic is above zero at the start. Otherwise it runs [`Bfs`], and
/// changes to `AStar` if the costs turn out not to fit.
///
/// ```
/// let problem = statewalk::from_fn(1_u32, |&n| [n + 1, n * 2], |&n| n == 100);
/// let solution = statewalk::solve(&problem)?.solution.unwrap();
/// assert_eq!(solution.states, [1, 2, 3, 6, 12, 24, 25, 50, 100]);
/// # Ok::<(), statewalk::Error<u32>>(())
/// ```
///
/// # Errors
///
/// A negative or NaN cost, an overflow, or a broken promise: see [`Reason`].
pub fn solve<P: SearchProblem>(problem: &P) -> Outcome<P> {
    solve_with(problem, &Options::new())
}

/// As [`solve`], within the limits of `options`.
///
/// # Errors
///
/// As `solve`, and the limits.
pub fn solve_with<P: SearchProblem>(problem: &P, options: &Options<P::Cost>) -> Outcome<P> {
    run_search::<P>(options, |run| {
        if live_starts(problem).iter().all(|start| problem.heuristic(start) > P::Cost::ZERO) {
            return AStar::search(problem, run);
        }
        with_repeatable_moves(problem, || match Bfs.search(problem, run) {
            Err(Reason::Unfit(_)) => {
                run.stats.stored = 0;
                AStar::search(problem, run)
            }
            found => found,
        })
    })
}
