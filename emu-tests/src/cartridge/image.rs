//! Between the packets of a CRT file and the memory chips of a cartridge.

use std::sync::Arc;

use super::crt::{self, Header, Packet};
use super::{BANK_SIZE, Bank, CartridgeError, CartridgeKind, ERASED, eapi, eeprom};

const LOW_ADDRESS: u16 = 0x8000;
const HIGH_ADDRESS: u16 = 0xA000;
const ULTIMAX_ADDRESS: u16 = 0xE000;
const TWO_BANKS: usize = 2 * BANK_SIZE;

/// What a cartridge keeps while the power is off.
#[derive(Clone, PartialEq)]
pub struct Contents {
    /// The chips behind the lines ROML and ROMH. A kind with one chip has no banks in the second.
    pub chips: [Vec<Bank>; 2],
    pub eeprom: Arc<[u8; eeprom::SIZE]>,
}

/// A CRT file that has been read.
pub struct Image {
    pub kind: CartridgeKind,
    pub header: Header,
    pub file: Vec<u8>,
    pub contents: Contents,
}

fn has_two_chips(kind: CartridgeKind) -> bool {
    kind == CartridgeKind::EasyFlash || kind.most_banks() == 1
}

impl Image {
    pub fn read(file: &[u8]) -> Result<Self, CartridgeError> {
        let header = Header::read(file)?;
        let mut kind = CartridgeKind::of_type(header.type_number())?;
        let mut packets = header.packets(file)?;
        let eeprom = match packets.pop_if(|last| kind == CartridgeKind::GMod2 && last.chip == crt::EEPROM) {
            Some(packet) => eeprom_of(packet.bytes)?,
            None => Arc::new([ERASED; eeprom::SIZE]),
        };
        let last_bank = packets.iter().map(|packet| packet.bank).max().ok_or(CartridgeError::Empty)?;
        if kind == CartridgeKind::Plain16K {
            kind = plain_kind(&header, &packets);
        }
        let memory = lay_out(kind, &packets)?;
        let mut banks = memory.as_chunks().0.iter().copied().map(Arc::new);
        let mut chips: [Vec<Bank>; 2] = match kind {
            // The bits of the bank register that a smaller ROM has no pins for do nothing.
            CartridgeKind::Ocean | CartridgeKind::MagicDesk => {
                [banks.take(usize::from(last_bank + 1).next_power_of_two()).collect(), Vec::new()]
            }
            CartridgeKind::GMod2 => [banks.collect(), Vec::new()],
            _ => std::iter::from_fn(|| banks.next().zip(banks.next())).unzip().into(),
        };
        if kind == CartridgeKind::EasyFlash {
            eapi::supply(&mut chips[1][0]);
        }
        Ok(Self { kind, header, file: file.to_vec(), contents: Contents { chips, eeprom } })
    }

    /// The file with other contents in its flash and EEPROM.
    pub fn write(&self, contents: &Contents) -> Vec<u8> {
        let is_blank = |bytes: &[u8]| bytes.iter().all(|byte| *byte == ERASED);
        let mut packets = Vec::new();
        for bank in 0..self.kind.most_banks() {
            for (chip, address) in contents.chips.iter().zip([LOW_ADDRESS, HIGH_ADDRESS]) {
                // VICE reads just 64 packets of a GMod2. With every bank there, it passes over the EEPROM.
                let is_needed = self.kind == CartridgeKind::GMod2 || bank == 0;
                if let Some(bytes) = chip.get(bank).filter(|bytes| is_needed || !is_blank(&bytes[..])) {
                    packets.push(Packet { chip: crt::FLASH, bank: bank as u16, address, bytes: &bytes[..] });
                }
            }
        }
        if !is_blank(&contents.eeprom[..]) {
            packets.push(Packet { chip: crt::EEPROM, bank: 0, address: 0, bytes: &contents.eeprom[..] });
        }
        self.header.write(packets.into_iter())
    }
}

pub fn eeprom_of(bytes: &[u8]) -> Result<Arc<[u8; eeprom::SIZE]>, CartridgeError> {
    bytes.try_into().map(Arc::new).map_err(|_| CartridgeError::EepromSize(bytes.len()))
}

fn end_of(packet: &Packet) -> usize {
    usize::from(packet.address) + packet.bytes.len()
}

/// Many files have the wrong lines in their header, so the packets decide where they can.
fn plain_kind(header: &Header, packets: &[Packet]) -> CartridgeKind {
    match packets.iter().map(end_of).max().unwrap_or(0) {
        end if end <= HIGH_ADDRESS.into() => CartridgeKind::Plain8K,
        end if end > ULTIMAX_ADDRESS.into() || header.says_ultimax() => CartridgeKind::Ultimax,
        _ => CartridgeKind::Plain16K,
    }
}

fn fits(kind: CartridgeKind, packet: &Packet) -> bool {
    match (kind, packet.address, packet.bytes.len()) {
        (_, _, 0) => false,
        (_, LOW_ADDRESS, BANK_SIZE) => true,
        (CartridgeKind::Ocean | CartridgeKind::MagicDesk, HIGH_ADDRESS, BANK_SIZE) => true,
        (CartridgeKind::EasyFlash, HIGH_ADDRESS | ULTIMAX_ADDRESS, BANK_SIZE) => true,
        (CartridgeKind::EasyFlash, LOW_ADDRESS, TWO_BANKS) => true,
        _ if kind.most_banks() > 1 => false,
        (_, ULTIMAX_ADDRESS.., _) => end_of(packet) <= usize::from(ULTIMAX_ADDRESS) + BANK_SIZE,
        (_, LOW_ADDRESS.., _) => end_of(packet) <= usize::from(LOW_ADDRESS) + TWO_BANKS,
        _ => false,
    }
}

/// All the banks in a row. With two chips, each bank of the low one is followed by that of the high one.
fn lay_out(kind: CartridgeKind, packets: &[Packet]) -> Result<Vec<u8>, CartridgeError> {
    let stride = if has_two_chips(kind) { TWO_BANKS } else { BANK_SIZE };
    let mut memory = vec![ERASED; kind.most_banks() * stride];
    let mut is_taken = vec![false; memory.len()];
    for packet @ &Packet { bank, address, bytes, .. } in packets {
        let size = bytes.len();
        if usize::from(bank) >= kind.most_banks() {
            return Err(CartridgeError::BankOutOfRange { kind, bank });
        }
        if !fits(kind, packet) {
            return Err(CartridgeError::ChipDoesNotFit { kind, bank, address, size });
        }
        let start = usize::from(bank) * stride + usize::from(address) % stride;
        if is_taken[start..][..size].contains(&true) {
            return Err(CartridgeError::Overlap { bank, address });
        }
        is_taken[start..][..size].fill(true);
        memory[start..][..size].copy_from_slice(bytes);
        if size < BANK_SIZE && size.is_power_of_two() && start.is_multiple_of(size) {
            // A small ROM lacks the upper address pins, so it shows again and again in its 8 KB.
            let window = start - start % BANK_SIZE;
            for mirror in (window..window + BANK_SIZE).filter(|mirror| !is_taken[*mirror]) {
                memory[mirror] = bytes[mirror % size];
            }
        }
    }
    Ok(memory)
}
