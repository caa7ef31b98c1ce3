//! Several threads working on one run.

use std::sync::Arc;
use std::{panic, thread};

use super::workers::Workers;
use super::{Reason, Run};
use crate::problem::{Cost, Failure};

/// Stops the other workers if this one unwinds.
struct PanicAlarm<'t>(&'t Workers);

impl Drop for PanicAlarm<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.fail(Reason::Cancelled);
        }
    }
}

impl<C: Cost> Run<'_, C> {
    /// Runs `work` on up to `threads` threads, this one included, each with a `Run` of its own.
    ///
    /// The system may grant fewer threads, so workers must claim their tasks from a common pool.
    /// The first failure stops the rest at their next poll, and a panic reaches the caller.
    /// A lower bound that a worker raises becomes this run's, so it must hold for the whole search.
    pub(crate) fn in_parallel<T: Send>(
        &mut self,
        threads: usize,
        work: impl Fn(&mut Run<'_, C>) -> Result<T, Reason> + Sync,
    ) -> Result<Vec<T>, Reason> {
        // The workers poll in this run's stead.
        if !self.budget().is_cancelled() {
            self.bound_before_cancel = self.lower_bound;
        }
        let workers = Arc::new(Workers::new(self.stats, threads));
        let member = |number: usize| {
            let _alarm = PanicAlarm(&workers);
            let mut run = Run::with_budget(self.options, self.budget().clone(), 0);
            (run.lower_bound, run.overflowed, run.cheapest_cut) =
                (self.lower_bound, self.overflowed, self.cheapest_cut);
            run.workers = Some((Arc::clone(&workers), number));
            let result = run.guard(&work).map_err(|reason| workers.fail(reason));
            // A problem may have failed on this thread alone.
            if Failure::is_pending() {
                workers.fail(Reason::Cancelled);
            }
            (run, result.ok())
        };
        let finished = thread::scope(|scope| {
            let member = &member;
            let spawn = |number| thread::Builder::new().spawn_scoped(scope, move || member(number)).ok();
            let others: Vec<_> = (1..threads).map_while(spawn).collect();
            let mut finished = vec![member(0)];
            for other in others {
                finished.push(other.join().unwrap_or_else(|payload| panic::resume_unwind(payload)));
            }
            finished
        });

        let mut results = Vec::with_capacity(threads);
        for (run, result) in finished {
            self.stats.add_counts(&run.stats);
            self.raise_lower_bound(run.proven_bound());
            self.overflowed |= run.overflowed;
            if let Some(cut) = run.cheapest_cut {
                self.is_within_bound(cut);
            }
            results.extend(result);
        }
        workers.check().map(|()| results)
    }
}
