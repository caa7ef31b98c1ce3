//! What all forms share: choosing the costs, starts and goals, and judging the graph that was read.

use statewalk::cli::{InputError, Span};
use statewalk::{Adapt, Backward, Cost, Options, SearchProblem};

use super::fields::{Field, Fields};
use super::settings::Settings;
use super::{ids, numbers};
use crate::graph::part::Part;
use crate::graph::rules::{Link, Node, Passage};
use crate::graph::{Graph, GraphBuilder, GraphError, Weight};

/// What `export` writes in a graph's attributes.
pub(super) const EXPORT_FORMAT: &str = "statewalk-graph";
const EXPORT_VERSION: u64 = 1;

/// A graph as its file gives it.
pub(super) struct Draft<'s> {
    /// Where it begins.
    pub(super) place: Span<'s>,
    pub(super) builder: GraphBuilder,
    /// The place of each edge, and later that of its cost.
    pub(super) edges: Vec<Span<'s>>,
    pub(super) fields: Fields<'s>,
    /// What splits the columns of an edge list. No other form may have decimal commas.
    pub(super) delimiter: Option<char>,
    pub(super) lacks_header: bool,
    /// The file says of some node whether it is a goal, so having no goal is no oversight.
    pub(super) marks_goals: bool,
    /// What it leaves out, if it is an export.
    pub(super) part: Part,
    /// Why it cannot be searched, though it may be well formed.
    refusal: Option<InputError>,
}

impl<'s> Draft<'s> {
    pub(super) fn new(place: Span<'s>, settings: &Settings<'_>) -> Self {
        let (builder, fields) = (GraphBuilder::directed(), Fields::new(settings.cost_field));
        Self {
            place,
            builder,
            edges: Vec::new(),
            fields,
            delimiter: None,
            lacks_header: false,
            marks_goals: false,
            part: Part::default(),
            refusal: None,
        }
    }

    /// Adds an edge, which weighs 1 until a field gives its cost, and returns its number.
    pub(super) fn add_edge(
        &mut self,
        source: usize,
        target: usize,
        passage: Passage,
        place: Span<'s>,
    ) -> usize {
        self.builder.links.push(Link { source, target, weight: Weight::from(1), action: None });
        self.builder.passages.push(passage);
        self.edges.push(place);
        self.edges.len() - 1
    }

    /// Sets a node's heuristic.
    pub(super) fn estimate(&mut self, node: usize, value: Span<'_>) -> Result<(), InputError> {
        if !self.refuses(value) {
            self.builder.nodes[node].heuristic = numbers::read_weight(value)?;
        }
        Ok(())
    }

    /// Whether `value` is too large, in which case this graph is refused.
    fn refuses(&mut self, value: Span<'_>) -> bool {
        let is_too_large = numbers::is_too_large(value);
        if is_too_large {
            self.refusal.get_or_insert_with(|| value.error(GraphError::TooLarge));
        }
        is_too_large
    }

    fn weigh(&mut self, cost: &Field<'s>, settings: &Settings<'_>) -> Result<(), InputError> {
        let mark = match (self.delimiter, settings.decimal_mark) {
            (Some(delimiter), None) => {
                numbers::guess_mark(cost.values.iter().map(|&(_, value)| value), delimiter)?
            }
            (delimiter, mark) => delimiter.and(mark),
        };
        let mut values = cost.values.iter().peekable();
        let (mut lacking, mut first_lacking) = (0, None);
        for edge in 0..self.edges.len() {
            let own = values.next_if(|&&(owner, _)| owner == edge).map(|&(_, value)| value);
            let Some(value) = own.or(cost.default) else {
                lacking += 1;
                first_lacking.get_or_insert(self.edges[edge]);
                continue;
            };
            self.edges[edge] = value;
            match numbers::read_cost(value, mark) {
                Ok(Some(weight)) => self.builder.links[edge].weight = weight,
                Ok(None) => self.builder.passages[edge] = Passage::Closed,
                Err(_) if self.refuses(value) => {}
                Err(error) if edge == 0 && self.lacks_header && !numbers::is_number(value.as_str()) => {
                    return Err(error.hint("if this is a header, call the columns source, target and weight"));
                }
                Err(error) if value.as_str().starts_with(['[', '{', '-']) => {
                    return Err(error.hint("--cost-field chooses another field, or none"));
                }
                Err(error) => return Err(error),
            }
        }
        if let Some(edge) = first_lacking {
            edge.note(format_args!(
                "this edge has no {:.40}, so it weighs 1 ({lacking} of {} edges lack it); --cost-field chooses another field, or none",
                cost.name,
                self.edges.len()
            ));
        }
        Ok(())
    }

