use std::io::{self, Write};

use super::boards::{Boards, EMPTY};
use super::{Pattern, Step, Sweep};
use crate::viewport::Viewport;

/// The next square and the window of targets, such as `(1,0) 0110>`.
pub(super) fn label(pattern: &Pattern, sweep: Sweep) -> String {
    let boards = pattern.boards();
    if sweep.decided() == boards.before.len() {
        return "done".to_owned();
    }
    let (row, column) = boards.place(sweep.decided());
    let window: String = (0..2 * boards.narrow_side())
        .map(|bit| if sweep.taken() >> bit & 1 == 1 { '1' } else { '0' })
        .collect();
    format!("({row},{column}) {window}{}", if sweep.came_along() { ">" } else { "" })
}

/// Both boards, with `-` for each symbol that has moved and `*` for each target that is filled.
pub(super) fn draw(pattern: &Pattern, sweep: Sweep) -> String {
    let boards = pattern.boards();
    let (side, next) = (boards.narrow_side(), sweep.decided());
    let is_filled = |target: usize| match (target + side).checked_sub(next) {
        None => true,
        Some(bit) => bit < 2 * side && sweep.taken() >> bit & 1 == 1,
    };
    let view = Viewport::around(boards.place(next), boards.height, boards.width);
    let draw = |board: &[u8], is_done: &dyn Fn(usize) -> bool, mark| {
        view.draw(|row, column| match boards.square(row, column) {
            square if board[square] != EMPTY && is_done(square) => mark,
            square => board[square].into(),
        })
    };
    let (before, after) =
        (draw(&boards.before, &|square| square < next, '-'), draw(&boards.after, &is_filled, '*'));
    let beside = |(before, after): (&str, &str)| {
        if before.starts_with("rows") { before.to_owned() } else { format!("{before} {after}") }
    };
    before.lines().zip(after.lines()).map(beside).collect::<Vec<_>>().join("\n")
}

/// The first board, each symbol's move, and the second board. Both arrows of a swap are doubled.
pub(super) fn show(boards: &Boards, steps: &[Step], out: &mut dyn Write) -> io::Result<()> {
    let step_at = |row, column| steps[boards.square(row, column)];
    let arrow = |row: usize, column: usize| match step_at(row, column) {
        Step::Empty => '.',
        Step::Stay => '•',
        Step::Up if step_at(row - 1, column) == Step::Down => '⇑',
        Step::Down if step_at(row + 1, column) == Step::Up => '⇓',
        Step::Left if step_at(row, column - 1) == Step::Right => '⇐',
        Step::Right if step_at(row, column + 1) == Step::Left => '⇒',
        Step::Up => '↑',
        Step::Down => '↓',
        Step::Left => '←',
        Step::Right => '→',
    };
    let width = (2 * boards.width - 1).max("before".len());
    let padded = |text: String| format!("{text}{}", " ".repeat(width - text.chars().count()));
    writeln!(out, "{}   {}   after", padded("before".into()), padded("moves".into()))?;
    for row in 0..boards.height {
        let line = |square: &dyn Fn(usize) -> char| {
            (0..boards.width).map(|column| square(column).to_string()).collect::<Vec<_>>().join(" ")
        };
        let symbols = |board: &[u8]| line(&|column| board[boards.square(row, column)].into());
        let moves = line(&|column| arrow(row, column));
        writeln!(
            out,
            "{}   {}   {}",
            padded(symbols(&boards.before)),
            padded(moves),
            symbols(&boards.after)
        )?;
    }
    for (row, column) in (0..boards.height).flat_map(|row| (0..boards.width).map(move |column| (row, column)))
    {
        match arrow(row, column) {
            '⇒' => writeln!(out, "swap ({row},{column}) and ({row},{})", column + 1)?,
            '⇓' => writeln!(out, "swap ({row},{column}) and ({},{column})", row + 1)?,
            _ => {}
        }
    }
    Ok(())
}
