//! Breadth-first search, layer by layer. The engines differ in how they expand a wave.

use super::scan::{Scan, Seen};
use super::wave::Steps;
use super::{Found, proven};
use crate::problem::{Cost, SearchProblem};
use crate::search::{Claim, Reason, Run, SolutionOf, trace_tags, with_repeatable_moves};
use crate::store::{Fifo, NodeId, ROOT};

/// The states that are being expanded.
pub(crate) struct Current<H> {
    pub(crate) queue: Fifo<H>,
    /// The node at the front of `queue`.
    pub(crate) front: NodeId,
    block: Vec<H>,
}

impl<H> Current<H> {
    /// Expands every state on this thread.
    pub(crate) fn expand_here<P: SearchProblem, S: Seen<P, Handle = H>>(
        &mut self,
        scan: &mut Scan<'_, P, S>,
        run: &mut Run<'_, P::Cost>,
    ) -> Result<(), Reason> {
        while self.queue.pop_block(&mut self.block) {
            let first = self.front;
            self.front += self.block.len();
            scan.expand(run, &self.block, first, false)?;
        }
        Ok(())
    }
}

/// How one pass ended.
pub(crate) enum Pass<P: SearchProblem> {
    Done(Option<SolutionOf<P>>),
    /// States were marked behind paid steps, and a free step might have reached them first.
    MetFreeStep,
}

/// Runs `pass` as if every step cost the same, which is the fast case. If a free step turns up, as it
/// nearly always does at once or never, runs it again prepared for that.
pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    run: &mut Run<'_, P::Cost>,
    fewest_steps: bool,
    mut pass: impl FnMut(&mut Run<'_, P::Cost>, Steps<P::Cost>) -> Result<Pass<P>, Reason>,
) -> Found<P> {
    let mut steps = Steps::new(fewest_steps);
    with_repeatable_moves(problem, || {
        loop {
            match pass(run, steps)? {
                Pass::Done(solution) => return Ok(solution),
                Pass::MetFreeStep => (steps.zero_one, run.stats.stored) = (true, 0),
            }
        }
    })
}

/// One search from the starts. A wave is a whole layer, or with free steps, one step's worth of it.
pub(crate) fn pass<'p, P: SearchProblem, S: Seen<P>>(
    mut scan: Scan<'p, P, S>,
    run: &mut Run<'_, P::Cost>,
    expand_wave: impl Fn(
        &mut Current<S::Handle>,
        &mut Scan<'p, P, S>,
        &mut Run<'_, P::Cost>,
    ) -> Result<(), Reason>,
) -> Result<Pass<P>, Reason> {
    let mut current = Current { queue: Fifo::new(run.budget()), front: ROOT + 1, block: Vec::new() };
    let mut entering = Vec::new();
    scan.problem.starts(&mut |start| entering.push((start, ROOT)));
    scan.admit(run, entering.drain(..))?;
    let mut cost = P::Cost::ZERO;
    if scan.next.queue.is_empty() || !run.is_within_bound(cost) {
        return Ok(Pass::Done(None));
    }

    while scan.next.goal.is_none() {
        scan.is_last_layer = !scan.steps.zero_one && is_last_layer(run, &scan.steps, cost);
        std::mem::swap(&mut current.queue, &mut scan.next.queue);
        expand_wave(&mut current, &mut scan, run)?;

        let Steps { unit, ignore_costs, zero_one, miscounted } = scan.steps;
        if zero_one && !scan.next.queue.is_empty() {
            continue;
        }
        if miscounted && !zero_one && !ignore_costs {
            return Ok(Pass::MetFreeStep);
        }
        if miscounted && ignore_costs && run.options.max_cost.is_some() {
            return Err(Reason::Unfit(
                "a search for the fewest steps ignores costs, so it cannot bound them".into(),
            ));
        }
        while scan.next.goal.is_none() && scan.next.paid.pop_block(&mut entering) {
            scan.admit(run, entering.drain(..))?;
            run.poll()?;
        }
        if scan.next.queue.is_empty() {
            return Ok(Pass::Done(None));
        }
        if let Some(unit) = unit.filter(|_| !(ignore_costs && miscounted)) {
            let Some(next_cost) = run.extend(cost, unit) else { return Ok(Pass::Done(None)) };
            cost = next_cost;
            run.raise_lower_bound(cost);
        }
    }

    let tags = scan.next.trail.tags_to(scan.next.goal.unwrap_or(ROOT));
    if scan.steps.ignore_costs && scan.steps.miscounted {
        return Ok(Pass::Done(Some(trace_tags(scan.problem, run.budget(), &tags, Claim::Unknown)?)));
    }
    proven::<P>(run, trace_tags(scan.problem, run.budget(), &tags, Claim::Exactly(cost))?).map(Pass::Done)
}

fn is_last_layer<C: Cost>(run: &Run<'_, C>, steps: &Steps<C>, cost: C) -> bool {
    let next_cost = steps.unit.and_then(|unit| cost.checked_add(unit));
    run.options.max_cost.zip(next_cost).is_some_and(|(bound, next_cost)| bound.is_below(next_cost))
}
