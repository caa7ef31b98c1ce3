use std::cell::Cell;

use crate::store::{Budget, Exhausted};

/// Looks at the time limit and the cancel token now and then, in work that expands no states.
///
/// petgraph's algorithms cannot be stopped. They are given a graph whose nodes all vanish once a
/// tick has failed, and their result is then thrown away.
pub(super) struct Clock<'b> {
    budget: &'b Budget,
    ticks: Cell<u32>,
    verdict: Cell<Result<(), Exhausted>>,
}

impl<'b> Clock<'b> {
    pub(super) fn new(budget: &'b Budget) -> Self {
        Self { budget, ticks: Cell::new(0), verdict: Cell::new(Ok(())) }
    }

    /// Once this has failed, it always does.
    #[inline]
    pub(super) fn tick(&self) -> Result<(), Exhausted> {
        if self.ticks.replace(self.ticks.get().wrapping_add(1)).is_multiple_of(1024) {
            self.verdict.set(self.verdict.get().and_then(|()| self.budget.check_time()));
        }
        self.verdict.get()
    }
}
