use std::any::type_name;
use std::fmt::{self, Display};
use std::ops::{Bound, Range, RangeBounds, RangeInclusive};
use std::str::FromStr;

use super::InputError;
use super::document::Document;
use super::error::{harmless, is_invisible, quote};

/// A piece of a [`Source`](super::Source), such as a line or a word, that knows its place.
///
/// Lines and columns are counted only when an error is made, so spans cost no more than `&str`s.
/// An error costs a pass over the text since the last: to merely test a word, use [`as_str`](Self::as_str).
///
/// ```
/// use statewalk::cli::Source;
///
/// let source = Source::new("maze.txt", "2 ..#0");
/// let [floors, row] = source.span().fields("a number and a row")?;
/// assert_eq!(floors.number_in(1..=9, "the number of floors")?, 2);
/// assert_eq!(row.only(".#").unwrap_err().message(), "expected . or # but found 0");
/// # Ok::<(), statewalk::cli::InputError>(())
/// ```
#[derive(Clone, Copy)]
pub struct Span<'s> {
    document: &'s Document,
    text: &'s str,
}

impl<'s> Span<'s> {
    pub(super) fn whole(document: &'s Document) -> Self {
        Self { document, text: &document.text }
    }

    /// The text.
    #[inline]
    pub fn as_str(self) -> &'s str {
        self.text
    }

    /// Whether there is no text.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.text.is_empty()
    }

    /// Where this lies in [`Source::text`](super::Source::text), in bytes.
    pub fn range(self) -> Range<usize> {
        let start = self.text.as_ptr().addr() - self.document.text.as_ptr().addr();
        start..start + self.text.len()
    }

    /// A part of this span, by byte offsets within it.
    ///
    /// # Panics
    ///
    /// Where slicing a `str` would.
    #[inline]
    #[must_use]
    pub fn slice(self, range: impl RangeBounds<usize>) -> Self {
        let bounds: (Bound<usize>, Bound<usize>) = (range.start_bound().cloned(), range.end_bound().cloned());
        self.with(&self.text[bounds])
    }

    /// The span of `part`, a slice that another parser took from this text, or else this whole span.
    #[must_use]
    pub fn locate(self, part: &str) -> Self {
        let start = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        self.text.get(start..start.wrapping_add(part.len())).map_or(self, |text| self.with(text))
    }

    /// The first character, or nothing if this is empty.
    #[must_use]
    pub fn first_char(self) -> Self {
        self.slice(..self.text.chars().next().map_or(0, char::len_utf8))
    }

    /// The empty span just after this one: the place of something that is missing.
    #[must_use]
    pub fn end(self) -> Self {
        self.slice(self.text.len()..)
    }

    /// This without white space at either end.
    #[must_use]
    pub fn trim(self) -> Self {
        self.with(self.text.trim_end_matches(is_space).trim_start_matches(is_space))
    }

    /// What follows `prefix`, in either letter case, and any white space after it.
    pub fn after(self, prefix: &str) -> Option<Self> {
        let (head, tail) = self.text.split_at_checked(prefix.len())?;
        head.eq_ignore_ascii_case(prefix).then(|| self.with(tail.trim_start_matches(is_space)))
    }

    /// The parts between each `separator`, untrimmed, empty ones included.
    pub fn split(self, separator: char) -> impl Iterator<Item = Self> + Clone {
        self.text.split(separator).map(move |text| self.with(text))
    }

    /// The words, split by any run of white space, commas, semicolons and double quotes.
    pub fn words(self) -> impl Iterator<Item = Self> + Clone {
        self.text.split(is_separator).filter(|word| !word.is_empty()).map(move |text| self.with(text))
    }

    /// Exactly `N` [words](Self::words).
    ///
    /// # Errors
    ///
    /// If there are more or fewer. The message says that `what` was expected.
    pub fn fields<const N: usize>(self, what: impl Display) -> Result<[Self; N], InputError> {
        let mut fields = [self; N];
        self.fill_fields(&mut fields, &what).map(|()| fields)
    }

    fn fill_fields(self, fields: &mut [Self], what: &dyn Display) -> Result<(), InputError> {
        let mut words = self.words();
        fields.fill_with(|| words.next().unwrap_or(self.end()));
        if let Some(extra) = words.next() {
            return Err(extra.error(format_args!("expected only {what} but found {} too", quote(extra.text))));
        }
        match fields.iter().find(|field| field.is_empty()) {
            Some(missing) => Err(missing.expected(what)),
            None => Ok(()),
        }
    }

    /// This text as a number.
    ///
    /// # Errors
    ///
    /// If it is not a number that fits a `T`.
    pub fn number<T: FromStr>(self) -> Result<T, InputError> {
        self.trim().text.parse().map_err(|_| match self.trim().text.parse::<f64>() {
            Ok(_) => self.expected(format_args!("a number of type {}", type_name::<T>())),
            Err(_) => self.expected("a number"),
        })
    }

    /// This text as a number in `range`.
    ///
    /// # Errors
    ///
    /// If it is anything else. The message names `what` and the range.
    pub fn number_in<T>(self, range: RangeInclusive<T>, what: &str) -> Result<T, InputError>
    where
        T: FromStr + PartialOrd + Display,
    {
        let number = self.trim().text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| self.expected(format_args!("{what} ({} to {})", range.start(), range.end())))
    }

    /// Exactly `N` numbers, split as [words](Self::words) are.
    ///
    /// # Errors
    ///
    /// If there are more or fewer, or one does not fit a `T`.
    pub fn numbers<T: FromStr, const N: usize>(self) -> Result<[T; N], InputError> {
        let fields: [Self; N] = self.fields(format_args!("{N} number{}", if N == 1 { "" } else { "s" }))?;
        let numbers = fields.into_iter().map(Self::number).collect::<Result<Vec<T>, _>>()?;
        Ok(numbers.try_into().unwrap_or_else(|_| unreachable!("there is one number for each field")))
    }

    /// This span, if it holds only characters of `alphabet`, in either letter case.
    ///
    /// # Errors
    ///
    /// At the first other character, with a hint if it looks like one that is allowed.
    pub fn only(self, alphabet: &str) -> Result<Self, InputError> {
        let Some(at) = self.text.find(|found| !in_alphabet(alphabet, found)) else {
            return Ok(self);
        };
        let stray = self.slice(at..).first_char();
        let error = stray.expected(in_words(alphabet));
        Err(match stray.text {
            "0" if in_alphabet(alphabet, 'O') => {
                error.hint("this is the digit zero; did you mean the letter O?")
            }
            "O" | "o" if alphabet.contains('0') => {
                error.hint("this is the letter O; did you mean the digit zero?")
            }
            "l" | "I" if alphabet.contains('1') => {
                error.hint("this is a letter; did you mean the digit one?")
            }
            _ => error,
        })
    }

    /// The text of a board's row: `width` characters, [`only`](Self::only) those of `alphabet`.
    ///
    /// # Errors
    ///
    /// At the first other character, or where the row should end.
    pub fn row(self, alphabet: &str, width: usize) -> Result<&'s str, InputError> {
        let found = self.only(alphabet)?.text.chars().count();
        if found == width {
            return Ok(self.text);
        }
        let place = self.text.char_indices().nth(width).map_or(self.end(), |(at, _)| self.slice(at..));
        Err(place.error(format_args!("expected a row of {width} squares but found {found}")))
    }

    /// An error that points at the start of this span.
    pub fn error(self, message: impl Display) -> InputError {
        InputError::at(self.document, self.range().start, &message.to_string())
    }

    /// The error "expected `what` but found" this text.
    pub fn expected(self, what: impl Display) -> InputError {
        self.expected_text(&what)
    }

    fn expected_text(self, what: &dyn Display) -> InputError {
        let found = self.describe();
        let error = self.error(format_args!("expected {what} but found {found}"));
        match self.text.chars().find(|&found| !found.is_ascii() || is_invisible(found)) {
            Some(odd) if !odd.is_ascii_whitespace() => {
                error.hint(format_args!("this holds the character U+{:04X}", u32::from(odd)))
            }
            _ => error,
        }
    }

    /// Leaves a remark about this line, which commands print on standard error.
    pub fn note(self, remark: impl Display) {
        self.document.notes().remark(|| self.located(&remark));
    }

    /// Notes that this line was passed over as a title or a comment.
    pub fn note_skipped(self) {
        let remark = || format!("skipped a title or comment: {}", quote(self.trim().text));
        self.document.notes().skipped_line(|| self.located(&remark()));
    }

    /// From the start of this span to the end of the input.
    #[must_use]
    pub fn onward(self) -> Self {
        self.whole_input().slice(self.range().start..)
    }

    pub(super) fn whole_input(self) -> Self {
        Self::whole(self.document)
    }

    #[inline]
    fn with(self, text: &'s str) -> Self {
        Self { document: self.document, text }
    }

    fn located(self, remark: &dyn Display) -> String {
        let (line, _) = self.document.position(self.range().start);
        harmless(&format!("{}:{line}: {remark}", self.document.name))
    }

    fn describe(self) -> String {
        let rest = self.onward().text.trim_start_matches([' ', '\t']);
        match self.text {
            " " => "a space".to_owned(),
            "\t" => "a tab".to_owned(),
            "" | "\n" if rest.trim_start().is_empty() => "the end of the input".to_owned(),
            "" | "\n" if rest.starts_with('\n') => "the end of the line".to_owned(),
            "" => "nothing".to_owned(),
            text => quote(text),
        }
    }
}

/// A byte-order mark counts, because joining two files leaves one in the middle.
pub(super) fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

pub(super) fn is_separator(character: char) -> bool {
    matches!(character, ',' | ';' | '"') || is_space(character)
}

pub(super) fn in_alphabet(alphabet: &str, character: char) -> bool {
    alphabet.chars().any(|own| own.eq_ignore_ascii_case(&character))
}

/// "O, X or ."
fn in_words(alphabet: &str) -> String {
    let names: Vec<String> =
        alphabet.chars().map(|own| if own == ' ' { "a space".to_owned() } else { own.into() }).collect();
    match names.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
        None => "nothing".to_owned(),
    }
}

impl Display for Span<'_> {
    /// The text, clipped and with control characters replaced: fit to stand in a message.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&quote(self.text))
    }
}

impl fmt::Debug for Span<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Span").field(&self.range()).field(&quote(self.text)).finish()
    }
}
