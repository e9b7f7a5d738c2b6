//! The drive is tested with little ROMs of our own.

mod bus;
mod disk;
mod g64;
mod machine;
mod recording;

use rpg64_assembler::{Region, Source, link};

use super::*;
use crate::disk::{Block, Disk, Format};

const MEMORY_END: usize = 0x10000;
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

/// A ROM at the top of memory that runs this code after a reset. `@irq:` in it is the handler.
fn rom<const SIZE: usize>(code: &str) -> [u8; SIZE] {
    let handler = if code.contains("@irq:") { "" } else { "@irq: rti" };
    let text = format!("{NAMES}\n .proc main\n {code}\n {handler}\n .word main, @irq\n .endproc");
    let regions = [Region::loaded("ROM", MEMORY_END - SIZE..MEMORY_END, &["CODE"])];
    let prg = link(&[Source::new("rom.s", text)], &regions, &["main"]).unwrap().prg();
    let (bytes, vectors) = prg[2..].split_last_chunk::<4>().unwrap();
    let mut rom = [0; SIZE];
    rom[..bytes.len()].copy_from_slice(bytes);
    rom[SIZE - vectors.len()..].copy_from_slice(vectors);
    rom
}

/// It frees the bus and stops the motor first.
fn drive_rom(code: &str) -> Rom {
    rom(&format!("lda #$1A\n sta BUS_DIRECTION\n lda #$6F\n sta MOTORS_DIRECTION\n {code}"))
}

fn drive_on(video: Video, code: &str) -> Drive {
    let mut drive = Drive::new(Arc::new(drive_rom(code)), video);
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

fn differing_blocks(one: &Disk, other: &Disk) -> Vec<Block> {
    let differs = |block: &Block| {
        one.sector(*block) != other.sector(*block) || one.error(*block) != other.error(*block)
    };
    one.format().blocks().filter(differs).collect()
}
