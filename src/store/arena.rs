//! Keys of any type with their values, numbered in order of arrival and found by hash.
//!
//! Each bucket is a chain through the items, newest first. A search mostly meets again what it has just
//! met, so a look-up ends at the first link, with fewer mispredicted branches than open addressing has.

use std::ops::{Index, IndexMut};

use super::hardware::{advise_huge_pages, discard, prefetch};
use super::threshold::CACHED_BUCKETS;
use super::{Budget, Charge, Exhausted};

const END: u32 = u32::MAX;
const FIRST_BUCKETS: usize = if cfg!(test) { 4 } else { 256 };

/// Where an item that was not found belongs.
pub(super) struct Vacancy {
    high_hash: u32,
}

pub(super) struct Entry<K, V> {
    pub(super) key: K,
    pub(super) value: V,
    next: u32,
}

pub(super) struct Arena<K, V> {
    entries: Vec<Entry<K, V>>,
    /// The high half of each item's hash, if items are [dear to read](Self::KEEPS_HASHES).
    hashes: Vec<u32>,
    /// The newest item of each bucket.
    heads: Vec<u32>,
    /// The number of items at which `heads` has to grow.
    full_at: usize,
    charge: Charge,
}

#[inline(always)]
fn high_half(hash: u64) -> u32 {
    (hash >> 32) as u32
}

#[inline(always)]
fn bucket(high_hash: u32, buckets: usize) -> usize {
    ((u64::from(high_hash) * buckets as u64) >> 32) as usize
}

impl<K, V> Arena<K, V> {
    const KEEPS_HASHES: bool = size_of::<K>() > 16 || std::mem::needs_drop::<K>();

    #[inline]
    pub(super) fn new(budget: &Budget) -> Self {
        Self {
            entries: Vec::new(),
            hashes: Vec::new(),
            heads: Vec::new(),
            full_at: 0,
            charge: budget.charge(),
        }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub(super) fn get(&self, index: u32) -> Option<&Entry<K, V>> {
        self.entries.get(index as usize)
    }

    #[inline(always)]
    pub(super) fn misses_cache(&self) -> bool {
        CACHED_BUCKETS.is_passed_by(size_of_val(&self.heads[..]))
    }

    /// Prefetches the bucket of `hash`.
    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(&self.heads, bucket(high_half(hash), self.heads.len()));
    }

    /// Prefetches the first item in the bucket of `hash`, once that has been fetched.
    #[inline(always)]
    pub(super) fn prefetch_chain(&self, hash: u64) {
        if let Some(&head) = self.heads.get(bucket(high_half(hash), self.heads.len())) {
            // Fetching past the end would make the processor walk the page tables.
            self.prefetch_item(if head == END { 0 } else { head });
        }
    }

    #[inline(always)]
    pub(super) fn prefetch_item(&self, index: u32) {
        prefetch(&self.entries, index as usize);
        if Self::KEEPS_HASHES {
            prefetch(&self.hashes, index as usize);
        }
    }

    #[inline(always)]
    pub(super) fn find(&self, hash: u64, is_match: impl Fn(&K) -> bool) -> Result<u32, Vacancy> {
        let high_hash = high_half(hash);
        let mut index = self.heads.get(bucket(high_hash, self.heads.len())).copied().unwrap_or(END);
        while let Some(entry) = self.entries.get(index as usize) {
            if (!Self::KEEPS_HASHES || self.hashes[index as usize] == high_hash) && is_match(&entry.key) {
                return Ok(index);
            }
            index = entry.next;
        }
        Err(Vacancy { high_hash })
    }

    /// Adds the item that [`find`](Self::find) has just missed, and gives its index. `hash_of` is for moving
    /// the others as the table grows.
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        Vacancy { high_hash }: Vacancy,
        key: K,
        value: V,
        hash_of: impl Fn(&K) -> u64,
    ) -> Result<u32, Exhausted> {
        if self.len() == self.full_at {
            self.grow(hash_of)?;
        }
        let (index, bucket) = (self.len() as u32, bucket(high_hash, self.heads.len()));
        self.charge.push(&mut self.entries, Entry { key, value, next: self.heads[bucket] })?;
        if Self::KEEPS_HASHES {
            self.charge.push(&mut self.hashes, high_hash)?;
        }
        self.heads[bucket] = index;
        Ok(index)
    }

    /// If this fails, the table is of no more use.
    #[cold]
    #[inline(never)]
    fn grow(&mut self, hash_of: impl Fn(&K) -> u64) -> Result<(), Exhausted> {
        self.full_at = enlarge(&mut self.heads, self.entries.len(), &mut self.charge)?;
        let Self { entries, hashes, heads, charge, .. } = self;
        let (heads, mut index) = (&mut heads[..], 0);
        for (piece, entries) in entries.chunks_mut(1 << 16).enumerate() {
            if piece > 0 {
                charge.budget().check_time()?;
            }
            for entry in entries {
                let hash =
                    if const { Self::KEEPS_HASHES } { hashes[index] } else { high_half(hash_of(&entry.key)) };
                entry.next = std::mem::replace(&mut heads[bucket(hash, heads.len())], index as u32);
                index += 1;
            }
        }
        Ok(())
    }
}

/// Replaces `heads` with more buckets, all empty, and gives the number of items that they are good for.
fn enlarge(heads: &mut Vec<u32>, items: usize, charge: &mut Charge) -> Result<usize, Exhausted> {
    // The two highest numbers are left free, to mean "none".
    const MOST_ITEMS: usize = END as usize - 1;
    if items == MOST_ITEMS {
        return Err(Exhausted::Indices);
    }
    // In the cache, short chains matter more than memory.
    let is_small = size_of_val(&heads[..]) < CACHED_BUCKETS.size();
    let buckets = heads.len().saturating_mul(if is_small { 4 } else { 2 }).max(FIRST_BUCKETS);
    charge.add((buckets - heads.len()).saturating_mul(size_of::<u32>()))?;
    discard(std::mem::take(heads));
    heads.try_reserve_exact(buckets).map_err(|_| Exhausted::Memory)?;
    if !is_small {
        advise_huge_pages(heads);
    }
    heads.resize(buckets, END);
    Ok((if buckets * size_of::<u32>() <= CACHED_BUCKETS.size() { buckets / 2 } else { buckets })
        .min(MOST_ITEMS))
}

impl<K, V> Index<u32> for Arena<K, V> {
    type Output = Entry<K, V>;

    #[inline(always)]
    fn index(&self, index: u32) -> &Entry<K, V> {
        &self.entries[index as usize]
    }
}

impl<K, V> IndexMut<u32> for Arena<K, V> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut Entry<K, V> {
        &mut self.entries[index as usize]
    }
}
