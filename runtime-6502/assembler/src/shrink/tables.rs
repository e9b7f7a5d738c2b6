//! Drops a table whose bytes all stand in another, in the same order. Its label goes there.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::body::{Bodies, Body, Step};
use super::tokens::plain_form;
use crate::program::Item;
use crate::{Expr, Name, Statement};

struct Table {
    body: usize,
    /// Equal for equal bytes.
    bytes: Vec<u32>,
}

/// A byte of a table.
#[derive(Clone, Copy)]
struct Place<'a> {
    table: &'a Table,
    offset: usize,
}

pub fn merge(bodies: &mut Bodies) {
    let mut tables = byte_tables(bodies);
    tables.sort_by_key(|table| Reverse(table.bytes.len()));
    // By the one or two bytes that start there.
    let mut places_of_bytes: FxHashMap<&[u32], Vec<Place>> = FxHashMap::default();
    let mut is_merged = vec![false; bodies.all.len()];
    for table in &tables {
        let is_copy = |place: &&Place| place.table.bytes[place.offset..].starts_with(&table.bytes);
        let start = &table.bytes[..table.bytes.len().min(2)];
        match places_of_bytes.get(start).and_then(|places| places.iter().find(is_copy)) {
            Some(&Place { table: host, offset }) => {
                let name = bodies.all[table.body].piece.name.clone();
                label_byte(&mut bodies.all[host.body], offset, name);
                is_merged[table.body] = true;
            }
            None => {
                for (offset, bytes) in
                    [1, 2].into_iter().flat_map(|count| table.bytes.windows(count).enumerate())
                {
                    places_of_bytes.entry(bytes).or_default().push(Place { table, offset });
                }
            }
        }
    }
    let mut is_merged = is_merged.into_iter();
    bodies.all.retain(|_| is_merged.next() == Some(false));
}

/// The pieces that are one label and some bytes.
fn byte_tables(bodies: &Bodies) -> Vec<Table> {
    let mut numbers: FxHashMap<Expr, u32> = FxHashMap::default();
    let mut number_of = |value: &Expr| match plain_form(value, bodies.symbols) {
        Expr::Number(byte @ 0..=0xFF) => byte as u32,
        other => {
            let next_number = 0x100 + numbers.len() as u32;
            *numbers.entry(other).or_insert(next_number)
        }
    };
    let mut tables = Vec::new();
    for (index, body) in bodies.all.iter().enumerate().filter(|(_, body)| !body.is_fixed) {
        let has_one_label =
            body.piece.items.is_empty() && body.steps.iter().flat_map(Step::names).count() == 1;
        let is_bytes = body.steps.iter().all(|step| matches!(step.item.statement, Statement::Bytes(_)));
        if has_one_label && is_bytes && body.size() > 0 {
            let values = body.steps.iter().flat_map(|step| step.item.statement.expressions());
            tables.push(Table { body: index, bytes: values.map(&mut number_of).collect() });
        }
    }
    tables
}

/// Splits a row, if the byte is not its first.
fn label_byte(table: &mut Body, mut offset: usize, name: Name) {
    let mut row = 0;
    while offset >= table.steps[row].size {
        offset -= table.steps[row].size;
        row += 1;
    }
    if offset > 0 {
        let whole = table.steps.remove(row);
        let (before, after) = whole.item.statement.expressions().split_at(offset);
        let part = |labels, values: &[Expr]| Step {
            labels,
            item: Item::made(Statement::Bytes(values.to_vec())),
            size: values.len(),
        };
        table.steps.splice(row..row, [part(whole.labels, before), part(Vec::new(), after)]);
        row += 1;
    }
    table.steps[row].add_label(name);
}
