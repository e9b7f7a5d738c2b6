//! Where reads and writes go in each 4 KB, and which are trapped.
//!
//! A game may switch banks thousands of times in a second, so each map is worked out only once.

use std::sync::OnceLock;

use super::banks::{Bank, banks};
use super::{ANY_BYTE, KEY_VARIABLE, ROM_COPY, Traps, UNWRITTEN, WATCHED};
use crate::cartridge::Mode;

/// The pins of the processor's port that pick the banks.
const BANK_PINS: u8 = 0x07;

/// All that a map depends on.
#[derive(Clone, Copy)]
pub struct Setting {
    pub port: u8,
    pub cartridge: Mode,
    pub is_ultimax_for_writes: bool,
    pub guards_unwritten: bool,
    pub is_drawing: bool,
}

#[derive(Clone, Copy)]
pub struct Map {
    pub reads: [Bank; 16],
    pub writes: [Bank; 16],
    pub traps: Traps,
}

impl Map {
    pub fn of(setting: Setting) -> &'static Self {
        static MAPS: [OnceLock<Map>; 256] = [const { OnceLock::new() }; 256];
        let switches = [setting.is_ultimax_for_writes, setting.guards_unwritten, setting.is_drawing];
        let lines = (setting.cartridge as u8) << 3 | setting.port & BANK_PINS;
        let number = switches.into_iter().fold(lines, |number, switch| number << 1 | u8::from(switch));
        MAPS[usize::from(number)].get_or_init(|| Self::work_out(setting))
    }

    fn work_out(setting: Setting) -> Self {
        let reads = banks(setting.port, setting.cartridge);
        let writes = match setting.cartridge {
            _ if setting.is_ultimax_for_writes => {
                let ultimax = banks(setting.port, Mode::Ultimax);
                std::array::from_fn(|block| if block < 8 { reads[block] } else { ultimax[block] })
            }
            Mode::Ultimax => reads,
            // A write to a ROM reaches the RAM under it.
            _ => reads.map(|bank| if bank == Bank::Chips { bank } else { Bank::Ram }),
        };
        let in_ram = KEY_VARIABLE | ROM_COPY | WATCHED | (u8::from(setting.guards_unwritten) * UNWRITTEN);
        let traps = Traps::new(
            reads.map(|bank| if bank == Bank::Ram { in_ram } else { ANY_BYTE }),
            writes.map(|bank| if bank == Bank::Ram && !setting.is_drawing { !ANY_BYTE } else { ANY_BYTE }),
        );
        Self { reads, writes, traps }
    }
}
