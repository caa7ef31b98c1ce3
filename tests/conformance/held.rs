//! A search that is held: cut into stretches, asked about on the way, stopped and restarted.

use std::cell::Cell;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use statewalk::engine::AStar;
use statewalk::{
    Adapt, CancelToken, Cost, Engine, Options, Outcome, Reason, Search, SearchProblem, SolutionOf, Stats,
    Status,
};

use super::explicit::{Explicit, bellman_ford};

/// Advances to the end, `stretch` expansions at a time, and calls `look` after each.
fn finish<P: SearchProblem>(
    search: &mut Search<P>,
    stretch: u64,
    mut look: impl FnMut(&Search<P>),
) -> Result<Status, Reason> {
    loop {
        let before = search.stats().expanded;
        let status = search.advance(stretch).map_err(|error| error.reason);
        assert!(search.stats().expanded - before <= stretch);
        look(search);
        if status != Ok(Status::Running) {
            return status;
        }
        assert_eq!(search.stats().expanded - before, stretch);
    }
}

/// The cost of `path` by the graph's own edges.
fn walked_cost<C: Cost>(graph: &Explicit<C, u64>, path: &SolutionOf<Explicit<C, u64>>) -> C {
    assert!(graph.starts.contains(&path.states[0].0) && path.states.len() == path.actions.len() + 1);
    path.states.windows(2).zip(&path.actions).fold(C::ZERO, |sum, (pair, &edge)| {
        let (from, to, step) = graph.edges[edge];
        assert_eq!((pair[0].0, pair[1]), (from, (to, pair[0].1 ^ (edge % 2 == 0))));
        sum.checked_add(step).unwrap()
    })
}

/// Every path must be real, every claim true, and the closest state the best of those that have a path.
/// Gives how many paths are proven, and how many are not the cheapest.
fn assert_paths<C: Cost>(search: &Search<Explicit<C, u64>>, bound: Option<C>, seed: u64) -> [usize; 2] {
    let graph = search.problem();
    let (mut proven, mut dearer, mut least) = (0, 0, None);
    for (node, cheapest) in
        bellman_ford(graph.heuristic.len(), &graph.starts, &graph.edges).into_iter().enumerate()
    {
        let Some(path) = search.path_to(&(node, false)).unwrap() else { continue };
        let cheapest = cheapest.unwrap();
        assert_eq!(
            (path.states.last().unwrap().0, walked_cost(graph, &path)),
            (node, path.cost),
            "seed {seed}"
        );
        assert!(!cheapest.is_below(path.lower_bound), "seed {seed}, node {node}");
        assert!(!path.optimal || path.cost.is_close(cheapest), "seed {seed}, node {node}");
        (proven, dearer) = (proven + usize::from(path.optimal), dearer + usize::from(path.cost > cheapest));
        let nearness = (graph.heuristic[node], path.cost);
        if !graph.dead_ends.contains(&node)
            && bound.is_none_or(|bound| path.cost <= bound)
            && least.is_none_or(|least| nearness < least)
        {
            least = Some(nearness);
        }
    }
    let closest = search.closest().unwrap();
    if search.solution().is_some() {
        assert_eq!(closest.as_ref(), search.solution(), "seed {seed}");
    } else {
        let nearness =
            closest.map(|path| (graph.heuristic[path.states.last().unwrap().0], walked_cost(graph, &path)));
        assert_eq!(nearness, least, "seed {seed}");
    }
    [proven, dearer]
}

fn assert_random_graphs<C: Cost>(costs: &[C], options: &Options<C>) -> [usize; 2] {
    let (mut search, mut totals) = (Search::new(Explicit::random(0, costs), options.clone()), [0; 2]);
    for seed in 0..400 {
        let mut graph = Explicit::random(seed, costs);
        if seed % 3 == 0 {
            graph.heuristic.fill(C::ZERO);
        }
        let optimum = graph.optimum();
        search.restart(graph);
        assert_eq!((search.closest(), search.path_to(&(0, true))), (Ok(None), Ok(None)));
        let ended = finish(&mut search, 1 + seed % 5, |search| {
            let counts = assert_paths(search, options.cost_bound(), seed);
            totals = [totals[0] + counts[0], totals[1] + counts[1]];
        });
        match ended {
            Ok(Status::Solved) => {
                let solution = search.solution().unwrap();
                assert!(solution.optimal && solution.cost.is_close(optimum.unwrap()), "seed {seed}");
            }
            Ok(_) => assert_eq!((optimum, search.solution()), (None, None), "seed {seed}"),
            Err(Reason::CostBound) => {
                assert!(optimum.is_none() || optimum > options.cost_bound(), "seed {seed}")
            }
            Err(reason) => assert_eq!(
                (reason, Some(search.stats().expanded) <= options.state_limit()),
                (Reason::StateLimit, true)
            ),
        }
    }
    totals
}

#[test]
fn every_path_and_claim_on_the_way_agrees_with_bellman_ford() {
    let [proven, dearer] = assert_random_graphs(&[0_u32, 1, 2, 9], &Options::new());
    assert!(proven > 1000 && dearer > 100, "{proven} {dearer}");
    assert_random_graphs(&[1_u32, 2, 9], &Options::new().max_cost(8));
    assert_random_graphs(&[1_u32, 2, 9], &Options::new().max_states(7));
    assert_random_graphs(&[0.0, 0.25, 0.5, 3.75], &Options::new());
}

