//! Lowers addresses to the 6502's ways of reaching memory: directly, by an index, or through a
//! pointer.

use rpg64_language::Range;
use rpg64_language::rules::program::{Address, Base, Expr, Kind, Place};

use super::statements::split_constant;
use super::values::{address_bytes, constant_of};
use super::{Lowering, constant_bytes, narrowed};
use crate::rules::cells::{Byte, Role, Slot, ZeroPage};
use crate::rules::ir::Operation;
use crate::rules::walk::Part;

/// Up to this offset from an index, counting Y up is shorter than adding.
const FURTHEST_COUNTED: i64 = 4;
/// A table of addresses pays for arrays of up to this many entries.
const LONGEST_ADDRESS_TABLE: i64 = 64;
/// An indexed label may lie this far before a variable in the zero page and still not be negative.
const ZERO_PAGE_MARGIN: i64 = 2;

/// An address with its constant parts gathered: `start + offset + index * stride`.
struct Path<'e> {
    start: Start<'e>,
    offset: i64,
    index: Option<Scaled<'e>>,
}

#[derive(Clone, Copy)]
enum Start<'e> {
    Label(Slot),
    Pointer(&'e Expr),
}

#[derive(Clone, Copy)]
struct Scaled<'e> {
    value: &'e Expr,
    range: Range,
    stride: i64,
}

