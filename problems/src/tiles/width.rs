//! The two integers that hold a board, and all that differs between them.

#![allow(unreachable_pub, reason = "Rust 1.89 overlooks that the bounds of `Width` need `Entry` and `Array`")]

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Shl, Shr};

use statewalk::PackedKey;

/// The most tiles of a group. Its table has 16 million entries on the 15-puzzle, and 244 million on the 24-puzzle.
pub(super) const MOST_TILES: usize = 6;

/// `u64` or `u128`. It has no public name, so there are no others.
pub trait Width:
    PackedKey
    + From<u8>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Mul<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    /// The bits of one square.
    const BITS: usize;
    /// The most squares of a board.
    const SQUARES: usize;
    /// The numbers that fit one square. A remainder by this spares the check of an index.
    const VALUES: usize = 1 << Self::BITS;
    /// The most groups into which the tiles are split for distance tables.
    const GROUPS: usize = (Self::SQUARES - 1).div_ceil(MOST_TILES);
    /// A 1 on every square.
    const ONES: Self;

    /// Holds any Manhattan distance. On one row of 25 squares, that can be 312.
    type Distance: Entry + Default + Eq + Hash + Debug + From<u8> + Into<u16> + Add<Output = Self::Distance>;
    /// An entry for each value of a square.
    type PerValue<T: Entry>: Array<T>;
    /// An entry for each value of each pair of squares.
    type PerPair<T: Entry>: Array<T>;

    /// The lowest bits.
    fn low(self) -> usize;
    fn trailing_zeros(self) -> usize;
    fn wrapping_sub(self, other: Self) -> Self;
    fn changed(distance: Self::Distance, change: i8) -> Self::Distance;
}

/// What the tables that all boards share can hold.
pub trait Entry: Copy + Send + Sync + 'static {}

impl<T: Copy + Send + Sync + 'static> Entry for T {}

/// An array whose length follows from a [`Width`], which generic code cannot write out.
pub trait Array<T>: Entry + AsRef<[T]> {
    fn from_fn(entry: impl FnMut(usize) -> T) -> Self;
}

impl<T: Entry, const N: usize> Array<T> for [T; N] {
    fn from_fn(entry: impl FnMut(usize) -> T) -> Self {
        std::array::from_fn(entry)
    }
}

macro_rules! width {
    ($word:ty, $bits:literal, $distance:ty) => {
        impl Width for $word {
            const BITS: usize = $bits;
            const SQUARES: usize = <$word>::BITS as usize / $bits;
            const ONES: Self = (Self::MAX >> (<$word>::BITS % $bits)) / ((1 << $bits) - 1);

            type Distance = $distance;
            type PerValue<T: Entry> = [T; Self::VALUES];
            type PerPair<T: Entry> = [T; Self::SQUARES.div_ceil(2) * Self::VALUES * Self::VALUES];

            #[inline(always)]
            fn low(self) -> usize {
                self as usize
            }
            #[inline(always)]
            fn trailing_zeros(self) -> usize {
                self.trailing_zeros() as usize
            }
            #[inline(always)]
            fn wrapping_sub(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
            #[inline(always)]
            fn changed(distance: $distance, change: i8) -> $distance {
                distance.wrapping_add_signed(change.into())
            }
        }
    };
}

width!(u64, 4, u8);
width!(u128, 5, u16);
