//! Gives the program keys and calls, and holds them to the budget.

use rpg64_emu::{C64, Key, Stop};

use super::{Done, Runner};

/// How long a program that never asks the KERNAL for a key runs between a key and a check.
const FRAMES_AFTER_KEY: u64 = 6;

impl Runner<'_> {
    pub(super) fn press(&mut self, key: Key) -> Done {
        let frames = if self.has_started { 0 } else { self.case.program.frames_before_keys() };
        self.go_on()?;
        self.run_cycles(self.frames(frames))?;
        let has_roms = self.case.setup.roms.is_some();
        loop {
            if self.c64.is_at_prompt() && !has_roms {
                return Err("the program has returned to BASIC, and only ROMs can take keys there"
                    .to_owned()
                    .into());
            }
            match self.timeout().tap(&mut self.c64, key) {
                Ok(()) => break,
                Err(Stop::Basic) if has_roms => self.note(Stop::Basic)?,
                Err(stop) => {
                    return Err(self
                        .stopped(stop)
                        .with_message(|cause| format!("a key was not taken: {cause}")));
                }
            }
        }
        self.unsettled = Some(FRAMES_AFTER_KEY);
        if self.budget.is_some() {
            self.unsettled = None;
            match self.timeout().wait(&mut self.c64, C64::run_until_idle) {
                Err(Stop::Limit) => {
                    let asked = |cause| {
                        format!("with a budget, the program must ask the KERNAL for the next key: {cause}")
                    };
                    return Err(self.stopped(Stop::Limit).with_message(asked));
                }
                outcome => outcome.or_else(|stop| self.note(stop))?,
            }
            self.check_budget("a key", self.c64.response_cycles())?;
        }
        Ok(())
    }

    pub(super) fn call(&mut self, address: u16, registers: [u8; 4]) -> Done {
        let caller = self.c64.registers();
        let cycles = self.c64.call(address, registers, self.timeout().longest(&self.c64));
        let cycles = cycles.map_err(|stop| {
            self.stopped(stop).with_message(|cause| format!("the call did not return: {cause}"))
        })?;
        (self.returned, self.cycles) = (Some(self.c64.registers()), Some(cycles));
        self.c64.set_registers(caller);
        self.check_budget("the call", cycles)
    }

    pub(super) fn check_budget(&self, what: &str, cycles: u64) -> Done {
        match self.budget {
            Some(budget) if cycles > budget => {
                Err(format!("{what} took {cycles} cycles, and the budget is {budget}").into())
            }
            _ => Ok(()),
        }
    }
}
