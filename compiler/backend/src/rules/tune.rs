//! Finds a good plan for one function, by changing one choice at a time and keeping each change that pays.
//!
//! It takes the byte IR, and gives machine code and the signature that callers then see. A trial selects the whole
//! function again, so the number of trials is limited by its length.

use rpg64_language::rules::program::{Flag, Function, Register};

use super::call_graph::Node;
use super::cells::{Cells, Slot};
use super::dead::drop_dead;
use super::ir::{Body, Exit, Step};
use super::liveness::Temporaries;
use super::machine::{End, Routine, resource};
use super::select::{Alternative, Plan, Survey, select};
use super::set::Set;
use super::signature::{Answer, Location, REGISTERS, Signature, Signatures, Writes};

/// Costs are in these parts of a byte.
const BYTE: u32 = 16;
/// A cycle in a `fast` function, outside its loops. Elsewhere cycles only break ties.
const FAST_CYCLE: u32 = 3;
/// How many rounds a loop is taken to have, as a power of two.
const ROUNDS_SHIFT: u32 = 2;
/// Changing X or Y may make each caller load it again.
const CHANGED_REGISTER: u32 = 4;
/// The sites that all the trials of one function may select between them.
const MOST_SITES_TRIED: usize = 20_000;

pub struct Tuned {
    pub routine: Routine,
    pub temporaries: Temporaries,
    pub signature: Signature,
}

struct Trial {
    plan: Plan,
    routine: Routine,
    alternatives: Vec<Alternative>,
    needed_on_entry: Set,
    cost: u32,
}

struct Tuner<'a> {
    survey: &'a Survey<'a>,
    node: &'a Node,
    /// No convention fixes where its values are.
    is_free: bool,
    trials_left: usize,
}

pub fn tune(body: &Body, function: &Function, node: &Node, signatures: &Signatures, cells: &Cells) -> Tuned {
    let survey = Survey::new(body, signatures, cells);
    let trials_left = MOST_SITES_TRIED / survey.live_before.len();
    let mut tuner = Tuner { survey: &survey, node, is_free: function.convention.is_none(), trials_left };
    let mut best = tuner.run(survey.first_plan());
    loop {
        let cost = best.cost;
        tuner.try_favourites(&mut best);
        tuner.try_signatures(&mut best);
        tuner.try_alternatives(&mut best);
        if best.cost == cost {
            break;
        }
    }
    let signature = tuner.signature(&best, function);
    Tuned { routine: best.routine, signature, temporaries: survey.liveness.temporaries }
}

