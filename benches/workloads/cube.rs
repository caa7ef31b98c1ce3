//! Rubik's cube as the example has it, beside plain recursion on the same tables and with the same pruning.

#[path = "../../examples/cube/cube.rs"]
mod model;
#[path = "../../examples/cube/pieces.rs"]
pub(super) mod pieces;

use std::path::Path;

use statewalk::engine::{IdaStar, ParallelIdaStar};
use statewalk::{Adapt, SearchProblem};

use super::generic::{ours, score};
use super::{Row, Side, work};
use model::{Cube, PAIRS};
use pieces::TURNS;

const SCRAMBLE_TURNS: usize = 13;

fn may_follow(face: usize, last: usize) -> bool {
    face != last && face + 3 != last
}

fn scrambled() -> (Cube, [[u16; 6]; 6]) {
    let cube = Cube::new(Path::new(env!("CARGO_TARGET_TMPDIR"))).unwrap();
    let mut rng = fastrand::Rng::with_seed(13);
    let states = [(); _].map(|()| {
        let mut last = usize::MAX;
        (0..SCRAMBLE_TURNS).fold(cube.start(), |state, _| {
            let turn = std::iter::repeat_with(|| rng.usize(..TURNS)).find(|turn| may_follow(turn / 3, last));
            last = turn.unwrap() / 3;
            cube.turn(&state, turn.unwrap())
        })
    });
    (cube, states)
}

/// The hand-written IDA*. It looks at the strongest table first, and at no more once one rules a turn out.
fn solves_within(cube: &Cube, state: [u16; 6], turns: u32, last: usize) -> bool {
    let rows: [&[u16; TURNS]; 6] =
        std::array::from_fn(|part| &cube.coordinates[part].turned[usize::from(state[part])]);
    let is_near = |turn: usize, table: usize, width: u64| {
        let [high, low] = PAIRS[table].map(|part| u64::from(rows[part][turn]));
        cube.tables[table].get(high * width + low).unwrap_or(0) < turns
    };
    // Our engine tries the last move first.
    for face in (0..6).rev().filter(|&face| may_follow(face, last)) {
        for turn in [3 * face + 2, 3 * face + 1, 3 * face] {
            if is_near(turn, 0, 2187)
                && (1..4).all(|table| is_near(turn, table, 2048))
                && (turns == 1 || solves_within(cube, rows.map(|row| row[turn]), turns - 1, face))
            {
                return true;
            }
        }
    }
    false
}

fn by_hand((cube, states): &(Cube, [[u16; 6]; 6])) -> u64 {
    let fewest =
        |&state| (cube.heuristic(&state)..).find(|&turns| solves_within(cube, state, turns, usize::MAX));
    states.iter().map(|state| score(fewest(state))).sum()
}

fn problems(
    (cube, states): &(Cube, [[u16; 6]; 6]),
) -> [impl SearchProblem<State = [u16; 6], Key = [u16; 6], Cost = u32> + Sync; 6] {
    states.map(|state| cube.with_start(state))
}

pub(crate) fn rows() -> Vec<Row> {
    let peer: Side = ("hand-written IDA*", || work(scrambled(), by_hand));
    vec![
        Row::new(
            "six cubes of 13 turns",
            ("idastar", || work(scrambled(), |cubes| ours(IdaStar::default(), &problems(cubes)))),
            peer,
        ),
        Row::new(
            "six cubes of 13 turns, 2 threads",
            ("parallel-idastar", || {
                work(scrambled(), |cubes| ours(ParallelIdaStar::default(), &problems(cubes)))
            }),
            peer,
        ),
    ]
}
