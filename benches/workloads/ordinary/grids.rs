//! Moving about on boards and maps.

use std::f64::consts::SQRT_2;

use fastrand::Rng;

use super::super::{Work, work};
use super::solvers::Solver;

pub(super) type Square = (i32, i32);

pub(super) const HEADINGS: [Square; 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

pub(super) fn random_map<T>(side: i32, seed: u64, square: impl Fn(&mut Rng) -> T) -> Vec<Vec<T>> {
    let mut rng = Rng::with_seed(seed);
    (0..side).map(|_| (0..side).map(|_| square(&mut rng)).collect()).collect()
}

pub(super) fn look_up<T: Copy>(map: &[Vec<T>], (x, y): Square) -> Option<T> {
    map.get(y as usize)?.get(x as usize).copied()
}

/// From corner to corner of a board of 50 by 50.
pub(super) fn knight<S: Solver>() -> Work {
    const JUMPS: [Square; 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
    work(50, |&side: &i32| {
        let jumps = |&(x, y): &Square| {
            let landings = JUMPS.into_iter().map(move |(dx, dy)| (x + dx, y + dy));
            landings.filter(move |(x, y)| (0..side).contains(x) && (0..side).contains(y))
        };
        S::fewest_moves((0, 0), jumps, |&square| square == (side - 1, side - 1))
    })
}

/// Collects six keys in a maze of 60 by 60 in which each opens some doors.
pub(super) fn keys_and_doors<S: Solver>() -> Work {
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct Explorer {
        x: i32,
        y: i32,
        keys: u8,
    }

    let mut maze = random_map(60, 4, |rng| match rng.u8(..100) {
        0..15 => b'#',
        15..22 => rng.u8(b'A'..=b'F'),
        _ => b'.',
    });
    for (key, (x, y)) in (b'a'..).zip([(5, 8), (52, 4), (30, 17), (7, 50), (55, 54), (36, 44)]) {
        maze[y][x] = key;
    }
    work(maze, |maze| {
        let steps = |&Explorer { x, y, keys }: &Explorer| {
            HEADINGS.into_iter().filter_map(move |(dx, dy)| {
                let (x, y) = (x + dx, y + dy);
                match look_up(maze, (x, y))? {
                    b'#' => None,
                    door @ b'A'..=b'F' if keys & 1 << (door - b'A') == 0 => None,
                    key @ b'a'..=b'f' => Some(Explorer { x, y, keys: keys | 1 << (key - b'a') }),
                    _ => Some(Explorer { x, y, keys }),
                }
            })
        };
        S::fewest_moves(Explorer { x: 30, y: 30, keys: 0 }, steps, |explorer| explorer.keys == 0b11_1111)
    })
}

/// Across 400 by 400 squares, a quarter of them blocked, where a diagonal step costs the root of two.
pub(super) fn octile<S: Solver>() -> Work {
    const STEPS: [Square; 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
    const GOAL: Square = (390, 300);
    let mut is_open = random_map(400, 5, |rng| rng.u8(..4) != 0);
    is_open[GOAL.1 as usize][GOAL.0 as usize] = true;
    work(is_open, |is_open| {
        let steps = |&(x, y): &Square| {
            let steps = STEPS.into_iter();
            steps
                .map(move |(dx, dy)| ((x + dx, y + dy), if dx != 0 && dy != 0 { SQRT_2 } else { 1.0 }))
                .filter(|&(to, _)| look_up(is_open, to) == Some(true))
        };
        let unobstructed = |&(x, y): &Square| {
            let (dx, dy) = (f64::from(x.abs_diff(GOAL.0)), f64::from(y.abs_diff(GOAL.1)));
            dx.max(dy) + (SQRT_2 - 1.0) * dx.min(dy)
        };
        S::guided((10, 10), steps, unobstructed, |&square| square == GOAL)
    })
}
