//! Times `rpg64 build`, verification and files included: `cargo bench -p rpg64 --bench build`.

use std::process::Command;
use std::time::{Duration, Instant};

const RUNS: usize = 21;

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    for pack in ["tutorial", "ferry", "classic", "crawl", "lantern"] {
        let time_one = |_| {
            let start = Instant::now();
            let output =
                Command::new(env!("CARGO_BIN_EXE_rpg64")).args(["build", pack]).current_dir(&folder).output();
            assert!(output.expect("rpg64 starts").status.success());
            start.elapsed()
        };
        let mut times: Vec<Duration> = (0..RUNS).map(time_one).collect();
        times.sort();
        let (median, slowest) = (times[RUNS / 2], times[RUNS - 1]);
        println!("rpg64 build {pack}, {RUNS} runs: median {median:.2?}, slowest {slowest:.2?}");
    }
}
