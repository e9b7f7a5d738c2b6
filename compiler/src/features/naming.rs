//! What features say of their `saved` state, so that a saved game means the same in a later build.
//!
//! A number that stands for something of the author's, such as an item, is saved as a hash of that thing's id.
//! A *path* is a variable's name with any fields, and no indices: `records.worn`.

use std::collections::{BTreeMap, BTreeSet};

use rpg64_assembler::code::Expr;

pub const NAME_BYTES: usize = 3;

/// What a save holds in place of a name. Ids ignore case.
pub fn hashed(name: &str) -> u32 {
    hashed_bytes(name.to_lowercase().as_bytes())
}

pub fn hashed_bytes(bytes: &[u8]) -> u32 {
    crc32fast::hash(bytes) & ((1 << (8 * NAME_BYTES)) - 1)
}

pub fn name_bytes(hash: u32) -> impl Iterator<Item = u8> {
    hash.to_le_bytes().into_iter().take(NAME_BYTES)
}

/// Tells equal names apart by their order.
#[derive(Default)]
pub struct Repeats(BTreeMap<String, usize>);

impl Repeats {
    pub fn numbered(&mut self, name: &str) -> String {
        let count = self.0.entry(name.to_lowercase()).or_default();
        *count += 1;
        if *count == 1 { name.to_owned() } else { format!("{name} #{count}") }
    }
}

#[derive(Clone)]
pub enum Values {
    Counted {
        first: i64,
        step: i64,
    },
    /// One for each name.
    Listed(Vec<Expr>),
}

/// Those of one type's values that have names. Any other value is saved as a number.
#[derive(Clone)]
pub struct Names {
    pub names: Vec<String>,
    pub values: Values,
}

/// What is said of one path.
#[derive(Clone, Default)]
pub struct Treatment {
    /// These two name a type, in place of the declared one.
    pub index: Option<&'static str>,
    pub values: Option<&'static str>,
    /// The bits of its last byte that are the number's, if not all are.
    pub mask: Option<u8>,
    /// Other bits of that byte, which are saved as a number of their own.
    pub marks: Option<u8>,
    /// The label of an array of the same shape, which holds a lower byte of each number.
    pub low_bytes: Option<&'static str>,
    /// Loading works it out again. It is still read from a build that saved it.
    pub is_derived: bool,
    pub is_left_out: bool,
}

#[derive(Clone, Default)]
pub struct Naming {
    /// By the name of an `id`, or by one that a path is said to have.
    pub types: BTreeMap<&'static str, Names>,
    /// The enums, whose values are the same in every build.
    pub fixed: BTreeSet<&'static str>,
    pub paths: BTreeMap<&'static str, Treatment>,
    /// Variables that are not `saved`, and that a save holds too. The feature clears them before loading.
    pub others: BTreeSet<&'static str>,
}

impl Naming {
    /// Names a type's values from `first` on.
    pub fn count(&mut self, of: &'static str, first: i64, names: impl IntoIterator<Item: AsRef<str>>) {
        self.name(of, names, Values::Counted { first, step: 1 });
    }

    pub fn list(&mut self, of: &'static str, named: impl IntoIterator<Item = (String, Expr)>) {
        let (names, values): (Vec<_>, _) = named.into_iter().unzip();
        self.name(of, names, Values::Listed(values));
    }

    pub fn name(&mut self, of: &'static str, names: impl IntoIterator<Item: AsRef<str>>, values: Values) {
        let mut repeats = Repeats::default();
        let names = names.into_iter().map(|name| repeats.numbered(name.as_ref())).collect();
        self.types.insert(of, Names { names, values });
    }

    pub fn path(&mut self, path: &'static str) -> &mut Treatment {
        self.paths.entry(path).or_default()
    }
}
