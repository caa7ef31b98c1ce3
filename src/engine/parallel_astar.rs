//! A* whose expansions are shared among threads. One thread alone changes the open list and the node table.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError, RwLock};
use std::thread;
use std::time::Duration;

use super::astar::retry_on_overflow;
use super::kernel::{Closed, Found, SearchTree, run_search};
use super::{AStar, Engine};
use crate::problem::{Cost, SearchProblem, is_valid_step};
use crate::run::{Claim, Options, Outcome, Reason, Run};
use crate::store::{Node, NodeTable, with_node_table};

/// A search is over too soon for threads until it has run this long.
const WARM_UP: Duration = if cfg!(test) { Duration::ZERO } else { Duration::from_millis(2) };
/// Nor are they tried where an expansion takes fewer seconds than this.
const PACE_WORTH_SHARING: f64 = if cfg!(test) { 0.0 } else { 400e-9 };
const SHORTEST_STRETCH: u64 = if cfg!(test) { 2 } else { 16 };
/// Threads are used while they are this many times as fast,
const GAIN_THAT_PAYS: f64 = if cfg!(test) { 0.0 } else { 1.1 };
/// and with this gain, one thread is not timed again.
const CLEAR_GAIN: f64 = 1.4;
const LARGEST_BATCH_PER_THREAD: usize = 256;

/// [`AStar`] on several [threads](Options::threads), for problems whose moves or heuristic are slow.
///
/// - **Exact** as `AStar` is. Which of several cheapest paths is returned may differ from run to run.
/// - **Time:** it times the problem as it goes, and uses threads only while they pay. They expand a batch of states at
///   once, so it may expand a few more than `AStar`.
/// - **Memory:** as `AStar`.
///
/// ```
/// use statewalk::{Engine, engine::ParallelAStar};
///
/// let problem = statewalk::from_weighted_fn(1_u32, |&n| [(n + 1, 1), (n * 2, 5)], |&n| n == 20);
/// assert_eq!(ParallelAStar.solve(&problem).unwrap().solution.unwrap().cost, 14);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParallelAStar {}

by_name!(ParallelAStar = ParallelAStar {});

impl<P: SearchProblem<State: Send + Sync, Key: Send + Sync> + Sync> Engine<P> for ParallelAStar {
    fn solve_with(&self, problem: &P, options: &Options<P::Cost>) -> Outcome<P> {
        run_search::<P>(options, |run| {
            let found = with_node_table!(problem: P, Table => search::<P, Table<P>>(problem, run));
            retry_on_overflow(problem, run, found)
        })
    }
}

/// What a stretch of work came to: `None` if there is more to do, and else the goal if there is one.
type Ended<P, N> = Option<Option<Closed<P, N>>>;

/// Runs stretches of growing length in the faster way, with a short trial of the other way between them.
fn search<P, N>(problem: &P, run: &mut Run<'_, P::Cost>) -> Found<P>
where
    P: SearchProblem<State: Send + Sync, Key: Send + Sync> + Sync,
    N: NodeTable<P, Entry: Send + Sync, Handle: Send + Sync> + Send + Sync,
{
    let mut tree = SearchTree::<P, N>::new(problem, run.budget());
    let f = |run: &mut Run<'_, _>, state: &_, node: Node<_>| {
        AStar::f(problem, run, state, node.g, || problem.heuristic(state))
    };
    tree.resume(problem, run, f).seed()?;
    // The seconds for each expansion, on one thread and on several.
    let (mut paces, mut uses_threads, mut is_trial) = ([f64::INFINITY; 2], false, false);
    let (mut before, mut began) = (run.stats, Duration::ZERO);
    let goal = loop {
        let until = before.expanded + (before.expanded / if is_trial { 32 } else { 2 }).max(SHORTEST_STRETCH);
        let is_threaded = uses_threads != is_trial;
        let ended = if is_threaded {
            tree.resume(problem, run, f).flush()?;
            advance_on_threads(problem, &mut tree, run, until)?
        } else {
            AStar::advance(problem, &mut tree.resume(problem, run, f), |run| run.stats.expanded >= until)?
        };
        if let Some(goal) = ended {
            break goal;
        }
        // A batch expands some states too early, and each of those is reopened.
        let useful =
            (run.stats.expanded - before.expanded).saturating_sub(run.stats.reopened - before.reopened);
        let now = run.budget().elapsed();
        paces[usize::from(is_threaded)] = (now - began).as_secs_f64() / useful.max(1) as f64;
        (before, began) = (run.stats, now);
        let gain = paces[0] / paces[1];
        uses_threads = gain > GAIN_THAT_PAYS;
        let may_pay = now > WARM_UP && paces[0] > PACE_WORTH_SHARING && run.options.thread_count() > 1;
        is_trial = !is_trial && gain < CLEAR_GAIN && may_pay;
    };
    tree.resume(problem, run, f).finish(goal, Claim::Exactly)
}

/// What the threads share. All of them read it while a batch is expanded, and the leader alone writes it in between.
struct Round<'t, P: SearchProblem, N: NodeTable<P>> {
    tree: &'t mut SearchTree<P, N>,
    batch: Vec<Closed<P, N>>,
    /// For each node of the batch, its successors once it is expanded.
    children: Vec<Mutex<Vec<Child<P>>>>,
}

struct Child<P: SearchProblem> {
    state: P::State,
    step: P::Cost,
    /// `None` at a dead end.
    h: Option<P::Cost>,
}

struct Pool<'t, P: SearchProblem, N: NodeTable<P>> {
    problem: &'t P,
    threads: usize,
    round: RwLock<Round<'t, P, N>>,
    /// The nodes of the batch that no thread has claimed, and those that none has finished.
    unclaimed: AtomicUsize,
    unfinished: AtomicUsize,
    is_over: AtomicBool,
}

