//! The whole computer: its state, and the ways to run it.

use crate::bus::{Bank, PROTECTED, WATCHED};
use crate::cpu::{Cpu, Status, stack};
use crate::kernal::{self, Kernal};
use crate::picture::Film;
use crate::stepping::Lookout;
use crate::trace::Trace;
use crate::{Profile, Stop, Video};

/// The stack pointer that BASIC has when it reaches `SYS`.
pub(crate) const BASIC_STACK: u8 = 0xF8;

/// What RAM holds at power-on, wherever the KERNAL sets nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ram {
    /// This byte everywhere.
    Filled(u8),
    /// Random bytes from this seed.
    Junk(u64),
}

/// The processor's registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registers {
    /// The accumulator.
    pub a: u8,
    /// Index X.
    pub x: u8,
    /// Index Y.
    pub y: u8,
    /// `NV-BDIZC`, with bit 5 set and B clear.
    pub flags: u8,
    /// The stack pointer.
    pub sp: u8,
    /// The address of the next instruction.
    pub pc: u16,
}

/// A Commodore 64. A clone is a snapshot, and the same calls always give the same results.
#[derive(Clone)]
pub struct C64 {
    pub(crate) cpu: Box<Cpu>,
    pub(crate) contents: Ram,
    pub(crate) kernal: Kernal,
    pub(crate) trace: Trace,
    pub(crate) lookout: Lookout,
    pub(crate) profile: Option<Profile>,
    pub(crate) film: Option<Film>,
    pub(crate) known_glyphs: Vec<([u8; 8], char)>,
    /// The processor's count at which [`cycles`](Self::cycles) is 0. After a power cycle it lies before 0, and wraps.
    pub(crate) epoch: u64,
    pub(crate) next_frame: u64,
    pub(crate) is_at_prompt: bool,
    /// The address of the file that was loaded last, until it is run.
    pub(crate) fresh_load: Option<u16>,
    /// During a `call`, the stack pointer that its return will leave.
    pub(crate) caller_stack: Option<u8>,
}

impl C64 {
    /// PAL or NTSC.
    pub fn video(&self) -> Video {
        self.cpu.memory.chips.vic.video
    }

    /// Cycles since the machine first came to its prompt.
    pub fn cycles(&self) -> u64 {
        self.cpu.cycles.wrapping_sub(self.epoch)
    }

    /// The part of [`cycles`](Self::cycles) in which the processor ran, and the VIC-II did not hold it.
    pub fn cpu_cycles(&self) -> u64 {
        self.cycles() - self.cpu.memory.chips.stolen
    }

    /// All 65,536 bytes, also those under ROM and chips.
    pub fn ram(&self) -> &[u8] {
        &self.cpu.memory.ram
    }

    /// What the processor would read, with none of the effects of reading.
    pub fn peek(&self, address: u16) -> u8 {
        self.cpu.memory.peek(address)
    }

    /// The byte that a test means by an address: RAM, also under a ROM, or else the chip that is switched in.
    /// A register of the SID that cannot be read gives what was last written to it.
    pub fn inspect(&self, address: u16) -> u8 {
        let bus = &self.cpu.memory;
        match bus.bank(address) {
            Bank::Chips => bus.chips.write_only_register(address.into()).unwrap_or_else(|| bus.peek(address)),
            _ => bus.ram[usize::from(address)],
        }
    }

    /// Writes as the processor would, but also to a protected address.
    pub fn poke(&mut self, address: u16, value: u8) {
        let bus = &mut self.cpu.memory;
        let protection = bus.marks[usize::from(address)] & (PROTECTED | WATCHED);
        bus.marks[usize::from(address)] &= !protection;
        bus.set_byte(address, value);
        bus.marks[usize::from(address)] |= protection;
    }

    /// The registers before the next instruction.
    pub fn registers(&self) -> Registers {
        let registers = &self.cpu.registers;
        Registers {
            a: registers.accumulator,
            x: registers.index_x,
            y: registers.index_y,
            flags: ((registers.status | Status::UNUSED) - Status::BRK).bits(),
            sp: registers.stack_pointer,
            pc: registers.program_counter,
        }
    }

