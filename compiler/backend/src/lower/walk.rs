//! Walks a formula's tree, and decides which parts become tables.

use std::collections::HashMap;

use num_bigint::BigInt;
use rpg64_language::formula::{Expr, Fault, Kind, Operator};

use super::dice::Reach;
use super::rounding::Rounding;
use super::table::Table;
use super::value::{Lowered, Numbers, TooWide, Value, rational};
use super::{Approximation, Input, PLACES};
use crate::graph::{Function, Graph};

const MAX_RESULT_BYTES: usize = 4;
/// Covers the rounding of the error's own arithmetic.
const ERROR_MARGIN: f64 = 1.000_001;

/// Tables already computed, by the printed tree of their expression.
pub type Tables = HashMap<String, Option<Table>>;

pub fn lower_at(
    expr: &Expr,
    inputs: &[Input],
    places: u32,
    tables: &mut Tables,
) -> Result<(Function, Option<Approximation>), Fault> {
    let mut numbers = Numbers { graph: Graph::default(), places, drift: 0.0 };
    let reach = Reach { guard: numbers.integer(1), astray: false };
    let mut walker = Walker { numbers, reach, inputs, tables, inside_table: false };
    let result = walker.result(expr)?;
    let Walker { mut numbers, reach, .. } = walker;
    let node = numbers.terms(&result).ok().map(|(numerator, _)| numerator.whole);
    let Some(node) = node.filter(|node| numbers.graph.range(*node).bytes() <= MAX_RESULT_BYTES) else {
        return Err(Fault::new(
            &expr.span,
            "the result could leave 32 bits; narrow the inputs, or cap it with `min` or `clamp`",
        ));
    };
    numbers.jump(result.error, 1.0);
    let approximation =
        Approximation { drift: numbers.drift * ERROR_MARGIN, error: result.error.size * ERROR_MARGIN };
    if !(approximation.drift + result.error.size).is_finite() {
        let message = "this divides by, or takes a power of, an approximate value that can be near 0, so its \
                       error has no bound; round that value, or keep it from 0 with `max`";
        return Err(Fault::new(&expr.span, message));
    }
    let function = Function::new(numbers.graph, inputs.iter().map(|input| input.range).collect(), node);
    Ok((function, (!result.error.is_none() || reach.astray).then_some(approximation)))
}

/// The least whole number that makes every value of the formula whole, if one is known.
pub fn denominator(expr: &Expr, inputs: &[Input]) -> Option<BigInt> {
    let mut numbers = Numbers { graph: Graph::default(), places: PLACES[0], drift: 0.0 };
    let reach = Reach { guard: numbers.integer(1), astray: false };
    let mut walker = Walker { numbers, reach, inputs, tables: &mut Tables::default(), inside_table: false };
    let value =
        walker.value(expr).ok().filter(|value| value.error.is_none() && value.numerator.root.is_none())?;
    Some((value.scale / rational(walker.numbers.graph.known(value.denominator)?)).denom().clone())
}

struct Walker<'a> {
    numbers: Numbers,
    reach: Reach,
    inputs: &'a [Input],
    tables: &'a mut Tables,
    /// An enclosing expression becomes a table if it turns out inexact, so this one need not.
    inside_table: bool,
}

fn too_wide(expr: &Expr) -> Fault {
    Fault::new(
        &expr.span,
        "this value could grow too large to compute, even if it is capped afterwards; narrow the inputs, or \
         cap what goes into it, as in `1.1 ^ min(x, 99)`",
    )
}

