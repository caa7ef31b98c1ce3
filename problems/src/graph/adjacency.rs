//! The links at each node, in one list for all nodes.

/// A list for each node would take an allocation each, which is a tenth of the time to read a large graph.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Adjacency {
    /// Where each node's links begin, and last where they all end.
    offsets: Vec<usize>,
    links: Vec<usize>,
}

impl Adjacency {
    /// From pairs of a node and a link. Each node's links keep their order.
    pub(super) fn new(nodes: usize, pairs: impl DoubleEndedIterator<Item = (usize, usize)> + Clone) -> Self {
        let mut offsets = vec![0; nodes + 1];
        pairs.clone().for_each(|(node, _)| offsets[node] += 1);
        for node in 0..nodes {
            offsets[node + 1] += offsets[node];
        }
        // Each offset now marks its node's end, and moves to the beginning as the links are filled in.
        let mut links = vec![0; offsets[nodes]];
        pairs.rev().for_each(|(node, link)| {
            offsets[node] -= 1;
            links[offsets[node]] = link;
        });
        Self { offsets, links }
    }

    #[inline]
    pub(super) fn links(&self, node: usize) -> &[usize] {
        &self.links[self.offsets[node]..self.offsets[node + 1]]
    }
}
