//! Lowers statements: assignments, choices, loops and returns.

use rpg64_language::Range;
use rpg64_language::rules::program::{Action, Binary, Comparison, Expr, For, Kind, Place, Statement};

use super::{Fork, LoopTargets, Lowering, Number, Outcome, constant_bytes, narrowed};
use crate::rules::cells::Byte;
use crate::rules::ir::{BlockId, Exit, Operation, Test};
use crate::rules::walk::Part;

/// From so many rounds, a loop in a `fast` function may spend a byte or two to save a cycle in each.
const MANY_ROUNDS: i64 = 12;

impl<'a> Lowering<'a> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.statement(&statement.action);
        }
    }

    fn statement(&mut self, action: &Action) {
        match action {
            Action::Assign(place, value) => self.assign(place, value),
            Action::Clear(address, bytes) => self.fill(address, None, *bytes),
            Action::Copy { to, from, bytes } => self.fill(to, Some(from), *bytes),
            Action::ClearSaved => self.clear_saved(),
            Action::Call(call) => self.call_for_effect(call),
            Action::If { condition, then, otherwise } => {
                self.either(condition, |this, holds| this.statements(if holds { then } else { otherwise }));
            }
            Action::Loop(body) => {
                let targets =
                    LoopTargets { on_continue: self.new_block(), on_break: self.new_block(), is_hot: false };
                self.enter(targets.on_continue);
                self.loop_body(body, targets);
                self.jump(targets.on_continue);
                self.current = targets.on_break;
            }
            Action::For(counted) => self.counted_loop(counted),
            Action::Break => self.jump(self.innermost_loop().on_break),
            Action::Continue => self.jump(self.innermost_loop().on_continue),
            Action::Return(value) => self.give(value.as_ref()),
            Action::Leave => self.end(Exit::Leave),
        }
    }

    /// Lowers the two arms of a choice with `arm`, which is told whether the condition holds, and
    /// joins them.
    pub(super) fn either(&mut self, condition: &Expr, arm: impl FnMut(&mut Self, bool)) {
        let fork = self.new_fork();
        self.branch(condition, fork);
        self.arms(fork, arm);
    }

    pub(super) fn arms(&mut self, fork: Fork, mut arm: impl FnMut(&mut Self, bool)) {
        let next = self.new_block();
        self.current = fork.yes;
        arm(self, true);
        self.jump(next);
        self.current = fork.no;
        arm(self, false);
        self.enter(next);
    }

    fn assign(&mut self, place: &Place, value: &Expr) {
        let wanted = match place {
            Place::Local(local) => self.scope.function.locals[*local].range,
            Place::Memory { range, .. } => *range,
        };
        let range = narrowed(value.range, wanted);
        // The place may be found first if nothing can tell: only a call changes anything.
        let place_can_come_first = match place {
            Place::Local(_) => true,
            Place::Memory { address, .. } => {
                let is_free_of_calls = !Part::Expr(value).has_call() && !Part::Address(address).has_call();
                let is_chip = self.is_in_chip(address);
                !is_chip && (is_free_of_calls || self.is_fixed(address))
            }
        };
        if place_can_come_first {
            let to = self.place(place);
            self.write(value, range, &to);
        } else {
            let bytes = self.value_within(value, range, wanted.bytes());
            let bytes = self.held(bytes);
            let to = self.place(place);
            self.copy(&to, &bytes);
        }
    }

    fn give(&mut self, value: Option<&Expr>) {
        match (self.scope.outcome.clone(), value) {
            (Outcome::Stored { to, range, next }, Some(value)) => {
                self.write(value, narrowed(value.range, range), &to);
                self.jump(next);
            }
            (Outcome::Tested(fork), Some(value)) => self.branch(value, fork),
            (Outcome::Dropped { next }, _) => {
                value.into_iter().for_each(|value| _ = self.number(value));
                self.jump(next);
            }
            (_, None) => unreachable!("the checker lets only a function with no result return nothing"),
        }
    }

    fn innermost_loop(&self) -> LoopTargets {
        *self.scope.loops.last().expect("the checker allows `break` and `continue` only in loops")
    }

    pub(super) fn is_in_hot_loop(&self) -> bool {
        self.scope.loops.last().is_some_and(|targets| targets.is_hot)
    }

    fn loop_body(&mut self, body: &[Statement], targets: LoopTargets) {
        self.scope.loops.push(targets);
        self.statements(body);
        self.scope.loops.pop();
    }

    fn counted_loop(&mut self, counted: &For) {
        let For { local, first, last, step, body, always_breaks } = counted;
        let values = narrowed(first.range.hull(last.range), self.scope.function.locals[*local].range);
        let counter = self.local(*local);
        let end = offset(last, *step);
        let is_past = if *step > 0 { Comparison::Greater } else { Comparison::Less };
        let never_is_empty =
            if *step > 0 { first.range.high <= last.range.low } else { first.range.low >= last.range.high };
        let reach = first.range.hull(end.range).hull(values);
        let rounds = first.known().zip(last.known()).map_or(0, |(first, last)| (last - first) / step + 1);
        let is_hot = self.graph.nodes[self.owner].is_fast && rounds >= MANY_ROUNDS && !always_breaks;
        let targets = LoopTargets { on_continue: self.new_block(), on_break: self.new_block(), is_hot };
        let top = self.new_block();

        // A loop that may run no round needs only one test, at its top, if the counter can hold a
        // value too far.
        let is_unsigned_step = step.abs() == 1 && !reach.is_signed() && reach.bytes() == counter.len();
        let is_one_past_at_most =
            *step == 1 && first.known().is_some_and(|first| first == last.range.low + 1 && first > 0);
        let starts_positive = first.known() == Some(values.high) && values.high < 128 && counter.len() == 1;
        let counts_down_to_zero = *step == -1 && last.known() == Some(0) && starts_positive;
        if is_unsigned_step && is_one_past_at_most && split_constant(last).1 == 0 {
            // Counting first and testing for the last value itself spares adding 1 to that in every
            // round.
            self.copy(&counter, &constant_bytes(last.range.low, counter.len()));
            self.enter(targets.on_continue);
            let last = self.value(last, counter.len());
            self.leave_if(targets.on_break, |this, fork| this.equal_bytes(&counter, &last, fork));
            self.advance(&counter, *step, true);
            self.loop_body(body, targets);
            self.jump(targets.on_continue);
        } else if is_hot && counts_down_to_zero && mostly_skips(body) {
            // With the count at the top, a round that is skipped takes one branch, not two.
            self.copy(&counter, &constant_bytes(values.high + 1, 1));
            self.enter(targets.on_continue);
            self.advance(&counter, *step, false);
            self.leave_if(targets.on_break, |this, fork| this.test(Test::Negative(counter[0]), fork));
            self.loop_body(body, targets);
            self.jump(targets.on_continue);
        } else if !never_is_empty && is_unsigned_step {
            self.write(first, first.range, &counter);
            self.enter(top);
            let now = Number { bytes: counter.clone(), range: reach };
            let is_done = if *step > 0 { Comparison::AtLeast } else { Comparison::AtMost };
            let (is_done, bound) =
                if split_constant(&end).1 == 0 { (is_done, &end) } else { (is_past, last) };
            let bound = self.number(bound);
            self.leave_if(targets.on_break, |this, fork| this.compare(is_done, &now, &bound, fork));
            self.loop_body(body, targets);
            self.enter(targets.on_continue);
            self.advance(&counter, *step, true);
            self.jump(top);
        } else {
            let start = self.number(first);
            if !never_is_empty {
                let last = self.number(last);
                self.leave_if(targets.on_break, |this, fork| this.compare(is_past, &start, &last, fork));
            }
            let start = self.resized(&start, counter.len());
            self.copy(&counter, &start);
            self.enter(top);
            self.loop_body(body, targets);
            self.enter(targets.on_continue);
            let kept_within = if *always_breaks { values } else { reach };
            self.advance(&counter, *step, !kept_within.is_signed() && kept_within.bytes() <= counter.len());
            if *always_breaks {
                self.jump(top);
            } else {
                self.repeat_until(&counter, values, &end, top, targets.on_break);
            }
        }
        self.current = targets.on_break;
    }

    /// The counter may have wrapped on its way to `end`, but its bytes equal those of `end` only
    /// there.
    fn repeat_until(&mut self, counter: &[Byte], values: Range, end: &Expr, top: BlockId, done: BlockId) {
        let fork = Fork { yes: done, no: top };
        let is_small = Range::new(0, 128).contains(values.low) && values.high <= 128 && counter.len() == 1;
        if is_small && end.range.within(Range::new(-128, -1)) {
            return self.test(Test::Negative(counter[0]), fork);
        }
        let end = self.value(end, counter.len());
        self.equal_bytes(counter, &end, fork);
    }

    fn advance(&mut self, counter: &[Byte], step: i64, never_wraps: bool) {
        let operation = if step > 0 { Operation::Add } else { Operation::Subtract };
        self.sum(operation, counter, counter, &constant_bytes(step.abs(), counter.len()), never_wraps);
    }
}

