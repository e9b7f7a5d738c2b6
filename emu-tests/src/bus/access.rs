//! Reads and writes. Most reach plain RAM at once; the rest are *trapped*, by their bank or by a mark on their byte.

use super::*;
use crate::cpu::opcodes::{self, Opcode};

const CHIPS_BLOCK: usize = 0xD;
const COLOUR_RAM: std::ops::Range<u16> = 0xD800..0xDC00;
/// Nothing in the computer itself answers here.
const EXPANSION: std::ops::Range<u16> = 0xDE00..0xE000;
/// VICE's debug cartridge ends the run on a write here.
const DEBUG_EXIT: u16 = 0xD7FF;

impl Bus {
    #[inline(always)]
    pub fn is_plain_to_read(&self, address: u16) -> bool {
        self.traps.of_read(address, &self.marks) == 0
    }

    #[inline(always)]
    pub fn is_plain_to_write(&self, address: u16) -> bool {
        self.traps.of_write(address, &self.marks) == 0
    }

    /// Writes, and says so, if this is colour RAM and nobody has to hear of it.
    #[inline(always)]
    pub fn try_to_write_colour(&mut self, address: u16, value: u8) -> bool {
        let is_plain = COLOUR_RAM.contains(&address)
            && self.write_banks[CHIPS_BLOCK] == Bank::Chips
            && self.marks[usize::from(address)] & WATCHED == 0
            && !self.chips.vic.is_drawing_picture();
        if is_plain {
            self.set_colour(address, value);
        }
        is_plain
    }

    #[inline(always)]
    fn set_colour(&mut self, address: u16, value: u8) {
        self.colours[usize::from(address) % 1024] = value & 0x0F;
    }

    /// Whether a chip would notice a read.
    #[inline(always)]
    pub fn is_register(&self, address: u16) -> bool {
        usize::from(address >> 12) == CHIPS_BLOCK
            && self.banks[CHIPS_BLOCK] == Bank::Chips
            && !COLOUR_RAM.contains(&address)
    }

    /// A read that takes no time, for the built-in KERNAL.
    #[inline]
    pub fn get_byte(&mut self, address: u16) -> u8 {
        if self.is_plain_to_read(address) {
            self.ram[usize::from(address)]
        } else {
            self.read_trapped(address)
        }
    }

    /// A write that takes no time.
    #[inline]
    pub fn set_byte(&mut self, address: u16, value: u8) {
        if self.is_plain_to_write(address) {
            self.ram[usize::from(address)] = value;
        } else if !self.try_to_write_colour(address, value) {
            self.write_trapped(address, value);
        }
    }

    /// A read that the processor tries at `time`. It leaves `chips.now` at the cycle in which it succeeded.
    #[cold]
    #[inline(never)]
    pub fn read_in_cycle(&mut self, address: u16, time: u64) -> u8 {
        self.wait_for_bus(address, time);
        match (self.bank(address), &self.roms) {
            (Bank::Rom, Some(roms)) if self.watches.is_empty() => roms.byte(address),
            (Bank::Cartridge, _) if self.watches.is_empty() => self.read_cartridge(address),
            // Colour RAM has only four bits.
            (Bank::Chips, _) if COLOUR_RAM.contains(&address) => {
                self.get_byte(address) | self.open_bus() & 0xF0
            }
            _ => self.get_byte(address),
        }
    }

    /// The same for a read whose value is dropped, which no guard or watch minds.
    #[cold]
    #[inline(never)]
    pub fn idle_in_cycle(&mut self, address: u16, time: u64) {
        self.wait_for_bus(address, time);
        if self.is_register(address) {
            self.read_chip(address);
        }
    }

    #[cold]
    #[inline(never)]
    pub fn write_in_cycle(&mut self, address: u16, value: u8, time: u64) {
        self.chips.now = time;
        self.write_trapped(address, value);
    }

    #[inline]
    fn wait_for_bus(&mut self, address: u16, time: u64) {
        self.chips.now = time;
        if time >= self.chips.vic.next_stall {
            let held_byte = self.ram[usize::from(address)];
            let (chips, memory) = self.chips_and_memory();
            chips.wait_for_bus(held_byte, &memory);
        }
    }

    fn open_bus(&mut self) -> u8 {
        let (chips, memory) = self.chips_and_memory();
        chips.vic.open_bus(chips.now, &memory)
    }

    /// What the processor would read, with none of the effects of reading. Bits that nothing drives are 0.
    pub fn peek(&self, address: u16) -> u8 {
        let index = usize::from(address);
        match (self.bank(address), &self.roms) {
            (Bank::Ram, _) => self.ram[index],
            (Bank::Rom, Some(roms)) => roms.byte(address),
            (Bank::Rom, None) => kernal::known_byte(address).unwrap_or(0),
            (Bank::Characters, roms) => Self::characters(roms.as_deref())[index % 4096],
            (Bank::Chips, _) => self.peek_chip(address),
            (Bank::Cartridge, _) => {
                self.cartridge.as_ref().map_or(0, |cartridge| cartridge.peek(address, self.chips.now))
            }
            (Bank::Open, _) => 0,
        }
    }

    pub fn peek_chip(&self, address: u16) -> u8 {
        if COLOUR_RAM.contains(&address) {
            self.colours[usize::from(address) % 1024]
        } else if EXPANSION.contains(&address) {
            self.read_expansion(address, 0)
        } else {
            self.chips.peek(address.into(), &self.video_memory())
        }
    }

