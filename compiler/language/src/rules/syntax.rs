//! Rule files as they are written, before names and types are checked.

use super::Site;
use super::program::{FunctionKind, Storage};

pub struct Item<'a> {
    pub name: &'a str,
    pub site: Site<'a>,
    pub definition: Definition<'a>,
}

pub enum Definition<'a> {
    Constant(Expr<'a>),
    GivenConstant(Option<Type<'a>>),
    GivenAddress(Type<'a>),
    Alias(Type<'a>),
    Id { values: Type<'a>, step: Option<Expr<'a>> },
    Enum { members: Vec<&'a str>, step: Option<Expr<'a>> },
    Record(Vec<Field<'a>>),
    Variable(Variable<'a>),
    Function(Function<'a>),
    Event,
}

pub enum Type<'a> {
    Named(&'a str),
    Range(Expr<'a>, Expr<'a>),
    /// As an array's index: from 0 up to one less than this.
    Length(Expr<'a>),
    Optional(Box<Type<'a>>),
    Array {
        entry: Box<Type<'a>>,
        index: Box<Type<'a>>,
    },
    Reference(Box<Type<'a>>),
    List(Box<Type<'a>>),
}

pub struct Field<'a> {
    pub name: &'a str,
    pub holds: Type<'a>,
}

pub struct Variable<'a> {
    /// A `Table` has no bytes yet.
    pub storage: Storage,
    pub is_in_zero_page: bool,
    pub is_split: bool,
    pub holds: Type<'a>,
    pub cache: Option<&'a str>,
    pub values: Vec<Expr<'a>>,
}

pub struct Function<'a> {
    pub kind: FunctionKind,
    pub has_convention: bool,
    pub is_fast: bool,
    pub is_rare: bool,
    pub catches_leave: bool,
    pub parameters: Vec<Parameter<'a>>,
    pub result: Option<Parameter<'a>>,
    pub keeps: Vec<&'a str>,
    /// The event that calls it.
    pub answers: Option<&'a str>,
    pub body: Block<'a>,
}

/// Or a result, which has no name.
pub struct Parameter<'a> {
    pub name: &'a str,
    pub holds: Type<'a>,
    pub passing: Option<&'a str>,
    /// Where it is instead if the pack makes it wider than a byte.
    pub passing_when_wide: Option<&'a str>,
}

pub type Block<'a> = Vec<Statement<'a>>;

pub struct Statement<'a> {
    pub site: Site<'a>,
    pub action: Action<'a>,
}

pub enum Action<'a> {
    Let {
        name: &'a str,
        holds: Option<Type<'a>>,
        value: Expr<'a>,
    },
    /// `operator` is the `+` of `+=`.
    Assign {
        place: Expr<'a>,
        operator: Option<&'a str>,
        value: Expr<'a>,
    },
    Clear(Expr<'a>),
    ClearSaved,
    Call(Expr<'a>),
    If {
        condition: Expr<'a>,
        then: Block<'a>,
        otherwise: Block<'a>,
    },
    Match {
        value: Expr<'a>,
        arms: Vec<Arm<'a>>,
    },
    /// With no condition, a `loop`.
    While {
        condition: Option<Expr<'a>>,
        body: Block<'a>,
    },
    For(For<'a>),
    Break,
    Continue,
    Return(Option<Expr<'a>>),
    Leave,
}

pub struct Arm<'a> {
    /// Empty for `_`.
    pub values: Vec<Expr<'a>>,
    pub guard: Option<Expr<'a>>,
    pub body: Block<'a>,
}

pub struct For<'a> {
    pub name: &'a str,
    pub is_reversed: bool,
    /// A type's name, a list, or the lowest value.
    pub over: Expr<'a>,
    pub highest: Option<Expr<'a>>,
    pub body: Block<'a>,
}

pub enum Expr<'a> {
    Number(i64),
    Name(&'a str),
    Field(Box<Expr<'a>>, &'a str),
    Index(Box<Expr<'a>>, Box<Expr<'a>>),
    Call(&'a str, Vec<Expr<'a>>),
    Prefix(&'a str, Box<Expr<'a>>),
    Infix(Box<Expr<'a>>, &'a str, Box<Expr<'a>>),
    As(Box<Expr<'a>>, &'a str),
    If { condition: Box<Expr<'a>>, then: Box<Expr<'a>>, otherwise: Box<Expr<'a>> },
}
