//! Sets of `u64` keys as sorted, compressed streams, in memory or in files.
//!
//! Nothing here knows the problem, so it is compiled once.

mod block;
mod layers;
mod radix;
mod set;
mod sorter;
mod stream;

pub(super) use layers::Layers;
pub(super) use set::{KeySet, Shelf};
pub(super) use sorter::Sorter;
pub(super) use stream::Stream;
