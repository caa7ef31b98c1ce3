use super::Engine;
use super::shared::seeker::{Seeker, Steps};
use super::shared::{Found, run_search};
use crate::kernel::Layers;
use crate::problem::{Cost, SearchProblem};
use crate::search::{Claim, Options, Outcome, Reason, Run, along, trace_tags, with_repeatable_moves};
use crate::store::{Budget, NodeId, OwnKeys, Seen, SeenByKey, SeenByState, ShortTag, by_layout, hash_key};

/// Breadth-first search.
///
/// - **Exact** when every move costs 0 or one same amount. Other costs give [`Reason::Unfit`].
/// - **Time:** each state nearer than the goal is expanded once; with a [`uniform_cost`](SearchProblem::uniform_cost),
///   only until a goal is seen. The heuristic is not used.
/// - **Memory:** a key and two bytes a state (one bit for the key under a dense
///   [`key_bound`](SearchProblem::key_bound)), and the states of one layer. A state that is its own key, and no
///   bare integer, is kept once with its parent.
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
        by_layout!(problem: P,
            by_key => {
                let new_table = |budget: &Budget| SeenByKey::new(OwnKeys::new(problem, budget), budget);
                search(problem, run, self.fewest_steps, new_table, Layers::expand)
            },
            by_state => search(problem, run, self.fewest_steps, SeenByState::new, Layers::expand),
        )
    }
}

impl<P: SearchProblem> Engine<P> for Bfs {
    fn solve_with(&self, problem: &P, options: &Options<P::Cost>) -> Outcome<P> {
        run_search::<P>(options, |run| self.search(problem, run))
    }
}

/// The table of the states seen, whose queue holds one layer, and the goal if one is among them.
type Search<'p, P, S> = Layers<'p, P, S, Seeker<P>>;

/// The algorithm. `expand` replaces a layer with the next, on one thread or several.
fn bfs<'p, P: SearchProblem, S: Seen<P>>(
    search: &mut Search<'p, P, S>,
    run: &mut Run<'_, P::Cost>,
    expand: &impl Fn(&mut Search<'p, P, S>, &mut Run<'_, P::Cost>) -> Result<(), Reason>,
) -> Found<P> {
    // The cost of every state in the layer.
    let mut cost = P::Cost::ZERO;
    search.seed(run)?;
    while search.width() > 0 && run.is_within_bound(cost) {
        run.raise_lower_bound(cost);
        if const { may_have_free_moves::<P>() } && search.visitor.steps.expects_free {
            follow_free_moves(search, run, expand)?;
        }
        if let Some(goal) = search.visitor.goal.take() {
            return path_to(goal, cost, search, run);
        }

        if const { may_have_free_moves::<P>() } && search.visitor.steps.expects_free {
            follow_paid_moves(search, run)?;
        } else {
            search.visitor.is_last_layer = is_last_layer(run, search.visitor.steps, cost);
            expand(search, run)?;
        }

        match search.visitor.steps {
            steps if steps.needs_restart() => break,
            Steps { miscounted: true, .. } if run.options.max_cost.is_some() => {
                return Err(Reason::Unfit(
                    "a search for the fewest steps ignores costs, so it cannot bound them".into(),
                ));
            }
            Steps { miscounted: false, unit: Some(unit), .. } if search.width() > 0 => {
                let Some(next_cost) = run.extend(cost, unit) else { break };
                cost = next_cost;
            }
            _ => {}
        }
    }
    Ok(None)
}

/// Whether the layer after the one at `cost` is past the cost bound.
fn is_last_layer<C: Cost>(run: &Run<'_, C>, steps: Steps<C>, cost: C) -> bool {
    let next_cost = steps.unit.and_then(|unit| cost.checked_add(unit));
    run.options.max_cost.zip(next_cost).is_some_and(|(bound, next_cost)| bound.is_below(next_cost))
}

fn path_to<P: SearchProblem, S: Seen<P>>(
    (goal, parent): (P::State, NodeId),
    cost: P::Cost,
    Search { problem, seen, visitor, .. }: &Search<'_, P, S>,
    run: &mut Run<'_, P::Cost>,
) -> Found<P> {
    if const { size_of::<P::Action>() == 0 && S::KEEPS_STATES } && !visitor.steps.miscounted {
        let mut states = seen.states_to(parent);
        states.push(goal);
        return along(*problem, states, cost).map(Some);
    }
    let mut tags = seen.tags_to(problem, parent);
    tags.push(ShortTag::of(hash_key(&*problem.borrow_key(&goal))));
    let claim = if visitor.steps.miscounted { Claim::Unknown } else { Claim::Exactly(cost) };
    trace_tags(*problem, run.budget(), &tags, claim).map(Some)
}

// Free moves. A layer then holds all that they lead to, and the paid moves wait until it is whole.

const fn may_have_free_moves<P: SearchProblem>() -> bool {
    !matches!(P::IS_UNIFORM, Some(true))
}

/// Runs [`bfs`] as if every move cost the same, which is the fast case. If a free move turns up, as it nearly
/// always does at once or never, runs it again prepared for that.
pub(super) fn search<'p, P: SearchProblem, S: Seen<P>>(
    problem: &'p P,
    run: &mut Run<'_, P::Cost>,
    fewest_steps: bool,
    new_table: impl Fn(&Budget) -> S,
    expand: impl Fn(&mut Search<'p, P, S>, &mut Run<'_, P::Cost>) -> Result<(), Reason>,
) -> Found<P> {
    let mut steps = Steps::new(problem.uniform_cost(), fewest_steps);
    let is_uniform = steps.is_uniform;
    let mut until_it_fits = |starts_free: bool| loop {
        steps.expects_free |= starts_free && !fewest_steps;
        let mut search = Layers::new(problem, new_table(run.budget()), Seeker::new(steps, run.budget()));
        let found = bfs(&mut search, run, &expand)?;
        if !search.visitor.steps.needs_restart() {
            return Ok(found);
        }
        steps = Steps { expects_free: true, miscounted: false, ..search.visitor.steps };
        run.stats.stored = 0;
    };
    if const { may_have_free_moves::<P>() } && !is_uniform {
        with_repeatable_moves(problem, until_it_fits)
    } else {
        until_it_fits(false)
    }
}

fn follow_free_moves<'p, P: SearchProblem, S: Seen<P>>(
    search: &mut Search<'p, P, S>,
    run: &mut Run<'_, P::Cost>,
    expand: &impl Fn(&mut Search<'p, P, S>, &mut Run<'_, P::Cost>) -> Result<(), Reason>,
) -> Result<(), Reason> {
    while search.width() > 0 && search.visitor.goal.is_none() {
        expand(search, run)?;
    }
    Ok(())
}

fn follow_paid_moves<P: SearchProblem, S: Seen<P>>(
    search: &mut Search<'_, P, S>,
    run: &mut Run<'_, P::Cost>,
) -> Result<(), Reason> {
    let mut block = Vec::new();
    while search.visitor.goal.is_none()
        && search.visitor.paid.as_mut().is_some_and(|paid| paid.pop_block(&mut block))
    {
        search.admit(run, block.drain(..))?;
        run.budget().check_time()?;
    }
    Ok(())
}
