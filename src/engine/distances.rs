//! Costs from the start to every state.

use std::fmt;
use std::iter::FusedIterator;

use super::shared::try_successors;
use crate::problem::{Cost, SearchProblem, is_wall};
use crate::search::{Claim, Error, Options, Reason, Role, Run, SolutionOf, Stats, trace_to};
use crate::store::{KeyMap, Links, MeteredVec, Offer, OpenList, Tag, hash_key};

/// Every reachable state with its cost from the nearest start, lazily and nearest first.
///
/// Goals, dead ends and the heuristic play no part. States past the [cost bound](Options::max_cost)
/// are left out.
///
/// ```
/// use statewalk::Options;
///
/// let problem = statewalk::from_fn(1_u32, |&n| [(n + 1) % 100, n * 2 % 100], |_| false);
/// let options = Options::new();
/// let nearest: Result<Vec<_>, _> = statewalk::distances(&problem, &options).take(2).collect();
/// assert_eq!(nearest?, [(1, 0), (2, 1)]);
///
/// let map = statewalk::distances(&problem, &options).into_map()?;
/// assert_eq!(map.cost_to(&12), Some(4));
/// assert_eq!(map.path_to(&12)?.unwrap().states, [1, 2, 3, 6, 12]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn distances<'p, 'o, P: SearchProblem>(
    problem: &'p P,
    options: &'o Options<P::Cost>,
) -> Distances<'p, 'o, P> {
    let run = Run::new(options);
    let map = DistanceMap {
        problem,
        best: KeyMap::new(run.budget(), problem.key_bound()),
        links: Links::new(run.budget()),
        stats: Stats::default(),
    };
    Distances {
        map,
        open: OpenList::new(run.budget()),
        unexpanded: None,
        too_far: MeteredVec::new(run.budget()),
        has_started: false,
        failure: None,
        run: Some(run),
    }
}

#[derive(Clone, Copy)]
struct Best<C> {
    cost: C,
    parent: u32,
}

type Reached<P> = (<P as SearchProblem>::State, <P as SearchProblem>::Cost);

/// The iterator of [`distances`]. A limit, a bad cost or an overflow ends it with one `Err`.
pub struct Distances<'p, 'o, P: SearchProblem> {
    map: DistanceMap<'p, P>,
    open: OpenList<P::Cost, P::State>,
    /// The state given out last. It is expanded only when another is asked for.
    unexpanded: Option<(P::State, Best<P::Cost>)>,
    /// States behind a sum that overflowed. A cheaper way to them may still turn up.
    too_far: MeteredVec<P::State>,
    has_started: bool,
    failure: Option<Error<P::Cost>>,
    run: Option<Run<'o, P::Cost>>,
}

/// The cost of, and the path to, every reachable state.
pub struct DistanceMap<'p, P: SearchProblem> {
    problem: &'p P,
    best: KeyMap<P::Key, Best<P::Cost>>,
    links: Links,
    stats: Stats,
}

