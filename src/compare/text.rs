//! The tables that people read.

use std::fmt;
use std::time::Duration;

use super::comparison::{Comparison, Row, Timing, Verdict};
use super::table::Table;
use super::totals::Totals;
use crate::output::Figure;
use crate::problem::Cost;
use crate::search::{Reason, Stats};
use crate::search::{reason_name, status_name};

const LONGEST_BAR: usize = 16;

impl<C: Cost> fmt::Display for Comparison<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.in_figures().write(f)
    }
}

impl Comparison<Figure> {
    pub(super) fn write(&self, f: &mut dyn fmt::Write) -> fmt::Result {
        let has_spread = self.rows.iter().any(|row| row.timing.runs > 1);
        let mut table = table(["result", "cost"], 2, has_spread);
        let mut remarks = Vec::new();
        for row in &self.rows {
            remarks.extend(remark(row));
            if row.timing.runs > 0 && !row.verdict.is_unfit() {
                let work = work_cells(&row.stats, row.timing, has_spread, self.relative_time(row));
                table.row([row.engine.clone()].into_iter().chain(answer_cells(&row.verdict)).chain(work));
            }
        }
        write!(f, "{table}")?;
        remarks.iter().try_for_each(|remark| writeln!(f, "{remark}"))?;
        self.faults.iter().try_for_each(|fault| writeln!(f, "FAULT: {fault}"))
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_spread = self.rows.iter().any(|total| total.timing.runs > self.instances);
        let mut table = table(["answered", "exact"], 1, has_spread);
        let (unfit, ran): (Vec<_>, Vec<_>) =
            self.rows.iter().partition(|total| total.unfit == self.instances);
        for total in ran {
            let answered = format!("{}/{}", total.answered, self.instances);
            let work = work_cells(&total.stats, total.timing, has_spread, self.relative_time(total));
            table.row([total.engine.clone(), answered, total.exact.to_string()].into_iter().chain(work));
        }
        table.fmt(f)?;
        if !unfit.is_empty() {
            let names: Vec<&str> = unfit.iter().map(|total| total.engine.as_str()).collect();
            writeln!(f, "unfit: {}", names.join(", "))?;
        }
        if self.faulty > 0 {
            writeln!(f, "FAULT: in {} of {} instances", self.faulty, self.instances)?;
        }
        Ok(())
    }
}

fn table(answer_titles: [&str; 2], first_numeric: usize, has_spread: bool) -> Table {
    let mut titles = vec!["engine"];
    titles.extend(answer_titles);
    titles.extend(["expanded", "generated", "reopened", "memory", "time"]);
    titles.extend(has_spread.then_some("spread"));
    titles.push("vs best");
    let mut table = Table::new().numeric(first_numeric..titles.len());
    table.row(titles);
    table
}

fn answer_cells(verdict: &Verdict<Figure>) -> [String; 2] {
    match verdict {
        Verdict::Solved { cost, optimal: true, .. } => ["optimal".into(), cost.text.clone()],
        Verdict::Solved { cost, .. } => ["unproven".into(), cost.text.clone()],
        Verdict::Unsolvable => ["unsolvable".into(), "-1".into()],
        Verdict::NoAnswer { reason, .. } if status_name(reason) == "stopped" => {
            [format!("stopped ({})", reason_name(reason)), "?".into()]
        }
        Verdict::NoAnswer { reason, .. } => [status_name(reason).into(), "?".into()],
    }
}

/// What does not fit in a cell.
fn remark(row: &Row<Figure>) -> Option<String> {
    let engine = &row.engine;
    match row.verdict.reason()? {
        Reason::Unfit(text) if text.starts_with(engine) => Some(format!("unfit: {text}")),
        Reason::Unfit(text) => Some(format!("unfit: {engine}: {text}")),
        Reason::BrokenPromise(_) => None,
        reason => (status_name(reason) == "failed").then(|| format!("failed: {engine}: {reason}")),
    }
}

fn work_cells(stats: &Stats, timing: Timing, has_spread: bool, relative: Option<f64>) -> Vec<String> {
    let mut cells = [stats.expanded, stats.generated, stats.reopened].map(count_text).to_vec();
    cells.extend([size_text(stats.peak_memory), time_text(timing.median)]);
    if has_spread {
        cells.push(format!("{} - {}", time_text(timing.min), time_text(timing.max)));
    }
    if let Some(ratio) = relative {
        // Engines differ by factors of thousands, so each block is a doubling.
        let blocks = (1 + ratio.log2().round() as usize).min(LONGEST_BAR);
        cells.extend([format!("{ratio:.*}x", usize::from(ratio < 100.0)), "█".repeat(blocks)]);
    }
    cells
}

fn count_text(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", count_text(count / 1000), count % 1000),
    }
}

fn size_text(bytes: usize) -> String {
    scaled(bytes as f64, 1024.0, &["B", "KiB", "MiB", "GiB", "TiB"])
}

fn time_text(time: Duration) -> String {
    scaled(time.as_nanos() as f64, 1000.0, &["ns", "µs", "ms", "s"])
}

/// About three digits, in the largest unit that leaves a whole part.
fn scaled(mut value: f64, step: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value >= step && unit + 1 < units.len() {
        value /= step;
        unit += 1;
    }
    let decimals = if unit == 0 { 0 } else { usize::from(value < 100.0) + usize::from(value < 10.0) };
    format!("{value:.decimals$} {}", units[unit])
}
