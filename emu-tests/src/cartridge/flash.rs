//! The Am29F040B: 512 KB of flash memory, after its data sheet. A cycle stands for a microsecond.
//!
//! The chip works by itself once it has a command. Here that work is done when the chip is next looked at.

use std::sync::Arc;

use super::{BANK_SIZE, Bank, ERASED};

const BANKS_IN_A_SECTOR: usize = 8;
const SECTOR_SIZE: usize = BANKS_IN_A_SECTOR * BANK_SIZE;
const ALL_SECTORS: u8 = 0xFF;

/// A command opens with two writes. Only these bits of their addresses count.
const COMMAND_ADDRESS_BITS: usize = 0x7FF;
const FIRST_KEY: (usize, u8) = (0x555, 0xAA);
const SECOND_KEY: (usize, u8) = (0x2AA, 0x55);
const COMMAND_ADDRESS: usize = 0x555;

const ERASE_CHIP: u8 = 0x10;
const ERASE_SECTOR_OR_RESUME: u8 = 0x30;
const PREPARE_ERASE: u8 = 0x80;
const IDENTIFY: u8 = 0x90;
const PROGRAM: u8 = 0xA0;
const SUSPEND: u8 = 0xB0;
const RESET: u8 = 0xF0;

/// The maker, the device, and "this sector is not protected".
const IDENTITY: [u8; 4] = [0x01, 0xA4, 0x00, 0x00];

/// What a busy chip gives in place of data.
const DATA_POLL: u8 = 0x80;
const TOGGLE: u8 = 0x40;
const TIMED_OUT: u8 = 0x20;
const ERASE_HAS_BEGUN: u8 = 0x08;
const SECTOR_TOGGLE: u8 = 0x04;

const PROGRAM_CYCLES: u64 = 7;
const PROGRAM_TIMEOUT: u64 = 300;
/// For this long, more sectors can be added to an erase.
const ERASE_DELAY: u64 = 50;
const SECTOR_CYCLES: u64 = 1_000_000;

/// How far a command has come.
#[derive(Clone, Copy, Default, PartialEq)]
enum Awaiting {
    #[default]
    FirstKey,
    SecondKey,
    Command,
    Data,
}

#[derive(Clone, Copy)]
struct Programming {
    address: usize,
    value: u8,
    start: u64,
}

#[derive(Clone, Copy)]
struct Erase {
    /// A bit for each sector that is left. The lowest is being erased.
    sectors: u8,
    start: u64,
    is_whole_chip: bool,
    suspended_at: Option<u64>,
}

impl Erase {
    fn covers(&self, address: usize) -> bool {
        self.sectors & sector_bit(address) != 0
    }

    fn elapsed(&self, now: u64) -> u64 {
        self.suspended_at.unwrap_or(now).saturating_sub(self.start)
    }
}

fn sector_bit(address: usize) -> u8 {
    1 << (address / SECTOR_SIZE)
}

/// A chip that is never written to serves as a ROM, of any size.
#[derive(Clone, Default)]
pub struct Flash {
    pub banks: Vec<Bank>,
    awaiting: Awaiting,
    is_erase_prepared: bool,
    is_identifying: bool,
    programming: Option<Programming>,
    erase: Option<Erase>,
    toggles: u8,
}

impl Flash {
    pub fn new(banks: Vec<Bank>) -> Self {
        Self { banks, ..Self::default() }
    }

    #[inline]
    pub fn gives_data(&self) -> bool {
        self.programming.is_none() && self.erase.is_none() && !self.is_identifying
    }

    #[inline]
    fn cell(&self, address: usize) -> u8 {
        self.banks[address / BANK_SIZE][address % BANK_SIZE]
    }

    fn cell_mut(&mut self, address: usize) -> &mut u8 {
        &mut Arc::make_mut(&mut self.banks[address / BANK_SIZE])[address % BANK_SIZE]
    }

    pub fn peek(&self, address: usize, now: u64) -> u8 {
        if self.gives_data() { self.cell(address) } else { self.clone().read(address, now) }
    }

    #[inline]
    pub fn read(&mut self, address: usize, now: u64) -> u8 {
        if self.gives_data() { self.cell(address) } else { self.read_status(address, now) }
    }

    #[cold]
    fn read_status(&mut self, address: usize, now: u64) -> u8 {
        self.finish_work(now);
        if let Some(Programming { value, start, .. }) = self.programming {
            self.toggles ^= TOGGLE;
            let timed_out = if now >= start + PROGRAM_TIMEOUT { TIMED_OUT } else { 0 };
            return !value & DATA_POLL | self.toggles | timed_out;
        }
        match self.erase {
            Some(erase) if erase.suspended_at.is_none() => {
                self.toggles ^= if erase.covers(address) { TOGGLE | SECTOR_TOGGLE } else { TOGGLE };
                self.toggles | if now >= erase.start { ERASE_HAS_BEGUN } else { 0 }
            }
            _ if self.is_identifying => IDENTITY[address % IDENTITY.len()],
            Some(erase) if erase.covers(address) => {
                self.toggles ^= SECTOR_TOGGLE;
                DATA_POLL | self.toggles
            }
            _ => self.cell(address),
        }
    }