    #[inline(never)]
    fn read_trapped(&mut self, address: u16) -> u8 {
        let index = usize::from(address);
        let by_rom = self.bank(self.instruction) == Bank::Rom;
        if self.marks[index] & WATCHED != 0 && !self.is_part_of_instruction(address) {
            self.check_watches(address, Access::Read);
        }
        match self.bank(address) {
            Bank::Ram if self.marks[index] & KEY_VARIABLE != 0 => {
                let was_polled = self.keys.was_polled;
                self.keys.note_variable_read(index, self.ram[index], by_rom);
                if self.keys.was_polled != was_polled {
                    self.chips.call_for_attention();
                }
                self.report_buffer_use();
            }
            Bank::Ram if address == self.instruction && self.is_unknown(address) => {
                self.raise(Alarm::RomCopyRun);
                return opcodes::NOP;
            }
            _ if self.is_unknown(address) => self.raise(Alarm::UnknownRom(address)),
            // What a ROM reads is not the program's fault.
            Bank::Ram if !by_rom && self.guards.unwritten_reads && self.marks[index] & UNWRITTEN != 0 => {
                self.raise(Alarm::Unwritten(address))
            }
            Bank::Chips if !COLOUR_RAM.contains(&address) => {
                if let Some(port) = Chips::keyboard_port(index) {
                    self.keys.note_matrix_read(&self.chips, port, by_rom);
                }
                return self.read_chip(address);
            }
            Bank::Cartridge => return self.read_cartridge(address),
            Bank::Open => return self.open_bus(),
            _ => {}
        }
        self.peek(address)
    }

    #[inline]
    fn read_cartridge(&mut self, address: u16) -> u8 {
        let Some(cartridge) = &mut self.cartridge else { return 0 };
        // Flash that is at work changes by itself, as a chip's register does.
        self.chips.was_read |= cartridge.is_busy(address);
        cartridge.read(address, self.chips.now)
    }

    fn read_chip(&mut self, address: u16) -> u8 {
        self.chips.was_read = true;
        if EXPANSION.contains(&address) {
            let open_bus = self.open_bus();
            return self.read_expansion(address, open_bus);
        }
        let (chips, memory) = self.chips_and_memory();
        chips.read(address.into(), &memory)
    }

    fn read_expansion(&self, address: u16, open_bus: u8) -> u8 {
        self.cartridge
            .as_ref()
            .map_or(open_bus, |cartridge| cartridge.read_io(address, open_bus, self.chips.now))
    }

    fn write_expansion(&mut self, address: u16, value: u8) {
        if self.cartridge_mode() == Mode::Ultimax || self.chips.vic.is_drawing_picture() {
            self.run_vic();
        }
        if let Some(cartridge) = &mut self.cartridge {
            cartridge.write_io(address, value, self.chips.now);
            self.map();
        }
    }

    /// Lets the VIC-II see memory as it is, before that changes.
    fn run_vic(&mut self) {
        let (chips, memory) = self.chips_and_memory();
        chips.vic.run_through(chips.now, &memory);
    }

    fn is_part_of_instruction(&self, address: u16) -> bool {
        address.wrapping_sub(self.instruction) < Opcode::of(self.peek(self.instruction)).length()
    }

    fn check_watches(&mut self, address: u16, access: Access) {
        if self.watches.has(address, access) {
            self.raise(Alarm::Watched(address, access));
        }
    }

    #[inline(never)]
    fn write_trapped(&mut self, address: u16, value: u8) {
        let marks = self.marks[usize::from(address)];
        let is_open = |window: &Window| window.is_open_at(address, &self.ram);
        let is_protected = marks & PROTECTED != 0 && !self.window.as_ref().is_some_and(is_open);
        match (self.write_banks[usize::from(address >> 12)], &mut self.cartridge) {
            (Bank::Chips, _) => self.write_chip(address, value),
            (Bank::Cartridge, Some(cartridge)) => cartridge.write(address, value, self.chips.now),
            (Bank::Open, _) => {}
            _ if is_protected => self.raise(Alarm::Protected(address)),
            _ if address < 2 => self.write_port(address, value),
            _ => self.write_ram(address.into(), value),
        }
        if marks & WATCHED != 0 {
            self.check_watches(address, Access::Write);
        }
    }

    fn write_chip(&mut self, address: u16, value: u8) {
        if address == DEBUG_EXIT {
            self.raise(Alarm::Exit(value));
        } else if COLOUR_RAM.contains(&address) {
            if self.chips.vic.is_drawing_picture() {
                self.run_vic();
            }
            self.set_colour(address, value);
        } else if EXPANSION.contains(&address) {
            self.write_expansion(address, value);
        } else {
            let (chips, memory) = self.chips_and_memory();
            chips.write(address.into(), value, &memory);
        }
    }

    fn write_ram(&mut self, index: usize, value: u8) {
        let marks = self.marks[index];
        if self.ram[index] != value && (marks & HOOKED != 0 || self.chips.vic.is_drawing_picture()) {
            let (chips, memory) = self.chips_and_memory();
            chips.vic.before_change(index, chips.now, &memory);
        }
        self.keys.note_write(index, self.ram[index], value);
        self.report_buffer_use();
        self.fill(index, &[value]);
        if marks & AWAITS_ROM_COPY != 0 {
            self.marks[index] |= ROM_COPY;
        }
    }
}
