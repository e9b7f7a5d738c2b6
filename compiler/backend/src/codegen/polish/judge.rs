//! Says whether changed code gives what the first code gave, and how well it serves the goal.

use num_integer::Integer;
use rpg64_language::Range;

use crate::codegen::aims::{Aims, Measure};
use crate::codegen::machine::{Code, Instruction, Operand, Setting, ZERO_PAGE_TEMPS};
use crate::codegen::processor::{Op, Processor};
use crate::codegen::simulate::MAX_CYCLES;

/// So many inputs are tried before a change is built upon.
const SCREENED: u64 = 1024;
/// What setting up a run costs, in instructions.
const STEPS_PER_RUN: u64 = 4;

/// Inputs, and the result for them.
type Case = (Vec<i64>, u64);

pub struct Judge<'a> {
    inputs: &'a [Range],
    pub(super) aims: Aims,
    /// The code that says what is right, on a processor of its own.
    model: (Processor, Vec<Op>),
    /// How many combinations of inputs there are.
    count: u64,
    /// The results for the first of them, in the order of a `Walk`.
    results: Vec<u64>,
    samples: Vec<Case>,
    /// The cases that some change got wrong, the latest first.
    traps: Vec<Case>,
    processor: Processor,
    table_bytes: Vec<u32>,
    /// A trial that takes longer has hung, or is no gain.
    most_cycles: u32,
    last_step: u64,
    result_bytes: u8,
    setting: Setting,
}

impl<'a> Judge<'a> {
    /// `None` if running `model` on every input would take more than `most_cycles`.
    pub fn new(
        model: &Code,
        (inputs, result_bytes): (&'a [Range], u8),
        samples: &[Vec<i64>],
        (aims, setting): (Aims, Setting),
        most_cycles: u64,
    ) -> Option<Self> {
        let count = inputs.iter().fold(1, |count: u64, range| count.saturating_mul(range.count()));
        (count < most_cycles && can_be_run(model)).then_some(())?;
        let [mut runner, processor] =
            [(); 2].map(|()| Processor::new(model, inputs.len(), result_bytes, setting));
        let (ops, mut cycles) = (runner.ops(&model.instructions), 0);
        let case = |inputs: &Vec<i64>| {
            let run = runner.run::<true>(&ops, inputs, MAX_CYCLES)?;
            cycles += u64::from(run.cycles);
            Some((inputs.clone(), run.result))
        };
        let samples: Vec<Case> = samples.iter().map(case).collect::<Option<_>>()?;
        (cycles / samples.len() as u64 <= most_cycles / count).then_some(Self {
            inputs,
            aims,
            model: (runner, ops),
            count,
            results: Vec::new(),
            samples,
            traps: Vec::new(),
            processor,
            table_bytes: Vec::new(),
            most_cycles: MAX_CYCLES,
            last_step: 0,
            result_bytes,
            setting,
        })
    }

    /// Turns to other code for the same formula.
    pub(super) fn take_up(&mut self, code: &Code) -> Option<Vec<Op>> {
        can_be_run(code).then_some(())?;
        self.processor = Processor::new(code, self.inputs.len(), self.result_bytes, self.setting);
        self.table_bytes = code.tables.iter().map(|table| table.bytes.len() as u32).collect();
        let ops = self.ready(&code.instructions);
        let mut longest = 0;
        for (inputs, _) in &self.samples {
            longest = longest.max(self.processor.run::<true>(&ops, inputs, MAX_CYCLES)?.cycles);
        }
        self.most_cycles = 2 * longest;
        Some(ops)
    }

    /// A short jump is run as the branch that it is, since a change may leave its condition unsure.
    pub(super) fn ready(&self, instructions: &[Instruction]) -> Vec<Op> {
        let plain = |instruction: &Instruction| match *instruction {
            Instruction::Jump(Some(condition), label) => Instruction::Branch(condition, label),
            other => other,
        };
        self.processor.ops(&Vec::from_iter(instructions.iter().map(plain)))
    }

    pub(super) fn processor(&self) -> &Processor {
        &self.processor
    }

    pub(super) fn allow(&mut self, steps: u64) {
        self.last_step = self.processor.steps + steps;
    }

    pub(super) fn is_spent(&self) -> bool {
        self.processor.steps >= self.last_step
    }

    /// `None` if a sample or a trap goes wrong.
    pub(super) fn rank(&mut self, ops: &[Op]) -> Option<f64> {
        let mut cycles_of = |(inputs, result): &Case| {
            self.processor.steps += STEPS_PER_RUN;
            let run = self.processor.run::<true>(ops, inputs, self.most_cycles)?;
            (run.result == *result).then_some(run.cycles)
        };
        if let Some(sprung) = self.traps.iter().position(|case| cycles_of(case).is_none()) {
            self.traps[..=sprung].rotate_right(1);
            return None;
        }
        let mut cycles = 0;
        for case in &self.samples {
            let Some(taken) = cycles_of(case) else {
                self.traps.insert(0, case.clone());
                return None;
            };
            cycles += taken;
        }
        let cycles = f64::from(cycles) / self.samples.len() as f64;
        Some(self.aims.rank(Measure { bytes: self.bytes(ops), cycles }))
    }

    pub(super) fn screens(&mut self, ops: &[Op]) -> bool {
        self.passes(ops, SCREENED, self.most_cycles)
    }

    pub(super) fn proves(&mut self, ops: &[Op]) -> bool {
        self.passes(ops, self.count, MAX_CYCLES)
    }

    fn bytes(&self, ops: &[Op]) -> u32 {
        let is_read = |table: u16| {
            ops.iter()
                .any(|op| matches!(op.instruction.operand(), Some(Operand::Entry(read, _)) if read == table))
        };
        let tables = (0..).zip(&self.table_bytes).filter(|(table, _)| is_read(*table));
        ops.iter().map(|op| u32::from(op.bytes)).chain(tables.map(|(_, bytes)| *bytes)).sum()
    }

    /// Tries the first `count` combinations of inputs, and keeps one that goes wrong as a trap.
    fn passes(&mut self, ops: &[Op], count: u64, most_cycles: u32) -> bool {
        let mut walk = Walk::new(self.inputs, self.count);
        for number in 0..count.min(self.count) as usize {
            if number == self.results.len() {
                let (runner, model) = &mut self.model;
                let Some(run) = runner.run::<true>(model, &walk.values, MAX_CYCLES) else { return false };
                self.results.push(run.result);
            }
            let run = self.processor.run::<true>(ops, &walk.values, most_cycles);
            if run.is_none_or(|run| run.result != self.results[number]) {
                self.traps.insert(0, (walk.values, self.results[number]));
                return false;
            }
            walk.advance();
        }
        true
    }
}

/// Helpers are only imitated, and writes to far temporaries are not followed.
fn can_be_run(code: &Code) -> bool {
    let is_call = |instruction: &Instruction| matches!(instruction, Instruction::Call(_));
    code.temps() <= ZERO_PAGE_TEMPS && !code.instructions.iter().any(is_call)
}

/// Goes through all combinations of inputs in strides, so that any stretch of them is spread widely.
struct Walk<'a> {
    ranges: &'a [Range],
    values: Vec<i64>,
    /// With a digit for each input.
    stride: Vec<i64>,
}

