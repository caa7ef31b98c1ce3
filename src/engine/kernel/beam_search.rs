//! One beam on its way down from the starts. It follows only paths that may beat the run's best cost.

use std::cmp::Ordering;

use super::retrace::trace_tags;
use super::{Found, first_lower_bound, live_starts};
use crate::problem::{Cost, SearchProblem, at_least_zero, cheaper, is_hopeless, is_wall};
use crate::run::{Claim, Exhausted, Reason, Run, try_successors};
use crate::store::threshold::WATCHED_PER_DEPTH;
use crate::store::{Fronts, KeyMap, Label, MeteredVec, Node, NodeTable, Offer, ParentLinks, Tag};

#[derive(Clone, Copy)]
pub(crate) struct BeamSettings {
    pub(crate) width: usize,
    /// A beam that has dropped states ends after this many depths in which its heuristic reaches no new low.
    pub(crate) stall_limit: usize,
    pub(crate) uses_heuristic: bool,
    /// Whether a state has been met again at a later depth. Until then, only the best few of each depth join the closed
    /// set. That is enough to notice any cycle.
    pub(crate) has_repeats: bool,
}

impl BeamSettings {
    pub(crate) fn of_width(width: usize) -> Self {
        Self { width, stall_limit: usize::MAX, uses_heuristic: true, has_repeats: false }
    }

    #[inline]
    fn heuristic<P: SearchProblem>(self, problem: &P, state: &P::State) -> P::Cost {
        if self.uses_heuristic { problem.heuristic(state) } else { P::Cost::ZERO }
    }
}

/// The g of the states that were expanded: by their keys, or under dominance as fronts.
struct ClosedSet<P: SearchProblem> {
    keys: KeyMap<P::Key, P::Cost>,
    fronts: Fronts<P>,
}

impl<P: SearchProblem> ClosedSet<P> {
    fn g(&self, problem: &P, state: &P::State) -> Option<P::Cost> {
        if const { P::HAS_DOMINANCE } {
            self.fronts.g(problem, state)
        } else {
            self.keys.get(&problem.borrow_key(state))
        }
    }

    fn rejects(&mut self, problem: &P, state: &P::State, label: Label<P::Cost>) -> bool {
        if const { P::HAS_DOMINANCE } {
            self.fronts.rejects(problem, state, label)
        } else {
            self.g(problem, state).is_some_and(|known| known <= label.g)
        }
    }

    /// Says whether the state is new, or else `None` if it is rejected.
    fn insert(
        &mut self,
        problem: &P,
        state: &P::State,
        label: Label<P::Cost>,
    ) -> Result<Option<bool>, Exhausted> {
        if const { P::HAS_DOMINANCE } {
            return self.fronts.insert_closed(problem, state, label);
        }
        Ok(match self.keys.offer(problem.borrow_key(state), label.g, |known| label.g < known)? {
            Offer::Refused(_) => None,
            offer => Some(offer == Offer::New),
        })
    }
}

/// The f of a label, and its number in its layer.
type Ranked<C> = (C, u32);

pub(crate) struct BeamSearch<'p, P: SearchProblem> {
    problem: &'p P,
    pub(crate) settings: BeamSettings,
    closed: ClosedSet<P>,
    links: ParentLinks,
    /// The distinct states of one depth, and of the next.
    layer: Fronts<P>,
    next: Fronts<P>,
    /// The part of `layer` that is to be expanded, best first.
    beam: MeteredVec<Ranked<P::Cost>>,
    /// The states that a path was too costly to enter.
    missed: MeteredVec<P::State>,
    best_dropped: Option<P::Cost>,
    lowest_h: Option<P::Cost>,
    depths_since_lowest: usize,
}

impl<'p, P: SearchProblem> BeamSearch<'p, P> {
    pub(crate) fn new(
        problem: &'p P,
        run: &mut Run<'_, P::Cost>,
        settings: BeamSettings,
    ) -> Result<Self, Reason> {
        let starts = live_starts(problem);
        run.raise_lower_bound(first_lower_bound(problem, &starts));
        let budget = run.budget();
        let mut next = Fronts::new(problem, budget);
        for start in starts {
            next.insert(
                problem,
                start,
                Label::new(Node { g: P::Cost::ZERO, parent: ParentLinks::ROOT }, None),
            )?;
        }
        Ok(Self {
            problem,
            settings,
            closed: ClosedSet {
                keys: KeyMap::new(budget, problem.key_bound()),
                fronts: Fronts::new(problem, budget),
            },
            links: ParentLinks::new(budget),
            layer: Fronts::new(problem, budget),
            next,
            beam: MeteredVec::new(budget),
            missed: MeteredVec::new(budget),
            best_dropped: None,
            lowest_h: None,
            depths_since_lowest: 0,
        })
    }

