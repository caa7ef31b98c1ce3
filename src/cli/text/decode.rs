//! From bytes, as any editor saves them, to text with `\n` line ends.

use std::io::Read;

pub(super) const MAX_BYTES: usize = 1280 << 20;
pub(super) const MAX_LINES: usize = 20_000_000;
/// The line limit bounds the records of a file, and XML or indented JSON spends about five lines on each.
const MAX_MARKUP_LINES: usize = 5 * MAX_LINES;

/// Input is checked block by block, so that an endless stream is refused as it arrives.
const BLOCK: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Utf8,
    Utf16(ByteOrder),
}

#[derive(Clone, Copy, PartialEq)]
enum ByteOrder {
    Little,
    Big,
}

pub(super) struct Decoded {
    pub(super) text: String,
    /// Some bytes were not UTF-8, and were read as Windows-1252.
    pub(super) legacy: bool,
}

/// Reads to the end. `size` is the length if known, else 0. The error is the cause, in words.
pub(super) fn read(reader: &mut dyn Read, size: u64) -> Result<Decoded, String> {
    let too_large = || format!("the input is larger than the limit of {} MiB", MAX_BYTES >> 20);
    let size = usize::try_from(size).ok().filter(|&size| size <= MAX_BYTES).ok_or_else(too_large)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size + BLOCK).map_err(|_| out_of_memory())?;
    let (mut encoding, mut max_lines, mut feeds, mut returns) = (Encoding::Utf8, MAX_LINES, 0, 0);
    loop {
        let start = bytes.len();
        bytes.try_reserve(BLOCK).map_err(|_| out_of_memory())?;
        let length = reader.take(BLOCK as u64).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
        let block = &bytes[start..];
        if start == 0 {
            encoding = detect(block);
            max_lines = if is_markup(block) { MAX_MARKUP_LINES } else { MAX_LINES };
        }
        if has_nul(block, encoding) {
            return Err("this is binary data, not text in UTF-8 or UTF-16".to_owned());
        }
        feeds += count(block, b'\n');
        returns += count(block, b'\r');
        if bytes.len() > MAX_BYTES {
            return Err(too_large());
        }
        if feeds.max(returns) > max_lines {
            return Err(format!("the input is longer than the limit of {max_lines} lines"));
        }
        if length < BLOCK {
            break;
        }
    }
    match encoding {
        Encoding::Utf16(order) => Ok(Decoded { text: from_utf16(&bytes, order)?, legacy: false }),
        Encoding::Utf8 => match String::from_utf8(bytes) {
            Ok(text) => Ok(Decoded { text, legacy: false }),
            Err(error) => Ok(Decoded { text: from_legacy(error.as_bytes())?, legacy: true }),
        },
    }
}

/// Drops the byte-order mark and DOS's end-of-file mark, and ends every line with `\n` alone.
pub(super) fn normalize(mut text: String) -> String {
    text.truncate(text.trim_end_matches('\x1a').len());
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    if !text.contains('\r') {
        return text;
    }
    let mut bytes = text.into_bytes();
    let mut after_return = false;
    bytes.retain_mut(|byte| {
        let keep = !(after_return && *byte == b'\n');
        after_return = *byte == b'\r';
        if after_return {
            *byte = b'\n';
        }
        keep
    });
    String::from_utf8(bytes).expect("only ASCII bytes were changed")
}

fn out_of_memory() -> String {
    "there is not enough memory to hold the input".to_owned()
}

fn detect(start: &[u8]) -> Encoding {
    match start {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => Encoding::Utf16(ByteOrder::Little),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => Encoding::Utf16(ByteOrder::Big),
        _ => Encoding::Utf8,
    }
}

/// Whether the first character that shows, in any of the encodings, opens a tag or an object.
fn is_markup(start: &[u8]) -> bool {
    matches!(start.iter().find(|byte| byte.is_ascii_graphic()), Some(b'<' | b'{'))
}

fn has_nul(block: &[u8], encoding: Encoding) -> bool {
    match encoding {
        Encoding::Utf8 => count(block, 0) > 0,
        Encoding::Utf16(_) => block.as_chunks().0.contains(&[0, 0]),
    }
}

/// Sums in `u8`, a chunk at a time, because that is what compiles to wide vector code.
pub(super) fn count(bytes: &[u8], wanted: u8) -> usize {
    let in_chunk =
        |chunk: &[u8]| chunk.iter().fold(0u8, |sum, &byte| sum.wrapping_add((byte == wanted).into()));
    bytes.chunks(192).map(|chunk| usize::from(in_chunk(chunk))).sum()
}

fn from_utf16(bytes: &[u8], order: ByteOrder) -> Result<String, String> {
    let (pairs, []) = bytes.as_chunks() else {
        return Err("this UTF-16 text ends in the middle of a character".to_owned());
    };
    let units = pairs.iter().map(|&pair| match order {
        ByteOrder::Little => u16::from_le_bytes(pair),
        ByteOrder::Big => u16::from_be_bytes(pair),
    });
    let mut text = String::new();
    for character in char::decode_utf16(units) {
        let Ok(character) = character else {
            let line = count(text.as_bytes(), b'\n') + 1;
            return Err(format!("line {line} of this UTF-16 text holds half a character"));
        };
        text.try_reserve(4).map_err(|_| out_of_memory())?;
        text.push(character);
    }
    Ok(text)
}

/// Keeps what is UTF-8 and reads each other byte as Windows-1252, so that distinct names stay distinct.
fn from_legacy(bytes: &[u8]) -> Result<String, String> {
    const FROM_0X80: [char; 32] = [
        '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž', '\u{8f}',
        '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
    ];
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.try_reserve(chunk.valid().len() + 3 * chunk.invalid().len()).map_err(|_| out_of_memory())?;
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| match byte {
            0x80..0xa0 => FROM_0X80[usize::from(byte - 0x80)],
            _ => char::from(byte),
        }));
    }
    Ok(text)
}
