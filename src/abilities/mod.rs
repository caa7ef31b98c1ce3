//! Which engines fit a problem, declared once.

mod scale;

use std::fmt;

pub(crate) use scale::{ScaleAbilities, ScaleSettings};

use crate::engine::{
    AStar, Beam, Bfs, Bidirectional, Dijkstra, Engine, IdaStar, MemoDfs, ParallelBfs, ParallelIdaStar,
    WeightedAStar,
};
use crate::problem::{Backward, SearchProblem};
use crate::search::Reason;

/// The optional abilities of the problem `P`, and so the engines that fit it.
///
/// Stable Rust cannot detect a trait inside generic code, so abilities are declared through
/// methods that carry the bounds. Plugins, [`compare`](crate::compare) and [`check`](crate::check)
/// all take this, and say what they had to skip.
pub struct Abilities<P: SearchProblem> {
    pub(crate) engines: Vec<Entry<P>>,
    pub(crate) backward: Option<BackwardCalls<P>>,
    pub(crate) decode: Option<DecodeCall<P>>,
    pub(crate) reversible: bool,
    pub(crate) scale: ScaleAbilities<P>,
}

/// One engine, whether or not it fits.
pub(crate) struct Entry<P: SearchProblem> {
    pub(crate) name: &'static str,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `list` shows it"))]
    pub(crate) about: &'static str,
    reads_heuristic: bool,
    /// How to make the engine, or what the problem lacks.
    pub(crate) make: Result<Factory<P>, &'static str>,
}

type Factory<P> = fn(&EngineSettings) -> Box<dyn Engine<P>>;
type DecodeCall<P> = fn(&P, &<P as SearchProblem>::Key) -> <P as SearchProblem>::State;
type Emit<'e, S> = &'e mut dyn FnMut(S);
type EmitStep<'e, S, C> = &'e mut dyn FnMut(S, C);

/// The methods of [`Backward`], callable without its bound.
#[expect(clippy::type_complexity, reason = "these are the signatures of the trait's methods")]
pub(crate) struct BackwardCalls<P: SearchProblem> {
    pub(crate) goals: fn(&P, Emit<'_, P::State>),
    pub(crate) predecessors: fn(&P, &P::State, EmitStep<'_, P::State, P::Cost>),
}

/// What the command line can set on engines that are chosen by name.
#[derive(Clone, Debug, Default)]
pub(crate) struct EngineSettings {
    pub(crate) weight: Option<f64>,
    pub(crate) beam_width: Option<usize>,
    pub(crate) scale: ScaleSettings,
}

const NEEDS_PARALLEL: &str = "needs a problem that threads can share: declare `Abilities::parallel`";
const NEEDS_BACKWARD: &str =
    "needs goals and predecessors: implement `Backward` and declare `Abilities::backward`";

impl<P: SearchProblem> Abilities<P> {
    /// No optional abilities: the engines that need only [`SearchProblem`].
    pub fn new() -> Self {
        Self {
            engines: Vec::new(),
            backward: None,
            decode: None,
            reversible: false,
            scale: ScaleAbilities::new(),
        }
        .list("bfs", "breadth-first; moves cost 0 or one same amount", Ok(|_| Box::new(Bfs::default())))
        .list("parallel-bfs", "bfs on several threads", Err(NEEDS_PARALLEL))
        .list("memo-dfs", "depth-first with a memo; a finite space", Ok(|_| Box::new(MemoDfs)))
        .list("dijkstra", "cheapest first; any costs", Ok(|_| Box::new(Dijkstra)))
        .list("astar", "cheapest first, guided by the heuristic", Ok(|_| Box::new(AStar)))
        .list("idastar", "as astar in almost no memory", Ok(|_| Box::new(IdaStar)))
        .list("parallel-idastar", "idastar on several threads", Err(NEEDS_PARALLEL))
        .list("bidirectional", "dijkstra from both ends", Err(NEEDS_BACKWARD))
        .list("weighted-astar", "not exact: within a factor of the optimum", Ok(weighted_astar))
        .list("beam", "not exact: keeps the best states at each depth", Ok(beam))
        .list_scale_engines()
        .mark_uninformed(&["bfs", "parallel-bfs", "dijkstra", "bidirectional", "disk", "timely"])
    }

    /// Threads can share the problem: adds `parallel-bfs` and `parallel-idastar`.
    #[must_use]
    pub fn parallel(mut self) -> Self
    where
        P: Sync,
        P::State: Send + Sync,
        P::Key: Send + Sync,
    {
        self.scale.enable_parallel();
        self.enable("parallel-bfs", |_| Box::new(ParallelBfs::default()))
            .enable("parallel-idastar", |_| Box::new(ParallelIdaStar))
    }

    /// The problem gives goals and predecessors: adds `bidirectional`.
    #[must_use]
    pub fn backward(mut self) -> Self
    where
        P: Backward,
    {
        self.backward = Some(BackwardCalls {
            goals: |problem, mut emit| problem.goals(&mut emit),
            predecessors: |problem, state, mut emit| problem.predecessors(state, &mut emit),
        });
        self.enable("bidirectional", |_| Box::new(Bidirectional))
    }

    /// Adds an engine of your own under `name`, or replaces the one of that name.
    #[must_use]
    pub fn with_engine<E: Engine<P> + Default + 'static>(
        self,
        name: &'static str,
        about: &'static str,
    ) -> Self {
        self.list(name, about, Ok(|_| Box::new(E::default())))
    }

    /// The names of all engines, those that do not fit included.
    pub fn engine_names(&self) -> impl Iterator<Item = &'static str> {
        self.engines.iter().map(|entry| entry.name)
    }

