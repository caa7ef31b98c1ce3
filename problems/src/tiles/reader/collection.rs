//! The boards of a whole input, and the titles, sizes and counts between them.

use super::headings::Heading;
use super::line::{Kind, Line};
use super::rows::Cursor;
use super::written::{Fault, Written};

/// A board's length, then a count, then a size.
const MOST_HEADINGS_IN_A_ROW: usize = 3;

#[derive(Default)]
pub(super) struct Collection<'s> {
    pub(super) boards: Vec<Written<'s>>,
    pub(super) headings: Vec<Heading<'s>>,
    pub(super) titles: Vec<&'s str>,
}

impl<'s> Collection<'s> {
    /// A line of one or two numbers may be a row of a narrow board, or a size or a count. It is a row if the
    /// whole input can be read so. If neither reading works, the one that got further knows the fault.
    pub(super) fn read(start: Cursor<'_, 's>) -> Result<Self, Fault<'s>> {
        let (mut as_rows, mut as_headings) = (start, start);
        Self::read_on(&mut as_rows, false).or_else(|first| {
            Self::read_on(&mut as_headings, true).map_err(|second| {
                if as_rows.entries.len() < as_headings.entries.len() { first } else { second }
            })
        })
    }

    fn read_on(cursor: &mut Cursor<'_, 's>, has_headings: bool) -> Result<Self, Fault<'s>> {
        let mut found = Self::default();
        while !cursor.entries.is_empty() {
            let Some(line) = cursor.line() else {
                found.boards.push(cursor.board()?);
                continue;
            };
            *cursor = cursor.advanced();
            let heading =
                Heading::new(&line, found.boards.len()).filter(|_| has_headings && found.has_room());
            let sized = heading.as_ref().and_then(|heading| board_of_size(heading, *cursor));
            if let Some(heading) =
                heading.filter(|heading| sized.is_some() || is_no_row(heading, &line, *cursor))
            {
                cursor.flat.size = heading.size();
                found.headings.push(heading);
                if let Some((board, after)) = sized {
                    found.boards.push(board);
                    *cursor = after;
                }
            } else if is_title(&line, *cursor) {
                found.titles.push(line.text);
            } else {
                let below = cursor.entries.len();
                found.boards.push(cursor.board_from(&line)?);
                if line.has_bare_label && cursor.entries.len() < below {
                    return Err(Fault::new(
                        line.text,
                        "this may be a title, or a label and a board's first row",
                    )
                    .hint("put # before a title, or a label on a line of its own"));
                }
            }
        }
        Ok(found)
    }

    fn has_room(&self) -> bool {
        let earlier = self.headings.iter().rev().nth(MOST_HEADINGS_IN_A_ROW - 1);
        earlier.is_none_or(|heading| heading.boards_before < self.boards.len())
    }
}

fn is_title<'s>(line: &Line<'s>, below: Cursor<'_, 's>) -> bool {
    match line.kind {
        Kind::Data => false,
        Kind::Title => true,
        // A lone `x` may be the blank of a column, but not of one that has its own.
        Kind::Doubtful
            if line.cells.len() == 1 && { below }.board().is_ok_and(|board| board.numbers.contains(&0)) =>
        {
            true
        }
        Kind::Doubtful => {
            let mut with_it = below;
            let is_sound = with_it.board_from(line).is_ok();
            let rows_below = below.entries.len() - with_it.entries.len();
            if is_sound && rows_below > 0 {
                return false;
            }
            if rows_below < 2 && !is_as_wide(line, below) {
                return true;
            }
            // It may still be a row, with a slip in it or below it.
            { below }.board().map_or(line.has_bare_label, |board| !nearly_extends(line, board.squares()))
        }
    }
}

/// The board below `heading` and the place after it, if it has the size that the heading gives.
fn board_of_size<'e, 's>(
    heading: &Heading<'s>,
    mut below: Cursor<'e, 's>,
) -> Option<(Written<'s>, Cursor<'e, 's>)> {
    below.flat.size = heading.size();
    let board = below.board().ok().filter(|board| heading.is_size_of(board))?;
    Some((board, below))
}

fn is_no_row<'s>(heading: &Heading<'s>, line: &Line<'s>, below: Cursor<'_, 's>) -> bool {
    let could_be_row =
        heading.size().is_some_and(|(rows, columns)| rows != columns) && is_as_wide(line, below);
    !could_be_row && { below }.board_from(line).is_err()
}

/// Whether `line` has mostly the tiles that one more row would add to a board of `squares`.
fn nearly_extends(line: &Line<'_>, squares: usize) -> bool {
    let (values, width) = (line.cells.iter().map(|cell| cell.value as usize), line.cells.len());
    values.clone().all(|value| value < squares + width)
        && 2 * values.filter(|&value| value >= squares).count() > width
}

fn is_as_wide<'s>(line: &Line<'s>, below: Cursor<'_, 's>) -> bool {
    below.row().is_some_and(|next| {
        next.kind == Kind::Data && next.row_starts.is_empty() && next.cells.len() == line.cells.len()
    })
}
