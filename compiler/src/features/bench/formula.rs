//! Calls a compiled formula, and compares it with the reference.

use fastrand::Rng;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use rpg64_backend::codegen::Routine;
use rpg64_language::Range;
use rpg64_language::diagnostics::Checked;
use rpg64_language::reference::{self, Dice};

use super::machine::Machine;

const CALL_LIMIT: u64 = 20_000_000;

/// How many inputs to try.
#[derive(Clone, Copy)]
pub struct Cases {
    /// Up to this many combinations of inputs, all are tried.
    pub all: u64,
    pub sampled: usize,
    pub edges: usize,
    /// A very slow formula gets fewer cases, so that no build waits long for it.
    pub cycles: u64,
}

impl Cases {
    pub const USUAL: Self = Self { all: 4096, sampled: 1024, edges: 256, cycles: 16_000_000 };
}

pub struct Outcome {
    pub cases: usize,
    pub exhaustive: bool,
    pub min_cycles: u64,
    /// Over the cases that are spread evenly.
    pub mean_cycles: f64,
    pub max_cycles: u64,
    pub last_result: i64,
}

impl Machine<'_> {
    /// The result and the cycles. Registers and flags are junk on entry.
    pub fn call(&mut self, routine: &Routine, values: &[i64], junk: u32) -> Checked<(i64, u64)> {
        // A constant has no cell in a game.
        let cells = routine.labels.inputs.iter().zip(&routine.inputs).zip(values);
        let cells: Vec<_> = cells
            .filter_map(|((cell, input), value)| {
                Some((cell.resolved(|label| self.address(label))?, input.range, *value))
            })
            .collect();
        cells.iter().for_each(|&(address, range, value)| self.write(address, range, value));
        let entry = self.label(&routine.labels.routine)?;
        let result = self.label(&routine.labels.result)?;
        let outcome = self.c64.call(entry, junk.to_le_bytes(), CALL_LIMIT);
        let cycles = self.ran(outcome)?;
        for (address, range, value) in cells {
            self.expect("an input after the call", value, self.read(address, range))?;
        }
        Ok((self.read(result, result_range(routine)), cycles))
    }
}

/// That of the result's whole cell. A result that is extended to more bytes must be right in all of them.
pub fn result_range(routine: &Routine) -> Range {
    routine.result.hull(Range::new(0, 1 << (8 * (routine.labels.result_bytes - 1))))
}

/// The lowest and highest results that the formula may give. They differ only if it is approximate.
pub fn allowed_results(routine: &Routine, values: &[i64], dice: &mut Dice) -> Option<Range> {
    let value_of = |name: &str| {
        routine.inputs.iter().position(|input| input.name == name).map_or(0, |index| values[index])
    };
    let Some(approximation) = routine.approximation else {
        return reference::evaluate(&routine.expr, &value_of, dice).ok()?.rounded().to_i64().map(Range::only);
    };
    let value = reference::evaluate(&routine.expr, &value_of, dice).ok()?.value;
    let error = BigRational::from_float(approximation.error)?;
    Some(Range::new(
        (&value - &error).round().to_i64().unwrap_or(i64::MIN),
        (value + error).round().to_i64().unwrap_or(i64::MAX),
    ))
}

pub fn check(machine: &mut Machine, routine: &Routine, rng: &mut Rng) -> Checked<Outcome> {
    check_on(machine, routine, Cases::USUAL, rng)
}

pub fn check_on(machine: &mut Machine, routine: &Routine, wanted: Cases, rng: &mut Rng) -> Checked<Outcome> {
    let ranges: Vec<Range> = routine.inputs.iter().map(|input| input.range).collect();
    let combinations = ranges.iter().fold(1, |count: u64, range| count.saturating_mul(range.count()));
    let exhaustive = combinations <= wanted.all && !routine.expr.rolls_dice();
    let (edges, mut even) = if exhaustive {
        (Vec::new(), (0..combinations).map(|number| combination(&ranges, number)).collect())
    } else {
        let edges =
            (0..wanted.edges).map(|_| ranges.iter().map(|range| edge_value(*range, rng)).collect()).collect();
        let sample = |_| ranges.iter().map(|range| rng.i64(range.low..=range.high)).collect();
        (edges, (0..wanted.sampled).map(sample).collect::<Vec<Vec<i64>>>())
    };
    rng.shuffle(&mut even);
    let (mut cycles, mut last_result) = ([Vec::new(), Vec::new()], 0);
    for (cases, cycles) in [&edges, &even].into_iter().zip(&mut cycles) {
        let deadline = machine.c64.cycles() + wanted.cycles / 2;
        for values in cases {
            let (result, taken) = check_case(machine, routine, values, rng)?;
            cycles.push(taken);
            last_result = result;
            if machine.c64.cycles() > deadline {
                break;
            }
        }
    }
    let all = cycles.concat();
    Ok(Outcome {
        cases: all.len(),
        exhaustive: exhaustive && all.len() == even.len(),
        min_cycles: all.iter().copied().min().unwrap_or(0),
        mean_cycles: cycles[1].iter().sum::<u64>() as f64 / cycles[1].len() as f64,
        max_cycles: all.iter().copied().max().unwrap_or(0),
        last_result,
    })
}

fn check_case(
    machine: &mut Machine,
    routine: &Routine,
    values: &[i64],
    rng: &mut Rng,
) -> Checked<(i64, u64)> {
    // Junk RAM can leave the generator at 0, so that state is tried often.
    let mut dice = Dice(if rng.u8(..16) == 0 { 0 } else { rng.u32(..) });
    let inputs: String =
        routine.inputs.iter().zip(values).map(|(input, value)| format!(" {}={value}", input.name)).collect();
    machine.doing = format!("calling {} with{inputs} dice={}", routine.labels.routine, dice.0);
    machine.set_dice(dice);
    let (result, cycles) = machine.call(routine, values, rng.u32(..))?;
    match allowed_results(routine, values, &mut dice) {
        Some(allowed) if Range::only(result).within(allowed) => {}
        Some(allowed) => {
            let expected = allowed.constant().map_or(allowed.to_string(), |value| value.to_string());
            return Err(machine.failure("a formula's result", &expected, &result.to_string()));
        }
        None => {
            return Err(machine.failure(
                "a formula's result",
                "a number too large to hold",
                &result.to_string(),
            ));
        }
    }
    if let Some(actual) = machine.dice().filter(|_| routine.approximation.is_none()) {
        machine.expect("the dice", dice, actual)?;
    }
    Ok((result, cycles))
}

fn combination(ranges: &[Range], mut number: u64) -> Vec<i64> {
    let next = |range: &Range| {
        let offset = number % range.count();
        number /= range.count();
        range.low + offset.cast_signed()
    };
    ranges.iter().map(next).collect()
}

/// An end of the range, or a value next to 0 or a power of two, where carries and signs change.
fn edge_value(range: Range, rng: &mut Rng) -> i64 {
    let power = (1 << rng.u32(..=range.bits())) * if range.is_signed() && rng.bool() { -1 } else { 1 };
    let near = [power, 0][usize::from(rng.u8(..4) == 0)] + rng.i64(-1..=1);
    [range.low, range.high, near, near][rng.usize(..4)].clamp(range.low, range.high)
}
