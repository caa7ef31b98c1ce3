use std::sync::{Mutex, MutexGuard, PoisonError};

use super::notes::Notes;

/// What a source and all its spans share.
pub(super) struct Document {
    pub(super) name: String,
    pub(super) text: String,
    notes: Mutex<Notes>,
}

impl Document {
    pub(super) fn new(name: String, text: String) -> Self {
        Self { name, text, notes: Mutex::default() }
    }

    pub(super) fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
