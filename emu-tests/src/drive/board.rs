//! What the drive's processor is wired to: RAM, ROM and two VIAs, one for the bus and one for the disk.

use std::sync::Arc;

use super::cable::Cable;
use super::mechanism::Mechanism;
use super::via::{Inputs, Via};
use crate::cpu::{Notice, Pins};

pub const RAM_SIZE: usize = 0x0800;
pub const ROM_SIZE: usize = 0x4000;
pub type Rom = [u8; ROM_SIZE];

const IN_ROM: u16 = 0x8000;
/// Below the ROM, these bits of an address choose the chip.
const CHIP: u16 = 0x1C00;
const BUS_VIA: u16 = 0x1800;
const DISK_VIA: u16 = 0x1C00;
const VIA_REGISTERS: u16 = 16;
const NEVER: u64 = u64::MAX;
const UNCONNECTED: u8 = 0xFF;

#[derive(Clone)]
pub struct Board {
    /// The cycle that the processor does next.
    pub now: u64,
    pub ram: [u8; RAM_SIZE],
    rom: Arc<Rom>,
    /// The latest byte on the data bus, which an address with no chip gives again.
    data: u8,
    bus_via: Via,
    disk_via: Via,
    pub cable: Cable,
    pub mechanism: Mechanism,
    /// Nothing but the processor and the turning of the disk changes anything before this time.
    pub next_event: u64,
    /// The latest span in which IRQ is low.
    pub irq: std::ops::Range<u64>,
    /// Each byte from the disk sets the processor's overflow flag.
    pub awaits_bytes: bool,
    pub byte_is_ready: bool,
    /// The processor stays at an opcode that halts it, and takes no interrupt.
    pub is_halted: bool,
    /// Something has happened that would not happen again in the same way. For whoever clears it first.
    pub is_disturbed: bool,
}

impl Board {
    pub fn new(rom: Arc<Rom>) -> Self {
        Self {
            now: 0,
            ram: [0; RAM_SIZE],
            rom,
            data: 0,
            bus_via: Via::new(0),
            disk_via: Via::new(0),
            cable: Cable::default(),
            mechanism: Mechanism::new(),
            next_event: 0,
            irq: 0..0,
            awaits_bytes: false,
            byte_is_ready: false,
            is_halted: false,
            is_disturbed: false,
        }
    }

    /// Only the disk and the place of the head outlast this.
    pub fn lose_power(&mut self) {
        self.ram.fill(0);
        (self.bus_via, self.disk_via) = (Via::new(self.now), Via::new(self.now));
        self.mechanism.switch_off();
        (self.awaits_bytes, self.byte_is_ready, self.is_halted) = (false, false, false);
        self.is_disturbed = true;
    }

    pub fn rom_word(&self, address: u16) -> u16 {
        let offset = usize::from(address) % ROM_SIZE;
        u16::from_le_bytes([self.rom[offset], self.rom[offset + 1]])
    }

    /// Brings everything up to the processor's time.
    #[inline]
    pub fn catch_up(&mut self) {
        while self.next_event <= self.now {
            self.handle_events(self.next_event);
        }
        if let Some(byte) = self.mechanism.advance_to(self.now) {
            self.signal_byte(byte, self.now);
        }
    }

    #[inline(never)]
    fn handle_events(&mut self, time: u64) {
        if let Some(byte) = self.mechanism.advance_to(time) {
            self.signal_byte(byte, time);
        }
        self.mechanism.handle_events();
        self.bus_via.advance_to(time);
        self.disk_via.advance_to(time);
        if self.cable.next_change() <= time
            && let Some(is_pulled) = self.cable.change()
        {
            self.bus_via.edge_on_ca1(is_pulled, UNCONNECTED);
        }
        self.is_disturbed = true;
        self.schedule(time);
    }

    fn signal_byte(&mut self, byte: u8, time: u64) {
        if self.awaits_bytes {
            self.byte_is_ready = true;
            for rises in [false, true] {
                self.disk_via.edge_on_ca1(rises, byte);
            }
            self.update_irq(time);
        }
    }

    fn update_irq(&mut self, time: u64) {
        match (self.irq.end == NEVER, self.bus_via.is_interrupting() || self.disk_via.is_interrupting()) {
            (false, true) => self.irq = time..NEVER,
            (true, false) => self.irq.end = time + 1,
            _ => {}
        }
    }

    /// To be called after anything that may change the interrupts or bring an event nearer.
    pub fn schedule(&mut self, time: u64) {
        self.update_irq(time);
        let next_interrupt = self.bus_via.next_interrupt().min(self.disk_via.next_interrupt());
        self.next_event = next_interrupt.min(self.cable.next_change()).min(self.mechanism.next_event());
    }

    fn via(&mut self, address: u16) -> &mut Via {
        self.catch_up();
        let via = if address & CHIP == BUS_VIA { &mut self.bus_via } else { &mut self.disk_via };
        via.advance_to(self.now);
        via
    }

    #[inline(never)]
    fn read_via(&mut self, address: u16) -> u8 {
        let register = (address % VIA_REGISTERS) as u8;
        let is_steady = self.via(address).is_steady(register);
        let value = if address & CHIP == BUS_VIA {
            self.bus_via.read(register, Inputs { a: UNCONNECTED, b: self.cable.inputs() })
        } else {
            self.is_disturbed |= self.mechanism.is_spinning;
            self.disk_via.read(register, self.mechanism.inputs())
        };
        if !is_steady {
            self.is_disturbed = true;
            self.schedule(self.now);
        }
        value
    }

    #[inline(never)]
    fn write_via(&mut self, address: u16, value: u8) {
        let register = (address % VIA_REGISTERS) as u8;
        let via = self.via(address);
        if via.already_has(register, value) {
            return;
        }
        via.write(register, value);
        if address & CHIP == BUS_VIA {
            self.cable.set_outputs(self.now, self.bus_via.pins_b());
        } else {
            self.mechanism.obey(&self.disk_via);
            self.awaits_bytes = self.mechanism.is_spinning && self.disk_via.ca2_is_high();
        }
        self.is_disturbed = true;
        self.schedule(self.now);
    }
}

impl Pins for &mut Board {
    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        self.data = match address & (IN_ROM | CHIP) {
            IN_ROM.. => self.rom[usize::from(address) % ROM_SIZE],
            chip if usize::from(chip) < RAM_SIZE => self.ram[usize::from(address) % RAM_SIZE],
            BUS_VIA | DISK_VIA => self.read_via(address),
            _ => self.data,
        };
        self.now += 1;
        self.data
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        match address & (IN_ROM | CHIP) {
            chip if usize::from(chip) < RAM_SIZE => self.ram[usize::from(address) % RAM_SIZE] = value,
            BUS_VIA | DISK_VIA => self.write_via(address, value),
            _ => {}
        }
        self.data = value;
        self.now += 1;
    }

    #[inline(always)]
    fn idle(&mut self, address: u16) {
        self.read(address);
    }

    fn notice(&mut self, notice: Notice) {
        self.is_halted |= notice == Notice::Jam;
    }
}
