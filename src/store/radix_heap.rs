//! A priority queue for any costs that is quick when, as in most searches, priorities only rise.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::metered_vec::grow;
use super::threshold::SMALL_HEAP;
use super::{Budget, Charge, Exhausted};
use crate::problem::Cost;

const DIGIT_BITS: u32 = 6;
const DIGITS: usize = 1 << DIGIT_BITS;
const LEVELS: usize = u64::BITS.div_ceil(DIGIT_BITS) as usize;

/// An item waits on the level of the highest digit in which its key differs from the lowest key, and
/// moves down as that comes nearer. What does not fit the scheme goes to a binary heap: costs that
/// are no numbers, and priorities below the last one given out.
pub(super) struct RadixHeap<C, T> {
    /// [`DIGITS`] slots for each level. On level 0 a slot holds one key, with the lowest priority last.
    slots: Vec<Vec<(C, T)>>,
    occupied: [u64; LEVELS],
    lowest_key: u64,
    others: BinaryHeap<Ranked<C, T>>,
    arrivals: u64,
    len: usize,
    charge: Charge,
}

#[inline(always)]
fn key_of<C: Cost>(priority: C) -> Option<u64> {
    // The bits of floats from zero up are in the same order as the floats.
    priority.to_f64().filter(|number| number.is_sign_positive()).map(f64::to_bits)
}

impl<C: Cost, T> RadixHeap<C, T> {
    pub(super) fn new(budget: &Budget) -> Self {
        Self {
            slots: Vec::new(),
            occupied: [0; LEVELS],
            lowest_key: 0,
            others: BinaryHeap::new(),
            arrivals: 0,
            len: 0,
            charge: budget.charge(),
        }
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub(super) fn push(&mut self, priority: C, item: T) -> Result<(), Exhausted> {
        self.len += 1;
        self.place(priority, item)
    }

    #[inline(always)]
    fn place(&mut self, priority: C, item: T) -> Result<(), Exhausted> {
        let Some(key) = key_of(priority).filter(|&key| key >= self.lowest_key) else {
            return self.place_aside(priority, item);
        };
        let level = ((key ^ self.lowest_key) | 1).ilog2() / DIGIT_BITS;
        let digit = (key >> (level * DIGIT_BITS)) as usize % DIGITS;
        let Some(slot) = self.slots.get_mut(level as usize * DIGITS + digit) else {
            return self.place_aside(priority, item);
        };
        // Different costs can share a key, as large integers do.
        if level == 0 && slot.last().is_some_and(|(last, _)| *last < priority) {
            return self.place_aside(priority, item);
        }
        if slot.len() == slot.capacity() {
            grow(slot, 1, &mut self.charge)?;
        }
        slot.push((priority, item));
        self.occupied[level as usize] |= 1 << digit;
        Ok(())
    }

    #[inline(never)]
    fn place_aside(&mut self, priority: C, item: T) -> Result<(), Exhausted> {
        if self.others.len() == self.others.capacity() {
            if SMALL_HEAP.is_passed_by(self.others.len())
                && self.slots.is_empty()
                && key_of(priority).is_some()
            {
                self.charge.add(LEVELS * DIGITS * size_of::<Vec<T>>())?;
                self.slots.resize_with(LEVELS * DIGITS, Vec::new);
            }
            let additional = (self.others.len() / 2).max(SMALL_HEAP.size() + 1);
            self.charge.add(additional * size_of::<Ranked<C, T>>())?;
            self.others.try_reserve_exact(additional).map_err(|_| Exhausted::Memory)?;
        }
        self.arrivals += 1;
        self.others.push(Ranked { priority, arrival: self.arrivals, item });
        Ok(())
    }

    /// The slot on level 0 that holds the next item, or `None` if that is in the binary heap.
    #[inline(always)]
    fn next_slot(&mut self) -> Result<Option<usize>, Exhausted> {
        while self.occupied[0] == 0 && self.len > self.others.len() {
            self.spread_lowest_slot()?;
        }
        let slot = self.occupied[0].trailing_zeros() as usize;
        let Some(&(priority, _)) =
            self.slots.get(slot).filter(|_| slot < DIGITS).and_then(|slot| slot.last())
        else {
            return Ok(None);
        };
        Ok(self.others.peek().is_none_or(|top| priority <= top.priority).then_some(slot))
    }

    #[inline(never)]
    fn spread_lowest_slot(&mut self) -> Result<(), Exhausted> {
        let level = self.occupied.iter().position(|&digits| digits != 0).unwrap_or(0);
        let slot = level * DIGITS + self.occupied[level].trailing_zeros() as usize;
        self.occupied[level] &= self.occupied[level] - 1;
        let mut items = std::mem::take(&mut self.slots[slot]);
        self.lowest_key =
            items.iter().filter_map(|&(priority, _)| key_of(priority)).min().unwrap_or(self.lowest_key);
        for (priority, item) in items.drain(..) {
            self.place(priority, item)?;
        }
        self.keep_if_small(slot, items);
        Ok(())
    }

    fn keep_if_small(&mut self, slot: usize, emptied: Vec<(C, T)>) {
        match emptied.capacity() * size_of::<(C, T)>() {
            ..16_384 => self.slots[slot] = emptied,
            bytes => self.charge.release(bytes),
        }
    }

    #[inline]
    pub(super) fn lowest_priority(&mut self) -> Result<Option<C>, Exhausted> {
        Ok(match self.next_slot()? {
            Some(slot) => self.slots[slot].last().map(|&(priority, _)| priority),
            None => self.others.peek().map(|top| top.priority),
        })
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Result<Option<(C, T)>, Exhausted> {
        let slot = self.next_slot()?;
        self.len = self.len.saturating_sub(1);
        let Some(slot) = slot else {
            return Ok(self.others.pop().map(|top| (top.priority, top.item)));
        };
        let popped = self.slots[slot].pop();
        if self.slots[slot].is_empty() {
            self.occupied[0] &= !(1 << slot);
            let emptied = std::mem::take(&mut self.slots[slot]);
            self.keep_if_small(slot, emptied);
        }
        Ok(popped)
    }

    pub(super) fn items(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().flatten().map(|(_, item)| item).chain(self.others.iter().map(|ranked| &ranked.item))
    }
}

struct Ranked<C, T> {
    priority: C,
    arrival: u64,
    item: T,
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
