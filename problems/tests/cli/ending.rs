//! Closed pipes and Ctrl-C.

use std::io::Read;

use crate::{Ended, SNAKES, start};

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for command in ["solve snake --show", "solve snake --format json", "compare snake --engine bfs"] {
        // The output is far more than a pipe holds.
        let mut child = start(command, &SNAKES.repeat(1000));
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        assert_eq!(Ended::of(child).with_status(0).errors, "", "{command}");
    }
}

#[test]
#[cfg(unix)]
fn ctrl_c_stops_the_search_and_reports_how_far_it_got() {
    for command in ["solve --engine bfs", "compare --engine bfs", "check --max-states 99000000"] {
        let input = format!("1 2 0 3\n{}1 2 0 3\n", crate::HOPELESS);
        let mut child = start(&format!("{command} {} --time-limit 60s", crate::TILES), &input);
        // The first answer shows that the handler is in place.
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        let signal = format!("kill -INT {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());
        let ended = Ended::of(child);
        assert_eq!(ended.status, None, "it must end by the signal: {ended:#?}");
        assert!(!ended.out.contains("case 3"), "{ended:#?}");
        if command.starts_with("solve") {
            assert_eq!(ended.with_error("case 2: cancelled (").with_error("states expanded").out, "\n?\n");
        }
    }
}

#[test]
#[cfg(unix)]
fn ctrl_c_prints_the_best_that_anytime_has_found() {
    let input = format!("1 2 0 3\n{}1 2 0 3\n", crate::HOPELESS);
    // Nothing tells when it has a solution, so each try waits longer.
    for wait in [100, 400, 1600, 6400, 25_600].map(std::time::Duration::from_millis) {
        let mut child = start(&format!("solve --engine anytime {} --time-limit 60s", crate::TILES), &input);
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        std::thread::sleep(wait);
        let signal = format!("kill -INT {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());
        let ended = Ended::of(child);
        assert_eq!(ended.status, None, "it must end by the signal: {ended:#?}");
        if ended.out != "\n?\n" {
            let best: u32 = ended.out.trim().parse().unwrap();
            assert!(best >= 80);
            ended.with_error(&format!("case 2: {best} is not proven optimal"));
            return;
        }
    }
    panic!("it never had a solution");
}
