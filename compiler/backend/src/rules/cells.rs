//! Memory as the back end sees it: named cells, the bytes in them, and which bytes may be the same
//! one.

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use rpg64_language::rules::program::{FunctionId, Program, Storage, VariableId};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellId(u32);
entity_impl!(CellId, "cell");

/// A longer variable is seldom used often enough to earn its room there.
const LARGEST_IN_ZERO_PAGE: usize = 10;

/// Bytes that lie together under one label.
#[derive(Clone, Debug)]
pub struct Cell {
    pub name: String,
    pub bytes: usize,
    pub role: Role,
    pub zero_page: ZeroPage,
    /// A chip or an interrupt may change it, so every read must really be made.
    pub is_volatile: bool,
    /// Assembly defines it.
    pub is_external: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// A local or a value on its way, in the frame of this function.
    Temporary(FunctionId),
    /// What temporaries become once they have addresses.
    Frame,
    /// A variable of one number. No pointer reaches it.
    Number,
    /// A record or an array.
    Aggregate,
    Table,
    /// An address that may lie within any aggregate.
    Anywhere,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ZeroPage {
    Always,
    /// If it is used as a pointer, or often enough to earn a place.
    Possibly,
    Never,
}

/// A byte at a fixed address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    pub cell: CellId,
    pub offset: i32,
}

/// What one instruction can read, once its index is in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Byte {
    Constant(u8),
    /// Half of an address, which only the linker knows.
    Address {
        of: Slot,
        is_high: bool,
    },
    Direct(Slot),
    Indexed {
        base: Slot,
        index: Slot,
    },
    /// `pointer` is the first of two bytes. `index + offset` fits a byte.
    Indirect {
        pointer: Slot,
        index: Option<Slot>,
        offset: u8,
    },
}

pub const ZERO: Byte = Byte::Constant(0);

/// The addresses of an array's entries, where multiplying the index would take longer and more
/// bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AddressTable {
    pub array: CellId,
    pub stride: i64,
    pub entries: i64,
    /// The low bytes and the high bytes.
    pub halves: [CellId; 2],
}

pub struct Cells {
    pub all: PrimaryMap<CellId, Cell>,
    /// One for each of the variable's labels.
    pub of_variable: SecondaryMap<VariableId, Vec<CellId>>,
    pub address_tables: Vec<AddressTable>,
    /// Starts at address 0, for addresses that are plain numbers.
    pub origin: CellId,
    /// All saved variables outside the zero page, which lie together.
    pub saved: CellId,
    /// The stack pointer as it was when the function that catches `leave` began.
    pub leave_stack: CellId,
    symbols: FxHashMap<String, CellId>,
}

impl Slot {
    pub fn first(cell: CellId) -> Self {
        Self { cell, offset: 0 }
    }

    pub fn plus(self, bytes: i64) -> Self {
        Self { cell: self.cell, offset: self.offset + bytes as i32 }
    }
}

impl Byte {
    pub fn slot(self) -> Option<Slot> {
        if let Self::Direct(slot) = self { Some(slot) } else { None }
    }

    pub fn is_immediate(self) -> bool {
        matches!(self, Self::Constant(_) | Self::Address { .. })
    }

    /// It needs no index register.
    pub fn is_simple(self) -> bool {
        !matches!(self, Self::Indexed { .. } | Self::Indirect { .. })
    }

    /// The byte of memory that lies so much further on.
    pub fn plus(self, bytes: i64) -> Self {
        match self {
            Self::Direct(slot) => Self::Direct(slot.plus(bytes)),
            Self::Indexed { base, index } => Self::Indexed { base: base.plus(bytes), index },
            Self::Indirect { pointer, index, offset } => {
                Self::Indirect { pointer, index, offset: offset.wrapping_add(bytes as u8) }
            }
            Self::Constant(_) | Self::Address { .. } => unreachable!("{self:?} is not in memory"),
        }
    }

    /// The slots that say where it is.
    pub fn addressing(self) -> impl Iterator<Item = Slot> {
        let slots = match self {
            Self::Indexed { index, .. } => [Some(index), None, None],
            Self::Indirect { pointer, index, .. } => [Some(pointer), Some(pointer.plus(1)), index],
            _ => [None; 3],
        };
        slots.into_iter().flatten()
    }

    /// The slots that are read with it.
    pub fn slots(self) -> impl Iterator<Item = Slot> {
        self.slot().into_iter().chain(self.addressing())
    }
}

impl Cells {
    pub fn new(program: &Program) -> Self {
        let mut all = PrimaryMap::new();
        let mut of_variable = SecondaryMap::<_, Vec<_>>::new();
        let mut saved_bytes = 0;
        for (id, variable) in &program.variables {
            let role = match variable.storage {
                Storage::Table(_) | Storage::GivenTable => Role::Table,
                _ if variable.range.is_some() => Role::Number,
                Storage::External => Role::Anywhere,
                _ => Role::Aggregate,
            };
            let zero_page = match variable.storage {
                _ if variable.is_in_zero_page => ZeroPage::Always,
                Storage::Scratch | Storage::Setting if variable.bytes <= LARGEST_IN_ZERO_PAGE => {
                    ZeroPage::Possibly
                }
                _ => ZeroPage::Never,
            };
            for label in &variable.labels {
                let cell = Cell {
                    zero_page,
                    is_external: variable.storage == Storage::External,
                    ..Cell::fixed(label, variable.bytes, role)
                };
                of_variable[id].push(all.push(cell));
                if variable.storage == Storage::Saved && zero_page == ZeroPage::Never {
                    saved_bytes += variable.bytes;
                }
            }
        }
        let origin = all.push(Cell { is_volatile: true, ..Cell::fixed("", 0, Role::Anywhere) });
        let saved = all.push(Cell::fixed("saved_state", saved_bytes, Role::Anywhere));
        let leave_stack = all.push(Cell::fixed("leave_stack", 1, Role::Number));
        all[leave_stack].zero_page = ZeroPage::Possibly;
        let symbols = FxHashMap::default();
        Self { all, of_variable, address_tables: Vec::new(), origin, saved, leave_stack, symbols }
    }

