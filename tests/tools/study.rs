//! Variants over many instances: expected optima, means and the plot.

use std::time::Duration;

use statewalk::compare::{Comparison, Contest, Study, Totals};
use statewalk::engine::{AStar, Dfs};

use crate::net::Net;

fn astar() -> Contest<Net> {
    Contest::empty().with_engine("astar", AStar::default())
}

/// The cheapest path is 0, 1, 2 at cost 2; the direct move, which comes first, costs 5.
fn detour() -> Net {
    Net::new(3, &[(0, 2, 5), (0, 1, 1), (1, 2, 1)], &[2])
}

#[test]
fn true_variants_meet_bellman_ford_and_each_other() {
    let nets: Vec<Net> = (0..60).map(Net::random).collect();
    let blind = |net: &Net| Net { estimates: vec![0; net.estimates.len()], ..net.clone() };
    let study = Study::new(&nets).variant("guided", astar(), Net::clone).variant("blind", astar(), blind);
    let mut totals = Totals::new();
    for (mut comparison, net) in study.run().zip(&nets) {
        comparison.expect_optimum(net.distances_to(&net.goals)[0]);
        assert_eq!(comparison.faults, [""; 0]);
        totals.add(&comparison);
    }
    let rows: Vec<_> = totals.rows.iter().map(|total| (total.variant.as_deref(), total.exact)).collect();
    assert_eq!(rows, [(Some("guided"), 60), (Some("blind"), 60)]);
}

#[test]
fn a_variant_that_overestimates_is_a_fault() {
    let nets = [detour()];
    let rash = |net: &Net| Net { estimates: vec![0, 9, 0], ..net.clone() };
    let study = Study::new(&nets).variant("rash", astar(), rash).variant("blind", astar(), Net::clone);
    let fault = "astar with rash claims that 5 is optimal, but astar with blind found a path of cost 2";
    assert_eq!(study.run().next().unwrap().faults, [fault]);
}

#[test]
fn a_refuted_answer_counts_for_nothing() {
    let nets = [detour()];
    let hopeless = |net: &Net| Net { dead_ends: vec![true; 3], ..net.clone() };
    let study = Study::new(&nets).variant("no\nway", astar(), hopeless).variant("blind", astar(), Net::clone);
    let (comparison, mut totals) = (study.run().next().unwrap(), Totals::new());
    totals.add(&comparison);
    let counts: Vec<_> =
        totals.rows.iter().map(|total| (total.answered, total.exact, total.faulty)).collect();
    assert_eq!(counts, [(0, 0, 1), (1, 1, 0)]);
    assert!(totals.geometric_means().is_none() && plot(&totals).contains("0 of 1, FAULT in 1"));
    assert!(!format!("{comparison}{totals}").contains("no\nway"));
}

#[test]
fn an_overestimate_that_leaves_an_exact_engine_unproven_is_a_mismatch() {
    let mut comparison = astar().run(&Net { estimates: vec![7, 9, 0], ..detour() });
    assert!(comparison.to_string().contains("unproven: astar: the heuristic overestimates"), "{comparison}");
    comparison.expect_optimum(Some(2));
    let fault =
        "astar found a path of cost 5, on which the heuristic overestimates, but the expected optimum is 2";
    assert_eq!(comparison.faults, [fault]);
}

#[test]
fn preparation_is_timed_apart() {
    let (nets, nap) = ([detour()], Duration::from_millis(3));
    let slow = |net: &Net| {
        std::thread::sleep(nap);
        net.clone()
    };
    let row = Study::new(&nets).variant("slow", astar(), slow).run().next().unwrap().rows.remove(0);
    assert!(row.preparation >= nap);
    assert_eq!(row.timing.cpu.is_some(), cfg!(any(target_os = "linux", target_os = "macos")));
}

