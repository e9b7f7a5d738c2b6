//! What selection needs to know about a function, worked out once for all the plans that are tried
//! on it.

use cranelift_entity::SecondaryMap;
use rpg64_language::rules::program::Register;

use rustc_hash::FxHashMap;

use super::Plan;
use crate::rules::cells::{Byte, Cells, Slot};
use crate::rules::flow::Flow;
use crate::rules::ir::{BlockId, Body, Compute, Exit, Operation, Step};
use crate::rules::liveness::Liveness;
use crate::rules::set::Set;
use crate::rules::signature::{PerRegister, REGISTERS, Signatures};

/// A register seldom keeps a variable for more sites than this.
const FORESIGHT: usize = 12;

pub struct Survey<'a> {
    pub body: &'a Body,
    pub signatures: &'a Signatures,
    pub cells: &'a Cells,
    pub flow: Flow,
    pub liveness: Liveness,
    /// A *site* is a step or an exit. Those of a block have numbers in a row.
    pub first_site: SecondaryMap<BlockId, usize>,
    pub live_before: Vec<Set>,
    /// For each block that starts a loop.
    pub loops: SecondaryMap<BlockId, Option<Loop>>,
    /// The registers in which it returns something.
    pub returns: PerRegister<bool>,
    /// The slots for which a favourite register is worth trying: indexes, and temporaries that
    /// outlive a step.
    pub candidates: Vec<Slot>,
    /// The sites that read each slot, in rising order.
    readers: FxHashMap<Slot, Vec<usize>>,
    writers: FxHashMap<Slot, u32>,
}

#[derive(Clone, Default)]
pub struct Loop {
    /// From its first block on.
    pub reads: Vec<Slot>,
    pub writes: Vec<Slot>,
    pub calls_change: PerRegister<bool>,
    /// One that it stores by an index, and so would load into A in every round.
    pub constant: Option<Byte>,
    /// It has other work for A.
    pub computes: bool,
}

impl<'a> Survey<'a> {
    pub fn new(body: &'a Body, signatures: &'a Signatures, cells: &'a Cells) -> Self {
        let flow = Flow::new(body.blocks.len(), |block| body.blocks[block].exit.successors());
        let liveness = Liveness::of(body, &flow.order, signatures, cells);
        let (first_site, live_before, loops, returns, candidates, readers, writers) = Default::default();
        let mut survey = Self {
            body,
            signatures,
            cells,
            flow,
            liveness,
            first_site,
            live_before,
            loops,
            returns,
            candidates,
            readers,
            writers,
        };
        for id in survey.flow.order.clone() {
            survey.number_sites(id);
            survey.loops[id] = (!survey.flow.loops[id].is_empty()).then(|| survey.look_at_loop(id));
            if let Exit::Return { values, .. } = body.blocks[id].exit {
                survey.returns = values.map(|value| value.is_some());
            }
        }
        survey.find_candidates();
        survey
    }

    fn number_sites(&mut self, id: BlockId) {
        let block = &self.body.blocks[id];
        self.first_site[id] = self.live_before.len();
        let mut live = self.liveness.before_exit(self.body, block);
        self.live_before.push(live.clone());
        for step in block.steps.iter().rev() {
            self.liveness.step_back(&mut live, step, self.signatures);
            self.live_before.push(live.clone());
        }
        self.live_before[self.first_site[id]..].reverse();
        let mut site = self.first_site[id];
        for step in &block.steps {
            step.for_each_slot_read(self.signatures, |slot| self.readers.entry(slot).or_default().push(site));
            step.for_each_target(self.signatures, |target| {
                target.slot().into_iter().for_each(|slot| *self.writers.entry(slot).or_default() += 1);
            });
            site += 1;
        }
        self.body.for_each_slot_read_by(&block.exit, |slot| self.readers.entry(slot).or_default().push(site));
    }

    /// Whether a register that holds this at a site might still be of use afterwards.
    pub fn is_read_after(&self, site: usize, byte: Byte) -> bool {
        let Some(slot) = byte.slot() else { return false };
        let is_soon = |reader: &usize| (site + 1..site + FORESIGHT).contains(reader);
        let is_live =
            self.liveness.temporaries.is_in(&self.live_before[site], slot) && self.candidates.contains(&slot);
        is_live || self.readers.get(&slot).is_some_and(|readers| readers.iter().any(is_soon))
    }

    pub fn is_live_in_loop(&self, slot: Slot) -> bool {
        let mut headers = self.flow.order.iter().filter(|id| self.loops[**id].is_some());
        headers.any(|id| self.liveness.temporaries.is_in(&self.liveness.at_start[*id], slot))
    }

    /// Whether both may want a register at once. A variable always may.
    pub fn are_rivals(&self, a: Slot, b: Slot) -> bool {
        let is_live = |live: &Set, slot| {
            self.liveness.temporaries.number(slot).is_none_or(|number| live.contains(number))
        };
        a != b && self.live_before.iter().any(|live| is_live(live, a) && is_live(live, b))
    }

