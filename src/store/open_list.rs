//! The priority queue of the best-first engines.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::metered_vec::grow;
use super::{Budget, Charge, Exhausted};
use crate::problem::Cost;

const MAX_BUCKETS: usize = 1 << 16;

/// Gives out the lowest priority first, and among equals mostly the newest, which is the deepest.
///
/// Small whole priorities go to buckets and all others to a heap, so one huge cost wastes nothing.
pub(crate) struct OpenList<C, T> {
    buckets: Vec<Bucket<C, T>>,
    /// One bit for each bucket that holds something.
    occupied: Vec<u64>,
    /// The first occupied bucket, or `usize::MAX`.
    lowest: usize,
    heap: BinaryHeap<Ranked<C, T>>,
    pushes: usize,
    charge: Charge,
}

struct Bucket<C, T> {
    priority: C,
    items: Vec<T>,
}

struct Ranked<C, T> {
    priority: C,
    arrival: usize,
    item: T,
}

impl<C: Cost, T> OpenList<C, T> {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self {
            buckets: Vec::new(),
            occupied: Vec::new(),
            lowest: usize::MAX,
            heap: BinaryHeap::new(),
            pushes: 0,
            charge: budget.charge(),
        }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, priority: C, item: T) -> Result<(), Exhausted> {
        self.pushes += 1;
        // Buckets are added no faster than items, so a tiny search with large costs stays tiny.
        let Some(index) = priority.to_index().filter(|&index| index < MAX_BUCKETS.min(128 + self.pushes))
        else {
            return self.push_to_heap(Ranked { priority, arrival: self.pushes, item });
        };
        if index >= self.buckets.len() {
            self.add_buckets(index + 1)?;
        }
        let bucket = &mut self.buckets[index];
        if bucket.items.len() == bucket.items.capacity() {
            grow(&mut bucket.items, 1, &mut self.charge)?;
        }
        bucket.items.push(item);
        bucket.priority = priority;
        self.occupied[index / 64] |= 1 << (index % 64);
        self.lowest = self.lowest.min(index);
        Ok(())
    }

    #[cold]
    fn add_buckets(&mut self, count: usize) -> Result<(), Exhausted> {
        let count = count.next_power_of_two().max(16);
        self.charge.add((count - self.buckets.len()) * size_of::<Bucket<C, T>>())?;
        self.buckets.resize_with(count, || Bucket { priority: C::ZERO, items: Vec::new() });
        self.occupied.resize(count.div_ceil(64), 0);
        Ok(())
    }

    #[inline]
    fn push_to_heap(&mut self, ranked: Ranked<C, T>) -> Result<(), Exhausted> {
        if self.heap.len() == self.heap.capacity() {
            let additional = (self.heap.len() / 2).max(16);
            self.charge.add(additional * size_of::<Ranked<C, T>>())?;
            self.heap.try_reserve_exact(additional).map_err(|_| Exhausted::Memory)?;
        }
        self.heap.push(ranked);
        Ok(())
    }

    /// The lowest bucket, unless the heap holds something lower.
    #[inline(always)]
    fn next_bucket(&self) -> Option<&Bucket<C, T>> {
        let bucket = self.buckets.get(self.lowest)?;
        self.heap.peek().is_none_or(|top| bucket.priority <= top.priority).then_some(bucket)
    }

    #[inline]
    pub(crate) fn lowest_priority(&self) -> Option<C> {
        self.next_bucket().map(|bucket| bucket.priority).or_else(|| Some(self.heap.peek()?.priority))
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<(C, T)> {
        if self.next_bucket().is_none() {
            return self.heap.pop().map(|top| (top.priority, top.item));
        }
        let bucket = &mut self.buckets[self.lowest];
        let popped = (bucket.priority, bucket.items.pop()?);
        if bucket.items.is_empty() {
            self.leave_lowest_bucket();
        }
        Some(popped)
    }

    fn leave_lowest_bucket(&mut self) {
        let (left, word) = (self.lowest, self.lowest / 64);
        self.occupied[word] &= !(1 << (left % 64));
        let next = (word..).zip(&self.occupied[word..]).find(|&(_, &bits)| bits != 0);
        self.lowest = next.map_or(usize::MAX, |(word, bits)| word * 64 + bits.trailing_zeros() as usize);

        // Its buffer serves the next unused bucket, or goes back to the system.
        let spare = std::mem::take(&mut self.buckets[left].items);
        let is_small = spare.capacity() * size_of::<T>() <= 64 << 10;
        match self.buckets[left + 1..]
            .iter_mut()
            .take(4)
            .find(|bucket| is_small && bucket.items.capacity() == 0)
        {
            Some(unused) => unused.items = spare,
            None => self.charge.release(spare.capacity() * size_of::<T>()),
        }
    }

    /// Every item, in no order.
    pub(crate) fn items(&self) -> impl Iterator<Item = &T> {
        self.buckets
            .iter()
            .flat_map(|bucket| &bucket.items)
            .chain(self.heap.iter().map(|ranked| &ranked.item))
    }
}

impl<C: Cost, T> Ord for Ranked<C, T> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let by_priority = other.priority.partial_cmp(&self.priority).unwrap_or(Ordering::Equal);
        by_priority.then(self.arrival.cmp(&other.arrival))
    }
}

impl<C: Cost, T> PartialOrd for Ranked<C, T> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<C: Cost, T> PartialEq for Ranked<C, T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<C: Cost, T> Eq for Ranked<C, T> {}
