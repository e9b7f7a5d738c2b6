//! A table of steps, as `steps.rules` plays it, and what each of its rows was made from.

use rpg64_assembler::code::{Code, Expr, bytes, label, words};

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
}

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

pub struct Row {
    pub kind: Kind,
    pub origin: Origin,
    offset: usize,
}

pub struct Table {
    pub label: String,
    /// `None` for the table of a scene.
    pub scenario: Option<usize>,
    pub rows: Vec<Row>,
    pub data: Code,
    pub bytes: usize,
    /// That of the next row.
    pub(super) origin: Origin,
}

impl Table {
    pub fn new(label: String, scenario: Option<usize>) -> Self {
        Self { label, scenario, rows: Vec::new(), data: Code::default(), bytes: 0, origin: Origin::default() }
    }

    pub fn add(&mut self, kind: Kind, values: impl IntoIterator<Item = Value>) {
        self.rows.push(Row { kind, origin: self.origin, offset: self.bytes });
        self.origin = Origin { step: self.origin.step, ..Origin::default() };
        let number = Value::byte(format!("STEP_KIND_{}", kind.name()));
        for value in std::iter::once(number).chain(values) {
            match value {
                Value::Byte(value) => self.append(bytes([value]), 1),
                Value::Word(value) => self.append(words([value]), 2),
                Value::Amount(value) => self.append(bytes((value as i32).to_le_bytes()), 4),
            }
        }
    }

    fn append(&mut self, data: Code, bytes: usize) {
        self.data += data;
        self.bytes += bytes;
    }

    /// Gives the next row a local label.
    pub fn mark(&mut self, name: &str) {
        self.data += label(name);
    }

    /// The row that has the byte at this offset.
    pub fn row_at(&self, offset: usize) -> &Row {
        &self.rows[self.rows.partition_point(|row| row.offset <= offset) - 1]
    }
}
