//! When costs count as equal. Float sums of the same moves differ with their order.

use crate::problem::Cost;

/// Whether `cost` is greater than `other` by more than rounding.
#[inline]
pub(super) fn is_dearer<C: Cost>(cost: C, other: C) -> bool {
    cost > other && !cost.is_close(other)
}

/// Whether a move costing `step` lies on a cheapest path, given the cheapest costs of its two ends.
#[inline]
pub(super) fn is_tight<C: Cost>(from: C, step: C, to: C) -> bool {
    // A move that costs anything must make progress, or a cheap cycle far out would pass for free.
    from.checked_add(step).is_some_and(|sum| sum.is_close(to) && (to > from || sum == from))
}
