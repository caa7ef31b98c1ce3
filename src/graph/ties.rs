//! When costs count as equal. Float sums of the same moves differ with their order.

use crate::problem::Cost;

#[inline]
fn is_tie<C: Cost>(a: C, b: C) -> bool {
    // Sums of whole numbers have no rounding to allow for: 10,000 and 10,001 differ, even as `f32`.
    let is_whole = |cost: C| cost.to_f64().is_some_and(|number| number.fract() == 0.0);
    a.is_close(b) && !((a.is_below(b) || b.is_below(a)) && is_whole(a) && is_whole(b))
}

/// Whether `cost` is greater than `other` by more than rounding.
#[inline]
pub(super) fn is_dearer<C: Cost>(cost: C, other: C) -> bool {
    cost > other && !is_tie(cost, other)
}

/// Whether a move costing `step` lies on a cheapest path, given the cheapest costs of its two ends.
#[inline]
pub(super) fn is_tight<C: Cost>(from: C, step: C, to: C) -> bool {
    // A move that costs anything must make progress, or a cheap cycle far out would pass for free.
    from.checked_add(step).is_some_and(|sum| is_tie(sum, to) && (to > from || sum == from))
}
