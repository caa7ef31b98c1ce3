//! One depth-first pass under a cost threshold: the inner loop of iterative deepening.

use super::duplicates::{RepeatGauge, Transpositions};
use crate::problem::{Cost, Guide, Limit, SearchProblem, at_least_zero, cheaper, is_hopeless, is_wall};
use crate::search::{Reason, Run, check_step, try_successors_within};
use crate::store::threshold::{DEPTH_WITHOUT_TABLE, SMALL_SPACE};
use crate::store::{Budget, MeteredVec, hash_key};

/// A state that waits to be expanded.
pub(crate) struct Node<P: SearchProblem> {
    pub(crate) state: P::State,
    pub(crate) cost: P::Cost,
    /// The number of states before it on its path.
    pub(crate) depth: u32,
    /// The move that led to it.
    pub(crate) last: Option<P::Action>,
}

/// What lay just past the threshold.
#[derive(Clone, Copy)]
pub(crate) struct Beyond<C> {
    pub(crate) least_estimate: Option<C>,
    /// A small step that is not free, as a measure for raising the threshold.
    pub(crate) step: Option<C>,
}

impl<C: Cost> Beyond<C> {
    pub(crate) const NOTHING: Self = Self { least_estimate: None, step: None };

    #[cold]
    pub(crate) fn merge(&mut self, other: Self) {
        self.least_estimate =
            other.least_estimate.map(|least| cheaper(self.least_estimate, least)).or(self.least_estimate);
        self.step =
            other.step.filter(|&step| step > C::ZERO).map(|step| cheaper(self.step, step)).or(self.step);
    }
}

/// Why [`Dfs::advance`] returned.
pub(crate) enum Pause<C> {
    /// `path` leads to a goal at this cost.
    Goal(C),
    Exhausted,
    /// States repeat so much that a transposition table would pay.
    NeedsTable,
    /// The first table has shown that the space is not small.
    OutgrewTable,
    /// It is time for the caller to look around.
    Breather,
}

pub(crate) struct Dfs<'p, P: SearchProblem> {
    problem: &'p P,
    /// The keys from a start to the state last expanded.
    pub(crate) path: MeteredVec<P::Key>,
    /// The next to expand is last.
    pub(crate) pending: MeteredVec<Node<P>>,
    pub(crate) beyond: Beyond<P::Cost>,
    pub(crate) table: Option<Transpositions<P::Key, P::Cost>>,
    pub(crate) gauge: RepeatGauge,
    /// Whether it may pause to ask for a table.
    pub(crate) may_need_table: bool,
    /// Whether the table is there only in case the space is small.
    pub(crate) is_table_on_trial: bool,
}

impl<'p, P: SearchProblem> Dfs<'p, P> {
    pub(crate) fn new(problem: &'p P, budget: &Budget) -> Self {
        Self {
            problem,
            path: MeteredVec::new(budget),
            pending: MeteredVec::new(budget),
            beyond: Beyond::NOTHING,
            table: None,
            gauge: RepeatGauge::EMPTY,
            may_need_table: true,
            is_table_on_trial: false,
        }
    }

    /// Queues a start, if it is within the threshold.
    pub(crate) fn seed(&mut self, start: &P::State, threshold: P::Cost) -> Result<(), Reason> {
        let estimate = at_least_zero(self.problem.heuristic(start));
        if is_hopeless(estimate) {
            return Ok(());
        }
        if threshold.is_below(estimate) {
            self.beyond.merge(Beyond { least_estimate: Some(estimate), step: None });
            return Ok(());
        }
        Ok(self.pending.push(Node { state: start.clone(), cost: P::Cost::ZERO, depth: 0, last: None })?)
    }

