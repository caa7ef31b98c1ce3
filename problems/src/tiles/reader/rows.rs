//! Finds where a board ends, from its numbers: it is as large as its highest tile asks for.

use std::collections::HashSet;

use statewalk::cli::{Matrix, Span};

use super::cells::{Cell, MOST_CELLS, has_blank, is_whole, value};
use super::entries::Entry;
use super::gap;
use super::line::{Kind, Line, offset};
use super::one_line::{Flat, marked_with_extras};
use super::stated::Stated;
use super::written::{Fault, Written};

/// A place among the entries. A copy of it tries a reading.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'e, 's> {
    pub(super) entries: &'e [Entry<'s>],
    pub(super) stated: &'e Stated<'s>,
    pub(super) flat: Flat<'s>,
}

impl<'s> Cursor<'_, 's> {
    /// The next entry, if it is a line.
    pub(super) fn line(&self) -> Option<Line<'s>> {
        match self.entries.first()? {
            Entry::Line(text) => Some(Line::new(text)),
            Entry::Matrix(..) => None,
        }
    }

    #[must_use]
    pub(super) fn advanced(self) -> Self {
        Self { entries: self.entries.get(1..).unwrap_or_default(), ..self }
    }

    /// The next line, if it could be one more row of a board.
    pub(super) fn row(&self) -> Option<Line<'s>> {
        self.line().filter(|line| line.kind != Kind::Title && !line.has_bare_label || line.slip.is_some())
    }

    /// Reads the board that begins here.
    pub(super) fn board(&mut self) -> Result<Written<'s>, Fault<'s>> {
        let entry = self.entries.first();
        *self = self.advanced();
        match entry {
            Some(Entry::Line(text)) => self.board_from(&Line::new(text)),
            Some(Entry::Matrix(line, rows)) => self.matrix(line, rows),
            None => Err(Fault::expected(self.end(), "a board")),
        }
    }

    /// Reads the board that begins on `line`, which has been passed.
    pub(super) fn board_from(&mut self, line: &Line<'s>) -> Result<Written<'s>, Fault<'s>> {
        let below = *self;
        self.single_board(line).map_err(|fault| below.side_by_side(line).unwrap_or(fault))
    }

    /// The fault of rows from `first` on whose halves are two boards.
    fn side_by_side(mut self, first: &Line<'s>) -> Option<Fault<'s>> {
        const MOST_ROWS: usize = 8;
        let width = Some(first.cells.len()).filter(|&width| width >= 4 && width.is_multiple_of(2))?;
        let (mut left, mut right) = (first.cells[..width / 2].to_vec(), first.cells[width / 2..].to_vec());
        for _ in 1..MOST_ROWS {
            let row = self.row().filter(|row| row.cells.len() == width)?;
            left.extend(&row.cells[..width / 2]);
            right.extend(&row.cells[width / 2..]);
            if is_whole(&left) && is_whole(&right) {
                let fault = Fault::new(right[0].text, "two boards stand side by side");
                return Some(fault.hint("put one board below the other, or give a goal with --goal"));
            }
            self = self.advanced();
        }
        None
    }

    fn single_board(&mut self, line: &Line<'s>) -> Result<Written<'s>, Fault<'s>> {
        check_strays(line)?;
        let count = line.cells.len();
        if !line.row_starts.is_empty() {
            return marked_with_extras(line).map_or_else(|| self.marked(line), Ok);
        }
        // The first row of a board that is nearly solved looks like a board counted from 1.
        let mistakes = if has_blank(&line.cells) { 0 } else { count / 3 };
        let is_small = count == 4 && line.cells.iter().all(|cell| cell.value < 4);
        let flat = Flat { size: self.stated.size(line.text, count).or(self.flat.size), ..self.flat };
        match flat.find(line) {
            Some(board) if !self.goes_on(&line.cells, mistakes) => return Ok(board),
            None if line.slip.is_some() => return Err(Fault::no_tile(line.slip.unwrap_or_default())),
            None if (count > 8 || is_small) && !self.goes_on(&line.cells, count / 2) => {
                return Err(self.flat.fault(line));
            }
            None if count == 0 => return Err(Fault::expected(line.text, "a board")),
            _ => {}
        }
        self.stack(line)
    }

    /// Whether the next line is a row below `first`, with no more of its tiles than `mistakes` explain.
    fn goes_on(&self, first: &[Cell<'s>], mistakes: usize) -> bool {
        // No board that can be searched has rows that long, which spares most files a second look.
        if mistakes == 0 && first.len() >= 16 && has_blank(first) && first.len().isqrt() < 6 {
            return false;
        }
        self.row().is_some_and(|next| {
            let may_differ = usize::from(!has_blank(first));
            next.cells.len().abs_diff(first.len()) <= may_differ
                && next.row_starts.is_empty()
                && repeats(&first.iter().map(|cell| cell.value).collect(), &next) <= mistakes
        })
    }

    /// Adds the rows on the next lines to `first`.
    fn stack(&mut self, first: &Line<'s>) -> Result<Written<'s>, Fault<'s>> {
        let mut grid = Grid::new(self.flat.all, first.cells.clone());
        let mut remarks = Vec::from_iter(first.remark);
        loop {
            let next = self.row();
            if grid.rows() > 1 && !next.as_ref().is_some_and(|next| grid.wants(next)) {
                break;
            }
            let Some(next) = next else {
                let place = match self.entries.first() {
                    Some(Entry::Line(text) | Entry::Matrix(text, _)) => text,
                    None => self.end(),
                };
                return Err(Fault::expected(place, format!("another row of {} tiles", grid.columns))
                    .hint("a board on one line is square, or has / between its rows, or needs --columns"));
            };
            *self = self.advanced();
            check_strays(&next)?;
            next.slip.map_or(Ok(()), |slip| Err(Fault::no_tile(slip)))?;
            if let Some((length, row)) = next.cells.split_last().filter(|(_, row)| grid.is_completed_by(row))
            {
                grid.extend(row);
                remarks.push(&next.text[offset(next.text, length.text)..]);
                break;
            }
            grid.add(next.text, &next.cells)?;
            remarks.extend(next.remark);
        }
        Ok(Written { remarks, ..grid.finish(first.text)? })
    }

    fn marked(&self, line: &Line<'s>) -> Result<Written<'s>, Fault<'s>> {
        line.slip.map_or(Ok(()), |slip| Err(Fault::no_tile(slip)))?;
        let mut rows = line.rows();
        let mut grid = Grid::new(self.flat.all, rows.next().unwrap_or_default().to_vec());
        rows.try_for_each(|row| grid.add(row[0].text, row))?;
        Ok(Written { is_flat: false, remarks: Vec::from_iter(line.remark), ..grid.finish(line.text)? })
    }

    fn matrix(&self, line: &'s str, rows: &[Span<'s>]) -> Result<Written<'s>, Fault<'s>> {
        let cells = |row: Span<'s>| -> Result<Vec<_>, _> {
            let cell = |text: &'s str| match value(text) {
                None if !text.is_empty() => Err(Fault::no_tile(text)),
                value => Ok(Cell { text, value: value.unwrap_or(0) }),
            };
            Matrix::cells(row).take(MOST_CELLS + 1).map(Span::as_str).map(cell).collect()
        };
        let mut grid = Grid::new(self.flat.all, cells(rows[0])?);
        rows[1..].iter().try_for_each(|&row| grid.add(row.trim().as_str(), &cells(row)?))?;
        Ok(Written { is_flat: false, ..grid.finish(line)? })
    }

    fn end(&self) -> &'s str {
        let text = self.flat.all.trim_end();
        &text[text.len()..]
    }
}

