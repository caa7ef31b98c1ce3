//! One instance that cannot be searched does not block the others.

use crate::run;

/// Three cases, of which the second is past the limit on a board's narrower side.
fn cases() -> String {
    format!("2 1\nXO OX\n17 17\n{}1 1\nX X\n", format!("{0} {0}\n", ".".repeat(17)).repeat(17))
}

const MESSAGE: &str = "error: case 2: <stdin>:3:1: a board has";

#[test]
fn solve_keeps_its_place_and_fails_only_if_it_is_asked_for() {
    assert_eq!(run("solve pattern", &cases()).with_status(2).with_error(MESSAGE).out, "1\n?\n0\n");
    assert_eq!(run("solve pattern --case 2 --all", &cases()).with_status(2).with_error(MESSAGE).out, "?\n");
    let other = run("solve pattern --case 3", &cases()).with_status(0);
    assert_eq!((other.out.as_str(), other.errors.as_str()), ("0\n", ""));
    assert_eq!(run("solve pattern --max-states 1", &cases()).with_status(2).out.lines().count(), 3);
}

#[test]
fn a_malformed_file_is_still_refused_whole() {
    let ended =
        run("solve pattern --case 1", &(cases() + "1 1\nX ?")).with_status(2).with_error("<stdin>:24:3");
    assert_eq!(ended.out, "");
}

#[test]
fn every_record_of_it_gives_the_place_and_the_cause() {
    for command in ["solve", "solve --best 1", "analyze", "compare --engine bfs"] {
        let ended = run(&format!("{command} pattern --format json"), &cases());
        let records = ended.with_status(2).with_error(MESSAGE).records();
        let of_case = |case: usize| records.iter().find(|record| record["case"] == case).unwrap();
        assert_eq!(
            [1, 2, 3].map(|case| &of_case(case)["status"]),
            ["solved", "unfit", "solved"],
            "{command}"
        );
        let message = of_case(2)["message"].as_str().unwrap();
        assert!(message.starts_with("<stdin>:3:1: ") && message.ends_with("17 x 17"), "{message}");
    }
}

#[test]
fn the_other_commands_go_on_past_it() {
    for (command, phrase) in [
        ("check", "case 2: ?\ncase 3: no faults"),
        ("analyze", "case 2\n?\n\ncase 3\nstates"),
        ("compare --engine bfs,astar", " 2/3 "),
        ("compare --engine bfs --totals", " 2/3 "),
    ] {
        let ended = run(&format!("{command} pattern"), &cases()).with_status(2).with_error(MESSAGE);
        assert!(ended.out.contains(phrase), "{ended:#?}");
    }
    for command in ["export", "census"] {
        run(&format!("{command} pattern --case 3"), &cases()).with_status(0);
        run(&format!("{command} pattern --case 2"), &cases()).with_status(2).with_error(MESSAGE);
        run(&format!("{command} pattern"), &cases()).with_status(2).with_error("holds 3 instances");
    }
}
