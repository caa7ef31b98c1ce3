use std::io::{self, Write};

use statewalk::SolutionOf;

use super::floor::Squares;
use super::{Position, Sokoban};
use crate::viewport::Viewport;

/// The rows and columns of the player and the boxes, such as `@1,1 $1,3 2,4`.
pub(super) fn label(sokoban: &Sokoban, position: &Position) -> String {
    let place = |square| {
        let (row, column) = sokoban.level.floor.place(square);
        format!("{row},{column}")
    };
    let boxes: Vec<_> = sokoban.level.packing.unpack(&position.key.boxes).map(place).collect();
    format!("@{} ${}", place(position.player), boxes.join(" "))
}

/// The position as an XSB level.
pub(super) fn draw(sokoban: &Sokoban, position: &Position) -> String {
    let level = &sokoban.level;
    let boxes = Squares::wall_and(level.packing.unpack(&position.key.boxes));
    let width = level.rows.iter().map(Vec::len).max().unwrap_or(0);
    Viewport::whole(level.rows.len(), width).draw(|row, column| {
        let Some(square) = level.floor.square_at((row, column)) else {
            return match level.rows[row].get(column) {
                None | Some(b'-' | b'_') => ' ',
                Some(&symbol) => symbol.into(),
            };
        };
        let [off_goal, on_goal] = match square {
            _ if square == position.player => ['@', '+'],
            _ if boxes.contains(square) => ['$', '*'],
            _ => [' ', '.'],
        };
        if level.is_goal_square(square) { on_goal } else { off_goal }
    })
}

/// The level after each push, and last the LURD string.
pub(super) fn show(sokoban: &Sokoban, solution: &SolutionOf<Sokoban>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "start\n{}\n", draw(sokoban, &solution.states[0]))?;
    for (number, (step, position)) in (1..).zip(solution.actions.iter().zip(&solution.states[1..])) {
        if step.is_push {
            writeln!(out, "{number}. {step}\n{}\n", draw(sokoban, position))?;
        }
    }
    let letters =
        sokoban.lurd(&solution.actions).ok_or_else(|| io::Error::other("the solution cannot be played"))?;
    writeln!(out, "cost {}\n{letters}", solution.cost)
}
