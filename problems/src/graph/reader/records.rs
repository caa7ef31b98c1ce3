//! The records of a CSV file (RFC 4180). The `csv` crate gives no field its place, and lets a quote
//! that is never closed swallow the rows after it.

use std::borrow::Cow;

use statewalk::cli::{InputError, Span};

/// More columns than any spreadsheet has.
const MAX_FIELDS: usize = 20_000;

/// As a delimiter, this stands for any run of white space.
pub(super) const SPACES: char = ' ';

#[derive(Clone, Copy)]
pub(super) struct Field<'s> {
    /// Without its quotes, or else without white space at its ends.
    pub(super) span: Span<'s>,
    is_quoted: bool,
}

impl<'s> Field<'s> {
    pub(super) fn bare(span: Span<'s>) -> Self {
        Self { span, is_quoted: false }
    }

    pub(super) fn text(self) -> Cow<'s, str> {
        match self.span.as_str() {
            text if self.is_quoted && text.contains('"') => text.replace("\"\"", "\"").into(),
            text => text.into(),
        }
    }
}

/// The fields of the record at the start of `text`, which is left at the next record.
pub(super) fn take<'s>(text: &mut Span<'s>, delimiter: char) -> Result<Vec<Field<'s>>, InputError> {
    let mut fields = Vec::new();
    loop {
        let length = |text: Span<'_>| text.as_str().find([delimiter, '\n']).unwrap_or(text.as_str().len());
        let bare = text.slice(..length(*text));
        if fields.len() == MAX_FIELDS {
            return Err(bare.error(format_args!("a row has at most {MAX_FIELDS} fields")));
        }
        let mut end = bare.end().onward();
        if bare.trim().as_str().starts_with('"') {
            let span = quoted(bare.trim().onward())?;
            let after = span.end().onward().slice(1..);
            let stray = after.slice(..length(after)).trim();
            if !stray.is_empty() {
                return Err(stray.expected("the end of the field, after its closing quote,"));
            }
            fields.push(Field { span, is_quoted: true });
            end = after.slice(length(after)..);
        } else {
            fields.push(Field::bare(bare.trim()));
        }
        *text = end.slice(end.first_char().as_str().len()..);
        if !end.as_str().starts_with(delimiter) {
            return Ok(fields);
        }
    }
}

/// What lies between the quote that opens `text` and the one that closes it.
fn quoted(text: Span<'_>) -> Result<Span<'_>, InputError> {
    let mut at = 1;
    loop {
        at += text.as_str()[at..].find('"').ok_or_else(|| text.error("this quote is never closed"))?;
        if !text.as_str()[at + 1..].starts_with('"') {
            return Ok(text.slice(1..at));
        }
        at += 2;
    }
}

/// As [`take`], for one line in which brackets hold a field together. A comment line is one field.
pub(super) fn take_bracketed<'s>(text: &mut Span<'s>, delimiter: char) -> Result<Vec<Field<'s>>, InputError> {
    let length = text.as_str().find('\n').map_or(text.as_str().len(), |end| end + 1);
    let line = text.slice(..length).trim();
    *text = text.slice(length..);
    if line.as_str().starts_with(['#', '%']) || line.as_str().starts_with("//") {
        return Ok(vec![Field::bare(line)]);
    }
    let mut fields = Vec::new();
    for word in
        split_outside(line, delimiter).map(Span::trim).filter(|word| delimiter != SPACES || !word.is_empty())
    {
        if fields.len() >= 2 && word.as_str().starts_with('#') {
            break;
        } else if fields.len() == MAX_FIELDS {
            return Err(word.error(format_args!("a row has at most {MAX_FIELDS} fields")));
        }
        fields.push(match word.as_str().strip_prefix('"').map(|rest| rest.strip_suffix('"')) {
            Some(Some(inside)) => Field { span: word.locate(inside), is_quoted: true },
            Some(None) => return Err(word.error("this quote is not closed at the end of its field")),
            None => Field::bare(word),
        });
    }
    Ok(fields)
}

/// The parts of a line between delimiters that stand outside quotes and brackets.
pub(super) fn split_outside(line: Span<'_>, delimiter: char) -> impl Iterator<Item = Span<'_>> {
    let (mut depth, mut quote, mut previous) = (0usize, None, SPACES);
    // Python quotes with apostrophes, but elsewhere they are parts of names.
    let is_python = line.as_str().starts_with('\'') && line.as_str().contains("':");
    let has_brackets = has_brackets(line.as_str());
    let is_delimiter = move |character: char| {
        let before = std::mem::replace(&mut previous, character);
        match (quote, character) {
            (Some(open), _) if character == open && (before != '\\' || open == '"') => quote = None,
            (Some(_), _) => {}
            (None, '"') if !before.is_alphanumeric() => quote = Some('"'),
            (None, '\'') if (depth > 0 || is_python) && !before.is_alphanumeric() => quote = Some('\''),
            (None, '(' | '[' | '{') if has_brackets => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            _ => {
                return depth == 0
                    && (character == delimiter || delimiter == SPACES && character.is_whitespace());
            }
        }
        false
    };
    line.as_str().split(is_delimiter).map(move |part| line.locate(part))
}

/// Whether brackets hold parts of `line` together. A lone bracket is part of a name.
fn has_brackets(line: &str) -> bool {
    let is_paired = |(open, close)| line.matches(open).count() == line.matches(close).count();
    line.rfind([')', ']', '}']) > line.rfind(['(', '[', '{'])
        && (line.contains(['"', '\'']) || [('(', ')'), ('[', ']'), ('{', '}')].into_iter().all(is_paired))
}
