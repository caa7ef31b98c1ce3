//! The 24-puzzle on bare `u128` states, five bits a square, given to both sides as the same closure.

use statewalk::engine::{Bfs, ParallelBfs};
use statewalk::{Adapt, Engine};

use super::{Row, Side, Work, work};

/// Breadth-first search from the sorted board comes to this one after ten million states.
const GOAL: [u128; 25] =
    [5, 11, 1, 4, 9, 6, 12, 8, 13, 3, 10, 7, 2, 18, 14, 15, 16, 0, 17, 19, 20, 21, 22, 23, 24];

pub(crate) fn rows() -> Vec<Row> {
    let bfs: Side = ("bfs", || ours(false));
    vec![
        Row::new("24-puzzle, 10 million u128 states", bfs, ("pathfinding::bfs", peer)),
        Row::new("24-puzzle, a u128 key beside the state", ("bfs", keyed), ("pathfinding::bfs", peer)),
        Row::new("24-puzzle, 10 million u128 states, 2 threads", ("parallel-bfs", || ours(true)), bfs),
    ]
}

fn sorted() -> u128 {
    (0..25).map(|square| square << (5 * square)).sum()
}

fn slides(&board: &u128) -> impl Iterator<Item = u128> + use<> {
    const LOWEST_BITS: u128 = (1 << 125) / 31;
    let blank = (board.wrapping_sub(LOWEST_BITS) & !board & LOWEST_BITS << 4).trailing_zeros() / 5;
    let sources = [(blank >= 5, -5), (!blank.is_multiple_of(5), -1), (blank % 5 < 4, 1), (blank < 20, 5)];
    sources.into_iter().filter(|&(exists, _)| exists).map(move |(_, offset)| {
        let from = 5 * blank.wrapping_add_signed(offset);
        let tile = board >> from & 31;
        board ^ tile << from ^ tile << (5 * blank)
    })
}

fn goal() -> u128 {
    GOAL.into_iter().rfold(0, |board, tile| board << 5 | tile)
}

fn ours(is_parallel: bool) -> Work {
    work(goal(), move |goal| {
        let problem = statewalk::from_fn(sorted(), slides, |board| board == goal);
        let outcome =
            if is_parallel { ParallelBfs::default().solve(&problem) } else { Bfs::default().solve(&problem) };
        u64::from(outcome.unwrap().solution.unwrap().cost)
    })
}

fn keyed() -> Work {
    work(goal(), |goal| {
        let problem = statewalk::from_fn(sorted(), slides, |board| board == goal).with_key(|&board| board);
        u64::from(Bfs::default().solve(&problem).unwrap().solution.unwrap().cost)
    })
}

fn peer() -> Work {
    work(goal(), |goal| {
        pathfinding::prelude::bfs(&sorted(), slides, |board| board == goal).unwrap().len() as u64 - 1
    })
}
