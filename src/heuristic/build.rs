//! Filling a table: Dijkstra's algorithm, backward from the goals, a whole distance at a time.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::DistanceTable;
use super::mirror::MirrorSample;
use crate::problem::{Backward, Cost, cost_text};
use crate::search::{Error, Options, Reason, Run, check_step};
use crate::store::{Fifo, KeyMap, hash_integer};

/// States whose predecessors are looked up together, so that their cache misses overlap.
const BATCH_STATES: usize = 16;

impl DistanceTable {
    /// A table with one entry for each key below the problem's [`key_bound`](crate::SearchProblem::key_bound).
    ///
    /// The search runs backward, so the problem's start and successors serve only to test the
    /// predecessors of a sample of the states: the first few hundred, enough others to add about one
    /// call in a hundred, and a few dozen from the start on. Either may be a stub.
    ///
    /// # Errors
    ///
    /// A limit of `options`; [`Reason::Unfit`] if there is no key bound, if costs are not
    /// [whole numbers](Cost::to_index), or if `options` bounds the cost; [`Reason::Overflow`] if a
    /// distance passes 2<sup>32</sup> − 2; [`Reason::BrokenPromise`] if a key is past the bound, or if
    /// the sample shows predecessors that do not mirror the successors.
    pub fn build<P: Backward<Key = u64>>(
        problem: &P,
        options: &Options<P::Cost>,
    ) -> Result<Self, Error<P::Cost>> {
        let mut run = Run::new(options);
        let table = match problem.key_bound() {
            Some(entries) => run.guard(|run| fill(problem, run, entries, |state| problem.memo_key(state))),
            None => Err(Reason::Unfit("a distance table needs dense keys: implement `key_bound`".into())),
        };
        run.conclude(table).map(|(table, _)| table)
    }

    /// A table of `entries` entries, each the least distance among the states with that `index`.
    ///
    /// This lets the small problem track something, such as the blank, that would make the table
    /// too large.
    ///
    /// # Errors
    ///
    /// As [`build`](Self::build), with `entries` in place of the key bound.
    pub fn build_projected<P: Backward<Key = u64>>(
        problem: &P,
        entries: u64,
        index: impl Fn(&P::State) -> u64,
        options: &Options<P::Cost>,
    ) -> Result<Self, Error<P::Cost>> {
        let mut run = Run::new(options);
        let table = run.guard(|run| fill(problem, run, entries, index));
        run.conclude(table).map(|(table, _)| table)
    }
}

fn fill<P: Backward<Key = u64>>(
    problem: &P,
    run: &mut Run<'_, P::Cost>,
    entries: u64,
    index_of: impl Fn(&P::State) -> u64,
) -> Result<DistanceTable, Reason> {
    if run.options.max_cost.is_some() {
        return Err(Reason::Unfit("a distance table must be whole, so its costs cannot be bounded".into()));
    }
    let budget = run.budget().clone();
    let mut charge = budget.charge();
    let mut table =
        DistanceTable::unreached(usize::try_from(entries).map_err(|_| Reason::MemoryLimit)?, &mut charge)?;
    let mut settled = KeyMap::<u64, ()>::new(&budget, problem.key_bound());
    // No later move can beat a step of 1, except a free one, so such a step queues a state only once.
    let mut stepped_to = KeyMap::<u64, ()>::new(&budget, problem.key_bound());
    let mut waiting = BTreeMap::<u64, Fifo<P::State>>::new();
    let (mut block, mut found) = (Vec::new(), Vec::new());
    let (mut sample, mut has_left_goals) = (MirrorSample::default(), false);

    let (mut goals, mut queued) = (Fifo::new(&budget), Ok(()));
    problem.goals(&mut |goal| queued = queued.and_then(|()| goals.push(goal)));
    queued?;
    waiting.insert(0, goals);

    while let Some((distance, mut layer)) = waiting.pop_first() {
        while layer.pop_block(&mut block) {
            for batch in block.chunks(BATCH_STATES) {
                for state in batch {
                    if !settled.insert(problem.borrow_key(state), ())? {
                        continue;
                    }
                    let (index, distance) =
                        (index_of(state), u32::try_from(distance).ok().filter(|&d| d < u32::MAX));
                    if index >= entries {
                        return Err(Reason::BrokenPromise(format!(
                            "a state has index {index} in a table of {entries} entries"
                        )));
                    }
                    table.reach(index as usize, distance.ok_or(Reason::Overflow)?, &mut charge)?;
                    has_left_goals |= distance != Some(0);
                    run.store();
                    run.expand()?;
                    sample.offer(problem, state, run.stats.expanded)?;
                    problem.predecessors(state, &mut |previous, step| {
                        let key = problem.memo_key(&previous);
                        stepped_to.prefetch(&key, hash_integer(key));
                        found.push((previous, key, step));
                    });
                }
                run.stats.generated += found.len() as u64;
                for (previous, key, step) in found.drain(..) {
                    let step = whole_step(step)?;
                    let is_worth_queueing = match step {
                        1 => stepped_to.insert(Cow::Owned(key), ())?,
                        _ => settled.get(&key).is_none(),
                    };
                    if is_worth_queueing {
                        waiting
                            .entry(distance.saturating_add(step))
                            .or_insert_with(|| Fifo::new(&budget))
                            .push(previous)?;
                    }
                }
            }
        }
    }
    let reached = |key| settled.get(&key).is_some();
    sample.finish(problem, has_left_goals.then_some(&reached))?;
    Ok(table)
}

#[inline]
fn whole_step<C: Cost>(step: C) -> Result<u64, Reason> {
    check_step(step)?;
    let not_whole =
        || Reason::Unfit(format!("a distance table needs whole costs, but a move costs {}", cost_text(step)));
    step.to_index().map(|step| step as u64).ok_or_else(not_whole)
}
