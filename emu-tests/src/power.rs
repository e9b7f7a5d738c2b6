//! Switching on, and off and on again.

use std::sync::Arc;

use crate::bus::{Bus, PROTECTED, WATCHED};
use crate::cpu::{Cpu, RESET_VECTOR, Registers};
use crate::kernal::{self, Kernal};
use crate::machine::BASIC_STACK;
use crate::stepping::Lookout;
use crate::trace::Trace;
use crate::{C64, Guard, Ram, Roms, Stop, Video, basic};

const BOOT_SECONDS: u64 = 10;

fn switched_on(video: Video, contents: Ram, roms: Option<Arc<Roms>>) -> Box<Cpu> {
    let mut cpu = Box::new(Cpu { registers: Registers::default(), memory: Bus::new(video, roms), cycles: 0 });
    cpu.memory.switch_on();
    let beyond_port = &mut cpu.memory.ram[2..];
    match contents {
        Ram::Filled(byte) => beyond_port.fill(byte),
        Ram::Junk(seed) => fastrand::Rng::with_seed(seed).fill(beyond_port),
    }
    cpu
}

impl C64 {
    /// A machine with the built-in KERNAL, as at the `READY.` prompt but with a blank screen.
    /// The guards of [`Guard::DEFAULT`] are on.
    pub fn new(video: Video, contents: Ram) -> Self {
        let mut c64 = Self::before_reset(video, contents, None);
        c64.boot_built_in();
        c64.guard(Guard::DEFAULT);
        c64
    }

    pub(crate) fn before_reset(video: Video, contents: Ram, roms: Option<Roms>) -> Self {
        Self {
            cpu: switched_on(video, contents, roms.map(Into::into)),
            contents,
            kernal: Kernal::default(),
            trace: Trace::new(),
            lookout: Lookout::default(),
            profile: None,
            film: None,
            known_glyphs: Vec::new(),
            epoch: 0,
            next_frame: 0,
            is_at_prompt: true,
            fresh_load: None,
            caller_stack: None,
        }
    }

    fn reset(&mut self) {
        self.cpu.registers = Registers::after_reset(self.cpu.memory.word(RESET_VECTOR));
        self.is_at_prompt = false;
    }

    fn boot_built_in(&mut self) {
        kernal::power_on(&mut self.cpu);
        basic::variables::power_on(&mut self.cpu.memory);
        self.cpu.registers.stack_pointer = BASIC_STACK;
        self.cpu.registers.program_counter = kernal::PROMPT;
        self.cpu.memory.chips.now = self.cpu.cycles;
        self.is_at_prompt = true;
    }

    /// Runs real ROMs from their reset to the prompt. That time is not counted.
    pub(crate) fn boot_roms(&mut self) -> Result<(), String> {
        let (cycles, stolen) = (self.cycles(), self.cpu.memory.chips.stolen);
        self.reset();
        let stop = self.run(BOOT_SECONDS * self.video().cycles_per_second());
        self.epoch = self.cpu.cycles.wrapping_sub(cycles);
        self.cpu.memory.chips.stolen = stolen;
        match stop {
            Stop::Basic => Ok(()),
            Stop::Limit => Err(format!("the ROMs did not say READY within {BOOT_SECONDS} seconds")),
            stop => Err(format!("the ROMs did not boot: {stop}")),
        }
    }

    /// Switches the machine off and on, which leaves it with nothing in memory: at the prompt, or with a
    /// cartridge at the reset that starts it.
    ///
    /// The count of cycles goes on, and so do guards, protection, watches, the profile and the film.
    pub fn power_cycle(&mut self) {
        let cycles = self.cycles();
        let sid = self.cpu.memory.chips.sid.after_power_cut(self.cpu.cycles);
        let fresh = switched_on(self.video(), self.contents, self.cpu.memory.roms.clone());
        let mut old = std::mem::replace(&mut self.cpu, fresh).memory;
        self.epoch = cycles.wrapping_neg();
        self.next_frame = 0;
        self.lookout = Lookout::default();
        self.fresh_load = None;
        self.cpu.memory.chips.stolen = old.chips.stolen;
        self.cpu.memory.chips.sid = sid;
        self.cpu.memory.chips.serial = old.chips.serial.after_power_cut(old.chips.now);
        self.kernal = Kernal::default();
        let onlookers = (self.profile.take(), self.film.take());
        if let Some(cartridge) = &mut old.cartridge {
            cartridge.lose_power(old.chips.now);
            self.cpu.memory.cartridge = old.cartridge.take();
            self.cpu.memory.map();
            self.reset();
        } else if self.has_roms() {
            self.boot_roms().expect("the same ROMs have booted before");
        } else {
            self.boot_built_in();
        }
        (self.profile, self.film) = onlookers;
        let bus = &mut self.cpu.memory;
        bus.marks.iter_mut().zip(old.marks).for_each(|(marks, old)| *marks |= old & (PROTECTED | WATCHED));
        bus.set_guards(old.guards());
        bus.watches = old.watches;
        bus.window = old.window;
    }
}
