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
    let (mut matrix_end, mut header) = (None, None);
    while let Some(line) = lines.next() {
        let text = line.as_str();
        let follows_matrix = matrix_end.take() == Some(line.range().start);
        if is_spreadsheet_error(text) {
            return Err(line.words().next().unwrap_or(line).expected("a tile"));
        }
        if is_pandas_header(line) && lines.peek().is_some_and(|next| without_index(next, line).is_some()) {
            line.note("skipped a header that numbers the columns, and the index of each row below it");
            header = Some(line);
            continue;
        }
        if let Some(row) = header.and_then(|header| without_index(line, header)) {
            entries.push(Entry::Line(row));
            continue;
        }
        header = None;
        if failures < MOST_FAILED_MATRICES && Matrix::begins(text) {
            if let Some((rows, rest)) = matrix(line)? {
                add_matrix(text, rows, &mut entries);
                matrix_end = Some(rest.range().start);
                lines.seek(rest);
                continue;
            }
            failures += 1;
            // It may be a list of matrices.
            let inside = text.find("[[[").or_else(|| text.find("{{{")).map(|at| line.slice(at + 1..));
            if let Some(inside) = inside.filter(|&inside| matches!(matrix(inside), Ok(Some(_)))) {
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

/// `,0,1,2`: the numbers of the columns, behind an empty name for the index.
fn is_pandas_header(line: Span<'_>) -> bool {
    line.as_str().trim_start_matches('"').starts_with([',', ';'])
        && line.words().enumerate().all(|(column, word)| word.as_str().parse() == Ok(column))
}

/// What follows the index, if `line` has one and is as wide as `header`.
fn without_index<'s>(line: Span<'s>, header: Span<'s>) -> Option<&'s str> {
    let width = |line: Span<'_>| line.as_str().matches([',', ';']).count();
    let (index, row) = line.as_str().split_once([',', ';'])?;
    (!index.trim_matches('"').is_empty() && width(line) == width(header)).then_some(row)
}

/// A line of a drawn frame or of a Markdown table, such as `+---+---+`.
fn is_rule(line: &str) -> bool {
    line.len() > 2 && line.chars().all(|found| "-+=|: \t".contains(found) || ('─'..='╿').contains(&found))
}

/// The rows of the matrix that begins on `line`, and what follows it.
fn matrix(line: Span<'_>) -> Result<Option<(Vec<Span<'_>>, Span<'_>)>, InputError> {
    let Ok(mut matrix) = Matrix::new(line) else { return Ok(None) };
    let rows: Vec<_> = match matrix.by_ref().collect() {
        Ok(rows) => rows,
        Err(_) if matrix.declared_size() == (None, None) => return Ok(None),
        // Read line by line, it would lose its declared size.
        Err(error) => return Err(error),
    };
    // A list of names or of moves is no board.
    let has_digit = |row: &Span<'_>| row.as_str().contains(|found: char| found.is_ascii_digit());
    Ok(rows.iter().any(has_digit).then(|| (rows, matrix.rest())))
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
