//! The CRT file: a header, and then a packet for each piece of a memory chip.

use super::CartridgeError;

const SIGNATURE_SIZE: usize = 16;
const SIGNATURE: &[u8] = b"C64 CARTRIDGE";
const OTHER_COMPUTERS: [&str; 4] = ["C128", "CBM2", "VIC20", "PLUS4"];
const HEADER_SIZE: usize = 0x40;
const HEADER_LENGTH: usize = 0x10;
const TYPE_NUMBER: usize = 0x16;
const LINES: usize = 0x18;
const NAME: usize = 0x20;
/// EXROM high and GAME low.
const ULTIMAX_LINES: [u8; 2] = [1, 0];

const PACKET_SIGNATURE: &[u8] = b"CHIP";
const PACKET_HEADER_SIZE: usize = 0x10;
const PACKET_LENGTH: usize = 0x04;
const PACKET_FIELDS: usize = 0x08;
/// What transfer programs and copiers fill the end of a file with.
const PADDING: [u8; 3] = [0x00, 0x1A, 0xFF];

/// Kinds of chip.
pub const FLASH: u16 = 2;
pub const EEPROM: u16 = 3;

#[derive(Clone, Copy)]
pub struct Header([u8; HEADER_SIZE]);

pub struct Packet<'a> {
    pub chip: u16,
    pub bank: u16,
    pub address: u16,
    pub bytes: &'a [u8],
}

fn word(bytes: &[u8], at: usize) -> u16 {
    u16::from_be_bytes([bytes[at], bytes[at + 1]])
}

fn length(bytes: &[u8], at: usize) -> usize {
    usize::from(word(bytes, at)) << 16 | usize::from(word(bytes, at + 2))
}

fn other_computer(file: &[u8]) -> Option<&'static str> {
    let signature = file.get(..SIGNATURE_SIZE)?.trim_ascii_end();
    OTHER_COMPUTERS.into_iter().find(|name| signature == format!("{name} CARTRIDGE").as_bytes())
}

pub fn has_signature(file: &[u8]) -> bool {
    file.starts_with(SIGNATURE) || other_computer(file).is_some()
}

impl Header {
    pub fn read(file: &[u8]) -> Result<Self, CartridgeError> {
        if let Some(computer) = other_computer(file) {
            return Err(CartridgeError::OtherComputer(computer));
        }
        if !file.starts_with(SIGNATURE) {
            return Err(CartridgeError::NotCrt);
        }
        let short = CartridgeError::Short { length: file.len(), needed: HEADER_SIZE };
        file.first_chunk().copied().map(Self).ok_or(short)
    }

    pub fn type_number(&self) -> u16 {
        word(&self.0, TYPE_NUMBER)
    }

    pub fn says_ultimax(&self) -> bool {
        self.0[LINES..].starts_with(&ULTIMAX_LINES)
    }

    pub fn name(&self) -> String {
        let letters = self.0[NAME..].iter().take_while(|byte| **byte != 0);
        let name: String =
            letters.map(|&byte| if byte.is_ascii_graphic() { byte.into() } else { ' ' }).collect();
        name.trim().to_owned()
    }

    /// The packets of the file that this header came from.
    pub fn packets<'a>(&self, file: &'a [u8]) -> Result<Vec<Packet<'a>>, CartridgeError> {
        // Some files give the header's length as $20, which it never is.
        let mut offset = length(&self.0, HEADER_LENGTH).max(HEADER_SIZE);
        let mut packets = Vec::new();
        while !is_padding(part(file, offset, 0).map(|_| &file[offset..])?) {
            let header = part(file, offset, PACKET_HEADER_SIZE)?;
            if !header.starts_with(PACKET_SIGNATURE) {
                return Err(CartridgeError::NoPacket { offset });
            }
            let [chip, bank, address, size] = [0, 2, 4, 6].map(|field| word(header, PACKET_FIELDS + field));
            let (length, size) = (length(header, PACKET_LENGTH), usize::from(size));
            if length < PACKET_HEADER_SIZE + size {
                return Err(CartridgeError::PacketLength { offset, length, size });
            }
            let bytes = &part(file, offset, length)?[PACKET_HEADER_SIZE..][..size];
            packets.push(Packet { chip, bank, address, bytes });
            offset += length;
        }
        Ok(packets)
    }

    pub fn write<'a>(&self, packets: impl Iterator<Item = Packet<'a>>) -> Vec<u8> {
        let mut file = self.0.to_vec();
        file[HEADER_LENGTH..][..4].copy_from_slice(&(HEADER_SIZE as u32).to_be_bytes());
        for Packet { chip, bank, address, bytes } in packets {
            file.extend(PACKET_SIGNATURE);
            file.extend(((PACKET_HEADER_SIZE + bytes.len()) as u32).to_be_bytes());
            file.extend([chip, bank, address, bytes.len() as u16].into_iter().flat_map(u16::to_be_bytes));
            file.extend(bytes);
        }
        file
    }
}

fn part(file: &[u8], offset: usize, size: usize) -> Result<&[u8], CartridgeError> {
    let needed = offset.saturating_add(size);
    file.get(offset..needed).ok_or(CartridgeError::Short { length: file.len(), needed })
}

/// A few stray bytes that do not begin like a packet count too.
fn is_padding(rest: &[u8]) -> bool {
    let is_stray = rest.len() < PACKET_HEADER_SIZE && rest.first() != PACKET_SIGNATURE.first();
    is_stray || PADDING.iter().any(|padding| rest.iter().all(|byte| byte == padding))
}
