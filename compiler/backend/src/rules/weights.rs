//! How bytes and cycles are weighed against each other.

/// Costs are in these parts of a byte.
pub const BYTE: u32 = 32;
/// A cycle in a `fast` function, outside its loops.
const FAST_CYCLE: u32 = 6;
/// How many rounds a loop in a `fast` function is taken to have.
const ROUNDS: u32 = 4;

#[derive(Clone, Copy)]
pub struct Weights {
    /// If not, cycles only break ties.
    pub is_fast: bool,
}

impl Weights {
    /// `depth` is how many loops the code is in.
    pub fn cost(self, bytes: u32, cycles: u32, depth: u32) -> u32 {
        let per_cycle = if self.is_fast { FAST_CYCLE * ROUNDS.pow(depth.min(2)) } else { 1 + depth.min(1) };
        bytes * BYTE + cycles * per_cycle
    }
}
