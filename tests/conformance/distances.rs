//! Costs from the start to every state.

use std::fmt::Debug;
use std::hash::Hash;

use statewalk::{Options, Reason};

use crate::explicit::{Explicit, bellman_ford};

#[test]
fn every_cost_and_path_matches_bellman_ford() {
    let options = Options::new();
    for seed in 0..300 {
        let graph = Explicit::random(seed, &[0_u32, 1, 4]);
        let expected = bellman_ford(graph.heuristic.len(), &graph.starts, &graph.edges);
        let reached: Vec<_> = statewalk::distances(&graph, &options).map(Result::unwrap).collect();
        assert!(
            reached.is_sorted_by_key(|&(_, cost)| cost) && reached.len() == expected.iter().flatten().count()
        );
        assert!(reached.iter().all(|&((node, _), cost)| expected[node] == Some(cost)), "seed {seed}");

        let map = statewalk::distances(&graph, &options).into_map().unwrap();
        for (node, &cost) in expected.iter().enumerate() {
            assert_eq!(map.cost_to(&(node, false)), cost);
            let path = map.path_to(&(node, false)).unwrap();
            let walked = path.map(|path| {
                (path.states.last().unwrap().0, path.actions.iter().map(|&edge| graph.edges[edge].2).sum())
            });
            assert_eq!(walked, cost.map(|cost| (node, cost)), "seed {seed}");
        }
    }
}

#[test]
fn paths_on_the_way_are_proven_for_what_was_given_out_and_claim_no_more_for_the_rest() {
    let (options, mut dearer) = (Options::new(), 0);
    for seed in 0..150 {
        let graph = Explicit::random(seed, &[0_u32, 1, 4]);
        let expected = bellman_ford(graph.heuristic.len(), &graph.starts, &graph.edges);
        let (mut lazy, mut given) = (statewalk::distances(&graph, &options), Vec::new());
        while let Some(reached) = lazy.next() {
            given.push(reached.unwrap().0.0);
            for (node, &cost) in expected.iter().enumerate() {
                let path = lazy.path_to(&(node, false)).unwrap();
                assert!(
                    !given.contains(&node) || path.as_ref().is_some_and(|path| path.optimal),
                    "seed {seed}"
                );
                let Some(path) = path else { continue };
                let walked: u32 = path.actions.iter().map(|&edge| graph.edges[edge].2).sum();
                assert_eq!((path.states.last().unwrap().0, walked), (node, path.cost), "seed {seed}");
                assert!(
                    Some(path.lower_bound) <= cost && (!path.optimal || Some(walked) == cost),
                    "seed {seed}"
                );
                dearer += usize::from(Some(walked) > cost);
            }
        }
    }
    assert!(dearer > 20, "{dearer}");
}

#[test]
fn a_map_lists_each_key_once_whatever_its_table() {
    fn assert_listed<K: Hash + Ord + Clone + Debug>(graph: Explicit<u32, K>) {
        let costs = bellman_ford(graph.heuristic.len(), &graph.starts, &graph.edges).into_iter().enumerate();
        let mut expected: Vec<_> =
            costs.filter_map(|(node, cost)| Some(((graph.key)(node), cost?))).collect();
        let map = statewalk::distances(&graph, &Options::new()).into_map().unwrap();
        let mut listed: Vec<_> = map.iter().map(|(key, cost)| (key.clone(), cost)).collect();
        listed.sort();
        expected.sort();
        assert_eq!((map.len(), listed), (expected.len(), expected));
    }
    for seed in 0..40 {
        let graph = || Explicit::random_of_size(seed, 300, &[0_u32, 1, 4]);
        assert_listed(graph());
        assert_listed(graph().with_key(|node| (node as u64) << (node % 2 * 40)));
        assert_listed(graph().with_key(|node| node.to_string()));
    }
}

#[test]
fn it_is_lazy_and_bounded_on_an_endless_space() {
    let line = statewalk::from_fn(0_i64, |&n| [n - 1, n + 1], |_| false);
    assert_eq!(statewalk::distances(&line, &Options::new()).nth(6).unwrap().unwrap().1, 3);
    assert_eq!(
        statewalk::distances(&line, &Options::new().max_cost(5)).into_map().unwrap().stats().stored,
        11
    );

    let limited = Options::new().max_states(9);
    assert_eq!(statewalk::distances(&line, &limited).last().unwrap().unwrap_err().reason, Reason::StateLimit);
    let mut stopped = statewalk::distances(&line, &limited);
    stopped.by_ref().for_each(drop);
    assert!(stopped.into_map().is_err());
}

#[test]
fn an_overflow_is_not_taken_for_the_end_of_the_space() {
    let graph = Explicit::new(&[(0, 1, u32::MAX), (1, 2, 1)], 2);
    assert_eq!(
        statewalk::distances(&graph, &Options::new()).into_map().unwrap_err().reason,
        Reason::Overflow
    );
}
