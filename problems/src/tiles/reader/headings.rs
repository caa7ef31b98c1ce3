//! Lines that give the size or the number of the boards below, and whether the boards bear them out.

use statewalk::cli::{InputError, Span};

use super::Settings;
use super::line::Line;
use super::written::Written;

pub(super) struct Heading<'s> {
    text: &'s str,
    number: usize,
    second: Option<usize>,
    pub(super) boards_before: usize,
}

impl<'s> Heading<'s> {
    pub(super) fn new(line: &Line<'s>, boards_before: usize) -> Option<Self> {
        line.size.map(|(number, second)| Self { text: line.text, number, second, boards_before })
    }

    /// The rows and columns, if it gives both.
    pub(super) fn size(&self) -> Option<(usize, usize)> {
        Some((self.number, self.second?))
    }

    pub(super) fn is_size_of(&self, board: &Written<'_>) -> bool {
        let (rows, columns) = (self.number, self.second.unwrap_or(self.number));
        // The 8-puzzle has 8 tiles and 9 squares. A lower number may well be a wrong count.
        let names_puzzle = self.second.is_none() && rows >= 8 && board.squares().wrapping_sub(rows) <= 1;
        [(rows, columns), (columns, rows)].contains(&board.size())
            || board.is_flat && rows.checked_mul(columns) == Some(board.squares())
            || names_puzzle
    }

    /// Gives its rows to each board that is written with a number on each line.
    fn shape(&self, boards: &mut [Written<'_>]) {
        for board in boards.iter_mut().filter(|board| board.is_flat && board.columns == 1) {
            let side = board.squares().isqrt();
            board.columns = self.second.unwrap_or(if side * side == board.squares() { side } else { 1 });
        }
    }

    fn mismatch(&self, place: Span<'_>, boards: &[Written<'_>]) -> InputError {
        let odd = boards.iter().find(|board| !self.is_size_of(board)).map(Written::size);
        let number = self.number;
        place.error(match (self.second, odd) {
            (_, None) => "no board follows this size or count".to_owned(),
            (Some(second), Some((rows, columns))) => {
                format!("this gives the size {number} x {second}, but a board below is {rows} x {columns}")
            }
            (None, Some((rows, columns))) => format!(
                "{number} is neither the number of boards below, which is {}, \
                 nor the size of one of {rows} x {columns}",
                boards.len()
            ),
        })
    }
}

/// Refuses a heading that fits its boards in no way, and notes one that leaves a doubt.
pub(super) fn check(
    all: Span<'_>,
    headings: &[Heading<'_>],
    boards: &mut [Written<'_>],
    settings: Settings,
) -> Result<(), InputError> {
    let total = boards.len();
    let begins_with_board = headings.first().is_some_and(|first| first.boards_before > 0);
    for (at, heading) in headings.iter().enumerate() {
        let &Heading { number, second, boards_before, .. } = heading;
        let place = all.locate(heading.text);
        let own = &mut boards[boards_before..headings.get(at + 1).map_or(total, |next| next.boards_before)];
        let is_size = !own.is_empty() && own.iter().all(|board| heading.is_size_of(board));
        let is_count = match second {
            None => number == own.len() || at == 0 && number == total - boards_before,
            Some(side) => number == own.len() && own.iter().all(|board| board.size() == (side, side)),
        };
        let is_index = second.is_none() && own.len() == 1 && total > 1 && number == boards_before + 1;
        if is_size {
            heading.shape(own);
        }
        if is_size && second.is_none() && !is_count && own.len() > 1 {
            place.note(format_args!(
                "took {number} for the size of the boards; it is not their number, for there are {}",
                own.len()
            ));
        } else if let Some(columns) = second.filter(|&columns| is_size && columns != number) {
            if settings.columns.is_none() && own.iter().any(|board| board.is_flat) {
                place.note(format_args!(
                    "took this for {number} rows of {columns}; --columns {number} reads it the other way"
                ));
            }
        } else if !is_size && !is_count && !is_index {
            // A number after a board may be its length.
            if second.is_some() || !begins_with_board && (boards_before == 0 || !own.is_empty()) {
                return Err(heading.mismatch(place, own));
            }
            place.note_skipped();
        }
    }
    Ok(())
}
