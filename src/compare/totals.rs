use super::comparison::{Comparison, Timing};
use crate::output::Figure;
use crate::problem::Cost;
use crate::search::Stats;

/// Each engine's work, summed over instances. `Display` gives the table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// One for each engine.
    pub rows: Vec<Total>,
    /// The number of instances.
    pub instances: usize,
    /// How many of them had a [fault](Comparison::faults).
    pub faulty: usize,
}

/// One engine over all instances.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Total {
    /// The engine's name.
    pub engine: String,
    /// Instances for which it gave a path or proved that there is none.
    pub answered: usize,
    /// Those among them whose answer it proved to be the best.
    pub exact: usize,
    /// Instances that it does not fit.
    pub unfit: usize,
    /// The sums of its counts, and the highest of its peaks of memory.
    pub stats: Stats,
    /// The sums of its runs, and of its median, shortest and longest times.
    pub timing: Timing,
}

impl Totals {
    /// No instances yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one instance.
    pub fn add<C: Cost>(&mut self, comparison: &Comparison<C>) {
        self.add_figures(&comparison.in_figures());
    }

    pub(crate) fn add_figures(&mut self, comparison: &Comparison<Figure>) {
        self.instances += 1;
        self.faulty += usize::from(!comparison.faults.is_empty());
        for row in &comparison.rows {
            let place = self.rows.iter().position(|total| total.engine == row.engine).unwrap_or_else(|| {
                self.rows.push(Total { engine: row.engine.clone(), ..Total::default() });
                self.rows.len() - 1
            });
            let total = &mut self.rows[place];
            total.answered += usize::from(row.verdict.is_answer());
            total.exact += usize::from(row.verdict.is_exact());
            total.unfit += usize::from(row.verdict.is_unfit());
            total.stats.add_counts(&row.stats);
            total.stats.peak_memory = total.stats.peak_memory.max(row.stats.peak_memory);
            total.stats.time += row.stats.time;
            total.timing.runs += row.timing.runs;
            total.timing.median += row.timing.median;
            total.timing.min += row.timing.min;
            total.timing.max += row.timing.max;
        }
    }

    /// The time of `total` over the best. Only engines that answered the most instances are ranked.
    pub(super) fn relative_time(&self, total: &Total) -> Option<f64> {
        let most = self.rows.iter().map(|total| total.answered).max().filter(|&most| most > 0)?;
        let ranked = self.rows.iter().filter(|total| total.answered == most);
        let best = ranked.map(|total| total.timing.median).min()?;
        (total.answered == most).then(|| total.timing.relative_to(best))
    }
}
