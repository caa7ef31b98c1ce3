//! Breadth-first expansion of a block of states, on one thread.

use super::try_successors;
use crate::problem::{Cost, SearchProblem, cost_text};
use crate::search::{Reason, Run, check_step};
use crate::store::{
    Budget, Exhausted, Fifo, NodeId, Offer, PREFETCH_DISTANCE, Probe, SharedSet, Tag, Trail, Visited,
};

/// Look-ups made together, so that their cache misses overlap.
const BATCH_BYTES: usize = 16 << 10;

/// Successors that wait to be looked up, each with its parent.
pub(crate) type Batch<P, K> = Vec<(Probe<<P as SearchProblem>::State, K>, NodeId)>;

/// The set of states seen, private to one thread or shared by several.
pub(crate) trait Seen<P: SearchProblem> {
    type Key;
    type Handle;

    fn probe(&self, state: P::State) -> Probe<P::State, Self::Key>;
    fn take(&self, handle: Self::Handle) -> P::State;
    fn prefers_batches(&self) -> bool;
    fn insert(
        &mut self,
        probe: Probe<P::State, Self::Key>,
        parent: NodeId,
        next: &mut Wave<P, Self::Handle>,
    ) -> Result<(), Exhausted>;
    fn insert_all(
        &mut self,
        batch: &mut Batch<P, Self::Key>,
        next: &mut Wave<P, Self::Handle>,
    ) -> Result<(), Exhausted>;
}

pub(crate) struct Private<'p, P, V>(pub(crate) &'p P, pub(crate) V);

impl<P: SearchProblem, V: Visited<Problem = P, Value = ()>> Seen<P> for Private<'_, P, V> {
    type Key = V::Key;
    type Handle = V::Handle;

    #[inline(always)]
    fn probe(&self, state: P::State) -> Probe<P::State, V::Key> {
        self.1.probe(state)
    }
    #[inline(always)]
    fn take(&self, handle: V::Handle) -> P::State {
        self.1.take(handle)
    }
    fn prefers_batches(&self) -> bool {
        // Copying a large state into a batch costs more than the miss that it would hide.
        self.1.misses_cache() && size_of::<P::State>() <= 256
    }
    #[inline(always)]
    fn insert(
        &mut self,
        probe: Probe<P::State, V::Key>,
        parent: NodeId,
        next: &mut Wave<P, V::Handle>,
    ) -> Result<(), Exhausted> {
        let hash = probe.hash;
        if let (Offer::New, handle) = self.1.offer(probe, (), |()| false)?
            && next.links(self.0, self.1.state(&handle), hash, parent)?
        {
            next.queue.push(handle)?;
        }
        Ok(())
    }
    fn insert_all(
        &mut self,
        batch: &mut Batch<P, V::Key>,
        next: &mut Wave<P, V::Handle>,
    ) -> Result<(), Exhausted> {
        batch.iter().take(PREFETCH_DISTANCE).for_each(|(probe, _)| self.1.prefetch(probe));
        let mut waiting = batch.drain(..);
        while let Some((probe, parent)) = waiting.next() {
            if let Some((ahead, _)) = waiting.as_slice().get(PREFETCH_DISTANCE - 1) {
                self.1.prefetch(ahead);
            }
            self.insert(probe, parent, next)?;
        }
        Ok(())
    }
}

pub(crate) struct Shared<'a, P: SearchProblem>(pub(crate) &'a P, pub(crate) &'a SharedSet<P::Key>);

