//! The layout of a character in memory, as the model of the party has it.

pub use super::Field;
use crate::features::stats::book::{BINDS, Book};

pub struct Record {
    /// The bytes of each stat's numbers.
    pub width: usize,
    /// Each field's label and size, in order.
    pub fields: Vec<(&'static str, usize)>,
}

impl Record {
    pub fn new(book: &Book, width: usize) -> Self {
        let mut fields =
            ["my_index", "my_level", "my_archetype", "my_is_in_party", "my_stunned_turns", "my_skill_count"]
                .map(|label| (label, 1))
                .to_vec();
        fields.extend([
            ("my_exp", 3),
            ("my_current", 2 * BINDS),
            ("my_maximum", 2 * BINDS),
            // These and all before them are reached through a pointer, so they must start within a page.
            ("my_value", width * book.stats.len()),
            ("my_skills", book.skills.len()),
            ("my_worn", book.slots.len()),
            ("my_debt", 2 * BINDS),
        ]);
        fields.extend(["my_bonus", "my_base", "my_pool_left"].map(|label| (label, width * book.stats.len())));
        Self { width, fields }
    }

    /// The size of the whole record, for a label that is not in it.
    pub fn offset(&self, label: &str) -> usize {
        self.fields.iter().take_while(|(field, _)| *field != label).map(|(_, size)| size).sum()
    }

    /// How the runtime names a stat.
    pub fn stat(&self, stat: usize) -> usize {
        stat * self.width
    }
}
