//! How bytes and cycles are weighed against each other.

use super::flow::ONCE;

/// Costs are in these parts of a byte.
pub const BYTE: u32 = 32 * ONCE;
/// A cycle that a `fast` function spends once.
const FAST_CYCLE: u32 = 12;

#[derive(Clone, Copy)]
pub struct Weights {
    /// If not, cycles only break ties.
    pub is_fast: bool,
}

impl Weights {
    /// `frequency` is how often the code runs in one call.
    pub fn cost(self, bytes: u32, cycles: u32, frequency: u32) -> u32 {
        let per_cycle = if self.is_fast { FAST_CYCLE * frequency } else { frequency.min(2 * ONCE) };
        bytes * BYTE + cycles * per_cycle
    }
}
