//! Where art lies. The stage is the part of the VIC-II's bank that a game with scenery keeps for it.

use std::ops::Range;

use rpg64_assembler::Source;
use rpg64_runtime::memory::{CHIPS, FONT, STAGE};

pub const SPRITE_BYTES: usize = 64;
pub const FIGURES: usize = STAGE.start as usize;
pub const FIGURE_SPRITES: usize = 27;
pub const BLANK_SPRITE: usize = FIGURES + FIGURE_SPRITES * SPRITE_BYTES;
const PORTRAIT: usize = BLANK_SPRITE + SPRITE_BYTES;
/// A battle has both its screen and its characters in the place of these two.
pub const VIEW_SCREENS: [usize; 2] = [0x2800, 0x2C00];
pub const TILE_CHARACTERS: usize = 0x3000;
/// It covers the whole stage, and most of the font.
pub const BITMAP: usize = FIGURES;
/// Under the chips. A tune from a file has the page between these.
pub const GALLERY: [Range<usize>; 2] = [CHIPS as usize..0xD400, 0xD500..0xE000];
const FONT_STASH: usize = 0xD800;

pub fn constants() -> Source {
    let mut source = Source::named("the addresses of the stage");
    source.constants([
        ("BLANK_SPRITE", BLANK_SPRITE),
        ("PORTRAIT", PORTRAIT),
        ("VIEW_SCREEN_A", VIEW_SCREENS[0]),
        ("VIEW_SCREEN_B", VIEW_SCREENS[1]),
        ("ARENA_SCREEN", VIEW_SCREENS[0]),
        ("TILE_CHARACTERS", TILE_CHARACTERS),
        ("BITMAP", BITMAP),
        ("GALLERY", GALLERY[0].start),
        ("FONT_STASH", FONT_STASH),
        ("FONT_ADDRESS", FONT.into()),
    ]);
    source
}
