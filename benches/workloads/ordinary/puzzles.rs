//! Classic puzzles, with a tuple, an array, vectors and a number for their states.

use statewalk::{Adapt, Pack};

use super::super::{Work, work};
use super::solvers::{Solver, solved};

/// Measures 6 litres with jugs of 4 and 9: about 20 states.
pub(super) fn water_jugs<S: Solver>() -> Work {
    work((4_u32, 9_u32, 6), |&(small, large, wanted)| {
        let pourings = |&(a, b): &(u32, u32)| {
            let (to_large, to_small) = (a.min(large - b), b.min(small - a));
            [
                (small, b),
                (a, large),
                (0, b),
                (a, 0),
                (a - to_large, b + to_large),
                (a + to_small, b - to_small),
            ]
        };
        S::fewest_moves((0, 0), pourings, |&(_, b)| b == wanted)
    })
}

/// One of the two boards that take 31 moves, guided by the tiles' distances from home.
pub(super) fn eight_puzzle<S: Solver>() -> Work {
    type Board = [u8; 9];
    let apart = |a: usize, b: usize| ((a / 3).abs_diff(b / 3) + (a % 3).abs_diff(b % 3)) as u32;
    work([8, 6, 7, 2, 5, 4, 3, 0, 1], move |&start: &Board| {
        let slides = |&board: &Board| {
            let gap = board.iter().position(|&tile| tile == 0).unwrap();
            (0..9).filter(move |&place| apart(place, gap) == 1).map(move |place| {
                let mut next = board;
                next.swap(gap, place);
                (next, 1)
            })
        };
        let distances = |board: &Board| {
            let tiles = board.iter().enumerate().filter(|&(_, &tile)| tile != 0);
            tiles.map(|(place, &tile)| apart(place, usize::from(tile) - 1)).sum::<u32>()
        };
        S::guided(start, slides, distances, |board| *board == [1, 2, 3, 4, 5, 6, 7, 8, 0])
    })
}

/// Nine discs on three pegs, each peg a vector: 19,683 states.
pub(super) fn hanoi<S: Solver>() -> Work {
    type Pegs = Vec<Vec<u8>>;
    work(vec![(1..=9).rev().collect(), vec![], vec![]], |start: &Pegs| {
        let moves = |pegs: &Pegs| {
            let mut moves = Vec::new();
            for (from, to) in [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)] {
                if let Some(&disc) = pegs[from].last()
                    && pegs[to].last().is_none_or(|&top| disc < top)
                {
                    let mut next = pegs.clone();
                    next[from].pop();
                    next[to].push(disc);
                    moves.push(next);
                }
            }
            moves
        };
        S::fewest_moves(start.clone(), moves, |pegs| pegs[2].len() == 9)
    })
}

/// Reaches a number from 1 by adding one or doubling: about a million states.
pub(super) fn add_or_double<S: Solver>() -> Work {
    work(1_000_003_u64, |&target| S::fewest_moves(1, |&n| [n + 1, n * 2], |&n| n == target))
}

/// The 15-puzzle by breadth-first search, with a whole word for each square.
pub(super) fn large_boards<const IS_PACKED: bool>() -> Work {
    #[derive(Clone, PartialEq, Eq, Hash, Pack)]
    struct Board(#[pack(0..16)] [usize; 16]);

    let slides = |board: &Board| {
        let (board, blank) = (board.clone(), board.0.iter().position(|&tile| tile == 0).unwrap());
        let sources = [(blank >= 4, -4), (blank % 4 > 0, -1), (blank % 4 < 3, 1), (blank < 12, 4)];
        sources.into_iter().filter(|&(exists, _)| exists).map(move |(_, offset)| {
            let mut next = board.clone();
            next.0.swap(blank, blank.wrapping_add_signed(offset));
            next
        })
    };
    let sorted = Board(std::array::from_fn(|square| square));
    let goal = pathfinding::prelude::bfs_reach(sorted.clone(), slides).nth(1_000_000).unwrap();
    work((sorted, goal), move |(sorted, goal)| {
        let problem = statewalk::from_fn(sorted.clone(), slides, |board| board == goal);
        if IS_PACKED { solved(&problem.packed()) } else { solved(&problem) }
    })
}
