//! Decides which functions are compiled, in what order, and which are inlined into their callers.
//!
//! It takes the checked program. Only what an `entry` function can reach is compiled.

use cranelift_entity::SecondaryMap;
use rpg64_language::rules::program::{
    Action, Base, Expr, Function, FunctionId, FunctionKind, Kind, Place, Program, Statement,
};

use super::walk::Part;

/// In parts of the checked tree. Inlining saves four bytes or so, but a longer function takes
/// longer to tune, and its branches stop reaching.
const LARGEST_AFTER_INLINING: usize = 160;

pub struct CallGraph {
    /// The functions that get code of their own, each after all that it calls.
    pub order: Vec<FunctionId>,
    pub nodes: SecondaryMap<FunctionId, Node>,
}

#[derive(Clone, Default)]
pub struct Node {
    /// With all that is inlined into it.
    size: usize,
    is_reached: bool,
    /// How many places in compiled code call it.
    pub calls: usize,
    pub is_inlined: bool,
    pub is_fast: bool,
}

impl CallGraph {
    pub fn new(program: &Program) -> Self {
        let mut graph = Self { order: Vec::new(), nodes: SecondaryMap::new() };
        for (id, function) in &program.functions {
            if function.convention.is_some() {
                graph.reach(program, id);
            }
        }
        for (id, function) in &program.functions {
            if function.is_fast {
                graph.make_fast(program, id);
            }
        }
        for id in graph.order.clone() {
            graph.choose_inlined_callees(program, id);
        }
        graph.order.retain(|id| !graph.nodes[*id].is_inlined);
        graph
    }

    fn reach(&mut self, program: &Program, id: FunctionId) {
        if program.functions[id].kind != FunctionKind::Rule || self.nodes[id].is_reached {
            return;
        }
        let node = &mut self.nodes[id];
        node.is_reached = true;
        for statement in &program.functions[id].body {
            Part::Statement(statement).walk(&mut |_| node.size += 1);
        }
        for &callee in &program.functions[id].callees {
            self.nodes[callee].calls += 1;
            self.reach(program, callee);
        }
        self.order.push(id);
    }

    fn choose_inlined_callees(&mut self, program: &Program, caller: FunctionId) {
        let mut callees = program.functions[caller].callees.clone();
        callees.sort_by_key(|callee| self.nodes[*callee].size);
        for callee in callees {
            let function = &program.functions[callee];
            let size = self.nodes[callee].size;
            let fits = self.nodes[caller].size + size <= LARGEST_AFTER_INLINING;
            let is_trivial = is_trivial(function);
            let pays = is_trivial || self.nodes[callee].calls == 1 && fits;
            // What is inlined is weighed as its caller is.
            let is_weighed_alike = self.nodes[callee].is_fast == self.nodes[caller].is_fast || is_trivial;
            if pays && is_weighed_alike && function.convention.is_none() && !function.catches_leave {
                self.nodes[callee].is_inlined = true;
                self.nodes[caller].size += size;
            }
        }
    }

    /// The model of an `assembly` function shows what the assembly calls, so this looks into that
    /// too.
    fn make_fast(&mut self, program: &Program, id: FunctionId) {
        let is_rare = program.functions[id].is_rare || ends_the_game(program, id);
        if is_rare || std::mem::replace(&mut self.nodes[id].is_fast, true) {
            return;
        }
        for &callee in &program.functions[id].callees {
            self.make_fast(program, callee);
        }
    }
}

/// Its body is no larger than a call of it.
fn is_trivial(function: &Function) -> bool {
    let is_plain = |expr: &Expr| matches!(expr.kind, Kind::Load(Place::Local(_))) && expr.range.bytes() == 1;
    match function.body.iter().map(|statement| &statement.action).collect::<Vec<_>>()[..] {
        [] => true,
        [Action::Call(call) | Action::Return(Some(Expr { kind: Kind::Call(call), .. }))] => {
            call.arguments.iter().all(is_plain)
        }
        [Action::Return(Some(value))] => match &value.kind {
            Kind::Load(Place::Memory { address, range }) => {
                matches!(address.base, Base::Variable(_)) && address.index.is_none() && range.bytes() == 1
            }
            _ => is_plain(value) || value.known().is_some(),
        },
        _ => false,
    }
}

/// It ends in `leave`, so it runs once in a game at most.
fn ends_the_game(program: &Program, id: FunctionId) -> bool {
    let body = &program.functions[id].body;
    let returns = |part: Part| matches!(part, Part::Statement(Statement { action: Action::Return(_), .. }));
    let ends_in_leave = match body.last().map(|statement| &statement.action) {
        Some(Action::Leave) => true,
        Some(Action::Call(call)) => ends_the_game(program, call.function),
        _ => false,
    };
    let is_caught_here = program.functions[id].catches_leave;
    ends_in_leave && !is_caught_here && !body.iter().any(|statement| Part::Statement(statement).has(returns))
}
