//! `LOAD"*",8,1` and `RUN`, and files that start themselves.

use pretty_assertions::assert_eq;
use rpg64_emu::*;

use crate::support::*;

/// `lda DEVICE / sta $D7FF`
const EXIT_WITH_DEVICE: [u8; 5] = [0xA5, 0xBA, 0x8D, 0xFF, 0xD7];
const SYS_LINE: &[u8] = b"\x01\x08\x0b\x08\x0a\x00\x9e2061\0\0\0";
/// Free memory before the vectors. Its low byte is that of STOP's usual address, so half a vector does no harm.
const BEFORE_VECTORS: u16 = 0x02ED;

/// Three of BASIC's, and those of the IRQ, CHRIN, CHROUT, STOP and CLALL.
const VECTORS: [u16; 8] = [0x302, 0x304, 0x308, 0x314, 0x324, 0x326, 0x328, 0x32C];

fn built_in() -> C64 {
    C64::new(Video::Pal, Ram::Junk(1))
}

fn disk_with(program: &[u8]) -> Disk {
    let mut disk = blank();
    disk.add_file("NOTES", FileKind::Sequential, b"not a program").unwrap();
    disk.add_file("GAME", FileKind::Program, program).unwrap();
    disk
}

fn run_disk(mut c64: C64, disk: Disk) -> Result<Stop, String> {
    c64.insert_disk(disk);
    c64.start_disk().map_err(|error| error.to_string())?;
    Ok(c64.run(SECOND))
}

/// It ends with the vector that it changes, and leaves those before it as they are.
fn over_vector(c64: &C64, vector: u16) -> Vec<u8> {
    let mut bytes = c64.ram()[BEFORE_VECTORS.into()..vector.into()].to_vec();
    bytes[..EXIT_WITH_DEVICE.len()].copy_from_slice(&EXIT_WITH_DEVICE);
    [
        &BEFORE_VECTORS.to_le_bytes(),
        &bytes[..],
        &BEFORE_VECTORS.to_le_bytes(),
        &[0][..usize::from(vector == 0x328)],
    ]
    .concat()
}

/// Every address on the stack becomes $0202, so any return leads to $0203.
fn over_stack() -> Vec<u8> {
    [&[0x00, 0x01][..], &[0x02; 0x103], &EXIT_WITH_DEVICE].concat()
}

fn assert_files_start_themselves(c64: &C64) {
    for prg in VECTORS.iter().map(|vector| over_vector(c64, *vector)).chain([over_stack()]) {
        let mut without_disk = c64.clone();
        without_disk.load(&prg).and_then(|()| without_disk.start()).unwrap();
        let stops = (without_disk.run(SECOND), run_disk(c64.clone(), disk_with(&prg)));
        assert_eq!(stops, (Stop::Exit(8), Ok(Stop::Exit(8))), "with {} bytes", prg.len());
    }
}

#[test]
fn the_first_program_starts_and_knows_its_drive_also_after_a_power_cycle_and_in_real_time() {
    let mut c64 = built_in();
    c64.insert_disk(disk_with(&[SYS_LINE, &EXIT_WITH_DEVICE].concat()));
    for time in [DriveTime::Instant, DriveTime::Real] {
        let start = c64.cycles();
        c64.set_drive_time(time);
        c64.start_disk().unwrap();
        assert_eq!(
            (c64.run(SECOND), c64.cycles() - start > SECOND),
            (Stop::Exit(8), time == DriveTime::Real)
        );
        c64.power_cycle();
    }
}

#[test]
fn a_file_starts_itself_through_a_vector_or_the_stack() {
    assert_files_start_themselves(&built_in());
}

#[test]
#[ignore = "needs COMMODORE_ROMS"]
fn a_file_starts_itself_with_commodores_roms_too() {
    assert_files_start_themselves(&with_roms("COMMODORE_ROMS"));
}

#[test]
fn a_hook_that_returns_lets_the_basic_line_run() {
    let mut c64 = built_in();
    let mut memory = c64.ram()[..0x801].to_vec();
    // CHROUT leads to `inc DEVICE / rts`.
    memory[0x326..0x328].copy_from_slice(&[0x34, 0x03]);
    memory[0x334..0x337].copy_from_slice(&[0xE6, 0xBA, 0x60]);
    let prg = [&[0x26, 0x03], &memory[0x326..], &SYS_LINE[2..], &EXIT_WITH_DEVICE].concat();
    assert_eq!(run_disk(c64.clone(), disk_with(&prg)), Ok(Stop::Exit(9)));
    c64.load(&prg).and_then(|()| c64.start()).unwrap();
    assert_eq!(c64.run(SECOND), Stop::Exit(9));
}

#[test]
fn a_disk_that_cannot_start_says_why() {
    let mut circle = disk_with(&[SYS_LINE, &noise(300)].concat());
    patch(&mut circle, at(17, 11), 0, &[17, 1]);
    for (disk, cause) in [
        (blank(), "62, FILE NOT FOUND"),
        (with_error(&disk_with(SYS_LINE), at(18, 0), 21), "21,READ ERROR,18,00"),
        (circle, "runs in a circle"),
        (disk_with(b"\x00\xC0\x60"), "does not begin with a BASIC line"),
    ] {
        let message = run_disk(built_in(), disk).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
    assert!(built_in().start_disk().unwrap_err().to_string().contains("no disk"));
}

#[test]
#[ignore = "needs C64_ROMS"]
fn with_roms_a_long_program_loads_in_under_a_second() {
    let (mut c64, program) = (with_roms("C64_ROMS"), [SYS_LINE, &EXIT_WITH_DEVICE, &noise(30_000)].concat());
    c64.insert_disk(disk_with(&program));
    c64.start_disk().unwrap();
    assert_eq!(c64.run(SECOND), Stop::Exit(8));
    assert!(c64.cycles() < SECOND && c64.ram()[0x801..].starts_with(&program[2..]));
    assert!(run_disk(with_roms("C64_ROMS"), blank()).unwrap_err().contains("62, FILE NOT FOUND"));
}
