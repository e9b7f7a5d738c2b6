//! A cartridge as the computer sees it: the lines that change the memory map, its ROM and its registers.

use super::eeprom::Pins;
use super::{BANK_SIZE, Cartridge, CartridgeKind};

/// This bit of an address tells $A000 and $E000, which are ROMH, from $8000, which is ROML.
const HIGH_CHIP: u16 = 0x2000;
const ULTIMAX_HIGH: u16 = 0xE000;
/// The second of the two pages of I/O. The first is $DE00.
const IO_2: u16 = 0xDF00;

/// Ocean's one cartridge of this size leaves $A000 to BASIC.
const LARGEST_OCEAN: usize = 64;

const MAGIC_DESK_OFF: u8 = 0x80;

/// EasyFlash has its banks at $DE00, and these at $DE02.
const EASYFLASH_CONTROL: u16 = 0x02;
const PULL_GAME: u8 = 0x01;
const PULL_EXROM: u8 = 0x02;
const IGNORE_JUMPER: u8 = 0x04;

/// GMod2 has these in the register of its banks.
const EEPROM_DATA: u8 = 0x10;
const EEPROM_CLOCK: u8 = 0x20;
const EEPROM_IN_PLACE_OF_ROM: u8 = 0x40;
const WRITE_FLASH: u8 = 0xC0;
const EEPROM_OUTPUT: u8 = 0x80;

/// The memory map that the lines GAME and EXROM ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Off,
    /// EXROM is low.
    Rom8K,
    /// Both are low.
    Rom16K,
    /// GAME is low.
    Ultimax,
}

/// What an EasyFlash's RAM holds at power-on.
pub fn junk() -> [u8; 256] {
    let mut random = fastrand::Rng::with_seed(1);
    std::array::from_fn(|_| random.u8(..))
}

impl Cartridge {
    /// It changes only with `write_io` and `lose_power`.
    pub(crate) fn mode(&self) -> Mode {
        let has = |bits: u8| self.control & bits != 0;
        match self.kind() {
            CartridgeKind::MagicDesk if has(MAGIC_DESK_OFF) => Mode::Off,
            CartridgeKind::GMod2 if has(EEPROM_IN_PLACE_OF_ROM) => Mode::Off,
            CartridgeKind::Ocean if self.chips[0].banks.len() == LARGEST_OCEAN => Mode::Rom8K,
            CartridgeKind::Plain8K | CartridgeKind::MagicDesk | CartridgeKind::GMod2 => Mode::Rom8K,
            CartridgeKind::Plain16K | CartridgeKind::Ocean => Mode::Rom16K,
            CartridgeKind::Ultimax => Mode::Ultimax,
            CartridgeKind::EasyFlash => {
                match (has(PULL_GAME) || self.boots && !has(IGNORE_JUMPER), has(PULL_EXROM)) {
                    (false, false) => Mode::Off,
                    (false, true) => Mode::Rom8K,
                    (true, true) => Mode::Rom16K,
                    (true, false) => Mode::Ultimax,
                }
            }
        }
    }

    /// A GMod2 that is being flashed has the map of Ultimax, but only for writes from $8000 up.
    pub(crate) fn is_ultimax_for_writes(&self) -> bool {
        self.kind() == CartridgeKind::GMod2 && self.control & WRITE_FLASH == WRITE_FLASH
    }

    pub(crate) fn bank(&self) -> u8 {
        self.bank
    }

    /// Where there is one chip, it answers to both lines.
    #[inline]
    fn chip_at(&self, address: u16) -> usize {
        usize::from(address & HIGH_CHIP != 0 && !self.chips[1].banks.is_empty())
    }

    #[inline]
    fn in_chip(&self, address: u16) -> usize {
        usize::from(self.bank) * BANK_SIZE + usize::from(address) % BANK_SIZE
    }

    /// A read of ROML or ROMH, whichever the address is in.
    #[inline]
    pub(crate) fn read(&mut self, address: u16, now: u64) -> u8 {
        let in_chip = self.in_chip(address);
        self.chips[self.chip_at(address)].read(in_chip, now)
    }

    #[inline]
    pub(crate) fn is_busy(&self, address: u16) -> bool {
        !self.chips[self.chip_at(address)].gives_data()
    }

    pub(crate) fn peek(&self, address: u16, now: u64) -> u8 {
        self.chips[self.chip_at(address)].peek(self.in_chip(address), now)
    }

    /// ROMH, of which the VIC-II sees the upper half in Ultimax.
    pub(crate) fn high_bank(&self) -> &[u8; BANK_SIZE] {
        &self.chips[self.chip_at(ULTIMAX_HIGH)].banks[usize::from(self.bank)]
    }

    /// A write to ROML or ROMH, which the computer passes on only in Ultimax.
    pub(crate) fn write(&mut self, address: u16, value: u8, now: u64) {
        let is_flash = self.kind() == CartridgeKind::EasyFlash
            || self.is_ultimax_for_writes() && address >= ULTIMAX_HIGH;
        if is_flash {
            let in_chip = self.in_chip(address);
            self.chips[self.chip_at(address)].write(in_chip, value, now);
        }
    }

    /// A read of $DE00 to $DFFF, which has no effects. Bits that nothing drives are those of `open_bus`.
    pub(crate) fn read_io(&self, address: u16, open_bus: u8, now: u64) -> u8 {
        match (self.kind(), address >= IO_2, self.eeprom.output(now)) {
            (CartridgeKind::EasyFlash, true, _) => self.ram[usize::from(address - IO_2)],
            (CartridgeKind::GMod2, false, Some(true)) => open_bus | EEPROM_OUTPUT,
            (CartridgeKind::GMod2, false, Some(false)) => open_bus & !EEPROM_OUTPUT,
            _ => open_bus,
        }
    }

    /// A write to $DE00 to $DFFF.
    pub(crate) fn write_io(&mut self, address: u16, value: u8, now: u64) {
        let bank = value & (self.chips[0].banks.len() - 1) as u8;
        match (self.kind(), address >= IO_2) {
            (CartridgeKind::EasyFlash, true) => self.ram[usize::from(address - IO_2)] = value,
            (CartridgeKind::EasyFlash, false) if address & EASYFLASH_CONTROL != 0 => self.control = value,
            (CartridgeKind::EasyFlash, false) => self.bank = bank,
            (_, true) => {}
            (kind, false) => {
                (self.bank, self.control) = (bank, value);
                if kind == CartridgeKind::GMod2 {
                    let [select, clock, data] =
                        [EEPROM_IN_PLACE_OF_ROM, EEPROM_CLOCK, EEPROM_DATA].map(|bit| value & bit != 0);
                    self.eeprom.set_pins(Pins { select, clock, data }, now);
                }
            }
        }
    }

    /// Leaves it as it will be when the power comes back, at any time on any clock.
    pub(crate) fn lose_power(&mut self, now: u64) {
        self.chips.iter_mut().for_each(|chip| chip.lose_power(now));
        self.eeprom.lose_power(now);
        (self.bank, self.control, self.ram) = (0, 0, junk());
    }
}
