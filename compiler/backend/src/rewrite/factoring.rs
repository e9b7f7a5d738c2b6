//! Takes what surrounds a product into its factors, where there is room for it in their bytes.

use num_integer::Integer;

use super::Pass;
use super::linear::Linear;
use crate::graph::{Binary, Node};
use crate::plan::Topic;

/// Larger constants never fit into a byte of each factor.
const MAX_FACTOR: i64 = 1 << 12;

impl Pass<'_, '_> {
    /// `k * a * b + m * a` as `a * (k * b + m)`, with as much of `k` left to `a`, or outside, as does not fit.
    pub(super) fn factored(&mut self, form: &Linear) -> Option<Node> {
        let (product, factor, factors) = form
            .terms
            .iter()
            .find_map(|&(node, factor)| Some((node, factor, self.products.get(&node)?.clone())))?;
        ((1..MAX_FACTOR).contains(&factor) && form.is_modest(self.graph)).then_some(())?;
        let others = form.minus(&Linear::multiple(product, factor));
        let mut ways = vec![None];
        for (a, b) in [(&factors[0], &factors[1]), (&factors[1], &factors[0])] {
            let times = others.times_holding(a).filter(|times| times.abs() < MAX_FACTOR).unwrap_or(0);
            let (inner, rest) = (b.times(factor).offset(times), others.minus(&a.times(times)));
            if let Some(way) = self.spread(a, &inner).filter(|way| times != 0 || way.2 < factor) {
                let way = Some((way, rest));
                ways.extend((!ways.contains(&way)).then_some(way));
            }
        }
        let ((a, b, outside), rest) = self.pick(Topic::Factoring, &ways)?;
        // The new product is not among those that are factored, so this ends.
        let [a, b] = [a, b].map(|factor| self.build(&factor));
        let product = self.graph.binary(Binary::Multiply, a, b);
        let known = self.products.remove(&product);
        let sum = self.build(&self.atom(product).times(outside).plus(&rest));
        self.products.extend(known.map(|factors| (product, factors)));
        Some(self.graph.assume(sum, form.range(self.graph)))
    }

    /// Two factors of one byte each and a constant, which multiply to the same as `a` and `b`.
    fn spread(&self, a: &Linear, b: &Linear) -> Option<(Linear, Linear, i64)> {
        let is_byte = |form: &Linear| {
            form.is_modest(self.graph) && form.range(self.graph).within(rpg64_language::Range::BYTE)
        };
        let common = b.common_factor().gcd(&b.constant).min(MAX_FACTOR);
        let divides = |by: &i64| b.divided(*by).times(*by) == *b;
        let taken =
            (1..=common).filter(|by| common % by == 0).filter(divides).find(|by| is_byte(&b.divided(*by)))?;
        match is_byte(&a.times(taken)) {
            true => Some((a.times(taken), b.divided(taken), 1)),
            false => is_byte(a).then(|| (a.clone(), b.divided(taken), taken)),
        }
    }
}
