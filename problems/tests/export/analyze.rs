use std::path::PathBuf;

use serde_json::{Value, json};

use crate::{HOPELESS_TILES, SNAKE, WALLED_SNAKE, run};

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_eight_puzzle_has_its_published_figures() {
    let found = run("analyze tiles --format json", "1 2 3 4 5 6 7 8 0").json();
    assert_eq!([&found["states"], &found["transitions"], &found["hardest_cost"]], [181_440, 483_840, 31]);
    assert_eq!([&found["goals"], &found["dead_ends"], &found["components"]], [1, 0, 1]);
    assert_eq!([&found["optimal_cost"], &found["optimal_solutions"]], [&json!(0), &json!("1")]);
    // OEIS A089473.
    let layers = found["layers"].as_array().unwrap();
    assert_eq!((layers.len(), &layers[24], &layers[31]), (32, &json!(24_047), &json!(2)));
}

#[test]
fn each_instance_gets_a_line_and_a_stopped_one_claims_nothing() {
    let ran = run("analyze snake --format json --max-states 5", &format!("{SNAKE}{WALLED_SNAKE}"));
    assert_eq!(ran.status, 3);
    let [stopped, walled] = &json_lines(&ran.out)[..] else { panic!("{}", ran.out) };
    assert_eq!([&stopped["status"], &stopped["reason"]], ["stopped", "max-states"]);
    assert!(stopped["states"].is_null() && stopped["optimal_solutions"].is_null());
    assert_eq!([&walled["status"], &walled["optimal_solutions"]], ["unsolvable", "0"]);
    assert_eq!([&walled["case"], &walled["states"], &walled["dead_ends"]], [2, 2, 2]);
    assert!(walled["optimal_cost"].is_null() && walled["hardest_state"].is_null());
}

#[test]
fn time_and_memory_limits_stop_it() {
    for limit in ["--time-limit 50ms", "--memory-limit 4MiB"] {
        let ran = run(&format!("analyze tiles {limit}"), HOPELESS_TILES);
        assert_eq!((ran.status, ran.out.as_str()), (3, "?\n"));
    }
}

#[test]
fn the_text_draws_the_layers_to_scale() {
    let ran = run("analyze graph --from a --to c", "source,target\na,b\na,b\na,x\nb,c\n");
    assert!(
        ran.out.contains("optimal solutions  2\n") && ran.out.contains("dead ends          1\n"),
        "{}",
        ran.out
    );
    let bars: Vec<_> = ran.out.lines().map(|line| line.matches('█').count()).filter(|&bar| bar > 0).collect();
    assert_eq!(bars, [20, 40, 20]);
}

#[test]
fn a_deep_space_shares_its_bars_among_layers() {
    let chain: String = (0..999).map(|n| format!("{n},{}\n", n + 1)).collect();
    let ran = run("analyze graph --from 0 --to 999", &format!("source,target\n{chain}"));
    let counts =
        ran.out.lines().filter(|line| line.contains('█')).map(|line| line.split_whitespace().nth(1).unwrap());
    assert!(counts.clone().count() <= 64);
    assert_eq!(counts.map(|count| count.parse::<u32>().unwrap()).sum::<u32>(), 1000);
}

#[test]
fn a_free_cycle_makes_the_count_unbounded() {
    let ran = run(
        "analyze graph --from s --to g --format json",
        "source,target,weight\ns,a,1\na,b,0\nb,a,0\na,g,1\n",
    );
    assert_eq!(ran.json()["optimal_solutions"], "unbounded");
}

#[test]
#[ignore = "needs Michael Fogleman's rush.txt in the folder STATEWALK_DATA"]
fn rush_hour_has_the_published_state_counts() {
    let folder = PathBuf::from(std::env::var_os("STATEWALK_DATA").expect("STATEWALK_DATA is not set"));
    let rows = std::fs::read_to_string(folder.join("rush.txt")).unwrap();
    let found = json_lines(&run("analyze rush-hour --format json", &rows).out);
    assert_eq!((found.len(), rows.lines().count()), (56, 56));
    for (row, found) in rows.lines().zip(found) {
        let published: Vec<u64> = row.split_whitespace().filter_map(|word| word.parse().ok()).collect();
        assert_eq!([&found["optimal_cost"], &found["states"]], [published[0], published[1]], "{row}");
    }
}
