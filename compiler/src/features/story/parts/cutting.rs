//! Cuts a scenario's table into one for each part that has some of its rows, and leads each way between them
//! through a `Far` step.

use std::collections::{BTreeMap, BTreeSet};

use crate::features::parts::{PartNumber, Parts, RESIDENT, label_in};
use crate::features::story::table::{Kind, Origin, Table, Value};

/// The first is the resident one, which keeps the label. `homes` has the part of each row.
pub fn cut(whole: &Table, homes: &[PartNumber], parts: &mut Parts) -> Vec<Table> {
    let marks = whole.rows_by_mark();
    // Each is a part, and a row of another that it leads to.
    let mut jumps = BTreeSet::new();
    let mut falls = BTreeSet::from_iter((homes[0] != RESIDENT).then_some((RESIDENT, 0)));
    for (number, (row, &home)) in whole.rows.iter().zip(homes).enumerate() {
        let targets = row.names().filter_map(|name| marks.get(name));
        jumps.extend(targets.filter(|target| homes[**target] != home).map(|target| (home, *target)));
        if row.may_go_on() && homes[number + 1] != home {
            falls.insert((home, number + 1));
        }
    }
    let entered = BTreeSet::from_iter(jumps.union(&falls).map(|(_, row)| *row));

    let mut cutter = Cutter { whole, homes, parts, tables: BTreeMap::new() };
    for (number, (row, &home)) in whole.rows.iter().zip(homes).enumerate() {
        let home_before = number.checked_sub(1).map_or(RESIDENT, |before| homes[before]);
        if falls.contains(&(home_before, number)) {
            cutter.add_way(home_before, number);
        }
        let mut row = row.clone();
        row.rename(|name| {
            let target = *marks.get(name).filter(|target| homes[**target] != home)?;
            Some(if homes[target] == RESIDENT { cutter.address_of(target) } else { mark_of(target) })
        });
        let table = cutter.table(home);
        if entered.contains(&number) {
            table.mark(&mark_of(number));
        }
        table.push(row);
    }
    for &(home, target) in jumps.difference(&falls).filter(|(_, target)| homes[*target] != RESIDENT) {
        cutter.add_way(home, target);
    }
    cutter.tables.into_values().collect()
}

/// In the row's own part it marks the row, and in any other the step that leads there.
fn mark_of(row: usize) -> String {
    format!("@row{row}")
}

struct Cutter<'a> {
    whole: &'a Table,
    homes: &'a [PartNumber],
    parts: &'a mut Parts,
    tables: BTreeMap<PartNumber, Table>,
}

impl Cutter<'_> {
    fn table(&mut self, part: PartNumber) -> &mut Table {
        self.tables.entry(part).or_insert_with(|| {
            let mut table = Table::new(label_in(part, &self.whole.label), self.whole.scenario);
            table.part = part;
            table
        })
    }

    /// How any table can name a row.
    fn address_of(&self, row: usize) -> String {
        format!("{}__row{row}", label_in(self.homes[row], &self.whole.label))
    }

    /// Adds a step to the table in `from` that goes on at a row of another.
    fn add_way(&mut self, from: PartNumber, row: usize) {
        let part = self.homes[row];
        let address = Value::word(self.address_of(row));
        let origin = Origin { step: self.whole.rows[row].origin.step, ..Origin::default() };
        self.parts.add_loader(part, &label_in(from, &self.whole.label));
        let table = self.table(from);
        table.origin = origin;
        table.mark(&mark_of(row));
        match part {
            RESIDENT => table.add(Kind::Goto, [address]),
            _ => table.add(Kind::Far, [Value::byte(part), address]),
        }
    }
}
