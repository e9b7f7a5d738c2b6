//! Hands the interpreter's calls of drivers to the features, and gives them what such work commonly needs.

use rpg64_assembler::Part;
use rpg64_emu::{Ram, Video};
use rpg64_language::Range;
use rpg64_language::rules::program::FunctionId;
use rpg64_language::rules::{Interpreter, Outcome, Spot, Stop};

use super::dice::{dice_spot, model_dice, set_model_dice};
use super::formula::{allowed_results, result_range};
use super::{Build, Machine};
use rpg64_backend::codegen::{Address, Routine};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::reference::Dice;

const CALL_LIMIT: u64 = 200_000_000;

/// A driver's result, which is anything if it has none.
pub type Driven<T = i64> = Outcome<T, Diagnostic>;

/// The interpreter's host, as a driver sees it.
pub trait Caller {
    fn call(&mut self, rules: &mut Interpreter, function: &str, arguments: &[i64]) -> Driven;

    /// See [`Drivers::calculate`].
    fn calculate(&mut self, rules: &Interpreter, routine: &str) -> Checked<&[u8]>;
}

/// What every host keeps for the drivers.
pub struct Drivers<'a> {
    pub build: &'a Build<'a>,
    /// Made when it is first needed.
    calculator: Option<Machine<'a>>,
}

impl<'a> Drivers<'a> {
    pub fn new(build: &'a Build<'a>) -> Self {
        Self { build, calculator: None }
    }

    /// Runs a compiled routine on a spare machine that has the interpreter's variables, and gives its RAM.
    /// The reference allows an approximate formula several results, and this says which one the game gets.
    pub fn calculate(&mut self, rules: &Interpreter, routine: &str) -> Checked<&[u8]> {
        let machine = match self.calculator.take() {
            Some(machine) => machine,
            None => self.build.machine(Video::Pal, Ram::Junk(self.build.seed.into()))?.ready_for_calls()?,
        };
        let machine = self.calculator.insert(machine);
        let pieces = self.build.program.image.pieces().iter();
        for piece in pieces.filter(|piece| ["ZEROPAGE", "BSS"].contains(&piece.segment.as_str())) {
            for address in (piece.address..).take(piece.size) {
                if let Some(byte) = rules.memory.byte(address) {
                    machine.c64.poke(address, byte);
                }
            }
        }
        machine.doing = format!("working out the approximate {routine}");
        let entry = machine.label(routine)?;
        let outcome = machine.c64.call(entry, [0; 4], CALL_LIMIT);
        machine.ran(outcome)?;
        Ok(machine.c64.ram())
    }
}

impl Build<'_> {
    pub fn drive(
        &self,
        host: &mut dyn Caller,
        rules: &mut Interpreter,
        id: FunctionId,
        arguments: &[i64],
    ) -> Driven {
        let name = &rules.program().functions[id].name;
        let mut call =
            DriverCall { name, arguments, rules, fixed_seed: self.fixed_seed, parts: &self.parts, host };
        let driven = self.features.iter().find_map(|feature| feature.drive(&mut call));
        driven.unwrap_or_else(|| call.fail("no feature does this driver's work"))
    }
}

/// One call of a driver. The driver keeps its own state in the interpreter's memory, as it does on the machine.
pub struct DriverCall<'c, 'a> {
    pub name: &'c str,
    pub arguments: &'c [i64],
    pub rules: &'c mut Interpreter<'a>,
    pub fixed_seed: Option<u32>,
    pub parts: &'c [Part],
    host: &'c mut dyn Caller,
}

impl DriverCall<'_, '_> {
    pub fn fail<T>(&self, message: &str) -> Driven<T> {
        Err(self.rules.fault(format!("{}: {message}", self.name)))
    }

    /// Calls a rule, or another driver.
    pub fn call(&mut self, function: &str, arguments: &[i64]) -> Driven {
        self.host.call(self.rules, function, arguments)
    }

    /// See [`Drivers::calculate`].
    pub fn calculate(&mut self, routine: &str) -> Driven<&[u8]> {
        self.host.calculate(self.rules, routine).map_err(Stop::host)
    }

    pub fn address(&self, label: &str) -> Driven<u16> {
        self.rules.addresses().of(label).map_or_else(|| self.fail(&format!("`{label}` has no address")), Ok)
    }

    /// The number at a label, in as many bytes as `range` takes.
    pub fn read(&self, label: &str, range: Range) -> Driven {
        self.read_past(label, 0, range)
    }

    pub fn read_at(&self, address: &Address, range: Range) -> Driven {
        self.read_past(&address.label, address.offset as u16, range)
    }

    fn read_past(&self, label: &str, offset: u16, range: Range) -> Driven {
        let value = self.rules.memory.get(Spot::at(self.address(label)? + offset, range));
        value.map_or_else(|| self.fail(&format!("nothing has written `{label}`")), Ok)
    }

    pub fn write(&mut self, label: &str, range: Range, value: i64) -> Driven<()> {
        self.rules.memory.set(Spot::at(self.address(label)?, range), value);
        Ok(())
    }

    pub fn with_dice<T>(&mut self, roll: impl FnOnce(&mut Dice) -> T) -> Driven<T> {
        let Some(mut dice) = model_dice(self.rules) else { return self.fail("the dice have no seed") };
        let result = roll(&mut dice);
        set_model_dice(self.rules, dice);
        Ok(result)
    }

    /// Does the work of a compiled formula by the reference, given the values of its inputs: leaves the result
    /// in its cell, and gives it. An approximate one gets the machine's result, if that is within its own bound.
    pub fn formula(&mut self, routine: &Routine, values: &[i64]) -> Driven {
        let before = model_dice(self.rules);
        let Some(allowed) = self.with_dice(|dice| allowed_results(routine, values, dice))? else {
            return self.fail("the reference finds the value too large");
        };
        let result = Spot::at(self.address(&routine.labels.result)?, result_range(routine));
        let mut value = allowed.low;
        if routine.approximation.is_some() {
            before.into_iter().for_each(|dice| set_model_dice(self.rules, dice));
            value = self.approximated(routine, values, result)?;
        }
        if !allowed.contains(value) {
            return self.fail(&format!("the compiled formula gives {value}, which is not within {allowed}"));
        }
        self.rules.memory.set(result, value);
        Ok(value)
    }

    fn approximated(&mut self, routine: &Routine, values: &[i64], result: Spot) -> Driven {
        for ((cell, input), value) in routine.labels.inputs.iter().zip(&routine.inputs).zip(values) {
            // An input that the code does not read may have no cell.
            if let Some(address) = cell.resolved(|label| self.rules.addresses().of(label)) {
                self.rules.memory.set(Spot::at(address, input.range), *value);
            }
        }
        let Some(dice) = dice_spot(self.rules) else { return self.fail("the game has no dice") };
        let ram = self.calculate(&routine.labels.routine)?;
        let [value, dice] = [result, dice].map(|spot| spot.read(ram));
        set_model_dice(self.rules, Dice(dice as u32));
        Ok(value)
    }
}
