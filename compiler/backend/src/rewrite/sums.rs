//! The ways to compute a sum of multiples with shifts and adds.

use std::rc::Rc;

use rpg64_language::Range;

use super::Pass;
use super::linear::Linear;
use crate::graph::{Binary, Graph, Node, Op};

/// The search tries this many of the ways, as ranked by `estimate`.
const WAYS_KEPT: usize = 5;
/// Longer sums are not split in every way, which would take exponential time.
const MAX_REGROUPED_TERMS: usize = 4;
const MAX_FACTORED: i64 = 1 << 12;
/// In the units of `estimate`. A shorter chain is smaller than any loop.
const LOOP_COST: usize = 22;

/// A node times a power of two.
#[derive(Clone, Copy)]
pub struct Digit {
    pub node: Node,
    pub place: u32,
    pub is_negative: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Recoding {
    Binary,
    /// A run of ones this long, or longer, becomes one subtraction.
    Runs(u32),
    /// Adds the node again and again.
    Unary,
}

pub fn digits(form: &Linear, recoding: Recoding) -> Vec<Digit> {
    let mut digits = Vec::new();
    for &(node, factor) in &form.terms {
        let mut rest = factor.unsigned_abs();
        while rest != 0 {
            let place = if recoding == Recoding::Unary { 0 } else { rest.trailing_zeros() };
            let subtracts = matches!(recoding, Recoding::Runs(run) if (rest >> place).trailing_ones() >= run);
            rest = if subtracts { rest + (1 << place) } else { rest - (1 << place) };
            digits.push(Digit { node, place, is_negative: subtracts != (factor < 0) });
        }
    }
    digits
}

impl Pass<'_, '_> {
    pub(super) fn ways_to_sum(&mut self, form: &Linear) -> Rc<[Node]> {
        if let Some(ways) = self.sums.get(form) {
            return ways.clone();
        }
        let mut ways = self.by_columns(form);
        ways.extend(self.by_factors(form));
        ways.extend(self.by_groups(form));
        let halving = self.by_halving(form);
        ways.extend(halving);
        ways.sort_unstable();
        ways.dedup();
        let range = form.range(self.graph);
        let mut ranked: Vec<(usize, Node)> =
            ways.into_iter().map(|way| (estimate(self.graph, way, form, range.bytes()), way)).collect();
        ranked.sort_unstable();
        ranked.truncate(WAYS_KEPT);
        let mut ways: Vec<Node> = ranked.iter().map(|(_, way)| *way).collect();
        ways.extend(halving.filter(|way| self.is_thorough && !ways.contains(way)));
        if ranked[0].0 > LOOP_COST && form.common_factor() > 2 {
            let by_loop = self.by_loop(form);
            ways.insert(if ranked[0].0 > 4 * LOOP_COST { 0 } else { ways.len() }, by_loop);
        }
        let ways: Rc<[Node]> = ways.into_iter().map(|way| self.graph.assume(way, range)).collect();
        self.sums.insert(form.clone(), ways.clone());
        ways
    }

    fn best_sum(&mut self, form: &Linear) -> Node {
        match (form.known(), form.only_term()) {
            (Some(constant), _) => self.graph.constant(constant),
            (_, Some((node, 1))) => self.graph.with_constant(Binary::Add, node, form.constant),
            _ => self.ways_to_sum(form)[0],
        }
    }

    /// Horner's rule over the binary places of all the factors at once.
    fn by_columns(&mut self, form: &Linear) -> Vec<Node> {
        let additions = form.terms.iter().map(|(_, factor)| factor.unsigned_abs()).sum::<u64>();
        let recodings = [Recoding::Binary, Recoding::Runs(3), Recoding::Runs(2), Recoding::Unary];
        let mut ways = Vec::new();
        for recoding in recodings.into_iter().filter(|way| *way != Recoding::Unary || additions <= 6) {
            let mut digits = digits(form, recoding);
            // Narrow terms go first, so that the sum stays narrow for longest.
            digits
                .sort_by_key(|digit| (!digit.place, digit.is_negative, self.graph.range(digit.node).count()));
            let mut places: Vec<u32> = digits.iter().map(|digit| digit.place).chain([0]).collect();
            places.dedup();
            let highest = if form.constant >> 1 == 0 { 0 } else { (form.constant & !1).trailing_zeros() };
            for &constant_at in places.iter().filter(|place| **place <= highest) {
                for is_early in [false, true] {
                    ways.push(self.horner(&digits, &places, form.constant, (constant_at, is_early)));
                }
            }
        }
        ways
    }

