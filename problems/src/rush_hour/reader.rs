use statewalk::cli::{InputError, Lines, Source, Span};

use super::piece::{SIDE, SQUARES, is_symbol};
use super::{RushHour, RushHourError};

/// Reads every board in a file.
///
/// # Errors
///
/// The first piece of bad input.
pub fn read(source: &Source) -> Result<Vec<RushHour>, InputError> {
    let mut lines = source.lines_where(is_data)?;
    let mut boards = Vec::new();
    while lines.skip_titles().or_else(|| lines.peek()).is_some() {
        let squares = read_squares(&mut lines)?;
        let text: String = squares.iter().map(|square| square.as_str()).collect();
        boards.push(RushHour::new(&text).map_err(|error| match error {
            RushHourError::Shape(square, 'O' | 'X') => {
                squares[square].error(error).hint("an empty square is a small o, and a wall a small x")
            }
            RushHourError::Shape(square, _) => squares[square].error(error),
            _ => squares[text.find('A').unwrap_or(0)].error(error),
        })?);
    }
    Ok(boards)
}

/// Letter case has a meaning here, so it also tells `Rush Hour` from a row.
fn is_data(line: &str) -> bool {
    let weight = |found: char| match found {
        _ if is_symbol(found) => 1,
        _ if found.is_whitespace() || found.is_ascii_digit() || ",;\"/".contains(found) => 0,
        _ => -1,
    };
    let is_board = |word: &str| {
        word.len() == SQUARES && word.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'.')
    };
    line.chars().take(256).map(weight).sum::<i32>() > 0
        || line.split([' ', '\t', ',', ';', '"']).take(3).any(is_board)
}

/// The 36 squares of a board, from one line or from six.
fn read_squares<'s>(lines: &mut Lines<'s>) -> Result<Vec<Span<'s>>, InputError> {
    let first = without_figures(lines.require("a board")?);
    let mut squares = squares_in(first)?;
    if squares.len() >= 2 * SIDE {
        check_count(first, &squares, SQUARES, "a board")?;
        return Ok(squares);
    }
    check_count(first, &squares, SIDE, "a row")?;
    for number in 2..=SIDE {
        let line = lines.require(format_args!("row {number} of {SIDE}"))?;
        let row = squares_in(line)?;
        check_count(line, &row, SIDE, "a row")?;
        squares.extend(row);
    }
    Ok(squares)
}

/// The board in a database row, `moves board states`. Either figure may be missing.
fn without_figures(line: Span<'_>) -> Span<'_> {
    let is_figure = |word: &Span<'_>| word.as_str().parse::<u64>().is_ok();
    match line.words().take(4).collect::<Vec<_>>()[..] {
        [moves, board, states] if is_figure(&moves) && is_figure(&states) => board,
        [figure, board] | [board, figure] if is_figure(&figure) && board.as_str().len() > 2 * SIDE => board,
        _ => line,
    }
}

fn squares_in(line: Span<'_>) -> Result<Vec<Span<'_>>, InputError> {
    let words = line.words().flat_map(|word| word.split('/'));
    let squares =
        words.flat_map(|word| word.as_str().char_indices().map(move |(at, _)| word.slice(at..).first_char()));
    let check = |square| check_symbol(square).map(|()| square);
    squares.take(SQUARES + 1).map(check).collect()
}

fn check_symbol(square: Span<'_>) -> Result<(), InputError> {
    let error = || square.expected("o, ., x or a capital letter");
    match square.as_str().chars().find(|&found| !is_symbol(found)) {
        None => Ok(()),
        Some('0') => Err(error().hint("this is the digit zero; did you mean the letter o?")),
        Some('a'..='z') => Err(error().hint("pieces are written in capitals")),
        Some(_) => Err(error()),
    }
}

fn check_count(line: Span<'_>, squares: &[Span<'_>], count: usize, what: &str) -> Result<(), InputError> {
    match squares.get(count) {
        Some(extra) => Err(extra.error(format_args!("expected {what} of {count} squares but found more"))),
        None if squares.len() < count => Err(line
            .end()
            .error(format_args!("expected {what} of {count} squares but found {}", squares.len()))),
        None => Ok(()),
    }
}
