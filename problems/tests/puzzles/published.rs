//! Other people's benchmark files, in the folder that `STATEWALK_DATA` names. Run in release mode.

use std::path::PathBuf;

use crate::grid::assert_stated_lengths;
use crate::support::*;

fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("STATEWALK_DATA").expect("STATEWALK_DATA names the data folder"))
        .join(name)
}

fn text(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn rush_hour_matches_the_moves_and_state_counts() {
    let file = text("rush.txt");
    let column = |at| file.lines().map(move |row| row.split(' ').nth(at).unwrap().parse::<u64>().unwrap());
    let moves: Vec<_> = column(0).map(|moves| moves.to_string()).collect();
    assert_eq!(moves.len(), 56);
    assert_engines_answer("rush-hour", "bfs parallel-bfs memo-dfs dijkstra astar", &file, &moves.join("\n"));
    for (row, states) in file.lines().zip(column(2)) {
        let layers = printed("census rush-hour", row);
        let counts = layers.lines().map(|layer| layer.split_once(' ').unwrap().1.parse::<u64>().unwrap());
        assert_eq!(counts.sum::<u64>(), states, "{row}");
    }
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn astar_matches_every_moving_ai_scenario() {
    let solve = |map| {
        let name = format!("movingai/{map}.map.scen");
        let output = run_command(command("solve grid --engine astar").arg(path(&name)), "");
        assert_stated_lengths(&text(&name), &output.stdout)
    };
    assert_eq!(["16room_000", "AR0418SR", "arena", "den312d"].map(solve).iter().sum::<usize>(), 3214);
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn every_sokoban_level_is_read() {
    use statewalk_problems::sokoban::{Metric, read};
    for (name, levels) in [("microban.xsb", 155), ("microban3_crlf.xsb", 101), ("yasgen.sok", 28)] {
        let source = statewalk::cli::Source::open(path("sokoban").join(name)).unwrap();
        assert_eq!(read(&source, Metric::Pushes).unwrap().len(), levels);
    }
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn microban_matches_the_known_optima() {
    let (levels, optima) = (text("sokoban/microban.xsb"), text("sokoban/microban-optimal.tsv"));
    for (column, metric) in [(1, "pushes"), (2, "moves")] {
        let rows = optima.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>());
        let mut matched = 0;
        for row in rows.filter(|row| row[column] != "-") {
            // A limit on states, unlike one on time, gives the same result on any machine.
            let arguments = format!("solve sokoban --metric {metric} --case {} --max-states 4000000", row[0]);
            let answer = run(&arguments, &levels).stdout;
            assert!([row[column], "?"].contains(&answer.trim()), "{metric} of level {}: {answer}", row[0]);
            matched += usize::from(answer.trim() == row[column]);
        }
        println!("{matched} levels matched in {metric}");
        assert!(matched >= 140);
    }
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn the_textbook_generates_as_many_boards_as_korf_did() {
    let table = text("korf100-nodes.tsv");
    let (cases, counts): (Vec<_>, Vec<_>) =
        table.lines().skip(1).filter_map(|row| row.split_once('\t')).unzip();
    assert_eq!(cases.len(), 13);
    let flags = "--goal blank-first --engine idastar --textbook --time-limit 10m --format csv";
    let mut command = command(&format!("compare tiles {flags} --case {} --expect", cases.join(",")));
    let output = run_command(command.arg(path("korf100.out")), text("korf100.txt"));
    assert_eq!(output.status, Some(0), "{}", output.stderr);
    let generated = output.stdout.lines().skip(1).take(13).filter_map(|record| record.split(',').nth(9));
    assert_eq!(generated.collect::<Vec<_>>(), counts);
}
