//! Which piece is the red car. Fogleman's database calls it `A`, and the game's own cards `X`.

use super::piece::SIDE;

/// The row that has the exit in the game itself, from 0.
const EXIT_ROW: usize = 2;

/// The row of the piece `name`, if it lies on two squares of one row, as a red car does.
fn row_of(board: &str, name: char) -> Option<usize> {
    let (first, last) = (board.find(name)?, board.rfind(name)?);
    (last == first + 1 && last % SIDE != 0).then_some(first / SIDE)
}

/// `X` if it lies on the exit row and `A` does not, and else `A`.
pub(super) fn usual(board: &str) -> char {
    let is_at_exit = |name| row_of(board, name) == Some(EXIT_ROW);
    if is_at_exit('X') && !is_at_exit('A') { 'X' } else { 'A' }
}

/// The piece that a user means by `letter`. Some programs write the red car alone in small letters.
pub(super) fn named(board: &str, letter: char) -> char {
    let is_other_symbol = letter == 'o' || letter == 'x' && board.contains('X');
    if board.contains(letter) && !is_other_symbol { letter } else { letter.to_ascii_uppercase() }
}

/// Another piece that the board's writer may have meant, where `red` is the [`usual`] one.
pub(super) fn rival(board: &str, red: char) -> Option<char> {
    let other = if red == 'A' { 'X' } else { 'A' };
    match row_of(board, red) {
        Some(EXIT_ROW) if red == 'A' => (row_of(board, other) == Some(EXIT_ROW)).then_some(other),
        Some(EXIT_ROW) => row_of(board, other).map(|_| other),
        _ => {
            let at_exit = ('B'..='Z').chain(['x']).rfind(|&name| row_of(board, name) == Some(EXIT_ROW));
            at_exit.or(row_of(board, other).map(|_| other))
        }
    }
}
