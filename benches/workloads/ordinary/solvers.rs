//! The two libraries behind one trait, so that both run the very same closures.

use std::cmp::Ordering;
use std::hash::Hash;
use std::hint::black_box;
use std::ops::Add;

use pathfinding::num_traits::Zero;
use pathfinding::prelude::{astar, bfs, dijkstra};
use statewalk::{Adapt, SearchProblem};

pub(super) trait State: Clone + Eq + Hash {}

impl<S: Clone + Eq + Hash> State for S {}

/// Each method builds the path and returns its cost. Every problem here has a solution.
pub(super) trait Solver {
    fn fewest_moves<S: State, I: IntoIterator<Item = S>>(
        start: S,
        moves: impl Fn(&S) -> I,
        is_goal: impl Fn(&S) -> bool,
    ) -> u64;

    fn cheapest<S: State, C: Price, I: IntoIterator<Item = (S, C)>>(
        start: S,
        moves: impl Fn(&S) -> I,
        is_goal: impl Fn(&S) -> bool,
    ) -> u64;

    fn guided<S: State, C: Price, I: IntoIterator<Item = (S, C)>>(
        start: S,
        moves: impl Fn(&S) -> I,
        estimate: impl Fn(&S) -> C,
        is_goal: impl Fn(&S) -> bool,
    ) -> u64;

    /// As `guided`, with the states numbered below a bound, for a solver that can use that.
    fn guided_by_number<S: State, C: Price, I: IntoIterator<Item = (S, C)>>(
        start: S,
        moves: impl Fn(&S) -> I,
        estimate: impl Fn(&S) -> C,
        is_goal: impl Fn(&S) -> bool,
        _numbering: (impl Fn(&S) -> usize, u64),
    ) -> u64 {
        Self::guided(start, moves, estimate, is_goal)
    }
}

pub(super) struct Ours;

impl Solver for Ours {
    fn fewest_moves<S: State, I: IntoIterator<Item = S>>(
        start: S,
        moves: impl Fn(&S) -> I,
        is_goal: impl Fn(&S) -> bool,
    ) -> u64 {
        solved(&statewalk::from_fn(start, moves, is_goal))
    }

    fn cheapest<S: State, C: Price, I: IntoIterator<Item = (S, C)>>(
        start: S,
        moves: impl Fn(&S) -> I,
        is_goal: impl Fn(&S) -> bool,
    ) -> u64 {
        solved(&statewalk::from_weighted_fn(start, moves, is_goal))
    }

    fn guided<S: State, C: Price, I: IntoIterator<Item = (S, C)>>(
        start: S,
        moves: impl Fn(&S) -> I,
        estimate: impl Fn(&S) -> C,
        is_goal: impl Fn(&S) -> bool,
    ) -> u64 {
        solved(&statewalk::from_weighted_fn(start, moves, is_goal).with_heuristic(estimate))
    }

    fn guided_by_number<S: State, C: Price, I: IntoIterator<Item = (S, C)>>(
        start: S,
        moves: impl Fn(&S) -> I,
        estimate: impl Fn(&S) -> C,
        is_goal: impl Fn(&S) -> bool,
        (number, bound): (impl Fn(&S) -> usize, u64),
    ) -> u64 {
        let problem = statewalk::from_weighted_fn(start, moves, is_goal).with_heuristic(estimate);
        solved(&problem.with_key(number).with_key_bound(bound))
    }
}

pub(super) fn solved(problem: &impl SearchProblem<Cost: Price>) -> u64 {
    black_box(statewalk::solve(problem).unwrap().solution.unwrap()).cost.answer()
}

pub(super) struct Peer;

impl Solver for Peer {
    fn fewest_moves<S: State, I: IntoIterator<Item = S>>(
        start: S,
        moves: impl Fn(&S) -> I,
        is_goal: impl Fn(&S) -> bool,
    ) -> u64 {
        black_box(bfs(&start, moves, is_goal).unwrap()).len() as u64 - 1
    }

    fn cheapest<S: State, C: Price, I: IntoIterator<Item = (S, C)>>(
        start: S,
        moves: impl Fn(&S) -> I,
        is_goal: impl Fn(&S) -> bool,
    ) -> u64 {
        let found = dijkstra(&start, |state| with_ordered_costs(moves(state)), is_goal);
        C::from_ordered(black_box(found.unwrap()).1).answer()
    }

    fn guided<S: State, C: Price, I: IntoIterator<Item = (S, C)>>(
        start: S,
        moves: impl Fn(&S) -> I,
        estimate: impl Fn(&S) -> C,
        is_goal: impl Fn(&S) -> bool,
    ) -> u64 {
        let found = astar(
            &start,
            |state| with_ordered_costs(moves(state)),
            |state| estimate(state).ordered(),
            is_goal,
        );
        C::from_ordered(black_box(found.unwrap()).1).answer()
    }
}

fn with_ordered_costs<S, C: Price>(
    moves: impl IntoIterator<Item = (S, C)>,
) -> impl Iterator<Item = (S, C::Ordered)> {
    moves.into_iter().map(|(next, cost)| (next, cost.ordered()))
}

/// A cost that both libraries can take: `pathfinding` needs `Ord`, which floats lack.
pub(super) trait Price: statewalk::Cost {
    type Ordered: Copy + Ord + Zero;

    fn ordered(self) -> Self::Ordered;
    fn from_ordered(cost: Self::Ordered) -> Self;
    /// A number on which the two sides agree, whichever of the cheapest paths they found.
    fn answer(self) -> u64;
}

macro_rules! integer_price {
    ($($integer:ty)*) => {$(
        impl Price for $integer {
            type Ordered = Self;

            fn ordered(self) -> Self {
                self
            }
            fn from_ordered(cost: Self) -> Self {
                cost
            }
            fn answer(self) -> u64 {
                self as u64
            }
        }
    )*};
}

integer_price!(u32 u64 usize);

impl Price for f64 {
    type Ordered = TotalOrder;

    fn ordered(self) -> TotalOrder {
        TotalOrder(self)
    }
    fn from_ordered(cost: TotalOrder) -> Self {
        cost.0
    }
    fn answer(self) -> u64 {
        (self * 1e4).round() as u64
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct TotalOrder(f64);

impl Eq for TotalOrder {}

impl Ord for TotalOrder {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for TotalOrder {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for TotalOrder {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Zero for TotalOrder {
    fn zero() -> Self {
        Self(0.0)
    }
    fn is_zero(&self) -> bool {
        self.0 == 0.0
    }
}
