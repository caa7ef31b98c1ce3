use std::borrow::Cow;
use std::hash::Hash;

use super::arena::Arena;
use super::integer_map::IntegerMap;
use super::{Array, Bits, Budget, Exhausted, Offer, hash_key, integer_key};

/// A map from any key to a small value; with `()`, a set. Bare integer keys get the fast tables.
///
/// The methods that take a `hash` expect that of [`hash_key`], for callers who need it anyway.
pub(crate) struct KeyMap<K, V> {
    integers: IntegerMap<V>,
    others: Arena<(K, V)>,
}

impl<K: Hash + Eq + Clone, V: Copy> KeyMap<K, V> {
    pub(crate) fn new(budget: &Budget, key_bound: Option<u64>) -> Self {
        Self { integers: IntegerMap::new(budget, key_bound), others: Arena::new(budget) }
    }

    /// The array, once dense integer keys have moved to one.
    #[inline(always)]
    pub(crate) fn array(&self) -> Option<Array<'_, V>> {
        self.integers.array()
    }

    /// Whether the map is so large that it pays to [`prefetch`](Self::prefetch) in batches.
    #[inline]
    pub(crate) fn misses_cache(&self) -> bool {
        self.integers.misses_cache() || self.others.misses_cache()
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: &K, hash: u64) {
        match integer_key(key) {
            Some(integer) => self.integers.prefetch(integer, hash),
            None => self.others.prefetch(hash),
        }
    }

    #[inline]
    pub(crate) fn get(&self, key: &K) -> Option<V> {
        let hash = hash_key(key);
        match integer_key(key) {
            Some(integer) => self.integers.get(integer, hash),
            None => {
                self.others.find(hash, |(held, _)| held == key).ok().map(|index| self.others.items[index].1)
            }
        }
    }

    /// Stores `value` if the key is new, or if it `replaces` the value that is there.
    #[inline(always)]
    pub(crate) fn offer(
        &mut self,
        key: Cow<'_, K>,
        value: V,
        replaces: impl FnOnce(V) -> bool,
    ) -> Result<Offer<V>, Exhausted> {
        let hash = hash_key(&*key);
        self.offer_hashed(key, hash, value, replaces)
    }

    #[inline(always)]
    pub(crate) fn offer_hashed(
        &mut self,
        key: Cow<'_, K>,
        hash: u64,
        value: V,
        replaces: impl FnOnce(V) -> bool,
    ) -> Result<Offer<V>, Exhausted> {
        if let Some(integer) = integer_key(&*key) {
            return self.integers.offer(integer, value, replaces);
        }
        match self.others.find(hash, |(held, _)| *held == *key) {
            Ok(index) => Ok(Offer::over(&mut self.others.items[index].1, value, replaces)),
            Err(vacancy) => self.others.push(vacancy, (key.into_owned(), value)).map(|_| Offer::New),
        }
    }

    /// Stores `value`, and says whether the key is new.
    #[inline(always)]
    pub(crate) fn insert(&mut self, key: Cow<'_, K>, value: V) -> Result<bool, Exhausted> {
        Ok(matches!(self.offer(key, value, |_| true)?, Offer::New))
    }
}

impl<K> KeyMap<K, ()> {
    /// The bitset, once dense integer keys have moved to one that fits in the cache.
    pub(crate) fn bits(&mut self) -> Option<Bits<'_>> {
        self.integers.bits()
    }
}
