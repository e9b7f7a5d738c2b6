//! A table of steps, as `steps.rules` plays it, and what each of its rows was made from.

use std::collections::HashMap;

use rpg64_assembler::code::{Code, Expr, bytes, label, words};

use crate::features::parts::{PartNumber, RESIDENT};

/// Declares the kinds, with the constant that tells the rules whether a pack uses each.
macro_rules! kinds {
    ($($kind:ident $name:literal),* $(,)?) => {
        /// `step_kinds.rules` numbers them, and says which values follow each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Kind { $($kind),* }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => $name),* }
            }
        }
    };
}

kinds! {
    End "END",
    Say "SAY",
    SayAndGoOn "SAY_AND_GO_ON",
    Heading "HEADING",
    Picture "PICTURE",
    Option "OPTION",
    Choose "CHOOSE",
    Goto "GOTO",
    When "WHEN",
    Check "CHECK",
    WhenPlayed "WHEN_PLAYED",
    MarkPlayed "MARK_PLAYED",
    SetFlag "SET_FLAG",
    SetVariable "SET_VARIABLE",
    SwitchScene "SWITCH_SCENE",
    Place "PLACE",
    Select "SELECT",
    NextMember "NEXT_MEMBER",
    AddBonus "ADD_BONUS",
    SetArchetype "SET_ARCHETYPE",
    AddExp "ADD_EXP",
    RestoreAll "RESTORE_ALL",
    RestoreHealth "RESTORE_HEALTH",
    RestorePool "RESTORE_POOL",
    Equip "EQUIP",
    Unequip "UNEQUIP",
    Give "GIVE",
    AddItem "ADD_ITEM",
    RemoveItem "REMOVE_ITEM",
    Join "JOIN",
    Far "FAR",
    SetNumber "SET_NUMBER",
    Reckon "RECKON",
    KeepInFlag "KEEP_IN_FLAG",
    KeepInVariable "KEEP_IN_VARIABLE",
    AddReckonedBonus "ADD_RECKONED_BONUS",
    AddReckonedExp "ADD_RECKONED_EXP",
    AddReckonedItems "ADD_RECKONED_ITEMS",
    RemoveReckonedItems "REMOVE_RECKONED_ITEMS",
    Errand "ERRAND",
}

#[derive(Clone)]
pub enum Value {
    Byte(Expr),
    Word(Expr),
    /// Four bytes, with a sign.
    Amount(i64),
}

impl Value {
    pub fn byte(value: impl Into<Expr>) -> Self {
        Self::Byte(value.into())
    }

    pub fn word(value: impl Into<Expr>) -> Self {
        Self::Word(value.into())
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Byte(_) => 1,
            Self::Word(_) => 2,
            Self::Amount(_) => 4,
        }
    }

    fn name(&self) -> Option<&str> {
        if let Self::Word(Expr::Name(name)) = self { Some(name) } else { None }
    }

    fn data(&self) -> Code {
        match self {
            Self::Byte(value) => bytes([value.clone()]),
            Self::Word(value) => words([value.clone()]),
            Self::Amount(value) => bytes((*value as i32).to_le_bytes()),
        }
    }
}

/// What in the script a row comes from.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    /// A place in `Script::steps`. A scenario's header counts as its first step.
    pub step: usize,
    /// No earlier row comes from that step.
    pub starts_step: bool,
    pub condition: Option<usize>,
    /// A place among a choice's options.
    pub option: Option<usize>,
}

#[derive(Clone)]
pub struct Row {
    pub kind: Kind,
    pub origin: Origin,
    /// Its local labels.
    marks: Vec<String>,
    values: Vec<Value>,
    offset: usize,
}

impl Row {
    pub fn bytes(&self) -> usize {
        1 + self.values.iter().map(Value::bytes).sum::<usize>()
    }

    /// The labels among its values: those of steps, texts and routines.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values.iter().filter_map(Value::name)
    }

    /// Replaces each label for which `new_name` gives another.
    pub fn rename(&mut self, new_name: impl Fn(&str) -> Option<String>) {
        for value in &mut self.values {
            if let Some(name) = value.name().and_then(&new_name) {
                *value = Value::word(name);
            }
        }
    }

    /// The next row may be played after it, without a jump.
    pub fn may_go_on(&self) -> bool {
        use Kind::*;
        !matches!(self.kind, End | Goto | Far | When | Check | WhenPlayed | NextMember)
    }

    /// A game may go on at the steps that it names.
    pub fn is_played_to_its_targets(&self) -> bool {
        self.kind != Kind::Place
    }

    /// A variable keeps the address of its text, so later steps may show that.
    pub fn has_lasting_texts(&self) -> bool {
        matches!(self.kind, Kind::SetVariable | Kind::Check | Kind::KeepInVariable)
    }

    fn data(&self) -> Code {
        let kind = bytes([format!("STEP_KIND_{}", self.kind.name())]);
        Code::from_iter(self.marks.iter().map(label))
            + kind
            + Code::from_iter(self.values.iter().map(Value::data))
    }
}

pub struct Table {
    pub label: String,
    /// `None` for the table of a scene.
    pub scenario: Option<usize>,
    pub part: PartNumber,
    pub rows: Vec<Row>,
    pub bytes: usize,
    /// These two are the next row's.
    pub(super) origin: Origin,
    marks: Vec<String>,
}

impl Table {
    pub fn new(label: String, scenario: Option<usize>) -> Self {
        let origin = Origin::default();
        Self { label, scenario, part: RESIDENT, rows: Vec::new(), bytes: 0, origin, marks: Vec::new() }
    }

    pub fn add(&mut self, kind: Kind, values: impl IntoIterator<Item = Value>) {
        let values = values.into_iter().collect();
        self.push(Row { kind, origin: self.origin, marks: Vec::new(), values, offset: 0 });
        self.origin = Origin { step: self.origin.step, ..Origin::default() };
    }

    /// The row may come from another table.
    pub fn push(&mut self, mut row: Row) {
        row.marks.append(&mut self.marks);
        row.offset = self.bytes;
        self.bytes += row.bytes();
        self.rows.push(row);
    }

    /// Gives the next row a local label.
    pub fn mark(&mut self, name: &str) {
        self.marks.push(name.to_owned());
    }

    /// The number of the row that has each local label.
    pub fn rows_by_mark(&self) -> HashMap<&str, usize> {
        let rows = self.rows.iter().enumerate();
        rows.flat_map(|(number, row)| row.marks.iter().map(move |mark| (mark.as_str(), number))).collect()
    }

    pub fn data(&self) -> Code {
        self.rows.iter().map(Row::data).collect()
    }

    /// The address of its first row of this kind.
    pub fn first(&self, kind: Kind) -> Option<Expr> {
        self.rows.iter().find(|row| row.kind == kind).map(|row| Expr::from(&self.label) + row.offset)
    }

    /// The row that has the byte at this offset.
    pub fn row_at(&self, offset: usize) -> &Row {
        &self.rows[self.rows.partition_point(|row| row.offset <= offset) - 1]
    }
}