    /// The graph, or the reason why it alone is refused.
    pub(super) fn finish(mut self, settings: &Settings<'_>) -> Result<Result<Graph, InputError>, InputError> {
        match settings.passage {
            Some(passage) => self.builder.passages.fill(passage),
            None => self.fields.note_directions(),
        }
        let fields = std::mem::replace(&mut self.fields, Fields::new(None));
        if !self.edges.is_empty() {
            self.refusal = self.refusal.or_else(|| fields.lack_of_wanted(self.place));
            if let Some(cost) = fields.into_cost()? {
                self.weigh(&cost, settings)?;
            }
        }
        Ok(self.refusal.take().map_or_else(|| self.build(settings), Err))
    }

    fn build(mut self, settings: &Settings<'_>) -> Result<Graph, InputError> {
        let Settings { from, to, .. } = settings;
        self.choose("--from", from, |node| &mut node.is_start)?;
        if self.choose("--to", to, |node| &mut node.is_goal)? {
            // The estimates were of the way to other goals.
            self.builder.nodes.iter_mut().for_each(|node| node.heuristic = Weight::ZERO);
        }
        let has_heuristic = self.builder.nodes.iter().any(|node| node.heuristic > Weight::ZERO);
        let mut graph = self.builder.build().map_err(|error| match error {
            GraphError::Inexact(edge) => self.edges[edge].error(error),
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
        if let Some(caveat) = self.part.caveat() {
            let finds_no_way = || statewalk::solve(&graph).is_ok_and(|report| report.solution.is_none());
            if self.part.cut.is_some() && !settings.is_for_commands && finds_no_way() {
                let error = self.place.error(
                    "this export was cut short before any goal, so it cannot say if one can be reached",
                );
                return Err(error.hint("export with a higher limit, or name another goal"));
            }
            if self.part.cut.is_none() && !(from.is_empty() && to.is_empty()) && finds_no_way() {
                let error = self.place.error(
                    "this export has only the optimal solutions, so it cannot say if there is a way between these nodes",
                );
                return Err(error.hint("export without --optimal"));
            }
            self.place.note(caveat);
            graph.part = Some(self.part);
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
        let named =
            ids.iter().map(|id| ids::find(nodes, id, flag, self.place)).collect::<Result<Vec<_>, _>>()?;
        let (mut had_any, mut changed) = (false, false);
        for (number, node) in nodes.iter_mut().enumerate() {
            let chosen = named.contains(&number);
            let was_chosen = std::mem::replace(mark(node), chosen);
            had_any |= was_chosen;
            changed |= was_chosen != chosen;
        }
        Ok(had_any && changed)
    }
}

pub(super) fn read_mark(text: &str) -> Option<bool> {
    let is_among = |words: [&str; 3]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    is_among(["true", "1", "yes"]).then_some(true).or(is_among(["false", "0", "no"]).then_some(false))
}

pub(super) fn check_export_version(version: Span<'_>) -> Result<(), InputError> {
    if version.number() == Ok(EXPORT_VERSION) {
        return Ok(());
    }
    let error = version.expected(format_args!("version {EXPORT_VERSION} of {EXPORT_FORMAT}"));
    Err(error.hint("a later release may read it"))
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
