//! A board in a `u64`, and its shape.

use std::fmt;

/// The most squares of a board, at four bits each.
pub(super) const MAX_SQUARES: usize = 16;

/// An arrangement of the tiles. [`Tiles::tiles`](super::Tiles::tiles) lists them.
// The blank and the distance follow from the squares, but updating them is quicker than working them out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, packed(2))]
pub struct Board {
    pub(super) squares: Squares,
    pub(super) blank: u8,
    pub(super) manhattan: u8,
}

/// The tile on each square.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Squares(pub(super) u64);

// Square `n`, in reading order, holds its tile in the four bits from `4 * n`. The blank is 0.
impl Squares {
    pub(super) fn from_tiles(tiles: impl DoubleEndedIterator<Item = u8>) -> Self {
        Self(tiles.rev().fold(0, |bits, tile| bits << 4 | u64::from(tile)))
    }

    #[inline]
    pub(super) fn tile(self, square: usize) -> u8 {
        (self.0 >> (4 * square) & 15) as u8
    }

    /// The square of the blank: the lowest four bits that are all zero.
    #[inline]
    pub(super) fn blank(self) -> usize {
        const ONES: u64 = u64::MAX / 15;
        (self.0.wrapping_sub(ONES) & !self.0 & (ONES << 3)).trailing_zeros() as usize / 4 % MAX_SQUARES
    }
}

/// One hexadecimal digit a square, in reading order.
impl fmt::Debug for Squares {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let squares =
            (0..MAX_SQUARES).map(|square| self.tile(square)).max().map_or(0, |last| usize::from(last) + 1);
        (0..squares).try_for_each(|square| write!(f, "{:x}", self.tile(square)))
    }
}

/// The way that the blank moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// The tile above the blank slides down.
    Up,
    /// The tile on the blank's left slides right.
    Left,
    /// The tile on the blank's right slides left.
    Right,
    /// The tile below the blank slides up.
    Down,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Up => "up",
            Self::Left => "left",
            Self::Right => "right",
            Self::Down => "down",
        })
    }
}

/// The solved arrangement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// 1, 2, 3 and so on, then the blank.
    #[default]
    BlankLast,
    /// The blank, then 1, 2, 3 and so on: the convention in research.
    BlankFirst,
}

/// A size of board with its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) goal: Goal,
}

impl Shape {
    pub(super) fn squares(self) -> usize {
        self.rows * self.columns
    }

    /// The square where `tile` belongs.
    pub(super) fn home(self, tile: u8) -> usize {
        match self.goal {
            Goal::BlankFirst => tile.into(),
            Goal::BlankLast => (usize::from(tile) + self.squares() - 1) % self.squares(),
        }
    }

    pub(super) fn solved(self) -> Squares {
        Squares((0..self.squares() as u8).map(|tile| u64::from(tile) << (4 * self.home(tile))).sum())
    }

    pub(super) fn distance(self, a: usize, b: usize) -> usize {
        (a / self.columns).abs_diff(b / self.columns) + (a % self.columns).abs_diff(b % self.columns)
    }

    pub(super) fn neighbours(self, square: usize) -> impl Iterator<Item = (Move, usize)> {
        let (row, column) = (square / self.columns, square % self.columns);
        [
            (row > 0).then(|| (Move::Up, square - self.columns)),
            (column > 0).then(|| (Move::Left, square - 1)),
            (column + 1 < self.columns).then_some((Move::Right, square + 1)),
            (row + 1 < self.rows).then_some((Move::Down, square + self.columns)),
        ]
        .into_iter()
        .flatten()
    }

    /// Each move swaps two squares and moves the blank one step, so on the way to the goal the
    /// permutation's parity must be that of the blank's distance from home.
    pub(super) fn has_wrong_parity(self, board: Squares) -> bool {
        let home = |square| self.home(board.tile(square));
        let inversions: usize = (0..self.squares())
            .map(|later| (0..later).filter(|&earlier| home(earlier) > home(later)).count())
            .sum();
        (inversions + self.distance(board.blank(), self.home(0))) % 2 == 1
    }
}

/// A sum over a board's tiles, worked out in advance for each pair of squares.
pub(super) struct TileSum<T>([[T; 256]; MAX_SQUARES / 2]);

impl<T: Copy + Default + std::ops::Add<Output = T>> TileSum<T> {
    /// `term(square, tile)` is asked for every square and every tile but the blank.
    pub(super) fn new(shape: Shape, term: impl Fn(usize, u8) -> T) -> Self {
        let terms: [[T; 16]; MAX_SQUARES] = std::array::from_fn(|square| {
            let exists = |tile| square < shape.squares() && (1..shape.squares()).contains(&tile);
            std::array::from_fn(|tile| if exists(tile) { term(square, tile as u8) } else { T::default() })
        });
        Self(std::array::from_fn(|pair| {
            std::array::from_fn(|byte| terms[2 * pair][byte % 16] + terms[2 * pair + 1][byte / 16])
        }))
    }

    #[inline(always)]
    pub(super) fn of(&self, board: Squares) -> T {
        self.0
            .iter()
            .zip(board.0.to_le_bytes())
            .fold(T::default(), |sum, (terms, byte)| sum + terms[usize::from(byte)])
    }
}
