//! The player and the boxes in 64 bytes. With no heap data, a memory limit counts all of a state.

use super::floor::Square;

const SLOTS: usize = 31;

/// Where the player and the boxes are: the key of a [`Position`](super::Position).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    pub(super) player: Square,
    pub(super) boxes: Boxes,
}

/// A set of squares, which only its level's [`Packing`] can read. Equal sets have equal slots.
pub(super) type Boxes = [u16; SLOTS];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Packing {
    /// The sorted squares of this many boxes, one in each slot.
    List(usize),
    /// One bit for each square.
    Bits,
}

impl Packing {
    pub(super) const MAX_LISTED: usize = SLOTS;
    pub(super) const MAX_BITS: usize = 16 * SLOTS;

    pub(super) fn choose(boxes: usize, squares: usize) -> Option<Self> {
        if boxes <= Self::MAX_LISTED {
            Some(Self::List(boxes))
        } else {
            (squares <= Self::MAX_BITS).then_some(Self::Bits)
        }
    }

    /// `squares` must be sorted.
    pub(super) fn pack(self, squares: &[Square]) -> Boxes {
        let mut boxes = [0; SLOTS];
        match self {
            Self::List(count) => boxes[..count].copy_from_slice(squares),
            Self::Bits => squares.iter().for_each(|&square| flip(&mut boxes, square)),
        }
        boxes
    }

    /// The squares, in order.
    #[inline]
    pub(super) fn unpack(self, boxes: &Boxes) -> impl Iterator<Item = Square> + Clone {
        let (listed, bits) = match self {
            Self::List(count) => (&boxes[..count], 0),
            Self::Bits => (&boxes[..0], Self::MAX_BITS as Square),
        };
        let is_set = |&square: &Square| boxes[usize::from(square / 16)] >> (square % 16) & 1 == 1;
        listed.iter().copied().chain((0..bits).filter(is_set))
    }

    pub(super) fn moved(self, mut boxes: Boxes, from: Square, to: Square) -> Boxes {
        match self {
            Self::List(count) => {
                let listed = &mut boxes[..count];
                listed.iter_mut().filter(|square| **square == from).for_each(|square| *square = to);
                listed.sort_unstable();
            }
            Self::Bits => [from, to].into_iter().for_each(|square| flip(&mut boxes, square)),
        }
        boxes
    }
}

fn flip(boxes: &mut Boxes, square: Square) {
    boxes[usize::from(square / 16)] ^= 1 << (square % 16);
}
