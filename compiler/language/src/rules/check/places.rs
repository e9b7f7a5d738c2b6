//! Turns variables, fields and entries of arrays into addresses.

use super::arithmetic::binary;
use super::functions::Binding;
use super::{Checked, Checker, Meaning, Value};
use crate::Range;
use crate::rules::program::{Address, Base, Binary, Expr, Index, Kind, Place, Storage};
use crate::rules::syntax;
use crate::rules::types::{Array, Class, Scalar, Type};

/// Something in memory.
#[derive(Clone)]
pub(super) struct Located {
    pub address: Address,
    pub holds: Type,
}

/// What an expression names.
pub(super) enum Named {
    Located(Located),
    Value(Value),
}

impl Located {
    pub fn through(pointer: Expr, holds: Type) -> Self {
        Self { address: Address { base: Base::Pointer(pointer.into()), offset: 0, index: None }, holds }
    }

    pub fn is_split(&self) -> bool {
        matches!(&self.holds, Type::Array(array) if array.is_split)
    }

    /// `None` unless it is one number.
    pub fn loaded(&self) -> Option<Value> {
        let Type::Scalar(scalar) = &self.holds else { return None };
        let place = Place::Memory { address: self.address.clone(), range: scalar.range() };
        Some(Value::new(Kind::Load(place), scalar.clone()))
    }

    pub fn reference(self) -> Value {
        Value::new(Kind::AddressOf(self.address), Scalar::address(Class::Reference(self.holds.into())))
    }

    pub fn entry(mut self, array: &Array, index: Expr) -> Self {
        self.holds = array.entry.clone();
        if let Some(known) = index.known().filter(|known| array.index.values.contains(*known)) {
            self.address.offset += array.offset_of(known);
            return self;
        }
        let range = Scalar::number(array.index.values).range();
        let mut index = Index { value: index.into(), range, stride: array.stride };
        if let Some(outer) = self.address.index.take() {
            let sum = binary(Binary::Add, scaled(&outer), scaled(&index));
            if sum.range.within(Range::BYTE) {
                index = Index { range: sum.range, value: sum.into(), stride: 1 };
            } else {
                self.address.index = Some(outer);
                self = Self::through(self.clone().reference().expr, self.holds);
            }
        }
        self.address.index = Some(index);
        self.address.offset += array.offset_of(0);
        self
    }
}

/// The bytes that an index adds to an address.
fn scaled(index: &Index) -> Expr {
    let checked = Expr { kind: Kind::Narrow(index.value.clone()), range: index.range };
    binary(Binary::Multiply, checked, Expr::constant(index.stride))
}

impl Checker<'_> {
    pub(super) fn named(&mut self, expr: &syntax::Expr) -> Checked<Named> {
        Ok(match expr {
            syntax::Expr::Name(name) => self.name(name)?,
            syntax::Expr::Field(whole, name) => match self.member(whole, name)? {
                Some(member) => Named::Value(member),
                None => Named::Located(self.field(whole, name)?),
            },
            syntax::Expr::Index(whole, index) => {
                let whole = self.aggregate(whole)?;
                let Type::Array(array) = whole.holds.clone() else {
                    return self.fail("this is not an array");
                };
                let index = self.converted(index, &array.index)?;
                Named::Located(whole.entry(&array, index))
            }
            other => Named::Value(self.value(other, None)?),
        })
    }

    fn name(&mut self, name: &str) -> Checked<Named> {
        Ok(match self.body.binding(name) {
            Some(Binding::Local { local, scalar, .. }) => {
                Named::Value(Value::new(Kind::Load(Place::Local(local)), scalar))
            }
            Some(Binding::Entry(entry)) => Named::Located(entry),
            None => match self.meaning(name)? {
                Meaning::Value(value) => Named::Value(value),
                Meaning::Variable(variable) => Named::Located(Located {
                    address: Address { base: Base::Variable(variable), offset: 0, index: None },
                    holds: self.program.variables[variable].holds.clone(),
                }),
                _ => return self.fail(format!("`{name}` has no value")),
            },
        })
    }

    /// `None` unless `whole` names an enum.
    fn member(&mut self, whole: &syntax::Expr, member: &str) -> Checked<Option<Value>> {
        let syntax::Expr::Name(name) = whole else { return Ok(None) };
        let definition = self.items.get(name).map(|item| &item.definition);
        let Some(syntax::Definition::Enum { members, .. }) = definition else { return Ok(None) };
        let Some(place) = members.iter().position(|known| *known == member) else {
            return self.fail(format!("`{name}` has no `{member}`"));
        };
        let scalar = self.scalar(&syntax::Type::Named(name))?;
        Ok(Some(Value::constant(place as i64 * scalar.step, scalar)))
    }

    fn field(&mut self, whole: &syntax::Expr, name: &str) -> Checked<Located> {
        let Located { mut address, holds } = self.aggregate(whole)?;
        let Type::Record(record) = holds else { return self.fail("this is not a record") };
        let Some(field) = record.field(name) else {
            return self.fail(format!("`{}` has no `{name}`", record.name));
        };
        address.offset += field.offset as i64;
        Ok(Located { address, holds: field.holds.clone() })
    }

    /// A record or an array, or the one that an address points at.
    pub(super) fn aggregate(&mut self, expr: &syntax::Expr) -> Checked<Located> {
        let pointer = match self.named(expr)? {
            Named::Value(value) => value,
            Named::Located(located) => match located.loaded() {
                Some(value) => value,
                None => return Ok(located),
            },
        };
        match &pointer.scalar.class {
            Class::Reference(target) => Ok(Located::through(pointer.expr, Type::clone(target))),
            other => self.fail(format!("this is {other}, and not a record or an array")),
        }
    }

    /// A record or an array that lies in one piece.
    pub(super) fn whole(&mut self, expr: &syntax::Expr) -> Checked<Located> {
        let whole = self.aggregate(expr)?;
        if whole.is_split() { self.fail("a split array lies in several places") } else { Ok(whole) }
    }

    pub(super) fn check_can_change(&self, address: &Address) -> Checked<()> {
        let Base::Variable(variable) = address.base else { return Ok(()) };
        match self.program.variables[variable].storage {
            Storage::Table(_) | Storage::GivenTable => self.fail("a table cannot be changed"),
            _ => Ok(()),
        }
    }
}
