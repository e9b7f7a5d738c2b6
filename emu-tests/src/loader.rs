//! What BASIC's `LOAD` and `RUN` do.

use crate::cpu::Status;

use crate::basic::variables::{self, *};
use crate::bus::Bank;
use crate::cpu::stack;
use crate::kernal::variables::*;
use crate::machine::BASIC_STACK;
use crate::typing::KeyLog;
use crate::{C64, DriveStatus, Registers, basic, kernal};

/// The high byte of the current line's number, for a command that was typed.
const NO_LINE: u8 = 0xFF;
const KEY_BUFFER_LENGTH: usize = 10;
/// The stack, the key buffer and the vectors lie below this. A file that loads over them may start itself.
const END_OF_VECTORS: u16 = 0x0334;
/// Where the stack has the address to which the KERNAL's LOAD returns, when BASIC has called it.
const LOAD_RETURN: u16 = 0x100 + BASIC_STACK as u16 - 1;
/// The vectors that a C64 goes through from the last bytes of a load until `RUN`, in that order.
const HOOKS_AFTER_LOAD: [u16; 7] =
    [STOP_HOOK, CHROUT_HOOK, CLALL_HOOK, MAIN_LOOP_HOOK, CHRIN_HOOK, TOKENISE_HOOK, STATEMENT_HOOK];

/// Why a file cannot be loaded or started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file ends with its load address, or before.
    #[error("a PRG has a two-byte load address and at least one byte more")]
    TooShort,
    /// The file does not fit below $10000.
    #[error("{length} bytes loaded at ${start:04X} would run past the end of memory")]
    TooLong {
        /// The load address.
        start: u16,
        /// The bytes after the load address.
        length: usize,
    },
    /// Nothing was loaded at the address that the `SYS` line names, or the line itself has no end.
    #[error("the file is cut short: it ends before ${0:04X}, which its BASIC line needs")]
    Truncated(u16),
    /// Only real ROMs could run this program, or it needs [`C64::start_at`].
    #[error("it does not begin with a BASIC line of `SYS` and an address")]
    NoSysLine,
    /// With real ROMs, `RUN` would do nothing. The file, which loads at this address, needs [`C64::start_at`].
    #[error("it loads at ${0:04X} and puts no BASIC program at $0801, so `RUN` would run nothing")]
    NothingToRun(u16),
    /// `LOAD"*",8,1` failed, for this reason.
    #[error("`LOAD\"*\",8,1` fails: {0}")]
    Disk(String),
}

/// How the file that was loaded last gets going.
#[derive(Clone, Copy, Default)]
pub enum Start {
    /// By `RUN`, or by a vector that it has loaded over.
    #[default]
    Run,
    /// It lies over the address to which the KERNAL's LOAD would have returned.
    FromStack,
    /// It took over while it was being loaded.
    Done,
}

impl C64 {
    /// Puts a PRG in RAM at its load address, and sets the pointers that `LOAD` sets.
    pub fn load(&mut self, prg: &[u8]) -> Result<(), LoadError> {
        let [low, high, body @ ..] = prg else { return Err(LoadError::TooShort) };
        let (start, length) = (u16::from_le_bytes([*low, *high]), body.len());
        if length == 0 {
            return Err(LoadError::TooShort);
        }
        if usize::from(start) + length > self.ram().len() {
            return Err(LoadError::TooLong { start, length });
        }
        let bus = &mut self.cpu.memory;
        bus.ram[DEVICE] = DRIVE;
        for pointer in [VARIABLES_START, LOAD_END] {
            bus.set_ram_word(pointer, start.wrapping_add(length as u16));
        }
        bus.fill(start.into(), body);
        self.fresh_load = Some(start);
        let covers_return =
            start <= LOAD_RETURN && usize::from(start) + length >= usize::from(LOAD_RETURN) + 2;
        self.kernal.start = if covers_return { Start::FromStack } else { Start::Run };
        // As if it came from the drive, which so has had its first word.
        self.device_mut().dos.set_status(DriveStatus::default());
        Ok(())
    }

    /// Does what `RUN` does. Without ROMs, the first BASIC line that is no `REM` must be `SYS` and an address.
    pub fn start(&mut self) -> Result<(), LoadError> {
        if self.starts_itself() {
            (self.fresh_load, self.is_at_prompt) = (None, false);
            return Ok(());
        }
        let sys_line = basic::sys_line(&self.cpu.memory);
        if self.has_roms() && !matches!(sys_line, Err(LoadError::Truncated(_))) {
            let is_empty = !basic::has_program(&self.cpu.memory);
            if let Some(start) = self.fresh_load.filter(|start| is_empty && *start >= END_OF_VECTORS) {
                return Err(LoadError::NothingToRun(start));
            }
            // Such a file may take over at any moment, and what it then does belongs to the run.
            let covers_vectors = self.fresh_load.is_some_and(|start| start < END_OF_VECTORS);
            self.finish_load();
            if covers_vectors { self.put_keys(b"RUN\r") } else { self.enter_command("RUN") }
        } else {
            let sys_line = sys_line?;
            self.finish_load();
            let bus = &mut self.cpu.memory;
            variables::clear(bus);
            bus.ram[MESSAGE_MODE] = 0;
            self.carry_out(sys_line);
            self.leave_prompt();
        }
        Ok(())
    }

