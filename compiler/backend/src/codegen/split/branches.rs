//! Choices, and conditions as jumps.

use rpg64_language::Range;
use rustc_hash::FxHashMap;

use super::Splitter;
use super::words::Word;
use crate::codegen::ir::{Byte, Step, Test};
use crate::codegen::machine::{Cell, Label};
use crate::graph::{Binary, Node, Op};
use crate::plan::Topic;

#[derive(Clone, Copy)]
enum Arm {
    Known(i64),
    Computed(Node),
}

impl Splitter<'_, '_> {
    fn arm(&self, node: Node) -> Arm {
        self.graph.known(node).map_or(Arm::Computed(node), Arm::Known)
    }

    /// The value of a condition.
    pub(super) fn flag(&mut self, node: Node) -> Word {
        let is_comparison = !matches!(self.graph.op(node), Op::Binary(Binary::And, ..));
        if self.suits_carry(node) && (!is_comparison || self.decide(Topic::Arms, true)) {
            let carry = self.carry_from(node, true);
            return Word::new(Range::BOOLEAN, [self.builder.carry_as_byte(carry, false)]);
        }
        self.choose(node, true, [Arm::Known(1), Arm::Known(0)], Range::BOOLEAN)
    }

    pub(super) fn select(&mut self, node: Node, condition: Node, arms: [Node; 2]) -> Word {
        if self.as_logic(node).is_some() && self.decide(Topic::Arms, false) {
            return self.flag(node);
        }
        self.choose(condition, false, arms.map(|arm| self.arm(arm)), self.graph.range(node))
    }

    /// With `is_opened`, the condition is tested by its parts even if it has other users.
    fn choose(&mut self, condition: Node, is_opened: bool, arms: [Arm; 2], range: Range) -> Word {
        let cells: Vec<Cell> = (0..range.bytes()).map(|_| self.builder.temp()).collect();
        // One arm follows the test. The other is jumped to, or else set beforehand.
        let (following, is_preset) =
            self.pick(Topic::Arms, &[(true, false), (false, false), (true, true), (false, true)]);
        let (near, far) = if following { (arms[0], arms[1]) } else { (arms[1], arms[0]) };
        let (far_label, end) = (self.builder.label(), self.builder.label());
        let word_of = |splitter: &mut Self, arm: Arm| match arm {
            Arm::Known(value) => Word::constant(value),
            Arm::Computed(node) => splitter.word(node),
        };
        self.compute_shared(arms);
        // Loads keep the carry, so the arm that is set beforehand can have the registers after the test.
        let is_at_hand = !matches!(far, Arm::Computed(node) if !self.is_ready(node));
        let may_test_first =
            is_preset && is_at_hand && self.suits_carry(condition) && !self.is_ready(condition);
        let sense = !matches!(self.graph.op(condition), Op::Binary(Binary::Less | Binary::Equal, ..));
        let carry =
            (may_test_first && self.decide(Topic::Arms, false)).then(|| self.carry_from(condition, sense));
        let mut preset = Vec::new();
        if is_preset {
            let word = word_of(self, far);
            self.builder.store(&cells, &word);
            preset = word
                .own_bytes()
                .iter()
                .copied()
                .chain(word.known_sign().into_iter().cycle())
                .take(cells.len())
                .collect();
        }
        let fill = |splitter: &mut Self, arm: Arm| {
            let word = word_of(splitter, arm);
            for (offset, from) in splitter.builder.bytes(&word, cells.len()).into_iter().enumerate() {
                if preset.get(offset) != Some(&from) {
                    splitter.builder.push(Step::Copy { out: cells[offset], from });
                }
            }
        };
        let skip = if is_preset { end } else { far_label };
        match carry {
            Some(carry) => self.branch_on_carry(carry, sense != following, skip),
            None if is_opened => self.jump_by_parts(condition, !following, skip),
            None => self.jump_if(condition, !following, skip),
        }
        self.within_arm(condition, following, |splitter| fill(splitter, near));
        if !is_preset {
            self.builder.push(Step::Jump(end));
            self.builder.push(Step::Label(far_label));
            self.within_arm(condition, !following, |splitter| fill(splitter, far));
        }
        self.builder.push(Step::Label(end));
        Word::new(range, cells.into_iter().map(Byte::At))
    }

