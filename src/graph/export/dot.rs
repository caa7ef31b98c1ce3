//! Graphviz's DOT, ranked by depth.
//!
//! petgraph's `Dot` cannot rank nodes, and does not escape the attributes that it is given.

use std::collections::HashSet;
use std::fmt::{self, Display, Formatter};
use std::io::{self, Write};

use super::rows::{Header, Id, NodeRow, Rows};
use super::{FORMAT_NAME, FORMAT_VERSION, Out};
use crate::output::{Escaped, show_control};

/// Boards stand in for labels in a graph of at most this many states.
const MAX_PICTURED_STATES: usize = 500;
const MAX_PICTURE_LINES: usize = 16;
const MAX_PICTURE_WIDTH: usize = 48;
/// Graphviz gives up on a label some thousands of characters wide, and on a string of 16 KB.
const MAX_RUN: usize = 1000;

const ON_PATH: &str = r##"color="#d9480f", penwidth=2.5"##;

pub(super) fn write(rows: &dyn Rows, out: &mut Out<'_>) -> io::Result<()> {
    let header = rows.header();
    let (path_start, path) = rows.best_path().unzip();
    let path_edges: HashSet<usize> = path.into_iter().flatten().collect();
    let path_nodes: HashSet<usize> =
        path_edges.iter().map(|&edge| rows.edge(edge).target).chain(path_start).collect();
    write_header(&header, out)?;

    let mut depths = Vec::with_capacity(header.nodes);
    for index in 0..header.nodes {
        let node = rows.node(index);
        if depths.last() != Some(&node.depth) {
            let close = if depths.is_empty() { "" } else { "  }\n" };
            writeln!(out, "{close}  {{ rank=same;")?;
        }
        depths.push(node.depth);
        write!(out, "    {} [", Id(index))?;
        write_label(rows, &header, index, out)?;
        write_node(&node, &header, out)?;
        if path_nodes.contains(&index) {
            write!(out, ", {ON_PATH}")?;
        }
        writeln!(out, "];")?;
    }
    if !depths.is_empty() {
        writeln!(out, "  }}")?;
    }

    let shows_costs = (0..header.edges).any(|edge| rows.edge(edge).weight.text != "1");
    for index in 0..header.edges {
        let edge = rows.edge(index);
        let (action, cost) = (edge.action.as_str(), edge.weight.text.as_str());
        // To Graphviz `weight` means how straight to draw an edge, and must be a small integer.
        write!(
            out,
            "  {} -> {} [action={}, cost={}",
            Id(edge.source),
            Id(edge.target),
            Quoted(action),
            Quoted(cost)
        )?;
        let label = match (shows_costs, action) {
            (false, _) => action,
            (true, "") => &edge.weight.short(),
            (true, _) => &format!("{action} ({})", edge.weight.short()),
        };
        // Graphviz can fail to route an edge within a rank if it has to make room for a label.
        let is_flat = depths[edge.target] == depths[edge.source] && edge.target != edge.source;
        if !label.is_empty() {
            write!(out, ", {}={}", if is_flat { "minlen=3, xlabel" } else { "label" }, Quoted(label))?;
        }
        if path_edges.contains(&index) {
            write!(out, r##", {ON_PATH}, fontcolor="#d9480f""##)?;
        } else if depths[edge.target] <= depths[edge.source] {
            write!(out, r##", color="#ced4da", fontcolor="#868e96""##)?;
        }
        writeln!(out, "];")?;
    }
    writeln!(out, "}}")
}

fn write_header(header: &Header<'_>, out: &mut Out<'_>) -> io::Result<()> {
    let Header { name, scope, cut, nodes, edges, .. } = *header;
    writeln!(out, "digraph {} {{", Quoted(name))?;
    write!(
        out,
        r#"  graph [format="{FORMAT_NAME}", version={FORMAT_VERSION}, scope={scope}, complete={}"#,
        cut.is_none()
    )?;
    let plural = |count: usize| if count == 1 { "" } else { "s" };
    let mut title = format!("{name}: {nodes} state{}, {edges} move{}", plural(nodes), plural(edges));
    if scope == "optimal" {
        title += ", optimal solutions only";
    }
    if let Some(cut) = cut {
        write!(out, r#", cut="{cut}""#)?;
        title += &format!(", cut short by {cut}");
    }
    writeln!(out, "];")?;
    writeln!(
        out,
        "  graph [label={}, labelloc=t, fontname=Helvetica, nodesep=0.3, ranksep=0.3];",
        Quoted(&title)
    )?;
    writeln!(
        out,
        r##"  node [shape=box, style="rounded,filled", color="#868e96", fillcolor=white, fontname=Courier, fontsize=11, height=0.3];"##
    )?;
    writeln!(
        out,
        r##"  edge [color="#868e96", fontcolor="#495057", fontname=Helvetica, fontsize=9, arrowsize=0.7];"##
    )
}

fn write_label(rows: &dyn Rows, header: &Header<'_>, node: usize, out: &mut Out<'_>) -> io::Result<()> {
    let label = rows.label(node);
    let is_small = |picture: &String| {
        picture.lines().count() <= MAX_PICTURE_LINES
            && picture.lines().all(|line| line.chars().count() <= MAX_PICTURE_WIDTH)
    };
    match (header.nodes <= MAX_PICTURED_STATES).then(|| rows.picture(node)).flatten().filter(is_small) {
        Some(picture) => {
            // `\l` ends a line that is set flush left, which keeps the board's columns.
            write!(out, "label=\"")?;
            picture.lines().try_for_each(|line| write!(out, "{}\\l", escape(line)))?;
            write!(out, "\", tooltip={}", Quoted(&label))
        }
        None => write!(out, "label={}", Quoted(&label)),
    }
}

fn write_node(node: &NodeRow, header: &Header<'_>, out: &mut Out<'_>) -> io::Result<()> {
    let NodeRow { key, start, goal, depth, cost_to_goal, expanded } = node;
    if let Some(key) = key {
        write!(out, r#", key="{key}""#)?;
    }
    write!(out, ", start={start}, goal={goal}, depth={depth}")?;
    if let Some(cost) = cost_to_goal {
        write!(out, ", cost_to_goal={}", Quoted(&cost.text))?;
    }
    write!(out, ", expanded={expanded}")?;
    if *start {
        write!(out, r##", fillcolor="#a5d8ff""##)?;
    } else if *goal {
        write!(out, r##", fillcolor="#b2f2bb""##)?;
    } else if cost_to_goal.is_none() && header.proves_dead_ends() {
        write!(out, r##", fillcolor="#e9ecef", fontcolor="#6c757d""##)?;
    }
    if *goal {
        write!(out, ", peripheries=2")?;
    } else if !expanded {
        write!(out, r#", style="rounded,filled,dashed""#)?;
    }
    Ok(())
}

fn escape(text: &str) -> Escaped<'_> {
    Escaped(text, |c, f| match c {
        '"' | '\\' => Some(write!(f, "\\{c}")),
        '\n' => Some(f.write_str("\\n")),
        '\r' => Some(f.write_str("␍")),
        // Graphviz expands entities, even in a plain string.
        '&' => Some(f.write_str("&amp;")),
        _ => show_control(c, f),
    })
}

struct Quoted<'t>(&'t str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut rest = self.0;
        while let Some((end, _)) = rest.char_indices().nth(MAX_RUN) {
            let line_end = rest[..end].rfind('\n');
            write!(f, "\"{}\\n\" + ", escape(&rest[..line_end.unwrap_or(end)]))?;
            rest = &rest[line_end.map_or(end, |at| at + 1)..];
        }
        write!(f, "\"{}\"", escape(rest))
    }
}
