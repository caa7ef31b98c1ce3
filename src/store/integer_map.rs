//! A map from `u64` keys: a flat table at first, and an array once the keys prove dense enough.

use super::flat::{Flat, Slot};
use super::hardware::prefetch;
use super::threshold::CACHED_TABLE;
use super::{Budget, Charge, Exhausted, hash_integer, integer_key};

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

/// Whether an array of `array_bytes` should take over from a full table of `table_bytes`.
///
/// Clearing a small array costs less than hashing a few thousand keys. A large one must also not
/// waste much memory.
pub(super) fn array_pays(array_bytes: usize, table_bytes: usize, budget: &Budget) -> bool {
    let waste = if array_bytes <= 16 << 20 { 256 } else { 4 };
    array_bytes <= table_bytes.max(64).saturating_mul(waste) && array_bytes <= budget.available() / 2
}

/// The array of a map, for hot loops that only read.
#[derive(Clone, Copy)]
pub(crate) struct Array<'a, V> {
    present: &'a [u64],
    values: &'a [V],
}

impl<V: Copy> Array<'_, V> {
    /// Whether the array has a value for `key` that passes `test`.
    #[inline(always)]
    pub(crate) fn holds<K>(&self, key: &K, test: impl FnOnce(V) -> bool) -> bool {
        let Some(index) = integer_key(key).and_then(|key| usize::try_from(key).ok()) else { return false };
        match (self.present.get(index / 64), self.values.get(index)) {
            (Some(word), Some(&value)) => (word >> (index % 64) & 1 == 1) & test(value),
            _ => false,
        }
    }
}

/// The array of a set, for hot loops that insert.
pub(crate) struct Bits<'a>(&'a mut [u64]);

impl Bits<'_> {
    /// Whether `key` is new, or `None` if the array does not cover it.
    #[inline(always)]
    pub(crate) fn insert(&mut self, key: u64) -> Option<bool> {
        let (word, bit) = (self.0.get_mut(usize::try_from(key / 64).ok()?)?, 1 << (key % 64));
        if *word & bit != 0 {
            return Some(false);
        }
        *word |= bit;
        Some(true)
    }
}

pub(super) struct IntegerMap<V> {
    /// One bit for each key that the array covers. Other keys are hashed, so a wrong bound is harmless.
    present: Vec<u64>,
    values: Vec<V>,
    array_charge: Charge,
    /// The bound, until the array is made.
    key_bound: Option<u64>,
    table: Flat<Entry<V>>,
    zero: Option<V>,
}

impl<V: Copy> IntegerMap<V> {
    pub(super) fn new(budget: &Budget, key_bound: Option<u64>) -> Self {
        Self {
            present: Vec::new(),
            values: Vec::new(),
            array_charge: budget.charge(),
            key_bound,
            table: Flat::new(budget),
            zero: None,
        }
    }

    #[inline]
    pub(super) fn misses_cache(&self) -> bool {
        CACHED_TABLE.is_passed_by(self.table.bytes().max(size_of_val(&self.present[..]) / 16))
    }

