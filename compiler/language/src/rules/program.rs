//! A checked program: what the back end compiles and the interpreter runs.
//!
//! Names, records, enums and constants are gone. What is left is numbers with ranges, and places in memory.
//! A number is kept in `range.bytes()` bytes, the lowest first, in two's complement if it can be negative.
//!
//! Arithmetic never wraps: each expression has the range of all its results. A value that is stored, passed,
//! returned or used as an index must lie within the range that is wanted there. The interpreter fails if it does
//! not, so the back end may compute it in just the bytes that are wanted.

use cranelift_entity::{PrimaryMap, entity_impl};

use super::types::Type;
use crate::Range;

/// The value of `none`, and the byte that ends a list.
pub const NONE: i64 = 255;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VariableId(u32);
entity_impl!(VariableId, "variable");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "function");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalId(u32);
entity_impl!(LocalId, "local");

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// For the assembly around the rules: constants, members of enums, and the offsets and sizes of records.
    pub constants: Vec<(String, i64)>,
    pub variables: PrimaryMap<VariableId, Variable>,
    /// None of them calls itself, not even through others.
    pub functions: PrimaryMap<FunctionId, Function>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub storage: Storage,
    pub holds: Type,
    /// Assembly counts on it lying in the zero page. The back end may put others there too.
    pub is_in_zero_page: bool,
    /// One, named as the variable is. A `split` array has one for each byte of its entries, the lowest first.
    pub labels: Vec<String>,
    /// At each of the labels.
    pub bytes: usize,
    /// What it holds, if that is one number.
    pub range: Option<Range>,
    /// For assembly and for formulas: a name for each field of a record, with its offset.
    pub field_names: Vec<(String, usize)>,
    /// For an array of records: a record that stands in for one entry, whose index is its first byte.
    pub cache: Option<VariableId>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Storage {
    /// Part of a game. Verification compares it, and `clear saved` zeroes it.
    Saved,
    /// Compared too, but it outlasts a game, as the player's keys do.
    Setting,
    /// It means nothing between turns.
    Scratch,
    /// A table written in the rules, with its bytes at each label.
    Table(Vec<Vec<u8>>),
    /// A table that the compiler makes from the pack.
    GivenTable,
    /// A driver's variable, or a chip's register, which assembly defines.
    External,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    /// The rule file that defines it.
    pub file: String,
    /// The parameters come first.
    pub locals: PrimaryMap<LocalId, Local>,
    pub parameters: usize,
    pub result: Option<Range>,
    /// Given where assembly calls it or it is assembly. Otherwise the back end chooses.
    pub convention: Option<Convention>,
    pub kind: FunctionKind,
    /// It is part of a turn, as is all that it calls, so cycles count as well as bytes.
    pub is_fast: bool,
    /// It is not fast even if its callers are, and nor is what only it calls.
    pub is_rare: bool,
    /// `leave` returns from this function, however deep the calls are. A program has at most one.
    pub catches_leave: bool,
    /// One for each call in the body.
    pub callees: Vec<FunctionId>,
    /// Empty for a driver. Running off its end returns, which only a function with no result does.
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FunctionKind {
    /// The back end compiles it, and the interpreter runs it.
    Rule,
    /// A routine in assembly with this name ships in its place. The interpreter still runs the body.
    RuleInAssembly,
    /// Assembly or a compiled formula. The interpreter asks its host.
    Driver,
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: String,
    pub range: Range,
}

/// Where a function finds its parameters and leaves its result.
#[derive(Clone, Debug, PartialEq)]
pub struct Convention {
    pub parameters: Vec<Passing>,
    pub result: Option<Passing>,
    /// The registers that it leaves as they were.
    pub keeps: Vec<Register>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Register {
    A,
    X,
    Y,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passing {
    Register(Register),
    /// The low byte and the high byte.
    Pair(Register, Register),
    /// A variable of one number, all of whose bytes are filled. Any call may change it.
    Variable(VariableId),
    /// Only for a result that is true or false: the flag is `when_true` for true.
    Flag {
        flag: Flag,
        when_true: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flag {
    Carry,
    Zero,
    Negative,
}

pub type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub struct Statement {
    pub action: Action,
    /// In the function's file.
    pub line: u32,
}

#[derive(Clone, Debug)]
pub enum Action {
    /// The value is worked out before the place.
    Assign(Place, Expr),
    /// Zeroes this many bytes.
    Clear(Address, usize),
    /// The two do not overlap.
    Copy {
        to: Address,
        from: Address,
        bytes: usize,
    },
    /// Zeroes every `Saved` variable.
    ClearSaved,
    /// Any result is dropped.
    Call(Call),
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    Loop(Block),
    For(For),
    /// These two are for the innermost `Loop` or `For`.
    Break,
    Continue,
    Return(Option<Expr>),
    Leave,
}

/// Counts `local` from `first` by `step`, for as long as it has not passed `last`.
#[derive(Clone, Debug)]
pub struct For {
    /// The body never assigns it, and nothing after the loop reads it. Its range need not hold the value
    /// that follows `last`.
    pub local: LocalId,
    pub first: Expr,
    /// It calls nothing, and has the same value before every round.
    pub last: Expr,
    /// Negative to count down. It divides `last - first`.
    pub step: i64,
    /// The body leaves the loop before it passes `last`, as at the end of a list. The interpreter fails if not.
    pub always_breaks: bool,
    pub body: Block,
}

/// Where one number is kept.
#[derive(Clone, Debug)]
pub enum Place {
    Local(LocalId),
    /// In a split array, byte n lies at this address from the variable's label n.
    Memory {
        address: Address,
        range: Range,
    },
}

/// `base + offset + index * stride`
#[derive(Clone, Debug)]
pub struct Address {
    pub base: Base,
    /// Negative where an array's first index is above 0.
    pub offset: i64,
    pub index: Option<Index>,
}

#[derive(Clone, Debug)]
pub enum Base {
    Variable(VariableId),
    /// An address of two bytes. It never points at a local, nor at a variable of one number.
    Pointer(Box<Expr>),
}

#[derive(Clone, Debug)]
pub struct Index {
    pub value: Box<Expr>,
    /// Those that the array has. None is negative.
    pub range: Range,
    pub stride: i64,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub function: FunctionId,
    pub arguments: Vec<Expr>,
}

/// Operands are worked out from left to right. True is 1 and false is 0.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub range: Range,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Constant(i64),
    /// An address that only the linker knows, by its name.
    Symbol(String),
    Load(Place),
    AddressOf(Address),
    Call(Call),
    Binary(Binary, Box<Expr>, Box<Expr>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// These three work out an operand only if it is needed.
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Choose {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Not(Box<Expr>),
    /// The nearest value within this expression's range.
    Clamp(Box<Expr>),
    /// The low bytes. This expression's range is all that so many bytes hold.
    Wrap(Box<Expr>),
    /// The same value, which must lie within this expression's range.
    Narrow(Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    /// The second operand of these three is a constant, and is not negative.
    Multiply,
    ShiftLeft,
    /// It rounds down.
    ShiftRight,
    /// No operand of these three is negative.
    BitAnd,
    BitOr,
    BitXor,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Expr {
    pub fn constant(value: i64) -> Self {
        Self { kind: Kind::Constant(value), range: Range::only(value) }
    }

    /// Its value, if it is a constant.
    pub fn known(&self) -> Option<i64> {
        if let Kind::Constant(value) = self.kind { Some(value) } else { None }
    }
}

impl Binary {
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::ShiftLeft => a << b,
            Self::ShiftRight => a >> b,
            Self::BitAnd => a & b,
            Self::BitOr => a | b,
            Self::BitXor => a ^ b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        }
    }
}

impl Comparison {
    #[inline]
    pub fn holds(self, a: i64, b: i64) -> bool {
        match self {
            Self::Equal => a == b,
            Self::Unequal => a != b,
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Greater => a > b,
            Self::AtLeast => a >= b,
        }
    }
}

impl Program {
    pub fn function(&self, name: &str) -> Option<FunctionId> {
        self.functions.iter().find(|(_, function)| function.name == name).map(|(id, _)| id)
    }

    pub fn variable(&self, name: &str) -> Option<VariableId> {
        self.variables.iter().find(|(_, variable)| variable.name == name).map(|(id, _)| id)
    }
}