    /// Sets the registers for the next instruction.
    pub fn set_registers(&mut self, Registers { a, x, y, flags, sp, pc }: Registers) {
        let registers = &mut self.cpu.registers;
        (registers.accumulator, registers.index_x, registers.index_y) = (a, x, y);
        (registers.stack_pointer, registers.program_counter) = (sp, pc);
        // B exists only on the stack. Kept here, it would make the next interrupt look like a BRK.
        registers.status = Status::from_bits_truncate(flags) - Status::BRK;
        self.cpu.memory.chips.call_for_attention();
    }

    /// Whether no program is running: none has been started, or it has returned to BASIC.
    pub fn is_at_prompt(&self) -> bool {
        self.is_at_prompt
    }

    /// Runs for `cycles`, or until the program ends.
    pub fn run(&mut self, cycles: u64) -> Stop {
        self.run_to_event(self.deadline(cycles), |_| false).err().unwrap_or(Stop::Limit)
    }

    /// Runs until `done`, which is asked before every instruction, but for `cycles` at most.
    pub fn run_until(&mut self, cycles: u64, done: impl FnMut(&Self) -> bool) -> Result<(), Stop> {
        self.run_to(self.deadline(cycles), done)
    }

    /// Runs until the instruction at this address is the next, but for `cycles` at most. It is much faster than
    /// [`run_until`](Self::run_until).
    pub fn run_until_at(&mut self, address: u16, cycles: u64) -> Result<(), Stop> {
        self.run_to_goal(address, cycles, |c64| c64.cpu.registers.program_counter == address)
    }

    /// `done` can only come true at that address.
    fn run_to_goal(&mut self, address: u16, cycles: u64, done: impl Fn(&Self) -> bool) -> Result<(), Stop> {
        // The mark stops the fast path there.
        let new_mark = WATCHED & !self.cpu.memory.marks[usize::from(address)];
        self.cpu.memory.marks[usize::from(address)] |= new_mark;
        self.cpu.memory.goal = address;
        let outcome = self.run_to_event(self.deadline(cycles), done);
        self.cpu.memory.goal = kernal::AFTER_SYS;
        self.cpu.memory.marks[usize::from(address)] &= !new_mark;
        outcome
    }

    /// Calls a subroutine with interrupts off, and gives the processor's cycles through the `RTS`.
    ///
    /// `registers` holds A, X, Y and the flags, of which decimal mode is left clear. Afterwards they hold what
    /// the routine left. To let a program go on, save its [`registers`](Self::registers) and set them again.
    pub fn call(&mut self, address: u16, [a, x, y, flags]: [u8; 4], cycles: u64) -> Result<u64, Stop> {
        let (caller, start) = (self.registers(), self.cpu_cycles());
        let flags = flags & !Status::DECIMAL_MODE.bits() | Status::DISABLE_INTERRUPTS.bits();
        self.set_registers(Registers { a, x, y, flags, pc: address, ..caller });
        stack::push_word(&mut self.cpu, kernal::AFTER_SYS - 1);
        self.caller_stack = Some(caller.sp);
        let outcome = self.run_to_goal(kernal::AFTER_SYS, cycles, Self::call_has_returned);
        self.caller_stack = None;
        outcome?;
        self.cpu.registers.program_counter = caller.pc;
        Ok(self.cpu_cycles() - start)
    }

    #[inline]
    pub(crate) fn call_has_returned(&self) -> bool {
        self.cpu.registers.program_counter == kernal::AFTER_SYS
            && self.caller_stack == Some(self.cpu.registers.stack_pointer)
    }

    /// A time on the processor's own count, which includes the boot.
    pub(crate) fn deadline(&self, cycles: u64) -> u64 {
        self.cpu.cycles.saturating_add(cycles)
    }
}