impl Tuner<'_> {
    fn run(&self, plan: Plan) -> Trial {
        let mut selection = select(self.survey, &plan);
        let temporaries = &self.survey.liveness.temporaries;
        let needed_on_entry = drop_dead(&mut selection.routine, self.survey.signatures, temporaries);
        let in_frame = self
            .survey
            .body
            .free_parameters
            .iter()
            .filter(|slot| temporaries.is_in(&needed_on_entry, **slot));
        let stores_by_callers = (in_frame.count() * self.node.calls) as u32;
        let cost = self.cost(&selection.routine) + stores_by_callers * 2 * BYTE;
        Trial {
            plan,
            routine: selection.routine,
            alternatives: selection.alternatives,
            needed_on_entry,
            cost,
        }
    }

    fn cost(&self, routine: &Routine) -> u32 {
        let cells = self.survey.cells;
        let mut cost = 0;
        for block in routine.blocks.values() {
            let end_bytes = match block.end {
                End::Branch { .. } => 2,
                End::Jump(_) if !block.ops.is_empty() => 1,
                _ => 0,
            };
            let bytes = end_bytes + block.ops.iter().map(|op| op.bytes(cells)).sum::<u32>();
            let cycles = end_bytes + block.ops.iter().map(|op| op.cycles(cells)).sum::<u32>();
            cost += bytes * BYTE;
            cost += if self.node.is_fast {
                (cycles * FAST_CYCLE) << (ROUNDS_SHIFT * block.depth.min(2))
            } else {
                cycles / 2
            };
        }
        let changed = self.changed_registers(routine) & !resource(Register::A);
        cost + if self.is_free {
            changed.count_ones() * CHANGED_REGISTER * self.node.calls.min(4) as u32
        } else {
            0
        }
    }

    fn changed_registers(&self, routine: &Routine) -> u8 {
        let all: u8 = REGISTERS.map(resource).iter().sum();
        routine.ops().fold(0, |changed, op| changed | op.effects(self.survey.signatures).writes) & all
    }

    fn attempt(&mut self, best: &mut Trial, change: impl FnOnce(&mut Plan)) {
        let Some(trials_left) = self.trials_left.checked_sub(1) else { return };
        self.trials_left = trials_left;
        let mut plan = best.plan.clone();
        change(&mut plan);
        let trial = self.run(plan);
        if trial.cost < best.cost {
            *best = trial;
        }
    }

    fn try_favourites(&mut self, best: &mut Trial) {
        for &slot in &self.survey.candidates {
            let before = best.plan.favourites.get(&slot).copied();
            for favourite in
                [Some(Register::X), Some(Register::Y), None].into_iter().filter(|new| *new != before)
            {
                let is_parameter = self.survey.body.free_parameters.contains(&slot);
                self.attempt(best, |plan| match favourite {
                    Some(register) if is_parameter => pass_in(plan, slot, Some(register)),
                    Some(register) => _ = plan.favourites.insert(slot, register),
                    None => _ = plan.favourites.remove(&slot),
                });
            }
        }
    }

    fn try_signatures(&mut self, best: &mut Trial) {
        for &slot in &self.survey.body.free_parameters {
            for register in [Some(Register::A), None] {
                let before = REGISTERS
                    .into_iter()
                    .find(|register| best.plan.arrivals[*register as usize] == Some(slot));
                if register != before
                    && self.survey.liveness.temporaries.is_in(&self.survey.live_before[0], slot)
                {
                    self.attempt(best, |plan| pass_in(plan, slot, register));
                }
            }
        }
        if self.is_free && best.plan.answer.is_some() {
            for (flag, when_true) in
                [(Flag::Carry, true), (Flag::Carry, false), (Flag::Zero, true), (Flag::Zero, false)]
            {
                self.attempt(best, |plan| plan.answer = Some(Answer { flag, when_true }));
            }
        }
    }

    fn try_alternatives(&mut self, best: &mut Trial) {
        // A change alters the alternatives after it, but seldom those before.
        let mut next = 0;
        while let Some(&alternative) = best.alternatives.get(next) {
            self.attempt(best, |plan| match alternative {
                Alternative::Way { site, way } => plan.ways[site] = Some(way),
                Alternative::Pin { block, register } => plan.flipped_pins[block][register as usize] ^= true,
            });
            next += 1;
        }
    }

    fn signature(&self, best: &Trial, function: &Function) -> Signature {
        let Survey { body, signatures, cells, .. } = *self.survey;
        let mut signature = signatures[body.function].clone();
        let blocks = || self.survey.flow.order.iter().map(|id| &body.blocks[*id]);
        signature.never_returns =
            !function.catches_leave && !blocks().any(|block| matches!(block.exit, Exit::Return { .. }));
        signature.writes = Writes::default();
        for step in blocks().flat_map(|block| &block.steps) {
            step.for_each_target(signatures, |target| signature.writes.add(target, cells));
            match step {
                Step::Call { callee, .. } => signature.writes.absorb(&signatures[*callee].writes),
                Step::Forget | Step::CatchLeave => signature.writes = Writes::everything(),
                Step::Compute(_) => {}
            }
        }
        let changed = self.changed_registers(&best.routine);
        for register in REGISTERS {
            let is_result = signature.result.contains(&Location::Register(register));
            let is_untouched = changed & resource(register) == 0 && !function.catches_leave;
            signature.keeps[register as usize] |= is_untouched && !is_result;
        }
        if self.is_free {
            signature.answer = best.plan.answer;
            let bytes = body.free_parameters.chunk_by(|a, b| a.cell == b.cell);
            signature.parameters =
                bytes.map(|slots| slots.iter().map(|slot| self.location(best, *slot)).collect()).collect();
        }
        signature
    }

    fn location(&self, best: &Trial, parameter: Slot) -> Location {
        let arrives_in = |register: &Register| best.plan.arrivals[*register as usize] == Some(parameter);
        match REGISTERS.into_iter().find(arrives_in) {
            Some(register) if best.needed_on_entry.low() & resource(register) != 0 => {
                Location::Register(register)
            }
            _ if self.survey.liveness.temporaries.is_in(&best.needed_on_entry, parameter) => {
                Location::Memory(parameter)
            }
            _ => Location::Nowhere,
        }
    }
}

/// Moves a parameter to a register or to the frame. The one that had that register takes its place.
fn pass_in(plan: &mut Plan, parameter: Slot, register: Option<Register>) {
    let before = plan.arrivals.iter().position(|arrival| *arrival == Some(parameter));
    let displaced = register.and_then(|register| plan.arrivals[register as usize].replace(parameter));
    if let Some(before) = before.filter(|_| displaced != Some(parameter)) {
        plan.arrivals[before] = displaced;
        plan.favourites.extend(displaced.map(|displaced| (displaced, REGISTERS[before])));
    }
    plan.favourites
        .extend(register.filter(|register| *register != Register::A).map(|register| (parameter, register)));
}
