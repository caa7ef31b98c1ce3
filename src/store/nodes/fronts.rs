//! The node table for dominance: in each group, the Pareto front of the labels that no other beats.
//!
//! A label is a state with its g. It beats another if its state is at least as good and its g is no higher. Ties need
//! care, as a state's only way on may be a free move to one that is no better. So a label that a free move has reached
//! loses only to a lower g.

use std::borrow::Cow;

use super::node_table::{Closing, KeepsParents, Node, NodeTable, Relaxed};
use crate::problem::{Cost, SearchProblem};
use crate::run::{Budget, Exhausted};
use crate::store::layout::path_to;
use crate::store::table::{Groups, Member, Verdict, group_hash};
use crate::store::{HashedKey, StateStore, Tag};

/// With no rule of dominance, it keeps the cheapest label of each key.
pub(crate) struct Fronts<P: SearchProblem> {
    groups: Groups<P::State, Label<P::Cost>>,
    pruned: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Label<C> {
    pub(crate) g: C,
    pub(crate) parent: u32,
    /// Whether a free move has reached it.
    is_free: bool,
    is_closed: bool,
    is_evicted: bool,
}

impl<C: Cost> Label<C> {
    /// `parent_g` is `None` at a start. A move whose cost is lost in rounding counts as free.
    #[inline]
    pub(crate) fn new(Node { g, parent }: Node<C>, parent_g: Option<C>) -> Self {
        let is_free = parent_g.is_some_and(|parent_g| !parent_g.is_below(g));
        Self { g, parent, is_free, is_closed: false, is_evicted: false }
    }

    /// Whether `other` loses to this, if its state is no better.
    #[inline]
    fn undercuts(self, other: Self) -> bool {
        if other.is_free { self.g.is_below(other.g) } else { self.g <= other.g }
    }
}

#[inline(always)]
fn covers<P: SearchProblem>(problem: &P, a: &P::State, b: &P::State) -> bool {
    !P::HAS_DOMINANCE || problem.at_least_as_good(a, b)
}

#[inline]
fn is_duplicate<P: SearchProblem>(problem: &P, a: &P::State, b: &P::State) -> bool {
    !P::HAS_DOMINANCE || problem.borrow_key(a) == problem.borrow_key(b)
}

impl<P: SearchProblem> Fronts<P> {
    /// Adds a label unless one beats it, and evicts those that it beats. `reopens` is as in [`NodeTable::relax`].
    #[inline(always)]
    fn offer(
        &mut self,
        problem: &P,
        state: P::State,
        hash: u64,
        new: Label<P::Cost>,
        mut reopens: impl FnMut(&P::State, bool) -> bool,
    ) -> Result<Option<(Relaxed, u32)>, Exhausted> {
        // A rule such as `a.fuel > b.fuel` would let duplicates by.
        let hides_duplicates = !covers(problem, &state, &state);
        let (mut relaxed, pruned) = (Relaxed::New, &mut self.pruned);
        let number = self.groups.offer(
            problem,
            state,
            hash,
            new,
            #[inline(always)]
            |Member { state: known, value: old, .. }, state| {
                let (is_covered, is_covering) =
                    (covers(problem, known, state), covers(problem, state, known));
                if !(is_covered | is_covering | hides_duplicates) {
                    return Verdict::KeepBoth;
                }
                if is_covered == is_covering && is_duplicate(problem, known, state) {
                    if old.g <= new.g || (old.is_closed && !reopens(state, new.g.is_below(old.g))) {
                        old.is_free |= new.is_free;
                        return Verdict::Reject;
                    }
                    // The new label takes over the old one's safety from ties only by being cheaper or free itself.
                    if !P::HAS_DOMINANCE || new.is_free || new.undercuts(*old) {
                        relaxed = if old.is_closed { Relaxed::Reopened } else { Relaxed::Improved };
                        old.is_evicted = true;
                        return Verdict::Evict;
                    }
                } else if is_covered && old.undercuts(new) {
                    *pruned += 1;
                    return Verdict::Reject;
                } else if is_covering && new.undercuts(*old) && (!new.is_free || new.g.is_below(old.g)) {
                    *pruned += u64::from(!old.is_closed);
                    old.is_evicted = true;
                    return Verdict::Evict;
                }
                Verdict::KeepBoth
            },
        )?;
        Ok(number.map(|number| (relaxed, number)))
    }

    /// Offers a label that may reopen any other. Says whether its key is new, or else `None` if it is rejected.
    #[inline]
    pub(crate) fn insert(
        &mut self,
        problem: &P,
        state: P::State,
        label: Label<P::Cost>,
    ) -> Result<Option<bool>, Exhausted> {
        let hash = group_hash(problem, &state);
        let offered = self.offer(problem, state, hash, label, |_, _| true)?;
        Ok(offered.map(|(relaxed, _)| matches!(relaxed, Relaxed::New)))
    }