impl<'p, P: SearchProblem> Distances<'p, '_, P> {
    /// Runs to the end, and keeps what was found.
    ///
    /// # Errors
    ///
    /// What ends, or has ended, the iterator.
    pub fn into_map(mut self) -> Result<DistanceMap<'p, P>, Error<P::Cost>> {
        self.try_for_each(|reached| reached.map(drop))?;
        self.failure.map_or(Ok(self.map), Err)
    }

    fn settle_next(&mut self, run: &mut Run<'_, P::Cost>) -> Result<Option<Reached<P>>, Reason> {
        let problem = self.map.problem;
        if !self.has_started {
            let mut starts = Vec::new();
            problem.starts(&mut |start| starts.push(start));
            starts.into_iter().try_for_each(|start| {
                self.relax(run, start, Best { cost: P::Cost::ZERO, parent: Links::ROOT })
            })?;
            self.has_started = true;
        }
        if let Some((state, Best { cost, parent })) = self.unexpanded.take() {
            run.expand()?;
            try_successors(problem, &state, |next, step| match run.generate(cost, step)? {
                Some(cost) => self.relax(run, next, Best { cost, parent }),
                None if is_wall(step) || cost.checked_add(step).is_some() => Ok(()),
                None if self.map.cost_to(&next).is_some_and(|known| known <= cost) => Ok(()),
                // The next state to give out may be this one.
                None if !P::Cost::OVERFLOW_IS_DEAREST => Err(Reason::Overflow),
                None => Ok(self.too_far.push(next)?),
            })?;
        }
        while let Some((cost, state)) = self.open.pop()? {
            let key = problem.borrow_key(&state);
            if let Some(best) = self.map.best.get(&key).filter(|best| best.cost == cost) {
                let parent = self.map.links.push(Tag::of(hash_key(&*key)), best.parent)?;
                self.unexpanded = Some((state.clone(), Best { cost, parent }));
                return Ok(Some((state, cost)));
            }
        }
        let is_missing = |state| self.map.cost_to(state).is_none();
        if run.options.max_cost.is_none() && self.too_far.iter().any(is_missing) {
            Err(Reason::Overflow)
        } else {
            Ok(None)
        }
    }

    fn relax(
        &mut self,
        run: &mut Run<'_, P::Cost>,
        state: P::State,
        way: Best<P::Cost>,
    ) -> Result<(), Reason> {
        match self.map.best.offer(self.map.problem.borrow_key(&state), way, |known| way.cost < known.cost)? {
            Offer::Refused(_) => return Ok(()),
            Offer::New => run.store(),
            Offer::Replaced(_) => {}
        }
        Ok(self.open.push(way.cost, state)?)
    }
}

impl<P: SearchProblem> Iterator for Distances<'_, '_, P> {
    type Item = Result<(P::State, P::Cost), Error<P::Cost>>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut run = self.run.take()?;
        match self.settle_next(&mut run) {
            Ok(Some(reached)) => {
                self.run = Some(run);
                Some(Ok(reached))
            }
            ended => {
                self.map.stats = run.snapshot();
                self.failure = run.conclude(ended).err();
                self.failure.clone().map(Err)
            }
        }
    }
}

impl<P: SearchProblem> FusedIterator for Distances<'_, '_, P> {}

impl<P: SearchProblem> DistanceMap<'_, P> {
    /// The cheapest cost from a start, or `None` if `state` was not reached.
    pub fn cost_to(&self, state: &P::State) -> Option<P::Cost> {
        self.best.get(&self.problem.borrow_key(state)).map(|best| best.cost)
    }

    /// A cheapest path to a state with the key of `state`, or `None` if that was not reached.
    ///
    /// # Errors
    ///
    /// [`Reason::BrokenPromise`] if the problem's moves are no longer those that were searched.
    pub fn path_to(&self, state: &P::State) -> Result<Option<SolutionOf<P>>, Reason> {
        let key = self.problem.borrow_key(state);
        let Some(Best { cost, parent }) = self.best.get(&key) else { return Ok(None) };
        let mut tags = self.links.tags_to(parent);
        tags.push(Tag::of(hash_key(&*key)));
        let matches = |depth: usize, key: &P::Key| Tag::of(hash_key(key)) == tags[depth];
        let role = |reached: &P::State| {
            if self.problem.borrow_key(reached) == key { Role::End } else { Role::OnTheWay }
        };
        let mut path = trace_to(self.problem, tags.len(), Claim::Exactly(cost), matches, role)?;
        (path.optimal, path.lower_bound) = (true, path.cost);
        Ok(Some(path))
    }

    /// The work that the search took. `stored` is the number of states in the map.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

impl<P: SearchProblem> fmt::Debug for Distances<'_, '_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Distances").finish_non_exhaustive()
    }
}

impl<P: SearchProblem> fmt::Debug for DistanceMap<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DistanceMap").field("stats", &self.stats).finish_non_exhaustive()
    }
}
