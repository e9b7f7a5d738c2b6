//! Lowers calls: arguments go where the callee's signature says, or its body is inlined.

use rpg64_language::Range;
use rpg64_language::rules::program::{Base, Call, Expr, Function, FunctionId, Register};

use super::{Fork, Lowering, Number, Outcome, Scope, narrowed};
use crate::rules::cells::{Byte, Cells, Slot};
use crate::rules::ir::{Exit, Flag, Step, Test};
use crate::rules::signature::{Answer, Location, Signature};
use crate::rules::walk::Part;

/// A `bool` goes in a flag, up to two bytes in A and X, and more in the frame.
pub(super) fn choose_result(
    function: &Function,
    id: FunctionId,
    signature: &mut Signature,
    cells: &mut Cells,
) {
    let Some(range) = function.result else { return };
    if range == Range::BOOLEAN {
        signature.answer = Some(Answer { flag: Flag::Carry, when_true: true });
    } else if range.bytes() <= 2 {
        let registers = [Register::A, Register::X].into_iter().take(range.bytes());
        signature.result = registers.map(Location::Register).collect();
    } else {
        let first = Slot::first(cells.temporary(id, "result", range.bytes()));
        signature.result =
            (0..range.bytes() as i64).map(|number| Location::Memory(first.plus(number))).collect();
    }
}

impl<'a> Lowering<'a> {
    /// It is a real call, whose result is not in a flag.
    pub(super) fn returns_bytes(&self, call: &Call) -> bool {
        !self.graph.nodes[call.function].is_inlined && self.signatures[call.function].answer.is_none()
    }

    pub(super) fn call_for_effect(&mut self, call: &Call) {
        if self.graph.nodes[call.function].is_inlined {
            let next = self.new_block();
            self.inline(call, Outcome::Dropped { next });
            self.current = next;
        } else {
            self.call_for_bytes(call);
        }
    }

    pub(super) fn call_and_branch(&mut self, call: &Call, fork: Fork) {
        if self.graph.nodes[call.function].is_inlined {
            return self.inline(call, Outcome::Tested(fork));
        }
        self.call_for_bytes(call);
        let answer = self.signatures[call.function].answer.expect("a result that is not bytes is a flag");
        self.test(Test::Flag(answer.flag), if answer.when_true { fork } else { fork.negated() });
    }

    pub(super) fn inline_into(&mut self, call: &Call, range: Range, to: &[Byte]) {
        let next = self.new_block();
        self.inline(call, Outcome::Stored { to: to.to_vec(), range, next });
        self.current = next;
    }

    fn inline(&mut self, call: &Call, outcome: Outcome) {
        let callee = &self.program.functions[call.function];
        let scope = Scope::new(callee, self.owner, self.cells, outcome);
        for (argument, (local, cell)) in call.arguments.iter().zip(&scope.locals) {
            let range = narrowed(argument.range, callee.locals[local].range);
            self.write(argument, range, &self.bytes_of(*cell));
        }
        let caller = std::mem::replace(&mut self.scope, scope);
        self.body();
        self.scope = caller;
    }

    /// Gives the bytes of the result, which the next call may change.
    pub(super) fn call_for_bytes(&mut self, call: &Call) -> Vec<Byte> {
        let signature = &self.signatures[call.function];
        let locals = self.program.functions[call.function].locals.values();
        let mut arguments = [None; 3];
        let mut late_stores = Vec::new();
        for (number, local) in locals.take(call.arguments.len()).enumerate() {
            let argument = &call.arguments[number];
            let locations = &signature.parameters[number];
            let range = narrowed(argument.range, local.range);
            let slots: Option<Vec<Byte>> = locations.iter().map(|at| at.slot().map(Byte::Direct)).collect();
            if let Some(to) = slots.filter(|to| self.can_store_early(to, &call.arguments[number + 1..])) {
                self.write(argument, range, &to);
                continue;
            }
            let bytes = self.value_within(argument, range, range.bytes().min(locations.len()));
            let bytes = self.held(bytes);
            let bytes = self.resized(&Number { bytes, range }, locations.len());
            for (location, byte) in locations.iter().zip(bytes) {
                match *location {
                    Location::Register(register) => arguments[register as usize] = Some(byte),
                    Location::Memory(slot) => late_stores.push((slot, byte)),
                    Location::Nowhere => {}
                }
            }
        }
        for (slot, byte) in late_stores {
            self.copy_byte(Byte::Direct(slot), byte);
        }
        let mut results = [None; 3];
        let bytes = Vec::from_iter(signature.result.iter().map(|location| match *location {
            Location::Register(register) => {
                Byte::Direct(*results[register as usize].insert(self.temporary_slot()))
            }
            other => Byte::Direct(other.slot().expect("a result lies somewhere")),
        }));
        self.push(Step::Call { callee: call.function, arguments, results });
        if signature.never_returns {
            self.end(Exit::Unreachable);
        }
        bytes
    }

    /// An argument can go straight to its place if the later ones neither change nor read that.
    fn can_store_early(&self, to: &[Byte], later: &[Expr]) -> bool {
        let cell = to[0].slot().map(|slot| slot.cell);
        let is_in_the_way = |part: Part| match part {
            Part::Call(_) => true,
            Part::Address(address) => {
                matches!(address.base, Base::Variable(id) if Some(self.cells.of_variable[id][0]) == cell)
            }
            _ => false,
        };
        !later.iter().any(|argument| Part::Expr(argument).has(is_in_the_way))
    }
}
