//! The `.gr` files of the ninth DIMACS challenge: `p sp NODES ARCS`, then `a FROM TO WEIGHT` for each arc.

use statewalk::cli::{InputError, Source, Span};

use super::draft::Draft;
use super::numbers::is_digits;
use super::settings::Settings;
use crate::graph::rules::Passage;

/// Kinds other than `sp` are recognised so that they are refused, and not read as edge lists.
const PROBLEMS: [&str; 8] = ["sp", "edge", "col", "max", "min", "asn", "tw", "cnf"];

fn starts_with(line: Span<'_>, letter: &str) -> bool {
    line.words().next().is_some_and(|word| word.as_str().eq_ignore_ascii_case(letter))
}

/// The problem line, if this is a DIMACS file.
pub(super) fn find_problem(source: &Source) -> Option<Span<'_>> {
    let lines = source.span().split('\n').filter(|line| !line.trim().is_empty() && !starts_with(*line, "c"));
    lines.take(100).find(|&line| {
        let words: Vec<_> = line.words().take(5).map(Span::as_str).collect();
        matches!(words[..], ["p" | "P", kind, nodes, _] if PROBLEMS.contains(&&*kind.to_lowercase()) && is_digits(nodes))
    })
}

pub(super) fn read<'s>(
    source: &'s Source,
    problem: Span<'s>,
    settings: &Settings<'_>,
) -> Result<Draft<'s>, InputError> {
    let [_, kind, nodes, promised] = problem.fields("p sp NODES ARCS")?;
    if !kind.as_str().eq_ignore_ascii_case("sp") {
        return Err(kind.expected("sp").hint("of the DIMACS forms, only that for shortest paths is read"));
    }
    let (nodes, arcs) = (nodes.number::<u64>()?, promised.number::<usize>()?);
    for line in source.span().slice(..problem.range().start).split('\n') {
        if line.words().count() == 4
            && starts_with(line, "a")
            && line.words().skip(1).all(|word| is_digits(word.as_str()))
        {
            return Err(line.error("this arc stands above the problem line"));
        } else if line.words().next().is_some() && !starts_with(line, "c") {
            line.note_skipped();
        }
    }

    let mut draft = Draft::new(problem, settings);
    let weight = draft.fields.number("weight", problem)?;
    let mut lines = source.lines_where(|line| !line.starts_with(['#', '/', '%', ';']))?;
    lines.seek(problem.end());
    for line in lines.filter(|&line| !starts_with(line, "c")) {
        if !starts_with(line, "a") {
            return Err(line.expected("an arc (a FROM TO WEIGHT) or a comment (c)"));
        }
        let [_, from, to, cost] = line.fields("a FROM TO WEIGHT")?;
        // Nodes are made as they are named, so that the problem line alone cannot fill the memory.
        let mut node =
            |id: Span<'_>| id.number_in(1..=nodes, "a node").map(|id| draft.builder.number(&id.to_string()));
        let (from, to) = (node(from)?, node(to)?);
        let edge = draft.add_edge(from, to, Passage::OneWay, line);
        draft.fields.give(weight, Some(edge), cost);
    }
    let found = draft.builder.links.len();
    if found != arcs {
        let error = promised.error(format_args!("this line promises {arcs} arcs, but the file has {found}"));
        return Err(if found < arcs { error.hint("was it cut short?") } else { error });
    }
    for id in settings.ends().filter_map(|id| id.parse().ok()).filter(|id| (1..=nodes).contains(id)) {
        draft.builder.number(&id.to_string());
    }
    Ok(draft)
}
