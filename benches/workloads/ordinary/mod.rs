//! Problems written as users write them, with closures and plain types, and solved by `statewalk::solve`.
//!
//! The "ordinary" rows sample the kinds of state, cost and size. So do the "mostly rules" rows, but there the
//! problem's own code takes over half of the time. The "everyday" rows are whole small programs.

mod amphipods;
mod crucible;
mod graphs;
mod grids;
mod puzzles;
mod queries;
mod solvers;
mod words;

use solvers::{Ours, Peer};

use super::{Row, Side};

/// A row whose two sides are one function, given each of the two solvers.
macro_rules! row {
    ($name:literal, $peer:literal, $($set_up:ident)::+ $(, $argument:expr)*) => {
        Row::new(
            $name,
            ("solve", || $($set_up)::+::<Ours>($($argument),*)),
            (concat!("pathfinding::", $peer), || $($set_up)::+::<Peer>($($argument),*)),
        )
    };
}

pub(crate) fn rows() -> Vec<Row> {
    use queries::Keys::{Bounded, Plain};
    let peer_crucible: Side = ("pathfinding::dijkstra", crucible::plain::<Peer>);
    vec![
        row!("ordinary: 12-node graph", "dijkstra", graphs::twelve_nodes),
        row!("ordinary: water jugs", "bfs", puzzles::water_jugs),
        row!("ordinary: knight", "bfs", grids::knight),
        row!("ordinary: 8-puzzle", "astar", puzzles::eight_puzzle),
        row!("ordinary: keys and doors", "bfs", grids::keys_and_doors),
        row!("ordinary: road network", "dijkstra", graphs::road_network),
        row!("mostly rules: word ladder", "bfs", words::ladder),
        row!("mostly rules: Hanoi", "bfs", puzzles::hanoi),
        row!("ordinary: octile grid", "astar", grids::octile),
        row!("ordinary: geometric graph", "dijkstra", graphs::geometric),
        row!("ordinary: travelling salesman", "dijkstra", graphs::salesman),
        row!("ordinary: add or double", "bfs", puzzles::add_or_double),
        row!("everyday: routes within 3", "astar", queries::routes, 3, 20_000, Plain),
        row!("everyday: routes within 3, key and bound", "astar", queries::routes, 3, 20_000, Bounded),
        row!("everyday: routes within 10", "astar", queries::routes, 10, 10_000, Plain),
        row!("everyday: routes within 10, key and bound", "astar", queries::routes, 10, 10_000, Bounded),
        row!("everyday: routes within 60", "astar", queries::routes, 60, 500, Plain),
        row!("everyday: routes within 60, key and bound", "astar", queries::routes, 60, 500, Bounded),
        row!("everyday: spelling", "bfs", words::spelling),
        row!("everyday: crucible", "dijkstra", crucible::plain),
        row!("everyday: amphipods", "dijkstra", amphipods::plain),
        row!("everyday: amphipods, guided", "astar", amphipods::guided),
        Row::new(
            "held search: routes within 3",
            ("Search", || queries::held_routes(3, 20_000)),
            ("pathfinding::astar", || queries::routes::<Peer>(3, 20_000, Plain)),
        ),
        Row::new(
            "held search: routes within 10",
            ("Search", || queries::held_routes(10, 10_000)),
            ("pathfinding::astar", || queries::routes::<Peer>(10, 10_000, Plain)),
        ),
        Row::new(
            "held search: routes within 60",
            ("Search", || queries::held_routes(60, 500)),
            ("pathfinding::astar", || queries::routes::<Peer>(60, 500, Plain)),
        ),
        Row::new(
            "held search: a long route in stretches",
            ("500 a call", || queries::long_route(500)),
            ("one call", || queries::long_route(u64::MAX)),
        ),
        Row::new("derived key: crucible", ("packed", crucible::packed::<141>), peer_crucible),
        Row::new(
            "derived key: crucible, ranges of 1024",
            ("packed", crucible::packed::<1024>),
            peer_crucible,
        ),
        Row::new(
            "derived key: crucible, against a hand-made one",
            ("packed", crucible::packed::<141>),
            ("with_key", crucible::packed_by_hand),
        ),
        Row::new(
            "derived key: amphipods",
            ("packed", amphipods::packed),
            ("no key", amphipods::plain::<Ours>),
        ),
        Row::new(
            "derived key: 128-byte boards",
            ("packed", puzzles::large_boards::<true>),
            ("no key", puzzles::large_boards::<false>),
        ),
    ]
}
