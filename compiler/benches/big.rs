//! Time and peak memory of `rpg64 build` for games up to a full cartridge: `cargo bench -p rpg64 --bench big`.
//!
//! Neither should grow faster than the game. `RPG64` names another binary to measure, and `KEEP` a folder in which
//! to leave the packs.

#![allow(clippy::disallowed_methods, reason = "it writes its own inputs")]

#[path = "../src/tests/big_games.rs"]
mod big_games;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use big_games::File;
use wait4::Wait4;

const CHARACTERS_IN_A_CHAPTER: usize = 5000;
/// A crawl has a floor for each.
const CHAPTERS: [usize; 3] = [20, 50, 200];

fn measure(folder: &Path, name: &str, files: Vec<File>) {
    std::fs::create_dir_all(folder.join(name)).expect("a folder");
    for (file, text) in files {
        std::fs::write(folder.join(name).join(file), text).expect("a file");
    }
    let binary = std::env::var_os("RPG64").unwrap_or(env!("CARGO_BIN_EXE_rpg64").into());
    let mut command = Command::new(binary);
    command.args(["build", name, "-o", &format!("{name}.crt")]).current_dir(folder).stdout(Stdio::null());
    let start = Instant::now();
    let used = command.spawn().and_then(|child| child.wait4()).expect("rpg64 runs");
    assert!(used.status.success(), "{name} cannot be built");
    let busy = used.rusage.utime + used.rusage.stime;
    let megabytes = used.rusage.maxrss as f64 / 1e6;
    println!("{name:9} {:8.1?}, {busy:8.1?} on all cores, {megabytes:4.0} MB", start.elapsed());
}

fn main() {
    let temporary = tempfile::tempdir().expect("a temporary folder");
    let folder = std::env::var_os("KEEP").map_or(temporary.path().to_owned(), PathBuf::from);
    for chapters in CHAPTERS {
        let files = big_games::novel("cartridge", chapters, CHARACTERS_IN_A_CHAPTER);
        measure(&folder, &format!("novel{chapters}"), files);
    }
    for floors in CHAPTERS {
        let files = big_games::crawl("cartridge", floors, CHARACTERS_IN_A_CHAPTER);
        measure(&folder, &format!("crawl{floors}"), files);
    }
}
