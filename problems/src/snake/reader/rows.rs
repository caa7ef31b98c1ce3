//! The squares of one row, and the checks that make rows a grid.

use statewalk::cli::{InputError, Matrix, Source, Span};

use crate::snake::grid::Grid;
use crate::snake::{Snake, SnakeError};

/// How a grid writes a free square, and then a wall.
type Symbols = &'static str;
const DIGITS: Symbols = "01";
const DRAWN: Symbols = ".#";

/// No input is large enough for a square grid that is wider.
pub(super) const WIDEST: usize = Source::MAX_BYTES.isqrt();

/// A grid that is well formed: a puzzle, or why it is none.
pub(super) type Instance = Result<Snake, InputError>;

/// A grid that is being read.
pub(super) struct Rows {
    side: Option<usize>,
    count: usize,
    symbols: Symbols,
    /// The rows of a grid that is no puzzle are still checked, but not kept.
    grid: Option<Result<Grid, InputError>>,
    /// The row last scanned.
    free: Vec<bool>,
}

impl Rows {
    pub(super) fn new() -> Self {
        Self { side: None, count: 0, symbols: DIGITS, grid: None, free: Vec::new() }
    }

    /// Takes the side that `line` gives above the rows.
    pub(super) fn declare(&mut self, side: usize, line: Span<'_>) {
        self.side = Some(side);
        self.grid = Grid::check_side(side).err().map(|error| Err(line.error(error)));
    }

    /// Adds what stands between a row's brackets.
    pub(super) fn push_listed(&mut self, row: Span<'_>) -> Result<(), InputError> {
        self.push(row, true)
    }

