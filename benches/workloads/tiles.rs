use std::path::Path;
use std::sync::Arc;

use statewalk::engine::{AStar, Bfs, IdaStar, ParallelBfs, ParallelIdaStar};
use statewalk::{Engine, Options};
use statewalk_problems::tiles::{Goal, Tables, Tiles};

use super::generic::{Bare, ours, peer_astar, peer_bfs, peer_idastar, score};
use super::{Done, Row, Side, Work, published, tiles_by_hand, work};

const KORF: &str = "korf100.txt";
const BOARD_22: [u8; 16] = [5, 2, 3, 7, 9, 1, 10, 6, 8, 4, 11, 15, 12, 0, 13, 14];
/// Ten of Korf's boards, numbered from 1, that we solve in under a second each.
const TEN_BOARDS: [usize; 10] = [9, 12, 13, 16, 18, 19, 20, 23, 28, 30];
/// What IDA* with Manhattan distance generates on all 100 boards.
const KORF_NODES: f64 = 36e9;

pub(crate) fn rows() -> Vec<Row> {
    let bfs: Side = ("bfs", || work([tiles(BOARD_22)], |boards| ours(Bfs::default(), boards)));
    let idastar: Side = ("idastar", || work(korf(TEN_BOARDS), |boards| ours(IdaStar::default(), boards)));
    let scaled_by_hand: Side = ("hand-written IDA*, scaled from ten boards", || {
        work(korf_boards(TEN_BOARDS), |boards| {
            let nodes: u64 = boards.iter().map(|&board| tiles_by_hand::solve(board).1).sum();
            Done { answer: None, time_scale: KORF_NODES / nodes as f64, memory_scale: 1.0 }
        })
    });
    let anywhere = [
        Row::new(
            "15-puzzle, 22 moves",
            bfs,
            ("pathfinding::bfs", || work([tiles(BOARD_22)], |[board]| peer_bfs::<_, 4>(&[Bare(board)]))),
        ),
        Row::new(
            "15-puzzle, 22 moves, 2 threads",
            ("parallel-bfs", || work([tiles(BOARD_22)], |boards| ours(ParallelBfs::default(), boards))),
            bfs,
        ),
        Row::new(
            "15-puzzle, per million states",
            ("bfs, 40 million", || per_state(40_000_000)),
            ("bfs, 4 million", || per_state(4_000_000)),
        ),
    ];
    let on_korfs_boards = [
        Row::new(
            "Korf's board 2",
            ("astar", || work(korf([2]), |boards| ours(AStar::default(), boards))),
            ("pathfinding::astar", || work(korf([2]), |boards| peer_astar::<_, 4>(&[Bare(&boards[0])]))),
        ),
        Row::new(
            "ten of Korf's boards",
            idastar,
            ("pathfinding::idastar", || work(korf(TEN_BOARDS), |boards| peer_idastar::<_, 4>(boards))),
        ),
        Row::new(
            "ten of Korf's boards, against a solver",
            idastar,
            ("hand-written IDA*", || {
                work(korf_boards(TEN_BOARDS), |boards| {
                    boards.iter().map(|&board| score(Some(tiles_by_hand::solve(board).0))).sum::<u64>()
                })
            }),
        ),
        Row::new(
            "ten of Korf's boards, 2 threads",
            ("parallel-idastar", || {
                work(korf(TEN_BOARDS), |boards| ours(ParallelIdaStar::default(), boards))
            }),
            idastar,
        ),
        Row::new("Korf's 100, building the tables", ("idastar", || with_tables(1, false)), scaled_by_hand),
        Row::new(
            "Korf's 100, building the tables, 2 threads",
            ("parallel-idastar", || with_tables(2, false)),
            scaled_by_hand,
        ),
        Row::new("Korf's 100, tables cached", ("idastar", || with_tables(1, true)), scaled_by_hand),
        Row::new(
            "Korf's 100, tables cached, 2 threads",
            ("parallel-idastar", || with_tables(2, true)),
            scaled_by_hand,
        ),
    ];
    anywhere.into_iter().chain(on_korfs_boards.map(|row| row.needing(KORF))).collect()
}

fn tiles(board: [u8; 16]) -> Tiles {
    Tiles::new(&board, 4, Goal::BlankFirst).unwrap()
}

fn korf_boards(numbers: impl IntoIterator<Item = usize>) -> Vec<[u8; 16]> {
    let boards = statewalk::cli::Source::open(published(KORF)).unwrap().number_rows().unwrap();
    numbers.into_iter().map(|number| boards[number - 1]).collect()
}

fn korf(numbers: impl IntoIterator<Item = usize>) -> Vec<Tiles> {
    korf_boards(numbers).into_iter().map(tiles).collect()
}

fn with_tables(threads: usize, is_cached: bool) -> Work {
    let (boards, options) = (korf(1..=100), Options::new().threads(threads));
    let cache = is_cached.then_some(Path::new(env!("CARGO_TARGET_TMPDIR")));
    if is_cached {
        Tables::new(&boards[0], cache, &options).unwrap();
    }
    work(boards, move |boards| {
        let tables = Arc::new(Tables::new(&boards[0], cache, &options).unwrap());
        let boards: Vec<Tiles> =
            boards.iter().map(|board| board.clone().with_tables(Arc::clone(&tables))).collect();
        let total = if threads == 1 {
            ours(IdaStar::default(), &boards)
        } else {
            ours(ParallelIdaStar::default(), &boards)
        };
        assert_eq!(total, 5305 + 100, "Korf's optimal lengths sum to 5305");
        total
    })
}

/// Searches from a board that is far from the goal, until it has stored `states`.
fn per_state(states: u64) -> Work {
    work(tiles(std::array::from_fn(|square| 15 - square as u8)), move |board| {
        Done::per_million(
            Bfs::default().solve_with(board, &Options::new().max_states(states)).unwrap_err().stats.stored,
        )
    })
}
