//! Sliding tiles for `pathfinding::bfs`, as lean as it allows: a bare `u64` and no allocation a state.

use std::cell::Cell;

pub(crate) const NAME: &str = "pathfinding";

/// Expands `states` states, or all if there are fewer, and says how many.
pub(crate) fn expand(rows: usize, columns: usize, states: u64) -> u64 {
    let squares = rows * columns;
    let adjacent =
        |a: usize, b: usize| (a / columns).abs_diff(b / columns) + (a % columns).abs_diff(b % columns) == 1;
    let neighbours: Vec<Vec<usize>> =
        (0..squares).map(|square| (0..squares).filter(|&other| adjacent(square, other)).collect()).collect();
    let solved = (1..squares).fold(0, |board, tile| board | (tile as u64) << (4 * (tile - 1)));

    let expanded = Cell::new(0);
    let successors = |&board: &u64| {
        expanded.set(expanded.get() + 1);
        let occupied = board | board >> 1 | board >> 2 | board >> 3;
        let blank = (!occupied & 0x1111_1111_1111_1111).trailing_zeros() as usize / 4;
        neighbours[blank].iter().map(move |square| {
            let tile = board >> (4 * square) & 15;
            board ^ tile << (4 * square) ^ tile << (4 * blank)
        })
    };
    let _path = pathfinding::prelude::bfs(&solved, successors, |_| expanded.get() > states);
    expanded.get().min(states)
}
