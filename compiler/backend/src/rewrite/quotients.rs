//! Division by a constant.

use num_integer::Integer;
use rpg64_language::Range;

use super::Pass;
use super::fractions::Fraction;
use super::linear::Linear;
use crate::graph::{Binary, Callee, Node, Op};
use crate::plan::Topic;

/// Wider dividends go straight to long division.
pub(super) const MAX_REGROUPED_BITS: u32 = 40;
/// The offsets tried for one that leaves a dividend no constant.
const MAX_OFFSET: i64 = 128;

/// What is taken out of the dividend, as a multiple of the divisor, before dividing.
#[derive(Clone, Copy, PartialEq)]
enum Taken {
    Nothing,
    /// Leaves each factor from 0 to below the divisor.
    Down,
    /// Leaves each factor as near 0 as it can be.
    Nearest,
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    /// Long division, or a shift.
    Plain,
    /// Shifts, with the dividend left negative.
    Signed,
    Fraction,
    /// A fraction of one byte, once the high one is folded into it.
    Folded,
    Table,
}

/// One way to divide. With a `core`, the terms are first summed without their common factor, and with
/// that constant.
#[derive(Clone, Copy, PartialEq)]
struct Way {
    core: Option<i64>,
    taken: Taken,
    halves_first: bool,
    method: Method,
}

impl Pass<'_, '_> {
    pub(super) fn quotient(&mut self, dividend: Node, divisor: i64) -> Option<Linear> {
        let (form, range) = (self.form(dividend), self.source.range(dividend));
        let bits = form.is_modest(self.graph).then(|| form.range(self.graph).bits())?;
        (bits.max(Range::only(divisor).bits()) <= MAX_REGROUPED_BITS).then_some(())?;
        // A constant that is added next may cost nothing inside, where there is one already or a product starts from it.
        let has_product = form.terms.iter().any(|(node, _)| self.products.contains_key(node));
        let later = self.constant_added_next().filter(|_| has_product || form.constant % divisor != 0);
        let absorbed = later.filter(|_| self.decide(Topic::Absorbing, false)).unwrap_or(0);
        let raised = range.corners(Range::only(absorbed * divisor), |a, b| a + b);
        Some(self.divided(&form.offset(absorbed * divisor), raised, divisor, absorbed != 0).offset(-absorbed))
    }

    fn constant_added_next(&self) -> Option<i64> {
        let [user] = self.users.get(&self.place)?[..] else { return None };
        let added = match *self.source.op(user) {
            Op::Binary(Binary::Add, _, b) => self.source.known(b),
            Op::Binary(Binary::Subtract, _, b) => self.source.known(b)?.checked_neg(),
            _ => None,
        };
        added.filter(|added| added.unsigned_abs() < 1 << 16)
    }

    /// Rounds down. `range` holds for `form`.
    fn divided(&mut self, form: &Linear, range: Range, divisor: i64, keeps_constant: bool) -> Linear {
        let common = form.common_factor().gcd(&divisor);
        let (mut form, divisor) = (form.divided(common), divisor / common);
        let range = Range::new(range.low.div_euclid(common), range.high.div_euclid(common));
        if divisor == 1 {
            return form;
        }
        if let Some(quotient) = self.tabled_quotient(&form, divisor) {
            return quotient;
        }
        let ways = self.ways_to_divide(&form, divisor);
        let way = self.pick(Topic::Quotient, &ways);
        if let Some(offset) = way.core {
            let factor = form.common_factor();
            let core = self.built_atom(&form.divided(factor).with_constant(offset));
            form = core.offset(-offset).times(factor).offset(form.constant);
        }
        let mut whole = whole_part(&form, divisor, way.taken);
        let mut rest = form.minus(&whole.times(divisor));
        let rest_range =
            if whole.terms.is_empty() { range } else { Range::ALL }.intersect(rest.range(self.graph));
        // The least constant that leaves the rest at 0 or above, unless having none does that too.
        let (least, none) = (rest_range.low.div_euclid(divisor), rest.constant.div_euclid(divisor));
        whole.constant = match way.method {
            _ if keeps_constant && least >= 0 => 0,
            Method::Signed => none,
            _ => least.min(none),
        };
        rest = rest.offset(-whole.constant * divisor);
        let rest_range = rest_range.corners(Range::only(whole.constant * divisor), |a, b| a - b);
        whole.plus(&self.divided_by(way, &rest, rest_range, divisor))
    }

