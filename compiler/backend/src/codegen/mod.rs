//! From a formula to a 6502 subroutine, as a source for the linker.

mod aims;
mod calls;
mod cells;
mod ir;
mod liveness;
mod machine;
mod polish;
mod print;
mod processor;
mod search;
mod select;
mod share;
mod simulate;
mod split;
mod tidy;

use std::collections::BTreeSet;
use std::fmt;
use std::hash::BuildHasher;

use rpg64_assembler::Source;
use rpg64_language::Range;
use rpg64_language::formula::{Expr, Fault};
use rpg64_runtime::Helper;
use rustc_hash::FxBuildHasher;

use crate::graph::Function;
use crate::lower::{self, Approximation, Input};
use crate::memo::Memo;
use crate::optimise::{Clif, Goal};
use crate::rewrite::{cases, decisions};
pub use machine::Setting;
use machine::{Cell, Code, Instruction, ZERO_PAGE_TEMPS};
use search::{Found, Search};

/// The back end recurses as deeply as a graph nests, which for the longest formulas is thousands of nodes.
const STACK_BYTES: usize = 256 << 20;

/// Where a number lies.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    pub label: String,
    /// In bytes from the label.
    pub offset: usize,
}

impl Address {
    pub fn new(label: impl Into<String>, offset: usize) -> Self {
        Self { label: label.into(), offset }
    }

    pub fn of(label: impl Into<String>) -> Self {
        Self::new(label, 0)
    }

    /// `find` gives the value of a label.
    pub fn resolved(&self, find: impl FnOnce(&str) -> Option<u16>) -> Option<u16> {
        find(&self.label)?.checked_add(self.offset.try_into().ok()?)
    }
}

/// The labels that a routine is to have and use.
#[derive(Clone)]
pub struct Labels {
    pub segment: &'static str,
    pub routine: String,
    /// One for each input.
    pub inputs: Vec<Address>,
    pub result: String,
    /// The result is extended to this size, if it needs less.
    pub result_bytes: usize,
}

/// A formula with all that is needed to call it and check it.
#[derive(Clone)]
pub struct Routine {
    pub expr: Expr,
    pub inputs: Vec<Input>,
    pub labels: Labels,
    pub result: Range,
    pub approximation: Option<Approximation>,
    pub stages: Stages,
    code: Code,
    may_share: bool,
}

impl Routine {
    /// Of its code and its tables, wherever it and its cells come to lie.
    pub fn most_bytes(&self) -> usize {
        const LONGEST_INSTRUCTION: usize = 3;
        // The linker makes a branch over a jump of one that does not reach.
        const WIDE_BRANCH: usize = 5;
        let Code { instructions, tables } = &self.code;
        let all_reach = LONGEST_INSTRUCTION * instructions.len() <= i8::MAX as usize;
        let bytes = |instruction: &Instruction| match instruction {
            Instruction::Label(_) => 0,
            Instruction::Branch(..) | Instruction::Jump(..) if !all_reach => WIDE_BRANCH,
            _ => LONGEST_INSTRUCTION,
        };
        instructions.iter().map(bytes).chain(tables.iter().map(|table| table.bytes.len())).sum()
    }

    /// The same for any two that have the same code.
    pub fn fingerprint(&self) -> u64 {
        let cells = Vec::from_iter(self.code.cells().map(|cell| print::address(cell, &self.labels)));
        FxBuildHasher.hash_one((&self.code.instructions, cells))
    }

    /// Whether either can stand in for the other.
    pub fn has_same_code(&self, other: &Self) -> bool {
        let same_cell =
            |cell: Cell| print::address(cell, &self.labels) == print::address(cell, &other.labels);
        self.labels.segment == other.labels.segment
            && self.code == other.code
            && self.code.cells().all(same_cell)
    }
}

/// The formula at each stage of compilation.
#[derive(Clone)]
pub struct Stages {
    pub lowered: Function,
    pub rewritten: Function,
    program: ir::Program,
}

