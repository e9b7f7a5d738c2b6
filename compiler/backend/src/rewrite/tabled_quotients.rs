//! Division by a constant that is done in advance, in tables over the parts of the dividend.

use rpg64_language::Range;

use super::Pass;
use super::linear::Linear;
use crate::graph::{Binary, Callee, Node};
use crate::plan::Topic;

/// With more, no entry would be one byte.
const MAX_DIVISOR: i64 = 0xFF;
const MAX_FACTOR: i64 = 1 << 16;

#[derive(Clone, Copy)]
enum Way {
    /// One table, over the terms without their common factor.
    Whole,
    /// A quotient and a remainder for each of two terms, or for each byte of one.
    Apart,
    /// The same for the two quarter squares whose difference is a product.
    Squares { chunk: Option<Chunk>, shares_tables: bool },
}

/// A multiple of the divisor. It is taken out of the wider factor as often as it fits.
#[derive(Clone, Copy)]
struct Chunk {
    size: i64,
    is_tabled: bool,
}

impl Pass<'_, '_> {
    /// Rounds down. The divisor has nothing in common with all the factors.
    pub(super) fn tabled_quotient(&mut self, form: &Linear, divisor: i64) -> Option<Linear> {
        let factor = form.common_factor();
        (self.is_thorough && (1..MAX_FACTOR).contains(&factor)).then_some(())?;
        let core = form.divided(factor).with_constant(0);
        let mut ways = vec![None];
        ways.extend((core.range(self.graph).count() <= self.table_limit as u64).then_some(Some(Way::Whole)));
        if divisor <= MAX_DIVISOR {
            ways.extend(self.suits_parts(form).then_some(Some(Way::Apart)));
            ways.extend(self.ways_by_squares(form, divisor).into_iter().map(Some));
        }
        let quotient = match self.pick(Topic::TabledQuotient, &ways)? {
            Way::Whole => self.table_over(&core, |x| (factor * x + form.constant).div_euclid(divisor)),
            Way::Apart => self.by_parts(form, divisor),
            Way::Squares { chunk, shares_tables } => {
                return Some(self.by_divided_squares(form, divisor, chunk, shares_tables));
            }
        };
        Some(self.atom(quotient))
    }

    fn suits_parts(&self, form: &Linear) -> bool {
        let entries = match form.terms[..] {
            [(a, _), (b, _)] => self.graph.range(a).count().saturating_add(self.graph.range(b).count()),
            [(wide, _)] if self.graph.range(wide).bytes() == 2 => {
                0x100 + self.graph.range(wide).shifted_right(8).count()
            }
            _ => return false,
        };
        entries <= self.table_limit as u64 / 2
    }

    /// The two remainders together may make one more.
    fn by_parts(&mut self, form: &Linear, divisor: i64) -> Node {
        let mut parts = form.terms.clone();
        if let [(wide, factor)] = parts[..] {
            let low = self.graph.with_constant(Binary::And, wide, 0xFF);
            parts = vec![(self.graph.shift_right(wide, 8), factor << 8), (low, factor)];
        }
        // The constant goes where the entries are largest already.
        parts.sort_by_key(|&(node, factor)| -Linear::multiple(node, factor).range(self.graph).high);
        let (a, b) = (self.atom(parts[0].0), self.atom(parts[1].0));
        let (first, second) = (|x: i64| x * parts[0].1 + form.constant, |x: i64| x * parts[1].1);
        let wholes = [
            self.table_over(&a, |x| first(x).div_euclid(divisor)),
            self.table_over(&b, |x| second(x).div_euclid(divisor)),
        ];
        let left = self.table_over(&a, |x| first(x).rem_euclid(divisor));
        let lacking = self.table_over(&b, |x| divisor - second(x).rem_euclid(divisor));
        let falls_short = self.graph.less(left, lacking);
        let (sum, carry) = (self.graph.add(wholes[0], wholes[1]), self.graph.not(falls_short));
        let quotient = self.graph.add(sum, carry);
        self.graph.assume(quotient, floored(form.range(self.graph), divisor))
    }

    /// The factors of the product that is the only term, the one with more values first.
    fn factors_in(&self, form: &Linear) -> Option<[Linear; 2]> {
        let mut factors = self.products.get(&form.only_term()?.0)?.clone();
        factors.iter().all(|factor| factor.is_modest(self.graph)).then_some(())?;
        factors.sort_by_key(|factor| !factor.range(self.graph).count());
        let fits = |factor: &Linear| factor.range(self.graph).within(Range::new(0, 0xFFFF));
        factors.iter().all(fits).then_some(factors)
    }

