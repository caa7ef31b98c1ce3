use std::collections::HashSet;

use statewalk::SearchProblem;

use super::{Direction, Route, Square};
use crate::viewport::Viewport;

/// The map near `here`, which is `*`. The start is `A` and the goal `B`.
pub(super) fn draw(route: &Route, here: Square) -> String {
    let view = Viewport::around(place(here), route.map().height(), route.map().width());
    view.draw(|y, x| if (y, x) == place(here) { '*' } else { mark(route, y, x, false) })
}

/// The part of the map that a path crosses.
pub(super) fn draw_path(route: &Route, path: &[Square]) -> String {
    let on_path: HashSet<_> = path.iter().copied().map(place).collect();
    let view = Viewport::covering(on_path.iter().copied(), route.map().height(), route.map().width());
    view.draw(|y, x| mark(route, y, x, on_path.contains(&(y, x))))
}

/// Such as `from (0,0) to (4,1): 3 E, 1 SE`.
pub(super) fn directions(route: &Route, steps: &[Direction]) -> String {
    let runs: Vec<_> =
        steps.chunk_by(|a, b| a == b).map(|run| format!(" {} {}", run.len(), run[0])).collect();
    format!("from {} to {}:{}", route.start(), route.goal(), runs.join(","))
}

fn place(square: Square) -> (usize, usize) {
    (square.y.into(), square.x.into())
}

fn mark(route: &Route, y: usize, x: usize, on_path: bool) -> char {
    match (Square { x: x as u16, y: y as u16 }) {
        square if square == route.start() => 'A',
        square if square == route.goal() => 'B',
        _ if on_path => '*',
        square => route.map().terrain(square).unwrap_or(' '),
    }
}
