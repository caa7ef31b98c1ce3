//! What a board by itself leaves open. The flags settle it, or the other boards, or else a guess with a note.

use std::fmt::Display;

use statewalk::cli::{InputError, Span};

use super::one_line::wrong_count;
use super::stated::Stated;
use super::written::{Extra, Written};
use super::{Found, Settings};

const GOAL_NAMES: [&str; 3] = ["goal", "target", "final"];

#[derive(Clone, Copy, PartialEq)]
enum Guess {
    Index,
    Column,
    Gap,
    Highest,
    Stated,
    Misfit,
}

/// The guesses that have been noted. Once is enough for a file.
struct Noted(Vec<Guess>);

impl Noted {
    fn once(&mut self, guess: Guess, line: Span<'_>, note: impl Display) {
        if !self.0.contains(&guess) {
            self.0.push(guess);
            line.note(note);
        }
    }
}

pub(super) fn settle<'s>(
    all: Span<'s>,
    boards: Vec<Written<'s>>,
    stated: &Stated<'s>,
    settings: Settings,
) -> Result<Vec<Found<'s>>, InputError> {
    let has = |extra| boards.iter().any(|board| board.extra == extra);
    let (has_indices, has_remarks) = (has(Extra::Index), has(Extra::Remark));
    let index = settings.index.or((has_indices != has_remarks).then_some(has_indices));
    let mut noted = Noted(Vec::new());
    if let [first, _, ..] = &boards[..]
        && may_be_header(first)
    {
        all.locate(first.line).note(
            "took this for a board; if it is a header that numbers the columns, as pandas writes, put # before it",
        );
    }
    let settle_one = |mut board: Written<'s>| {
        let (line, squares) = (all.locate(board.line), board.squares());
        match (board.extra, index) {
            (Extra::IndexOrRemark, Some(false)) => board.numbers.rotate_right(1),
            (Extra::IndexOrRemark, None) => {
                let note =
                    "took the first number for an index; with --index no, the last is a remark instead";
                noted.once(Guess::Index, line, note);
            }
            (Extra::RemarkOrTile, None | Some(true)) => {
                let hint = "give --columns if all are tiles, or --index no if the last is a remark";
                return Err(wrong_count(board.line, squares + 1, settings).hint(hint).in_input(all));
            }
            _ => {}
        }
        if board.is_flat && settings.columns.is_none() {
            take_stated_size(line, &mut board, stated, &mut noted);
        }
        let side = squares.isqrt();
        match settings.columns {
            Some(columns) if board.is_flat && squares.is_multiple_of(columns) => board.columns = columns,
            Some(columns) if columns != board.columns => {
                line.note(format_args!(
                    "this board has rows of {}, so --columns does not apply to it",
                    board.columns
                ));
            }
            None if board.is_flat && board.columns == 1 && side * side == squares => noted.once(
                Guess::Column,
                line,
                format_args!("took this for a board of one column; --columns {side} makes it a square"),
            ),
            _ => {}
        }
        if board.has_guessed_gap {
            let note =
                "took the end of a line for an empty cell, and so for the blank; write 0 or _ to be sure";
            noted.once(Guess::Gap, line, note);
        }
        let found = with_blank(line, board, settings, &mut noted)?;
        if is_named_goal(all, line) {
            line.note(
                "this board is named as a goal, but is answered like the others; --goal sets their goal",
            );
        }
        Ok(found)
    };
    boards.into_iter().map(settle_one).collect()
}

fn may_be_header(board: &Written<'_>) -> bool {
    board.is_flat
        && !board.has_mark
        && board.line.contains([',', ';', '\t'])
        && board.line.trim_start_matches('"').starts_with('0')
        && board.numbers.is_sorted()
}

fn take_stated_size(line: Span<'_>, board: &mut Written<'_>, stated: &Stated<'_>, noted: &mut Noted) {
    let size = stated.size(board.line, board.squares());
    board.columns = size.map_or(board.columns, |(_, columns)| columns);
    let ((rows, columns), sides) = (board.size(), stated.sides(board.line));
    if sides.0.is_some_and(|side| side != rows) || sides.1.is_some_and(|side| side != columns) {
        let note = format!(
            "took this for {rows} rows of {columns}, though the input names another size; --columns sets the width"
        );
        noted.once(Guess::Misfit, line, note);
    } else if size.is_some() && rows != columns {
        let note = format!(
            "took this for {rows} rows of {columns}, as the input says; --columns sets another width"
        );
        noted.once(Guess::Stated, line, note);
    }
}

fn with_blank<'s>(
    line: Span<'s>,
    board: Written<'s>,
    settings: Settings,
    noted: &mut Noted,
) -> Result<Found<'s>, InputError> {
    let Written { mut numbers, columns, is_flat, has_mark, .. } = board;
    let lowest = u32::from(!numbers.contains(&0));
    let blank = match settings.blank {
        _ if has_mark => 0,
        Some(blank) if numbers.contains(&blank) => blank,
        Some(blank) => return Err(line.error(format_args!("this board has no {blank}, which --blank names"))),
        None if lowest == 0 => 0,
        None => {
            let (rows, highest) = (numbers.len() / columns, numbers.len());
            let note = format!(
                "this {rows} x {columns} board has no 0, so {highest} is its blank; --blank names another"
            );
            noted.once(Guess::Highest, line, note);
            numbers.len() as u32
        }
    };
    for number in &mut numbers {
        *number = if *number == blank { 0 } else { *number - lowest + u32::from(*number < blank) };
    }
    Ok(Found { line, tiles: numbers, columns, is_flat, numbering: (lowest, blank) })
}

/// Whether the board's label, or else the line above it, is a name such as `Goal:` or `goal_state =`.
fn is_named_goal(all: Span<'_>, line: Span<'_>) -> bool {
    const LONGEST_NAME: usize = 60;
    let label: String =
        line.as_str().chars().take(LONGEST_NAME).take_while(|found| !found.is_ascii_digit()).collect();
    let name = if label.contains(char::is_alphabetic) {
        label
    } else {
        let before = all.as_str()[..line.range().start].trim_end().chars().rev().take(LONGEST_NAME);
        let above: Vec<char> = before.take_while(|&found| found != '\n' && !found.is_ascii_digit()).collect();
        above.into_iter().rev().collect()
    };
    let name = name.to_lowercase();
    GOAL_NAMES.iter().any(|goal| name.contains(goal))
}