/// Whether all of a loop's body is under one condition.
fn mostly_skips(body: &[Statement]) -> bool {
    matches!(body, [Statement { action: Action::If { otherwise, .. }, .. }] if otherwise.is_empty())
}

/// `expr + amount`, with constants folded, so that the end of `0..count - 1` is `count`.
fn offset(expr: &Expr, amount: i64) -> Expr {
    let range = Range::new(expr.range.low + amount, expr.range.high + amount);
    let (base, constant) = split_constant(expr);
    let amount = amount + constant;
    if amount == 0 {
        return base.clone();
    }
    Expr { kind: Kind::Binary(Binary::Add, Box::new(base.clone()), Box::new(Expr::constant(amount))), range }
}

/// An expression as another one plus a constant.
pub(super) fn split_constant(expr: &Expr) -> (&Expr, i64) {
    let Kind::Binary(binary @ (Binary::Add | Binary::Subtract), a, b) = &expr.kind else { return (expr, 0) };
    let (rest, constant) = match (&a.kind, &b.kind) {
        (_, Kind::Constant(value)) if *binary == Binary::Subtract => (a, -value),
        (_, Kind::Constant(value)) => (a, *value),
        (Kind::Constant(value), _) if *binary == Binary::Add => (b, *value),
        _ => return (expr, 0),
    };
    let (base, more) = split_constant(rest);
    (base, constant + more)
}
