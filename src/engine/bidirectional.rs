use std::borrow::Cow;

use super::Engine;
use super::shared::best_first::settle_overflow;
use super::shared::{Found, proven, run_search};
use crate::problem::{Backward, Cost, SearchProblem, cheaper};
use crate::search::{Claim, Options, Outcome, Reason, Run, trace_tags, with_repeatable_moves};
use crate::store::{KeyMap, Links, Offer, OpenList, Tag, hash_key};

/// Dijkstra's algorithm from the starts and from the goals at once.
///
/// - **Exact** for any costs. **Needs** [`Backward`].
/// - **Time** and **memory:** two searches of about half the depth, which on a branching space is
///   near the square root of one. The heuristic is not used.
/// - **Ties** go to the first meeting.
///
/// ```
/// use statewalk::{Adapt, Engine, engine::Bidirectional};
///
/// let problem = statewalk::from_fn(0_i32, |&n| [n - 1, n + 3], |&n| n == 100);
/// let problem = problem.with_predecessors([100], |&n| [(n + 1, 1), (n - 3, 1)]);
/// assert_eq!(Bidirectional::default().solve(&problem).unwrap().solution.unwrap().cost, 36);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bidirectional {}

by_name!(Bidirectional = Bidirectional {});

impl<P: Backward> Engine<P> for Bidirectional {
    fn solve_with(&self, problem: &P, options: &Options<P::Cost>) -> Outcome<P> {
        run_search::<P>(options, |run| {
            with_repeatable_moves(problem, || {
                let found = search(problem, run);
                settle_overflow(problem, run, found)
            })
        })
    }
}

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

/// The cheapest known way to a state from one end.
#[derive(Clone, Copy)]
struct Way<C> {
    cost: C,
    parent: u32,
}

struct Side<P: SearchProblem> {
    ways: KeyMap<P::Key, Way<P::Cost>>,
    open: OpenList<P::Cost, P::State>,
    /// States queued so far. The side with fewer goes next, so neither starves.
    queued: usize,
    links: Links,
}

/// A state that both sides have reached.
struct Meeting<C> {
    cost: C,
    tag: Tag,
    parents: [u32; 2],
}

struct Search<'p, P: SearchProblem> {
    problem: &'p P,
    sides: [Side<P>; 2],
    best: Option<Meeting<P::Cost>>,
}

fn search<P: Backward>(problem: &P, run: &mut Run<'_, P::Cost>) -> Found<P> {
    let sides = [FORWARD, BACKWARD].map(|_| Side {
        ways: KeyMap::new(run.budget(), problem.key_bound()),
        open: OpenList::new(run.budget()),
        queued: 0,
        links: Links::new(run.budget()),
    });
    let mut search = Search { problem, sides, best: None };
    let (at_end, mut seeded) = (Way { cost: P::Cost::ZERO, parent: Links::ROOT }, Ok(()));
    let mut seed = |side, state| {
        if seeded.is_ok() {
            seeded = search.relax(run, side, state, at_end);
        }
    };
    problem.starts(&mut |start| seed(FORWARD, start));
    problem.goals(&mut |goal| seed(BACKWARD, goal));
    seeded?;

    let mut neighbours = Vec::new();
    // A side that runs dry has met every path that there is.
    while let Some(forward) = search.sides[FORWARD].open.lowest_priority()?
        && let Some(backward) = search.sides[BACKWARD].open.lowest_priority()?
    {
        // The first meeting need not be the cheapest, but no later one costs less than this.
        let least_unseen = forward.checked_add(backward);
        let best = search.best.as_ref().map(|meeting| meeting.cost);
        match (least_unseen, best) {
            (Some(least), Some(best)) if best <= least => break,
            (Some(least), _) if !run.is_within_bound(least) => break,
            (Some(least), _) => run.raise_lower_bound(cheaper(best, least)),
            (None, Some(_)) if P::Cost::OVERFLOW_IS_DEAREST => break,
            (None, _) => {}
        }
        let side = usize::from(search.sides[BACKWARD].queued < search.sides[FORWARD].queued);
        search.expand(run, side, &mut neighbours)?;
    }

    let Some(Meeting { cost, tag, parents }) = search.best else { return Ok(None) };
    let mut tags = search.sides[FORWARD].links.tags_to(parents[FORWARD]);
    tags.push(tag);
    tags.extend(search.sides[BACKWARD].links.tags_to(parents[BACKWARD]).into_iter().rev());
    proven::<P>(run, trace_tags(problem, run.budget(), &tags, Claim::Exactly(cost))?)
}

impl<P: Backward> Search<'_, P> {
    fn expand(
        &mut self,
        run: &mut Run<'_, P::Cost>,
        side: usize,
        neighbours: &mut Vec<(P::State, P::Cost)>,
    ) -> Result<(), Reason> {
        let (problem, here) = (self.problem, &mut self.sides[side]);
        let Some((cost, state)) = here.open.pop()? else { return Ok(()) };
        let key = problem.borrow_key(&state);
        let Some(way) = here.ways.get(&key).filter(|way| way.cost == cost) else { return Ok(()) };
        let parent = here.links.push(Tag::of(hash_key(&*key)), way.parent)?;

        run.expand()?;
        if side == FORWARD {
            problem.successors(&state, &mut |_, next, step| neighbours.push((next, step)));
        } else {
            problem.predecessors(&state, &mut |previous, step| neighbours.push((previous, step)));
        }
        for (state, step) in neighbours.drain(..) {
            if let Some(cost) = run.generate(cost, step)? {
                self.relax(run, side, state, Way { cost, parent })?;
            }
        }
        Ok(())
    }

    fn relax(
        &mut self,
        run: &mut Run<'_, P::Cost>,
        side: usize,
        state: P::State,
        way: Way<P::Cost>,
    ) -> Result<(), Reason> {
        let key = self.problem.borrow_key(&state);
        let hash = hash_key(&*key);
        match self.sides[side]
            .ways
            .offer_hashed(Cow::Borrowed(&key), hash, way, |known| way.cost < known.cost)?
        {
            Offer::Refused(_) => return Ok(()),
            Offer::New => run.store(),
            Offer::Replaced(_) => {}
        }
        if let Some(other) = self.sides[1 - side].ways.get(&key)
            && let Some(cost) = run.extend(way.cost, other.cost)
            && self.best.as_ref().is_none_or(|best| cost < best.cost)
        {
            let mut parents = [other.parent; 2];
            parents[side] = way.parent;
            self.best = Some(Meeting { cost, tag: Tag::of(hash), parents });
        }
        if side == BACKWARD || !self.problem.is_dead_end(&state) {
            self.sides[side].open.push(way.cost, state)?;
            self.sides[side].queued += 1;
        }
        Ok(())
    }
}
