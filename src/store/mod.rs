//! Where states wait and are remembered. Every table and queue is charged to a [`Budget`].

mod arena;
mod budget;
mod clock;
mod fifo;
mod flat;
mod frontier;
mod hardware;
mod hash;
mod integer_map;
mod key_map;
mod layout;
mod links;
mod metered_vec;
mod open_list;
mod pipeline;
mod seen;
mod shared_integers;
mod shared_set;
mod sieve;
mod tag;
pub(crate) mod threshold;
mod trail;
mod ways;

pub(crate) use budget::{Budget, Charge, Exhausted};
pub(crate) use clock::Stopwatch;
pub(crate) use fifo::Fifo;
pub(crate) use frontier::{Closed, Frontier, Judge};
pub(crate) use hardware::advise_huge_pages;
pub(crate) use hash::{KeyHasher, hash_integer, hash_key, integer_key};
pub(crate) use integer_map::Offer;
pub(crate) use key_map::KeyMap;
use layout::Probe;
pub(crate) use layout::{Holder, by_layout, known_to_keep_states, lends_keys};
pub(crate) use links::Links;
pub(crate) use metered_vec::MeteredVec;
pub(crate) use open_list::OpenList;
pub(crate) use seen::{Discover, Seen, SeenByKey, SeenByState};
pub(crate) use sieve::{OwnKeys, SharedKeys};
pub(crate) use tag::{HashBits, ShortTag, Tag};
pub(crate) use trail::{NodeId, ROOT, Trail};
pub(crate) use ways::{Arrival, Way, Ways, WaysByKey, WaysByState};

/// How far ahead of its look-ups a batch prefetches: about as many misses as a core can overlap.
const PREFETCH_DISTANCE: usize = if cfg!(test) { 4 } else { 32 };
