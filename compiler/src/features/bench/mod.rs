//! What features are verified on: the shipped bytes in an emulated machine, and beside it the interpreted rules.
//!
//! This is no feature, and knows no rule. A [`Bench`] calls one routine on both and compares them; `verify` plays
//! whole games in the same way.

mod dice;
mod direct;
mod driver;
pub mod formula;
mod machine;
mod parallel;
mod report;
pub mod screen;

use fastrand::Rng;
use indicatif::ProgressBar;
use rpg64_assembler::{Image, Part};
use rpg64_emu::{C64, Ram, Video};
use rpg64_language::rules::program::Program as Rules;
use rpg64_language::rules::{Addresses, Interpreter, Memory, Spot, State, Stop};
use rpg64_runtime::memory::SCREEN;

use super::Feature;
use crate::layout::link;
pub use dice::{model_dice, set_model_dice};
pub use direct::Bench;
pub use driver::{Caller, Driven, DriverCall, Drivers};
pub use machine::{Machine, Program};
pub use parallel::side_by_side;
pub use report::{Branch, Check, Report, Tally};
use rpg64_language::diagnostics::{Checked, Diagnostic};

/// A linked program, with all that it was made from.
pub struct Build<'a> {
    pub features: Vec<&'a dyn Feature>,
    pub addresses: Addresses<'a>,
    pub program: Program<'a>,
    /// That of the verification.
    pub seed: u32,
    /// The one that is built into the game, if any.
    pub fixed_seed: Option<u32>,
    /// The linker's own bytes, and not those to be shipped, which may differ by a fault.
    tables: Memory,
    /// These too are the linker's.
    pub parts: Vec<Part>,
    /// A long check lengthens it by its share of the work, and then advances it.
    pub progress: ProgressBar,
}

impl<'a> Build<'a> {
    /// Used when the game's own seed is left to the timers, so that a failure can be repeated.
    pub const DEFAULT_SEED: u32 = 64;

    pub fn new(
        features: Vec<&'a dyn Feature>,
        rules: &'a Rules,
        program: Program<'a>,
        fixed_seed: Option<u32>,
    ) -> Self {
        let image: &Image = program.image;
        let linked = image.prg();
        let mut tables = Memory::default();
        tables.write(u16::from_le_bytes([linked[0], linked[1]]), &linked[2..]);
        let addresses = Addresses::with_gaps(rules, |name| image.value(name), link::gaps(image));
        Self {
            features,
            addresses,
            program,
            seed: fixed_seed.unwrap_or(Self::DEFAULT_SEED),
            fixed_seed,
            tables,
            parts: image.parts(),
            progress: ProgressBar::hidden(),
        }
    }

    pub fn interpreter(&self) -> Interpreter<'_> {
        Interpreter::new(&self.addresses, self.tables.clone())
    }

    pub fn machine(&self, video: Video, ram: Ram) -> Checked<Machine<'a>> {
        Machine::load(self.program, video, ram, self.seed)
    }

    /// Why the interpreter stopped, as the user is told.
    pub fn explain(&self, stop: Stop<Diagnostic>, rules: &Interpreter, machine: &Machine) -> Diagnostic {
        let fault = match stop {
            Stop::Host(failure) => return *failure,
            Stop::Leave => "a `leave` that nothing catches".to_owned(),
            Stop::Fault(fault) => fault.to_string(),
        };
        let blamed = self.features.iter().find_map(|feature| feature.blame(rules));
        blamed.unwrap_or_else(|| machine.failure("the interpreted rules", "they carry on", &fault))
    }
}

/// Compares the screen, the declared state and the dice.
pub fn compare(rules: &Interpreter, machine: &Machine) -> Checked<()> {
    screen::compare(&rules.memory, machine)?;
    if let Some(difference) = rules.addresses().first_difference(&rules.memory, machine.c64.ram()) {
        return machine.expect(&format!("`{}`", difference.name), difference.expected, difference.actual);
    }
    model_dice(rules).map_or(Ok(()), |dice| machine.expect("the dice", Some(dice), machine.dice()))
}

/// A game that waits for a key, with the machine and the interpreter in step.
pub struct Prompt<'p, 'a> {
    pub rules: &'p mut Interpreter<'a>,
    pub c64: &'p mut C64,
    pub rng: &'p mut Rng,
    pub build: &'p Build<'p>,
}

impl Prompt<'_, '_> {
    /// The machine's own.
    pub fn state(&self) -> State<'_> {
        self.rules.addresses().in_ram(self.c64.ram())
    }

    /// The rules' `Window`, which is 0 in a game with no scenery.
    pub fn window(&self) -> usize {
        self.rules.addresses().of("window").map_or(0, |address| self.c64.ram()[usize::from(address)].into())
    }

    /// The columns that a frame takes on either side.
    pub fn margin(&self) -> usize {
        self.window().min(1)
    }

    /// The screen codes of a row, as the machine shows it, within any frame.
    pub fn screen_row(&self, row: usize) -> &[u8] {
        &self.c64.ram()[usize::from(SCREEN) + row * screen::COLUMNS..]
            [self.margin()..screen::COLUMNS - self.margin()]
    }

    /// This rule is under way.
    pub fn is_in(&self, function: &str) -> bool {
        self.rules.callers().any(|caller| caller == function)
    }

    /// Changes the game from outside, to reach what play would take too long for.
    pub fn set(&mut self, spot: Spot, value: i64) {
        set_in_both(self.rules, self.c64, spot, value);
    }

    /// The same by a rule that waits for no key. It runs in the interpreter alone, and the machine is then given
    /// all `saved` state, and the dice, which a sheet may roll.
    pub fn call(&mut self, function: &str, arguments: &[i64]) -> Checked<i64> {
        let mut host = direct::Direct(Drivers::new(self.build));
        let result = self.rules.call_named(&mut host, function, arguments).map_err(|stop| match stop {
            Stop::Host(failure) => *failure,
            Stop::Fault(fault) => Diagnostic::error(fault.to_string()),
            Stop::Leave => Diagnostic::error(format!("`{function}` leaves the game")),
        })?;
        let addresses = self.state().saved_addresses();
        for (address, byte) in addresses.into_iter().zip(self.rules.state().saved()) {
            self.c64.poke(address, byte);
        }
        if let Some((spot, dice)) = dice::dice_spot(self.rules).zip(model_dice(self.rules)) {
            poke(self.c64, spot, dice.0.into());
        }
        Ok(result)
    }
}

fn set_in_both(rules: &mut Interpreter, c64: &mut C64, spot: Spot, value: i64) {
    rules.memory.set(spot, value);
    poke(c64, spot, value);
}

fn poke(c64: &mut C64, spot: Spot, value: i64) {
    for (address, byte) in spot.bytes_of(value) {
        c64.poke(address, byte);
    }
}
