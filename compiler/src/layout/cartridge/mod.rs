//! A game on an EasyFlash. The first bank starts it, the next ones hold it, and the last eight are for its saves.

mod banks;
#[cfg(test)]
mod tests;

use std::ops::Range;

use rpg64_assembler::{Image, Region, Source};
use rpg64_emu::{Cartridge, CartridgeKind};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_runtime::memory::{CHIPS, PROGRAM};

use super::link::{Owners, link_error};
use super::shipping::Shipping;
use banks::{BANK_ADDRESS, BANK_BYTES, BANKS, Banks, CHIP_ADDRESSES};

/// The bytes just below the chips, where EAPI runs.
pub const RESERVED_BELOW_IO: u16 = 0x300;

const PAGE: usize = 256;
const LOAD_ADDRESS_BYTES: usize = 2;
const GAME_BANKS: Range<usize> = 1..SAVE_BANKS.start;
/// One sector of each chip.
pub const SAVE_BANKS: Range<usize> = BANKS - 8..BANKS;

// The first bank. Three tables, with a place for each part's number, say where the parts lie.
const PART_BANKS: usize = BANK_ADDRESS;
const PART_FIRST_PAGES: usize = PART_BANKS + PAGE;
const PART_PAGE_COUNTS: usize = PART_FIRST_PAGES + PAGE;
/// Flashing tools look for these two.
const EAPI: usize = 0xB800;
const MENU_NAME: usize = 0xBB00;
const RESET: usize = 0xBC00;
const STARTER_IN_ROM: usize = RESET + PAGE;
const VECTORS: usize = 0xBFFA;
/// How much higher all that is at the reset.
const IN_ULTIMAX: usize = 0x4000;

const CARTRIDGE_RAM: Range<usize> = 0xDF00..0xE000;
/// `EF-Name:` in PETSCII.
const MENU_NAME_SIGNATURE: &[u8] = b"ef-nAME:";
const MENU_NAME_BYTES: usize = 16;

fn easyflash() -> Source {
    Source::new("easyflash.s", include_str!("easyflash.s"))
}

/// `part_load`, and all that it and the saves need.
pub fn sources() -> Vec<Source> {
    let mut places = Source::named("the places in the cartridge");
    places.constants([
        ("PART_BANKS", PART_BANKS),
        ("PART_FIRST_PAGES", PART_FIRST_PAGES),
        ("PART_PAGE_COUNTS", PART_PAGE_COUNTS),
        ("FIRST_SAVE_BANK", SAVE_BANKS.start),
        ("EAPI_IN_ROM", EAPI),
        ("EAPI_IN_RAM", (CHIPS - RESERVED_BELOW_IO).into()),
    ]);
    vec![places, Source::new("parts.s", include_str!("parts.s")), easyflash()]
}

fn pages_of(bytes: &[u8]) -> usize {
    bytes.len().div_ceil(PAGE).max(1)
}

/// The resident game, from the start of its first page. BASIC wants a zero before a program.
fn resident(image: &Image) -> Vec<u8> {
    [&[0; PROGRAM as usize % PAGE], &image.prg()[LOAD_ADDRESS_BYTES..]].concat()
}

/// How many more bytes of parts the cartridge would take. It is negative for a game that is too large.
pub fn free_bytes(image: &Image) -> isize {
    let pages: usize = image.parts().iter().map(|part| pages_of(&part.bytes)).sum();
    (GAME_BANKS.len() * BANK_BYTES) as isize - ((pages_of(&resident(image)) + pages) * PAGE) as isize
}