#[test]
fn with_no_goal_in_reach_every_path_is_proven_and_the_closest_is_the_oracles() {
    for seed in 0..300 {
        let mut graph = Explicit::random(seed, &[0_u32, 1, 2, 9]);
        (graph.goals, graph.dead_ends) = (Vec::new(), Vec::new());
        graph.heuristic.iter_mut().zip(seed..).for_each(|(estimate, n)| *estimate = (n * n % 11) as u32);
        let costs = bellman_ford(graph.heuristic.len(), &graph.starts, &graph.edges);
        let best =
            graph.heuristic.iter().zip(&costs).filter_map(|(&estimate, &cost)| Some((estimate, cost?))).min();

        let mut search = Search::new(graph, Options::new());
        assert_eq!(finish(&mut search, 3, |_| ()), Ok(Status::Exhausted));
        assert_eq!(assert_paths(&search, None, seed), [costs.iter().flatten().count(), 0], "seed {seed}");
        let closest = search.closest().unwrap().unwrap();
        let estimate = search.problem().heuristic[closest.states.last().unwrap().0];
        assert_eq!((Some((estimate, closest.cost)), closest.optimal), (best, true), "seed {seed}");
    }
}

#[test]
fn overflows_and_bad_costs_end_as_they_do_in_the_engine() {
    let hopeless = Explicit { heuristic: vec![0, u32::MAX, 0], ..Explicit::new(&[(0, 1, 5)], 2) };
    let mut search = Search::new(hopeless, Options::new());
    assert_eq!(finish(&mut search, 1, |_| ()), Ok(Status::Exhausted));
    assert_eq!(search.path_to(&(1, true)).unwrap().unwrap().cost, 5);

    search.restart(Explicit::new(&[(0, 1, u32::MAX), (1, 2, 1)], 2));
    assert_eq!(finish(&mut search, 1, |_| ()), Err(Reason::Overflow));
    assert_eq!(search.path_to(&(2, true)), Ok(None));

    let mut search = Search::new(Explicit::new(&[(0, 1, -1.0)], 1), Options::new());
    assert_eq!(finish(&mut search, 1, |_| ()), Err(Reason::InvalidCost("-1".into())));
}

#[test]
fn a_path_is_not_proven_past_a_sum_that_overflowed_and_may_be_cheaper() {
    let edges = [(0, 1, (0_u8, 200_u8)), (1, 2, (0, 200)), (0, 2, (1, 0))];
    let mut search = Search::new(Explicit::new(&edges, 3), Options::new());
    let ended =
        finish(&mut search, 1, |search| assert!(!search.path_to(&(2, true)).unwrap().unwrap().optimal));
    assert_eq!(ended, Err(Reason::Overflow));
}

pub(super) type Square = (i32, i32);

fn apart(a: Square, b: Square) -> u32 {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
}

/// The moves on a board of `side` by `side`, with tolls. The column in the middle has a gap in every ninth row.
fn steps(side: i32, (x, y): Square) -> impl Iterator<Item = (Square, u32)> {
    let around = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)].into_iter();
    let open =
        around.filter(move |&(x, y)| x.min(y) >= 0 && x.max(y) < side && (x != side / 2 || y % 9 == 0));
    open.map(|(x, y)| ((x, y), 1 + ((x * 7 + y * y) % 5 / 3) as u32))
}

pub(super) fn route(
    side: i32,
    to: Square,
) -> impl SearchProblem<State = Square, Key = Square, Action = (), Cost = u32> + Send + 'static {
    statewalk::from_weighted_fn((0, 0), move |&at| steps(side, at), move |&at| at == to)
        .with_heuristic(move |&at| apart(at, to))
}

/// Long searches, in which tables and queues change their ways, between short ones.
fn assert_as_the_engine<P>(problem: impl Fn(i32, Square) -> P)
where
    P: SearchProblem<State = Square, Action = (), Cost = u32>,
{
    let counts = |stats: Stats| (stats.expanded, stats.generated, stats.stored, stats.reopened);
    let mut search = Search::new(problem(1, (0, 0)), Options::new());
    for (side, to) in
        [(9, (8, 8)), (330, (329, 329)), (330, (2, 1)), (60, (70, 3)), (330, (329, 329)), (5, (4, 4))]
    {
        let expected: Outcome<P> = AStar.solve(&problem(side, to));
        let expected = expected.unwrap();
        search.restart(problem(side, to));
        finish(&mut search, 1777, |search| {
            let closest = search.closest().unwrap().unwrap();
            assert_eq!(search.path_to(closest.states.last().unwrap()).unwrap().unwrap().cost, closest.cost);
        })
        .unwrap();
        assert_eq!(search.solution(), expected.solution.as_ref());
        assert_eq!(counts(search.stats()), counts(expected.stats));
    }
}

#[test]
fn stretches_and_restarts_change_nothing_that_the_engine_finds() {
    assert_as_the_engine(route);
}

