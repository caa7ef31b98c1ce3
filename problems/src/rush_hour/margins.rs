//! What stands around a board: a label, a drawn frame, or a solution.

use statewalk::cli::Span;

use super::piece::{SIDE, SQUARES, is_symbol};

const SIDES: [char; 3] = ['|', '│', '║'];

/// Whether `line` is a solution, or the top or bottom of a frame.
pub(super) fn is_margin(line: Span<'_>) -> bool {
    let text = line.as_str();
    text.get(.."solution".len()).is_some_and(|start| start.eq_ignore_ascii_case("solution"))
        || text.chars().all(|found| "+-= ─═┌┐└┘╔╗╚╝".contains(found))
}

/// The board in `Puzzle 1: BOARD`.
pub(super) fn without_label(line: Span<'_>) -> Span<'_> {
    match line.as_str().split_once(':') {
        Some((label, board))
            if board.matches(is_symbol).count() > SQUARES - SIDE && label.len() < SQUARES =>
        {
            line.locate(label).note_skipped();
            line.locate(board).trim()
        }
        _ => line,
    }
}

/// The row in `|AA...O|`, or in `|PXXQ.O =>` at the exit.
pub(super) fn without_frame(line: Span<'_>) -> Span<'_> {
    let Some(inside) = line.as_str().strip_prefix(SIDES) else { return line };
    line.locate(inside.trim_end_matches(|found| SIDES.contains(&found) || " -=>→".contains(found)))
}
