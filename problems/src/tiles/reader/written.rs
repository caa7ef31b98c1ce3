//! A board as a file gives it: sound, but of any size, and in the file's own numbers.

use std::fmt::Display;

use statewalk::cli::{InputError, Span};

use super::cells::{Cell, has_blank};

/// An [`InputError`] whose line is not yet counted, so that a reading can be tried at little cost.
pub(super) struct Fault<'s> {
    place: &'s str,
    problem: Problem,
    hint: Option<String>,
}

enum Problem {
    Said(String),
    Expected(String),
    NoTile,
}

impl<'s> Fault<'s> {
    pub(super) fn new(place: &'s str, message: impl Display) -> Self {
        Self { place, problem: Problem::Said(message.to_string()), hint: None }
    }

    pub(super) fn expected(place: &'s str, what: impl Display) -> Self {
        Self { place, problem: Problem::Expected(what.to_string()), hint: None }
    }

    pub(super) fn no_tile(word: &'s str) -> Self {
        Self { place: word, problem: Problem::NoTile, hint: None }
    }

    pub(super) fn hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    pub(super) fn in_input(self, all: Span<'s>) -> InputError {
        let place = all.locate(self.place);
        let error = match self.problem {
            Problem::Said(message) => place.error(message),
            Problem::Expected(what) => place.expected(what),
            Problem::NoTile => place.only("0123456789").err().unwrap_or_else(|| place.expected("a tile")),
        };
        self.hint.into_iter().fold(error, InputError::hint)
    }
}

/// What a line holds beside its board's own numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extra {
    None,
    Index,
    Remark,
    /// The same number stands at both ends. The board is read behind an index.
    IndexOrRemark,
    /// The last number is just the one that a larger board would have next.
    RemarkOrTile,
}

pub(super) struct Written<'s> {
    /// Its first line.
    pub(super) line: &'s str,
    /// From 0 up or from 1 up, each once.
    pub(super) numbers: Vec<u32>,
    pub(super) columns: usize,
    /// Whether the text leaves open where the rows end.
    pub(super) is_flat: bool,
    /// Whether the blank is a mark or a gap, and so leaves no doubt.
    pub(super) has_mark: bool,
    pub(super) has_guessed_gap: bool,
    pub(super) extra: Extra,
    pub(super) remarks: Vec<&'s str>,
}

impl<'s> Written<'s> {
    pub(super) fn new(line: &'s str, cells: &[Cell<'s>], columns: usize) -> Result<Self, Fault<'s>> {
        let squares = cells.len();
        let has_highest = cells.iter().any(|cell| cell.value as usize == squares);
        let lowest = usize::from(!has_blank(cells) && has_highest && squares >= 4);
        let mut seen = vec![false; lowest + squares];
        for cell in cells {
            let Some(seen) = seen.get_mut(cell.value as usize) else {
                let (rows, highest) = (squares / columns, lowest + squares - 1);
                let what = format!("a tile from {lowest} to {highest} on a board of {rows} x {columns}");
                return Err(Fault::expected(cell.text, what));
            };
            if std::mem::replace(seen, true) {
                return Err(repeated(*cell, cells, lowest as u32));
            }
        }
        let is_mark = |cell: &Cell<'_>| !cell.text.starts_with(|first: char| first.is_ascii_digit());
        Ok(Self {
            line,
            numbers: cells.iter().map(|cell| cell.value).collect(),
            columns,
            is_flat: columns == 1,
            has_mark: cells.iter().any(|cell| cell.value == 0 && is_mark(cell)),
            has_guessed_gap: false,
            extra: Extra::None,
            remarks: Vec::new(),
        })
    }

    /// Its rows and columns.
    pub(super) fn size(&self) -> (usize, usize) {
        (self.numbers.len() / self.columns, self.columns)
    }

    pub(super) fn squares(&self) -> usize {
        self.numbers.len()
    }
}

fn repeated<'s>(cell: Cell<'s>, cells: &[Cell<'s>], lowest: u32) -> Fault<'s> {
    let mut values: Vec<u32> = cells.iter().map(|cell| cell.value).collect();
    values.sort_unstable();
    let missing = (lowest..).find(|tile| values.binary_search(tile).is_err()).unwrap_or_default();
    let message = match cell.value {
        0 => "the blank appears twice".to_owned(),
        tile => format!("tile {tile} appears twice"),
    };
    Fault::new(cell.text, message).hint(format_args!("tile {missing} is missing"))
}
