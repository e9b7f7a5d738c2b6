//! The middle of the compiler: through Cranelift's verifier and optimiser, and back.

mod emit;
mod goal;
mod read;

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::{Context, ir, isa, settings, settings::Configurable};
use rpg64_language::Range;

use crate::graph::{Callee, Function};
pub use goal::Goal;

/// Cranelift has no ranges, so each call carries those around it through the optimiser.
#[derive(Clone, Debug)]
pub struct CallSite {
    pub callee: Callee,
    arguments: Vec<Range>,
    result: Range,
}

/// A function in Cranelift's IR: one block, with the inputs as its parameters.
pub struct Clif {
    pub function: ir::Function,
    /// Indexed by `FuncRef`. Cranelift neither merges, drops nor reorders calls.
    pub calls: Vec<CallSite>,
    inputs: Vec<Range>,
    result: Range,
}

impl Clif {
    pub fn of(function: &Function) -> Self {
        emit::emit(function)
    }

    pub fn optimised(function: &Function) -> Self {
        let mut flags = settings::builder();
        flags.set("opt_level", "speed").expect("Cranelift has this setting");
        // No machine code is made, so the target is only a stand-in.
        let target = isa::lookup_by_name("pulley32").expect("the `pulley` feature is on");
        let target = target.finish(settings::Flags::new(flags)).expect("the default flags suit the target");
        let clif = Self::of(function);
        let mut context = Context::for_function(clif.function);
        context.verify(&*target).expect("a graph is valid Cranelift IR");
        context.optimize(&*target, &mut ControlPlane::default()).expect("valid IR can be optimised");
        Self { function: context.func, ..clif }
    }
}