#[test]
fn only_what_contradicts_the_expected_optimum_is_a_fault() {
    let faults = |contest: Contest<Net>, net: Net, optimum| {
        let mut comparison = contest.run(&net);
        comparison.expect_optimum(optimum);
        comparison.faults.join("; ")
    };
    let (any, cut) = (|| Contest::empty().with_engine("dfs", Dfs::default()), || Net::new(2, &[], &[1]));
    assert_eq!(faults(astar(), detour(), Some(2)), "");
    assert_eq!(faults(astar(), cut(), None), "");
    assert_eq!(faults(astar(), cut(), Some(-1)), "the expected optimum is -1, which is no cost");
    assert_eq!(any().run(&detour()).rows[0].verdict.cost(), Some(5));
    assert_eq!(faults(any(), detour(), Some(2)), "");
    assert_eq!(faults(any(), detour(), Some(6)), "dfs found a path of cost 5, but the expected optimum is 6");
    assert_eq!(faults(astar(), detour(), None), "astar found a path of cost 2, but no solution is expected");
    assert_eq!(
        faults(astar(), cut(), Some(4)),
        "astar claims that there is no solution, but the expected optimum is 4"
    );
}

/// Totals of two rows, from the milliseconds that each took on each instance. Zero stands for no answer.
fn totals_of(name: &str, instances: &[[u64; 2]]) -> Totals {
    let solved = astar().run(&detour());
    let stopped = astar().run_with(&detour(), &statewalk::Options::new().max_states(0));
    let mut totals = Totals::new();
    for times in instances {
        let mut comparison: Comparison<i64> = solved.clone();
        let row = |(&time, variant): (&u64, &str)| {
            let mut row = if time == 0 { &stopped } else { &solved }.rows[0].clone();
            (row.variant, row.stats.generated) = (Some(variant.into()), 10 * time);
            row.timing.median = Duration::from_millis(time);
            row
        };
        comparison.rows = times.iter().zip([name, "other"]).map(row).collect();
        totals.add(&comparison);
    }
    totals
}

#[test]
fn means_are_geometric_and_over_what_every_row_answered() {
    let totals = totals_of("one", &[[1, 4], [100, 9], [5000, 0]]);
    let means = totals.geometric_means().unwrap();
    let figures =
        means.iter().map(|means| (means.instances, means.generated.round(), means.time.as_micros()));
    assert_eq!(figures.collect::<Vec<_>>(), [(2, 100.0, 10_000), (2, 60.0, 6000)]);
    assert!(totals.to_string().contains("geometric means over the 2 that every row answered"));
    assert_eq!(totals_of("one", &[[1, 0], [0, 1]]).geometric_means(), None);
    assert_eq!(Totals::new().geometric_means(), None);
}

fn plot(totals: &Totals) -> String {
    let mut svg = Vec::new();
    totals.write_plot(&mut svg).unwrap();
    String::from_utf8(svg).unwrap()
}

#[test]
fn the_plot_steps_up_at_each_time_and_keeps_names_as_text() {
    let svg = plot(&totals_of("<b>&\0", &[[100, 0], [1, 10]]));
    assert!(svg.contains("astar with &lt;b&gt;&amp;␀: 2 of 2") && svg.contains("astar with other: 1 of 2"));
    // Where a label stands on the time axis.
    let x = |label: &str| {
        svg.lines().find(|line| line.contains(&format!(">{label}<"))).unwrap().split('"').nth(1).unwrap()
    };
    let (first, middle, last, end) = (x("1 ms"), x("10 ms"), x("100 ms"), x("1 s").trim_end_matches(".0"));
    assert!(svg.contains(&format!("H{first}V184.0H{last}V28.0H{end}\"")), "{svg}");
    assert!(svg.contains(&format!("H{middle}V184.0H{end}\"")), "{svg}");
}

#[test]
fn a_plot_of_nothing_or_of_very_much_is_small_and_has_only_numbers() {
    let many: Vec<_> = (1..20_000).map(|time| [time, 7]).collect();
    for totals in [Totals::new(), totals_of("none", &[[0, 0]]), totals_of("many", &many)] {
        let svg = plot(&totals);
        assert!(svg.len() < 50_000 && !svg.contains("NaN") && !svg.contains("inf"), "{svg}");
    }
}
