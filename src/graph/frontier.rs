use std::cmp::Ordering;
use std::collections::{BinaryHeap, VecDeque};

use crate::problem::Cost;
use crate::store::{Budget, Charge, Exhausted};

/// A queue that gives the cheapest item first.
///
/// Items that arrive in order wait in a plain line, so unit costs take linear time.
pub(super) struct Frontier<C, T> {
    line: VecDeque<Waiting<C, T>>,
    heap: BinaryHeap<Waiting<C, T>>,
    charge: Charge,
}

struct Waiting<C, T>(C, T);

impl<C: Cost, T> Frontier<C, T> {
    pub(super) fn new(budget: &Budget) -> Self {
        Self { line: VecDeque::new(), heap: BinaryHeap::new(), charge: budget.charge() }
    }

    pub(super) fn push(&mut self, cost: C, item: T) -> Result<(), Exhausted> {
        let is_first = self.line.front().is_none_or(|first| cost <= first.0);
        if is_first || self.line.back().is_none_or(|last| cost >= last.0) {
            if self.line.len() == self.line.capacity() {
                let more = self.charge_growth(self.line.len())?;
                self.line.reserve_exact(more);
            }
            if is_first {
                self.line.push_front(Waiting(cost, item));
            } else {
                self.line.push_back(Waiting(cost, item));
            }
        } else {
            if self.heap.len() == self.heap.capacity() {
                let more = self.charge_growth(self.heap.len())?;
                self.heap.reserve_exact(more);
            }
            self.heap.push(Waiting(cost, item));
        }
        Ok(())
    }

    pub(super) fn pop(&mut self) -> Option<(C, T)> {
        // The cheaper is the greater, and any item is greater than none.
        let next =
            if self.line.front() >= self.heap.peek() { self.line.pop_front() } else { self.heap.pop() };
        next.map(|Waiting(cost, item)| (cost, item))
    }

    fn charge_growth(&mut self, len: usize) -> Result<usize, Exhausted> {
        let more = len / 4 + 16;
        self.charge.add(more * size_of::<Waiting<C, T>>())?;
        Ok(more)
    }
}

impl<C: Cost, T> Ord for Waiting<C, T> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.partial_cmp(&self.0).unwrap_or(Ordering::Equal)
    }
}

impl<C: Cost, T> PartialOrd for Waiting<C, T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<C: Cost, T> PartialEq for Waiting<C, T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<C: Cost, T> Eq for Waiting<C, T> {}
