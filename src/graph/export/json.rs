//! NetworkX's node-link JSON, one node or edge a line.

use std::fmt::{self, Display, Formatter};
use std::io::{self, Write};

use super::rows::{CostText, Header, Id, NodeRow, Rows};
use super::{FORMAT_NAME, FORMAT_VERSION, Out};
use crate::output::JsonString;

pub(super) fn write(rows: &dyn Rows, out: &mut Out<'_>) -> io::Result<()> {
    let header = rows.header();
    write!(out, "{{\"directed\":true,\"multigraph\":true,\n\"graph\":")?;
    write_header(&header, out)?;
    write!(out, ",\n\"nodes\":")?;
    write_list(out, 0..header.nodes, |out, index| {
        let NodeRow { key, start, goal, depth, cost_to_goal, expanded } = rows.node(index);
        write!(out, "\n{{\"id\":\"{}\",\"label\":{}", Id(index), JsonString(&rows.label(index)))?;
        if let Some(key) = key {
            write!(out, r#","key":"{key}""#)?;
        }
        let cost = OrNull(cost_to_goal.as_ref().map(Number));
        write!(
            out,
            r#","start":{start},"goal":{goal},"depth":{depth},"cost_to_goal":{cost},"expanded":{expanded}}}"#
        )
    })?;
    write!(out, ",\n\"edges\":")?;
    write_list(out, 0..header.edges, |out, index| {
        let edge = rows.edge(index);
        write!(out, "\n{{\"source\":\"{}\",\"target\":\"{}\"", Id(edge.source), Id(edge.target))?;
        write!(out, r#","action":{},"weight":{}}}"#, JsonString(&edge.action), Number(&edge.weight))
    })?;
    writeln!(out, "}}")
}

pub(super) fn write_header(header: &Header<'_>, out: &mut Out<'_>) -> io::Result<()> {
    let cut = header.cut.map(|cut| cut.to_string());
    write!(
        out,
        r#"{{"format":"{FORMAT_NAME}","version":{FORMAT_VERSION},"name":{},"scope":"{}","complete":{},"cut":{}}}"#,
        JsonString(header.name),
        header.scope,
        cut.is_none(),
        OrNull(cut.as_deref().map(JsonString)),
    )
}

pub(super) fn write_list<T>(
    out: &mut Out<'_>,
    items: impl IntoIterator<Item = T>,
    mut write_item: impl FnMut(&mut Out<'_>, T) -> io::Result<()>,
) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.write_all(b",")?;
        }
        write_item(out, item)?;
    }
    out.write_all(b"]")
}

/// A cost as a number, or as a string if it is none.
struct Number<'c>(&'c CostText);

impl Display for Number<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0.is_number { f.write_str(&self.0.text) } else { JsonString(&self.0.text).fmt(f) }
    }
}

pub(super) struct OrNull<T>(pub(super) Option<T>);

impl<T: Display> Display for OrNull<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(value) => value.fmt(f),
            None => f.write_str("null"),
        }
    }
}
