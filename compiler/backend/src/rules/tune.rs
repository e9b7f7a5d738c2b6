//! Finds a good plan for one function, by changing one choice at a time and keeping each change
//! that pays.
//!
//! It takes the byte IR, and gives machine code and the signature that callers then see. A trial
//! selects the whole function again, so the number of trials is limited by its length.

use rpg64_language::rules::program::{Function, Register};

use super::call_graph::Node;
use super::cells::{Cells, Slot};
use super::dead::drop_dead;
use super::flags::known_flags;
use super::ir::{Body, Exit, Step};
use super::liveness::Temporaries;
use super::machine::{ALL_REGISTERS, End, FLAGS, Resources, Routine, SIGN_AND_ZERO, resource};
use super::roll::is_worth_an_index;
use super::select::{Alternative, Plan, Selection, Survey, select};
use super::set::Set;
use super::signature::{Answer, Location, PerRegister, REGISTERS, Signature, Signatures, Writes};
use super::weights::{BYTE, Weights};

/// Changing a register may make a caller load it again. By custom X holds what lasts, and Y what
/// passes.
const CHANGE_COSTS: PerRegister<u32> = [0, BYTE, BYTE / 2];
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
    // A second round of these costs as much again, and gains next to nothing.
    tuner.try_favourites(&mut best);
    tuner.try_signatures(&mut best);
    tuner.try_alternatives(&mut best);
    let mut signature = tuner.signature(&best, function);
    if let [Location::Register(register)] = signature.result[..]
        && returns_with_flags_of(&best.routine, register)
    {
        signature.flags_show = Some(register);
        best.routine.returned |= SIGN_AND_ZERO;
    }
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
        let cost = self.cost(&selection) + stores_by_callers * 2 * BYTE;
        Trial {
            plan,
            routine: selection.routine,
            alternatives: selection.alternatives,
            needed_on_entry,
            cost,
        }
    }

    fn cost(&self, selection: &Selection) -> u32 {
        let routine = &selection.routine;
        let cells = self.survey.cells;
        let mut cost = 0;
        for (id, block) in &routine.blocks {
            let end_bytes = match block.end {
                End::Branch { .. } => 2,
                End::Jump(_) if !block.ops.is_empty() => 1,
                _ => 0,
            };
            let bytes = end_bytes + block.ops.iter().map(|op| op.bytes(cells)).sum::<u32>();
            let cycles = end_bytes + block.ops.iter().map(|op| op.cycles(cells)).sum::<u32>();
            cost += Weights { is_fast: self.node.is_fast }.cost(bytes, cycles, selection.frequencies[id]);
        }
        let changed = self.changed_registers(routine);
        let is_changed = |register: &Register| changed & resource(*register) != 0;
        let per_call: u32 =
            REGISTERS.into_iter().filter(is_changed).map(|register| CHANGE_COSTS[register as usize]).sum();
        cost + if self.is_free { per_call * self.node.calls.min(4) as u32 } else { 0 }
    }

    fn changed_registers(&self, routine: &Routine) -> Resources {
        routine.ops().fold(0, |changed, op| changed | op.writes) & ALL_REGISTERS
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
        let survey = self.survey;
        let favour = |plan: &mut Plan, slot: Slot, register: Option<Register>| {
            if register.is_some() && survey.body.free_parameters.contains(&slot) {
                pass_in(plan, slot, register);
            }
            plan.set_favourite(slot, register);
        };
        for &slot in &survey.candidates {
            let before = best.plan.favourite(slot);
            let last_resort =
                survey.is_live_in_loop(slot).then_some(Register::A).filter(|_| before != Some(Register::A));
            for favourite in
                [Some(Register::X), Some(Register::Y), last_resort].into_iter().filter(|new| *new != before)
            {
                self.attempt(best, |plan| favour(plan, slot, favourite));
            }
            // A register that another value has pays only if that one makes way.
            for [wanted, other] in [[Register::X, Register::Y], [Register::Y, Register::X]] {
                let rivals = Vec::from_iter(
                    best.plan.favouring(wanted).filter(|rival| survey.are_rivals(slot, *rival)),
                );
                if !rivals.is_empty() && best.plan.favourite(slot) != Some(wanted) {
                    self.attempt(best, |plan| {
                        rivals.iter().for_each(|rival| favour(plan, *rival, Some(other)));
                        favour(plan, slot, Some(wanted));
                    });
                }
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
            for answer in FLAGS
                .into_iter()
                .flat_map(|flag| [true, false].map(|when_true| Answer { flag, when_true }))
                .skip(1)
            {
                self.attempt(best, |plan| plan.answer = Some(answer));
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
        let mut changed = self.changed_registers(&best.routine);
        if !self.node.is_fast && is_worth_an_index(&best.routine, cells) {
            changed |= resource(Register::X);
        }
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
        displaced.into_iter().for_each(|displaced| plan.set_favourite(displaced, Some(REGISTERS[before])));
    }
}

fn returns_with_flags_of(routine: &Routine, register: Register) -> bool {
    let known = known_flags(routine);
    let mut returns = routine.order().into_iter().filter(|id| routine.blocks[*id].end == End::Return);
    returns.all(|id| known[id].shows & resource(register) != 0)
}
