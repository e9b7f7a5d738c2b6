//! The sprites, as a test wants to know them.

use crate::C64;
use crate::vic::registers::*;

/// What the VIC-II's registers say of one sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sprite {
    /// It is switched on.
    pub is_on: bool,
    /// With the ninth bit. The screen's first column is at 24.
    pub x: u16,
    /// The screen's first row is at 50.
    pub y: u8,
    /// Its own colour, from 0 to 15.
    pub colour: u8,
    /// The number of its 64 bytes in the VIC-II's bank.
    pub pointer: u8,
    /// It is doubled in width.
    pub is_wide: bool,
    /// It is doubled in height.
    pub is_tall: bool,
    /// It has three colours.
    pub is_multicolour: bool,
    /// It lies behind the foreground.
    pub is_behind: bool,
}

/// The sprites that collide in a frame. Each field has a bit for each sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Collisions {
    /// Those that touch another sprite.
    pub with_sprites: u8,
    /// Those that touch the foreground of the text or bitmap.
    pub with_background: u8,
}

impl C64 {
    /// One of the sprites 0 to 7.
    ///
    /// # Panics
    /// If `number` is 8 or more.
    pub fn sprite(&self, number: usize) -> Sprite {
        assert!(number < 8, "there is no sprite {number}");
        let registers = &self.cpu.memory.chips.vic.registers;
        let has = |register: usize| registers.has(register, 1 << number);
        let pointer = registers.screen() + POINTERS_IN_SCREEN + number;
        Sprite {
            is_on: has(SPRITES_ON),
            x: registers.sprite_x(number),
            y: registers.sprite_y(number),
            colour: registers.0[SPRITE_COLOURS + number] & 0x0F,
            pointer: registers.fetch(&self.cpu.memory.video_memory(), pointer),
            is_wide: has(SPRITES_WIDE),
            is_tall: has(SPRITES_TALL),
            is_multicolour: has(SPRITES_MULTICOLOUR),
            is_behind: has(SPRITES_BEHIND),
        }
    }

    /// What collides in the frame that [`picture`](Self::picture) shows, whatever the program has read or cleared.
    pub fn collisions(&self) -> Collisions {
        let hits = self.next_frame().hits;
        Collisions { with_sprites: hits.sprites, with_background: hits.background }
    }
}
