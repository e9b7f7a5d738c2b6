//! Reaches a machine's variables and routines by their labels.

use rpg64_language::diagnostics::Checked;

use crate::features::bench::Machine;

/// Far longer than any routine takes, yet soon over for one that hangs.
const CALL_LIMIT: u64 = 2_000_000_000;

impl Machine<'_> {
    pub fn bytes(&self, label: &str, offset: usize, count: usize) -> &[u8] {
        &self.c64.ram()[usize::from(self.address(label).unwrap_or(0)) + offset..][..count]
    }

    pub fn signed(&self, label: &str, offset: usize, count: usize) -> i64 {
        let bytes = self.bytes(label, offset, count);
        bytes
            .iter()
            .rev()
            .fold(-i64::from(bytes[count - 1] >> 7), |value, byte| value << 8 | i64::from(*byte))
    }

    /// Does nothing if the linker dropped the variable.
    pub fn poke(&mut self, label: &str, offset: usize, bytes: &[u8]) {
        if let Some(start) = self.address(label) {
            (start + offset as u16..).zip(bytes).for_each(|(address, byte)| self.c64.poke(address, *byte));
        }
    }

    /// Gives the cycles taken.
    pub fn call_label(&mut self, label: &str, a: usize, x: usize) -> Checked<u64> {
        let entry = self.address(label).ok_or_else(|| self.failure("the labels", label, "no such label"))?;
        // Y and the flags change with the clock, so that no routine can count on them.
        let [y, flags, ..] = self.c64.cycles().to_le_bytes();
        let outcome = self.c64.call(entry, [a as u8, x as u8, y, flags ^ y], CALL_LIMIT);
        self.ran(outcome)
    }
}
