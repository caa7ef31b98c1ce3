//! Correct problems that a careless check would accuse.

use std::cell::RefCell;
use std::fmt::Debug;
use std::time::Duration;

use statewalk::check::{Checker, Coverage, Kind, Report};
use statewalk::{Abilities, Adapt, CancelToken, Options, Reason, SearchProblem, from_fn, from_weighted_fn};

use crate::erased::erase;
use crate::net::Net;

#[track_caller]
fn passes<P: SearchProblem<State: Debug, Action: Debug>>(problem: &P, states: u64) -> Report {
    let report = Checker::default().run_with(&erase(problem), &Options::new().max_states(states));
    report.assert_no_faults();
    report
}

fn around((x, y): (i32, i32)) -> [(i32, i32); 4] {
    [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
}

#[test]
fn random_graphs_pass_whole_and_in_any_part() {
    let mut samples = 0;
    for seed in 0..300 {
        let net = Net::random(seed);
        let checker = Checker::new(Abilities::new().backward()).decode().seed(seed);
        let whole = checker.run(&net);
        whole.assert_no_faults();
        let reachable = (0..net.nodes()).filter(|&node| net.distances_to(&[node])[0].is_some()).count();
        assert_eq!((whole.coverage, whole.stats.stored), (Coverage::Whole, reachable as u64));

        let part = checker.run_with(&net, &Options::new().max_states(seed % 16));
        part.assert_no_faults();
        samples += u32::from(part.coverage != Coverage::Whole);
    }
    assert!(samples > 50, "{samples}");
}

#[test]
fn folded_symmetries_with_shuffled_successors() {
    let rng = RefCell::new(fastrand::Rng::with_seed(3));
    let moves = |&at: &(i32, i32)| {
        let mut next: Vec<_> = around(at).into_iter().filter(|(x, y)| x.abs() <= 6 && y.abs() <= 6).collect();
        rng.borrow_mut().shuffle(&mut next);
        next
    };
    let corners = from_fn((0, 0), moves, |&(x, y)| x.abs() + y.abs() == 12)
        .with_key(|&(x, y)| (x.abs().min(y.abs()) * 7 + x.abs().max(y.abs())) as u64)
        .with_decode(|key| (key as i32 / 7, key as i32 % 7))
        // Admissible, though it differs between states that share a key.
        .with_heuristic(|&(x, _)| 6 - x.unsigned_abs())
        .undirected([(6, 6)]);
    let report = Checker::default().backward().decode().reversible().run(&corners);
    report.assert_no_faults();
    assert_eq!((report.coverage, report.stats.stored), (Coverage::Whole, 28));
}

#[test]
fn a_state_that_carries_its_history() {
    let ring = from_fn((0, 0_u64), |&(at, moves)| [((at + 1) % 5, moves + 1)], |&(at, _)| at == 3);
    let report = passes(&ring.with_key(|&(at, _)| at), 1000);
    assert_eq!(report.coverage, Coverage::Whole);
    assert!(report.skipped[0].contains("share a key"), "{report}");
}

#[test]
fn rounding_in_floats() {
    let tenths = from_weighted_fn(0_u32, |&n| (n < 1000).then_some((n + 1, 0.1)), |&n| n == 1000);
    // At the goal this gives 1.4e-14, not zero.
    let report = passes(&tenths.with_heuristic(|&n| (100.0 + 1e-14) - f64::from(n) * 0.1), 10_000);
    assert_eq!(report.notes, []);

    // This long sum of `f32` falls short of the true one by more than `is_close` allows.
    let long = from_weighted_fn(0_u32, |&n| (n < 100_000).then_some((n + 1, 0.1_f32)), |&n| n == 100_000);
    let report = passes(&long.with_heuristic(|&n| (100_000 - n) as f32 * 0.1), 200_010);
    assert_eq!(report.coverage, Coverage::Whole);
}

#[test]
fn costs_that_overflow_on_the_way_to_the_goal() {
    let dear = from_weighted_fn(0_u8, |&n| (n < 9).then_some((n + 1, 100_u8)), |&n| n == 9);
    assert_eq!(passes(&dear.with_heuristic(|&n| (9 - n).saturating_mul(100)), 100).notes, []);
}

#[test]
fn an_endless_space_is_sampled_in_the_same_way_for_one_seed() {
    let plane = from_fn((0, 0), |&at| around(at), |&at| at == (300, 0))
        .with_heuristic(|&(x, y)| x.abs_diff(300) + y.unsigned_abs());
    let (first, second) = (passes(&plane, 5000), passes(&plane, 5000));
    assert!(first.to_string().starts_with("no faults in a sample of "), "{first}");
    assert!((4000..5100).contains(&first.stats.stored), "{first}");
    assert_eq!(first.stats.generated, second.stats.generated);
    assert_eq!(first.to_string(), second.to_string());
}

#[test]
fn a_sample_without_a_goal_admits_that_it_could_not_test_the_heuristic() {
    let report = passes(&from_fn((0, 0), |&at| around(at), |_| false), 1000);
    assert!(report.skipped[0].contains("no goal"), "{report}");
}

#[test]
fn arithmetic_that_overflows_beyond_where_any_search_goes() {
    let double = |n: u8| n.checked_mul(2).expect("attempt to multiply with overflow");
    let report = passes(&from_fn(1_u8, |&n| [n + 1, double(n)], |&n| n == 10), 1000);
    assert_eq!(report.notes[0].kind, Kind::Panic);
}

#[test]
fn arithmetic_that_would_wrap_far_beyond_the_goal() {
    // Some sixty doublings in a row lead back to 0, and from there to the goal.
    let reach = from_fn(1_u64, |&n| [n.wrapping_add(1), n.wrapping_mul(2)], |&n| n == 100);
    let hopeless = (&reach).with_heuristic(|&n| if n > 100 { u32::MAX } else { 0 });
    assert_ne!(passes(&hopeless, 20_000).coverage, Coverage::Whole);
    assert_ne!(passes(&(&reach).with_dead_ends(|&n| n > 100), 20_000).coverage, Coverage::Whole);
}

#[test]
fn successors_that_expect_never_to_be_asked_at_a_goal() {
    let next = [1, 2];
    assert_eq!(passes(&from_fn(0, |&n: &usize| [next[n]], |&n| n == 2), 1000).notes[0].kind, Kind::Panic);
}

#[test]
fn limits_end_the_check_and_say_so() {
    let plane = from_fn((0, 0), |&at| around(at), |_| false);
    let cancelled = CancelToken::new();
    cancelled.cancel();
    for (options, reason) in [
        (Options::new().time_limit(Duration::ZERO), Reason::TimeLimit),
        (Options::new().memory_limit(0), Reason::MemoryLimit),
        (Options::new().memory_limit(50_000), Reason::MemoryLimit),
        (Options::new().cancel_token(cancelled), Reason::Cancelled),
    ] {
        let report = Checker::default().run_with(&erase(&plane), &options);
        assert_eq!(report.stopped, Some(reason));
        assert_ne!(report.coverage, Coverage::Whole);
    }
}

#[test]
fn a_move_of_infinite_cost_is_no_move() {
    // The wall between 2 and 3 is listed one way only, and 3 must never be looked at.
    let toll = |to| if to == 3 { f64::INFINITY } else { 1.0 };
    let yard = from_weighted_fn(0_i32, |&n| [(n - 1).max(0), n + 1].map(|to| (to, toll(to))), |&n| n == 0)
        .with_heuristic(|&n| [0.0, 1.0, 2.0][n as usize])
        .undirected([0]);
    let report = Checker::default().backward().reversible().run(&yard);
    assert_eq!((&report.faults, &report.notes), (&vec![], &vec![]));
    assert_eq!((report.coverage, report.stats.stored), (Coverage::Whole, 3));
}

#[test]
fn an_infinite_heuristic_marks_a_dead_end() {
    // From 2 only a wall leads to the goal, and 3 expects never to be expanded.
    let moves = [vec![(1, 1.0), (2, 1.0)], vec![], vec![(1, f64::INFINITY), (3, 1.0)]];
    let fork = from_weighted_fn(0, |&n: &usize| moves[n].clone(), |&n| n == 1);
    let report = passes(&fork.with_heuristic(|&n| if n < 2 { 0.0 } else { f64::INFINITY }), 1000);
    assert_eq!(report.notes.iter().map(|note| note.kind).collect::<Vec<_>>(), [Kind::Panic]);
}
