//! `successors_within` and `prefetch`: in the engines, through the adapters, and under `check`.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use statewalk::check::{Checker, Kind};
use statewalk::engine::{IdaStar, ParallelIdaStar};
use statewalk::{Adapt, Engine, Guide, Options, Reason, SearchProblem};

use crate::net::Net;

const DIALS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    Invents,
    Overestimates,
    /// It forbids the same dial twice.
    PrunesTooMuch,
}

/// Dials of five positions, to be turned to zero a notch at a time. Turns of different dials commute, so
/// pruning keeps them in order, and the cheapest solution turns each the shorter way round.
struct Dials {
    start: [u8; DIALS],
    prices: [u32; DIALS],
    /// The estimate leaves out the dials before this one.
    blind_to: usize,
    flaw: Flaw,
    pruned: AtomicUsize,
    /// Counts the calls of `prefetch`, if it says that it fetches.
    fetched: Option<AtomicUsize>,
}

/// A dial and a direction. Threads cannot share it, and the engines must not need that.
#[derive(Clone, Debug)]
struct Turn(Rc<(usize, u8)>);

impl Dials {
    fn new(start: [u8; DIALS], flaw: Flaw) -> Self {
        Self { start, prices: [1; DIALS], blind_to: 0, flaw, pruned: AtomicUsize::new(0), fetched: None }
    }

    fn cost_from(&self, dials: &[u8; DIALS], first: usize) -> u32 {
        (first..DIALS).map(|dial| u32::from(dials[dial].min(5 - dials[dial])) * self.prices[dial]).sum()
    }
}

impl SearchProblem for Dials {
    type State = [u8; DIALS];
    type Action = Turn;
    type Key = [u8; DIALS];
    type Cost = u32;

    fn start(&self) -> [u8; DIALS] {
        self.start
    }
    fn successors(&self, dials: &[u8; DIALS], emit: &mut impl FnMut(Turn, [u8; DIALS], u32)) {
        for (dial, notches) in (0..DIALS).flat_map(|dial| [(dial, 1), (dial, 4)]) {
            let mut next = *dials;
            next[dial] = (next[dial] + notches) % 5;
            emit(Turn(Rc::new((dial, notches))), next, self.prices[dial]);
        }
    }
    fn successors_within(
        &self,
        dials: &[u8; DIALS],
        guide: &mut Guide<'_, Turn, u32>,
        emit: &mut impl FnMut(Turn, [u8; DIALS], u32),
    ) {
        let first = guide.last().map_or(0, |last| last.0.0 + usize::from(self.flaw == Flaw::PrunesTooMuch));
        self.pruned.fetch_add(first, Relaxed);
        self.successors(dials, &mut |turn, next, price| {
            let excess = u32::from(self.flaw == Flaw::Overestimates && next[0] == 1);
            if turn.0.0 >= first && guide.allows(price + self.cost_from(&next, self.blind_to) + excess) {
                emit(turn, next, price);
            }
        });
        if self.flaw == Flaw::Invents && dials[1] == 2 {
            emit(Turn(Rc::new((0, 0))), [0; DIALS], 1);
        }
    }
    fn prefetch(&self, _: &[u8; DIALS]) -> bool {
        self.fetched.as_ref().inspect(|calls| _ = calls.fetch_add(1, Relaxed)).is_some()
    }
    fn is_goal(&self, dials: &[u8; DIALS]) -> bool {
        *dials == [0; DIALS]
    }
    fn memo_key(&self, dials: &[u8; DIALS]) -> [u8; DIALS] {
        *dials
    }
}

fn cost<P: SearchProblem<Cost = u32>>(engine: impl Engine<P>, problem: &P) -> u32 {
    let solution = engine.solve_with(problem, &Options::new().threads(3)).unwrap().solution.unwrap();
    assert!(solution.optimal);
    solution.cost
}

#[test]
fn pruned_searches_find_the_optimum_with_a_table_and_without() {
    let (mut random, mut pruned) = (fastrand::Rng::with_seed(4), [0; 3]);
    for round in 0..24 {
        let dials = Dials {
            prices: [(); DIALS].map(|()| if round % 2 == 0 { 1 } else { random.u32(2..5) }),
            blind_to: round % 5,
            fetched: (round % 3 == 0).then(AtomicUsize::default),
            ..Dials::new([(); DIALS].map(|()| random.u8(..5)), Flaw::None)
        };
        let expected = dials.cost_from(&dials.start, 0);
        assert_eq!(cost(IdaStar::default(), &dials), expected, "round {round}");
        pruned[0] += dials.pruned.swap(0, Relaxed);
        assert_eq!(cost(ParallelIdaStar::default(), &dials), expected, "round {round}");
        pruned[1] += dials.pruned.swap(0, Relaxed);
        assert_eq!(cost(IdaStar::textbook(), &dials), expected, "round {round}");
        pruned[2] += dials.pruned.swap(0, Relaxed);
    }
    assert!(pruned.iter().all(|&moves| moves > 0), "{pruned:?}");
}

