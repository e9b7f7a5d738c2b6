//! Which accesses a waiting loop may make: until the next event, they come out the same at any time.

use super::*;

impl Bus {
    pub fn is_steady_to_read(&self, address: u16) -> bool {
        match self.bank(address) {
            _ if self.marks[usize::from(address)] & WATCHED != 0 => false,
            Bank::Ram => self.traps.of_read(address, &self.marks) & !KEY_VARIABLE == 0,
            Bank::Rom => self.roms.is_some(),
            Bank::Cartridge => self.cartridge.as_ref().is_some_and(|cartridge| !cartridge.is_busy(address)),
            // A ROM's reads of the keyboard are counted as scans, by their times.
            Bank::Chips => self.steady_port(address).is_some() && self.bank(self.instruction) != Bank::Rom,
            Bank::Characters | Bank::Open => false,
        }
    }

    /// The loop must also put back what it changes in RAM.
    pub fn is_steady_to_write(&self, address: u16, value: u8) -> bool {
        let index = usize::from(address);
        match self.write_banks[index >> 12] {
            _ if self.marks[index] & (WATCHED | PROTECTED) != 0 => false,
            Bank::Ram if address == 1 => self.port.is_steady(),
            Bank::Ram if self.is_plain_to_write(address) => {
                self.ram[index] == value || !self.chips.vic.may_fetch(index, &self.video_memory())
            }
            Bank::Chips => {
                self.steady_port(address).is_some_and(|port| self.chips.cias[0].stored(port) == value)
            }
            _ => false,
        }
    }

    /// A port of the keyboard and the joysticks, unless a timer drives one of their pins.
    fn steady_port(&self, address: u16) -> Option<usize> {
        Chips::keyboard_port(address.into()).filter(|_| !self.chips.cias[0].has_timer_on_port())
    }
}
