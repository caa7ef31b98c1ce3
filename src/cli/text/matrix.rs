use super::code::{Opening, QUOTES, assigned, next_bracket, opening, skip, skip_blank};
use super::span::{is_separator, is_space};
use super::{InputError, Span};

/// The most calls and objects around a matrix.
const WRAPPERS: usize = 3;

/// The rows of a list of lists, as source code writes it, on one line or many.
///
/// | Allowed | Examples |
/// |---|---|
/// | Any brackets | `[[0, 1], [2, 3]]`, `{{0, 1}, {2, 3}}`, `((0, 1), (2, 3))`, `[[0 1] [2 3]]` |
/// | A declaration or a label | `board =`, `int g[2][2] =`, `Input:`, `{"grid": …}` |
/// | Constructors | `new int[][]{…}`, `vec![vec![…]]`, `np.array(…, dtype=int)` |
/// | Trailing commas and comments | `//`, `#`, `/* */` |
///
/// Each item is the text between a row's brackets, which [`cells`](Self::cells) splits, or else the one
/// error that ends the matrix. Rows are found as they are asked for, and their lengths are not compared.
///
/// ```
/// use statewalk::cli::{Matrix, Source};
///
/// let source = Source::new("Main.java", "int[][] grid = {\n  {1, 2}, // the top\n  {3, 4},\n};");
/// let mut grid: Vec<Vec<u8>> = Vec::new();
/// for row in Matrix::new(source.span())? {
///     grid.push(Matrix::cells(row?).map(|cell| cell.number()).collect::<Result<_, _>>()?);
/// }
/// assert_eq!(grid, [[1, 2], [3, 4]]);
/// # Ok::<(), statewalk::cli::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Matrix<'s> {
    rest: Span<'s>,
    /// The brackets that are still to close, the matrix's own last.
    closers: Vec<char>,
    /// The brackets of the row last read, for messages.
    row_closer: char,
}

impl<'s> Matrix<'s> {
    /// Whether `line` looks like the first of a matrix: a test for
    /// [`Source::lines_where`](super::Source::lines_where).
    ///
    /// ```
    /// use statewalk::cli::Matrix;
    ///
    /// assert!(Matrix::begins("board = ((1, 2), (3, 0))") && Matrix::begins("int grid[2][2] = {"));
    /// assert!(!Matrix::begins("Board 7 (hard)") && !Matrix::begins("size = [3, 3]"));
    /// ```
    pub fn begins(line: &str) -> bool {
        let line = skip_blank(line);
        let value = assigned(line);
        let openings = openings(value.unwrap_or(line));
        let Some(last) = openings.last() else { return false };
        match skip_blank(last.inside).chars().next() {
            // `class Main {` ends in a bracket too.
            None => value.is_some() || openings.len() > 1 || last.name.is_empty() || last.closer == ']',
            Some(first) => openings.len() > 1 && (first.is_ascii_digit() || "-_\"'".contains(first)),
        }
    }

    /// The matrix that begins where `start` does. It may run on past the end of `start`.
    ///
    /// # Errors
    ///
    /// If no list of lists begins there.
    ///
    /// ```
    /// use statewalk::cli::{Matrix, Source};
    ///
    /// let source = Source::new("flat.py", "row = [1, 2]");
    /// assert_eq!(Matrix::new(source.span()).unwrap_err().message(), "expected [ to begin a row but found 1");
    /// ```
    pub fn new(start: Span<'s>) -> Result<Self, InputError> {
        let all = start.onward();
        let text = skip_blank(all.as_str());
        let value = assigned(text).unwrap_or(text);
        let openings = openings(value);
        let is_wrapper = |three: &&[Opening<'_>]| three[0].closer == ')' || three[1].name.ends_with(':');
        let wrappers = openings.windows(3).take_while(is_wrapper).count();
        match openings[wrappers..] {
            [] => Err(found(all, value).expected("a list of rows")),
            [list] => {
                Err(found(all, list.inside).expected(format_args!("{} to begin a row", opener(list.closer))))
            }
            [list, row, ..] => Ok(Self {
                rest: all.locate(list.inside),
                closers: openings[..=wrappers].iter().map(|opening| opening.closer).collect(),
                row_closer: row.closer,
            }),
        }
    }

