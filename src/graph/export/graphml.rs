//! GraphML with typed attributes, one node or edge a line.

use std::fmt::{self, Display, Formatter};
use std::io::{self, Write};

use super::rows::{CostKind, CostText, Id, NodeRow, Rows};
use super::{FORMAT_NAME, FORMAT_VERSION, Out};
use crate::output::markup;

pub(super) fn write(rows: &dyn Rows, out: &mut Out<'_>) -> io::Result<()> {
    let (header, kind) = (rows.header(), rows.cost_kind());
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    for (owner, name, of_type) in attributes(kind) {
        if name != "key" || header.has_keys {
            writeln!(out, r#"<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{of_type}"/>"#)?;
        }
    }
    writeln!(out, r#"<graph edgedefault="directed">"#)?;
    write_data(out, "format", FORMAT_NAME)?;
    write_data(out, "version", FORMAT_VERSION)?;
    write_data(out, "name", markup(header.name))?;
    write_data(out, "scope", header.scope)?;
    write_data(out, "complete", header.cut.is_none())?;
    header.cut.map_or(Ok(()), |cut| write_data(out, "cut", cut))?;
    writeln!(out)?;

    for index in 0..header.nodes {
        let NodeRow { key, start, goal, depth, cost_to_goal, expanded } = rows.node(index);
        write!(out, r#"<node id="{}">"#, Id(index))?;
        write_data(out, "label", markup(&rows.label(index)))?;
        key.map_or(Ok(()), |key| write_data(out, "key", key))?;
        write_data(out, "start", start)?;
        write_data(out, "goal", goal)?;
        write_data(out, "depth", depth)?;
        cost_to_goal.map_or(Ok(()), |cost| write_data(out, "cost_to_goal", Amount(&cost, kind)))?;
        write_data(out, "expanded", expanded)?;
        writeln!(out, "</node>")?;
    }
    for edge in (0..header.edges).map(|index| rows.edge(index)) {
        write!(out, r#"<edge source="{}" target="{}">"#, Id(edge.source), Id(edge.target))?;
        write_data(out, "action", markup(&edge.action))?;
        write_data(out, "weight", Amount(&edge.weight, kind))?;
        writeln!(out, "</edge>")?;
    }
    writeln!(out, "</graph>\n</graphml>")
}

/// The owner, name and type of each attribute.
fn attributes(kind: CostKind) -> [(&'static str, &'static str, &'static str); 15] {
    let cost = match kind {
        CostKind::Whole => "long",
        CostKind::Real => "double",
        CostKind::Text => "string",
    };
    [
        ("graph", "format", "string"),
        ("graph", "version", "int"),
        ("graph", "name", "string"),
        ("graph", "scope", "string"),
        ("graph", "complete", "boolean"),
        ("graph", "cut", "string"),
        ("node", "label", "string"),
        ("node", "key", "string"),
        ("node", "start", "boolean"),
        ("node", "goal", "boolean"),
        ("node", "depth", "int"),
        ("node", "cost_to_goal", cost),
        ("node", "expanded", "boolean"),
        ("edge", "action", "string"),
        ("edge", "weight", cost),
    ]
}

fn write_data(out: &mut Out<'_>, key: &str, value: impl Display) -> io::Result<()> {
    write!(out, r#"<data key="{key}">{value}</data>"#)
}

struct Amount<'c>(&'c CostText, CostKind);

impl Display for Amount<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            // GraphML's types are Java's, and this is how Java spells it.
            Self(cost, CostKind::Real) if !cost.is_number => f.write_str("Infinity"),
            Self(cost, _) => markup(&cost.text).fmt(f),
        }
    }
}
