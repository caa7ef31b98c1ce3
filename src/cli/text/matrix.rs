use super::code::{Opening, assigned, next_bracket, opening, skip, skip_blank, take_cell};
use super::declared::Declared;
use super::span::is_separator;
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
/// | One list, with a declared width | `int g[2][2] = {0, 1, 2, 3};` |
/// | Trailing commas and comments | `//`, `#`, `/* */` |
///
/// Each item is the text between a row's brackets, which [`cells`](Self::cells) splits, or else the one
/// error that ends the matrix. Rows are found as they are asked for, and their lengths are not compared,
/// except with a [declared size](Self::declared_size).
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
///
/// For several matrices with titles between them, let [`Lines`](super::Lines) find each:
///
/// ```
/// use statewalk::cli::{Matrix, Source};
///
/// let source = Source::new("grids.txt", "Small\n[[1, 2]]\n\nTall\ngrid = [\n  [3],\n  [4],\n]\n");
/// let mut lines = source.lines_where(Matrix::begins)?;
/// let mut heights = Vec::new();
/// // Text with no matrix after it is no title, so it gets an error.
/// while let Some(line) = lines.skip_titles().or_else(|| lines.peek()) {
///     let mut matrix = Matrix::new(line)?;
///     heights.push(matrix.by_ref().collect::<Result<Vec<_>, _>>()?.len());
///     lines.seek(matrix.rest());
/// }
/// assert_eq!(heights, [1, 2]);
/// assert_eq!(source.take_notes()[1], "grids.txt:4: skipped a title or comment: Tall");
/// # Ok::<(), statewalk::cli::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Matrix<'s> {
    rest: Span<'s>,
    /// The brackets that are still to close, the matrix's own last.
    closers: Vec<char>,
    /// The brackets of the row last read, for messages.
    row_closer: char,
    declared: Declared,
    rows_read: usize,
    /// The cells that are left of a list whose rows have no brackets.
    flat: Option<Span<'s>>,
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
        let Some(last) = openings.last() else {
            // The brace may be on the next line.
            return value.is_some_and(|value| {
                skip_blank(value).is_empty() && declared(line, value) != Declared::default()
            });
        };
        if openings.len() == 1 && flat_cells(last, declared(line, last.inside)).is_some() {
            return true;
        }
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
        let mut wrappers = openings.windows(3).take_while(is_wrapper).count();
        // C++'s `std::array` has braces of its own around its rows.
        if openings.len() == wrappers + 3 && before(text, openings[0].inside).matches("array<").count() == 2 {
            wrappers += 1;
        }
        let list = openings.get(wrappers).ok_or_else(|| found(all, value).expected("a list of rows"))?;
        let declared = if list.closer == '}' { declared(text, list.inside) } else { Declared::default() };
        let (row_closer, flat) = match (openings.get(wrappers + 1), flat_cells(list, declared)) {
            (Some(row), _) => (row.closer, None),
            (None, Some(cells)) => (list.closer, Some(all.locate(before(cells, next_bracket(cells))))),
            (None, None) => {
                return Err(
                    found(all, list.inside).expected(format_args!("{} to begin a row", opener(list.closer)))
                );
            }
        };
        let closers = openings[..=wrappers].iter().map(|opening| opening.closer).collect();
        let rest = flat.map_or(all.locate(list.inside), |cells| cells.end().onward());
        Ok(Self { rest, closers, row_closer, declared, rows_read: 0, flat })
    }

    /// The rows and the columns, each if the declaration of a matrix in braces gives it as a number.
    /// A matrix of another size ends in an error.
    ///
    /// ```
    /// use statewalk::cli::{Matrix, Source};
    ///
    /// let source = Source::new("short.c", "int g[][3] = {{1, 2}};");
    /// let mut matrix = Matrix::new(source.span())?;
    /// assert_eq!(matrix.declared_size(), (None, Some(3)));
    /// assert!(matrix.next().unwrap().is_err());
    /// # Ok::<(), statewalk::cli::InputError>(())
    /// ```
    pub fn declared_size(&self) -> (Option<usize>, Option<usize>) {
        (self.declared.rows, self.declared.columns)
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
        std::iter::from_fn(move || take_cell(&mut rest).map(|cell| row.locate(cell)))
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
        let text = skip(self.rest.as_str(), is_separator);
        let row = match self.flat_row() {
            Some(row) => row,
            None if text.starts_with(closer) => {
                self.declared.check_rows(self.rest.locate(text), self.rows_read)?;
                return self.close(text).map(|()| None);
            }
            None => self.bracketed_row(text, closer)?,
        };
        self.rows_read += 1;
        self.declared.check_row(row, Self::cells(row)).map(|()| Some(row))
    }

    fn flat_row(&mut self) -> Option<Span<'s>> {
        let cells = self.flat?;
        let mut rest = cells.as_str();
        std::iter::from_fn(|| take_cell(&mut rest)).take(self.declared.columns?).last()?;
        self.flat = Some(cells.locate(rest));
        Some(cells.locate(before(cells.as_str(), rest)))
    }

    fn bracketed_row(&mut self, text: &str, closer: char) -> Result<Span<'s>, InputError> {
        let all = self.rest;
        let Some(row) = opening(text) else {
            let what = format!("{} to begin a row or {closer} to end the grid", opener(self.row_closer));
            return Err(found(all, text).expected(what));
        };
        let end = next_bracket(row.inside);
        let Some(rest) = end.strip_prefix(row.closer) else {
            return Err(found(all, end).expected(format_args!("{} to end the row", row.closer)));
        };
        (self.rest, self.row_closer) = (all.locate(rest), row.closer);
        Ok(all.locate(before(row.inside, end)))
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

/// `text` up to `end`, which it ends with.
fn before<'t>(text: &'t str, end: &str) -> &'t str {
    &text[..text.len() - end.len()]
}

fn declared(text: &str, literal: &str) -> Declared {
    Declared::new(before(text, literal))
}

/// The inside of `list`, if only the declaration cuts it into rows. In C, a string is a row itself.
fn flat_cells<'t>(list: &Opening<'t>, declared: Declared) -> Option<&'t str> {
    let is_flat =
        list.closer == '}' && declared.columns.is_some() && !skip_blank(list.inside).starts_with('"');
    is_flat.then_some(list.inside)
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
