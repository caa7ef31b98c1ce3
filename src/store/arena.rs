//! Items of any type, numbered in order of arrival and found by hash.

use super::flat::{Flat, Slot};
use super::threshold::CACHED_TABLE;
use super::{Budget, Exhausted, MeteredVec};

/// Holds enough of the hash to move without its item being read, and to rule out most items unread.
#[derive(Clone, Copy)]
struct Pointer {
    high_hash: u32,
    index: u32,
}

impl Slot for Pointer {
    #[inline(always)]
    fn is_vacant(&self) -> bool {
        self.index == u32::MAX
    }
    #[inline(always)]
    fn vacated(self) -> Self {
        Self { high_hash: 0, index: u32::MAX }
    }
    #[inline(always)]
    fn hash(&self) -> u64 {
        u64::from(self.high_hash) << 32
    }
}

/// Where an item that was not found belongs.
pub(super) struct Vacancy {
    slot: usize,
    high_hash: u32,
}

pub(super) struct Arena<T> {
    pub(super) items: MeteredVec<T>,
    table: Flat<Pointer>,
}

impl<T> Arena<T> {
    #[inline]
    pub(super) fn new(budget: &Budget) -> Self {
        Self { items: MeteredVec::new(budget), table: Flat::new(budget) }
    }

    #[inline]
    pub(super) fn misses_cache(&self) -> bool {
        CACHED_TABLE.is_passed_by(self.table.bytes())
    }

    #[inline]
    pub(super) fn prefetch(&self, hash: u64) {
        self.table.prefetch(hash >> 32 << 32);
    }

    #[inline(always)]
    pub(super) fn find(&self, hash: u64, is_match: impl Fn(&T) -> bool) -> Result<usize, Vacancy> {
        let high_hash = (hash >> 32) as u32;
        let points_to_match = |pointer: &Pointer| {
            pointer.high_hash == high_hash && is_match(&self.items[pointer.index as usize])
        };
        match self.table.find(hash >> 32 << 32, points_to_match) {
            Ok(slot) => Ok(self.table.slots[slot].index as usize),
            Err(slot) => Err(Vacancy { slot, high_hash }),
        }
    }

    /// Adds the item that [`find`](Self::find) has just missed, and gives its index.
    #[inline(always)]
    pub(super) fn push(&mut self, vacancy: Vacancy, item: T) -> Result<u32, Exhausted> {
        let index = self.items.next_index()?;
        self.items.push(item)?;
        self.table.fill(vacancy.slot, Pointer { high_hash: vacancy.high_hash, index })?;
        Ok(index)
    }
}
