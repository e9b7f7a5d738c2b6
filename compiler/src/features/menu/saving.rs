//! The setting `saves`, and the lines that the menus of saved games show. The feature `saves` has their rules.

use rpg64_language::diagnostics::Checked;

use super::Context;
use super::kinds::SaveSettings;
use super::lines::{Align, COLUMNS, Part, ROWS, Text};
use crate::pack::Catalogue;

pub const MOST_SLOTS: usize = 3;
pub const MENU_ROW: usize = 10;
pub const FIRST_SLOT_ROW: usize = ROWS - 1 - MOST_SLOTS;
pub const CONTINUE_ROW: usize = FIRST_SLOT_ROW - 1;
/// Room for the digit that picks a line, and for the joystick's marker.
const DIGIT_COLUMNS: usize = 2;
const LONGEST_SLOT_NAME: usize = 12;
/// With one slot, which has no name.
const LONE_SUMMARY_COLUMN: usize = 8;

/// The first are in the order of the rules' `StorageFault`.
const NOTICES: [&str; 10] = [
    "saved",
    "slot_empty",
    "damaged",
    "disk_full",
    "disk_protected",
    "no_disk",
    "misfit",
    "not_here",
    "saving",
    "loading",
];

/// 0 for a game that cannot be saved.
pub fn slots(catalogue: &Catalogue) -> Checked<usize> {
    SaveSettings::slots(catalogue)
        .map_or(Ok(0), |count| Ok(count.whole_number(0..=MOST_SLOTS as i64)? as usize))
}

impl Text {
    /// Of a line that shows no value.
    pub fn codes(&self) -> Vec<u8> {
        let codes = |part: &Part| match part {
            Part::Codes(codes) => codes.clone(),
            Part::Spaces(count) => vec![b' '; *count],
            _ => Vec::new(),
        };
        self.parts.iter().flat_map(codes).collect()
    }
}

/// Where a slot's row tells of its game.
pub fn summary_column(texts: &[Text]) -> usize {
    let named = texts.iter().find(|text| text.name == "slot_1" && !text.parts.is_empty());
    named.map_or(LONE_SUMMARY_COLUMN, |text| text.codes().len() + 1)
}

impl Context<'_> {
    pub(super) fn saving_lines(&mut self) -> Checked<Vec<Text>> {
        let mut texts = vec![
            self.saving_line("continue", CONTINUE_ROW, Align::Menu)?,
            self.picked_line("menu_save", MENU_ROW, COLUMNS - DIGIT_COLUMNS, 0)?,
            self.picked_line("menu_back", MENU_ROW + 1, COLUMNS - DIGIT_COLUMNS, 0)?,
            self.saving_line("other_game", MENU_ROW - 2, Align::Left)?,
            self.picked_line("menu_replace", MENU_ROW, COLUMNS - DIGIT_COLUMNS, 0)?,
        ];
        if self.slots > 1 {
            texts.push(self.saving_line("which_slot", CONTINUE_ROW, Align::Left)?);
            for slot in 0..self.slots {
                let line = self.picked_line("slot", FIRST_SLOT_ROW + slot, LONGEST_SLOT_NAME, slot)?;
                texts.push(Text { name: format!("slot_{}", slot + 1), ..line });
            }
        } else {
            let blank = |name: &str| Text { name: name.to_owned(), row: CONTINUE_ROW, parts: Vec::new() };
            texts.extend(["which_slot", "slot_1"].map(blank));
        }
        for name in NOTICES {
            texts.push(self.saving_line(name, ROWS - 1, Align::Left)?);
        }
        Ok(texts)
    }

    /// The line whose locale key is `ui/saves/` and `name`.
    fn saving_line(&mut self, name: &str, row: usize, align: Align) -> Checked<Text> {
        Ok(Text { name: name.to_owned(), ..self.line(&format!("saves/{name}"), row, align, &[])? })
    }

    /// One that a digit picks, with `room` columns after that.
    fn picked_line(&mut self, name: &str, row: usize, room: usize, slot: usize) -> Checked<Text> {
        let key = format!("saves/{name}");
        let number = [("number", Part::Codes(vec![b'1' + slot as u8]), 1)];
        let mut line = self.line(&key, row, Align::Left, if name == "slot" { &number } else { &[] })?;
        let width = line.codes().len();
        if width > room {
            let message = format!("this line takes {width} columns, and there is room for {room}");
            return Err(self.catalogue.interface_text(&key).error(message));
        }
        line.parts[0] = Part::Spaces(DIGIT_COLUMNS);
        Ok(Text { name: name.to_owned(), ..line })
    }
}
