//! A directed edge list, with the columns that `export` adds.

use statewalk::cli::{InputError, Source, Span};

use super::records::{self, Field};
use super::{Draft, read_weight};
use crate::graph::rules::Link;
use crate::graph::{GraphBuilder, Weight};

const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// The columns that describe one end of an edge.
struct End {
    id: usize,
    label: Option<usize>,
    start: Option<usize>,
    goal: Option<usize>,
}

struct Columns {
    count: usize,
    source: End,
    target: End,
    weight: Option<usize>,
    action: Option<usize>,
    cut: Option<usize>,
}

pub(super) fn is_header(line: &str) -> bool {
    let has =
        |name| line.split(DELIMITERS).any(|field| field.trim().trim_matches('"').eq_ignore_ascii_case(name));
    // Nodes may well be called source and target.
    has("source") && has("target") && !line.split(DELIMITERS).any(is_number)
}

fn is_number(field: &str) -> bool {
    field.trim().trim_matches('"').parse::<f64>().is_ok()
}

/// Whether a line above the header is as wide as it, and is no phrase with commas in it.
fn is_like_an_edge(line: &str, header: &str) -> bool {
    let width = |line: &str| line.split(DELIMITERS).filter(|field| !field.trim().is_empty()).count();
    width(line) == width(header) && !line.contains(' ')
}

pub(super) fn read(source: &Source, has_header: bool) -> Result<Draft<'_>, InputError> {
    let is_data = |line: &str| if has_header { is_header(line) } else { line.contains(DELIMITERS) };
    // A comment here could be an edge from a node called `#1`, so no line is taken for one yet.
    let mut lines = source.span().split('\n').filter(|line| !line.trim().is_empty());
    let mut titles = Vec::new();
    let first = loop {
        match lines.next() {
            Some(line) if is_data(line.trim().as_str()) && !line.trim().as_str().starts_with("# ") => {
                break line;
            }
            Some(line) if titles.len() < 100 => titles.push(line),
            _ => {
                let line = source.lines_where(|_| true)?.require("a graph")?;
                return Err(line.expected("node-link JSON, or CSV with the columns source,target,weight,"));
            }
        }
    };
    if let Some(edge) = titles.iter().find(|line| is_like_an_edge(line.trim().as_str(), first.as_str())) {
        return Err(edge.error("this looks like an edge, but it stands above the header"));
    }
    titles.into_iter().for_each(Span::note_skipped);

    let in_first = |&delimiter: &char| first.trim().as_str().matches(delimiter).count();
    let delimiter = DELIMITERS.into_iter().max_by_key(in_first).unwrap_or(',');
    let mut rest = first.onward();
    let columns = if has_header {
        Columns::named(&take_record(&mut rest, delimiter)?, first)?
    } else {
        first.note("no header names a source and a target, so the columns are read as source,target,weight");
        Columns::unnamed(take_record(&mut { rest }, delimiter)?.len().clamp(2, 3))
    };

    let mut draft = Draft::new(first, GraphBuilder::directed());
    draft.marks_goals = columns.source.goal.or(columns.target.goal).is_some();
    while !rest.is_empty() {
        let record = take_record(&mut rest, delimiter)?;
        match record[..] {
            [] => {}
            [first, ..] if is_comment(first, &record) => first.span.note_skipped(),
            [first, ..] if has_header && columns.repeats_header(&record) => first.span.note_skipped(),
            _ if !has_header && draft.weights.is_empty() => {
                let hint = "if this is a header, call the columns source, target and weight";
                columns.read_edge(&record, &mut draft).map_err(|error| error.hint(hint))?;
            }
            _ => columns.read_edge(&record, &mut draft)?,
        }
    }
    if draft.builder.nodes.is_empty() {
        return Err(source.span().trim().end().expected("an edge"));
    }
    Ok(draft)
}

/// A record, with no fields if all are empty.
fn take_record<'s>(rest: &mut Span<'s>, delimiter: char) -> Result<Vec<Field<'s>>, InputError> {
    let record = records::take(rest, delimiter)?;
    Ok(if record.iter().all(|field| field.span.is_empty()) { Vec::new() } else { record })
}

fn is_comment(first: Field<'_>, record: &[Field<'_>]) -> bool {
    let text = first.span.as_str();
    ["#", "//", "```"].iter().any(|marker| text.starts_with(marker))
        && record[1..].iter().all(|field| field.span.is_empty())
}

