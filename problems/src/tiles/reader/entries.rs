//! The input as lines and matrices, without its comments and decoration.

use statewalk::cli::{InputError, Matrix, Source, Span};

use super::cells::MOST_CELLS;
use super::line::{Kind, Line};

/// Each failure costs a pass over the input, so after these the rest is read line by line.
const MOST_FAILED_MATRICES: usize = 16;

pub(super) enum Entry<'s> {
    Line(&'s str),
    /// Its first line, and its rows.
    Matrix(&'s str, Vec<Span<'s>>),
}

pub(super) fn entries(source: &Source) -> Result<Vec<Entry<'_>>, InputError> {
    let mut lines = source.lines_where(is_data)?;
    let (mut entries, mut failures) = (Vec::new(), 0);
    let mut matrix_end = None;
    while let Some(line) = lines.next() {
        let text = line.as_str();
        let follows_matrix = matrix_end.take() == Some(line.range().start);
        if is_spreadsheet_error(text) {
            return Err(line.words().next().unwrap_or(line).expected("a tile"));
        }
        if failures < MOST_FAILED_MATRICES && Matrix::begins(text) {
            if let Some((rows, rest)) = matrix(line) {
                add_matrix(text, rows, &mut entries);
                matrix_end = Some(rest.range().start);
                lines.seek(rest);
                continue;
            }
            failures += 1;
            // It may be a list of matrices.
            let inside = text.find("[[[").or_else(|| text.find("{{{")).map(|at| line.slice(at + 1..));
            if let Some(inside) = inside.filter(|&inside| matrix(inside).is_some()) {
                lines.seek(inside);
                continue;
            }
        }
        if text.chars().all(|found| found.is_whitespace() || "[](){},;".contains(found)) {
            continue;
        }
        if text == "#"
            || is_rule(text)
            || follows_matrix && !Matrix::begins(text) && Line::new(text).cells.len() < 3
        {
            line.note_skipped();
        } else {
            entries.push(Entry::Line(text));
        }
    }
    Ok(entries)
}

fn is_data(line: &str) -> bool {
    match Line::new(line).kind {
        // `Lines` takes a line that begins with `#` for data only if the mark by itself is data.
        _ if line == "#" || is_spreadsheet_error(line) => true,
        _ if line.starts_with(['#', '%']) || line.starts_with("//") => false,
        Kind::Data => true,
        Kind::Doubtful => !line.starts_with(';'),
        Kind::Title => !line.starts_with(';') && Matrix::begins(line),
    }
}

/// Taken for a comment, a row that begins so could leave a smaller board to misread.
fn is_spreadsheet_error(line: &str) -> bool {
    ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"].iter().any(|error| line.starts_with(error))
}

/// A line of a drawn frame or of a Markdown table, such as `+---+---+`.
fn is_rule(line: &str) -> bool {
    line.len() > 2 && line.chars().all(|found| "-+=|: \t".contains(found) || ('─'..='╿').contains(&found))
}

/// The rows of the matrix that begins on `line`, and what follows it.
fn matrix(line: Span<'_>) -> Option<(Vec<Span<'_>>, Span<'_>)> {
    let mut matrix = Matrix::new(line).ok()?;
    let rows: Vec<_> = matrix.by_ref().collect::<Result<_, _>>().ok()?;
    // A list of names or of moves is no board.
    let has_digit = |row: &Span<'_>| row.as_str().contains(|found: char| found.is_ascii_digit());
    rows.iter().any(has_digit).then(|| (rows, matrix.rest()))
}

/// A list whose rows share their numbers holds a board in each.
fn add_matrix<'s>(line: &'s str, rows: Vec<Span<'s>>, entries: &mut Vec<Entry<'s>>) {
    let tiles = |row: Span<'s>| {
        let mut tiles: Vec<_> = Matrix::cells(row).take(MOST_CELLS).map(Span::as_str).collect();
        tiles.sort_unstable();
        tiles
    };
    let first = tiles(rows[0]);
    if rows.get(1).is_none_or(|&second| first.len() >= 4 && tiles(second) == first) {
        entries.extend(rows.iter().map(|row| Entry::Line(row.trim().as_str())));
    } else {
        entries.push(Entry::Matrix(line, rows));
    }
}
