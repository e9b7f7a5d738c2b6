//! Comparisons and choices.

use rpg64_language::Range;

use super::Pass;
use super::linear::Linear;
use crate::graph::{Binary, Node, Op};
use crate::plan::Topic;

/// Two sides to compare, and whether the outcome is the opposite of what is wanted.
type Sides = (Linear, Linear, bool);

impl Pass<'_, '_> {
    /// `test` is `Less` or `Equal`.
    pub(super) fn comparison(&mut self, test: Binary, a: &Linear, b: &Linear) -> Node {
        let as_written = (a.clone(), b.clone(), false);
        let difference = a.minus(b);
        let (left, right, is_opposite) = if [a, b, &difference].iter().all(|form| form.is_modest(self.graph))
        {
            let factor = difference.common_factor().max(1);
            if test == Binary::Equal && difference.constant % factor != 0 {
                return self.graph.constant(0);
            }
            if let Some(holds) = self.as_window(test, &difference.divided(factor)) {
                return holds;
            }
            if test == Binary::Less
                && let Some(holds) = self.less_unscaled(&difference.divided(factor))
            {
                return holds;
            }
            let mut ways = ways_to_compare(test, &difference.divided(factor));
            if !ways.contains(&as_written) {
                ways.insert(1, as_written);
            }
            self.pick(Topic::Comparison, &ways)
        } else {
            as_written
        };
        let (left, right) = (self.build(&left), self.build(&right));
        let holds = self.graph.binary(test, left, right);
        if is_opposite { self.graph.not(holds) } else { holds }
    }

    /// Compares `abs(x)` with a constant by moving the values near 0 to the top of a byte.
    fn as_window(&mut self, test: Binary, difference: &Linear) -> Option<Node> {
        let (size, sign) = difference.only_term().filter(|_| test == Binary::Less)?;
        let (_, [x, negated]) = self.selects.get(&size)?.clone();
        let limit = if sign > 0 { -difference.constant } else { difference.constant + 1 };
        let is_abs = !self.graph.range(size).is_signed() && x.plus(&negated).known() == Some(0);
        (is_abs && (1..128).contains(&limit) && x.is_modest(self.graph)).then_some(())?;
        let fits = x.range(self.graph).within(Range::new(limit - 256, 256 - limit));
        (fits && self.decide(Topic::Comparison, true)).then_some(())?;
        let moved = self.build(&x.offset(-limit));
        let byte = self.graph.with_constant(Binary::And, moved, 0xFF);
        let is_outside = self.graph.with_constant(Binary::Less, byte, 257 - 2 * limit);
        Some(if sign > 0 { self.graph.not(is_outside) } else { is_outside })
    }

    pub(super) fn select(&mut self, condition: Node, arms: [Node; 2]) -> Linear {
        if let Some(node) = self.threaded(condition, arms) {
            return self.atom(node);
        }
        let [then, otherwise] = arms.map(|arm| self.form(arm));
        let condition =
            self.with_other_tie(condition, &then, &otherwise).unwrap_or_else(|| self.node(condition));
        let terms = then.terms.iter().filter(|term| otherwise.terms.contains(term)).copied().collect();
        // Where one arm is a constant, the other's constant may be added after the choice.
        let offset = match (then.known(), otherwise.known()) {
            (Some(_), None) => otherwise.constant,
            (None, Some(_)) => then.constant,
            _ => 0,
        };
        let least = then.constant.min(otherwise.constant);
        let common = Linear { terms, constant: if offset == 0 { least } else { offset } };
        let differs_by_one = then.minus(&otherwise).known().is_some_and(|gap| gap.unsigned_abs() == 1);
        let rests = [then.minus(&common), otherwise.minus(&common)];
        if (differs_by_one || !common.terms.is_empty() || (offset != 0 && self.is_thorough))
            && rests.iter().chain([&common]).all(|form| form.is_modest(self.graph))
            && self.decide(Topic::CommonPart, false)
        {
            let rest = self.choice(condition, rests);
            let sum = common.plus(&self.atom(rest));
            if sum.is_modest(self.graph) {
                return sum;
            }
        }
        let [then_node, otherwise_node] = arms.map(|arm| self.node(arm));
        let node = self.graph.select(condition, then_node, otherwise_node);
        self.selects.insert(node, (condition, [then, otherwise]));
        self.atom(node)
    }

    /// Where the arms are equal whenever the sides are, as in `max` and `abs`, a tie may go either way.
    fn with_other_tie(&mut self, condition: Node, then: &Linear, otherwise: &Linear) -> Option<Node> {
        let Op::Binary(Binary::Less, a, b) = *self.source.op(condition) else { return None };
        let (a, b) = (self.form(a), self.form(b));
        let (sides, arms) = (a.minus(&b), then.minus(otherwise));
        [&a, &b, then, otherwise, &sides, &arms]
            .iter()
            .all(|form| form.is_modest(self.graph))
            .then_some(())?;
        let ratio = arms.terms.first()?.1 / sides.terms.first()?.1;
        (sides.times(ratio) == arms && self.decide(Topic::Ties, a.known() == Some(0))).then_some(())?;
        let is_above = self.comparison(Binary::Less, &b, &a);
        Some(self.graph.not(is_above))
    }