impl fmt::Display for Stages {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "; integers, with their ranges\n{}", self.lowered)?;
        writeln!(out, "; Cranelift\n{}", Clif::of(&self.lowered).function)?;
        writeln!(out, "; Cranelift, optimised\n{}", Clif::optimised(&self.lowered).function)?;
        writeln!(out, "; rewritten for the 6502\n{}", self.rewritten)?;
        write!(out, "; bytes\n{}", self.program)
    }
}

/// For a routine of a pack.
pub fn compile(expr: Expr, inputs: Vec<Input>, labels: Labels, goal: Goal) -> Result<Routine, Fault> {
    static COMPILED: Memo<String, Result<Routine, Fault>> = Memo::empty();
    let key = format!("{expr:?} {inputs:?} {} {}", labels.result_bytes, goal as u8);
    let routine =
        COMPILED.recall(key, || compile_for(Setting::InPack, expr, inputs, labels.clone(), goal))?;
    Ok(Routine { labels, ..routine })
}

pub fn compile_for(
    setting: Setting,
    expr: Expr,
    inputs: Vec<Input>,
    labels: Labels,
    goal: Goal,
) -> Result<Routine, Fault> {
    compile_by(&|search| search.best(), (goal, setting), expr, inputs, labels)
}

/// Follows a plan made by chance, so that tests can run the code of plans that lose.
pub fn compile_at_random(
    aims: (Goal, Setting),
    seed: u64,
    expr: Expr,
    inputs: Vec<Input>,
    labels: Labels,
) -> Result<Routine, Fault> {
    compile_by(&|search| search.any(&mut fastrand::Rng::with_seed(seed)), aims, expr, inputs, labels)
}

fn compile_by(
    find: &(dyn Fn(&mut Search) -> Found + Sync),
    (goal, setting): (Goal, Setting),
    expr: Expr,
    inputs: Vec<Input>,
    labels: Labels,
) -> Result<Routine, Fault> {
    let (lowered, approximation) = lower::lower(&expr, &inputs)?;
    let result = lowered.graph.range(lowered.result);
    let optimised = Clif::optimised(&lowered).to_graph().unwrap_or_else(|| lowered.clone());
    let split = cases::variants(&optimised);
    let trees =
        if aims::Effort::of(setting).is_thorough { decisions::variants(&optimised) } else { Vec::new() };
    let variants = [vec![optimised], split, trees].concat();
    let result_bytes = result.bytes().max(labels.result_bytes) as u8;
    let search = || find(&mut Search::new(&variants, result_bytes, goal, setting));
    let found = std::thread::scope(|scope| {
        match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, search) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => search(),
        }
    });
    let may_share = goal == Goal::Size || (goal, setting) == (Goal::Balanced, Setting::InPack);
    let stages = Stages { lowered, rewritten: found.rewritten, program: found.program };
    Ok(Routine { expr, inputs, labels, result, approximation, stages, code: found.code, may_share })
}

/// The routines with their helpers and temporaries. The caller declares inputs and results before these.
pub fn sources(routines: &[&Routine], further_helpers: &[Helper]) -> Vec<Source> {
    let temps = routines.iter().map(|routine| routine.code.temps()).max().unwrap_or(0);
    let mut formulas = Source::named("formulas");
    formulas.segment("ZEROPAGE").variable("temp", temps.min(ZERO_PAGE_TEMPS) as usize);
    formulas.segment("BSS").variable("far_temp", temps.saturating_sub(ZERO_PAGE_TEMPS) as usize);
    let instructions = routines.iter().flat_map(|routine| &routine.code.instructions);
    let called =
        instructions.filter_map(
            |instruction| if let Instruction::Call(call) = instruction { call.helper() } else { None },
        );
    let helpers: BTreeSet<Helper> = called.chain(further_helpers.iter().cloned()).collect();
    let mut procedures = print::procedures(routines);
    share::share(&mut procedures);
    procedures.iter().for_each(|procedure| procedure.add_to(&mut formulas));
    let mut sources = vec![formulas];
    sources.extend(helpers.iter().map(Helper::source));
    sources
}
