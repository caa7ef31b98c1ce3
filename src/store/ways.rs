//! The cheapest known way to each state, in both [layouts](super::layout).

use super::arena::Arena;
use super::batch::Prefetch;
use super::layout::{Query, lineage};
use super::threshold::KEPT_STATES;
use super::{Budget, Exhausted, Holder, KeyMap, Links, MeteredVec, Offer, Probe, Tag, hash_key};
use crate::problem::SearchProblem;

/// How a state was reached: at what cost, and from which closed state.
#[derive(Clone, Copy)]
pub(crate) struct Way<C> {
    pub(crate) cost: C,
    pub(crate) parent: u32,
}

/// What a way is to its state, if it is the cheapest so far.
#[derive(Clone, Copy)]
pub(crate) enum Arrival {
    First,
    Cheaper,
    /// The state was closed, and has to be expanded again.
    Reopening,
}

impl Arrival {
    #[inline(always)]
    fn after(was_closed: bool) -> Self {
        if was_closed { Self::Reopening } else { Self::Cheaper }
    }
}

pub(crate) trait Ways<P: SearchProblem>: Holder<P> + Prefetch<P> {
    fn new(problem: &P, budget: &Budget) -> Self;
    /// Prefetches what [`close`](Self::close) reads.
    fn prefetch_queued(&self, problem: &P, handle: &Self::Handle);

    /// Records `way` unless one as cheap is known, and gives the handle to queue.
    fn offer(
        &mut self,
        problem: &P,
        state: P::State,
        query: &mut Query<P>,
        way: Way<P::Cost>,
    ) -> Result<Option<(Arrival, Self::Handle)>, Exhausted>;

    /// Closes a state that has left the queue, and gives the number by which its children know it.
    /// `None` if the handle is stale, as a cheaper way turned up after it was queued.
    fn close(&mut self, problem: &P, handle: &Self::Handle) -> Result<Option<u32>, Exhausted>;

    fn cost(&self, handle: &Self::Handle) -> P::Cost;
    fn cost_to(&self, problem: &P, state: &P::State) -> Option<P::Cost>;
    /// The states from a start to a closed one, if they are all kept.
    fn states_to(&self, number: u32) -> Option<Vec<P::State>>;
    fn tags_to(&self, problem: &P, number: u32) -> Vec<Tag>;
}

fn tag_of<P: SearchProblem>(problem: &P, state: &P::State) -> Tag {
    Tag::of(hash_key(&*problem.borrow_key(state)))
}

/// Packed, as there is one for each state.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Best<C, N> {
    cost: C,
    note: N,
    is_closed: bool,
}

/// What a table notes of a state's parent: nothing, or its number.
pub(crate) trait ParentNote: Copy {
    fn of(parent: u32) -> Self;
}

impl ParentNote for () {
    #[inline(always)]
    fn of(_: u32) {}
}

impl ParentNote for u32 {
    #[inline(always)]
    fn of(parent: u32) -> Self {
        parent
    }
}

/// A state and the [`Way`] to it, side by side so that they pack.
pub(crate) struct Queued<S, C> {
    state: S,
    cost: C,
    parent: u32,
}

pub(crate) struct WaysByKey<P: SearchProblem, N = ()> {
    best: KeyMap<P::Key, Best<P::Cost, N>>,
    /// The first states to be closed, with their parents. The later ones leave only `links`, and are numbered on from these.
    first_closed: MeteredVec<(P::State, u32)>,
    links: Links,
}

impl<P: SearchProblem> WaysByKey<P, u32> {
    /// The cheapest known way to any state that was reached.
    pub(crate) fn way_to(&self, key: &P::Key) -> Option<Way<P::Cost>> {
        self.best.get(key).map(|best| Way { cost: best.cost, parent: best.note })
    }
}

impl<P: SearchProblem, N> WaysByKey<P, N> {
    fn kept(&self, number: u32) -> Option<(&P::State, u32)> {
        self.first_closed.get(number as usize).map(|(state, parent)| (state, *parent))
    }
}

