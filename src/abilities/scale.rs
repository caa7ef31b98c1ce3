//! The abilities that carry a problem past one machine's memory, and the census engines.

use super::{Abilities, NEEDS_PARALLEL};
#[cfg(feature = "timely")]
use crate::census::Timely;
use crate::census::{CensusEngine, Disk, Frontier};
use crate::engine::{Bfs, ParallelBfs};
use crate::problem::{Decode, Reversible, SearchProblem};
use crate::search::Reason;

const DISK: &str = "bfs with its layers in files; every move costs the same";
const TIMELY: &str = "bfs on timely dataflow, across machines; every move costs the same";

const NEEDS_DECODE: &str =
    "needs states rebuilt from `u64` keys: implement `Decode` and declare `Abilities::decode`";
const NEEDS_REVERSIBLE: &str =
    "needs moves that can be undone: implement `Decode` and `Reversible` and declare `Abilities::reversible`";
const NEEDS_CLUSTER: &str = if cfg!(feature = "timely") {
    "needs states rebuilt from `u64` keys, on threads: implement `Decode` and declare `Abilities::cluster`"
} else {
    "needs a build with the cargo feature `timely`"
};

/// The census engines, whether or not they fit.
pub(crate) struct ScaleAbilities<P: SearchProblem> {
    census: [CensusEntry<P>; 5],
    /// Switches `timely` to its engine for reversible moves. The two abilities that this takes may
    /// be declared in either order, and only that of the cluster has the bounds.
    make_timely_forget: fn(Abilities<P>) -> Abilities<P>,
}

struct CensusEntry<P: SearchProblem> {
    name: &'static str,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `list` shows it"))]
    about: &'static str,
    /// How to make the engine, or what the problem lacks.
    make: Result<CensusFactory<P>, &'static str>,
}

type CensusFactory<P> = fn(&ScaleSettings) -> Box<dyn CensusEngine<P>>;

/// The disk and cluster engines, as the command line has set them up.
#[derive(Clone, Debug, Default)]
pub(crate) struct ScaleSettings {
    pub(crate) disk: Disk,
    #[cfg(feature = "timely")]
    pub(crate) timely: Timely,
}

impl<P: SearchProblem> ScaleAbilities<P> {
    pub(super) fn new() -> Self {
        let entry = |name, about, make| CensusEntry { name, about, make };
        let census = [
            entry("bfs", "every state in memory", Ok(|_| Box::new(Bfs::default()))),
            entry("parallel-bfs", "bfs on several threads", Err(NEEDS_PARALLEL)),
            entry("frontier", "only the last layers, compressed in memory", Err(NEEDS_REVERSIBLE)),
            entry("disk", "compressed layers in files, with a checkpoint", Err(NEEDS_DECODE)),
            entry("timely", "compressed layers divided among threads or machines", Err(NEEDS_CLUSTER)),
        ];
        Self { census, make_timely_forget: |abilities| abilities }
    }

    pub(super) fn enable_parallel(&mut self)
    where
        P: Sync,
        P::State: Send + Sync,
        P::Key: Send + Sync,
    {
        self.enable("parallel-bfs", |_| Box::new(ParallelBfs::default()));
    }

    fn enable(&mut self, name: &str, make: CensusFactory<P>) {
        for entry in self.census.iter_mut().filter(|entry| entry.name == name) {
            entry.make = Ok(make);
        }
    }
}

impl<P: SearchProblem> Abilities<P> {
    pub(super) fn list_scale_engines(self) -> Self {
        self.list("disk", DISK, Err(NEEDS_DECODE)).list("timely", TIMELY, Err(NEEDS_CLUSTER))
    }

    /// States can be rebuilt from their keys: adds `disk`.
    #[must_use]
    pub fn decode(mut self) -> Self
    where
        P: Decode,
    {
        if self.decode.is_some() {
            return self;
        }
        self.decode = Some(|problem, &key| problem.decode(key));
        self.scale.enable("disk", |settings| Box::new(settings.disk.clone()));
        self.enable("disk", |settings| Box::new(settings.scale.disk.clone()))
    }

    /// Every move can be undone: adds the `frontier` census, and lets `disk` and `timely` forget old
    /// layers. Implies [`decode`](Self::decode).
    #[must_use]
    pub fn reversible(self) -> Self
    where
        P: Decode + Reversible,
    {
        let mut this = self.decode();
        this.reversible = true;
        this.scale.enable("frontier", |_| Box::new(Frontier::new()));
        this.scale.enable("disk", |settings| Box::new(settings.disk.clone().reversible()));
        this = this.enable("disk", |settings| Box::new(settings.scale.disk.clone().reversible()));
        (this.scale.make_timely_forget)(this)
    }

    /// The workers of a cluster can share the problem: adds `timely`, if that feature is on.
    /// Implies [`decode`](Self::decode).
    #[must_use]
    pub fn cluster(self) -> Self
    where
        P: Decode + Sync,
    {
        #[cfg(feature = "timely")]
        return self.decode().enable_timely();
        #[cfg(not(feature = "timely"))]
        return self.decode();
    }

    #[cfg(feature = "timely")]
    fn enable_timely(mut self) -> Self
    where
        P: Decode + Sync,
    {
        self.scale.make_timely_forget = |mut this| {
            this.scale.enable("timely", |settings| Box::new(settings.timely.clone().trust_reversible()));
            this.enable("timely", |settings| Box::new(settings.scale.timely.clone().trust_reversible()))
        };
        if self.reversible {
            return (self.scale.make_timely_forget)(self);
        }
        self.scale.enable("timely", |settings| Box::new(settings.timely.clone()));
        self.enable("timely", |settings| Box::new(settings.scale.timely.clone()))
    }

    /// Each census engine's name, a line about it, and what the problem lacks for it.
    #[cfg(feature = "cli")]
    pub(crate) fn census_engines(
        &self,
    ) -> impl Iterator<Item = (&'static str, &'static str, Result<(), &'static str>)> {
        self.scale.census.iter().map(|entry| (entry.name, entry.about, entry.make.map(drop)))
    }

    /// The census engine called `name`, with its default settings.
    ///
    /// # Errors
    ///
    /// [`Reason::Unfit`] if there is no such engine, or the problem lacks what it needs.
    pub fn census_engine(&self, name: &str) -> Result<Box<dyn CensusEngine<P>>, Reason> {
        self.census_engine_with(name, &ScaleSettings::default())
    }

    pub(crate) fn census_engine_with(
        &self,
        name: &str,
        settings: &ScaleSettings,
    ) -> Result<Box<dyn CensusEngine<P>>, Reason> {
        let Some(entry) = self.scale.census.iter().find(|entry| entry.name == name) else {
            let names = self.scale.census.each_ref().map(|entry| entry.name).join(", ");
            return Err(Reason::Unfit(format!("no census engine is called {name:?}; they are {names}")));
        };
        entry.make.map(|make| make(settings)).map_err(|lack| Reason::Unfit(format!("{name} {lack}")))
    }
}
