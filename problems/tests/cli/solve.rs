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