impl<P: SearchProblem, N> Holder<P> for WaysByKey<P, N> {
    type Handle = Queued<P::State, P::Cost>;
    const IS_CHEAP_TO_TAKE: bool = true;

    #[inline(always)]
    fn state<'a>(&'a self, Queued { state, .. }: &'a Self::Handle) -> &'a P::State {
        state
    }
    #[inline(always)]
    fn take(&self, Queued { state, .. }: Self::Handle) -> P::State {
        state
    }
}

impl<P: SearchProblem, N: Copy> Prefetch<P> for WaysByKey<P, N> {
    #[inline(always)]
    fn misses_cache(&self) -> bool {
        self.best.misses_cache()
    }
    #[inline(always)]
    fn prefetch(&self, problem: &P, probe: &Probe<P>) {
        Prefetch::prefetch(&self.best, problem, probe);
    }
    #[inline(always)]
    fn prefetch_further(&self, problem: &P, probe: &Probe<P>) {
        Prefetch::prefetch_further(&self.best, problem, probe);
    }
}

impl<P: SearchProblem, N: ParentNote> Ways<P> for WaysByKey<P, N> {
    #[inline]
    fn new(problem: &P, budget: &Budget) -> Self {
        let best = KeyMap::new(budget, problem.key_bound());
        Self { best, first_closed: MeteredVec::new(budget), links: Links::new(budget) }
    }
    #[inline(always)]
    fn prefetch_queued(&self, problem: &P, Queued { state, .. }: &Self::Handle) {
        // The key of a larger state may be too dear to work out twice.
        if const { size_of::<P::State>() <= 16 && size_of::<P::Key>() <= 16 } {
            let key = problem.borrow_key(state);
            self.best.prefetch(&key, hash_key(&*key));
        }
    }

    #[inline(always)]
    fn offer(
        &mut self,
        problem: &P,
        state: P::State,
        query: &mut Query<P>,
        way: Way<P::Cost>,
    ) -> Result<Option<(Arrival, Self::Handle)>, Exhausted> {
        let (hash, open) =
            (query.hash(problem, &state), Best { cost: way.cost, note: N::of(way.parent), is_closed: false });
        let is_cheaper = |known: Best<P::Cost, N>| way.cost < { known.cost };
        Ok(match self.best.offer_hashed(query.take_key(problem, &state), hash, open, is_cheaper)? {
            Offer::New => Some((Arrival::First, Queued { state, cost: way.cost, parent: way.parent })),
            Offer::Replaced(known) => {
                Some((Arrival::after(known.is_closed), Queued { state, cost: way.cost, parent: way.parent }))
            }
            Offer::Refused(_) => None,
        })
    }

    #[inline(always)]
    fn close(&mut self, problem: &P, queued: &Self::Handle) -> Result<Option<u32>, Exhausted> {
        let (state, way) = (&queued.state, Way { cost: queued.cost, parent: queued.parent });
        let key = problem.borrow_key(state);
        let (hash, closed) =
            (hash_key(&*key), Best { cost: way.cost, note: N::of(way.parent), is_closed: true });
        if !self.best.replace(&key, hash, closed, |known| way.cost == { known.cost }) {
            return Ok(None);
        }
        let kept = self.first_closed.len() as u32;
        if std::mem::needs_drop::<P::State>() || KEPT_STATES.is_passed_by(size_of_val(&self.first_closed[..]))
        {
            let number = self.links.push(Tag::of(hash), way.parent)?.checked_add(kept);
            return number.filter(|&number| number != Links::ROOT).map(Some).ok_or(Exhausted::Indices);
        }
        self.first_closed.push((state.clone(), way.parent))?;
        Ok(Some(kept))
    }

