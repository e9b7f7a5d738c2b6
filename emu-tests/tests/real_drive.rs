//! Commodore's own DOS on the real 1541. `docs/real-drive.md` says how to run this.

use rpg64_emu::*;

const SECOND: u64 = 1_000_000;
/// `10 SYS2061`, and then `lda #0 / sta $D7FF`.
const PROGRAM: &[u8] = b"\x01\x08\x0b\x08\x0a\x00\x9e2061\0\0\0\xa9\0\x8d\xff\xd7";

/// Twenty blocks.
fn program(seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    PROGRAM.iter().copied().chain((0..5000).map(|_| random.u8(..))).collect()
}

fn disk_with(name: &str, seed: u64) -> Disk {
    let mut disk = Disk::blank(Format::STANDARD, name);
    disk.add_file(name, FileKind::Program, &program(seed)).unwrap();
    disk
}

fn machine(video: Video, disk: Disk) -> C64 {
    let folder = std::env::var_os("COMMODORE_ROMS").expect("COMMODORE_ROMS names a folder of ROMs");
    let roms = Roms::read(folder.as_ref()).unwrap();
    assert!(roms.have_drive(), "the folder must have the 1541's ROM too");
    let mut c64 = C64::with_roms(video, Ram::Junk(1), roms).unwrap();
    c64.insert_disk(disk);
    c64
}

fn enter(c64: &mut C64, command: &str) {
    for key in Key::parse_all(&format!("{command}{{return}}")).unwrap() {
        c64.tap(key, SECOND).unwrap();
    }
}

/// Gives the drive's status afterwards.
fn command(c64: &mut C64, text: &str) -> u8 {
    enter(c64, text);
    assert_eq!(c64.run(200 * SECOND), Stop::Basic);
    c64.run(3 * SECOND);
    c64.drive_status().unwrap().code
}

#[test]
#[ignore = "needs COMMODORE_ROMS"]
fn a_disk_starts_on_both_standards() {
    for video in [Video::Pal, Video::Ntsc] {
        let mut c64 = machine(video, disk_with("one", 1));
        c64.start_disk().unwrap();
        assert_eq!(c64.run(SECOND), Stop::Exit(0));
        assert!(c64.ram()[0x0801..].starts_with(&program(1)[2..]));
    }
}

#[test]
#[ignore = "needs COMMODORE_ROMS"]
fn the_dos_formats_a_disk_and_saves_to_it_across_a_swap() {
    let mut c64 = machine(Video::Pal, disk_with("one", 1));
    assert_eq!(command(&mut c64, "load\"one\",8"), 0);
    c64.insert_disk(Disk::from_image(&[0; 175_531]).unwrap());
    assert_eq!(command(&mut c64, "open1,8,15,\"n:new,id\":close1"), 0);
    assert_eq!(command(&mut c64, "save\"two\",8"), 0);
    let disk = c64.eject_disk().unwrap();
    assert_eq!((disk.file("two").unwrap(), disk.free_blocks()), (Some(program(1)), 644));
    assert_eq!(disk.format().blocks().find_map(|block| disk.error(block)), None);
    assert_eq!(command(&mut c64, "load\"two\",8"), 74);
}

#[test]
#[ignore = "needs COMMODORE_ROMS"]
fn the_dos_notices_another_disk_a_full_one_and_a_protected_one() {
    let mut c64 = machine(Video::Pal, disk_with("one", 1));
    assert_eq!(command(&mut c64, "load\"two\",8"), 62);
    c64.insert_disk(disk_with("two", 2));
    assert_eq!(command(&mut c64, "load\"two\",8"), 0);
    c64.change_disk(|disk| disk.set_write_protected(true));
    assert_eq!(command(&mut c64, "save\"three\",8"), 26);
    c64.change_disk(|disk| {
        disk.set_write_protected(false);
        disk.fill(5);
    });
    assert_eq!(command(&mut c64, "save\"three\",8"), 72);
}

#[test]
#[ignore = "needs COMMODORE_ROMS"]
fn a_cut_of_the_power_in_a_save_leaves_an_unclosed_file_and_the_others_whole() {
    let mut c64 = machine(Video::Pal, disk_with("one", 1));
    command(&mut c64, "load\"one\",8");
    enter(&mut c64, "save\"two\",8");
    c64.run(8 * SECOND);
    c64.power_cycle();
    assert_eq!(c64.drive_status().unwrap().code, 73);
    assert!(matches!(c64.disk().unwrap().file("two"), Err(DiskError::Unclosed(_))));
    c64.start_disk().unwrap();
    assert!(c64.ram()[0x0801..].starts_with(&program(1)[2..]));
}

#[test]
#[ignore = "needs COMMODORE_ROMS"]
fn the_dos_finds_the_error_that_an_error_byte_names() {
    let mut image = disk_with("one", 1).image().to_vec();
    // Each of the first tracks has the error byte of its own number throughout.
    image.extend(Format::STANDARD.blocks().map(|block| if block.track < 12 { block.track } else { 1 }));
    let mut c64 = machine(Video::Pal, Disk::from_image(&image).unwrap());
    command(&mut c64, "open1,8,15:open2,8,2,\"#\"");
    for (track, status) in [(1, 0), (2, 20), (3, 21), (4, 22), (5, 23), (9, 27), (11, 29)] {
        enter(&mut c64, &format!("print#1,\"u1 2 0 {track} 0\""));
        (0..20).for_each(|_| _ = c64.run(SECOND));
        assert_eq!(c64.drive_status().unwrap().code, status);
    }
}
