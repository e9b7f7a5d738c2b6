//! Keeps the bytes of saved games safe, on the game's disk or in its cartridge. It does not know what they mean.

#[cfg(test)]
mod tests;

use rpg64_assembler::Source;
use rpg64_language::rules::File;

use super::{Feature, rule_files};
use crate::layout::shipping::SaveFile;
use crate::pack::Layout;

/// Of the game's id, in a file's name.
const MOST_LETTERS: usize = 8;
/// A file's count and checksum, and the byte that keeps it from just filling a block.
const FRAME_BYTES: usize = 5;
const USUAL_SAVE_BYTES: usize = 3000;

pub struct Storage {
    is_in_flash: bool,
    game: String,
    slots: usize,
    /// How large a save the game's own disk keeps room for.
    pub save_bytes: usize,
}

impl Storage {
    /// `game` tells this game's saves from another's, and stays the same from build to build.
    pub fn of(layout: Layout, game: &str, slots: usize) -> Self {
        let is_in_flash = layout == Layout::Cartridge;
        Self { is_in_flash, game: game.to_owned(), slots, save_bytes: USUAL_SAVE_BYTES }
    }

    fn mark(&self) -> u32 {
        crc32fast::hash(self.game.as_bytes())
    }

    /// What the names of all files start with. The digits tell apart ids whose letters are the same.
    fn stem(&self) -> String {
        let letters = self.game.chars().filter(char::is_ascii_alphanumeric).take(MOST_LETTERS);
        let stem = format!("{} {:04X} ", String::from_iter(letters), self.mark() as u16);
        stem.trim_start().to_ascii_uppercase()
    }

    /// The two files that a slot, counted from 0, has in turn.
    pub fn file_names(&self, slot: usize) -> [String; 2] {
        ['A', 'B'].map(|turn| format!("{}{}{turn}", self.stem(), slot + 1))
    }
}

macro_rules! drivers {
    ($($name:literal),*) => { vec![$(Source::new($name, include_str!($name))),*] };
}

impl Feature for Storage {
    fn rule_files(&self) -> Vec<File<'static>> {
        rule_files!["storage.rules"]
    }

    fn sources(&self) -> Vec<Source> {
        let mut table = Source::named("the name of the saves");
        table.segment("RODATA");
        let mut sources = if self.is_in_flash {
            table.byte_table("storage_mark", self.mark().to_le_bytes());
            drivers!["stream.s", "chips.s", "flash.s"]
        } else {
            table.byte_table("storage_name", format!("0:{}\0", self.stem()).into_bytes());
            drivers!["stream.s", "drive.s", "files.s"]
        };
        sources.push(table);
        sources
    }

    /// Only the slot that is being saved has two files, so one more than there are slots needs room.
    fn save_files(&self) -> Vec<SaveFile> {
        let slots = if self.is_in_flash { 0 } else { self.slots };
        let files = (0..slots).flat_map(|slot| self.file_names(slot)).enumerate();
        let bytes = |number| if number <= slots { self.save_bytes + FRAME_BYTES } else { 0 };
        files.map(|(number, name)| SaveFile { name, bytes: bytes(number) }).collect()
    }
}