impl Lowering<'_> {
    /// The bytes of a number, the lowest first.
    pub(super) fn place(&mut self, place: &Place) -> Vec<Byte> {
        let (address, width) = match place {
            Place::Local(local) => return self.local(*local),
            Place::Memory { address, range } => (address, range.bytes()),
        };
        let labels = match address.base {
            Base::Variable(variable) => self.cells.of_variable[variable].clone(),
            Base::Pointer(_) => Vec::new(),
        };
        let first = self.first_byte(address, if labels.len() > 1 { 1 } else { width });
        if labels.len() <= 1 {
            return (0..width as i64).map(|number| first.plus(number)).collect();
        }
        let in_other_label = |cell| match first {
            Byte::Direct(slot) => Byte::Direct(Slot { cell, ..slot }),
            Byte::Indexed { base, index } => Byte::Indexed { base: Slot { cell, ..base }, index },
            _ => self.further_by(first, (cell.as_u32() - labels[0].as_u32()).into(), address),
        };
        labels.iter().copied().take(width).map(in_other_label).collect()
    }

    /// The same entry in a later label of a split array that is reached by a pointer.
    fn further_by(&mut self, first: Byte, labels: i64, address: &Address) -> Byte {
        let (Byte::Indirect { pointer, index, offset }, Base::Variable(variable)) = (first, &address.base)
        else {
            unreachable!("only a variable is split");
        };
        if labels == 0 {
            return first;
        }
        let cells = &self.cells.of_variable[*variable];
        let [from, to] = [0, labels as usize].map(|label| address_bytes(Slot::first(cells[label])));
        let moved = self.temporary(2);
        self.chain(
            Operation::Subtract,
            &moved,
            &[Byte::Direct(pointer), Byte::Direct(pointer.plus(1))],
            &from,
            false,
        );
        self.chain(Operation::Add, &moved, &moved, &to, false);
        Byte::Indirect { pointer: self.pointer_slot(&moved), index, offset }
    }

    /// The byte at an address. `Byte::plus` reaches the rest of the `span` from it.
    pub(super) fn first_byte(&mut self, address: &Address, span: usize) -> Byte {
        let path = self.path(address);
        let furthest = |offset: i64| offset + span as i64 - 1;
        let reach = path.index.map_or(0, |index| index.range.high * index.stride);
        match (path.start, path.index) {
            (Start::Label(label), None) => return Byte::Direct(label.plus(path.offset)),
            (Start::Label(label), Some(index)) if reach <= 255 && self.can_index(label, path.offset) => {
                let index = self.index_slot(index, 0);
                return Byte::Indexed { base: label.plus(path.offset), index };
            }
            (Start::Pointer(pointer), Some(index)) if furthest(path.offset) + reach <= 255 => {
                let lowest = path.offset + index.range.low * index.stride;
                if lowest >= 0 {
                    let bytes = self.start_before(pointer, index);
                    let pointer = self.pointer_slot(&bytes);
                    let counted = if (0..=FURTHEST_COUNTED).contains(&path.offset) { path.offset } else { 0 };
                    let index = self.index_slot(index, path.offset - counted);
                    return Byte::Indirect { pointer, index: Some(index), offset: counted as u8 };
                }
            }
            _ => {}
        }
        // What a table of addresses leaves out, or a pointer's small offset, goes in Y.
        let first_entry = path.index.map_or(0, |index| index.range.low * index.stride);
        let in_entry = path.offset + first_entry;
        let in_y = if in_entry >= 0 && furthest(in_entry) <= 255 { in_entry } else { 0 };
        let bytes = self.path_value(&Path { offset: path.offset - in_y, ..path });
        Byte::Indirect { pointer: self.pointer_slot(&bytes), index: None, offset: in_y as u8 }
    }

    pub(super) fn address_value(&mut self, address: &Address) -> Vec<Byte> {
        let path = self.path(address);
        self.path_value(&path)
    }

    /// Finding it takes no step, so it may be found before a call that should come first.
    pub(super) fn is_fixed(&mut self, address: &Address) -> bool {
        let path = self.path(address);
        let is_local = |expr: &Expr| matches!(expr.kind, Kind::Load(Place::Local(_)));
        let is_plain = |index: Scaled| is_local(index.value) && index.stride == 1 && index.range.high <= 255;
        matches!(path.start, Start::Label(_)) && path.index.is_none_or(is_plain)
    }

    pub(super) fn is_in_chip(&mut self, address: &Address) -> bool {
        matches!(self.path(address).start, Start::Label(label) if self.cells.is_volatile(Byte::Direct(label)))
    }

    fn path<'e>(&mut self, address: &'e Address) -> Path<'e> {
        let mut path = match &address.base {
            Base::Variable(variable) => Path::at(Slot::first(self.cells.of_variable[*variable][0])),
            Base::Pointer(pointer) => self.path_of_pointer(pointer, address.index.is_none()),
        };
        path.offset += address.offset;
        let Some(index) = &address.index else { return path };
        if let Some(constant) = constant_of(&index.value) {
            path.offset += constant * index.stride;
            return path;
        }
        let range = narrowed(index.value.range, index.range);
        let mut scaled = Scaled { value: &index.value, range, stride: index.stride };
        let (base, constant) = split_constant(&index.value);
        let base_range = narrowed(base.range, Range::new(range.low - constant, range.high - constant));
        if !base_range.is_signed() && base_range.high * index.stride <= 255 {
            path.offset += constant * index.stride;
            scaled = Scaled { value: base, range: base_range, ..scaled };
        }
        Path { index: Some(scaled), ..path }
    }

    fn path_of_pointer<'e>(&mut self, pointer: &'e Expr, may_have_index: bool) -> Path<'e> {
        match &pointer.kind {
            Kind::Symbol(name) => Path::at(Slot::first(self.cells.symbol(name))),
            Kind::Constant(address) => Path::at(Slot::first(self.cells.origin).plus(*address)),
            Kind::AddressOf(address) if may_have_index || address.index.is_none() => self.path(address),
            _ => Path { start: Start::Pointer(pointer), offset: 0, index: None },
        }
    }

    /// A label too far before a variable in the zero page would be negative, so this keeps it out
    /// of there if it can.
    fn can_index(&mut self, label: Slot, offset: i64) -> bool {
        let zero_page = &mut self.cells.all[label.cell].zero_page;
        if offset < -ZERO_PAGE_MARGIN && *zero_page == ZeroPage::Possibly {
            *zero_page = ZeroPage::Never;
        }
        offset >= -ZERO_PAGE_MARGIN || *zero_page == ZeroPage::Never
    }

    /// A pointer's value, safe from any call in the index that is worked out next.
    fn start_before(&mut self, pointer: &Expr, index: Scaled) -> Vec<Byte> {
        let bytes = self.value(pointer, 2);
        if Part::Expr(index.value).has_call() { self.held(bytes) } else { bytes }
    }

    fn path_value(&mut self, path: &Path) -> Vec<Byte> {
        let mut offset = path.offset;
        let start = match (path.start, path.index) {
            (Start::Label(label), Some(index)) if self.earns_address_table(label, index) => {
                offset += index.range.low * index.stride;
                let entry = self.index_slot(Scaled { stride: 1, ..index }, 0);
                let halves = self.cells.address_table(label.cell, index.stride, index.range.count() as i64);
                let half =
                    |cell| Byte::Indexed { base: Slot::first(cell).plus(-index.range.low), index: entry };
                return self.plus_constant(halves.map(half).to_vec(), offset);
            }
            (Start::Label(label), _) => address_bytes(label.plus(std::mem::take(&mut offset))),
            (Start::Pointer(pointer), Some(index)) => self.start_before(pointer, index),
            (Start::Pointer(pointer), None) => self.value(pointer, 2),
        };
        let Some(index) = path.index else { return self.plus_constant(start, offset) };
        let distance = self.scaled(index, 2);
        let sum = self.temporary(2);
        self.chain(Operation::Add, &sum, &distance, &start, false);
        self.plus_constant(sum, offset)
    }

    fn earns_address_table(&self, label: Slot, index: Scaled) -> bool {
        let is_variable = matches!(self.cells.role(label), Role::Aggregate | Role::Table);
        is_variable && index.range.high < LONGEST_ADDRESS_TABLE && index.range.high * index.stride > 255
    }

    fn plus_constant(&mut self, bytes: Vec<Byte>, constant: i64) -> Vec<Byte> {
        if constant == 0 {
            return bytes;
        }
        let sum = self.temporary(bytes.len());
        self.chain(Operation::Add, &sum, &bytes, &constant_bytes(constant, bytes.len()), false);
        sum
    }

    /// `index * stride`, in `width` bytes.
    fn scaled(&mut self, index: Scaled, width: usize) -> Vec<Byte> {
        let own_width = Range::new(0, index.range.high * index.stride).bytes().min(width);
        let mut bytes = self.value_within(index.value, index.range, own_width);
        if index.stride != 1 {
            let product = self.temporary(own_width);
            self.multiply(&product, &bytes, index.stride, true);
            bytes = product;
        }
        bytes.resize(width, Byte::Constant(0));
        bytes
    }

    /// A slot that holds `index * stride + offset`, and that no store to an aggregate can change.
    fn index_slot(&mut self, index: Scaled, offset: i64) -> Slot {
        let bytes = self.scaled(index, 1);
        let bytes = self.plus_constant(bytes, offset);
        match bytes[0] {
            Byte::Direct(slot) if self.is_lone_number(slot) => slot,
            other => {
                let slot = self.temporary_slot();
                self.copy_byte(Byte::Direct(slot), other);
                slot
            }
        }
    }

    /// The first of two bytes in the zero page that hold this address.
    pub(super) fn pointer_slot(&mut self, bytes: &[Byte]) -> Slot {
        if let [Byte::Direct(low), Byte::Direct(high)] = *bytes
            && high == low.plus(1)
            && self.is_lone_number(low)
            && self.cells.can_be_pointer(low)
        {
            return low;
        }
        self.copied(bytes)[0].slot().expect("a temporary is a slot")
    }

    fn is_lone_number(&self, slot: Slot) -> bool {
        let is_number = matches!(self.cells.role(slot), Role::Temporary(_) | Role::Number);
        is_number && !self.cells.is_volatile(Byte::Direct(slot))
    }
}

impl Path<'_> {
    fn at(label: Slot) -> Self {
        Self { start: Start::Label(Slot::first(label.cell)), offset: label.offset.into(), index: None }
    }
}
