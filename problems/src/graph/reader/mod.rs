//! Tells the forms of graph file apart. Each form's reader makes a `Draft`, which becomes the graph.

mod columns;
mod dimacs;
mod draft;
mod edge_list;
mod fields;
mod first_line;
mod graphml;
mod ids;
mod json;
mod layout;
mod numbers;
mod records;
mod settings;
mod xml;

use statewalk::cli::{InputError, Source, Span};

use super::Graph;

pub(super) use settings::Settings;

/// Reads every graph in a file. `from` and `to`, unless empty, replace its starts and its goals.
///
/// [`GraphPlugin`](super::GraphPlugin) reads with the other flags of the command line.
///
/// # Errors
///
/// The first piece of bad input, or else the first graph that cannot be searched.
pub fn read(source: &Source, from: &[&str], to: &[&str]) -> Result<Vec<Graph>, InputError> {
    read_with(source, &Settings { from: from.to_vec(), to: to.to_vec(), ..Settings::default() })
}

pub(super) fn read_with(source: &Source, settings: &Settings<'_>) -> Result<Vec<Graph>, InputError> {
    read_each(source, settings)?.into_iter().collect()
}

/// Every graph, or the reason why it alone is refused.
pub(super) fn read_each(
    source: &Source,
    settings: &Settings<'_>,
) -> Result<Vec<Result<Graph, InputError>>, InputError> {
    let opening = source.span().split('\n').map(Span::trim).filter(|line| !line.is_empty());
    let is_marked = |line: &Span<'_>| {
        json::is_start(line.as_str()) || graphml::is_start(line.as_str()) || layout::is_header(*line)
    };
    let drafts = match opening.take(100).find(is_marked).map(Span::as_str) {
        Some(line) if json::is_start(line) => json::read(source, settings)?,
        Some(line) if graphml::is_start(line) => graphml::read(source, settings)?,
        Some(_) => vec![edge_list::read(source, settings)?],
        None => vec![match dimacs::find_problem(source) {
            Some(problem) => dimacs::read(source, problem, settings)?,
            None => edge_list::read(source, settings)?,
        }],
    };
    drafts.into_iter().map(|draft| draft.finish(settings)).collect()
}
