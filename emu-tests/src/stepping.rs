//! The main loop: one instruction after another, and between them whatever has become due.

use mos6502::registers::Status;

use crate::bus::{Alarm, Bank};
use crate::cpu::opcodes::{self, NOP, OPCODES, Opcode};
use crate::{C64, Crash, Stop, cpu, kernal};

/// The processor acts on the interrupt lines as they were this many cycles before an instruction's end.
const POLL_DELAY: u64 = 2;
/// An NMI that comes up to this many cycles before the end of BRK or of an IRQ's entry takes its place.
const TAKEOVER_DELAY: u64 = 4;
const TAKEN_BRANCH_CYCLES: u64 = 3;

impl C64 {
    pub(crate) fn run_to(&mut self, deadline: u64, mut done: impl FnMut(&Self) -> bool) -> Result<(), Stop> {
        let opcodes = &*OPCODES;
        let is_watched = self.guards.watch_instructions() || self.profile.is_some();
        while !done(self) {
            if self.cpu.cycles >= deadline {
                return Err(Stop::Limit);
            }
            if is_watched { self.step_watched(opcodes) } else { self.step(opcodes).map(drop) }?;
        }
        Ok(())
    }

    /// Gives the opcode, and the cycles that it took without any interrupt after it.
    #[inline(always)]
    fn step(&mut self, opcodes: &[Opcode; 256]) -> Result<(u8, u64), Stop> {
        let cpu = &mut *self.cpu;
        let (address, start) = (cpu.registers.program_counter, cpu.cycles - cpu.memory.chips.stolen);
        cpu.memory.instruction = address;
        self.trace.record(&cpu.registers);
        let is_in_ram = cpu.memory.bank(address) == Bank::Ram;
        let code = if is_in_ram { cpu::execute(cpu, opcodes) } else { self.execute_outside_ram(opcodes)? };
        let cycles = self.cpu.cycles - self.cpu.memory.chips.stolen - start;
        if self.cpu.cycles >= self.cpu.memory.chips.next_event {
            self.attend(code, cycles)?;
        }
        Ok((code, cycles))
    }

    #[inline(never)]
    fn execute_outside_ram(&mut self, opcodes: &[Opcode; 256]) -> Result<u8, Stop> {
        match self.cpu.memory.bank(self.cpu.memory.instruction) {
            Bank::Rom if !self.has_roms() => return kernal::serve(self).map(|()| NOP),
            Bank::Chips => self.cpu.cycles += self.cpu.memory.catch_up(self.cpu.cycles),
            _ => {}
        }
        Ok(cpu::execute(&mut self.cpu, opcodes))
    }

    #[inline(never)]
    fn step_watched(&mut self, opcodes: &[Opcode; 256]) -> Result<(), Stop> {
        let (address, stack) = (self.cpu.registers.program_counter, self.cpu.registers.stack_pointer.0);
        self.check_for_brk()?;
        let outcome = self.step(opcodes);
        if let Some(profile) = &mut self.profile {
            profile.add(address, outcome.map_or(0, |(_, cycles)| cycles));
        }
        self.check_stack(outcome?.0, stack)
    }

    #[inline(never)]
    fn attend(&mut self, code: u8, cycles: u64) -> Result<(), Stop> {
        if let Some(Alarm::RomCopyRun) = self.cpu.memory.alarm {
            self.run_rom_copy()?;
        }
        self.cpu.cycles += self.cpu.memory.catch_up(self.cpu.cycles);
        self.cpu.memory.chips.schedule();
        self.attend_to_keys();
        if let Some(stop) = self.cpu.memory.alarm.take().and_then(|alarm| self.stop_for(alarm, code)) {
            self.cpu.memory.chips.call_for_attention();
            return Err(stop);
        }
        if self.cpu.memory.chips.may_interrupt_since(self.cpu.cycles.saturating_sub(POLL_DELAY)) {
            self.poll_interrupts(code, cycles);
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
        self.film_frame(frame);
        self.check_for_hang(frame)?;
        self.check_for_prompt()
    }

    fn stop_for(&mut self, alarm: Alarm, code: u8) -> Option<Stop> {
        let address = self.cpu.memory.instruction;
        Some(Stop::Crash(match alarm {
            Alarm::Exit(code) => return Some(Stop::Exit(code)),
            Alarm::Unwritten(read) if Self::is_skipping(code, read) => return None,
            Alarm::Unwritten(read) => Crash::UnwrittenRead(read),
            Alarm::UnknownRom(_) if self.excuse_rom_read(code) || !self.guards.rom_reads => return None,
            Alarm::UnknownRom(read) if self.cpu.memory.bank(read) == Bank::Ram => Crash::RomCopyRead(read),
            Alarm::UnknownRom(read) => Crash::RomRead(read),
            Alarm::RomCopyRun => Crash::RomCopyRead(address),
            Alarm::UnknownDevice(device) => Crash::UnknownDevice(device),
            Alarm::AbsentTalker(device) => Crash::AbsentTalker(device),
            Alarm::BelowScreen(_) if !self.guards.rom_reads => return None,
            Alarm::BelowScreen(row) => Crash::BelowScreen(row),
            Alarm::Brk => Crash::Brk(address),
            Alarm::Protected(written) => Crash::ProtectedWrite(written),
            Alarm::Jam => Crash::Jam { address, opcode: code },
        }))
    }

    fn poll_interrupts(&mut self, code: u8, cycles: u64) {
        if self.call_has_returned() {
            return self.cpu.memory.chips.call_for_attention();
        }
        let is_masked = |flags: u8| flags & Status::PS_DISABLE_INTERRUPTS.bits() != 0;
        // These three change the mask only after the poll, and a branch within its page does not poll again.
        let is_late = matches!(code, opcodes::CLI | opcodes::SEI | opcodes::PLP);
        let was_masked = is_masked(if is_late { self.trace.latest().flags } else { self.registers().flags });
        let is_short_branch = Opcode::of(code).is_branch() && cycles == TAKEN_BRANCH_CYCLES;
        let poll_time = self.cpu.cycles.saturating_sub(POLL_DELAY + u64::from(is_short_branch));
        if code == opcodes::BRK {
            self.let_nmi_take_over();
        } else if self.cpu.memory.chips.nmi_at.take_if(|fell_at| *fell_at <= poll_time).is_some() {
            cpu::interrupt(&mut self.cpu, cpu::NMI_VECTOR);
        } else if !was_masked && self.cpu.memory.chips.irq_was_low_at(poll_time) {
            cpu::interrupt(&mut self.cpu, cpu::IRQ_VECTOR);
            self.cpu.cycles += self.cpu.memory.catch_up(self.cpu.cycles);
            self.let_nmi_take_over();
        }
        let is_masked = is_masked(self.registers().flags);
        let chips = &mut self.cpu.memory.chips;
        if chips.nmi_at.is_some() || chips.irq_is_low() && !is_masked {
            chips.call_for_attention();
        }
    }

    fn let_nmi_take_over(&mut self) {
        let latest = self.cpu.cycles.saturating_sub(TAKEOVER_DELAY);
        if self.cpu.memory.chips.nmi_at.take_if(|fell_at| *fell_at <= latest).is_some() {
            self.cpu.registers.program_counter = self.cpu.memory.fetch_word(cpu::NMI_VECTOR);
        }
    }
}
