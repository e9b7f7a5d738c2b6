//! Drops the spills that nothing reads, and straightens the jumps that this leaves.

use rustc_hash::{FxHashMap, FxHashSet};

use super::liveness::Liveness;
use super::machine;
use super::machine::Instruction::{self, Branch, Call, Jump, Label, Return, Spill, Store};

/// The most instructions that are copied to save a jump to the end.
const MAX_COPIED_TAIL: usize = 6;

pub fn drop_unread_spills(code: &mut Vec<Instruction>, result_bytes: u8) {
    let mut live = Liveness::at_return(result_bytes);
    code.reverse();
    code.retain_mut(|instruction| {
        match *instruction {
            Spill(_, cell) if !live.has(cell) => return false,
            Spill(register, cell) => {
                live.write(cell);
                *instruction = Store(register, cell);
            }
            Label(label) => live.label(label),
            Branch(_, target) => live.branch(target),
            Jump(_, target) => live.jump(target),
            Call(call) => {
                super::calls::Call::writes().for_each(|cell| live.write(cell));
                call.reads().for_each(|cell| live.read(cell));
            }
            // A kernel's stores count as reads, which spares following its loop.
            other => other.cell().into_iter().for_each(|cell| live.read(cell)),
        }
        true
    });
    code.reverse();
}

/// Closes the gaps left by temporaries that never leave the registers.
pub fn pack_temps(code: &mut [Instruction]) {
    let mut slots = FxHashMap::default();
    for cell in code.iter_mut().filter_map(Instruction::cell_mut) {
        if let machine::Cell::Temp(slot) = cell {
            let next = slots.len() as u32;
            *slot = *slots.entry(*slot).or_insert(next);
        }
    }
}

/// With `copies_tails`, a jump to a short way out becomes a copy of it, even where that is longer.
pub fn straighten(code: &mut Vec<Instruction>, copies_tails: bool) {
    while let Some(straighter) = straightened(code, copies_tails) {
        *code = straighter;
    }
}

fn straightened(code: &[Instruction], copies_tails: bool) -> Option<Vec<Instruction>> {
    let is_label = |instruction: &&Instruction| matches!(instruction, Label(_));
    let places: FxHashMap<machine::Label, usize> = code
        .iter()
        .enumerate()
        .filter_map(
            |(place, instruction)| if let Label(label) = instruction { Some((*label, place)) } else { None },
        )
        .collect();
    let used: FxHashSet<machine::Label> =
        code.iter().filter_map(|instruction| instruction.target()).collect();
    let from =
        |label: machine::Label| code[places[&label]..].iter().filter(|instruction| !is_label(instruction));
    let comes_next = |place: usize, label: machine::Label| {
        code[place..].iter().take_while(is_label).any(|next| *next == Label(label))
    };
    let (mut result, mut place, mut is_reached) = (Vec::with_capacity(code.len()), 0, true);
    while let Some(&instruction) = code.get(place) {
        place += 1;
        match instruction {
            Label(label) if !used.contains(&label) => continue,
            Label(_) => result.push(instruction),
            _ if !is_reached => continue,
            Branch(_, target) | Jump(_, target) if comes_next(place, target) => continue,
            Branch(condition, over)
                if let Jump(_, target) = code[place]
                    && comes_next(place + 1, over) =>
            {
                result.push(Branch(condition.opposite(), target));
                place += 1;
            }
            Branch(condition, target) if let Some(&Jump(_, onwards)) = from(target).next() => {
                result.push(Branch(condition, onwards))
            }
            Jump(sure, target) if let Some(&Jump(_, onwards)) = from(target).next() => {
                result.push(Jump(sure, onwards))
            }
            Jump(_, target) => {
                let tail: Vec<Instruction> = from(target).take(MAX_COPIED_TAIL + 1).copied().collect();
                let is_straight = tail.iter().all(|instruction| instruction.target().is_none());
                let is_copied =
                    is_straight && tail.last() == Some(&Return) && (copies_tails || tail.len() == 1);
                result.extend(if is_copied { tail } else { vec![instruction] });
            }
            _ => result.push(instruction),
        }
        is_reached = !matches!(result.last(), Some(Jump(..) | Return));
    }
    (result != code).then_some(result)
}
