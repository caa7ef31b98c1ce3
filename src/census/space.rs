//! A problem seen as keys that lead to keys, so that the engines behind it are not generic.

use crate::problem::{Cost, Decode, cost_text, is_wall};
use crate::search::{Reason, check_step};

/// A batch ends once it holds this many successors.
const BATCH_KEYS: usize = 2048;

/// What expanding some keys gave.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) successors: Vec<u64>,
    /// Keys that were not dead ends.
    pub(super) expanded: u64,
    /// The first move to a goal: the key that it leaves, and the goal's.
    pub(super) goal: Option<[u64; 2]>,
}

pub(super) trait Space {
    /// Replaces `batch` with the successors of the first few `keys`, and says how many that took.
    fn expand(&self, keys: &[u64], batch: &mut Batch) -> Result<usize, Reason>;

    /// Steps one layer down. False if a path of that length costs too much.
    fn descend(&mut self) -> bool;

    /// Goes back to depth 0.
    fn restart(&mut self);
}

/// The [`Space`] of a census, or with `pricing` that of a search for a goal.
pub(super) struct KeySpace<'p, P: Decode> {
    problem: &'p P,
    cost: P::Cost,
    pricing: Option<Pricing<P::Cost>>,
}

#[derive(Clone, Copy)]
pub(super) struct Pricing<C> {
    /// What every move must cost.
    pub(super) step: C,
    pub(super) max_cost: Option<C>,
}

impl<'p, P: Decode> KeySpace<'p, P> {
    pub(super) fn new(problem: &'p P, pricing: Option<Pricing<P::Cost>>) -> Self {
        Self { problem, pricing, cost: P::Cost::ZERO }
    }

    #[inline(always)]
    fn for_each_state(
        &self,
        keys: &[u64],
        batch: &mut Batch,
        mut expand: impl FnMut(u64, P::State, &mut Batch),
    ) -> Result<usize, Reason> {
        batch.successors.clear();
        (batch.expanded, batch.goal) = (0, None);
        for (taken, &key) in keys.iter().enumerate() {
            if batch.successors.len() >= BATCH_KEYS {
                return Ok(taken);
            }
            let state = self.problem.decode(key);
            if self.problem.memo_key(&state) != key {
                return Err(bad_round_trip(key));
            }
            expand(key, state, batch);
        }
        Ok(keys.len())
    }
}

impl<P: Decode> Space for KeySpace<'_, P> {
    fn expand(&self, keys: &[u64], batch: &mut Batch) -> Result<usize, Reason> {
        let problem = self.problem;
        let Some(Pricing { step, .. }) = self.pricing else {
            return self.for_each_state(keys, batch, |_, state, batch| {
                batch.expanded += 1;
                problem.successors(&state, &mut |_, next, _| batch.successors.push(problem.memo_key(&next)));
            });
        };
        let mut odd_cost = None;
        let taken = self.for_each_state(keys, batch, |key, state, batch| {
            if problem.is_dead_end(&state) {
                return;
            }
            batch.expanded += 1;
            problem.successors(&state, &mut |_, next, cost| {
                if is_wall(cost) {
                    return;
                }
                let next_key = problem.memo_key(&next);
                batch.successors.push(next_key);
                if cost != step {
                    odd_cost.get_or_insert(cost);
                }
                if problem.is_goal(&next) {
                    batch.goal.get_or_insert([key, next_key]);
                }
            });
        })?;
        let Some(cost) = odd_cost else { return Ok(taken) };
        check_step(cost)?;
        Err(Reason::Unfit(format!(
            "disk and timely need every move to cost the same, but moves cost {} and {}; use dijkstra or astar",
            cost_text(step),
            cost_text(cost)
        )))
    }

    fn descend(&mut self) -> bool {
        let Some(Pricing { step, max_cost }) = self.pricing else { return true };
        let Some(cost) = self.cost.checked_add(step) else { return false };
        self.cost = cost;
        !max_cost.is_some_and(|bound| bound.is_below(cost))
    }

    fn restart(&mut self) {
        self.cost = P::Cost::ZERO;
    }
}

#[cold]
fn bad_round_trip(key: u64) -> Reason {
    Reason::BrokenPromise(format!("the state decoded from the key {key} has another key"))
}
