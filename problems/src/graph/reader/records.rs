//! The records of a CSV file (RFC 4180). The `csv` crate gives no field its place, and lets a quote
//! that is never closed swallow the rows after it.

use std::borrow::Cow;

use statewalk::cli::{InputError, Span};

/// More columns than any spreadsheet has.
const MAX_FIELDS: usize = 20_000;

#[derive(Clone, Copy)]
pub(super) struct Field<'s> {
    /// Without its quotes, or else without white space at its ends.
    pub(super) span: Span<'s>,
    is_quoted: bool,
}

impl<'s> Field<'s> {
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
            fields.push(Field { span: bare.trim(), is_quoted: false });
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
