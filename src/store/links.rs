use super::{Budget, Exhausted, MeteredVec, Tag};

/// Parent links for a search whose order is not breadth-first, at seven bytes a node.
#[derive(Debug)]
pub(crate) struct Links(MeteredVec<Link>);

#[derive(Clone, Copy, Debug)]
#[repr(C, packed)]
struct Link {
    parent: u32,
    tag: [u8; 3],
}

impl Links {
    /// The parent of every start.
    pub(crate) const ROOT: u32 = u32::MAX;

    pub(crate) fn new(budget: &Budget) -> Self {
        Self(MeteredVec::new(budget))
    }

    /// Adds a node, and gives its number.
    #[inline(always)]
    pub(crate) fn push(&mut self, tag: Tag, parent: u32) -> Result<u32, Exhausted> {
        let node = self.0.next_index()?;
        let [tag @ .., _] = tag.0.to_le_bytes();
        self.0.push(Link { parent, tag }).map(|()| node)
    }

    /// The tags from a start to `node`.
    pub(crate) fn tags_to(&self, node: u32) -> Vec<Tag> {
        let link = |node: u32| self.0.get(node as usize);
        let mut tags: Vec<Tag> = std::iter::successors(link(node), |child| link(child.parent))
            .map(|&Link { tag: [a, b, c], .. }| Tag::of(u32::from_le_bytes([a, b, c, 0]).into()))
            .collect();
        tags.reverse();
        tags
    }
}