    /// Suits a product of which only the low byte is wanted, whatever the whole would cost.
    pub(super) fn by_plain_horner(&mut self, form: &Linear) -> Node {
        self.by_columns(form)[0]
    }

    /// Most of the constant goes in at one of the `places`, before or after the digits there.
    fn horner(&mut self, digits: &[Digit], places: &[u32], constant: i64, entry: (u32, bool)) -> Node {
        let (constant_at, is_early) = entry;
        let (mut sum, mut sum_place) = (self.graph.constant(0), places[0]);
        for &place in places {
            sum = self.graph.shift_left(sum, sum_place - place);
            sum_place = place;
            let mut column: Vec<Digit> =
                digits.iter().filter(|digit| digit.place == place).copied().collect();
            if place == constant_at && constant >> place != 0 {
                let digit = Digit { node: self.graph.constant(constant >> place), place, is_negative: false };
                column.insert(if is_early { 0 } else { column.len() }, digit);
            }
            if place == 0 && constant_at > 0 && constant & 1 == 1 {
                column.push(Digit { node: self.graph.constant(1), place, is_negative: false });
            }
            sum = add_column(self.graph, sum, column);
        }
        sum
    }

    /// Takes out a common factor, or one that is a shift and an add.
    fn by_factors(&mut self, form: &Linear) -> Vec<Node> {
        let common = form.common_factor();
        let mut factors = vec![common];
        if common < MAX_FACTORED {
            factors.extend((2..12).flat_map(|bits| [(1 << bits) - 1, (1 << bits) + 1]));
        }
        factors.retain(|factor| *factor > 1 && common % factor == 0);
        let mut ways = Vec::new();
        for factor in factors {
            let whole = form.divided(factor);
            for inner in [whole.with_constant(0), whole] {
                let node = self.best_sum(&inner);
                let outer = Linear::multiple(node, factor).offset(form.constant - inner.constant * factor);
                if outer != *form && outer.is_modest(self.graph) {
                    ways.extend(self.by_columns(&outer));
                }
            }
        }
        ways
    }

    /// Sums two parts separately.
    fn by_groups(&mut self, form: &Linear) -> Vec<Node> {
        let mut ways = Vec::new();
        let ((added, subtracted), constant) = (form.sides(), form.constant);
        if !subtracted.terms.is_empty() {
            // Subtracting one more costs nothing, and spares a `sec` after an add.
            for (before, within, after) in
                [(constant, 0, 0), (0, -constant, 0), (0, 0, constant), (constant + 1, 0, -1)]
            {
                let [a, b] =
                    [added.offset(before), subtracted.offset(within)].map(|side| self.best_sum(&side));
                let difference = self.graph.subtract(a, b);
                ways.push(self.graph.with_constant(Binary::Add, difference, after));
            }
        }
        if (2..=MAX_REGROUPED_TERMS).contains(&form.terms.len()) {
            for &(node, factor) in &form.terms {
                let term = Linear::multiple(node, factor.abs());
                for term in [term.offset(constant * factor.signum()), term] {
                    let rest = self.best_sum(&form.minus(&term.times(factor.signum())));
                    let term = self.best_sum(&term);
                    ways.push(if factor < 0 {
                        self.graph.subtract(rest, term)
                    } else {
                        self.graph.add(rest, term)
                    });
                }
            }
        }
        ways
    }