    fn ways_by_squares(&self, form: &Linear, divisor: i64) -> Vec<Way> {
        let Some(factors) = self.factors_in(form).filter(|_| form.common_factor() == form.terms[0].1) else {
            return Vec::new();
        };
        let [wide, narrow] = factors.map(|factor| factor.range(self.graph));
        let fits = |values: u64| 2 * (values + narrow.count()) <= self.table_limit as u64;
        let mut chunks = Vec::from_iter(fits(wide.count()).then_some(None));
        let mut sizes = vec![divisor, (0x100 - narrow.count() as i64) / divisor * divisor];
        sizes.dedup();
        for size in sizes.into_iter().filter(|size| (2..wide.high).contains(size) && fits(*size as u64)) {
            let may_be_tabled = wide.high >> size.trailing_zeros() <= 0xFF;
            chunks.extend((wide.high / size <= 0xFF).then_some(Some(Chunk { size, is_tabled: false })));
            chunks.extend(may_be_tabled.then_some(Some(Chunk { size, is_tabled: true })));
        }
        let ways = |chunk| [true, false].map(|shares_tables| Way::Squares { chunk, shares_tables });
        chunks.into_iter().flat_map(ways).collect()
    }

    fn by_divided_squares(
        &mut self,
        form: &Linear,
        divisor: i64,
        chunk: Option<Chunk>,
        shares_tables: bool,
    ) -> Linear {
        let Some([mut a, b]) = self.factors_in(form) else {
            unreachable!("the way was offered for a product")
        };
        let (factor, constant) = (form.terms[0].1, form.constant);
        let mut whole = Linear::default();
        if let Some(chunk) = chunk {
            let [count, rest] = self.in_chunks(&a, chunk);
            let each = self.build(&b.times(factor * chunk.size / divisor));
            let product = self.graph.binary(Binary::Multiply, count, each);
            (whole, a) = (self.atom(product), self.atom(rest));
        }
        let (sum, difference) = (a.plus(&b), a.minus(&b));
        let square = |x: i64, constant: i64| factor * (x * x / 4) + constant;
        let parts = [i64::div_euclid, i64::rem_euclid];
        let [above, below] = if shares_tables {
            let (top, signed) = (sum.range(self.graph).high, self.build(&difference));
            let size = self.graph.abs(signed);
            [(self.build(&sum), constant), (size, 0)].map(|(index, constant)| {
                let index = self.graph.assume(index, Range::new(0, top));
                let last = if form.constant == 0 { top } else { self.graph.range(index).high };
                parts.map(|part| {
                    self.look_up(
                        index,
                        0,
                        &Vec::from_iter((0..=last).map(|x| part(square(x, constant), divisor))),
                    )
                })
            })
        } else {
            [(sum, constant), (difference, 0)].map(|(index, constant)| {
                parts.map(|part| self.table_over(&index, |x| part(square(x, constant), divisor)))
            })
        };
        let (gap, borrow) = (self.graph.subtract(above[0], below[0]), self.graph.less(above[1], below[1]));
        let quotient = self.graph.subtract(gap, borrow);
        let product = Binary::Multiply.range(a.range(self.graph), b.range(self.graph));
        let dividend = Range::new(product.low * factor + constant, product.high * factor + constant);
        let quotient = self.graph.assume(quotient, floored(dividend, divisor));
        whole.plus(&self.atom(quotient))
    }

    /// How often the chunk fits, and what is left.
    fn in_chunks(&mut self, form: &Linear, Chunk { size, is_tabled }: Chunk) -> [Node; 2] {
        let built = self.build(form);
        let value = self.graph.assume(built, form.range(self.graph));
        if !is_tabled {
            let size = self.graph.constant(size);
            return [Callee::Quotient, Callee::Remainder]
                .map(|callee| self.graph.call(callee, &[value, size]));
        }
        let twos = size.trailing_zeros();
        let index = self.graph.shift_right(value, twos);
        let count = self.table_over(&self.atom(index), |x| x / (size >> twos));
        let taken = self.table_over(&self.atom(count), |count| count * size);
        let rest = self.graph.subtract(value, taken);
        [count, self.graph.assume(rest, Range::new(0, size - 1))]
    }
}

fn floored(range: Range, divisor: i64) -> Range {
    Range::new(range.low.div_euclid(divisor), range.high.div_euclid(divisor))
}
