//! Selects instructions for the byte IR in one pass, keeping track of what the registers and flags
//! hold.
//!
//! Every result is stored to its place, so any value can always be loaded again, and no choice of
//! register can be wrong. `dead` then drops the stores that nothing loads. Where there are several
//! ways to do a step, a rule of thumb picks one unless the `Plan` says otherwise. `tune` finds the
//! plan.

mod exits;
mod joins;
mod knowledge;
mod moves;
mod steps;
mod survey;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rpg64_assembler::Mnemonic;
use rpg64_language::rules::program::Register;

use self::knowledge::Knowledge;
pub use self::survey::Survey;
use super::cells::{Byte, Slot};
use super::ir::{BlockId, ENTRY};
use super::machine::{
    self, CARRY, End, Op, Operand, Routine, SIGN_AND_ZERO, flag_resource, resource, resources,
};
use super::set::Set;
use super::signature::{Answer, PerRegister, REGISTERS};

/// The choices that selection leaves open.
#[derive(Clone, Default)]
pub struct Plan {
    /// The register in which a value is best kept, sorted by slot.
    favourites: Vec<(Slot, Register)>,
    /// By site: the way to take in place of the usual one.
    pub ways: Vec<Option<Way>>,
    /// By block: the registers for which `joins` does the opposite of the usual.
    pub flipped_pins: SecondaryMap<BlockId, PerRegister<bool>>,
    /// What each register holds on entry.
    pub arrivals: PerRegister<Option<Slot>>,
    pub answer: Option<Answer>,
}

impl Plan {
    pub fn favourite(&self, slot: Slot) -> Option<Register> {
        let index = self.favourites.binary_search_by_key(&slot, |(slot, _)| *slot).ok()?;
        Some(self.favourites[index].1)
    }

    pub fn favouring(&self, register: Register) -> impl Iterator<Item = Slot> {
        self.favourites.iter().filter(move |(_, favourite)| *favourite == register).map(|(slot, _)| *slot)
    }

    pub fn set_favourite(&mut self, slot: Slot, register: Option<Register>) {
        self.favourites.retain(|(other, _)| *other != slot);
        let index = self.favourites.partition_point(|(other, _)| *other < slot);
        self.favourites.splice(index..index, register.map(|register| (slot, register)));
    }
}

/// How to do a step or a test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Through(Register),
    /// With no register: `inc`, `asl` or `bit`.
    InMemory,
    /// Starting from the second operand, although the operation does not commute.
    Reversed,
    /// Counting a register to 0, in place of comparing it.
    Counted,
}

const THROUGH_ANY: [Way; 3] =
    [Way::Through(Register::A), Way::Through(Register::X), Way::Through(Register::Y)];

/// Something that selection could have done otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alternative {
    Way { site: usize, way: Way },
    Pin { block: BlockId, register: Register },
}

pub struct Selection {
    pub routine: Routine,
    pub alternatives: Vec<Alternative>,
    pub frequencies: PrimaryMap<BlockId, u32>,
}

pub fn select(survey: &Survey, plan: &Plan) -> Selection {
    let body = survey.body;
    let empty_block = |id| {
        let ops = Vec::with_capacity(4 * body.blocks[id].steps.len() + 4);
        machine::Block { ops, end: End::Stop }
    };
    let routine = Routine {
        function: body.function,
        blocks: body.blocks.keys().map(empty_block).collect(),
        returned: resources(|register| survey.returns[register as usize])
            | plan.answer.map_or(0, |answer| flag_resource(answer.flag)),
        result_slots: body.result_slots.clone(),
        tables: Vec::new(),
        may_loop: survey.loops.values().any(Option::is_some),
    };
    let mut selector = Selector {
        survey,
        plan,
        routine,
        alternatives: Vec::new(),
        frequencies: body.blocks.keys().map(|id| survey.flow.frequency[id]).collect(),
        current: ENTRY,
        site: 0,
        live: &survey.liveness.at_start[ENTRY],
        known: Knowledge::default(),
        edges: Vec::new(),
        pins: SecondaryMap::with_capacity(body.blocks.len()),
    };
    for &id in &survey.flow.order {
        selector.block(id);
    }
    Selection {
        routine: selector.routine,
        alternatives: selector.alternatives,
        frequencies: selector.frequencies,
    }
}

