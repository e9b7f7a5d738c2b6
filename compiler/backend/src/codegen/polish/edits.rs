//! The kinds of change, each of which goes through all its instances.
//!
//! A kind makes one change and hands the code on, to a further kind or to the judge. If the answer is `true`
//! it stops there, and otherwise it takes the change back.

use std::ops::Range;

use super::vocabulary;
use crate::codegen::machine::Register::{A, X, Y};
use crate::codegen::machine::{Condition, Instruction, Label, Operand};
use crate::codegen::processor::{Op, Processor};

type Onward<'a> = &'a mut dyn FnMut(&mut [Op]) -> bool;

/// How far an instruction is moved, or a register exchanged, along with a further change.
const REACH: usize = 8;
const USUAL_CONSTANTS: [Operand; 3] = [Operand::Constant(0), Operand::Constant(1), Operand::Constant(0xFF)];

/// What may be put in each place of some code. The last instruction stays, so that nothing runs past the end.
pub struct Edits {
    nothing: Op,
    /// For each place, instructions much like the one there.
    relatives: Vec<Vec<Op>>,
    /// For each place, all instructions with the operands of that one and the next two.
    local: Vec<Vec<Op>>,
    /// For each pair of registers and each place.
    exchanged: [Vec<Op>; 3],
    /// All instructions with any operand of the code.
    any: Vec<Op>,
    branches: [Op; 6],
}

impl Edits {
    pub fn of(ops: &[Op], processor: &Processor) -> Self {
        let ready = |instructions: Vec<Instruction>| instructions.into_iter().map(|one| processor.op(one));
        let over = |ops: &[Op], constants: &[Operand]| {
            let operands = ops.iter().filter_map(|op| op.instruction.operand());
            Vec::from_iter(ready(vocabulary::over(operands.chain(constants.iter().copied()))))
        };
        let conditions = [Condition::Carry, Condition::Zero, Condition::Negative];
        let branches = std::array::from_fn(|number| {
            processor.op(Instruction::Branch(conditions[number / 2](number % 2 == 1), Label(0)))
        });
        let relatives = |op: &Op| match op.instruction {
            Instruction::Branch(..) => branches.map(|branch| branch.going_to(op.target)).into(),
            other => ready(vocabulary::relatives(other)).collect(),
        };
        let local = |place: usize| over(&ops[place..ops.len().min(place + 3)], &USUAL_CONSTANTS[..1]);
        let exchanged = [[A, X], [A, Y], [X, Y]].map(|pair| {
            let changed = |op: &Op| vocabulary::exchanged(op.instruction, pair).map(|one| processor.op(one));
            ops.iter().map(|op| changed(op).unwrap_or(*op).going_to(op.target)).collect()
        });
        Self {
            nothing: processor.op(Instruction::Label(Label(0))),
            relatives: ops.iter().map(relatives).collect(),
            local: (0..ops.len()).map(local).collect(),
            exchanged,
            any: over(ops, &USUAL_CONSTANTS),
            branches,
        }
    }

    /// The kinds that have few instances.
    pub fn try_simple(&self, ops: &mut [Op], judge: Onward) -> bool {
        let all = 0..ops.len();
        self.remove(ops, all.clone(), judge)
            || self.replace(ops, &|old, new| new.bytes <= old.bytes, judge)
            || self.vary(ops, all.clone(), &mut |ops| judge(ops) || self.remove(ops, all.clone(), judge))
            || self.shift(ops, all.len(), &mut |ops, _| judge(ops))
            || self.exchange(ops, &mut |ops, _| judge(ops))
            || self.redirect(ops, judge)
            || self.remove(ops, all.clone(), &mut |ops| self.remove(ops, all.clone(), judge))
    }

    /// The others.
    pub fn try_further(&self, ops: &mut [Op], judge: Onward) -> bool {
        let all = 0..ops.len();
        self.shift(ops, REACH, &mut |ops, near| self.remove(ops, near, judge))
            || self.exchange(ops, &mut |ops, near| self.remove(ops, near, judge))
            || self.merge(ops, judge)
            || self.vary_twice(ops, judge)
            || self.replace(ops, &|_, _| true, &mut |ops| self.remove(ops, all.clone(), judge))
            || self.rewrite_three(ops, judge)
    }

    fn remove(&self, ops: &mut [Op], within: Range<usize>, onward: Onward) -> bool {
        places(ops, within).any(|place| put(ops, place, [self.nothing], onward))
    }

    fn vary(&self, ops: &mut [Op], within: Range<usize>, onward: Onward) -> bool {
        places(ops, within).any(|place| put(ops, place, self.relatives[place].iter().copied(), onward))
    }

