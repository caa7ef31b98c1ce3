use std::f64::consts::SQRT_2;

use statewalk::cli::Source;
use statewalk::engine::AStar;
use statewalk::{Engine, SearchProblem};
use statewalk_problems::grid::{Route, Square, read};

use super::generic::moves;
use super::{Row, published, work};

const SCENARIOS: &str = "movingai/16room_000.map.scen";

// The peer needs costs that are `Ord`. Fixed point suits it best: it compares quickly and ties exactly.
const STRAIGHT: u32 = 1 << 20;
const DIAGONAL: u32 = (SQRT_2 * STRAIGHT as f64) as u32;

pub(crate) fn rows() -> Vec<Row> {
    let row = Row::new(
        "512 x 512 map, all scenarios",
        ("astar", || work(routes(), |routes| count_right(routes, ours))),
        ("pathfinding::astar", || work(routes(), |routes| count_right(routes, peer))),
    );
    vec![row.needing(SCENARIOS)]
}

fn routes() -> Vec<Route> {
    read(&Source::open(published(SCENARIOS)).unwrap(), None).unwrap()
}

fn count_right(routes: &[Route], solve: fn(&Route) -> f64) -> u64 {
    routes.iter().filter(|route| (solve(route) - route.stated_length().unwrap()).abs() < 0.006).count() as u64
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