    /// Multiplies a byte as the high byte of two, shifting right: each add is then one byte wide.
    fn by_halving(&mut self, form: &Linear) -> Option<Node> {
        let (node, factor) = form.only_term().filter(|(_, factor)| (9..512).contains(factor))?;
        let range = self.graph.range(node);
        if range.shifted_right(8) == Range::BOOLEAN && factor < 0x100 {
            // A ninth bit only adds the factor to the high byte.
            let (ninth, low) =
                (self.graph.shift_right(node, 8), self.graph.with_constant(Binary::And, node, 0xFF));
            let part = self.by_halving(&Linear::multiple(low, factor).offset(form.constant))?;
            let more = self.graph.with_constant(Binary::Add, part, factor << 8);
            return Some(self.graph.select(ninth, more, part));
        }
        (range.bytes() == 1 && !range.is_signed() && form.range(self.graph).bytes() > 1).then_some(())?;
        let raised = self.graph.shift_left(node, 8);
        let product = self.halving_sum(&Linear::multiple(raised, factor & 0xFF), 8);
        let product = product.plus(&Linear::multiple(raised, 1).times(factor >> 8)).offset(form.constant);
        Some(self.by_columns(&product)[0])
    }

    fn by_loop(&mut self, form: &Linear) -> Node {
        let factor = form.common_factor();
        let core = self.best_sum(&form.with_constant(0).divided(factor));
        let product = self.graph.with_constant(Binary::Multiply, core, factor);
        self.graph.with_constant(Binary::Add, product, form.constant)
    }
}

/// A flag goes right after an add, where it can be that add's carry: best of all, after the add of the
/// very shift that left it there.
fn add_column(graph: &mut Graph, mut sum: Node, column: Vec<Digit>) -> Node {
    let (flags, mut order): (Vec<Digit>, Vec<Digit>) =
        column.into_iter().partition(|digit| graph.is_flag(digit.node) && !digit.is_negative);
    let first_add = usize::from(graph.known(sum) == Some(0));
    for flag in flags {
        let is_partner = |digit: &Digit| match (graph.op(digit.node), graph.op(flag.node)) {
            (Op::ShiftRight(shifted, 1), Op::Binary(Binary::And, masked, _)) => shifted == masked,
            _ => false,
        };
        let after = order.iter().position(is_partner).unwrap_or(0).max(first_add);
        order.insert((after + 1).min(order.len()), flag);
    }
    for digit in order {
        sum = if digit.is_negative { graph.subtract(sum, digit.node) } else { graph.add(sum, digit.node) };
    }
    sum
}

/// Roughly the bytes of code from the terms of `form` to `width` bytes of `sum`.
fn estimate(graph: &Graph, sum: Node, form: &Linear, width: usize) -> usize {
    let is_term = |node: Node| form.terms.iter().any(|term| term.0 == node);
    let is_ready = |node: Node| is_term(node) || graph.known(node).is_some();
    let bytes = |node: Node| graph.range(node).bytes().min(width);
    let extension = |operand: Node, to: usize| {
        let needs_sign = graph.range(operand).is_signed() && graph.known(operand).is_none();
        if needs_sign && bytes(operand) < to { 7 } else { 0 }
    };
    let zero_bytes =
        |node: Node| if let Op::ShiftLeft(_, bits) = graph.op(node) { *bits as usize / 8 } else { 0 };
    let cost = |node: Node| match *graph.op(node) {
        Op::Binary(Binary::Add | Binary::Subtract, a, b)
            if graph.is_flag(b) && matches!(graph.op(a), Op::Binary(..)) && !is_term(a) =>
        {
            0
        }
        Op::Binary(Binary::Add | Binary::Subtract, a, b) => {
            let (wide, both) = (bytes(node), bytes(a).min(bytes(b)).min(bytes(node)));
            let full = both.saturating_sub(zero_bytes(a).max(zero_bytes(b))).max(1);
            let spill = if is_ready(a) || is_ready(b) { 0 } else { 2 * full };
            3 + 7 * (full - 1) + 3 * (wide - both) + spill + extension(a, wide) + extension(b, wide)
        }
        Op::ShiftLeft(a, bits) | Op::ShiftRight(a, bits) => {
            let wide = bytes(node).max(bytes(a));
            let steps = if wide > 1 { (bits % 8).min(9 - bits % 8) } else { bits % 8 } as usize;
            steps * (bytes(a) + wide - 1) + 2 * (wide - bytes(a)) * steps.min(1) + extension(a, wide)
        }
        Op::Binary(Binary::Multiply, ..) => 3 * LOOP_COST,
        _ => 0,
    };
    graph.nodes_under([sum], &is_ready).into_iter().map(cost).sum()
}
