//! The priority queue of the best-first engines.

use std::cmp::Ordering;

use super::hardware::discard;
use super::metered_vec::grow;
use super::radix_heap::RadixHeap;
use super::{Budget, Charge, Exhausted};
use crate::problem::Cost;

const MAX_BUCKETS: usize = 1024;
/// Sorting more items than this at once would keep a run from stopping on time.
const MOST_SORTED: usize = 1 << 23;

/// Gives out the lowest priority first, and among equals mostly the newest.
///
/// Small whole priorities go to buckets and all others to a heap, so one huge cost wastes nothing.
pub(crate) struct OpenList<C, T> {
    buckets: Vec<Bucket<C, T>>,
    /// One bit for each bucket that holds something.
    occupied: [u64; MAX_BUCKETS / 64],
    /// The first occupied bucket, or `usize::MAX`.
    lowest: usize,
    heap: RadixHeap<C, T>,
    charge: Charge,
}

struct Bucket<C, T> {
    priority: C,
    items: Vec<T>,
}

impl<C: Cost, T> OpenList<C, T> {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self {
            buckets: Vec::new(),
            occupied: [0; _],
            lowest: usize::MAX,
            heap: RadixHeap::new(budget),
            charge: budget.charge(),
        }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, priority: C, item: T) -> Result<(), Exhausted> {
        let Some(index) = priority.to_index().filter(|&index| index < MAX_BUCKETS) else {
            return self.heap.push(priority, item);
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
        Ok(())
    }

    /// Whether the next item is in the lowest bucket, and not in the heap.
    #[inline(always)]
    fn bucket_is_next(&mut self) -> Result<bool, Exhausted> {
        let Some(bucket) = self.buckets.get(self.lowest) else { return Ok(false) };
        Ok(self.heap.is_empty()
            || self.heap.lowest_priority()?.is_none_or(|lowest| bucket.priority <= lowest))
    }

    #[inline]
    pub(crate) fn lowest_priority(&mut self) -> Result<Option<C>, Exhausted> {
        if self.bucket_is_next()? {
            Ok(Some(self.buckets[self.lowest].priority))
        } else {
            self.heap.lowest_priority()
        }
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Result<Option<(C, T)>, Exhausted> {
        if !self.bucket_is_next()? {
            return self.heap.pop();
        }
        let bucket = &mut self.buckets[self.lowest];
        let popped = bucket.items.pop().map(|item| (bucket.priority, item));
        if bucket.items.is_empty() {
            self.leave_lowest_bucket();
        } else if (bucket.items.capacity() - bucket.items.len()) * size_of::<T>() > 4 << 20
            && bucket.items.len() < bucket.items.capacity() / 4 * 3
        {
            // A large bucket empties as the next ones fill, and they can use its memory.
            let capacity = bucket.items.capacity();
            bucket.items.shrink_to(bucket.items.len() + bucket.items.len() / 8);
            self.charge.release((capacity - bucket.items.capacity()) * size_of::<T>());
        }
        Ok(popped)
    }

    fn leave_lowest_bucket(&mut self) {
        let (left, word) = (self.lowest, self.lowest / 64);
        self.occupied[word] &= !(1 << (left % 64));
        let next = (word..).zip(&self.occupied[word..]).find(|&(_, &bits)| bits != 0);
        self.lowest = next.map_or(usize::MAX, |(word, bits)| word * 64 + bits.trailing_zeros() as usize);
        let bytes = self.buckets[left].items.capacity() * size_of::<T>();
        if bytes > 4096 {
            discard(std::mem::take(&mut self.buckets[left].items));
            self.charge.release(bytes);
        }
    }

    /// The items of the lowest bucket, if there is one. The last comes out first.
    #[inline]
    pub(crate) fn upcoming(&self) -> &[T] {
        self.buckets.get(self.lowest).map_or(&[], |bucket| &bucket.items)
    }

    /// Has the greatest of the [`upcoming`](Self::upcoming) items come out first.
    pub(crate) fn sort_upcoming(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if let Some(Bucket { items, .. }) = self.buckets.get_mut(self.lowest) {
            let first = items.len().saturating_sub(MOST_SORTED);
            items[first..].sort_unstable_by(compare);
        }
    }

    /// Every item, in no order.
    pub(crate) fn items(&self) -> impl Iterator<Item = &T> {
        self.buckets.iter().flat_map(|bucket| &bucket.items).chain(self.heap.items())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_in_order<C: Cost>(priority: impl Fn(u64) -> C) {
        let mut random = fastrand::Rng::with_seed(3);
        let (mut list, mut plain) = (OpenList::new(&Budget::new(None, None, None)), Vec::new());
        for round in 0..12_000_u64 {
            if round < 6000 && random.u8(..3) > 0 {
                // Mostly rising, as in a search, but not always.
                let number =
                    if random.u8(..20) == 0 { random.u64(..8000) } else { round + random.u64(..300) };
                list.push(priority(number), number).unwrap();
                plain.push(number);
                continue;
            }
            let lowest = plain.iter().enumerate().min_by_key(|&(_, number)| number).map(|(index, _)| index);
            let expected = lowest.map(|index| plain.swap_remove(index));
            assert_eq!(list.lowest_priority(), Ok(expected.map(&priority)));
            assert_eq!(list.pop(), Ok(expected.map(|number| (priority(number), number))));
        }
        assert!(plain.is_empty() && list.items().next().is_none());
    }

    #[test]
    fn every_kind_of_priority_comes_out_in_order() {
        assert_in_order(|number| number);
        assert_in_order(|number| u64::MAX - 10_000 + number);
        assert_in_order(|number| (1 << 50) + number);
        assert_in_order(|number| number as f64 / 7.0);
        assert_in_order(|number| (number / 10, number % 10));
    }
}
