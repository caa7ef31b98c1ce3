//! A census engine written with the public API alone.

use statewalk::census::{Census, CensusEngine, CensusOutcome, Plan};
use statewalk::engine::{Bfs, Table};
use statewalk::{Options, Reason, Run, SearchProblem};

use crate::spaces::Space;

struct Plain;

impl CensusEngine<Space> for Plain {
    fn census_with(&self, space: &Space, mut plan: Plan<'_>, options: &Options<u8>) -> CensusOutcome<Space> {
        let mut run = Run::new(options);
        // The table is the queue too: a layer is a range of numbers.
        let (mut seen, mut layers, mut layer) = (Table::new(&run), Vec::new(), 0..0);
        let mut count = || -> Result<bool, Reason> {
            let mut arrivals = Vec::new();
            space.starts(&mut |start| arrivals.push(start));
            loop {
                for state in arrivals.drain(..) {
                    if seen.add(&space.memo_key(&state), state)?.1 {
                        run.store();
                    }
                }
                if layer.end as usize == seen.len() {
                    return Ok(true);
                }
                layer = layer.end..seen.len() as u32;
                let depth = layers.len();
                layers.push(layer.len() as u64);
                plan.report(depth, layers[depth]);
                if plan.depth_limit() == Some(depth) {
                    return Ok(false);
                }
                for number in layer.clone() {
                    run.expand()?;
                    space.successors(&seen[number], &mut |_, next, _| arrivals.push(next));
                }
            }
        };
        let exhausted = count();
        let (exhausted, stats) = run.conclude(exhausted)?;
        let deepest = layer.take(plan.deepest_count()).map(|number| seen[number]).collect();
        Ok(Census::new(layers, exhausted, deepest, stats))
    }
}

#[test]
fn it_answers_every_plan_as_bfs_does() {
    for seed in 0..80 {
        let space = Space::random(seed);
        assert_eq!(Plain.census(&space).unwrap().layers, space.counts(), "seed {seed}");
        for (depth, sample) in [(0, 100), (2, 0), (99, 100)] {
            let [plain, bfs] = [&Plain as &dyn CensusEngine<Space>, &Bfs].map(|engine| {
                let mut reported = Vec::new();
                let plan = Plan::new().max_depth(depth).deepest(sample);
                let plan = plan.on_layer(|depth, states| reported.push((depth, states)));
                let Census { layers, exhausted, mut deepest, stats, .. } =
                    engine.census_with(&space, plan, &Options::new()).unwrap();
                deepest.sort_unstable();
                (layers, exhausted, deepest, reported, stats.expanded, stats.stored)
            });
            assert_eq!(plain, bfs, "seed {seed}, depth {depth}");
        }
    }
}

#[test]
fn the_limits_stop_it() {
    let reason = |options| Plain.census_with(&Space::switches(60), Plan::new(), &options).unwrap_err().reason;
    assert_eq!(reason(Options::new().max_states(2000)), Reason::StateLimit);
    assert_eq!(reason(Options::new().memory_limit(20 << 10)), Reason::MemoryLimit);
}
