//! One line by itself: a label, the squares, and a remark.

use std::ops::Range;

use statewalk::cli::is_mostly;

use super::cells::{Cell, Word, different_below, has_blank, is_whole, unpack, words};

const ALPHABET: &str = "0123456789/[]()";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Title,
    /// Words with a few numbers. Only the lines below can tell `4 1 3 top row` from `12 5 24 results`.
    Doubtful,
    Data,
}

pub(super) struct Line<'s> {
    pub(super) text: &'s str,
    pub(super) kind: Kind,
    pub(super) cells: Vec<Cell<'s>>,
    /// Where each row but the first begins, if the line marks them.
    pub(super) row_starts: Vec<usize>,
    /// Whether words come before the cells, with no bracket to show where the board begins and ends.
    pub(super) has_bare_label: bool,
    pub(super) remark: Option<&'s str>,
    /// A word beside the cells that looks like a mistyped one.
    pub(super) slip: Option<&'s str>,
    /// A word with too many numbers behind it to pass over.
    pub(super) stray: Option<&'s str>,
    /// What it says if it is a size or a count: `3`, `3 4` or `3x4`.
    pub(super) size: Option<(usize, Option<usize>)>,
}

impl<'s> Line<'s> {
    pub(super) fn new(text: &'s str) -> Self {
        let (words, comment) = words(text);
        let size = size(&words);
        let mut words = unpack(words);
        unmark_dashes(&mut words);
        let run = board_run(&words);
        let (label, own, rest) = (&words[..run.start], &words[run.clone()], &words[run.end..]);
        let is_slip = |word: &&Word<'_>| {
            let has_digit = word.text.contains(|found: char| found.is_ascii_digit());
            word.value.is_none() && (has_digit || matches!(word.text.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z']))
        };
        let has_numbers_behind = runs(rest)
            .any(|run| run.len() >= 3 && (run.start == 1 && is_slip(&&rest[0]) || run.len() >= own.len()));
        let stray = match runs(label).find(|run| run.len() >= 4) {
            Some(run) => label.get(run.end),
            None => rest.first().filter(|_| has_numbers_behind),
        };
        let is_prose = rest.get(1).is_some_and(|second| second.value.is_none());
        let slip = label.last().filter(is_slip).or(rest.first().filter(is_slip).filter(|_| !is_prose));
        let is_bracketed = own.first().is_some_and(|first| first.after_opening);
        let cells = cells(own);
        // `123450` is a board.
        let size = size.filter(|_| cells.len() < 6);
        let mut line = Self {
            text,
            kind: Kind::Data,
            row_starts: row_starts(own, &cells),
            cells,
            has_bare_label: !label.is_empty() && !is_bracketed,
            remark: rest
                .first()
                .map(|first| &text[text[..offset(text, first.text)].trim_end_matches('(').len()..])
                .or(comment),
            slip: slip.filter(|_| size.is_none() && is_mostly(ALPHABET, text)).map(|word| word.text),
            stray: stray.map(|word| word.text),
            size,
        };
        let is_introduced = is_bracketed || label.last().is_none_or(|last| matches!(last.text, ":" | "="));
        line.kind = line.judge(label.len() + rest.len() > 0, is_introduced);
        line
    }

    fn judge(&self, has_words: bool, is_introduced: bool) -> Kind {
        let (cells, count) = (&self.cells, self.cells.len());
        let has_number = cells.iter().any(|cell| cell.text.starts_with(|first: char| first.is_ascii_digit()));
        let looks_like_board = match count {
            ..4 => false,
            _ if !self.row_starts.is_empty() && has_blank(cells) => true,
            4..8 => has_blank(cells) && is_introduced && (is_whole(cells) || is_whole(&cells[1..])),
            _ => (has_blank(cells) || is_introduced) && 4 * different_below(cells, count + 1) >= 3 * count,
        };
        if self.size.is_some() || self.slip.is_some() || has_number && (!has_words || looks_like_board) {
            Kind::Data
        } else if has_number && count > 1 || count == 1 && !has_words {
            Kind::Doubtful
        } else {
            Kind::Title
        }
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &[Cell<'s>]> {
        let starts = || self.row_starts.iter().copied();
        let ends = starts().chain([self.cells.len()]);
        [0].into_iter().chain(starts()).zip(ends).map(|(start, end)| &self.cells[start..end])
    }
}

/// Where `part` begins in `text`, which it is a slice of.
pub(super) fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

fn cells<'s>(words: &[Word<'s>]) -> Vec<Cell<'s>> {
    words.iter().filter_map(|word| Some(Cell { text: word.text, value: word.value? })).collect()
}

