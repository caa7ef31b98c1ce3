//! Runs several engines on one problem and compares them.

mod table;

pub(crate) use table::Table;