    fn ways_to_divide(&self, form: &Linear, divisor: i64) -> Vec<Way> {
        let (factor, is_shift) = (form.common_factor(), divisor.count_ones() == 1);
        let mut cores = vec![None];
        if factor > 1 && (form.terms.len() > 1 || form.constant >= factor) {
            let is_even = |offset: &i64| (form.constant - offset * factor) % divisor == 0;
            cores.extend((form.terms.len() > 1).then_some(Some(0)));
            cores
                .extend([Some(form.constant.div_euclid(factor))].into_iter().filter(|core| *core != Some(0)));
            cores.extend((1..divisor.min(MAX_OFFSET)).find(is_even).map(Some));
            cores.dedup();
        }
        let mut taken = vec![Taken::Nothing, Taken::Down, Taken::Nearest];
        taken.dedup_by_key(|taken| whole_part(form, divisor, *taken));
        let mut ways = Vec::new();
        for (&core, &taken) in cores.iter().flat_map(|core| taken.iter().map(move |taken| (core, taken))) {
            let rest = form.minus(&whole_part(form, divisor, taken).times(divisor));
            let range = rest.range(self.graph);
            let is_fraction = rest.terms.iter().all(|(_, factor)| (1..divisor).contains(factor));
            let way = |halves_first, method| Way { core, taken, halves_first, method };
            ways.push(way(false, Method::Plain));
            if is_shift {
                ways.extend(range.is_signed().then_some(way(false, Method::Signed)));
                ways.extend(is_fraction.then_some(way(false, Method::Fraction)));
                continue;
            }
            ways.push(way(false, Method::Fraction));
            let twos = divisor.trailing_zeros();
            if twos > 0 && range.shifted_right(twos).bytes() < range.bytes() {
                ways.extend([way(true, Method::Plain), way(true, Method::Fraction)]);
            }
            let is_wide = range.shifted_right(twos).count() > 0x100 && range.bits() <= 16 + twos;
            ways.extend((is_wide && self.is_thorough).then_some(way(twos > 0, Method::Folded)));
            if range.count() >> twos <= self.table_limit as u64 {
                ways.push(way(range.count() > 256, Method::Table));
            }
        }
        ways
    }

    fn divided_by(&mut self, way: Way, rest: &Linear, range: Range, mut divisor: i64) -> Linear {
        let twos = divisor.trailing_zeros();
        if way.method == Method::Fraction && !way.halves_first {
            let is_proper = rest.terms.iter().all(|(_, factor)| (1..divisor).contains(factor));
            if is_proper && divisor == 1 << twos {
                return self.halving_sum(rest, twos);
            }
            if let Some((x, factor)) = rest.only_term().filter(|_| is_proper)
                && let Some(quotient) =
                    self.by_fraction(x, Fraction { factor, constant: rest.constant, divisor })
            {
                return quotient;
            }
            if is_proper
                && self.is_thorough
                && let Some((binary, places)) = self.in_binary(rest, divisor)
            {
                return self.halving_sum(&binary, places);
            }
        }
        let mut dividend = self.build(rest);
        dividend = self.graph.assume(dividend, range);
        if way.halves_first || divisor == 1 << twos {
            (dividend, divisor) = (self.graph.shift_right(dividend, twos), divisor >> twos);
        }
        let quotient = match way.method {
            _ if divisor == 1 => Some(self.atom(dividend)),
            Method::Fraction => self.by_fraction(dividend, Fraction { factor: 1, constant: 0, divisor }),
            Method::Folded => self.folded(dividend, divisor),
            Method::Table => Some(self.table_of(dividend, |x| x / divisor)),
            Method::Plain | Method::Signed => None,
        };
        quotient.unwrap_or_else(|| {
            let divisor = self.graph.constant(divisor);
            let quotient = self.graph.call(Callee::Quotient, &[dividend, divisor]);
            self.atom(quotient)
        })
    }

