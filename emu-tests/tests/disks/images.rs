//! The kinds of image, damaged ones, and what the drive cannot do.

use pretty_assertions::assert_eq;
use rpg64_emu::*;

use crate::support::*;

const OK: &str = "00, OK,00,00";
const FORTY_TRACKS: Format = Format::D64 { tracks: 40 };

/// `A` is at 17/0, 17/10 and 17/20.
fn with_three_blocks() -> Disk {
    let mut disk = blank();
    disk.add_file("A", FileKind::Program, &noise(600)).unwrap();
    disk
}

#[test]
fn an_image_is_known_by_its_length_and_comes_back_as_it_was() {
    let lengths = [174_848, 175_531, 196_608, 197_376, 349_696, 351_062, 819_200, 822_400];
    let formats = [Format::STANDARD, FORTY_TRACKS, Format::D71, Format::D81].map(|format| [format; 2]);
    for (length, format) in lengths.into_iter().zip(formats.concat()) {
        let disk = Disk::from_image(&noise(length)).unwrap();
        assert!(disk.format() == format && disk.image() == noise(length) && !disk.is_changed());
    }
    for length in [0, 174_847, 174_849] {
        assert!(matches!(Disk::from_image(&noise(length)), Err(DiskError::Size(size)) if size == length));
    }
}

#[test]
fn each_kind_of_disk_takes_files_until_it_is_full_and_validating_agrees() {
    for (format, blocks) in
        [(Format::STANDARD, 664), (FORTY_TRACKS, 664), (Format::D71, 1328), (Format::D81, 3160)]
    {
        let mut user = User::with(Disk::blank(format, "test"));
        assert_eq!(user.disk().free_blocks(), blocks);
        let names: Vec<String> = (0..blocks / 100).map(|number| format!("FILE {number}")).collect();
        let bytes = noise(100 * 254 - 3);
        names.iter().for_each(|name| assert_eq!(user.save(name, &bytes), OK));
        let written = user.disk();
        assert_eq!(written.free_blocks(), blocks % 100);
        assert_eq!(user.save("MORE", &bytes), "72, DISK FULL,00,00");
        names.iter().for_each(|name| assert!(user.load(name) == Ok(bytes.clone())));
        let mut user = User::with(written.clone());
        assert!(user.command("V") == OK && user.disk().image() == written.image());
    }
}

#[test]
fn a_file_may_go_on_beyond_track_35_where_the_image_does() {
    let mut disk = Disk::blank(FORTY_TRACKS, "test");
    disk.add_file("A", FileKind::Program, &[0; 3]).unwrap();
    patch(&mut disk, at(17, 0), 0, &[40, 16]);
    patch(&mut disk, at(40, 16), 0, b"\x00\x04END");
    assert!(User::with(disk).load("A").unwrap().ends_with(b"END"));
}

#[test]
fn a_relative_file_on_a_1581_may_be_larger_than_a_1541_allows() {
    let mut user = User::with(Disk::blank(Format::D81, "test"));
    user.open(2, b"BIG,L,\xFE");
    assert_eq!(user.command(b"P\x62\xE8\x03"), "50, RECORD NOT PRESENT,00,00");
    user.write(2, "LAST");
    user.close(2);
    // With nine side sectors, and the block that lists them.
    assert_eq!((user.command("V"), user.disk().free_blocks()), (OK.into(), 3160 - 1010));
    user.open(2, "BIG");
    assert_eq!((user.command(b"P\x62\xE8\x03"), user.read(2, 9)), (OK.into(), b"LAST".into()));
}

#[test]
fn a_chain_in_a_circle_stops_the_run_and_says_where() {
    let (mut file, mut directory) = (with_three_blocks(), with_three_blocks());
    patch(&mut file, at(17, 20), 0, &[17, 10]);
    patch(&mut directory, at(18, 1), 0, &[18, 1]);
    let circle = |block| Stop::Crash(Crash::EndlessFile(block));
    assert_eq!(User::with(file.clone()).try_load("A"), Err(circle(at(17, 10))));
    assert_eq!(User::with(file.clone()).try_write(COMMANDS, "S:A"), Err(circle(at(17, 10))));
    assert_eq!(User::with(directory.clone()).try_load("$"), Err(circle(at(18, 1))));
    assert!(file.file("A").unwrap_err().to_string().ends_with("back to track 17, sector 10"));
    assert!(directory.files().is_err());
}

#[test]
fn a_load_that_breaks_off_stops_the_run_with_the_drives_status() {
    let mut off_the_disk = with_three_blocks();
    patch(&mut off_the_disk, at(17, 10), 0, &[17, 21]);
    for (disk, status) in [
        (off_the_disk, "66,ILLEGAL TRACK OR SECTOR,17,21"),
        (with_error(&with_three_blocks(), at(17, 20), 23), "23,READ ERROR,17,20"),
    ] {
        assert!(disk.file("A").unwrap_err().to_string().contains(status));
        assert!(User::with(disk).try_load("A").unwrap_err().to_string().contains(status));
    }
}

