//! The file of `--expect`.

use std::path::Path;

use crate::cli::puzzle::{Optimum, Puzzle};
use crate::cli::text::{InputError, Source, Span};

/// What is expected of each of a file's `instances`, or `None` where that is not known.
pub(super) fn read(
    path: &Path,
    puzzle: &dyn Puzzle,
    instances: usize,
) -> Result<Vec<Option<Optimum>>, InputError> {
    let source = Source::open(path)?;
    // A line's place numbers its instance, so none is passed over as a title. Comments are.
    let lines: Vec<Span<'_>> = source.lines_where(|line| !line.starts_with(['#', '/']))?.collect();
    let optima = lines.iter().map(|&line| parse(line, puzzle)).collect::<Result<Vec<_>, _>>()?;
    if optima.len() != instances {
        let place = lines.get(instances).copied().unwrap_or(source.span().trim().end());
        let message =
            format!("the input holds {instances} instances, and this file has optima for {}", optima.len());
        return Err(place
            .error(message)
            .hint("give one a line for every instance, also with --case; ? is unknown"));
    }
    Ok(optima)
}

fn parse(line: Span<'_>, puzzle: &dyn Puzzle) -> Result<Option<Optimum>, InputError> {
    let text = line.as_str().split(" #").next().unwrap_or_default().trim();
    // A spreadsheet may have added empty cells and quotes, and written a whole number as 45.0.
    let text = text.trim_end_matches([',', ';']).trim_matches('"');
    let whole = text.split_once('.').filter(|(_, zeros)| zeros.bytes().all(|digit| digit == b'0'));
    let whole = whole.map_or(text, |(whole, _)| whole);
    match (whole, puzzle.parse_cost(text).or_else(|| puzzle.parse_cost(whole))) {
        ("?", _) => Ok(None),
        ("-1", _) => Ok(Some(Optimum::Unsolvable)),
        (_, None) => {
            Err(line.expected(format_args!("one cost of {}, or -1 for no solution, or ?", puzzle.name())))
        }
        (_, Some(stated)) => {
            let range = rounding_range(text)
                .and_then(|[least, most]| puzzle.parse_cost(&least).zip(puzzle.parse_cost(&most)));
            Ok(Some(Optimum::Cost { stated, range }))
        }
    }
}

/// The ends of what may have been rounded or cut to a decimal fraction: one unit of its last place each way.
fn rounding_range(text: &str) -> Option<[String; 2]> {
    let decimals =
        text.split_once('.').filter(|(_, digits)| digits.bytes().all(|digit| digit.is_ascii_digit()))?.1;
    let (number, unit) = (text.parse::<f64>().ok()?, 10_f64.powi(-i32::try_from(decimals.len()).ok()?));
    Some([(number - unit).max(0.0), number + unit].map(|end| format!("{end:?}")))
}
