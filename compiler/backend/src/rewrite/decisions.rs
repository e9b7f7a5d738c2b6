//! Rebuilds a formula with comparisons as one tree of decisions, for several orders of its tests.
//!
//! Each test is made once, and is left out where earlier ones decide it. All arithmetic moves to the leaves.
//! Tests of one sum against several constants share that sum.

use rpg64_language::Range;
use rustc_hash::FxHashMap;

use super::inequalities::division;
use super::linear::Linear;
use crate::graph::{Binary, Function, Graph, Node, Op};

const MAX_NODES: usize = 64;
const MAX_TESTS: usize = 6;
const MAX_LEAVES: usize = 8;
/// With more tests, only a few orders are tried.
const MAX_PERMUTED_TESTS: usize = 4;
/// Up to this, no sum here can wrap.
const MAX_BITS: u32 = 20;

#[derive(Clone)]
struct Test {
    /// The test holds where this is below 0. Its factors have nothing in common, and the first is positive.
    excess: Linear,
    /// The flag for it as the formula has it, if that is simpler than `excess`.
    written: Option<Node>,
}

struct Planter {
    graph: Graph,
    root: Node,
    /// Sums that are known to be below 0 on the way to the current place in the tree.
    facts: Vec<Linear>,
    tests: Vec<Test>,
    leaves: usize,
    joins_ends: bool,
}

pub fn variants(function: &Function) -> Vec<Function> {
    let (graph, nodes) = (&function.graph, function.live_nodes());
    if nodes.len() > MAX_NODES || nodes.iter().any(|node| graph.range(*node).bits() > MAX_BITS) {
        return Vec::new();
    }
    let (graph, root) = (graph.clone(), function.result);
    let mut planter =
        Planter { graph, root, facts: Vec::new(), tests: Vec::new(), leaves: 0, joins_ends: false };
    if planter.find_tests().is_none() || planter.tests.is_empty() {
        return Vec::new();
    }
    let mut roots = Vec::new();
    for (order, joins_ends) in planter.orders().iter().flat_map(|order| [(order, false), (order, true)]) {
        (planter.facts, planter.leaves, planter.joins_ends) = (Vec::new(), 0, joins_ends);
        roots.extend(planter.tree(order).filter(|tree| *tree != root && !roots.contains(tree)));
    }
    let variant = |tree: Node| {
        let mut graph = planter.graph.clone();
        let result = graph.assume(tree, function.graph.range(root));
        Function { graph, inputs: function.inputs.clone(), result, dice: function.dice.clone() }
    };
    roots.into_iter().map(variant).collect()
}

/// `!(excess < 0)` as a sum that is below 0.
fn opposite(excess: &Linear) -> Linear {
    excess.times(-1).offset(-1)
}

impl Planter {
    fn linear(&self, node: Node) -> Linear {
        let mut forms = FxHashMap::<Node, Linear>::default();
        for node in self.graph.nodes_under([node], &|_| false) {
            let form = match *self.graph.op(node) {
                _ if self.graph.known(node).is_some() => None,
                Op::Binary(Binary::Add, a, b) => Some(forms[&a].plus(&forms[&b])),
                Op::Binary(Binary::Subtract, a, b) => Some(forms[&a].minus(&forms[&b])),
                Op::Binary(Binary::Multiply, a, b) => forms[&b].known().map(|by| forms[&a].times(by)),
                Op::ShiftLeft(a, bits) => Some(forms[&a].times(1 << bits)),
                _ => None,
            };
            let is_small =
                |form: &Linear| form.is_modest(&self.graph) && form.range(&self.graph).bits() <= MAX_BITS + 4;
            forms.insert(node, form.filter(is_small).unwrap_or_else(|| Linear::of(&self.graph, node)));
        }
        forms.remove(&node).unwrap_or_default()
    }

    /// A sum that is below 0 just where `a < b`, and whether a division was multiplied out for it.
    fn excess(&self, a: Node, b: Node) -> (Linear, bool) {
        let mut excess = self.linear(a).minus(&self.linear(b));
        let mut terms = excess.terms.iter().filter(|(_, factor)| factor.abs() == 1);
        let quotient = terms.find_map(|&(node, sign)| Some((node, sign, division(&self.graph, node)?)));
        let is_scaled = quotient.is_some() && excess.terms.len() > 1;
        if let Some((node, sign, (dividend, divisor))) = quotient {
            let rest = excess.minus(&Linear::multiple(node, sign)).times(divisor);
            let dividend = self.linear(dividend);
            excess = if sign > 0 { rest.plus(&dividend) } else { rest.minus(&dividend).offset(divisor - 1) };
        }
        (excess.divided(excess.common_factor().max(1)), is_scaled)
    }

