use crate::{Ended, HARD_EIGHT, HOPELESS, SNAKES, TILES, run};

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

/// Boards that are 31, 1 and no number of moves from the goal.
const EIGHTS: &str = "8 6 7 2 5 4 3 0 1\n1 2 3 4 5 6 7 0 8\n2 1 3 4 5 6 7 8 0\n";

/// Compares with `--expect`, and a file that holds `optima`.
fn expecting(arguments: &str, input: &str, optima: impl AsRef<[u8]>) -> Ended {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, optima).unwrap();
    run(&format!("compare {arguments} --expect {}", file.path().display()), input)
}

#[test]
fn each_value_in_a_list_is_a_row_with_its_own_means() {
    let arguments = "tiles --engine idastar --heuristic manhattan,tables --case 1-2 --format json";
    let records = expecting(arguments, EIGHTS, "31\n1\n-1\n").with_status(0).records();
    let variants: Vec<_> = records.iter().map(|record| record["variant"].as_str().unwrap()).collect();
    assert_eq!(variants, ["heuristic=manhattan", "heuristic=tables"].repeat(3));
    assert!(records[0]["expected"] == 31 && records[1]["preparation_seconds"].as_f64() > Some(0.0));
    let generated = |record: usize| records[record]["generated"].as_f64().unwrap();
    assert!(generated(1) < generated(0));
    for row in 0..2 {
        let mean = records[4 + row]["geomean_generated"].as_f64().unwrap();
        assert!((mean - (generated(row) * generated(2 + row)).sqrt()).abs() < 0.001, "{records:?}");
    }
}

#[test]
fn variants_that_ask_different_questions_are_no_fault() {
    let ended = run("compare tiles --engine astar --goal blank-first,blank-last", EIGHTS).with_status(0);
    assert_eq!(ended.errors.matches("count as different problems").count(), 1, "{ended:?}");
}

#[test]
fn a_variant_that_refuses_an_instance_leaves_the_others_their_rows() {
    let ended =
        run("compare tiles --engine astar --goal 1230,123456780 --format json", HARD_EIGHT).with_status(2);
    let records = ended.with_error("with goal=1230").records();
    assert!(records[0]["status"] == "unfit" && records[1]["cost"] == 31, "{records:?}");
}

#[test]
fn expected_optima_are_read_as_people_save_them() {
    for optima in ["31\n1\n-1", "\u{feff}# moves\r\n31.0\r\n\r\n 1 # easy\r\n-1.0\r\n", "\"31\",\n?;\n?\n"] {
        expecting("tiles --engine astar", EIGHTS, optima).with_status(0);
    }
}

#[test]
fn a_mismatch_is_a_fault_of_its_instance() {
    for (optima, fault) in [
        ("29\n1\n-1", "case 1: astar claims that 31 is optimal, but the expected optimum is 29"),
        ("31\n3\n-1", "case 2: astar found a path of cost 1, but the expected optimum is 3"),
        ("31\n-1\n-1", "case 2: astar found a path of cost 1, but no solution is expected"),
        ("31\n1\n7", "case 3: astar claims that there is no solution"),
    ] {
        let ended = expecting("tiles --engine astar", EIGHTS, optima).with_status(1).with_error(fault);
        assert!(ended.out.contains("FAULT: in 1 of 3"), "{ended:?}");
    }
}

#[test]
fn an_expected_fraction_holds_to_its_last_digit() {
    for (optimum, status) in [("1.41", 0), ("1.42", 0), ("1.41421", 0), ("1.40", 1), ("1.4144", 1), ("1", 1)]
    {
        let road = "source,target,weight\na,b,1.4142135623\n";
        expecting("graph --from a --to b --engine astar", road, optimum).with_status(status);
    }
}

#[test]
fn a_bad_file_of_optima_is_refused_before_any_search() {
    for (optima, cause) in [
        ("31\n1", "holds 3 instances, and this file has optima for 2"),
        ("31\n1\n-1\n5", ":4:"),
        ("moves\n1\n-1", ":1:"),
        ("31\n2 1\n-1", ":2:"),
        ("31\n1.5\n-1", "one cost of tiles"),
        ("31\n-2\n-1", "one cost of tiles"),
        ("", "empty"),
    ] {
        assert_eq!(expecting("tiles", EIGHTS, optima).with_status(2).with_error(cause).out, "");
    }
}

#[test]
fn the_plot_is_written_or_refused_before_any_search() {
    let folder = tempfile::tempdir().unwrap();
    let plot = |name: &str| {
        run(
            &format!("compare tiles --engine astar,bfs --plot {}", folder.path().join(name).display()),
            EIGHTS,
        )
    };
    for (name, cause) in [("plot.png", "SVG"), ("absent/plot.svg", "cannot write")] {
        assert_eq!(plot(name).with_status(2).with_error(cause).out, "");
    }
    plot("plot.svg").with_status(0);
    assert!(std::fs::read_to_string(folder.path().join("plot.svg")).unwrap().contains(">bfs: 3 of 3<"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn several_cases_come_in_the_order_of_the_file() {
    assert_eq!(run("solve tiles --case 3,1", EIGHTS).with_status(0).out, "31\n-1\n");
    for (cases, cause) in [("2-4", "no case 4"), ("3-2", "lower number"), ("0-2", "1 or more")] {
        run(&format!("solve tiles --case {cases}"), EIGHTS).with_status(2).with_error(cause);
    }
    run("census tiles --case 1,2", EIGHTS).with_status(2).with_error("one instance");
}
