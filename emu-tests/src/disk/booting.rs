//! Starts a disk as a person would, with `LOAD"*",8,1` and `RUN`.

use crate::bus::Bank;
use crate::kernal::variables::{DEVICE, DRIVE, FILE_NUMBER, NAME, NAME_LENGTH, SECONDARY_ADDRESS, STATUS};
use crate::loader::Start;
use crate::machine::BASIC_STACK;
use crate::{C64, DiskError, LoadError, Registers, Stop, basic, cpu::stack, kernal};

/// A 1541 fills the whole of memory in under three minutes.
const LOAD_SECONDS: u64 = 240;
const LOAD: u16 = 0xFFD5;
/// BASIC puts a typed text at the top of its memory.
const TYPED_NAME: u16 = basic::END - 1;
const CARRY: u8 = 0x01;
/// BASIC's own routine for reading a program is in the zero page.
const END_OF_ZERO_PAGE: u16 = 0x100;
/// The bits of the KERNAL's status other than that for the end of a file.
const FAILURES: u8 = 0xBF;

impl C64 {
    /// Does what `LOAD"*",8,1` and `RUN` do.
    pub fn start_disk(&mut self) -> Result<(), LoadError> {
        self.load_from_disk()?;
        self.start()
    }

    /// Does what `LOAD"*",8,1` does, and runs the machine until that is over or the file has started itself.
    /// Either way [`start`](Self::start) comes next.
    pub fn load_from_disk(&mut self) -> Result<(), LoadError> {
        let disk = self.disk().ok_or(LoadError::Disk("there is no disk in the drive".to_owned()))?;
        if !self.drive_is_on() {
            return Err(LoadError::Disk("the drive is switched off".to_owned()));
        }
        self.device_mut().dos.last_program = None;
        if self.has_roms() {
            self.enter_command("LOAD\"*\",8,1");
        } else {
            self.call_load();
        }
        let has_taken_over = |c64: &Self| {
            let address = c64.cpu.registers.program_counter;
            address >= END_OF_ZERO_PAGE && c64.cpu.memory.bank(address) == Bank::Ram
        };
        let has_returned =
            |c64: &Self| !c64.has_roms() && c64.cpu.registers.program_counter == kernal::AFTER_LOAD;
        let limit = LOAD_SECONDS * self.video().cycles_per_second();
        match self.run_until(limit, |c64| has_taken_over(c64) || has_returned(c64)) {
            Ok(()) if has_taken_over(self) => self.kernal.start = Start::Done,
            Ok(()) | Err(Stop::Basic) => self.end_load(disk.first_load_address())?,
            Err(Stop::Limit) => {
                return Err(LoadError::Disk(format!("it has not loaded after {LOAD_SECONDS} seconds")));
            }
            Err(stop) => return Err(LoadError::Disk(stop.to_string())),
        }
        Ok(())
    }

    /// With the stack as BASIC has it, since a file may load over that.
    fn call_load(&mut self) {
        let bus = &mut self.cpu.memory;
        bus.fill(TYPED_NAME.into(), b"*");
        bus.set_ram_word(NAME, TYPED_NAME);
        for (variable, value) in [(NAME_LENGTH, 1), (FILE_NUMBER, 1), (DEVICE, DRIVE), (SECONDARY_ADDRESS, 1)]
        {
            bus.ram[variable] = value;
        }
        let [x, y] = basic::START.to_le_bytes();
        self.set_registers(Registers { a: 0, x, y, flags: 0, sp: BASIC_STACK + 2, pc: LOAD });
        stack::push_word(&mut self.cpu, kernal::AFTER_STATEMENT - 1);
        stack::push_word(&mut self.cpu, kernal::AFTER_LOAD - 1);
        self.is_at_prompt = false;
    }

    fn end_load(&mut self, address: Option<u16>) -> Result<(), LoadError> {
        let mut has_failed = self.ram()[STATUS] & FAILURES != 0 || address.is_none();
        if !self.has_roms() {
            let registers = self.registers();
            has_failed |= registers.flags & CARRY != 0;
            self.set_registers(Registers { sp: BASIC_STACK, pc: kernal::PROMPT, ..registers });
            self.is_at_prompt = true;
            let bus = &mut self.cpu.memory;
            bus.set_ram_word(basic::variables::VARIABLES_START, bus.word(kernal::variables::LOAD_END));
        }
        if has_failed {
            let cause = match self.drive_status().filter(|status| status.code != 0) {
                Some(status) => DiskError::Refused(status).to_string(),
                None => "the disk's first program cannot be read".to_owned(),
            };
            return Err(LoadError::Disk(cause));
        }
        (self.fresh_load, self.kernal.start) = (address, Start::Run);
        Ok(())
    }
}
