//! Prints our time and peak memory as ratios to a peer's: `cargo bench --bench peers [-- FILTER...]`.
//!
//! Each run has a process of its own, so that one side's memory cannot hide the other's. The sides
//! take turns, and the best time of each counts, as other work on the machine can only slow a run.

#[path = "../workloads/mod.rs"]
mod workloads;

use std::process::Command;
use std::time::{Duration, Instant};

use workloads::{Row, Side};

const ROUNDS: usize = 15;
/// A row stops once it has had three rounds and taken this long.
const LONG_ROW: Duration = Duration::from_secs(4);
/// Work that is quicker than this is repeated, and timed by its mean.
const SHORTEST_TIMING: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
struct Sample {
    seconds: f64,
    /// NaN where the system does not tell.
    bytes: f64,
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let rows = workloads::rows();
    if let [mode @ ("--ours" | "--peer"), name] = arguments.iter().map(String::as_str).collect::<Vec<_>>()[..]
    {
        let row = rows.iter().find(|row| row.name == name).expect("the name of a row");
        return run_here(if mode == "--ours" { row.ours } else { row.peer });
    }
    println!(
        "| Work | Ours | Peer | Time, ours / peer | Speed-up | Memory, ours / peer | Ratio |\n|---|---|---|---|---|---|---|"
    );
    let is_wanted =
        |row: &&Row| arguments.is_empty() || arguments.iter().any(|filter| row.name.contains(filter));
    let mut ordinary_speed_ups = Vec::new();
    for row in rows.iter().filter(is_wanted).filter(|row| row.can_run()) {
        let speed_up = compare(row);
        if row.name.starts_with("ordinary: ") {
            ordinary_speed_ups.push(speed_up);
        }
    }
    if let count @ 1.. = ordinary_speed_ups.len() {
        let mean = ordinary_speed_ups.iter().product::<f64>().powf(1.0 / count as f64);
        println!("\nGeometric mean of the speed-ups of the ordinary rows ({count} run): {mean:.2}");
    }
}

/// Prints the row and returns its speed-up.
fn compare(row: &Row) -> f64 {
    let (started, mut ours, mut peer) = (Instant::now(), Vec::new(), Vec::new());
    while ours.len() < ROUNDS && (ours.len() < 3 || started.elapsed() < LONG_ROW) {
        let ((our_sample, our_answer), (peer_sample, peer_answer)) =
            (run_apart("--ours", row), run_apart("--peer", row));
        assert!(
            our_answer.zip(peer_answer).is_none_or(|(a, b)| a == b),
            "{}: {our_answer:?} against {peer_answer:?}",
            row.name
        );
        ours.push(our_sample);
        peer.push(peer_sample);
    }
    let (ours, peer) = (summary(&ours), summary(&peer));
    // Below a megabyte, resident memory tells more of the allocator than of the search.
    let memory = if peer.bytes >= 1e6 {
        format!("{:.1} / {:.1} MB | {:.2}", ours.bytes / 1e6, peer.bytes / 1e6, ours.bytes / peer.bytes)
    } else {
        "|".to_owned()
    };
    let (time, peer_time) = (Duration::from_secs_f64(ours.seconds), Duration::from_secs_f64(peer.seconds));
    let speed_up = peer.seconds / ours.seconds;
    println!(
        "| {} | {} | {} | {time:.2?} / {peer_time:.2?} | {speed_up:.2} | {memory} |",
        row.name, row.ours.0, row.peer.0,
    );
    speed_up
}

/// The best time and the median memory.
fn summary(samples: &[Sample]) -> Sample {
    let sorted = |measure: fn(&Sample) -> f64| {
        let mut values: Vec<f64> = samples.iter().map(measure).collect();
        values.sort_by(f64::total_cmp);
        values
    };
    Sample {
        seconds: sorted(|sample| sample.seconds)[0],
        bytes: sorted(|sample| sample.bytes)[samples.len() / 2],
    }
}

fn run_apart(mode: &str, row: &Row) -> (Sample, Option<u64>) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.args([mode, row.name]).output().unwrap();
    assert!(output.status.success(), "{}: {}", row.name, String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout).unwrap();
    let fields: Vec<&str> = text.split_whitespace().collect();
    (
        Sample { seconds: fields[0].parse().unwrap(), bytes: fields[1].parse().unwrap() },
        fields[2].parse().ok(),
    )
}

fn run_here((_, set_up): Side) {
    let work = set_up();
    // This resets the high-water mark, so that setting up does not count.
    let _ = std::fs::write("/proc/self/clear_refs", "5");
    let (before, started) = (memory_status("VmRSS:"), Instant::now());
    let (done, mut runs) = (work(), 1);
    let bytes = memory_status("VmHWM:") - before;
    while started.elapsed() < SHORTEST_TIMING {
        work();
        runs += 1;
    }
    let seconds = started.elapsed().as_secs_f64() / f64::from(runs);
    let answer = done.answer.map_or("-".to_owned(), |answer| answer.to_string());
    println!("{} {} {answer}", seconds * done.time_scale, bytes * done.memory_scale);
}

fn memory_status(field: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse().ok());
    kibibytes.unwrap_or(f64::NAN) * 1024.0
}
