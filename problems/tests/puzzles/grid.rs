use std::sync::Arc;

use statewalk_problems::grid::{GridError, Map, Route, Square, read, read_map};

use crate::saved_files::as_saved;
use crate::support::*;

fn length(rows: &[&str], (x, y): (u16, u16), goal: (u16, u16)) -> Option<f64> {
    let map = Arc::new(Map::new(rows).unwrap());
    let route = Route::new(map, Square { x, y }, Square { x: goal.0, y: goal.1 }).unwrap();
    statewalk::solve(&route).unwrap().solution.map(|solution| solution.cost)
}

/// `answers` are within the files' rounding of the lengths that `scenario` states.
#[track_caller]
pub(crate) fn assert_stated_lengths(scenario: &str, answers: &str) -> usize {
    let stated: Vec<f64> =
        scenario.lines().filter_map(|row| row.split_whitespace().nth(8)?.parse().ok()).collect();
    assert_eq!(stated.len(), answers.lines().count());
    for (answer, stated) in answers.lines().zip(&stated) {
        assert!((answer.parse::<f64>().unwrap() - stated).abs() <= 0.006, "{answer} for {stated}");
    }
    stated.len()
}

#[test]
fn every_exact_engine_answers_the_sample() {
    for engine in ["memo-dfs", "dijkstra", "astar", "idastar", "parallel-idastar", "bidirectional"] {
        let answers = printed(&format!("solve grid samples/grid.scen --engine {engine}"), "");
        assert_eq!(assert_stated_lengths(&sample("grid.scen"), &answers), 3);
    }
}

#[test]
fn corners_are_not_cut_and_water_is_not_entered() {
    assert_eq!(length(&["G.", ".S"], (0, 0), (1, 1)), Some(2f64.sqrt()));
    assert_eq!(length(&[".T", ".."], (0, 0), (1, 1)), Some(2.0));
    assert_eq!(length(&[".W", ".."], (0, 0), (1, 1)), Some(2.0));
    assert_eq!(length(&[".@", "O."], (0, 0), (1, 1)), None);
    assert_eq!(length(&[".WW"], (0, 0), (2, 0)), None);
    assert_eq!(length(&[".WW"], (2, 0), (0, 0)), Some(2.0));
}

#[test]
fn a_map_is_found_by_its_base_name_and_read_once() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my map.map"), sample("grid.map")).unwrap();
    let path = folder.path().join("a.scen");
    std::fs::write(&path, sample("grid.scen").replace("grid.map", "maps\\old/my map.map")).unwrap();
    let routes = read(&statewalk::cli::Source::open(&path).unwrap(), None).unwrap();
    assert!(Arc::ptr_eq(routes[0].map(), routes[2].map()));
    assert_eq!(routes[0].stated_length(), Some(11.0));
}

#[test]
fn maps_are_read_as_people_save_them() {
    let clean = read_map(&source(&sample("grid.map"))).unwrap();
    for (form, bytes) in as_saved(&sample("grid.map"), true) {
        let source = statewalk::cli::Source::from_reader("in", &bytes[..]).unwrap();
        assert_eq!(read_map(&source).as_ref(), Ok(&clean), "{form}");
    }
    let plain = "type octile\nheight 1\nwidth 2\nmap\n.@";
    assert_read_alike(
        read_map,
        plain,
        &["type octile\nwidth 2\nheight 1\nmap\n.@", &format!("Riverbank\n{plain}")],
    );
}

#[test]
fn bad_scenarios_are_refused() {
    assert_refused(|source| read(source, None), &[("version 1\n0 a.map 2 2 0 0 1 1 1", "2:3", "--map")]);
    assert_refused(
        |source| read(source, Some(&sample_path("grid.map"))),
        &[
            ("version 2\n0 m 12 7 0 0 1 1 1", "1:9", "version 1"),
            ("version 1", "1:10", "expected a row"),
            ("version 1\n0 m 12 7 0 0 1 1", "2:17", "9 fields but found 8"),
            ("version 1\n0 m 12 7 0 0 1 1 1,41", "2:20", "9 fields but found 10"),
            ("version 1\n0 m 7 12 0 0 1 1 1", "2:5", "the map's width"),
            ("version 1\n0 m 12 7 0 7 1 1 1", "2:12", "0 to 6"),
            ("version 1\n0 m 12 7 0 0 2 1 1", "2:14", "not passable"),
            ("version 1\n0 m 12 7 0 0 1 1 long", "2:18", "a number"),
            (&sample("grid.map"), "1:1", "this is a map"),
        ],
    );
}

#[test]
fn bad_maps_are_refused() {
    assert_refused(
        read_map,
        &[
            ("type hex\nheight 1\nwidth 1\nmap\n.", "1:6", "octile"),
            ("type octile\nheight 99999999999\nwidth 1\nmap\n.", "2:8", "1 to 20000"),
            ("type octile\nheight 20000\nwidth 20000\nmap\n.", "5:2", "20000 squares but found 1"),
            ("type octile\nheight 1\nwidth 1\n.", "4:1", "the word map"),
            ("type octile\nheight 2\nwidth 1\nmap\n.", "5:2", "row 2 of 2"),
            ("type octile\nheight 1\nwidth 1\nmap\n.\n.", "6:1", "found more"),
            ("type octile\nheight 1\nwidth 2\nmap\n.x", "5:2", "but found x"),
        ],
    );
}

#[test]
fn the_library_twin_has_typed_errors() {
    assert_eq!(Map::new(&["..", "."]), Err(GridError::Shape(1)));
    assert_eq!(Map::new(&[".é"]), Err(GridError::Terrain('é')));
    assert_eq!(Map::new(&[""]), Err(GridError::Size(0, 1)));
    let map = Arc::new(Map::new(&[".@"]).unwrap());
    let [free, wall, off] = [0, 1, 2].map(|x| Square { x, y: 0 });
    assert_eq!(Route::new(map.clone(), free, wall), Err(GridError::Blocked(wall)));
    assert_eq!(Route::new(map, off, free), Err(GridError::Outside(off)));
}

#[test]
fn show_draws_the_path_on_the_map() {
    let shown = printed("solve grid samples/grid.scen --case 1 --show", "");
    assert!(
        shown.starts_with("11\nA**********B\n") && shown.ends_with("from (0,0) to (11,0): 11 E\ncost 11\n"),
        "{shown}"
    );
}
