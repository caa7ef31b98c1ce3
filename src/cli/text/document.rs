use std::sync::{Mutex, MutexGuard, PoisonError};

use super::decode::count;
use super::notes::Notes;

/// What a source and all its spans share.
pub(super) struct Document {
    pub(super) name: String,
    pub(super) text: String,
    notes: Mutex<Notes>,
    /// The place last asked for. Counting on from it keeps a file with many refused instances linear.
    last: Mutex<Position>,
}

/// A byte offset, with its line and its column in characters. All count from 0.
#[derive(Clone, Copy, Default)]
struct Position {
    offset: usize,
    line: usize,
    column: usize,
}

impl Document {
    pub(super) fn new(name: String, text: String) -> Self {
        Self { name, text, notes: Mutex::default(), last: Mutex::default() }
    }

    /// The line and the column of byte `offset`, both from 1.
    pub(super) fn position(&self, offset: usize) -> (usize, usize) {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let between = &self.text[offset.min(last.offset)..offset.max(last.offset)];
        let line_ends = count(between.as_bytes(), b'\n');
        let moved = |from: usize, by: usize| if offset < last.offset { from - by } else { from + by };
        let column = match line_ends {
            0 => moved(last.column, between.chars().count()),
            _ => self.text[..offset].rsplit('\n').next().map_or(0, |head| head.chars().count()),
        };
        *last = Position { offset, line: moved(last.line, line_ends), column };
        (last.line + 1, last.column + 1)
    }

    pub(super) fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
