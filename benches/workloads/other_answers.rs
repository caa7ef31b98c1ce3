//! Searches for something other than the one cheapest path.

use std::collections::HashSet;

use pathfinding::prelude::{dfs, yen};
use statewalk::{Engine, Options, engine::Dfs, graph};

use super::{Row, Work, work};

const QUEENS: u8 = 20;
const SIDE: i32 = 100;
const ROUTES: usize = 100;

type Square = (i32, i32);

pub(crate) fn rows() -> Vec<Row> {
    vec![
        Row::new("20 queens", ("dfs", our_queens), ("pathfinding::dfs", peer_queens)),
        Row::new(
            "100 cheapest routes",
            ("cheapest_solutions", our_routes),
            ("pathfinding::yen", peer_routes),
        ),
    ]
}

/// A board is the column of the queen on each row so far.
fn with_next_queen(board: &[u8], size: u8) -> Vec<Vec<u8>> {
    let is_safe = |&column: &u8| {
        (1..).zip(board.iter().rev()).all(|(rows, &queen)| queen != column && queen.abs_diff(column) != rows)
    };
    (0..size).filter(is_safe).map(|column| [board, &[column]].concat()).collect()
}

/// Both sides go through the boards in one order, so they must find the same.
fn checksum(board: &[u8]) -> u64 {
    board.iter().fold(0, |sum, &column| sum.wrapping_mul(31).wrapping_add(column.into()))
}

fn our_queens() -> Work {
    work(QUEENS, |&size| {
        let next = |board: &Vec<u8>| with_next_queen(board, size);
        let queens = statewalk::from_fn(Vec::new(), next, |board| board.len() == usize::from(size));
        checksum(Dfs.solve(&queens).unwrap().solution.unwrap().states.last().unwrap())
    })
}

fn peer_queens() -> Work {
    work(QUEENS, |&size| {
        let path =
            dfs(Vec::new(), |board| with_next_queen(board, size), |board| board.len() == usize::from(size));
        checksum(path.unwrap().last().unwrap())
    })
}

/// The cost of entering each square.
struct Map(Vec<u32>);

impl Map {
    const CORNER: Square = (SIDE - 1, SIDE - 1);

    fn new() -> Self {
        let mut rng = fastrand::Rng::with_seed(7);
        Self((0..SIDE * SIDE).map(|_| rng.u32(1..10)).collect())
    }

    fn steps(&self, (x, y): Square) -> impl Iterator<Item = (Square, u32)> + use<'_> {
        let near = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)].into_iter();
        near.filter(|&(x, y)| x.min(y) >= 0 && x.max(y) < SIDE)
            .map(|(x, y)| ((x, y), self.0[(y * SIDE + x) as usize]))
    }
}

/// The cost of the first route. The peer can skip a later one, so those are only counted.
fn first_cost(routes: Vec<(Vec<Square>, u32)>) -> u64 {
    assert_eq!(routes.iter().collect::<HashSet<_>>().len(), ROUTES);
    routes[0].1.into()
}

fn our_routes() -> Work {
    work(Map::new(), |map| {
        let trip = statewalk::from_weighted_fn((0, 0), |&at| map.steps(at), |&at| at == Map::CORNER);
        let options = Options::new();
        let routes = graph::cheapest_solutions(&trip, &options).take(ROUTES).map(Result::unwrap);
        first_cost(routes.map(|route| (route.states, route.cost)).collect())
    })
}

fn peer_routes() -> Work {
    work(Map::new(), |map| first_cost(yen(&(0, 0), |&at| map.steps(at), |&at| at == Map::CORNER, ROUTES)))
}
