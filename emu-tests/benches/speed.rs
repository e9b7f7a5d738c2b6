//! Runs one C program here and in cc65's `sim65`, which has only a processor. Needs cc65.
//!
//! `action` is the same program under the raster interrupts, sprites and music of `action.s`.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use rpg64_emu::{C64, Guard, Ram, Stop, Video};

const RUNS: usize = 7;

fn compile(folder: &Path, target: &str, output: &str, sources: &[&str]) {
    std::fs::write(folder.join("workload.c"), include_str!("workload.c")).unwrap();
    std::fs::write(folder.join("action.s"), include_str!("action.s")).unwrap();
    let arguments = [&["-O", "-t", target, "-o", output], sources].concat();
    assert!(
        Command::new("cl65")
            .args(arguments)
            .current_dir(folder)
            .status()
            .expect("cc65 is installed")
            .success()
    );
}

/// Emulated cycles per second, in the fastest run.
fn speed(run: impl Fn() -> u64) -> f64 {
    let once = |_| {
        let start = Instant::now();
        run() as f64 / start.elapsed().as_secs_f64()
    };
    (0..RUNS).map(once).fold(0.0, f64::max)
}

fn run_here(prg: &[u8], guards: &[Guard]) -> u64 {
    let mut c64 = C64::new(Video::Pal, Ram::Junk(1));
    c64.guard(guards);
    c64.load(prg).and_then(|()| c64.start()).unwrap();
    assert_eq!(c64.run(u64::MAX), Stop::Exit(0));
    c64.cycles()
}

fn run_in_sim65(program: &Path) -> u64 {
    let output = Command::new("sim65").arg("--cycles").arg(program).output().unwrap();
    assert!(output.status.success());
    String::from_utf8_lossy(&output.stdout).split_whitespace().find_map(|word| word.parse().ok()).unwrap()
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    compile(folder.path(), "sim6502", "sim6502", &["workload.c"]);
    compile(folder.path(), "c64", "c64", &["workload.c"]);
    compile(folder.path(), "c64", "action", &["workload.c", "action.s"]);
    let action = std::fs::read(folder.path().join("action")).unwrap();
    let prg = std::fs::read(folder.path().join("c64")).unwrap();
    let sim65 = speed(|| run_in_sim65(&folder.path().join("sim6502")));
    for (name, speed) in [
        ("sim65", sim65),
        ("guards off", speed(|| run_here(&prg, &[]))),
        ("guards on", speed(|| run_here(&prg, Guard::ALL))),
        ("action", speed(|| run_here(&action, &[]))),
    ] {
        let (megahertz, machines) = (speed / 1e6, speed / Video::Pal.cycles_per_second() as f64);
        println!("{name:10} {megahertz:5.0} MHz {machines:5.0} times a C64 {:5.2} of sim65", speed / sim65);
    }
}