fn check_strays<'s>(line: &Line<'s>) -> Result<(), Fault<'s>> {
    match line.stray {
        _ if line.cells.len() > MOST_CELLS => Err(too_long(line.text)),
        Some(_) if line.slip.is_some() => Err(Fault::no_tile(line.slip.unwrap_or_default())),
        Some(word) => Err(Fault::expected(word, "a tile")
            .hint("a line holds one board; put # before a remark, and give a goal with --goal")),
        None => Ok(()),
    }
}

fn too_long(place: &str) -> Fault<'_> {
    Fault::new(place, format!("this board goes on past {MOST_CELLS} squares"))
}

fn repeats(tiles: &HashSet<u32>, line: &Line<'_>) -> usize {
    line.cells.iter().filter(|cell| tiles.contains(&cell.value)).count()
}

/// The rows of a board so far.
struct Grid<'s> {
    all: &'s str,
    cells: Vec<Cell<'s>>,
    columns: usize,
    tiles: HashSet<u32>,
    highest: usize,
    has_guessed_gap: bool,
}

impl<'s> Grid<'s> {
    fn new(all: &'s str, first: Vec<Cell<'s>>) -> Self {
        let (columns, tiles) = (first.len(), HashSet::new());
        let mut grid = Self { all, cells: Vec::new(), columns, tiles, highest: 0, has_guessed_gap: false };
        grid.extend(&first);
        grid
    }

    fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    fn extend(&mut self, row: &[Cell<'s>]) {
        self.cells.extend(row);
        self.tiles.extend(row.iter().map(|cell| cell.value));
        self.highest = row.iter().map(|cell| cell.value as usize).fold(self.highest, usize::max);
    }

    /// Whether `next` belongs to this board, even as a faulty row.
    fn wants(&self, next: &Line<'s>) -> bool {
        let (squares, width) = (self.cells.len(), next.cells.len());
        let repeats = repeats(&self.tiles, next);
        if self.highest < squares {
            return width == self.columns && next.cells.iter().all(|cell| cell.value as usize >= squares);
        }
        let may_count_from_one = self.highest == squares && !self.tiles.contains(&0);
        if may_count_from_one && width != self.columns {
            let mut row = next.cells.iter().take(self.columns);
            let may_have_remark = width == self.columns + 1 || next.kind == Kind::Doubtful;
            let is_new = repeats == 0 || may_have_remark && row.all(|cell| !self.tiles.contains(&cell.value));
            return is_new && 2 * width >= self.columns;
        }
        repeats <= self.columns / 2
    }

    /// Whether `row` is the last, so that one more number after it is a remark.
    fn is_completed_by(&self, row: &[Cell<'s>]) -> bool {
        let is_whole = |cells: Vec<Cell<'s>>| has_blank(&cells) && is_whole(&cells);
        self.columns > 2 && row.len() == self.columns && is_whole([&self.cells, row].concat())
    }

    /// Adds a row. This one or the first may lack a cell, if its layout shows where the blank is.
    fn add(&mut self, place: &'s str, row: &[Cell<'s>]) -> Result<(), Fault<'s>> {
        if self.cells.len() + row.len() > MOST_CELLS {
            return Err(too_long(place));
        }
        if row.len() == self.columns && self.columns > 0 {
            self.extend(row);
            return Ok(());
        }
        let wrong =
            Fault::new(place, format!("expected a row of {} tiles but found {}", self.columns, row.len()));
        if self.tiles.contains(&0) || has_blank(row) {
            return Err(wrong);
        }
        let first = self.cells[..self.columns].to_vec();
        if let Some(gap) = gap::beside(self.all, row, &first) {
            self.has_guessed_gap = gap.is_guess;
            self.extend(&gap.filled(row));
        } else if let Some(gap) = gap::beside(self.all, &first, row).filter(|_| self.rows() == 1) {
            *self = Self { has_guessed_gap: gap.is_guess, ..Self::new(self.all, gap.filled(&first)) };
            self.extend(row);
        } else if row.len() + 1 == self.columns {
            return Err(wrong.hint("if the blank is in this row, write 0 or _ for it"));
        } else {
            return Err(wrong);
        }
        Ok(())
    }

    fn finish(self, line: &'s str) -> Result<Written<'s>, Fault<'s>> {
        Ok(Written {
            has_guessed_gap: self.has_guessed_gap,
            ..Written::new(line, &self.cells, self.columns)?
        })
    }
}
