//! The main loop: one instruction after another, and between them whatever has become due.

mod idle;
#[cfg(test)]
mod tests;

use crate::bus::{Alarm, Bank};
use crate::chips::POLL_DELAY;
use crate::cpu::Status;
use crate::cpu::opcodes::{self, NOP, Opcode};
use crate::{C64, Crash, Stop, cpu, kernal};
pub use idle::Lookout;

/// The flag that a branch tests, by the two highest bits of its opcode, and the bit that says which value it wants.
const BRANCH_FLAGS: [Status; 4] = [Status::NEGATIVE, Status::OVERFLOW, Status::CARRY, Status::ZERO];
const BRANCHES_IF_SET: u8 = 0x20;

impl C64 {
    /// Asks `done` before every instruction.
    pub(crate) fn run_to(&mut self, deadline: u64, mut done: impl FnMut(&Self) -> bool) -> Result<(), Stop> {
        let is_watched = self.is_watched();
        while !done(self) {
            if self.cpu.cycles >= deadline {
                return Err(Stop::Limit);
            }
            if is_watched { self.step_watched() } else { self.run_stretch(0) }?;
        }
        Ok(())
    }

    /// Much faster, for a condition that can only come true by something that calls for attention or ends a stretch.
    pub(crate) fn run_to_event(&mut self, deadline: u64, done: impl Fn(&Self) -> bool) -> Result<(), Stop> {
        if self.is_watched() {
            return self.run_to(deadline, done);
        }
        while !done(self) {
            match self.cpu.cycles {
                now if now >= deadline => return Err(Stop::Limit),
                now if now >= self.lookout.next_look => self.skip_waiting(deadline, &done)?,
                _ => self.run_stretch(deadline.min(self.lookout.next_look))?,
            }
        }
        Ok(())
    }

    fn is_watched(&self) -> bool {
        self.profile.is_some() || self.cpu.memory.watches.has_breakpoints()
    }

    #[inline]
    fn run_stretch(&mut self, until: u64) -> Result<(), Stop> {
        let code = self.execute(until)?;
        self.attend_if_due(code)
    }

    /// Gives the last opcode. With `until` 0 it is the only one.
    #[inline]
    fn execute(&mut self, until: u64) -> Result<u8, Stop> {
        let address = self.cpu.registers.program_counter;
        if !self.cpu.memory.is_built_in(address) {
            let trace = &mut self.trace;
            return Ok(if until == 0 { self.cpu.walk(0, trace) } else { self.cpu.run(until, trace) });
        }
        self.cpu.memory.instruction = address;
        self.trace.record(&self.cpu.registers);
        self.serve_built_in().map(|()| NOP)
    }

    /// Lets the built-in KERNAL do a routine's work, and then the VIC-II take its share of that time.
    #[inline(never)]
    pub(crate) fn serve_built_in(&mut self) -> Result<(), Stop> {
        let outcome = kernal::serve(self);
        let end = self.cpu.cycles;
        let (chips, memory) = self.cpu.memory.chips_and_memory();
        chips.spend(end.saturating_sub(chips.now), &memory);
        self.cpu.cycles = chips.now;
        outcome
    }

    #[inline(never)]
    fn step_watched(&mut self) -> Result<(), Stop> {
        self.check_for_breakpoint()?;
        let (address, start) = (self.cpu.registers.program_counter, self.cpu_cycles());
        let code = self.execute(0);
        let cycles = self.cpu_cycles() - start;
        if let Some(profile) = &mut self.profile {
            profile.add(address, cycles);
        }
        self.attend_if_due(code?)
    }

    #[inline]
    fn attend_if_due(&mut self, code: u8) -> Result<(), Stop> {
        if self.cpu.cycles >= self.cpu.memory.chips.next_event { self.attend(code) } else { Ok(()) }
    }

    #[inline(never)]
    fn attend(&mut self, code: u8) -> Result<(), Stop> {
        if let Some(Alarm::RomCopyRun) = self.cpu.memory.alarm {
            self.run_rom_copy()?;
        }
        self.cpu.memory.catch_up(self.cpu.cycles);
        self.attend_to_keys();
        if std::mem::take(&mut self.cpu.memory.chips.serial.needs_attention) {
            self.attend_to_device()?;
        }
        let bus = &mut self.cpu.memory;
        bus.chips.schedule();
        bus.chips.next_event = bus.chips.next_event.min(self.next_frame).min(bus.keys.next_event());
        let stop = bus.alarm.take().and_then(|alarm| self.stop_for(alarm, code));
        // A watch only looks on, so the interrupt that is due comes in its own time.
        if let Some(stop) = stop.filter(|stop| !matches!(stop, Stop::Watch { .. })) {
            self.cpu.memory.chips.call_for_attention();
            return Err(stop);
        }
        if self.cpu.memory.chips.may_interrupt_since(self.poll_time(code, true)) {
            self.poll_interrupts(code);
        }
        if let Some(stop) = stop {
            return Err(stop);
        }
        if self.cpu.cycles >= self.next_frame {
            self.end_frame()?;
        }
        Ok(())
    }

