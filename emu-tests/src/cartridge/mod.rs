//! Cartridges: what a user of the crate does with one. `board.rs` has what the computer does with it.

mod board;
mod crt;
mod eapi;
mod eeprom;
mod flash;
mod image;
mod kinds;
mod slot;

use std::sync::Arc;

pub(crate) use board::Mode;
use eeprom::Eeprom;
use flash::Flash;
use image::{Contents, Image};
pub use kinds::{CartridgeError, CartridgeKind};

const BANK_SIZE: usize = 0x2000;
const ERASED: u8 = 0xFF;

/// Clones share a bank until one of them writes to it.
type Bank = Arc<[u8; BANK_SIZE]>;

/// A cartridge, with what has been written to its flash and EEPROM. Clones are cheap, and share nothing that
/// can be seen.
#[derive(Clone)]
pub struct Cartridge {
    image: Arc<Image>,
    /// Behind the lines ROML and ROMH.
    chips: [Flash; 2],
    eeprom: Eeprom,
    ram: [u8; 256],
    bank: u8,
    /// What was last written to the register that sets the mode.
    control: u8,
    boots: bool,
}

impl Cartridge {
    /// An EAPI for the Am29F040, which an EasyFlash program may carry at $B800 in its first bank.
    pub const EAPI: &[u8] = eapi::OUR_DRIVER;

    /// Whether the bytes begin as a CRT file does, for the C64 or for another computer.
    pub fn is_crt(file: &[u8]) -> bool {
        crt::has_signature(file)
    }

    /// Reads a CRT file.
    pub fn from_crt(file: &[u8]) -> Result<Self, CartridgeError> {
        let image = Image::read(file)?;
        let Contents { chips, eeprom } = image.contents.clone();
        Ok(Self {
            image: Arc::new(image),
            chips: chips.map(Flash::new),
            eeprom: Eeprom::new(eeprom),
            ram: board::junk(),
            bank: 0,
            control: 0,
            boots: true,
        })
    }

    /// The CRT file, with what has been written to the flash. A GMod2's EEPROM is in one more packet at the
    /// end, unless it is blank. With nothing changed, this is the file that was read.
    pub fn to_crt(&self) -> Vec<u8> {
        if self.has_changed() { self.image.write(&self.contents()) } else { self.image.file.clone() }
    }

    /// Whether the flash or the EEPROM differs from the file that was read.
    pub fn has_changed(&self) -> bool {
        self.contents() != self.image.contents
    }

    fn contents(&self) -> Contents {
        Contents {
            chips: self.chips.each_ref().map(|chip| chip.banks.clone()),
            eeprom: self.eeprom.bytes.clone(),
        }
    }

    /// The 8 KB of a bank in chip 0, which is seen at $8000, or in chip 1, if the cartridge has them.
    pub fn bank_bytes(&self, chip: usize, bank: usize) -> Option<&[u8]> {
        Some(&self.chips.get(chip)?.banks.get(bank)?[..])
    }

    /// Its hardware.
    pub fn kind(&self) -> CartridgeKind {
        self.image.kind
    }

    /// The name in the file's header.
    pub fn name(&self) -> String {
        self.image.header.name()
    }

    /// A GMod2's EEPROM, as VICE's `-gmod2eepromimage` takes it.
    pub fn eeprom(&self) -> Option<Vec<u8>> {
        (self.kind() == CartridgeKind::GMod2).then(|| self.eeprom.bytes.to_vec())
    }

    /// Fills a GMod2's EEPROM with 2,048 bytes, such as VICE has saved.
    pub fn set_eeprom(&mut self, bytes: &[u8]) -> Result<(), CartridgeError> {
        if self.kind() != CartridgeKind::GMod2 {
            return Err(CartridgeError::NoEeprom(self.kind()));
        }
        self.eeprom = Eeprom::new(image::eeprom_of(bytes)?);
        Ok(())
    }

    /// Sets an EasyFlash's jumper, which is on at first. With it off, the cartridge stays hidden until a
    /// program switches it in. Other kinds have no jumper.
    pub fn set_boot_jumper(&mut self, is_on: bool) {
        self.boots = is_on;
    }
}

impl std::fmt::Debug for Cartridge {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} cartridge {:?}", self.kind(), self.name())
    }
}
