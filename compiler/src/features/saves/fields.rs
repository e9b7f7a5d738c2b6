//! Derives what a save holds from the rules' declarations: one field for each number in them.

use std::collections::BTreeSet;

use rpg64_assembler::code::{Expr, at};
use rpg64_language::rules::program::{Program, Storage, Variable};
use rpg64_language::rules::types::{Array, Class, Scalar, Type};

use crate::features::naming::{Names, Naming, Treatment, Values};

const SIGN_BIT: u8 = 0x80;

/// The rows or the columns of a field. Their values are what they add to its address.
#[derive(Clone)]
pub struct Axis {
    /// The type that names them. With none, their places do.
    pub named_by: Option<&'static str>,
    pub count: usize,
    pub first: i64,
    pub step: i64,
}

impl Axis {
    const SINGLE: Self = Self { named_by: None, count: 1, first: 0, step: 1 };
}

/// As `format.rules` declares it.
#[derive(Clone, PartialEq)]
pub struct Form {
    pub bytes: usize,
    pub distance: Expr,
    pub mask: u8,
    pub sign: u8,
    pub has_name_for_zero: bool,
    pub is_derived: bool,
}

#[derive(Clone)]
pub struct Field {
    pub path: String,
    pub address: Expr,
    pub rows: Axis,
    pub columns: Axis,
    /// The type that names some of its values.
    pub values: Option<&'static str>,
    pub form: Form,
}

/// An error is a mistake of rpg64's own: state that a save could not carry into another build.
pub fn derive(rules: &Program, naming: &Naming) -> Result<Vec<Field>, String> {
    let mut walker = Walker { naming, fields: Vec::new(), paths: BTreeSet::new() };
    for variable in rules.variables.values() {
        if variable.storage == Storage::Saved || naming.others.contains(variable.name.as_str()) {
            walker.walk(variable, &variable.holds, Way { path: variable.name.clone(), ..Way::default() })?;
        }
    }
    match naming.paths.keys().chain(&naming.others).find(|path| !walker.paths.contains(**path)) {
        Some(path) => Err(format!("the rules save no `{path}`")),
        None => Ok(walker.fields),
    }
}

/// From a variable to a part of it.
#[derive(Clone, Default)]
struct Way {
    path: String,
    offset: usize,
    axes: Vec<Axis>,
    path_of_last_axis: String,
}

struct Walker<'a> {
    naming: &'a Naming,
    fields: Vec<Field>,
    paths: BTreeSet<String>,
}

impl<'a> Walker<'a> {
    fn walk(&mut self, variable: &Variable, holds: &Type, mut way: Way) -> Result<(), String> {
        self.paths.insert(way.path.clone());
        let treatment = self.naming.paths.get(way.path.as_str()).cloned().unwrap_or_default();
        match holds {
            _ if treatment.is_left_out => Ok(()),
            Type::Record(record) => record.fields.iter().try_for_each(|field| {
                let path = format!("{}.{}", way.path, field.name);
                self.walk(
                    variable,
                    &field.holds,
                    Way { path, offset: way.offset + field.offset, ..way.clone() },
                )
            }),
            Type::Array(array) => {
                // Of an array of arrays, only the outer index is said to have a type.
                let is_inner = way.path_of_last_axis == way.path;
                let axis = self.axis(array, treatment.index.filter(|_| !is_inner), &way.path)?;
                way.path_of_last_axis.clone_from(&way.path);
                match way.axes.last_mut() {
                    Some(outer) if lie_in_one_row(outer, &axis) => {
                        *outer = Axis { count: outer.count * axis.count, ..axis };
                    }
                    _ => way.axes.push(axis),
                }
                self.walk(variable, &array.entry, way)
            }
            Type::Scalar(scalar) => self.add(variable, scalar, &treatment, way),
        }
    }

