//! A map from `u64` keys: a flat table at first, and an array once the keys prove dense enough.

use super::flat::{FIRST_HOMES, Flat, Slot};
use super::hardware::prefetch;
use super::threshold::CACHED_TABLE;
use super::{Budget, Charge, Exhausted, hash_integer};

/// What became of a value that was offered for a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Offer<V> {
    New,
    /// It took the place of this value.
    Replaced(V),
    /// This value stays.
    Refused(V),
}

impl<V: Copy> Offer<V> {
    /// Offers `value` for a key that already holds `held`.
    #[inline(always)]
    pub(super) fn over(held: &mut V, value: V, replaces: impl FnOnce(V) -> bool) -> Self {
        if replaces(*held) { Self::Replaced(std::mem::replace(held, value)) } else { Self::Refused(*held) }
    }
}

/// Key 0 marks a vacancy, so it is kept outside the table.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Entry<V> {
    key: u64,
    value: V,
}

impl<V: Copy> Slot for Entry<V> {
    #[inline(always)]
    fn is_vacant(&self) -> bool {
        self.key == 0
    }
    #[inline(always)]
    fn vacated(self) -> Self {
        Self { key: 0, ..self }
    }
    #[inline(always)]
    fn hash(&self) -> u64 {
        hash_integer(self.key)
    }
}

/// Whether an array under a declared bound should take over from a full table of `table_bytes`.
///
/// Making it clears `cleared_bytes`, which must cost less than the hashing so far; a bitset gains most. A large one must also
/// not waste much memory once it has grown to `full_bytes`.
pub(super) fn array_pays(
    cleared_bytes: usize,
    full_bytes: usize,
    table_bytes: usize,
    budget: &Budget,
) -> bool {
    let table_bytes = table_bytes.max(64);
    cleared_bytes <= table_bytes.saturating_mul(if cleared_bytes == full_bytes { 256 } else { 16 })
        && full_bytes <= table_bytes.saturating_mul(4).max(16 << 20)
        && full_bytes <= budget.available() / 2
}

/// The keys that share a word of `present`, and a page of values.
const PAGE: usize = 64;

/// Where a key that is not held belongs.
pub(super) enum Vacancy {
    InArray { word: usize, place: usize },
    InTable(usize),
    Zero,
}

pub(super) struct IntegerMap<V> {
    /// One bit for each key that the array covers. Other keys are hashed, so a wrong bound is harmless.
    present: Vec<u64>,
    /// Where the values of each word's keys are. A page is made when its first key arrives, so a short
    /// search pays little for a large bound.
    page_of: Vec<u32>,
    pages: Vec<[V; PAGE]>,
    key_bound: Option<u64>,
    table: Flat<Entry<V>>,
    zero: Option<V>,
    array_charge: Option<Charge>,
}

impl<V: Copy> IntegerMap<V> {
    const IS_SET: bool = size_of::<V>() == 0;
    /// For each word of `present`.
    const CLEARED_BYTES: usize = if Self::IS_SET { 8 } else { 12 };
    const FULL_BYTES: usize = Self::CLEARED_BYTES + size_of::<[V; PAGE]>();

    #[inline]
    pub(super) fn new(budget: &Budget, key_bound: Option<u64>) -> Self {
        Self {
            present: Vec::new(),
            page_of: Vec::new(),
            pages: Vec::new(),
            key_bound,
            table: Flat::new(budget),
            zero: None,
            array_charge: None,
        }
    }

    #[inline(always)]
    pub(super) fn misses_cache(&self) -> bool {
        CACHED_TABLE.is_passed_by(self.table.bytes()) || self.present.len() > 2 * CACHED_TABLE.size()
    }

    /// The word of `key` in `present` and its place there, if the array covers it.
    #[inline(always)]
    fn place_in_array(&self, key: u64) -> Option<(usize, usize)> {
        let word = key / PAGE as u64;
        (word < self.present.len() as u64).then_some((word as usize, key as usize % PAGE))
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64, hash: u64) {
        match self.place_in_array(key) {
            Some((word, _)) => prefetch(&self.present, word),
            None => self.table.prefetch(hash),
        }
    }