    #[inline(always)]
    fn cost(&self, queued: &Self::Handle) -> P::Cost {
        queued.cost
    }
    fn cost_to(&self, problem: &P, state: &P::State) -> Option<P::Cost> {
        self.best.get(&problem.borrow_key(state)).map(|best| best.cost)
    }
    fn states_to(&self, number: u32) -> Option<Vec<P::State>> {
        ((number as usize) < self.first_closed.len())
            .then(|| lineage(|number| self.kept(number), number, Clone::clone))
    }
    fn tags_to(&self, problem: &P, mut number: u32) -> Vec<Tag> {
        let (kept, mut later) = (self.first_closed.len() as u32, Vec::new());
        while let Some((tag, parent)) = number.checked_sub(kept).and_then(|link| self.links.get(link)) {
            later.push(tag);
            number = parent;
        }
        let mut tags = lineage(|number| self.kept(number), number, |state| tag_of(problem, state));
        tags.extend(later.iter().rev());
        tags
    }
}

/// The handle of a state is its number.
pub(crate) struct WaysByState<P: SearchProblem>(Arena<P::State, Best<P::Cost, u32>>);

impl<P: SearchProblem> WaysByState<P> {
    fn kept(&self, number: u32) -> Option<(&P::State, u32)> {
        self.0.get(number).map(|entry| (&entry.key, entry.value.note))
    }
}

impl<P: SearchProblem> Holder<P> for WaysByState<P> {
    type Handle = u32;
    const IS_CHEAP_TO_TAKE: bool = !std::mem::needs_drop::<P::State>();

    #[inline(always)]
    fn state<'a>(&'a self, &number: &'a u32) -> &'a P::State {
        &self.0[number].key
    }
    #[inline(always)]
    fn take(&self, number: u32) -> P::State {
        self.0[number].key.clone()
    }
}

impl<P: SearchProblem> Prefetch<P> for WaysByState<P> {
    #[inline(always)]
    fn misses_cache(&self) -> bool {
        self.0.misses_cache()
    }
    #[inline(always)]
    fn prefetch(&self, problem: &P, probe: &Probe<P>) {
        Prefetch::prefetch(&self.0, problem, probe);
    }
    #[inline(always)]
    fn prefetch_further(&self, problem: &P, probe: &Probe<P>) {
        Prefetch::prefetch_further(&self.0, problem, probe);
    }
}

impl<P: SearchProblem> Ways<P> for WaysByState<P> {
    #[inline]
    fn new(_: &P, budget: &Budget) -> Self {
        Self(Arena::new(budget))
    }
    #[inline(always)]
    fn prefetch_queued(&self, _: &P, &number: &u32) {
        self.0.prefetch_item(number);
    }

    #[inline(always)]
    fn offer(
        &mut self,
        problem: &P,
        state: P::State,
        query: &mut Query<P>,
        way: Way<P::Cost>,
    ) -> Result<Option<(Arrival, u32)>, Exhausted> {
        let found = self.0.find_state(problem, query.key(problem, &state), query.hash(problem, &state));
        let value = Best { cost: way.cost, note: way.parent, is_closed: false };
        Ok(match found {
            Err(vacancy) => Some((Arrival::First, self.0.push_state(problem, vacancy, state, value)?)),
            Ok(number) if way.cost < { self.0[number].value.cost } => {
                let known = &mut self.0[number];
                // The state goes too, as it may differ from the old one outside its key.
                known.key = state;
                Some((Arrival::after(std::mem::replace(&mut known.value, value).is_closed), number))
            }
            Ok(_) => None,
        })
    }

    #[inline(always)]
    fn close(&mut self, _: &P, &number: &u32) -> Result<Option<u32>, Exhausted> {
        let was_closed = std::mem::replace(&mut self.0[number].value.is_closed, true);
        Ok((!was_closed).then_some(number))
    }

    #[inline(always)]
    fn cost(&self, &number: &u32) -> P::Cost {
        self.0[number].value.cost
    }
    fn cost_to(&self, problem: &P, state: &P::State) -> Option<P::Cost> {
        let key = problem.borrow_key(state);
        let hash = hash_key(&*key);
        self.0.find_state(problem, key, hash).ok().map(|number| self.cost(&number))
    }
    fn states_to(&self, number: u32) -> Option<Vec<P::State>> {
        Some(lineage(|number| self.kept(number), number, Clone::clone))
    }
    fn tags_to(&self, problem: &P, number: u32) -> Vec<Tag> {
        lineage(|number| self.kept(number), number, |state| tag_of(problem, state))
    }
}