    #[inline(always)]
    pub(super) fn array(&self) -> Option<Array<'_, V>> {
        (!self.present.is_empty()).then_some(Array { present: &self.present, values: &self.values })
    }

    /// The word and bit of `key` in `present`, if the array covers it.
    #[inline(always)]
    fn place_in_array(&self, key: u64) -> Option<(usize, u64)> {
        (key / 64 < self.present.len() as u64).then(|| ((key / 64) as usize, 1 << (key % 64)))
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64, hash: u64) {
        match self.place_in_array(key) {
            Some((word, _)) if size_of::<V>() == 0 => prefetch(&self.present, word),
            Some(_) => prefetch(&self.values, key as usize),
            None => self.table.prefetch(hash),
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, key: u64, hash: u64) -> Option<V> {
        match self.place_in_array(key) {
            Some((word, bit)) => (self.present[word] & bit != 0).then(|| self.values[key as usize]),
            None if key == 0 => self.zero,
            None => self
                .table
                .find_by_windows(hash, |entry| entry.key == key)
                .ok()
                .map(|index| self.table.slots[index].value),
        }
    }

    #[inline(always)]
    pub(super) fn offer(
        &mut self,
        key: u64,
        value: V,
        replaces: impl FnOnce(V) -> bool,
    ) -> Result<Offer<V>, Exhausted> {
        let Some((word, bit)) = self.place_in_array(key) else {
            return self.offer_hashed(key, value, replaces);
        };
        let is_new = self.present[word] & bit == 0;
        self.present[word] |= bit;
        // A set has no values to index.
        let mut nothing = value;
        let held = if size_of::<V>() == 0 { &mut nothing } else { &mut self.values[key as usize] };
        if is_new {
            *held = value;
            return Ok(Offer::New);
        }
        Ok(Offer::over(held, value, replaces))
    }

    #[inline]
    fn offer_hashed(
        &mut self,
        key: u64,
        value: V,
        replaces: impl FnOnce(V) -> bool,
    ) -> Result<Offer<V>, Exhausted> {
        if key == 0 {
            if let Some(held) = &mut self.zero {
                return Ok(Offer::over(held, value, replaces));
            }
            self.zero = Some(value);
            return Ok(Offer::New);
        }
        match self.table.find_by_windows(hash_integer(key), |entry| entry.key == key) {
            Ok(index) => {
                let mut held = self.table.slots[index].value;
                let offer = Offer::over(&mut held, value, replaces);
                self.table.slots[index].value = held;
                Ok(offer)
            }
            Err(_) if self.table.is_full() && self.try_array(Entry { key, value })? => Ok(Offer::New),
            Err(vacancy) => self.table.fill(vacancy, Entry { key, value }).map(|()| Offer::New),
        }
    }

    /// Moves every entry and `newest` into an array, if that pays.
    #[cold]
    #[inline(never)]
    fn try_array(&mut self, newest: Entry<V>) -> Result<bool, Exhausted> {
        let budget = self.table.budget().clone();
        let Some(words) = self.key_bound.and_then(|bound| usize::try_from(bound.div_ceil(64)).ok()) else {
            return Ok(false);
        };
        let bytes = words.saturating_mul(8 + 64 * size_of::<V>());
        if !array_pays(bytes, self.table.bytes(), &budget) {
            return Ok(false);
        }
        self.key_bound = None;
        self.array_charge.set(bytes)?;
        self.values.try_reserve_exact(words * 64).map_err(|_| Exhausted::Memory)?;
        self.values.resize(words * 64, newest.value);
        self.present = bytemuck::allocation::try_zeroed_vec(words).map_err(|()| Exhausted::Memory)?;

        let hashed = std::mem::replace(&mut self.table, Flat::new(&budget));
        let zero = self.zero.take().map(|value| Entry { key: 0, value });
        for entry in
            hashed.slots.iter().copied().filter(|entry| !entry.is_vacant()).chain(zero).chain([newest])
        {
            self.offer(entry.key, entry.value, never)?;
        }
        Ok(true)
    }
}

impl IntegerMap<()> {
    /// The bitset, if there is one and it is small enough to need no prefetching.
    pub(super) fn bits(&mut self) -> Option<Bits<'_>> {
        (!self.present.is_empty() && !self.misses_cache()).then_some(Bits(&mut self.present))
    }
}

fn never<V>(_: V) -> bool {
    false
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
            for _ in 0..600_000 {
                let key =
                    [0, u64::MAX, random.u64(..400_000), random.u64(..400_000) << 44][random.usize(..4)];
                let value = random.u16(..);
                assert_eq!(map.get(key, hash_integer(key)), oracle.get(&key).copied());
                let expected = match oracle.get(&key) {
                    None => Offer::New,
                    Some(&held) if value < held => Offer::Replaced(held),
                    Some(&held) => Offer::Refused(held),
                };
                assert_eq!(map.offer(key, value, |held| value < held), Ok(expected));
                oracle.entry(key).and_modify(|held| *held = value.min(*held)).or_insert(value);
            }
        }
    }
}
