//! The additive distance tables: the cache, and the look-up.

use std::fmt;
use std::ops::Add;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use statewalk::heuristic::DistanceTable;
use statewalk::{Error, Options, Reason, Run};

use super::board::{Goal, Shape, Squares, TileSum};
use super::group::Group;
use super::partition::{MOST_GROUPS, Partition, mirrored};
use super::width::Width;

/// Distance tables for all boards of one size and goal: a far better heuristic than Manhattan distance.
///
/// The tiles are split into groups of up to six, whose distances add up: 6-6-3 on the 15-puzzle, and Korf and
/// Felner's 6-6-6-6 on the 24-puzzle. A square board is also looked up mirrored in its diagonal.
pub struct Tables<K: Width = u64> {
    shape: Shape,
    groups: [Arc<DistanceTable>; MOST_GROUPS],
    indices: Box<TileSum<K, Indices>>,
}

/// The indices into each group's table: for a board in the low half, and for its mirror image in the high one.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Indices([u64; MOST_GROUPS]);

impl Add for Indices {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|group| self.0[group] + other.0[group]))
    }
}

impl<K: Width> Tables<K> {
    pub(super) fn for_shape(
        shape: Shape,
        cache: Option<&Path>,
        options: &Options<u16>,
    ) -> Result<Self, Error<u16>> {
        let partition = Partition::new(shape);
        let tables = load_or_build_all(shape, &partition.tables, cache, options)?;
        let groups = partition.groups.map(|group| Arc::clone(&tables[group.table]));

        // Half a turn takes one goal to the other, so both use the same tables.
        let turned =
            |square| if shape.goal == Goal::BlankFirst { square } else { shape.squares() - 1 - square };
        let indices = TileSum::new(shape, |square, tile| {
            let (square, home) = (turned(square), turned(shape.home(tile)));
            let direct = partition.digits(square, home);
            let mirrored = partition.digits(mirrored(shape, square), mirrored(shape, home));
            Indices(std::array::from_fn(|group| direct[group] | mirrored[group] << 32))
        });
        Ok(Self { shape, groups, indices: Box::new(indices) })
    }

    pub(super) fn fit(&self, shape: Shape) -> bool {
        self.shape == shape
    }

    #[inline(always)]
    pub(super) fn estimate(&self, board: Squares<K>) -> u16 {
        let mut sums = (0, 0);
        for (table, indices) in self.groups[..K::GROUPS].iter().zip(self.indices.of(board).0) {
            sums.0 += table.get(indices % (1 << 32)).unwrap_or(0);
            sums.1 += table.get(indices >> 32).unwrap_or(0);
        }
        sums.0.max(sums.1) as u16
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, board: Squares<K>) {
        for (table, indices) in self.groups[..K::GROUPS].iter().zip(self.indices.of(board).0) {
            table.prefetch(indices % (1 << 32));
            table.prefetch(indices >> 32);
        }
    }
}

/// Whether `cache` has a file for each table of `shape`.
pub(super) fn are_cached(shape: Shape, cache: &Path) -> bool {
    Partition::new(shape).tables.iter().all(|homes| homes.is_empty() || file(shape, homes, cache).0.is_file())
}

/// The first two tables are made side by side, each on half the threads, if there is memory for that.
fn load_or_build_all(
    shape: Shape,
    homes: &[Vec<usize>],
    cache: Option<&Path>,
    options: &Options<u16>,
) -> Result<Vec<Arc<DistanceTable>>, Error<u16>> {
    let halved = options.clone().threads(options.thread_count().div_ceil(2));
    // While its run is held, a finished table counts against a memory limit that runs share.
    let table = |group: usize, threads| {
        let table = load_or_build(shape, &homes[group], cache, threads)?;
        let mut run = Run::new(options);
        match run.reserve(table.entries() as usize) {
            Ok(()) => Ok((table, run)),
            Err(reason) => Err(run.finish::<(), ()>(Err(reason)).expect_err("it was given an error")),
        }
    };
    let mut made = thread::scope(|scope| {
        let spawn = || thread::Builder::new().spawn_scoped(scope, || table(1, &halved)).ok();
        let Some(helper) = (options.thread_count() > 1).then(spawn).flatten() else { return [None, None] };
        [table(0, &halved), helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))]
            .map(|made| (!matches!(&made, Err(Error { reason: Reason::MemoryLimit, .. }))).then_some(made))
    })
    .into_iter();
    let held = (0..homes.len()).map(|group| made.next().flatten().unwrap_or_else(|| table(group, options)));
    let held: Vec<_> = held.collect::<Result<_, _>>()?;
    Ok(held.into_iter().map(|(table, _)| Arc::new(table)).collect())
}

fn load_or_build(
    shape: Shape,
    homes: &[usize],
    cache: Option<&Path>,
    options: &Options<u16>,
) -> Result<DistanceTable, Error<u16>> {
    let mut builder = DistanceTable::builder();
    if let Some((path, identity)) = cache.filter(|_| !homes.is_empty()).map(|cache| file(shape, homes, cache))
    {
        builder = builder.cached(path, identity);
    }
    let group = Group::new(shape, homes, Partition::radix(shape));
    builder.build_projected(&group, group.entries, |placement| placement.squares.into(), options)
}

/// Where a table is kept, and under which identity.
fn file(shape: Shape, homes: &[usize], cache: &Path) -> (PathBuf, String) {
    let digits: String = homes.iter().filter_map(|&home| char::from_digit(home as u32, 32)).collect();
    let identity = format!("tiles-{}x{}-{digits}", shape.rows, shape.columns);
    (cache.join(format!("{identity}.table")), identity)
}

impl<K: Width> fmt::Debug for Tables<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tables").field("shape", &self.shape).finish_non_exhaustive()
    }
}
