use super::Engine;
use super::shared::best_first::{self, Cheapest, settle_overflow};
use super::shared::{Found, run_search};
use crate::problem::SearchProblem;
use crate::search::{Options, Outcome, Run};

/// A*: expands the state whose cost plus [heuristic](SearchProblem::heuristic) is least.
///
/// - **Exact** for any costs, if the heuristic never overestimates. It need not be consistent: states
///   are reopened when a cheaper path turns up.
/// - **Time:** the fewest expansions that the heuristic allows.
/// - **Memory:** a key and a cost for each state seen, and the states that wait to be expanded.
/// - **Ties** go to the deepest state where costs are small whole numbers, and else to the newest.
///
/// ```
/// use statewalk::{Adapt, Engine, engine::AStar};
///
/// let problem = statewalk::from_fn(0_i32, |&n| [n - 1, n + 3], |&n| n == 100);
/// let problem = problem.with_heuristic(|&n| n.abs_diff(100) / 3);
/// assert_eq!(AStar::default().solve(&problem).unwrap().solution.unwrap().cost, 36);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AStar {}

by_name!(AStar = AStar {});

impl AStar {
    pub(super) fn search<P: SearchProblem>(problem: &P, run: &mut Run<'_, P::Cost>) -> Found<P> {
        let found = best_first::search(problem, run, &Cheapest { uses_heuristic: true });
        settle_overflow(problem, run, found)
    }
}

impl<P: SearchProblem> Engine<P> for AStar {
    fn solve_with(&self, problem: &P, options: &Options<P::Cost>) -> Outcome<P> {
        run_search::<P>(options, |run| Self::search(problem, run))
    }
}
