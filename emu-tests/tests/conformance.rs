//! Wolfgang Lorenz's and Klaus Dormann's test programs, from a checkout of VICE's `testprogs`.

use std::path::{Path, PathBuf};

use pretty_assertions::assert_eq;
use rpg64_emu::{C64, Labels, Ram, Stop, Video};

/// These compare with, or jump into the middle of, the bytes of Commodore's ROMs.
const KNOWN_FAILURES: [&str; 2] = ["mmufetch.prg", "mmu.prg"];

fn testprogs() -> PathBuf {
    std::env::var_os("VICE_TESTPROGS").expect("VICE_TESTPROGS names the folder of the programs").into()
}

/// Each program writes 0 to $D7FF if it passes.
fn passes(prg: &Path, cycles: u64) -> bool {
    // Not junk: trap16 and trap17 wait for the raster with the chips switched out, and so read RAM.
    let mut c64 = C64::new(Video::Pal, Ram::Filled(0));
    // The programs on banking read and copy the ROMs on purpose.
    c64.guard(&[]);
    c64.load(&std::fs::read(prg).unwrap()).unwrap();
    c64.start().unwrap();
    let stop = c64.run(cycles);
    if stop != Stop::Exit(0) {
        let (cause, screen) = (c64.explain(stop, &Labels::default()), c64.screen_text().join("\n"));
        println!("{}: {cause}\n{}\n{}", prg.display(), screen.trim_end(), c64.trace(&Labels::default()));
    }
    stop == Stop::Exit(0)
}

/// Runs the programs from `first` to `last` in VICE's own list, and gives their number and those that fail.
fn lorenz(first: &str, last: &str) -> (usize, Vec<String>) {
    let list = std::fs::read_to_string(testprogs().join("testbench/c64-testlist.in")).unwrap();
    let rows = list.lines().filter(|row| row.starts_with("../general/Lorenz"));
    let rows: Vec<Vec<&str>> = rows.map(|row| row.split(',').collect()).collect();
    let position = |name: &str| rows.iter().position(|row| row[1] == name).unwrap();
    let rows = &rows[position(first)..=position(last)];
    let folder = testprogs().join("general/Lorenz-2.15/src");
    let failures = rows.iter().filter(|row| !passes(&folder.join(row[1]), row[3].parse().unwrap()));
    (rows.len(), failures.map(|row| row[1].to_owned()).collect())
}

#[test]
#[ignore = "needs VICE_TESTPROGS"]
fn lorenz_instruction_programs_pass() {
    assert_eq!(lorenz("ldab.prg", "sbcb-eb.prg"), (221, Vec::new()));
}

#[test]
#[ignore = "needs VICE_TESTPROGS"]
fn lorenz_banking_timing_interrupt_and_cia_programs_pass_but_for_the_known_ones() {
    assert_eq!(lorenz("trap1.prg", "cia2tb.prg"), (72, KNOWN_FAILURES.map(String::from).to_vec()));
}

#[test]
#[ignore = "needs VICE_TESTPROGS"]
fn dormanns_functional_test_passes() {
    assert!(passes(&testprogs().join("CPU/kdormann/6502_functional_test.prg"), 180_000_000));
}