    pub(super) fn by_fraction(&mut self, x: Node, fraction: Fraction) -> Option<Linear> {
        let Fraction { factor, constant, divisor } = fraction.in_binary(self.graph.range(x))?;
        Some(self.halving_sum(&Linear::multiple(x, factor).offset(constant), divisor.trailing_zeros()))
    }

    /// 256 is so many divisors and a little more. That little, for each count of the high byte, joins the low one.
    fn folded(&mut self, dividend: Node, divisor: i64) -> Option<Linear> {
        let most = folded_range(self.graph.range(dividend), divisor)?;
        let high = self.graph.shift_right(dividend, 8);
        let low = self.graph.with_constant(Binary::And, dividend, 0xFF);
        let rest = self.atom(high).times(256 % divisor).plus(&self.atom(low));
        let rest = self.build(&rest);
        let rest = self.graph.assume(rest, most);
        let quotient = match self.folded(rest, divisor) {
            Some(quotient) => quotient,
            None => self.by_fraction(rest, Fraction { factor: 1, constant: 0, divisor })?,
        };
        if !self.graph.is_flag(high) {
            return Some(quotient.plus(&self.atom(high).times(256 / divisor)));
        }
        let quotient = self.build(&quotient);
        let raised = self.graph.with_constant(Binary::Add, quotient, 256 / divisor);
        let choice = self.graph.select(high, raised, quotient);
        Some(self.atom(choice))
    }

    /// A quotient that has the divisor less 1 added to its dividend, as one more for any remainder.
    pub(super) fn rounded_up(&mut self, dividend: Node, divisor: Node) -> Option<Linear> {
        let (whole, added) = (self.form(dividend), self.form(divisor));
        let rest = whole.minus(&added).offset(1);
        let is_simpler = rest.terms.len() < whole.terms.len() && added.is_modest(self.graph);
        (is_simpler && rest.is_modest(self.graph) && !rest.range(self.graph).is_signed()).then_some(())?;
        self.decide(Topic::Quotient, false).then_some(())?;
        let built = self.build(&rest);
        let operands = [self.graph.assume(built, rest.range(self.graph)), self.node(divisor)];
        let [quotient, remainder] =
            [Callee::Quotient, Callee::Remainder].map(|callee| self.graph.call(callee, &operands));
        let is_whole = self.graph.with_constant(Binary::Equal, remainder, 0);
        let raised = self.graph.with_constant(Binary::Add, quotient, 1);
        let choice = self.graph.select(is_whole, quotient, raised);
        Some(self.atom(choice))
    }
}

/// What is left to divide once the high byte of two is folded into the low one, if that is much less.
fn folded_range(dividend: Range, divisor: i64) -> Option<Range> {
    let (pages, spare) = (dividend.high >> 8, 256 % divisor);
    let most = (pages * spare + (dividend.high & 0xFF)).max((pages - 1) * spare + 0xFF);
    let shrinks = most <= 0xFF || most < dividend.high / 4;
    ((1..=0xFF).contains(&pages) && !dividend.is_signed() && shrinks).then_some(Range::new(0, most))
}

fn whole_part(form: &Linear, divisor: i64, taken: Taken) -> Linear {
    let part = |factor: i64| match taken {
        Taken::Nothing => 0,
        Taken::Down => factor.div_euclid(divisor),
        Taken::Nearest => (factor + (divisor - 1) / 2).div_euclid(divisor),
    };
    form.map(part, 0)
}
