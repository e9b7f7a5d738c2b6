//! The 6502 instructions that formulas are made of, and what each costs.

use super::calls::Call;

/// A byte of memory. Offsets count from the lowest byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cell {
    Result(u8),
    /// The helpers' operands `math_a`, `math_b` and `math_c`, numbered from 0, and an offset.
    Math(u8, u8),
    Input(u16, u8),
    Temp(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Register {
    A,
    X,
    Y,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label(pub u32);

/// One byte of each entry, of which the first is for an index of `first`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    pub first: u8,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Constant(u8),
    At(Cell),
    /// A table by its number, and the register that indexes it.
    Entry(u16, Register),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Alu {
    Adc,
    Sbc,
    And,
    Ora,
    Eor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shift {
    Asl,
    Lsr,
    Rol,
    Ror,
}

/// A flag, and whether it is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Carry(bool),
    Zero(bool),
    Negative(bool),
}

impl Condition {
    pub fn is_set(self) -> bool {
        let (Self::Carry(set) | Self::Zero(set) | Self::Negative(set)) = self;
        set
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Carry(set) => Self::Carry(!set),
            Self::Zero(set) => Self::Zero(!set),
            Self::Negative(set) => Self::Negative(!set),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    Load(Register, Operand),
    Store(Register, Cell),
    /// A store outside any loop, which is dropped if nothing reads it back.
    Spill(Register, Cell),
    /// From the first to the second.
    Transfer(Register, Register),
    Compare(Register, Operand),
    Alu(Alu, Operand),
    /// Of a cell, or else of the accumulator.
    Shift(Shift, Option<Cell>),
    /// Adds 1 or -1.
    Count(Cell, i8),
    CountIn(Register, i8),
    SetCarry(bool),
    Branch(Condition, Label),
    /// With a condition that is sure to hold, it is the shorter branch.
    Jump(Option<Condition>, Label),
    Label(Label),
    Call(Call),
    Return,
}

/// A routine.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    pub tables: Vec<Table>,
}

impl Code {
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.instructions.iter().filter_map(|instruction| instruction.cell())
    }

    /// How many temporaries it needs.
    pub fn temps(&self) -> u32 {
        self.cells().map(|cell| if let Cell::Temp(slot) = cell { slot + 1 } else { 0 }).max().unwrap_or(0)
    }
}

/// Further temporaries, which only the longest formulas need, lie outside the zero page.
pub const ZERO_PAGE_TEMPS: u32 = 16;

/// Where a routine is to run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    /// On its own, with its inputs and result in the zero page.
    Alone,
    /// Among others that share its helpers, with inputs and result that may lie anywhere.
    InPack,
}

impl Instruction {
    pub fn cell(mut self) -> Option<Cell> {
        self.cell_mut().copied()
    }

    pub fn cell_mut(&mut self) -> Option<&mut Cell> {
        match self {
            Self::Load(_, Operand::At(cell))
            | Self::Compare(_, Operand::At(cell))
            | Self::Alu(_, Operand::At(cell))
            | Self::Store(_, cell)
            | Self::Spill(_, cell)
            | Self::Shift(_, Some(cell))
            | Self::Count(cell, _) => Some(cell),
            _ => None,
        }
    }

    pub fn operand(self) -> Option<Operand> {
        match self {
            Self::Load(_, operand) | Self::Compare(_, operand) | Self::Alu(_, operand) => Some(operand),
            _ => self.cell().map(Operand::At),
        }
    }

    pub fn writes_cell(self) -> bool {
        matches!(self, Self::Store(..) | Self::Spill(..) | Self::Shift(_, Some(_)) | Self::Count(..))
    }

    pub fn changes(self, register: Register) -> bool {
        match self {
            Self::Load(to, _) | Self::Transfer(_, to) | Self::CountIn(to, _) => to == register,
            Self::Alu(..) | Self::Shift(_, None) => register == Register::A,
            Self::Call(_) => true,
            _ => false,
        }
    }

    pub fn target(self) -> Option<Label> {
        if let Self::Branch(_, label) | Self::Jump(_, label) = self { Some(label) } else { None }
    }

    /// Bytes and cycles. A branch takes a cycle more when it is taken.
    pub fn cost(self, setting: Setting) -> (u32, u32) {
        let far = |cell: Cell| match cell {
            Cell::Input(..) | Cell::Result(_) => u32::from(setting == Setting::InPack),
            Cell::Temp(slot) => u32::from(slot >= ZERO_PAGE_TEMPS),
            Cell::Math(..) => 0,
        };
        match (self, self.operand()) {
            (Self::Shift(_, Some(cell)) | Self::Count(cell, _), _) => (2 + far(cell), 5 + far(cell)),
            (_, Some(Operand::At(cell))) => (2 + far(cell), 3 + far(cell)),
            (_, Some(Operand::Entry(..))) => (3, 4),
            (_, Some(Operand::Constant(_))) | (Self::Branch(..), _) => (2, 2),
            (Self::Jump(condition, _), _) => (3 - u32::from(condition.is_some()), 3),
            (Self::Label(_), _) => (0, 0),
            (Self::Call(_), _) => (3, 6),
            (Self::Return, _) => (1, 6),
            _ => (1, 2),
        }
    }
}
