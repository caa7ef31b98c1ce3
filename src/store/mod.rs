//! Where states wait and are remembered. Every table and queue is charged to a [`Budget`].

mod arena;
mod budget;
mod clock;
mod fifo;
mod flat;
mod hardware;
mod hash;
mod integer_map;
mod key_map;
mod links;
mod metered_vec;
mod open_list;
mod radix_heap;
mod shared_integers;
mod shared_set;
mod tag;
pub(crate) mod threshold;
mod trail;
mod visited;

pub(crate) use budget::{Budget, Charge, Exhausted};
pub(crate) use clock::Stopwatch;
pub(crate) use fifo::Fifo;
pub(crate) use hardware::advise_huge_pages;
pub(crate) use hash::{KeyHasher, hash_integer, hash_key, integer_key};
pub(crate) use integer_map::{Array, Bits, Offer};
pub(crate) use key_map::KeyMap;
pub(crate) use links::Links;
pub(crate) use metered_vec::MeteredVec;
pub(crate) use open_list::OpenList;
pub(crate) use shared_set::SharedSet;
pub(crate) use tag::{HashBits, ShortTag, Tag};
pub(crate) use trail::{NodeId, ROOT, Trail};
pub(crate) use visited::{ByKey, ByState, Probe, Visited, lends_keys};

/// How far ahead of its look-ups a batch prefetches: about as many misses as a core can overlap.
pub(crate) const PREFETCH_DISTANCE: usize = 32;
