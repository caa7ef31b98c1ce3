//! What a signal leaves behind, and how the process ends.

use std::fs;
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::process::{BINARY, Running, TILES_4X4};

/// A census in a temporary folder under `folder`, which holds files by the time that this returns.
fn census_on_disk(setup: &str, folder: &std::path::Path) -> Running {
    let script = format!("ulimit -c 0; {setup} exec \"$0\" census tiles --engine disk");
    let mut running =
        Running::new(Command::new("sh").args(["-c", &script, BINARY]).env("TMPDIR", folder), TILES_4X4);
    running.wait_for_depth(17);
    let temporary = fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    assert!(fs::read_dir(temporary).unwrap().count() > 0);
    running
}

#[test]
fn a_signal_ends_the_process_by_that_signal_and_leaves_no_temporary_folder() {
    for (name, number) in [("HUP", 1), ("INT", 2), ("ABRT", 6), ("TERM", 15)] {
        let folder = tempfile::tempdir().unwrap();
        let running = census_on_disk("", folder.path());
        running.signal(name);
        assert_eq!(running.finish().signal, Some(number), "{name}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0, "{name}");
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let folder = tempfile::tempdir().unwrap();
    let mut running = census_on_disk("trap '' INT HUP;", folder.path());
    running.signal("INT");
    running.signal("HUP");
    running.wait_for_depth(19);
    running.signal("TERM");
    assert_eq!(running.finish().signal, Some(15));
}

#[test]
fn a_signal_while_a_file_is_written_leaves_none() {
    let folder = tempfile::tempdir().unwrap();
    // Passing the cap on a file's size raises a signal in the middle of the write.
    let script = "ulimit -c 0; ulimit -f 1; exec \"$0\" export tiles --max-depth 8 -o graph.dot";
    let mut command = Command::new("sh");
    let ended = Running::new(command.args(["-c", script, BINARY]).current_dir(&folder), TILES_4X4).finish();
    assert!(ended.signal.is_some(), "{ended:?}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_second_ctrl_c_ends_a_process_that_is_stuck() {
    crate::inherited_signals::stop_ignoring();
    // Nothing reads this output, so the process never gets to look at the first Ctrl-C.
    let (_unread, mut output) = std::io::pipe().unwrap();
    let filler = output.try_clone().unwrap();
    std::thread::spawn(move || output.write_all(&vec![0; 4 << 20]));
    let folder = tempfile::tempdir().unwrap();
    let mut child = Command::new(BINARY)
        .args(["census", "tiles", "--engine", "disk"])
        .env("TMPDIR", folder.path())
        .stdin(Stdio::piped())
        .stdout(filler)
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(TILES_4X4.as_bytes()).unwrap();
    while fs::read_dir(folder.path()).unwrap().count() == 0 {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::yield_now();
    }
    while child.try_wait().unwrap().is_none() {
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    }
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}
