//! Names that lines show, and their shortening where a line has too little room.

use rpg64_language::diagnostics::{Diagnostic, Location};

use crate::pack::Field;

pub struct Name {
    /// In screen codes.
    pub codes: Vec<u8>,
    at: Option<Location>,
}

impl Name {
    /// `key` is the `Name` of what has this name, if a pack defines that.
    pub fn new(codes: Vec<u8>, key: Option<Field>) -> Self {
        let written = key.and_then(|key| key.filled().or_else(|| key.item_id().ok()));
        Self { codes, at: written.map(|name| name.at.clone()) }
    }

    pub fn shorten(&mut self, columns: usize, warnings: &mut Vec<Diagnostic>) {
        if self.codes.len() > columns {
            self.codes.truncate(columns);
            let message = format!("the lines beside the map show only {columns} characters of this name");
            warnings.push(self.at.as_ref().map_or(Diagnostic::warning(&message), |at| at.warning(&message)));
        }
    }

    /// For a name that cannot be shortened.
    pub fn too_long(&self, columns: usize) -> Option<Diagnostic> {
        let message =
            format!("this name has {} characters, and a message has room for {columns}", self.codes.len());
        self.at.as_ref().filter(|_| self.codes.len() > columns).map(|at| at.error(message))
    }
}

pub fn longest<'a>(names: impl IntoIterator<Item = &'a Name>) -> usize {
    names.into_iter().map(|name| name.codes.len()).max().unwrap_or(0)
}
