//! Chooses 6502 instructions for the byte IR, by a beam search over what the registers and flags hold.
//!
//! Every outcome is spilled to its cell at once, so any choice is right. A spill is charged only when the
//! cell is read from memory; the others are dropped afterwards.

mod attempt;
mod forms;
mod state;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ir::{Program, Step};
use super::liveness::Liveness;
use super::machine::{Cell, Instruction, Label, Register, Setting};
use attempt::Attempt;
use state::State;

/// What a byte and a cycle are each worth.
#[derive(Clone, Copy)]
pub struct Prices {
    pub byte: u32,
    pub cycle: u32,
}

/// How often the start of a routine runs. Each branch is taken to halve that.
const ALWAYS: u32 = 16;

/// What the instructions of one step must respect.
struct Context {
    live_after: Vec<Cell>,
    carry_is_live: bool,
    frequency: u32,
    /// For a branch within the step.
    spare_label: Label,
    prices: Prices,
    setting: Setting,
}

/// One way to compile the steps so far.
#[derive(Clone)]
struct Path {
    /// `None` after a jump.
    state: Option<State>,
    /// The states in which labels further on are jumped to.
    waiting: Rc<Vec<(Label, State)>>,
    cost: u64,
    /// Its last instruction in the trail.
    last: Option<u32>,
}

/// The instructions of all paths, each with the one before it.
type Trail = Vec<(Instruction, Option<u32>)>;

pub fn select(program: &Program, prices: Prices, setting: Setting, width: usize) -> Vec<Instruction> {
    let mut trail = Trail::new();
    let mut paths = vec![Path { state: Some(State::default()), waiting: Rc::default(), cost: 0, last: None }];
    let mut successors: Vec<(u64, Path)> = Vec::new();
    let contexts = contexts(program, prices, setting);
    for (step, context) in program.steps.iter().zip(&contexts) {
        for path in paths.drain(..) {
            extend(&path, step, context, &mut trail, &mut successors);
        }
        successors.sort_by_key(|(outlook, _)| *outlook);
        for (_, path) in successors.drain(..) {
            if paths.len() < width
                && !paths.iter().any(|kept| kept.state == path.state && kept.waiting == path.waiting)
            {
                paths.push(path);
            }
        }
    }
    let finished = paths
        .into_iter()
        .map(|path| Attempt::new(&path, &contexts[program.steps.len()], &mut trail).finish());
    let last = finished.min_by_key(|path| path.cost).and_then(|path| path.last);
    let backwards = std::iter::successors(last, |place| trail[*place as usize].1);
    let mut instructions: Vec<_> = backwards.map(|place| trail[place as usize].0).collect();
    instructions.reverse();
    instructions
}

fn extend(path: &Path, step: &Step, context: &Context, trail: &mut Trail, successors: &mut Vec<(u64, Path)>) {
    if path.state.is_none() && !matches!(step, Step::Label(_)) {
        return successors.push((path.cost, path.clone()));
    }
    let refuges = [Register::X, Register::Y]
        .map(|refuge| Attempt::new(path, context, trail).could_save_in(refuge).then_some(refuge));
    for &form in forms::of(step) {
        let mut attempt = Attempt::new(path, context, trail);
        if attempt.step(step, form).is_none() {
            continue;
        }
        let loses_a_value = attempt.has_changed_a;
        successors.push(attempt.end_step());
        for refuge in refuges.into_iter().flatten().filter(|_| loses_a_value) {
            let mut attempt = Attempt::new(path, context, trail);
            attempt.emit(Instruction::Transfer(Register::A, refuge));
            successors.extend(attempt.step(step, form).map(|()| attempt.end_step()));
        }
    }
}

/// One for each step, and one for the return.
fn contexts(program: &Program, prices: Prices, setting: Setting) -> Vec<Context> {
    let (mut live, mut carry_is_live) = (Liveness::at_return(program.result_bytes), false);
    let context = |live: &Liveness, carry_is_live: bool, number: usize| Context {
        live_after: live.cells.clone(),
        carry_is_live,
        frequency: ALWAYS,
        spare_label: Label(program.labels + number as u32),
        prices,
        setting,
    };
    let mut contexts = vec![context(&live, false, program.steps.len())];
    for (number, step) in program.steps.iter().enumerate().rev() {
        live.follow(step);
        contexts.push(context(&live, carry_is_live, number));
        live.pass(step);
        carry_is_live = step.needs_carry(carry_is_live);
    }
    contexts.reverse();
    let (mut frequency, mut arriving) = (ALWAYS, FxHashMap::<Label, u32>::default());
    for (step, context) in program.steps.iter().zip(&mut contexts) {
        if let Step::Label(label) = step {
            frequency += arriving.get(label).unwrap_or(&0);
        }
        context.frequency = frequency.max(1);
        if let Step::Branch { target, .. } | Step::Jump(target) = *step {
            let leaving = if matches!(step, Step::Jump(_)) { frequency } else { frequency / 2 };
            *arriving.entry(target).or_default() += leaving;
            frequency -= leaving;
        }
    }
    contexts
}
