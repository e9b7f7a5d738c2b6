//! Every value of a node that one narrow input decides.
//!
//! Ranges alone forget that both sides of `level * level - level` rise together, and so would give it a sign.

use std::sync::Arc;

use rpg64_language::Range;

use super::{Graph, Op};

const MAX_VALUES: u64 = 256;

#[derive(Clone, Debug)]
pub(super) struct Values {
    input: usize,
    /// One for each value of the input.
    all: Arc<[i64]>,
}

impl Values {
    pub(super) fn range(&self) -> Range {
        self.all.iter().copied().map(Range::only).reduce(Range::hull).unwrap_or(Range::ALL)
    }
}

impl Graph {
    pub(super) fn values_of(&self, op: &Op, range: Range) -> Option<Values> {
        match *op {
            Op::Input(input) if range.count() <= MAX_VALUES => {
                return Some(Values { input, all: (range.low..=range.high).collect() });
            }
            // What may wrap must keep the range that says so.
            _ if range == Range::ALL || !op.is_foreseeable() => return None,
            _ => {}
        }
        let operands = op.operands();
        let (mut arguments, mut varying) = (Vec::new(), Vec::new());
        for (place, operand) in operands.into_iter().enumerate() {
            arguments.push(self.range(operand).low);
            if self.known(operand).is_none() {
                varying.push((place, self.values[operand.0].as_ref()?));
            }
        }
        let &(_, first) = varying.first()?;
        varying.iter().all(|(_, values)| values.input == first.input).then_some(())?;
        let value = |case: usize| {
            varying.iter().for_each(|(place, values)| arguments[*place] = values.all[case]);
            op.apply(&arguments)
        };
        Some(Values { input: first.input, all: (0..first.all.len()).map(value).collect::<Option<_>>()? })
    }
}
