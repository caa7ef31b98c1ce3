use crate::{HARD_EIGHT, HOPELESS, SNAKES, TILES, run};

#[test]
fn every_engine_is_in_the_table_or_listed_as_unfit() {
    let out = run("compare pattern", "2 1\nXO OX\n").with_status(0).out;
    for engine in ["bfs", "parallel-bfs", "memo-dfs", "dijkstra", "astar", "idastar"] {
        assert!(out.lines().any(|row| row.split_whitespace().take(3).eq([engine, "optimal", "1"])), "{out}");
    }
    assert!(
        out.contains("unfit: bidirectional needs goals and predecessors") && out.contains("1.0x"),
        "{out}"
    );
}

#[test]
fn records_come_for_each_instance_and_then_in_total() {
    let records =
        run("compare snake --engine memo-dfs,bfs --repeat 3 --format json", SNAKES).with_status(0).records();
    let costs: Vec<_> = records.iter().map(|record| record["cost"].as_i64()).collect();
    assert_eq!(costs, [Some(11), Some(11), Some(9), Some(9), None, None, None, None]);
    assert!(records[0]["engine"] == "memo-dfs" && records[0]["runs"] == 3);
    assert!(records[7]["status"] == "total" && records[7]["answered"] == 3 && records[7]["runs"] == 9);

    let csv = run("compare snake --engine bfs --totals --format csv", SNAKES).with_status(0).out;
    assert!(
        matches!(csv.lines().collect::<Vec<_>>()[..], [header, total] if header.starts_with("case,engine,") && total.starts_with(",bfs,total,"))
    );
}

#[test]
fn stopped_engines_are_no_failure_unless_all_stop() {
    let out = run("compare tiles --engine bfs,astar --max-states 50000", HARD_EIGHT).with_status(0).out;
    assert!(out.contains("stopped (max-states)") && out.contains("optimal"), "{out}");
    run("compare tiles --engine bfs,astar --max-states 50", HARD_EIGHT).with_status(3);
}

#[test]
fn a_hopeless_engine_stops_by_default() {
    let ended =
        run(&format!("compare {TILES} --engine idastar,weighted-astar --weight 5"), HOPELESS).with_status(0);
    assert!(ended.with_error("default time limit").out.contains("stopped (time-limit)"));
}

#[test]
fn naming_an_engine_that_does_not_fit_is_bad_usage_but_the_rest_run() {
    let ended = run("compare pattern --engine bidirectional,bfs", "2 1\nXO OX\n").with_status(2);
    assert!(ended.with_error("needs goals and predecessors").out.contains("optimal"));
}

#[test]
fn a_limit_on_the_preparation_stops_only_the_engines_that_need_it() {
    let two_moves = "1 2 3 4 5 6 7 8 9 10 11 12 13 0 14 15";
    let command = "compare tiles --heuristic tables --memory-limit 10MiB --engine";
    let out = run(&format!("{command} bfs,astar"), two_moves).with_status(0).out;
    for row in [["bfs", "optimal", "2"], ["astar", "stopped", "(memory-limit)"]] {
        assert!(out.lines().any(|line| line.split_whitespace().take(3).eq(row)), "{out}");
    }
    let records = run(&format!("{command} astar --format json"), two_moves).with_status(3).records();
    assert_eq!(records[0]["reason"], "memory-limit");
}

#[test]
fn an_unproven_path_is_no_fault_and_a_run_that_took_all_its_time_is_not_repeated() {
    let out = run("compare tiles --engine dfs,anytime,astar", HARD_EIGHT).with_status(0).out;
    for row in [&["dfs", "unproven"][..], &["anytime", "optimal", "31"]] {
        assert!(
            out.lines().any(|line| line.split_whitespace().collect::<Vec<_>>().starts_with(row)),
            "{out}"
        );
    }
    let command = format!("compare {TILES} --engine anytime --time-limit 1s --repeat 3 --format json");
    let records = run(&command, HOPELESS).with_status(0).records();
    assert!(records[0]["optimal"] == false && records[0]["runs"] == 1, "{records:?}");
}
