//! The memory map. The assembly sources get these names from here.

use std::ops::Range;

use rpg64_assembler::{Region, Source};

/// Holds `FIXED` once BASIC's top is lowered. Other programs may read it; this one never does.
pub const FIX_FLAG: u16 = 2;
pub const FIXED: u8 = 73;
/// BASIC's zero page, which the game borrows and gives back, but for the memory pointers between these.
const ZERO_PAGE: Range<u16> = 0x39..0x90;
const LOW_ZERO_PAGE: Range<u16> = 0x03..0x2B;
pub const ZERO_PAGE_BYTES: usize =
    (ZERO_PAGE.end - ZERO_PAGE.start + LOW_ZERO_PAGE.end - LOW_ZERO_PAGE.start) as usize;
pub const SCREEN: u16 = 0x0400;
pub const PROGRAM: u16 = 0x0801;
/// Code and data end here at the latest, so that BASIC has room for variables after the game.
pub const PROGRAM_LIMIT: u16 = FONT - 128;
pub const FONT: u16 = 0x3800;
/// What a game with scenery keeps of the bank for its screens, tiles and sprites.
pub const STAGE: Range<u16> = 0x2000..FONT;
pub const BANK_END: u16 = 0x4000;

/// The tape's buffer, for variables that must be in view whichever ROMs are switched in.
pub const TAPE_BUFFER: Range<u16> = 0x033C..0x03FC;
/// What a game loads ends here at the latest, unless it hides the ROMs.
pub const BASIC_ROM: u16 = 0xA000;
const UPPER_RAM: Range<u16> = 0xC000..CHIPS;
pub const CHIPS: u16 = 0xD000;
/// As far as the processor's vectors.
pub const UNDER_KERNAL: Range<u16> = 0xE000..0xFFFA;
/// Where the parts of a game on a disk or a cartridge take turns.
pub const WINDOW: Range<u16> = UNDER_KERNAL.start..0xF000;
const PAGE: usize = 256;
const FORMULA: u16 = 0x1000;

/// The segments of a game's code and data, in the order in which they lie.
pub const GAME_SEGMENTS: &[&str] = &["STARTUP", "CODE", "RULES", "SHEET", "RODATA", "STORY"];
/// Those that may lie elsewhere when the room below the font runs out, in the order in which they leave.
/// The linker may also shrink them.
pub const MOVABLE_SEGMENTS: &[&str] = &["STORY", "RODATA", "SHEET", "RULES", "CODE"];

/// The `bank` layout, which loads only into the VIC-II's first 16 KB.
pub fn bank_regions(unused_glyphs: &[Range<usize>]) -> Vec<Region> {
    game_regions(unused_glyphs, [PROGRAM_LIMIT, BANK_END], BANK_END..BASIC_ROM)
}

/// The `extended` layout with the ROMs in, which also loads above the font, as far as the variables allow.
pub fn extended_regions(unused_glyphs: &[Range<usize>], variable_bytes: usize) -> Vec<Region> {
    if variable_bytes <= UPPER_RAM.len() {
        return game_regions(unused_glyphs, [PROGRAM_LIMIT, BASIC_ROM], UPPER_RAM);
    }
    // They start on a page, as in the bank, so that indexing them takes the same cycles.
    let bytes = variable_bytes.next_multiple_of(PAGE).min((BANK_END..BASIC_ROM).len());
    let end = BASIC_ROM - bytes as u16;
    game_regions(unused_glyphs, [PROGRAM_LIMIT, end], end..BASIC_ROM)
}

/// A game that hides the ROMs. It loads up to `top`, less the `spilt_bytes` of variables that have no room in `work`.
pub fn regions_without_roms(
    unused_glyphs: &[Range<usize>],
    top: u16,
    work: Range<u16>,
    spilt_bytes: usize,
    has_a_stage: bool,
) -> Vec<Region> {
    let end = top - spilt_bytes.next_multiple_of(PAGE).min((BANK_END..top).len()) as u16;
    let main_end = if has_a_stage { STAGE.start } else { PROGRAM_LIMIT };
    let mut regions = game_regions(if has_a_stage { &[] } else { unused_glyphs }, [main_end, end], work);
    if has_a_stage {
        // A picture covers the font for a while, and only the story can wait for it to come back.
        regions.extend(glyph_regions(unused_glyphs, &["STORY"]));
    }
    regions.extend(has_a_stage.then(|| Region::working("STAGE", wide(STAGE), &[])));
    regions.push(Region::working("WORK", wide(end..top), &["BSS"]).spare());
    regions
}

pub fn wide(range: Range<u16>) -> Range<usize> {
    range.start.into()..range.end.into()
}

/// What has no room below `main_end` goes between the font and `end`, and then into unused glyphs.
fn game_regions(unused_glyphs: &[Range<usize>], [main_end, end]: [u16; 2], work: Range<u16>) -> Vec<Region> {
    let mut regions = vec![
        Region::working("ZP", wide(ZERO_PAGE), &["ZEROPAGE"]),
        Region::working("ZP", wide(LOW_ZERO_PAGE), &["ZEROPAGE"]).spare(),
        Region::loaded("MAIN", wide(PROGRAM..main_end), GAME_SEGMENTS),
        Region::loaded("FONT", wide(FONT..BANK_END), &["FONT"]),
        Region::loaded("HIGH", wide(BANK_END..end), MOVABLE_SEGMENTS).spare(),
        Region::working("WORK", wide(work), &["BSS"]),
        Region::working("LOW", wide(TAPE_BUFFER), &["LOWBSS"]),
    ];
    regions.extend(glyph_regions(unused_glyphs, MOVABLE_SEGMENTS));
    regions
}

fn glyph_regions(unused_glyphs: &[Range<usize>], segments: &[&'static str]) -> Vec<Region> {
    let address = |code: usize| usize::from(FONT) + 8 * code;
    let region = |codes: &Range<usize>| {
        Region::loaded("GLYPHS", address(codes.start)..address(codes.end), segments).spare()
    };
    unused_glyphs.iter().map(region).collect()
}

/// One formula on its own.
pub fn formula_regions() -> Vec<Region> {
    regions_alone(&["RULES"])
}

/// The stats engine on its own.
pub fn engine_regions() -> Vec<Region> {
    regions_alone(&["CODE", "RULES", "SHEET", "RODATA"])
}

fn regions_alone(loaded: &'static [&'static str]) -> Vec<Region> {
    vec![
        Region::working("ZP", usize::from(FIX_FLAG) + 1..0x100, &["ZEROPAGE"]),
        Region::loaded("MAIN", FORMULA.into()..BASIC_ROM.into(), loaded),
        Region::working("WORK", UPPER_RAM.start.into()..UPPER_RAM.end.into(), &["BSS"]),
    ]
}

pub(crate) fn constants() -> Source {
    let constants = [
        ("FIX_FLAG", FIX_FLAG),
        ("FIXED", FIXED.into()),
        ("ZERO_PAGE_START", LOW_ZERO_PAGE.start),
        ("ZERO_PAGE_END", ZERO_PAGE.end),
        ("SCREEN", SCREEN),
        ("PART_WINDOW", WINDOW.start),
        ("PART_WINDOW_BYTES", WINDOW.end - WINDOW.start),
    ];
    let mut source = Source::named("memory map");
    source.constants(constants);
    source
}
