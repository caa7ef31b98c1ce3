//! Landmarks, held against Bellman-Ford between all pairs of nodes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use statewalk::engine::AStar;
use statewalk::heuristic::Landmarks;
use statewalk::{
    Adapt, CancelToken, Cost, Engine, Options, Reason, SearchProblem, from_fn, from_weighted_fn,
};

use crate::explicit::{Explicit, bellman_ford};

/// Odd seeds give two-way moves. There are goals, dead ends, and nodes that no start reaches.
fn graph<C: Cost>(seed: u64, costs: &[C]) -> Explicit<C, u64> {
    let mut graph = Explicit::random(seed, costs);
    if seed % 2 == 1 {
        graph.edges.truncate(graph.edges.len().div_ceil(3));
        graph.edges.extend(graph.edges.clone().into_iter().map(|(from, to, step)| (to, from, step)));
    }
    graph.key_bound = Some(graph.heuristic.len() as u64);
    graph
}

fn assert_sound<C: Cost>(costs: &[C]) {
    let (mut positive, mut reopened) = (0, 0);
    for seed in 0..60 {
        let graph = graph(seed, costs);
        let (nodes, landmarks) = (graph.heuristic.len(), Landmarks::build(&graph, &Options::new()).unwrap());
        let mut random = fastrand::Rng::with_seed(seed);
        for from in 0..nodes {
            let truth = bellman_ford(nodes, &[from], &graph.edges);
            for (to, truth) in truth.iter().enumerate() {
                let estimate = landmarks.estimate(from as u64, to as u64);
                assert!(
                    truth.is_none_or(|truth| estimate <= truth),
                    "seed {seed}: {from} to {to}: {estimate:?}"
                );
                positive += usize::from(truth.is_some() && estimate > C::ZERO);
            }
            let goal = (random.usize(..nodes), false);
            let query = (&graph).with_start((from, true)).with_goal_state(goal);
            match AStar::default().solve(&query.with_heuristic(landmarks.towards(&graph, &goal))) {
                Ok(report) => {
                    assert_eq!(report.solution.map(|path| path.cost), truth[goal.0], "seed {seed}");
                    reopened += report.stats.reopened;
                }
                Err(error) => {
                    assert_eq!((error.reason, truth[goal.0]), (Reason::Overflow, None), "seed {seed}")
                }
            }
        }
    }
    assert!(positive > 1000, "{costs:?}: only {positive} estimates say anything");
    // Across a move that is free, or nearly so, a float sum may still improve in its last bit.
    let allowed = if C::ZERO.to_index().is_some() { 0 } else { 50 };
    assert!(reopened <= allowed, "{costs:?}: {reopened} reopenings in over a thousand searches");
}

#[test]
fn whole_costs_are_never_overestimated() {
    assert_sound(&[0_u32, 0, 1, 2, 7]);
    assert_sound(&[1_u32, 3, (1 << 24) + 3, 1 << 30, u32::MAX]);
    assert_sound(&[0_i8, 1, 40, 127]);
    assert_sound(&[u64::MAX, u64::MAX / 2, (1 << 60) - 1, (1 << 59) + 1, 1]);
}

#[test]
fn rounded_costs_are_never_overestimated() {
    assert_sound(&[0.0, 0.1, 0.2, 0.3, 0.7, f64::INFINITY]);
    assert_sound(&[0.25, 1.0, 1.5, 4096.0]);
    assert_sound(&[0.25_f32, 1.0, 1.5, 16_777_216.0]);
    assert_sound(&[1e-300, 1e-9, 1.0, 1e9, 1e300]);
    assert_sound(&[0.0_f32, 0.1, 0.2, 0.3, 1.0]);
    assert_sound(&[f32::MAX, f32::MAX / 3.0, 1e37]);
    assert_sound(&[0, 1, 333, 1_000_000_007].map(Duration::from_nanos));
}

#[test]
fn every_corridor_is_measured_exactly_whether_one_way_or_not() {
    // Forty corridors, each with a start in its middle: more than there are landmarks for one.
    for cost_back in [3, 5] {
        let next = |&n: &u16| {
            let onward = (n % 50 < 49).then(|| (n + 1, 3_u32));
            onward.into_iter().chain((n % 50 > 0).then(|| (n - 1, cost_back)))
        };
        let space = from_weighted_fn(0, next, |&n| n % 50 == 30).with_dead_ends(|&n| n % 50 == 20);
        let space = space.with_starts((25..2000).step_by(50)).with_key_bound(2000);
        let landmarks = Landmarks::build(&space, &Options::new().max_cost(1)).unwrap();
        for first in (0..2000).step_by(50) {
            assert_eq!(landmarks.estimate(first + 2, first + 42), 40 * 3);
            assert_eq!(landmarks.estimate(first + 42, first + 2), 40 * cost_back);
        }
        assert_eq!((landmarks.estimate(0, 2000), landmarks.estimate(u64::MAX, 0)), (0, 0));
    }
}

