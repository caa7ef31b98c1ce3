use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::Engine;
use super::shared::layers::{self, Current};
use super::shared::run_search;
use super::shared::scan::Scan;
use super::shared::seen::Shared;
use super::shared::wave::Wave;
use crate::problem::SearchProblem;
use crate::search::{Options, Outcome, Reason, Run};
use crate::store::SharedSet;
use crate::store::threshold::WORK_FOR_A_THREAD;

/// Breadth-first search on several [threads](Options::threads).
///
/// - **Exact** as [`Bfs`](super::Bfs) is. The cost is the same at any thread count; which of several
///   cheapest paths is returned may differ from run to run.
/// - **Time:** wide layers are shared out, and narrow ones stay on one thread.
/// - **Memory:** about that of `Bfs`.
///
/// ```
/// use statewalk::{Engine, Options, engine::ParallelBfs};
///
/// let problem = statewalk::from_fn(1_u32, |&n| [n + 1, n * 2], |&n| n == 100);
/// let report = ParallelBfs::default().solve_with(&problem, &Options::new().threads(2)).unwrap();
/// assert_eq!(report.solution.unwrap().cost, 8);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ParallelBfs {
    fewest_steps: bool,
}

by_name!(ParallelBfs = ParallelBfs { fewest_steps: false });

impl ParallelBfs {
    /// As [`Bfs::fewest_steps`](super::Bfs::fewest_steps).
    pub fn fewest_steps() -> Self {
        Self { fewest_steps: true }
    }
}

impl<P> Engine<P> for ParallelBfs
where
    P: SearchProblem + Sync,
    P::State: Send + Sync,
    P::Key: Send + Sync,
{
    fn solve_with(&self, problem: &P, options: &Options<P::Cost>) -> Outcome<P> {
        run_search::<P>(options, |run| {
            layers::search(problem, run, self.fewest_steps, |run, steps| {
                let set = SharedSet::new(run.budget(), problem.key_bound(), options.thread_count());
                layers::pass(Scan::new(problem, Shared(problem, &set), steps, run.budget()), run, expand_wave)
            })
        })
    }
}

fn expand_wave<P>(
    current: &mut Current<P::State>,
    scan: &mut Scan<'_, P, Shared<'_, P>>,
    run: &mut Run<'_, P::Cost>,
) -> Result<(), Reason>
where
    P: SearchProblem + Sync,
    P::State: Send + Sync,
    P::Key: Send + Sync,
{
    let bytes = current.queue.len() * size_of::<P::State>();
    let threads = run.options.thread_count().min(bytes / WORK_FOR_A_THREAD.size());
    if !WORK_FOR_A_THREAD.is_passed_by(bytes) || threads < 2 {
        return current.expand_here(scan, run);
    }
    let (Shared(problem, set), steps, is_last_layer) = (&scan.seen, scan.steps, scan.is_last_layer);
    let (current, has_enough) = (Mutex::new(current), AtomicBool::new(false));
    let claim_block = |block: &mut Vec<P::State>| {
        let mut current = current.lock().unwrap_or_else(PoisonError::into_inner);
        current.queue.pop_block(block).then(|| {
            current.front += block.len();
            current.front - block.len()
        })
    };

    let parts = run.in_parallel(threads, |run| {
        let mut part = Scan::new(*problem, Shared(*problem, set), steps, run.budget());
        part.is_last_layer = is_last_layer;
        let (mut block, mut waves) = (Vec::new(), Vec::new());
        while let Some(first) = claim_block(&mut block) {
            part.expand(run, &block, first, has_enough.load(Relaxed))?;
            if part.has_enough() {
                has_enough.store(true, Relaxed);
            }
            waves.push((first, std::mem::replace(&mut part.next, Wave::new(run.budget()))));
        }
        Ok((waves, part.steps))
    })?;
    let mut waves = Vec::new();
    for (part_waves, steps) in parts {
        steps.unit.map_or(Ok(()), |unit| scan.steps.observe(unit))?;
        scan.steps.miscounted |= steps.miscounted;
        waves.extend(part_waves);
    }
    // Keeping the order of one thread keeps its work too: the goal turns up as far into its layer.
    waves.sort_unstable_by_key(|&(first, _)| first);
    for (_, wave) in waves {
        scan.next.append(wave)?;
    }
    Ok(())
}
