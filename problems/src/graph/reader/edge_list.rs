//! An edge on each row: CSV, and the lists split by spaces that SNAP and NetworkX have.

use statewalk::cli::{InputError, Source, Span};

use super::columns::Columns;
use super::draft::Draft;
use super::layout::{self, Layout, cells};
use super::numbers::is_digits;
use super::records::{self, Field, SPACES};
use super::settings::Settings;
use super::{first_line, ids};
use crate::graph::rules::Passage;

pub(super) fn read<'s>(source: &'s Source, settings: &Settings<'_>) -> Result<Draft<'s>, InputError> {
    let Layout { delimiter, titles, mut first, has_header, has_index } = Layout::find(source, settings)?;
    titles.iter().copied().for_each(Span::note_skipped);
    if has_index {
        first.note("the first column has no name, so it is read as an index and not as the source");
    } else if !has_header {
        if titles.is_empty() {
            first_line::note_column_numbers(first, delimiter);
        }
        first = first_line::pass_counts(first, delimiter)?;
        if delimiter == SPACES {
            first_line::refuse_arrow(first)?;
        }
    }
    let mut draft = Draft::new(first, settings);
    draft.delimiter = Some(delimiter);

    // NetworkX quotes neither tuples nor dictionaries, whatever the delimiter.
    let is_python = |cell: &&str| {
        cell.starts_with('{') && cell.ends_with('}')
            || cell.starts_with('(') && cell.ends_with(')') && cell.contains(delimiter)
    };
    let has_brackets = delimiter == SPACES || !has_header && cells(first, delimiter).iter().any(is_python);
    let take = if has_brackets { records::take_bracketed } else { records::take };
    let take_record = |rest: &mut Span<'s>| {
        let record = unless_blank(take(rest, delimiter)?);
        if has_index { without_index(record) } else { Ok(record) }
    };
    let mut rest = first.onward();
    let opening = take_record(&mut { rest })?;
    let header = if has_header {
        Some(take(&mut rest, delimiter)?)
    } else {
        commented_header(&titles, delimiter, opening.len())
    };
    let names: Vec<_> = header.iter().flatten().map(|field| field.span.as_str()).collect();
    let ends = layout::ends(&names).or(has_header.then_some(["source", "target"]));
    let mut columns = match header.as_ref().zip(ends) {
        Some((header, ends)) => {
            let columns = Columns::named(header, ends, &mut draft)?;
            if !has_header {
                columns.fall_back_on_third(header, &mut draft);
            }
            columns
        }
        None => {
            // Between commas, a fourth field is more likely the rest of a number or of a name.
            let is_wide = matches!(delimiter, SPACES | '\t') || first_line::ends_in_times(first, delimiter);
            let count = opening.len().clamp(2, if is_wide { usize::MAX } else { 3 });
            let columns = Columns::unnamed(&opening, count, &mut draft)?;
            first.note(match count {
                2 => "no header names a source and a target, so the columns are read as source,target",
                _ => "no header names a source and a target, so the columns are read as source,target,weight; --cost-field none counts moves",
            });
            columns
        }
    };

    let stated = titles.iter().find_map(|&title| Some((title, stated_passage(title)?)));
    let usual = stated.map_or(Passage::OneWay, |(_, passage)| passage);
    while !rest.is_empty() {
        let record = take_record(&mut rest)?;
        // As happens where two files were joined.
        let is_header = names.len() > 2
            && record.len() >= names.len()
            && names.iter().zip(&record).all(|(name, field)| field.span.as_str().eq_ignore_ascii_case(name));
        match record[..] {
            [] => {}
            [first, ..] if is_header || is_comment(first, &record) => first.span.note_skipped(),
            _ => columns.read_edge(&record, usual, &mut draft)?,
        }
    }
    if draft.builder.nodes.is_empty() {
        return Err(source.span().trim().end().expected("an edge"));
    }
    draft.lacks_header = header.is_none();
    if draft.lacks_header
        && opening.len() > 3
        && draft.edges.len() == opening.len()
        && settings.cost_field.is_none()
        && opening[0].span.as_str() == "0"
        && opening.iter().all(|field| is_digits(field.span.as_str()))
    {
        let error = first.error("this square of numbers looks like an adjacency matrix, which is not read");
        return Err(error.hint("if each row is an edge, give --cost-field weight"));
    }
    if let Some(edge) = columns.first_unsaid.filter(|_| settings.passage.is_none()) {
        let is_plain =
            has_header && !columns.may_give_direction() && !matches!(ends, Some(["u" | "node1", _]));
        let hints_otherwise = titles.iter().any(|title| title.as_str().to_lowercase().contains("undirected"));
        match stated {
            None if columns.gave_direction => draft.edges[edge].note(
                "this row gives no direction, as others do, so it is one-way; --undirected makes all edges lead both ways",
            ),
            Some((title, Passage::TwoWay)) => {
                title.note("edges lead both ways, as this line says; --directed overrules")
            }
            None if !is_plain || hints_otherwise => {
                first.note("each edge is read as one-way; --undirected makes it lead both ways")
            }
            _ => {}
        }
    }
    ids::join_floats(&mut draft.builder, settings.ids_are_numbers, first);
    Ok(draft)
}

