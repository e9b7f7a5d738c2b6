//! Compiles a checked program in the rule language to 6502 code.
//!
//! Functions are compiled from the callees up, so that each call knows where its values go and what
//! it changes. Those that do not call each other are tuned side by side.
//!
//! 1. `surroundings` learns from the assembly what each driver can touch.
//! 2. `call_graph` orders the functions, and picks those to inline.
//! 3. `lower` turns a function into the byte IR of `ir`, which `simplify` and `propagate` improve.
//! 4. `tune` has `select` choose instructions under several plans, and keeps the cheapest.
//! 5. `dead`, `sink` and `stack` remove or move the stores of temporaries.
//! 6. Once all functions are done, `frames` overlays the temporaries that are left.
//! 7. `flags`, `tails`, `hoist` and `splice` shorten the control flow.
//! 8. `data` shares out the zero page.
//! 9. `roll` and `dispatch` put loops and tables in place of repeats.
//! 10. `placement` orders the blocks, and `layout` writes them as the linker's instructions.

mod call_graph;
mod cells;
mod data;
mod dead;
mod dispatch;
mod flags;
mod flow;
mod frames;
mod hoist;
mod ir;
mod layout;
mod liveness;
mod lower;
mod machine;
mod placement;
mod propagate;
mod roll;
mod select;
mod set;
mod signature;
mod simplify;
mod sink;
mod splice;
mod stack;
mod surroundings;
mod tails;
#[cfg(test)]
mod tests;
mod tune;
mod walk;
mod weights;

use cranelift_entity::{EntityRef, SecondaryMap};
use rayon::prelude::*;
use rpg64_assembler::{Error, Source};
use rpg64_language::rules::program::{FunctionId, FunctionKind, Program};

use self::call_graph::CallGraph;
use self::cells::Cells;
use self::frames::Frames;
use self::layout::Layout;
use self::liveness::Temporaries;
use self::machine::Routine;
use self::set::Set;
use self::signature::{Signature, Signatures};
use self::surroundings::{Extent, Surroundings};
use self::tune::Tuned;

/// Gives the program's constants, its variables and tables, and a procedure in the segment `RULES`
/// for each function that an `entry` function reaches and that is not inlined. The linker knows
/// their sizes.
///
/// `assembly` is all else that will be linked. From it the back end learns which functions a driver
/// can call, and how many of the `zero_page_bytes` are left. It fails only if that cannot be read.
pub fn compile(program: &Program, assembly: &[Source], zero_page_bytes: usize) -> Result<Source, Error> {
    let mut source = Source::named("the rules");
    data::declare_constants(&mut source, program);
    let around = Surroundings::new(program, &source, assembly)?;
    let mut compiler = Compiler::new(program, &around);
    let mut routines = compiler.routines();
    routines.par_iter_mut().for_each(|routine| compiler.shorten(routine));
    compiler.splice_single_calls(&mut routines);
    data::share_zero_page(&mut compiler.cells, program, &routines, &compiler.graph, &around, zero_page_bytes);
    data::declare_memory(&mut source, program, &compiler.cells);
    source.segment("RULES");
    routines.into_iter().for_each(|routine| compiler.write(routine, &mut source));
    Ok(source)
}

/// The simplified byte IR of each function, for people who work on the back end.
pub fn show_ir(program: &Program) -> Result<String, Error> {
    let around = Surroundings::new(program, &Source::named("nothing"), &[])?;
    let mut compiler = Compiler::new(program, &around);
    let mut text = String::new();
    for id in compiler.graph.order.clone() {
        let body = compiler.lower(id);
        text += &format!("fn {}\n{}", program.functions[id].name, body.show(program, &compiler.cells));
        compiler.signatures[id] = compiler.tune(&body).signature;
    }
    Ok(text)
}

struct Compiler<'a> {
    program: &'a Program,
    graph: CallGraph,
    cells: Cells,
    signatures: Signatures,
    /// For each function, all that may run during a call of it.
    reach: SecondaryMap<FunctionId, Set>,
}

impl<'a> Compiler<'a> {
    fn new(program: &'a Program, around: &Surroundings) -> Self {
        let mut cells = Cells::new(program);
        cells.all.values_mut().for_each(|cell| around.describe(cell));
        let mut signatures = Signatures::new();
        let mut callees = SecondaryMap::<FunctionId, Set>::new();
        for (id, function) in &program.functions {
            if let Some(convention) = &function.convention {
                signatures[id] = Signature::of_convention(function, convention, &cells);
            }
            if function.kind == FunctionKind::Rule {
                function.callees.iter().for_each(|callee| callees[id].insert(callee.index()));
                continue;
            }
            let extent = around.extent_of(&function.name);
            let callbacks = callbacks(program, extent.as_ref());
            if let Some(extent) = extent.filter(|_| callbacks.members().next().is_none()) {
                signatures[id].limit_to(&extent, &cells);
            }
            callees[id] = callbacks;
        }
        Self { program, graph: CallGraph::new(program), cells, signatures, reach: closure(program, callees) }
    }

    fn lower(&mut self, id: FunctionId) -> ir::Body {
        let mut body = lower::lower(self.program, &self.graph, &mut self.signatures, &mut self.cells, id);
        simplify::simplify(&mut body, &self.signatures, &self.cells);
        body
    }

