use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use statewalk::census::Plan;
use statewalk::{CancelToken, Options, Reason};

use crate::spaces::Space;

/// The sizes of the first layers of `Space::switches(60)`, which no engine can finish.
const CHOICES_OF_60: [u64; 7] = [1, 60, 1770, 34_220, 487_635, 5_461_512, 50_063_860];

#[test]
fn each_limit_stops_each_engine_after_exact_layers() {
    let space = Space::switches(60);
    let limits = [
        (Options::new().time_limit(Duration::from_millis(30)), Reason::TimeLimit),
        (Options::new().max_states(2000), Reason::StateLimit),
        (Options::new().memory_limit(20 << 10), Reason::MemoryLimit),
    ];
    for (name, engine) in space.census_engines() {
        for (options, reason) in &limits {
            let mut layers = Vec::new();
            let plan = Plan::new().on_layer(|_, states| layers.push(states));
            let error = engine.census_with(&space, plan, options).unwrap_err();
            assert_eq!(&error.reason, reason, "{name}");
            assert!(CHOICES_OF_60.starts_with(&layers), "{name}: {layers:?}");
            assert!(*reason != Reason::StateLimit || error.stats.expanded <= 2000, "{name}");
            assert!(*reason != Reason::MemoryLimit || error.stats.peak_memory <= 20 << 10, "{name}");
        }
    }
}

#[test]
fn a_cancel_from_inside_the_last_expansion_is_an_error() {
    for index in 0..Space::switches(1).census_engines().len() {
        let token = CancelToken::new();
        let options = Options::new().cancel_token(token.clone());
        let mut space = Space::new(move |n| {
            if n == 1 {
                token.cancel();
            }
            vec![n ^ 1]
        });
        space.is_reversible = true;
        let (name, engine) = &space.census_engines()[index];
        assert_eq!(
            engine.census_with(&space, Plan::new(), &options).unwrap_err().reason,
            Reason::Cancelled,
            "{name}"
        );
    }
}

#[test]
fn progress_is_reported_on_the_calling_thread() {
    let space = Space::switches(14);
    for (name, engine) in space.census_engines() {
        let (caller, expanded) = (std::thread::current().id(), Arc::new(AtomicU64::new(0)));
        let seen = Arc::clone(&expanded);
        let options = Options::new().on_progress(move |progress| {
            assert_eq!(std::thread::current().id(), caller);
            seen.store(progress.stats.expanded, Relaxed);
        });
        engine.census_with(&space, Plan::new(), &options).unwrap();
        assert!((8000..=1 << 14).contains(&expanded.load(Relaxed)), "{name}");
    }
}

#[test]
fn a_panic_in_the_problem_or_the_observer_reaches_the_caller() {
    let faulty = Space::new(|n| if n == 5 { std::panic::panic_any(n) } else { vec![n + 1] });
    let endless = Space::new(|n| vec![n + 1]);
    for (name, engine) in faulty.census_engines() {
        let observer = Plan::new().on_layer(|_, _| std::panic::panic_any(5_u64));
        for (space, plan) in [(&faulty, Plan::new()), (&endless, observer)] {
            let run = AssertUnwindSafe(|| engine.census_with(space, plan, &Options::new().threads(3)));
            assert_eq!(catch_unwind(run).unwrap_err().downcast_ref(), Some(&5_u64), "{name}");
        }
    }
}
