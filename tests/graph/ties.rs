//! Float costs that tie, or nearly do.

use statewalk::engine::IdaStar;
use statewalk::graph::{self, Scope};
use statewalk::{Adapt, Cost, Options, SearchProblem, from_weighted_fn};

/// From node 0 to the highest node.
fn network<C: Cost>(edges: &[(usize, usize, C)]) -> impl SearchProblem<State = usize, Cost = C> {
    let goal = edges.iter().map(|edge| edge.1).max().unwrap();
    let moves =
        move |&from: &usize| edges.iter().filter(move |edge| edge.0 == from).map(|edge| (edge.1, edge.2));
    from_weighted_fn(0, moves, move |&node| node == goal)
}

/// The costs of the listed solutions, which must be as many as the analysis counts.
fn listed<P: SearchProblem>(problem: &P) -> Vec<P::Cost> {
    let optimum = statewalk::solve(problem).unwrap().solution.unwrap().cost;
    let paths: Vec<_> = graph::optimal_solutions(problem, &Options::new()).map(Result::unwrap).collect();
    assert!(paths.iter().all(|path| path.optimal && path.lower_bound <= optimum));
    let analysis = graph::analyze(problem).unwrap();
    assert_eq!(analysis.optimal_solutions.to_u128(), Some(paths.len() as u128));
    assert!(analysis.optimal_cost.unwrap() <= optimum);
    assert_eq!(graph::count_optimal_solutions(problem, &Options::new()).unwrap(), analysis.optimal_solutions);
    // The larger grids have too many paths to try them all.
    if paths[0].actions.len() < 20 {
        assert_eq!(
            IdaStar.optimal_solutions(problem, &Options::new()).map(Result::unwrap).count(),
            paths.len()
        );
    }
    paths.iter().map(|path| path.cost).collect()
}

#[test]
fn a_near_tie_is_not_optimal() {
    let edges = [(0, 1, 1_000_000_000.05), (0, 1, 1e9)];
    assert_eq!(listed(&network(&edges)), [1e9]);
    let optimal = graph::build_with(&network(&edges), Scope::Optimal, &Options::new()).unwrap();
    assert_eq!(optimal.graph().edge_count(), 1);
    assert_eq!(listed(&network(&edges.map(|(from, to, cost)| (from, to, (1_u8, cost))))), [(1, 1e9)]);

    let mut drift = vec![(0, 1, 1e9)];
    drift.extend((1..=10).flat_map(|at| [(at, at + 1, 0.55), (at, at + 1, 0.5)]));
    assert_eq!(listed(&network(&drift)), [1e9 + 5.0]);
}

#[test]
fn a_cost_bound_at_the_optimum_lists_it() {
    let edges = [(0, 1, 1.000_000_000_01), (0, 1, 1.0), (1, 2, 1.000_000_000_01), (1, 2, 1.0)];
    let (problem, options) = (network(&edges), Options::new().max_cost(2.0));
    assert_eq!(
        graph::optimal_solutions(&problem, &options).map(|path| path.unwrap().cost).collect::<Vec<_>>(),
        [2.0]
    );
}

#[test]
fn ties_do_not_add_up_along_a_path() {
    // Each of twelve moves may be dearer by 1, wherever the great cost lies.
    for great_at in [0, 12] {
        let pairs =
            (0..=12).filter(|&at| at != great_at).flat_map(|at| [(at, at + 1, 2.0), (at, at + 1, 1.0)]);
        let edges: Vec<_> = pairs.chain([(great_at, great_at + 1, 5e14)]).collect();
        let costs = listed(&network(&edges));
        assert!(costs.len() > 1 && costs.iter().all(|&cost| !(5e14 + 12.0).is_below(cost)));
    }
}

#[test]
fn only_a_free_cycle_makes_the_count_unbounded() {
    for tiny in [1e-9, f64::MIN_POSITIVE] {
        let edges = [(0, 1, 1e9), (1, 2, 0.1), (2, 3, tiny), (3, 2, tiny), (2, 4, 1.0)];
        assert_eq!(listed(&network(&edges)).len(), 1);
        let half_free = [(0, 1, 1e9), (1, 2, tiny), (2, 1, 0.0), (1, 3, 1.0)];
        assert_eq!(listed(&network(&half_free)).len(), 1);
    }
    let free = [(0, 1, 1e9), (1, 2, 0.0), (2, 1, 0.0), (1, 3, 1.0)];
    assert!(graph::analyze(&network(&free)).unwrap().optimal_solutions.is_unbounded());
}

#[test]
fn tenths_tie_exactly_when_whole_numbers_do() {
    fn grid<C: Cost>(seed: u64, side: u64, price: fn(u16) -> C) -> impl SearchProblem<Cost = C> {
        let toll = move |x: u64, y: u64, way: u64| {
            fastrand::Rng::with_seed(seed << 32 | x << 16 | y << 1 | way).u16(..10)
        };
        let moves = move |&(x, y): &(u64, u64)| {
            let steps = [((x + 1, y), toll(x, y, 0)), ((x, y + 1), toll(x, y, 1))].into_iter();
            steps.filter(move |&((x, y), _)| x.max(y) < side).map(move |(to, toll)| (to, price(toll)))
        };
        from_weighted_fn((0, 0), moves, move |&at| at == (side - 1, side - 1)).with_heuristic(|_| C::ZERO)
    }
    let mut with_ties = 0;
    for (seed, side) in (0..60).zip([5, 12, 12, 60].into_iter().cycle()) {
        let expected = listed(&grid(seed, side, |toll| toll)).len();
        assert_eq!(listed(&grid(seed, side, |toll| f32::from(toll) / 10.0)).len(), expected, "seed {seed}");
        assert_eq!(listed(&grid(seed, side, |toll| f64::from(toll) / 10.0)).len(), expected, "seed {seed}");
        // A toll on every move changes no tie, and brings the others within a thousandth.
        assert_eq!(
            listed(&grid(seed, side, |toll| 10.0 + f32::from(toll) / 100.0)).len(),
            expected,
            "seed {seed}"
        );
        with_ties += usize::from(expected > 1);
    }
    assert!(with_ties > 20);
}
