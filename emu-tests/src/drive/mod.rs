//! A real 1541: a computer of its own, which runs its ROM and whatever code a program sends it.
//!
//! It lags behind the C64, and catches up only when that looks at the serial bus or someone at the disk.

mod barrier;
mod board;
mod cable;
mod choice;
mod g64;
mod gcr;
mod handling;
mod head;
mod idle;
mod mechanism;
mod sectors;
mod shared;
mod stepper;
mod surface;
#[cfg(test)]
mod tests;
mod track;
mod via;

use std::sync::Arc;

use board::Board;
pub use board::{ROM_SIZE, Rom};
pub use g64::G64;
use idle::LoopFinder;
pub use shared::SharedDrive;

use crate::Video;
use crate::cpu::opcodes::{self, Opcode};
use crate::cpu::{IRQ_VECTOR, Processor, RESET_VECTOR, Registers, Status};
use crate::serial::Lines;

const CYCLES_PER_SECOND: u64 = 1_000_000;
/// What the cable, the gates and the ports add to the way to the drive and back, in hundredths of a cycle. Only
/// the sum can be measured, so it is all put on the way there.
const ROUND_TRIP: u64 = 94;
/// No instruction writes to a VIA sooner than this after its start. So the drive can stop that much short of
/// the computer, and then never reads the bus at a time for which the computer has yet to set it.
const SOONEST_WRITE: u64 = 3;
/// The processor acts on IRQ as it was this many cycles before an instruction's end.
const POLL_DELAY: u64 = 2;
const TAKEN_BRANCH_CYCLES: u64 = 3;
/// A computer that only ever writes to the bus makes the drive catch up after this many changes.
const MOST_WAITING_CHANGES: usize = 64;
/// After a reset, the DOS checks its RAM and ROM for about a second, and does not answer.
const SELF_TEST_CYCLES: u64 = 1_500_000;

#[derive(Clone)]
pub struct Drive {
    registers: Registers,
    board: Board,
    loops: LoopFinder,
    /// While it is off, its time stands still.
    is_on: bool,
    computer_cycles_per_second: u64,
    /// A moment by the computer's clock, and the same one by the drive's.
    origin: (u64, u64),
}

/// All times that these take are cycles of the computer, and must never go back.
impl Drive {
    /// An empty drive that is off.
    pub fn new(rom: Arc<Rom>, video: Video) -> Self {
        Self {
            registers: Registers::default(),
            board: Board::new(rom),
            loops: LoopFinder::new(),
            is_on: false,
            computer_cycles_per_second: video.cycles_per_second(),
            origin: (0, 0),
        }
    }

    pub fn is_on(&self) -> bool {
        self.is_on
    }

    pub fn switch_off(&mut self, time: u64) {
        self.catch_up(time);
        self.board.lose_power();
        self.is_on = false;
    }

    /// Starts a drive that is off, while the computer pulls `lines`. The computer's count may have started anew.
    pub fn switch_on(&mut self, time: u64, lines: Lines) {
        self.is_on = true;
        self.board.cable.connect(lines);
        self.board.schedule(self.board.now);
        self.registers = Registers::after_reset(self.board.rom_word(RESET_VECTOR));
        self.origin = (time, self.board.now);
    }

    /// Puts the drive's clock ahead, so that it is ready as soon as the computer asks.
    pub fn skip_self_test(&mut self) {
        self.origin.1 += SELF_TEST_CYCLES;
    }

    /// The drive's cycle at a time of the computer's, after a delay in hundredths of a cycle.
    fn cycle_at(&self, time: u64, delay: u64) -> u64 {
        let (elapsed, rate) = (time.saturating_sub(self.origin.0), self.computer_cycles_per_second);
        let within_second = (elapsed % rate * CYCLES_PER_SECOND + delay * rate / 100) / rate;
        self.origin.1 + elapsed / rate * CYCLES_PER_SECOND + within_second
    }

    /// The computer pulls these lines from this cycle on.
    pub fn set_lines(&mut self, time: u64, lines: Lines) {
        if !self.is_on {
            return;
        }
        if self.board.cable.waiting_changes() >= MOST_WAITING_CHANGES {
            self.catch_up(time.saturating_sub(SOONEST_WRITE));
        }
        self.board.cable.set_computer(self.cycle_at(time, ROUND_TRIP) + 1, lines);
        self.board.next_event = self.board.next_event.min(self.board.cable.next_change());
    }

    /// The lines that the drive pulls when the computer reads them in this cycle.
    pub fn pulls(&mut self, time: u64) -> Lines {
        if !self.is_on {
            return Lines::default();
        }
        let cycle = self.cycle_at(time, 0);
        self.run_to(cycle);
        self.board.cable.pulls(cycle)
    }

    pub fn catch_up(&mut self, time: u64) {
        if self.is_on {
            self.run_to(self.cycle_at(time, 0));
            self.board.catch_up();
        }
    }

    /// Grows while the drive uses the bus or moves its head.
    pub fn work(&self) -> u64 {
        self.board.cable.changes + self.board.mechanism.steps
    }

    /// Runs until every write up to this cycle of the drive's has been made.
    fn run_to(&mut self, cycle: u64) {
        let limit = (cycle + 1).saturating_sub(SOONEST_WRITE);
        let mut processor = Processor { registers: self.registers, pins: &mut self.board };
        while processor.pins.now < limit {
            step(&mut processor);
            self.loops.skip_turns(processor.registers, processor.pins, limit);
        }
        self.registers = processor.registers;
    }
}

/// One instruction, and the interrupt after it if there is one.
#[inline(always)]
fn step(processor: &mut Processor<&mut Board>) {
    let (start, flags_before) = (processor.pins.now, processor.registers.status);
    let code = processor.step();
    let board = &mut *processor.pins;
    if board.awaits_bytes || board.now >= board.next_event {
        board.catch_up();
    }
    if std::mem::take(&mut board.byte_is_ready) {
        processor.registers.status.insert(Status::OVERFLOW);
    }
    if board.irq.end <= start
        || (flags_before & processor.registers.status).contains(Status::DISABLE_INTERRUPTS)
    {
        return;
    }
    // These three change the mask only after the poll, and a branch within its page does not poll again.
    let is_late = matches!(code, opcodes::CLI | opcodes::SEI | opcodes::PLP);
    let flags = if is_late { flags_before } else { processor.registers.status };
    let is_short_branch = Opcode::of(code).is_branch() && board.now - start == TAKEN_BRANCH_CYCLES;
    let poll_time = board.now - POLL_DELAY - u64::from(is_short_branch);
    if !flags.contains(Status::DISABLE_INTERRUPTS) && board.irq.contains(&poll_time) && !board.is_halted {
        board.is_disturbed = true;
        processor.interrupt(IRQ_VECTOR);
    }
}
