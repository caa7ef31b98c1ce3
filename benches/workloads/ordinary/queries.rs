//! Thousands of short routes on one map, as a game asks for them. The cost of starting a search counts here.

use std::collections::HashSet;

use fastrand::Rng;
use pathfinding::prelude::bfs_reach;
use statewalk::{Adapt, Options, Search, SearchProblem, Status};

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

    fn route(&self, (from, to): (Square, Square)) -> impl SearchProblem<State = Square, Cost = u32> {
        statewalk::from_weighted_fn(from, |&square| self.steps(square), move |&square| square == to)
            .with_heuristic(move |&(x, y)| x.abs_diff(to.0) + y.abs_diff(to.1))
    }

    /// The sum of the costs of `trips`, from one search that advances so many `expansions` a call.
    fn held_costs(&self, trips: &[(Square, Square)], expansions: u64) -> u64 {
        let mut search = Search::new(self.route(trips[0]), Options::new());
        let cost = |&trip| {
            search.restart(self.route(trip));
            while search.advance(expansions).unwrap() == Status::Running {}
            u64::from(search.solution().unwrap().cost)
        };
        trips.iter().map(cost).sum()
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

fn map_and_trips(radius: i32, count: usize) -> (Terrain, Vec<(Square, Square)>) {
    let mut rng = Rng::with_seed(7);
    let mut random_square = || match rng.u8(..15) {
        0..3 => 0,
        3..11 => 1,
        _ => 2,
    };
    let terrain = Terrain((0..SIDE * SIDE).map(|_| random_square()).collect());
    let trips = terrain.trips(radius, count, &mut rng);
    (terrain, trips)
}

pub(super) fn routes<S: Solver>(radius: i32, count: usize, keys: Keys) -> Work {
    work(map_and_trips(radius, count), move |(terrain, trips)| {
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

/// The same routes, from one restarted search.
pub(super) fn held_routes(radius: i32, count: usize) -> Work {
    work(map_and_trips(radius, count), |(terrain, trips)| terrain.held_costs(trips, u64::MAX))
}

/// The longest of many routes, at so many `expansions` a call.
pub(super) fn long_route(expansions: u64) -> Work {
    let (terrain, trips) = map_and_trips(SIDE, 1000);
    let longest = trips.into_iter().max_by_key(|(from, to)| from.0.abs_diff(to.0) + from.1.abs_diff(to.1));
    work((terrain, longest), move |(terrain, trip)| terrain.held_costs(trip.as_slice(), expansions))
}