    pub(super) fn push_plain(&mut self, row: Span<'_>) -> Result<(), InputError> {
        if self.count == 0 && row.as_str().trim_start_matches('"').starts_with(['.', '#']) {
            self.symbols = DRAWN;
        }
        self.push(row, false)?;
        // A lone square is more likely a stray figure than a grid.
        match &self.grid {
            Some(Err(error)) if self.side < Some(2) => Err(error.clone()),
            _ => Ok(()),
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.count > 0 && Some(self.count) == self.side
    }

    /// Whether `line` could be one more row of this grid.
    pub(super) fn is_like_a_row(&self, line: Span<'_>) -> bool {
        let squares = line.words().flat_map(|word| word.as_str().chars());
        squares.clone().all(|square| self.symbols.contains(square)) && Some(squares.count()) == self.side
    }

    pub(super) fn too_many(&self, row: Span<'_>) -> InputError {
        row.error(format_args!(
            "the grid is not square: expected {} rows but found more",
            self.side.unwrap_or(0)
        ))
    }

    /// The grid, if all its rows have come by `end`.
    pub(super) fn finish(self, end: Result<Span<'_>, InputError>) -> Result<Instance, InputError> {
        let (side, count) = (self.side.unwrap_or(0), self.count);
        match (self.grid, end) {
            (Some(grid), Ok(_)) if count == side => Ok(grid.map(Snake::on)),
            // The rows are measured against a side that is itself the likeliest slip.
            (Some(Err(error)), _) if !(2..=Snake::MAX_SIDE).contains(&side) => Err(error),
            (_, Err(error)) => Err(error),
            (Some(_), Ok(end)) => {
                Err(end.error(format_args!("the grid is not square: expected {side} rows but found {count}")))
            }
            (None, Ok(end)) => Err(end.expected("a row")),
        }
    }

    fn push(&mut self, row: Span<'_>, listed: bool) -> Result<(), InputError> {
        if self.is_complete() {
            return Err(self.too_many(row));
        }
        self.scan(row, listed)?;
        let found = self.free.len();
        let side = *self.side.get_or_insert(found);
        if found != side {
            let message = format!("expected a row of {side} squares but found {found}");
            return Err(self.square(row, side).error(message));
        }
        self.count += 1;
        match &mut self.grid {
            Some(Ok(grid)) => grid.push_row(&self.free),
            Some(Err(_)) => {}
            None => {
                self.grid = Some(Grid::with_top_row(&self.free).map_err(|error| match error {
                    SnakeError::StartBlocked => self.square(row, usize::from(self.free[0])).error(error),
                    _ => row.error(error),
                }));
            }
        }
        Ok(())
    }

    /// The place of a row's square, or its end.
    fn square<'s>(&self, row: Span<'s>, column: usize) -> Span<'s> {
        let mut squares = row.as_str().match_indices(|found| self.symbols.contains(found));
        squares.nth(column).map_or(row.trim().end(), |(at, _)| row.slice(at..))
    }

    fn scan(&mut self, row: Span<'_>, listed: bool) -> Result<(), InputError> {
        let bytes = row.as_str().as_bytes();
        let is_even = bytes.len() < 3 * WIDEST
            && match *bytes {
                [_, b',', b' ', ..] => self.scan_even::<3>(bytes),
                [_, b',' | b' ' | b';' | b'\t', ..] => self.scan_even::<2>(bytes),
                _ => !listed && self.scan_even::<1>(bytes),
            };
        match (is_even, listed) {
            (true, _) => Ok(()),
            (false, true) => self.scan_cells(row),
            (false, false) => self.scan_words(row),
        }
    }

    /// The quick way, free of branches, for a row with a square at every `STEP`th byte and the same
    /// separator throughout. False if the row is not like that.
    fn scan_even<const STEP: usize>(&mut self, bytes: &[u8]) -> bool {
        let &[free, wall] = self.symbols.as_bytes() else { return false };
        let Some((&last, others)) = bytes.split_last() else { return false };
        let (squares @ [first, ..], []) = others.as_chunks::<STEP>() else { return false };
        let is_symbol = |byte| (byte == free) | (byte == wall);
        let is_sound = |square: &[u8; STEP]| {
            (1..STEP).fold(is_symbol(square[0]), |sound, at| sound & (square[at] == first[at]))
        };
        self.free.clear();
        self.free.extend(squares.iter().map(|square| square[0] == free));
        self.free.push(last == free);
        squares.iter().fold(is_symbol(last), |sound, square| sound & is_sound(square))
    }

    fn scan_cells(&mut self, row: Span<'_>) -> Result<(), InputError> {
        self.free.clear();
        let mut gap = None;
        for cell in Matrix::cells(row).skip_while(|cell| cell.is_empty()) {
            if cell.is_empty() {
                gap = gap.or(Some(cell));
            } else if let Some(gap) = gap {
                return Err(gap.onward().first_char().expected("a square"));
            } else {
                self.add(cell, false)?;
            }
        }
        Ok(())
    }

    fn scan_words(&mut self, row: Span<'_>) -> Result<(), InputError> {
        self.free.clear();
        let is_bare = row.words().nth(1).is_none();
        let mut gap = row;
        for word in row.words() {
            let separators = gap.slice(..word.range().start - gap.range().start);
            if let Some((at, _)) = separators.as_str().match_indices([',', ';']).nth(1) {
                return Err(separators.slice(at..=at).expected("a square"));
            }
            gap = word.end().onward();
            self.add(word, is_bare)?;
        }
        Ok(())
    }

    /// Adds one square, or all those of a bare row.
    fn add(&mut self, word: Span<'_>, is_bare: bool) -> Result<(), InputError> {
        let word = word.only(self.symbols)?;
        if self.free.len() + word.as_str().len() > WIDEST {
            return Err(word.error(format_args!("a grid is at most {} squares wide", Snake::MAX_SIDE)));
        }
        if !is_bare && word.as_str().len() > 1 {
            return Err(word.expected("one square").hint("is a separator missing?"));
        }
        self.free.extend(word.as_str().chars().map(|square| self.symbols.starts_with(square)));
        Ok(())
    }
}
