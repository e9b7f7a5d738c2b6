//! Calls one routine on the machine and in the interpreter, and compares what the two make of it.

use fastrand::Rng;
use rpg64_emu::{Ram, Video};
use rpg64_language::Range;
use rpg64_language::rules::program::{Flag, FunctionId, Passing, Program as Rules, VariableId};
use rpg64_language::rules::{Host, Interpreter, Spot, State};

use super::{Build, Caller, Driven, Drivers, Machine, compare, poke, set_in_both, set_model_dice};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::reference::Dice;

/// Far longer than any routine takes, yet soon over for one that hangs.
const CALL_LIMIT: u64 = 200_000_000;

/// A loaded program that has not been started, on RAM full of junk.
pub struct Bench<'a> {
    pub rules: Interpreter<'a>,
    pub machine: Machine<'a>,
    build: &'a Build<'a>,
    host: Direct<'a>,
    junk: Rng,
}

pub struct Called {
    /// 0 if the routine has none.
    pub result: i64,
    pub cycles: u64,
}

/// A host with no keyboard.
pub(super) struct Direct<'a>(pub Drivers<'a>);

impl Host for Direct<'_> {
    type Error = Diagnostic;

    fn drive(&mut self, rules: &mut Interpreter, driver: FunctionId, arguments: &[i64]) -> Driven {
        self.0.build.drive(self, rules, driver, arguments)
    }
}

impl Caller for Direct<'_> {
    fn call(&mut self, rules: &mut Interpreter, function: &str, arguments: &[i64]) -> Driven {
        rules.call_named(self, function, arguments)
    }

    fn calculate(&mut self, rules: &Interpreter, routine: &str) -> Checked<&[u8]> {
        self.0.calculate(rules, routine)
    }
}

impl<'a> Bench<'a> {
    pub fn new(build: &'a Build<'a>, rng: &mut Rng) -> Checked<Self> {
        let machine = build.machine(Video::Pal, Ram::Junk(rng.u64(..)))?.ready_for_calls()?;
        let host = Direct(Drivers::new(build));
        let mut bench = Self { rules: build.interpreter(), machine, build, host, junk: rng.fork() };
        bench.set_dice(Dice(rng.u32(..)));
        Ok(bench)
    }

    /// The machine's own.
    pub fn state(&self) -> State<'_> {
        self.rules.addresses().in_ram(self.machine.c64.ram())
    }

    pub fn set(&mut self, spot: Spot, value: i64) {
        set_in_both(&mut self.rules, &mut self.machine.c64, spot, value);
    }

    pub fn set_dice(&mut self, dice: Dice) {
        set_model_dice(&mut self.rules, dice);
        self.machine.set_dice(dice);
    }

    /// The linker has kept this routine.
    pub fn has(&self, function: &str) -> bool {
        self.machine.address(function).is_some()
    }

    /// Runs a rule in the interpreter alone.
    pub fn interpret(&mut self, function: &str, arguments: &[i64]) -> Checked<i64> {
        self.rules.refuel();
        let outcome = self.rules.call_named(&mut self.host, function, arguments);
        outcome.map_err(|stop| self.build.explain(stop, &self.rules, &self.machine))
    }

    /// Runs a routine that says where its values are on both, and compares results and state.
    pub fn call(&mut self, function: &str, arguments: &[i64]) -> Checked<Called> {
        self.machine.doing = format!("calling {function} with {arguments:?}");
        let expected = self.interpret(function, arguments)?;
        let called = self.run(function, arguments)?;
        self.machine.expect("the result", expected, called.result)?;
        compare(&self.rules, &self.machine)?;
        Ok(called)
    }

    /// The same on the machine alone. Registers and flags that take no value are junk.
    pub fn run(&mut self, name: &str, arguments: &[i64]) -> Checked<Called> {
        let program: &Rules = self.rules.program();
        let function = program.function(name).map(|id| &program.functions[id]);
        let convention = function.and_then(|function| function.convention.as_ref());
        let (Some(function), Some(convention)) = (function, convention) else {
            return Err(self.machine.failure("the rules", &format!("an entry `{name}`"), "none"));
        };
        let mut registers = self.junk.u32(..).to_le_bytes();
        for (passing, value) in convention.parameters.iter().zip(arguments) {
            let [low, high, ..] = value.to_le_bytes();
            match *passing {
                Passing::Register(only) => registers[only as usize] = low,
                Passing::Pair(first, second) => {
                    (registers[first as usize], registers[second as usize]) = (low, high)
                }
                Passing::Variable(variable) => {
                    let spot = self.spot(variable);
                    poke(&mut self.machine.c64, spot, *value);
                }
                Passing::Flag { .. } => {}
            }
        }
        let entry = self.machine.label(name)?;
        let outcome = self.machine.c64.call(entry, registers, CALL_LIMIT);
        let cycles = self.machine.ran(outcome)?;
        let passed = convention.result.zip(function.result);
        Ok(Called { result: passed.map_or(0, |(passing, range)| self.result(passing, range)), cycles })
    }

    fn spot(&self, variable: VariableId) -> Spot {
        self.state().variable(&self.rules.program().variables[variable].name).spot()
    }

    fn result(&self, passing: Passing, range: Range) -> i64 {
        let after = self.machine.c64.registers();
        let registers = [after.a, after.x, after.y];
        match passing {
            Passing::Register(only) => Spot::at(0, range).read(&[registers[only as usize]]),
            Passing::Pair(low, high) => {
                Spot::at(0, range).read(&[registers[low as usize], registers[high as usize]])
            }
            Passing::Variable(variable) => self.spot(variable).read(self.machine.c64.ram()),
            Passing::Flag { flag, when_true } => {
                let mask = match flag {
                    Flag::Carry => 0x01,
                    Flag::Zero => 0x02,
                    Flag::Negative => 0x80,
                };
                ((after.flags & mask != 0) == when_true).into()
            }
        }
    }
}
