//! Times single formulas, and packs of growing size: `cargo bench -p rpg64 --bench compile`.

#![allow(clippy::disallowed_methods, reason = "it writes its own inputs")]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

const RUNS: usize = 11;
const FORMULAS: [&str; 4] = [
    "--input=level=1..99 7+level*2",
    "--input=dex=1..30 --input=evasion=1..30 clamp(50+(dex-evasion)*5,10,90)",
    "--input=atk=0..255 --input=crit=0..150 atk*(100+crit)/100",
    "--input=xp=0..97020 10*xp^0.7",
];
const STATS: &str = "str agi int vit cha luk hp mp atk def mag";
/// A game has room for only so many sets of those stats.
const SETS_OF_STATS: usize = 5;

/// The fastest run, since other work on the host can only add to a time.
fn time(arguments: &[String]) -> Duration {
    let once = |_| {
        let start = Instant::now();
        let output =
            Command::new(env!("CARGO_BIN_EXE_rpg64")).args(arguments).output().expect("rpg64 starts");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        start.elapsed()
    };
    (0..RUNS).map(once).min().unwrap_or_default()
}

/// A pack like `classic`, with new names for its classes, items and skills, and while there is room its stats.
fn copy_of_classic(folder: &Path, number: usize) -> PathBuf {
    let pack = folder.join(format!("classic{number}"));
    let renamed = |piece: &str| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let rest = &piece[word.len()..];
        match word {
            "classic" => format!("{word}{number}{rest}"),
            _ if STATS.split(' ').any(|stat| stat == word) => {
                format!("{word}{}{rest}", number % SETS_OF_STATS)
            }
            _ => piece.to_owned(),
        }
    };
    for (name, bytes) in rpg64_rulepacks::files("classic").expect("a built-in pack") {
        let text: String = String::from_utf8_lossy(bytes)
            .split_inclusive(|c: char| !c.is_alphanumeric())
            .map(renamed)
            .collect();
        let path = pack.join(name);
        std::fs::create_dir_all(path.parent().expect("a file in a pack")).expect("a folder");
        std::fs::write(path, text).expect("a file");
    }
    pack
}

fn main() {
    for formula in FORMULAS {
        let arguments: Vec<String> =
            ["formula"].into_iter().chain(formula.split(' ')).map(str::to_owned).collect();
        println!("{:>8.1?}  rpg64 formula {formula}", time(&arguments));
    }
    let folder = tempfile::tempdir().expect("a temporary folder");
    let packs: Vec<PathBuf> = (0..10).map(|number| copy_of_classic(folder.path(), number)).collect();
    for copies in [1, 2, 5, 10] {
        let paths = packs[..copies].iter().map(|pack| pack.display().to_string());
        let arguments: Vec<String> = ["check".to_owned()].into_iter().chain(paths).collect();
        println!("{:>8.1?}  rpg64 check, {copies} times classic", time(&arguments));
    }
}