    pub fn temporary(&mut self, owner: FunctionId, name: &str, bytes: usize) -> CellId {
        let cell = Cell::fixed(name, bytes, Role::Temporary(owner));
        self.all.push(Cell { zero_page: ZeroPage::Possibly, ..cell })
    }

    pub fn symbol(&mut self, name: &str) -> CellId {
        let new = || self.all.push(Cell::fixed(name, 0, Role::Anywhere));
        *self.symbols.entry(name.to_owned()).or_insert_with(new)
    }

    pub fn address_table(&mut self, array: CellId, stride: i64, entries: i64) -> [CellId; 2] {
        let is_same = |table: &&mut AddressTable| table.array == array && table.stride == stride;
        if let Some(table) = self.address_tables.iter_mut().find(is_same) {
            table.entries = table.entries.max(entries);
            return table.halves;
        }
        let halves = ["low", "high"].map(|half| {
            let name = format!("{}_every_{stride}_{half}", self.all[array].name);
            self.all.push(Cell::fixed(&name, 0, Role::Table))
        });
        self.address_tables.push(AddressTable { array, stride, entries, halves });
        halves
    }

    pub fn role(&self, slot: Slot) -> Role {
        self.all[slot.cell].role
    }

    pub fn is_temporary(&self, slot: Slot) -> bool {
        matches!(self.role(slot), Role::Temporary(_))
    }

    pub fn can_be_pointer(&self, slot: Slot) -> bool {
        let cell = &self.all[slot.cell];
        cell.zero_page != ZeroPage::Never && matches!(cell.role, Role::Temporary(_) | Role::Number)
    }

    pub fn is_volatile(&self, byte: Byte) -> bool {
        match byte {
            Byte::Direct(slot) | Byte::Indexed { base: slot, .. } => self.all[slot.cell].is_volatile,
            _ => false,
        }
    }

    /// Whether a store to `written` may change what `read` gives.
    pub fn disturbs(&self, written: Byte, read: Byte) -> bool {
        self.may_overlap(written, read)
            || read.addressing().any(|slot| self.may_overlap(written, Byte::Direct(slot)))
    }

    fn may_overlap(&self, a: Byte, b: Byte) -> bool {
        use Byte::{Direct, Indexed, Indirect};
        let is_reachable = |slot| matches!(self.role(slot), Role::Aggregate | Role::Anywhere);
        let are_in_one_cell = |a: Slot, b: Slot| {
            let is_anywhere = self.role(a) == Role::Anywhere || self.role(b) == Role::Anywhere;
            a.cell == b.cell || is_anywhere && is_reachable(a) && is_reachable(b)
        };
        match (a, b) {
            (Direct(a), Direct(b)) if a.cell == b.cell => a == b,
            (Indexed { base: a, index: i }, Indexed { base: b, index: j }) if a.cell == b.cell && i == j => {
                a == b
            }
            (Direct(a), Indexed { base, .. }) | (Indexed { base, .. }, Direct(a)) if a.cell == base.cell => {
                a.offset >= base.offset
            }
            (Direct(a) | Indexed { base: a, .. }, Direct(b) | Indexed { base: b, .. }) => {
                are_in_one_cell(a, b)
            }
            (Indirect { pointer: p, index: i, .. }, Indirect { pointer: q, index: j, .. }) => {
                a == b || p != q || i != j
            }
            (Indirect { .. }, Direct(slot) | Indexed { base: slot, .. })
            | (Direct(slot) | Indexed { base: slot, .. }, Indirect { .. }) => is_reachable(slot),
            _ => false,
        }
    }

    pub fn show_slot(&self, slot: Slot) -> String {
        let name = match &self.all[slot.cell].name {
            name if name.is_empty() => slot.cell.to_string(),
            name => name.clone(),
        };
        if slot.offset == 0 { name } else { format!("{name}{:+}", slot.offset) }
    }

    pub fn show(&self, byte: Byte) -> String {
        match byte {
            Byte::Constant(value) => value.to_string(),
            Byte::Address { of, is_high } => {
                format!("{}{}", if is_high { '>' } else { '<' }, self.show_slot(of))
            }
            Byte::Direct(slot) => self.show_slot(slot),
            Byte::Indexed { base, index } => format!("{}[{}]", self.show_slot(base), self.show_slot(index)),
            Byte::Indirect { pointer, index, offset } => {
                let index = index.map_or(String::new(), |index| self.show_slot(index) + " + ");
                format!("({})[{index}{offset}]", self.show_slot(pointer))
            }
        }
    }
}

impl Cell {
    pub fn fixed(name: &str, bytes: usize, role: Role) -> Self {
        Self {
            name: name.to_owned(),
            bytes,
            role,
            zero_page: ZeroPage::Never,
            is_volatile: false,
            is_external: false,
        }
    }
}
