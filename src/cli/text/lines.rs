use std::fmt::{self, Display};
use std::ops::Range;

use super::code::block_comment;
use super::span::{in_alphabet, is_separator};
use super::{InputError, Span};

/// Whether more than half of `line` is characters of `alphabet`, in either letter case.
///
/// This tells data, even with a slip in it, from a title. What splits [words](Span::words) is not
/// counted, and a long line is judged by its start.
pub fn is_mostly(alphabet: &str, line: &str) -> bool {
    let counted = line.chars().filter(|&character| !is_separator(character)).take(256);
    counted.map(|character| if in_alphabet(alphabet, character) { 1 } else { -1 }).sum::<i32>() > 0
}

/// The lines of a [`Source`](super::Source), trimmed, from its first line of data on.
///
/// Blank lines and a spreadsheet's empty rows are passed over. So are comments, with a note: lines
/// that begin with `#` or `//`, unless the puzzle is written in that character and the line looks
/// like data; lines that begin with `;` or `%` and do not look like data; `/* */` blocks, unless the
/// puzzle is written in both characters; and Markdown's code fences. Every other line is returned, so
/// that a damaged one becomes an error and is not lost.
///
/// ```
/// use statewalk::cli::Source;
///
/// let source = Source::new("maze.txt", "A small maze\n\n..#\n// the last row\n#..\n");
/// let rows: Vec<_> = source.lines(".#")?.map(|line| line.as_str()).collect();
/// assert_eq!(rows, ["..#", "#.."]);
/// assert_eq!(source.take_notes()[0], "maze.txt:1: skipped a title or comment: A small maze");
/// # Ok::<(), statewalk::cli::InputError>(())
/// ```
pub struct Lines<'s> {
    rest: Span<'s>,
    peeked: Option<Span<'s>>,
    /// The bytes of the line last found, so that seeking along one long line does not rescan it.
    scanned: Range<usize>,
    /// Where the first block comment that never ends begins, so that its end is sought only once.
    unclosed: usize,
    has_block_comments: bool,
    is_data: Box<dyn Fn(&str) -> bool + 's>,
}

impl<'s> Lines<'s> {
    pub(super) fn new(all: Span<'s>, is_data: Box<dyn Fn(&str) -> bool + 's>) -> Result<Self, InputError> {
        let has_block_comments = !(is_data("/") && is_data("*"));
        let mut lines = Self {
            rest: all,
            peeked: None,
            scanned: 0..0,
            unclosed: usize::MAX,
            has_block_comments,
            is_data,
        };
        let first = lines.peek();
        match (lines.skip_titles(), first) {
            (Some(_), _) => Ok(lines),
            (None, Some(title)) => Err(title
                .expected("the puzzle's data")
                .hint("no line from here on looks like this puzzle; is it the right file?")),
            (None, None) if all.trim().is_empty() => Err(all.error("the input is empty")),
            (None, None) => Err(all.trim().error("the input is empty but for comments")),
        }
    }

    /// The next line, without taking it.
    pub fn peek(&mut self) -> Option<Span<'s>> {
        while self.peeked.is_none() && !self.rest.is_empty() {
            let start = self.rest.range().start;
            if !self.scanned.contains(&start) {
                self.scanned = start..start + self.line_length(self.rest);
            }
            let length = self.scanned.end - start;
            let line = self.rest.slice(..length).trim();
            self.rest = self.rest.slice(length..);
            if line.as_str().chars().all(is_separator) {
                continue;
            }
            if self.is_comment(line.as_str()) {
                line.note_skipped();
            } else {
                self.peeked = Some(line);
            }
        }
        self.peeked
    }

    /// The next line, which must be there.
    ///
    /// # Errors
    ///
    /// At the end of the input. The message says that `what` was expected.
    pub fn require(&mut self, what: impl Display) -> Result<Span<'s>, InputError> {
        self.next().ok_or_else(|| self.rest.whole_input().trim().end().expected(what))
    }

    /// Passes over titles, with a note for each, and peeks at the line of data after them.
    ///
    /// Call this between instances that may each have a title. Text with no data after it is no
    /// title: it stays, and the result is `None`.
    pub fn skip_titles(&mut self) -> Option<Span<'s>> {
        let first = self.peek()?;
        let (mut data, mut rest) = (first, self.rest);
        while !(self.is_data)(data.as_str()) || self.is_comment(data.as_str()) {
            let length = Some(self.line_length(rest)).filter(|&length| length > 0)?;
            (data, rest) = (rest.slice(..length).trim(), rest.slice(length..));
        }
        while self.peek()?.range().start < data.range().start {
            self.next()?.note_skipped();
        }
        self.peek()
    }

    /// Goes on from the start of `place`, for a reader that has parsed some text by itself.
    pub fn seek(&mut self, place: Span<'s>) {
        self.rest = place.onward();
        self.peeked = None;
    }

    /// The length of the line that `rest` begins with. A block comment counts as a line of its own.
    fn line_length(&mut self, rest: Span<'s>) -> usize {
        let (text, start) = (rest.as_str(), rest.range().start);
        // A comment is passed without a look at the rest of its line, which may hold many more.
        let line = || &text[..text.find('\n').map_or(text.len(), |end| end + 1)];
        if !self.has_block_comments {
            return line().len();
        }
        let comment = text.trim_start_matches([' ', '\t']);
        let opening = if comment.starts_with("/*") {
            text.len() - comment.len()
        } else {
            let line = line();
            let Some(opening) = block_comment(line) else { return line.len() };
            opening
        };
        match (start + opening < self.unclosed).then(|| text[opening + 2..].find("*/")).flatten() {
            Some(inside) if opening == 0 => inside + "/**/".len(),
            Some(_) => opening,
            None => {
                self.unclosed = self.unclosed.min(start + opening);
                line().len()
            }
        }
    }

    fn is_comment(&self, line: &str) -> bool {
        match line.as_bytes() {
            [b'#', ..] | [b'/', b'/', ..] => !(self.is_data)(&line[..1]) || !(self.is_data)(line),
            [b';' | b'%', ..] => !(self.is_data)(line),
            [b'/', b'*', .., b'*', b'/'] => self.has_block_comments,
            [b'`', b'`', b'`', ..] => true,
            _ => false,
        }
    }
}

impl<'s> Iterator for Lines<'s> {
    type Item = Span<'s>;

    fn next(&mut self) -> Option<Span<'s>> {
        self.peek();
        self.peeked.take()
    }
}

impl fmt::Debug for Lines<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lines")
            .field("peeked", &self.peeked)
            .field("rest", &self.rest)
            .finish_non_exhaustive()
    }
}
