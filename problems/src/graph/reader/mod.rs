//! What JSON and CSV share: choosing the starts and goals, and judging the graph that was read.

mod csv;
mod json;
mod records;

use statewalk::cli::{InputError, Source, Span};
use statewalk::{Adapt, Backward, Cost, Options, SearchProblem};

use super::rules::Node;
use super::{Graph, GraphBuilder, GraphError, Weight};

/// Reads every graph in a file. `from` and `to`, unless empty, replace its starts and its goals.
///
/// # Errors
///
/// The first piece of bad input.
pub fn read(source: &Source, from: &[&str], to: &[&str]) -> Result<Vec<Graph>, InputError> {
    let opening = source.span().split('\n').map(Span::trim).filter(|line| !line.is_empty()).take(100);
    let marked = opening.map(Span::as_str).find(|line| json::is_start(line) || csv::is_header(line));
    let drafts = match marked {
        Some(line) if json::is_start(line) => json::read(source)?,
        _ => vec![csv::read(source, marked.is_some())?],
    };
    drafts.into_iter().map(|draft| draft.finish(from, to)).collect()
}

/// A graph as its file gives it.
struct Draft<'s> {
    /// Where it begins.
    place: Span<'s>,
    builder: GraphBuilder,
    /// Each link's weight in the file.
    weights: Vec<Span<'s>>,
    /// The file says of some node whether it is a goal, so having no goal is no oversight.
    marks_goals: bool,
    /// It is an export that a limit cut short.
    is_part: bool,
}

impl<'s> Draft<'s> {
    fn new(place: Span<'s>, builder: GraphBuilder) -> Self {
        Self { place, builder, weights: Vec::new(), marks_goals: false, is_part: false }
    }

    fn finish(mut self, from: &[&str], to: &[&str]) -> Result<Graph, InputError> {
        self.choose("--from", from, |node| &mut node.is_start)?;
        if self.choose("--to", to, |node| &mut node.is_goal)? {
            // The estimates were of the way to other goals.
            self.builder.nodes.iter_mut().for_each(|node| node.heuristic = Weight::ZERO);
        }
        let has_heuristic = self.builder.nodes.iter().any(|node| node.heuristic > Weight::ZERO);
        let graph = self.builder.build().map_err(|error| match error {
            GraphError::Inexact(edge) => self.weights[edge].error(error),
            _ => self.place.error(error).hint("name one with --from NODE"),
        })?;
        if to.is_empty() && !self.marks_goals {
            return Err(self.place.error("the graph has no goal").hint("name one with --to NODE"));
        }
        if has_heuristic && let Some((node, cost)) = find_overestimate(&graph) {
            self.place.note(format_args!(
                "the heuristic of {} is {}, but a goal is only {cost} away: an engine that uses it may miss the cheapest path",
                graph.id(node),
                graph.heuristic(&node)
            ));
        }
        if self.is_part {
            if statewalk::solve(&graph).is_ok_and(|report| report.solution.is_none()) {
                let error = self.place.error(
                    "this export was cut short before any goal, so it cannot say if one can be reached",
                );
                return Err(error.hint("export with a higher limit, or name a goal with --to NODE"));
            }
            self.place.note("this export was cut short, so answers hold only for the part that it has");
        }
        Ok(graph)
    }

    /// Marks the nodes that a flag names, and no others. True if that changes a choice of the file's.
    fn choose(
        &mut self,
        flag: &str,
        ids: &[&str],
        mark: fn(&mut Node) -> &mut bool,
    ) -> Result<bool, InputError> {
        if ids.is_empty() {
            return Ok(false);
        }
        let nodes = &mut self.builder.nodes;
        for id in ids {
            match nodes.iter().filter(|node| *node.id == **id).count() {
                0 => {
                    return Err(self
                        .place
                        .error(format_args!("{flag} names {id}, but this graph has no such node")));
                }
                1 => {}
                _ => {
                    return Err(self
                        .place
                        .error(format_args!("{flag} names {id}, which is both a number and a string here")));
                }
            }
        }
        let (mut had_any, mut changed) = (false, false);
        for node in nodes {
            let chosen = ids.contains(&&*node.id);
            let was_chosen = std::mem::replace(mark(node), chosen);
            had_any |= was_chosen;
            changed |= was_chosen != chosen;
        }
        Ok(had_any && changed)
    }
}

fn read_weight(text: Span<'_>) -> Result<Weight, InputError> {
    text.as_str().parse().map_err(|error| match error {
        GraphError::NotANumber if text.as_str().contains(',') && !text.as_str().contains('(') => {
            text.expected("a finite number").hint("write a fraction with a point, and thousands with no mark")
        }
        GraphError::NotANumber => text.expected("a finite number"),
        _ => text.error(error),
    })
}

/// A node whose heuristic is more than its cost to a goal, and that cost.
fn find_overestimate(graph: &Graph) -> Option<(usize, Weight)> {
    let mut goals = Vec::new();
    graph.goals(&mut |goal| goals.push(goal));
    let back = |node: &usize| {
        let mut steps = Vec::new();
        graph.predecessors(node, &mut |previous, weight| steps.push((previous, weight)));
        steps
    };
    let reversed = statewalk::from_weighted_fn(*goals.first()?, back, |_| false).with_starts(goals);
    let is_overestimate = |&(node, cost): &(usize, Weight)| {
        let estimate = graph.heuristic(&node);
        estimate > cost && !estimate.is_close(cost)
    };
    statewalk::distances(&reversed, &Options::new()).map_while(Result::ok).find(is_overestimate)
}
