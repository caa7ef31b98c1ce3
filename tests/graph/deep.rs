//! Optimal solutions by IDA*, and their count without the whole graph.

use statewalk::engine::IdaStar;
use statewalk::graph::{self, count_optimal_solutions};
use statewalk::{Adapt, CancelToken, Guide, Options, Reason, SearchProblem, from_fn, from_weighted_fn};

use crate::maze::Maze;

#[test]
fn lists_and_counts_each_optimal_solution_once() {
    let options = Options::new();
    for maze in (0..5000).map(Maze::random) {
        let mut listed = Vec::new();
        for solution in IdaStar.optimal_solutions(&maze, &options).map(Result::unwrap) {
            assert!(solution.optimal && Some(solution.cost) == maze.optimum());
            assert!(solution.actions.iter().map(|&edge| &maze.edges[edge].1).eq(&solution.states[1..]));
            listed.push((solution.states[0], solution.actions));
        }
        listed.sort();
        assert_eq!(listed, Vec::from_iter(maze.optimal_paths()), "{maze:?}");
        let count = count_optimal_solutions(&maze, &options).unwrap();
        assert_eq!(count, graph::analyze(&maze).unwrap().optimal_solutions, "{maze:?}");
        assert!(count.to_u128().is_none_or(|count| count == listed.len() as u128));
    }
}

/// Six lamps to light. It prunes by the last move, and is expanded in batches.
struct Lamps;

impl SearchProblem for Lamps {
    type State = u8;
    type Action = u8;
    type Key = u8;
    type Cost = u32;

    fn start(&self) -> u8 {
        0
    }
    fn successors(&self, lit: &u8, emit: &mut impl FnMut(u8, u8, u32)) {
        self.successors_within(lit, &mut Guide::default(), emit);
    }
    fn successors_within(
        &self,
        lit: &u8,
        guide: &mut Guide<'_, u8, u32>,
        emit: &mut impl FnMut(u8, u8, u32),
    ) {
        for lamp in guide.last().map_or(0, |last| last + 1)..6 {
            if guide.allows(7 - (lit ^ 1 << lamp).count_ones()) {
                emit(lamp, lit ^ 1 << lamp, 1);
            }
        }
    }
    fn prefetch(&self, _: &u8) -> bool {
        true
    }
    fn is_goal(&self, &lit: &u8) -> bool {
        lit == 63
    }
    fn memo_key(&self, &lit: &u8) -> u8 {
        lit
    }
}

#[test]
fn every_order_of_moves_that_commute_is_listed() {
    let orders: Vec<_> =
        IdaStar.optimal_solutions(&Lamps, &Options::new()).map(|found| found.unwrap().actions).collect();
    assert_eq!((orders.len(), std::collections::HashSet::<_>::from_iter(&orders).len()), (720, 720));
}

#[test]
fn a_stop_is_the_last_item() {
    let last = |options| IdaStar.optimal_solutions(&Lamps, &options).last().unwrap().unwrap_err().reason;
    assert_eq!(last(Options::new().max_states(500)), Reason::StateLimit);
    assert_eq!(last(Options::new().max_cost(5)), Reason::CostBound);
    assert_eq!(last(Options::new().memory_limit(16)), Reason::MemoryLimit);
    assert_eq!(last(Options::new().time_limit(std::time::Duration::ZERO)), Reason::TimeLimit);

    let token = CancelToken::new();
    let options = Options::new().cancel_token(token.clone());
    let mut solutions = IdaStar.optimal_solutions(&Lamps, &options);
    assert!(solutions.next().unwrap().is_ok());
    token.cancel();
    assert_eq!(solutions.next().unwrap().unwrap_err().reason, Reason::Cancelled);
    assert!(solutions.next().is_none());
}

#[test]
fn a_cheap_ring_beside_a_dear_goal_is_not_circled() {
    let moves = [vec![(1, 100_u32), (2, 1)], vec![], vec![(3, 1)], vec![(0, 1), (0, 1)]];
    let ring = from_weighted_fn(0_usize, |&n| moves[n].clone(), |&n| n == 1);
    let options = Options::new().max_states(1000);
    let costs: Vec<_> = IdaStar.optimal_solutions(&ring, &options).map(|found| found.unwrap().cost).collect();
    assert_eq!(costs, [100]);
}

#[test]
fn long_paths_hold_real_states_when_keys_fold() {
    let line = from_fn(0, |&n: &i32| [n - 1, n + 1], |n| n.abs() == 50_000).with_key(|n| n.abs());
    let line = line.with_heuristic(|n| 50_000 - n.unsigned_abs());
    let mut ends: Vec<_> = IdaStar
        .optimal_solutions(&line, &Options::new())
        .map(|found| found.unwrap().states[50_000])
        .collect();
    ends.sort();
    assert_eq!(ends, [-50_000, 50_000]);
}
