//! An edge list (RFC 4180). Each row carries the fields of both of its nodes.

use std::fmt::{self, Display, Formatter};
use std::io::{self, Write};

use super::Out;
use super::rows::{CostText, Id, NodeRow, Rows};
use crate::output::CsvCell;

const NODE_FIELDS: [&str; 6] = ["label", "start", "goal", "depth", "cost_to_goal", "expanded"];

pub(super) fn write(rows: &dyn Rows, out: &mut Out<'_>) -> io::Result<()> {
    let header = rows.header();
    let cut = header.cut.map(|cut| cut.to_string()).unwrap_or_default();
    write!(out, "source,target,weight,action")?;
    for end in ["source", "target"] {
        NODE_FIELDS.iter().try_for_each(|field| write!(out, ",{end}_{field}"))?;
    }
    writeln!(out, ",cut")?;

    let (mut source, mut source_fields) = (None, Vec::new());
    for edge in (0..header.edges).map(|index| rows.edge(index)) {
        if source.replace(edge.source) != Some(edge.source) {
            source_fields.clear();
            write_node(rows, edge.source, &mut source_fields)?;
        }
        let (weight, action) = (Amount(Some(&edge.weight)), CsvCell(&edge.action));
        write!(out, "{},{},{weight},{action}", Id(edge.source), Id(edge.target))?;
        out.write_all(&source_fields)?;
        write_node(rows, edge.target, out)?;
        writeln!(out, ",{cut}")?;
    }
    // A start with no moves would otherwise leave no trace.
    for node in (0..header.nodes).filter(|&node| rows.is_isolated(node)) {
        write!(out, "{},,,", Id(node))?;
        write_node(rows, node, out)?;
        writeln!(out, "{},{cut}", ",".repeat(NODE_FIELDS.len()))?;
    }
    Ok(())
}

fn write_node(rows: &dyn Rows, node: usize, out: &mut impl Write) -> io::Result<()> {
    let NodeRow { start, goal, depth, cost_to_goal, expanded, .. } = rows.node(node);
    let cost = Amount(cost_to_goal.as_ref());
    write!(out, ",{},{start},{goal},{depth},{cost},{expanded}", CsvCell(&rows.label(node)))
}

struct Amount<'c>(Option<&'c CostText>);

impl Display for Amount<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(cost) if cost.is_number => f.write_str(&cost.text),
            Some(cost) => CsvCell(&cost.text).fmt(f),
            None => Ok(()),
        }
    }
}
