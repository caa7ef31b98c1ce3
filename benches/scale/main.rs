//! Reruns the table of `docs/large-searches.md`: the `census` command beside `pathfinding::bfs`.
//!
//! `cargo bench --bench scale` takes two minutes and 4 GB of memory. Each contestant is a process of
//! its own. Words after `--` change the run:
//!
//! - `whole` or `cluster`: only the 3 x 4 board, or only the 4 x 4 board to depth 24;
//! - `small`: smaller work for both;
//! - `wide`: also the 5 x 5 board to depth 24 on disk, which takes two more minutes and 6 GB of files;
//! - `whole-peer`: `pathfinding` searches the whole board too, which takes minutes and over 10 GB.

mod contestant;
mod peer;

use std::net::TcpListener;
use std::process::ExitCode;
use std::{env, fs};

use contestant::{Contestant, Measured};

/// `pathfinding` slows down as its table grows, so stopping it here can only flatter it.
const PEER_DEPTH: usize = 32;

/// Sliding tiles, from the solved board.
struct Work {
    rows: usize,
    columns: usize,
    max_depth: Option<usize>,
}

impl Work {
    fn name(&self) -> String {
        format!("{}x{}", self.rows, self.columns)
    }

    fn start(&self, flags: &[&str]) -> Contestant {
        let squares = self.rows * self.columns;
        let tiles: Vec<_> = (1..=squares).map(|tile| (tile % squares).to_string()).collect();
        let rows: Vec<_> = tiles.chunks(self.columns).map(|row| row.join(" ")).collect();
        let depth = self.max_depth.map(|depth| format!("--max-depth={depth}"));
        let arguments = ["census", "tiles"].iter().chain(flags).copied().chain(depth.as_deref());
        Contestant::start(arguments, &rows.join(" / "))
    }

    fn on_disk(&self) -> Measured {
        let folder = tempfile::tempdir().unwrap();
        let flags = ["--engine=disk", "--memory-limit=256MiB", "--work-dir", folder.path().to_str().unwrap()];
        self.start(&flags).finish(Some(folder.path()))
    }

    /// Panics unless the layers are the published ones.
    fn check(&self, measured: &Measured) -> &'static str {
        let Some(data) = env::var_os("STATEWALK_DATA") else {
            return "not checked: STATEWALK_DATA is not set";
        };
        let text = fs::read_to_string(std::path::Path::new(&data).join("tiles-layers.json")).unwrap();
        let published: serde_json::Value = serde_json::from_str(&text).unwrap();
        let mut layers: Vec<u64> = serde_json::from_value(published[self.name()].clone()).unwrap();
        layers.truncate(self.max_depth.map_or(usize::MAX, |depth| depth + 1));
        assert_eq!(measured.layers, layers);
        "all right"
    }
}

fn main() -> ExitCode {
    if let Some(status) = contestant::play_if_asked() {
        return status;
    }
    let asked = |word: &str| env::args().any(|argument| argument == word);
    let (small, both) = (asked("small"), asked("whole") == asked("cluster"));
    if both || asked("whole") {
        let (rows, columns) = if small { (2, 5) } else { (3, 4) };
        let narrow = whole_space(
            &Work { rows, columns, max_depth: None },
            if asked("whole-peer") { usize::MAX } else { PEER_DEPTH },
        );
        if asked("wide") {
            wide_keys(&Work { rows: 5, columns: 5, max_depth: Some(if small { 18 } else { 24 }) }, &narrow);
        }
    }
    if both || asked("cluster") {
        cluster(&Work { rows: 4, columns: 4, max_depth: Some(if small { 20 } else { 24 }) });
    }
    ExitCode::SUCCESS
}

/// Gives what `disk` measured.
fn whole_space(work: &Work, peer_depth: usize) -> Measured {
    println!("{} tiles, every state", work.name());
    let disk = work.on_disk();
    let frontier = work.start(&["--engine=frontier"]).finish(None);
    assert_eq!(disk.layers, frontier.layers);

    // The peer expands the layers before its depth, and is credited with all that it stores.
    let expanded: u64 = frontier.layers.iter().take(peer_depth).sum();
    let arguments = [work.rows as u64, work.columns as u64, expanded].map(|number| number.to_string());
    let mut peer =
        Contestant::start([peer::NAME].into_iter().chain(arguments.iter().map(String::as_str)), "")
            .finish(None);
    assert_eq!(peer.states(), expanded);
    peer.layers.extend(frontier.layers.get(peer_depth));
    println!("  pathfinding::bfs, to depth {}: {peer}", peer_depth.min(frontier.layers.len() - 1));

    for (name, ours) in [("disk --memory-limit 256MiB", &disk), ("frontier", &frontier)] {
        let speed = ours.rate() / peer.rate();
        println!("  {name}: {ours}; {speed:.2}x the speed of pathfinding; layers {}", work.check(ours));
    }
    let states = disk.states() as f64;
    println!(
        "  on disk: at most {:.0} MB at once, {:.2} bytes for each state of the space; {:.2} bytes a stored key",
        disk.peak_folder_bytes as f64 / 1e6,
        disk.peak_folder_bytes as f64 / states,
        // A checkpoint holds two layers, so each layer is in two.
        disk.checkpoint_bytes as f64 / 2.0 / states,
    );
    disk
}

fn wide_keys(work: &Work, narrow: &Measured) {
    println!("{} tiles to depth {}", work.name(), work.max_depth.unwrap_or_default());
    let disk = work.on_disk();
    println!(
        "  disk --memory-limit 256MiB: {disk}; {:.2}x the speed with `u64` keys; at most {:.0} MB on disk",
        disk.rate() / narrow.rate(),
        disk.peak_folder_bytes as f64 / 1e6,
    );
}

fn cluster(work: &Work) {
    println!("{} tiles to depth {}, timely", work.name(), work.max_depth.unwrap_or_default());
    let alone = work.start(&["--engine=timely", "--threads=1"]).finish(None);
    println!("  one process: {alone}; layers {}", work.check(&alone));

    let free_ports = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let hosts = tempfile::NamedTempFile::new().unwrap();
    fs::write(&hosts, free_ports.map(|port| port.local_addr().unwrap().to_string()).join("\n")).unwrap();
    let hosts = hosts.path().to_str().unwrap();
    let start =
        |process| work.start(&["--engine=timely", "--threads=1", "--hosts", hosts, "--process", process]);
    let [first, second] = ["0", "1"].map(start).map(|process| process.finish(None));
    assert_eq!(first.layers, alone.layers);
    println!("  two processes, the first: {first}; layers {}", work.check(&first));
    println!(
        "  {:.2}x the speed of one, in {:.2} and {:.2} of its memory",
        alone.seconds / first.seconds.max(second.seconds),
        first.peak_resident as f64 / alone.peak_resident as f64,
        second.peak_resident as f64 / alone.peak_resident as f64,
    );
}
