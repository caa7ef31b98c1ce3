use statewalk::cli::{InputError, Lines, Source, Span};

use super::margins::{is_margin, without_frame, without_label};
use super::piece::{SIDE, SQUARES, is_symbol};
use super::titles::{find_dashed_board, is_data, is_title};
use super::{RushHour, RushHourError, red_car};

/// Reads every board in a file. The red car is that of [`RushHour::new`], or on a board with no `A`
/// the only car along the third row.
///
/// # Errors
///
/// The first piece of bad input.
pub fn read(source: &Source) -> Result<Vec<RushHour>, InputError> {
    read_each(source, None)?.into_iter().collect()
}

/// Every board, or why it has no red car. `letter` is the user's name for that car.
pub(super) fn read_each(
    source: &Source,
    letter: Option<char>,
) -> Result<Vec<Result<RushHour, InputError>>, InputError> {
    if let Some(dash) = find_dashed_board(source.span()) {
        check_symbol(dash, letter)?;
    }
    let mut lines = source.lines_where(is_data)?;
    let (mut boards, mut noted) = (Vec::new(), Vec::new());
    while let Some(line) = lines.skip_titles().or_else(|| lines.peek()) {
        if is_margin(line) || is_data(line.as_str()) && is_title(line) {
            line.note_skipped();
            lines.next();
            continue;
        }
        let squares = read_squares(&mut lines, letter)?;
        let text: String = squares.iter().map(|square| square.as_str()).collect();
        let red = match letter {
            Some(letter) => red_car::named(&text, letter),
            None => red_car::lone(&text).unwrap_or_else(|| red_car::usual(&text)),
        };
        let place = squares[text.find(red).unwrap_or(0)];
        boards.push(match RushHour::with_red_car(&text, red) {
            Ok(board) => {
                // A collection in one lettering needs one note.
                if letter.is_none()
                    && let Some(doubt) = red_car::doubt(&text, red).filter(|doubt| !noted.contains(doubt))
                {
                    place.note(&doubt);
                    noted.push(doubt);
                }
                Ok(board)
            }
            Err(error @ RushHourError::Shape(square, 'O' | 'X')) => {
                return Err(squares[square]
                    .error(error)
                    .hint("an empty square is a small o, and a wall a small x"));
            }
            Err(error @ RushHourError::Shape(square, _)) => return Err(squares[square].error(error)),
            Err(_) => Err(no_red_car(place, letter.map(|_| red), red_car::rival(&text, red))),
        });
    }
    if boards.is_empty() {
        return Err(source.span().trim().end().expected("a board"));
    }
    Ok(boards)
}

fn no_red_car(place: Span<'_>, named: Option<char>, rival: Option<char>) -> InputError {
    let error = place.error(match named {
        Some(red) => format!("expected the red car, {red}{red}, on two squares of one row"),
        None => "expected the red car, AA, on two squares of one row, or XX on the third row".to_owned(),
    });
    match rival {
        Some(rival) => error.hint(format_args!("if it is {rival}, give --red-car {rival}")),
        None => error.hint("--red-car LETTER names another"),
    }
}

/// The 36 squares of a board, from one line or from six.
fn read_squares<'s>(lines: &mut Lines<'s>, red: Option<char>) -> Result<Vec<Span<'s>>, InputError> {
    let first = without_figures(without_frame(without_label(lines.require("a board")?)));
    let mut squares = squares_in(first, red)?;
    if squares.len() >= 2 * SIDE {
        check_count(first, &squares, SQUARES, "a board")?;
        return Ok(squares);
    }
    check_count(first, &squares, SIDE, "a row")?;
    for number in 2..=SIDE {
        let line = without_frame(lines.require(format_args!("row {number} of {SIDE}"))?);
        let row = squares_in(line, red)?;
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

fn squares_in(line: Span<'_>, red: Option<char>) -> Result<Vec<Span<'_>>, InputError> {
    let words = line.words().flat_map(|word| word.split('/'));
    let squares =
        words.flat_map(|word| word.as_str().char_indices().map(move |(at, _)| word.slice(at..).first_char()));
    let check = |square| check_symbol(square, red).map(|()| square);
    squares.take(SQUARES + 1).map(check).collect()
}

fn check_symbol(square: Span<'_>, red: Option<char>) -> Result<(), InputError> {
    let error = || square.expected("o, ., x or a capital letter");
    match square.as_str().chars().find(|&found| !is_symbol(found) && Some(found) != red) {
        None => Ok(()),
        Some('0') => Err(error().hint("this is the digit zero; did you mean the letter o?")),
        Some('-') => Err(error().hint("write an empty square as o, . or _")),
        Some('a'..='z') => {
            Err(error().hint("pieces are written in capitals, but for one that --red-car names"))
        }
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
