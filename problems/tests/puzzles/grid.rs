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
fn corners_are_not_cut_and_water_joins_only_water() {
    assert_eq!(length(&["G.", ".S"], (0, 0), (1, 1)), Some(2f64.sqrt()));
    assert_eq!(length(&[".T", ".."], (0, 0), (1, 1)), Some(2.0));
    assert_eq!(length(&[".W", ".."], (0, 0), (1, 1)), Some(2.0));
    assert_eq!(length(&[".@", "O."], (0, 0), (1, 1)), None);
    assert_eq!(length(&[".WW"], (0, 0), (2, 0)), None);
    assert_eq!(length(&[".WW"], (2, 0), (0, 0)), None);
    assert_eq!(length(&["W.", "WW"], (0, 0), (1, 1)), Some(2.0));
    assert_eq!(length(&["WW", "WW"], (0, 0), (1, 1)), Some(2f64.sqrt()));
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
            ("version 1\n0 m 12 7 0 0 2 1 1\n0 m 12 7 0 0 1.5 1 1", "3:14", "a whole number"),
            ("version 1\n0 m 12 7 0 0 2 1 long", "2:18", "a number"),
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

/// A folder with `a.scen`: 150 routes on a map of rooms, which has a lake and a part that is walled off.
fn rooms() -> tempfile::TempDir {
    let mut random = fastrand::Rng::with_seed(1);
    let terrain = |x: usize, y: usize| match (x, y) {
        (40, _) => '@',
        (2..6, 2..6) => 'W',
        _ if x % 8 == 7 && y % 8 != x % 5 || y % 8 == 7 && x % 8 != y % 5 => '@',
        _ => '.',
    };
    let rows: Vec<String> = (0..47).map(|y| (0..47).map(|x| terrain(x, y)).collect()).collect();
    let squares = std::iter::repeat_with(|| (random.usize(..47), random.usize(..47)));
    let mut ends = [(3, 3), (30, 30), (30, 30), (3, 3), (9, 14), (17, 14)].into_iter().chain(squares);
    let mut end = || ends.find(|&(x, y)| terrain(x, y) != '@').map(|(x, y)| format!("{x} {y}")).unwrap();
    let routes: String = (0..150).map(|_| format!("0 a.map 47 47 {} {} 0\n", end(), end())).collect();
    let folder = tempfile::tempdir().unwrap();
    let map = format!("type octile\nheight 47\nwidth 47\nmap\n{}", rows.join("\n"));
    std::fs::write(folder.path().join("a.map"), map).unwrap();
    std::fs::write(folder.path().join("a.scen"), routes).unwrap();
    folder
}

fn run_on(folder: &tempfile::TempDir, arguments: &str) -> Output {
    run_command(command(arguments).arg(folder.path().join("a.scen")), "")
}

/// One field of each route's record.
fn field(folder: &tempfile::TempDir, flags: &str, name: &str) -> Vec<serde_json::Value> {
    let output = run_on(folder, &format!("solve grid --format json {flags}"));
    let records = output.stdout.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let values: Vec<_> = records.map(|record| record[name].clone()).collect();
    assert_eq!(values.len(), 150, "{}", output.stderr);
    values
}

#[test]
fn every_heuristic_gives_the_same_answers() {
    let folder = rooms();
    let expected = field(&folder, "--engine dijkstra", "cost");
    assert!(expected[0].is_null() && expected[1].is_null() && expected[2].is_number());
    for flags in ["", "--heuristic octile", "--heuristic landmarks"] {
        for (cost, expected) in field(&folder, flags, "cost").iter().zip(&expected) {
            let [cost, expected] = [cost, expected].map(|cost| cost.as_f64().unwrap_or(-1.0));
            assert!((cost - expected).abs() <= 1e-13 * expected.abs(), "{flags}: {cost} for {expected}");
        }
    }
    for arguments in
        ["check grid --case 1", "check grid --case 3", "compare grid --case 3 --max-states 50000"]
    {
        let output = run_on(&folder, &format!("{arguments} --heuristic landmarks"));
        assert_eq!(output.status, Some(0), "{arguments}: {}{}", output.stdout, output.stderr);
        assert!(!output.stdout.contains("falls"), "{}", output.stdout);
    }
}

#[test]
fn landmarks_are_built_once_they_would_have_paid_and_if_they_fit() {
    let folder = rooms();
    let work = |flags| field(&folder, flags, "expanded");
    let (octile, landmarks, default) = (work("--heuristic octile"), work("--heuristic landmarks"), work(""));
    let total = |work: &[serde_json::Value]| work.iter().map(|count| count.as_u64().unwrap()).sum::<u64>();
    let costs = field(&folder, "", "cost");
    let solved = |work: &[serde_json::Value]| {
        Vec::from_iter(
            work.iter().zip(&costs).filter(|(_, cost)| cost.is_number()).map(|(work, _)| work.clone()),
        )
    };
    assert!(total(&solved(&landmarks)) < total(&solved(&octile)) / 2);
    assert_eq!(total(&field(&folder, "--heuristic landmarks", "reopened")), 0);
    assert_eq!((&default[..10], &default[120..]), (&octile[..10], &landmarks[120..]));

    assert_eq!(work("--memory-limit 150KB"), work("--memory-limit 150KB --heuristic octile"));
    assert!(!field(&folder, "--memory-limit 150KB", "status").contains(&"stopped".into()));
    assert_eq!(field(&folder, "--memory-limit 150KB --heuristic landmarks", "reason")[0], "memory-limit");
}

#[test]
fn landmarks_stay_right_where_their_units_are_too_fine_for_the_map() {
    // Two corridors with a zigzag between them, too long for distances to be held exactly.
    let zigzag = |phase| (0..12_000).map(|x| if x % 8 == phase { '@' } else { '.' }).collect::<String>();
    let folder = tempfile::tempdir().unwrap();
    let map = format!("type octile\nheight 2\nwidth 12000\nmap\n{}\n{}", zigzag(2), zigzag(6));
    std::fs::write(folder.path().join("a.map"), map).unwrap();
    std::fs::write(folder.path().join("a.scen"), "0 a.map 12000 2 0 1 11999 0 0").unwrap();
    let length: f64 = run_on(&folder, "solve grid --heuristic landmarks").stdout.trim().parse().unwrap();
    // It changes sides between each two of the 3,000 walls.
    assert!((length - (9000.0 + 2999.0 * 2f64.sqrt())).abs() < 1e-7, "{length}");
}
