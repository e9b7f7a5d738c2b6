//! VICE's test bench, from a checkout of its `testprogs`. `docs/emulator.md` says how to run it.

mod list;
mod reference;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use list::{Expectation, Group, Test};
use rpg64_emu::{C64, Cartridge, Crash, Disk, Labels, Ram, Roms, Stop};

/// How many tests of each group must pass, with Commodore's ROMs and the 1541's, and with none.
const FLOORS: [(Group, usize, usize); 4] = [
    (Group::ExitCode, 693, 683),
    (Group::Screenshot, 194, 55),
    (Group::Disk, 46, 3),
    (Group::Cartridge, 15, 9),
];

fn folder(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).map(PathBuf::from)
}

fn start(test: &Test, roms: Option<&Roms>) -> Result<C64, Box<dyn std::error::Error>> {
    // The same as `rpg64 run` has.
    let ram = Ram::Junk(0);
    let mut c64 = match roms {
        Some(roms) => C64::with_roms(test.video, ram, roms.clone())?,
        None => C64::new(test.video, ram),
    };
    if let Some(disk) = &test.disk {
        c64.insert_disk(Disk::from_image(&std::fs::read(disk)?)?);
    }
    if let Some(cartridge) = &test.cartridge {
        c64.insert_cartridge(Cartridge::from_crt(&std::fs::read(cartridge)?)?);
    }
    if let Some(program) = &test.program {
        c64.load(&std::fs::read(program)?)?;
        c64.start()?;
    }
    Ok(c64)
}

fn run(test: &Test, roms: Option<&Roms>) -> Result<(), String> {
    let mut c64 = start(test, roms).map_err(|error| error.to_string())?;
    let end = c64.cycles() + test.cycles;
    let mut stop = c64.run(test.cycles);
    // Some tests return to BASIC, and go on in their interrupt.
    while stop == Stop::Basic {
        stop = c64.run(end.saturating_sub(c64.cycles()));
    }
    let outcome = match (&test.reference, stop) {
        (Some(reference), _) => reference::compare(&c64.picture(), reference),
        (None, Stop::Exit(0)) => Ok(()),
        (None, _) => Err(c64.explain(stop, &Labels::default())),
    };
    let is_expected = match test.expectation {
        Expectation::Success => outcome.is_ok(),
        Expectation::Failure => outcome.is_err() && matches!(stop, Stop::Exit(_)),
        Expectation::NoEnd => matches!(stop, Stop::Limit | Stop::Crash(Crash::Jam { .. })),
    };
    if is_expected {
        return Ok(());
    }
    if let Some(pictures) = folder("PICTURES") {
        let name = Path::new(&test.name).file_name().unwrap();
        std::fs::write(pictures.join(name).with_added_extension("png"), c64.picture().to_png()).unwrap();
    }
    Err(outcome.err().unwrap_or(format!("expected {:?}", test.expectation)))
}

#[derive(Default)]
struct Tally {
    run: usize,
    passed: usize,
    passed_in_x64sc: usize,
    passed_in_both: usize,
}

#[test]
#[ignore = "needs VICE_TESTPROGS"]
fn no_fewer_tests_of_the_bench_pass() {
    let tests = list::read(&folder("VICE_TESTPROGS").expect("VICE_TESTPROGS names the programs' folder"));
    let roms = folder("COMMODORE_ROMS").map(|folder| Roms::read(&folder).unwrap());
    let only = std::env::var("ONLY").ok();
    let is_chosen = |test: &&Test| {
        let is_named = |word: &str| test.name.starts_with(word) || format!("{:?}", test.group) == word;
        only.as_ref().is_none_or(|only| only.split(',').any(is_named))
    };
    let mut tallies: BTreeMap<Group, Tally> = BTreeMap::new();
    for test in tests.iter().filter(is_chosen) {
        let outcome = run(test, roms.as_ref());
        if let Err(cause) = &outcome {
            let remark = if test.passes_in_x64sc { "" } else { " (fails in x64sc too)" };
            println!("FAIL {}{remark}: {cause}", test.name);
        }
        let tally = tallies.entry(test.group).or_default();
        tally.run += 1;
        tally.passed += usize::from(outcome.is_ok());
        tally.passed_in_x64sc += usize::from(test.passes_in_x64sc);
        tally.passed_in_both += usize::from(outcome.is_ok() && test.passes_in_x64sc);
    }
    for (group, Tally { run, passed, passed_in_x64sc, passed_in_both }) in &tallies {
        println!("{group:?}: {passed} of {run}; {passed_in_both} of the {passed_in_x64sc} that x64sc passes");
    }
    assert!(!tallies.is_empty(), "no test was chosen");
    for (group, with_roms, without_roms) in FLOORS.into_iter().filter(|_| only.is_none()) {
        let floor = if roms.is_some() { with_roms } else { without_roms };
        assert!(tallies[&group].passed >= floor, "{group:?} has fallen below {floor}");
    }
}