#[test]
fn one_very_dear_move_does_not_blur_the_rest() {
    let next = |&n: &u64| match n {
        100 => vec![(0, 1e15)],
        0 => vec![(100, 1e15), (1, 0.1)],
        _ => vec![(n - 1, 0.1), ((n + 1).min(99), 0.1)],
    };
    let space = from_weighted_fn(0, next, |_| false).with_key_bound(101);
    let estimate = Landmarks::build(&space, &Options::new()).unwrap().estimate(10, 90);
    assert!((7.999..=8.0).contains(&estimate), "{estimate}");
}

#[test]
fn floats_that_add_up_exactly_are_measured_exactly() {
    fn estimate<C: Cost>(step: C) -> C {
        let next = move |&n: &u64| [(n.saturating_sub(1), step), ((n + 1).min(99), step)];
        let line = from_weighted_fn(0, next, |_| false).with_key_bound(100);
        Landmarks::build(&line, &Options::new()).unwrap().estimate(10, 90)
    }
    assert_eq!((estimate(1.25_f64), estimate(1.25_f32)), (100.0, 100.0));
    assert!((7.99..8.0).contains(&estimate(0.1_f32)));
}

/// Many orders of the same steps tie, but for their last bits.
fn assert_no_reopening<C: Cost>(across: C, down: C) {
    let next = move |&(x, y): &(u8, u8)| {
        let steps = [(1, 0, across), (-1, 0, across), (0, 1, down), (0, -1, down)];
        let moves =
            steps.map(|(dx, dy, step)| ((x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)), step));
        moves.into_iter().filter(|&((x, y), _)| x < 60 && y < 60 && (x != 30 || y > 50))
    };
    let space = from_weighted_fn((0, 0), next, |_| false).packed();
    let landmarks = Landmarks::build(&space, &Options::new()).unwrap();
    let query = (&space).with_start((20, 5)).with_goal_state((45, 9));
    let plain = AStar::default().solve(&query).unwrap();
    let guided = AStar::default().solve(&query.with_heuristic(landmarks.towards(&space, &(45, 9)))).unwrap();
    assert_eq!(guided.solution.unwrap().cost, plain.solution.unwrap().cost);
    assert_eq!(guided.stats.reopened, 0);
    assert!(guided.stats.expanded < plain.stats.expanded / 2);
}

#[test]
fn rounding_reopens_nothing() {
    assert_no_reopening(0.1_f64, 0.7);
    assert_no_reopening(0.1_f32, 0.7);
}

fn refusal<P: SearchProblem>(problem: P, options: Options<P::Cost>) -> Reason {
    Landmarks::build(&problem, &options).unwrap_err().reason
}

#[test]
fn bad_problems_are_refused() {
    let ring = from_fn(0_u64, |&n| [(n + 1) % 10], |_| false);
    let says = |reason: Reason, phrase| assert!(reason.to_string().contains(phrase), "{reason}");
    says(refusal(&ring, Options::new()), "implement `key_bound`");
    says(refusal((&ring).with_key(u64::to_string).with_key_bound(10), Options::new()), "integer keys");
    says(refusal((&ring).with_key_bound(9), Options::new()), "key 9, but the bound is 9");
    for bound in [1 << 60, u64::MAX] {
        assert_eq!(refusal((&ring).with_key_bound(bound), Options::new()), Reason::MemoryLimit);
    }
    let pairs = from_weighted_fn(0_u8, |_| [(0, (1, 1))], |_| false).with_key_bound(1);
    says(refusal(pairs, Options::new()), "primitive numbers");
    let negative = from_weighted_fn(0_u8, |_| [(0, -1)], |_| false).with_key_bound(1);
    assert_eq!(refusal(negative, Options::new()), Reason::InvalidCost("-1".into()));

    let empty = ring.with_starts([]).with_key_bound(10);
    assert_eq!(Landmarks::build(&empty, &Options::new()).unwrap().estimate(0, 5), 0);
}

#[test]
fn a_build_keeps_to_the_limits_and_reports_progress() {
    let ring = from_fn(0_u64, |&n| [(n + 1) % 5000], |_| false).with_key_bound(5000);
    assert_eq!(refusal(&ring, Options::new().memory_limit(5000 * 64)), Reason::MemoryLimit);
    assert_eq!(refusal(&ring, Options::new().max_states(20_000)), Reason::StateLimit);
    assert_eq!(refusal(&ring, Options::new().time_limit(Duration::ZERO)), Reason::TimeLimit);

    let (token, seen) = (CancelToken::new(), Arc::new(AtomicU64::new(0)));
    let options = Options::new().cancel_token(token.clone()).on_progress({
        let seen = Arc::clone(&seen);
        move |progress| {
            if seen.fetch_max(progress.stats.expanded, Relaxed) > 30_000 {
                token.cancel();
            }
        }
    });
    assert_eq!(refusal(&ring, options), Reason::Cancelled);
    assert!((30_000..35_000).contains(&seen.load(Relaxed)));
}
