//! Time and peak memory at some size of input and at ten times that: `cargo bench -p rpg64 --bench growth`.
//!
//! Neither should grow more than tenfold. `RPG64` names another binary to measure.

#![allow(clippy::disallowed_methods, reason = "it writes its own inputs")]

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

const RUNS: usize = 3;
const CHECK: &str = "check game --layout extended";

struct Case {
    what: &'static str,
    size: usize,
    /// Fills a folder with an input of the given size.
    write: fn(&Path, usize),
    arguments: &'static str,
}

const CASES: [Case; 7] = [
    Case { what: "conditions in a scenario", size: 100, write: conditions, arguments: CHECK },
    Case { what: "missing translations", size: 200, write: missing_translations, arguments: CHECK },
    Case { what: "keys in a patch", size: 2000, write: wide_patch, arguments: CHECK },
    Case { what: "items that extend a wide one", size: 100, write: heirs_of_a_wide_item, arguments: CHECK },
    Case { what: "test files", size: 300, write: test_files, arguments: "test" },
    Case { what: "tests with --coverage", size: 100, write: tests, arguments: "test --coverage" },
    Case { what: "seeds of one test", size: 4, write: seeds, arguments: "test" },
];

fn put(folder: &Path, name: &str, contents: impl AsRef<[u8]>) {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().expect("a file in a folder")).expect("a folder");
    std::fs::write(path, contents).expect("a file");
}

fn listed(size: usize, separator: &str, entry: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..size).map(entry)).join(separator)
}

fn conditions(folder: &Path, size: usize) {
    let line = |number| format!("when \"n == {number}\" -> :end\n");
    put(folder, "game/start.scenario", format!("flag n {size}\n{}text Done\n:end\n", listed(size, "", line)));
}

fn missing_translations(folder: &Path, size: usize) {
    put(folder, "game/start.scenario", listed(size, "\n", |number| format!("text Hello key=tale/{number}")));
    put(folder, "game/locale/en.properties", listed(size, "\n", |number| format!("other/{number}=Hello")));
}

fn numbers(size: usize) -> String {
    format!(r#""Numbers": {{{}}}"#, listed(size, ",\n", |number| format!(r#""n{number}": 1"#)))
}

fn wide_patch(folder: &Path, size: usize) {
    put(folder, "game/manifest.json", r#"{"depends": ["tutorial"]}"#);
    put(
        folder,
        "game/patches/character.json",
        format!(r#"{{"Items": [{{"Id": "goblin", {}}}]}}"#, numbers(size)),
    );
}

/// Both the item's width and the number of its heirs grow, as the file's size does.
fn heirs_of_a_wide_item(folder: &Path, size: usize) {
    let heirs = listed(size, ",\n", |number| format!(r#"{{"Id": "heir{number}", "Extends": "wide"}}"#));
    let items =
        format!(r#"{{"Kind": "character", "Items": [{{"Id": "wide", {}}}, {heirs}]}}"#, numbers(size));
    put(folder, "game/manifest.json", r#"{"depends": ["tutorial"]}"#);
    put(folder, "game/heirs.json", items);
}

fn test_files(folder: &Path, size: usize) {
    put(folder, "game/manifest.json", r#"{"depends": ["tutorial"]}"#);
    for number in 0..size {
        put(folder, &format!("game/tests/{number}.c64test"), "expect text \"SPACE\"\n");
    }
}

fn tests(folder: &Path, size: usize) {
    let tests = listed(size, "", |number| format!("test number {number}\nexpect text \"SPACE\"\n"));
    put(folder, "many.c64test", format!("pack tutorial\n{tests}"));
}

fn seeds(folder: &Path, size: usize) {
    let seeds = listed(size, " ", |number| (number + 1).to_string());
    put(folder, "seeds.c64test", format!("pack crawl\nseed {seeds}\nexpect text \"SPACE\"\n"));
}

struct Cost {
    time: Duration,
    megabytes: f64,
}

/// The fastest run, since other work on the host can only add to a time.
fn cost(case: &Case, size: usize) -> Cost {
    let folder = tempfile::tempdir().expect("a temporary folder");
    (case.write)(folder.path(), size);
    let binary = std::env::var_os("RPG64").unwrap_or(env!("CARGO_BIN_EXE_rpg64").into());
    let mut command = Command::new(binary);
    command.args(case.arguments.split(' ')).current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::null());
    let once = |_| {
        let start = Instant::now();
        let used = command.spawn().and_then(|child| child.wait4()).expect("rpg64 runs");
        assert!(used.status.success(), "rpg64 {} fails on {size} {}", case.arguments, case.what);
        Cost { time: start.elapsed(), megabytes: used.rusage.maxrss as f64 / 1e6 }
    };
    (0..RUNS).map(once).min_by_key(|cost| cost.time).expect("at least one run")
}

fn main() {
    for case in &CASES {
        let [small, large] = [case.size, 10 * case.size].map(|size| cost(case, size));
        println!(
            "{:5} {:30} {:8.2?} to {:8.2?} (x{:.1})  {:4.0} MB to {:4.0} MB (x{:.1})",
            case.size,
            case.what,
            small.time,
            large.time,
            large.time.div_duration_f64(small.time),
            small.megabytes,
            large.megabytes,
            large.megabytes / small.megabytes,
        );
    }
}
