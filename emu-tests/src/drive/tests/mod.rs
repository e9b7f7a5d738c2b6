//! The drive is tested with little ROMs of our own.

mod bus;
mod disk;
mod recording;

use rpg64_assembler::{Region, Source, link};

use super::*;
use crate::disk::Format;

const ROM_START: usize = 0xC000;
const SECOND: u64 = 985_248;
const NAMES: &str = "
    BUS = $1800
    BUS_DIRECTION = $1802
    BUS_CONTROL = $180C
    BUS_FLAGS = $180D
    BUS_ENABLED = $180E
    MOTORS = $1C00
    HEAD = $1C01
    MOTORS_DIRECTION = $1C02
    HEAD_DIRECTION = $1C03
    TIMER = $1C04
    DISK_MODES = $1C0B
    DISK_CONTROL = $1C0C
    DISK_ENABLED = $1C0E
";

/// A drive whose ROM frees the bus, stops the motor and runs this code. `@irq:` in it is the handler.
fn drive_on(video: Video, code: &str) -> Drive {
    let text = format!(
        "{NAMES}
        .proc main
            lda #$1A
            sta BUS_DIRECTION
            lda #$6F
            sta MOTORS_DIRECTION
            {code}
            {handler}
            .word main, @irq
        .endproc",
        handler = if code.contains("@irq:") { "" } else { "@irq: rti" },
    );
    let regions = [Region::loaded("ROM", ROM_START..ROM_START + ROM_SIZE, &["CODE"])];
    let prg = link(&[Source::new("rom.s", text)], &regions, &["main"]).unwrap().prg();
    let (bytes, vectors) = prg[2..].split_last_chunk::<4>().unwrap();
    let mut rom = [0; ROM_SIZE];
    rom[..bytes.len()].copy_from_slice(bytes);
    rom[ROM_SIZE - vectors.len()..].copy_from_slice(vectors);
    let mut drive = Drive::new(Arc::new(rom), video);
    drive.switch_on(0, Lines::default());
    drive
}

fn drive(code: &str) -> Drive {
    drive_on(Video::Pal, code)
}

/// Random sectors, with error bytes that all say "sound".
fn random_disk(tracks: u8) -> Disk {
    let blocks = Format::D64 { tracks }.blocks().count();
    let mut image = vec![1; blocks * 257];
    fastrand::Rng::with_seed(tracks.into()).fill(&mut image[..blocks * 256]);
    Disk::from_image(&image).unwrap()
}
