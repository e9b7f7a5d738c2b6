//! Turns the fields of a save into the tables that `format.rules` walks through.

use std::collections::BTreeMap;

use rpg64_assembler::code::{Expr, Source};
use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::fields::{Axis, Field, Form};
use crate::features::naming::{Names, Naming, Values, hashed, name_bytes};

use crate::features::parts::{PartNumber, RESIDENT, segment};

const FORM_BYTES: usize = 7;
const NO_NAMES: usize = 0;
/// The labels of the tables of names start with this.
pub const NAMES_LABEL: &str = "save_names";

#[derive(PartialEq)]
struct List {
    entries: Expr,
    count: usize,
    first: i64,
    step: i64,
}

struct Tables<'a> {
    naming: &'a Naming,
    source: Source,
    lists: Vec<List>,
    forms: Vec<Form>,
    /// The bytes of each table of names.
    entries: Vec<Vec<Expr>>,
}

/// Its place, which is a new one only if no equal is there.
fn place_in<T: PartialEq>(all: &mut Vec<T>, one: T) -> usize {
    all.iter().position(|other| *other == one).unwrap_or_else(|| {
        all.push(one);
        all.len() - 1
    })
}

/// The names go into `part` for as long as they fit its `room`.
pub fn of(fields: &[Field], naming: &Naming, (part, mut room): (PartNumber, usize)) -> Checked<Source> {
    let mut source = Source::named("what a saved game holds");
    source.segment("RODATA");
    let mut tables = Tables { naming, source, lists: Vec::new(), forms: Vec::new(), entries: Vec::new() };
    let paths = fields.iter().map(|field| field.path.clone()).collect();
    let paths = Names { names: paths, values: Values::Counted { first: 0, step: 1 } };
    let entries = tables.entries_of("Field", &paths)?;
    tables.lists.push(List { entries, count: fields.len(), first: 0, step: 1 });

    let mut columns: [Vec<usize>; 4] = Default::default();
    for field in fields {
        let form = FORM_BYTES * place_in(&mut tables.forms, field.form.clone());
        let row = [tables.axis(&field.rows)?, tables.axis(&field.columns)?, tables.values(field)?, form];
        columns.iter_mut().zip(row).for_each(|(column, entry)| column.push(entry));
    }
    if columns.iter().flatten().chain([&fields.len()]).any(|entry| *entry > u8::MAX.into()) {
        return Err(Diagnostic::error("the tables of a saved game are too long, which is a bug"));
    }
    let Tables { mut source, lists, forms, entries, .. } = tables;
    for (name, column) in ["rows", "columns", "values", "form"].into_iter().zip(columns) {
        source.byte_table(format!("save_field_{name}"), column);
    }
    for (number, bytes) in entries.into_iter().enumerate() {
        let left = room.checked_sub(bytes.len()).filter(|_| part != RESIDENT);
        room = left.unwrap_or(room);
        source
            .segment(left.map_or("RODATA", |_| segment(part)))
            .byte_table(format!("{NAMES_LABEL}{number}"), bytes);
    }
    source
        .segment("RODATA")
        .split_table("save_field_address", fields.iter().map(|field| &field.address))
        .split_table("save_list_entries", lists.iter().map(|list| &list.entries))
        .split_table("save_list_count", lists.iter().map(|list| list.count))
        .split_table("save_list_first", lists.iter().map(|list| list.first))
        .split_table("save_list_step", lists.iter().map(|list| list.step))
        .byte_table("save_forms", forms.iter().flat_map(form_bytes));
    Ok(source)
}

fn form_bytes(form: &Form) -> [Expr; FORM_BYTES] {
    [
        (form.bytes - 1).into(),
        form.distance.low(),
        form.distance.high(),
        form.mask.into(),
        form.sign.into(),
        form.has_name_for_zero.into(),
        form.is_derived.into(),
    ]
}

impl Tables<'_> {
    fn axis(&mut self, axis: &Axis) -> Checked<usize> {
        let entries = match axis.named_by {
            Some(name) => self.entries_of(name, &self.naming.types[name])?,
            None => NO_NAMES.into(),
        };
        Ok(place_in(&mut self.lists, List { entries, count: axis.count, first: axis.first, step: axis.step }))
    }

    fn values(&mut self, field: &Field) -> Checked<usize> {
        let mut list = List { entries: NO_NAMES.into(), count: 0, first: 0, step: 0 };
        if let Some(name) = field.values {
            let names = &self.naming.types[name];
            (list.entries, list.count) = (self.entries_of(name, names)?, names.names.len());
            if let Values::Counted { first, step } = names.values {
                (list.first, list.step) = (first, step);
            }
        }
        Ok(place_in(&mut self.lists, list))
    }

    /// The label of the table of these names.
    fn entries_of(&mut self, type_name: &str, names: &Names) -> Checked<Expr> {
        let mut known = BTreeMap::new();
        let mut bytes = Vec::new();
        for (place, name) in names.names.iter().enumerate() {
            if let Some(other) = known.insert(hashed(name), name) {
                return Err(Diagnostic::error(format!(
                    "a saved game could not tell the {} `{name}` from `{other}`, whose id has the same hash; \
                     rename the newer of the two",
                    type_name.to_lowercase()
                )));
            }
            bytes.extend(name_bytes(hashed(name)).map(Expr::from));
            if let Values::Listed(values) = &names.values {
                bytes.extend([values[place].low(), values[place].high()]);
            }
        }
        Ok(format!("{NAMES_LABEL}{}", place_in(&mut self.entries, bytes)).into())
    }
}
