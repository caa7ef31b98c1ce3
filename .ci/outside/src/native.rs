//! The entry points that need threads or files.

use statewalk::census::{CensusEngine, Disk, Timely};
use statewalk::compare::{Contest, Format, Totals, Writer};
use statewalk::engine::{ParallelBfs, ParallelIdaStar};
use statewalk::{Abilities, Adapt, Engine};

use crate::lamps::{ALL_LIT, LAYERS, Lamps, Switches, assert_solves, unweighted, weighted};

#[test]
fn unweighted_lamps() {
    every_engine(unweighted(Switches::OnAndOff));
}

#[test]
fn weighted_lamps() {
    every_engine(weighted(Switches::OnAndOff));
}

fn every_engine<P: Lamps>(lamps: P) {
    assert_solves(&ParallelIdaStar, &lamps);
    assert_solves_and_counts(ParallelBfs::default(), &lamps);
    assert_solves_and_counts(Disk::new(), &lamps);
    declared_engines(&lamps);

    // One problem type for both forms of `Timely`, which is slow to compile.
    let lamps = lamps.undirected([ALL_LIT]);
    assert_solves_and_counts(Disk::new().reversible(), &lamps);
    assert_solves_and_counts(Timely::new(), &lamps);
    assert_solves_and_counts(Timely::new().reversible(), &lamps);
}

fn declared_engines<P: Lamps>(lamps: &P) {
    let comparison = Contest::new(Abilities::new().parallel().decode()).run(lamps);
    assert!(comparison.faults.is_empty(), "{comparison}");
    assert_eq!(comparison.row("parallel-bfs").unwrap().verdict.cost(), Some(lamps.cost(6)));

    let mut totals = Totals::new();
    totals.add(&comparison);
    assert_eq!(totals.rows.len(), comparison.rows.len());
    let mut csv = Vec::new();
    Writer::new(&mut csv, Format::Csv).write_case(1, &comparison).unwrap();
    assert_eq!(String::from_utf8(csv).unwrap().lines().count(), 1 + comparison.rows.len());
}

#[track_caller]
fn assert_solves_and_counts<P: Lamps>(engine: impl Engine<P> + CensusEngine<P>, lamps: &P) {
    assert_solves(&engine, lamps);
    assert_eq!(engine.census(lamps).unwrap().layers, LAYERS);
}