/// Lets the other threads go when the leader ends, even by a panic.
struct Dismiss<'a>(&'a AtomicBool);

impl Drop for Dismiss<'_> {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}

/// As [`AStar::advance`], a batch at a time. The tree must be flushed.
fn advance_on_threads<P, N>(
    problem: &P,
    tree: &mut SearchTree<P, N>,
    run: &mut Run<'_, P::Cost>,
    until: u64,
) -> Result<Ended<P, N>, Reason>
where
    P: SearchProblem<State: Send + Sync, Key: Send + Sync> + Sync,
    N: NodeTable<P, Entry: Send + Sync, Handle: Send + Sync> + Send + Sync,
{
    let (threads, leader, expanded) =
        (run.options.thread_count(), thread::current().id(), run.stats.expanded);
    let round = RwLock::new(Round { tree, batch: Vec::new(), children: Vec::new() });
    let (unclaimed, unfinished, is_over) = Default::default();
    let pool = Pool { problem, threads, round, unclaimed, unfinished, is_over };
    let ended = run.in_parallel(threads, |run| {
        if thread::current().id() != leader {
            return pool.follow(run).map(|()| None);
        }
        let _dismiss = Dismiss(&pool.is_over);
        pool.lead(run, expanded, until)
    })?;
    Ok(ended.into_iter().flatten().next())
}

impl<P: SearchProblem, N: NodeTable<P>> Pool<'_, P, N> {
    /// Waking from sleep takes longer than most batches, so a thread that waits only yields.
    fn follow(&self, run: &mut Run<'_, P::Cost>) -> Result<(), Reason> {
        while !self.is_over.load(SeqCst) {
            if self.unclaimed.load(SeqCst) > 0 {
                self.expand_claims(run)?;
            } else {
                thread::yield_now();
            }
        }
        Ok(())
    }

    /// A goal that is closed behind other nodes waits until no lower f is left.
    fn lead(&self, run: &mut Run<'_, P::Cost>, mut expanded: u64, until: u64) -> Result<Ended<P, N>, Reason> {
        let (problem, h) = (self.problem, Cell::new(None));
        let (mut goal, mut size) = (None::<Closed<P, N>>, None);
        loop {
            let mut round = loop {
                match self.round.try_write() {
                    Ok(round) => break round,
                    Err(_) => thread::yield_now(),
                }
            };
            // Another thread has failed, and its reason ends the run.
            if self.unfinished.load(SeqCst) > 0 {
                return Ok(None);
            }
            let Round { tree, batch, children } = &mut *round;
            let mut search = tree.resume(problem, run, |run, _, node| run.estimate(node.g, h.get()?));
            for (node, children) in batch.drain(..).zip(children.iter_mut()) {
                for child in children.get_mut().unwrap_or_else(PoisonError::into_inner).drain(..) {
                    h.set(child.h);
                    search.relax_edge(&node, child.state, child.step)?;
                }
            }
            if expanded >= until && goal.is_none() {
                return Ok(None);
            }
            while batch.len() < size.unwrap_or(1)
                && let Some(node) =
                    search.pop()?.filter(|node| goal.as_ref().is_none_or(|goal| node.f < goal.f))
            {
                if problem.is_goal(search.state(&node)) {
                    goal = Some(node);
                } else {
                    batch.push(node);
                }
            }
            let Some(first) = batch.first() else {
                goal.iter().for_each(|goal| run.raise_lower_bound(goal.f));
                return Ok(Some(goal));
            };
            run.raise_lower_bound(first.f);
            // A dive to the goal needs only one node of each batch. So the rest, over its whole depth, must be a small part of
            // the work so far.
            size.get_or_insert_with(|| {
                let depth = tree.nodes.tags_to(problem, first.number).len();
                (expanded as usize / (8 * depth)).clamp(self.threads, self.threads * LARGEST_BATCH_PER_THREAD)
            });
            children.resize_with(children.len().max(batch.len()), Mutex::default);
            expanded += batch.len() as u64;
            let count = batch.len();
            drop(round);
            self.unfinished.store(count, SeqCst);
            self.unclaimed.store(count, SeqCst);
            self.expand_claims(run)?;
        }
    }

    /// Expands nodes of the batch until all are claimed. Known states are dropped here, by the thread that made them.
    fn expand_claims(&self, run: &mut Run<'_, P::Cost>) -> Result<(), Reason> {
        let (problem, round) = (self.problem, self.round.read().unwrap_or_else(PoisonError::into_inner));
        let share = |left: usize| left.div_ceil(4 * self.threads);
        while let Ok(end) =
            self.unclaimed.fetch_update(SeqCst, SeqCst, |left| (left > 0).then(|| left - share(left)))
        {
            for index in end - share(end)..end {
                run.expand()?;
                let (node, mut children) = (
                    &round.batch[index],
                    round.children[index].lock().unwrap_or_else(PoisonError::into_inner),
                );
                problem.successors(round.tree.state(node), &mut |_, state, step| {
                    // Under dominance, even a duplicate may mark a state as reached for free.
                    let g = node.g.checked_add(step).filter(|_| is_valid_step(step) && !P::HAS_DOMINANCE);
                    if g.is_some_and(|g| round.tree.nodes.g(problem, &state).is_some_and(|known| known <= g))
                    {
                        run.stats.generated += 1;
                    } else {
                        let h = (!problem.is_dead_end(&state)).then(|| problem.heuristic(&state));
                        children.push(Child { state, step, h });
                    }
                });
            }
            self.unfinished.fetch_sub(share(end), SeqCst);
        }
        Ok(())
    }
}
