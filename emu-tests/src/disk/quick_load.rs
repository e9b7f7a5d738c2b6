//! Spares a ROM's LOAD the serial bus, by putting most of the file straight into memory.
//!
//! ROMs differ in where their LOAD is, so it is known by what it does: code in ROM stores each byte of channel 0
//! where $AE points, and moves that on.

use super::LOAD_CHANNEL;
use crate::bus::Bank;
use crate::kernal::variables::{IS_VERIFYING, LOAD_END, STOP_HOOK};
use crate::{C64, Crash, Stop};

/// What the computer does with a byte is looked at this far into the file, and again at this interval.
const FIRST_LOOK: u64 = 3;
const LOOK_INTERVAL: u64 = 256;
/// Enough for a byte, with an interrupt in its way.
const LOOK_AHEAD_CYCLES: u64 = 50_000;
/// A file below this may start itself at any byte.
const END_OF_VECTORS: u16 = 0x0400;

impl C64 {
    /// For after the computer has used the serial port.
    #[inline(never)]
    pub(crate) fn attend_to_device(&mut self) -> Result<(), Stop> {
        let serial = &mut self.cpu.memory.chips.serial;
        let (count, device) = (serial.device.bytes_given, &mut serial.device);
        let is_time_to_look = device.channel() == LOAD_CHANNEL && count % LOOK_INTERVAL == FIRST_LOOK;
        if serial.wire.is_ready_to_send() && is_time_to_look && device.looked_at.replace(count) != Some(count)
        {
            self.device_mut().feeds_load = self.is_rom_loading();
            self.pour_file();
        }
        let has_drive_rom = self.cpu.memory.roms.as_ref().is_some_and(|roms| roms.have_drive());
        match self.device_mut().dos.crash.take() {
            Some(Crash::DriveCode | Crash::DriveRomRead(_)) if has_drive_rom => {
                Err(Stop::Crash(Crash::NeedsD64))
            }
            crash => crash.map_or(Ok(()), |crash| Err(Stop::Crash(crash))),
        }
    }

    /// Runs a copy ahead, to see what becomes of the next byte.
    fn is_rom_loading(&self) -> bool {
        let (mut ahead, address) = (self.clone(), self.cpu.memory.word(LOAD_END));
        let has_moved_on = |c64: &Self| c64.cpu.memory.word(LOAD_END) == address.wrapping_add(1);
        let count = self.device().bytes_given + 1;
        let _ =
            ahead.run_until(LOOK_AHEAD_CYCLES, |c64| has_moved_on(c64) || c64.device().bytes_given > count);
        let bus = &ahead.cpu.memory;
        has_moved_on(&ahead) && bus.bank(bus.instruction) == Bank::Rom && ahead.device().bytes_given == count
    }

    /// The last byte goes over the bus, so that the ROM ends the load in its own way.
    fn pour_file(&mut self) {
        let (bus, device, now) = (&self.cpu.memory, self.device(), self.cpu.cycles);
        let is_watched_by_program = bus.bank(bus.word(STOP_HOOK)) == Bank::Ram;
        if !device.feeds_load
            || device.dos.mechanism.is_timed
            || is_watched_by_program
            || bus.ram[IS_VERIFYING] != 0
        {
            return;
        }
        let mut address = bus.word(LOAD_END);
        while address >= END_OF_VECTORS
            && self.cpu.memory.alarm.is_none()
            && let Some(offer) = self.device_mut().offer().filter(|offer| !offer.is_last)
        {
            self.device_mut().give(now);
            self.cpu.memory.set_byte(address, offer.byte);
            address = address.wrapping_add(1);
        }
        self.cpu.memory.set_ram_word(LOAD_END, address);
    }
}
