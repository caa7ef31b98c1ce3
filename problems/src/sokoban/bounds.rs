//! What is known without a search: the pushes still needed, and the positions that are lost.

use std::collections::VecDeque;

use super::floor::{Direction, Square, Squares, WALL};
use super::level::Level;
use super::matching;
use super::placement::Boxes;

#[derive(Clone, Debug)]
pub(super) struct Bounds {
    /// For each square, the pushes to each goal if no other box is in the way.
    pushes: Vec<Vec<u16>>,
    /// For each square, the least of those.
    nearest: Vec<u16>,
    /// The squares from which a box can reach no goal.
    dead: Squares,
}

impl Bounds {
    pub(super) fn new(level: &Level) -> Self {
        let squares = level.floor.len();
        // More than any real distance. As a bound it is sound, since the true cost is infinite.
        let never = squares as u16;
        let mut pushes = vec![Vec::new(); squares];
        for goal in level.goals.iter().flat_map(|goals| level.packing.unpack(goals)) {
            let pulls = pull_from(level, goal, never);
            pushes.iter_mut().zip(pulls).for_each(|(to_goals, distance)| to_goals.push(distance));
        }
        let nearest: Vec<_> =
            pushes.iter().map(|to_goals| to_goals.iter().copied().min().unwrap_or(never)).collect();
        let dead = Squares::wall_and((0..never).filter(|&square| nearest[usize::from(square)] == never));
        Self { pushes, nearest, dead }
    }

    /// No solution has fewer pushes than this.
    pub(super) fn fewest_pushes(&self, level: &Level, boxes: &Boxes) -> u32 {
        let squares = level.packing.unpack(boxes).map(usize::from);
        let goals = self.pushes[0].len();
        if !(2..=matching::MAX_SIZE).contains(&goals) {
            return squares.map(|square| u32::from(self.nearest[square])).sum();
        }
        let mut costs: [&[u16]; matching::MAX_SIZE] = Default::default();
        costs.iter_mut().zip(squares).for_each(|(row, square)| *row = &self.pushes[square]);
        matching::cheapest(&costs[..goals])
    }

    /// Whether a box is on a dead square, or is off a goal and can never move again.
    pub(super) fn is_lost(&self, level: &Level, boxes: &Boxes) -> bool {
        let boxes = level.packing.unpack(boxes);
        if level.goals.is_none() || boxes.clone().any(|square| self.dead.contains(square)) {
            return true;
        }
        // Suppose that all boxes are stuck, and release each one that the rest do not hold.
        let mut stuck = Squares::wall_and(boxes.clone());
        loop {
            let (mut released, mut stuck_off_goal) = (false, false);
            for square in boxes.clone() {
                if !stuck.contains(square) {
                    continue;
                }
                let can_slide = |side: Direction| {
                    let ends = [side, side.opposite()].map(|side| level.floor.beside(square, side));
                    !ends.iter().any(|&end| stuck.contains(end))
                        && !ends.iter().all(|&end| self.dead.contains(end))
                };
                if can_slide(Direction::Left) || can_slide(Direction::Up) {
                    stuck.remove(square);
                    released = true;
                } else {
                    stuck_off_goal |= self.nearest[usize::from(square)] > 0;
                }
            }
            if !(released && stuck_off_goal) {
                return stuck_off_goal;
            }
        }
    }
}

/// The pushes from each square to `goal`, found by pulling a lone box away from it.
fn pull_from(level: &Level, goal: Square, never: u16) -> Vec<u16> {
    let mut distances = vec![never; level.floor.len()];
    distances[usize::from(goal)] = 0;
    let mut queue = VecDeque::from([goal]);
    while let Some(square) = queue.pop_front() {
        for side in Direction::ALL {
            let from = level.floor.beside(square, side);
            if from != WALL && level.floor.beside(from, side) != WALL && distances[usize::from(from)] == never
            {
                distances[usize::from(from)] = distances[usize::from(square)] + 1;
                queue.push_back(from);
            }
        }
    }
    distances
}
