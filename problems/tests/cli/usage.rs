use crate::{SNAKES, run};

#[test]
fn bad_usage_gets_status_2_its_cause_and_no_answers() {
    for (arguments, cause) in [
        ("", "Usage"),
        ("solve", "<PUZZLE>"),
        ("solve snek", "the puzzles are snake"),
        ("list snek", "the puzzles are snake"),
        ("solve snake missing.txt", "missing.txt"),
        ("solve snake --engine a-star", "the engines are bfs"),
        ("compare snake --engine bfs,a-star", "the engines are bfs"),
        ("solve pattern --engine bidirectional", "needs goals and predecessors"),
        ("solve snake --case 0", "1 or more"),
        ("solve snake --case 4", "no case 4"),
        ("solve snake --threads 0", "1 or more"),
        ("solve snake --time-limit soon", "such as 500ms"),
        ("solve snake --time-limit NaN", "such as 500ms"),
        ("solve snake --memory-limit lots", "such as 512MiB"),
        ("solve snake --max-cost -1", "not a cost of snake"),
        ("solve snake --max-cost 2.5", "not a cost of snake"),
        ("solve snake --engine weighted-astar --weight 0.5", "1 or more"),
        ("solve snake --engine weighted-astar --weight NaN", "1 or more"),
        ("solve snake --weight 2", "--weight needs --engine weighted-astar"),
        ("solve snake --all --engine bfs", "cannot be used with"),
        ("solve snake --max-solutions 3", "--all"),
        ("solve snake --best 0", "1 or more"),
        ("solve snake --best 2 --all", "cannot be used with"),
        ("solve snake --best 2 --engine bfs", "cannot be used with"),
        ("solve snake --format csv", "possible values: text, json"),
        ("compare snake --repeat 0", "1 or more"),
        ("solve snake --goal blank-first", "--goal is a flag of tiles, not of snake"),
        ("solve tiles --goal middle", "blank-last"),
        ("export snake", "choose one with --case"),
    ] {
        assert_eq!(run(arguments, SNAKES).with_status(2).with_error(cause).out, "", "{arguments}");
    }
}

#[test]
fn bad_input_anywhere_in_the_file_means_no_answers() {
    for command in ["solve", "compare", "check"] {
        let ended = run(&format!("{command} snake --case 1"), &format!("{SNAKES}[[0,0],[0,2]]\n"));
        assert_eq!(ended.with_status(2).with_error(":4:11:").out, "");
        assert_eq!(run(&format!("{command} snake"), "").with_status(2).out, "");
    }
}

#[test]
fn a_puzzles_flag_reaches_its_reader() {
    assert_eq!(run("solve tiles --goal blank-first", "1 0 2 3 4 5 6 7 8").with_status(0).out, "1\n");
}

#[test]
fn every_command_has_an_example_that_names_real_files() {
    for command in ["list", "solve", "compare", "export", "analyze", "census", "check"] {
        let help = run(&format!("{command} --help"), "").with_status(0).out;
        assert!(help.contains(&format!("statewalk {command} ")) && help.contains("Example"), "{help}");
        for sample in help.split_whitespace().filter(|word| word.starts_with("samples/")) {
            assert!(
                std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(sample).exists(),
                "{sample}"
            );
        }
    }
}

#[test]
fn the_manual_names_every_flag_of_its_commands() {
    let manual =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/command-line.md")).unwrap();
    for command in ["solve", "compare", "export", "analyze", "census", "check"] {
        let help = run(&format!("{command} --help"), "").out;
        let words = help.split(|c: char| !(c.is_ascii_alphanumeric() || c == '-'));
        for flag in words.filter(|word| word.starts_with("--")) {
            assert!(manual.contains(&format!("`{flag}")), "{command} {flag}");
        }
    }
}

#[test]
fn version_and_list() {
    assert_eq!(run("--version", "").with_status(0).out, format!("statewalk {}\n", env!("CARGO_PKG_VERSION")));
    let out = run("list pattern", "").with_status(0).out;
    assert!(out.contains("bidirectional (pattern) needs") && !out.contains("snake"), "{out}");
}
