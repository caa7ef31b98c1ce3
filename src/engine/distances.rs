//! Costs from the start to every state.

use std::fmt;
use std::iter::FusedIterator;

use crate::kernel::SearchTree;
use crate::problem::{Cost, OutOfRange, SearchProblem, catch_out_of_range};
use crate::search::{Claim, Error, Options, Reason, Role, Run, SolutionOf, Stats, trace_to};
use crate::store::{Closed, Tag, Way, Ways, WaysByKey, hash_key};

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
    let tree = SearchTree::new(problem, run.budget());
    Distances { problem, tree, unexpanded: None, ending: None, run: Some(run) }
}

type Table<P> = WaysByKey<P, u32>;
type Reached<P> = (<P as SearchProblem>::State, <P as SearchProblem>::Cost);

/// The iterator of [`distances`]. A limit, a bad cost or an overflow ends it with one `Err`.
pub struct Distances<'p, 'o, P: SearchProblem> {
    problem: &'p P,
    tree: SearchTree<P, Table<P>>,
    /// The state given out last. It is expanded only when another is asked for.
    unexpanded: Option<Closed<P, Table<P>, P::Cost>>,
    ending: Option<Result<Stats, Error<P::Cost>>>,
    run: Option<Run<'o, P::Cost>>,
}

/// The cost of, and the path to, every reachable state.
pub struct DistanceMap<'p, P: SearchProblem> {
    problem: &'p P,
    ways: Table<P>,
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
        let stats = self.ending.transpose()?.unwrap_or_default();
        Ok(DistanceMap { problem: self.problem, ways: self.tree.frontier.ways, stats })
    }

    fn settle_next(&mut self, run: &mut Run<'_, P::Cost>) -> Result<Option<Reached<P>>, Reason> {
        let is_bounded = run.options.max_cost.is_some();
        let mut search = self.tree.ranked_by(self.problem, run, |_, _, way| Some(way.cost));
        match self.unexpanded.take() {
            None => search.seed()?,
            Some(node) => search.expand(node, |search, next, way| {
                if search.run().is_within_bound(way.cost) { search.relax(next, way) } else { Ok(()) }
            })?,
        }
        // Where a sum can overflow and yet be the cheapest, its state may be the next to give out.
        if !P::Cost::OVERFLOW_IS_DEAREST && search.pause(|_| true)? {
            return Err(Reason::Overflow);
        }
        let Some(node) = search.pop()? else {
            return if search.pause(|_| !is_bounded)? { Err(Reason::Overflow) } else { Ok(None) };
        };
        let reached = (search.state(&node).clone(), node.cost);
        self.unexpanded = Some(node);
        Ok(Some(reached))
    }
}

impl<P: SearchProblem> Iterator for Distances<'_, '_, P> {
    type Item = Result<(P::State, P::Cost), Error<P::Cost>>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut run = self.run.take()?;
        match run.guard(|run| self.settle_next(run)) {
            Ok(Some(reached)) => {
                self.run = Some(run);
                Some(Ok(reached))
            }
            ended => {
                let ending = self.ending.insert(run.conclude(ended).map(|(_, stats)| stats));
                ending.clone().err().map(Err)
            }
        }
    }
}

impl<P: SearchProblem> FusedIterator for Distances<'_, '_, P> {}

impl<P: SearchProblem> DistanceMap<'_, P> {
    /// The cheapest cost from a start, or `None` if `state` was not reached.
    pub fn cost_to(&self, state: &P::State) -> Option<P::Cost> {
        // A state that cannot be packed was not reached, or the search would have ended there.
        catch_out_of_range::<_, OutOfRange>(|| Ok(self.ways.cost_to(self.problem, state))).ok().flatten()
    }

    /// A cheapest path to a state with the key of `state`, or `None` if that was not reached.
    ///
    /// # Errors
    ///
    /// [`Reason::BrokenPromise`] if the problem's moves are no longer those that were searched.
    pub fn path_to(&self, state: &P::State) -> Result<Option<SolutionOf<P>>, Reason> {
        if self.cost_to(state).is_none() {
            return Ok(None);
        }
        let key = self.problem.borrow_key(state);
        let Some(Way { cost, parent }) = self.ways.way_to(&key) else { return Ok(None) };
        let mut tags = self.ways.tags_to(self.problem, parent);
        tags.push(Tag::of(hash_key(&*key)));
        let matches = |depth: usize, key: &P::Key| Tag::of(hash_key(key)) == tags[depth];
        let role = |reached: &P::State| {
            if self.problem.borrow_key(reached) == key { Role::End } else { Role::OnTheWay }
        };
        let mut path =
            catch_out_of_range(|| trace_to(self.problem, tags.len(), Claim::Exactly(cost), matches, role))?;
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
