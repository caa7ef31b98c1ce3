use std::process::{Command, Stdio};

use crate::process::{
    BINARY, LAYERS_5X5, Running, SNAKE, TILES_2X3, TILES_3X3, TILES_4X4, TILES_5X5, counts, run,
};

fn engines() -> impl Iterator<Item = &'static str> {
    ["bfs", "parallel-bfs", "frontier", "disk"]
        .into_iter()
        .chain(cfg!(feature = "timely").then_some("timely"))
}

#[test]
fn every_engine_finds_the_two_hardest_boards_of_the_8_puzzle() {
    for engine in engines() {
        let out = run("census tiles --deepest 5 --engine", &[engine], TILES_3X3).answer();
        let (layers, boards) = out.split_at(out.find("deepest").unwrap());
        assert_eq!((counts(layers).len(), counts(layers).iter().sum()), (32, 181_440_u64), "{engine}");
        let mut boards: Vec<_> =
            boards.lines().map(|line| line.replace(|c: char| !c.is_ascii_digit() || c == '0', "")).collect();
        boards.sort();
        assert_eq!(boards, ["64785321", "86725431"], "{engine}");
    }
}

#[test]
fn every_engine_counts_the_layers_of_the_24_puzzle() {
    for engine in engines() {
        let out = run("census tiles --max-depth 15 --engine", &[engine], TILES_5X5).answer();
        assert_eq!(counts(&out), LAYERS_5X5, "{engine}");
    }
}

#[test]
fn one_way_moves_are_counted_by_all_but_frontier() {
    let expected = run("census snake", &[], SNAKE).answer();
    assert_eq!(counts(&expected).len(), 12);
    for engine in engines() {
        let ended = run("census snake --engine", &[engine], SNAKE);
        if engine == "frontier" {
            ended.assert_fails(2, "frontier needs moves that can be undone");
        } else {
            assert_eq!(ended.answer(), expected, "{engine}");
        }
    }
}

#[test]
fn a_count_that_is_cut_short_says_so() {
    let to_depth = run("census tiles --max-depth 2", &[], TILES_4X4);
    assert!(to_depth.err.contains("7 states to depth 2; there may be deeper ones"));
    assert_eq!(to_depth.answer(), "0 1\n1 2\n2 4\n");
    for engine in engines() {
        for limit in ["--time-limit=50ms", "--max-states=100", "--memory-limit=300KiB"] {
            let ended = run("census tiles --engine", &[engine, limit], TILES_4X4);
            ended.assert_fails(3, "stopped by");
            assert!(ended.out.is_empty() || ended.err.contains("the census is incomplete"), "{ended:?}");
        }
    }
}

#[test]
fn flags_for_another_engine_and_several_instances_are_refused() {
    run("census tiles --engine bfs --work-dir unused", &[], TILES_2X3)
        .assert_fails(2, "--work-dir needs --engine disk");
    run("census tiles --engine astar", &[], TILES_2X3).assert_fails(2, "no census engine is called");
    run("census snake", &[], &format!("{SNAKE}\n{SNAKE}")).assert_fails(2, "--case");
}

#[test]
fn a_closed_pipe_ends_an_endless_census_quietly() {
    let folder = tempfile::tempdir().unwrap();
    let board = folder.path().join("board.txt");
    std::fs::write(&board, TILES_4X4).unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ended = Command::new(BINARY)
        .args(["census", "tiles"])
        .arg(board)
        .stdout(writer)
        .stderr(Stdio::piped())
        .output();
    let ended = ended.unwrap();
    assert_eq!((ended.status.code(), &ended.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn disk_solves_in_a_temporary_folder_that_it_removes() {
    let temporary = tempfile::tempdir().unwrap();
    let mut command = Command::new(BINARY);
    command.args(["solve", "tiles", "--engine", "disk"]).env("TMPDIR", temporary.path());
    let boards = "8 6 7 2 5 4 3 0 1\n2 1 3 4 5 6 7 8 0\n";
    assert_eq!(Running::new(&mut command, boards).finish().answer(), "31\n-1\n");
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn layers_are_the_published_ones() {
    let data = std::path::PathBuf::from(std::env::var_os("STATEWALK_DATA").unwrap());
    let published = std::fs::read_to_string(data.join("tiles-layers.json")).unwrap();
    let published: std::collections::HashMap<String, Vec<u64>> = serde_json::from_str(&published).unwrap();
    for (shape, board, depth) in [
        ("3x3", TILES_3X3, 31),
        ("2x5", "1 2 3 4 5 / 6 7 8 9 0", 55),
        ("3x4", "1 2 3 4 / 5 6 7 8 / 9 10 11 0", 22),
        ("4x4", TILES_4X4, 18),
    ] {
        for engine in engines() {
            let out =
                run("census tiles --engine", &[engine, "--max-depth", &depth.to_string()], board).answer();
            assert_eq!(counts(&out), published[shape][..=depth], "{shape}, {engine}");
        }
    }
}
