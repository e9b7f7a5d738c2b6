//! Counts a routine's cycles by running it on sample inputs, since branches and loops depend on the data.

use fastrand::Rng;
use rpg64_language::Range;

use super::machine::{Code, Setting};
use super::processor::Processor;

/// A rough helper can hand a loop a divisor of 0.
pub const MAX_CYCLES: u32 = 1 << 20;

/// One value from each of `count` equal parts of every range, paired at random.
pub fn samples(inputs: &[Range], count: usize) -> Vec<Vec<i64>> {
    let rng = &mut Rng::with_seed(64);
    let mut rows = vec![Vec::new(); count];
    for range in inputs {
        let at = |part: usize| (i128::from(range.count()) * part as i128 / count as i128) as i64 + range.low;
        let mut values: Vec<i64> =
            (0..count).map(|part| rng.i64(at(part)..at(part + 1).max(at(part) + 1))).collect();
        rng.shuffle(&mut values);
        rows.iter_mut().zip(values).for_each(|(row, value)| row.push(value));
    }
    rows
}

pub fn mean_cycles(code: &Code, samples: &[Vec<i64>], setting: Setting) -> f64 {
    let mut processor = Processor::new(code, samples[0].len(), 0, setting);
    let ops = processor.ops(&code.instructions);
    // With no branch, every input takes as long as any other.
    let is_straight = code.instructions.iter().all(|instruction| instruction.target().is_none());
    let samples = if is_straight { &samples[..1] } else { samples };
    let cycles = |inputs: &Vec<i64>| {
        u64::from(processor.run::<false>(&ops, inputs, MAX_CYCLES).map_or(MAX_CYCLES, |run| run.cycles))
    };
    samples.iter().map(cycles).sum::<u64>() as f64 / samples.len() as f64
}
