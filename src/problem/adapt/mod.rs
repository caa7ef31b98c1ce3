//! Problems made from closures, and from other problems.

mod closures;
mod forward;
mod methods;
mod wrappers;

pub use closures::{from_fn, from_weighted_fn};
pub use methods::Adapt;

/// The types that [`from_fn`] and the methods of [`Adapt`] return. They rarely need naming.
pub mod adapter {
    pub use super::closures::{FromFn, FromWeightedFn};
    pub use super::wrappers::*;
}