/// The CRT file. It keeps the saves of an earlier one.
pub(super) fn ship(image: &Image, shipping: &Shipping, owners: impl FnOnce() -> Owners) -> Checked<Vec<u8>> {
    if let Ok(excess @ 1..) = usize::try_from(-free_bytes(image)) {
        let room = GAME_BANKS.len() * BANK_BYTES;
        let message = format!(
            "the game takes {} bytes, {excess} more than the {room} that a cartridge has room for",
            room + excess
        );
        return Err(Diagnostic::error(message).with_details(owners().largest(image)));
    }
    let (mut banks, resident) = (Banks::erased(), resident(image));
    banks.put(GAME_BANKS.start, BANK_ADDRESS, &resident);
    let mut place = GAME_BANKS.start * BANK_BYTES + pages_of(&resident) * PAGE;
    for (part, number) in image.parts().iter().zip(1..) {
        let (bank, address, pages) =
            (place / BANK_BYTES, BANK_ADDRESS + place % BANK_BYTES, pages_of(&part.bytes));
        banks.put(bank, address, &part.bytes);
        for (table, value) in
            [(PART_BANKS, bank), (PART_FIRST_PAGES, address / PAGE), (PART_PAGE_COUNTS, pages)]
        {
            banks.put(0, table + number, &[value as u8]);
        }
        place += pages * PAGE;
    }

    let name: String =
        shipping.name.chars().map(|letter| if is_in_petscii(letter) { letter } else { '?' }).collect();
    banks.put(0, EAPI, Cartridge::EAPI);
    banks.put(0, MENU_NAME, &menu_name(&name));
    add_start(&mut banks, &resident)?;
    if let Some(earlier) = &shipping.earlier {
        keep_saves(&mut banks, earlier);
    }
    Ok(banks.crt(&name, 0..place.div_ceil(BANK_BYTES)))
}

fn is_in_petscii(letter: char) -> bool {
    matches!(letter, ' '..='[' | ']' | '_' | 'a'..='z')
}

/// What the menu of an EasyFlash 3 shows.
fn menu_name(name: &str) -> Vec<u8> {
    let in_petscii = |letter: u8| match letter {
        b'_' => b' ',
        b'a'..=b'z' => letter.to_ascii_uppercase(),
        _ => letter.to_ascii_lowercase(),
    };
    let letters = name.bytes().map(in_petscii).chain(std::iter::repeat(0)).take(MENU_NAME_BYTES);
    MENU_NAME_SIGNATURE.iter().copied().chain(letters).collect()
}

/// The code that the reset runs, and its vectors.
fn add_start(banks: &mut Banks, resident: &[u8]) -> Checked<()> {
    let game_start = usize::from(PROGRAM) / PAGE * PAGE;
    let mut places = Source::named("the places in the cartridge");
    places.constants([
        ("STARTER", CARTRIDGE_RAM.start),
        ("STARTER_IN_ROM", STARTER_IN_ROM + IN_ULTIMAX),
        ("GAME_BANK", GAME_BANKS.start),
        ("GAME_PAGES", pages_of(resident)),
        ("GAME_START", game_start),
        ("GAME_END", game_start + resident.len()),
    ]);
    let sources = [places, Source::new("starting.s", include_str!("starting.s")), easyflash()];
    let regions = [
        Region::loaded("RESET", RESET + IN_ULTIMAX..STARTER_IN_ROM + IN_ULTIMAX, &["RESET"]),
        Region::part("STARTER", CARTRIDGE_RAM, &["STARTER"], &["reset"]),
    ];
    let handlers = ["ignore_interrupt", "reset", "ignore_interrupt"];
    let start = rpg64_assembler::link(&sources, &regions, &handlers).map_err(link_error)?;
    let vectors = handlers.map(|label| start.address(label).expect("a root is kept").to_le_bytes());
    banks.put(0, RESET, &start.prg()[LOAD_ADDRESS_BYTES..]);
    banks.put(0, STARTER_IN_ROM, &start.parts()[0].bytes);
    banks.put(0, VECTORS, &vectors.concat());
    Ok(())
}

/// A file that is no EasyFlash has none, and the command will refuse to replace it.
fn keep_saves(banks: &mut Banks, earlier: &[u8]) {
    let is_easyflash = |cartridge: &Cartridge| cartridge.kind() == CartridgeKind::EasyFlash;
    let Some(cartridge) = Cartridge::from_crt(earlier).ok().filter(is_easyflash) else { return };
    for bank in SAVE_BANKS {
        for (chip, address) in CHIP_ADDRESSES.into_iter().enumerate() {
            banks.put(bank, address, cartridge.bank_bytes(chip, bank).unwrap_or_default());
        }
    }
}
