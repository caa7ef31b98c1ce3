//! What an engine outside the crate is built from.

#[path = "../../examples/custom_engine.rs"]
#[expect(dead_code, reason = "the example's `main`")]
mod example;

use std::collections::HashMap;
use std::time::Duration;

use example::CustomAStar;
use statewalk::engine::{Queue, Table};
use statewalk::{Engine, Options, Reason, Run, Solution};

use crate::engines::replay;
use crate::explicit::Explicit;

#[test]
fn the_examples_astar_matches_bellman_ford() {
    let mut reopened = 0;
    for seed in 0..500 {
        let graph = Explicit::random(seed, &[0_u32, 1, 2, 9]);
        let report = CustomAStar.solve(&graph).unwrap();
        reopened += report.stats.reopened;
        assert_eq!(report.solution.as_ref().map(|path| path.cost), graph.optimum(), "seed {seed}");
        let Some(solution) = report.solution else { continue };
        assert!(solution.optimal, "seed {seed}");
        replay(&graph, &solution, &format!("seed {seed}"));
        if let Some(too_low) = solution.cost.checked_sub(1) {
            let error = CustomAStar.solve_with(&graph, &Options::new().max_cost(too_low)).unwrap_err();
            assert_eq!((error.reason, error.lower_bound), (Reason::CostBound, solution.cost), "seed {seed}");
        }
    }
    assert!(reopened > 0, "the heuristics are too even to test reopening");
}

#[test]
fn a_path_may_be_claimed_over_a_dearer_parallel_move() {
    let graph = Explicit::new(&[(0, 1, 5_u32), (0, 1, 2), (1, 2, 1)], 2);
    let walk = |cost| Solution::from_keys(&graph, &[0, 1, 2], cost).map(|path| (path.cost, path.actions));
    for legal in [3, 6] {
        assert_eq!(walk(legal), Ok((3, vec![1, 2])));
    }
    for impossible in [2, 7] {
        assert!(matches!(walk(impossible), Err(Reason::BrokenPromise(_))), "{impossible}");
    }
}

#[test]
fn the_memory_limit_stops_a_table_which_can_still_be_read() {
    // The limits fall on each of the allocations in turn.
    for limit in (0..60_000).step_by(500) {
        let options = Options::<u32>::new().memory_limit(limit);
        let run = Run::new(&options);
        let mut table = Table::new(&run);
        let added = (0_u32..).take_while(|n| table.add(&n.to_string(), *n) == Ok((*n, true))).count() as u32;
        assert!(added as usize * size_of::<(String, u32)>() <= limit && run.stats().peak_memory <= limit);
        assert!(added > 0 || limit < 10_000, "{added} entries in {limit} bytes");

        assert_eq!(table.add(&"more".into(), 0), Err(Reason::MemoryLimit));
        assert_eq!((table.len(), table.find(&added.to_string())), (added as usize, None));
        for n in (0..added).step_by(7) {
            assert_eq!((table.find(&n.to_string()), table.key(n), table[n]), (Some(n), &n.to_string(), n));
        }
        drop(table);
        assert_eq!(run.memory_left(), Some(limit));
    }
}

#[test]
fn a_table_that_outgrows_the_cache_numbers_its_keys_in_order_of_arrival() {
    let options = Options::<u32>::new();
    let (mut table, mut oracle) = (Table::new(&Run::new(&options)), HashMap::new());
    let mut random = fastrand::Rng::with_seed(1);
    while oracle.len() < 300_000 {
        let keys: Vec<u64> = (0..random.usize(..100)).map(|_| random.u64(..500_000) << 40).collect();
        table.prefetch(&keys);
        for key in keys {
            let (known, next) = (oracle.get(&key).copied(), oracle.len() as u32);
            assert_eq!(table.find(&key), known);
            assert_eq!(table.add(&key, ()), Ok((*oracle.entry(key).or_insert(next), known.is_none())));
        }
    }
}

#[test]
fn the_memory_limit_stops_a_queue_which_never_passes_for_empty() {
    for limit in [0, 1000, 1 << 20] {
        let options = Options::<u32>::new().memory_limit(limit);
        let run = Run::new(&options);
        let mut queue = Queue::new(&run);
        let pushed = (0_u32..).take_while(|&n| queue.push(n % 100, u64::from(n)).is_ok()).count();
        assert!(pushed * size_of::<u64>() <= limit && (pushed > 0 || limit < 10_000), "{pushed} items");
        assert!(run.stats().peak_memory <= limit);
        assert_eq!((queue.push(0, 0), queue.pop()), (Err(Reason::MemoryLimit), Err(Reason::MemoryLimit)));
        drop(queue);
        assert_eq!(run.memory_left(), Some(limit));
    }
}

#[test]
fn a_queue_orders_every_number_and_refuses_nan() {
    let options = Options::<u32>::new();
    let mut queue = Queue::new(&Run::new(&options));
    let sorted = [f64::NEG_INFINITY, -2.5, -1e-300, -0.0, 1e-300, 7.0, f64::MAX, f64::INFINITY];
    for place in [5, 0, 7, 3, 1, 6, 2, 4] {
        queue.push(sorted[place], place).unwrap();
        assert_eq!(queue.push(f64::NAN, 9), Err(Reason::InvalidCost("NaN".into())));
    }
    assert!(std::iter::from_fn(|| queue.pop().unwrap()).eq(sorted.into_iter().zip(0..)));
}

#[test]
fn an_engine_can_read_its_limits() {
    let (free, hour) = (Options::<u32>::new(), Duration::from_secs(3600));
    let run = Run::new(&free);
    assert_eq!((free.cost_bound(), run.memory_left(), run.time_left()), (None, None, None));

    let limited = Options::new().max_cost(7_u32).memory_limit(100).time_limit(hour);
    let mut run = Run::new(&limited);
    run.reserve(30).unwrap();
    assert_eq!((limited.cost_bound(), run.memory_left()), (Some(7), Some(70)));
    assert!(run.time_left().is_some_and(|left| !left.is_zero() && left <= hour));
    assert_eq!(Run::new(&free.time_limit(Duration::ZERO)).time_left(), Some(Duration::ZERO));
}
