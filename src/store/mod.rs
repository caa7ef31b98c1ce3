//! Where states wait and are remembered. Everything here is charged to a [`Budget`].

mod budget;
mod hash;
mod metered_vec;

pub(crate) use budget::{Budget, Charge, Exhausted};
pub(crate) use hash::{KeyHasher, hash_integer, hash_key, integer_key};
pub(crate) use metered_vec::MeteredVec;
