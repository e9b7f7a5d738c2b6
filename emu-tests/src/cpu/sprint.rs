//! The fast path: instructions that touch only plain RAM, while the chips have nothing to say.
//!
//! Each instruction is simply tried. One that turns out to need more is *refused*: it has written nothing that a
//! second try would mind, its registers are taken back from the trace, and `wiring` executes it. So the loop calls
//! nothing, and what it needs stays in the host's registers.

use super::{Cpu, Notice, Pins, Processor, Registers};
use crate::bus::{Bus, Traps};
use crate::trace::Trace;

/// Why a sprint has ended.
#[derive(PartialEq)]
pub enum End {
    /// The last instruction went past the limit, but only with reads.
    PastLimit,
    /// The next instruction does not lie in plain RAM.
    OtherCode,
    Refused,
}

impl Cpu {
    /// Executes instructions that begin by the time `limit`. The VIC-II must leave the bus free before that.
    #[inline]
    pub(super) fn sprint(&mut self, limit: u64, trace: &mut Trace) -> End {
        let cycles = (limit - self.cycles).cast_signed();
        let (end, left) = try_instructions(&mut self.memory, &mut self.registers, cycles, trace);
        self.cycles += cycles.abs_diff(left);
        match end {
            End::Refused => self.registers = trace.take_back(),
            End::PastLimit => {
                let (chips, memory) = self.memory.chips_and_memory();
                chips.now = limit;
                chips.spend(left.unsigned_abs(), &memory);
                self.cycles = chips.now;
            }
            End::OtherCode => {}
        }
        end
    }
}

/// Also gives how many of the cycles are left.
#[inline(never)]
fn try_instructions(bus: &mut Bus, registers: &mut Registers, cycles: i64, trace: &mut Trace) -> (End, i64) {
    // A copy on the host's stack is reached without a register.
    let traps = bus.traps;
    let pins = PlainRam { bus, traps: &traps, cycles_left: cycles, is_refused: false };
    let mut processor = Processor { registers: Registers::default(), pins };
    processor.registers.copy_from(registers);
    let mut steps = trace.steps();
    let outcome = loop {
        let cycles_left = processor.pins.cycles_left;
        if cycles_left < 0 {
            break (End::PastLimit, cycles_left);
        }
        if !traps.spare_code(processor.registers.program_counter, &processor.pins.bus.marks) {
            break (End::OtherCode, cycles_left);
        }
        trace.record_as(steps, &processor.registers);
        steps = steps.wrapping_add(1);
        processor.step();
        if processor.pins.is_refused {
            trace.set_steps(steps);
            return (End::Refused, cycles_left);
        }
    };
    trace.set_steps(steps);
    registers.copy_from(&processor.registers);
    outcome
}

struct PlainRam<'a> {
    bus: &'a mut Bus,
    traps: &'a Traps,
    cycles_left: i64,
    is_refused: bool,
}

impl PlainRam<'_> {
    #[inline(always)]
    fn spend_cycle(&mut self) {
        self.cycles_left = self.cycles_left.wrapping_sub(1);
    }

    #[inline(always)]
    fn refuse_if(&mut self, needs_more: bool) {
        if needs_more {
            std::hint::cold_path();
            self.is_refused = true;
        }
    }
}

impl Pins for PlainRam<'_> {
    /// The instruction's own bytes were checked before it began.
    #[inline(always)]
    fn fetch(&mut self, address: u16) -> u8 {
        self.spend_cycle();
        self.bus.ram[usize::from(address)]
    }

    #[inline(always)]
    fn idle_in_instruction(&mut self, _: u16) {
        self.spend_cycle();
    }

    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        self.refuse_if(self.traps.of_read(address, &self.bus.marks) != 0);
        self.fetch(address)
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.spend_cycle();
        self.refuse_if(self.cycles_left < 0);
        if self.is_refused {
            return;
        }
        if self.traps.of_write(address, &self.bus.marks) == 0 {
            self.bus.ram[usize::from(address)] = value;
        } else {
            std::hint::cold_path();
            self.is_refused = !self.bus.try_to_write_colour(address, value);
        }
    }

    #[inline(always)]
    fn idle(&mut self, address: u16) {
        self.spend_cycle();
        self.refuse_if(self.bus.is_register(address));
    }

    #[inline(always)]
    fn notice(&mut self, notice: Notice) {
        self.refuse_if(notice != Notice::MayUnmask || self.bus.chips.irq_is_low());
    }

    #[inline(always)]
    fn allows_brk(&mut self) -> bool {
        false
    }

    /// That is not known yet, so the few instructions that ask are refused.
    #[inline(always)]
    fn was_held(&mut self) -> bool {
        self.is_refused = true;
        false
    }
}