impl Walker<'_> {
    /// Its error is the one from before the rounding.
    fn result(&mut self, expr: &Expr) -> Result<Value, Fault> {
        self.tabulated_if_inexact(&expr.clone().rounded(), |walker| {
            let value = walker.value(expr)?;
            walker
                .numbers
                .round_computed(&value, Rounding::HalfAwayFromZero)
                .map_err(|TooWide| too_wide(expr))
        })
    }

    fn value(&mut self, expr: &Expr) -> Result<Value, Fault> {
        match &expr.kind {
            Kind::Number(value) => Ok(self.numbers.constant(value.clone())),
            Kind::Name(name) => Ok(match self.inputs.iter().position(|input| input.name == *name) {
                Some(index) => {
                    let node = self.numbers.graph.input(index, self.inputs[index].range);
                    self.numbers.whole(node)
                }
                None => self.numbers.integer(0),
            }),
            Kind::Dice(pool) => self.numbers.pool(*pool, &mut self.reach).map_err(|TooWide| too_wide(expr)),
            Kind::Apply(operator, operands) => {
                self.tabulated_if_inexact(expr, |walker| walker.apply(expr, *operator, operands))
            }
        }
    }

    fn tabulated_if_inexact(
        &mut self,
        expr: &Expr,
        compute: impl Fn(&mut Self) -> Result<Value, Fault>,
    ) -> Result<Value, Fault> {
        if self.inside_table || !Table::suits(expr, self.inputs) {
            return compute(self);
        }
        let drift = self.numbers.drift;
        self.inside_table = true;
        let computed = compute(self);
        self.inside_table = false;
        if computed.as_ref().is_ok_and(|value| value.error.is_none()) {
            return computed;
        }
        let table =
            self.tables.entry(format!("{expr:?}")).or_insert_with(|| Table::of(expr, self.inputs).ok());
        match table.as_ref().and_then(|table| self.numbers.look_up(table, self.inputs).ok()) {
            Some(value) => {
                self.numbers.drift = drift;
                Ok(value)
            }
            None => computed,
        }
    }

    fn apply(&mut self, expr: &Expr, operator: Operator, operands: &[Expr]) -> Result<Value, Fault> {
        let mut values = vec![self.value(&operands[0])?];
        for (place, operand) in operands.iter().enumerate().skip(1) {
            let outer = self.reach.guard.clone();
            if matches!(operator, Operator::And | Operator::Or | Operator::Choose) && operand.rolls_dice() {
                let when_true = operator != Operator::Or && place == 1;
                self.reach.guard = self.guard(&values[0], when_true).map_err(|TooWide| too_wide(expr))?;
            }
            values.push(self.value(operand)?);
            self.reach.guard = outer;
        }
        if operator == Operator::Rnd {
            check_rnd(&values[0], &values[1]).map_err(|message| Fault::new(&expr.span, message))?;
        }
        let value = self.operate(operator, &values).map_err(|TooWide| too_wide(expr))?;
        // Constants are not held to 64 bits, but a hostile formula must not grow them without end.
        let is_modest = value.scale.numer().bits() + value.scale.denom().bits() <= 4096;
        if is_modest { Ok(value) } else { Err(too_wide(expr)) }
    }

    fn guard(&mut self, condition: &Value, when_true: bool) -> Lowered {
        let (truth, never) = (self.numbers.truth(condition)?, self.numbers.integer(0));
        let (then, otherwise) =
            if when_true { (&self.reach.guard, &never) } else { (&never, &self.reach.guard) };
        self.numbers.choose(&truth, then, otherwise)
    }

    fn operate(&mut self, operator: Operator, values: &[Value]) -> Lowered {
        let numbers = &mut self.numbers;
        let (a, b) = (&values[0], &values[values.len() - 1]);
        match operator {
            Operator::Add => numbers.add(a, b),
            Operator::Subtract => numbers.subtract(a, b),
            Operator::Multiply => numbers.multiply(a, b),
            Operator::Divide => numbers.divide(a, b),
            Operator::Remainder => numbers.remainder(a, b),
            Operator::Power => numbers.power(a, b),
            Operator::Negate => Ok(numbers.negate(a)),
            Operator::Less => numbers.less(a, b),
            Operator::Greater => numbers.less(b, a),
            Operator::AtLeast => numbers.less(a, b).map(|truth| numbers.not(&truth)),
            Operator::AtMost => numbers.less(b, a).map(|truth| numbers.not(&truth)),
            Operator::Equal => numbers.equal(a, b),
            Operator::Unequal => numbers.equal(a, b).map(|truth| numbers.not(&truth)),
            Operator::Not => numbers.truth(a).map(|truth| numbers.not(&truth)),
            Operator::And | Operator::Or => {
                let (left, right) = (numbers.truth(a)?, numbers.truth(b)?);
                let decided = numbers.integer((operator == Operator::Or).into());
                let (then, otherwise) =
                    if operator == Operator::Or { (&decided, &right) } else { (&right, &decided) };
                numbers.choose(&left, then, otherwise)
            }
            Operator::Choose | Operator::If => {
                numbers.truth(a).and_then(|truth| numbers.choose(&truth, &values[1], b))
            }
            Operator::Min => values[1..].iter().try_fold(a.clone(), |least, next| numbers.min(&least, next)),
            Operator::Max => values[1..].iter().try_fold(a.clone(), |most, next| numbers.max(&most, next)),
            Operator::Clamp => {
                let (low, high) = (numbers.min(&values[1], b)?, numbers.max(&values[1], b)?);
                numbers.max(a, &low).and_then(|raised| numbers.min(&raised, &high))
            }
            Operator::Abs => numbers.abs(a),
            Operator::Floor => numbers.round(a, Rounding::Down),
            Operator::Ceil => numbers.round(a, Rounding::Up),
            Operator::Round => numbers.round(a, Rounding::HalfAwayFromZero),
            Operator::Sqrt => numbers.sqrt(a),
            Operator::Rand | Operator::Rnd => numbers.rand(a, b, &mut self.reach),
            Operator::Chance => numbers.chance(a, &mut self.reach),
        }
    }
}

/// The 6502 cannot raise an error, so `rnd` refuses only bounds that are wrong for every input.
fn check_rnd(low: &Value, high: &Value) -> Result<(), &'static str> {
    if [low, high].iter().filter_map(|bound| bound.known()).any(|bound| bound.fract() != rational(0)) {
        return Err("the bounds of `rnd` are whole numbers; `rand` takes fractions");
    }
    if low.bounds.low > high.bounds.high { Err("the bounds of `rnd` are reversed") } else { Ok(()) }
}