    /// Whether the array has `key`. It is quicker than [`get`](Self::get), and knows no hashed key.
    #[inline(always)]
    pub(super) fn is_in_array(&self, key: u64) -> bool {
        self.place_in_array(key).is_some_and(|(word, place)| self.present[word] >> place & 1 == 1)
    }

    #[inline(always)]
    pub(super) fn get(&self, key: u64, hash: u64) -> Option<V> {
        match self.place_in_array(key) {
            Some(_) if !self.is_in_array(key) => None,
            Some((word, place)) => Some(self.pages[self.page(word)][place]),
            None if key == 0 => self.zero,
            None => self
                .table
                .find(hash, |entry| entry.key == key)
                .ok()
                .map(|index| self.table.slots[index].value),
        }
    }

    /// A set has one page, of no size.
    #[inline(always)]
    fn page(&self, word: usize) -> usize {
        if Self::IS_SET { 0 } else { self.page_of[word] as usize }
    }

    #[inline(always)]
    pub(super) fn offer(
        &mut self,
        key: u64,
        hash: u64,
        value: V,
        replaces: impl FnOnce(V) -> bool,
    ) -> Result<Offer<V>, Exhausted> {
        match self.offer_if_held(key, hash, value, replaces) {
            Ok(offer) => return Ok(offer),
            Err(Vacancy::InArray { word, place }) => self.add_to_array(word, place, value)?,
            Err(Vacancy::Zero) => self.zero = Some(value),
            Err(Vacancy::InTable(_)) if self.table.is_full() && self.try_array(Entry { key, value })? => {}
            Err(Vacancy::InTable(slot)) => self.table.fill(slot, Entry { key, value })?,
        }
        Ok(Offer::New)
    }

    #[inline(always)]
    pub(super) fn offer_if_held(
        &mut self,
        key: u64,
        hash: u64,
        value: V,
        replaces: impl FnOnce(V) -> bool,
    ) -> Result<Offer<V>, Vacancy> {
        if let Some((word, place)) = self.place_in_array(key) {
            if self.present[word] >> place & 1 == 0 {
                return Err(Vacancy::InArray { word, place });
            }
            let (mut nothing, page) = (value, self.page(word));
            let held = if Self::IS_SET { &mut nothing } else { &mut self.pages[page][place] };
            return Ok(Offer::over(held, value, replaces));
        }
        if key == 0 {
            return self.zero.as_mut().map(|held| Offer::over(held, value, replaces)).ok_or(Vacancy::Zero);
        }
        let found = self.table.find(hash, |entry| entry.key == key);
        let entry = &mut self.table.slots[found.map_err(Vacancy::InTable)?];
        let held = entry.value;
        if !replaces(held) {
            return Ok(Offer::Refused(held));
        }
        entry.value = value;
        Ok(Offer::Replaced(held))
    }

    #[inline(always)]
    fn add_to_array(&mut self, word: usize, place: usize, value: V) -> Result<(), Exhausted> {
        match self.present[word] {
            _ if Self::IS_SET => {}
            0 => self.add_page(word, value)?,
            _ => self.pages[self.page_of[word] as usize][place] = value,
        }
        self.present[word] |= 1 << place;
        Ok(())
    }

    #[inline(never)]
    fn add_page(&mut self, word: usize, value: V) -> Result<(), Exhausted> {
        self.page_of[word] = u32::try_from(self.pages.len()).map_err(|_| Exhausted::Indices)?;
        let charge = self.array_charge.get_or_insert_with(|| self.table.budget().charge());
        charge.push(&mut self.pages, [value; PAGE])
    }

