//! One board a line, or a board's rows on separate lines.

use statewalk::cli::{InputError, Lines, Source, Span, is_mostly};

use super::board::{MAX_SQUARES, Shape};
use super::width::Width;
use super::{Goal, Tiles, TilesError};
use statewalk::SearchProblem;

const ALPHABET: &str = "0123456789/[]()";
const BRACKETS: [char; 4] = ['[', ']', '(', ')'];

/// Reads every board in `source`. Each has at most 16 squares.
///
/// # Errors
///
/// The first line that is not part of such a board.
pub fn read(source: &Source, goal: Goal) -> Result<Vec<Tiles>, InputError> {
    boards(source)?.map(|board| board?.build(goal)).collect()
}

/// As [`read`], for boards of up to 25 squares.
///
/// # Errors
///
/// The first line that is not part of a board.
pub fn read_wide(source: &Source, goal: Goal) -> Result<Vec<Tiles<u128>>, InputError> {
    boards(source)?.map(|board| board?.build(goal)).collect()
}

/// A board as it is written, before its tiles are checked.
pub(super) struct Written<'s> {
    line: Span<'s>,
    squares: Vec<Span<'s>>,
    columns: usize,
}

pub(super) fn boards(
    source: &Source,
) -> Result<impl Iterator<Item = Result<Written<'_>, InputError>>, InputError> {
    let mut lines = source.lines_where(is_data)?;
    Ok(std::iter::from_fn(move || {
        let line = lines.next()?;
        let board =
            read_squares(line, &mut lines).map(|(squares, columns)| Written { line, squares, columns });
        lines.skip_titles();
        Some(board)
    }))
}

/// A row behind a label is data as well: taking it for a title would leave a smaller board to misread.
fn is_data(line: &str) -> bool {
    let ends_in_tiles = |count: usize, squares: usize| {
        let from_end =
            line.rsplit(|c: char| c.is_whitespace() || ",;[]()".contains(c)).filter(|word| !word.is_empty());
        let is_tile = |word: &&str| word.parse().is_ok_and(|tile: usize| tile < squares);
        from_end.take(count).filter(is_tile).count() == count
    };
    // Two higher numbers are likelier a title, such as `Boards 17 20`, than a row of a board two squares wide.
    is_mostly(ALPHABET, line) || ends_in_tiles(2, u64::SQUARES) || ends_in_tiles(3, MAX_SQUARES)
}

/// The squares of the board that begins on `line`, and how many make a row.
fn read_squares<'s>(line: Span<'s>, lines: &mut Lines<'s>) -> Result<(Vec<Span<'s>>, usize), InputError> {
    // The inner lists of a nested list are rows, too.
    let has_rows = |end: &char| line.split(*end).filter(|&row| words(row).next().is_some()).nth(1).is_some();
    if let Some(end) =
        line.as_str().contains('/').then_some('/').or_else(|| [']', ')'].into_iter().find(has_rows))
    {
        return read_marked_rows(line, end);
    }
    let mut squares = numbers(line)?;
    let count = squares.len();
    match count {
        9..16 if is_long_row(&squares, lines) => read_rows(squares, lines),
        // Four or five numbers may be a 2 x 2 board, or the first row of a larger one.
        4 | 9 | 16 | 25 if count > 4 || is_whole(&squares) && !has_more_rows(&squares, lines) => {
            Ok((squares, count.isqrt()))
        }
        5 | 10 | 17 | 26 if count > 5 || is_whole(&squares[1..]) && !has_more_rows(&squares, lines) => {
            Ok((squares.split_off(1), count.isqrt()))
        }
        1..=8 => read_rows(squares, lines),
        _ => Err(line
            .error(format!("expected a square board of 4, 9, 16 or 25 tiles but found {count}"))
            .hint("put / between the rows of any other rectangle")),
    }
}