impl Columns {
    fn unnamed(count: usize) -> Self {
        let end = |id| End { id, label: None, start: None, goal: None };
        Self {
            count,
            source: end(0),
            target: end(1),
            weight: (count > 2).then_some(2),
            action: None,
            cut: None,
        }
    }

    fn named(header: &[Field<'_>], line: Span<'_>) -> Result<Self, InputError> {
        let find = |name: &str| {
            let mut found =
                (0..header.len()).filter(|&at| header[at].span.trim().as_str().eq_ignore_ascii_case(name));
            match (found.next(), found.next()) {
                (_, Some(second)) => {
                    Err(header[second].span.error(format_args!("two columns are called {name}")))
                }
                (first, None) => Ok(first),
            }
        };
        let end = |name: &str| {
            Ok::<_, InputError>(End {
                id: find(name)?.ok_or_else(|| line.error(format_args!("expected a column called {name}")))?,
                label: find(&format!("{name}_label"))?,
                start: find(&format!("{name}_start"))?,
                goal: find(&format!("{name}_goal"))?,
            })
        };
        let count = header.iter().rposition(|field| !field.span.is_empty()).map_or(0, |last| last + 1);
        let weight = find("weight")?;
        if weight.is_none() && count > 2 {
            line.note("no column is called weight, so every edge weighs 1");
        }
        Ok(Self {
            count,
            source: end("source")?,
            target: end("target")?,
            weight,
            action: find("action")?,
            cut: find("cut")?,
        })
    }

    /// As happens where two files were joined.
    fn repeats_header(&self, record: &[Field<'_>]) -> bool {
        let is = |column: usize, name| {
            record.get(column).is_some_and(|field| field.span.as_str().eq_ignore_ascii_case(name))
        };
        is(self.source.id, "source")
            && is(self.target.id, "target")
            && self.weight.is_some_and(|column| is(column, "weight"))
    }

    fn read_edge<'s>(&self, record: &[Field<'s>], draft: &mut Draft<'s>) -> Result<(), InputError> {
        let miscount = |place: Span<'_>| {
            place.error(format_args!("expected {} fields but found {}", self.count, record.len()))
        };
        match record.get(self.count..) {
            None => return Err(miscount(record[record.len() - 1].span.end())),
            Some(extra) => extra
                .iter()
                .find(|field| !field.span.is_empty())
                .map_or(Ok(()), |field| Err(miscount(field.span)))?,
        }
        let source = self.read_node(&self.source, record, draft)?;
        draft.is_part |= self.is_export() && given(record, self.cut).is_some();
        // An export gives a node with no edges a row of its own.
        if self.is_export() && given(record, Some(self.target.id)).or(given(record, self.weight)).is_none() {
            return Ok(());
        }
        let target = self.read_node(&self.target, record, draft)?;
        let place = record[self.weight.unwrap_or(0)].span.trim();
        let weight = if self.weight.is_some() { read_weight(place)? } else { Weight::from(1) };
        draft.builder.links.push(Link { source, target, weight, action: self.text(record, self.action) });
        draft.weights.push(place);
        Ok(())
    }

    fn read_node(&self, end: &End, record: &[Field<'_>], draft: &mut Draft<'_>) -> Result<usize, InputError> {
        let id = given(record, Some(end.id)).ok_or_else(|| record[end.id].span.expected("a node's name"))?;
        let number = draft.builder.number(&id.text());
        let node = &mut draft.builder.nodes[number];
        node.is_start |= given(record, end.start).map_or(Ok(false), read_mark)?;
        node.is_goal |= given(record, end.goal).map_or(Ok(false), read_mark)?;
        node.label = node.label.take().or_else(|| self.text(record, end.label));
        Ok(number)
    }

    fn is_export(&self) -> bool {
        self.cut.is_some() && self.source.goal.is_some()
    }

    /// Free text, without the apostrophe that keeps a spreadsheet from running an export's text.
    fn text(&self, record: &[Field<'_>], column: Option<usize>) -> Option<Box<str>> {
        let text = given(record, column)?.text();
        Some(text.strip_prefix('\'').filter(|_| self.is_export()).unwrap_or(&text).into())
    }
}

/// The field in a column, if there is such a column and the field is not empty.
fn given<'s>(record: &[Field<'s>], column: Option<usize>) -> Option<Field<'s>> {
    column.map(|column| record[column]).filter(|field| !field.span.is_empty())
}

fn read_mark(field: Field<'_>) -> Result<bool, InputError> {
    match field.text().to_ascii_lowercase().as_str() {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(field.span.expected("true or false")),
    }
}
