//! Everything that decides what one raster line shows, apart from memory.

pub const SPRITE_X_HIGH: usize = 0x10;
pub const CONTROL: usize = 0x11;
pub const RASTER: usize = 0x12;
pub const SPRITES_ON: usize = 0x15;
pub const CONTROL_2: usize = 0x16;
pub const SPRITES_TALL: usize = 0x17;
pub const MEMORY: usize = 0x18;
pub const RAISED: usize = 0x19;
pub const ENABLED: usize = 0x1A;
pub const SPRITES_BEHIND: usize = 0x1B;
pub const SPRITES_MULTICOLOUR: usize = 0x1C;
pub const SPRITES_WIDE: usize = 0x1D;
pub const SPRITE_HITS: usize = 0x1E;
pub const BACKGROUND_HITS: usize = 0x1F;
pub const BORDER: usize = 0x20;
pub const BACKGROUND: usize = 0x21;
pub const SPRITE_SHARED_COLOURS: usize = 0x25;
pub const SPRITE_COLOURS: usize = 0x27;
pub const LAST_COLOUR: usize = 0x2E;
/// The chip has no registers here. These hold the bank that the second CIA picks, and the sprite pointers.
pub const BANK: usize = 0x2F;
pub const SPRITE_POINTERS: usize = 0x30;

pub const TALL_SCREEN: u8 = 0x08;
pub const SCREEN_ON: u8 = 0x10;
pub const BITMAP: u8 = 0x20;
pub const EXTENDED_COLOUR: u8 = 0x40;
pub const WIDE_SCREEN: u8 = 0x08;
pub const MULTICOLOUR: u8 = 0x10;

/// Where banks 0 and 2 show the character ROM.
const CHARACTER_ROM: usize = 0x1000;
const POINTERS_IN_SCREEN: usize = 0x3F8;

/// What the VIC-II can read.
#[derive(Clone, Copy)]
pub struct VideoMemory<'a> {
    pub ram: &'a [u8; 0x1_0000],
    pub colours: &'a [u8; 1024],
    pub characters: &'a [u8; 4096],
}

#[derive(Clone, Copy)]
pub struct Registers(pub [u8; 64]);

impl Registers {
    pub fn has(&self, register: usize, bits: u8) -> bool {
        self.0[register] & bits != 0
    }

    pub fn screen(&self) -> usize {
        usize::from(self.0[MEMORY] >> 4) * 1024
    }

    pub fn font(&self) -> usize {
        usize::from(self.0[MEMORY] & 0x0E) * 1024
    }

    /// The offset in the character ROM that the chip sees at `offset` of its bank, if it sees the ROM there.
    pub fn in_character_rom(&self, offset: usize) -> Option<usize> {
        (self.0[BANK] & 1 == 0 && offset & 0x3000 == CHARACTER_ROM).then_some(offset & 0x0FFF)
    }

    /// The address in RAM of an offset in the chip's bank.
    pub fn address(&self, offset: usize) -> usize {
        usize::from(self.0[BANK] & 3) * 0x4000 + (offset & 0x3FFF)
    }

    pub fn fetch(&self, memory: VideoMemory, offset: usize) -> u8 {
        let address = self.address(offset);
        self.in_character_rom(offset).map_or(memory.ram[address], |offset| memory.characters[offset])
    }

    pub fn fetch_sprite_pointers(&mut self, memory: VideoMemory) {
        for sprite in 0..8 {
            self.0[SPRITE_POINTERS + sprite] =
                self.fetch(memory, self.screen() + POINTERS_IN_SCREEN + sprite);
        }
    }
}