    fn outcome(&self, excess: &Linear) -> Option<bool> {
        let is_implied = |excess: &Linear| {
            excess.range(&self.graph).high < 0
                || self.facts.iter().any(|fact| excess.minus(fact).range(&self.graph).high <= 0)
        };
        [(true, excess), (false, &opposite(excess))]
            .iter()
            .find(|(_, sum)| is_implied(sum))
            .map(|(holds, _)| *holds)
    }

    /// What a call takes must keep its range, so nothing under one is changed.
    fn open_nodes(&self, root: Node) -> Vec<Node> {
        self.graph.nodes_under([root], &|node| matches!(self.graph.op(node), Op::Call(..)))
    }

    /// The formula, without the comparisons that the facts decide.
    fn simplified(&mut self) -> Node {
        let mut changed = FxHashMap::<Node, Node>::default();
        for node in self.open_nodes(self.root) {
            let op = self.graph.op(node).clone();
            let operands = Vec::from_iter(op.operands().iter().map(|old| *changed.get(old).unwrap_or(old)));
            let is_comparison = matches!(op, Op::Binary(Binary::Less, ..));
            match is_comparison.then(|| self.outcome(&self.excess(operands[0], operands[1]).0)).flatten() {
                Some(holds) => changed.insert(node, self.graph.constant(holds.into())),
                None if operands == op.operands() => None,
                None => changed.insert(node, self.graph.with_operands(&op, &operands)),
            };
        }
        *changed.get(&self.root).unwrap_or(&self.root)
    }

    fn given<T>(&mut self, excess: &Linear, mut work: impl FnMut(&mut Self) -> Option<T>) -> Option<[T; 2]> {
        let [then, otherwise] = [excess.clone(), opposite(excess)].map(|fact| {
            self.facts.push(fact);
            let outcome = work(self);
            self.facts.pop();
            outcome
        });
        Some([then?, otherwise?])
    }

    /// Takes every way through the formula as it is written. `None` if it has too many tests.
    fn find_tests(&mut self) -> Option<()> {
        let rest = self.simplified();
        let comparison = |node: Node| match *self.graph.op(node) {
            Op::Binary(Binary::Less, a, b) if self.graph.known(node).is_none() => {
                Some((node, self.excess(a, b)))
            }
            _ => None,
        };
        let Some((flag, (excess, is_scaled))) = self.open_nodes(rest).into_iter().find_map(comparison) else {
            return Some(());
        };
        let (excess, flag) = if excess.terms.first()?.1 > 0 {
            (excess, flag)
        } else {
            (opposite(&excess), self.graph.not(flag))
        };
        if self.tests.iter().all(|test| test.excess != excess) {
            self.tests.push(Test { excess: excess.clone(), written: is_scaled.then_some(flag) });
        }
        (self.tests.len() <= MAX_TESTS && self.facts.len() < MAX_TESTS).then_some(())?;
        self.given(&excess, Self::find_tests).map(|_| ())
    }

    /// Each test first, and the others forwards or backwards. The sign of a shared sum costs no comparison,
    /// so that may be first too.
    fn orders(&self) -> Vec<Vec<Test>> {
        let count = self.tests.len();
        let mut firsts = match count {
            ..=MAX_PERMUTED_TESTS => self.tests.clone(),
            _ => [0, count / 2, count - 1].map(|place| self.tests[place].clone()).into(),
        };
        let keys = self.tests.iter().map(|test| test.excess.with_constant(0));
        let signed = keys.filter(|key| self.is_shared(key)).find(|key| key.range(&self.graph).is_signed());
        firsts.extend(signed.map(|excess| Test { excess, written: None }));
        let mut rests = [self.tests.clone(), self.tests.clone()];
        rests[1].reverse();
        firsts
            .iter()
            .flat_map(|first| rests.iter().map(|rest| [std::slice::from_ref(first), rest].concat()))
            .collect()
    }

    fn is_shared(&self, key: &Linear) -> bool {
        self.tests.iter().filter(|test| test.excess.terms == key.terms).count() > 1
    }

    /// `None` if it has too many leaves.
    fn tree(&mut self, order: &[Test]) -> Option<Node> {
        let rest = self.simplified();
        let is_open = |node: &Node| {
            matches!(self.graph.op(*node), Op::Binary(Binary::Less, ..)) && self.graph.known(*node).is_none()
        };
        let next = order.iter().position(|test| self.outcome(&test.excess).is_none());
        let Some(next) = next.filter(|_| self.open_nodes(rest).iter().any(is_open)) else {
            self.leaves += 1;
            return (self.leaves <= MAX_LEAVES).then(|| self.leaf(rest));
        };
        let Test { excess, written } = &order[next];
        let leaves = self.leaves;
        let [then, otherwise] = self.given(excess, |planter| planter.tree(&order[next + 1..]))?;
        if then == otherwise {
            self.leaves = leaves.midpoint(self.leaves);
            return Some(then);
        }
        let key = self.sum(&excess.with_constant(0));
        let flag = written.unwrap_or_else(|| self.graph.with_constant(Binary::Less, key, -excess.constant));
        let joined = self.joins_ends.then(|| {
            self.with_joined_ends(key, -excess.constant, [then, otherwise])
                .or_else(|| self.with_wrapped_sign(flag, key, [then, otherwise]))
        });
        Some(joined.flatten().unwrap_or_else(|| self.graph.select(flag, then, otherwise)))
    }

