//! The rows of the `peers` benchmark under criterion, for confidence intervals and for comparing two
//! versions of the code: `cargo bench --bench timings -- snake`.

#[path = "../workloads/mod.rs"]
#[expect(dead_code, reason = "criterion times the work as it is, so it reads no answer or scale")]
mod workloads;

use std::cell::LazyCell;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};

fn rows(criterion: &mut Criterion) {
    for row in workloads::rows().iter().filter(|row| row.can_run()) {
        let mut group = criterion.benchmark_group(row.name);
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        for (name, set_up) in [row.ours, row.peer] {
            // A row that is filtered out is never set up.
            let work = LazyCell::new(set_up);
            group.bench_function(name, |bencher| bencher.iter(&*work));
        }
        group.finish();
    }
}

criterion_group!(benches, rows);
criterion_main!(benches);
