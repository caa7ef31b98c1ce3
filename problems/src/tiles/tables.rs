//! The additive distance tables: which tiles go together, the cache, and the look-up.

use std::fmt;
use std::ops::Add;
use std::path::Path;
use std::thread;

use statewalk::heuristic::DistanceTable;
use statewalk::{Error, Options, Reason, Run};

use super::board::{Goal, Shape, Squares, TileSum};
use super::group::Group;

/// A table of six tiles has 16 million entries.
const GROUP_TILES: usize = 6;
const GROUP_BITS: usize = 4 * GROUP_TILES;

/// Distance tables for all boards of one size and goal: a far better heuristic than Manhattan distance.
///
/// The tiles are split into groups of up to six, 6-6-3 on the 15-puzzle, whose distances add up. A
/// square board is also looked up mirrored in its diagonal.
pub struct Tables {
    shape: Shape,
    groups: [DistanceTable; 3],
    indices: TileSum<u64, Indices>,
}

/// The indices into all three tables, side by side: for a board, and for its mirror image.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Indices([u64; 2]);

impl Add for Indices {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }
}

impl Tables {
    pub(super) fn for_shape(
        shape: Shape,
        cache: Option<&Path>,
        options: &Options<u16>,
    ) -> Result<Self, Error<u16>> {
        let homes = group_homes(shape);
        let groups = load_or_build_all(shape, &homes, cache, options)?;

        // Half a turn takes one goal to the other, so both use the same tables.
        let turned =
            |square| if shape.goal == Goal::BlankFirst { square } else { shape.squares() - 1 - square };
        let mirrored = |square| {
            if shape.rows == shape.columns {
                square % shape.rows * shape.rows + square / shape.rows
            } else {
                square
            }
        };
        let place = |square: usize, home: usize| -> u64 {
            let slots = (0..)
                .step_by(GROUP_BITS)
                .zip(&homes)
                .flat_map(|(first, homes)| (first..).step_by(4).zip(homes));
            slots
                .filter(|&(_, &slot_home)| slot_home == home)
                .map(|(shift, _): (usize, _)| (square as u64) << shift)
                .sum()
        };
        let indices = TileSum::new(shape, |square, tile| {
            let (square, home) = (turned(square), turned(shape.home(tile)));
            Indices([place(square, home), place(mirrored(square), mirrored(home))])
        });
        Ok(Self { shape, groups, indices })
    }

    pub(super) fn fit(&self, shape: Shape) -> bool {
        self.shape == shape
    }

    #[inline(always)]
    pub(super) fn estimate(&self, board: Squares<u64>) -> u16 {
        let sum = |indices: u64| -> u32 {
            let index = |group| indices >> (group * GROUP_BITS) & ((1 << GROUP_BITS) - 1);
            self.groups.iter().enumerate().map(|(group, table)| table.get(index(group)).unwrap_or(0)).sum()
        };
        let Indices([direct, mirrored]) = self.indices.of(board);
        sum(direct).max(sum(mirrored)) as u16
    }
}

/// The home squares of each group, with the blank's home on square 0. Tiles that lie close together
/// get in each other's way most, so groups are blocks, taken from the far end of the board.
fn group_homes(shape: Shape) -> [Vec<usize>; 3] {
    let mut squares: Vec<usize> = (1..shape.squares()).collect();
    squares.sort_by_key(|&square| {
        let (row, column) = (square / shape.columns, square % shape.columns);
        // A square board keeps the blank's row for the last group, and the rest splits down the middle.
        let is_left_over = shape.rows == shape.columns && row == 0;
        (!is_left_over, if shape.columns >= shape.rows { (column, row) } else { (row, column) })
    });
    let mut groups = squares.rchunks(GROUP_TILES);
    std::array::from_fn(|_| groups.next().unwrap_or_default().to_vec())
}

/// The two large tables are made side by side, each on half the threads, if there is memory for that.
fn load_or_build_all(
    shape: Shape,
    homes: &[Vec<usize>; 3],
    cache: Option<&Path>,
    options: &Options<u16>,
) -> Result<[DistanceTable; 3], Error<u16>> {
    let halved = options.clone().threads(options.thread_count().div_ceil(2));
    // While its run is held, a finished table counts against a memory limit that runs share.
    let table = |group: usize| {
        let table = load_or_build(shape, &homes[group], cache, &halved)?;
        let mut run = Run::new(options);
        match run.reserve(table.entries() as usize) {
            Ok(()) => Ok((table, run)),
            Err(reason) => Err(run.finish::<(), ()>(Err(reason)).expect_err("it was given an error")),
        }
    };
    let [first, second] = thread::scope(|scope| {
        let spawn = || thread::Builder::new().spawn_scoped(scope, || table(1)).ok();
        let Some(helper) = (options.thread_count() > 1).then(spawn).flatten() else { return [None, None] };
        [table(0), helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))]
            .map(|made| (!matches!(&made, Err(Error { reason: Reason::MemoryLimit, .. }))).then_some(made))
    });
    let held = [first.unwrap_or_else(|| table(0))?, second.unwrap_or_else(|| table(1))?, table(2)?];
    Ok(held.map(|(table, _)| table))
}

fn load_or_build(
    shape: Shape,
    homes: &[usize],
    cache: Option<&Path>,
    options: &Options<u16>,
) -> Result<DistanceTable, Error<u16>> {
    let digits: String = homes.iter().map(|home| format!("{home:x}")).collect();
    let identity = format!("tiles-{}x{}-{digits}", shape.rows, shape.columns);
    let mut builder = DistanceTable::builder();
    if let Some(folder) = cache {
        builder = builder.cached(folder.join(format!("{identity}.table")), identity);
    }
    let group = Group::new(shape, homes);
    builder.build_projected(&group, group.entries(), |placement| placement.squares.into(), options)
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tables").field("shape", &self.shape).finish_non_exhaustive()
    }
}
