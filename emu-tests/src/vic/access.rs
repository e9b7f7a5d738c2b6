//! The processor's reads and writes, each of which runs the chip no further than it must.

use super::Vic;
use super::registers::*;
use super::splits::WATCHED_MEMORY;
use super::timing::{SPRITE_ROWS_ADVANCE, SPRITE_SLOTS};

/// The bit of the first control register that belongs to the raster's number.
const RASTER_HIGH: u8 = 0x80;
const SPRITE_BYTES: usize = 64;
const SCREEN_BYTES: usize = 1024;
const FONT_BYTES: usize = 2048;
const BITMAP_BYTES: usize = 8192;

impl Vic {
    /// What a read would give, with none of its effects.
    pub fn peek(&self, register: usize, time: u64, memory: &VideoMemory) -> u8 {
        match register {
            RAISED | SPRITE_HITS | BACKGROUND_HITS | LIGHT_PEN_X | LIGHT_PEN_Y => {
                self.clone().read(register, time, memory)
            }
            _ => self.value(register, time),
        }
    }

    /// Bits with nothing behind them read as 1.
    fn value(&self, register: usize, time: u64) -> u8 {
        if register > LAST_COLOUR {
            return 0xFF;
        }
        let stored = self.registers.0[register];
        match register {
            CONTROL => stored & !RASTER_HIGH | ((self.raster_at(time) >> 8) as u8 * RASTER_HIGH),
            RASTER => self.raster_at(time) as u8,
            CONTROL_2 => stored | 0xC0,
            MEMORY => stored | 0x01,
            RAISED => stored | 0x70 | u8::from(self.line.is_low()) << 7,
            ENABLED | BORDER..=LAST_COLOUR => stored | 0xF0,
            _ => stored,
        }
    }

    pub fn read(&mut self, register: usize, time: u64, memory: &VideoMemory) -> u8 {
        self.catch_up(time, memory);
        if matches!(register, RASTER | RAISED) {
            self.splits.note_look_at_beam();
        }
        let is_of_hits = matches!(register, SPRITE_HITS | BACKGROUND_HITS);
        if self.is_drawing_picture() || self.may_collide() && (is_of_hits || self.may_raise_hit(register)) {
            self.run_through(time, memory);
        }
        let value = self.value(register, time);
        if is_of_hits && self.has_sprites_in_view() {
            self.hits_being_cleared = Some(register);
        } else if is_of_hits {
            self.registers.0[register] = 0;
        }
        self.let_sprite_overhear(value, time);
        value
    }

    fn may_raise_hit(&self, register: usize) -> bool {
        let is_clear = |hits: usize| self.registers.0[hits] == 0 || self.hits_being_cleared.is_some();
        register == RAISED && (is_clear(SPRITE_HITS) || is_clear(BACKGROUND_HITS))
    }

    pub fn write(&mut self, register: usize, value: u8, time: u64, memory: &VideoMemory) {
        if register <= LAST_COLOUR {
            self.set(register, value, time, memory);
        }
        self.let_sprite_overhear(value, time);
    }

    /// Also for the bank, which is no register of the chip's own.
    pub fn set(&mut self, register: usize, value: u8, time: u64, memory: &VideoMemory) {
        self.catch_up(time, memory);
        let changed = self.registers.0[register] ^ value;
        let changed = match register {
            CONTROL => changed & !RASTER_HIGH,
            RASTER | RAISED | ENABLED | LIGHT_PEN_X | LIGHT_PEN_Y | SPRITE_HITS | BACKGROUND_HITS => 0,
            _ => changed,
        };
        let is_only_seen = matches!(register, SPRITES_BEHIND | BORDER..=LAST_COLOUR);
        let depends_on_cycle = changed != 0 && !is_only_seen || self.is_drawing_picture();
        if depends_on_cycle || self.may_collide() && self.may_raise_hit(register) {
            self.run_through(time, memory);
        }
        if register == RAISED && self.line.is_low() {
            self.splits.note_look_at_beam();
        }
        if changed != 0 {
            self.splits.note_change(register);
        }
        let compared_line = self.registers.compared_line();
        self.store(register, value, time);
        if self.registers.compared_line() != compared_line {
            self.compare_anew(compared_line, time);
        }
        if depends_on_cycle {
            self.is_settling = true;
            self.next_stall = 0;
        } else {
            self.before.0[register] ^= changed;
        }
    }

    fn store(&mut self, register: usize, value: u8, time: u64) {
        match register {
            LIGHT_PEN_X | LIGHT_PEN_Y | SPRITE_HITS | BACKGROUND_HITS => {}
            RAISED => self.registers.0[RAISED] &= !value,
            _ => self.registers.0[register] = value,
        }
        match register {
            RAISED | ENABLED => self.raise(0, time),
            SPRITES_TALL => self.sprites.set_tall(value, self.cycle_at(time) == SPRITE_ROWS_ADVANCE - 1),
            _ => {}
        }
    }

    fn let_sprite_overhear(&mut self, value: u8, time: u64) {
        let slot = self.video.slot(self.cycle_at(time));
        if self.cycles_done == self.cycle_at(time) && slot < SPRITE_SLOTS {
            self.sprites.overhear(slot, value);
        }
    }

    /// What the chip fetched in the first half of this cycle. It is still on the bus if nothing answers a read.
    pub fn open_bus(&mut self, time: u64, memory: &VideoMemory) -> u8 {
        self.run_through(time, memory);
        self.last_fetch
    }

    /// The addresses of the sprite pointers and of the idle byte, for any place of the screen.
    pub fn watched_addresses() -> impl Iterator<Item = usize> {
        (0..0x1_0000)
            .step_by(SCREEN_BYTES)
            .flat_map(|screen| screen + POINTERS_IN_SCREEN..screen + SCREEN_BYTES)
    }

    /// Whether the chip could make use of this byte of RAM, while its registers and the sprite pointers stay.
    pub fn may_fetch(&self, address: usize, memory: &VideoMemory) -> bool {
        let registers = &self.registers;
        let is_in = |offset: usize, size: usize| address / size == registers.address(offset) / size;
        let pointer = |number| registers.fetch(memory, registers.screen() + POINTERS_IN_SCREEN + number);
        let sprites = registers.0[SPRITES_ON] | self.sprites.fetching;
        is_in(registers.screen(), SCREEN_BYTES)
            || is_in(registers.font(), if registers.has(CONTROL, BITMAP) { BITMAP_BYTES } else { FONT_BYTES })
            // Extended colour mode moves the idle byte within this.
            || is_in(IDLE_ADDRESS, FONT_BYTES)
            || each(sprites).any(|number| is_in(usize::from(pointer(number)) * SPRITE_BYTES, SPRITE_BYTES))
    }

    /// Whether none of the cycles of the line at `time` has been gone through.
    pub fn is_line_untouched(&self, time: u64) -> bool {
        self.cycles_done == 0 || time >= self.line_start + self.video.cycles_per_line()
    }

    /// Called before memory changes: any of it for a picture, and otherwise what the chip [watches](Self::watched_addresses).
    pub fn before_change(&mut self, address: usize, time: u64, memory: &VideoMemory) {
        self.run_to_line_of(time, memory);
        let pointers = self.registers.address(self.registers.screen() + POINTERS_IN_SCREEN);
        let is_used = address & !7 == pointers || address == self.registers.address(IDLE_ADDRESS);
        if is_used {
            self.splits.note_change(WATCHED_MEMORY);
        }
        if self.is_drawing_picture() || is_used && self.may_collide() {
            self.run_through(time, memory);
        }
    }
}
