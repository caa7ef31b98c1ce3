//! What breadth-first search makes of the promise that every move costs the same.

use statewalk::engine::{Bfs, ParallelBfs};
use statewalk::{Cost, Engine, Options, Outcome, Reason};

use crate::engines::replay;
use crate::explicit::Explicit;

fn breadth_first<C: Cost>(graph: &Explicit<C, u64>) -> [Outcome<Explicit<C, u64>>; 2] {
    [Bfs.solve(graph), ParallelBfs.solve_with(graph, &Options::new().threads(3))]
}

#[test]
fn a_true_promise_keeps_the_optimum() {
    for seed in 0..300 {
        let graph = Explicit { uniform_cost: Some(3), ..Explicit::random(seed, &[3_u32]) };
        for outcome in breadth_first(&graph) {
            let solution = outcome.unwrap().solution;
            assert_eq!(solution.as_ref().map(|path| path.cost), graph.optimum(), "seed {seed}");
            if let Some(solution) = solution {
                assert!(solution.optimal, "seed {seed}");
                replay(&graph, &solution, &format!("seed {seed}"));
            }
        }
    }
}

#[test]
fn the_search_stops_at_the_first_goal_that_it_sees() {
    // Each of the 2,000 states next to the start leads to the goal.
    let edges: Vec<_> = (1..=2000).flat_map(|node| [(0, node, 1_u32), (node, 2001, 1)]).collect();
    let expansions = |uniform_cost| {
        breadth_first(&Explicit { uniform_cost, ..Explicit::new(&edges, 2001) }).map(|outcome| {
            let report = outcome.unwrap();
            assert_eq!(report.solution.unwrap().cost, 2);
            report.stats.expanded
        })
    };
    assert_eq!(expansions(None), [2001; 2]);
    let promised = expansions(Some(1));
    // Successors are looked at in batches, so the goal is not seen at once.
    assert!(promised.iter().all(|&expanded| expanded < 1000), "{promised:?}");
}

#[test]
fn a_false_promise_that_the_search_meets_is_broken() {
    for [first, second] in [[2_u32, 0], [2, 1], [2, 3], [1, 1]] {
        let graph = Explicit { uniform_cost: Some(2), ..Explicit::new(&[(0, 1, first), (1, 2, second)], 2) };
        for outcome in breadth_first(&graph) {
            let reason = outcome.unwrap_err().reason;
            assert!(
                matches!(&reason, Reason::BrokenPromise(how) if how.contains("`uniform_cost` is 2")),
                "{reason}"
            );
        }
    }
}

#[test]
fn a_promise_of_no_usable_cost_is_ignored() {
    for promise in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        for seed in 0..50 {
            let graph = Explicit { uniform_cost: Some(promise), ..Explicit::random(seed, &[0.0, 1.5, 1.5]) };
            for outcome in breadth_first(&graph) {
                let cost = outcome.unwrap().solution.map(|path| path.cost);
                assert_eq!(cost, graph.optimum(), "{promise}, seed {seed}");
            }
        }
    }
}
