//! Panics of the problem and values out of range, and which of them are faults.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

use super::report::Kind;
use super::space::{OFF_PATH, Space};
use crate::problem::{OutOfRange, SearchProblem, catch_out_of_range};

/// Why a call into the problem did not return.
pub(super) struct Panic {
    pub(super) kind: Kind,
    text: String,
}

/// What `call` gives, unless it panics or packs a value that is out of range.
pub(super) fn catching<T>(call: impl FnOnce() -> T) -> Result<T, Panic> {
    panic::catch_unwind(AssertUnwindSafe(|| catch_out_of_range(|| Ok(call()))))
        .unwrap_or_else(|payload| Err(Panic::of(payload)))
}

impl Panic {
    fn of(payload: Box<dyn Any + Send>) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Self { kind: Kind::Panic, text: text.into() }
    }

    /// Says who did it, and where.
    pub(super) fn message(&self, culprit: &str, place: &str) -> String {
        let deed = if self.kind == Kind::Panic { "panicked" } else { "left a range" };
        format!("{culprit} {deed} {place}: {}", self.text)
    }

    fn is_overflow(&self) -> bool {
        self.kind == Kind::Panic && self.text.contains("overflow")
    }
}

impl From<OutOfRange> for Panic {
    fn from(error: OutOfRange) -> Self {
        Self { kind: Kind::OutOfRange, text: error.to_string() }
    }
}

impl<P: SearchProblem> Space<'_, P> {
    /// Records a panic at a state that a solver may expand.
    pub(super) fn report_panic(&mut self, node: usize, panic: &Panic, message: &str) {
        if panic.is_overflow() {
            // In an endless space a check goes further than any search needs to.
            self.remark(panic.kind, node, &|_| format!("{message}; the exploration ended there"));
        } else {
            self.accuse_state(panic.kind, node, &|_| message.into());
        }
    }

    /// Whether a start or a goal has a key. If not, that is recorded as a fault.
    pub(super) fn can_pack(&mut self, role: &'static str, state: &P::State) -> bool {
        let Err(error) = catch_out_of_range::<_, OutOfRange>(|| Ok(self.class_of(state))) else {
            return true;
        };
        let evidence = (error.to_string(), vec![self.lone_witness(role, state)]);
        self.faults.add(Kind::OutOfRange, 0, 0, Some(evidence));
        false
    }

    /// Records a panic near a state that `Backward` gave, where a solver may never ask the same.
    pub(super) fn remark_off_path(&mut self, state: &P::State, panic: &Panic) {
        if self.notes.wants(panic.kind, OFF_PATH) {
            let message = format!(
                "{}; the check came there through `Backward`, so a solver may never make that call",
                panic.message("the problem", "at this state or next to it")
            );
            self.notes.add(panic.kind, 0, OFF_PATH, Some((message, vec![self.lone_witness("state", state)])));
        }
    }
}
