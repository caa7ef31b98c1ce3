//! Panics of the problem, and which of them are faults.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

use super::report::Kind;
use super::space::{OFF_PATH, Space};
use crate::problem::SearchProblem;

/// What `call` gives, or the text of its panic.
pub(super) fn catching<T>(call: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(call)).map_err(text_of)
}

fn text_of(payload: Box<dyn Any + Send>) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message").into()
}

fn is_overflow(panic: &str) -> bool {
    panic.contains("overflow")
}

impl<P: SearchProblem> Space<'_, P> {
    /// Records a panic at a state that a solver may expand.
    pub(super) fn report_panic(&mut self, node: usize, panic: &str, message: &str) {
        if is_overflow(panic) {
            // In an endless space a check goes further than any search needs to.
            self.remark(Kind::Panic, node, &|_| format!("{message}; the exploration ended there"));
        } else {
            self.accuse_state(Kind::Panic, node, &|_| message.into());
        }
    }

    /// Records a panic near a state that `Backward` gave, where a solver may never ask the same.
    pub(super) fn remark_off_path(&mut self, state: &P::State, panic: &str) {
        if self.notes.wants(Kind::Panic, OFF_PATH) {
            let message = format!(
                "the problem panicked at this state or next to it: {panic}; the check came there through \
                 `Backward`, so a solver may never make that call"
            );
            self.notes.add(
                Kind::Panic,
                0,
                OFF_PATH,
                Some((message, vec![self.lone_witness("state", state)])),
            );
        }
    }
}
