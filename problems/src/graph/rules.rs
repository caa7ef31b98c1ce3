use statewalk::{Backward, SearchProblem};

use super::Weight;
use super::adjacency::Adjacency;
use super::part::Part;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Node {
    pub(super) id: Box<str>,
    pub(super) label: Option<Box<str>>,
    pub(super) is_start: bool,
    pub(super) is_goal: bool,
    pub(super) heuristic: Weight,
}

/// An edge as it was given.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Link {
    pub(super) source: usize,
    pub(super) target: usize,
    pub(super) weight: Weight,
    pub(super) action: Option<Box<str>>,
}

/// The ways in which a link can be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Passage {
    OneWay,
    TwoWay,
    Closed,
}

impl Passage {
    pub(super) fn new(is_directed: bool) -> Self {
        if is_directed { Self::OneWay } else { Self::TwoWay }
    }
}

/// An edge, in the direction that it is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Edge {
    /// Its place among the edges that were given, from 0. This tells parallel edges apart.
    pub index: usize,
    /// The node that it leaves.
    pub source: usize,
    /// The node that it leads to.
    pub target: usize,
}

/// A graph with starts and goals, from a [`GraphBuilder`](super::GraphBuilder). A state is the
/// number of a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    nodes: Vec<Node>,
    links: Vec<Link>,
    /// For each node, the index of each link that can be taken out of it, and into it.
    outgoing: Adjacency,
    incoming: Adjacency,
    starts: Vec<usize>,
    /// Set if it was read from an export that is not the whole of its puzzle.
    pub(super) part: Option<Part>,
}

impl Graph {
    pub(super) fn new(nodes: Vec<Node>, links: Vec<Link>, passages: &[Passage]) -> Self {
        let ways = links.iter().enumerate().flat_map(|(index, &Link { source, target, .. })| {
            let there = (passages[index] != Passage::Closed).then_some((source, target, index));
            let back =
                (passages[index] == Passage::TwoWay && source != target).then_some((target, source, index));
            there.into_iter().chain(back)
        });
        let outgoing = Adjacency::new(nodes.len(), ways.clone().map(|(from, _, index)| (from, index)));
        let incoming = Adjacency::new(nodes.len(), ways.map(|(_, to, index)| (to, index)));
        let starts = (0..nodes.len()).filter(|&node| nodes[node].is_start).collect();
        Self { nodes, links, outgoing, incoming, starts, part: None }
    }

    /// A node's name.
    ///
    /// # Panics
    ///
    /// If there is no such node.
    pub fn id(&self, node: usize) -> &str {
        &self.nodes[node].id
    }

    pub(super) fn label(&self, node: usize) -> &str {
        self.nodes[node].label.as_deref().unwrap_or(self.id(node))
    }

    pub(super) fn action(&self, edge: usize) -> Option<&str> {
        self.links[edge].action.as_deref()
    }

    /// The other end of a link, and its weight.
    #[inline]
    fn across(&self, link: usize, from: usize) -> (usize, Weight) {
        let Link { source, target, weight, .. } = self.links[link];
        (if source == from { target } else { source }, weight)
    }
}

impl SearchProblem for Graph {
    type State = usize;
    type Action = Edge;
    type Key = u64;
    type Cost = Weight;

    fn start(&self) -> usize {
        self.starts[0]
    }

    fn starts(&self, emit: &mut impl FnMut(usize)) {
        self.starts.iter().copied().for_each(emit);
    }

    #[inline]
    fn successors(&self, &source: &usize, emit: &mut impl FnMut(Edge, usize, Weight)) {
        for &index in self.outgoing.links(source) {
            let (target, weight) = self.across(index, source);
            emit(Edge { index, source, target }, target, weight);
        }
    }

    #[inline]
    fn is_goal(&self, &node: &usize) -> bool {
        self.nodes[node].is_goal
    }

    #[inline]
    fn memo_key(&self, &node: &usize) -> u64 {
        node as u64
    }

    #[inline]
    fn heuristic(&self, &node: &usize) -> Weight {
        self.nodes[node].heuristic
    }

    fn key_bound(&self) -> Option<u64> {
        Some(self.nodes.len() as u64)
    }
}

impl Backward for Graph {
    fn goals(&self, emit: &mut impl FnMut(usize)) {
        (0..self.nodes.len()).filter(|node| self.is_goal(node)).for_each(emit);
    }

    #[inline]
    fn predecessors(&self, &node: &usize, emit: &mut impl FnMut(usize, Weight)) {
        for &index in self.incoming.links(node) {
            let (previous, weight) = self.across(index, node);
            emit(previous, weight);
        }
    }
}