fn size(words: &[Word<'_>]) -> Option<(usize, Option<usize>)> {
    const TIMES: [char; 4] = ['x', 'X', '×', '*'];
    let pair = |rows: &str, columns: &str| {
        let side = |text: &str| text.parse::<u8>().ok().map(usize::from);
        Some((side(rows)?, Some(side(columns)?)))
    };
    match words {
        _ if words.iter().any(|word| word.after_slash) => None,
        [one] => match one.text.split_once(TIMES) {
            Some((rows, columns)) => pair(rows, columns),
            None => one.text.parse().ok().filter(|_| one.text.len() < 9).map(|number| (number, None)),
        },
        [rows, columns] => pair(rows.text, columns.text),
        [rows, times, columns] if times.text.strip_prefix(TIMES) == Some("") => pair(rows.text, columns.text),
        _ => None,
    }
}

/// A dash or a star is no blank where it is a bullet, or sets off a label or a remark.
fn unmark_dashes(words: &mut [Word<'_>]) {
    let is_dash = |word: &Word<'_>| matches!(word.text, "-" | "--" | "*");
    let has_other_blank = words.iter().any(|word| word.value == Some(0) && !is_dash(word));
    for at in 0..words.len() {
        let is_before_word = words.get(at + 1).is_some_and(|next| next.value.is_none());
        if is_dash(&words[at]) && (is_before_word || has_other_blank && words.len() > 5) {
            words[at].value = None;
        }
    }
}

/// The stretches of words that are all cells.
fn runs(words: &[Word<'_>]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    words.split(|word| word.value.is_none()).map(move |run| {
        let range = start..start + run.len();
        start = range.end + 1;
        range
    })
}

/// The words that are the board's: the first few if they are cells, or else the longest stretch.
fn board_run(words: &[Word<'_>]) -> Range<usize> {
    let first = runs(words).next().unwrap_or_default();
    let longest = runs(words).fold(0..0, |best, run| if run.len() > best.len() { run } else { best });
    let is_labelled = words[..longest.start].last().is_some_and(|last| matches!(last.text, ":" | "="));
    let Range { start, end } = if first.len() >= 3 && !is_labelled { first } else { longest };

    // A number that a bracket or its unit sets apart belongs to the remark: `(31)`, `31 moves`.
    let own = &words[start..end];
    let bracket = (2..own.len()).find(|&at| own[at].after_opening || own[at].after_closing);
    let unit = words.get(end).filter(|next| ["move", "step"].contains(&next.text.trim_end_matches('s')));
    let cut = bracket.or(unit.and(own.len().checked_sub(1))).filter(|&at| {
        let is_board = |from: usize| is_whole(&cells(&own[from..at]));
        let ends_row = at >= 2
            && at + 1 == own.len()
            && own[at].value != Some(0)
            && !own[at].after_closing
            && !own[0].after_opening;
        (ends_row || at >= 4 && 2 * (own.len() - at) < at && (is_board(0) || is_board(1)))
            && !is_whole(&cells(own))
    });
    start..cut.map_or(end, |at| start + at)
}

fn row_starts(words: &[Word<'_>], cells: &[Cell<'_>]) -> Vec<usize> {
    let after = |mark: fn(&Word<'_>) -> bool| (1..words.len()).filter(|&at| mark(&words[at])).collect();
    let [slashes, brackets, bars]: [Vec<usize>; 3] =
        [after(|word| word.after_slash), after(|word| word.after_closing), after(|word| word.after_bar)];
    let are_even = |width: usize| width > 1 && bars.iter().copied().eq((width..cells.len()).step_by(width));
    match (&slashes[..], &brackets[..], &bars[..]) {
        ([_, ..], ..) => slashes,
        // `7) 1 2 3 0` has an index.
        (_, [1], _) if cells.len() > 2 => Vec::new(),
        (_, [_, ..], _) => brackets,
        (.., &[width, ..]) if are_even(width) && cells.len().is_multiple_of(width) && is_whole(cells) => bars,
        _ => Vec::new(),
    }
}
