//! The size that a declaration such as `int grid[2][3]` gives to a literal in braces.

use super::{InputError, Span};

/// A side is `None` if it is left out, or is a name.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Declared {
    pub(super) rows: Option<usize>,
    pub(super) columns: Option<usize>,
}

impl Declared {
    /// From the last `[2][3]` or `[2,3]` in `head`, the text before the literal.
    pub(super) fn new(head: &str) -> Self {
        let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
        sides(head)
            .map_or_else(Self::default, |(rows, columns)| Self { rows: side(rows), columns: side(columns) })
    }

    pub(super) fn check_row(self, row: Span<'_>, cells: impl Iterator) -> Result<(), InputError> {
        let Some(columns) = self.columns else { return Ok(()) };
        check(row.trim(), "cells in a row", columns, cells.count())
    }

    pub(super) fn check_rows(self, end: Span<'_>, found: usize) -> Result<(), InputError> {
        check(end, "rows", self.rows.unwrap_or(found), found)
    }
}

fn sides(head: &str) -> Option<(&str, &str)> {
    let statement = head.rsplit(';').next()?;
    let (before, last) = statement.rsplit_once(']')?.0.rsplit_once('[')?;
    last.split_once(',').or_else(|| {
        let (name, rows) = before.trim_end().strip_suffix(']')?.rsplit_once('[')?;
        (!name.ends_with(']')).then_some((rows, last))
    })
}

/// C would fill a short literal with zeros, but a wrong size is as likely.
fn check(place: Span<'_>, what: &str, declared: usize, found: usize) -> Result<(), InputError> {
    if found == declared {
        return Ok(());
    }
    let error = place.error(format_args!("expected {declared} {what}, as declared, but found {found}"));
    Err(error.hint("write out every cell, or correct the size in the declaration"))
}
