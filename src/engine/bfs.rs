use super::Engine;
use super::shared::Found;
use super::shared::layers::{self, Current};
use super::shared::run_search;
use super::shared::scan::Scan;
use crate::problem::SearchProblem;
use crate::search::{Options, Outcome, Run};
use crate::store::{ByKey, ByState, lends_keys};

/// Breadth-first search.
///
/// - **Exact** when every move costs 0 or one same amount. Other costs give [`Reason::Unfit`](crate::Reason::Unfit).
/// - **Time:** each state nearer than the goal is expanded once. The heuristic is not used.
/// - **Memory:** a key and two bytes a state (one bit for the key under a dense
///   [`key_bound`](SearchProblem::key_bound)), and the states of one layer.
/// - **Ties** go to the path whose moves were emitted first.
///
/// ```
/// use statewalk::{Engine, engine::Bfs};
///
/// let problem = statewalk::from_fn(1_u32, |&n| [n + 1, n * 2], |&n| n == 100);
/// assert_eq!(Bfs::default().solve(&problem).unwrap().solution.unwrap().cost, 8);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bfs {
    fewest_steps: bool,
}

by_name!(Bfs = Bfs { fewest_steps: false });

impl Bfs {
    /// Finds the path with the fewest moves, whatever they cost.
    ///
    /// The solution carries its true cost, and is called optimal only where that is proven.
    pub fn fewest_steps() -> Self {
        Self { fewest_steps: true }
    }

    pub(super) fn search<P: SearchProblem>(self, problem: &P, run: &mut Run<'_, P::Cost>) -> Found<P> {
        layers::search(problem, run, self.fewest_steps, |run, steps| {
            let budget = run.budget();
            if lends_keys(problem) {
                let seen = ByState::new(problem, budget);
                layers::pass(Scan::new(problem, seen, steps, budget), run, Current::expand_here)
            } else {
                let seen = ByKey::new(problem, budget);
                layers::pass(Scan::new(problem, seen, steps, budget), run, Current::expand_here)
            }
        })
    }
}

impl<P: SearchProblem> Engine<P> for Bfs {
    fn solve_with(&self, problem: &P, options: &Options<P::Cost>) -> Outcome<P> {
        run_search::<P>(options, |run| self.search(problem, run))
    }
}
