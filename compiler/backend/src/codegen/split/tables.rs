//! Tables, with a column for each byte of the entries and each page of the index.

use rpg64_language::Range;

use super::Splitter;
use super::words::{Builder, Word};
use crate::codegen::ir::{Byte, Step, ZERO};
use crate::codegen::machine::{Cell, Table};
use crate::graph::Binary;
use crate::plan::Topic;

/// What an index register reaches.
const PAGE: usize = 256;

impl Builder {
    /// Its number. The first of `bytes` is for an index of `first`.
    pub fn table(&mut self, first: u8, bytes: impl IntoIterator<Item = u8>) -> u16 {
        let (table, tables) = (Table { first, bytes: bytes.into_iter().collect() }, &mut self.program.tables);
        let number = tables.iter().position(|known| *known == table).unwrap_or_else(|| {
            tables.push(table);
            tables.len() - 1
        });
        number as u16
    }
}

impl Splitter<'_, '_> {
    pub(super) fn look_up(&mut self, first: i64, entries: &[i64], index: &Word, range: Range) -> Word {
        let low = match index.own_bytes()[0] {
            Byte::At(cell) => cell,
            other => self.builder.copy(other),
        };
        let on_page = |splitter: &mut Self, page: i64| {
            let start = first.max(page << 8);
            let length = (((page + 1) << 8) - start) as usize;
            let entries = entries.get((start - first) as usize..).unwrap_or_default();
            splitter.columns(start as u8, &entries[..length.min(entries.len())], low, range)
        };
        let covered = Range::new(first, first + entries.len() as i64 - 1);
        let index = index.narrowed(covered);
        if !index.range.within(covered) {
            // Only in code that never runs.
            return Word::new(range, []);
        }
        let pages = index.range.shifted_right(8);
        if let Some(page) = pages.constant() {
            return on_page(self, page);
        }
        if entries.len() <= PAGE {
            // The low byte alone tells the entries apart.
            let mut wrapped = entries.to_vec();
            wrapped.resize(PAGE, entries[0]);
            wrapped.rotate_right(usize::from(first as u8));
            return self.columns(0, &wrapped, low, range);
        }
        let (cells, end) =
            (Vec::from_iter((0..range.bytes()).map(|_| self.builder.temp())), self.builder.label());
        for page in pages.low..pages.high {
            let (later, rest) = (self.builder.label(), index.narrowed(Range::new(page << 8, i64::MAX)));
            self.jump_on_comparison(Binary::Less, [rest, Word::constant((page + 1) << 8)], false, later);
            let entry = on_page(self, page);
            self.builder.store(&cells, &entry);
            self.builder.push(Step::Jump(end));
            self.builder.push(Step::Label(later));
        }
        let entry = on_page(self, pages.high);
        self.builder.store(&cells, &entry);
        self.builder.push(Step::Label(end));
        Word::new(range, cells.into_iter().map(Byte::At))
    }

    fn columns(&mut self, first: u8, entries: &[i64], index: Cell, range: Range) -> Word {
        let column = |offset: usize| {
            let bytes = Vec::from_iter(entries.iter().map(|entry| entry.to_le_bytes()[offset]));
            let unchanged = bytes.iter().take_while(|byte| **byte == bytes[0]).count();
            if unchanged == bytes.len() {
                return bytes.first().map_or(ZERO, |byte| Byte::Constant(*byte));
            }
            // A high byte that only goes from 0 to 1 is a comparison.
            let is_step = offset > 0 && bytes[0] == 0 && bytes[unchanged..].iter().all(|byte| *byte == 1);
            if is_step && self.decide(Topic::Shift, true) {
                let [index, step] = [Byte::At(index), Byte::Constant(first + unchanged as u8)];
                let carry = self.builder.at_least(
                    &Word::new(Range::BYTE, [index]),
                    &Word::new(Range::BYTE, [step]),
                    true,
                );
                return self.builder.carry_as_byte(carry, false);
            }
            Byte::Entry(self.builder.table(first, bytes), index)
        };
        Word::new(range, Vec::from_iter((0..range.bytes()).map(column)))
    }
}
