//! Checks statements. A `match` becomes a chain of conditions, and what can never run is left out.

use super::arithmetic::{and, compare, or};
use super::functions::Binding;
use super::places::{Located, Named};
use super::{Checked, Checker, Value};
use crate::rules::program::{Action, Address, Block, Comparison, Expr, Kind, Place, Statement};
use crate::rules::syntax::{self, Arm};
use crate::rules::types::{Class, Type};

impl<'a> Checker<'a> {
    pub(super) fn block(&mut self, written: &'a [syntax::Statement<'a>]) -> Checked<Block> {
        let outer_names = self.body.names.len();
        let mut block = Vec::new();
        for statement in written {
            self.site = statement.site;
            block.extend(self.statement(&statement.action)?);
        }
        self.body.names.truncate(outer_names);
        Ok(block)
    }

    /// A statement at the line that is being checked.
    pub(super) fn here(&self, action: Action) -> Statement {
        Statement { action, line: self.site.line }
    }

    fn statement(&mut self, written: &'a syntax::Action<'a>) -> Checked<Block> {
        let action = match written {
            syntax::Action::Let { name, holds, value } => self.definition(name, holds.as_ref(), value)?,
            syntax::Action::Assign { place, operator, value } => self.assignment(place, *operator, value)?,
            syntax::Action::Clear(place) => return self.clearing(place),
            syntax::Action::ClearSaved => Action::ClearSaved,
            syntax::Action::Call(syntax::Expr::Call(name, arguments)) => {
                return self.calls_of(name, arguments);
            }
            syntax::Action::Call(_) => return self.fail("this does nothing"),
            syntax::Action::If { condition, then, otherwise } => {
                let condition = self.condition(condition)?;
                return self.branches(condition, then, |checker| checker.block(otherwise));
            }
            syntax::Action::Match { value, arms } => {
                let value = self.value(value, None)?;
                let mut block = Vec::new();
                let value = self.kept("matched", value, &mut block);
                block.extend(self.arms(&value, arms)?);
                return Ok(block);
            }
            syntax::Action::While { condition, body } => return self.open_loop(condition.as_ref(), body),
            syntax::Action::For(counted) => return self.for_loop(counted),
            syntax::Action::Break | syntax::Action::Continue if self.body.loops_around == 0 => {
                return self.fail("there is no loop around this");
            }
            syntax::Action::Break => Action::Break,
            syntax::Action::Continue => Action::Continue,
            syntax::Action::Return(value) => Action::Return(match (value, self.body.result.clone()) {
                (Some(value), Some(wanted)) => Some(self.converted(value, &wanted)?),
                (None, None) => None,
                _ => return self.fail("`return` has a value just if its function has a result"),
            }),
            syntax::Action::Leave => Action::Leave,
        };
        Ok(vec![self.here(action)])
    }

    fn definition(
        &mut self,
        name: &'a str,
        holds: Option<&syntax::Type>,
        value: &syntax::Expr,
    ) -> Checked<Action> {
        let Value { expr, scalar } = match holds {
            Some(holds) => {
                let scalar = self.scalar(holds)?;
                Value { expr: self.converted(value, &scalar)?, scalar }
            }
            None => self.value(value, None)?,
        };
        let has_room_to_change = holds.is_some() || expr.known().is_none() || scalar.class != Class::Number;
        let local = self.body.declare(name, scalar, has_room_to_change);
        Ok(Action::Assign(Place::Local(local), expr))
    }

    fn assignment(
        &mut self,
        place: &syntax::Expr,
        operator: Option<&str>,
        value: &syntax::Expr,
    ) -> Checked<Action> {
        if let syntax::Expr::Name(name) = place
            && let Some(Binding::Local { can_change: false, .. }) = self.body.binding(name)
        {
            return self.fail(format!("`{name}` is a loop's own, or a constant with no type"));
        }
        let earlier_calls = self.calls();
        let old = match self.named(place)? {
            Named::Value(old) => old,
            Named::Located(located) => {
                self.check_can_change(&located.address)?;
                match located.loaded() {
                    Some(old) => old,
                    None if operator.is_none() => return self.copying(located, value),
                    None => return self.fail("this is not one number"),
                }
            }
        };
        let Kind::Load(target) = old.expr.kind.clone() else { return self.fail("this cannot be changed") };
        let new = match operator {
            None => self.converted(value, &old.scalar)?,
            Some(_) if self.calls() > earlier_calls => return self.fail("this would make its call twice"),
            Some(sign) => self.infix(old, sign, value)?.expr,
        };
        Ok(Action::Assign(target, new))
    }

    fn copying(&mut self, to: Located, from: &syntax::Expr) -> Checked<Action> {
        let from = self.whole(from)?;
        if to.holds != from.holds {
            return self.fail("a copy needs two places of one type");
        }
        Ok(Action::Copy { to: to.address, from: from.address, bytes: to.holds.size() })
    }

    fn clearing(&mut self, place: &syntax::Expr) -> Checked<Block> {
        let whole = self.aggregate(place)?;
        self.check_can_change(&whole.address)?;
        match &whole.holds {
            Type::Array(array) if array.is_split => self.clear_each_entry(&whole, array),
            holds => Ok(self.clear_bytes(whole.address.clone(), holds.size())),
        }
    }

    fn clear_bytes(&self, address: Address, bytes: usize) -> Block {
        if bytes == 0 { Vec::new() } else { vec![self.here(Action::Clear(address, bytes))] }
    }

    /// A value that can be read again and again. Any statement that this takes is added to `block`.
    pub(super) fn kept(&mut self, name: &str, value: Value, block: &mut Block) -> Value {
        if matches!(value.expr.kind, Kind::Constant(_) | Kind::Load(Place::Local(_))) {
            return value;
        }
        let local = Place::Local(self.body.add_local(name, &value.scalar));
        block.push(self.here(Action::Assign(local.clone(), value.expr)));
        Value::new(Kind::Load(local), value.scalar)
    }

    /// What can never be reached is not checked, as it may name what this pack lacks.
    fn branches(
        &mut self,
        condition: Expr,
        then: &'a [syntax::Statement<'a>],
        otherwise: impl FnOnce(&mut Self) -> Checked<Block>,
    ) -> Checked<Block> {
        let line = self.site.line;
        match condition.known() {
            Some(0) => otherwise(self),
            Some(_) => self.block(then),
            None => {
                let action = Action::If { condition, then: self.block(then)?, otherwise: otherwise(self)? };
                Ok(vec![Statement { action, line }])
            }
        }
    }

    fn arms(&mut self, value: &Value, arms: &'a [Arm<'a>]) -> Checked<Block> {
        let Some((arm, later)) = arms.split_first() else { return Ok(Vec::new()) };
        let guard = arm.guard.as_ref().map_or(Ok(Expr::constant(1)), |guard| self.condition(guard))?;
        if guard.known() == Some(0) {
            return self.arms(value, later);
        }
        let mut is_matched = Expr::constant(arm.values.is_empty().into());
        for written in &arm.values {
            let candidate = self.converted(written, &value.scalar)?;
            is_matched = or(is_matched, compare(Comparison::Equal, value.expr.clone(), candidate));
        }
        self.branches(and(is_matched, guard), &arm.body, |checker| checker.arms(value, later))
    }
}
