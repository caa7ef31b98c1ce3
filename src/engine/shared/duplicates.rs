//! How iterative deepening copes with reaching one state by many routes.

use std::borrow::Cow;
use std::collections::HashSet;
use std::hash::Hash;

use crate::problem::Cost;
use crate::store::{Budget, Charge, Exhausted, KeyHasher, KeyMap, Offer};

/// The most memory that the table aims to take.
const TABLE_BYTES: usize = 128 << 20;

#[derive(Clone, Copy)]
struct Visit<C> {
    cost: C,
    iteration: u32,
}

/// A bounded transposition table. Once it is full, other states are checked against the current
/// path alone, which still cuts every cycle.
pub(crate) struct Transpositions<K, C> {
    table: KeyMap<K, Visit<C>>,
    len: usize,
    capacity: usize,
    iteration: u32,
    on_path: HashSet<K, KeyHasher>,
    on_path_charge: Charge,
}

impl<K: Hash + Eq + Clone, C: Cost> Transpositions<K, C> {
    pub(crate) fn new(budget: &Budget) -> Self {
        // A table holds up to twice as many slots as entries, and general keys need an index too.
        let entry_bytes = 2 * (size_of::<(K, Visit<C>)>() + 8);
        Self {
            table: KeyMap::new(budget, None),
            len: 0,
            capacity: TABLE_BYTES.min(budget.available() / 2) / entry_bytes,
            iteration: 0,
            on_path: HashSet::default(),
            on_path_charge: budget.charge(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn next_iteration(&mut self) {
        self.iteration = self.iteration.wrapping_add(1);
        self.on_path.clear();
    }

    /// Whether reaching `key` at `cost` can lead to nothing new. A cheaper way from an earlier
    /// iteration counts, as this iteration will take it too.
    pub(crate) fn is_redundant(&self, key: &K, cost: C) -> bool {
        match self.table.get(key) {
            Some(visit) if visit.iteration == self.iteration => !cost.is_below(visit.cost),
            Some(visit) => visit.cost.is_below(cost),
            None => self.on_path.contains(key),
        }
    }

    /// Records that `key` joins the current path at `cost`.
    pub(crate) fn enter(&mut self, key: &K, cost: C) -> Result<(), Exhausted> {
        if self.len < self.capacity || self.table.get(key).is_some() {
            let visit = Visit { cost, iteration: self.iteration };
            self.len +=
                usize::from(matches!(self.table.offer(Cow::Borrowed(key), visit, |_| true)?, Offer::New));
        } else {
            self.on_path_charge.raise_to((self.on_path.len() + 1) * 3 * (size_of::<K>() + 1))?;
            self.on_path.insert(key.clone());
        }
        Ok(())
    }

    pub(crate) fn leave(&mut self, key: &K) {
        if !self.on_path.is_empty() {
            self.on_path.remove(key);
        }
    }
}

/// Expansions between two samples. Prime, so that it does not fall in step with short cycles.
pub(crate) const SAMPLE_PERIOD: u64 = 127;
const SAMPLE_SLOTS: usize = 1 << 16;
const WINDOW: u32 = 128;
/// A sample repeats an earlier one this often when states are expanded dozens of times each.
const REPEATS_THAT_PAY: u32 = WINDOW / 6;

/// Watches a search that has no table, for the sign that one would pay.
#[derive(Default)]
pub(crate) struct Sampler {
    fingerprints: Vec<u32>,
    samples: u32,
    repeats: u32,
    salt: u32,
}

impl Sampler {
    /// Expanding a state again in another iteration is no repeat.
    pub(crate) fn next_iteration(&mut self) {
        self.salt = self.salt.wrapping_add(1);
    }

    /// Takes the hash of an expanded key, and says whether a table would pay.
    pub(crate) fn sample(&mut self, hash: u64) -> bool {
        self.fingerprints.resize(SAMPLE_SLOTS, 0);
        let fingerprint = ((hash >> 32) as u32).wrapping_add(self.salt);
        let earlier = std::mem::replace(&mut self.fingerprints[hash as usize % SAMPLE_SLOTS], fingerprint);
        self.repeats += u32::from(earlier == fingerprint);
        self.samples += 1;
        let pays = self.repeats >= REPEATS_THAT_PAY;
        if self.samples == WINDOW {
            (self.samples, self.repeats) = (0, 0);
        }
        pays
    }
}