impl<P: SearchProblem> Seen<P> for Shared<'_, P> {
    type Key = P::Key;
    type Handle = P::State;

    #[inline(always)]
    fn probe(&self, state: P::State) -> Probe<P::State, P::Key> {
        Probe::with_key(self.0, state)
    }
    #[inline(always)]
    fn take(&self, state: P::State) -> P::State {
        state
    }
    fn prefers_batches(&self) -> bool {
        true
    }
    fn insert(
        &mut self,
        probe: Probe<P::State, P::Key>,
        parent: NodeId,
        next: &mut Wave<P, P::State>,
    ) -> Result<(), Exhausted> {
        self.insert_all(&mut vec![(probe, parent)], next)
    }
    fn insert_all(
        &mut self,
        batch: &mut Batch<P, P::Key>,
        next: &mut Wave<P, P::State>,
    ) -> Result<(), Exhausted> {
        self.1.insert_all(batch, |state, hash, parent| {
            if next.links(self.0, &state, hash, parent)? { next.queue.push(state) } else { Ok(()) }
        })
    }
}

/// The states to expand next, and the links that lead to them.
pub(crate) struct Wave<P: SearchProblem, H> {
    /// The newest nodes of `trail`, in its order.
    pub(crate) queue: Fifo<H>,
    pub(crate) trail: Trail,
    pub(crate) goal: Option<NodeId>,
    /// States behind a paid step, with their parents. They wait unmarked, as a free step may still
    /// reach them at the current cost.
    pub(crate) paid: Fifo<(P::State, NodeId)>,
}

impl<P: SearchProblem, H> Wave<P, H> {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self { queue: Fifo::new(budget), trail: Trail::new(budget), goal: None, paid: Fifo::new(budget) }
    }

    /// Links a new state to its parent, and says whether it must be queued.
    #[inline(always)]
    fn links(&mut self, problem: &P, state: &P::State, hash: u64, parent: NodeId) -> Result<bool, Exhausted> {
        if problem.is_dead_end(state) {
            return Ok(false);
        }
        self.trail.push(Tag::of(hash), parent)?;
        if problem.is_goal(state) {
            self.goal.get_or_insert(self.trail.last());
        }
        Ok(true)
    }

    /// Adds what another thread found.
    pub(crate) fn append(&mut self, other: Self) -> Result<(), Exhausted> {
        self.goal = self.goal.or(other.goal.map(|goal| self.trail.last() + goal));
        self.queue.append(other.queue)?;
        self.paid.append(other.paid)?;
        self.trail.append(other.trail)
    }
}

/// What is known of the costs of steps, and so how they are treated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Steps<C> {
    /// The one cost above zero.
    pub(crate) unit: Option<C>,
    /// Every step counts as one, whatever it costs.
    pub(crate) ignore_costs: bool,
    /// Free steps are expected, so paid ones wait.
    pub(crate) zero_one: bool,
    /// A step did not cost `unit`, and was taken as if it did.
    pub(crate) miscounted: bool,
}

impl<C: Cost> Steps<C> {
    pub(crate) fn new(ignore_costs: bool) -> Self {
        Self { unit: None, ignore_costs, zero_one: false, miscounted: false }
    }

    /// Takes note of a step that does not cost `unit`.
    #[cold]
    #[inline(never)]
    pub(crate) fn observe(&mut self, step: C) -> Result<(), Reason> {
        check_step(step)?;
        match self.unit {
            None if step > C::ZERO => self.unit = Some(step),
            Some(unit) if step == unit => {}
            Some(unit) if step > C::ZERO && !self.ignore_costs => {
                return Err(Reason::Unfit(format!(
                    "breadth-first search needs every move to cost 0 or one same amount, but found {} and {}; \
                     use dijkstra, astar, idastar or memo-dfs",
                    cost_text(unit),
                    cost_text(step)
                )));
            }
            _ => self.miscounted = true,
        }
        Ok(())
    }
}

/// One thread's part in a breadth-first search.
pub(crate) struct Scan<'p, P: SearchProblem, S: Seen<P>> {
    pub(crate) problem: &'p P,
    pub(crate) seen: S,
    pub(crate) next: Wave<P, S::Handle>,
    pub(crate) steps: Steps<P::Cost>,
    /// The next layer is past the cost bound: all that matters is whether it is empty.
    pub(crate) is_last_layer: bool,
    batch: Batch<P, S::Key>,
}

