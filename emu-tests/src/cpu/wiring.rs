//! Joins the processor to the C64's bus, on which the VIC-II can make it wait.

use super::sprint::End;
use super::{AddressingMode, Instruction, Notice, Pins, Processor, Registers};
use crate::bus::{Bank, Bus};
use crate::chips::POLL_DELAY;
use crate::trace::Trace;

/// Code that leaves the fast path within this many cycles is better off without it for as many more.
const SHORT_SPRINT: u64 = 16;
/// The fast path is only for code in RAM. Elsewhere it is tried again after this many cycles.
const WALK_IN_ROM: u64 = 128;

/// The 6510 with all that it can reach.
#[derive(Clone)]
pub struct Cpu {
    pub registers: Registers,
    pub memory: Bus,
    /// The time of the next cycle, counted from power-on.
    pub cycles: u64,
}

impl Cpu {
    /// Executes at least one instruction, and goes on until the time `until`, an event of the chips, a routine
    /// of the built-in KERNAL or the end of a call. Gives the last opcode, unless nothing has become due.
    pub fn run(&mut self, until: u64, trace: &mut Trace) -> u8 {
        loop {
            let (start, chips) = (self.cycles, &self.memory.chips);
            let (end, stall) = (until.min(chips.next_event), chips.vic.next_stall);
            // In a line that is gone through cycle by cycle, it matters what a held processor is trying to read.
            let can_sprint = start < end && start <= stall && chips.vic.is_line_untouched(stall);
            let code = match can_sprint.then(|| self.sprint(stall.min(end - 1), trace)) {
                Some(End::PastLimit) => self.leave_sprint(trace),
                Some(_)
                    if self.cycles > start && self.memory.ends_stretch(self.registers.program_counter) =>
                {
                    self.leave_sprint(trace)
                }
                _ => {
                    let cycles = match self.memory.bank(self.registers.program_counter) {
                        Bank::Ram if self.cycles >= start + SHORT_SPRINT || start > stall => 0,
                        Bank::Ram => SHORT_SPRINT,
                        _ => WALK_IN_ROM,
                    };
                    self.walk(until.min(self.cycles + cycles), trace)
                }
            };
            if self.cycles >= until.min(self.memory.chips.next_event)
                || self.memory.ends_stretch(self.registers.program_counter)
            {
                return code;
            }
        }
    }

    /// Gives the last opcode. If that instruction went past the limit, it cannot have written over itself.
    #[inline]
    fn leave_sprint(&mut self, trace: &Trace) -> u8 {
        (self.memory.instruction, self.memory.chips.now) = (trace.latest().pc, self.cycles);
        self.memory.ram[usize::from(self.memory.instruction)]
    }

    /// The same without the fast path.
    #[inline(never)]
    pub fn walk(&mut self, until: u64, trace: &mut Trace) -> u8 {
        let pins = Wires { bus: &mut self.memory, time: self.cycles };
        let mut processor = Processor { registers: Registers::default(), pins };
        processor.registers.copy_from(&self.registers);
        let code = loop {
            processor.pins.bus.instruction = processor.registers.program_counter;
            trace.record(&processor.registers);
            let code = processor.step();
            let Wires { bus, time } = &processor.pins;
            if *time >= until.min(bus.chips.next_event)
                || bus.ends_stretch(processor.registers.program_counter)
            {
                break code;
            }
        };
        self.registers.copy_from(&processor.registers);
        self.cycles = processor.pins.time;
        self.memory.chips.now = self.cycles;
        code
    }

    pub fn interrupt(&mut self, vector: u16) {
        let pins = Wires { bus: &mut self.memory, time: self.cycles };
        let mut processor = Processor { registers: self.registers, pins };
        processor.interrupt(vector);
        self.registers = processor.registers;
        self.cycles = processor.pins.time;
        self.memory.chips.now = self.cycles;
    }
}

pub(super) struct Wires<'a> {
    pub bus: &'a mut Bus,
    pub time: u64,
}

impl Wires<'_> {
    #[inline(always)]
    fn bus_is_free(&self) -> bool {
        self.time < self.bus.chips.vic.next_stall
    }
}

impl Pins for Wires<'_> {
    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        if self.bus_is_free() && self.bus.is_plain_to_read(address) {
            self.time += 1;
            return self.bus.ram[usize::from(address)];
        }
        let value = self.bus.read_in_cycle(address, self.time);
        self.time = self.bus.chips.now + 1;
        value
    }

    /// The processor cannot be held while it writes.
    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        if self.bus.is_plain_to_write(address) {
            self.bus.ram[usize::from(address)] = value;
        } else {
            self.bus.write_in_cycle(address, value, self.time);
        }
        self.time += 1;
    }

    #[inline(always)]
    fn idle(&mut self, address: u16) {
        if !self.bus_is_free() || self.bus.bank(address) == Bank::Chips {
            self.bus.idle_in_cycle(address, self.time);
            self.time = self.bus.chips.now;
        }
        self.time += 1;
    }

    #[inline(always)]
    fn notice(&mut self, notice: Notice) {
        self.bus.notice(notice);
    }

    #[inline(always)]
    fn allows_brk(&mut self) -> bool {
        self.bus.allows_brk()
    }

    #[inline(always)]
    fn nmi_takes_over(&mut self) -> bool {
        self.bus.catch_up(self.time);
        let poll_time = self.time.saturating_sub(POLL_DELAY);
        self.bus.chips.take_nmi(poll_time)
    }

    #[inline(always)]
    fn was_held(&mut self) -> bool {
        self.bus.chips.was_held_before(self.time - 1)
    }
}

/// For the built-in KERNAL, which counts its cycles first and lets the VIC-II take its share afterwards.
struct Unhurried<'a> {
    bus: &'a mut Bus,
    cycles: u64,
}

impl Pins for Unhurried<'_> {
    fn read(&mut self, address: u16) -> u8 {
        self.cycles += 1;
        self.bus.get_byte(address)
    }

    fn write(&mut self, address: u16, value: u8) {
        self.cycles += 1;
        self.bus.set_byte(address, value);
    }

    fn idle(&mut self, _: u16) {
        self.cycles += 1;
    }

    fn notice(&mut self, notice: Notice) {
        self.bus.notice(notice);
    }
}

/// Executes an instruction that has no operand, without fetching it.
#[inline(always)]
pub fn perform(cpu: &mut Cpu, instruction: Instruction) {
    let pins = Unhurried { bus: &mut cpu.memory, cycles: 1 };
    let mut processor = Processor { registers: cpu.registers, pins };
    processor.execute(instruction, AddressingMode::Implied);
    cpu.registers = processor.registers;
    cpu.cycles += processor.pins.cycles;
}
