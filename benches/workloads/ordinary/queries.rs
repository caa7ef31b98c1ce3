//! Thousands of short routes on one map, as a game asks for them. The cost of starting a search counts here.

use std::collections::HashSet;

use fastrand::Rng;
use pathfinding::prelude::bfs_reach;

use super::super::{Work, work};
use super::grids::{HEADINGS, Square};
use super::solvers::Solver;

const SIDE: i32 = 512;

/// Whether the solver is told how to number the squares.
#[derive(Clone, Copy)]
pub(super) enum Keys {
    Plain,
    Bounded,
}

/// The cost of entering each square, or zero for a wall.
struct Terrain(Vec<u32>);

impl Terrain {
    fn steps(&self, (x, y): Square) -> impl Iterator<Item = (Square, u32)> {
        HEADINGS.into_iter().filter_map(move |(dx, dy)| {
            let to = (x + dx, y + dy);
            let is_inside = (0..SIDE).contains(&to.0) && (0..SIDE).contains(&to.1);
            is_inside.then(|| (to, self.0[number(&to)])).filter(|&(_, cost)| cost != 0)
        })
    }

    /// Pairs of squares that have a route, at most `radius` apart along each axis.
    fn trips(&self, radius: i32, count: usize, rng: &mut Rng) -> Vec<(Square, Square)> {
        let neighbours = |&square: &Square| self.steps(square).map(|(to, _)| to);
        let mainland: HashSet<Square> = bfs_reach((SIDE / 2, SIDE / 2), neighbours).skip(1).collect();
        let trips = std::iter::repeat_with(|| {
            let (x, y) = (rng.i32(0..SIDE), rng.i32(0..SIDE));
            ((x, y), (x + rng.i32(-radius..=radius), y + rng.i32(-radius..=radius)))
        });
        trips.filter(|(from, to)| mainland.contains(from) && mainland.contains(to)).take(count).collect()
    }
}

fn number(&(x, y): &Square) -> usize {
    (y * SIDE + x) as usize
}

pub(super) fn routes<S: Solver>(radius: i32, count: usize, keys: Keys) -> Work {
    let mut rng = Rng::with_seed(7);
    let mut random_square = || match rng.u8(..15) {
        0..3 => 0,
        3..11 => 1,
        _ => 2,
    };
    let terrain = Terrain((0..SIDE * SIDE).map(|_| random_square()).collect());
    let trips = terrain.trips(radius, count, &mut rng);
    work((terrain, trips), move |(terrain, trips)| {
        let route = |&(from, to): &(Square, Square)| {
            let steps = |&square: &Square| terrain.steps(square);
            let manhattan = |&(x, y): &Square| x.abs_diff(to.0) + y.abs_diff(to.1);
            let has_arrived = |&square: &Square| square == to;
            match keys {
                Keys::Plain => S::guided(from, steps, manhattan, has_arrived),
                Keys::Bounded => {
                    S::guided_by_number(from, steps, manhattan, has_arrived, (number, (SIDE * SIDE) as u64))
                }
            }
        };
        trips.iter().map(route).sum::<u64>()
    })
}
