//! The abilities that carry a problem past one machine's memory.

use std::marker::PhantomData;

use super::Abilities;
use crate::problem::{Decode, Reversible, SearchProblem};

/// The census engines that fit a problem.
pub(crate) struct ScaleAbilities<P>(PhantomData<fn(&P)>);

/// Where the disk and cluster engines work.
#[derive(Clone, Debug, Default)]
pub(crate) struct ScaleSettings {}

impl<P: SearchProblem> ScaleAbilities<P> {
    pub(super) fn new() -> Self {
        Self(PhantomData)
    }

    pub(super) fn enable_parallel(&mut self)
    where
        P: Sync,
        P::State: Send + Sync,
        P::Key: Send + Sync,
    {
    }
}

impl<P: SearchProblem> Abilities<P> {
    pub(super) fn list_scale_engines(self) -> Self {
        self
    }

    /// States can be rebuilt from their keys: adds `disk`.
    #[must_use]
    pub fn decode(mut self) -> Self
    where
        P: Decode,
    {
        self.decode = Some(|problem, &key| problem.decode(key));
        self
    }

    /// Every move can be undone: adds the `frontier` census. Implies [`decode`](Self::decode).
    #[must_use]
    pub fn reversible(mut self) -> Self
    where
        P: Decode + Reversible,
    {
        self.reversible = true;
        self.decode()
    }

    /// Each worker of a cluster can own a copy of the problem: adds `timely`, if that feature is
    /// on. Implies [`decode`](Self::decode).
    #[must_use]
    pub fn cluster(self) -> Self
    where
        P: Decode + Clone + Send + Sync + 'static,
    {
        self.decode()
    }
}
