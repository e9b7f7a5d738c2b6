//! Tries every small change to finished code, and keeps those that are better and right on every input.
//!
//! This finds what no rule foresees: a carry that happens to be clear, or a constant that can stand in for a
//! `sec`. A change is first run on a few inputs, and the best code is then proven on all of them.

mod edits;
mod judge;
mod vocabulary;

use super::machine::{Code, Instruction, Label};
use super::processor::Op;
use super::tidy;
use edits::Edits;
pub use judge::Judge;

/// Every branch then reaches, so no change can make the linker widen one.
const MAX_BYTES: u32 = 127;

/// Code that is so much worse than the best may lead on to better.
const SLACK_PERCENT: u32 = 2;
/// Some code can be reordered in countless ways that cost the same.
const MAX_EQUALS: usize = 30;

struct Candidate {
    rank: f64,
    ops: Vec<Op>,
    is_explored: bool,
}

/// Better code for the same formula, if `steps` instructions of trials find any. Its rank is below `to_beat`.
pub fn polish(code: &Code, judge: &mut Judge, steps: u64, to_beat: f64) -> Option<(Code, f64)> {
    let start = judge.take_up(code)?;
    // A label counts as a byte, which bounds the number of places too.
    (start.iter().map(|op| u32::from(op.bytes.max(1))).sum::<u32>() <= MAX_BYTES).then_some(())?;
    let unpolished = judge.rank(&start)?;
    judge.allow(steps);
    // The best first.
    let mut found = vec![Candidate { rank: unpolished, ops: start, is_explored: false }];
    loop {
        while explore_next(&mut found, judge) {}
        let best = found.first().filter(|best| best.rank < to_beat.min(unpolished))?;
        if judge.proves(&best.ops) {
            let mut instructions = instructions(&best.ops);
            tidy::pack_temps(&mut instructions);
            return Some((Code { instructions, tables: code.tables.clone() }, best.rank));
        }
        // The judge now knows an input that it gets wrong.
        found.remove(0);
        found.retain(|candidate| judge.rank(&candidate.ops).is_some());
    }
}

/// Changes the best candidate that is unexplored, until a change beats them all. `false` if there is no more to do.
fn explore_next(found: &mut Vec<Candidate>, judge: &mut Judge) -> bool {
    let Some(next) = found.iter().position(|candidate| !candidate.is_explored).filter(|_| !judge.is_spent())
    else {
        return false;
    };
    found[next].is_explored = true;
    let (best, mut ops) = (found[0].rank, found[next].ops.clone());
    let limit = judge.aims.a_little_worse_than(best, SLACK_PERCENT);
    let edits = Edits::of(&ops, judge.processor());
    let consider = &mut |ops: &mut [Op]| {
        let Some(rank) = judge.rank(ops).filter(|rank| *rank < limit) else { return judge.is_spent() };
        let ops = judge.ready(&instructions(ops));
        let place = found.partition_point(|other| other.rank <= rank);
        let mut equals = found[..place].iter().rev().take_while(|other| other.rank == rank);
        let is_alike = |other: &Candidate| {
            other.ops.iter().map(|op| op.instruction).eq(ops.iter().map(|op| op.instruction))
        };
        let is_new = equals.clone().count() < MAX_EQUALS && !equals.any(is_alike);
        if is_new && (rank >= best || judge.screens(&ops)) {
            found.insert(place, Candidate { rank, ops, is_explored: false });
            return rank < best;
        }
        judge.is_spent()
    };
    _ = edits.try_simple(&mut ops, consider) || (next == 0 && edits.try_further(&mut ops, consider));
    true
}

/// With a label for each place that is gone to, and no others.
fn instructions(ops: &[Op]) -> Vec<Instruction> {
    let is_label = |op: &Op| matches!(op.instruction, Instruction::Label(_));
    let label = |op: &Op| {
        Label(op.target + ops[op.target as usize..].iter().take_while(|op| is_label(op)).count() as u32)
    };
    let used: Vec<Label> = ops.iter().filter(|op| op.instruction.target().is_some()).map(label).collect();
    let mut code = Vec::new();
    for (op, place) in ops.iter().zip(0..) {
        code.extend(used.contains(&Label(place)).then_some(Instruction::Label(Label(place))));
        match op.instruction {
            Instruction::Label(_) => {}
            Instruction::Branch(condition, _) => code.push(Instruction::Branch(condition, label(op))),
            Instruction::Jump(..) => code.push(Instruction::Jump(None, label(op))),
            other => code.push(other),
        }
    }
    code
}
