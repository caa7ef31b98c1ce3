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

/// The only car on the exit row, if the board has no `A`.
pub(super) fn lone(board: &str) -> Option<char> {
    let mut at_exit = ('B'..='Z').filter(|&name| row_of(board, name) == Some(EXIT_ROW));
    at_exit.next().filter(|_| at_exit.next().is_none() && !board.contains('A'))
}

/// What to tell a user who has not named the red car, if `red` is a guess.
pub(super) fn doubt(board: &str, red: char) -> Option<String> {
    let taken = format!("the red car is taken to be {red}, in this board and any like it");
    if red != usual(board) {
        return Some(format!(
            "{taken}, since there is no A and it is the only car along the third row; --red-car LETTER overrules"
        ));
    }
    let rival = rival(board, red)?;
    let is_at_exit = |name| row_of(board, name) == Some(EXIT_ROW);
    Some(if is_at_exit(rival) && !is_at_exit(red) {
        format!(
            "{taken}; this may be wrong, since the game's exit is on the third row, where {rival} lies and {red} does not; if the red car is {rival}, give --red-car {rival}"
        )
    } else {
        format!("{taken}; if it is {rival}, give --red-car {rival}")
    })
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