    /// The cells of a row, without quotes or comments. Commas, semicolons or white space split them, and a
    /// comma with nothing before it gives an empty cell.
    ///
    /// ```
    /// use statewalk::cli::{Matrix, Source};
    ///
    /// let source = Source::new("row", "1, /* the blank */ , '#' 3,");
    /// let cells: Vec<_> = Matrix::cells(source.span()).map(|cell| cell.as_str()).collect();
    /// assert_eq!(cells, ["1", "", "#", "3"]);
    /// ```
    pub fn cells(row: Span<'s>) -> impl Iterator<Item = Span<'s>> + Clone {
        let mut rest = row.as_str();
        std::iter::from_fn(move || {
            let text = Some(skip_blank(rest)).filter(|text| !text.is_empty())?;
            let (cell, after) = first_cell(text);
            rest = skip_blank(after.trim_start_matches(QUOTES));
            rest = rest.strip_prefix([',', ';']).unwrap_or(rest);
            Some(row.locate(cell))
        })
    }

    /// The input that is not yet read, for [`Lines::seek`](super::Lines::seek). Once the rows have ended,
    /// this is what follows the matrix and the `;` or comment on its last line.
    ///
    /// ```
    /// use statewalk::cli::{Matrix, Source};
    ///
    /// let source = Source::new("two.c", "{{1}, {2}}; // the first\n{{3}}");
    /// let mut matrix = Matrix::new(source.span())?;
    /// assert_eq!(matrix.by_ref().count(), 2);
    /// assert_eq!(matrix.rest().as_str(), "\n{{3}}");
    /// # Ok::<(), statewalk::cli::InputError>(())
    /// ```
    pub fn rest(&self) -> Span<'s> {
        self.rest
    }

    fn next_row(&mut self, closer: char) -> Result<Option<Span<'s>>, InputError> {
        let all = self.rest;
        let text = skip(all.as_str(), is_separator);
        if text.starts_with(closer) {
            return self.close(text).map(|()| None);
        }
        let Some(row) = opening(text) else {
            let what = format!("{} to begin a row or {closer} to end the grid", opener(self.row_closer));
            return Err(found(all, text).expected(what));
        };
        let end = next_bracket(row.inside);
        let Some(rest) = end.strip_prefix(row.closer) else {
            return Err(found(all, end).expected(format_args!("{} to end the row", row.closer)));
        };
        (self.rest, self.row_closer) = (all.locate(rest), row.closer);
        Ok(Some(all.locate(&row.inside[..row.inside.len() - end.len()])))
    }

    /// Passes the closing brackets that `text` begins with.
    fn close(&mut self, mut text: &str) -> Result<(), InputError> {
        while let Some(closer) = self.closers.pop() {
            text = skip(text, is_separator);
            // A further argument, such as `dtype=int`, holds no rows.
            if closer == ')' && text.starts_with(|first: char| first.is_ascii_alphabetic()) {
                text = next_bracket(text);
            }
            text = text.strip_prefix(closer).ok_or_else(|| found(self.rest, text).expected(closer))?;
        }
        self.rest = self.rest.locate(skip(text, |found| found != '\n' && is_separator(found)));
        Ok(())
    }
}

impl<'s> Iterator for Matrix<'s> {
    type Item = Result<Span<'s>, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        let closer = *self.closers.last()?;
        self.next_row(closer).inspect_err(|_| self.closers.clear()).transpose()
    }
}

/// The brackets that `text` opens before its first value.
fn openings(text: &str) -> Vec<Opening<'_>> {
    std::iter::successors(opening(text), |outer| opening(outer.inside)).take(WRAPPERS + 2).collect()
}

fn opener(closer: char) -> char {
    match closer {
        ')' => '(',
        '}' => '{',
        _ => '[',
    }
}

/// The first character that counts in `text`, which is an end of `all`, or else the end of the input.
fn found<'s>(all: Span<'s>, text: &str) -> Span<'s> {
    match skip_blank(text) {
        "" => all.whole_input().trim().end(),
        text => all.locate(text).first_char(),
    }
}

/// The cell that `text` begins with, and what follows it.
fn first_cell(text: &str) -> (&str, &str) {
    if let [b'"' | b'\'', b'#', b'"' | b'\'', ..] = text.as_bytes() {
        return text[1..].split_at(1);
    }
    let is_padding = |found: char| is_space(found) || QUOTES.contains(&found);
    let text = skip(text, is_padding);
    let ends = |&(at, found): &(usize, char)| {
        matches!(found, ',' | ';' | '#')
            || is_padding(found)
            || at > 0 && matches!(text.get(at..at + 2), Some("//" | "/*"))
    };
    text.split_at(text.char_indices().find(ends).map_or(text.len(), |(at, _)| at))
}
