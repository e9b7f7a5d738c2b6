//! Finds the code that cares what is on the stack, such as a routine that drops its return address.
//!
//! A call of any other code may be made from one level higher or lower without its noticing.

use rustc_hash::FxHashMap;

use super::body::{Bodies, Body, Step};
use crate::{Expr, Instruction, Mnemonic, Mode, Name};

/// From here on a reach counts as having no end.
const BOUNDLESS: u8 = 8;
const RETURN_ADDRESS_BYTES: u8 = 2;

/// The *reach* of a place is how many of the bytes that are on the stack there may later be pulled,
/// other than by returning.
#[derive(Clone, Default, PartialEq)]
pub struct Reaches {
    /// Only those above 0.
    of_labels: FxHashMap<Name, u8>,
    /// The most of any label that a computed jump could lead to.
    of_computed_jumps: u8,
    /// The most after any `txs`.
    of_restored_stacks: u8,
}

impl Reaches {
    pub fn of(bodies: &Bodies) -> Self {
        let code = bodies.all.iter().filter(|body| body.has_code());
        let code = Vec::from_iter(code.map(|body| (body, counted_loops(body))));
        let mut reaches = Self::default();
        loop {
            let before = reaches.clone();
            code.iter().rev().for_each(|(body, counted)| reaches.walk_back(body, counted));
            let taken = reaches.of_labels.iter().filter(|(name, _)| bodies.addresses_taken.contains(*name));
            reaches.of_computed_jumps = taken.map(|(_, reach)| *reach).max().unwrap_or(0);
            if reaches == before {
                return reaches;
            }
        }
    }

    /// Whether the code that this jump or call leads to uses its return address only to return.
    pub fn is_plain(&self, jump: &Step) -> bool {
        self.of_target(jump) == 0
    }

    fn of_target(&self, jump: &Step) -> u8 {
        let is_rom =
            |jump: &Instruction| jump.mode != Mode::Indirect && matches!(jump.operand, Expr::Number(_));
        match jump.target() {
            Some(label) => self.of_labels.get(label).copied().unwrap_or(0),
            None if jump.instruction().is_some_and(is_rom) => 0,
            None => self.of_computed_jumps,
        }
    }

    fn walk_back(&mut self, body: &Body, counted_loops: &[usize]) {
        let less =
            |reach: u8, pushed: u8| if reach >= BOUNDLESS { reach } else { reach.saturating_sub(pushed) };
        let mut reach = 0;
        for (index, step) in body.steps.iter().enumerate().rev() {
            let Some(instruction) = step.instruction() else { continue };
            let follows_push = index > 0 && body.steps[index - 1].is(Mnemonic::Pha);
            let precedes_store = || body.steps.get(index + 1).is_some_and(|next| next.is(Mnemonic::Stx));
            reach = match instruction.mnemonic {
                Mnemonic::Pla | Mnemonic::Plp => BOUNDLESS.min(reach + 1),
                Mnemonic::Pha | Mnemonic::Php => less(reach, 1),
                Mnemonic::Jsr => reach.max(less(self.of_target(step), RETURN_ADDRESS_BYTES)),
                Mnemonic::Jmp => self.of_target(step),
                // It jumps to the address that was just pushed.
                Mnemonic::Rts if follows_push => self.of_computed_jumps + RETURN_ADDRESS_BYTES,
                Mnemonic::Rts | Mnemonic::Rti => 0,
                // It only notes the level, to come back to it.
                Mnemonic::Tsx if precedes_store() => reach.max(self.of_restored_stacks),
                Mnemonic::Tsx => BOUNDLESS,
                Mnemonic::Txs => {
                    self.of_restored_stacks = self.of_restored_stacks.max(reach);
                    0
                }
                _ if step.is_branch() && !counted_loops.contains(&index) => reach.max(self.of_target(step)),
                _ => reach,
            }
            .min(BOUNDLESS);
            if reach > 0 {
                self.of_labels.extend(step.names().map(|name| (name.clone(), reach)));
            }
        }
    }
}

/// The branches that close a loop which pulls more than it pushes. Such a loop is taken to pull
/// what an earlier one has pushed, as when a number's digits are printed.
fn counted_loops(body: &Body) -> Vec<usize> {
    let closes_one = |index: &usize| {
        let Some(target) = body.steps[*index].target() else { return false };
        let before = &body.steps[..*index];
        let start = before.iter().rposition(|step| step.names().any(|name| name == target));
        start.is_some_and(|start| before[start..].iter().map(bytes_pushed).sum::<i32>() < 0)
    };
    if !body.steps.iter().any(|step| bytes_pushed(step) < 0) {
        return Vec::new();
    }
    (0..body.steps.len()).filter(|index| body.steps[*index].is_branch()).filter(closes_one).collect()
}

/// Negative for a pull.
pub fn bytes_pushed(step: &Step) -> i32 {
    match step.instruction().map(|instruction| instruction.mnemonic) {
        Some(Mnemonic::Pha | Mnemonic::Php) => 1,
        Some(Mnemonic::Pla | Mnemonic::Plp) => -1,
        _ => 0,
    }
}
