//! States that are their own keys and are not integers, given to both sides as the same closures.

use std::hash::Hash;

use statewalk::engine::{AStar, Bfs};
use statewalk::{Adapt, Engine};

use super::generic::score;
use super::{Row, work};

trait Puzzle: Default + 'static {
    type State: Clone + Hash + Eq;

    fn start(&self) -> Self::State;
    fn moves(&self, state: &Self::State) -> impl IntoIterator<Item = Self::State> + use<Self>;
    fn estimate(&self, state: &Self::State) -> u32;
    fn is_goal(&self, state: &Self::State) -> bool;
}

pub(crate) fn rows() -> Vec<Row> {
    [
        pair::<Maze>(["tuple keys, bfs", "tuple keys, astar"]),
        pair::<Pancakes>(["Vec<u8> keys, bfs", "Vec<u8> keys, astar"]),
        pair::<Warehouse>(["4 KiB states, bfs", "4 KiB states, astar"]),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn pair<P: Puzzle>([bfs, astar]: [&'static str; 2]) -> [Row; 2] {
    [
        Row::new(
            bfs,
            ("bfs", || work(P::default(), |puzzle| ours(puzzle, false))),
            ("pathfinding::bfs", || work(P::default(), peer_bfs)),
        ),
        Row::new(
            astar,
            ("astar", || work(P::default(), |puzzle| ours(puzzle, true))),
            ("pathfinding::astar", || work(P::default(), peer_astar)),
        ),
    ]
}

fn ours<P: Puzzle>(puzzle: &P, is_informed: bool) -> u64 {
    let problem =
        statewalk::from_fn(puzzle.start(), |state| puzzle.moves(state), |state| puzzle.is_goal(state));
    let problem = problem.with_heuristic(|state| puzzle.estimate(state));
    let outcome = if is_informed { AStar::default().solve(&problem) } else { Bfs::default().solve(&problem) };
    score(outcome.unwrap().solution.map(|path| path.cost))
}

fn peer_bfs<P: Puzzle>(puzzle: &P) -> u64 {
    let path = pathfinding::prelude::bfs(
        &puzzle.start(),
        |state| puzzle.moves(state),
        |state| puzzle.is_goal(state),
    );
    score(path.map(|path| path.len() as u64 - 1))
}

fn peer_astar<P: Puzzle>(puzzle: &P) -> u64 {
    let moves = |state: &P::State| puzzle.moves(state).into_iter().map(|next| (next, 1));
    let path = pathfinding::prelude::astar(
        &puzzle.start(),
        moves,
        |state| puzzle.estimate(state),
        |state| puzzle.is_goal(state),
    );
    score(path.map(|(_, cost)| cost))
}

/// A walk across a grid that is 30% walls.
struct Maze(Vec<bool>);

const MAZE_SIDE: i32 = 2000;

impl Default for Maze {
    fn default() -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let is_corner =
            |square: i32| !(20..2 * MAZE_SIDE - 20).contains(&(square / MAZE_SIDE + square % MAZE_SIDE));
        Self((0..MAZE_SIDE * MAZE_SIDE).map(|square| random.u8(..100) >= 30 || is_corner(square)).collect())
    }
}

impl Puzzle for Maze {
    type State = (i32, i32);

    fn start(&self) -> (i32, i32) {
        (0, 0)
    }
    fn moves(&self, &(x, y): &(i32, i32)) -> impl IntoIterator<Item = (i32, i32)> + use<> {
        let is_free = |&(x, y): &(i32, i32)| {
            x.min(y) >= 0 && x.max(y) < MAZE_SIDE && self.0[(y * MAZE_SIDE + x) as usize]
        };
        [(x - 1, y), (x, y - 1), (x + 1, y), (x, y + 1)]
            .map(|square| Some(square).filter(is_free))
            .into_iter()
            .flatten()
    }
    fn estimate(&self, &(x, y): &(i32, i32)) -> u32 {
        (2 * MAZE_SIDE - 2 - x - y) as u32
    }
    fn is_goal(&self, square: &(i32, i32)) -> bool {
        self.estimate(square) == 0
    }
}

/// Sorting by prefix reversals.
#[derive(Default)]
struct Pancakes;

impl Puzzle for Pancakes {
    type State = Vec<u8>;

    fn start(&self) -> Vec<u8> {
        vec![0, 2, 6, 4, 1, 5, 8, 3, 7]
    }
    fn moves(&self, stack: &Vec<u8>) -> impl IntoIterator<Item = Vec<u8>> + use<> {
        let flipped = |count: usize| {
            let mut stack = stack.clone();
            stack[..count].reverse();
            stack
        };
        std::array::from_fn::<_, 8, _>(|flip| flipped(flip + 2))
    }
    /// A weak estimate, so that there is something to measure.
    fn estimate(&self, stack: &Vec<u8>) -> u32 {
        stack.windows(2).take(2).filter(|pair| pair[0].abs_diff(pair[1]) > 1).count() as u32
    }
    fn is_goal(&self, stack: &Vec<u8>) -> bool {
        stack.is_sorted()
    }
}

/// A worker pushes one crate across a floor of 64 x 64 squares. The state is the whole floor.
#[derive(Default)]
struct Warehouse;

const WORKER: u8 = 1;
const CRATE: u8 = 2;
const TARGET: usize = 64 * 40 + 44;

/// The last two squares, which lie in the wall, hold where the worker is, so that no side spends its
/// time looking for him.
fn worker(floor: &[u8; 4096]) -> usize {
    u16::from_le_bytes([floor[4094], floor[4095]]).into()
}

fn place_worker(floor: &mut [u8; 4096], square: usize) {
    floor[square] = WORKER;
    floor[4094..].copy_from_slice(&(square as u16).to_le_bytes());
}

impl Puzzle for Warehouse {
    type State = [u8; 4096];

    fn start(&self) -> [u8; 4096] {
        let mut floor = [0; 4096];
        place_worker(&mut floor, 64 * 30 + 29);
        floor[64 * 30 + 30] = CRATE;
        floor
    }
    fn moves(&self, floor: &[u8; 4096]) -> impl IntoIterator<Item = [u8; 4096]> + use<> {
        let (from, mut moves) = (worker(floor), Vec::with_capacity(4));
        let is_inside = |square: usize| (2..62).contains(&(square % 64)) && (2..62).contains(&(square / 64));
        for to in [from - 64, from - 1, from + 1, from + 64].into_iter().filter(|&to| is_inside(to)) {
            moves.push(*floor);
            let next = moves.last_mut().unwrap();
            next[2 * to - from] |= floor[to];
            next[from] = 0;
            place_worker(next, to);
        }
        moves
    }
    fn estimate(&self, floor: &[u8; 4096]) -> u32 {
        ((worker(floor) % 64).abs_diff(TARGET % 64) + (worker(floor) / 64).abs_diff(TARGET / 64))
            .saturating_sub(1) as u32
            / 2
    }
    fn is_goal(&self, floor: &[u8; 4096]) -> bool {
        floor[TARGET] == CRATE
    }
}
