//! Feeds damaged disks and cartridges to their parsers, and to a machine. Neither may panic or hang.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use rpg64_emu::{C64, Cartridge, Disk, FileKind, Format, Ram, Video};

use super::fuzz::rounds_and_rng;

const SECTOR_BYTES: usize = 256;
/// What means something as a track, a sector, a kind of file or cartridge, a bank, or a byte of a length.
const TELLING_BYTES: [u8; 16] = [0, 1, 2, 5, 17, 18, 19, 21, 32, 36, 40, 60, 64, 0x82, 0xA0, 0xFF];
const CYCLES: u64 = 300_000;
const SYS_LINE: &[u8] = b"\x01\x08\x0b\x08\x0a\x00\x9e2061\0\0\0";
/// What the DOS is asked to open, by channel: each walks the directory, a chain, or the map of free blocks.
const REQUESTS: [(u8, &[u8]); 9] = [
    (0, b"$"),
    (0, b"B*"),
    (1, b"@0:B"),
    (2, b"C,S,A"),
    (1, b"NEW"),
    (15, b"C:D=B,C"),
    (15, b"R:E=C"),
    (15, b"V"),
    (15, b"S:*"),
];
const NAME: u16 = 0xC000;
const SETLFS: u16 = 0xFFBA;
const SETNAM: u16 = 0xFFBD;
const OPEN: u16 = 0xFFC0;
const CLOSE: u16 = 0xFFC3;
const CHKOUT: u16 = 0xFFC9;
const CLRCHN: u16 = 0xFFCC;
const CHROUT: u16 = 0xFFD2;
const LOAD: u16 = 0xFFD5;

struct Sample {
    bytes: Vec<u8>,
    /// Where its structure lies. Damage anywhere else would only change data.
    places: Vec<usize>,
}

/// `accepts` says whether the parser took the bytes.
fn fuzz(samples: &[Sample], accepts: impl Fn(&[u8]) -> bool) {
    let (rounds, mut rng) = rounds_and_rng();
    let mut accepted = 0;
    for round in 0..rounds {
        let bytes = damaged(&samples[rng.usize(..samples.len())], &mut rng);
        let outcome = catch_unwind(AssertUnwindSafe(|| accepts(&bytes)));
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("round {round} panicked")));
    }
    println!("{accepted} of {rounds} were accepted");
    assert!((1..rounds).contains(&accepted), "the damage must leave some images sound, and not all");
}

fn damaged(Sample { bytes, places }: &Sample, rng: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.clone();
    for _ in 0..1 << rng.usize(..5) {
        let [place, other] = [(); 2].map(|()| places[rng.usize(..places.len())]);
        match rng.usize(..4) {
            0 => bytes[place] = rng.u8(..),
            // A link that is copied into its own chain closes a circle.
            1 => bytes.copy_within(other & !1..=other | 1, place & !1),
            _ => bytes[place] = TELLING_BYTES[rng.usize(..TELLING_BYTES.len())],
        }
    }
    match rng.usize(..16) {
        0 => bytes.truncate(rng.usize(..bytes.len())),
        // A disk of this length has an error code for each sector.
        1 => bytes.extend(std::iter::repeat_with(|| rng.u8(..12)).take(bytes.len() / SECTOR_BYTES)),
        _ => {}
    }
    bytes
}

fn disk(format: Format) -> Sample {
    let mut disk = Disk::blank(format, "SAMPLE");
    // Data is all zeros, so that what is not zero is structure.
    disk.add_file("A", FileKind::Program, &[SYS_LINE, &[0x60], &[0; 600]].concat()).unwrap();
    disk.add_file("B", FileKind::Program, &[&[0, 0x20][..], &[0; 900]].concat()).unwrap();
    for name in ["C", "F", "G", "H", "I", "J", "K"] {
        disk.add_file(name, FileKind::Sequential, &[0; 300]).unwrap();
    }
    let bytes = disk.image().to_vec();
    let sectors = (0..).step_by(SECTOR_BYTES).zip(bytes.chunks(SECTOR_BYTES));
    let used = sectors.filter(|(_, sector)| sector.iter().any(|byte| *byte != 0));
    let links = Vec::from_iter(used.flat_map(|(start, _)| [start, start + 1].repeat(8)));
    let others = (0..bytes.len()).filter(|place| ![0, 0xA0, 0xFF].contains(&bytes[*place]));
    Sample { places: links.into_iter().chain(others).collect(), bytes }
}