    #[cold]
    fn end_frame(&mut self) -> Result<(), Stop> {
        let frame = self.cpu.cycles / self.video().cycles_per_frame();
        self.next_frame = (frame + 1) * self.video().cycles_per_frame();
        self.cpu.memory.age_port();
        self.film_frame(frame);
        self.check_for_hang(frame)?;
        self.check_for_prompt()
    }

    fn stop_for(&mut self, alarm: Alarm, code: u8) -> Option<Stop> {
        let address = self.cpu.memory.instruction;
        Some(Stop::Crash(match alarm {
            Alarm::Exit(code) => return Some(Stop::Exit(code)),
            Alarm::Watched(address, access) => return Some(Stop::Watch { address, access }),
            Alarm::Unwritten(read) if self.is_skipping(code, read) => return None,
            Alarm::Unwritten(read) => Crash::UnwrittenRead(read),
            Alarm::UnknownRom(_) if self.excuse_rom_read(code) || !self.cpu.memory.guards().rom_reads => {
                return None;
            }
            Alarm::UnknownRom(read) if self.cpu.memory.bank(read) == Bank::Ram => Crash::RomCopyRead(read),
            Alarm::UnknownRom(read) => Crash::RomRead(read),
            Alarm::RomCopyRun => Crash::RomCopyRead(address),
            Alarm::UnknownDevice(device) => Crash::UnknownDevice(device),
            Alarm::AbsentTalker(device) => Crash::AbsentTalker(device),
            Alarm::BelowScreen(_) if !self.cpu.memory.guards().rom_reads => return None,
            Alarm::BelowScreen(row) => Crash::BelowScreen(row),
            Alarm::Brk => Crash::Brk(address),
            Alarm::Protected(written) => Crash::ProtectedWrite(written),
            Alarm::StackOverflow => Crash::StackOverflow,
            Alarm::StackUnderflow => Crash::StackUnderflow,
            Alarm::Jam => Crash::Jam { address, opcode: code },
        }))
    }

    /// When the instruction that has just ended looked at the IRQ line, or else at the NMI line.
    fn poll_time(&self, code: u8, is_irq: bool) -> u64 {
        let chips = &self.cpu.memory.chips;
        let last_cycle = self.cpu.cycles.saturating_sub(1);
        let is_short_branch = self.was_short_branch(code);
        // The processor goes on looking while it is held, but these two have already done so for the last time.
        let has_looked =
            (is_short_branch || is_irq && code == opcodes::SEI) && chips.was_held_before(last_cycle);
        let end = if has_looked { chips.last_stall.start + 1 } else { self.cpu.cycles };
        end.saturating_sub(POLL_DELAY + u64::from(is_short_branch))
    }

    /// A branch that is taken within its page does not look at the lines again in its third cycle.
    fn was_short_branch(&self, code: u8) -> bool {
        let before = self.trace.latest();
        let is_set = before.flags & BRANCH_FLAGS[usize::from(code >> 6)].bits() != 0;
        Opcode::of(code).is_branch()
            && is_set == (code & BRANCHES_IF_SET != 0)
            && before.pc.wrapping_add(2) >> 8 == self.cpu.registers.program_counter >> 8
    }

    fn poll_interrupts(&mut self, code: u8) {
        let is_masked = |flags: u8| flags & Status::DISABLE_INTERRUPTS.bits() != 0;
        let [irq_time, nmi_time] = [true, false].map(|is_irq| self.poll_time(code, is_irq));
        // These three change the mask only after the poll, unless CLI is held in between.
        let is_late = match code {
            opcodes::CLI => !self.cpu.memory.chips.was_held_before(self.cpu.cycles - 1),
            _ => matches!(code, opcodes::SEI | opcodes::PLP),
        };
        let was_masked = is_masked(if is_late { self.trace.latest().flags } else { self.registers().flags });
        // The first instruction of a handler always runs.
        if code != opcodes::BRK && !self.call_has_returned() {
            if self.cpu.memory.chips.take_nmi(nmi_time) {
                self.cpu.interrupt(cpu::NMI_VECTOR);
            } else if !was_masked && self.cpu.memory.chips.irq_was_low_at(irq_time) {
                self.cpu.interrupt(cpu::IRQ_VECTOR);
            }
        }
        let is_masked = is_masked(self.registers().flags);
        let chips = &mut self.cpu.memory.chips;
        if chips.nmi_at.is_some() || chips.irq_is_low() && !is_masked {
            chips.call_for_attention();
        }
    }
}
