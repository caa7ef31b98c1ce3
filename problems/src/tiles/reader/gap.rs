//! A blank that is written as nothing: an empty cell of a table, or a gap in aligned rows.

use super::cells::Cell;
use super::line::offset;

/// The most bytes around a row that are looked at.
const MARGIN: usize = 256;

/// Where the blank goes among a row's cells.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub(super) at: usize,
    /// A tab at the end of a line may be an indent, or may have been trimmed away.
    pub(super) is_guess: bool,
}

impl Gap {
    pub(super) fn filled<'s>(self, cells: &[Cell<'s>]) -> Vec<Cell<'s>> {
        let blank = Cell { text: &cells[self.at.min(cells.len() - 1)].text[..0], value: 0 };
        [&cells[..self.at], &[blank], &cells[self.at..]].concat()
    }
}

/// The text before each cell of `row`, and after the last. `all` is the whole input.
fn spaces<'s>(all: &'s str, row: &[Cell<'s>]) -> Vec<&'s str> {
    let ends_row = |found: char| found.is_alphanumeric() || "\n/[](){}#".contains(found);
    let starts = row.iter().map(|cell| offset(all, cell.text));
    let ends = || row.iter().map(|cell| offset(all, cell.text) + cell.text.len());
    let (head, tail) = (&all[..offset(all, row[0].text)], &all[ends().next_back().unwrap_or_default()..]);
    let margin = |characters: &mut dyn Iterator<Item = char>| -> usize {
        characters.take(MARGIN).take_while(|&found| !ends_row(found)).map(char::len_utf8).sum()
    };
    let between = ends().zip(starts.skip(1)).map(|(end, start)| &all[end..start]);
    let (before, after) =
        (&head[head.len() - margin(&mut head.chars().rev())..], &tail[..margin(&mut tail.chars())]);
    [before].into_iter().chain(between).chain([after]).collect()
}

/// What stands between every two cells, if anything but spaces does.
fn delimiter(spaces: &[&str]) -> Option<char> {
    let between = &spaces[1..spaces.len() - 1];
    [',', ';', '|', '│', '\t'].into_iter().find(|&mark| between.iter().all(|space| space.contains(mark)))
}

/// The one empty cell of a board on one line.
pub(super) fn in_line(all: &str, cells: &[Cell<'_>]) -> Option<Gap> {
    let spaces = spaces(all, cells);
    let mark = delimiter(&spaces)?;
    let inner: Vec<usize> = (1..cells.len()).filter(|&at| spaces[at].matches(mark).count() > 1).collect();
    let touches = |space: &str, at_end: bool| match (mark, at_end) {
        ('\t', true) => space.starts_with(mark),
        _ => space.contains(mark),
    };
    let at = match (&inner[..], touches(spaces[0], false), touches(spaces[cells.len()], true)) {
        (&[at], ..) => return Some(Gap { at, is_guess: false }),
        ([], true, false) => 0,
        ([], false, true) => cells.len(),
        _ => return None,
    };
    Some(Gap { at, is_guess: mark == '\t' })
}

/// Which of the columns of `full` has no cell in `short`.
pub(super) fn beside(all: &str, short: &[Cell<'_>], full: &[Cell<'_>]) -> Option<Gap> {
    if short.is_empty() || short.len() + 1 != full.len() {
        return None;
    }
    let (own, others) = (spaces(all, short), spaces(all, full));
    // The first place that `short` lacks, if it has all the others.
    let missing = |own: &[usize], others: &[usize]| {
        let at = own.iter().zip(others).take_while(|(own, other)| own == other).count();
        (own[at..] == others[at + 1..]).then_some(at)
    };
    if let Some(mark) = delimiter(&others) {
        let fields = |spaces: &[&str]| {
            totals(spaces[..spaces.len() - 1].iter().map(|space| space.matches(mark).count()))
        };
        let at = missing(&fields(&own), &fields(&others))?;
        let is_cut_short = at == short.len() && !own[at].contains(mark);
        return (!is_cut_short || mark == '\t').then_some(Gap { at, is_guess: is_cut_short });
    }
    let ends = |row: &[Cell<'_>], spaces: &[&str]| {
        totals(row.iter().zip(spaces).map(|(cell, space)| space.len() + cell.text.len()))
    };
    let starts = |row: &[Cell<'_>], spaces: &[&str]| -> Vec<usize> {
        ends(row, spaces).iter().zip(row).map(|(end, cell)| end - cell.text.len()).collect()
    };
    let at = missing(&ends(short, &own), &ends(full, &others))
        .or_else(|| missing(&starts(short, &own), &starts(full, &others)))?;
    // A row that merely stops early may have lost a gap anywhere.
    (at < short.len()).then_some(Gap { at, is_guess: false })
}

fn totals(steps: impl Iterator<Item = usize>) -> Vec<usize> {
    let add = |total: &mut usize, step| {
        *total += step;
        Some(*total)
    };
    steps.scan(0, add).collect()
}
