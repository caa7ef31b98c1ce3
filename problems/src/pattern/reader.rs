use statewalk::cli::{InputError, Lines, Source, Span};

use super::Pattern;
use super::boards::Boards;

/// Reads every case in a file.
///
/// # Errors
///
/// The first piece of bad input, or else the first case that is too large.
pub fn read(source: &Source) -> Result<Vec<Pattern>, InputError> {
    read_each(source)?.into_iter().collect()
}

/// Every case, or the reason why it alone is refused.
pub(super) fn read_each(source: &Source) -> Result<Vec<Result<Pattern, InputError>>, InputError> {
    let mut lines = source.lines("OX.0123456789")?;
    let mut count = None;
    if let Some(word) = lines.peek().and_then(|line| line.fields("").ok()).map(|[word]| word) {
        count = Some(word.number::<usize>().map_err(|_| word.expected("the number of cases, or w h"))?);
        lines.next();
    }
    let mut patterns = Vec::new();
    while let Some(size) = lines.skip_titles().or_else(|| lines.peek()) {
        if count == Some(patterns.len()) {
            let error = size.expected("the end of the input");
            return Err(
                error.hint(format_args!("the first line gives the number of cases as {}", patterns.len()))
            );
        }
        lines.next();
        patterns.push(read_case(size, &mut lines)?);
    }
    let end = source.span().trim().end();
    match count {
        Some(0) => Err(end.error("the input holds no case")),
        Some(count) if count != patterns.len() => Err(end.error(format_args!(
            "expected {count} cases, as the first line says, but found {}",
            patterns.len()
        ))),
        _ => Ok(patterns),
    }
}

fn read_case(size: Span<'_>, lines: &mut Lines<'_>) -> Result<Result<Pattern, InputError>, InputError> {
    let [width, height] = size.fields("a board's width and height")?;
    let (width, height) = (side(width, "a board's width")?, side(height, "a board's height")?);
    match read_rows(lines, width, height) {
        Ok([before, after]) => Ok(Pattern::new(&before, &after).map_err(|error| size.error(error))),
        // A size that is past the limits, and that the rows do not bear out, is itself the likely slip.
        Err(error) => {
            Err(Boards::check_size(width, height).map_or_else(|cause| size.error(cause), |()| error))
        }
    }
}

fn side(word: Span<'_>, what: &str) -> Result<usize, InputError> {
    match word.as_str().parse() {
        Ok(length @ 1..) => Ok(length),
        _ => word.number_in(1..=Pattern::MAX_SQUARES, what),
    }
}

fn read_rows<'s>(
    lines: &mut Lines<'s>,
    width: usize,
    height: usize,
) -> Result<[Vec<&'s str>; 2], InputError> {
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for row in 1..=height {
        let line = lines.require(format_args!("row {row} of {height}"))?;
        let [first, second] = line.fields("a row of each board, with a space between")?;
        before.push(first.row("OX.", width)?);
        after.push(second.row("OX.", width)?);
    }
    Ok([before, after])
}
