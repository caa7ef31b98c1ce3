use statewalk::census::{CensusEngine, Disk, Frontier, Plan};
use statewalk::engine::{Bfs, ParallelBfs};
use statewalk::{Abilities, Adapt, Options, Reason};

use crate::spaces::Space;

#[test]
fn every_engine_counts_random_graphs_past_goals_and_dead_ends() {
    let mut deepest_seen = 0;
    for seed in 0..80 {
        let mut space = Space::random(seed);
        space.dead_ends = space.starts.clone();
        let (layers, counts) = (space.layers(), space.counts());
        deepest_seen = deepest_seen.max(layers.len());
        for (name, engine) in space.census_engines() {
            let mut reported = Vec::new();
            let plan = Plan::new().deepest(100).on_layer(|depth, states| reported.push((depth, states)));
            let mut census =
                engine.census_with(&space, plan, &Options::new().threads(seed as usize % 3 + 1)).unwrap();
            census.deepest.sort_unstable();
            assert_eq!((&census.layers, census.exhausted), (&counts, true), "{name}, seed {seed}");
            assert_eq!(Some(&census.deepest), layers.last(), "{name}, seed {seed}");
            assert_eq!(
                reported,
                counts.iter().copied().enumerate().collect::<Vec<_>>(),
                "{name}, seed {seed}"
            );
            assert_eq!(
                [census.stats.expanded, census.stats.stored],
                [census.states(); 2],
                "{name}, seed {seed}"
            );
        }
    }
    assert!(deepest_seen > 7, "the graphs are too shallow to test much");
}

#[test]
fn every_engine_counts_spaces_that_need_many_runs_and_threads() {
    for space in [Space::switches(16), Space::tangle(17)] {
        let counts = space.counts();
        for (name, engine) in space.census_engines() {
            let census = engine.census_with(&space, Plan::new(), &Options::new().threads(3)).unwrap();
            assert_eq!(census.layers, counts, "{name}");
        }
    }
}

#[test]
fn disk_needs_far_less_memory_than_one_layer() {
    const LIMIT: usize = 360 << 10;
    let (space, options) = (Space::tangle(19), Options::new().memory_limit(LIMIT));
    let census = Disk::new().census_with(&space, Plan::new(), &options).unwrap();
    assert_eq!(census.layers, space.counts());
    assert!(census.layers.iter().any(|&states| states as usize * 8 > LIMIT));
    assert!(census.stats.peak_memory <= LIMIT);
}

#[test]
fn frontier_forgets_old_layers() {
    let strip =
        |key: u64| [key.checked_sub(100), Some(key + 100), Some(key ^ 1)].into_iter().flatten().collect();
    let memory = |depth| {
        let census =
            Frontier::new().census_with(&Space::new(strip), Plan::new().max_depth(depth), &Options::new());
        census.unwrap().stats.peak_memory
    };
    // Only the count of each layer stays.
    assert!(memory(5000) - memory(10) <= 5000 * 16);
}

#[test]
fn a_depth_limit_ends_an_endless_space_and_says_so() {
    let mut tree = Space::new(|n| vec![n * 2 + 1, n * 2 + 2, n.saturating_sub(1) / 2]);
    tree.is_reversible = true;
    for (name, engine) in tree.census_engines() {
        for depth in [0, 5] {
            let plan = Plan::new().max_depth(depth).deepest(3);
            let census = engine.census_with(&tree, plan, &Options::new()).unwrap();
            assert_eq!(census.layers, [1, 2, 4, 8, 16, 32][..=depth], "{name}");
            assert!(!census.exhausted, "{name}");
            assert_eq!(census.deepest.len(), 3.min(1 << depth), "{name}");
            assert!(census.deepest.iter().all(|n| (n + 1).ilog2() as usize == depth), "{name}");
        }
    }
}

#[test]
fn no_start_gives_no_layer_and_one_state_may_have_very_many_moves() {
    let mut empty = Space::switches(3);
    empty.starts.clear();
    let mut star = Space::new(|n| if n == 0 { (1..=100_000).collect() } else { vec![0] });
    star.is_reversible = true;
    for (name, engine) in star.census_engines() {
        assert_eq!(engine.census(&empty).unwrap().layers, [0; 0], "{name}");
        assert_eq!(engine.census(&star).unwrap().layers, [1, 100_000], "{name}");
    }
}

#[test]
fn the_in_memory_engines_take_any_key() {
    let grow = |word: &String| ["a", "b"].map(|letter| word.clone() + letter);
    let words = statewalk::from_fn(String::new(), grow, |_| false);
    let expected: Vec<u64> = (0..=14).map(|depth| 1 << depth).collect();
    for engine in [&Bfs::default() as &dyn CensusEngine<_>, &ParallelBfs::default()] {
        let census = engine.census_with(&words, Plan::new().max_depth(14), &Options::new().threads(2));
        assert_eq!(census.unwrap().layers, expected);
    }
}

#[test]
fn a_decode_that_gives_another_state_is_an_error() {
    let problem = statewalk::from_fn(0_u64, |&n| [(n + 1) % 9], |_| false).with_decode(|key| key % 4);
    assert!(matches!(Disk::new().census(&problem).unwrap_err().reason, Reason::BrokenPromise(_)));
}

#[test]
fn abilities_say_what_each_census_engine_lacks() {
    let lack =
        |abilities: Abilities<Space>, name| abilities.census_engine(name).err().map(|why| why.to_string());
    assert_eq!(lack(Abilities::new(), "bfs"), None);
    assert!(lack(Abilities::new(), "disk").unwrap().contains("`Decode`"));
    assert!(lack(Abilities::new().cluster(), "frontier").unwrap().contains("`Reversible`"));
    assert!(lack(Abilities::new(), "astar").unwrap().contains("frontier, disk, timely"));
    assert_eq!(lack(Abilities::new().reversible(), "frontier"), None);
}

#[cfg(feature = "timely")]
#[test]
fn reversible_moves_are_used_in_whichever_order_abilities_are_declared() {
    // Only an engine that forgets old layers goes round this one-way ring again.
    let ring = Space::new(|n| vec![(n + 1) % 5]);
    let layers = |abilities: &Abilities<Space>, name| {
        let engine = abilities.census_engine(name).unwrap();
        engine.census_with(&ring, Plan::new().max_depth(9), &Options::new()).unwrap().layers.len()
    };
    for name in ["disk", "timely"] {
        assert_eq!(layers(&Abilities::new().cluster(), name), 5);
        assert_eq!(layers(&Abilities::new().cluster().reversible(), name), 10);
        assert_eq!(layers(&Abilities::new().reversible().cluster().decode(), name), 10);
    }
}
