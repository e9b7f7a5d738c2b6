//! What a caller knows of a function: where its values are, and what it changes.
//!
//! A convention gives that for assembly. For a compiled function it is read off the finished code,
//! which is why callees are compiled before their callers.

use cranelift_entity::{EntityRef, SecondaryMap};
use rpg64_language::rules::program::{
    self, Convention, Function, FunctionId, FunctionKind, Passing, Register,
};

use super::cells::{Byte, Cells, Role, Slot};
use super::ir::Flag;
use super::set::Set;
use super::surroundings::Extent;

pub const REGISTERS: [Register; 3] = [Register::A, Register::X, Register::Y];

/// Something for each of A, X and Y, indexed by `register as usize`.
pub type PerRegister<T> = [T; 3];

pub type Signatures = SecondaryMap<FunctionId, Signature>;

#[derive(Clone, Debug, Default)]
pub struct Signature {
    /// The bytes of each parameter, the lowest first.
    pub parameters: Vec<Vec<Location>>,
    pub result: Vec<Location>,
    /// Stands in for `result`.
    pub answer: Option<Answer>,
    pub keeps: PerRegister<bool>,
    pub writes: Writes,
    /// It always loops or leaves.
    pub never_returns: bool,
    /// It leaves the sign and zero flags as its result in this register would set them.
    pub flags_show: Option<Register>,
}

/// Where one byte is passed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Location {
    Register(Register),
    Memory(Slot),
    /// The function never reads it.
    Nowhere,
}

/// A `bool` result in a flag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    pub flag: Flag,
    pub when_true: bool,
}

/// The variables that a call may change.
#[derive(Clone, Debug, Default)]
pub struct Writes {
    everything: bool,
    any_aggregate: bool,
    some_aggregate: bool,
    cells: Set,
}

impl Signature {
    pub fn of_convention(function: &Function, convention: &Convention, cells: &Cells) -> Self {
        let locations = |passing: &Passing| match *passing {
            Passing::Register(register) => vec![Location::Register(register)],
            Passing::Pair(low, high) => vec![Location::Register(low), Location::Register(high)],
            Passing::Variable(variable) => {
                let cell = cells.of_variable[variable][0];
                let offsets = 0..cells.all[cell].bytes as i32;
                offsets.map(|offset| Location::Memory(Slot { cell, offset })).collect()
            }
            Passing::Flag { .. } => Vec::new(),
        };
        let answer = match convention.result {
            Some(Passing::Flag { flag, when_true }) => {
                let flag = match flag {
                    program::Flag::Carry => Flag::Carry,
                    program::Flag::Zero => Flag::Zero,
                    program::Flag::Negative => Flag::Negative,
                };
                Some(Answer { flag, when_true })
            }
            _ => None,
        };
        let mut parameters = Vec::from_iter(convention.parameters.iter().map(locations));
        if function.kind == FunctionKind::Rule {
            // Compiled code reads only the bytes that its parameters have.
            for (locations, local) in parameters.iter_mut().zip(function.locals.values()) {
                locations.truncate(local.range.bytes());
            }
        }
        Self {
            parameters,
            result: convention.result.as_ref().map(locations).unwrap_or_default(),
            answer,
            keeps: REGISTERS.map(|register| convention.keeps.contains(&register)),
            writes: Writes::everything(),
            never_returns: false,
            flags_show: None,
        }
    }

    /// Narrows what a routine in assembly is taken to change to what its code shows that it can.
    pub fn limit_to(&mut self, extent: &Extent, cells: &Cells) {
        for register in REGISTERS {
            let is_result = self.result.contains(&Location::Register(register));
            self.keeps[register as usize] |= !extent.changes[register as usize] && !is_result;
        }
        if extent.names.contains(cells.all[cells.saved].name.as_str()) {
            return;
        }
        self.writes = Writes { any_aggregate: true, ..Writes::default() };
        for (id, cell) in &cells.all {
            // Assembly may know its own variables by other names too.
            if cell.role == Role::Number && (cell.is_external || extent.names.contains(cell.name.as_str())) {
                self.writes.cells.insert(id.index());
            }
        }
    }

    pub fn takes(&self, register: Register) -> bool {
        self.parameters.iter().flatten().any(|location| *location == Location::Register(register))
    }

    pub fn parameter_slots(&self) -> impl Iterator<Item = Slot> {
        self.parameters.iter().flatten().filter_map(|location| location.slot())
    }

    pub fn result_slots(&self) -> impl Iterator<Item = Slot> {
        self.result.iter().filter_map(|location| location.slot())
    }
}

impl Location {
    pub fn slot(self) -> Option<Slot> {
        if let Self::Memory(slot) = self { Some(slot) } else { None }
    }
}

impl Writes {
    pub fn everything() -> Self {
        Self { everything: true, ..Self::default() }
    }

    pub fn add(&mut self, written: Byte, cells: &Cells) {
        match written {
            Byte::Direct(slot) | Byte::Indexed { base: slot, .. } => match cells.role(slot) {
                Role::Temporary(_) => {}
                Role::Anywhere => self.any_aggregate = true,
                role => {
                    self.some_aggregate |= role == Role::Aggregate;
                    self.cells.insert(slot.cell.index());
                }
            },
            _ => self.any_aggregate = true,
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.everything |= other.everything;
        self.any_aggregate |= other.any_aggregate;
        self.some_aggregate |= other.some_aggregate;
        self.cells.absorb(&other.cells);
    }

    /// Whether `read` may give something else after the call than before it, in the function
    /// `caller`.
    pub fn disturb(&self, read: Byte, caller: FunctionId, cells: &Cells) -> bool {
        let reaches_any_aggregate = self.everything || self.any_aggregate;
        let changes = |slot: Slot| match cells.role(slot) {
            Role::Temporary(owner) => owner != caller,
            Role::Table => false,
            Role::Frame => true,
            Role::Number => self.everything || self.cells.contains(slot.cell.index()),
            Role::Aggregate => reaches_any_aggregate || self.cells.contains(slot.cell.index()),
            Role::Anywhere => reaches_any_aggregate || self.some_aggregate,
        };
        read.slots().any(changes)
            || match read {
                Byte::Indexed { base, .. } => changes(base),
                Byte::Indirect { .. } => reaches_any_aggregate || self.some_aggregate,
                _ => false,
            }
    }
}
