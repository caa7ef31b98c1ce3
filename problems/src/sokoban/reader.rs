use statewalk::cli::{InputError, Source, Span};

use super::level::SYMBOLS;
use super::{Metric, Sokoban, SokobanError};

/// Run lengths let a small file describe very many squares.
const MAX_SQUARES_IN_FILE: usize = 20_000_000;
const MAX_NESTING: usize = 8;
const NO_BREAK_SPACE: &str = "\u{a0}";

/// A row, with the place in the file of each of its squares.
type Row<'s> = Vec<Span<'s>>;

/// Reads every level in a file.
///
/// # Errors
///
/// The first piece of bad input.
pub fn read(source: &Source, metric: Metric) -> Result<Vec<Sokoban>, InputError> {
    let mut levels = Vec::new();
    let mut squares = 0;
    for lines in group_rows(source) {
        let rows = expand_level(&lines)?;
        squares += rows.iter().map(Vec::len).sum::<usize>();
        if squares > MAX_SQUARES_IN_FILE {
            return Err(
                lines[0].error(format_args!("a file holds at most {MAX_SQUARES_IN_FILE} squares in all"))
            );
        }
        let symbol = |square: &Span<'_>| square.as_str().chars().find(char::is_ascii).unwrap_or(' ');
        let text: Vec<String> = rows.iter().map(|row| row.iter().map(symbol).collect()).collect();
        levels.push(Sokoban::new(&text, metric).map_err(|error| match error {
            SokobanError::Open(row, column) => {
                rows[row][column].error(error).hint("the player can leave from here")
            }
            SokobanError::SecondPlayer(row, column) => {
                rows[row][column].error(error).hint("if this is another level, put a blank line before it")
            }
            _ => lines[0].trim().error(error),
        })?);
    }
    if levels.is_empty() {
        let first = source.lines_where(|_| true)?.require("a level")?;
        return Err(first.expected("a level, with walls of #,"));
    }
    Ok(levels)
}

/// The lines of each level. Indents matter here, so lines keep the white space before them.
fn group_rows(source: &Source) -> Vec<Vec<Span<'_>>> {
    /// A line of a level, and the number of lines since the last, if only blank ones lie between.
    struct Found<'s>(Span<'s>, Option<usize>);

    let mut found = Vec::new();
    let mut distance = None;
    for line in source.span().split('\n') {
        let text = line.trim();
        distance = distance.map(|lines| lines + 1);
        // Right under a row, a line between two walls is a row however much of it is damaged.
        let is_walled = distance == Some(1) && text.as_str().starts_with('#') && text.as_str().ends_with('#');
        if is_walled || is_row(text.as_str()) {
            let indented = line.slice(..text.range().end - line.range().start);
            found.push(Found(indented.locate(indented.as_str().trim_start_matches('\u{feff}')), distance));
            let holds_whole_level = text.as_str().contains('|') && !text.as_str().ends_with('|');
            distance = (!holds_whole_level).then_some(0);
        } else if !text.is_empty() {
            text.note_skipped();
            distance = None;
        }
    }
    // In a double-spaced file, one blank line does not end a level.
    let spacing = found.iter().filter_map(|line| line.1).min();
    let levels = found.chunk_by(|_, next| next.1.is_some() && next.1 == spacing);
    levels.map(|lines| lines.iter().map(|line| line.0).collect()).collect()
}

/// A row has a wall, and is mostly a level's characters. A number counts only as a run length, so
/// `#12` is a title.
fn is_row(line: &str) -> bool {
    let before_number = line.trim_end_matches(|last: char| last.is_ascii_digit()).len();
    let weight = |(at, found): (usize, char)| match found {
        _ if found.is_whitespace() => 0,
        '0'..='9' if at >= before_number => -1,
        '0'..='9' | '|' | '(' | ')' => 1,
        _ if SYMBOLS.contains(found) => 1,
        _ => -1,
    };
    line.contains('#')
        && !line.starts_with([';', '/'])
        && line.char_indices().take(1024).map(weight).sum::<i32>() > 0
}

fn expand_level<'s>(lines: &[Span<'s>]) -> Result<Vec<Row<'s>>, InputError> {
    // A tab has no known width, so it may only indent the level as a whole.
    let tabs = |line: &Span<'_>| line.as_str().bytes().take_while(|&byte| byte == b'\t').count();
    let indent = lines.iter().map(tabs).min().unwrap_or(0);
    let mut rows = Vec::new();
    for line in lines {
        let line = line.slice(indent..line.as_str().trim_end_matches('|').len());
        for mut text in line.split('|') {
            if rows.len() == Sokoban::MAX_SIDE {
                return Err(text.error(SokobanError::TooLarge));
            }
            rows.push(expand(&mut text, 0)?);
        }
    }
    Ok(rows)
}

/// Takes squares, runs such as `4#` and groups such as `3(#-)` from `text`, up to its end or, inside
/// `depth` groups, a closing bracket.
fn expand<'s>(text: &mut Span<'s>, depth: usize) -> Result<Row<'s>, InputError> {
    let mut row = Row::new();
    while !(text.is_empty() || depth > 0 && text.as_str().starts_with(')')) {
        let run = *text;
        let digits = run.as_str().bytes().take_while(u8::is_ascii_digit).count();
        let count = if digits == 0 {
            1
        } else {
            run.slice(..digits).number_in(1..=Sokoban::MAX_SIDE, "a run length")?
        };
        let symbol = run.slice(digits..).first_char();
        *text = run.slice(digits + symbol.as_str().len()..);
        let squares = match symbol.as_str() {
            "" => return Err(symbol.expected("a square after the run length")),
            "(" if depth == MAX_NESTING => {
                return Err(symbol.error(format_args!("groups nest at most {MAX_NESTING} deep")));
            }
            "(" => {
                let group = expand(text, depth + 1)?;
                if text.is_empty() {
                    return Err(text.expected(") to end the group"));
                }
                *text = text.slice(1..);
                group
            }
            // Levels copied from web pages have these for floor.
            NO_BREAK_SPACE => vec![symbol],
            _ => vec![symbol.only(SYMBOLS)?],
        };
        if row.len() + count * squares.len() > Sokoban::MAX_SIDE {
            return Err(run.error(SokobanError::TooLarge));
        }
        (0..count).for_each(|_| row.extend(&squares));
    }
    Ok(row)
}
