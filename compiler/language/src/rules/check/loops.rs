//! Checks loops. A `while` becomes a loop with a `break`, and a loop over a list counts its offsets.

use super::arithmetic::{is_none, not};
use super::functions::Binding;
use super::places::Located;
use super::{Checked, Checker, Meaning, Value};
use crate::Range;
use crate::rules::program::{Action, Block, Expr, For, Index, Kind, LocalId, Place, Statement};
use crate::rules::syntax;
use crate::rules::types::{Array, Class, Scalar, Type};

/// The values that a loop counts through.
struct Count {
    lowest: Expr,
    highest: Expr,
    scalar: Scalar,
}

impl Count {
    fn of(scalar: &Scalar) -> Self {
        let Range { low, high } = scalar.values;
        let last = low + (high - low).div_euclid(scalar.step) * scalar.step;
        let scalar = Scalar { is_optional: false, ..scalar.clone() };
        Self { lowest: Expr::constant(low), highest: Expr::constant(last), scalar }
    }

    fn is_empty(&self) -> bool {
        self.lowest.known().zip(self.highest.known()).is_some_and(|(lowest, highest)| lowest > highest)
    }

    fn around(self, local: LocalId, is_reversed: bool, body: Block) -> For {
        let Self { lowest, highest, scalar } = self;
        if is_reversed {
            For { local, first: highest, last: lowest, step: -scalar.step, always_breaks: false, body }
        } else {
            For { local, first: lowest, last: highest, step: scalar.step, always_breaks: false, body }
        }
    }
}

/// What the first byte of an entry can be.
fn first_bytes(entry: &Type) -> Range {
    match entry {
        Type::Scalar(scalar) if scalar.range().bytes() == 1 => scalar.range(),
        Type::Record(record) => record.fields.first().map_or(Range::BYTE, |field| first_bytes(&field.holds)),
        _ => Range::BYTE,
    }
}

fn read(local: LocalId, scalar: &Scalar) -> Expr {
    Value::new(Kind::Load(Place::Local(local)), scalar.clone()).expr
}

impl<'a> Checker<'a> {
    fn loop_body(&mut self, written: &'a [syntax::Statement<'a>]) -> Checked<Block> {
        let site = self.site;
        self.body.loops_around += 1;
        let body = self.block(written)?;
        self.body.loops_around -= 1;
        self.site = site;
        Ok(body)
    }

    fn break_if(&self, condition: Expr) -> Statement {
        self.here(Action::If { condition, then: vec![self.here(Action::Break)], otherwise: Vec::new() })
    }

    pub(super) fn open_loop(
        &mut self,
        condition: Option<&syntax::Expr>,
        written: &'a [syntax::Statement<'a>],
    ) -> Checked<Block> {
        let condition = condition.map_or(Ok(Expr::constant(1)), |condition| self.condition(condition))?;
        let mut body = match condition.known() {
            Some(0) => return Ok(Vec::new()),
            Some(_) => Vec::new(),
            None => vec![self.break_if(not(condition))],
        };
        body.extend(self.loop_body(written)?);
        Ok(vec![self.here(Action::Loop(body))])
    }

    pub(super) fn for_loop(&mut self, written: &'a syntax::For<'a>) -> Checked<Block> {
        let count = match (&written.over, &written.highest) {
            (lowest, Some(highest)) => self.count_between(lowest, highest, written.is_reversed)?,
            (syntax::Expr::Name(name), None)
                if self.body.binding(name).is_none()
                    && let Meaning::Type(Type::Scalar(scalar)) = self.meaning(name)? =>
            {
                Count::of(&scalar)
            }
            _ => return self.list_loop(written),
        };
        if count.is_empty() {
            return Ok(Vec::new());
        }
        let local = self.body.declare(written.name, count.scalar.clone(), false);
        let body = self.loop_body(&written.body)?;
        self.body.names.pop();
        Ok(vec![self.here(Action::For(count.around(local, written.is_reversed, body)))])
    }

    fn count_between(
        &mut self,
        lowest: &syntax::Expr,
        highest: &syntax::Expr,
        is_reversed: bool,
    ) -> Checked<Count> {
        let mut ends = Vec::new();
        for (written, is_last) in [(lowest, is_reversed), (highest, !is_reversed)] {
            let earlier_calls = self.calls();
            let end = self.value(written, None)?;
            self.check_mix(&Class::Number, &end.scalar.class)?;
            if is_last && self.calls() > earlier_calls {
                return self.fail("the end of a loop cannot call a function");
            }
            ends.push(end.expr);
        }
        let scalar = Scalar::number(Range::new(ends[0].range.low, ends[1].range.high));
        Ok(Count { lowest: ends.remove(0), highest: ends.remove(0), scalar })
    }

    fn list_loop(&mut self, written: &'a syntax::For<'a>) -> Checked<Block> {
        let list = self.value(&written.over, None)?;
        let (Class::List(entry), false) = (list.scalar.class.clone(), written.is_reversed) else {
            return self.fail("a loop goes over a type, over a range, or forwards over a list");
        };
        let mut block = Vec::new();
        let list = self.kept("list", list, &mut block);
        let offsets = Scalar { step: entry.size().max(1) as i64, ..Scalar::number(Range::BYTE) };
        let offset = self.body.add_local("offset", &offsets);
        let mut reached = Located::through(list.expr, Type::clone(&entry));
        reached.address.index =
            Some(Index { value: read(offset, &offsets).into(), range: Range::BYTE, stride: 1 });

        let first_byte = Place::Memory { address: reached.address.clone(), range: Range::BYTE };
        let first_byte = Expr { kind: Kind::Load(first_byte), range: Range::BYTE };
        let mut body = vec![self.break_if(is_none(first_byte, first_bytes(&entry)))];
        // The list's end follows each entry, within the page.
        if let Some(index) = &mut reached.address.index {
            index.range.high -= offsets.step;
        }
        match reached.loaded() {
            Some(value) => {
                let local = self.body.declare(written.name, value.scalar, false);
                body.push(self.here(Action::Assign(Place::Local(local), value.expr)));
            }
            None => self.body.names.push((written.name, Binding::Entry(reached))),
        }
        body.extend(self.loop_body(&written.body)?);
        self.body.names.pop();
        let counted = Count::of(&offsets).around(offset, false, body);
        block.push(self.here(Action::For(For { always_breaks: true, ..counted })));
        Ok(block)
    }

    pub(super) fn clear_each_entry(&mut self, whole: &Located, array: &Array) -> Checked<Block> {
        let count = Count::of(&array.index);
        let index = self.body.add_local("index", &count.scalar);
        let entry = whole.clone().entry(array, read(index, &count.scalar)).loaded();
        let Some(Kind::Load(place)) = entry.map(|entry| entry.expr.kind).filter(|_| !count.is_empty()) else {
            return Ok(Vec::new());
        };
        let body = vec![self.here(Action::Assign(place, Expr::constant(0)))];
        Ok(vec![self.here(Action::For(count.around(index, true, body)))])
    }
}