impl<'p, P: SearchProblem, S: Seen<P>> Scan<'p, P, S> {
    pub(crate) fn new(problem: &'p P, seen: S, steps: Steps<P::Cost>, budget: &Budget) -> Self {
        Self { problem, seen, next: Wave::new(budget), steps, is_last_layer: false, batch: Vec::new() }
    }

    /// Whether more new states would change nothing.
    pub(crate) fn has_enough(&self) -> bool {
        self.next.goal.is_some() || (self.is_last_layer && !self.next.queue.is_empty())
    }

    /// Queues the new ones among `states`, which come with their parents.
    pub(crate) fn admit(
        &mut self,
        run: &mut Run<'_, P::Cost>,
        states: &mut Vec<(P::State, NodeId)>,
    ) -> Result<(), Reason> {
        let before = self.next.trail.last();
        self.batch.extend(states.drain(..).map(|(state, parent)| (self.seen.probe(state), parent)));
        self.seen.insert_all(&mut self.batch, &mut self.next)?;
        run.stats.stored += (self.next.trail.last() - before) as u64;
        Ok(())
    }

    /// Expands the states of `block`, of which the first is node `first`. With `costs_only` it
    /// stores nothing, but still looks for steps that are free or do not fit.
    pub(crate) fn expand(
        &mut self,
        run: &mut Run<'_, P::Cost>,
        block: &mut Vec<S::Handle>,
        first: NodeId,
        costs_only: bool,
    ) -> Result<(), Reason> {
        let mut nodes = first..first + block.len();
        let mut handles = block.drain(..);
        while !nodes.is_empty() {
            let count = nodes.len().min(run.allowance()? as usize);
            let stretch = (nodes.start..).zip(handles.by_ref().take(count));
            let before = self.next.trail.last();
            let generated = if costs_only {
                self.sweep(stretch, |_, _, _| Ok(()))
            } else if self.seen.prefers_batches() {
                self.sweep(stretch, Self::insert_later)
            } else {
                self.sweep(stretch, Self::insert_now)
            }?;
            if !self.batch.is_empty() {
                self.seen.insert_all(&mut self.batch, &mut self.next)?;
            }
            nodes.start += count;
            run.stats.expanded += count as u64;
            run.stats.generated += generated;
            run.stats.stored += (self.next.trail.last() - before) as u64;
        }
        Ok(())
    }

    /// Gives the number of successors.
    #[inline(never)]
    fn sweep(
        &mut self,
        stretch: impl Iterator<Item = (NodeId, S::Handle)>,
        insert: impl Fn(&mut Self, P::State, NodeId) -> Result<(), Exhausted>,
    ) -> Result<u64, Reason> {
        let (problem, zero_one, mut generated) = (self.problem, self.steps.zero_one, 0);
        for (node, handle) in stretch {
            let state = self.seen.take(handle);
            try_successors(
                problem,
                &state,
                #[inline(always)]
                |next, step| {
                    generated += 1;
                    let is_expected =
                        if zero_one { step == P::Cost::ZERO } else { Some(step) == self.steps.unit };
                    if !is_expected {
                        self.steps.observe(step)?;
                        if zero_one {
                            return Ok(self.next.paid.push((next, node))?);
                        }
                    }
                    Ok(insert(self, next, node)?)
                },
            )?;
        }
        Ok(generated)
    }

    #[inline(always)]
    fn insert_now(&mut self, state: P::State, parent: NodeId) -> Result<(), Exhausted> {
        self.seen.insert(self.seen.probe(state), parent, &mut self.next)
    }

    #[inline(always)]
    fn insert_later(&mut self, state: P::State, parent: NodeId) -> Result<(), Exhausted> {
        self.batch.push((self.seen.probe(state), parent));
        if size_of_val(&self.batch[..]) < BATCH_BYTES {
            return Ok(());
        }
        self.seen.insert_all(&mut self.batch, &mut self.next)
    }
}