    /// The words of an array that covers every hashed key and `newest`, if one pays: under the declared
    /// bound, or else because the keys so far are small numbers, as those of a graph's nodes are.
    fn paying_words(&self, newest: u64) -> Option<usize> {
        let pays = |words: usize, table_bytes: usize| {
            let [cleared, full] =
                [Self::CLEARED_BYTES, Self::FULL_BYTES].map(|each| words.saturating_mul(each));
            array_pays(cleared, full, table_bytes, self.table.budget())
        };
        let words_below = |bound: u64| usize::try_from(bound.div_ceil(PAGE as u64)).unwrap_or(usize::MAX);
        let in_array: usize = self.present.iter().map(|bits| bits.count_ones() as usize).sum();
        let table_bytes = (self.table.bytes() + in_array * 2 * size_of::<Entry<V>>())
            .max(FIRST_HOMES * size_of::<Entry<V>>());
        let declared = self.key_bound.map(words_below).filter(|&words| pays(words, table_bytes));
        let most_inferred = table_bytes * 4 / Self::FULL_BYTES;

        let mut words = 0;
        for key in self.table.slots.iter().map(|entry| entry.key).chain([newest]) {
            words = words.max(words_below(key.saturating_add(1)));
            if words > most_inferred.max(declared.unwrap_or(0)) {
                return None;
            }
        }
        let inferred = (words <= most_inferred && pays(2 * words, table_bytes)).then_some(2 * words);
        declared.filter(|&declared| declared >= words).or(inferred)
    }

    /// Moves every hashed entry and `newest` into the array, if that pays.
    #[cold]
    #[inline(never)]
    fn try_array(&mut self, newest: Entry<V>) -> Result<bool, Exhausted> {
        let Some(words) = self.paying_words(newest.key) else { return Ok(false) };
        let budget = self.table.budget().clone();
        let charge = self.array_charge.get_or_insert_with(|| budget.charge());
        charge.add((words - self.present.len()) * Self::CLEARED_BYTES)?;
        extend_with_zeros(&mut self.present, words)?;
        if Self::IS_SET {
            self.pages.resize(1, [newest.value; PAGE]);
        } else {
            extend_with_zeros(&mut self.page_of, words)?;
        }

        let hashed = std::mem::replace(&mut self.table, Flat::new(&budget));
        let zero = self.zero.take().map(|value| Entry { key: 0, value });
        let entries = hashed.slots.iter().copied().filter(|entry| !entry.is_vacant());
        for Entry { key, value } in entries.chain(zero).chain([newest]) {
            self.add_to_array((key / PAGE as u64) as usize, key as usize % PAGE, value)?;
        }
        Ok(true)
    }
}

/// Fresh memory is zero already, so the system provides only the parts that are touched.
fn extend_with_zeros<T: bytemuck::Pod>(items: &mut Vec<T>, len: usize) -> Result<(), Exhausted> {
    let mut longer = bytemuck::allocation::try_zeroed_vec(len).map_err(|()| Exhausted::Memory)?;
    longer[..items.len()].copy_from_slice(items);
    *items = longer;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn agrees_with_a_hash_map_whatever_the_bound() {
        for key_bound in [None, Some(0), Some(1000), Some(400_000), Some(u64::MAX)] {
            let mut random = fastrand::Rng::with_seed(1);
            let mut map = IntegerMap::new(&Budget::new(None, None, None), key_bound);
            let mut oracle = HashMap::new();
            for round in 0..600_000 {
                // Small keys come first, so that an array is made and extended before others turn up.
                let keys = [0, random.u64(..=round), u64::MAX, random.u64(..400_000) << 44];
                let key = keys[random.usize(..if round < 300_000 { 2 } else { 4 })];
                let value = random.u16(..);
                assert_eq!(map.get(key, hash_integer(key)), oracle.get(&key).copied());
                let expected = match oracle.get(&key) {
                    None => Offer::New,
                    Some(&held) if value < held => Offer::Replaced(held),
                    Some(&held) => Offer::Refused(held),
                };
                assert_eq!(map.offer(key, hash_integer(key), value, |held| value < held), Ok(expected));
                oracle.entry(key).and_modify(|held| *held = value.min(*held)).or_insert(value);
            }
            assert!(map.present.len() > 1000, "{key_bound:?}");
        }
    }
}
