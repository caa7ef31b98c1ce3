use std::f64::consts::SQRT_2;

use statewalk::cli::{Flags, Plugin, Source};
use statewalk::engine::AStar;
use statewalk::{Engine, Options, SearchProblem};
use statewalk_problems::grid::{GridPlugin, Route, Square, read};

use super::generic::moves;
use super::{Row, Side, published, work};

const LARGE: &str = "movingai/16room_000.map.scen";
const SMALL: [&str; 2] = ["movingai/arena.map.scen", "movingai/den312d.map.scen"];

// The peer needs costs that are `Ord`. Fixed point suits it best: it compares quickly and ties exactly.
const STRAIGHT: u32 = 1 << 20;
const DIAGONAL: u32 = (SQRT_2 * STRAIGHT as f64) as u32;

pub(crate) fn rows() -> Vec<Row> {
    let peer_on_large: Side =
        ("pathfinding::astar", || work(routes(LARGE), |routes| count_right(routes, peer)));
    let rows = [
        Row::new(
            "512 x 512 map, all scenarios",
            ("astar", || work(routes(LARGE), |routes| count_right(routes, ours))),
            peer_on_large,
        ),
        Row::new(
            "512 x 512 map, all scenarios, building landmarks",
            ("astar", || work(LARGE, |file| as_the_command_does(file))),
            peer_on_large,
        ),
    ];
    let small = Row::new(
        "two small maps, all scenarios, building landmarks if they pay",
        ("astar", || work(SMALL, |files| files.iter().map(|file| as_the_command_does(file)).sum::<u64>())),
        ("pathfinding::astar", || {
            work(SMALL, |files| files.iter().map(|file| count_right(&routes(file), peer)).sum::<u64>())
        }),
    );
    rows.map(|row| row.needing(LARGE)).into_iter().chain([small.needing(SMALL[0])]).collect()
}

fn routes(file: &str) -> Vec<Route> {
    read(&Source::open(published(file)).unwrap(), None).unwrap()
}

fn is_right(route: &Route, length: f64) -> bool {
    (length - route.stated_length().unwrap()).abs() < 0.006
}

fn count_right(routes: &[Route], solve: fn(&Route) -> f64) -> u64 {
    routes.iter().filter(|route| is_right(route, solve(route))).count() as u64
}

/// Reading is measured too, as routes keep their landmarks and each run must build its own.
fn as_the_command_does(file: &str) -> u64 {
    let routes = GridPlugin.read(&Source::open(published(file)).unwrap(), &Flags::new()).unwrap();
    let solve = |mut route: Route| {
        GridPlugin.prepare(&mut route, &Options::new()).unwrap();
        u64::from(is_right(&route, ours(&route)))
    };
    routes.into_iter().map(solve).sum()
}

fn ours(route: &Route) -> f64 {
    AStar::default().solve(route).unwrap().solution.unwrap().cost
}

fn peer(route: &Route) -> f64 {
    let goal = route.goal();
    let successors = |&square: &Square| {
        moves::<_, 8>(route, square).map(|(next, step)| (next, if step > 1.0 { DIAGONAL } else { STRAIGHT }))
    };
    let heuristic = |square: &Square| {
        let (across, down) = (u32::from(square.x.abs_diff(goal.x)), u32::from(square.y.abs_diff(goal.y)));
        STRAIGHT * across.abs_diff(down) + DIAGONAL * across.min(down)
    };
    let (_, cost) =
        pathfinding::prelude::astar(&route.start(), successors, heuristic, |&square| square == goal).unwrap();
    f64::from(cost) / f64::from(STRAIGHT)
}
