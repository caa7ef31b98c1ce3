//! Rebuilding a path by walking it from the real start.
//!
//! Engines remember keys, or only a few bits of their hashes. Keys may fold symmetries and
//! successors may come in any order, so only a walk yields true states and actions. It also checks
//! every answer before it is returned.

use std::cell::Cell;
use std::cmp::Ordering;
use std::collections::HashMap;

use super::{Reason, Solution, SolutionOf};
use crate::problem::{Cost, SearchProblem, cost_text, is_wall};
use crate::store::{Budget, HashBits, KeyHasher, hash_key};

/// What an engine says its path costs.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Claim<C> {
    Exactly(C),
    AtMost(C),
    Unknown,
}

impl<C: Cost> Claim<C> {
    fn allows(self, cost: C) -> bool {
        match self {
            Self::Exactly(claimed) | Self::AtMost(claimed) => cost <= claimed || cost.is_close(claimed),
            Self::Unknown => true,
        }
    }
}

impl<S, A, C: Cost> Solution<S, A, C> {
    /// Walks from a start through the states with these keys, by the cheapest move each time.
    ///
    /// This is how an engine of your own turns its result into a solution, which
    /// [`Run::finish`](super::Run::finish) then grades as optimal or not.
    ///
    /// # Errors
    ///
    /// [`Reason::BrokenPromise`] if the walk does not reach a goal at `cost`.
    pub fn from_keys<P>(problem: &P, keys: &[P::Key], cost: C) -> Result<Self, Reason>
    where
        P: SearchProblem<State = S, Action = A, Cost = C>,
    {
        trace(problem, keys.len(), Claim::Exactly(cost), |depth, key| *key == keys[depth])
    }
}

/// What a state is to a walk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    End,
    OnTheWay,
    /// Its successors must not be asked for.
    DeadEnd,
}

/// A state that may be the next on the path.
struct Candidate<S, A, C> {
    depth: usize,
    action: Option<A>,
    state: S,
    cost: C,
}

/// Finds a path of at most `length` states to a goal, whose key at each depth `matches`.
///
/// `matches` may accept wrong keys now and then; the walk backs out of them.
fn trace<P: SearchProblem>(
    problem: &P,
    length: usize,
    claim: Claim<P::Cost>,
    matches: impl Fn(usize, &P::Key) -> bool,
) -> Result<SolutionOf<P>, Reason> {
    let role = |state: &P::State| match state {
        _ if problem.is_goal(state) => Role::End,
        _ if problem.is_dead_end(state) => Role::DeadEnd,
        _ => Role::OnTheWay,
    };
    trace_to(problem, length, claim, matches, role)
}

/// As [`trace`], through states with these tags. Backing out of false matches takes time, so it stops
/// when the `budget` says so.
pub(crate) fn trace_tags<P: SearchProblem, const BITS: u32>(
    problem: &P,
    budget: &Budget,
    tags: &[HashBits<BITS>],
    claim: Claim<P::Cost>,
) -> Result<SolutionOf<P>, Reason> {
    let (asked, in_time) = (Cell::new(0_u16), Cell::new(Ok(())));
    let walked = trace(problem, tags.len(), claim, |depth, key| {
        asked.set(asked.get().wrapping_add(1));
        if asked.get() == 0 {
            in_time.set(budget.check_time());
        }
        in_time.get().is_ok() && HashBits::of(hash_key(key)) == tags[depth]
    });
    in_time.get()?;
    walked
}

/// As [`trace`], to the first state whose `role` is to end it.
pub(crate) fn trace_to<P: SearchProblem>(
    problem: &P,
    length: usize,
    claim: Claim<P::Cost>,
    matches: impl Fn(usize, &P::Key) -> bool,
    role: impl Fn(&P::State) -> Role,
) -> Result<SolutionOf<P>, Reason> {
    let (mut states, mut actions) = (Vec::with_capacity(length), Vec::with_capacity(length));
    let mut candidates = Vec::new();
    let mut tried = HashMap::with_hasher(KeyHasher);
    let mut overflowed = false;
    problem.starts(&mut |state| {
        if length > 0 && matches(0, &problem.borrow_key(&state)) {
            candidates.push(Candidate { depth: 0, action: None, state, cost: P::Cost::ZERO });
        }
    });
    candidates.reverse();

    while let Some(Candidate { depth, action, state, cost }) = candidates.pop() {
        // Only a walk with other candidates left can come back here.
        if !candidates.is_empty() {
            let place = (depth, problem.memo_key(&state));
            if tried.get(&place).is_some_and(|&earlier| earlier <= cost) {
                continue;
            }
            tried.insert(place, cost);
        }
        states.truncate(depth);
        actions.truncate(depth.saturating_sub(1));
        actions.extend(action);
        let role = role(&state);
        if role == Role::End {
            states.push(state);
            return match claim {
                Claim::Exactly(claimed) if !cost.is_close(claimed) => Err(mismatch(claim)),
                _ => Ok(Solution { cost, actions, states, optimal: false, lower_bound: P::Cost::ZERO }),
            };
        }
        if role == Role::OnTheWay && depth + 1 < length {
            let first = candidates.len();
            problem.successors(&state, &mut |action, state, step| {
                if !is_wall(step) && matches(depth + 1, &problem.borrow_key(&state)) {
                    match cost.checked_add(step) {
                        Some(cost) if claim.allows(cost) => {
                            candidates.push(Candidate {
                                depth: depth + 1,
                                action: Some(action),
                                state,
                                cost,
                            });
                        }
                        Some(_) => {}
                        None => overflowed = true,
                    }
                }
            });
            // The cheapest is tried first, and among equals the first emitted.
            let added = &mut candidates[first..];
            if added.len() > 1 {
                added.sort_by(|a, b| a.cost.partial_cmp(&b.cost).unwrap_or(Ordering::Equal));
                added.reverse();
            }
        }
        states.push(state);
    }
    Err(if overflowed && matches!(claim, Claim::Unknown) { Reason::Overflow } else { mismatch(claim) })
}

fn mismatch<C: Cost>(claim: Claim<C>) -> Reason {
    let at_cost = match claim {
        Claim::Exactly(cost) | Claim::AtMost(cost) => format!(" at cost {}", cost_text(cost)),
        Claim::Unknown => String::new(),
    };
    let is_rounded = C::ZERO.to_f64().is_some() && C::ZERO.to_index().is_none();
    let or_rounding =
        if is_rounded { " (or its costs are too coarse to add up alike in both directions)" } else { "" };
    Reason::BrokenPromise(format!(
        "the path that was found does not reach a goal{at_cost} when walked from the start{or_rounding}"
    ))
}
