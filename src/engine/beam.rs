use std::borrow::Cow;
use std::cmp::Ordering;

use super::Engine;
use super::shared::{Found, first_lower_bound, live_starts, run_search};
use crate::problem::{Cost, SearchProblem, cheaper, is_hopeless, is_wall};
use crate::search::{Claim, Options, Outcome, Reason, Run, trace_tags, try_successors};
use crate::store::{KeyMap, Links, MeteredVec, Offer, Tag, hash_key};

/// Beam search: breadth-first, keeping only the most promising states at each depth.
///
/// - **Neither exact nor complete.** A solution's [`lower_bound`](crate::Solution::lower_bound) is the
///   best estimate among the states that were dropped. If states were dropped and no goal was
///   found, the run ends in [`Reason::GaveUp`], never in "no solution".
/// - **Time** and **memory:** the width times the depth.
/// - **Ties** go to the state that was generated first.
///
/// ```
/// use statewalk::{Adapt, Engine, engine::Beam};
///
/// let problem = statewalk::from_fn(0_i32, |&n| [n - 1, n + 3], |&n| n == 100);
/// let problem = problem.with_heuristic(|&n| n.abs_diff(100) / 3);
/// let solution = Beam::new(4).solve(&problem).unwrap().solution.unwrap();
/// assert!(solution.lower_bound <= 36 && 36 <= solution.cost);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Beam {
    width: usize,
}

by_name!(Beam = Beam { width: 1000 });

impl Beam {
    /// Keeps `width` states at each depth, and at least one.
    pub fn new(width: usize) -> Self {
        Self { width: width.max(1) }
    }
}

/// A width of 1,000.
impl Default for Beam {
    fn default() -> Self {
        Beam
    }
}

struct Candidate<P: SearchProblem> {
    state: P::State,
    cost: P::Cost,
    estimate: P::Cost,
    parent: u32,
    arrival: usize,
}

impl<P: SearchProblem> Engine<P> for Beam {
    fn solve_with(&self, problem: &P, options: &Options<P::Cost>) -> Outcome<P> {
        run_search::<P>(options, |run| search(problem, run, self.width))
    }
}

fn search<P: SearchProblem>(problem: &P, run: &mut Run<'_, P::Cost>, width: usize) -> Found<P> {
    let mut kept = KeyMap::<P::Key, P::Cost>::new(run.budget(), problem.key_bound());
    let mut links = Links::new(run.budget());
    let (mut level, mut next) = (MeteredVec::new(run.budget()), MeteredVec::new(run.budget()));
    let mut best_dropped = None;
    // The keys of the states that a path was too dear to enter.
    let mut missed = MeteredVec::new(run.budget());

    let starts = live_starts(problem);
    run.raise_lower_bound(first_lower_bound(problem, &starts));
    for start in starts {
        propose(problem, run, &mut next, &mut missed, start, Some(P::Cost::ZERO), Links::ROOT)?;
    }
    while !next.is_empty() {
        std::mem::swap(&mut level, &mut next);
        level.sort_unstable_by(|a, b| {
            a.estimate.partial_cmp(&b.estimate).unwrap_or(Ordering::Equal).then(a.arrival.cmp(&b.arrival))
        });
        let best_left = cheaper(best_dropped, level[0].estimate);
        run.raise_lower_bound(best_left);
        if let Some(goal) = level.iter().find(|candidate| problem.is_goal(&candidate.state)) {
            let node = links.push(Tag::of(hash_key(&*problem.borrow_key(&goal.state))), goal.parent)?;
            return trace_tags(problem, run.budget(), &links.tags_to(node), Claim::AtMost(goal.cost))
                .map(Some);
        }

        let mut room = width;
        for Candidate { state, cost, estimate, parent, .. } in level.drain_from(0) {
            let key = problem.borrow_key(&state);
            if room == 0 {
                if kept.get(&key).is_none_or(|known| cost < known) {
                    best_dropped = Some(cheaper(best_dropped, estimate));
                    break;
                }
                continue;
            }
            let hash = hash_key(&*key);
            match kept.offer_hashed(Cow::Borrowed(&key), hash, cost, |known| cost < known)? {
                Offer::Refused(_) => continue,
                Offer::New => run.store(),
                Offer::Replaced(_) => run.reopen(),
            }
            room -= 1;
            let node = links.push(Tag::of(hash), parent)?;
            run.expand()?;
            try_successors(problem, &state, |_, state, step| {
                let cost = run.generate(cost, step)?;
                if is_wall(step) || problem.is_dead_end(&state) {
                    return Ok(());
                }
                propose(problem, run, &mut next, &mut missed, state, cost, node)
            })?;
        }
        if best_dropped.is_some() {
            missed.truncate(0);
        }
    }
    if best_dropped.is_some() {
        return Err(Reason::GaveUp);
    }
    // An overflow hides no goal if its state was expanded all the same, whatever the order of costs.
    if missed.iter().all(|key| kept.get(key).is_some()) {
        run.retract_overflow();
    }
    Ok(None)
}

fn propose<P: SearchProblem>(
    problem: &P,
    run: &mut Run<'_, P::Cost>,
    level: &mut MeteredVec<Candidate<P>>,
    missed: &mut MeteredVec<P::Key>,
    state: P::State,
    cost: Option<P::Cost>,
    parent: u32,
) -> Result<(), Reason> {
    let heuristic = problem.heuristic(&state);
    if let Some((cost, estimate)) = cost.zip(cost.and_then(|cost| run.estimate(cost, heuristic))) {
        level.push(Candidate { state, cost, estimate, parent, arrival: level.len() })?;
    } else if !is_hopeless(heuristic) {
        missed.push(problem.memo_key(&state))?;
    }
    Ok(())
}
