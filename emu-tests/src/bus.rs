//! The address space: RAM, the banks over it, and what is known about each byte.

use std::sync::Arc;

use mos6502::memory::Bus as _;

use crate::chips::Chips;
use crate::cpu::opcodes;
use crate::port::Port;
use crate::typing::KeyLog;
use crate::vic::registers::VideoMemory;
use crate::{Roms, Video, glyphs, kernal};

const COLOUR_RAM: std::ops::Range<u16> = 0xD800..0xDC00;
/// VICE's debug cartridge ends the run on a write here.
const DEBUG_EXIT: u16 = 0xD7FF;

/// Marks on a byte of RAM. An access leaves the fast path if the byte has one that its bank traps.
pub const UNWRITTEN: u8 = 0x01;
pub const PROTECTED: u8 = 0x02;
pub const KEY_VARIABLE: u8 = 0x04;
const PORT: u8 = 0x08;
/// It was copied from a byte of ROM that we do not have, or is about to be.
pub const ROM_COPY: u8 = 0x10;
pub const AWAITS_ROM_COPY: u8 = 0x20;
const ANY_BYTE: u8 = 0x80;

#[derive(Clone, Copy, PartialEq)]
pub enum Bank {
    Ram,
    Rom,
    Characters,
    Chips,
}

/// Something in an instruction that ends the run once the instruction is over.
#[derive(Clone, Copy)]
pub enum Alarm {
    Exit(u8),
    Protected(u16),
    Unwritten(u16),
    UnknownRom(u16),
    /// A `BRK` that leads to the ROM's own handler.
    Brk,
    /// The processor has reached a copy of the ROM in RAM.
    RomCopyRun,
    UnknownDevice(u8),
    AbsentTalker(u8),
    BelowScreen(u8),
    Jam,
}

#[derive(Clone)]
pub struct Bus {
    pub ram: [u8; 0x1_0000],
    pub marks: [u8; 0x1_0000],
    pub colours: [u8; 1024],
    pub chips: Chips,
    pub keys: KeyLog,
    pub roms: Option<Arc<Roms>>,
    pub alarm: Option<Alarm>,
    /// The address of the instruction that is being executed.
    pub instruction: u16,
    port: Port,
    banks: [Bank; 16],
    read_traps: [u8; 16],
    write_traps: [u8; 16],
    guards_reads: bool,
}

impl Bus {
    pub fn new(video: Video, roms: Option<Arc<Roms>>) -> Self {
        let mut bus = Self {
            ram: [0; 0x1_0000],
            marks: [ANY_BYTE | UNWRITTEN; 0x1_0000],
            colours: [0; 1024],
            chips: Chips::new(video),
            keys: KeyLog::default(),
            roms,
            alarm: None,
            instruction: 0,
            port: Port::default(),
            banks: [Bank::Ram; 16],
            read_traps: [0; 16],
            write_traps: [0; 16],
            guards_reads: false,
        };
        bus.marks[..2].fill(ANY_BYTE | PORT);
        KeyLog::VARIABLES.into_iter().for_each(|address| bus.marks[address] |= KEY_VARIABLE);
        bus.write_port(0, 0);
        bus
    }

    fn write_port(&mut self, address: u16, value: u8) {
        [self.ram[0], self.ram[1]] = self.port.write(address, value);
        self.banks = self.port.banks();
        self.guard_reads(self.guards_reads);
    }

    pub fn guard_reads(&mut self, is_on: bool) {
        self.guards_reads = is_on;
        let in_ram = KEY_VARIABLE | ROM_COPY | if is_on { UNWRITTEN } else { 0 };
        self.read_traps = self.banks.map(|bank| if bank == Bank::Ram { in_ram } else { ANY_BYTE });
        self.write_traps = self.banks.map(|bank| if bank == Bank::Chips { ANY_BYTE } else { !ANY_BYTE });
    }

    #[inline(always)]
    pub fn bank(&self, address: u16) -> Bank {
        self.banks[usize::from(address >> 12)]
    }

    pub fn raise(&mut self, alarm: Alarm) {
        self.alarm.get_or_insert(alarm);
        self.chips.call_for_attention();
    }

    fn characters(roms: Option<&Roms>) -> &[u8; 4096] {
        roms.map_or(&glyphs::CHARACTER_ROM, |roms| &roms.characters)
    }

