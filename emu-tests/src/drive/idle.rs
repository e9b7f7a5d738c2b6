//! Finds out that the drive is waiting, so that the turns of its loop can be counted and need not be run.
//!
//! If registers and RAM come back to what they were, and no chip has said or done anything new meanwhile, then
//! the same will happen again until the next event. That holds for the DOS and for any loader's own loop.

use super::board::{Board, RAM_SIZE};
use crate::cpu::Registers;

/// A state is kept for a number of cycles that doubles between these, to find short loops soon and long ones too.
const FIRST_PATIENCE: u64 = 128;
const MOST_PATIENCE: u64 = 8192;

#[derive(Clone)]
pub struct LoopFinder {
    registers: Option<Registers>,
    ram: [u8; RAM_SIZE],
    seen_at: u64,
    patience: u64,
}

impl LoopFinder {
    pub fn new() -> Self {
        Self { registers: None, ram: [0; RAM_SIZE], seen_at: 0, patience: FIRST_PATIENCE }
    }

    /// Between instructions: moves the board's time on by whole turns of a loop, but not to `limit`.
    #[inline(always)]
    pub fn skip_turns(&mut self, registers: Registers, board: &mut Board, limit: u64) {
        if self.registers.is_some_and(|seen| seen.program_counter == registers.program_counter)
            && self.registers == Some(registers)
        {
            self.compare(board, limit);
        }
        if board.now >= self.seen_at + self.patience {
            self.start_again(registers, board);
        }
    }

    #[inline(never)]
    fn compare(&mut self, board: &mut Board, limit: u64) {
        if board.is_disturbed || board.ram != self.ram {
            return;
        }
        let turn = board.now - self.seen_at;
        let quiet_cycles = limit.min(board.next_event).saturating_sub(board.now + 1);
        board.now += quiet_cycles / turn * turn;
        self.seen_at = board.now;
    }

    #[inline(never)]
    fn start_again(&mut self, registers: Registers, board: &mut Board) {
        self.seen_at = board.now;
        if std::mem::take(&mut board.is_disturbed) || board.awaits_bytes {
            (self.registers, self.patience) = (None, FIRST_PATIENCE);
        } else {
            (self.registers, self.ram) = (Some(registers), board.ram);
            self.patience = MOST_PATIENCE.min(2 * self.patience);
        }
    }
}
