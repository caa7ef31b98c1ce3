/// A few bits of a key's hash: enough to pick a state out of its parent's successors, nearly always.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HashBits<const BITS: u32>(pub(super) u32);

/// For engines that expand few of the successors they generate. A false match leads a walk off into
/// states that the search never expanded, so it must be rare even among millions of successors.
pub(crate) type Tag = HashBits<24>;

/// For breadth-first search, where a false match only leads to states that were expanded anyway.
pub(crate) type ShortTag = HashBits<12>;

impl<const BITS: u32> HashBits<BITS> {
    pub(super) const BITS: u32 = BITS;

    #[inline(always)]
    pub(crate) fn of(hash: u64) -> Self {
        Self(hash as u32 & ((1 << BITS) - 1))
    }
}
