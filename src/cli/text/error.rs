use std::fmt;

use super::document::Document;

/// Characters shown on each side of the caret.
const CONTEXT: usize = 36;
/// Characters shown of a word or a title.
const QUOTED: usize = 40;

/// Bad input: where it is and what was expected.
///
/// Make one with [`Span::error`](super::Span::error) or [`Span::expected`](super::Span::expected).
/// Control characters from the input are replaced, so it is safe to print to a terminal:
///
/// ```text
/// boards.txt:7:4: expected O, X or . but found 0
///   7 | .XO0. ..XO.
///     |    ^ this is the digit zero; did you mean the letter O?
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    message: String,
    place: Option<Box<Place>>,
    hint: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    file: String,
    line: usize,
    column: usize,
    /// The line, clipped, up to the caret and from it.
    before: String,
    after: String,
}

impl InputError {
    /// An error that has no place in a file, such as a missing flag.
    pub fn new(message: impl fmt::Display) -> Self {
        Self { message: harmless(&message.to_string()), place: None, hint: None }
    }

    /// An error at byte `offset` of a document.
    pub(super) fn at(document: &Document, offset: usize, message: &str) -> Self {
        let (line, column) = document.position(offset);
        let (head, tail) = document.text.split_at(offset);
        let shown = head.char_indices().rev().take((column - 1).min(CONTEXT + 1)).last();
        let before = harmless(&head[shown.map_or(offset, |(cut, _)| cut)..]);
        let before = if column > CONTEXT + 2 { format!("...{before}") } else { before };
        // The line may be the whole input, so it is followed only until more than white space is cut off.
        let mut rest = tail.char_indices().enumerate();
        let end =
            rest.find(|&(count, (_, found))| found == '\n' || count >= CONTEXT && !found.is_whitespace());
        let tail = end.map_or(tail, |(_, (at, found))| &tail[..at + found.len_utf8()]);
        let after = clip(tail.trim_end(), CONTEXT);
        let place = Place { file: harmless(&document.name), line, column, before, after };
        Self { place: Some(Box::new(place)), ..Self::new(message) }
    }

    /// Adds advice, which is shown beside the caret.
    #[must_use]
    pub fn hint(mut self, hint: impl fmt::Display) -> Self {
        self.hint = Some(harmless(&hint.to_string()));
        self
    }

    /// What is wrong, without the place or the hint.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line and the column, both from 1. Columns count characters.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.place.as_ref().map(|place| (place.line, place.column))
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Place { file, line, column, before, after }) = self.place.as_deref() else {
            f.write_str(&self.message)?;
            return self.hint.iter().try_for_each(|hint| write!(f, "; {hint}"));
        };
        writeln!(f, "{file}:{line}:{column}: {}", self.message)?;
        writeln!(f, "{}", format!("  {line} | {before}{after}").trim_end())?;
        let (gutter, indent) = (line.to_string().len(), before.chars().count());
        write!(f, "  {:gutter$} | {:indent$}^", "", "")?;
        self.hint.iter().try_for_each(|hint| write!(f, " {hint}"))
    }
}

impl std::error::Error for InputError {}

/// A piece of input, fit to stand in a message.
pub(super) fn quote(text: &str) -> String {
    clip(text, QUOTED)
}

fn clip(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((cut, _)) => format!("{}...", harmless(&text[..cut])),
        None => harmless(text),
    }
}

/// Replaces, one for one, the characters that a terminal would obey or hide.
pub(super) fn harmless(text: &str) -> String {
    let replace = |character| match character {
        '\t' | '\n' => ' ',
        _ if is_invisible(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(replace).collect()
}

pub(super) fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}'
        )
}