    /// Two neighbours change, as a comparison and its branch do, and an instruction near them goes.
    fn vary_twice(&self, ops: &mut [Op], onward: Onward) -> bool {
        places(ops, 0..ops.len()).any(|place| {
            self.vary(ops, place..place + 1, &mut |ops| {
                self.vary(ops, place + 1..place + REACH, &mut |ops| {
                    onward(ops) || self.remove(ops, around(place..place + REACH), onward)
                })
            })
        })
    }

    fn replace(&self, ops: &mut [Op], is_tried: &dyn Fn(&Op, &Op) -> bool, onward: Onward) -> bool {
        places(ops, 0..ops.len()).any(|place| {
            let old = ops[place];
            put(ops, place, self.any.iter().copied().filter(|new| is_tried(&old, new)), onward)
        })
    }

    /// Every branch to a later place, with one instruction more or less. That joins endings, or skips work.
    fn redirect(&self, ops: &mut [Op], onward: Onward) -> bool {
        let end = ops.len();
        places(ops, 0..end).any(|place| {
            let branches = (place + 2..end)
                .flat_map(|target| self.branches.map(|branch| branch.going_to(target as u32)));
            put(ops, place, branches, &mut |ops| {
                onward(ops) || self.remove(ops, place + 1..place + 3, onward)
            })
        })
    }

    /// One instruction in the place of three.
    fn merge(&self, ops: &mut [Op], onward: Onward) -> bool {
        self.in_threes(ops, &mut |ops, place| {
            put(ops, place + 1, [self.nothing], &mut |ops| put(ops, place, self.any.iter().copied(), onward))
        })
    }

    /// Any two instructions in the place of three.
    fn rewrite_three(&self, ops: &mut [Op], onward: Onward) -> bool {
        self.in_threes(ops, &mut |ops, place| {
            let choices = self.local[place].iter().copied();
            put(ops, place, choices.clone(), &mut |ops| put(ops, place + 1, choices.clone(), onward))
        })
    }

    /// Removes the last of each three instructions, and hands on the place of the first.
    fn in_threes(&self, ops: &mut [Op], onward: &mut dyn FnMut(&mut [Op], usize) -> bool) -> bool {
        places(ops, 0..ops.len().saturating_sub(3))
            .any(|place| self.remove(ops, place + 2..place + 3, &mut |ops| onward(ops, place)))
    }

    /// Moves one instruction. Hands on the places near the change too.
    fn shift(
        &self,
        ops: &mut [Op],
        reach: usize,
        onward: &mut dyn FnMut(&mut [Op], Range<usize>) -> bool,
    ) -> bool {
        let before = ops.to_vec();
        for from in places(ops, 0..ops.len()) {
            for to in (from.saturating_sub(reach)..(from + reach).min(ops.len() - 1)).filter(|to| *to != from)
            {
                let span = from.min(to)..from.max(to) + 1;
                let by = if from < to { -1 } else { 1 };
                ops[span.clone()].rotate_left(if from < to { 1 } else { span.len() - 1 });
                // Only labels are gone to, and the one that moves is no label.
                for op in ops.iter_mut().filter(|op| span.contains(&(op.target as usize))) {
                    op.target = op.target.saturating_add_signed(by);
                }
                if onward(ops, around(span)) {
                    return true;
                }
                ops.copy_from_slice(&before);
            }
        }
        false
    }

    /// Exchanges two registers in a stretch of code.
    fn exchange(&self, ops: &mut [Op], onward: &mut dyn FnMut(&mut [Op], Range<usize>) -> bool) -> bool {
        let before = ops.to_vec();
        for exchanged in &self.exchanged {
            let differs = |place: &usize| exchanged[*place].instruction != before[*place].instruction;
            for start in (0..ops.len()).filter(differs) {
                for end in (start..ops.len()).filter(differs).take(REACH) {
                    ops[end] = exchanged[end];
                    if onward(ops, around(start..end + 1)) {
                        return true;
                    }
                }
                ops.copy_from_slice(&before);
            }
        }
        false
    }
}

fn around(span: Range<usize>) -> Range<usize> {
    span.start.saturating_sub(2)..span.end + 2
}

/// Those that hold an instruction, but for the last.
fn places(ops: &[Op], within: Range<usize>) -> impl Iterator<Item = usize> + use<> {
    let within = within.start..within.end.min(ops.len() - 1);
    // No code that is polished has more places than this has bits.
    let mut filled = within.filter(|place| ops[*place].bytes > 0).fold(0_u128, |set, place| set | 1 << place);
    std::iter::from_fn(move || {
        let place = (filled != 0).then(|| filled.trailing_zeros() as usize);
        filled &= filled.wrapping_sub(1);
        place
    })
}

fn put(ops: &mut [Op], place: usize, choices: impl IntoIterator<Item = Op>, onward: Onward) -> bool {
    let old = ops[place];
    for choice in choices {
        ops[place] = choice;
        if onward(ops) {
            return true;
        }
    }
    ops[place] = old;
    false
}
