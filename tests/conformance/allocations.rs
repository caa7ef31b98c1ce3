//! A restarted search allocates nothing but its path.

use statewalk::{Adapt, Options, Search, SearchProblem, Status};

use super::held::{Square, route};

fn assert_only_paths<P: SearchProblem>(problem: impl Fn(Square) -> P) {
    let goals = [(24, 9), (1, 0), (0, 2), (12, 15), (3, 3), (0, 0), (22, 20)];
    let mut search = Search::new(problem((0, 0)), Options::new());
    let mut ask_all = || {
        for goal in goals {
            search.restart(problem(goal));
            while search.advance(100).unwrap() == Status::Running {}
            assert!(search.solution().is_some());
        }
    };
    // The tables find their sizes.
    (0..2).for_each(|_| ask_all());
    assert_eq!(allocation_counter::measure(ask_all).count_total, goals.len() as u64);
}

#[test]
fn a_query_allocates_once_in_every_kind_of_table() {
    assert_only_paths(|goal| route(64, goal));
    for shift in [0, 30] {
        assert_only_paths(|goal| {
            route(64, goal).with_key(move |&(x, y)| ((y * 64 + x) as u64) << shift).with_key_bound(64 * 64)
        });
    }
}