    /// The engine called `name`, with its default settings.
    ///
    /// # Errors
    ///
    /// [`Reason::Unfit`] if there is no such engine, or the problem lacks what it needs.
    pub fn engine(&self, name: &str) -> Result<Box<dyn Engine<P>>, Reason> {
        self.engine_with(name, &EngineSettings::default())
    }

    pub(crate) fn engine_with(
        &self,
        name: &str,
        settings: &EngineSettings,
    ) -> Result<Box<dyn Engine<P>>, Reason> {
        match self.engines.iter().find(|entry| entry.name == name).map(|entry| entry.make) {
            Some(Ok(make)) => Ok(make(settings)),
            Some(Err(lack)) => Err(Reason::Unfit(format!("{name} {lack}"))),
            None => {
                let names: Vec<_> = self.engine_names().collect();
                Err(Reason::Unfit(format!(
                    "no engine is called {name:?}; the engines are {}",
                    names.join(", ")
                )))
            }
        }
    }

    /// Whether the engine called `name` fits and may ask for the heuristic, as any of the user's may.
    #[cfg(feature = "cli")]
    pub(crate) fn reads_heuristic(&self, name: &str) -> bool {
        self.engines.iter().any(|entry| entry.name == name && entry.reads_heuristic && entry.make.is_ok())
    }

    fn mark_uninformed(mut self, names: &[&str]) -> Self {
        for entry in self.engines.iter_mut().filter(|entry| names.contains(&entry.name)) {
            entry.reads_heuristic = false;
        }
        self
    }

    fn list(
        mut self,
        name: &'static str,
        about: &'static str,
        make: Result<Factory<P>, &'static str>,
    ) -> Self {
        let entry = Entry { name, about, reads_heuristic: true, make };
        match self.engines.iter_mut().find(|listed| listed.name == name) {
            Some(listed) => *listed = entry,
            None => self.engines.push(entry),
        }
        self
    }

    /// Makes a listed engine fit.
    fn enable(mut self, name: &str, make: Factory<P>) -> Self {
        for entry in self.engines.iter_mut().filter(|entry| entry.name == name) {
            entry.make = Ok(make);
        }
        self
    }
}

fn weighted_astar<P: SearchProblem>(settings: &EngineSettings) -> Box<dyn Engine<P>> {
    Box::new(settings.weight.map(WeightedAStar::new).unwrap_or_default())
}

fn beam<P: SearchProblem>(settings: &EngineSettings) -> Box<dyn Engine<P>> {
    Box::new(settings.beam_width.map(Beam::new).unwrap_or_default())
}

impl<P: SearchProblem> Default for Abilities<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: SearchProblem> fmt::Debug for Abilities<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fitting: Vec<_> =
            self.engines.iter().filter(|entry| entry.make.is_ok()).map(|entry| entry.name).collect();
        f.debug_struct("Abilities").field("engines", &fitting).finish_non_exhaustive()
    }
}
