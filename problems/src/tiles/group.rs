//! The small problem behind a distance table: bring a few tiles home, while the others move for free.

use statewalk::{Backward, SearchProblem};

use super::board::Shape;
use super::width::Width;

/// A set of squares, one bit each.
type Squares = u32;

/// A group of tiles on a board whose blank belongs on square 0.
pub(super) struct Group {
    homes: Vec<usize>,
    columns: usize,
    all: Squares,
    not_first_column: Squares,
    not_last_column: Squares,
    neighbours: [Squares; u64::SQUARES],
}

#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// Four bits for the square of each tile. This is also the index into the table.
    pub(super) squares: u32,
    /// Where the blank can go without moving a tile of the group.
    region: Squares,
}

impl Group {
    pub(super) fn new(shape: Shape, homes: &[usize]) -> Self {
        let set = |holds: &dyn Fn(usize) -> bool| {
            (0..shape.squares()).filter(|&square| holds(square)).map(|square| 1 << square).sum()
        };
        Self {
            homes: homes.to_vec(),
            columns: shape.columns,
            all: set(&|_| true),
            not_first_column: set(&|square| square % shape.columns > 0),
            not_last_column: set(&|square| square % shape.columns < shape.columns - 1),
            neighbours: std::array::from_fn(|from| set(&|to| shape.distance(from, to) == 1)),
        }
    }

    pub(super) fn entries(&self) -> u64 {
        1 << (4 * self.homes.len())
    }

    fn square_of(squares: u32, tile: usize) -> u32 {
        squares >> (4 * tile) & 15
    }

    fn free(&self, squares: u32) -> Squares {
        (0..self.homes.len()).fold(self.all, |free, tile| free & !(1 << Self::square_of(squares, tile)))
    }

    #[inline]
    fn flood(&self, mut region: Squares, free: Squares) -> Squares {
        let spread = |region: Squares| {
            let sideways = (region << 1 & self.not_first_column) | (region >> 1 & self.not_last_column);
            (region | sideways | region << self.columns | region >> self.columns) & free
        };
        loop {
            // Testing after every step would cost more in mispredicted branches than it saves.
            let before = spread(spread(spread(region)));
            region = spread(before);
            if region == before {
                return region;
            }
        }
    }
}

impl SearchProblem for Group {
    type State = Placement;
    type Action = ();
    type Key = u64;
    type Cost = u16;

    fn start(&self) -> Placement {
        let squares = self.homes.iter().rev().fold(0, |squares, &home| squares << 4 | home as u32);
        Placement { squares, region: self.flood(1, self.free(squares)) }
    }

    #[inline]
    fn successors(&self, placement: &Placement, emit: &mut impl FnMut((), Placement, u16)) {
        let free = self.free(placement.squares);
        for tile in 0..self.homes.len() {
            let from = Self::square_of(placement.squares, tile);
            let mut targets = self.neighbours[from as usize] & placement.region;
            while targets != 0 {
                let to = targets.trailing_zeros();
                targets &= targets - 1;
                let squares = placement.squares ^ (from ^ to) << (4 * tile);
                emit((), Placement { squares, region: self.flood(1 << from, free ^ 1 << from ^ 1 << to) }, 1);
            }
        }
    }

    fn is_goal(&self, placement: &Placement) -> bool {
        self.memo_key(placement) == self.memo_key(&self.start())
    }

    #[inline]
    fn memo_key(&self, placement: &Placement) -> u64 {
        u64::from(placement.squares << 4 | placement.region.trailing_zeros())
    }

    fn key_bound(&self) -> Option<u64> {
        Some(self.entries() << 4)
    }
}

impl Backward for Group {
    fn goals(&self, emit: &mut impl FnMut(Placement)) {
        emit(self.start());
    }

    #[inline]
    fn predecessors(&self, placement: &Placement, emit: &mut impl FnMut(Placement, u16)) {
        self.successors(placement, &mut |(), previous, cost| emit(previous, cost));
    }
}
