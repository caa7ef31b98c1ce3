//! The table of built-in engines, and the lists by name that are made from it.

use super::EngineSettings;
use crate::engine::{
    AStar, Anytime, Beam, Bfs, Bidirectional, Dfs, Dijkstra, Greedy, IdaStar, MemoDfs, ParallelAStar,
    ParallelBfs, ParallelIdaStar, Perimeter, WeightedAStar,
};
use crate::run::Reason;

/// What is known of a built-in engine, whatever the problem.
struct Facts {
    name: &'static str,
    /// Its line in `list` as a solver, and as a census engine.
    solves: Option<&'static str>,
    counts: Option<&'static str>,
    /// What to say where it is missing.
    lack: &'static str,
    reads_heuristic: bool,
    /// The nearest engine that uses threads, which may be this one.
    threaded: &'static str,
    /// The flag of the command line that only this engine uses.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line has flags"))]
    flag: Option<&'static str>,
}

const BLIND: Facts = Facts {
    name: "",
    solves: None,
    counts: None,
    lack: NOT_NAMED,
    reads_heuristic: false,
    threaded: "parallel-bfs",
    flag: None,
};
const GUIDED: Facts = Facts { reads_heuristic: true, threaded: "parallel-astar", ..BLIND };

const NOT_NAMED: &str = "is not compiled in: name it with `Abilities::and`";
#[cfg(feature = "cli")]
const NOT_ADDED: &str = "is not an engine of this instance's plugin: add it with `Abilities::with_engine`";
const NEEDS_PARALLEL: &str = "needs a problem that threads can share: declare `Abilities::parallel`";
const NEEDS_BACKWARD: &str =
    "needs goals and predecessors: implement `Backward` and declare `Abilities::backward`";
const NEEDS_DECODE: &str =
    "needs states rebuilt from keys: implement `Decode` and declare `Abilities::decode`";
const NEEDS_REVERSIBLE: &str = "needs moves that can be undone: implement `Reversible`, with `Decode`, and declare `Abilities::reversible`";
const NEEDS_CLUSTER: &str = if cfg!(feature = "timely") {
    "needs states rebuilt from keys, on threads: implement `Decode` and declare `Abilities::cluster`"
} else {
    "needs a build with the cargo feature `timely`"
};

/// An engine of [`crate::engine`]. No other crate can name this trait, and so none can implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not one of the engines in `statewalk::engine`",
    note = "`Abilities::with_engine` adds an engine of your own, `decode` adds `disk`, and `cluster` adds `timely`"
)]
pub trait BuiltIn: Default + 'static {
    const NAME: &'static str;

    /// The engine as `settings` have it, or `None` for the default.
    fn set_up(_settings: &EngineSettings) -> Option<Self> {
        None
    }
}

/// A row is a name, its [`Facts`], and for an in-memory engine its type and how settings apply.
macro_rules! engines {
    ($($name:literal { $($facts:tt)* } $(=> $engine:ty $(= |$settings:ident| $set_up:expr)?)?;)*) => {
        const ENGINES: &[Facts] = &[$(Facts { name: $name, $($facts)* }),*];
        $($(impl BuiltIn for $engine {
            const NAME: &'static str = $name;
            $(fn set_up($settings: &EngineSettings) -> Option<Self> {
                $set_up
            })?
        })?)*
    };
}

engines! {
    "bfs" {
        solves: Some("breadth-first; moves cost 0 or one same amount"),
        counts: Some("every state in memory"),
        ..BLIND
    } => Bfs;
    "parallel-bfs" {
        solves: Some("bfs on several threads"),
        counts: Some("bfs on several threads"),
        lack: NEEDS_PARALLEL,
        ..BLIND
    } => ParallelBfs;
    "memo-dfs" { solves: Some("depth-first with a memo; a finite space"), ..GUIDED } => MemoDfs;
    "dijkstra" { solves: Some("cheapest first; any costs"), threaded: "parallel-astar", ..BLIND } => Dijkstra;
    "astar" { solves: Some("cheapest first, guided by the heuristic"), ..GUIDED } => AStar;
    "parallel-astar" {
        solves: Some("astar on several threads, while they pay"),
        lack: NEEDS_PARALLEL,
        ..GUIDED
    } => ParallelAStar;
    "idastar" {
        solves: Some("as astar in almost no memory"),
        flag: Some("textbook"),
        threaded: "parallel-idastar",
        ..GUIDED
    } => IdaStar = |settings| settings.is_textbook.then(Self::textbook);
    "parallel-idastar" {
        solves: Some("idastar on several threads"),
        threaded: "parallel-idastar",
        lack: NEEDS_PARALLEL,
        ..GUIDED
    } => ParallelIdaStar;
    "bidirectional" {
        solves: Some("bfs or dijkstra from both ends"),
        lack: NEEDS_BACKWARD,
        threaded: "perimeter",
        ..BLIND
    } => Bidirectional;
    "perimeter" {
        solves: Some("from both ends in little memory; every move costs the same"),
        lack: NEEDS_BACKWARD,
        threaded: "perimeter",
        ..BLIND
    } => Perimeter;
    "weighted-astar" {
        solves: Some("not exact: within a factor of the optimum"),
        flag: Some("weight"),
        ..GUIDED
    } => WeightedAStar = |settings| settings.weight.map(Self::new);
    "greedy" { solves: Some("not exact: the least heuristic first"), ..GUIDED } => Greedy;
    "beam" {
        solves: Some("not exact: keeps the best states at each depth"),
        flag: Some("beam-width"),
        ..GUIDED
    } => Beam = |settings| settings.beam_width.map(Self::new);
    "anytime" {
        solves: Some("ever wider beams: the best so far at a limit, and exact if it ends"),
        ..GUIDED
    } => Anytime = |settings| settings.answers_cancel.then(Self::answering_cancel);
    "dfs" { solves: Some("not exact: any path, depth first"), ..BLIND } => Dfs;
    "frontier" { counts: Some("only the last layers, compressed in memory"), lack: NEEDS_REVERSIBLE, ..BLIND };
    "disk" {
        solves: Some("bfs with its layers in files; every move costs the same"),
        counts: Some("compressed layers in files, with a checkpoint"),
        lack: NEEDS_DECODE,
        flag: Some("work-dir"),
        threaded: "timely",
        ..BLIND
    };
    "timely" {
        solves: Some("bfs on timely dataflow, across machines; every move costs the same"),
        counts: Some("compressed layers divided among threads or machines"),
        lack: NEEDS_CLUSTER,
        flag: Some("hosts"),
        threaded: "timely",
        ..BLIND
    };
}

