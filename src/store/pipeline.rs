use super::PREFETCH_DISTANCE;

/// Holds each item back until a fixed number of others have followed it. Meanwhile its slot in a large
/// table is fetched, so the cache misses overlap with each other and with the making of successors.
pub(super) struct Pipeline<T> {
    /// A ring, made on first use.
    slots: Vec<Option<T>>,
    next: usize,
    len: usize,
}

impl<T> Pipeline<T> {
    /// Moving a larger item in and out costs more than the miss.
    pub(super) const SUITS_ITEMS: bool = size_of::<T>() <= 256;

    #[inline]
    pub(super) fn new() -> Self {
        Self { slots: Vec::new(), next: 0, len: 0 }
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Gives the oldest item, if the pipeline was full.
    #[inline(always)]
    pub(super) fn push(&mut self, item: T) -> Option<T> {
        if self.slots.is_empty() {
            self.slots.resize_with(PREFETCH_DISTANCE, || None);
        }
        let oldest = self.slots[self.next].replace(item);
        self.next = (self.next + 1) % PREFETCH_DISTANCE;
        self.len += usize::from(oldest.is_none());
        oldest
    }

    /// Gives the oldest item.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<T> {
        let oldest = (self.next + PREFETCH_DISTANCE - self.len) % PREFETCH_DISTANCE;
        self.len = self.len.checked_sub(1)?;
        self.slots[oldest].take()
    }
}
