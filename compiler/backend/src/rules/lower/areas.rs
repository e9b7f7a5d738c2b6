//! Lowers the clearing and copying of records and arrays, to single moves or to loops.

use rpg64_language::rules::program::{Address, Storage};

use super::values::address_bytes;
use super::{Fork, Lowering, constant_bytes};
use crate::rules::cells::{Byte, Slot, ZERO};
use crate::rules::ir::{Operation, Step, Test};
use crate::rules::walk::Part;

/// Up to this many bytes are moved one by one.
const LONGEST_UNROLLED: usize = 4;
/// Up to this many stores in one loop are shorter than setting up pointers.
const MOST_STRETCHES: usize = 5;
const PAGE: usize = 256;
const ONE: [Byte; 1] = [Byte::Constant(1)];

/// The start of some bytes, or zeros.
#[derive(Clone, Copy)]
enum Area {
    Zeros,
    Label(Slot),
    Pointer(Slot),
}

impl Area {
    fn at(self, index: Slot, offset: i64) -> Byte {
        match self {
            Self::Zeros => ZERO,
            Self::Label(label) => Byte::Indexed { base: label.plus(offset), index },
            Self::Pointer(pointer) => Byte::Indirect { pointer, index: Some(index), offset: offset as u8 },
        }
    }
}

impl Lowering<'_> {
    /// Copies `from`, or zeroes if there is none.
    pub(super) fn fill(&mut self, to: &Address, from: Option<&Address>, bytes: usize) {
        let has_call = Part::Address(to).has_call();
        if bytes <= LONGEST_UNROLLED && !has_call {
            let from = from.map(|from| self.first_byte(from, bytes));
            let to = self.first_byte(to, bytes);
            return self.fill_singly(to, from, bytes);
        }
        let from = from.map_or(Area::Zeros, |from| self.area(from, has_call));
        let to = self.area(to, false);
        self.fill_by_loop(to, from, bytes);
    }

    pub(super) fn clear_saved(&mut self) {
        for (id, variable) in &self.program.variables {
            if variable.storage == Storage::Saved && variable.is_in_zero_page {
                self.cells.of_variable[id]
                    .clone()
                    .into_iter()
                    .for_each(|cell| self.clear_cell(Slot::first(cell)));
            }
        }
        self.clear_cell(Slot::first(self.cells.saved));
        self.push(Step::Forget);
    }

    fn clear_cell(&mut self, start: Slot) {
        match self.cells.all[start.cell].bytes {
            bytes @ ..=LONGEST_UNROLLED => self.fill_singly(Byte::Direct(start), None, bytes),
            bytes => self.fill_by_loop(Area::Label(start), Area::Zeros, bytes),
        }
    }

    fn fill_singly(&mut self, to: Byte, from: Option<Byte>, bytes: usize) {
        for number in 0..bytes as i64 {
            self.copy_byte(to.plus(number), from.map_or(ZERO, |from| from.plus(number)));
        }
    }

    fn area(&mut self, address: &Address, must_outlast_call: bool) -> Area {
        let bytes = self.address_value(address);
        if let Byte::Address { of, .. } = bytes[0] {
            return Area::Label(of);
        }
        let bytes = if must_outlast_call { self.held(bytes) } else { bytes };
        Area::Pointer(self.pointer_slot(&bytes))
    }

    fn fill_by_loop(&mut self, to: Area, from: Area, bytes: usize) {
        let has_pointer = [to, from].iter().any(|area| matches!(area, Area::Pointer(_)));
        let stretches = bytes.div_ceil(PAGE - 1);
        match bytes {
            0 => {}
            _ if !has_pointer && stretches <= MOST_STRETCHES => {
                // The last stretch may overlap the one before it, which does no harm.
                let length = bytes.div_ceil(stretches);
                let starts = (0..stretches).map(|stretch| (stretch * length).min(bytes - length) as i64);
                self.count_down(length, |this, index| {
                    starts
                        .for_each(|start| this.copy_byte(to.at(index, start - 1), from.at(index, start - 1)));
                    this.decrement(index);
                    Test::Equal(Byte::Direct(index), ZERO)
                });
            }
            1..=128 => self.count_down(bytes - 1, |this, index| {
                this.copy_byte(to.at(index, 0), from.at(index, 0));
                this.decrement(index);
                Test::Negative(Byte::Direct(index))
            }),
            129..=PAGE => self.count_down(bytes, |this, index| this.fill_previous(to, from, index)),
            _ => self.fill_by_pages(to, from, bytes),
        }
    }

    /// From the last byte to the first, so that only the first page to be done is a short one.
    fn fill_by_pages(&mut self, to: Area, from: Area, bytes: usize) {
        let pages = bytes.div_ceil(PAGE);
        let [to, from] = [to, from].map(|area| self.own_pointer(area, ((pages - 1) * PAGE) as i64));
        let index = self.temporary_slot();
        self.copy_byte(Byte::Direct(index), Byte::Constant(bytes as u8));
        self.count_down(pages, |this, pages_left| {
            this.repeat(|this| this.fill_previous(to, from, index));
            for area in [to, from] {
                if let Area::Pointer(pointer) = area {
                    this.decrement(pointer.plus(1));
                }
            }
            this.decrement(pages_left);
            Test::Equal(Byte::Direct(pages_left), ZERO)
        });
    }

    fn fill_previous(&mut self, to: Area, from: Area, index: Slot) -> Test {
        self.decrement(index);
        self.copy_byte(to.at(index, 0), from.at(index, 0));
        Test::Equal(Byte::Direct(index), ZERO)
    }

    /// A pointer that may be changed, `offset` bytes into the area.
    fn own_pointer(&mut self, area: Area, offset: i64) -> Area {
        let moved = self.temporary(2);
        match area {
            Area::Zeros => return area,
            Area::Label(label) => self.copy(&moved, &address_bytes(label.plus(offset))),
            Area::Pointer(low) => {
                let start = [Byte::Direct(low), Byte::Direct(low.plus(1))];
                self.chain(Operation::Add, &moved, &start, &constant_bytes(offset, 2), false);
            }
        }
        Area::Pointer(self.pointer_slot(&moved))
    }

    fn count_down(&mut self, first: usize, round: impl FnOnce(&mut Self, Slot) -> Test) {
        let counter = self.temporary_slot();
        self.copy_byte(Byte::Direct(counter), Byte::Constant(first as u8));
        self.repeat(|this| round(this, counter));
    }

    /// Repeats `round` until the test that it gives holds.
    fn repeat(&mut self, round: impl FnOnce(&mut Self) -> Test) {
        let top = self.new_block();
        let done = self.new_block();
        self.enter(top);
        let is_done = round(self);
        self.test(is_done, Fork { yes: done, no: top });
        self.current = done;
    }

    fn decrement(&mut self, slot: Slot) {
        let counter = [Byte::Direct(slot)];
        self.chain(Operation::Subtract, &counter, &counter, &ONE, false);
    }
}
