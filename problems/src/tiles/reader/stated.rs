//! Sides that the input gives by name: `"cols": 8`, `height = 2`, `reshape(2, 8)` or `2x8 puzzle`.

use super::line::offset;
use crate::tiles::board::MAX_SQUARES;

const ROWS: [&str; 5] = ["rows", "nrows", "numrows", "height", "h"];
const COLUMNS: [&str; 7] = ["columns", "cols", "ncols", "numcols", "numcolumns", "width", "w"];
const BOTH: [&str; 3] = ["shape", "reshape", "size"];

/// Each value of a side, behind the place from which it holds: the start of its JSON object, or of its line.
#[derive(Default)]
pub(super) struct Stated<'s> {
    all: &'s str,
    rows: Vec<(usize, usize)>,
    columns: Vec<(usize, usize)>,
}

impl<'s> Stated<'s> {
    pub(super) fn new(all: &'s str) -> Self {
        let mut stated = Self { all, ..Self::default() };
        let (mut start, mut searched) = (0, 0);
        for name in all.split(|found: char| !found.is_ascii_alphabetic()).filter(|name| !name.is_empty()) {
            let (before, after) = (&all[..offset(all, name)], &all[offset(all, name) + name.len()..]);
            let is_in = |names: &[&str]| names.iter().any(|known| name.eq_ignore_ascii_case(known));
            let marks = if before.ends_with("#define ") { " " } else { ":=(" };
            let (rows, columns) = match number_after(marks, after) {
                Some((rows, _)) if is_in(&ROWS) => (Some(rows), None),
                Some((columns, _)) if is_in(&COLUMNS) => (None, Some(columns)),
                Some((rows, rest)) if is_in(&BOTH) => {
                    number_after(",x", rest).map(|(columns, _)| (rows, columns)).unzip()
                }
                _ if is_in(&["x"]) => in_title(before, after).unzip(),
                _ => continue,
            };
            if rows.or(columns).is_none() {
                continue;
            }
            let opening = if before.ends_with(['"', '\'']) { '{' } else { '\n' };
            start = before[searched..].rfind(opening).map_or(start, |at| searched + at);
            searched = before.len();
            stated.rows.extend(rows.map(|rows| (start, rows)));
            stated.columns.extend(columns.map(|columns| (start, columns)));
        }
        stated
    }

    /// The rows and the columns that hold for the board on `line`.
    pub(super) fn sides(&self, line: &str) -> (Option<usize>, Option<usize>) {
        let end = offset(self.all, line) + line.len();
        let last = |values: &[(usize, usize)]| {
            values[..values.partition_point(|&(start, _)| start < end)].last().map(|&(_, value)| value)
        };
        let (rows, columns) = declared(line).unwrap_or_default();
        (rows.or(last(&self.rows)), columns.or(last(&self.columns)))
    }

    /// The size of a board of `squares` on `line`, if the stated sides fit it.
    pub(super) fn size(&self, line: &str, squares: usize) -> Option<(usize, usize)> {
        // By themselves, `rows` may count a table's boards, and `columns` its fields.
        let (rows, columns) = match self.sides(line) {
            (Some(rows), Some(columns)) => (rows, columns),
            (None, Some(columns)) if columns < squares => (squares / columns, columns),
            _ => return None,
        };
        (rows.checked_mul(columns) == Some(squares)).then_some((rows, columns))
    }
}

/// The numbers on each side of an `x`, if a word stands next to them. Without one, the `x` may be a blank.
fn in_title(before: &str, after: &str) -> Option<(usize, usize)> {
    let is_digit = |found: char| found.is_ascii_digit();
    let (head, tail) = (before.trim_end_matches(is_digit), after.trim_start_matches(is_digit));
    let is_by_word = head.trim_end_matches([' ', ':', ',', '(']).ends_with(char::is_alphabetic)
        || tail.trim_start_matches([' ', ')', '-']).starts_with(char::is_alphabetic);
    let side = |digits: &str| digits.parse().ok().filter(|side| (1..=MAX_SQUARES).contains(side));
    side(&before[head.len()..]).zip(side(&after[..after.len() - tail.len()])).filter(|_| is_by_word)
}

/// The sides of a C array that `Matrix` does not read: one behind other code, or with a name for its width.
fn declared(line: &str) -> Option<(Option<usize>, Option<usize>)> {
    let (before, after) = line.split_once("][")?;
    let (rows, (columns, value)) = (before.rsplit_once('[')?.1, after.split_once(']')?);
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    value.trim_start_matches([' ', '=']).starts_with('{').then(|| (side(rows), side(columns)))
}

/// The number that `text` begins with behind one of `marks`, and what follows it.
fn number_after<'t>(marks: &str, text: &'t str) -> Option<(usize, &'t str)> {
    let digits = text.trim_start_matches(|found| " \t\"'([".contains(found) || marks.contains(found));
    let rest = digits.trim_start_matches(|found: char| found.is_ascii_digit());
    let number = digits[..digits.len() - rest.len()].parse().ok().filter(|&number| number > 0)?;
    text[..text.len() - digits.len()].contains(|found| marks.contains(found)).then_some((number, rest))
}