/// A G64 of two tracks, whose bits are sync marks and noise.
fn raw_disk() -> Sample {
    const HALF_TRACKS: usize = 84;
    const TRACK_BYTES: u16 = 7000;
    let mut bytes = [b"GCR-1541\0".as_slice(), &[HALF_TRACKS as u8], &TRACK_BYTES.to_le_bytes()].concat();
    let (table, mut rng) = (bytes.len(), Rng::with_seed(1));
    let mut places = Vec::from_iter(8..table);
    bytes.resize(table + 8 * HALF_TRACKS, 0);
    for half_track in [0, 34] {
        let (offset, speed) = (table + 4 * half_track, table + 4 * (HALF_TRACKS + half_track));
        let start = bytes.len();
        bytes[offset..][..4].copy_from_slice(&(start as u32).to_le_bytes());
        places.extend([offset..offset + 4, speed..speed + 4, start..start + 2].into_iter().flatten());
        bytes.extend(TRACK_BYTES.to_le_bytes());
        bytes.extend((0..TRACK_BYTES).map(|place| if place % 180 < 5 { 0xFF } else { rng.u8(..) }));
    }
    Sample { bytes, places }
}

fn ask_the_dos(c64: &mut C64, channel: u8, request: &[u8]) {
    (NAME..).zip(request).for_each(|(address, byte)| c64.poke(address, *byte));
    let [low, high] = NAME.to_le_bytes();
    let naming = [(SETNAM, [request.len() as u8, low, high, 0]), (SETLFS, [1, 8, channel, 0])];
    let loading = [(LOAD, [0, 0, 0x20, 0])];
    let writing = [OPEN, CHKOUT, CHROUT, CLRCHN, CLOSE].map(|routine| (routine, [1, 1, 0, 0]));
    for (routine, registers) in naming.iter().chain(if channel == 0 { &loading[..] } else { &writing }) {
        _ = c64.call(*routine, *registers, CYCLES);
    }
}

#[test]
fn damaged_disks_never_panic() {
    fuzz(&[disk(Format::STANDARD), disk(Format::D71), disk(Format::D81), raw_disk()], |bytes| {
        let Ok(disk) = Disk::from_image(bytes) else { return false };
        let files = disk.files().unwrap_or_default();
        let readable = files.iter().filter(|file| disk.file(&file.name).is_ok()).count();
        disk.clone().fill(disk.free_blocks() / 2);
        let mut c64 = C64::new(Video::Pal, Ram::Filled(0));
        c64.insert_disk(disk);
        let mut booted = c64.clone();
        if booted.start_disk().is_ok() {
            booted.run(CYCLES);
        }
        REQUESTS.into_iter().for_each(|(channel, request)| ask_the_dos(&mut c64, channel, request));
        let written = c64.disk().unwrap();
        assert!(Disk::from_image(written.image()).is_ok(), "what `--write` keeps must open again");
        _ = (written.unclosed_files(), written.changes());
        readable > 0 && readable == files.len()
    });
}

/// Its banks, each with its address, hold random code.
fn cartridge(kind: u8, lines: [u8; 2], banks: &[(u8, u8)]) -> Sample {
    let mut bytes = [b"C64 CARTRIDGE   \0\0\0\x40\x01\0\0".as_slice(), &[kind], &lines].concat();
    let (mut places, mut rng) = (Vec::from_iter(0x10..bytes.len()), Rng::with_seed(kind.into()));
    bytes.resize(0x40, 0);
    for &(bank, page) in banks {
        places.extend(bytes.len() + 4..bytes.len() + 16);
        bytes.extend([b"CHIP\0\0\x20\x10\0\0\0".as_slice(), &[bank, page, 0, 0x20, 0]].concat());
        bytes.extend(std::iter::repeat_with(|| rng.u8(..)).take(0x2000));
    }
    Sample { bytes, places }
}

#[test]
fn damaged_cartridges_never_panic() {
    let samples = [
        cartridge(0, [0, 1], &[(0, 0x80)]),
        cartridge(0, [1, 0], &[(0, 0x80), (0, 0xE0)]),
        cartridge(5, [0, 0], &[(0, 0x80), (1, 0x80)]),
        cartridge(19, [0, 1], &[(0, 0x80), (1, 0x80), (2, 0x80)]),
        cartridge(32, [1, 0], &[(0, 0x80), (0, 0xA0), (63, 0xA0)]),
        cartridge(60, [0, 1], &[(0, 0x80), (1, 0x80)]),
    ];
    fuzz(&samples, |bytes| {
        let Ok(cartridge) = Cartridge::from_crt(bytes) else { return false };
        let (mut c64, mut rng) = (C64::new(Video::Pal, Ram::Junk(1)), Rng::with_seed(bytes.len() as u64));
        c64.insert_cartridge(cartridge);
        for _ in 0..50 {
            c64.poke(0xDE00 + rng.u16(..4), rng.u8(..));
            c64.poke(rng.u16(0x8000..), c64.peek(rng.u16(0x8000..)));
            c64.run(100);
        }
        let written = c64.cartridge().unwrap().to_crt();
        assert!(Cartridge::from_crt(&written).is_ok(), "what `--write` keeps must open again");
        true
    });
}