    /// As [`insert`](Self::insert), for a label that counts as expanded.
    pub(crate) fn insert_closed(
        &mut self,
        problem: &P,
        state: &P::State,
        label: Label<P::Cost>,
    ) -> Result<Option<bool>, Exhausted> {
        self.insert(problem, state.clone(), Label { is_closed: true, ..label })
    }

    /// Whether [`offer`](Self::offer) would reject this label.
    pub(crate) fn rejects(&mut self, problem: &P, state: &P::State, new: Label<P::Cost>) -> bool {
        self.groups.group_of(problem, state).any(|Member { state: known, value: old, .. }| {
            if old.g <= new.g && is_duplicate(problem, known, state) {
                return true;
            }
            let is_beaten = old.undercuts(new) && covers(problem, known, state);
            self.pruned += u64::from(is_beaten);
            is_beaten
        })
    }

    #[inline]
    pub(crate) fn get(&self, number: u32) -> (&P::State, Label<P::Cost>) {
        let member = &self.groups.members()[number as usize];
        (&member.state, member.value)
    }

    /// The numbers of the labels that have not been evicted.
    pub(crate) fn live(&self) -> impl Iterator<Item = u32> {
        (0..)
            .zip(self.groups.members())
            .filter(|(_, member)| !member.value.is_evicted)
            .map(|(number, _)| number)
    }

    fn path<T>(&self, number: u32, describe: impl Fn(&P::State) -> T) -> Vec<T> {
        let stored = |number: u32| {
            self.groups.members().get(number as usize).map(|member| (&member.state, member.value.parent))
        };
        path_to(number, stored, describe)
    }
}

impl<P: SearchProblem> StateStore<P> for Fronts<P> {
    type Handle = u32;
    const IS_CHEAP_TO_TAKE: bool = !std::mem::needs_drop::<P::State>();

    #[inline]
    fn state<'a>(&'a self, &number: &'a u32) -> &'a P::State {
        self.get(number).0
    }
    #[inline]
    fn take(&self, number: u32) -> P::State {
        self.get(number).0.clone()
    }
}

impl<P: SearchProblem> NodeTable<P> for Fronts<P> {
    type Entry = u32;
    type Table = Groups<P::State, Label<P::Cost>>;

    fn new(_: &P, budget: &Budget) -> Self {
        Self { groups: Groups::new(budget), pruned: 0 }
    }
    fn clear(&mut self, _: &P) {
        self.groups.clear();
    }
    #[inline]
    fn table(&self) -> &Self::Table {
        &self.groups
    }
    #[inline]
    fn hashed(problem: &P, state: &P::State) -> HashedKey<P> {
        HashedKey::of_group(group_hash(problem, state))
    }

    #[inline(always)]
    fn relax(
        &mut self,
        problem: &P,
        state: P::State,
        key: &mut HashedKey<P>,
        node: Node<P::Cost>,
        reopens: impl FnMut(&P::State, bool) -> bool,
    ) -> Result<Option<(Relaxed, u32)>, Exhausted> {
        let parent_g = self.groups.members().get(node.parent as usize).map(|parent| parent.value.g);
        self.offer(problem, state, key.group_hash(), Label::new(node, parent_g), reopens)
    }
    #[inline]
    fn take_pruned(&mut self) -> u64 {
        std::mem::take(&mut self.pruned)
    }

    #[inline]
    fn entry(&mut self, _: &P, number: u32, _: &HashedKey<P>, _: Node<P::Cost>) -> Result<u32, Exhausted> {
        Ok(number)
    }
    #[inline]
    fn close(&mut self, _: &P, number: u32) -> Closing<u32, P::Cost> {
        let label = self.groups.value_mut(number);
        label.is_closed = true;
        Ok((!label.is_evicted).then_some((number, label.g, number)))
    }

    fn entry_state<'a>(&'a self, _: &P, &number: &u32) -> Cow<'a, P::State> {
        Cow::Borrowed(self.get(number).0)
    }
    #[inline]
    fn entry_g(&self, &number: &u32) -> P::Cost {
        self.get(number).1.g
    }
    fn g(&self, problem: &P, state: &P::State) -> Option<P::Cost> {
        self.node(problem, state).map(|node| node.g)
    }
    fn states_to(&self, number: u32) -> Option<Vec<P::State>> {
        Some(self.path(number, Clone::clone))
    }
    fn tags_to(&self, problem: &P, number: u32) -> Vec<Tag> {
        self.path(number, |state| Tag::of_state(problem, state))
    }
}

impl<P: SearchProblem> KeepsParents<P> for Fronts<P> {
    fn node(&self, problem: &P, state: &P::State) -> Option<Node<P::Cost>> {
        let member = self
            .groups
            .group_of(problem, state)
            .find(|member| is_duplicate(problem, &member.state, state))?;
        Some(Node { g: member.value.g, parent: member.value.parent })
    }
}
