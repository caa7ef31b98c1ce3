use std::f64::consts::SQRT_2;
use std::sync::Arc;

use statewalk::{Backward, SearchProblem};

use super::{Direction, GridError, Map, Square};

/// A start and a goal on a map, which many routes can share.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    map: Arc<Map>,
    start: Square,
    goal: Square,
    pub(super) stated_length: Option<f64>,
}

impl Route {
    /// The route from `start` to `goal`.
    ///
    /// # Errors
    ///
    /// If either is off the map or not passable.
    pub fn new(map: Arc<Map>, start: Square, goal: Square) -> Result<Self, GridError> {
        map.check_end(start)?;
        map.check_end(goal)?;
        Ok(Self { map, start, goal, stated_length: None })
    }

    /// The map.
    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    /// Where the route ends.
    pub fn goal(&self) -> Square {
        self.goal
    }

    /// The rounded optimal length that the scenario file gave. No search uses it.
    pub fn stated_length(&self) -> Option<f64> {
        self.stated_length
    }
}

impl SearchProblem for Route {
    type State = Square;
    type Action = Direction;
    type Key = u64;
    type Cost = f64;

    fn start(&self) -> Square {
        self.start
    }

    #[inline]
    fn successors(&self, square: &Square, emit: &mut impl FnMut(Direction, Square, f64)) {
        let mut exits = self.map.exits(*square);
        while exits != 0 {
            let direction = Direction::ALL[exits.trailing_zeros() as usize];
            exits &= exits - 1;
            emit(direction, square.moved(direction.offset()), direction.length());
        }
    }

    #[inline]
    fn is_goal(&self, square: &Square) -> bool {
        *square == self.goal
    }

    #[inline]
    fn memo_key(&self, square: &Square) -> u64 {
        self.map.index(*square) as u64
    }

    /// The length on an empty map.
    #[inline]
    fn heuristic(&self, square: &Square) -> f64 {
        let (across, down) = (square.x.abs_diff(self.goal.x), square.y.abs_diff(self.goal.y));
        f64::from(across.abs_diff(down)) + SQRT_2 * f64::from(across.min(down))
    }

    fn key_bound(&self) -> Option<u64> {
        Some((self.map.width() * self.map.height()) as u64)
    }
}

impl Backward for Route {
    fn goals(&self, emit: &mut impl FnMut(Square)) {
        emit(self.goal);
    }

    // Water can be left but not entered, so the exits of `square` itself will not do.
    #[inline]
    fn predecessors(&self, square: &Square, emit: &mut impl FnMut(Square, f64)) {
        for direction in Direction::ALL {
            let (right, down) = direction.offset();
            let previous = square.moved((-right, -down));
            if self.map.contains(previous) && self.map.exits(previous) >> direction as u8 & 1 == 1 {
                emit(previous, direction.length());
            }
        }
    }
}
