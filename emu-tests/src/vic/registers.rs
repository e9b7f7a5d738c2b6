//! The VIC-II's registers, and its view of memory.

pub const SPRITE_X_HIGH: usize = 0x10;
pub const CONTROL: usize = 0x11;
pub const RASTER: usize = 0x12;
pub const LIGHT_PEN_X: usize = 0x13;
pub const LIGHT_PEN_Y: usize = 0x14;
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
/// The chip has no register here. This holds the bank that the second CIA picks.
pub const BANK: usize = 0x2F;
pub const REGISTERS: usize = 0x30;

pub const SCROLL: u8 = 0x07;
pub const TALL_SCREEN: u8 = 0x08;
pub const SCREEN_ON: u8 = 0x10;
pub const BITMAP: u8 = 0x20;
pub const EXTENDED_COLOUR: u8 = 0x40;
pub const WIDE_SCREEN: u8 = 0x08;
pub const MULTICOLOUR: u8 = 0x10;

/// Where banks 0 and 2 show the character ROM, and where all show a cartridge in Ultimax mode.
const CHARACTER_ROM: usize = 0x1000;
const ULTIMAX_ROM: usize = 0x3000;
pub const POINTERS_IN_SCREEN: usize = 0x3F8;
/// What the chip reads when it has nothing to fetch.
pub const IDLE_ADDRESS: usize = 0x3FFF;

/// What the VIC-II can read.
#[derive(Clone, Copy)]
pub struct VideoMemory<'a> {
    pub ram: &'a [u8; 0x1_0000],
    pub colours: &'a [u8; 1024],
    pub characters: &'a [u8; 4096],
    /// In Ultimax mode, the last 4 KB of the cartridge's upper ROM. The character ROM is then hidden.
    pub ultimax: Option<&'a [u8; 4096]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Registers(pub [u8; REGISTERS]);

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

    pub fn compared_line(&self) -> u16 {
        u16::from_le_bytes([self.0[RASTER], self.0[CONTROL] >> 7])
    }

    pub fn sprite_x(&self, number: usize) -> u16 {
        u16::from_le_bytes([self.0[2 * number], self.0[SPRITE_X_HIGH] >> number & 1])
    }

    pub fn sprite_y(&self, number: usize) -> u8 {
        self.0[2 * number + 1]
    }

    /// The offset in the character ROM that the chip sees at `offset` of its bank, if it sees the ROM there.
    pub fn in_character_rom(&self, memory: &VideoMemory, offset: usize) -> Option<usize> {
        let is_shown = self.0[BANK] & 1 == 0 && memory.ultimax.is_none();
        (is_shown && offset & 0x3000 == CHARACTER_ROM).then_some(offset & 0x0FFF)
    }

    /// The address in RAM of an offset in the chip's bank.
    pub fn address(&self, offset: usize) -> usize {
        usize::from(self.0[BANK] & 3) * 0x4000 + (offset & 0x3FFF)
    }

    /// The bytes from an offset in the chip's bank, at least to the end of that 4 KB.
    #[inline]
    pub fn bytes_from<'a>(&self, memory: &VideoMemory<'a>, offset: usize) -> &'a [u8] {
        match (self.in_character_rom(memory, offset), memory.ultimax) {
            (Some(offset), _) => &memory.characters[offset..],
            (_, Some(rom)) if offset & 0x3000 == ULTIMAX_ROM => &rom[offset & 0x0FFF..],
            _ => &memory.ram[self.address(offset)..],
        }
    }

    #[inline]
    pub fn fetch(&self, memory: &VideoMemory, offset: usize) -> u8 {
        self.bytes_from(memory, offset)[0]
    }
}

/// The numbers of the sprites that have a bit in `sprites`, lowest first.
pub fn each(mut sprites: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let number = (sprites != 0).then(|| sprites.trailing_zeros() as usize % 8);
        sprites &= sprites.wrapping_sub(1);
        number
    })
}