    /// Computes, ahead of a branch, what an arm needs that is needed elsewhere too.
    fn compute_shared(&mut self, arms: [Arm; 2]) {
        for arm in arms {
            let Arm::Computed(root) = arm else { continue };
            let (mut uses_seen, mut pending) = (FxHashMap::<Node, usize>::default(), vec![root]);
            while let Some(node) = pending.pop() {
                let seen = uses_seen.entry(node).or_default();
                *seen += 1;
                if *seen == self.uses[&node] && !self.is_ready(node) {
                    pending.extend(self.graph.op(node).operands());
                }
            }
            let mut shared: Vec<Node> = uses_seen
                .into_iter()
                .filter(|(node, seen)| *seen < self.uses[node])
                .map(|(node, _)| node)
                .collect();
            shared.sort_unstable();
            for node in shared {
                // A comparison is cheaper to make again than to keep.
                let is_comparison =
                    matches!(self.graph.op(node), Op::Binary(Binary::Less | Binary::Equal, ..));
                for needed in if is_comparison { self.graph.op(node).operands() } else { vec![node] } {
                    self.word(needed);
                }
            }
        }
    }

    /// Does `work` with the ranges that the outcome of `condition` implies.
    fn within_arm(&mut self, condition: Node, holds: bool, work: impl FnOnce(&mut Self)) {
        let start = self.replaced.len();
        let (condition, holds) =
            self.graph.opposite_of(condition).map_or((condition, holds), |inner| (inner, !holds));
        if let Op::Binary(Binary::Less, a, b) = *self.graph.op(condition)
            && let (Some(&x), Some(&y)) = (self.words.get(&a), self.words.get(&b))
        {
            let [x_range, y_range] = x.range.given_less(y.range, holds);
            self.remember(a, x.narrowed(x_range));
            self.remember(b, y.narrowed(y_range));
        }
        work(self);
        for (node, word) in self.replaced.drain(start..).rev() {
            match word {
                Some(word) => self.words.insert(node, word),
                None => self.words.remove(&node),
            };
        }
    }

    /// A flag that is a choice between flags, as `&&` and `||` are.
    fn as_logic(&self, node: Node) -> Option<(Node, [Arm; 2])> {
        let op = self.graph.op(node);
        op.operands().into_iter().all(|operand| self.graph.is_flag(operand)).then_some(())?;
        match *op {
            Op::Select(condition, then, otherwise) => {
                Some((condition, [self.arm(then), self.arm(otherwise)]))
            }
            Op::Binary(Binary::And, a, b) => Some((a, [self.arm(b), Arm::Known(0)])),
            Op::Binary(Binary::Or, a, b) => Some((a, [Arm::Known(1), self.arm(b)])),
            _ => None,
        }
    }

    /// Goes on to the next step unless `condition` is as `holds` says.
    fn jump_if(&mut self, condition: Node, holds: bool, target: Label) {
        let op = self.graph.op(condition);
        let is_comparison = matches!(op, Op::Binary(Binary::Less | Binary::Equal, ..));
        let is_opposite = self.graph.opposite_of(condition).is_some();
        let has_parts = is_comparison
            || is_opposite
            || (self.is_fusable(condition) && self.as_logic(condition).is_some());
        if has_parts && !self.is_ready(condition) {
            self.jump_by_parts(condition, holds, target);
        } else {
            let flag = self.word(condition).top();
            self.branch(Test::Zero(flag), !holds, target);
        }
    }

    fn jump_by_parts(&mut self, condition: Node, holds: bool, target: Label) {
        if let Some(opposite) = self.graph.opposite_of(condition) {
            return self.jump_if(opposite, !holds, target);
        }
        if let Op::Binary(test @ (Binary::Less | Binary::Equal), a, b) = *self.graph.op(condition) {
            let [a, b] = self.operands(a, b, true);
            return self.jump_on_comparison(test, [a, b], holds, target);
        }
        let Some((first, arms)) = self.as_logic(condition) else { unreachable!("the condition has parts") };
        self.compute_shared(arms);
        let (far_label, end) = (self.builder.label(), self.builder.label());
        let outcome = |value: i64| if (value != 0) == holds { target } else { end };
        let test = |splitter: &mut Self, arm: Arm, given: bool| match arm {
            Arm::Known(value) => splitter.builder.push(Step::Jump(outcome(value))),
            Arm::Computed(node) => {
                splitter.within_arm(first, given, |splitter| splitter.jump_if(node, holds, target))
            }
        };
        match arms {
            [Arm::Known(value), other] => {
                self.jump_if(first, true, outcome(value));
                test(self, other, false);
            }
            [other, Arm::Known(value)] => {
                self.jump_if(first, false, outcome(value));
                test(self, other, true);
            }
            [then, otherwise] => {
                self.jump_if(first, false, far_label);
                test(self, then, true);
                self.builder.push(Step::Jump(end));
                self.builder.push(Step::Label(far_label));
                test(self, otherwise, false);
            }
        }
        self.builder.push(Step::Label(end));
    }
}
