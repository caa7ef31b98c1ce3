//! Which tiles share a distance table. Boards are [`upright`] here.

use super::board::Shape;
use super::width::{MOST_TILES, Width};

pub(super) const MOST_GROUPS: usize = u128::GROUPS;

pub(super) struct Partition {
    shape: Shape,
    /// The home squares of each table's tiles. There are at least two tables, though some may have no tiles.
    pub(super) tables: Vec<Vec<usize>>,
    pub(super) groups: [View; MOST_GROUPS],
}

/// A group is the tiles of a table, on a board that has been turned.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub(super) table: usize,
    quarter_turns: usize,
}

impl Partition {
    pub(super) fn new(shape: Shape) -> Self {
        // The groups are for a blank in the corner. Elsewhere, the corner's tile stands in for the one it ousts.
        // On an upright board of 4 x 4 or 5 x 5, that is always in the first group.
        let around_blank =
            |homes: [usize; 6]| homes.map(|home| if home == shape.blank { 0 } else { home }).to_vec();
        if (shape.rows, shape.columns) == (5, 5) {
            // Korf and Felner's groups. Three are the same block, in the corners away from the blank.
            let views = [(0, 0), (1, 0), (1, 1), (1, 2)];
            return Self {
                shape,
                tables: vec![around_blank([1, 2, 5, 6, 7, 12]), vec![3, 4, 8, 9, 13, 14]],
                groups: views.map(|(table, quarter_turns)| View { table, quarter_turns }),
            };
        }
        let mut tables = if (shape.rows, shape.columns) == (4, 4) {
            // The best of ten that were tried. It needs half the states that three blocks do.
            vec![around_blank([1, 4, 5, 8, 9, 12]), vec![6, 10, 11, 13, 14, 15], vec![2, 3, 7]]
        } else {
            blocks(shape)
        };
        tables.resize(MOST_GROUPS, Vec::new());
        Self { shape, tables, groups: std::array::from_fn(|table| View { table, quarter_turns: 0 }) }
    }

    /// The base in which a table's index gives the square of each tile. Cached tables depend on it.
    pub(super) fn radix(shape: Shape) -> u32 {
        shape.squares().max(u64::SQUARES) as u32
    }

    /// The group of the tile that belongs on `home`, and what it adds to that group's index on `square`.
    pub(super) fn digit(&self, square: usize, home: usize) -> (u8, u32) {
        let side = self.shape.columns;
        let found = (0..).zip(self.groups).find_map(|(group, View { table, quarter_turns })| {
            let turned_back = |square| {
                (0..quarter_turns).fold(square, |at: usize, _| (side - 1 - at % side) * side + at / side)
            };
            let place = self.tables[table].iter().position(|&other| other == turned_back(home))?;
            Some((group, turned_back(square) as u32 * Self::radix(self.shape).pow(place as u32)))
        });
        // The blank is in no group.
        found.unwrap_or_default()
    }
}

/// Tiles that lie close together get in each other's way most, so groups are blocks, taken from the far end.
fn blocks(shape: Shape) -> Vec<Vec<usize>> {
    let mut squares: Vec<usize> = (0..shape.squares()).filter(|&square| square != shape.blank).collect();
    squares.sort_by_key(|&square| {
        let (row, column) = (square / shape.columns, square % shape.columns);
        // A square board keeps the blank's row for the last group.
        let is_left_over = shape.rows == shape.columns && row == 0;
        (!is_left_over, if shape.columns >= shape.rows { (column, row) } else { (row, column) })
    });
    squares.rchunks(MOST_TILES).map(<[usize]>::to_vec).collect()
}

/// Where `square` lies once the board is flipped to bring the blank's home as near to square 0 as it can come.
/// Goals that are flips of each other then share their tables.
pub(super) fn flipped(shape: Shape, square: usize) -> usize {
    let Shape { rows, columns, blank } = shape;
    let flip = |square: usize| {
        let along = |at, blank, side| if 2 * blank >= side { side - 1 - at } else { at };
        (along(square / columns, blank / columns, rows), along(square % columns, blank % columns, columns))
    };
    let ((row, column), (blank_row, blank_column)) = (flip(square), flip(blank));
    if rows == columns && blank_row > blank_column { column * columns + row } else { row * columns + column }
}

/// The shape after those flips.
pub(super) fn upright(shape: Shape) -> Shape {
    Shape { blank: flipped(shape, shape.blank), ..shape }
}

/// The square across the diagonal, if the board has one that passes through the blank's home.
pub(super) fn mirrored(shape: Shape, square: usize) -> usize {
    let Shape { rows, columns, blank } = shape;
    if rows == columns && blank / rows == blank % rows {
        square % rows * rows + square / rows
    } else {
        square
    }
}
