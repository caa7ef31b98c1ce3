//! Boards as people and programs write them.
//!
//! `entries` and `line` take the text apart, `one_line` and `rows` find each board, `collection` and
//! `headings` deal with what stands between boards, `stated` finds sides that are given by name, and
//! `doubts` settles what only the whole input can.

mod cells;
mod collection;
mod doubts;
mod entries;
mod gap;
mod headings;
mod line;
mod one_line;
mod rows;
mod stated;
mod written;

use statewalk::cli::{InputError, Source, Span};

use collection::Collection;
use one_line::Flat;
use rows::Cursor;
use stated::Stated;

/// What the user has said about the input, where the reader would otherwise judge for itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Settings {
    /// The width of a board whose rows are not shown.
    pub(super) columns: Option<usize>,
    /// The number that stands for the blank.
    pub(super) blank: Option<u32>,
    /// Whether a number beside a board on one line comes before it.
    pub(super) index: Option<bool>,
    /// The rows and columns of the goal, for a board that shows none and cannot be square.
    pub(super) goal_size: Option<(usize, usize)>,
}

/// A sound board, of any size.
pub(super) struct Found<'s> {
    pub(super) line: Span<'s>,
    /// From 1 up in the order of the input's numbers, with 0 for the blank.
    pub(super) tiles: Vec<u32>,
    pub(super) columns: usize,
    /// Whether the input leaves open where the rows end.
    pub(super) is_flat: bool,
    /// The input's lowest number, and the one that it has for the blank.
    pub(super) numbering: (u32, u32),
}

/// Every board of `source`. There is at least one.
pub(super) fn boards(source: &Source, settings: Settings) -> Result<Vec<Found<'_>>, InputError> {
    let (all, entries) = (source.span(), entries::entries(source)?);
    let stated = Stated::new(all.as_str());
    let start =
        Cursor { entries: &entries, stated: &stated, flat: Flat { all: all.as_str(), settings, size: None } };
    let Collection { mut boards, headings, mut titles } =
        Collection::read(start).map_err(|fault| fault.in_input(all))?;
    headings::check(all, &headings, &mut boards, settings)?;
    if boards.is_empty() {
        let first = titles.first().map_or(all.trim(), |title| all.locate(title));
        return Err(first.expected("a board").hint("no line looks like one; is this the right file?"));
    }
    titles.extend(boards.iter().flat_map(|board| &board.remarks));
    titles.sort_by_key(|text| text.as_ptr());
    titles.into_iter().for_each(|text| all.locate(text).note_skipped());
    doubts::settle(all, boards, &stated, settings)
}

/// What `text` has beside its one board of `squares`: a word, a comment, or else a number too many.
pub(super) fn leftover(text: &str, squares: usize) -> Option<&str> {
    let mut numbers = Vec::new();
    for (words, comment) in text.lines().map(cells::words) {
        let words = cells::unpack(words);
        let other =
            words.iter().find(|word| word.value.is_none() && word.text.contains(char::is_alphanumeric));
        if let Some(other) = other.map(|word| word.text).or(comment) {
            return Some(other);
        }
        numbers.extend(words.iter().filter(|word| word.value.is_some()).map(|word| word.text));
    }
    (numbers.len() > squares).then_some(text)
}
