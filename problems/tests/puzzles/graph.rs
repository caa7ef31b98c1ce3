use statewalk::cli::{InputError, Plugin, Source};
use statewalk_problems::graph::{Graph, GraphBuilder, GraphError, GraphPlugin, Weight, read};

use crate::support::*;

const EXACT: &str = "memo-dfs dijkstra astar idastar parallel-idastar bidirectional";

fn a_to_b(source: &Source) -> Result<Vec<Graph>, InputError> {
    read(source, &["a"], &["b"])
}

fn json(edges: &str) -> String {
    format!(r#"{{"directed":true,"nodes":[{{"id":"a"}},{{"id":"b"}}],"edges":[{edges}]}}"#)
}

#[test]
fn every_exact_engine_answers_the_cases() {
    assert_engines_answer("graph", EXACT, &case("graphs.jsonl"), &case("graphs.out"));
    printed("check graph", case("graphs.jsonl"));
}

#[test]
fn direction_links_integer_ids_and_default_weights_are_honoured() {
    let graph = r#"{"directed":DIRECTED,"nodes":[{"id":1},{"id":2},{"id":3}],"links":[{"source":2,"target":1},{"source":2,"target":3,"weight":2.5}]}"#;
    let both = graph.replace("DIRECTED", "false") + "\n" + &graph.replace("DIRECTED", "true");
    assert_engines_answer("graph --from 1 --to 3", EXACT, &both, "3.5 -1");
    assert_eq!(solve("graph --from 1 --from 2 --to 3 --to 1", &both), "0 0");
}

#[test]
fn whole_weights_keep_every_digit() {
    let edges = "source,target,weight\na,b,18446744073709551619\na,c,18446744073709551616\nc,b,2.0";
    assert_engines_answer("graph --from a --to b", EXACT, edges, "18446744073709551618");
    let overflowing = run("solve graph --from a --to b", format!("a,c,{}\nc,b,1", u128::MAX));
    assert_eq!((overflowing.status, overflowing.stderr.contains("overflow")), (Some(2), true));
    assert_eq!(solve("graph --from a --to b", "a,c,0.5\nc,b,1.5"), "2");
}

#[test]
fn an_overestimate_is_noted_and_does_not_mislead_the_default_engine() {
    let graph = case("graphs.jsonl").lines().nth(1).unwrap().to_owned();
    assert_eq!(run("solve graph", &graph).stderr, "", "admissible, though not consistent");
    let overestimating = graph.replace("\"heuristic\": 11", "\"heuristic\": 99");
    let output = run("solve graph", &overestimating);
    assert_eq!(output.stdout, "14\n");
    assert!(output.stderr.contains("the heuristic of a is 99, but a goal is only 12 away"));
    assert_eq!(run("check graph", &overestimating).status, Some(1));
    // A heuristic for one goal says nothing of another.
    assert_eq!(solve("graph --to b --engine astar", &graph), "4");
}

#[test]
fn all_forms_of_an_edge_list_read_alike() {
    assert_read_alike(
        a_to_b,
        "source,target,weight\na,c,1\nc,b,2",
        &[
            "a,c,1\nc,b,2",
            "Roads\na\tc\t1\nc\tb\t2",
            "sep=;\nSource;Target;Weight;\na;c;1;\n;;;\nc;b;2;",
            "Roads, by length,,\n\"weight\",\"source\",\"target\",note\n\"1\",\"a\",\"c\",\"two\nlines, \"\"quoted\"\"\"\n 2 , c , b ,",
            "source,target,weight\na,c,1\n# a remark\nsource,target,weight\nc,b,2.0",
            "# source,target,weight\na,c,1\nc,b,2",
        ],
    );
    assert_eq!(solve("graph --from source --to target", "source,a,1\na,target,1\nsource,target,5"), "2");
    assert_eq!(solve("graph --from #1 --to b", "#1,c\nc,b"), "2");
}

#[test]
fn what_export_writes_is_read_back() {
    let lone_node = "[[0,0],[1,1]]".to_owned();
    let no_goal = "[[0,0,0],[0,0,0],[0,0,1]]".to_owned();
    let inputs = [
        ("snake", sample("snake.txt")),
        ("snake", lone_node),
        ("snake", no_goal),
        ("pattern --case 1", sample("pattern.txt")),
        ("grid --map samples/grid.map --case 2", sample("grid.scen")),
        ("graph --from a --to b", "a,b,340282366920938463463374607431768211455".to_owned()),
    ];
    for (puzzle, input) in inputs {
        let answer = solve(&format!("{puzzle} --engine dijkstra"), &input);
        for format in ["json", "csv", "graphml"] {
            assert_eq!(
                solve("graph", printed(&format!("export {puzzle} --format {format}"), &input)),
                answer
            );
        }
    }
}

#[test]
fn an_export_that_was_cut_short_never_claims_that_there_is_no_solution() {
    for format in ["json", "csv", "graphml"] {
        let part = run(&format!("export snake samples/snake.txt --max-depth 2 --format {format}"), "").stdout;
        let refused = run("solve graph", &part);
        assert_eq!(
            (refused.status, refused.stderr.contains("cut short")),
            (Some(2), true),
            "{}",
            refused.stderr
        );
        let answered = run("solve graph --to s1", &part);
        assert_eq!((answered.stdout.as_str(), answered.stderr.contains("cut short")), ("1\n", true));
    }
}

#[test]
fn bad_graphs_are_refused() {
    let weighing = |weight: &str| json(&format!(r#"{{"source":"a","target":"b","weight":{weight}}}"#));
    assert_refused(
        a_to_b,
        &[
            (&weighing("-1"), "1:95", "negative"),
            (&weighing("null"), "1:95", "a finite number"),
            (&weighing("\"(1, 2)\""), "1:95", "a finite number"),
            (&weighing("1e999"), "1:95", "a finite number"),
            (&weighing(&"9".repeat(40)), "1:95", "2^128"),
            (&json(r#"{"source":"a","target":"z"}"#), "1:82", "one of the nodes"),
            (&json(r#"{"source":"a"}"#), "1:59", "no target"),
            (&json(&"[".repeat(100_000)), "1:100060", "JSON"),
            (r#"{"nodes":[{"id":"a"},{"id":"a"}],"edges":[]}"#, "1:28", "two nodes"),
            (r#"{"nodes":[{"id":null}],"edges":[]}"#, "1:17", "a string, a number"),
            (
                r#"{"graph":{"format":"statewalk-graph","version":2},"nodes":[],"edges":[]}"#,
                "1:48",
                "version 1",
            ),
            ("{\"nodes\":[\n{\"id\":\"é\"}", "2:11", "the end of the input"),
            (&(json("") + "\nmore"), "2:1", "{ to begin a graph"),
            ("source,target,weight", "1:21", "an edge"),
            ("source,target,weight\na,b", "2:4", "3 fields but found 2"),
            ("source,target,weight\na,b,1,5", "2:7", "3 fields but found 4"),
            ("source,target,weight\na,b,", "2:5", "a finite number"),
            ("source,target,weight\na,b,NaN", "2:5", "a finite number"),
            ("source,target,weight\na,,1", "2:3", "a node's name"),
            ("source,target,weight,note\na,b,9,\"x\na,b,1,y", "2:7", "never closed"),
            ("source,target,weight,weight\na,b,1,2", "1:22", "two columns"),
            ("a,b,0.5\na,b,9007199254740993", "2:5", "lose digits"),
            ("a,b,1\nsource,target,weight\na,b,2", "1:1", "above the header"),
            ("here,there,cost\na,b,2", "1:12", "call the columns"),
            ("a,c,1", "1:1", "--to names b"),
        ],
    );
    assert_refused(|source| read(source, &[], &["b"]), &[("a,b,1", "1:1", "--from")]);
    assert_refused(|source| read(source, &["a"], &[]), &[("a,b,1", "1:1", "--to")]);
}

#[test]
fn the_library_twin_tells_parallel_edges_apart() {
    let edges = GraphBuilder::undirected().edge("b", "a", 9).edge("b", "a", 2).edge("a", "b", 6);
    assert_eq!(edges.clone().build(), Err(GraphError::NoStart));
    let graph = edges.start("a").goal("b").heuristic("a", 2).build().unwrap();
    let edge = statewalk::solve(&graph).unwrap().solution.unwrap().actions[0];
    assert_eq!((edge.index, graph.id(edge.source), graph.id(edge.target)), (1, "a", "b"));
    assert_eq!(Weight::try_from(-0.5), Err(GraphError::Negative));
    assert_eq!(Weight::try_from(f64::NAN), Err(GraphError::NotANumber));
}

#[test]
fn names_cannot_drive_the_terminal() {
    let shown = printed("solve graph --from a --to b --show", "a,\x1b[2J\n\x1b[2J,b");
    assert!(shown.contains("[2J to b") && !shown.contains('\x1b'), "{shown:?}");
}

#[test]
fn names_survive_a_round_trip() {
    let edges = "a,\"=1,\n\"\"2\"\"\"\n\"=1,\n\"\"2\"\"\",b";
    for format in ["json", "csv", "graphml"] {
        let exported = printed(&format!("export graph --from a --to b --format {format}"), edges);
        let graph = read(&source(&exported), &[], &[]).unwrap().remove(0);
        assert_eq!(GraphPlugin.state_label(&graph, &1), "=1,\n\"2\"");
    }
}
