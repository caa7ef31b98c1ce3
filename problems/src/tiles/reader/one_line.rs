//! A board that has all its squares on one line.

use super::Settings;
use super::cells::{Cell, different_below, has_blank, is_whole};
use super::gap;
use super::line::{Line, offset};
use super::written::{Extra, Fault, Written};

/// Korf's table has an estimate, a length and a count of states after each board.
const MOST_NUMBERS_AFTER: usize = 5;

/// Reads boards whose rows are not marked.
#[derive(Clone, Copy)]
pub(super) struct Flat<'s> {
    pub(super) all: &'s str,
    pub(super) settings: Settings,
    /// The rows and columns that a line above has given.
    pub(super) size: Option<(usize, usize)>,
}

impl<'s> Flat<'s> {
    /// The width of a board of `squares`, if there is one.
    pub(super) fn columns(&self, squares: usize) -> Option<usize> {
        match (self.settings.columns, self.size) {
            _ if squares < 2 => None,
            (Some(columns), _) => squares.is_multiple_of(columns).then_some(columns),
            (_, Some((rows, columns))) if rows.checked_mul(columns) == Some(squares) => Some(columns),
            _ if squares.isqrt().pow(2) == squares => Some(squares.isqrt()),
            _ => {
                self.settings.goal_size.filter(|(rows, columns)| rows * columns == squares).map(|size| size.1)
            }
        }
    }

    /// The sound board that `line` holds, if any.
    pub(super) fn find(&self, line: &Line<'s>) -> Option<Written<'s>> {
        let cells = &line.cells;
        let gap = if cells.len() < 3 || has_blank(cells) { None } else { gap::in_line(self.all, cells) };
        let Some(gap) = gap else { return self.among(line, cells) };
        let filled = || {
            let board = self.among(line, &gap.filled(cells)).filter(|board| board.has_mark)?;
            Some(Written { has_guessed_gap: gap.is_guess, ..board })
        };
        // A delimiter at either end may be a spreadsheet's padding.
        if gap.at == 0 || gap.at == cells.len() {
            self.among(line, cells).filter(|board| board.extra == Extra::None).or_else(filled)
        } else {
            filled().or_else(|| self.among(line, cells))
        }
    }

    /// The board among `cells`, which may have an index before it and numbers after it.
    fn among(&self, line: &Line<'s>, cells: &[Cell<'s>]) -> Option<Written<'s>> {
        let count = cells.len();
        let (squares, columns, fits) = (0..count.min(MOST_NUMBERS_AFTER + 2)).find_map(|extras| {
            let squares = count - extras;
            let columns = self.columns(squares)?;
            let fits = [0, 1].map(|start| {
                let Some(board) = cells.get(start..start + squares) else { return false };
                let after = &cells[start + squares..];
                // Four numbers are too easily whole by chance.
                let most_extras = if squares >= 9 { count } else { usize::from(has_blank(board)) };
                extras <= most_extras
                    && (extras == 0 || self.settings.index.is_none_or(|index| index == (start == 1)))
                    && has_blank(board) == has_blank(&cells[start..])
                    && (after.len() < 2 || !are_tiles(after, squares))
                    && is_whole(board)
            });
            fits.contains(&true).then_some((squares, columns, fits))
        })?;
        let (board, after) = cells[usize::from(fits[1])..].split_at(squares);
        let extra = match fits {
            [true, true] => Extra::IndexOrRemark,
            [_, true] => Extra::Index,
            _ if after.is_empty() => Extra::None,
            _ if are_tiles(after, squares) => Extra::RemarkOrTile,
            _ => Extra::Remark,
        };
        let board = Written::new(line.text, board, columns).ok()?;
        Some(Written { is_flat: true, extra, remarks: remark(line, after), ..board })
    }

    /// Why `line` holds no board.
    pub(super) fn fault(&self, line: &Line<'s>) -> Fault<'s> {
        let cells = &line.cells;
        let near_miss = [0, 1].into_iter().find_map(|start| {
            Written::new(line.text, &cells[start..], self.columns(cells.len() - start)?).err()
        });
        near_miss.unwrap_or_else(|| wrong_count(line.text, cells.len(), self.settings))
    }
}

pub(super) fn wrong_count(line: &str, count: usize, settings: Settings) -> Fault<'_> {
    match settings.columns {
        Some(columns) => Fault::new(line, format!("{count} tiles are no board with rows of {columns}")),
        None => {
            Fault::new(line, format!("expected a square board of 4, 9, 16 or 25 tiles but found {count}"))
                .hint("put / between the rows of any other rectangle, or give --columns")
        }
    }
}

/// Whether the numbers after a board of `squares` could be the rest of a larger one.
fn are_tiles(after: &[Cell<'_>], squares: usize) -> bool {
    different_below(after, squares + 2 * after.len() - 1) - different_below(after, squares) == after.len()
}

/// What the line has after its board, from the first of the numbers `after` it.
fn remark<'s>(line: &Line<'s>, after: &[Cell<'s>]) -> Vec<&'s str> {
    after
        .first()
        .map(|first| &line.text[offset(line.text, first.text)..])
        .or(line.remark)
        .into_iter()
        .collect()
}

/// The board of a line that marks its rows, if it is sound behind an index or before one more number.
pub(super) fn marked_with_extras<'s>(line: &Line<'s>) -> Option<Written<'s>> {
    [0, 1].into_iter().find_map(|start| {
        let columns = line.row_starts[0] - start;
        let squares = columns * (line.row_starts.len() + 1);
        let (board, after) = line.cells[start..].split_at_checked(squares)?;
        let are_even = (1..).zip(&line.row_starts).all(|(row, &at)| at == start + row * columns);
        let is_remark = after.len() == 1 && has_blank(board) && !are_tiles(after, squares);
        let board = (columns > 0 && are_even && (after.is_empty() || is_remark)).then_some(board)?;
        let board = Written::new(line.text, board, columns).ok()?;
        Some(Written { is_flat: false, remarks: remark(line, after), ..board })
    })
}
