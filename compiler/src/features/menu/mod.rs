//! What every game has: its font, its keys, its title screen and its lines of text.

pub mod bot;
mod host;
pub mod keys;
pub mod kinds;
pub mod lines;
mod loading;
pub mod names;
pub mod saving;
mod tables;
#[cfg(test)]
mod tests;

use rpg64_language::diagnostics::{Checked, Diagnostic, Location};
use rpg64_language::rules::File;

use super::bench::{Driven, DriverCall};
use super::frames::Frames;
use super::{Constant, Feature, Witness, rule_files};
use crate::assets::font::{Font, Look, Role};
use crate::assets::studio::Studio;
use crate::pack::looks::colour;
use crate::pack::{Catalogue, Field, Json, Layout, Source};
use kinds::GameData;
use lines::Text;
use loading::Loading;

pub use host::key_codes;
pub use tables::{SEED_STIRS, seed_settings};

pub const WHITE: u8 = 1;
const YELLOW: u8 = 7;
pub const LIGHT_BLUE: u8 = 14;

pub struct Shell {
    /// The PETSCII code of each action's default key.
    pub keys: Vec<u8>,
    /// Their names. In a game with saves the last opens its menu.
    pub actions: Vec<&'static str>,
    /// For saved games.
    pub slots: usize,
    pub texts: Vec<Text>,
    /// In screen codes: what `Part::Name` can show.
    pub names: Vec<Vec<u8>>,
    /// In screen codes, in the order of `NAMED_KEYS`.
    pub key_names: Vec<Vec<u8>>,
    pub font: Font,
    /// Of the title screen.
    pub frame: Look,
    /// The first of a crawl's characters, shown under its title.
    pub parade: Vec<Look>,
    pub border: u8,
    pub background: u8,
    pub ink: u8,
    pub layout: Layout,
    pub frames: Frames,
    loading: Loading,
}

impl Shell {
    /// A crawl's title screen has a colour each for its title, its keys and what starts it.
    pub fn title_ink(&self, row: usize) -> u8 {
        let is_row_of = |prefix: &str| {
            self.texts
                .iter()
                .any(|text| text.row == row && text.name.starts_with(prefix) && text.name != "key_taken")
        };
        let own = [("title", YELLOW), ("key_", LIGHT_BLUE), ("start", WHITE)]
            .into_iter()
            .find(|(prefix, _)| is_row_of(prefix));
        own.filter(|_| !self.parade.is_empty()).map_or(self.ink, |(_, ink)| ink)
    }

    /// The offset on the screen of the parade's first; the others follow in every third cell.
    pub fn parade_start(&self) -> usize {
        lines::PARADE_ROW * lines::COLUMNS + (lines::COLUMNS + 2 - 3 * self.parade.len()) / 2
    }
}

impl Feature for Shell {
    fn rule_files(&self) -> Vec<File<'static>> {
        rule_files!["drivers.rules", "layout.rules", "menu.rules"]
    }

    fn constants(&self) -> Vec<Constant> {
        let numbered = self.texts.iter().zip(0..);
        let mut constants = Vec::from_iter(numbered.map(|(line, number)| (line.constant_name(), number)));
        constants.extend(super::constants([
            ("ACTIONS", self.keys.len()),
            ("LINES", self.texts.len()),
            ("HAS_STICK", self.has_joystick().into()),
            ("HAS_MANY_NAMES", self.has_many_names().into()),
            ("INK_COLOUR", self.ink.into()),
        ]));
        constants.extend(self.loading.constants());
        constants.extend(self.frames.switches());
        constants
    }

    fn sources(&self) -> Vec<rpg64_assembler::Source> {
        [self.drivers_and_tables(), self.loading.sources()].concat()
    }

    fn drive(&self, call: &mut DriverCall) -> Option<Driven> {
        match call.name {
            "dice_seed" => Some(host::seed_dice(call)),
            "key_name" => Some(Ok(keys::NAMED_KEYS
                .iter()
                .any(|(_, code)| call.arguments[0] == i64::from(*code))
                .into())),
            _ => self.draw(call).map(|has_drawn| has_drawn.then_some(0)).transpose(),
        }
    }

    fn witness(&self) -> Option<Box<dyn Witness + '_>> {
        Some(Box::new(bot::MenuBot::new(self)))
    }
}

/// What is needed all along while a game is read from its packs.
pub struct Context<'a> {
    pub catalogue: &'a Catalogue,
    pub warnings: &'a mut Vec<Diagnostic>,
    pub font: Font,
    /// Only a game with scenery uses it.
    pub studio: Studio,
    /// Without that of the game's menu.
    pub actions: keys::Actions,
    /// For saved games.
    pub slots: usize,
    pub names: Vec<Vec<u8>>,
    pub parade: Vec<Look>,
    pub frames: Frames,
}

impl<'a> Context<'a> {
    pub fn new(catalogue: &'a Catalogue, warnings: &'a mut Vec<Diagnostic>) -> Checked<Self> {
        Ok(Self {
            catalogue,
            warnings,
            font: Font::new(catalogue)?,
            studio: Studio::default(),
            actions: keys::Actions::Steps,
            slots: saving::slots(catalogue)?,
            names: Vec::new(),
            parade: Vec::new(),
            frames: Frames::default(),
        })
    }

    pub fn encode(&mut self, text: &str, at: &Location) -> Checked<Vec<u8>> {
        self.font.encode(text, self.catalogue, at)
    }

    /// In screen codes, in the order of `NAMED_KEYS`. `at` is blamed if the font lacks one of their glyphs.
    pub fn key_names(&mut self, at: &Location) -> Checked<Vec<Vec<u8>>> {
        keys::NAMED_KEYS.iter().map(|(name, _)| self.encode(name, at)).collect()
    }

    pub fn source(&mut self) -> Source<'_> {
        Source { catalogue: self.catalogue, warnings: self.warnings }
    }

    pub fn glyph(&mut self, name: &Json, role: Role) -> Checked<u8> {
        self.font.code(name.text()?, role, self.catalogue, &name.at)
    }

    /// Reads an item's `Glyph` and `Colour`.
    pub fn look(&mut self, glyph: Field, ink: Field, role: Role) -> Checked<Look> {
        let glyph = self.glyph(glyph.require()?, role)?;
        Ok(Look { glyph, colour: colour(ink.get(), "white")? })
    }

    /// The colours and keys are those of the `game`, if there is one. `lines` follow the menu's own.
    pub fn into_shell(mut self, title: &Json, frame: Look, lines: Vec<Text>) -> Checked<Shell> {
        let mut texts = self.menu_lines(title)?;
        if self.slots > 0 {
            texts.extend(self.saving_lines()?);
        }
        texts.extend(lines);
        let key_names = self.key_names(&title.at)?;
        let game = self.catalogue.last::<GameData>();
        let game = game.as_ref();
        let item = game.and_then(|game| game.keys().get()).map(|id| self.catalogue.named_by(id));
        let keys = keys::read(item.transpose()?.as_ref(), self.actions, self.slots > 0)?;
        let loading = Loading::read(&mut self)?;
        self.font.check_complete()?;
        Ok(Shell {
            keys,
            actions: keys::action_names(self.actions, self.slots > 0),
            slots: self.slots,
            texts,
            names: self.names,
            key_names,
            font: self.font,
            frame,
            parade: self.parade,
            border: colour(game.and_then(|game| game.border().get()), "black")?,
            background: colour(game.and_then(|game| game.background().get()), "black")?,
            ink: colour(game.and_then(|game| game.ink().get()), "light grey")?,
            layout: self.catalogue.layout,
            frames: self.frames,
            loading,
        })
    }
}
