use std::collections::HashSet;

use serde_json::json;

use crate::{HARD_EIGHT, HOPELESS, SNAKES, TILES, run};

#[test]
fn one_line_an_instance_and_nothing_else() {
    for arguments in [
        "solve snake",
        "solve snake -",
        "solve --engine memo-dfs snake",
        "solve snake --engine parallel-bfs --threads 3",
    ] {
        let ended = run(arguments, SNAKES).with_status(0);
        assert_eq!((&*ended.out, &*ended.errors), ("11\n9\n-1\n", ""), "{arguments}");
    }
    assert_eq!(run("solve snake --case 2", SNAKES).out, "9\n");
}

#[test]
fn json_has_the_same_fields_whatever_the_answer() {
    let records = run("solve snake --format json --max-cost 10", SNAKES).with_status(3).records();
    let answers: Vec<_> = records
        .iter()
        .map(|r| json!([r["case"], r["status"], r["cost"], r["optimal"], r["lower_bound"], r["reason"]]))
        .collect();
    assert_eq!(
        json!(answers),
        json!([
            [1, "stopped", null, null, 11, "max-cost"],
            [2, "solved", 9, true, 9, null],
            [3, "unsolvable", null, null, null, null]
        ])
    );
    assert_eq!(records[1]["actions"].as_array().unwrap().len(), 9);
    let fields = |place: usize| records[place].as_object().unwrap().keys().collect::<Vec<_>>();
    assert!(fields(0) == fields(1) && fields(1) == fields(2));

    let shown = run("solve snake --format json --show --case 2", SNAKES).records();
    assert_eq!(shown[0]["states"].as_array().unwrap().len(), 10);
}

#[test]
fn show_draws_below_the_cost() {
    let out = run("solve tiles --show", "1 2 3 4 5 6 0 7 8").with_status(0).out;
    assert!(out.starts_with("2\n") && out.lines().count() > 9, "{out}");
}

#[test]
fn each_limit_stops_one_instance_and_the_rest_go_on() {
    let input = format!("{HOPELESS}1 2 3 4 5 6 7 0 8\n");
    for (limit, name) in [
        ("--time-limit 300ms", "time limit"),
        ("--time-limit 0.3", "time limit"),
        ("--memory-limit 4MiB", "memory limit"),
        ("--max-states 5000", "limit on states"),
    ] {
        let ended = run(&format!("solve {TILES} --engine bfs {limit}"), &input).with_status(3);
        assert_eq!(
            ended.with_error("note: case 1: stopped").with_error(name).with_error("costs at least").out,
            "?\n1\n"
        );
    }
}

#[test]
fn a_cost_bound_is_met_exactly_and_its_no_is_not_minus_one() {
    assert_eq!(run("solve tiles --max-cost 31", HARD_EIGHT).with_status(0).out, "31\n");
    assert_eq!(
        run("solve tiles --max-cost 30", HARD_EIGHT).with_status(3).with_error("cost bound").out,
        "?\n"
    );
}

#[test]
fn a_greedy_answer_says_how_far_off_it_can_be() {
    let ended = run("solve tiles --engine weighted-astar --weight 5", HARD_EIGHT).with_status(0);
    let ended = ended.with_error("is not proven optimal; the optimum is at least").with_error("% above it");
    assert!((31..=5 * 31).contains(&ended.out.trim().parse().unwrap()));
}

#[test]
fn all_lists_every_optimal_solution_up_to_a_cap() {
    // `analyze` counts them by other means, and finds 40 too.
    let ended = run("solve tiles --all --max-solutions 40", HARD_EIGHT).with_status(0);
    let moves: HashSet<_> = ended.out.lines().skip(1).map(|line| line.split_once(": ").unwrap().1).collect();
    assert_eq!((ended.out.lines().next(), moves.len(), &*ended.errors), (Some("31"), 40, ""));

    let capped = run("solve tiles --all --max-solutions 3 --format json", HARD_EIGHT).with_status(0);
    let numbers: Vec<_> =
        capped.with_error("more than 3").records().iter().map(|r| r["solution"].clone()).collect();
    assert_eq!(numbers, [1, 2, 3]);
    assert_eq!(run("solve snake --all --case 3", SNAKES).with_status(0).out, "-1\n");
    assert_eq!(run("solve tiles --all --max-states 10", HARD_EIGHT).with_status(3).out, "?\n");
}

#[test]
fn all_is_headed_by_the_least_of_the_costs_that_tie() {
    let routes = "source,target,weight\ns,a,1000000000.000005\ns,b,1000000000\na,t,0\nb,t,0\n";
    let out = run("solve graph --from s --to t --all", routes).with_status(0).out;
    assert_eq!((out.lines().next(), out.lines().count()), (Some("1000000000"), 3), "{out}");
}

#[test]
fn best_lists_the_cheapest_solutions_with_their_costs() {
    let routes = "source,target,weight\ns,a,1\ns,t,7\na,t,2\na,b,1\nb,a,1\nb,t,3\n";
    let best = |flags: &str| run(&format!("solve graph --from s --to t --best {flags}"), routes);
    let two = best("2").with_status(0);
    let heads: Vec<_> = two.out.lines().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!((heads, &*two.errors), (vec!["3", "  1 (cost 3)", "  2 (cost 5)"], ""));

    let records = best("200 --format json").with_status(0).records();
    let rows: Vec<_> = records.iter().map(|r| json!([r["solution"], r["cost"], r["optimal"]])).collect();
    assert_eq!(json!(rows), json!([[1, 3, true], [2, 5, false], [3, 7, false]]));
    assert_eq!(best("9 --max-cost 5").with_status(0).out, two.out);
    assert_eq!(best("9 --max-cost 2").with_status(3).out, "?\n");
    assert_eq!(run("solve snake --best 2 --case 3", SNAKES).with_status(0).out, "-1\n");

    // There are 40 of 31 moves, and parity rules out 32.
    let records = run("solve tiles --best 120 --format json", HARD_EIGHT).with_status(0).records();
    let costs: Vec<_> = records.iter().map(|record| record["cost"].as_u64().unwrap()).collect();
    assert_eq!(costs, [&[31; 40][..], &[33; 80]].concat());
}

#[test]
fn anytime_answers_a_limit_with_its_best_and_without_one_proves_it() {
    let ended = run(&format!("solve {TILES} --engine anytime --max-states 100000"), HOPELESS).with_status(0);
    let ended = ended.with_error("is not proven optimal; the optimum is at least").with_error("% above it");
    assert!(ended.out.trim().parse::<u32>().unwrap() >= 80);
    assert_eq!(
        run(&format!("solve {TILES} --engine anytime --max-states 5"), HOPELESS).with_status(3).out,
        "?\n"
    );
    let ended = run("solve snake --engine anytime", SNAKES).with_status(0);
    assert_eq!((&*ended.out, &*ended.errors), ("11\n9\n-1\n", ""));
}