#[test]
fn a_search_with_a_table_gets_no_last_move() {
    let dials = Dials::new([2, 3, 1, 0, 0, 0], Flaw::PrunesTooMuch);
    assert_eq!((cost(IdaStar::default(), &dials), dials.pruned.load(Relaxed)), (5, 0));
}

#[test]
fn adapters_keep_both_unless_they_change_the_estimate() {
    fn prunes<P: SearchProblem<Cost = u32>>(dials: &Dials, problem: P) -> bool {
        cost(IdaStar::textbook(), &problem);
        problem.prefetch(&problem.start());
        let prunes = dials.pruned.swap(0, Relaxed) > 0;
        assert_eq!(dials.fetched.as_ref().unwrap().swap(0, Relaxed), usize::from(prunes));
        prunes
    }
    let dials = &Arc::new(Dials { fetched: Some(0.into()), ..Dials::new([0, 1, 0, 4, 0, 0], Flaw::None) });
    let kept = Box::new(Arc::clone(dials)).with_start([0, 1, 1, 0, 0, 0]).with_dead_ends(|_| false).packed();
    assert!(prunes(dials, kept.with_key(|dials| dials.to_vec()).undirected([[0; DIALS]])));
    assert!(!prunes(dials, dials.with_heuristic(|_| 0)));
    assert!(!prunes(dials, dials.with_goal(|dials| dials[1] == 3)));
    assert!(!prunes(dials, dials.with_goal_state([0, 2, 0, 0, 0, 0])));
}

#[test]
fn refused_moves_count_towards_a_cost_bound() {
    let dials = Dials::new([2, 2, 0, 0, 0, 0], Flaw::None);
    let error = IdaStar::default().solve_with(&dials, &Options::new().max_cost(3)).unwrap_err();
    assert_eq!((error.reason, error.lower_bound), (Reason::CostBound, 4));
}

#[test]
fn the_textbook_raises_its_threshold_by_the_least_step() {
    // With no heuristic, the pass with threshold t expands the t + 1 states up to t, unless one is the goal.
    let corridor = statewalk::from_fn(0_u32, |&n| [n + 1], |&n| n == 200);
    let expanded = |engine: IdaStar| engine.solve(&corridor).unwrap().stats;
    let (textbook, default) = (expanded(IdaStar::textbook()), expanded(IdaStar::default()));
    assert_eq!((textbook.expanded, textbook.stored), ((1..=200).sum::<u64>() + 200, 0));
    assert!(default.expanded < textbook.expanded / 2);
}

#[test]
fn the_textbook_counts_as_recursion_does() {
    /// Korf's procedure. `Err` has the least estimate past the bound.
    fn descend(
        net: &Net,
        path: &mut Vec<u64>,
        cost: i64,
        bound: i64,
        generated: &mut u64,
    ) -> Result<(), i64> {
        let at = path[path.len() - 1];
        let estimate = cost + net.estimates[at as usize];
        if estimate > bound {
            return Err(estimate);
        }
        if net.goals.contains(&at) {
            return Ok(());
        }
        let (back, mut least) = (path.iter().nth_back(1).copied(), i64::MAX);
        for &(_, to, step) in net.edges.iter().rev().filter(|edge| edge.0 == at && Some(edge.1) != back) {
            *generated += 1;
            path.push(to);
            let Err(beyond) = descend(net, path, cost + step, bound, generated) else { return Ok(()) };
            least = least.min(beyond);
            path.pop();
        }
        Err(least)
    }
    let mut compared = 0;
    for mut net in (0..200).map(Net::random) {
        net.edges.iter_mut().for_each(|edge| edge.2 += 1);
        net.edges.sort();
        net.edges.dedup_by_key(|edge| (edge.0, edge.1));
        net.dead_ends.fill(false);
        if net.distances_to(&net.goals)[0].is_none() {
            continue;
        }
        let (mut bound, mut generated) = (net.estimates[0], 1);
        while let Err(beyond) = descend(&net, &mut vec![0], 0, bound, &mut generated) {
            bound = beyond;
        }
        assert_eq!(IdaStar::textbook().solve(&net).unwrap().stats.generated, generated, "{net:?}");
        compared += 1;
    }
    assert!(compared > 50);
}

#[test]
fn check_finds_each_broken_promise_in_a_whole_space_and_in_a_sample() {
    let flaws = [
        (Flaw::None, None),
        (Flaw::Invents, Some(Kind::InventedMove)),
        (Flaw::Overestimates, Some(Kind::RefusedMove)),
        (Flaw::PrunesTooMuch, Some(Kind::LostOptimum)),
    ];
    for ((flaw, kind), size) in flaws.into_iter().flat_map(|row| [(row, 40_000), (row, 2_000)]) {
        let dials = Dials::new([2, 1, 0, 0, 0, 0], flaw);
        let report = Checker::default().run_with(&dials, &Options::new().max_states(size));
        let found: Vec<Kind> = report.faults.iter().map(|fault| fault.kind).collect();
        assert_eq!(found, Vec::from_iter(kind), "{size}: {report}");
    }
}
