//! Faults around goals that only `Backward` leads to, and correct problems there.

use statewalk::check::{Checker, Coverage, Kind, Report};
use statewalk::{Adapt, Backward, Options, SearchProblem, from_fn, from_weighted_fn};

const FAR: i64 = 1_000_000;

/// The whole numbers, from `FAR` to 0, with one part that a test may spoil.
#[derive(Clone, Copy)]
struct Line {
    successors: fn(i64) -> Vec<i64>,
    predecessors: fn(i64) -> Vec<i64>,
    key: fn(i64) -> i64,
    heuristic: fn(i64) -> u64,
    is_dead_end: fn(i64) -> bool,
}

const LINE: Line = Line {
    successors: |n| vec![n - 1, n + 1],
    predecessors: |n| vec![n - 1, n + 1],
    key: |n| n,
    heuristic: i64::unsigned_abs,
    is_dead_end: |_| false,
};

impl Line {
    fn check(self) -> Report {
        let moves = |next: Vec<i64>| next.into_iter().map(|n| (n, 1_u64));
        let line = from_weighted_fn(FAR, |&n| moves((self.successors)(n)), |&n| n == 0)
            .with_key(|&n| (self.key)(n))
            .with_heuristic(|&n| (self.heuristic)(n))
            .with_dead_ends(|&n| (self.is_dead_end)(n))
            .with_predecessors([0], |&n| moves((self.predecessors)(n)));
        check(&line)
    }

    fn faults(self) -> Vec<Kind> {
        self.check().faults.iter().map(|fault| fault.kind).collect()
    }
}

fn check<P: Backward + SearchProblem<State = i64, Action = ()>>(problem: &P) -> Report {
    Checker::default().backward().run_with(problem, &Options::new().max_states(4000))
}

#[test]
fn a_correct_problem_passes_with_its_heuristic_tested() {
    let report = LINE.check();
    assert_eq!((&report.faults, &report.notes), (&vec![], &vec![]));
    assert!(!report.to_string().contains("no goal"), "{report}");
    assert!(report.stats.stored <= 4010, "{report}");
}

#[test]
fn a_heuristic_nine_times_too_high() {
    let report = Line { heuristic: |n| 9 * n.unsigned_abs(), ..LINE }.check();
    let [fault] = &report.faults[..] else { panic!("{report}") };
    assert_eq!(fault.message, "the heuristic gives 9, but a goal can be reached at cost 1");
    assert_eq!(fault.witnesses[1].states, ["-1", "0"]);
}

#[test]
fn one_overestimate_on_a_one_way_road() {
    let road = Line { successors: |n| vec![n - 1], predecessors: |n| vec![n + 1], ..LINE };
    let report = Line { heuristic: |n| if n == 3 { 4 } else { 0 }, ..road }.check();
    assert_eq!(report.faults[0].kind, Kind::Overestimate);
    assert_eq!(report.faults[0].witnesses[1].states, ["3", "2", "1", "0"]);
}

#[test]
fn other_faults_near_the_goal() {
    assert_eq!(Line { is_dead_end: |n| n == 20, ..LINE }.faults(), [Kind::FalseDeadEnd]);
    assert_eq!(Line { heuristic: |n| n.unsigned_abs().max(1), ..LINE }.faults(), [Kind::EstimateAtGoal]);
    assert_eq!(Line { key: |n| if n == 20 { 10 } else { n }, ..LINE }.faults(), [Kind::KeyForgetsMoves]);
    let predecessors = |n| if n == 20 { vec![21] } else { vec![n - 1, n + 1] };
    assert_eq!(Line { predecessors, ..LINE }.faults(), [Kind::MissingPredecessor]);
    let predecessors = |n| if n == 20 { panic!("no way back") } else { vec![n - 1, n + 1] };
    assert_eq!(Line { predecessors, ..LINE }.faults(), [Kind::Panic]);
}

#[test]
fn a_false_predecessor_is_accused_of_nothing_else() {
    let predecessors = |n| if n == 20 { vec![19, 21, -FAR] } else { vec![n - 1, n + 1] };
    let is_dead_end = |n| if n == -FAR { panic!("off the board") } else { false };
    let report = Line { predecessors, is_dead_end, ..LINE }.check();
    assert_eq!((report.faults.len(), report.faults[0].kind), (1, Kind::FalsePredecessor));
    assert_eq!(report.notes, []);
}

#[test]
fn an_overflow_near_the_start_does_not_hide_the_goal() {
    let successors =
        |n| if n > FAR + 9 { panic!("attempt to add with overflow") } else { vec![n - 1, n + 1] };
    assert_eq!(Line { successors, is_dead_end: |n| n == 20, ..LINE }.faults(), [Kind::FalseDeadEnd]);
}

#[test]
fn a_panic_where_no_solver_is_known_to_go_is_only_a_note() {
    for line in [
        Line { heuristic: |n| n.try_into().expect("a search ends at 0"), ..LINE },
        Line { successors: |n| if n < -5 { panic!("too far") } else { vec![n - 1, n + 1] }, ..LINE },
    ] {
        let report = line.check();
        report.assert_no_faults();
        assert_eq!(report.notes[0].kind, Kind::Panic);
    }
}

#[test]
fn rounding_near_the_goal_is_judged_by_the_long_way_there() {
    // At the goal, which has no moves, the heuristic gives 1.5e-11.
    let road = from_weighted_fn(0, |&n| (n < FAR).then_some((n + 1, 0.1)), |&n| n == FAR)
        .with_heuristic(|&n| (1e5 + 1e-11) - n as f64 * 0.1)
        .with_predecessors([FAR], |&n| (n > 0).then_some((n - 1, 0.1)));
    assert_eq!(check(&road).faults, []);
}

#[test]
fn a_space_seen_whole_is_not_judged_by_states_outside_it() {
    let road = from_fn(5, |&n| (n > 0).then_some(n - 1), |&n| n == 0)
        .with_dead_ends(|&n| n > 5)
        .with_predecessors([0], |&n| [(n + 1, 1)]);
    let report = check(&road);
    assert_eq!((report.faults, report.coverage, report.stats.stored), (vec![], Coverage::Whole, 6));
}