    pub fn video_memory(&self) -> VideoMemory<'_> {
        VideoMemory {
            ram: &self.ram,
            colours: &self.colours,
            characters: Self::characters(self.roms.as_deref()),
        }
    }

    /// Runs the chips to `time`, and gives the cycles that the VIC-II takes on the way.
    #[inline]
    pub fn catch_up(&mut self, time: u64) -> u64 {
        let characters = Self::characters(self.roms.as_deref());
        self.chips.catch_up(time, VideoMemory { ram: &self.ram, colours: &self.colours, characters })
    }

    /// What the processor would read, with none of the effects of reading.
    pub fn peek(&self, address: u16) -> u8 {
        let index = usize::from(address);
        match (self.bank(address), &self.roms) {
            (Bank::Ram, _) => self.ram[index],
            (Bank::Rom, Some(roms)) => roms.byte(address),
            (Bank::Rom, None) => kernal::known_byte(address).unwrap_or(0),
            (Bank::Characters, roms) => Self::characters(roms.as_deref())[index % 4096],
            (Bank::Chips, _) if COLOUR_RAM.contains(&address) => self.colours[index % 1024],
            (Bank::Chips, _) => self.chips.peek(index),
        }
    }

    /// Whether a real C64 would have a byte of its ROMs here that the built-in KERNAL lacks.
    pub fn is_unknown(&self, address: u16) -> bool {
        match self.bank(address) {
            Bank::Ram => self.marks[usize::from(address)] & ROM_COPY != 0,
            Bank::Rom => self.roms.is_none() && kernal::known_byte(address).is_none(),
            Bank::Characters | Bank::Chips => false,
        }
    }

    #[inline(never)]
    fn read_trapped(&mut self, address: u16) -> u8 {
        let index = usize::from(address);
        let by_rom = self.bank(self.instruction) == Bank::Rom;
        match self.bank(address) {
            Bank::Ram if self.marks[index] & KEY_VARIABLE != 0 => {
                self.keys.note_variable_read(index, self.ram[index], by_rom);
                self.report_buffer_use();
            }
            Bank::Ram if address == self.instruction && self.is_unknown(address) => {
                self.raise(Alarm::RomCopyRun);
                return opcodes::NOP;
            }
            _ if self.is_unknown(address) => self.raise(Alarm::UnknownRom(address)),
            // What a ROM reads is not the program's fault.
            Bank::Ram if !by_rom && self.marks[index] & UNWRITTEN != 0 => {
                self.raise(Alarm::Unwritten(address))
            }
            Bank::Chips if !COLOUR_RAM.contains(&address) => {
                // Code that runs in the chips' own registers fetches each byte a cycle after the one before.
                self.chips.now += u64::from(matches!(address.wrapping_sub(self.instruction), 1 | 2));
                if let Some(port) = Chips::keyboard_port(index) {
                    self.keys.note_matrix_read(&self.chips, port, by_rom);
                }
                return self.chips.read(index);
            }
            _ => {}
        }
        self.peek(address)
    }

    #[inline(never)]
    fn write_trapped(&mut self, address: u16, value: u8) {
        let index = usize::from(address);
        let marks = self.marks[index];
        match self.bank(address) {
            Bank::Chips if address == DEBUG_EXIT => self.raise(Alarm::Exit(value)),
            Bank::Chips if COLOUR_RAM.contains(&address) => self.colours[index % 1024] = value & 0x0F,
            Bank::Chips => self.chips.write(index, value),
            _ if marks & PROTECTED != 0 => self.raise(Alarm::Protected(address)),
            _ if marks & PORT != 0 => self.write_port(address, value),
            _ => {
                self.keys.note_write(index, self.ram[index], value);
                self.report_buffer_use();
                self.fill(index, &[value]);
                if marks & AWAITS_ROM_COPY != 0 {
                    self.marks[index] |= ROM_COPY;
                }
            }
        }
    }

    pub fn report_buffer_use(&mut self) {
        if self.keys.buffer_use.is_some() {
            self.chips.call_for_attention();
        }
    }

    /// Puts bytes in RAM, whatever lies over it or protects it.
    pub fn fill(&mut self, start: usize, bytes: &[u8]) {
        self.ram[start..][..bytes.len()].copy_from_slice(bytes);
        for marks in &mut self.marks[start..][..bytes.len()] {
            *marks &= !(UNWRITTEN | ROM_COPY | AWAITS_ROM_COPY);
        }
    }

    pub fn word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address.wrapping_add(1))])
    }

    pub fn fetch_word(&mut self, address: u16) -> u16 {
        u16::from_le_bytes([self.get_byte(address), self.get_byte(address.wrapping_add(1))])
    }

    pub fn set_ram_word(&mut self, address: u16, value: u16) {
        self.fill(address.into(), &value.to_le_bytes());
    }
}

impl mos6502::memory::Bus for Bus {
    #[inline(always)]
    fn get_byte(&mut self, address: u16) -> u8 {
        let index = usize::from(address);
        if self.marks[index] & self.read_traps[index >> 12] == 0 {
            self.ram[index]
        } else {
            self.read_trapped(address)
        }
    }

    #[inline(always)]
    fn set_byte(&mut self, address: u16, value: u8) {
        let index = usize::from(address);
        if self.marks[index] & self.write_traps[index >> 12] == 0 {
            self.ram[index] = value;
        } else {
            self.write_trapped(address, value);
        }
    }
}