/// The engine that uses this flag of the command line.
#[cfg(feature = "cli")]
pub(crate) fn engine_of_flag(flag: &str) -> &'static str {
    ENGINES.iter().find(|facts| facts.flag == Some(flag)).expect("each engine's flag is in the table").name
}

/// The engines of one kind, whether or not they fit a problem.
pub(crate) struct Roster {
    pub(crate) entries: Vec<Entry>,
    /// What to call one, and all of them.
    words: [&'static str; 2],
}

pub(crate) struct Entry {
    pub(crate) name: &'static str,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `list` shows it"))]
    pub(crate) about: &'static str,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only a plugin prepares a heuristic"))]
    pub(crate) reads_heuristic: bool,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `--threads` asks"))]
    threaded: &'static str,
    /// The place of the function that makes it, or why there is none.
    pub(crate) maker: Result<usize, &'static str>,
}

impl Entry {
    /// An engine of the user's, which may read the heuristic and use threads.
    fn of_user(name: &'static str, about: &'static str, lack: &'static str) -> Self {
        Self { name, about, reads_heuristic: true, threaded: name, maker: Err(lack) }
    }
}

impl Roster {
    pub(super) fn of_solvers() -> Self {
        Self::new(|facts| facts.solves, ["engine", "the engines"])
    }

    pub(super) fn of_counters() -> Self {
        Self::new(|facts| facts.counts, ["census engine", "they"])
    }

    fn new(about: fn(&Facts) -> Option<&'static str>, words: [&'static str; 2]) -> Self {
        let entry = |facts: &Facts| {
            let Facts { name, lack, reads_heuristic, threaded, .. } = *facts;
            Some(Entry { name, about: about(facts)?, reads_heuristic, threaded, maker: Err(lack) })
        };
        Self { entries: ENGINES.iter().filter_map(entry).collect(), words }
    }

    /// Lists an engine of the user's, in place of any of that name.
    pub(super) fn list(&mut self, name: &'static str, about: &'static str) {
        let entry = Entry::of_user(name, about, NOT_NAMED);
        match self.entries.iter_mut().find(|listed| listed.name == name) {
            Some(listed) => *listed = entry,
            None => self.entries.push(entry),
        }
    }

    /// Lists as unfit those of another plugin's engines that are unknown here.
    #[cfg(feature = "cli")]
    pub(crate) fn list_lacking(&mut self, names: &[&'static str]) {
        for &name in names {
            if self.find(name).is_none() {
                self.entries.push(Entry::of_user(name, "", NOT_ADDED));
            }
        }
    }

    /// What to say if the engine called `name` is given threads that it does not use.
    #[cfg(feature = "cli")]
    pub(crate) fn idle_threads(&self, name: &str) -> Option<String> {
        let nearest = self.find(name)?.threaded;
        let threaded =
            || self.entries.iter().filter(|entry| entry.threaded == entry.name && entry.maker.is_ok());
        let other = threaded().find(|entry| entry.name == nearest).or_else(|| threaded().next());
        (nearest != name).then(|| match other {
            Some(other) => format!("{name} searches on one thread; --engine {} uses --threads", other.name),
            None => format!("{name} searches on one thread, and no engine that uses more, such as {nearest}, fits this puzzle"),
        })
    }

    pub(super) fn enable(&mut self, name: &str, maker: usize) {
        let entry = self.entries.iter_mut().find(|entry| entry.name == name);
        entry.expect("only listed engines are enabled").maker = Ok(maker);
    }

    pub(crate) fn names(&self) -> Vec<&'static str> {
        self.entries.iter().map(|entry| entry.name).collect()
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    /// As [`find`](Self::find), with an error that lists the names.
    pub(crate) fn entry(&self, name: &str) -> Result<&Entry, Reason> {
        self.find(name).ok_or_else(|| {
            let ([one, all], names) = (self.words, self.names().join(", "));
            Reason::Unfit(format!("no {one} is called {name:?}; {all} are {names}"))
        })
    }

    /// The place of the function that makes the engine called `name`.
    pub(crate) fn maker(&self, name: &str) -> Result<usize, Reason> {
        self.entry(name)?.maker.map_err(|lack| Reason::Unfit(format!("{name} {lack}")))
    }
}
