//! The result for one instance, and the test that its answers agree.

use std::time::Duration;

use crate::output::Figure;
use crate::problem::{Cost, cost_text};
use crate::search::{Reason, Stats};

/// What each engine made of one instance. `Display` gives the table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison<C> {
    /// One for each engine, in the order in which they ran.
    pub rows: Vec<Row<C>>,
    /// Answers that cannot both be true, and paths that do not replay. Empty if all is well.
    pub faults: Vec<String>,
}

/// One engine on one instance.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row<C> {
    /// The engine's name.
    pub engine: String,
    /// Its answer, or why it has none.
    pub verdict: Verdict<C>,
    /// The work of its first run.
    pub stats: Stats,
    /// How long its runs took.
    pub timing: Timing,
}

/// How an engine's run ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict<C> {
    /// It gave a path, which replays against the problem.
    #[non_exhaustive]
    Solved {
        /// The path's cost.
        cost: C,
        /// Whether the engine proved that no path is cheaper.
        optimal: bool,
        /// The engine proved that no path costs less than this.
        lower_bound: C,
    },
    /// It proved that there is no solution.
    Unsolvable,
    /// It was stopped, does not fit, or failed. A path that does not replay is a
    /// [`Reason::BrokenPromise`].
    #[non_exhaustive]
    NoAnswer {
        /// Why.
        reason: Reason,
        /// The engine proved that no path costs less than this.
        lower_bound: C,
    },
}

/// Wall-clock times over the repeats, on the comparison's own clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// The number of runs. An engine that gave no answer, or ran out of time, is not run again.
    pub runs: usize,
    /// The median time.
    pub median: Duration,
    /// The shortest.
    pub min: Duration,
    /// The longest.
    pub max: Duration,
}

impl Timing {
    pub(super) fn of(mut times: Vec<Duration>) -> Self {
        times.sort();
        let runs = times.len();
        let (Some(&min), Some(&max)) = (times.first(), times.last()) else { return Self::default() };
        Self { runs, median: (times[(runs - 1) / 2] + times[runs / 2]) / 2, min, max }
    }

    /// How many times `best` this took.
    pub(super) fn relative_to(self, best: Duration) -> f64 {
        let tick = Duration::from_nanos(1);
        self.median.max(tick).div_duration_f64(best.max(tick))
    }
}

impl<C> Verdict<C> {
    /// Why there is no answer, if there is none.
    pub fn reason(&self) -> Option<&Reason> {
        match self {
            Self::NoAnswer { reason, .. } => Some(reason),
            _ => None,
        }
    }

    /// Whether the engine gave a path or proved that there is none.
    pub fn is_answer(&self) -> bool {
        self.reason().is_none()
    }

    /// Whether it gave an answer that is proven to be the best.
    pub(super) fn is_exact(&self) -> bool {
        matches!(self, Self::Solved { optimal: true, .. } | Self::Unsolvable)
    }

    /// Whether the time limit ended the run, be it with no answer or with the best so far.
    pub(crate) fn is_out_of_time(&self, stats: &Stats, limit: Option<Duration>) -> bool {
        match self {
            Self::Solved { optimal: false, .. } => limit.is_some_and(|limit| stats.time >= limit),
            _ => self.reason() == Some(&Reason::TimeLimit),
        }
    }

    pub(super) fn is_unfit(&self) -> bool {
        matches!(self.reason(), Some(Reason::Unfit(_)))
    }
}

impl<C: Cost> Verdict<C> {
    /// The cost of the path, if there is one.
    pub fn cost(&self) -> Option<C> {
        match self {
            Self::Solved { cost, .. } => Some(*cost),
            _ => None,
        }
    }

    pub(super) fn without_answer(reason: Reason) -> Self {
        Self::NoAnswer { reason, lower_bound: C::ZERO }
    }

    /// What this verdict claims, if a path that costs `found` shows it to be false.
    fn refuted_by(&self, found: C) -> Option<String> {
        let is_above = |bound: C| bound > found && !bound.is_close(found);
        match *self {
            Self::Unsolvable => Some("that there is no solution".into()),
            Self::Solved { cost, optimal: true, .. } if is_above(cost) => {
                Some(format!("that {} is optimal", cost_text(cost)))
            }
            Self::Solved { lower_bound, .. } | Self::NoAnswer { lower_bound, .. }
                if is_above(lower_bound) =>
            {
                Some(format!("that no solution costs less than {}", cost_text(lower_bound)))
            }
            _ => None,
        }
    }
}

impl<C: Cost> Comparison<C> {
    /// The row of the engine with this name.
    pub fn row(&self, engine: &str) -> Option<&Row<C>> {
        self.rows.iter().find(|row| row.engine == engine)
    }

    /// The same, in the form that is written.
    pub(crate) fn in_figures(&self) -> Comparison<Figure> {
        let row = |row: &Row<C>| {
            let verdict = match row.verdict {
                Verdict::Solved { cost, optimal, lower_bound } => {
                    Verdict::Solved { cost: Figure::of(cost), optimal, lower_bound: Figure::of(lower_bound) }
                }
                Verdict::Unsolvable => Verdict::Unsolvable,
                Verdict::NoAnswer { ref reason, lower_bound } => {
                    Verdict::NoAnswer { reason: reason.clone(), lower_bound: Figure::of(lower_bound) }
                }
            };
            Row { engine: row.engine.clone(), verdict, stats: row.stats, timing: row.timing }
        };
        Comparison { rows: self.rows.iter().map(row).collect(), faults: self.faults.clone() }
    }
}

impl Comparison<Figure> {
    /// The time of `row` over that of the fastest answer, if it answered.
    pub(super) fn relative_time(&self, row: &Row<Figure>) -> Option<f64> {
        let answered = self.rows.iter().filter(|row| row.verdict.is_answer());
        let best = answered.map(|row| row.timing.median).min()?;
        row.verdict.is_answer().then(|| row.timing.relative_to(best))
    }
}

/// Holds the claim of every run against the cheapest path that any run found.
pub(super) fn find_faults<C: Cost>(runs: &[(&str, Verdict<C>)]) -> Vec<String> {
    let paths = runs.iter().filter_map(|(engine, verdict)| Some((engine, verdict.cost()?)));
    let cheapest = paths.reduce(|best, other| if other.1 < best.1 { other } else { best });
    let mut faults = Vec::new();
    for (engine, verdict) in runs {
        let fault = match verdict.reason() {
            Some(Reason::BrokenPromise(how)) => Some(format!("{engine}: {how}")),
            _ => cheapest.and_then(|(finder, cost)| {
                let claim = verdict.refuted_by(cost)?;
                Some(format!(
                    "{engine} claims {claim}, but {finder} found a path of cost {}",
                    cost_text(cost)
                ))
            }),
        };
        faults.extend(fault.filter(|fault| !faults.contains(fault)));
    }
    faults
}