#[test]
fn integer_keys_are_forgotten_at_a_restart_in_an_array_as_in_a_table() {
    let problem = |side, to, shift: u32| {
        route(side, to).with_key(move |&(x, y)| ((y * 512 + x) as u64) << shift).with_key_bound(512 * 512)
    };
    let mut search = Search::new(problem(1, (0, 0), 0), Options::new());
    for (round, side) in [200, 3, 1, 40, 2, 12, 200, 4, 2, 200, 3, 30].into_iter().enumerate() {
        let costs: HashMap<_, _> =
            pathfinding::prelude::dijkstra_all(&(0, 0), |&at| steps(side, at)).into_iter().collect();
        search.restart(problem(side, (-5, side), if round < 8 { 30 } else { 0 }));
        assert_eq!(finish(&mut search, 1000, |_| ()), Ok(Status::Exhausted));
        assert_eq!(search.stats().stored, costs.len() as u64 + 1);
        for square in (0..200).step_by(13).flat_map(|n| [(n, 1), (n, n + 1)]) {
            let path = search.path_to(&square).unwrap();
            assert_eq!(path.map(|path| path.cost), costs.get(&square).map(|way| way.1), "{square:?}");
        }
    }
}

#[test]
fn the_closest_state_outlives_every_limit_and_a_restart_starts_afresh() {
    let token = CancelToken::new();
    let observer = token.clone();
    let cancels = Options::new().cancel_token(token).on_progress(move |progress| {
        if progress.stats.expanded > 50 {
            observer.cancel();
        }
    });
    let mut limits = vec![
        (Options::new().max_states(50), Reason::StateLimit),
        (Options::new().time_limit(Duration::from_millis(250)), Reason::TimeLimit),
        (cancels, Reason::Cancelled),
    ];
    limits
        .extend((8..40).map(|kilobytes| (Options::new().memory_limit(kilobytes << 10), Reason::MemoryLimit)));
    for (options, reason) in limits {
        let goal = (5000, 5000);
        let mut search = Search::new(route(10_001, goal), options);
        assert_eq!(finish(&mut search, 20, |_| ()), Err(reason.clone()));
        assert_eq!(search.advance(20).unwrap_err().reason, reason);
        let closest = search.closest().unwrap().unwrap();
        let tolls = closest
            .states
            .windows(2)
            .map(|pair| steps(10_001, pair[0]).find(|step| step.0 == pair[1]).unwrap().1);
        assert_eq!(tolls.sum::<u32>(), closest.cost);
        assert!(closest.states.len() > 2 && !closest.optimal, "{reason}");
        assert!(search.path_to(&(1, 0)) != Ok(None), "{reason}");
        if reason == Reason::StateLimit {
            assert_eq!(search.path_to(&goal), Ok(None));
        }

        search.restart(route(3, (0, 2)));
        let expected = if reason == Reason::Cancelled { Err(reason) } else { Ok(Status::Solved) };
        assert_eq!(finish(&mut search, 20, |_| ()), expected);
    }
}

#[test]
fn the_clock_stands_still_between_calls() {
    let limit = Duration::from_millis(300);
    let mut search = Search::new(route(9, (8, 8)), Options::new().time_limit(limit));
    assert_eq!(search.advance(1), Ok(Status::Running));
    let spent = search.stats().time;
    std::thread::sleep(limit);
    assert_eq!(search.stats().time, spent);
    let search = std::thread::spawn(move || (search.advance(1000), search.stats().time));
    let (status, time) = search.join().unwrap();
    assert!(status == Ok(Status::Solved) && time > spent);
}

#[test]
fn a_panic_is_never_followed_by_a_proof() {
    let is_armed = Cell::new(true);
    let problem =
        route(9, (8, 8)).with_dead_ends(|&at| at == (0, 1) && is_armed.get() && panic!("in the problem"));
    let mut search = Search::new(&problem, Options::new());
    assert!(catch_unwind(AssertUnwindSafe(|| search.advance(100))).is_err());
    is_armed.set(false);
    assert!(matches!(search.advance(100).unwrap_err().reason, Reason::Unfit(_)));
    search.restart(&problem);
    assert_eq!(search.advance(100), Ok(Status::Solved));
}

#[test]
fn a_state_that_cannot_be_packed_is_an_error_in_a_search_and_unreached_in_a_question() {
    #[derive(Clone, Debug, PartialEq, Eq, Hash, statewalk::Pack)]
    struct Wide(#[pack(0..10)] u128);

    let count_to = |goal| statewalk::from_fn(Wide(0), |at| [Wide(at.0 + 1)], move |at| at.0 == goal).packed();
    let mut search = Search::new(count_to(20), Options::new());
    assert!(matches!(finish(&mut search, 4, |_| ()), Err(Reason::OutOfRange(_))));
    assert_eq!(search.path_to(&Wide(9)).unwrap().unwrap().cost, 9);
    search.restart(count_to(5));
    assert_eq!(finish(&mut search, 4, |_| ()), Ok(Status::Solved));
    assert_eq!(search.path_to(&Wide(77)), Ok(None));
}
