//! Telling titles from boards, though both may be all capitals.

use statewalk::cli::Span;

use super::piece::{SIDE, SQUARES, is_symbol};
use super::{RushHour, RushHourError};

/// A long line is judged by its start.
const JUDGED: usize = 256;
/// The most lines, blank ones included, in which the board below a title is sought.
const LINES_AHEAD: usize = 32;

fn symbols(line: &str) -> impl Iterator<Item = char> {
    line.chars().take(JUDGED).filter(|&found| is_symbol(found))
}

/// Letter case has a meaning here, so it also tells `Rush Hour` from a row.
pub(super) fn is_data(line: &str) -> bool {
    // Underscores also rule lines and join words, so they count only in a line of about the right length.
    let has_empty_squares = line.contains('_') && {
        let count = symbols(line).count();
        count == SIDE || count.abs_diff(SQUARES) < SIDE && symbols(line).any(|found| found != '_')
    };
    let weight = |found: char| match found {
        '_' if !has_empty_squares => -1,
        _ if is_symbol(found) => 1,
        _ if found.is_whitespace() || found.is_ascii_digit() || ",;\"/".contains(found) => 0,
        _ => -1,
    };
    let is_board = |word: &str| {
        word.len() == SQUARES && word.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'.')
    };
    let is_name =
        || line.contains('_') && line.contains(|found: char| found.is_lowercase() && !is_symbol(found));
    line.chars().take(JUDGED).map(weight).sum::<i32>() > 0 && (symbols(line).count() > 2 * SIDE || !is_name())
        || line.split([' ', '\t', ',', ';', '"']).take(3).any(is_board)
}

/// The first dash of a board that has dashes for empty squares. Its rows would pass for titles and rules.
pub(super) fn find_dashed_board(text: Span<'_>) -> Option<Span<'_>> {
    let squares = |line: Span<'_>| line.as_str().replace([' ', '\t', '\r', ',', '/', '|'], "");
    let is_board = |board: &str| {
        board.contains('-')
            && board.contains(|found: char| found.is_ascii_uppercase())
            && !board.contains(['o', '.', '_'])
            && matches!(RushHour::new(&board.replace('-', ".")), Ok(_) | Err(RushHourError::RedCar))
    };
    let begins_board = |&line: &Span<'_>| {
        let rows = line.onward().split('\n').take(SIDE).map(squares).take_while(|row| row.len() == SIDE);
        is_board(&squares(line)) || is_board(&rows.collect::<String>())
    };
    let first = text.as_str().contains('-').then(|| text.split('\n').find(begins_board))??.onward();
    Some(first.slice(first.as_str().find('-')?..).first_char())
}

/// Whether `line`, which stands where a board should begin and passes for data, is a title such as `EXPERT`.
///
/// In a top row, each letter has its like beside it or below it. One slip strands two letters at most.
pub(super) fn is_title(line: Span<'_>) -> bool {
    let own: String = symbols(line.as_str()).collect();
    if own.len() > SQUARES - SIDE {
        return false;
    }
    let lines = line.end().onward().split('\n').take(LINES_AHEAD).map(|below| below.trim().as_str());
    let rows = lines.filter(|below| is_data(below) && !below.starts_with(['#', '/']));
    let below: String = rows.flat_map(symbols).take(SQUARES).collect();
    if own.bytes().all(|symbol| symbol == b'_') {
        return below.len() == SQUARES && !below.contains('_');
    }
    let both = [own.as_bytes(), below.as_bytes()].concat();
    let is_stranded = |&at: &usize| {
        let neighbours = [at.wrapping_sub(1), at + 1, at.wrapping_sub(SIDE), at + SIDE];
        both[at].is_ascii_uppercase() && neighbours.iter().all(|&other| both.get(other) != Some(&both[at]))
    };
    let empty_squares = own.matches(['o', '.', '_']).count();
    let is_numbered = own.len() != SIDE && line.as_str().contains(|found: char| found.is_ascii_digit());
    match (0..own.len()).filter(is_stranded).count() {
        0 => false,
        3.. if empty_squares <= 1 => !below.is_empty(),
        _ => {
            (empty_squares == 0 || is_numbered)
                && matches!(RushHour::new(&below), Ok(_) | Err(RushHourError::RedCar))
        }
    }
}