#[test]
fn code_for_the_drive_stops_the_run_and_asks_for_its_rom() {
    let commands: [&[u8]; 6] =
        [b"M-E\x00\x05", b"B-E 2 0 1 0", b"U3", b"UH", b"&FILE", b"M-W\x02\x00\x01\xE0"];
    for command in commands {
        assert_eq!(User::with(blank()).try_write(COMMANDS, command), Err(Stop::Crash(Crash::DriveCode)));
    }
    let stop = User::with(blank()).try_write(COMMANDS, b"M-R\xA0\xFE");
    assert_eq!(stop, Err(Stop::Crash(Crash::DriveRomRead(0xFEA0))));
}

#[test]
fn the_drive_can_be_given_another_number() {
    let mut user = User::with(with_three_blocks());
    user.write(COMMANDS, b"M-W\x77\x00\x02\x29\x49");
    assert_eq!(user.load("A"), Err(5));
}

#[test]
fn reading_from_an_absent_device_is_named_and_so_is_the_tape() {
    let open = |device: u8| {
        let mut user = User::with(blank());
        user.call(SETLFS, [1, device, 15]);
        user.try_call(OPEN, [0; 3]).and_then(|_| user.try_call(CHKIN, [0, 1, 0]))
    };
    assert_eq!(
        [9, 1].map(open),
        [Crash::AbsentTalker(9), Crash::UnknownDevice(1)].map(|crash| Err(Stop::Crash(crash)))
    );
}

#[test]
fn a_load_over_a_protected_range_is_caught() {
    let mut user = User::with(with_three_blocks());
    user.c64.protect([SAVED_AT + 1]);
    assert_eq!(user.try_load("A"), Err(Stop::Crash(Crash::ProtectedWrite(SAVED_AT + 1))));
}

#[test]
fn no_damage_and_no_request_makes_the_drive_panic_or_hang() {
    let words: [&[u8]; 28] = [
        b"A",
        b"REL",
        b"*",
        b"$",
        b"#",
        b"@",
        b":",
        b",",
        b"=",
        b",W",
        b",A",
        b",L,",
        b",M",
        b"S:",
        b"R:B=",
        b"C:B=",
        b"V",
        b"N:X",
        b"I",
        b"P\x02",
        b"U1 2 0 ",
        b"U2 2 0 18 ",
        b"B-A 0 ",
        b"B-F 0 ",
        b"B-W 2 0 ",
        b"M-W",
        b"18 ",
        b"255 ",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for format in [Format::STANDARD, Format::D71, Format::D81].repeat(100) {
        let mut disk = Disk::blank(format, "test");
        disk.add_file("A", FileKind::Program, &noise(600)).unwrap();
        disk.add_file("REL", FileKind::Relative, &noise(600)).unwrap();
        let used: Vec<Block> =
            format.blocks().filter(|block| disk.sector(*block) != Some(&[0; 256])).collect();
        for _ in 0..rng.usize(..12) {
            let offset = [rng.usize(..2), rng.usize(..64), rng.usize(..256)][rng.usize(..3)];
            let byte = [rng.u8(..), rng.u8(..42)][rng.usize(..2)];
            patch(&mut disk, *rng.choice(&used).unwrap(), offset, &[byte]);
        }
        _ = (disk.files(), disk.file("*"), disk.unclosed_files(), disk.clone().fill(9));
        let mut user = User::with(disk);
        for _ in 0..40 {
            let mut text: Vec<u8> =
                (0..rng.usize(1..4)).flat_map(|_| *rng.choice(&words).unwrap()).copied().collect();
            text.extend((0..rng.usize(..8).saturating_sub(4)).map(|_| rng.u8(..)));
            let outcome = match rng.u8(..5) {
                0 => user.try_call(CLOSE, [2, 0, 0]).and_then(|_| user.try_open(2, text)),
                1 => user.try_write(2, noise(rng.usize(..600))),
                2 => user.try_read(2, 600).map(drop),
                _ => user.try_write(COMMANDS, text),
            };
            if let Err(stop) = outcome {
                assert!(matches!(stop, Stop::Crash(_)), "{stop}");
                break;
            }
        }
    }
}

#[test]
#[ignore = "needs DRIVE_ROMS"]
fn with_the_drives_rom_code_for_it_asks_for_a_disk_that_it_can_read() {
    let mut user = User::on(with_roms("DRIVE_ROMS"), Disk::blank(Format::D81, "test"));
    assert_eq!(user.try_write(COMMANDS, b"M-E\x00\x05"), Err(Stop::Crash(Crash::NeedsD64)));
}