    fn choice(&mut self, condition: Node, arms: [Linear; 2]) -> Node {
        let [then, otherwise] = [&arms[0], &arms[1]].map(|arm| self.build(arm));
        self.graph.select(condition, then, otherwise)
    }

    /// A choice that later arithmetic may be moved into.
    pub(super) fn open_choice(&mut self, condition: Node, arms: [Linear; 2]) -> Linear {
        let node = self.choice(condition, arms.clone());
        // Folding may have left one of the arms, which is no choice.
        if matches!(self.graph.op(node), Op::Select(test, ..) if *test == condition) {
            self.selects.insert(node, (condition, arms));
        }
        self.atom(node)
    }

    /// Whether `form` is a constant, or decided by a choice between constants.
    fn needs_no_arithmetic(&self, form: &Linear) -> bool {
        let choice = form.only_term().and_then(|(node, _)| self.selects.get(&node));
        form.known().is_some() || choice.is_some_and(|(_, arms)| arms.iter().all(|arm| arm.known().is_some()))
    }

    /// The choice that is the only term of `form`, if one of its arms needs no arithmetic.
    fn choice_in(&self, form: &Linear) -> Option<(Node, Node, [Linear; 2])> {
        let (node, _) = form.only_term()?;
        let (condition, arms) = self.selects.get(&node)?;
        let fits = arms.iter().all(|arm| form.substituted(node, arm).is_modest(self.graph));
        (fits && arms.iter().any(|arm| self.needs_no_arithmetic(arm)))
            .then(|| (node, *condition, arms.clone()))
    }

    /// Moves arithmetic on a choice into its arms, where the constant one needs none.
    pub(super) fn computed_in_arms(&mut self, form: &Linear) -> Option<Node> {
        let (node, condition, arms) = self.choice_in(form)?;
        self.decide(Topic::IntoArms, !self.graph.is_flag(node) && self.needs_no_arithmetic(form))
            .then_some(())?;
        let choice = self.choice(condition, arms.map(|arm| form.substituted(node, &arm)));
        Some(self.graph.assume(choice, form.range(self.graph)))
    }

    /// Moves a choice that tests an earlier one into that one's arms, as for the two ends of a clamp.
    fn threaded(&mut self, condition: Node, arms: [Node; 2]) -> Option<Node> {
        let Op::Binary(test @ (Binary::Less | Binary::Equal), a, b) = *self.source.op(condition) else {
            return None;
        };
        let forms = [a, b, arms[0], arms[1]].map(|node| self.form(node));
        let (earlier, earlier_condition, earlier_arms) = self.choice_in(&forms[0].minus(&forms[1]))?;
        let cases = earlier_arms.clone().map(|arm| forms.clone().map(|form| form.substituted(earlier, &arm)));
        cases.iter().flatten().all(|form| form.is_modest(self.graph)).then_some(())?;
        let width = self.source.range(self.place).bytes();
        let is_wider = |arm: &Linear| arm.range(self.graph).bytes() > width;
        self.decide(Topic::IntoArms, earlier_arms.iter().any(is_wider)).then_some(())?;
        let [then, otherwise] = cases.map(|[a, b, then, otherwise]| {
            let condition = self.comparison(test, &a, &b);
            self.choice(condition, [then, otherwise])
        });
        Some(self.graph.select(earlier_condition, then, otherwise))
    }
}

/// The ways to compare `difference` with 0. The first has no negative term, so it needs no signs.
fn ways_to_compare(test: Binary, difference: &Linear) -> Vec<Sides> {
    let ((added, subtracted), constant) = (difference.sides(), difference.constant);
    let on_left = (added.offset(constant), subtracted.clone(), false);
    let on_right = (added.clone(), subtracted.offset(-constant), false);
    if added.terms.is_empty() || subtracted.terms.is_empty() {
        return vec![if added.terms.is_empty() { on_left } else { on_right }];
    }
    let mut ways = if constant < 0 { vec![on_right, on_left] } else { vec![on_left, on_right] };
    let terms = difference.with_constant(0);
    ways.push((terms.clone(), Linear::constant(-constant), false));
    ways.push((Linear::constant(constant), terms.times(-1), false));
    if test == Binary::Less {
        // a - 1 < b is the opposite of b < a.
        let turned = (subtracted.offset(-constant - 1), added, true);
        ways.insert(if constant == -1 { 0 } else { ways.len() }, turned);
        ways.push((difference.clone(), Linear::default(), false));
    }
    ways.dedup();
    ways
}
