//! The expansion port: plugging a cartridge in, and looking at it there.

use super::Cartridge;
use crate::C64;

impl C64 {
    /// Switches off, plugs the cartridge in and switches on. The machine is then at its reset, and the next
    /// run starts the cartridge.
    pub fn insert_cartridge(&mut self, cartridge: Cartridge) {
        self.cpu.memory.cartridge = Some(cartridge);
        self.power_cycle();
    }

    /// The cartridge as it would be if the power went now. A write or an erase that is under way is half done.
    pub fn cartridge(&self) -> Option<Cartridge> {
        let mut cartridge = self.cpu.memory.cartridge.clone()?;
        cartridge.lose_power(self.cpu.cycles);
        Some(cartridge)
    }

    /// The bank that the cartridge has selected. A plain one has only bank 0.
    pub fn cartridge_bank(&self) -> Option<u8> {
        self.cpu.memory.cartridge.as_ref().map(Cartridge::bank)
    }
}
