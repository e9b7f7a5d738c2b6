//! Executes instructions as `wiring` does, and notes whether doing so again could come out differently.

use super::opcodes::Opcode;
use super::wiring::Wires;
use super::{Cpu, Notice, Pins, Processor};
use crate::trace::Trace;

/// The account of one turn of a loop.
pub struct Turn {
    /// For each of the processor's cycles, whether it is a write.
    is_write: Vec<bool>,
    /// The bytes that were written, each with what it held first.
    changes: Vec<(u16, u8)>,
    has_effects: bool,
}

impl Turn {
    pub fn new(steps: usize) -> Self {
        Self {
            is_write: Vec::with_capacity(steps * 8),
            changes: Vec::with_capacity(steps),
            has_effects: false,
        }
    }

    pub fn cycles(&self) -> u64 {
        self.is_write.len() as u64
    }

    pub fn add_reads(&mut self, cycles: u64) {
        self.is_write.resize(self.is_write.len() + cycles as usize, false);
    }

    /// `cycle` counts on through any number of turns.
    pub fn writes_in(&self, cycle: u64) -> bool {
        !self.changes.is_empty() && self.is_write[(cycle % self.cycles()) as usize]
    }

    pub fn is_repeatable(&self) -> bool {
        !self.has_effects
    }

    pub fn has_restored(&self, ram: &[u8]) -> bool {
        self.changes.iter().all(|&(address, first)| ram[usize::from(address)] == first)
    }
}

impl Cpu {
    /// Executes one instruction, and gives its opcode.
    pub fn step_observed(&mut self, turn: &mut Turn, trace: &mut Trace) -> u8 {
        self.memory.instruction = self.registers.program_counter;
        trace.record(&self.registers);
        let pins = Observer { wires: Wires { bus: &mut self.memory, time: self.cycles }, turn };
        let mut processor = Processor { registers: self.registers, pins };
        // Looking the opcode up spares the host a third copy of all 256.
        let code = processor.fetch();
        let opcode = Opcode::of(code);
        processor.execute(opcode.instruction, opcode.mode);
        (self.registers, self.cycles) = (processor.registers, processor.pins.wires.time);
        self.memory.chips.now = self.cycles;
        code
    }
}

struct Observer<'a> {
    wires: Wires<'a>,
    turn: &'a mut Turn,
}

impl Pins for Observer<'_> {
    #[inline(never)]
    fn read(&mut self, address: u16) -> u8 {
        self.turn.is_write.push(false);
        self.turn.has_effects |= !self.wires.bus.is_steady_to_read(address);
        self.wires.read(address)
    }

    #[inline(never)]
    fn write(&mut self, address: u16, value: u8) {
        let (bus, turn) = (&self.wires.bus, &mut *self.turn);
        turn.is_write.push(true);
        turn.has_effects |= !bus.is_steady_to_write(address, value);
        if turn.changes.iter().all(|(changed, _)| *changed != address) {
            turn.changes.push((address, bus.ram[usize::from(address)]));
        }
        self.wires.write(address, value);
    }

    #[inline(never)]
    fn idle(&mut self, address: u16) {
        self.turn.is_write.push(false);
        self.turn.has_effects |= self.wires.bus.is_register(address);
        self.wires.idle(address);
    }

    fn notice(&mut self, notice: Notice) {
        self.turn.has_effects |= notice != Notice::MayUnmask || self.wires.bus.chips.irq_is_low();
        self.wires.notice(notice);
    }

    fn allows_brk(&mut self) -> bool {
        self.turn.has_effects = true;
        self.wires.allows_brk()
    }

    fn nmi_takes_over(&mut self) -> bool {
        self.wires.nmi_takes_over()
    }

    fn was_held(&mut self) -> bool {
        self.turn.has_effects = true;
        self.wires.was_held()
    }
}
