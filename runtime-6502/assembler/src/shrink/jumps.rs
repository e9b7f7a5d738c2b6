//! Shortens the jumps and returns within each procedure. All of it saves cycles too.

use rustc_hash::FxHashSet;

use super::body::{Bodies, Body, Step};
use super::stack::Reaches;
use crate::code::rts;
use crate::{Instruction, Mnemonic, Name};

pub fn shorten(bodies: &mut Bodies) {
    let reaches = Reaches::of(bodies);
    let entries = bodies.entries();
    for body in bodies.all.iter_mut().filter(|body| !body.is_fixed && body.has_code()) {
        return_at_once(body);
        jump_instead_of_calling(body, &reaches);
        drop_unreachable(body, &entries);
        drop_jumps_to_next(body);
        share_returns(body, &entries);
    }
}

/// A jump to `rts` becomes `rts`.
fn return_at_once(body: &mut Body) {
    let returns = body.steps.iter().filter(|step| step.is(Mnemonic::Rts));
    let returns = Vec::from_iter(returns.flat_map(Step::names).cloned());
    for step in body.steps.iter_mut().filter(|step| step.is(Mnemonic::Jmp)) {
        if step.target().is_some_and(|target| returns.contains(target)) {
            step.replace(rts());
        }
    }
}

/// `jsr` before `rts` becomes `jmp`.
fn jump_instead_of_calling(body: &mut Body, reaches: &Reaches) {
    for index in 1..body.steps.len() {
        let Ok([call, next]) = body.steps.get_disjoint_mut([index - 1, index]) else { continue };
        if call.is(Mnemonic::Jsr) && next.is(Mnemonic::Rts) && reaches.is_plain(call) {
            let Some(instruction) = call.instruction().cloned() else { continue };
            call.replace(Instruction { mnemonic: Mnemonic::Jmp, ..instruction });
        }
    }
}

fn drop_unreachable(body: &mut Body, entries: &FxHashSet<Name>) {
    let targets = FxHashSet::from_iter(body.steps.iter().filter_map(Step::target).cloned());
    let mut is_reached = true;
    body.steps.retain(|step| {
        is_reached |= step.names().any(|name| targets.contains(name) || entries.contains(name));
        let is_kept = is_reached || step.instruction().is_none();
        is_reached &= !step.ends_flow();
        is_kept
    });
}

fn drop_jumps_to_next(body: &mut Body) {
    for index in (1..body.steps.len()).rev() {
        if body.goes_ahead(index - 1, 1) {
            body.remove(index - 1);
        }
    }
}

/// An `rts` that only branches lead to goes, if they all reach another.
fn share_returns(body: &mut Body, entries: &FxHashSet<Name>) {
    for index in (1..body.steps.len()).rev() {
        let spare = &body.steps[index];
        let is_only_branched_to = spare.is(Mnemonic::Rts)
            && body.steps[index - 1].ends_flow()
            && !spare.names().any(|name| entries.contains(name));
        if !is_only_branched_to {
            continue;
        }
        let leads_here = |from: &usize| spare.names().any(|name| Some(name) == body.steps[*from].target());
        let branches = Vec::from_iter((0..body.steps.len()).filter(leads_here));
        let serves = |other: &usize| {
            let is_another = *other != index && body.steps[*other].is(Mnemonic::Rts);
            is_another && branches.iter().all(|from| is_in_reach(&body.steps, *from, *other))
        };
        if let Some(other) = (0..body.steps.len()).find(serves) {
            let labels = std::mem::take(&mut body.steps[index].labels);
            body.steps[other].labels.extend(labels);
            body.steps.remove(index);
        }
    }
}

/// Whether a branch at the one step reaches the other.
fn is_in_reach(steps: &[Step], from: usize, to: usize) -> bool {
    let between = if from < to { &steps[from + 1..to] } else { &steps[to..=from] };
    between.iter().map(|step| step.size).sum::<usize>() <= i8::MAX as usize
}
