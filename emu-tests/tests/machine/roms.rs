use pretty_assertions::assert_eq;
use rpg64_emu::*;

use crate::support::*;

#[test]
fn roms_that_are_missing_ambiguous_or_dead_are_explained() {
    let folder = tempfile::tempdir().unwrap();
    let outcome = |name: &str, bytes: usize| {
        // Every byte is a JAM.
        std::fs::write(folder.path().join(name), vec![2; bytes]).unwrap();
        let booted =
            Roms::read(folder.path()).and_then(|roms| C64::with_roms(Video::Pal, Ram::Filled(2), roms));
        booted.err().unwrap().to_string()
    };
    assert!(outcome("basic", 8194).contains("no file `basic...` of 8192 bytes"));
    assert!(outcome("BASIC.rom", 8192).contains("no file `kernal...`"));
    assert!(outcome("kernal-a.bin", 8192).contains("no file `char...`"));
    assert!(outcome("characters.bin", 4096).contains("did not boot: opcode $02"));
    assert!(outcome("kernal-b.bin", 8192).contains("several `kernal...`"));
}

#[test]
#[ignore = "needs C64_ROMS"]
fn with_roms_a_basic_program_runs_and_the_prompt_takes_commands() {
    let folder = std::env::var_os("C64_ROMS").expect("C64_ROMS names a folder of ROMs");
    for video in [Video::Pal, Video::Ntsc] {
        let mut c64 = C64::with_roms(video, Ram::Junk(1), Roms::read(folder.as_ref()).unwrap()).unwrap();
        c64.guard(Guard::ALL);
        // 10 PRINT "HI"
        c64.load(b"\x01\x08\x0b\x08\x0a\x00\x99\"HI\"\0\0\0").unwrap();
        c64.start().unwrap();
        assert_eq!(c64.run(SECOND), Stop::Basic);
        type_keys(&mut c64, "print \"too\"");
        c64.tap(Key::from_petscii(13).unwrap(), SECOND).unwrap();
        assert_eq!(c64.run(SECOND), Stop::Basic);
        let rows: Vec<_> = rows(&c64).into_iter().filter(|row| !row.is_empty()).collect();
        assert_eq!(rows[rows.len() - 6..], ["RUN", "HI", "READY.", "PRINT \"TOO\"", "TOO", "READY."]);
    }
}

fn booted() -> C64 {
    let folder = std::env::var_os("C64_ROMS").expect("C64_ROMS names a folder of ROMs");
    C64::with_roms(Video::Pal, Ram::Junk(1), Roms::read(folder.as_ref()).unwrap()).unwrap()
}

#[test]
#[ignore = "needs C64_ROMS"]
fn with_roms_lines_whose_links_are_wrong_all_run() {
    let mut c64 = booted();
    // 10 GOTO 30, 20 PRINT "NO", 30 PRINT "YES"
    c64.load(b"\x01\x08\x01\x40\x0a\0\x8930\0\x01\x40\x14\0\x99\"NO\"\0\x01\x40\x1e\0\x99\"YES\"\0\0\0")
        .unwrap();
    c64.start().unwrap();
    assert_eq!(c64.run(SECOND), Stop::Basic);
    let rows: Vec<_> = rows(&c64).into_iter().filter(|row| !row.is_empty()).collect();
    assert_eq!(rows[rows.len() - 3..], ["RUN", "YES", "READY."]);
}

#[test]
#[ignore = "needs C64_ROMS"]
fn with_roms_a_file_away_from_basic_needs_an_address_and_brk_is_a_crash() {
    let mut c64 = booted();
    c64.load(&[0x00, 0xC0, 0x00]).unwrap();
    assert!(matches!(c64.start(), Err(LoadError::NothingToRun(0xC000))));
    c64.start_at(0xC000);
    assert_eq!(c64.run(SECOND), Stop::Crash(Crash::Brk(0xC000)));
}
