//! Weights as programs and spreadsheets write them.

use statewalk::cli::{InputError, Span};

use crate::graph::{GraphError, Weight};

/// Whether this is a number, with either decimal mark.
pub(super) fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok() || text.contains(',') && text.replace([',', '.'], "").parse::<f64>().is_ok()
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn is_too_large(text: Span<'_>) -> bool {
    text.as_str().parse::<Weight>() == Err(GraphError::TooLarge)
}

pub(super) fn read_weight(text: Span<'_>) -> Result<Weight, InputError> {
    parse(text.as_str(), text)
}

/// An edge's weight, or `None` if it is infinite. Thousands may be marked only if `mark`, the decimal
/// mark, is known.
pub(super) fn read_cost(place: Span<'_>, mark: Option<char>) -> Result<Option<Weight>, InputError> {
    let text = place.as_str();
    if ["inf", "infinity", "∞"].iter().any(|word| text.trim_start_matches('+').eq_ignore_ascii_case(word)) {
        return Ok(None);
    }
    let Some(mark) = mark else { return read_weight(place).map(Some) };
    let (thousands, name) = if mark == ',' { ('.', "comma") } else { (',', "point") };
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    if is_number(text) && whole.contains(thousands) && !is_grouped(whole, thousands) {
        let error = place.expected(format_args!("a number with a decimal {name}"));
        return Err(error.hint("write all costs with one decimal mark, which --decimal-mark can name"));
    }
    let point = if text.contains(mark) { "." } else { "" };
    parse(&format!("{}{point}{fraction}", whole.replace(thousands, "")), place).map(Some)
}

fn parse(text: &str, place: Span<'_>) -> Result<Weight, InputError> {
    text.parse().map_err(|error| match error {
        GraphError::NotANumber if text.contains(',') && !text.contains('(') => place
            .expected("a finite number")
            .hint("write a fraction with a point, and thousands with no mark"),
        GraphError::NotANumber => place.expected("a finite number"),
        _ => place.error(error),
    })
}

/// Whether `mark` could be setting off thousands, as in 12,345.
fn is_grouped(text: &str, mark: char) -> bool {
    text.split_once(mark).is_some_and(|(first, rest)| {
        is_digits(first)
            && first.len() <= 3
            && !first.starts_with('0')
            && rest.split(mark).all(|group| group.len() == 3 && is_digits(group))
    })
}

/// The decimal mark of a table's column, or `None` if it has no commas.
pub(super) fn guess_mark<'s>(
    values: impl Iterator<Item = Span<'s>> + Clone,
    delimiter: char,
) -> Result<Option<char>, InputError> {
    let with =
        |mark| values.clone().filter(move |value| value.as_str().contains(mark) && is_number(value.as_str()));
    let Some(first) = with(',').next() else {
        if delimiter == ';'
            && let Some(first) = with('.').next()
            && with('.').all(|value| is_grouped(value.as_str(), '.'))
        {
            first.note(format_args!(
                "{first} is read as a fraction; --decimal-mark comma reads it as thousands"
            ));
        }
        return Ok(None);
    };
    let shows = |mark, other| {
        with(mark).any(|value| {
            value.as_str().rfind(mark) > value.as_str().rfind(other) && !is_grouped(value.as_str(), mark)
        })
    };
    if shows(',', '.') || delimiter == ';' && !shows('.', ',') {
        first.note(format_args!("{first} is read with a decimal comma; --decimal-mark point overrules"));
        Ok(Some(','))
    } else if shows('.', ',') && delimiter != ';' {
        first.note(format_args!(
            "the comma in {first} is read as marking thousands; --decimal-mark comma overrules"
        ));
        Ok(Some('.'))
    } else {
        let error = first.error(format_args!("the comma in {first} may mark a fraction or thousands"));
        Err(error.hint("say which with --decimal-mark comma or --decimal-mark point"))
    }
}