    /// Expands up to `most` pending states.
    pub(crate) fn advance(
        &mut self,
        run: &mut Run<'_, P::Cost>,
        limit: Limit<P::Cost>,
        most: u64,
    ) -> Result<Pause<P::Cost>, Reason> {
        let (before, most) = (run.stats.expanded, run.allowance()?.min(most));
        let is_careful = self.table.is_some() || limit.to_beat.is_some();
        let pause = if is_careful {
            self.descend::<true>(run, limit, most)
        } else {
            self.descend::<false>(run, limit, most)
        }?;

        self.gauge.expanded += run.stats.expanded - before;
        if let Some(table) = &self.table {
            run.stats.stored = run.stats.stored.max(table.len() as u64);
            if self.is_table_on_trial
                && matches!(pause, Pause::Breather)
                && SMALL_SPACE.is_passed_by(table.len())
            {
                return Ok(Pause::OutgrewTable);
            }
        } else if self.may_need_table
            && matches!(pause, Pause::Breather)
            && (DEPTH_WITHOUT_TABLE.is_passed_by(self.path.len())
                || self.gauge.table_pays(Transpositions::<P::Key, P::Cost>::capacity(run.budget())))
        {
            return Ok(Pause::NeedsTable);
        }
        Ok(pause)
    }

    /// Without `CAREFUL` there is no table and no solution in hand, and the loop does not look for them.
    ///
    /// Recursing inside `successors` would save the stack, but break problems that hold a scratch buffer. Pushing
    /// without branches is slower.
    #[inline(never)]
    fn descend<const CAREFUL: bool>(
        &mut self,
        run: &mut Run<'_, P::Cost>,
        limit: Limit<P::Cost>,
        most: u64,
    ) -> Result<Pause<P::Cost>, Reason> {
        let Self { problem, path, pending, beyond, table, gauge, .. } = self;
        let (problem, mut expanded, mut generated) = (*problem, 0, 0);
        let pause = loop {
            if expanded == most {
                break Pause::Breather;
            }
            let Some(Node { state, cost, depth, last }) = pending.pop() else { break Pause::Exhausted };
            let key = problem.memo_key(&state);
            if CAREFUL && let Some(table) = table {
                path[depth as usize..].iter().for_each(|left| table.leave(left));
            }
            path.truncate(depth as usize);
            if CAREFUL && let Some(table) = table {
                if table.is_redundant(&key, cost) {
                    continue;
                }
                table.enter(&key, cost)?;
            }
            if problem.is_goal(&state) {
                path.push(key)?;
                break Pause::Goal(cost);
            }

            expanded += 1;
            gauge.note(hash_key(&key));
            let (parent, depth) = (path.last(), path.next_index()? + 1);
            // A table keeps the order of moves that it met first, so with one nothing may be pruned by the last.
            let last = last.as_ref().filter(|_| !CAREFUL || table.is_none());
            let limit = Limit { to_beat: limit.to_beat.filter(|_| CAREFUL), ..limit };
            let mut guide = Guide::new(last, cost, Some(limit));
            guide.least_refused = beyond.least_estimate;
            let mut some_step = None;
            try_successors_within(
                problem,
                &state,
                &mut guide,
                #[inline(always)]
                |action, next, step| {
                    generated += 1;
                    check_step(step)?;
                    if is_wall(step)
                        || parent == Some(&*problem.borrow_key(&next))
                        || problem.is_dead_end(&next)
                    {
                        return Ok(());
                    }
                    let Some(cost) = cost.checked_add(step) else {
                        run.note_overflow();
                        return Ok(());
                    };
                    let Some(estimate) = run.unbounded_estimate(cost, problem.heuristic(&next)) else {
                        return Ok(());
                    };
                    if CAREFUL
                        && (limit.to_beat.is_some_and(|to_beat| !estimate.is_below(to_beat))
                            || table
                                .as_ref()
                                .is_some_and(|table| table.is_redundant(&problem.borrow_key(&next), cost)))
                    {
                        return Ok(());
                    }
                    if !limit.threshold.is_below(estimate) {
                        some_step = Some(step);
                        pending.push(Node { state: next, cost, depth, last: Some(action) })?;
                    } else if beyond.least_estimate.is_none_or(|least| estimate < least) {
                        beyond.merge(Beyond { least_estimate: Some(estimate), step: Some(step) });
                    }
                    Ok(())
                },
            )?;
            if let Some(refused) = guide.least_refused
                && (beyond.least_estimate.is_none_or(|least| refused < least)
                    || (beyond.step.is_none() && some_step.is_some()))
            {
                beyond.merge(Beyond { least_estimate: Some(refused), step: some_step });
            }
            if guide.has_overflowed {
                run.note_overflow();
            }
            path.push(key)?;
        };
        run.stats.expanded += expanded;
        run.stats.generated += generated;
        Ok(pause)
    }
}