impl<'a> Walk<'a> {
    fn new(ranges: &'a [Range], count: u64) -> Self {
        // Near the golden section. With no factor in common, it meets every combination once.
        let mut rest = (count * 618 / 1000..).find(|stride| stride.gcd(&count) == 1).unwrap_or(1);
        let digit = |range: &Range| {
            let digit;
            (rest, digit) = rest.div_rem(&range.count());
            digit.cast_signed()
        };
        let stride = ranges.iter().map(digit).collect();
        Self { ranges, values: ranges.iter().map(|range| range.low).collect(), stride }
    }

    fn advance(&mut self) {
        let mut carries = false;
        for ((value, range), digit) in self.values.iter_mut().zip(self.ranges).zip(&self.stride) {
            *value += digit + i64::from(carries);
            carries = *value > range.high;
            *value -= if carries { range.count().cast_signed() } else { 0 };
        }
    }
}

#[test]
fn a_walk_meets_every_combination_of_inputs_once() {
    for ends in
        [&[(1, 99)][..], &[(-3, 4), (5, 5), (0, 9)], &[(0, 1), (0, 1)], &[(1, 6), (-6, -1), (0, 255)], &[]]
    {
        let ranges = Vec::from_iter(ends.iter().map(|&(low, high)| Range::new(low, high)));
        let count = ranges.iter().map(|range| range.count()).product();
        let (mut walk, mut met) = (Walk::new(&ranges, count), std::collections::BTreeSet::new());
        for _ in 0..count {
            assert!(ranges.iter().zip(&walk.values).all(|(range, value)| range.contains(*value)));
            assert!(met.insert(walk.values.clone()));
            walk.advance();
        }
    }
}