struct Selector<'a> {
    survey: &'a Survey<'a>,
    plan: &'a Plan,
    routine: Routine,
    alternatives: Vec<Alternative>,
    frequencies: PrimaryMap<BlockId, u32>,
    /// The block that takes new instructions. Each block of the IR starts the one with its number.
    current: BlockId,
    site: usize,
    /// The temporaries that are live before the site.
    live: &'a Set,
    known: Knowledge,
    /// Those that lead to blocks still to come.
    edges: Vec<joins::Edge>,
    /// For each block that has been started: what every way into it must put in the registers.
    pins: SecondaryMap<BlockId, Option<PerRegister<Option<Byte>>>>,
}

impl Selector<'_> {
    fn block(&mut self, id: BlockId) {
        let survey = self.survey;
        self.site = survey.first_site[id];
        self.live = &survey.live_before[self.site];
        if id == ENTRY {
            self.take_results(self.plan.arrivals);
        } else {
            self.join(id);
        }
        let block = &survey.body.blocks[id];
        let mut adjusted = None;
        for (number, step) in block.steps.iter().enumerate() {
            let step = adjusted.take().unwrap_or(*step);
            let pair = block.steps.get(number + 1).and_then(|next| self.with_wrong_carry(step, *next));
            adjusted = pair.map(|[_, second]| second);
            self.step(&pair.map_or(step, |[first, _]| first));
            self.site += 1;
            self.live = &survey.live_before[self.site];
        }
        self.exit(block.exit);
    }

    /// The way that the plan has for this site if it is one of `ways`, or else the usual one.
    fn choose(&mut self, usual: Way, ways: &[Way]) -> Way {
        let site = self.site;
        let chosen = self.plan.ways[site].filter(|way| ways.contains(way)).unwrap_or(usual);
        let others = ways.iter().filter(|way| **way != chosen);
        self.alternatives.extend(others.map(|&way| Alternative::Way { site, way }));
        chosen
    }

    /// The register for a value that the site loads or makes.
    fn choose_register(&mut self, usual: Register, bytes: &[Byte]) -> Register {
        if !self.has_choice(usual, bytes) {
            return usual;
        }
        match self.choose(Way::Through(usual), &THROUGH_ANY) {
            Way::Through(register) => register,
            _ => usual,
        }
    }

    /// Another register can do better only if the usual one holds something that is read again, or
    /// will.
    fn has_choice(&self, usual: Register, bytes: &[Byte]) -> bool {
        let is_read_again = |byte: Byte| self.survey.is_read_after(self.site, byte);
        let mut held = self.known.of(usual).iter().map(|content| content.byte);
        held.any(is_read_again) || bytes.iter().copied().any(is_read_again)
    }

    fn favourite(&self, byte: Byte) -> Option<Register> {
        self.plan.favourite(byte.slot()?)
    }

    fn is_live(&self, byte: Byte) -> bool {
        byte.slot().is_some_and(|slot| self.survey.liveness.temporaries.is_in(self.live, slot))
    }

    /// Adds an instruction, and forgets what it changes in the registers and flags.
    fn emit(&mut self, op: Op) {
        let writes = op.writes;
        for register in REGISTERS.into_iter().filter(|register| writes & resource(*register) != 0) {
            *self.known.of_mut(register) = Default::default();
        }
        self.known.flags = self.known.flags.after(&op);
        if writes & SIGN_AND_ZERO != 0 {
            self.known.shows_byte = None;
            self.known.zero_of = None;
        }
        if writes & CARRY != 0 {
            self.known.carry_of = None;
            self.known.borrow_is_sign_of = None;
        }
        self.routine.blocks[self.current].ops.push(op);
    }

    fn emit_implied(&mut self, mnemonic: Mnemonic) {
        self.emit(Op::new(mnemonic, Operand::None));
    }

    fn new_block(&mut self, end: End) -> BlockId {
        self.frequencies.push(self.frequencies[self.current] * 3 / 4);
        self.routine.blocks.push(machine::Block { ops: Vec::new(), end })
    }
}