    /// Goes on to the next depth that has a goal. `None` is the end of the beam.
    pub(crate) fn next_solution(&mut self, run: &mut Run<'_, P::Cost>) -> Found<P> {
        loop {
            self.expand_beam(run)?;
            std::mem::swap(&mut self.layer, &mut self.next);
            self.next.clear(self.problem);
            let goal = self.select_beam(run)?;
            run.stats.pruned += self.layer.take_pruned() + self.closed.fronts.take_pruned();
            let fronts = self.beam.first().into_iter().chain(&goal).map(|&(f, _)| f);
            let Some(lowest) = fronts.reduce(|lowest, f| cheaper(Some(lowest), f)) else { return Ok(None) };
            let best_left = cheaper(self.best_dropped, lowest);
            run.raise_lower_bound(best_left);
            if let Some((_, number)) = goal {
                let (state, Label { g, parent, .. }) = self.layer.get(number);
                let node = self.links.push(Tag::of_state(self.problem, state), parent)?;
                let solution =
                    trace_tags(self.problem, run.budget(), &self.links.tags_to(node), Claim::AtMost(g))?;
                run.best_cost = Some(solution.cost);
                return Ok(Some(solution));
            }
            if self.has_stalled() {
                self.best_dropped = Some(best_left);
                return Ok(None);
            }
        }
    }

    /// At the end of the beam: whether it dropped nothing that could beat the best cost. Tells the run what
    /// it has proven.
    pub(crate) fn is_complete(&self, run: &mut Run<'_, P::Cost>) -> bool {
        let doubt = self.best_dropped.filter(|&f| may_beat(run, f));
        if let Some(bound) = doubt.or(run.best_cost) {
            run.raise_lower_bound(bound);
        } else if self.missed.iter().all(|state| self.closed.g(self.problem, state).is_some()) {
            // An overflow hides no goal if its state was expanded all the same, whatever the order of costs.
            run.retract_overflow();
        }
        doubt.is_none()
    }

    fn expand_beam(&mut self, run: &mut Run<'_, P::Cost>) -> Result<(), Reason> {
        let Self { problem, settings, closed, links, layer, next, beam, missed, .. } = self;
        let problem = *problem;
        for (place, (f, number)) in beam.drain_from(0).enumerate() {
            if !may_beat(run, f) {
                break;
            }
            let (state, label) = layer.get(number);
            let is_watched = settings.has_repeats || !WATCHED_PER_DEPTH.is_passed_by(place);
            let is_new = if is_watched { closed.insert(problem, state, label)? } else { Some(true) };
            settings.has_repeats |= is_new != Some(true);
            match is_new {
                None => continue,
                Some(true) => run.store(),
                Some(false) => run.reopen(),
            }
            let parent = links.push(Tag::of_state(problem, state), label.parent)?;
            run.expand()?;
            try_successors(problem, state, |_, state, step| {
                match run.generate(label.g, step)? {
                    Some(g) => {
                        next.insert(problem, state, Label::new(Node { g, parent }, Some(label.g)))?;
                    }
                    None if is_wall(step)
                        || problem.is_dead_end(&state)
                        || is_hopeless(settings.heuristic(problem, &state)) => {}
                    None => missed.push_sized(state, |sizer, state| sizer.state(problem, state))?,
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Computes f once for each state of the layer, and keeps the best. Gives the best goal, which is not among them.
    fn select_beam(&mut self, run: &mut Run<'_, P::Cost>) -> Result<Option<Ranked<P::Cost>>, Reason> {
        let Self { problem, settings, closed, layer, beam, missed, .. } = self;
        let (problem, mut goal) = (*problem, None::<Ranked<P::Cost>>);
        for number in layer.live() {
            if number % 256 == 255 {
                run.budget().check_time()?;
            }
            let (state, label) = layer.get(number);
            if problem.is_dead_end(state) || (settings.has_repeats && closed.rejects(problem, state, label)) {
                continue;
            }
            let h = settings.heuristic(problem, state);
            match run.estimate(label.g, h) {
                Some(f) if !may_beat(run, f) => {}
                Some(f) if problem.is_goal(state) => {
                    goal = goal.filter(|&(best, _)| best <= f).or(Some((f, number)))
                }
                Some(f) => beam.push((f, number))?,
                None if is_hopeless(h) => {}
                None => missed.push_sized(state.clone(), |sizer, state| sizer.state(problem, state))?,
            }
        }
        if let Some(dropped) = keep_best(beam, settings.width) {
            self.best_dropped = Some(cheaper(self.best_dropped, dropped));
        }
        if self.best_dropped.is_some() || run.best_cost.is_some() {
            missed.truncate(0);
        }
        Ok(goal)
    }

    /// Whether the [stall limit](BeamSettings::stall_limit) is passed. Call it once for each depth.
    fn has_stalled(&mut self) -> bool {
        if self.best_dropped.is_none() || self.settings.stall_limit == usize::MAX {
            return false;
        }
        let h = at_least_zero(self.settings.heuristic(self.problem, self.layer.get(self.beam[0].1).0));
        if self.lowest_h.is_none_or(|lowest| h < lowest) {
            (self.lowest_h, self.depths_since_lowest) = (Some(h), 0);
        }
        self.depths_since_lowest += 1;
        self.depths_since_lowest > self.settings.stall_limit
    }
}

/// Sorts the best `width` and drops the rest. Gives the least f of those.
fn keep_best<C: Cost>(beam: &mut MeteredVec<Ranked<C>>, width: usize) -> Option<C> {
    let order = |a: &Ranked<C>, b: &Ranked<C>| a.partial_cmp(b).unwrap_or(Ordering::Equal);
    let dropped = (beam.len() > width).then(|| beam.select_nth_unstable_by(width, order).1.0);
    beam.truncate(width);
    beam.sort_unstable_by(order);
    dropped
}

#[inline]
fn may_beat<C: Cost>(run: &Run<'_, C>, f: C) -> bool {
    run.best_cost.is_none_or(|best| f.is_below(best))
}