    pub fn is_written_once(&self, byte: Byte) -> bool {
        byte.slot().is_some_and(|slot| {
            self.writers.get(&slot) == Some(&1)
                && self.candidates.contains(&slot)
                && self.cells.is_temporary(slot)
        })
    }

    fn look_at_loop(&self, header: BlockId) -> Loop {
        let mut found = Loop::default();
        let inside = self.flow.order.iter().filter(|id| self.flow.loops[header].contains(id));
        for block in inside.map(|id| &self.body.blocks[*id]) {
            for step in &block.steps {
                step.for_each_slot_read(self.signatures, |slot| add_once(&mut found.reads, slot));
                step.for_each_target(self.signatures, |target| found.writes.extend(target.slot()));
                match *step {
                    Step::Compute(Compute { operation: Operation::Copy, to: Some(to), a, .. })
                        if a.is_immediate() && !to.is_simple() =>
                    {
                        found.computes |= found.constant.replace(a).is_some_and(|other| other != a);
                    }
                    Step::Compute(Compute { to, a, b: Byte::Constant(1), .. }) if to == Some(a) => {}
                    _ => found.computes = true,
                }
                if let Step::Call { callee, .. } = step {
                    let keeps = self.signatures[*callee].keeps;
                    (0..keeps.len()).for_each(|register| found.calls_change[register] |= !keeps[register]);
                }
            }
            self.body.for_each_slot_read_by(&block.exit, |slot| add_once(&mut found.reads, slot));
        }
        found
    }

    fn find_candidates(&mut self) {
        let mut candidates = Vec::new();
        let mut pointers = Vec::new();
        self.for_each_byte(|byte| match byte {
            Byte::Indexed { index, .. } => add_once(&mut candidates, index),
            Byte::Indirect { pointer, .. } => pointers.extend([pointer, pointer.plus(1)]),
            _ => {}
        });
        for sites in self.live_before.windows(2) {
            let lasting = sites[0].members().filter(|number| sites[1].contains(*number));
            let slots = lasting.filter_map(|number| self.liveness.temporaries.slot(number));
            slots.filter(|slot| !pointers.contains(slot)).for_each(|slot| add_once(&mut candidates, slot));
        }
        self.candidates = candidates;
    }

    fn for_each_byte(&self, mut visit: impl FnMut(Byte)) {
        for block in self.flow.order.iter().map(|id| &self.body.blocks[*id]) {
            for step in &block.steps {
                step.for_each_operand(self.signatures, &mut visit);
                step.for_each_target(self.signatures, &mut visit);
            }
            block.exit.operands().for_each(&mut visit);
        }
    }

    /// Each temporary favours the register in which it is first wanted.
    pub fn first_plan(&self) -> Plan {
        let mut plan = Plan { ways: vec![None; self.live_before.len()], ..Plan::default() };
        plan.answer = self.signatures[self.body.function].answer;
        plan.arrivals = self.body.arrivals;
        let mut suggest = |byte: Option<Byte>, register: Register| {
            if let Some(slot) = byte.and_then(Byte::slot).filter(|slot| self.cells.is_temporary(*slot)) {
                plan.set_favourite(slot, plan.favourite(slot).or(Some(register)));
            }
        };
        for (register, arrival) in REGISTERS.into_iter().zip(self.body.arrivals).skip(1) {
            suggest(arrival.map(Byte::Direct), register);
        }
        self.for_each_byte(|byte| {
            if let Byte::Indirect { index, .. } = byte {
                suggest(index.map(Byte::Direct), Register::Y);
            }
        });
        for block in self.flow.order.iter().map(|id| &self.body.blocks[*id]) {
            let calls = block.steps.iter().filter_map(|step| match step {
                Step::Call { arguments, .. } => Some(*arguments),
                _ => None,
            });
            let returned = if let Exit::Return { values, .. } = block.exit { Some(values) } else { None };
            for bytes in calls.chain(returned) {
                REGISTERS.into_iter().zip(bytes).for_each(|(register, byte)| suggest(byte, register));
            }
        }
        self.for_each_byte(|byte| {
            if let Byte::Indexed { index, .. } = byte {
                suggest(Some(Byte::Direct(index)), Register::X);
            }
        });
        self.place_parameters(&mut plan);
        plan
    }

    /// First in their favourite registers, then in any that are left.
    fn place_parameters(&self, plan: &mut Plan) {
        let is_read = |slot: &&Slot| self.liveness.temporaries.is_in(&self.live_before[0], **slot);
        let mut unplaced = Vec::new();
        for &slot in self.body.free_parameters.iter().filter(is_read) {
            match plan.favourite(slot).map(|register| &mut plan.arrivals[register as usize]) {
                Some(arrival @ None) => *arrival = Some(slot),
                _ if self.cells.all[slot.cell].bytes <= 2 => unplaced.push(slot),
                _ => {}
            }
        }
        let free = plan.arrivals.iter_mut().filter(|arrival| arrival.is_none());
        free.zip(unplaced).for_each(|(arrival, slot)| *arrival = Some(slot));
    }
}

fn add_once(slots: &mut Vec<Slot>, slot: Slot) {
    if !slots.contains(&slot) {
        slots.push(slot);
    }
}
