//! Sides that the input gives by name: `"cols": 8`, `height = 2` or `reshape(2, 8)`.

use super::line::offset;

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
            let Some((first, rest)) = number_after(marks, after) else { continue };
            let (rows, columns) = match number_after(",x", rest) {
                _ if is_in(&ROWS) => (Some(first), None),
                _ if is_in(&COLUMNS) => (None, Some(first)),
                Some((second, _)) if is_in(&BOTH) => (Some(first), Some(second)),
                _ => continue,
            };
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
