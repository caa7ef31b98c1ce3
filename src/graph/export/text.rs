//! What the formats' escapes share.

use std::fmt::{self, Display, Formatter, Write};

/// Text that displays through an escape, which writes a stand-in and says so, or declines.
pub(super) struct Escaped<'t>(
    pub(super) &'t str,
    pub(super) fn(char, &mut Formatter<'_>) -> Option<fmt::Result>,
);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let is_safe = |c: char| c.is_ascii_alphanumeric() || " .,:;/_-+=()[]#*".contains(c);
        for piece in self.0.split_inclusive(|c| !is_safe(c)) {
            match piece.char_indices().next_back().filter(|&(_, last)| !is_safe(last)) {
                Some((at, last)) => {
                    f.write_str(&piece[..at])?;
                    self.1(last, f).unwrap_or_else(|| f.write_char(last))?;
                }
                None => f.write_str(piece)?,
            }
        }
        Ok(())
    }
}

/// The escape for formats that cannot hold control characters: shows them as symbols, such as ␀.
pub(super) fn show_control(c: char, f: &mut Formatter<'_>) -> Option<fmt::Result> {
    const CONTROL_PICTURES: u32 = 0x2400;
    let symbol = match c {
        '\t' | '\n' | '\r' => return None,
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(c))?,
        '\x7f' => '␡',
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => return None,
    };
    Some(f.write_char(symbol))
}

/// Text for XML or HTML, outside attributes.
pub(super) fn markup(text: &str) -> Escaped<'_> {
    Escaped(text, |c, f| match c {
        '&' => Some(f.write_str("&amp;")),
        '<' => Some(f.write_str("&lt;")),
        '>' => Some(f.write_str("&gt;")),
        // A parser would turn a bare one into a line feed.
        '\r' => Some(f.write_str("&#13;")),
        _ => show_control(c, f),
    })
}