fn without_index(mut record: Vec<Field<'_>>) -> Result<Vec<Field<'_>>, InputError> {
    if let Some(dots) = record.iter().find(|field| matches!(field.span.as_str(), ".." | "...")) {
        let error = dots.span.error("these dots stand for rows or columns that were not printed");
        return Err(error.hint("save the whole table, as pandas' to_csv does"));
    }
    // A comment is one field.
    if record.len() > 1 {
        record.remove(0);
    }
    Ok(record)
}

/// SNAP names the columns in the last comment above them.
fn commented_header<'s>(titles: &[Span<'s>], delimiter: char, width: usize) -> Option<Vec<Field<'s>>> {
    let line = titles.last()?.trim();
    let body = line.locate(line.as_str().strip_prefix(['#', '%'])?).trim();
    [delimiter, SPACES].into_iter().find_map(|delimiter| {
        let names = cells(body, delimiter);
        let is_header =
            names.len() == width && layout::ends(&names).is_some() && !body.as_str().contains('"');
        is_header.then(|| names.into_iter().map(|name| Field::bare(body.locate(name))).collect())
    })
}

/// What a title says of direction, in the words of SNAP (`# Undirected graph`) or KONECT (`% sym`).
fn stated_passage(title: Span<'_>) -> Option<Passage> {
    let text = title.trim().as_str();
    let lower = text.to_lowercase();
    let words: Vec<_> =
        lower.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_doubtful = words.iter().any(|word| ["not", "no", "non", "false", "0", "directed"].contains(word));
    match *words.first()? {
        "directed" if !lower.contains([':', '=']) || words.get(1) == Some(&"graph") => Some(Passage::OneWay),
        "undirected" if words.get(1) == Some(&"graph") => Some(Passage::TwoWay),
        "sym" if text.starts_with('%') => Some(Passage::TwoWay),
        "asym" if text.starts_with('%') => Some(Passage::OneWay),
        _ => (words.contains(&"undirected") && !is_doubtful).then_some(Passage::TwoWay),
    }
}

/// A record, with no fields if all are empty.
fn unless_blank(record: Vec<Field<'_>>) -> Vec<Field<'_>> {
    if record.iter().all(|field| field.span.is_empty()) { Vec::new() } else { record }
}

fn is_comment(first: Field<'_>, record: &[Field<'_>]) -> bool {
    let text = first.span.as_str();
    ["#", "%", "//", "```"].iter().any(|marker| text.starts_with(marker))
        && record[1..].iter().all(|field| field.span.is_empty())
}
