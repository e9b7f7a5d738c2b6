//! Runs one C program here and in cc65's `sim65`, which has only a processor. Needs cc65.
//!
//! Each run is a process of its own, whose processor time counts, so other work on the host matters little.

use std::hint::black_box;
use std::io::read_to_string;
use std::process::{Command, Stdio};

use rpg64_emu::{C64, Guard, Ram, Stop, Video};
use wait4::Wait4;

const RUNS: usize = 7;
const WAITING_CYCLES: u64 = 200_000_000;
const MACHINES: u64 = 10_000;

/// A name, and the work, which gives how much it has done.
type Case = (&'static str, fn() -> u64);

/// These count cycles. `action.s` adds raster interrupts, sprites and music to a program.
const PROGRAMS: [Case; 4] = [
    ("guards off", || run_to_end("plain", &[])),
    ("guards on", || run_to_end("plain", Guard::ALL)),
    ("action", || run_to_end("action", &[])),
    ("waiting", wait_for_key),
];
/// These count machines.
const COPIES: [Case; 2] = [("new", make_machines), ("clone", clone_machines)];

fn started(program: &str, guards: &[Guard]) -> C64 {
    let mut c64 = C64::new(Video::Pal, Ram::Junk(1));
    c64.guard(guards);
    c64.load(&std::fs::read(program).unwrap()).and_then(|()| c64.start()).unwrap();
    c64
}

fn run_to_end(program: &str, guards: &[Guard]) -> u64 {
    let mut c64 = started(program, guards);
    assert_eq!(c64.run(u64::MAX), Stop::Exit(0));
    c64.cycles()
}

fn wait_for_key() -> u64 {
    let mut c64 = started("waiting", &[]);
    assert_eq!(c64.run(WAITING_CYCLES), Stop::Limit);
    c64.cycles()
}

fn make_machines() -> u64 {
    (0..MACHINES).for_each(|seed| drop(black_box(C64::new(Video::Pal, Ram::Junk(seed)))));
    MACHINES
}

fn clone_machines() -> u64 {
    let c64 = started("plain", &[]);
    (0..MACHINES).for_each(|_| drop(black_box(c64.clone())));
    MACHINES
}

fn compile_programs() {
    std::fs::write("workload.c", include_str!("workload.c")).unwrap();
    std::fs::write("waiting.c", include_str!("waiting.c")).unwrap();
    std::fs::write("action.s", include_str!("action.s")).unwrap();
    for (target, output, sources) in [
        ("sim6502", "sim6502", &["workload.c"][..]),
        ("c64", "plain", &["workload.c"]),
        ("c64", "action", &["workload.c", "action.s"]),
        ("c64", "waiting", &["waiting.c", "action.s"]),
    ] {
        let status = Command::new("cl65").args(["-O", "-t", target, "-o", output]).args(sources).status();
        assert!(status.expect("cc65 is installed").success());
    }
}

/// The number that a command prints, for each second of the processor's time.
fn rate(command: &mut Command) -> f64 {
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let output = read_to_string(child.stdout.take().unwrap()).unwrap();
    let used = child.wait4().unwrap();
    assert!(used.status.success());
    let count: f64 = output.split_whitespace().find_map(|word| word.parse().ok()).unwrap();
    count / (used.rusage.utime + used.rusage.stime).as_secs_f64()
}

fn main() {
    let cases = [&PROGRAMS[..], &COPIES].concat();
    if let Some((_, work)) = cases.iter().find(|(name, _)| std::env::args().any(|word| word == *name)) {
        return println!("{}", work());
    }
    let (this_program, folder) = (std::env::current_exe().unwrap(), tempfile::tempdir().unwrap());
    std::env::set_current_dir(folder.path()).unwrap();
    compile_programs();
    let (mut sim65, mut rates) = (0.0_f64, vec![0.0_f64; cases.len()]);
    for _ in 0..RUNS {
        sim65 = sim65.max(rate(Command::new("sim65").args(["--cycles", "sim6502"])));
        for (best, (name, _)) in rates.iter_mut().zip(&cases) {
            *best = best.max(rate(Command::new(&this_program).arg(name)));
        }
    }
    let mut results = cases.iter().map(|(name, _)| *name).zip(rates);
    for (name, speed) in [("sim65", sim65)].into_iter().chain(results.by_ref().take(PROGRAMS.len())) {
        let (megahertz, machines) = (speed / 1e6, speed / Video::Pal.cycles_per_second() as f64);
        println!("{name:10} {megahertz:5.0} MHz {machines:5.0} times a C64 {:5.2} of sim65", speed / sim65);
    }
    results.for_each(|(name, rate)| println!("{name:10} {:5.0} µs for a machine", 1e6 / rate));
}