    pub fn write(&mut self, address: usize, value: u8, now: u64) {
        self.finish_work(now);
        if let Some(programming) = self.programming {
            self.programming.take_if(|_| value == RESET && now >= programming.start + PROGRAM_TIMEOUT);
        } else if let Some(erase) = self.erase.filter(|erase| erase.suspended_at.is_none()) {
            self.erase = Self::steer(erase, address, value, now);
        } else {
            self.take_command(address, value, now);
        }
    }

    /// What a write does to an erase that is under way.
    fn steer(erase: Erase, address: usize, value: u8, now: u64) -> Option<Erase> {
        match value {
            SUSPEND if !erase.is_whole_chip => {
                Some(Erase { start: erase.start.min(now), suspended_at: Some(now), ..erase })
            }
            _ if now >= erase.start => Some(erase),
            ERASE_SECTOR_OR_RESUME => Some(Erase {
                sectors: erase.sectors | sector_bit(address),
                start: now + ERASE_DELAY,
                ..erase
            }),
            _ => None,
        }
    }

    fn take_command(&mut self, address: usize, value: u8, now: u64) {
        let write = (address & COMMAND_ADDRESS_BITS, value);
        let awaited = std::mem::take(&mut self.awaiting);
        let may_erase = std::mem::take(&mut self.is_erase_prepared);
        match (awaited, write) {
            (Awaiting::Data, _) => self.programming = Some(Programming { address, value, start: now }),
            (Awaiting::FirstKey, FIRST_KEY) | (Awaiting::SecondKey, SECOND_KEY) => {
                self.awaiting = if write == FIRST_KEY { Awaiting::SecondKey } else { Awaiting::Command };
                self.is_erase_prepared = may_erase;
            }
            (_, (_, RESET)) => self.is_identifying = false,
            (Awaiting::Command, (COMMAND_ADDRESS, ERASE_CHIP)) if may_erase => {
                self.erase =
                    Some(Erase { sectors: ALL_SECTORS, start: now, is_whole_chip: true, suspended_at: None });
            }
            (Awaiting::Command, (_, ERASE_SECTOR_OR_RESUME)) if may_erase => {
                let (sectors, start) = (sector_bit(address), now + ERASE_DELAY);
                self.erase = Some(Erase { sectors, start, is_whole_chip: false, suspended_at: None });
            }
            _ if may_erase => {}
            (Awaiting::Command, (COMMAND_ADDRESS, IDENTIFY)) => self.is_identifying = true,
            (Awaiting::Command, (COMMAND_ADDRESS, PROGRAM)) => self.awaiting = Awaiting::Data,
            (Awaiting::Command, (COMMAND_ADDRESS, PREPARE_ERASE)) => {
                self.is_erase_prepared = self.erase.is_none()
            }
            (_, (_, ERASE_SECTOR_OR_RESUME)) => {
                let resume =
                    |erase: Erase| Erase { start: now - erase.elapsed(now), suspended_at: None, ..erase };
                self.erase = self.erase.map(resume);
            }
            _ => {}
        }
    }

    fn finish_work(&mut self, now: u64) {
        if let Some(Programming { address, value, start }) = self.programming
            && now >= start + PROGRAM_CYCLES
        {
            // Programming only clears bits. A chip that is asked to set one keeps trying until it is reset.
            *self.cell_mut(address) &= value;
            if self.cell(address) == value {
                self.programming = None;
            }
        }
        while let Some(erase) = self.erase.filter(|erase| erase.elapsed(now) >= SECTOR_CYCLES) {
            let first_bank = erase.sectors.trailing_zeros() as usize * BANKS_IN_A_SECTOR;
            self.banks[first_bank..][..BANKS_IN_A_SECTOR].fill(Arc::new([ERASED; BANK_SIZE]));
            let sectors = erase.sectors & (erase.sectors - 1);
            self.erase =
                (sectors != 0).then_some(Erase { sectors, start: erase.start + SECTOR_CYCLES, ..erase });
        }
    }

    /// Leaves what was being programmed or erased half done, and forgets every command.
    pub fn lose_power(&mut self, now: u64) {
        self.finish_work(now);
        if let Some(Programming { address, value, start }) = self.programming {
            let bits_done = now.saturating_sub(start).min(PROGRAM_CYCLES);
            *self.cell_mut(address) &= value | u8::MAX << bits_done;
        }
        if let Some(erase) = self.erase {
            self.erase_in_part(erase.sectors.trailing_zeros() as usize * SECTOR_SIZE, erase.elapsed(now));
        }
        *self = Self::new(std::mem::take(&mut self.banks));
    }

    /// The chip first programs each byte of the sector to 0. Then all its bits rise, some sooner than others.
    fn erase_in_part(&mut self, first: usize, elapsed: u64) {
        const HALF: u64 = SECTOR_CYCLES / 2;
        let mut random = fastrand::Rng::with_seed(first as u64);
        let mut risen_bits =
            || (0..8).fold(0, |bits, _| bits << 1 | u8::from(random.u64(HALF..2 * HALF) < elapsed));
        let bytes_reached = elapsed.min(HALF) * SECTOR_SIZE as u64 / HALF;
        for address in first..first + bytes_reached as usize {
            *self.cell_mut(address) = risen_bits();
        }
    }
}