    /// `instead` replaces the declared type.
    fn names(
        &self,
        scalar: &Scalar,
        instead: Option<&str>,
        path: &str,
    ) -> Result<Option<(&'static str, &'a Names)>, String> {
        let name = match (instead, &scalar.class) {
            (Some(name), _) => name,
            (_, Class::Id(name)) if !self.naming.fixed.contains(&**name) => name,
            (_, Class::Reference(_) | Class::List(_)) => return Err(format!("`{path}` holds an address")),
            _ => return Ok(None),
        };
        match self.naming.types.get_key_value(name) {
            Some((name, names)) => Ok(Some((name, names))),
            None => Err(format!("`{path}` has a `{name}`, which nothing names")),
        }
    }

    fn axis(&self, array: &Array, instead: Option<&str>, path: &str) -> Result<Axis, String> {
        let (count, step) = (array.index.all().count(), array.stride * array.index.step);
        let Some((name, names)) = self.names(&array.index, instead, path)? else {
            return Ok(Axis { named_by: None, count, first: 0, step });
        };
        // An index of 0 may stand for nothing, as that of no item does.
        match names.values {
            Values::Counted { first: first @ (0 | 1), .. } if names.names.len() + first as usize >= count => {
                let unnamed = (first - array.index.values.low) as usize;
                Ok(Axis { named_by: Some(name), count: count - unnamed, first: array.offset_of(first), step })
            }
            _ => Err(format!("`{path}` has entries with no name")),
        }
    }

    fn add(
        &mut self,
        variable: &Variable,
        scalar: &Scalar,
        said: &Treatment,
        way: Way,
    ) -> Result<(), String> {
        let Way { path, offset, axes, .. } = way;
        let (rows, columns) = match &axes[..] {
            _ if axes.iter().any(|axis| axis.count == 0) => return Ok(()),
            [] => (Axis::SINGLE, Axis::SINGLE),
            [columns] => (Axis::SINGLE, columns.clone()),
            [rows, columns] => (rows.clone(), columns.clone()),
            _ => return Err(format!("`{path}` has more than two indices")),
        };
        let values = self.names(scalar, said.values, &path)?.filter(|(_, names)| !names.names.is_empty());
        let form = Form {
            bytes: scalar.range().bytes(),
            distance: variable.labels.get(1).map_or(1.into(), |second| at(second) - &variable.labels[0]),
            mask: said.mask.unwrap_or(u8::MAX),
            sign: if scalar.range().is_signed() { SIGN_BIT } else { 0 },
            has_name_for_zero: matches!(
                values,
                Some((_, Names { values: Values::Counted { first: 0, .. }, .. }))
            ),
            is_derived: said.is_derived,
        };
        let address = at(&variable.labels[0]) + offset;
        let mut field = Field { path, address, rows, columns, values: values.map(|(name, _)| name), form };
        self.fields.extend(said.marks.map(|marks| marks_of(&field, marks, variable, offset)));
        if let Some(low_bytes) = said.low_bytes {
            field.form.bytes += 1;
            field.form.distance = field.address - at(low_bytes);
            field.address = at(low_bytes);
        }
        self.fields.push(field);
        Ok(())
    }
}

fn lie_in_one_row(outer: &Axis, inner: &Axis) -> bool {
    outer.named_by.or(inner.named_by).is_none() && outer.step == inner.step * inner.count as i64
}

/// The bits `marks` of the field's last byte, as a field.
fn marks_of(field: &Field, marks: u8, variable: &Variable, offset: usize) -> Field {
    let address = match &variable.labels[..] {
        [_, .., last] => at(last) + offset,
        _ => field.address.clone() + (field.form.bytes - 1),
    };
    let form = Form {
        bytes: 1,
        distance: 1.into(),
        mask: marks,
        sign: 0,
        has_name_for_zero: false,
        is_derived: false,
    };
    Field { path: format!("{} marks", field.path), address, values: None, form, ..field.clone() }
}
