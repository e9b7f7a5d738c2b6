//! Gets a machine from a shipped file to the game's first instruction, as a player's would get there.

use rpg64_assembler::Image;
use rpg64_emu::{C64, Cartridge, Disk};
use rpg64_runtime::memory::{BANK_END, FONT, PROGRAM, WINDOW};

use super::shipping::Medium;

const START: &str = "start";
/// Only a game that shows pictures has this routine. They cover its font meanwhile.
const FONT_STASH: &str = "font_stash";
pub const PART_PRESENT: &str = "part_present";
/// The bytes at `START` that tell the game from an unpacker, which starts at the same address.
const TELLING_BYTES: usize = 8;
/// For unpacking, or for a cartridge's start. The time that a drive takes is not counted.
const LONGEST_BOOT_SECONDS: u64 = 30;

/// For a machine that has just been made.
pub fn boot(c64: &mut C64, file: &[u8], image: &Image) -> Result<(), String> {
    insert(c64, file)?;
    boot_again(c64, file, image)
}

/// Puts a disk into the drive, or a cartridge into the port.
pub fn insert(c64: &mut C64, file: &[u8]) -> Result<(), String> {
    match Medium::of(file) {
        Medium::Disk => c64.insert_disk(Disk::from_image(file).map_err(|error| error.to_string())?),
        Medium::Cartridge => {
            c64.insert_cartridge(Cartridge::from_crt(file).map_err(|error| error.to_string())?)
        }
        Medium::Prg | Medium::CrunchedPrg => {}
    }
    Ok(())
}

/// For a machine that has just been switched on, with no protection, and with its disk or cartridge in.
///
/// A plain PRG is only loaded. Any other file runs until the game's `start`, where the linked bytes must then be
/// in memory. Those are protected, and so is the window whenever a part is present.
pub fn boot_again(c64: &mut C64, file: &[u8], image: &Image) -> Result<(), String> {
    let medium = Medium::of(file);
    let started = match medium {
        Medium::Prg => c64.load(file),
        Medium::CrunchedPrg => c64.load(file).and_then(|()| c64.start()),
        Medium::Disk => c64.start_disk(),
        Medium::Cartridge => Ok(()),
    };
    started.map_err(|error| error.to_string())?;
    if medium != Medium::Prg {
        run_to_start(c64, image)?;
    }
    let lent = if image.address(FONT_STASH).is_some() { FONT..BANK_END } else { 0..0 };
    let read_only = image.read_only().into_iter().flatten().map(|address| address as u16);
    c64.protect(read_only.filter(|address| !lent.contains(address)));
    if let Some(flag) = image.address(PART_PRESENT) {
        c64.protect_window(WINDOW, flag);
    }
    Ok(())
}

fn run_to_start(c64: &mut C64, image: &Image) -> Result<(), String> {
    let start = image.address(START).ok_or("the game has no `start`")?;
    let linked = &image.prg()[2..];
    let first_bytes = &linked[usize::from(start - PROGRAM)..][..TELLING_BYTES];
    let end = c64.cycles() + LONGEST_BOOT_SECONDS * c64.video().cycles_per_second();
    let astray = |stop| format!("the game does not come to its start: {stop}");
    while c64.registers().pc != start || !c64.ram()[start.into()..].starts_with(first_bytes) {
        let left = end.saturating_sub(c64.cycles());
        c64.run_until(left, |c64| c64.registers().pc != start)
            .and_then(|()| c64.run_until_at(start, left))
            .map_err(astray)?;
    }
    match linked.iter().zip(&c64.ram()[PROGRAM.into()..]).position(|(linked, actual)| linked != actual) {
        Some(offset) => {
            Err(format!("the byte at ${:04X} is not the one that was linked", usize::from(PROGRAM) + offset))
        }
        None => Ok(()),
    }
}
