//! An edge list (RFC 4180). Each row carries the fields of both of its nodes.

use std::fmt::{self, Display, Formatter};
use std::io::{self, Write};

use super::Out;
use super::rows::{CostText, Id, NodeRow, Rows};
use super::text::{Escaped, show_control};

const NODE_FIELDS: [&str; 6] = ["label", "start", "goal", "depth", "cost_to_goal", "expanded"];
/// Spreadsheets round a number with more digits than this.
const EXACT_DIGITS: usize = 15;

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
        let (weight, action) = (Amount(Some(&edge.weight)), Cell(&edge.action));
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
    write!(out, ",{},{start},{goal},{depth},{cost},{expanded}", Cell(&rows.label(node)))
}

struct Amount<'c>(Option<&'c CostText>);

impl Display for Amount<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(cost) if cost.is_number => f.write_str(&cost.text),
            Some(cost) => Cell(&cost.text).fmt(f),
            None => Ok(()),
        }
    }
}

/// Text that a spreadsheet will neither run nor round. Dropping one leading `'` gives it back.
pub(crate) struct Cell<'t>(pub(crate) &'t str);

impl Display for Cell<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = self.0;
        let is_formula =
            text.starts_with(['\'', '\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
        let is_long_number = text.len() > EXACT_DIGITS && text.bytes().all(|byte| byte.is_ascii_digit());
        let guard = if is_formula || is_long_number { "'" } else { "" };
        // Some spreadsheets split at semicolons and tabs too.
        let quote = if text.contains([',', '"', '\n', '\r', ';', '\t']) { "\"" } else { "" };
        let text =
            Escaped(text, |c, f| if c == '"' { Some(f.write_str("\"\"")) } else { show_control(c, f) });
        write!(f, "{quote}{guard}{text}{quote}")
    }
}
