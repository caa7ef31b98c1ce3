//! NetworkX's node-link JSON. Values are kept as raw text, which preserves their places and digits.

use std::collections::HashMap;

use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use statewalk::cli::{InputError, Source, Span};

use super::{Draft, read_weight};
use crate::graph::rules::Link;
use crate::graph::{GraphBuilder, Weight};

/// What `export` writes in a graph's attributes.
const EXPORT_FORMAT: &str = "statewalk-graph";
const EXPORT_VERSION: u64 = 1;

#[derive(Deserialize)]
#[serde(expecting = "a graph: an object with nodes and edges")]
struct File<'s> {
    directed: Option<bool>,
    #[serde(borrow)]
    graph: Option<&'s RawValue>,
    nodes: Vec<NodeEntry<'s>>,
    #[serde(alias = "links")]
    edges: Vec<EdgeEntry<'s>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a node: an object with an id")]
struct NodeEntry<'s> {
    #[serde(borrow)]
    id: &'s RawValue,
    label: Option<&'s RawValue>,
    start: Option<bool>,
    goal: Option<bool>,
    heuristic: Option<&'s RawValue>,
}

#[derive(Deserialize)]
#[serde(expecting = "an edge: an object with a source and a target")]
struct EdgeEntry<'s> {
    #[serde(borrow)]
    source: &'s RawValue,
    target: &'s RawValue,
    #[serde(default, deserialize_with = "even_if_null")]
    weight: Option<&'s RawValue>,
    action: Option<&'s RawValue>,
}

/// A weight of `null` is an error, and not the default.
fn even_if_null<'s, D: Deserializer<'s>>(value: D) -> Result<Option<&'s RawValue>, D::Error> {
    Deserialize::deserialize(value).map(Some)
}

#[derive(PartialEq, Eq, Hash)]
enum Id {
    Text(String),
    Integer(i128),
}

pub(super) fn is_start(line: &str) -> bool {
    let inside = line.strip_prefix('[').map(str::trim_start);
    line.starts_with('{')
        || inside.is_some_and(|inside| inside.is_empty() || inside.starts_with(['{', '[', ']']))
}

pub(super) fn read(source: &Source) -> Result<Vec<Draft<'_>>, InputError> {
    let mut lines = source.lines_where(|line| is_start(line) || line.contains("\"nodes\""))?;
    let mut drafts = Vec::new();
    while let Some(line) = lines.peek() {
        if !line.as_str().starts_with('{') {
            return Err(line.first_char().expected("{ to begin a graph"));
        }
        let text = line.onward();
        let mut stream = serde_json::Deserializer::from_str(text.as_str()).into_iter::<File<'_>>();
        let Some(file) = stream.next() else { break };
        drafts.push(convert(file.map_err(|error| syntax_error(text, &error))?, text)?);
        lines.seek(text.slice(stream.byte_offset()..));
    }
    Ok(drafts)
}

fn syntax_error(text: Span<'_>, error: &serde_json::Error) -> InputError {
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or(text.end());
    let column = (0..error.column()).rev().find(|&at| line.as_str().is_char_boundary(at)).unwrap_or(0);
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    if error.is_eof() {
        return text.trim().end().error("expected the rest of the graph but found the end of the input");
    }
    line.slice(column..).error(format_args!("bad node-link JSON: {cause:.200}"))
}

fn convert<'s>(file: File<'s>, text: Span<'s>) -> Result<Draft<'s>, InputError> {
    let span = |value: &RawValue| text.locate(value.get());
    if file.directed.is_none() {
        text.note("the graph does not say \"directed\": true, so its edges lead both ways, as in NetworkX");
    }
    let builder =
        if file.directed == Some(true) { GraphBuilder::directed() } else { GraphBuilder::undirected() };
    let mut draft = Draft::new(text.first_char(), builder);
    if let Some(attributes) = file.graph {
        draft.is_part = is_cut_export(span(attributes))?;
    }

    let mut numbers = HashMap::new();
    for entry in &file.nodes {
        let id = read_id(span(entry.id))?;
        let node = draft.builder.push_node(&match &id {
            Id::Text(text) => text.clone(),
            Id::Integer(integer) => integer.to_string(),
        });
        node.label = entry.label.and_then(as_text);
        (node.is_start, node.is_goal) = (entry.start == Some(true), entry.goal == Some(true));
        if let Some(estimate) = entry.heuristic {
            node.heuristic = read_weight(span(estimate))?;
        }
        draft.marks_goals |= entry.goal.is_some();
        if numbers.insert(id, numbers.len()).is_some() {
            return Err(span(entry.id).error(format_args!("two nodes have the id {}", span(entry.id))));
        }
    }

    let number = |id: Span<'_>| {
        numbers.get(&read_id(id)?).copied().ok_or_else(|| id.expected("the id of one of the nodes"))
    };
    for entry in &file.edges {
        draft.builder.links.push(Link {
            source: number(span(entry.source))?,
            target: number(span(entry.target))?,
            weight: entry.weight.map_or(Ok(Weight::from(1)), |weight| read_weight(span(weight)))?,
            action: entry.action.and_then(as_text),
        });
        draft.weights.push(span(entry.weight.unwrap_or(entry.source)));
    }
    Ok(draft)
}

fn read_id(id: Span<'_>) -> Result<Id, InputError> {
    let text = id.as_str();
    let read = if text.starts_with('"') {
        serde_json::from_str(text).ok().map(Id::Text)
    } else {
        text.parse().ok().map(Id::Integer)
    };
    read.ok_or_else(|| id.expected("a string or an integer as a node's id"))
}

fn as_text(value: &RawValue) -> Option<Box<str>> {
    serde_json::from_str(value.get()).ok()
}

/// Other programs put what they like in a graph's attributes, so only our own are judged.
fn is_cut_export(attributes: Span<'_>) -> Result<bool, InputError> {
    let fields: HashMap<String, &RawValue> = serde_json::from_str(attributes.as_str()).unwrap_or_default();
    if fields.get("format").copied().and_then(as_text).as_deref() != Some(EXPORT_FORMAT) {
        return Ok(false);
    }
    let version = fields.get("version").map_or(attributes, |version| attributes.locate(version.get()));
    if version.number() != Ok(EXPORT_VERSION) {
        return Err(version
            .expected(format_args!("version {EXPORT_VERSION} of {EXPORT_FORMAT}"))
            .hint("a later release may read it"));
    }
    Ok(fields.get("complete").is_some_and(|complete| complete.get() == "false"))
}
