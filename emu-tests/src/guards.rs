//! Checks that stop a program at the instruction where it goes wrong.

use std::ops::Range;

use crate::bus::{Bank, KEY_VARIABLE, PROTECTED, UNWRITTEN};
use crate::cpu::{Cpu, Status, opcodes};
use crate::trace::Trace;
use crate::{C64, Crash, Stop, kernal};

const FRAMES_BETWEEN_HANG_CHECKS: u64 = 25;
const LONGEST_HANG: usize = 2000;
/// A loop may pass the same registers this often while memory still settles.
const MAX_ROUNDS: usize = 4;
const IMMEDIATE_LOADS: [u8; 3] = [0xA0, 0xA2, 0xA9];
const BIT_ZERO_PAGE: u8 = 0x24;
/// `clc`, `sec`, and the transfers and steps of X and Y.
const SKIPPED_BYTES: [u8; 10] = [0x18, 0x38, 0x88, 0x8A, 0x98, 0xA8, 0xAA, 0xC8, 0xCA, 0xE8];

/// A check on a running program. [`C64::guard`] chooses which are on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Guard {
    /// Reading RAM that nothing has loaded or written. What the KERNAL sets up counts as written.
    UnwrittenReads,
    /// The stack pointer wrapping round, either way.
    Stack,
    /// Executing `BRK`, even with a handler for it. With none, `BRK` is always a crash.
    Brk,
    /// A loop that changes nothing, reads no chip, and has no interrupt handler of the program's to end it.
    Hang,
    /// Using a byte of the BASIC or KERNAL ROM that the built-in KERNAL does not have. Copying it to RAM is let
    /// through, until the copy is used. Without this guard, such bytes read as 0.
    RomReads,
}

impl Guard {
    /// Every guard.
    pub const ALL: &[Self] = &[Self::UnwrittenReads, Self::Stack, Self::Brk, Self::Hang, Self::RomReads];
    /// The guards that a new machine has on.
    pub const DEFAULT: &[Self] = &[Self::RomReads];
}

#[derive(Clone, Copy, Default)]
pub struct Guards {
    pub unwritten_reads: bool,
    pub stack: bool,
    pub brk: bool,
    pub hang: bool,
    pub rom_reads: bool,
}

/// Protected RAM that may be written while a flag is 0.
#[derive(Clone)]
pub struct Window {
    addresses: Range<u16>,
    flag: u16,
}

impl Window {
    pub fn is_open_at(&self, address: u16, ram: &[u8]) -> bool {
        self.addresses.contains(&address) && ram[usize::from(self.flag)] == 0
    }
}

impl C64 {
    /// Turns these guards on, and all others off.
    pub fn guard(&mut self, guards: &[Guard]) {
        self.cpu.memory.set_guards(Guards {
            unwritten_reads: guards.contains(&Guard::UnwrittenReads),
            stack: guards.contains(&Guard::Stack),
            brk: guards.contains(&Guard::Brk),
            hang: guards.contains(&Guard::Hang),
            rom_reads: guards.contains(&Guard::RomReads),
        });
    }

    /// Makes any later write by the program to the RAM at `addresses` a crash.
    pub fn protect(&mut self, addresses: impl IntoIterator<Item = u16>) {
        addresses.into_iter().for_each(|address| self.cpu.memory.marks[usize::from(address)] |= PROTECTED);
    }

    /// Protects a window that the program loads into, except while the byte at `flag` is 0. There is one at most.
    pub fn protect_window(&mut self, addresses: Range<u16>, flag: u16) {
        self.protect(addresses.clone());
        self.cpu.memory.window = Some(Window { addresses, flag });
    }

    /// Ends all protection.
    pub fn unprotect(&mut self) {
        self.cpu.memory.marks.iter_mut().for_each(|marks| *marks &= !PROTECTED);
        self.cpu.memory.window = None;
    }

    /// `BIT` with a load as its operand only skips that load, and nobody wants what it reads. The same goes for
    /// an instruction of one byte, if no branch follows.
    pub(crate) fn is_skipping(&self, code: u8, address: u16) -> bool {
        let (skipped, next) = (address as u8, self.peek(self.registers().pc));
        match code {
            opcodes::BIT_ABSOLUTE => IMMEDIATE_LOADS.contains(&skipped),
            BIT_ZERO_PAGE => SKIPPED_BYTES.contains(&skipped) && !opcodes::Opcode::of(next).is_branch(),
            _ => false,
        }
    }

    pub(crate) fn check_for_hang(&self, frame: u64) -> Result<(), Stop> {
        let is_due =
            self.cpu.memory.guards().hang && frame > 0 && frame.is_multiple_of(FRAMES_BETWEEN_HANG_CHECKS);
        if is_due && self.hangs() { Err(Stop::Crash(Crash::Hang)) } else { Ok(()) }
    }

    /// Runs a copy ahead, to see whether it comes back to the same state with no word from outside.
    #[inline(never)]
    fn hangs(&self) -> bool {
        let mut cpu = self.cpu.clone();
        let is_open = |cpu: &Cpu| !cpu.registers.status.contains(Status::DISABLE_INTERRUPTS);
        let (was_open, bus) = (is_open(&cpu), &mut cpu.memory);
        let is_handled_by_kernal = kernal::handles_interrupts(bus);
        let irq_reaches_program =
            !is_handled_by_kernal && (bus.chips.vic.can_interrupt() || bus.chips.cias[0].can_interrupt());
        if bus.chips.cias[1].can_interrupt() {
            return false;
        }
        // What the KERNAL's interrupt changes is as good as a chip. Reading it now sounds the alarm.
        for address in kernal::CHANGED_BY_INTERRUPT.into_iter().filter(|_| is_handled_by_kernal && was_open) {
            bus.marks[address] = bus.marks[address] & !KEY_VARIABLE | UNWRITTEN;
        }
        bus.set_guards(Guards { unwritten_reads: true, ..bus.guards() });
        bus.chips.was_read = false;
        let (start, mut rounds) = (self.cpu.registers, Vec::new());
        let mut trace = Trace::new();
        for _ in 0..LONGEST_HANG {
            let can_be_ended = is_open(&cpu) && (irq_reaches_program || !was_open);
            cpu.memory.instruction = cpu.registers.program_counter;
            let is_own_code = matches!(cpu.memory.bank(cpu.memory.instruction), Bank::Ram | Bank::Cartridge);
            if can_be_ended || !is_own_code {
                return false;
            }
            cpu.walk(0, &mut trace);
            if cpu.memory.alarm.is_some() || cpu.memory.chips.was_read || rounds.len() == MAX_ROUNDS {
                return false;
            }
            if cpu.registers == start {
                if rounds.contains(&cpu.memory.ram) {
                    return true;
                }
                rounds.push(cpu.memory.ram);
            }
        }
        false
    }
}
