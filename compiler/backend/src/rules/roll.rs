//! Turns the same few instructions on one byte of a number after another into a loop.
//!
//! The index counts up to 0 from below, so no comparison spoils the carry. Such a loop is slower,
//! and is only for code that is not `fast`. It takes a routine whose cells all have their places.

use rpg64_assembler::Mnemonic::{self, *};
use rpg64_language::rules::program::Register;

use super::cells::{Byte, Cells, Role, Slot, ZeroPage};
use super::dead::Needs;
use super::ir::{BlockId, Flag};
use super::liveness::Temporaries;
use super::machine::{Block, End, Op, Operand, Routine, SIGN_AND_ZERO, resource};
use super::signature::Signatures;

/// `lda`, `adc` and `sta`.
const LONGEST_ROUND: usize = 3;
/// `ldx #`, `inx` and `bne`.
const LOOP_BYTES: u32 = 5;
/// A caller's `stx` and `ldx`.
const RELOADING_BYTES: u32 = 4;

/// Instructions in a row that a loop can stand for.
struct Run {
    block: BlockId,
    start: usize,
    /// Those of the first round. A `cmp` there is an `sbc`, after which `needs_carry`.
    round: Vec<Op>,
    rounds: usize,
    needs_carry: bool,
    index: Register,
    saving: u32,
}

pub fn roll_loops(routine: &mut Routine, signatures: &Signatures, cells: &Cells) {
    while let Some(run) = find_run(routine, signatures, cells) {
        replace(routine, &run, cells);
    }
}

/// Whether loops would save more than it may cost the callers if the routine changed X.
pub fn is_worth_an_index(routine: &Routine, cells: &Cells) -> bool {
    let has_long_run = |(block, Block { ops, .. }): (BlockId, &Block)| {
        shapes(ops)
            .filter_map(|(start, length)| run_at(block, ops, start, length, cells))
            .any(|run| run.saving > RELOADING_BYTES)
    };
    routine.blocks.iter().any(has_long_run)
}

/// Each start and length that a first round could have.
fn shapes(ops: &[Op]) -> impl Iterator<Item = (usize, usize)> {
    let lengths = |start: usize| 1..=LONGEST_ROUND.min((ops.len() - start) / 2);
    (0..ops.len()).flat_map(move |start| lengths(start).map(move |length| (start, length)))
}

fn find_run(routine: &Routine, signatures: &Signatures, cells: &Cells) -> Option<Run> {
    let order = routine.order();
    let temporaries = Temporaries::default();
    let needs = Needs::of(routine, &order, signatures, &temporaries);
    let keeps = signatures[routine.function].keeps;
    for block in order {
        let ops = &routine.blocks[block].ops;
        for (start, length) in shapes(ops) {
            let Some(run) = run_at(block, ops, start, length, cells) else { continue };
            let needed = needs.after_each(routine, block)[start + length * run.rounds - 1].low();
            // Only `zp,x` wraps within the zero page.
            let can_use_y = !run
                .round
                .iter()
                .any(|op| matches!(op.operand, Operand::Direct(slot) if is_in_zero_page(slot, cells)));
            let is_free = |index: &Register| needed & resource(*index) == 0 && !keeps[*index as usize];
            let index =
                [Register::X, Register::Y].into_iter().take(if can_use_y { 2 } else { 1 }).find(is_free);
            if let Some(index) = index.filter(|_| needed & SIGN_AND_ZERO == 0) {
                return Some(Run { index, ..run });
            }
        }
    }
    None
}

/// Only if a loop would be shorter.
fn run_at(block: BlockId, ops: &[Op], start: usize, length: usize, cells: &Cells) -> Option<Run> {
    let first = &ops[start..start + length];
    let can_index = |op: &Op| match op.operand {
        Operand::Direct(slot) => cells.role(slot) != Role::Anywhere && !cells.is_volatile(Byte::Direct(slot)),
        operand => matches!(operand, Operand::Immediate(_)),
    };
    let needs_carry = matches!(first, [Op { mnemonic: Lda, .. }, Op { mnemonic: Cmp, .. }]);
    let in_loop = |op: &Op| if needs_carry && op.mnemonic == Cmp { Sbc } else { op.mnemonic };
    if !first.iter().all(|op| can_index(op) && matches!(in_loop(op), Lda | Sta | Adc | Sbc | And | Ora | Eor))
    {
        return None;
    }
    let repeats = |(number, round): &(i64, &[Op])| {
        round
            .iter()
            .zip(first)
            .all(|(op, model)| op.mnemonic == in_loop(model) && op.operand == moved(model.operand, *number))
    };
    let rounds = 1 + (1..128).zip(ops[start + length..].chunks_exact(length)).take_while(repeats).count();
    let saved = first.iter().map(|op| op.bytes(cells)).sum::<u32>() * (rounds as u32 - 1);
    let saving = saved.saturating_sub(LOOP_BYTES + u32::from(needs_carry));
    (saving > 0).then(|| {
        let round = first.iter().map(|op| Op::new(in_loop(op), op.operand)).collect();
        Run { block, start, round, rounds, needs_carry, index: Register::X, saving }
    })
}

fn moved(operand: Operand, bytes: i64) -> Operand {
    if let Operand::Direct(slot) = operand { Operand::Direct(slot.plus(bytes)) } else { operand }
}

fn is_in_zero_page(slot: Slot, cells: &Cells) -> bool {
    cells.all[slot.cell].zero_page == ZeroPage::Always
}

fn replace(routine: &mut Routine, run: &Run, cells: &Cells) {
    let [load, count]: [Mnemonic; 2] = if run.index == Register::X { [Ldx, Inx] } else { [Ldy, Iny] };
    let rounds = run.rounds as i64;
    let indexed = |op: &Op| match op.operand {
        Operand::Direct(slot) => {
            let base = slot.plus(if is_in_zero_page(slot, cells) { rounds } else { rounds - 256 });
            Op::new(op.mnemonic, Operand::Indexed(base, run.index))
        }
        _ => *op,
    };
    let before = &mut routine.blocks[run.block];
    let rest = before.ops.drain(run.start..).skip(run.round.len() * run.rounds).collect();
    let after = Block { ops: rest, end: before.end };
    before.ops.extend(run.needs_carry.then(|| Op::implied(Sec)));
    before.ops.push(Op::new(load, Operand::Immediate(Byte::Constant(-rounds as u8))));
    routine.may_loop = true;
    let after = routine.blocks.push(after);
    let end = End::Branch { flag: Flag::Zero, set: after, clear: routine.blocks.next_key() };
    let ops = run.round.iter().map(indexed).chain([Op::implied(count)]).collect();
    routine.blocks[run.block].end = End::Jump(routine.blocks.push(Block { ops, end }));
}
