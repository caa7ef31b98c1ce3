//! What all boards of one shape have in common, worked out once.

use std::any::Any;
use std::sync::OnceLock;

use super::board::{Goal, MAX_SQUARES, Move, Shape, Squares, TileSum};
use super::width::{Array, Width};

pub(super) struct Geometry<K: Width> {
    neighbours: K::PerValue<Neighbours<K>>,
    pub(super) manhattan: TileSum<K, K::Distance>,
}

#[derive(Clone, Copy)]
struct Neighbours<K: Width> {
    count: u8,
    slides: [Slide<K>; 4],
}

/// One way to fill a blank square.
#[derive(Clone, Copy)]
pub(super) struct Slide<K: Width> {
    pub(super) step: Move,
    pub(super) from: u8,
    /// A 1 on each of the two squares.
    pub(super) ends: K,
    /// What each tile adds to the Manhattan distance by making this slide.
    pub(super) change: K::PerValue<i8>,
}

impl<K: Width> Geometry<K> {
    /// Made once for each shape and width, so that a file of a million boards stays small.
    pub(super) fn of(shape: Shape) -> &'static Self {
        // Both widths share this, as a static cannot be generic.
        static ALL: [[OnceLock<Box<dyn Any + Send + Sync>>; 4]; MAX_SQUARES * MAX_SQUARES] =
            [const { [const { OnceLock::new() }; _] }; _];
        let size = (shape.rows - 1) * MAX_SQUARES + shape.columns - 1;
        let kind = 2 * usize::from(K::SQUARES == MAX_SQUARES) + usize::from(shape.goal == Goal::BlankFirst);
        let made = ALL[size][kind].get_or_init(|| Box::new(Self::new(shape)));
        made.downcast_ref().expect("each width has places of its own")
    }

    fn new(shape: Shape) -> Self {
        let away = |square, tile: u8| shape.distance(square, shape.home(tile)) as u8;
        let unused = Slide { step: Move::Up, from: 0, ends: K::from(0), change: Array::from_fn(|_| 0) };
        let neighbours = Array::from_fn(|blank| {
            let mut near = Neighbours { count: 0, slides: [unused; 4] };
            for (step, from) in shape.neighbours(blank).filter(|_| blank < shape.squares()) {
                let change =
                    Array::from_fn(|tile| away(blank, tile as u8) as i8 - away(from, tile as u8) as i8);
                let Squares(ends) = Squares::new([(from, 1), (blank, 1)]);
                near.slides[usize::from(near.count)] = Slide { step, from: from as u8, ends, change };
                near.count += 1;
            }
            near
        });
        Self { neighbours, manhattan: TileSum::new(shape, |square, tile| away(square, tile).into()) }
    }

    #[inline(always)]
    pub(super) fn slides_into(&self, blank: u8) -> &[Slide<K>] {
        let Neighbours { count, slides } = &self.neighbours.as_ref()[usize::from(blank) % K::VALUES];
        &slides[..usize::from(*count)]
    }
}
