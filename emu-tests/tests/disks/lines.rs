//! The drive on the lines of the serial bus, as ROMs reach it.

use rpg64_assembler::{Region, Source, link};
use rpg64_emu::*;

use crate::support::*;

const KERNAL: std::ops::Range<usize> = 0xE000..0x1_0000;
const LOAD: u16 = 0xE003;
const LENGTH: usize = 3000;

fn small_kernal() -> Vec<u8> {
    let (source, region) =
        (Source::new("small_rom.s", include_str!("small_rom.s")), Region::loaded("ROM", KERNAL, &["CODE"]));
    let mut rom = link(&[source], &[region], &["main"]).unwrap().prg().split_off(2);
    rom.resize(KERNAL.len() - 6, 0);
    [rom, [0x00, 0xE0].repeat(3)].concat()
}

fn machine(disk: Disk) -> C64 {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [("kernal", small_kernal()), ("basic", vec![0; 8192]), ("char", vec![0; 4096])] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let mut c64 = C64::with_roms(Video::Pal, Ram::Filled(0), Roms::read(folder.path()).unwrap()).unwrap();
    c64.insert_disk(disk);
    c64
}

fn disk() -> Disk {
    let mut disk = blank();
    disk.add_file("A", FileKind::Program, &[&SAVED_AT.to_le_bytes()[..], &noise(LENGTH)].concat()).unwrap();
    disk
}

/// Gives the cycles that it took.
fn load(c64: &mut C64) -> Result<u64, Stop> {
    let start = c64.cycles();
    c64.call(LOAD, [0; 4], 20 * SECOND)?;
    assert!(c64.ram()[SAVED_AT.into()..].starts_with(&[noise(LENGTH), vec![0]].concat()));
    assert_eq!(u16::from_le_bytes([c64.peek(0xAE), c64.peek(0xAF)]), SAVED_AT + LENGTH as u16);
    Ok(c64.cycles() - start)
}

#[test]
fn a_roms_load_is_quick_unless_real_time_is_asked_for() {
    let mut c64 = machine(disk());
    assert!(load(&mut c64.clone()).unwrap() < 20_000);
    c64.set_drive_time(DriveTime::Real);
    assert!((7 * SECOND..10 * SECOND).contains(&load(&mut c64).unwrap()));
}

#[test]
fn every_byte_goes_over_the_lines_for_a_program_that_watches_the_load() {
    let mut c64 = machine(disk());
    // The vector of STOP, by which programs show a load's progress.
    c64.poke(0x329, 0xC0);
    assert!(load(&mut c64).unwrap() > 400 * LENGTH as u64);
}

#[test]
fn a_roms_load_that_breaks_off_stops_the_run() {
    for time in [DriveTime::Instant, DriveTime::Real] {
        let mut c64 = machine(with_error(&disk(), at(17, 20), 23));
        c64.set_drive_time(time);
        let status = DriveStatus { code: 23, track: 17, sector: 20 };
        assert_eq!(load(&mut c64), Err(Stop::Crash(Crash::EndlessLoad(status))));
    }
}