    pub(crate) fn carry_out(&mut self, sys_line: basic::SysLine) {
        let bus = &mut self.cpu.memory;
        bus.set_ram_word(CURRENT_LINE, sys_line.line_number);
        bus.set_ram_word(STATEMENT, sys_line.statement);
        bus.set_ram_word(TEXT_POINTER, sys_line.rest);
        self.sys(sys_line.entry);
    }

    /// Goes where a file that was loaded over the stack or a vector would take a C64, if there is such a place.
    fn starts_itself(&mut self) -> bool {
        let (registers, bus) = (self.registers(), &self.cpu.memory);
        let in_ram = |address: u16| (bus.bank(address) == Bank::Ram).then_some(address);
        let (sp, pc) = match std::mem::take(&mut self.kernal.start) {
            Start::Done => return true,
            Start::FromStack if let Some(pc) = in_ram(bus.word(LOAD_RETURN).wrapping_add(1)) => {
                (BASIC_STACK, pc)
            }
            // ROMs come to the vectors by themselves.
            _ if self.has_roms() || self.fresh_load.is_none_or(|start| start >= END_OF_VECTORS) => {
                return false;
            }
            _ => match HOOKS_AFTER_LOAD.into_iter().find_map(|hook| in_ram(bus.word(hook))) {
                Some(pc) => {
                    self.cpu.memory.set_ram_word(LOAD_RETURN, kernal::RUN - 1);
                    self.cpu.memory.set_ram_word(TEXT_POINTER, basic::START - 1);
                    (BASIC_STACK - 2, pc)
                }
                None => return in_ram(bus.word(IRQ_HOOK)).is_some() && basic::sys_line(bus).is_err(),
            },
        };
        self.set_registers(Registers { sp, pc, flags: 0, ..registers });
        self.cpu.memory.keys = KeyLog::default();
        true
    }

    /// `LOAD` relinks at once. Here that waits for `RUN`, so as to spare a file that is all machine code.
    fn finish_load(&mut self) {
        if self.fresh_load.take().is_some() {
            basic::relink(&mut self.cpu.memory);
        }
    }

    /// Does what `SYS` does at the prompt.
    pub fn start_at(&mut self, address: u16) {
        if self.has_roms() {
            return self.enter_command(&format!("SYS{address}"));
        }
        self.cpu.memory.ram[usize::from(CURRENT_LINE) + 1] = NO_LINE;
        self.cpu.memory.ram[MESSAGE_MODE] = kernal::SHOWS_PROGRESS;
        self.sys(address);
        self.leave_prompt();
    }

    fn sys(&mut self, address: u16) {
        let bus = &mut self.cpu.memory;
        bus.set_ram_word(INTEGER, address);
        let [a, x, y, flags] = [0, 1, 2, 3].map(|register| bus.ram[SYS_REGISTERS + register]);
        self.set_registers(Registers { a, x, y, flags, sp: BASIC_STACK + 2, pc: address });
        stack::push_word(&mut self.cpu, kernal::AFTER_STATEMENT - 1);
        stack::push_word(&mut self.cpu, kernal::AFTER_SYS - 1);
    }

    fn leave_prompt(&mut self) {
        self.hold(None);
        self.is_at_prompt = false;
        self.cpu.memory.keys = KeyLog::default();
    }

    /// What `SYS` does when its routine returns.
    pub(crate) fn keep_sys_registers(&mut self) {
        let Registers { a, x, y, flags, .. } = self.registers();
        self.cpu.memory.fill(SYS_REGISTERS, &[a, x, y, flags | Status::BRK.bits()]);
    }

    fn put_keys(&mut self, keys: &[u8]) {
        self.cpu.memory.fill(KEY_BUFFER, keys);
        self.cpu.memory.ram[KEYS_WAITING] = keys.len() as u8;
        self.is_at_prompt = false;
    }

    pub(crate) fn enter_command(&mut self, command: &str) {
        for keys in format!("{command}\r").as_bytes().chunks(KEY_BUFFER_LENGTH) {
            self.put_keys(keys);
            // Any key from now on is the program's. ROMs that never take these will show that soon enough.
            let _ = self.run_until(self.video().cycles_per_second(), |c64| c64.ram()[KEYS_WAITING] == 0);
        }
    }
}
