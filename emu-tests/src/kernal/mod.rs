//! The built-in KERNAL: host code that does the work of a routine when the processor reaches its address.
//!
//! Each routine leaves registers, flags and variables as the real one does. `tests/differential` compares them.

mod editor;
mod files;
mod input;
mod interrupts;
mod keys;
mod lines;
mod loading;
mod printing;
mod registers;
mod rom;
mod routines;
mod serial;
mod shortcuts;
mod starting;
mod strings;
mod system;
pub mod variables;

use crate::cpu::Instruction;

use crate::bus::{Alarm, Bank, Bus};
use crate::cpu::{self, Cpu};
use crate::{C64, Crash, Stop};
pub use files::SHOWS_PROGRESS;
use registers::{carry, leave, xy};
pub use rom::known_byte;
use routines::Routine;
pub use system::power_on;
use variables::*;

/// Where a program started by `SYS` returns to.
pub const AFTER_SYS: u16 = 0xE147;
/// Where `SYS` itself returns to.
pub const AFTER_STATEMENT: u16 = 0xA7EA;
/// Where BASIC goes on with its program's next statement.
pub const RUN: u16 = 0xA7AE;
/// Where the KERNAL's LOAD returns to in BASIC's.
pub const AFTER_LOAD: u16 = 0xE178;
/// Where the processor waits while no program runs.
pub const PROMPT: u16 = 0xE5CD;
const GETIN: u16 = 0xFFE4;
const GETIN_BODY: u16 = 0xF13E;
const COLD_START: u16 = 0xE394;
const WARM_START: u16 = 0xE37B;
const TIMER_HANDLER: u16 = 0xEA31;
const RESET: u16 = 0xFCE2;
const NMI_ENTRY: u16 = 0xFE43;
const IRQ_ENTRY: u16 = 0xFF48;
const JUMP_CYCLES: u64 = 5;
/// What a routine costs that only moves a few bytes. Real routines take more or less with what they find.
const SHORT_CYCLES: u64 = 13;

pub const CHANGED_BY_INTERRUPT: [usize; 10] = [
    STOP_COLUMN,
    JIFFY_CLOCK,
    JIFFY_CLOCK + 1,
    JIFFY_CLOCK + 2,
    LAST_KEY,
    KEYS_WAITING,
    CURRENT_KEY,
    CURSOR_IS_LIT,
    KEY_BUFFER,
    MODIFIERS,
];

/// What is known besides the KERNAL's own state, which is all in its variables.
#[derive(Clone, Default)]
pub struct Kernal {
    /// The device that was last told to talk.
    talker: u8,
    pub start: crate::loader::Start,
}

pub fn routine_name(address: u16) -> Option<&'static str> {
    routines::find(address).map(|(name, _)| name)
}

/// Whether an IRQ would run none of the program's code.
pub fn handles_interrupts(bus: &Bus) -> bool {
    bus.bank(cpu::IRQ_VECTOR) == Bank::Rom && bus.bank(bus.word(IRQ_HOOK)) == Bank::Rom
}

/// Whether a `BRK` would run none of the program's code, and so end it.
pub fn handles_brk(bus: &Bus) -> bool {
    bus.bank(cpu::IRQ_VECTOR) == Bank::Rom && bus.bank(bus.word(BRK_HOOK)) == Bank::Rom
}

/// Whether the routine at the program counter is GETIN, and will do no more than find the key buffer empty.
pub fn only_finds_no_key(cpu: &Cpu) -> bool {
    let (bus, stack_pointer) = (&cpu.memory, cpu.registers.stack_pointer);
    let is_return_plain = stack_pointer < 0xFE
        && (1..=2).all(|depth| bus.is_plain_to_read(cpu::STACK_PAGE + u16::from(stack_pointer + depth)));
    matches!(cpu.registers.program_counter, GETIN | GETIN_BODY)
        && bus.ram[INPUT_DEVICE] == KEYBOARD
        && bus.ram[KEYS_WAITING] == 0
        && is_return_plain
}

/// Does the work of the routine at the program counter.
#[inline(never)]
pub fn serve(c64: &mut C64) -> Result<(), Stop> {
    let address = c64.cpu.registers.program_counter;
    let (_, routine) = routines::find(address).ok_or(Stop::Crash(Crash::UnknownRom(address)))?;
    c64.cpu.memory.chips.now = c64.cpu.memory.chips.now.max(c64.cpu.cycles);
    let bytes_moved = c64.device().bytes_moved;
    match routine {
        Routine::Subroutine(work) => {
            work(c64);
            return_to_caller(&mut c64.cpu);
        }
        Routine::TakingA(work) => {
            work(c64, c64.cpu.registers.accumulator);
            return_to_caller(&mut c64.cpu);
        }
        Routine::Fallible(work) => {
            files::attempt(c64, work);
            return_to_caller(&mut c64.cpu);
        }
        Routine::Jumping(work) => work(c64),
        Routine::Stopping(work) => work(c64)?,
        Routine::Through(hook) => jump_through(&mut c64.cpu, hook),
        Routine::BackToBasic => {
            if address == AFTER_SYS {
                c64.keep_sys_registers();
            }
            (c64.cpu.registers.program_counter, c64.is_at_prompt) = (PROMPT, true);
            c64.cpu.registers.stack_pointer = crate::machine::BASIC_STACK;
            return Err(Stop::Basic);
        }
    }
    if c64.device().bytes_moved != bytes_moved {
        if let Some(crash) = c64.device_mut().dos.crash.take() {
            return Err(Stop::Crash(crash));
        }
        if serial::is_ahead_of_time(c64) {
            serial::begin_waiting(&mut c64.cpu);
        }
    }
    let bus = &mut c64.cpu.memory;
    bus.report_buffer_use();
    if bus.chips.irq_is_low() {
        bus.chips.call_for_attention();
    }
    Ok(())
}

fn return_to_caller(cpu: &mut Cpu) {
    cpu.cycles += SHORT_CYCLES;
    cpu::perform(cpu, Instruction::RTS);
}

fn jump_through(cpu: &mut Cpu, hook: u16) {
    cpu.registers.program_counter = cpu.memory.word(hook);
    cpu.cycles += JUMP_CYCLES;
}