    /// A leaf that is a multiple of a tested sum uses that sum.
    fn leaf(&mut self, node: Node) -> Node {
        let form = self.linear(node);
        let multiple = |test: &Test| Some((test.excess.with_constant(0), form.times_holding(&test.excess)?));
        let mut keys = self.tests.iter().filter(|test| test.excess.terms.len() > 1).filter_map(multiple);
        let Some((key, times)) = keys.find(|(key, _)| key.terms.len() == form.terms.len()) else {
            return node;
        };
        let key = self.sum(&key);
        self.sum(&Linear::of(&self.graph, key).times(times).offset(form.constant))
    }

    fn sum(&mut self, form: &Linear) -> Node {
        let zero = self.graph.constant(0);
        let sum = form.terms.iter().fold(zero, |sum, &(node, factor)| {
            let term = self.graph.with_constant(Binary::Multiply, node, factor.abs());
            self.graph.binary(if factor > 0 { Binary::Add } else { Binary::Subtract }, sum, term)
        });
        self.graph.with_constant(Binary::Add, sum, form.constant)
    }

    /// The border and the arms of a choice by `key`.
    fn border_in(&self, choice: Node, key: Node) -> Option<(i64, [Node; 2])> {
        let Op::Select(flag, below, above) = *self.graph.op(choice) else { return None };
        let Op::Binary(Binary::Less, tested, border) = *self.graph.op(flag) else { return None };
        Some((self.graph.known(border).filter(|_| tested == key)?, [below, above]))
    }

    /// As a byte, the values next to 0 lie at its two ends. One test finds each, and only the others need the sign.
    fn with_wrapped_sign(
        &mut self,
        is_negative: Node,
        key: Node,
        [negative, rest]: [Node; 2],
    ) -> Option<Node> {
        let range = self.graph.range(key);
        (range.count() <= 0x100 && is_negative == self.graph.with_constant(Binary::Less, key, 0))
            .then_some(())?;
        let ((low, [least, near_below]), (end, [near_above, most])) =
            (self.border_in(negative, key)?, self.border_in(rest, key)?);
        (range.contains(low) && low < 0 && range.contains(end) && end > 0).then_some(())?;
        let byte = self.graph.with_constant(Binary::And, key, 0xFF);
        let [is_near_above, is_far, is_most] = [end, 0x100 + low, range.high + 1]
            .map(|border| self.graph.with_constant(Binary::Less, byte, border));
        let far = self.graph.select(is_most, most, least);
        let rest = self.graph.select(is_far, far, near_below);
        Some(self.graph.select(is_near_above, near_above, rest))
    }

    /// Where a key gives the same below one border and from a second on, one test of a wrapped byte does for both.
    fn with_joined_ends(&mut self, key: Node, low: i64, [outside, rest]: [Node; 2]) -> Option<Node> {
        let (flag, inside) = match *self.graph.op(rest) {
            Op::Select(flag, inside, other) if other == outside => (flag, inside),
            _ if self.graph.known(outside) == Some(0) => (rest, self.graph.constant(1)),
            _ if self.graph.known(outside) == Some(1) => {
                (self.graph.opposite_of(rest)?, self.graph.constant(0))
            }
            _ => return None,
        };
        let Op::Binary(Binary::Less, tested, end) = *self.graph.op(flag) else { return None };
        let (end, Range { low: least, high: most }) = (self.graph.known(end)?, self.graph.range(key));
        (tested == key && low < end && most - low < 0x100 && end - least <= 0x100).then_some(())?;
        // The carry is to be set for the greater outcome.
        let inside_is_top = self.graph.range(inside).high > self.graph.range(outside).high;
        let moved = self.graph.with_constant(Binary::Subtract, key, if inside_is_top { end } else { low });
        let byte = self.graph.with_constant(Binary::And, moved, 0xFF);
        let (border, arms) = if inside_is_top {
            (0x100 - (end - low), [outside, inside])
        } else {
            (end - low, [inside, outside])
        };
        let is_below = self.graph.with_constant(Binary::Less, byte, border);
        Some(self.graph.select(is_below, arms[0], arms[1]))
    }
}
