//! The address space: RAM, the banks over it, and what is known about each byte.

mod access;
mod banks;
mod map;
mod port;
mod steady;
mod traps;

use std::sync::Arc;

use crate::cartridge::{Cartridge, Mode};
use crate::chips::Chips;
use crate::cpu::Notice;
use crate::guards::{Guards, Window};
use crate::typing::KeyLog;
use crate::vic::Vic;
use crate::vic::registers::VideoMemory;
use crate::watches::{Access, Watches};
use crate::{Roms, Video, glyphs, kernal};
pub use banks::Bank;
use map::{Map, Setting};
use port::Port;
pub use traps::Traps;

/// Marks on a byte of RAM. An access leaves the fast path if the byte has one that its bank traps.
pub const UNWRITTEN: u8 = 0x01;
pub const PROTECTED: u8 = 0x02;
pub const KEY_VARIABLE: u8 = 0x04;
/// The processor's port or the VIC-II must hear of a write.
const HOOKED: u8 = 0x08;
/// It was copied from a byte of ROM that we do not have, or is about to be.
pub const ROM_COPY: u8 = 0x10;
pub const AWAITS_ROM_COPY: u8 = 0x20;
pub const WATCHED: u8 = 0x40;
const ANY_BYTE: u8 = 0x80;

/// Something in an instruction that ends the run once the instruction is over.
#[derive(Clone, Copy)]
pub enum Alarm {
    Exit(u8),
    Protected(u16),
    Unwritten(u16),
    UnknownRom(u16),
    /// A `BRK` that leads to the ROM's own handler, or that is guarded against.
    Brk,
    /// The processor has reached a copy of the ROM in RAM.
    RomCopyRun,
    UnknownDevice(u8),
    AbsentTalker(u8),
    BelowScreen(u8),
    Jam,
    StackOverflow,
    StackUnderflow,
    Watched(u16, Access),
}

/// RAM comes first, so that one of the host's registers reaches both it and the rest.
#[derive(Clone)]
#[repr(C)]
pub struct Bus {
    pub ram: [u8; 0x1_0000],
    pub marks: [u8; 0x1_0000],
    pub colours: [u8; 1024],
    pub chips: Chips,
    pub keys: KeyLog,
    pub roms: Option<Arc<Roms>>,
    pub cartridge: Option<Cartridge>,
    pub watches: Watches,
    pub window: Option<Window>,
    pub alarm: Option<Alarm>,
    /// The address of the instruction that is being executed.
    pub instruction: u16,
    /// The address at which the run that is under way is to end.
    pub goal: u16,
    pub traps: Traps,
    port: Port,
    banks: [Bank; 16],
    write_banks: [Bank; 16],
    guards: Guards,
}

impl Bus {
    /// It needs [`switch_on`](Self::switch_on), once it is in its place: it is too large to be moved for nothing.
    #[inline(always)]
    pub fn new(video: Video, roms: Option<Arc<Roms>>) -> Self {
        Self {
            ram: [0; 0x1_0000],
            marks: [ANY_BYTE | UNWRITTEN; 0x1_0000],
            colours: [0; 1024],
            chips: Chips::new(video),
            keys: KeyLog::default(),
            roms,
            cartridge: None,
            watches: Watches::default(),
            window: None,
            alarm: None,
            goal: kernal::AFTER_SYS,
            instruction: 0,
            port: Port::default(),
            banks: [Bank::Ram; 16],
            write_banks: [Bank::Ram; 16],
            traps: Traps::default(),
            guards: Guards::default(),
        }
    }

    pub fn switch_on(&mut self) {
        (0..2).chain(Vic::watched_addresses()).for_each(|address| self.marks[address] |= HOOKED);
        KeyLog::VARIABLES.into_iter().for_each(|address| self.marks[address] |= KEY_VARIABLE);
        self.write_port(0, 0);
    }

    fn write_port(&mut self, address: u16, value: u8) {
        self.port.write(address, value, self.chips.now);
        self.fill(0, &self.port.values());
        self.map();
    }

    /// Lets the port's unused bits fade. Once in a frame is often enough.
    pub fn age_port(&mut self) {
        self.port.fade(self.chips.now);
        self.fill(0, &self.port.values());
    }

