//! Keys of any type with their values, numbered in order of arrival and found by hash.

use std::ops::IndexMut;

use super::hardware::prefetch;
use super::index::{Index, Vacancy};
use super::{Budget, Charge, Exhausted};

pub(super) struct Entry<K, V> {
    pub(super) key: K,
    pub(super) value: V,
}

pub(super) struct Arena<K, V> {
    entries: Vec<Entry<K, V>>,
    /// The high half of each item's hash, if items are [dear to read](Self::KEEPS_HASHES).
    hashes: Vec<u32>,
    index: Index,
    charge: Charge,
}

#[inline(always)]
fn high_half(hash: u64) -> u32 {
    (hash >> 32) as u32
}

impl<K, V> Arena<K, V> {
    const KEEPS_HASHES: bool = size_of::<K>() > 16 || std::mem::needs_drop::<K>();

    #[inline]
    pub(super) fn new(budget: &Budget) -> Self {
        Self { entries: Vec::new(), hashes: Vec::new(), index: Index::new(), charge: budget.charge() }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub(super) fn get(&self, number: u32) -> Option<&Entry<K, V>> {
        self.entries.get(number as usize)
    }

    #[inline(always)]
    pub(super) fn misses_cache(&self) -> bool {
        self.index.is_flat()
    }

    /// Prefetches the part of the index for `hash`.
    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        self.index.prefetch(high_half(hash));
    }

    /// Prefetches the item that probably has `hash`, once the index has been fetched.
    #[inline(always)]
    pub(super) fn prefetch_further(&self, hash: u64) {
        // Fetching past the end would make the processor walk the page tables.
        let guess = self.index.guess(high_half(hash)).filter(|&number| (number as usize) < self.len());
        self.prefetch_item(guess.unwrap_or(0));
    }

    #[inline(always)]
    pub(super) fn prefetch_item(&self, number: u32) {
        prefetch(&self.entries, number as usize);
    }

    #[inline(always)]
    pub(super) fn find(&self, hash: u64, is_match: impl Fn(&K) -> bool) -> Result<u32, Vacancy> {
        let high_hash = high_half(hash);
        self.index.find(
            high_hash,
            #[inline(always)]
            |number| {
                // A flat index has compared hashes already.
                (!Self::KEEPS_HASHES || self.index.is_flat() || self.hashes[number as usize] == high_hash)
                    && is_match(&self[number].key)
            },
        )
    }

    /// Adds the item that [`find`](Self::find) has just missed, and gives its number. `hash_of` is for moving
    /// the others as the table grows.
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        mut vacancy: Vacancy,
        key: K,
        value: V,
        hash_of: impl Fn(&K) -> u64,
    ) -> Result<u32, Exhausted> {
        if self.len() == self.index.full_at {
            vacancy = self.grow(vacancy.high_hash, hash_of)?;
        }
        let number = self.len() as u32;
        self.charge.push(&mut self.entries, Entry { key, value })?;
        if Self::KEEPS_HASHES {
            self.charge.push(&mut self.hashes, vacancy.high_hash)?;
        }
        self.index.fill(vacancy, number);
        Ok(number)
    }

    /// Gives the new vacancy for `high_hash`. If this fails, the table is of no more use.
    #[cold]
    #[inline(never)]
    fn grow(&mut self, high_hash: u32, hash_of: impl Fn(&K) -> u64) -> Result<Vacancy, Exhausted> {
        const PIECE: usize = 32;
        self.index.enlarge(&mut self.charge)?;
        for (entries, first) in self.entries.chunks(PIECE).zip((0..).step_by(PIECE)) {
            if first > 0 && first % (1 << 16) == 0 {
                self.charge.budget().check_time()?;
            }
            if const { Self::KEEPS_HASHES } {
                self.index.fill_all(&self.hashes[first..][..entries.len()], first as u32);
            } else {
                let mut hashes = [0; PIECE];
                hashes
                    .iter_mut()
                    .zip(entries)
                    .for_each(|(hash, entry)| *hash = high_half(hash_of(&entry.key)));
                self.index.fill_all(&hashes[..entries.len()], first as u32);
            }
        }
        Ok(self.index.vacancy(high_hash))
    }
}

impl<K, V> std::ops::Index<u32> for Arena<K, V> {
    type Output = Entry<K, V>;

    #[inline(always)]
    fn index(&self, number: u32) -> &Entry<K, V> {
        &self.entries[number as usize]
    }
}

impl<K, V> IndexMut<u32> for Arena<K, V> {
    #[inline(always)]
    fn index_mut(&mut self, number: u32) -> &mut Entry<K, V> {
        &mut self.entries[number as usize]
    }
}
