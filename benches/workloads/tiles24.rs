//! The three easiest of Korf and Felner's 24-puzzles. Both sides have the tables in memory before they begin.

use std::path::Path;
use std::sync::Arc;

use statewalk::Options;
use statewalk::engine::{IdaStar, ParallelIdaStar};
use statewalk_problems::tiles::{Goal, Tables, Tiles};

use super::generic::{ours, score};
use super::{Row, Side, published, tiles24_by_hand, work};

const FILE: &str = "korf24.txt";
/// Numbered from 1.
const EASIEST: [usize; 3] = [38, 40, 25];

fn cache() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

fn boards(numbers: impl IntoIterator<Item = usize>) -> Vec<[u8; 25]> {
    let boards = statewalk::cli::Source::open(published(FILE)).unwrap().number_rows().unwrap();
    numbers.into_iter().map(|number| boards[number - 1]).collect()
}

fn with_tables(numbers: impl IntoIterator<Item = usize>) -> Vec<Tiles<u128>> {
    let boards: Vec<_> =
        boards(numbers).iter().map(|board| Tiles::new_wide(board, 5, Goal::BlankFirst).unwrap()).collect();
    let tables = Arc::new(Tables::new(&boards[0], Some(cache()), &Options::new()).unwrap());
    boards.into_iter().map(|board| board.with_tables(Arc::clone(&tables))).collect()
}

pub(crate) fn rows() -> Vec<Row> {
    let by_hand: Side = ("hand-written IDA*", || {
        drop(with_tables(EASIEST));
        work((boards(EASIEST), tiles24_by_hand::load(cache())), |(boards, tables)| {
            boards.iter().map(|&board| score(Some(tiles24_by_hand::solve(board, tables)))).sum::<u64>()
        })
    });
    let rows = [
        Row::new(
            "three 24-puzzles",
            ("idastar", || work(with_tables(EASIEST), |boards| ours(IdaStar::default(), boards))),
            by_hand,
        ),
        Row::new(
            "three 24-puzzles, 2 threads",
            ("parallel-idastar", || {
                work(with_tables(EASIEST), |boards| ours(ParallelIdaStar::default(), boards))
            }),
            by_hand,
        ),
    ];
    rows.map(|row| row.needing(FILE)).into()
}