/// Whether the next line is as long as `row` and has no blank, so that it is no board by itself.
fn has_more_rows(row: &[Span<'_>], lines: &mut Lines<'_>) -> bool {
    peek_row(lines, row.len()).is_some_and(|next| !next.contains(&0))
}

/// Whether `row` begins a board of two rows. Nine numbers, say, may be that or a 3 x 3 board.
fn is_long_row(row: &[Span<'_>], lines: &mut Lines<'_>) -> bool {
    let is_3x3 = row.len() <= 10 && is_whole(&row[row.len() - 9..]);
    let mistakes = if is_3x3 { 0 } else { row.len() / 2 };
    !next_line_repeats(row, mistakes, lines) && peek_row(lines, row.len()).is_some()
}

/// Whether the next line has more of `squares` than `mistakes` explain, and so begins another board.
fn next_line_repeats(squares: &[Span<'_>], mistakes: usize, lines: &mut Lines<'_>) -> bool {
    let is_known = |tile: &usize| squares.iter().any(|&square| value(square) == Some(*tile));
    lines.peek().is_some_and(|line| words(line).filter_map(value).filter(is_known).nth(mistakes).is_some())
}

/// The next line, if it is a row of `columns` numbers.
fn peek_row(lines: &mut Lines<'_>, columns: usize) -> Option<Vec<usize>> {
    let row: Option<Vec<usize>> = words(lines.peek()?).take(columns + 1).map(value).collect();
    row.filter(|row| row.len() == columns)
}

/// At least two rows on one line, with `end` between them.
fn read_marked_rows(line: Span<'_>, end: char) -> Result<(Vec<Span<'_>>, usize), InputError> {
    let mut rows = Vec::new();
    for row in line.split(end).filter(|&row| end == '/' || words(row).next().is_some()).take(MAX_SQUARES + 1)
    {
        rows.push((row, numbers(row)?));
    }
    let columns = rows[1].1.len();
    if columns > 0 && rows[0].1.len() == columns + 1 {
        // The first number is an index, if the rest is a board without it.
        let rest: Vec<Span<'_>> = rows.iter().flat_map(|(_, squares)| squares).skip(1).copied().collect();
        if rows[1..].iter().all(|(_, squares)| squares.len() == columns) && is_whole(&rest) {
            return Ok((rest, columns));
        }
    }
    let columns = rows[0].1.len().max(1);
    match rows.iter().find(|(_, squares)| squares.len() != columns) {
        Some((row, squares)) => Err(wrong_row(row.trim(), columns, squares.len())),
        None => Ok((rows.into_iter().flat_map(|(_, squares)| squares).collect(), columns)),
    }
}

/// Adds rows to the first until the board is as large as its highest tile asks for.
fn read_rows<'s>(
    mut squares: Vec<Span<'s>>,
    lines: &mut Lines<'s>,
) -> Result<(Vec<Span<'s>>, usize), InputError> {
    let columns = squares.len();
    let lacks_tiles = |squares: &[Span<'_>]| {
        squares.iter().any(|&square| value(square).is_some_and(|tile| tile >= squares.len()))
    };
    // A board that is whole so far still goes on if the next row has no blank and only higher tiles.
    let goes_on = |squares: &[Span<'_>], lines: &mut Lines<'_>| {
        peek_row(lines, columns).is_some_and(|row| row.iter().all(|&tile| tile >= squares.len()))
    };
    while squares.len() == columns || lacks_tiles(&squares) || goes_on(&squares, lines) {
        let is_full = squares.len() + columns > MAX_SQUARES;
        let has_row = lines.peek().is_some() && (!is_full || peek_row(lines, columns).is_some());
        if squares.len() > columns && (!has_row || next_line_repeats(&squares, columns / 2, lines)) {
            break;
        }
        let line = lines
            .require(format_args!("another row of {columns} tiles"))
            .map_err(|error| error.hint("a board on one line is square, or has / between its rows"))?;
        if is_full {
            return Err(too_large(line).hint(format_args!("this row makes {}", squares.len() + columns)));
        }
        let row = numbers(line)?;
        if row.len() != columns {
            return Err(wrong_row(line, columns, row.len()));
        }
        squares.extend(row);
    }
    Ok((squares, columns))
}

fn too_large(place: Span<'_>) -> InputError {
    place.error(format!("a board has at most {MAX_SQUARES} squares"))
}

fn wrong_row(row: Span<'_>, columns: usize, found: usize) -> InputError {
    row.error(format!("expected a row of {columns} tiles but found {found}"))
}

/// Brackets around the words, as in a list, are passed over.
fn words(text: Span<'_>) -> impl Iterator<Item = Span<'_>> {
    let bare = |word: Span<'_>| word.as_str().trim_matches(BRACKETS).len();
    text.words()
        .filter(move |&word| bare(word) > 0)
        .map(|word| word.locate(word.as_str().trim_matches(BRACKETS)))
}

fn numbers(text: Span<'_>) -> Result<Vec<Span<'_>>, InputError> {
    let mut found = Vec::new();
    for word in words(text) {
        if found.len() > MAX_SQUARES {
            return Err(too_large(word));
        }
        word.only("0123456789")?;
        found.push(word);
    }
    Ok(found)
}

fn value(square: Span<'_>) -> Option<usize> {
    square.as_str().parse().ok()
}

/// Whether these are the numbers from 0 up, each once.
fn is_whole(squares: &[Span<'_>]) -> bool {
    let tiles = squares.iter().filter_map(|&square| value(square)).filter(|&tile| tile < squares.len());
    let seen = tiles.fold(0_u64, |seen, tile| seen | 1_u64.unbounded_shl(tile as u32));
    seen.count_ones() as usize == squares.len()
}

impl Written<'_> {
    pub(super) fn is_wide(&self) -> bool {
        self.squares.len() > u64::SQUARES
    }

    pub(super) fn build<K: Width>(&self, goal: Goal) -> Result<Tiles<K>, InputError> {
        let values: Vec<u8> =
            self.squares.iter().map(|square| square.as_str().parse().unwrap_or(u8::MAX)).collect();
        let tiles = Tiles::build(&values, self.columns, goal).map_err(|error| self.place(error, &values))?;
        note_other_goal(self.line, &tiles);
        Ok(tiles)
    }

    fn place(&self, error: TilesError, tiles: &[u8]) -> InputError {
        let Self { line, squares, columns } = self;
        match error {
            TilesError::TooHigh(index) => {
                let (rows, highest) = (tiles.len() / columns, tiles.len() - 1);
                squares[index]
                    .expected(format_args!("a tile from 0 to {highest} on a board of {rows} x {columns}"))
            }
            TilesError::Repeated(index) => {
                let missing = (0..).find(|tile| !tiles.contains(tile)).unwrap_or_default();
                squares[index]
                    .error(format!("tile {} appears twice", tiles[index]))
                    .hint(format_args!("tile {missing} is missing"))
            }
            _ => line.error(error),
        }
    }
}

fn note_other_goal<K: Width>(line: Span<'_>, tiles: &Tiles<K>) {
    let (goal, flag) = match tiles.shape.goal {
        Goal::BlankLast => (Goal::BlankFirst, "blank-first"),
        Goal::BlankFirst => (Goal::BlankLast, "blank-last"),
    };
    // In a single row or column, the right parity is not enough to reach a goal.
    if tiles.shape.rows.min(tiles.shape.columns) > 1
        && tiles.is_dead_end(&tiles.start())
        && !(Shape { goal, ..tiles.shape }).has_wrong_parity(tiles.start().squares)
    {
        line.note(format_args!("this board cannot reach its goal, but can reach that of --goal {flag}"));
    }
}
