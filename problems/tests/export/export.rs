use std::fs;
use std::io::Read;

use crate::{HOPELESS_TILES, SNAKE, WALLED_SNAKE, finish, run, start};

#[test]
fn solving_an_export_gives_the_original_answer() {
    let instances = [
        ("snake", SNAKE, "11\n"),
        ("snake", WALLED_SNAKE, "-1\n"),
        ("pattern", "2 1\nXO OX\n", "1\n"),
        ("pattern", "1 1\nX .\n", "-1\n"),
        ("tiles", "1 2 3 / 0 4 5", "2\n"),
        ("tiles", "1 2 / 3 0", "0\n"),
        ("sokoban", "######\n#@$ .#\n######\n", "2\n"),
        ("graph --from a --to c", "source,target,weight\na,b,0.25\nb,c,1.5\na,c,2\n", "1.75\n"),
        ("graph --from a --to b", "source,target,weight\na,b,9007199254740993\n", "9007199254740993\n"),
    ];
    for (puzzle, input, answer) in instances {
        for flags in ["json", "csv", "json --optimal", "csv --optimal"] {
            let exported = run(&format!("export {puzzle} --format {flags}"), input);
            let solved = run("solve graph", &exported.out);
            assert_eq!(solved.out, answer, "{puzzle} {flags}: {}{}", exported.notes, solved.notes);
            assert_eq!((exported.status, solved.status), (0, 0));
        }
    }
}

#[test]
fn an_export_that_was_cut_short_never_reads_back_as_unsolvable() {
    for format in ["json", "csv"] {
        for flags in ["--max-depth 0", "--max-depth 3", "--max-states 6"] {
            let solved =
                run("solve graph", &run(&format!("export snake --format {format} {flags}"), SNAKE).out);
            assert!(solved.status != 0 && !solved.out.contains("-1"), "{format} {flags}: {}", solved.out);
        }
    }
}

#[test]
fn a_limit_gives_status_3_and_a_file_that_says_so() {
    for (limit, value) in [("max-states", "100"), ("memory-limit", "1MiB"), ("time-limit", "5ms")] {
        let ran = run(&format!("export tiles --format json --{limit} {value}"), HOPELESS_TILES);
        assert!(ran.status == 3 && ran.notes.contains(limit), "{}", ran.notes);
        let graph = &ran.json()["graph"];
        assert!(graph["complete"] == false && graph["cut"] == limit);
    }
}

#[test]
fn a_depth_or_the_optimal_part_is_an_answer() {
    let ran = run("export tiles --format json --max-depth 3", HOPELESS_TILES);
    assert_eq!((ran.status, ran.json()["nodes"].as_array().unwrap().len()), (0, 1 + 2 + 4 + 10));
    assert_eq!(ran.json()["graph"]["cut"], "max-depth");
    let ran = run("export tiles --format json --optimal", HOPELESS_TILES);
    assert_eq!((ran.status, ran.json()["nodes"].as_array().unwrap().len()), (0, 4));
}

#[test]
fn the_extension_chooses_the_format_unless_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("a.graphml", "export snake -o", "<?xml"),
        ("a.JSON", "export snake -o", "{"),
        ("a.csv", "export snake -o", "source,"),
        ("a.html", "export snake -o", "<!doctype"),
        ("a.txt", "export snake -o", "digraph"),
        ("b.json", "export snake --format dot -o", "digraph"),
    ];
    for (name, words, opening) in files {
        let path = folder.path().join(name);
        let ran = finish(start(words, &[path.to_str().unwrap()], SNAKE));
        assert_eq!((ran.status, ran.out.as_str()), (0, ""));
        assert!(fs::read_to_string(path).unwrap().starts_with(opening), "{name}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), files.len());
    assert!(run("export snake -o -", SNAKE).out.starts_with("digraph"));
    #[cfg(unix)]
    assert!(run("export snake -o /dev/stdout", SNAKE).out.starts_with("digraph"));
}

#[test]
fn a_refusal_leaves_the_files_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let [old, lost] =
        ["old.html", "no/such.dot"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    fs::write(&old, SNAKE).unwrap();
    let refusals = [
        ("export snake -o", vec![&*old], "[[0,7]]", "error"),
        ("export snake -o", vec![&*old], &SNAKE.repeat(2), "--case"),
        ("export snake -o", vec![&*old, &*old], "", "is the input"),
        ("export snake -o", vec![&*lost], SNAKE, "such.dot"),
        // OEIS A089484: 122,707 states lie within 15 moves, and 241,707 within 16.
        ("export tiles -o", vec![&*old], HOPELESS_TILES, "--max-depth 15,"),
    ];
    for (words, more, input, advice) in refusals {
        let ran = finish(start(words, &more, input));
        assert!(ran.status == 2 && ran.notes.contains(advice), "{advice}: {}", ran.notes);
    }
    assert_eq!(fs::read_to_string(old).unwrap(), SNAKE);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut child = start("export tiles --max-depth 12", &[], HOPELESS_TILES);
    child.stdout.take().unwrap().read_exact(&mut [0; 7]).unwrap();
    let ran = finish(child);
    assert_eq!((ran.status, ran.notes.as_str()), (0, ""));
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_the_writing() {
    let mut child = start("export tiles --max-depth 15", &[], HOPELESS_TILES);
    // The pipe holds far less than the graph, so the program is now part of the way through it.
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 7]).unwrap();
    let signal = std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status();
    assert!(signal.unwrap().success());
    let ended = child.wait_with_output().unwrap();
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&ended.status), Some(2));
    assert!(ended.stdout.len() < 1 << 20);
}