    fn tune(&self, body: &ir::Body) -> Tuned {
        let id = body.function;
        tune::tune(body, &self.program.functions[id], &self.graph.nodes[id], &self.signatures, &self.cells)
    }

    /// The functions in groups, each of which calls only those of earlier groups.
    fn waves(&self) -> Vec<Vec<FunctionId>> {
        let mut waves: Vec<Vec<FunctionId>> = Vec::new();
        for &id in &self.graph.order {
            let is_reached = |other: &FunctionId| self.reach[id].contains(other.index());
            let last_needed = waves.iter().rposition(|wave| wave.iter().any(is_reached));
            match waves.get_mut(last_needed.map_or(0, |last| last + 1)) {
                Some(wave) => wave.push(id),
                None => waves.push(vec![id]),
            }
        }
        waves
    }

    /// Machine code for every function, with its temporaries in the frames.
    fn routines(&mut self) -> Vec<Routine> {
        let mut all_tuned = Vec::new();
        for wave in self.waves() {
            let bodies = Vec::from_iter(wave.into_iter().map(|id| self.lower(id)));
            let tuned: Vec<Tuned> = bodies.par_iter().with_max_len(1).map(|body| self.tune(body)).collect();
            for Tuned { routine, signature, .. } in &tuned {
                self.signatures[routine.function] = signature.clone();
            }
            all_tuned.extend(tuned);
        }
        all_tuned
            .sort_by_cached_key(|tuned| self.graph.order.iter().position(|id| *id == tuned.routine.function));
        let mut frames = Frames::default();
        let mut routines = Vec::new();
        for Tuned { mut routine, temporaries, .. } in all_tuned {
            sink::sink_stores(&mut routine, &temporaries, &self.signatures);
            stack::keep_on_stack(&mut routine, &temporaries, &self.signatures, &self.cells);
            frames.survey(&routine, &temporaries, &self.signatures, &self.reach);
            routines.push(routine);
        }
        frames.settle(&mut routines, &mut self.cells);
        routines
    }

    fn write(&self, mut routine: Routine, source: &mut Source) {
        let name = &self.program.functions[routine.function].name;
        let is_fast = self.graph.nodes[routine.function].is_fast;
        if !is_fast {
            roll::roll_loops(&mut routine, &self.signatures, &self.cells);
            dispatch::use_tables(&mut routine, &self.signatures);
        }
        let code = Layout::new(&routine, &self.cells, is_fast).code(self.program);
        if is_fast {
            source.procedure(name, code);
        } else {
            source.cold_procedure(name, code);
        }
    }

    /// Puts each routine that is called once in place of that call, if the whole is then shorter.
    fn splice_single_calls(&self, routines: &mut Vec<Routine>) {
        let is_fast = |routine: &Routine| self.graph.nodes[routine.function].is_fast;
        let bytes = |routine: &Routine| Layout::new(routine, &self.cells, is_fast(routine)).bytes();
        let mut next = 0;
        while let Some(callee) = routines.get(next) {
            let function = &self.program.functions[callee.function];
            let is_free = function.convention.is_none() && !function.catches_leave;
            if is_free
                && let Some(caller) = splice::only_caller(routines, callee.function)
                && is_fast(callee) == is_fast(&routines[caller])
            {
                let mut whole = splice::spliced(&routines[caller], callee, &self.signatures);
                self.shorten(&mut whole);
                if bytes(&whole) < bytes(&routines[caller]) + bytes(callee) {
                    routines[caller] = whole;
                    routines.remove(next);
                    continue;
                }
            }
            next += 1;
        }
    }

    fn shorten(&self, routine: &mut Routine) {
        let is_fast = self.graph.nodes[routine.function].is_fast;
        frames::drop_copies_in_place(routine, &self.cells);
        loop {
            flags::use_known_flags(routine);
            flags::drop_needless_tests(routine, &self.signatures);
            dead::drop_dead(routine, &self.signatures, &Temporaries::default());
            flags::use_known_flags(routine);
            tails::straighten(routine);
            if !tails::share_tails(routine, &self.cells, is_fast) && !hoist::hoist(routine, &self.signatures)
            {
                break;
            }
        }
    }
}

/// The compiled functions that a routine in assembly may call.
fn callbacks(program: &Program, extent: Option<&Extent>) -> Set {
    let mut callbacks = Set::default();
    for (id, function) in &program.functions {
        let is_entry = function.kind == FunctionKind::Rule && function.convention.is_some();
        if is_entry && extent.is_none_or(|extent| extent.names.contains(function.name.as_str())) {
            callbacks.insert(id.index());
        }
    }
    callbacks
}

/// From what each function calls to all that it reaches, itself included.
fn closure(program: &Program, mut reach: SecondaryMap<FunctionId, Set>) -> SecondaryMap<FunctionId, Set> {
    program.functions.keys().for_each(|id| reach[id].insert(id.index()));
    for via in program.functions.keys() {
        let further = reach[via].clone();
        reach.values_mut().filter(|set| set.contains(via.index())).for_each(|set| _ = set.absorb(&further));
    }
    reach
}
