//! Checks constants, types and variables.

use super::{Checked, Checker, Meaning, Value};
use crate::Range;
use crate::rules::program::{Kind, NONE, Storage, Variable, VariableId};
use crate::rules::syntax::{self, Definition, Item};
use crate::rules::types::{Array, Class, Field, Record, Scalar, Type};

const MAX_BYTES: usize = 4;
/// By the size of a split array's entries: what follows its name in the label of each byte.
const SPLIT_LABELS: [&[&str]; MAX_BYTES] =
    [&[""], &["_low", "_high"], &["_low", "_middle", "_high"], &["_low", "_second", "_third", "_high"]];

pub(super) fn built_in(name: &str) -> Option<Meaning> {
    let numbers = |low: i64, high: i64| Meaning::Type(Type::Scalar(Scalar::number(Range::new(low, high))));
    Some(match name {
        "u8" => numbers(0, u8::MAX.into()),
        "u16" => numbers(0, u16::MAX.into()),
        "i8" => numbers(i8::MIN.into(), i8::MAX.into()),
        "i16" => numbers(i16::MIN.into(), i16::MAX.into()),
        "i32" => numbers(i32::MIN.into(), i32::MAX.into()),
        "bool" => Meaning::Type(Type::Scalar(Scalar::BOOL)),
        "true" | "false" => Meaning::Value(Value::truth(name == "true")),
        "none" => Meaning::Value(Value::number(NONE)),
        _ => return None,
    })
}

/// `NextSkill` as `NEXT_SKILL`.
fn in_capitals(name: &str) -> String {
    let mut capitals = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !capitals.is_empty() {
            capitals.push('_');
        }
        capitals.push(letter.to_ascii_uppercase());
    }
    capitals
}

impl<'a> Checker<'a> {
    pub(super) fn declaration(&mut self, item: &'a Item<'a>) -> Checked<Meaning> {
        let name = item.name;
        Ok(match &item.definition {
            Definition::Constant(expr) => {
                let value = self.value(expr, None)?;
                self.named_constant(name, self.known(&value.expr)?, value.scalar)
            }
            Definition::GivenConstant(holds) => {
                let Some(number) = (self.given)(name) else {
                    return self.fail(format!("the compiler does not give `{name}`"));
                };
                let scalar = match holds {
                    Some(holds) => self.scalar(holds)?,
                    None => Scalar::number(Range::only(number)),
                };
                self.named_constant(name, number, scalar)
            }
            Definition::GivenAddress(holds) => {
                Meaning::Value(Value::new(Kind::Symbol(name.to_owned()), self.scalar(holds)?))
            }
            Definition::Alias(other) => Meaning::Type(self.resolved(other)?),
            Definition::Id { values, step } => {
                let values = self.scalar(values)?.values;
                let step = self.step(step.as_ref())?;
                Meaning::Type(Type::Scalar(Scalar { step, ..Scalar::of(Class::Id(name.into()), values) }))
            }
            Definition::Enum { members, step } => {
                Meaning::Type(self.enumeration(name, members, step.as_ref())?)
            }
            Definition::Record(fields) => Meaning::Type(self.record(name, fields)?),
            Definition::Variable(variable) => Meaning::Variable(self.variable(name, variable)?),
            Definition::Event => Meaning::Event,
            Definition::Function(function) => self.signature(name, function)?,
        })
    }

    fn named_constant(&mut self, name: &str, number: i64, scalar: Scalar) -> Meaning {
        self.program.constants.push((name.to_owned(), number));
        Meaning::Value(Value::constant(number, scalar))
    }

    fn export_part(&mut self, whole: &str, part: &str, number: i64) {
        self.program.constants.push((format!("{}_{}", in_capitals(whole), in_capitals(part)), number));
    }

    fn step(&mut self, written: Option<&syntax::Expr>) -> Checked<i64> {
        let step = written.map_or(Ok(1), |expr| self.constant(expr))?;
        if step < 1 { self.fail("a step is at least 1") } else { Ok(step) }
    }

    fn enumeration(&mut self, name: &str, members: &[&str], step: Option<&syntax::Expr>) -> Checked<Type> {
        let step = self.step(step)?;
        let values = Range::new(0, (members.len() as i64 - 1) * step);
        let scalar = Scalar { step, ..Scalar::of(Class::Id(name.into()), values) };
        for (member, number) in members.iter().zip(scalar.all()) {
            self.export_part(name, member, number);
        }
        Ok(Type::Scalar(scalar))
    }

    fn record(&mut self, name: &str, written: &[syntax::Field]) -> Checked<Type> {
        let mut fields = Vec::new();
        let mut offset = 0;
        for field in written {
            let holds = self.resolved(&field.holds)?;
            self.export_part(name, field.name, offset as i64);
            let size = holds.size();
            fields.push(Field { name: field.name.to_owned(), offset, holds });
            offset += size;
        }
        self.export_part(name, "bytes", offset as i64);
        Ok(Type::Record(Record { name: name.to_owned(), fields }.into()))
    }

    pub(super) fn named_type(&mut self, name: &str) -> Checked<Type> {
        match self.meaning(name)? {
            Meaning::Type(found) => Ok(found),
            _ => self.fail(format!("`{name}` is not a type")),
        }
    }

