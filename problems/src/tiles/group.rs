//! The small problem behind a distance table: bring a few tiles home, while the others move for free.

use statewalk::{Backward, SearchProblem};

use super::board::{MAX_SQUARES, Shape};
use super::width::MOST_TILES;

/// A set of squares, one bit each.
type Squares = u32;

/// A group of tiles on a board.
pub(super) struct Group {
    homes: Vec<usize>,
    blank: usize,
    /// The base in which a placement is written.
    radix: u32,
    pub(super) entries: u64,
    columns: usize,
    all: Squares,
    not_first_column: Squares,
    not_last_column: Squares,
    neighbours: [Squares; MAX_SQUARES],
}

#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// A digit for the square of each tile. This is also the index into the table. A rank would halve the table,
    /// but cannot be summed tile by tile.
    pub(super) squares: u32,
    /// Where the blank can go without moving a tile of the group.
    region: Squares,
}

impl Group {
    pub(super) fn new(shape: Shape, homes: &[usize], radix: u32) -> Self {
        let set = |holds: &dyn Fn(usize) -> bool| {
            (0..shape.squares()).filter(|&square| holds(square)).map(|square| 1 << square).sum()
        };
        Self {
            homes: homes.to_vec(),
            blank: shape.blank,
            radix,
            entries: u64::from(radix).pow(homes.len() as u32),
            columns: shape.columns,
            all: set(&|_| true),
            not_first_column: set(&|square| square % shape.columns > 0),
            not_last_column: set(&|square| square % shape.columns < shape.columns - 1),
            neighbours: std::array::from_fn(|from| set(&|to| shape.distance(from, to) == 1)),
        }
    }

    /// The first square that the blank can reach at the goal. Goals that agree on it have the same table.
    pub(super) fn blanks_region(&self) -> u32 {
        self.start().region.trailing_zeros()
    }

    fn free(&self, taken: &[u32]) -> Squares {
        taken.iter().fold(self.all, |free, square| free & !(1 << square))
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
        let homes: Vec<u32> = self.homes.iter().map(|&home| home as u32).collect();
        let squares = homes.iter().rfold(0, |squares, &home| squares * self.radix + home);
        Placement { squares, region: self.flood(1 << self.blank, self.free(&homes)) }
    }

    #[inline]
    fn successors(&self, placement: &Placement, emit: &mut impl FnMut((), Placement, u16)) {
        let (taken, mut digits) = (&mut [0; MOST_TILES][..self.homes.len()], placement.squares);
        for square in taken.iter_mut() {
            (*square, digits) = (digits % self.radix, digits / self.radix);
        }
        let (free, mut weight) = (self.free(taken), 1);
        for &from in taken.iter() {
            let mut targets = self.neighbours[from as usize] & placement.region;
            while targets != 0 {
                let to = targets.trailing_zeros();
                targets &= targets - 1;
                let squares = placement.squares - from * weight + to * weight;
                emit((), Placement { squares, region: self.flood(1 << from, free ^ 1 << from ^ 1 << to) }, 1);
            }
            weight *= self.radix;
        }
    }

    fn is_goal(&self, placement: &Placement) -> bool {
        self.memo_key(placement) == self.memo_key(&self.start())
    }

    /// Most regions begin on one of the first squares, so this order keeps most keys close together.
    #[inline]
    fn memo_key(&self, placement: &Placement) -> u64 {
        u64::from(placement.region.trailing_zeros()) * self.entries + u64::from(placement.squares)
    }

    fn key_bound(&self) -> Option<u64> {
        Some(self.entries * u64::from(self.all.count_ones()))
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