    pub fn guards(&self) -> Guards {
        self.guards
    }

    pub fn set_guards(&mut self, guards: Guards) {
        self.guards = guards;
        self.map();
    }

    fn cartridge_mode(&self) -> Mode {
        self.cartridge.as_ref().map_or(Mode::Off, Cartridge::mode)
    }

    /// Sets the banks and their traps. Called whenever the port, the cartridge or a guard has changed.
    pub fn map(&mut self) {
        let [_, port] = self.port.values();
        let map = Map::of(Setting {
            port,
            cartridge: self.cartridge_mode(),
            is_ultimax_for_writes: self.cartridge.as_ref().is_some_and(Cartridge::is_ultimax_for_writes),
            guards_unwritten: self.guards.unwritten_reads,
            is_drawing: self.chips.vic.is_drawing_picture(),
        });
        (self.banks, self.write_banks, self.traps) = (map.reads, map.writes, map.traps);
    }

    #[inline(always)]
    pub fn bank(&self, address: u16) -> Bank {
        self.banks[usize::from(address >> 12)]
    }

    /// Whether the built-in KERNAL stands in for a ROM here.
    #[inline(always)]
    pub fn is_built_in(&self, address: u16) -> bool {
        self.bank(address) == Bank::Rom && self.roms.is_none()
    }

    /// Whether the main loop must have a look before the instruction at this address.
    #[inline(always)]
    pub fn ends_stretch(&self, address: u16) -> bool {
        self.is_built_in(address) || address == self.goal
    }

    pub fn raise(&mut self, alarm: Alarm) {
        self.alarm.get_or_insert(alarm);
        self.chips.call_for_attention();
    }

    #[inline]
    pub fn notice(&mut self, notice: Notice) {
        match notice {
            Notice::MayUnmask if self.chips.irq_is_low() => self.chips.call_for_attention(),
            Notice::StackOverflow if self.guards.stack => self.raise(Alarm::StackOverflow),
            Notice::StackUnderflow if self.guards.stack => self.raise(Alarm::StackUnderflow),
            Notice::Jam => self.raise(Alarm::Jam),
            Notice::RefusedBrk => self.raise(Alarm::Brk),
            _ => {}
        }
    }

    pub fn allows_brk(&self) -> bool {
        !self.guards.brk && !kernal::handles_brk(self)
    }

    fn characters(roms: Option<&Roms>) -> &[u8; 4096] {
        roms.map_or(&glyphs::CHARACTER_ROM, |roms| &roms.characters)
    }

    fn ultimax_rom(cartridge: Option<&Cartridge>) -> Option<&[u8; 4096]> {
        cartridge.filter(|cartridge| cartridge.mode() == Mode::Ultimax)?.high_bank().last_chunk()
    }

    pub fn video_memory(&self) -> VideoMemory<'_> {
        VideoMemory {
            ram: &self.ram,
            colours: &self.colours,
            characters: Self::characters(self.roms.as_deref()),
            ultimax: Self::ultimax_rom(self.cartridge.as_ref()),
        }
    }

    /// The chips, with the memory that they need in order to run.
    #[inline]
    pub fn chips_and_memory(&mut self) -> (&mut Chips, VideoMemory<'_>) {
        let memory = VideoMemory {
            ram: &self.ram,
            colours: &self.colours,
            characters: Self::characters(self.roms.as_deref()),
            ultimax: Self::ultimax_rom(self.cartridge.as_ref()),
        };
        (&mut self.chips, memory)
    }

    /// Brings the interrupt lines up to `time`.
    pub fn catch_up(&mut self, time: u64) {
        let (chips, memory) = self.chips_and_memory();
        chips.catch_up(time, &memory);
    }

    /// Whether a real C64 would have a byte of its ROMs here that the built-in KERNAL lacks.
    pub fn is_unknown(&self, address: u16) -> bool {
        match self.bank(address) {
            Bank::Ram => self.marks[usize::from(address)] & ROM_COPY != 0,
            Bank::Rom => self.roms.is_none() && kernal::known_byte(address).is_none(),
            _ => false,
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

    pub fn set_ram_word(&mut self, address: u16, value: u16) {
        self.fill(address.into(), &value.to_le_bytes());
    }
}
