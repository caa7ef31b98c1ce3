//! Finds the numbers of an [`Arena`](super::arena::Arena)'s items by the high half of their hashes.
//!
//! A small index is chained, newest first. A search mostly meets again what it has just met, so a look-up
//! ends at the first link, with fewer mispredicted branches than open addressing has.
//!
//! A large one is flat, since each link of a chain would miss the cache. A slot holds a number, and in its
//! spare bits more of the hash, so that hardly any item is read but the one that is wanted.

use super::hardware::{advise_huge_pages, discard, prefetch};
use super::threshold::CACHED_BUCKETS;
use super::{Charge, Exhausted};

/// Ends a chain, or marks a vacant slot.
const NONE: u32 = u32::MAX;
/// The two highest numbers are left free, to mean "none".
const MOST_ITEMS: usize = NONE as usize - 1;
/// With their links these take a kilobyte, which allocators serve from their quickest lists.
const FIRST_BUCKETS: usize = if cfg!(test) { 4 } else { 160 };

/// Where an item that was not found belongs.
pub(super) struct Vacancy {
    pub(super) high_hash: u32,
    /// Its bucket or its slot.
    place: usize,
}

pub(super) struct Index {
    /// Chained: the newest item of each bucket, and then the next item after each. Flat: the slots.
    words: Vec<u32>,
    /// The number of buckets or of slots.
    places: usize,
    /// The bits of a slot that hold the number, or zero if the index is chained.
    number_mask: u32,
    /// The number of items at which it has to be [enlarged](Self::enlarge).
    pub(super) full_at: usize,
}

impl Index {
    #[inline]
    pub(super) fn new() -> Self {
        Self { words: Vec::new(), places: 0, number_mask: 0, full_at: 0 }
    }

    #[inline(always)]
    pub(super) fn is_flat(&self) -> bool {
        self.number_mask != 0
    }

    #[inline(always)]
    fn home(&self, high_hash: u32) -> usize {
        ((u64::from(high_hash) * self.places as u64) >> 32) as usize
    }

    /// The bits of the hash that its home does not tell, where a slot has them.
    #[inline(always)]
    fn mark(&self, high_hash: u32) -> u32 {
        high_hash.wrapping_mul(self.places as u32)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, high_hash: u32) {
        let home = self.home(high_hash);
        prefetch(&self.words, home);
        // Probes of a full table often run into the next cache line.
        prefetch(&self.words, home + 4);
    }

    /// The first of the items that may have this hash to be a match.
    #[inline(always)]
    pub(super) fn find(&self, high_hash: u32, is_match: impl Fn(u32) -> bool) -> Result<u32, Vacancy> {
        let mut place = self.home(high_hash);
        if self.is_flat() {
            let mark = self.mark(high_hash);
            while self.words[place] != NONE {
                let number = self.words[place] ^ mark;
                if number <= self.number_mask && is_match(number) {
                    return Ok(number);
                }
                place = (place + 1) & self.number_mask as usize;
            }
        } else {
            let mut link = place;
            while let Some(&number) = self.words.get(link).filter(|&&number| number != NONE) {
                if is_match(number) {
                    return Ok(number);
                }
                link = self.places + number as usize;
            }
        }
        Err(Vacancy { high_hash, place })
    }

    /// The item in or next to its home that probably has this hash, in a flat index. It takes no branch.
    #[inline(always)]
    pub(super) fn guess(&self, high_hash: u32) -> Option<u32> {
        let (slots, mark) =
            (self.words.get(self.home(high_hash)..)?.first_chunk::<2>()?, self.mark(high_hash));
        Some((slots[0] ^ mark).min(slots[1] ^ mark))
    }

    /// Where an item belongs that is known to be new.
    #[inline(always)]
    pub(super) fn vacancy(&self, high_hash: u32) -> Vacancy {
        let mut place = self.home(high_hash);
        while self.is_flat() && self.words[place] != NONE {
            place = (place + 1) & self.number_mask as usize;
        }
        Vacancy { high_hash, place }
    }

    #[inline(always)]
    pub(super) fn fill(&mut self, Vacancy { high_hash, place }: Vacancy, number: u32) {
        if self.is_flat() {
            self.words[place] = self.mark(high_hash) | number;
        } else {
            self.words[self.places + number as usize] = std::mem::replace(&mut self.words[place], number);
        }
    }

    /// Adds the items with these hashes, which are numbered on from `first`.
    pub(super) fn fill_all(&mut self, high_hashes: &[u32], first: u32) {
        if self.is_flat() {
            high_hashes.iter().for_each(|&high_hash| self.prefetch(high_hash));
        }
        for (&high_hash, number) in high_hashes.iter().zip(first..) {
            self.fill(self.vacancy(high_hash), number);
        }
    }

    /// Makes room for more items, and forgets all that it had.
    pub(super) fn enlarge(&mut self, charge: &mut Charge) -> Result<(), Exhausted> {
        if self.full_at == MOST_ITEMS {
            return Err(Exhausted::Indices);
        }
        // In the cache, short chains matter more than memory.
        let buckets = self.places.next_power_of_two().saturating_mul(4).max(FIRST_BUCKETS);
        let is_flat = CACHED_BUCKETS.is_passed_by(buckets.saturating_mul(size_of::<u32>()));
        let places = if is_flat { (self.full_at * 2).next_power_of_two() } else { buckets };
        let full_at = match u32::try_from(places) {
            Ok(_) if is_flat => places / 4 * 3,
            Ok(_) => places * 3 / 5,
            Err(_) => MOST_ITEMS,
        };
        let len = if is_flat { places } else { places + full_at };
        charge.add((len - self.words.len().min(len)).saturating_mul(size_of::<u32>()))?;
        discard(std::mem::replace(self, Self::new()).words);
        let mut words = Vec::new();
        words.try_reserve_exact(len).map_err(|_| Exhausted::Memory)?;
        if is_flat {
            advise_huge_pages(&mut words);
        }
        words.resize(len, NONE);
        *self = Self { words, places, number_mask: if is_flat { (places - 1) as u32 } else { 0 }, full_at };
        Ok(())
    }
}