    fn resolved(&mut self, written: &syntax::Type) -> Checked<Type> {
        Ok(Type::Scalar(match written {
            syntax::Type::Named(name) => return self.named_type(name),
            syntax::Type::Array { entry, index } => return self.array(entry, index, false),
            syntax::Type::Length(_) => return self.fail("a type is a name or a range"),
            syntax::Type::Range(low, high) => {
                let scalar = Scalar::number(Range::new(self.constant(low)?, self.constant(high)?));
                if scalar.range().bytes() > MAX_BYTES {
                    return self.fail(format!("a number may take {MAX_BYTES} bytes"));
                }
                scalar
            }
            syntax::Type::Optional(plain) => {
                let plain = self.scalar(plain)?;
                if !plain.range().within(Range::new(0, NONE - 1)) {
                    return self.fail("an optional type must leave 255 free for `none`");
                }
                Scalar { is_optional: true, ..plain }
            }
            syntax::Type::Reference(target) => {
                Scalar::address(Class::Reference(self.resolved(target)?.into()))
            }
            syntax::Type::List(entry) => Scalar::address(Class::List(self.resolved(entry)?.into())),
        }))
    }

    pub(super) fn scalar(&mut self, written: &syntax::Type) -> Checked<Scalar> {
        match self.resolved(written)? {
            Type::Scalar(scalar) => Ok(scalar),
            _ => self.fail("this must be the type of one number"),
        }
    }

    fn array(&mut self, entry: &syntax::Type, index: &syntax::Type, is_split: bool) -> Checked<Type> {
        let of_length = |length: i64| Scalar::number(Range::new(0, length - 1));
        let index = match index {
            syntax::Type::Length(length) => of_length(self.constant(length)?),
            syntax::Type::Named(name) if let Meaning::Value(length) = self.meaning(name)? => {
                of_length(self.known(&length.expr)?)
            }
            other => self.scalar(other)?,
        };
        let entry = self.resolved(entry)?;
        if index.values.low < 0 {
            return self.fail("an index cannot be negative");
        }
        if index.step > 1 && entry.size() as i64 > index.step {
            return self.fail("an entry is larger than the step of its index");
        }
        Ok(Type::Array(Array::new(entry, index, is_split).into()))
    }

    fn variable(&mut self, name: &str, written: &syntax::Variable) -> Checked<VariableId> {
        let holds = match &written.holds {
            syntax::Type::Array { entry, index } => self.array(entry, index, written.is_split)?,
            other => self.resolved(other)?,
        };
        let endings = match &holds {
            Type::Array(array) if array.is_split && matches!(array.entry, Type::Scalar(_)) => {
                SPLIT_LABELS[array.entry.size() - 1]
            }
            _ if written.is_split => return self.fail("only an array of numbers can be split"),
            _ => SPLIT_LABELS[0],
        };
        let storage = match &written.storage {
            Storage::Table(_) => Storage::Table(self.table_bytes(&holds, &written.values)?),
            other => other.clone(),
        };
        let cache = written.cache.map(|cache| self.named_variable(cache)).transpose()?;
        let fields = if let Type::Record(record) = &holds { record.fields.as_slice() } else { &[] };
        Ok(self.program.variables.push(Variable {
            name: name.to_owned(),
            storage,
            is_in_zero_page: written.is_in_zero_page,
            labels: endings.iter().map(|ending| format!("{name}{ending}")).collect(),
            bytes: holds.size(),
            range: if let Type::Scalar(scalar) = &holds { Some(scalar.range()) } else { None },
            field_names: fields
                .iter()
                .map(|field| (format!("{name}_{}", field.name), field.offset))
                .collect(),
            cache,
            holds,
        }))
    }

    pub(super) fn named_variable(&mut self, name: &str) -> Checked<VariableId> {
        match self.meaning(name)? {
            Meaning::Variable(variable) => Ok(variable),
            _ => self.fail(format!("`{name}` is not a variable")),
        }
    }

    /// The bytes at each of the table's labels.
    fn table_bytes(&mut self, holds: &Type, values: &[syntax::Expr]) -> Checked<Vec<Vec<u8>>> {
        let Type::Array(array) = holds else { return self.fail("a table is an array of numbers") };
        let Type::Scalar(entry) = &array.entry else { return self.fail("a table is an array of numbers") };
        if values.len() != array.index.all().count() {
            return self.fail(format!("this table needs {} values", array.index.all().count()));
        }
        let size = array.entry.size();
        let mut planes = vec![vec![0; holds.size()]; if array.is_split { size } else { 1 }];
        for (index, written) in array.index.all().zip(values) {
            let value = self.converted(written, entry)?;
            let number = self.known(&value)?;
            if !entry.range().contains(number) {
                return self.fail(format!("{number} is not within {}", entry.range()));
            }
            let offset = array.offset_of(index) as usize;
            for (place, byte) in number.to_le_bytes().into_iter().take(size).enumerate() {
                if array.is_split {
                    planes[place][offset] = byte;
                } else {
                    planes[0][offset + place] = byte;
                }
            }
        }
        Ok(planes)
    }
}
