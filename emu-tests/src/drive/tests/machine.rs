//! The drive in a C64: how its ROM is found, and when it is the one on the bus.

use std::path::Path;

use super::*;
use crate::{C64, Ram, RomError, Roms};

const SERIAL_PORT: u16 = 0xDD00;
/// A KERNAL that only says `READY.`, and then copies the serial port to address 2 for ever.
const KERNAL: &str = "
        lda #$1B
        sta $D011
        lda #$14
        sta $D018
        lda #$3F
        sta $DD02
        lda #$03
        sta $DD00
        lda #0
        sta $CC
        sta $C6
        sta $D3
        lda #1
        sta $D6
        ldx #5
    @print: lda @ready,x
        sta $0400,x
        dex
        bpl @print
    @copy: lda $DD00
        sta 2
        jmp @copy
    @ready: .byte 18, 5, 1, 4, 25, 46";
/// Pulls DATA while CLOCK is pulled.
const ECHO: &str = "@again: lda BUS\n and #4\n lsr a\n sta BUS\n jmp @again";

fn write_computer_roms(folder: &Path) {
    std::fs::create_dir_all(folder).unwrap();
    std::fs::write(folder.join("kernal"), rom::<8192>(KERNAL)).unwrap();
    std::fs::write(folder.join("basic"), [0; 8192]).unwrap();
    std::fs::write(folder.join("chargen"), [0; 4096]).unwrap();
}

fn read_with(files: &[(&str, usize)]) -> Result<Roms, RomError> {
    let folder = tempfile::tempdir().unwrap();
    write_computer_roms(folder.path());
    for (number, (name, size)) in (0..).zip(files) {
        std::fs::write(folder.path().join(name), vec![number; *size]).unwrap();
    }
    Roms::read(folder.path())
}

#[test]
fn the_drives_rom_is_found_by_its_usual_names() {
    let first_byte = |names: &[&str]| {
        let files: Vec<_> = names.iter().map(|name| (*name, ROM_SIZE)).collect();
        read_with(&files).unwrap().drive.map(|rom| rom[0])
    };
    for name in ["dos1541", "d1541II", "1541-II.251968-03.bin", "DOS1541.ROM"] {
        assert_eq!(first_byte(&[name]), Some(0));
    }
    assert_eq!(first_byte(&["dos1541ii-251968-03.bin", "dos1541-325302-01+901229-05.bin"]), Some(1));
    assert_eq!(first_byte(&["dos1551-318008-01.bin"]), None);
}

#[test]
fn half_a_rom_is_an_error_and_a_disk_of_such_a_name_is_not() {
    let half = read_with(&[("1541-e000.901229-05.bin", ROM_SIZE / 2)]).err().unwrap();
    assert!(half.to_string().contains("does not have the 16384 bytes"));
    assert!(!read_with(&[("1541-demo.d64", 174_848)]).unwrap().have_drive());
}

#[test]
fn vices_data_folder_gives_the_drive_and_its_c64_folder_does_not() {
    let data = tempfile::tempdir().unwrap();
    write_computer_roms(&data.path().join("C64"));
    std::fs::create_dir(data.path().join("DRIVES")).unwrap();
    std::fs::write(data.path().join("DRIVES/dos1541"), [0; ROM_SIZE]).unwrap();
    assert!(Roms::read(data.path()).unwrap().have_drive());
    assert!(!Roms::read(&data.path().join("C64")).unwrap().have_drive());
}

fn drive_echoes(c64: &mut C64) -> bool {
    let levels = [0x13, 0x03].map(|outputs| {
        c64.poke(SERIAL_PORT, outputs);
        c64.run(100);
        c64.ram()[2] & 0x80
    });
    levels == [0, 0x80]
}

#[test]
fn the_real_drive_is_on_the_bus_unless_it_is_off_or_the_disk_is_of_another_kind() {
    let mut roms = read_with(&[]).unwrap();
    roms.drive = Some(Arc::new(drive_rom(ECHO)));
    let mut c64 = C64::with_roms(Video::Ntsc, Ram::Filled(b' '), roms).unwrap();
    assert!(drive_echoes(&mut c64));
    c64.insert_disk(Disk::from_image(&[0; 819_200]).unwrap());
    assert!(!drive_echoes(&mut c64));
    c64.insert_disk(random_disk(40));
    c64.power_cycle();
    assert!(drive_echoes(&mut c64));
    c64.remove_drive();
    c64.power_cycle();
    assert!(!drive_echoes(&mut c64));
    assert!(c64.disk().unwrap().image() == random_disk(40).image());
    c64.attach_drive();
    assert!(drive_echoes(&mut c64));
}
