//! A cost without its type.

use crate::problem::{Cost, cost_text};

/// All that output needs of a cost, so that what writes it is compiled once for all problems.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Figure {
    pub(crate) text: String,
    pub(crate) number: Option<f64>,
    pub(crate) is_positive: bool,
}

impl Figure {
    #[inline(never)]
    pub(crate) fn of<C: Cost>(cost: C) -> Self {
        Self { text: cost_text(cost), number: cost.to_f64(), is_positive: cost > C::ZERO }
    }
}
