use std::borrow::Cow;
use std::hash::Hash;

use hashbrown::HashTable;

use crate::store::{Budget, Charge, Exhausted, hash_key};

/// The number given to each key.
pub(super) struct KeyIndex<K> {
    table: HashTable<(K, u32)>,
    charge: Charge,
}

impl<K: Hash + Eq + Clone> KeyIndex<K> {
    pub(super) fn new(budget: &Budget) -> Self {
        Self { table: HashTable::new(), charge: budget.charge() }
    }

    pub(super) fn get(&self, key: &K) -> Option<u32> {
        self.table.find(hash_key(key), |(held, _)| held == key).map(|&(_, number)| number)
    }

    pub(super) fn insert(&mut self, key: Cow<'_, K>, number: u32) -> Result<(), Exhausted> {
        if self.table.len() == self.table.capacity() {
            self.charge.set(3 * self.table.allocation_size())?;
            self.table.reserve(1, |(key, _)| hash_key(key));
            self.charge.set(self.table.allocation_size())?;
        }
        self.table.insert_unique(hash_key(&*key), (key.into_owned(), number), |(key, _)| hash_key(key));
        Ok(())
    }
}
